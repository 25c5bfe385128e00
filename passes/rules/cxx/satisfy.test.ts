import assert from "node:assert/strict";
import { test } from "node:test";
import { FEATURES } from "./cxx.testkit.ts";
import { CxxEvaluator } from "./evaluator.ts";
import { createSolver } from "./satisfy.ts";

function solve(code, options?) {
  const { kind, choices } = createSolver(FEATURES)(new CxxEvaluator(FEATURES).formula(code), options);
  return choices?.map(({ atom, holds }) => `${holds ? "+" : "-"}${atom.name}`).join() ?? kind;
}

test("finds features that satisfy a condition", () => {
  assert.equal(solve("hasFP() && !hasSIMD() && !hasDiv()"), "+fp,-simd,+no-div");
});

test("knows what features imply", () => {
  assert.equal(solve("hasSIMD() && !hasFP()"), "contradictory");
});

test("keeps fixed facts", () => {
  assert.equal(solve("hasSIMD()", { fixed: ({ name }) => (name === "fp" ? false : undefined) }), "contradictory");
});

test("goes round what it cannot evaluate, or says that it cannot", () => {
  assert.equal(solve("hasFP() || isOdd()"), "+fp");
  assert.equal(solve("hasFP() && isOdd()"), "undecided");
});
