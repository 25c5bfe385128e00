// Finds the pass that changes what a function computes.
import type { PrintedFunction } from "../../llc/printed-functions.ts";
import type { Effort } from "../../semantics/search.ts";
import { type Comparer, GENERATED_EFFORT, type PairVerdict } from "../equiv/generated.ts";
import { readLine } from "./lines.ts";
import { SELECTOR } from "./pipelines.ts";
import { functionTextOf, type Sample } from "./sample.ts";
import type { Symptom } from "./symptom.ts";

export interface History {
  readonly sample: Sample;
  /** The function as read, and after each pass so far. */
  readonly versions: PrintedFunction[];
}

export type OnVerdict = (verdict: PairVerdict) => void;
type Step = readonly [Sample, before: PrintedFunction, after: PrintedFunction];

/** More functions find more than more inputs do. A fault is confirmed on four times as many. */
const SEARCH_EFFORT: Effort = { ...GENERATED_EFFORT, inputs: GENERATED_EFFORT.inputs / 4 };

/** `equiv` lets two uses of a G_ANYEXT see different upper bits. LLVM's docs leave that open, so it is no sure fault. */
function withoutDebatable(verdict: PairVerdict): PairVerdict {
  if (verdict.kind !== "DIFFERENT" || !verdict.detail.includes("junk in undefined bits")) return verdict;
  return { ...verdict, kind: "UNKNOWN", detail: "results differ, but perhaps only if two uses of undefined bits do" };
}

async function verdictsOn(compare: Comparer, steps: readonly Step[], effort: Effort): Promise<PairVerdict[]> {
  const pairs = steps
    .filter(([, before, after]) => before.body.join() !== after.body.join())
    .map(([sample, before, after]) => ({
      ...functionTextOf(sample),
      document: before.document,
      after: after.document,
    }));
  return pairs.length > 0 ? (await compare({ pairs, effort })).map(withoutDebatable) : [];
}

/** Poison starts at one instruction, whatever was lowered to it. A wrong value may surface anywhere. */
function symptomOf({ detail }: PairVerdict, pass: string): Symptom {
  const source = /the poison comes from `([^`]*)`/.exec(detail)?.[1];
  // Poison that comes back from a call has started somewhere else.
  const site = source === undefined || /\bCOPY\b/.test(source) ? "" : readLine(source).operation;
  return { kind: "miscompile", pass, site, detail };
}

/** With the inputs that a test will use. */
export async function miscompileIn(compare: Comparer, step: Step, pass: string): Promise<Symptom | undefined> {
  const verdict = (await verdictsOn(compare, [step], GENERATED_EFFORT)).at(0);
  return verdict?.kind === "DIFFERENT" ? symptomOf(verdict, pass) : undefined;
}

/**
 * By name, the first pass that changes the meaning, and how many have run by then. Most keep it, and one comparison over
 * all the generic passes shows that. The selector is judged apart, since the legalizer may have added calls by then.
 */
export async function firstMiscompiles(
  compare: Comparer,
  histories: readonly History[],
  passes: readonly string[],
  onVerdict: OnVerdict,
): Promise<Map<string, [count: number, Symptom]>> {
  const end = passes.includes(SELECTOR) ? passes.indexOf(SELECTOR) : passes.length;
  const stepOf = ({ sample, versions }: History, from: number, to: number): Step[] =>
    to < versions.length ? [[sample, versions[from], versions[to]]] : [];
  const wholes = histories.flatMap((each) => stepOf(each, 0, Math.min(end, each.versions.length - 1)));
  const kept = (await verdictsOn(compare, wholes, SEARCH_EFFORT)).filter(({ kind }) => kind === "SAME");
  kept.forEach(onVerdict);

  const found = new Map<string, [number, Symptom]>();
  for (const [at, pass] of passes.slice(0, end + 1).entries()) {
    const isOpen = ({ sample: { name } }: History): boolean =>
      !found.has(name) && (at === end || !kept.some((verdict) => verdict.name === name));
    const steps = histories.filter(isOpen).flatMap((each) => stepOf(each, at, at + 1));
    for (const verdict of await verdictsOn(compare, steps, SEARCH_EFFORT)) {
      onVerdict(verdict);
      if (verdict.kind === "DIFFERENT") found.set(verdict.name, [at + 1, symptomOf(verdict, pass)]);
    }
  }
  return found;
}
