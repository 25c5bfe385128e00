// The order of blocks, and the successors and probabilities that MIR may leave unsaid.

import { type Block, CERTAIN } from "./block.ts";
import { Flag } from "./flags.ts";
import type { Instruction } from "./instruction.ts";

/** The blocks that its instructions name, then `next` unless a barrier ends it. */
export function guessSuccessors(block: Block, next: Block | undefined): Block[] {
  const found = new Set<Block>();
  for (let instruction = block.first; instruction; instruction = instruction.next) {
    if (instruction.isPhi || instruction.flags & Flag.BundledWithPrevious) continue;
    for (const operand of instruction.operands) if (operand.kind === "block") found.add(operand.block);
  }
  if (next && !endsInBarrier(block)) found.add(next);
  return [...found];
}

function endsInBarrier(block: Block): boolean {
  for (let instruction = block.last; instruction; instruction = instruction.previous) {
    if (instruction.descriptor.flags.isBarrier) return true;
    if (!instruction.isDebug && !(instruction.flags & Flag.BundledWithPrevious)) return false;
  }
  return false;
}

/** Scaled to add up to certainty. Unknown ones share what the others leave. */
export function normalizeProbabilities(weights: readonly (number | undefined)[]): number[] {
  if (weights.length === 1) return [CERTAIN];
  const unknown = weights.filter((weight) => weight === undefined).length;
  const sum = weights.reduce((total: number, weight) => total + (weight ?? 0), 0);
  if (unknown > 0 && sum <= CERTAIN) return weights.map((weight) => weight ?? Math.floor((CERTAIN - sum) / unknown));
  if (sum === 0) return weights.map(() => Math.round(CERTAIN / weights.length));
  return weights.map((weight = 0) => Number((BigInt(weight) * BigInt(CERTAIN) + BigInt(sum) / 2n) / BigInt(sum)));
}

/** Of each edge. */
export function probabilitiesOf({ edges }: Block): number[] {
  const stated = edges.map((edge) => edge.probability);
  return stated.every((probability) => probability !== undefined) ? stated : normalizeProbabilities(stated);
}

export function hasEvenProbabilities({ edges }: Block): boolean {
  const [even] = normalizeProbabilities(edges.map(() => undefined));
  return normalizeProbabilities(edges.map((edge) => edge.probability)).every((probability) => probability === even);
}

/** The blocks that the entry reaches, each after its successors unless a loop forbids it. */
export function postOrder(entry: Block): Block[] {
  if (entry.edges.length === 0) return [entry];
  const order: Block[] = [];
  const seen = new Set([entry]);
  const path = [{ block: entry, edge: 0 }];
  for (let top; (top = path.at(-1)); ) {
    const next = top.block.edges.at(top.edge++)?.to;
    if (!next) order.push(path.pop()!.block);
    else if (!seen.has(next)) {
      seen.add(next);
      path.push({ block: next, edge: 0 });
    }
  }
  return order;
}

/** For a copy into or out of an operand: its block, and what it goes ahead of. There is no place after a terminator. */
export function placeForOperand(instruction: Instruction, index: number): [Block, Instruction | undefined] | undefined {
  const block = instruction.block!;
  if (instruction.operand(index, "register").isDef) {
    if (instruction.isTerminator) return undefined;
    return [block, instruction.isPhi ? block.firstNonPhi() : instruction.next];
  }
  if (!instruction.isPhi) return [block, instruction.isTerminator ? block.firstTerminator() : instruction];
  const predecessor = instruction.operand(index + 1, "block").block;
  return [predecessor, predecessor.firstTerminator()];
}
