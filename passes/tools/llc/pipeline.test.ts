import assert from "node:assert/strict";
import { test } from "node:test";
import { CRASHED } from "../../../support/tool.ts";
import { cseTableOf } from "../../mir/build/cse.ts";
import { integer } from "../../mir/operands.ts";
import { PassFailure } from "../../mir/pass.ts";
import { s32 } from "../../target/types.ts";
import { functionOf, runLlc } from "./llc.testkit.ts";

const INPUT = functionOf("%0:_(s64) = G_CONSTANT i64 1; %1:_(s64) = G_ADD %0, %0; $x0 = COPY %1");

function passOf(run, more = {}) {
  const pass = { kind: "function", title: "Test", options: {}, needs: [], gives: [], preserves: ["cse"] };
  return { ...pass, prepare: async () => run, ...more };
}

const editConstant = (fn) => fn.blocks[0].first.setOperand(1, integer(64, 2));

/** The one way to edit behind the table's back: to take its observer away. */
const secretly = (edit) => (fn) => {
  cseTableOf(fn, 2).settle();
  fn.observers.delete(fn.analyses.get("cse"));
  edit(fn);
};

for (const [kind, edit] of [
  ["stale", editConstant],
  ["stale", (fn) => fn.registers.setBank(fn.blocks[0].first.register(0), fn.description.bank("gpr"))],
  ["missing", (fn) => fn.blocks[0].insert(fn.create("G_CONSTANT", fn.blocks[0].first.operands))],
] as const) {
  test(`-verify-cse catches a pass that leaves a ${kind} entry`, async () => {
    const faulty = passOf(secretly(edit));
    const { status, stderr } = await runLlc(INPUT, ["-run-pass=faulty", "-verify-cse"], { faulty });
    assert.equal(status, CRASHED);
    assert.match(stderr, /^LLVM ERROR: faulty does not preserve the CSE table \(in function: f\)\n/);
    assert.match(stderr, new RegExp(`note: ${kind} CSE entry: .*G_CONSTANT`));
  });
}

test("-verify-cse accepts an edit that observers hear of", async () => {
  const honest = passOf((fn) => {
    cseTableOf(fn, 2).settle();
    editConstant(fn);
  });
  const { status, stdout } = await runLlc(INPUT, ["-run-pass=honest", "-verify-cse"], { honest });
  assert.equal(status, 0);
  assert.match(stdout, /G_CONSTANT i64 2/);
});

test("an analysis outlives only the passes that preserve it", async () => {
  const seen = [];
  const look = (fn) => seen.push([fn.analyses.has("cse"), fn.observers.size]);
  const passes = { make: passOf((fn) => cseTableOf(fn, 2)), keep: passOf(look), drop: passOf(look, { preserves: [] }) };
  await runLlc(INPUT, ["-run-pass=make,keep,drop,keep", "-verify-cse"], passes);
  assert.deepEqual(seen, [
    [true, 1],
    [true, 1],
    [false, 0],
  ]);
});

