// Fuzzes in rounds. A round depends only on the seed and on the rounds before it, never on timing or the number of cores.
import { availableParallelism } from "node:os";
import { limiter } from "../../../support/concurrency.ts";
import type { PairVerdict } from "../equiv/generated.ts";
import { type Examiner, IR_STEPS, type Outcome } from "./examiner.ts";
import type { Faults } from "./faults.ts";
import { Odds } from "./odds.ts";
import type { Sample } from "./sample.ts";
import { type Batch, type SourceSettings, Sources } from "./sources.ts";

const BATCHES_IN_ROUND = 6;
const BATCH_SIZE = 48;

export class Tally {
  readonly functions: Record<Outcome["kind"], number> = { compiled: 0, "given up": 0, refused: 0, failed: 0 };
  readonly verdicts: Record<PairVerdict["kind"], number> = { SAME: 0, DIFFERENT: 0, UNKNOWN: 0 };
  /** How often each reason left a comparison undecided. */
  readonly doubts = new Map<string, number>();
  /** Failures that time left no room to look at, and those that did not fail again. */
  unexamined = 0;
  unconfirmed = 0;

  get total(): number {
    return Object.values(this.functions).reduce((sum, each) => sum + each);
  }

  addVerdict({ kind, detail }: PairVerdict): void {
    this.verdicts[kind]++;
    if (kind === "UNKNOWN") this.doubts.set(detail, (this.doubts.get(detail) ?? 0) + 1);
  }
}

/** IR is compiled to the end too, since a later pass may crash on what the selector has made. Gives the outcomes in order. */
export async function examineBatch(
  examiner: Examiner,
  { samples, pipeline }: Batch,
  onVerdict?: (verdict: PairVerdict) => void,
): Promise<Outcome[]> {
  const outcomes = new Map<string, Outcome>();
  async function examine(some: readonly Sample[], passes: readonly string[]): Promise<Sample[]> {
    const results = await examiner.examine(some, { ...pipeline, passes }, onVerdict);
    for (const [at, { name }] of some.entries())
      if (results[at].kind !== "compiled" || passes !== IR_STEPS) outcomes.set(name, results[at]);
    return some.filter((_, at) => results[at].kind === "compiled");
  }
  if (samples.every(({ mir }) => mir)) await examine(samples, pipeline.passes);
  else {
    const accepted = await examine(samples, IR_STEPS.slice(0, 1));
    for (const group of await examiner.translated(accepted, pipeline)) await examine(group, pipeline.passes);
    const selected = accepted.filter(({ name }) => outcomes.get(name)!.kind === "compiled");
    await examine(selected, IR_STEPS);
  }
  return samples.map(({ name }) => outcomes.get(name)!);
}

export interface Campaign extends Omit<SourceSettings, "chanceOf"> {
  readonly examiner: Examiner;
  readonly faults: Faults;
  readonly tally: Tally;
  readonly count: number;
  readonly isTimeUp: () => boolean;
  readonly onRound: () => void;
}

export async function runCampaign(campaign: Campaign): Promise<void> {
  const { examiner, faults, tally, count, aims, isTimeUp, onRound } = campaign;
  const [odds, inTurn] = [new Odds(), limiter(availableParallelism())];
  const chanceOf = (sample: Sample): number => (faults.wouldHang(sample) ? 0 : odds.chanceOf(sample));
  const sources = new Sources({ ...campaign, chanceOf });

  function drawRound(): Batch[] {
    let left = count - tally.total;
    const size = Math.min(BATCH_SIZE, Math.ceil(left / BATCHES_IN_ROUND));
    return Array.from({ length: BATCHES_IN_ROUND }, () => {
      const batch = sources.batch(Math.min(size, left));
      left -= batch.samples.length;
      return batch;
    });
  }

  do {
    onRound();
    const batches = drawRound();
    const samples = batches.flatMap((batch) => batch.samples);
    if (samples.length === 0) return;
    const outcomes = (
      await Promise.all(
        batches.map((batch) => inTurn(() => examineBatch(examiner, batch, (verdict) => tally.addVerdict(verdict)))),
      )
    ).flat();
    for (const [at, outcome] of outcomes.entries()) {
      tally.functions[outcome.kind]++;
      odds.record(samples[at], outcome.kind === "compiled");
      const [generic, selected] = outcome.kind === "compiled" ? outcome.versions.slice(-2) : [];
      if (selected) aims?.record(generic.body, selected.body);
    }
    const failures = outcomes.flatMap((outcome) => (outcome.kind === "failed" ? outcome.failure : []));
    const { unconfirmed, unexamined } = await faults.addAll(failures, isTimeUp);
    tally.unconfirmed += unconfirmed;
    tally.unexamined += unexamined;
  } while (tally.total < count && !isTimeUp());
}
