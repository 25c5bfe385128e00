import assert from "node:assert/strict";
import { test } from "node:test";
import { RANDOM_MACHINES } from "../../config/targets/random-machines.ts";
import { runLlc } from "../tools/llc/llc.testkit.ts";
import { randomFunction } from "./function.ts";

const many = (count, options?, machine = RANDOM_MACHINES.aarch64) =>
  Array.from({ length: count }, (_, seed) => randomFunction(seed, machine, options)).join("");

test("a seed always gives the same function, and the next seed another", () => {
  const [first, again, next] = [7, 7, 8].map((seed) => randomFunction(seed, RANDOM_MACHINES.aarch64).split("body:")[1]);
  assert.equal(first, again);
  assert.notEqual(first, next);
});

test("functions pass the verifier on 64-bit and 32-bit machines", async () => {
  for (const triple of ["aarch64", "riscv32"]) {
    const { status, stderr } = await runLlc(many(150, {}, RANDOM_MACHINES[triple]), [
      `-mtriple=${triple}`,
      "-run-pass=none",
    ]);
    assert.equal(status, 0, stderr);
  }
});

test("vectors can be left out", () => {
  assert.match(many(100), / x s/);
  assert.doesNotMatch(many(100, { vectors: false }), / x s/);
});
