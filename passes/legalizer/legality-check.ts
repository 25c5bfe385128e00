import type { MachineFunction } from "../mir/function.ts";
import { type PassContext, PassFailure } from "../mir/pass.ts";
import type { LegalizerTarget } from "./hooks.ts";

/** For the passes after the legalizer, which refuse what it would not leave. Absent if there is nothing to check by. */
export async function legalityCheck(
  cx: PassContext,
  target: LegalizerTarget,
): Promise<((fn: MachineFunction) => void) | undefined> {
  const legality = cx.checksLegality ? await target.part("legality") : undefined;
  if (!legality) return undefined;
  const { firstIllegalInstruction } = await import("./legality.ts");
  return (fn) => {
    const illegal = firstIllegalInstruction(fn, legality, cx);
    if (illegal) throw new PassFailure("instruction is not legal", illegal);
  };
}
