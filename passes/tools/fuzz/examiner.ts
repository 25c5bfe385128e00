// Takes functions through llc's passes, one more at a time, so that a fault is blamed on the first pass that shows it.
import { addTo } from "../../../support/maps.ts";
import { memoized } from "../../../support/memoized.ts";
import { MIR_ON_STDIN } from "../../llc/arguments.ts";
import type { FunctionResult } from "../../llc/batches.ts";
import { NO_FUNCTIONS } from "../../llc/generated-tests.ts";
import type { Llc } from "../../llc/llc.ts";
import { type PrintedFunction, printedFunctions } from "../../llc/printed-functions.ts";
import type { LlcResult } from "../../llc/result.ts";
import { type Comparer, GENERATED_EFFORT, type PairVerdict } from "../equiv/generated.ts";
import type { Pipeline } from "./pipelines.ts";
import { functionTextOf, moduleOf, type Sample, samplesInMir } from "./sample.ts";
import { crashSymptom, type Failure, type Symptom } from "./symptom.ts";

/** The two steps by which IR is compiled. The second is all the rest of llc. */
export const IR_STEPS: readonly string[] = ["irtranslator", "llc"];

export type Outcome =
  /** `beforeLast` and `after` are the function on either side of the last pass. */
  | { readonly kind: "compiled"; readonly beforeLast?: PrintedFunction; readonly after?: PrintedFunction }
  | { readonly kind: "given up"; readonly pass: string }
  /** llc refuses it before any pass has run. */
  | { readonly kind: "refused"; readonly stderr: string }
  | { readonly kind: "failed"; readonly failure: Failure };

/** llc's arguments to run the first `count` passes, less those that name files. */
export function argumentsFor({ args, passes }: Pipeline, count: number, isIr: boolean): string[] {
  const fallsBack = args.some((arg) => /^--?global-isel-abort/.test(arg)) ? [] : ["-global-isel-abort=0"];
  const stop = [["-stop-before=irtranslator"], ["-stop-after=irtranslator"], []][count];
  const steps = isIr ? ["-global-isel", ...stop] : [`-run-pass=${passes.slice(0, count).join() || "none"}`];
  return [...args, ...steps, ...fallsBack, "-verify-machineinstrs"];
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

  async #run(samples: readonly Sample[], pipeline: Pipeline, count: number): Promise<FunctionResult[]> {
    if (samples.length === 0) return [];
    const isIr = !samples[0].mir;
    const files = isIr ? MIR_ON_STDIN.with(1, "ir") : MIR_ON_STDIN;
    const args = [...argumentsFor(pipeline, count, isIr), "-simplify-mir", ...files];
    const textOf = (some: readonly Sample[]): string => (some.length > 0 ? moduleOf(some) : isIr ? "" : NO_FUNCTIONS);
    const { results } = await this.llc.runEach(args, samples, textOf);
    return samples.map(({ name }) => results.get(name)!);
  }

  /** Empty where nothing can be compared. */
  async #verdicts(steps: readonly (readonly [Sample, PrintedFunction, PrintedFunction])[]) {
    if (!this.#compare || steps.length === 0) return [];
    const pairs = steps.map(([sample, before, after]) => ({
      ...functionTextOf(sample),
      document: before.document,
      after: after.document,
    }));
    return this.#compare({ pairs, effort: GENERATED_EFFORT });
  }

  /** The samples share their globals. Gives their outcomes in order. */
  async examine(
    samples: readonly Sample[],
    pipeline: Pipeline,
    onVerdict: (verdict: PairVerdict) => void = () => {},
  ): Promise<Outcome[]> {
    const outcomes = new Map<string, Outcome>();
    let left = samples;
    for (let count = 0; count <= pipeline.passes.length; count++) {
      const passes = pipeline.passes.slice(0, count);
      const fail = (sample: Sample, symptom: Symptom): void =>
        void outcomes.set(sample.name, { kind: "failed", failure: { sample, symptom, args: pipeline.args, passes } });
      const printedIn = memoized(({ stdout }: LlcResult) => printedFunctions(stdout));
      const changes: [Sample, PrintedFunction, PrintedFunction][] = [];
      for (const [at, result] of (await this.#run(left, pipeline, count)).entries()) {
        const sample = left[at];
        if (result.kind === "crashed" && count > 0) fail(sample, crashSymptom(result, passes.at(-1)!));
        else if (result.kind === "crashed") outcomes.set(sample.name, { kind: "refused", stderr: result.stderr ?? "" });
        else {
          const after = result.kind === "compiled" ? printedIn(result.run).get(sample.name) : undefined;
          const earlier = outcomes.get(sample.name);
          const before = earlier?.kind === "compiled" ? earlier.after : undefined;
          const gaveUp = result.kind !== "compiled" || (count > 0 && after?.failedISel);
          const outcome = { kind: "compiled", beforeLast: before, after } as const;
          outcomes.set(sample.name, gaveUp ? { kind: "given up", pass: passes.at(-1)! } : outcome);
          if (!gaveUp && sample.mir && before && after && before.body.join() !== after.body.join())
            changes.push([sample, before, after]);
        }
      }
      for (const [at, verdict] of (await this.#verdicts(changes)).entries()) {
        onVerdict(verdict);
        if (verdict.kind === "DIFFERENT") fail(changes[at][0], miscompile(verdict, passes.at(-1)!));
      }
      left = left.filter(({ name }) => outcomes.get(name)!.kind === "compiled");
    }
    return samples.map(({ name }) => outcomes.get(name)!);
  }

  /** The MIR of IR that the translator accepts, in groups that share their globals. */
  async translated(samples: readonly Sample[], { args }: Pipeline): Promise<Sample[][]> {
    const groups = new Map<LlcResult, string[]>();
    for (const [at, result] of (await this.#run(samples, { args, passes: IR_STEPS }, 1)).entries())
      if (result.kind === "compiled") addTo(groups, result.run, samples[at].name);
    return Array.from(groups, ([run, names]) => samplesInMir(run.stdout).filter(({ name }) => names.includes(name)));
  }

  /** Whether it fails in its last pass as it did, when it is alone. This is what its test will do. */
  async confirm(failure: Failure): Promise<Failure | undefined> {
    const { sample, passes, symptom: old } = failure;
    const [last] = await this.#run([sample], failure, passes.length);
    const crash = last.kind === "crashed" ? crashSymptom(last, passes.at(-1)!) : undefined;
    if ((crash?.site ?? MISCOMPILE) !== old.site) return undefined;
    const [previous] = await this.#run([sample], failure, passes.length - 1);
    if (previous.kind !== "compiled") return undefined;
    if (crash) return { ...failure, symptom: crash };
    const [before, after] = [previous, last].map((each) =>
      each.kind === "compiled" ? printedFunctions(each.run.stdout).get(sample.name) : undefined,
    );
    const [verdict] = before && after && !after.failedISel ? await this.#verdicts([[sample, before, after]]) : [];
    return verdict?.kind === "DIFFERENT" ? { ...failure, symptom: miscompile(verdict, passes.at(-1)!) } : undefined;
  }
}

const MISCOMPILE = "miscompile";

const miscompile = ({ detail }: PairVerdict, pass: string): Symptom => ({
  kind: "miscompile",
  pass,
  site: MISCOMPILE,
  detail,
});
