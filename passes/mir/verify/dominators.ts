import type { Block } from "../block.ts";

/** The blocks that the entry reaches, in depth-first order, and who dominates whom among them, as they stand now. */
export class Dominators {
  readonly reachable: Block[] = [];
  readonly #positions = new Map<Block, number>();
  /** By position, the position of the block from which the search came. */
  readonly #parents: number[] = [];
  /** By position, those of its predecessors. The tree is built on demand, when the edges may have changed. */
  readonly #predecessors: number[][] = [];
  /** By position, the range that a block's subtree takes in a numbering of the dominator tree. */
  #ranges: { start: number; size: number }[] | undefined;

  constructor(entry: Block) {
    const pending = [{ block: entry, parent: 0 }];
    for (let next; (next = pending.pop()); ) {
      const { block, parent } = next;
      (this.#predecessors[this.#positions.get(block) ?? this.reachable.length] ??= []).push(parent);
      if (this.#positions.has(block)) continue;
      const position = this.reachable.push(block) - 1;
      this.#positions.set(block, position);
      this.#parents.push(parent);
      for (const { to } of block.edges.toReversed()) pending.push({ block: to, parent: position });
    }
  }

  isReachable(block: Block): boolean {
    return this.#positions.has(block);
  }

  /** The block from which the search came; for the entry, itself. */
  discovererOf(block: Block): Block {
    return this.reachable[this.#parents[this.#positions.get(block)!]];
  }

  /** Every path from the entry to the end of `below` goes through `above`. Takes constant time after the first call. */
  dominates(above: Block, below: Block): boolean {
    const lower = this.#positions.get(below);
    const upper = this.#positions.get(above);
    if (lower === undefined || upper === 0 || upper === lower) return true;
    if (upper === undefined) return false;
    this.#ranges ??= subtreeRanges(this.#immediateDominators());
    const distance = this.#ranges[lower].start - this.#ranges[upper].start;
    return distance >= 0 && distance < this.#ranges[upper].size;
  }

  /** Lengauer and Tarjan's algorithm, with path compression and no recursion. */
  #immediateDominators(): number[] {
    const parents = this.#parents;
    const semi = parents.map((_, position) => position);
    const least = [...semi];
    const ancestors = parents.map(() => -1);
    const result = [...parents];
    const waiting: (number[] | undefined)[] = parents.map(() => undefined);
    const leastAbove = (start: number): number => {
      const path = [];
      for (let at = start; ancestors[at] >= 0 && ancestors[ancestors[at]] >= 0; at = ancestors[at]) path.push(at);
      for (const at of path.reverse()) {
        if (semi[least[ancestors[at]]] < semi[least[at]]) least[at] = least[ancestors[at]];
        ancestors[at] = ancestors[ancestors[at]];
      }
      return least[start];
    };
    for (let at = parents.length - 1; at > 0; at--) {
      for (const before of this.#predecessors[at]) semi[at] = Math.min(semi[at], semi[leastAbove(before)]);
      (waiting[semi[at]] ??= []).push(at);
      ancestors[at] = parents[at];
      for (const each of waiting[parents[at]]?.splice(0) ?? []) {
        const candidate = leastAbove(each);
        result[each] = semi[candidate] < semi[each] ? candidate : parents[at];
      }
    }
    for (let at = 1; at < result.length; at++) if (result[at] !== semi[at]) result[at] = result[result[at]];
    return result;
  }
}

/** Each node's parent must come before it. */
function subtreeRanges(parents: readonly number[]): { start: number; size: number }[] {
  const ranges = parents.map(() => ({ start: 0, size: 1, taken: 1 }));
  for (let at = parents.length - 1; at > 0; at--) ranges[parents[at]].size += ranges[at].size;
  for (let at = 1; at < parents.length; at++) {
    const parent = ranges[parents[at]];
    ranges[at].start = parent.start + parent.taken;
    parent.taken += ranges[at].size;
  }
  return ranges;
}
