// A small part of what `npm run conformance -- semantics` does.
import assert from "node:assert/strict";
import { test } from "node:test";
import { RANDOM_MACHINES } from "../../config/targets/random-machines.ts";
import { randomFunction } from "../generate/function.ts";
import { runLlc } from "../tools/llc/llc.testkit.ts";
import { functionOf } from "./equiv.testkit.ts";

const COUNT = 60;
const CHECKS = ["-verify-semantics", "-verify-semantics-inputs=32", "-debug-only=verify-semantics"];

for (const [triple, machine] of Object.entries(RANDOM_MACHINES)) {
  test(`the legalizer keeps the meaning of random functions on ${triple}`, async () => {
    const functions = Array.from({ length: COUNT }, (_, seed) =>
      randomFunction(seed, machine, { vectors: triple === "aarch64" }),
    );
    const args = [`-mtriple=${triple}`, "-run-pass=legalizer", "-global-isel-abort=0", "-o", "/dev/null", ...CHECKS];
    const { status, stderr } = await runLlc(functions.join(""), args);
    assert.equal(status, 0, stderr);
    assert.ok(stderr.match(/^SAME/gm).length > COUNT / 3, stderr);
  });
}

test("-verify-semantics names the pass that is at fault", async () => {
  const spoil = (fn) => fn.blocks[0].first.next.setOpcode("G_SUB");
  const pass = {
    kind: "function",
    title: "Spoil",
    options: {},
    needs: [],
    gives: [],
    preserves: [],
    prepare: async () => spoil,
  };
  const input = functionOf("%a:s32 = COPY $w0; %r:s32 = G_ADD %a, %a; $w0 = COPY %r");
  const { status, stdout, stderr } = await runLlc(input, ["-run-pass=legalizer,spoil", "-verify-semantics"], {
    spoil: pass,
  });
  assert.deepEqual([status, stdout], [1, ""]);
  assert.match(
    stderr,
    /^DIFFERENT: f: .*G_SUB.*which was .*G_ADD.*\nLLVM ERROR: spoil changed what a function computes\n$/,
  );
});
