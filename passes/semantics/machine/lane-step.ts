import type { LaneResult, LaneRule } from "../hooks.ts";
import { Cell } from "./cell.ts";
import type { Machine } from "./machine.ts";
import { Stop } from "./stop.ts";

const UNUSED = new Cell(1);

/** The step that computes `result` by a rule. With `hasPoisonFlags`, undefined source bits make it poison. */
export function laneStep(
  machine: Machine,
  { value, propagate, traps, isInexact }: LaneRule,
  hasPoisonFlags: boolean,
  result: Cell,
  [a = UNUSED, b = UNUSED, c = UNUSED]: readonly Cell[],
): () => void {
  const { mask } = result;

  function settle(outcome: LaneResult): void {
    if (typeof outcome === "bigint") result.set(outcome & mask);
    else if (outcome === "poison") machine.setPoison(result);
    else machine.setPartlyUndef(result, outcome);
  }

  function fromUndefSources(): void {
    const reached =
      hasPoisonFlags || a.isPoison || b.isPoison || c.isPoison ? "poison" : (propagate?.(a, b, c) ?? mask);
    if (reached === "poison") return machine.setPoison(result);
    settle(value(a.bits, b.bits, c.bits));
    result.setUndef(result.bits, (result.undefBits | reached) & mask, result.isPoison);
  }

  function step(): void {
    if (a.isDefined && b.isDefined && c.isDefined) settle(value(a.bits, b.bits, c.bits));
    else fromUndefSources();
  }

  if (!traps && !isInexact) return step;
  return () => {
    if (traps?.(a, b, c)) throw new Stop("undefined", "a division by zero, or one that overflows");
    step();
    if (isInexact && machine.isRelaxed) machine.setPoison(result);
  };
}
