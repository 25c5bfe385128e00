import assert from "node:assert/strict";
import { test } from "node:test";
import { TestQueue } from "./queue.ts";

const queueOf = (names, lanes, limits = {}) =>
  new TestQueue(
    names.split(" ").map((name) => ({ name, parallelismGroup: name[0] })),
    new Map(Object.entries(limits)),
    lanes,
    ({ name }) => !name.endsWith("!"),
  );
const named = (tests) => tests.map(({ name }) => name).join(" ");

test("slow tests go first, then each lane takes its neighbours in the given order", () => {
  const queue = queueOf("b9! a9! b2 a2 a1 b1", 2);
  assert.equal(queue.length, 6);
  assert.deepEqual([named(queue.take(0, 1)), named(queue.take(1, 9))], ["b9!", "a9!"]);
  assert.deepEqual([named(queue.take(1, 9)), named(queue.take(0, 9))], ["b2 b1", "a2 a1"]);
  assert.equal(queue.length, 0);
});

test("one lane keeps the order as it is", () => {
  assert.equal(named(queueOf("b2 a2! a1 b1", 1).take(0, 9)), "b2 a2! a1 b1");
});

test("a lane that runs out helps another, also with what was handed back", () => {
  const queue = queueOf("a1 a2 b1 b2", 2);
  queue.settle(0, queue.take(0, 2), 1);
  queue.settle(1, queue.take(1, 2), 2);
  assert.equal(named(queue.take(1, 2)), "a2");
  assert.deepEqual(queue.take(0, 2), []);
});

test("a full group holds back only its own tests", () => {
  const queue = queueOf("g1 g2 a1 b1", 2, { g: 1 });
  const first = queue.take(0, 9);
  assert.deepEqual([named(first), named(queue.take(1, 9))], ["g1", "b1"]);
  queue.settle(0, first, 1);
  assert.equal(named(queue.take(0, 9)), "g2");
});
