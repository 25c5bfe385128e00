import assert from "node:assert/strict";
import { test } from "node:test";
import { actionsOf, importTd, matchersOf, onlyRule } from "./import.testkit.ts";

const actions = (text) => actionsOf(onlyRule(text));

test("the root is reused only if its operands stay as they are", () => {
  assert.deepEqual(actions("def : Pat<(sub GPR:$a, GPR:$b), (BIN $a, $b)>;"), [
    "build(0 BIN [copy(0.0) copy(0.1) copy(0.2)] reusesRoot)",
    "constrainAll(0)",
  ]);
  assert.equal(
    actions("def : Pat<(sub GPR:$a, GPR:$b), (BIN $b, $a)>;")[0],
    "build(0 BIN [copy(0.0) copy(0.2) copy(0.1)])",
  );
  assert.equal(
    actions("def : Pat<(store (abs GPR:$v), GPR:$p), (STORE $v, $p)>;")[0],
    "build(0 STORE [copy(1.1) copy(0.1)] takesMemory)",
  );
});

test("inner instructions are built last operand first, into temporaries", () => {
  assert.deepEqual(actions("def : Pat<(sub GPR:$a, GPR:$b), (BIN (UN $a), (IMM $b, -1))>;"), [
    "temporary(1 s32)",
    "build(2 IMM [temporary(1 def) copy(0.2) immediate(-1)])",
    "constrainAll(2)",
    "temporary(0 s32)",
    "build(1 UN [temporary(0 def) copy(0.1)])",
    "constrainAll(1)",
    "build(0 BIN [copy(0.0) temporary(0 use) temporary(1 use)])",
    "constrainAll(0)",
  ]);
});

test("defaults fill in operands, and trailing ones may be overridden", () => {
  const target = `def always : OperandWithDefaultOps<i32, (ops (i32 14), (i32 zero_reg))>;
    def flags : OptionalDefOperand<i32, (ops CCR), (ops FLAGS)>;
    def PRED : I<(outs GPR:$d, flags:$f), (ins always:$p, GPR:$a, always:$q)>;`;
  const start = "build(0 PRED [copy(0.0) register(FLAGS deadDef) immediate(14) register(use) copy(0.1)";
  assert.equal(actions(`${target} def : Pat<(abs GPR:$a), (PRED $a)>;`)[0], `${start} immediate(14) register(use)])`);
  assert.equal(actions(`${target} def : Pat<(abs GPR:$a), (PRED $a, 2)>;`)[0], `${start} immediate(2)])`);
});

test("a result that nothing reads gets a dead register", () => {
  assert.deepEqual(
    actions("def TWO : I<(outs GPR:$d, Wide:$e), (ins GPR:$a)>; def : Pat<(abs GPR:$a), (TWO $a)>;").slice(0, 2),
    ["temporary(0 s64)", "build(0 TWO [copy(0.0) temporary(0 deadDef) copy(0.1)])"],
  );
});

test("a physical input is copied into place, and a physical result is skipped", () => {
  const rule = onlyRule(
    "let Uses = [FLAGS] in def SBC : I<(outs GPR:$d), (ins GPR:$a), [(set GPR:$d, (sub GPR:$a, FLAGS))]>;",
  );
  assert.match(matchersOf(rule)[0], /\[type\(s32\) bank\(CCR\)\]$/);
  assert.equal(actionsOf(rule)[0], "build(1 COPY [register(FLAGS def) copy(0.2)])");
  const { skipped } = importTd("let Defs = [FLAGS] in def TST : I<(outs), (ins GPR:$a), [(set FLAGS, (abs GPR:$a))]>;");
  assert.equal(skipped[0].reason, "it sets a physical register");
});

