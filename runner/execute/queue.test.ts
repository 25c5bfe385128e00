import assert from "node:assert/strict";
import { test } from "node:test";
import { TestQueue } from "./queue.ts";

const queueOf = (names, limits = {}) =>
  new TestQueue(
    names.split(" ").map((name) => ({ name, parallelismGroup: name[0] })),
    new Map(Object.entries(limits)),
  );
const named = (tests) => tests.map(({ name }) => name).join(" ");

test("tests that are handed back come first, in their order", () => {
  const queue = queueOf("b2 a2 a1 b1");
  const batch = queue.take(3);
  queue.finish(batch, batch.slice(1));
  assert.deepEqual([named(batch), named(queue.take(9)), queue.length], ["b2 a2 a1", "a2 a1 b1", 0]);
});

test("a full group holds back only its own tests", () => {
  const queue = queueOf("g1 g2 a1 b1", { g: 1 });
  const first = queue.take(9);
  assert.deepEqual([named(first), named(queue.take(9))], ["g1", "a1 b1"]);
  queue.finish(first, []);
  assert.equal(named(queue.take(9)), "g2");
});
