// Fuzzes in rounds. A round depends only on the seed and on the rounds before it, never on timing or the number of cores.
import { availableParallelism } from "node:os";
import { limiter } from "../../../support/concurrency.ts";
import { type Batch, examineBatch } from "./batch.ts";
import type { Examiner } from "./examiner.ts";
import type { Faults } from "./faults.ts";
import { Odds } from "./odds.ts";
import type { Sample } from "./sample.ts";
import { type SourceSettings, Sources } from "./sources.ts";
import type { Tally } from "./tally.ts";

const BATCHES_IN_ROUND = 6;
const BATCH_SIZE = 48;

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
