import type { MachineFunction } from "../function.ts";
import { HiddenKinds, isTyped } from "./hidden.ts";
import { restoreKinds } from "./restore.ts";

/**
 * Runs a pass on the function's untyped twin, in which a G_BITCAST between kinds is a COPY unless `keepsBitcasts`.
 * A typed function is typed again afterwards, even if the pass gives up.
 */
export function withoutKinds<Result>(fn: MachineFunction, run: () => Result, keepsBitcasts?: () => boolean): Result {
  if (!isTyped(fn)) return run();
  const hidden = (fn.hiddenKinds = new HiddenKinds(fn, keepsBitcasts?.() ?? false));
  try {
    return run();
  } finally {
    fn.hiddenKinds = undefined;
    restoreKinds(hidden);
  }
}
