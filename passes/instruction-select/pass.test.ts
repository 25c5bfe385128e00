import assert from "node:assert/strict";
import { test } from "node:test";
import { immediate, use } from "../mir/operands.ts";
import { hook } from "./hooks.ts";
import { select } from "./select.testkit.ts";

const PATTERNS = `def : Pat<(add GPR:$a, GPR:$b), (BIN $a, $b)>;
def : Pat<(add (mul GPR:$a, GPR:$b), GPR:$c), (TER $a, $b, $c)>;
def : Pat<(sub GPR:$a, GPR:$b), (BIN $a, (i32 (UN $b)))>;
def : Pat<(and GPR:$a, GPR:$a), (UN $a)>;
def small : ImmLeaf<i32, [{ return isUInt<4>(Imm); }]>; def : Pat<(or GPR:$a, small:$b), (IMM $a, imm:$b)>;
def Fast : SubtargetFeature<"fast", "HasFast", "true", "">; def HasFast : Predicate<"Subtarget->hasFast()">;
def : Pat<(udiv GPR:$a, GPR:$b), (BIN $a, $b)>, Requires<[HasFast]>;
def LOAD : I<(outs GPR:$d), (ins Wide:$p), [(set GPR:$d, (load Wide:$p))]>;
def XORM : I<(outs GPR:$d), (ins GPR:$a, Wide:$p), [(set GPR:$d, (xor GPR:$a, (load Wide:$p)))]>;
def : Pat<(xor GPR:$a, GPR:$b), (BIN $a, $b)>;
def PUT : I<(outs), (ins GPR:$a, Wide:$p), [(store GPR:$a, Wide:$p)]>;
def Twice : SDNodeXForm<imm, [{ return CurDAG->getTargetConstant(2 * N->getZExtValue(), SDLoc(N), MVT::i32); }]>;
def : GICustomOperandRenderer<"renderTwice">, GISDNodeXFormEquiv<Twice>;
def : Pat<(shl GPR:$a, (i32 imm:$b)), (IMM $a, (Twice imm:$b))>;
def disjoint : PatFrag<(ops node:$a, node:$b), (or node:$a, node:$b), [{ return false; }]> {
  let GISelPredicateCode = [{ return MI.getFlag(MachineInstr::Disjoint); }];
}
def : Pat<(disjoint GPR:$a, GPR:$b), (BIN $b, $a)>;
def odd : ImmLeaf<i32, [{ return isOddToday(Imm); }]>; def : Pat<(add GPR:$a, odd:$b), (IMM $a, imm:$b)>;
def : Pat<(i32 imm:$a), (IMM (i32 (IMPLICIT_DEF)), imm:$a)>;
def pair : Operand<i32>, ComplexPattern<i32, 2, "selectPair"> { let MIOperandInfo = (ops GPR, i32imm); }
def : GIComplexOperandMatcher<s32, "selectPair<7>">, GIComplexPatternEquiv<pair>;
def PAIR : I<(outs GPR:$d), (ins pair:$a), [(set GPR:$d, (bswap pair:$a))]>;
let Constraints = "$d = $a", Defs = [FLAGS] in def ROT : I<(outs GPR:$d), (ins GPR:$a), [(set GPR:$d, (bitreverse GPR:$a))]>;`;

const selected = async (lines, options) => {
  const { selected, stderr } = await select(PATTERNS, lines, options);
  assert.equal(stderr, "");
  return selected;
};
const opcodes = async (lines) => (await selected(lines)).map((line) => /[A-Z_]+/.exec(line)[0]);
const errors = async (lines, options) => (await select(PATTERNS, lines, options)).stderr;
const LOAD = "%v:main(s32) = G_LOAD %p :: (load (s32))";

test("the larger pattern wins, in either order, and what it folds goes", async () => {
  for (const inputs of ["%m, %a", "%a, %m"]) {
    assert.deepEqual(await selected(["%m:main(s32) = G_MUL %a, %b", `%r:main(s32) = nsw G_ADD ${inputs}`]), [
      "%r:gpr = nsw TER %a, %b, %a",
    ]);
  }
});

test("a result may be several instructions", async () => {
  assert.deepEqual(await selected(["%r:main(s32) = G_SUB %a, %b"]), ["%4:gpr = UN %b", "%r:gpr = BIN %a, %4"]);
});

test("a name that repeats needs the same register", async () => {
  assert.deepEqual(await selected(["%r:main(s32) = G_AND %a, %a"]), ["%r:gpr = UN %a"]);
  assert.match(await errors(["%r:main(s32) = G_AND %a, %b"]), /toy.td:5: .*: operand 2 differs from operand 1\n/);
});

test("implicit definitions are dead", async () => {
  assert.deepEqual(await selected(["%r:main(s32) = G_BITREVERSE %a"]), ["%r:gpr = ROT %a, implicit-def dead $flags"]);
});

test("a load is folded with its memory operand", async () => {
  assert.deepEqual(await selected([LOAD, "%r:main(s32) = G_XOR %a, %v"]), ["%r:gpr = XORM %a, %p :: (load (s32))"]);
});

