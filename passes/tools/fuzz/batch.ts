// Examines a batch of MIR, or of IR and the MIR that it becomes.
import { type Examiner, IR_STEPS, type Outcome } from "./examiner.ts";
import type { OnVerdict } from "./miscompiles.ts";
import type { Pipeline } from "./pipelines.ts";
import type { Sample } from "./sample.ts";

export interface Batch {
  readonly samples: readonly Sample[];
  readonly pipeline: Pipeline;
}

/** IR is compiled to the end too, since a later pass may crash on what the selector has made. Gives the outcomes in order. */
export async function examineBatch(
  examiner: Examiner,
  { samples, pipeline }: Batch,
  onVerdict?: OnVerdict,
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
