// From LLVM 22, a RUN line of an assembly test may stop llc early. Its MIR checks follow the assembly checks.
import type { PrintedFunction } from "../../passes/llc/printed-functions.ts";
import { prefixesOfAll } from "../checks/format.ts";
import type { RunOutput } from "../checks/prefixes.ts";
import type { Block, FunctionPlan } from "../checks/rewrite.ts";
import type { FunctionSection } from "../checks/sections.ts";
import { type MirContext, planFor } from "../mir/rewrite.ts";
import type { AssemblyFunction } from "./patterns.ts";

export type EitherFunction = AssemblyFunction | PrintedFunction;

const isAssembly = (fn: EitherFunction): fn is AssemblyFunction => "target" in fn;
const printsMir = ({ functions }: RunOutput<EitherFunction>): boolean => ![...functions.values()].every(isAssembly);

/** A line that prints MIR stays in the list, with no functions, so that no assembly goes under its prefixes. */
export function assemblyRuns(runs: readonly RunOutput<EitherFunction>[]): RunOutput<AssemblyFunction>[] {
  return runs.map((run) => (printsMir(run) ? { ...run, functions: new Map() } : (run as RunOutput<AssemblyFunction>)));
}

/** Less the prefixes that they share with other lines. */
export function mirRuns(runs: readonly RunOutput<EitherFunction>[]): RunOutput<PrintedFunction>[] {
  const taken = prefixesOfAll(runs.filter((run) => !printsMir(run)));
  const ownOf = ({ prefixes }: RunOutput): string[] => prefixes.filter((prefix) => !taken.has(prefix));
  return runs.filter(printsMir).map((run) => ({ ...(run as RunOutput<PrintedFunction>), prefixes: ownOf(run) }));
}

export function withMir(plan: FunctionPlan, section: FunctionSection, cx: MirContext): FunctionPlan {
  if (cx.runs.length === 0) return plan;
  const mir = planFor({ ...section, isSingleBlock: false }, cx);
  const blocks = Array.from(mir.blocks, ([prefix, block], index): [string, Block] => [
    prefix,
    { ...block, lines: block.lines.map((line) => line.trimStart()), hasNoSeparator: index === 0 },
  ]);
  return {
    ...plan,
    blocks: new Map([...plan.blocks, ...blocks]),
    conflicting: new Set([...plan.conflicting, ...mir.conflicting]),
    printing: new Set([...plan.printing, ...mir.printing]),
    doubts: (changes) => [...plan.doubts(changes), ...mir.doubts(changes)],
  };
}