test("a load is not folded past a store, nor moved if it is volatile", async () => {
  const use = "%r:main(s32) = G_XOR %s, %v";
  const between = "%s:main(s32) = G_ADD %a, %b";
  assert.deepEqual(await opcodes([LOAD, between, use]), ["BIN", "XORM"]);
  assert.deepEqual(await opcodes([LOAD, between, "G_STORE %b, %p :: (store (s32))", use]), [
    "LOAD",
    "BIN",
    "PUT",
    "BIN",
  ]);
  assert.deepEqual(await opcodes([LOAD.replace("(load", "(volatile load"), between, use]), ["LOAD", "BIN", "BIN"]);
});

test("a renderer with no hook runs its transform, and a hook outranks that", async () => {
  const lines = ["%c:main(s32) = G_CONSTANT i32 5", "%r:main(s32) = G_SHL %a, %c"];
  assert.deepEqual(await selected(lines), ["%r:gpr = IMM %a, 10"]);
  assert.deepEqual(await selected(lines, { hooks: { renderers: { renderTwice: () => 3n } } }), ["%r:gpr = IMM %a, 3"]);
});

test("predicate code sees the instruction", async () => {
  assert.deepEqual(await selected(["%r:main(s32) = disjoint G_OR %a, %b"]), ["%r:gpr = disjoint BIN %b, %a"]);
  assert.match(await errors(["%r:main(s32) = G_OR %a, %b"]), /G_OR does not satisfy disjoint\n/);
});

test("a complex pattern needs its hook, which gets the template's arguments", async () => {
  const lines = ["%r:main(s32) = G_BSWAP %a"];
  const selectPair = (_, { instruction, index }, size) => [use(instruction.register(index)), immediate(size)];
  assert.match(await errors(lines), /is unavailable: the target has no hook 'selectPair<7>'/);
  assert.deepEqual(await selected(lines, { hooks: { complexPatterns: { selectPair } } }), ["%r:gpr = PAIR %a, 7"]);
});

test("a rule that might match but cannot be evaluated is passed over with a warning", async () => {
  const { selected, warnings } = await select(PATTERNS, [
    "%c:main(s32) = G_CONSTANT i32 5",
    "%r:main(s32) = G_ADD %a, %c",
  ]);
  assert.equal(selected.at(-1), "%r:gpr = BIN %a, %c");
  assert.match(warnings.join(), /toy.td:20, which is unavailable: in odd, 'isOddToday\(\)' exists only in C\+\+/);
});

test("hooks come before and after the rules, and one that declines may rewrite", async () => {
  const unary = hook("unary", ["G_ADD", "G_SREM"], (selection, each) =>
    selection.become(each, "UN", [each.register(1)]),
  );
  const rewrite = hook("rewrite", "G_SREM", (_, each) => each.setOpcode("G_ADD") ?? false);
  const run = async (opcode, hooks) => (await selected([`%r:main(s32) = ${opcode} %a, %b`], { hooks })).join();
  assert.equal(await run("G_ADD", { before: [unary] }), "%r:gpr = UN %a");
  assert.equal(await run("G_ADD", { after: [unary] }), "%r:gpr = BIN %a, %b");
  assert.equal(await run("G_SREM", { after: [unary] }), "%r:gpr = UN %a");
  assert.equal(await run("G_SREM", { before: [rewrite] }), "%r:gpr = BIN %a, %b");
});

test("a failure names the closest rule first, and its first failed check", async () => {
  const firstNote = async (lines) => (await errors(lines)).split("\n")[1].replace(/ rule \d.*\): /, " ");
  assert.equal(await firstNote(["%r:main(s32) = G_UDIV %a, %b"]), "note: toy.td:8: needs +fast");
  assert.equal(
    await firstNote(["%c:main(s32) = G_CONSTANT i32 16", "%r:main(s32) = G_OR %a, %c"]),
    "note: toy.td:6: G_CONSTANT does not satisfy small",
  );
  assert.equal(
    await firstNote(["%c:main(s64) = G_CONSTANT i64 1", "%r:main(s32) = G_SHL %a, %c"]),
    "note: toy.td:15: operand 2 is s64, the rule needs s32",
  );
  assert.equal(await firstNote(["%r:main(s32) = G_SDIV %a, %b"]), "note: no rule is for G_SDIV");
  assert.deepEqual(await selected(["%r:main(s32) = G_UDIV %a, %b"], { args: ["-mattr=+fast"] }), [
    "%r:gpr = BIN %a, %b",
  ]);
});

test("long chains of copies and of hints leave only their source", async () => {
  for (const link of [(from) => `COPY ${from}`, (from) => `G_ASSERT_ZEXT ${from}, 8`]) {
    const lines = Array.from({ length: 200 }, (_, index) => [
      `%v${index}:main(s32) = ${link(index === 0 ? "%a" : `%v${index - 1}`)}`,
      `G_STORE %v${index}, %p :: (store (s32))`,
    ]);
    const result = await selected([...lines.flat(), "%r:main(s32) = G_ADD %v199, %b"]);
    assert.deepEqual(result, [...new Array(200).fill("PUT %a, %p :: (store (s32))"), "%r:gpr = BIN %a, %b"]);
  }
});
