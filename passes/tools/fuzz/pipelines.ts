// Asks llc which passes it runs, and how a function gets its arguments.

import type { RandomMachine } from "../../generate/function.ts";
import { IR_ON_STDIN, withoutOptions } from "../../llc/arguments.ts";
import type { Llc } from "../../llc/llc.ts";
import { dataLayoutIn } from "../../llc/printed-functions.ts";
import { DataLayout } from "../../mir/ir/data-layout.ts";
import { optionsOf } from "../equiv/llc-call.ts";
import { passesDumpedIn } from "../equiv/pipeline.ts";
import { samplesInMir } from "./sample.ts";

export interface Pipeline {
  /** They name the target and the optimization level. */
  readonly args: readonly string[];
  readonly passes: readonly string[];
  /** By `-run-pass`. */
  readonly isChosen?: boolean;
}

export const SELECTOR = "instruction-select";
/** In a list of passes, this stands for all of llc that follows. */
export const THE_REST = "llc";
/** Each needs those before it. Any other pass can be left out of a test. */
export const CORE_PASSES: readonly string[] = ["legalizer", "regbankselect", SELECTOR];

const PROBE = "define void @probe(ptr %a, ptr %b, ptr %c, ptr %d, ptr %e) {\n  ret void\n}\n";

async function compileProbe(llc: Llc, args: readonly string[], more: readonly string[]) {
  const options = ["-global-isel", "-global-isel-abort=0", ...more, ...IR_ON_STDIN];
  const run = await llc.run([...withoutOptions(args, /^(run-pass|global-isel-abort)$/), ...options], PROBE, 0);
  if (run.failure) throw llc.error(`llc ${run.failure} on an empty function`, run);
  return run;
}

/** That of `-O2` and that of `-O0`, unless `given` chooses a level or the passes. */
export async function pipelinesOf(llc: Llc, given: readonly string[]): Promise<Pipeline[]> {
  const { O: level, "run-pass": chosen } = optionsOf(given).options;
  if (chosen.length > 0) return [{ args: withoutOptions(given, /^run-pass$/), passes: chosen, isChosen: true }];
  const pipelineOf = async (args: readonly string[]): Promise<Pipeline> => {
    if (llc.options.program === "builtin") return { args, passes: CORE_PASSES };
    const run = await compileProbe(llc, args, ["-print-after-all", "-stop-after=instruction-select"]);
    const passes = passesDumpedIn(run.stderr);
    if (!passes.includes("legalizer"))
      throw llc.error("this target has no GlobalISel pipeline", { ...run, stderr: "" });
    return { args, passes: passes.slice(passes.indexOf("irtranslator") + 1) };
  };
  return Promise.all((level === undefined ? [given, [...given, "-O0"]] : [given]).map(pipelineOf));
}

/** Absent unless three pointers or more arrive in a register each. */
export async function machineOf(llc: Llc, args: readonly string[]): Promise<RandomMachine | undefined> {
  const { stdout } = await compileProbe(llc, args, ["-stop-after=irtranslator"]);
  const body = samplesInMir(stdout).at(0)?.mir?.body ?? [];
  const registers = body.flatMap((line) => /^%\d+:_\(p0\) = COPY (\$\w+)$/.exec(line)?.[1] ?? []);
  if (registers.length < 3) return undefined;
  const layout = new DataLayout(dataLayoutIn(stdout) ?? "");
  return { wordBits: layout.pointerType(0).bits, arguments: registers, return: body.at(-1)! };
}