test("complex patterns render whole or in parts", () => {
  const target = `def address : ComplexPattern<i32, 2, "selectAddress">;
    def gi_address : GIComplexOperandMatcher<s32, "matchAddress<4>">, GIComplexPatternEquiv<address>;
    def pair : Operand<i32> { let MIOperandInfo = (ops GPR, i32imm); }
    def LEA : I<(outs GPR:$d), (ins pair:$p)>;`;
  const whole = onlyRule(`${target} def : Pat<(abs address:$p), (LEA address:$p)>;`);
  assert.match(matchersOf(whole)[0], /complex\(address gi_address matchAddress<4> 2\)/);
  assert.equal(actionsOf(whole)[0], "build(0 LEA [copy(0.0) complex(0.1)])");
  assert.equal(
    actions(`${target} def : Pat<(abs (address GPR:$base, GPR:$index)), (BIN $index, $base)>;`)[0],
    "build(0 BIN [copy(0.0) complex(0.1 1) complex(0.1 0)])",
  );
});

test("a fragment's transform becomes its renderer", () => {
  const target = `def negate : SDNodeXForm<imm, [{ return -N; }]>;
    def negated : ImmLeaf<i32, [{ return Imm < 0; }], negate>;
    def : Pat<(sub GPR:$a, negated:$b), (IMM $a, negated:$b)>;`;
  assert.equal(importTd(target).skipped[0].reason, "the SDNodeXForm negate has no GISDNodeXFormEquiv");
  assert.equal(
    actions(`${target} def : GICustomOperandRenderer<"renderNegated">, GISDNodeXFormEquiv<negate>;`)[0],
    "build(0 IMM [copy(0.0) copy(0.1) custom(renderNegated negate 1)])",
  );
});

test("a zero register replaces a constant 0", () => {
  assert.equal(
    actions(`def OrZero : RegisterOperand<GPR> { let GIZeroRegister = W0; }
      def : Pat<(abs OrZero:$a), (UN OrZero:$a)>;`)[0],
    "build(0 UN [copy(0.0) copyOrZero(0.1 W0)])",
  );
});

test("copies and sub-register moves get their classes from the pattern", () => {
  assert.deepEqual(actions("def : Pat<(v4i16 (bitconvert (v2i32 VR:$a))), (v4i16 VR:$a)>;"), [
    "build(0 COPY [copy(0.0) copy(0.1)])",
    "constrain(0 0 VR)",
  ]);
  assert.deepEqual(actions("def : Pat<(f32 (bitconvert GPR:$a)), (COPY_TO_REGCLASS $a, FPR)>;"), [
    "build(0 COPY [copy(0.0) copy(0.1)] reusesRoot)",
    "constrain(0 0 FPR)",
  ]);
  assert.deepEqual(actions("def : Pat<(i32 (trunc Wide:$a)), (EXTRACT_SUBREG Wide:$a, low)>;"), [
    "build(0 COPY [copy(0.0) copy(0.1 low)])",
    "constrain(0 0 GPR)",
    "constrain(0 1 Wide)",
  ]);
  assert.deepEqual(actions("def : Pat<(i64 (zext GPR:$a)), (SUBREG_TO_REG (i64 0), GPR:$a, low)>;"), [
    "build(0 SUBREG_TO_REG [copy(0.0) immediate(0) copy(0.1) subRegisterIndex(low)])",
    "constrain(0 0 Wide)",
    "constrain(0 2 GPR)",
  ]);
  assert.deepEqual(actions("def : Pat<(i64 (anyext GPR:$a)), (INSERT_SUBREG (IMPLICIT_DEF), GPR:$a, low)>;").slice(3), [
    "build(0 INSERT_SUBREG [copy(0.0) temporary(0 use) copy(0.1) subRegisterIndex(low)])",
    "constrain(0 0 Wide)",
    "constrain(0 1 Wide)",
    "constrain(0 2 GPR)",
  ]);
  assert.deepEqual(actions("def : Pat<(i64 (sext GPR:$a)), (REG_SEQUENCE Wide, $a, low, $a, high)>;"), [
    "build(0 REG_SEQUENCE [copy(0.0) copy(0.1) subRegisterIndex(low) copy(0.1) subRegisterIndex(high)])",
    "constrain(0 0 Wide)",
    "constrain(0 1 GPR)",
    "constrain(0 3 GPR)",
  ]);
});
