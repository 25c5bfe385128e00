import assert from "node:assert/strict";
import { test } from "node:test";
import { RANDOM_MACHINES } from "../../config/targets/random-machines.ts";
import { randomFunction } from "../generate/function.ts";
import { scalar } from "../target/types.ts";
import { functionOf, runLlc } from "../tools/llc/llc.testkit.ts";
import legalizer from "./pass.ts";

const CHECKED = ["-run-pass=legalizer", "-verify-cse", "-verify-machineinstrs"];
const SUM = functionOf("%0:_(s64) = COPY $x0; %1:_(s64) = G_ADD %0, %0; $x0 = COPY %1");

/** The legalizer, with only these rules for G_ADD. */
function withRules(add) {
  const legality = { defineRules: (rules) => void add(rules.define("G_ADD")) };
  const prepare = (cx, target) => legalizer.prepare(cx, { ...target, part: async () => legality });
  return runLlc(SUM, ["-run-pass=legalizer"], { legalizer: { ...legalizer, prepare } });
}

test("random functions come out valid, with a true CSE table, and a second run finds nothing to do", async () => {
  const input = Array.from({ length: 60 }, (_, seed) => randomFunction(seed, RANDOM_MACHINES.aarch64)).join("");
  const first = await runLlc(input, [...CHECKED, "-global-isel-abort=0"]);
  assert.equal(first.status, 0, first.stderr);
  const legal = first.stdout.split(/^(?=---)/m).filter((document) => /^failedISel: +false/m.test(document));
  assert.ok(legal.length >= 55, `only ${legal.length} were legalized`);
  const second = await runLlc(legal.join(""), [...CHECKED, "-debug-only=legalizer"]);
  assert.equal(second.status, 0, second.stderr);
  assert.doesNotMatch(second.stderr, /: (widenScalar|narrowScalar|moreElements|fewerElements|lower|libcall)/);
});

test("rules that widen for ever are stopped, with their last steps", async () => {
  const { status, stderr } = await withRules((list) =>
    list.widenScalarIf(
      () => true,
      0,
      (type) => scalar(2 * type.bits),
    ),
  );
  assert.equal(status, 1);
  assert.match(stderr, /lead on without end; the last steps are:\n(note: +G_ADD s\d+: widenScalar.*\n){6}$/);
});

test("a custom action that rebuilds its instruction is a circle", async () => {
  const swap = ({ build }, sum) => {
    build.emit("G_ADD", [sum.register(0)], [sum.register(2), sum.register(1)]);
    return "replaced";
  };
  const { status, stderr } = await withRules((list) => list.custom(swap));
  assert.equal(status, 1);
  assert.match(stderr, /go round in a circle:\nnote: +G_ADD s64: custom, by rule 1: custom\(swap\d*\)\n$/);
});

test("a long chain of casts and copies vanishes without overflowing the stack", async () => {
  const links = Array.from({ length: 5000 }, (_, link) => {
    const at = 3 * link;
    return `%${at + 1}:_(s9) = G_TRUNC %${at}; %${at + 2}:_(s9) = COPY %${at + 1}; %${at + 3}:_(s64) = G_ANYEXT %${at + 2}`;
  });
  const { stdout } = await runLlc(functionOf(`%0:_(s64) = COPY $x0; ${links.join(";")}; $x0 = COPY %15000`), CHECKED);
  assert.match(stdout, /%0:_\(s64\) = COPY \$x0\n +\$x0 = COPY %0\(s64\)\n/);
});

