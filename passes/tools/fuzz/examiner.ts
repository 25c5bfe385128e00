// Takes functions through llc's passes, one more at a time, so that a fault is blamed on the first pass that shows it.

import { InputError } from "../../../support/diagnostics.ts";
import { addTo } from "../../../support/maps.ts";
import { memoized } from "../../../support/memoized.ts";
import { IR_ON_STDIN, MIR_ON_STDIN } from "../../llc/arguments.ts";
import type { BatchOptions, FunctionResult } from "../../llc/batches.ts";
import { NO_FUNCTIONS } from "../../llc/generated-tests.ts";
import type { Llc } from "../../llc/llc.ts";
import { type PrintedFunction, printedFunctions } from "../../llc/printed-functions.ts";
import type { LlcResult } from "../../llc/result.ts";
import type { Comparer } from "../equiv/generated.ts";
import { firstMiscompiles, type History, miscompileIn, type OnVerdict } from "./miscompiles.ts";
import { type Pipeline, THE_REST } from "./pipelines.ts";
import { moduleOf, type Sample, samplesInMir } from "./sample.ts";
import { crashSymptom, type Failure, isDiagnosed, type Symptom } from "./symptom.ts";

export const IR_STEPS: readonly string[] = ["irtranslator", THE_REST];

export type Outcome =
  /** `versions` are the function as read, and after each pass. */
  | { readonly kind: "compiled"; readonly versions: readonly PrintedFunction[] }
  | { readonly kind: "given up"; readonly pass: string; readonly reason?: string }
  /** llc refuses it before any pass has run. */
  | { readonly kind: "refused" }
  | { readonly kind: "failed"; readonly failure: Failure };

/** llc's arguments to run the first `count` passes, less those that name files. */
export function argumentsFor({ args, passes }: Pipeline, count: number, isIr: boolean): string[] {
  const fallsBack = args.some((arg) => /^--?global-isel-abort/.test(arg)) ? [] : ["-global-isel-abort=0"];
  const run = passes.slice(0, count);
  const stop = [["-stop-before=irtranslator"], ["-stop-after=irtranslator"], []][count];
  const fromMir = run.includes(THE_REST)
    ? ["-global-isel", `-start-before=${run[0]}`]
    : [`-run-pass=${run.join() || "none"}`];
  const steps = isIr ? ["-global-isel", ...stop] : fromMir;
  return [...args, ...steps, ...fallsBack, "-verify-machineinstrs"];
}

interface Progress extends History {
  /** Set once it goes no further. */
  end?: Outcome;
}

export class Examiner {
  readonly llc: Llc;
  /** Absent if the target has no description, and so meanings cannot be compared. */
  readonly #compare: Comparer | undefined;

  constructor(llc: Llc, compare: Comparer | undefined) {
    this.llc = llc;
    this.#compare = compare;
  }

  withTimeout(timeout: number): Examiner {
    return new Examiner(this.llc.with({ timeout }), this.#compare);
  }

  async #run(
    samples: readonly Sample[],
    pipeline: Pipeline,
    count: number,
    onCrash?: BatchOptions<Sample>["onCrash"],
  ): Promise<FunctionResult[]> {
    if (samples.length === 0) return [];
    const isIr = !samples[0].mir;
    const files = isIr ? IR_ON_STDIN : MIR_ON_STDIN;
    const args = [...argumentsFor(pipeline, count, isIr), "-simplify-mir", ...files];
    const textOf = (some: readonly Sample[]): string => (some.length > 0 ? moduleOf(some) : isIr ? "" : NO_FUNCTIONS);
    const results = await this.llc.runEach(args, samples, textOf, { onCrash });
    return samples.map(({ name }) => results.get(name)!);
  }

