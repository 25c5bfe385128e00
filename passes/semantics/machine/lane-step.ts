import type { LaneRule, Outcome } from "../hooks.ts";
import { Cell } from "./cell.ts";
import type { Machine } from "./machine.ts";
import { Stop } from "./stop.ts";

const UNUSED = new Cell(1);

/** What computes `result` by a rule. `isFragile` says that a flag makes some values of the sources poison. */
export function laneStep(
  machine: Machine,
  { value, reach, traps, isInexact }: LaneRule,
  isFragile: boolean,
  result: Cell,
  [a = UNUSED, b = UNUSED, c = UNUSED]: readonly Cell[],
): () => void {
  const { mask } = result;

  function settle(outcome: Outcome): void {
    if (typeof outcome === "bigint") result.set(outcome & mask);
    else if (outcome === "poison") machine.setPoison(result);
    else machine.setPartly(result, outcome);
  }

  function fromLooseSources(): void {
    const reached = isFragile || a.isPoison || b.isPoison || c.isPoison ? "poison" : (reach?.(a, b, c) ?? mask);
    if (reached === "poison") return machine.setPoison(result);
    settle(value(a.bits, b.bits, c.bits));
    result.setLoose(result.bits, (result.loose | reached) & mask, result.isPoison);
  }

  function step(): void {
    if (a.isFirm && b.isFirm && c.isFirm) settle(value(a.bits, b.bits, c.bits));
    else fromLooseSources();
  }

  if (!traps && !isInexact) return step;
  return () => {
    if (traps?.(a, b, c)) throw new Stop("undefined", "a division by zero, or one that overflows");
    step();
    if (isInexact && machine.isRelaxed) machine.setPoison(result);
  };
}