test("every truncation in a long run of casts becomes the first one", async () => {
  const links = Array.from({ length: 200 }, (_, link) => {
    const at = 2 * link;
    return `%${at + 1}:_(s32) = G_TRUNC %${at}; %${at + 2}:_(s64) = G_ZEXT %${at + 1}; $w0 = COPY %${at + 1}`;
  });
  const { stdout } = await runLlc(functionOf(`%0:_(s64) = COPY $x0; ${links.join(";")}`), CHECKED);
  assert.deepEqual(stdout.match(/G_\w+/g), ["G_TRUNC"]);
  assert.equal(stdout.match(/\$w0 = COPY %1\(/g).length, 200);
});

for (const [reader, order] of [
  ["%2", /G_TRUNC.*\n.*G_TRUNC.*\n.*\$d0 = COPY %2/],
  ["%1", /G_TRUNC.*\n.*\$d0 = COPY %1.*\n.*G_TRUNC/],
] as const) {
  test(`a widened remainder is truncated where LLVM does it, unless it is needed sooner (${reader} is read first)`, async () => {
    const body = `%0:_(<4 x s16>) = COPY $x0; %1:_(<4 x s16>), %2:_(<4 x s16>) = G_UDIVREM %0, %0; $d0 = COPY ${reader}; $d1 = COPY %1; $d2 = COPY %2`;
    const { stdout, stderr } = await runLlc(functionOf(body), CHECKED);
    assert.match(stdout, order, stderr);
  });
}

test("a half saturates to the ends of a 128-bit range", async () => {
  const body = "%0:_(s32) = COPY $w1; %1:_(s16) = G_TRUNC %0; %2:_(s128) = G_FPTOSI_SAT %1; $q0 = COPY %2";
  const { stdout, stderr } = await runLlc(functionOf(body), CHECKED);
  assert.match(stdout, /G_CONSTANT i64 -9223372036854775808[^]*G_CONSTANT i64 9223372036854775807/, stderr);
});

// With no liveness tracked, the verifier lets a value be defined through itself.
for (const [name, ring] of [
  ["casts", "%1:_(s64) = G_SEXT %0; %0:_(s32) = G_TRUNC %1"],
  [
    "unmerges",
    "%1:_(s64) = G_ZEXT %0; %3:_(s64) = G_MERGE_VALUES %0, %2; $x1 = COPY %3; %0:_(s32), %2:_(s32) = G_UNMERGE_VALUES %1",
  ],
  ["copies", "%1:_(s32) = COPY %0; %2:_(s64) = G_ANYEXT %1; %0:_(s32) = G_TRUNC %2; $x1 = COPY %2"],
]) {
  test(`a ring of ${name} comes to an end`, async () => {
    const body = `${ring}; $w0 = COPY %0`.replaceAll("; ", "\n    ");
    const { stdout, stderr } = await runLlc(`name: f\nbody: |\n  bb.0:\n    ${body}\n`, ["-run-pass=legalizer"]);
    assert.match(stdout + stderr, /legalized: +true|unable to legalize/);
  });
}

test("a vector so wide that cutting it up would not end soon is refused", async () => {
  const wide = "%0:_(<4000 x s64>) = G_IMPLICIT_DEF; %1:_(<4000 x s1>) = G_ICMP intpred(ne), %0, %0";
  const input = functionOf(`${wide}; %2:_(s64) = COPY $x0; %3:_(s1) = G_EXTRACT_VECTOR_ELT %1, %2; FAKE_USE %3`);
  assert.match((await runLlc(input, ["-run-pass=legalizer"])).stderr, /note: legalizing needs more than \d+ registers/);
});

test("an access of no bits cannot be legalized", async () => {
  for (const access of ["%1:_(s8) = G_LOAD %0 :: (load (s0)); FAKE_USE %1", "G_STORE %0, %0 :: (store (s0))"]) {
    const input = functionOf(`%0:_(p0) = COPY $x0; ${access}`);
    assert.match((await runLlc(input, CHECKED)).stderr, /^LLVM ERROR: unable to legalize instruction/);
  }
});

test("a value of no bits cannot be legalized", async () => {
  const input = functionOf("%0:_(s0) = G_IMPLICIT_DEF; %1:_(s0) = G_CTPOP %0; %2:_(s64) = G_ZEXT %1; $x0 = COPY %2");
  assert.match((await runLlc(input, CHECKED)).stderr, /^LLVM ERROR: unable to legalize instruction/);
});