test("-verify-machineinstrs names the pass that broke the function", async () => {
  const faulty = passOf((fn) => fn.registers.setType(fn.blocks[0].first.register(0), s32));
  assert.equal((await runLlc(INPUT, ["-run-pass=faulty"], { faulty })).status, 0);
  const { status, stderr } = await runLlc(INPUT, ["-run-pass=faulty", "-verify-machineinstrs"], { faulty });
  assert.equal(status, CRASHED);
  assert.match(stderr, /# After Test\n[^]*Bad machine code: inconsistent constant size/);
  assert.equal((await runLlc(INPUT, ["-run-pass=faulty,machineverifier"], { faulty })).status, CRASHED);
});

test("a broken function is reported before anything is said of a later one", async () => {
  const faulty = passOf((fn) => {
    if (fn.name === "g") throw new PassFailure("cannot cope");
    fn.registers.setType(fn.blocks[0].first.register(0), s32);
  });
  const input = INPUT + INPUT.replace("name: f", "name: g");
  for (const more of [[], ["-global-isel-abort=0", "-pass-remarks-missed=.*"], ["-print-before-all"]]) {
    const { stderr } = await runLlc(input, ["-run-pass=faulty", "-verify-machineinstrs", ...more], { faulty });
    assert.match(stderr, /inconsistent constant size/);
    assert.doesNotMatch(stderr, /cannot cope|function g/);
  }
});

test("a failure is fatal, or marks the function and skips later passes", async () => {
  const passes = {
    fail: passOf((fn) => {
      throw new PassFailure("cannot cope", fn.blocks[0].first);
    }),
    edit: passOf(editConstant),
  };
  const fatal = await runLlc(INPUT, ["-run-pass=fail,edit"], passes);
  assert.equal(fatal.status, 1);
  assert.equal(fatal.stderr, "LLVM ERROR: cannot cope: %0:_(s64) = G_CONSTANT i64 1 (in function: f)\n");
  const { stdout } = await runLlc(INPUT, ["-run-pass=fail,edit", "-global-isel-abort=0"], passes);
  assert.match(stdout, /failedISel: +true[^]*G_CONSTANT i64 1/);
});

test("-pass-remarks-missed is a POSIX regex", async () => {
  const refuse = () => {
    throw new PassFailure("cannot cope");
  };
  const fail = passOf(refuse, { remarkName: "gisel-test" });
  const said = async (regex) =>
    (await runLlc(INPUT, ["-run-pass=fail", "-global-isel-abort=0", `-pass-remarks-missed=${regex}`], { fail })).stderr;
  assert.match(await said("^[[:alpha:]]+-test$"), /^remark: .*cannot cope/);
  assert.equal(await said("\\w+"), "");
  assert.match(await said("(?:gisel)"), /^llc: error: invalid regex/);
});

test("a pass that lacks a property says which", async () => {
  const late = passOf(editConstant, { needs: ["legalized"] });
  const { status, stderr } = await runLlc(INPUT, ["-run-pass=late"], { late });
  assert.equal(status, 1);
  assert.match(stderr, /^error: <stdin>:2:7: late needs function 'f' to have 'legalized: true'/);
});

for (const [args, message] of [
  [["-run-pass=legaliser"], /run-pass legaliser is not registered\. Did you mean 'legalizer'\?/],
  [["-run-pass=none", "-simplify-mr"], /Unknown command line argument '-simplify-mr'/],
  [["-run-pass=none", "absent.mir"], /cannot read 'absent\.mir': No such file or directory/],
  [["-run-pass=none", "-march=z80"], /z80/],
  [["-run-pass=none", "-o", "absent/out.mir"], /cannot write 'absent\/out\.mir'/],
  [["-run-pass=none", "a.ll"], /run-pass is for \.mir file only/],
  [["-stop-after=legalizer"], /has no pipeline for '-stop-after=legalizer'/],
  [["-run-pass=none", "-debugify-check-and-strip-all-safe"], /does not have '-debugify-check/],
  [["-run-pass=none", "-pass-remarks-analysis=size-info"], /does not have '-pass-remarks-analysis/],
  [["-run-pass=none", "-riscv-v-vector-bits-min=128"], /does not have '-riscv-v-vector-bits-min/],
  [["-run-pass=none", "-exception-model=sjlj"], /does not have '-exception-model=sjlj'/],
  [["-run-pass=none", "-fp-contract=quick"], /Cannot find option named 'quick'/],
  [["-run-pass=none", "-code-model=kernel"], /AArch64 does not support the kernel code model/],
  [["-run-pass=none", "-mtriple=arm64-apple-ios", "-code-model=tiny"], /does not support the tiny code model/],
  [[], /needs -run-pass/],
] as const) {
  test(`refuses '${args.join(" ")}' in one line`, async () => {
    const { status, stderr } = await runLlc(INPUT, args);
    assert.equal(status, 1);
    assert.match(stderr, /^llc: error: .*\n$/);
    assert.match(stderr, message);
  });
}

test("a feature that the built-in description lacks is ignored only if no pass would heed it", async () => {
  const legalize = (features) =>
    runLlc("name: f\nbody: |\n  bb.0:\n", ["-mtriple=riscv64", "-run-pass=legalizer", `-mattr=${features}`]);
  const refused = await legalize("+zfinx");
  assert.equal(refused.status, 1);
  assert.match(refused.stderr, /^error: <stdin>:1:7: function 'f' needs the feature 'zfinx'[^]*-llvm-src/);
  for (const features of ["+zicntr", "+zfinx,-zfinx"]) assert.equal((await legalize(features)).status, 0);
  assert.match((await legalize("+32bit")).stderr, /RV32 and RV64 can't be combined/);
});

test("an operand of the wrong kind that the verifier lets through fails the pass", async () => {
  const input = functionOf("%0:_(s32) = COPY $w1; %1:_(s32) = G_ICMP %0, %0, %0");
  const reader = passOf((fn) => fn.blocks[0].first.next.operand(1, "intPredicate"));
  const { status, stderr } = await runLlc(input, ["-run-pass=reader"], { reader });
  assert.match(stderr, /^LLVM ERROR: operand 1 of G_ICMP is not of kind 'intPredicate': %1:_\(s32\) = G_ICMP/);
  assert.equal(status, 1);
});
