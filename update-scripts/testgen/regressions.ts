// The functions of an old pair that llc no longer selects.
import { inputOf } from "./changes.ts";
import type { LeftOut, Selection } from "./pair.ts";
import { selectEach } from "./select.ts";
import type { GeneratedTest } from "./tests.ts";

/** A function that testgen no longer gives is tried as it stands, since its rule may have gone by mistake. */
export async function regressionsAmong(
  old: readonly GeneratedTest[],
  { all, outcomes, llc }: Selection,
): Promise<LeftOut[]> {
  const byInput = new Map(all.map((test) => [inputOf(test), outcomes.get(test.name)]));
  const gone = old.filter((test) => !byInput.has(inputOf(test)));
  const retried = gone.length > 0 ? (await selectEach(gone, { ...llc, warn() {} })).outcomes : undefined;
  return old.flatMap((test) => {
    const outcome = byInput.get(inputOf(test)) ?? retried?.get(test.name);
    return outcome && outcome.kind !== "selected" ? { name: test.name, reason: outcome.reason } : [];
  });
}
