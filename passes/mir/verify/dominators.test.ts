import assert from "node:assert/strict";
import { test } from "node:test";
import { Block } from "../block.ts";
import { Dominators } from "./dominators.ts";

function blocksOf(count) {
  return Array.from({ length: count }, (_, number) => new Block(undefined, number));
}

function reachableWithout(entry, avoided) {
  const found = new Set(entry === avoided ? [] : [entry]);
  for (const block of found) for (const next of block.successors) if (next !== avoided) found.add(next);
  return found;
}

test("a block dominates just those that cannot be reached without it", () => {
  let state = 1;
  const below = (limit) => (state = (state * 48271) % 2147483647) % limit;
  for (let round = 0; round < 400; round++) {
    const blocks = blocksOf(2 + below(14));
    for (const block of blocks)
      for (let edges = below(4); edges > 0; edges--) block.addSuccessor(blocks[below(blocks.length)]);
    const dominators = new Dominators(blocks[0]);
    for (const above of blocks) {
      const others = reachableWithout(blocks[0], above);
      assert.deepEqual(
        blocks.map((block) => dominators.dominates(above, block)),
        blocks.map((block) => !others.has(block)),
      );
    }
  }
});

test("an edge that comes later changes nothing", () => {
  const [entry, first, second] = blocksOf(3);
  entry.addSuccessor(first);
  first.addSuccessor(second);
  const dominators = new Dominators(entry);
  entry.addSuccessor(second);
  assert.equal(dominators.dominates(first, second), true);
});

test("a long chain does not overflow the stack", () => {
  const blocks = blocksOf(50_000);
  for (let index = 1; index < blocks.length; index++) blocks[index - 1].addSuccessor(blocks[index]);
  blocks.at(-1).addSuccessor(blocks[1]);
  const dominators = new Dominators(blocks[0]);
  assert.equal(dominators.dominates(blocks[7], blocks.at(-1)), true);
  assert.equal(dominators.dominates(blocks.at(-1), blocks[7]), false);
});
