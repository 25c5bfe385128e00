import assert from "node:assert/strict";
import { test } from "node:test";
import { Observers } from "./observer.ts";

test("each observer hears once, even if it is added twice or the one before it leaves", () => {
  const observers = new Observers();
  const heard = [];
  const leaving = { created: () => observers.delete(leaving) };
  const staying = { created: (instruction) => heard.push(instruction) };
  for (const observer of [leaving, staying, staying]) observers.add(observer);
  observers.created("first");
  observers.created("second");
  assert.deepEqual(heard, ["first", "second"]);
});