  /**
   * A pass may crash on what an earlier function has left behind. So a sample that crashes it comes back with those that
   * went before it, and if llc names none, the last of the batch stands for them all.
   */
  async #runTogether(
    samples: readonly Sample[],
    pipeline: Pipeline,
    count: number,
  ): Promise<[Sample, FunctionResult][]> {
    const crashes: [readonly Sample[], FunctionResult][] = [];
    const ran = await this.#run(samples, pipeline, count, (...crash) => crashes.push(crash));
    const results = new Map(
      samples.map((sample, at): [Sample, [Sample, FunctionResult]] => [sample, [sample, ran[at]]]),
    );
    // The smallest first, and else in their order, which timing must not change.
    crashes.sort(([a], [b]) => a.length - b.length || samples.indexOf(a[0]) - samples.indexOf(b[0]));
    for (const [batch, crash] of crashes) {
      const at = batch.findIndex((sample) => results.get(sample)![1].kind === "crashed");
      const [sample, result] = at < 0 ? [batch.at(-1)!, crash] : results.get(batch[at])!;
      results.set(batch.at(at)!, [{ earlier: batch.slice(0, at), ...sample }, result]);
    }
    return [...results.values()];
  }

  /** To run a function we add code to it. So a crash in assembling that counts only if llc crashes without it too. */
  async #laterCrash(sample: Sample, { args, passes: first }: Pipeline): Promise<Outcome | undefined> {
    if (this.llc.options.program === "builtin") return undefined;
    const passes = [...first, THE_REST];
    const [result] = await this.#run([sample], { args, passes }, passes.length);
    const symptom = result.kind === "crashed" && !isDiagnosed(result) ? crashSymptom(result, THE_REST) : undefined;
    return symptom?.kind === "crash" ? { kind: "failed", failure: { sample, symptom, args, passes } } : undefined;
  }

  /** The samples share their globals. Gives their outcomes in order. */
  async examine(samples: readonly Sample[], pipeline: Pipeline, onVerdict: OnVerdict = () => {}): Promise<Outcome[]> {
    const { args, passes } = pipeline;
    const all = samples.map((sample): Progress => ({ sample, versions: [] }));
    const failed = (sample: Sample, count: number, symptom: Symptom): Outcome => ({
      kind: "failed",
      failure: { sample, symptom, args, passes: passes.slice(0, count) },
    });
    for (let count = 0; count <= passes.length; count++) {
      const [left, pass] = [all.filter(({ end }) => !end), passes[count - 1]];
      const printedIn = memoized(({ stdout }: LlcResult) => printedFunctions(stdout));
      const results = await this.#runTogether(
        left.map(({ sample }) => sample),
        pipeline,
        count,
      );
      for (const [at, history] of left.entries()) {
        const [sample, result] = results[at];
        const printed = result.kind === "compiled" ? printedIn(result.run).get(sample.name) : undefined;
        if (result.kind === "crashed" && count === 0) history.end = { kind: "refused" };
        else if (result.kind === "crashed" && !isDiagnosed(result))
          history.end = failed(sample, count, crashSymptom(result, pass));
        else if (result.kind !== "compiled" || printed?.failedISel)
          history.end = { kind: "given up", pass, reason: result.kind === "compiled" ? undefined : result.reason };
        else if (printed && sample.mir) history.versions.push(printed);
        else if (sample.mir)
          throw new InputError(
            `llc exits with 0 but prints no function '${sample.name}', with -run-pass=${pass ?? "none"}`,
          );
      }
    }
    const sound = all.filter(({ end, versions }) => end?.kind !== "failed" && versions.length > 0);
    const notRun = new Set<string>();
    const noted: OnVerdict = (verdict) => {
      if (verdict.detail.startsWith("after selection, llc ")) notRun.add(verdict.name);
      onVerdict(verdict);
    };
    const miscompiles = this.#compare && (await firstMiscompiles(this.#compare, sound, passes, noted));
    for (const history of sound)
      if (notRun.has(history.sample.name)) history.end = await this.#laterCrash(history.sample, pipeline);
    return all.map(({ sample, versions, end }) => {
      const miscompile = miscompiles?.get(sample.name);
      return miscompile ? failed(sample, ...miscompile) : (end ?? { kind: "compiled", versions });
    });
  }

  /** The MIR of IR that the translator accepts, in groups that share their globals. */
  async translated(samples: readonly Sample[], { args }: Pipeline): Promise<Sample[][]> {
    const groups = new Map<LlcResult, string[]>();
    for (const [at, result] of (await this.#run(samples, { args, passes: IR_STEPS }, 1)).entries())
      if (result.kind === "compiled") addTo(groups, result.run, samples[at].name);
    return Array.from(groups, ([run, names]) => samplesInMir(run.stdout).filter(({ name }) => names.includes(name)));
  }

  /** Whether it fails in its last pass as it did. This is what its test will do. */
  async confirm(failure: Failure): Promise<Failure | undefined> {
    const { sample, passes, symptom: old } = failure;
    const [last] = await this.#run([sample], failure, passes.length);
    const crash = last.kind === "crashed" ? crashSymptom(last, passes.at(-1)!) : undefined;
    if (crash ? crash.kind !== old.kind || crash.site !== old.site : old.kind !== "miscompile") return undefined;
    const [previous] = await this.#run([sample], failure, passes.length - 1);
    if (previous.kind !== "compiled") return undefined;
    if (crash) return { ...failure, symptom: crash };
    const [before, after] = [previous, last].map((each) =>
      each.kind === "compiled" ? printedFunctions(each.run.stdout).get(sample.name) : undefined,
    );
    if (!before || !after || after.failedISel) return undefined;
    const symptom = await miscompileIn(this.#compare!, [sample, before, after], old.pass);
    return symptom && (old.site === "" || symptom.site === old.site) ? { ...failure, symptom } : undefined;
  }
}
