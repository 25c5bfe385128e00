// Compiles each operation with SelectionDAG, and then, if that works, with GlobalISel.

import { InputError } from "../../../support/diagnostics.ts";
import type { ToolContext } from "../../../support/tool.ts";
import {
  elementOf,
  type IrOperation,
  operationFunction,
  operationName,
  withElement,
} from "../../generate/ir-operations.ts";
import { IR_ON_STDIN } from "../../llc/arguments.ts";
import type { BatchOptions, FunctionResult } from "../../llc/batches.ts";
import { givingUpIn, KEEP_GOING } from "../../llc/giving-up.ts";
import type { Llc } from "../../llc/llc.ts";

export const OUTCOMES = ["compiles", "falls back", "crashes", "hangs"] as const;

export interface Finding {
  /** Of its function, and of its test. */
  readonly name: string;
  readonly operation: string;
  readonly type: string;
  readonly outcome: (typeof OUTCOMES)[number];
  readonly pass?: string;
  /** What llc said, and what gaps of one kind have in common. */
  readonly reason?: string;
  readonly cause?: string;
  readonly ir: string;
}

export interface Survey {
  readonly findings: readonly Finding[];
  /** What llc cannot read, or cannot compile without GlobalISel either. */
  readonly leftOut: readonly Finding[];
}

type Probe = Pick<Finding, "name" | "operation" | "type" | "ir">;

/** Small, since each hang costs the time limit once for each time that its batch is split. */
const BATCH = 8;

const moduleOf = (probes: readonly Probe[]): string => probes.map(({ ir }) => ir).join("");

const FLOAT_BITS: Readonly<Record<string, number>> = { half: 16, bfloat: 16, float: 32, double: 64 };

/** A store of a vector of booleans is a gap of its own on most targets, so they are widened first, as programs do. */
function keepResult({ type }: IrOperation, result: string): string[] {
  const mask = /<\d+ x i1>/.exec(result)?.[0];
  const lane = elementOf(type).replace(/^\D+$/, (float) => `i${FLOAT_BITS[float]}`);
  if (!mask || !/^i\d+$/.test(lane) || lane === "i1") return [`store ${result} %r, ptr %out`];
  const wide = withElement(mask, lane);
  const widened = (value: string): string[] => [
    `%wide = sext ${mask} ${value} to ${wide}`,
    `store volatile ${wide} %wide, ptr %out`,
  ];
  if (result === mask) return widened("%r");
  if (result !== `{${type},${mask}}`) return [`store ${result} %r, ptr %out`];
  return [
    `%value = extractvalue ${result} %r, 0`,
    `%mask = extractvalue ${result} %r, 1`,
    `store volatile ${type} %value, ptr %out`,
    ...widened("%mask"),
  ];
}

function probesOf(operations: readonly IrOperation[]): Probe[] {
  const probes = operations.map((each): Probe => {
    // No dots: a function is found in llc's messages as one word.
    const name = operationName(each).replaceAll(".", "_");
    return {
      name,
      operation: each.label,
      type: each.type,
      ir: operationFunction(each, name, (result) => keepResult(each, result)),
    };
  });
  return [...new Map(probes.map((probe) => [probe.name, probe])).values()];
}

/** The opcode, intrinsic or IR instruction that a remark is about. */
function subjectOf(reason: string): string {
  const machine = /@(llvm\.[\w.]+)\)/.exec(reason)?.[1] ?? /\b(G_\w+|COPY)\b/.exec(reason)?.[1];
  return machine ?? /^unable to translate instruction: (\w+)/.exec(reason)?.[1] ?? reason.split(":")[0];
}

function findingOf(probe: Probe, result: FunctionResult): Finding {
  if (result.kind !== "compiled") {
    const { reason, pass, hangs } = result;
    const cause = `${pass ? `${pass}: ` : ""}${reason.replace(/: (LLVM ERROR: )?Cannot select.*|\s*\(in function.*/, "")}`;
    return { ...probe, outcome: hangs ? "hangs" : "crashes", pass, reason, cause };
  }
  const remark = givingUpIn(result.run.stderr).get(probe.name);
  if (!remark) return { ...probe, outcome: "compiles" };
  return { ...probe, outcome: "falls back", ...remark, cause: `${remark.pass}: ${subjectOf(remark.reason)}` };
}

/** `args` name the target. `warn` hears of a crash that no operation gives alone. */
export async function survey(
  llc: Llc,
  args: readonly string[],
  operations: readonly IrOperation[],
  warn: ToolContext["warn"],
): Promise<Survey> {
  const all = probesOf(operations);
  async function run(options: readonly string[], probes: readonly Probe[], batching: BatchOptions<Probe>) {
    const results = await llc.runEach([...args, ...options, ...IR_ON_STDIN], probes, moduleOf, batching);
    for (const [name, result] of results)
      if (result.kind === "compiled" && !result.run.stdout.includes(name))
        throw new InputError(`llc exits with 0, but prints no code for '${name}'`);
    return results;
  }
  const usual = await run(["-global-isel=0"], all, { size: BATCH });
  const kept = all.filter(({ name }) => usual.get(name)!.kind === "compiled");
  const leftOut = all.flatMap((probe) => {
    const result = usual.get(probe.name)!;
    return result.kind === "compiled" ? [] : { ...findingOf(probe, result), cause: "SelectionDAG fails too" };
  });
  const [options, crashes] = [["-global-isel", ...KEEP_GOING], new Array<readonly Probe[]>()];
  const together = await run(options, kept, { size: BATCH, onCrash: (batch) => crashes.push(batch) });
  // A crash may come from what an earlier function left behind.
  const crashed = kept.filter(({ name }) => {
    const result = together.get(name)!;
    return result.kind !== "compiled" && !result.hangs;
  });
  const results = new Map([...together, ...(await run(options, crashed, { size: 1 }))]);
  const unexplained = crashes.find((batch) => batch.every(({ name }) => results.get(name)!.kind === "compiled"));
  if (unexplained) {
    const names = unexplained.map(({ name }) => name).join(", ");
    warn({ severity: "warning", message: `llc crashes on these together, but on none alone: ${names}` });
  }
  return { findings: kept.map((probe) => findingOf(probe, results.get(probe.name)!)), leftOut };
}
