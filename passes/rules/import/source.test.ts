import assert from "node:assert/strict";
import { test } from "node:test";
import { importTd, matchersOf, onlyRule } from "./import.testkit.ts";

const GPR = "[type(s32) bank(GPR)]";
const matchers = (text) => matchersOf(onlyRule(text));

test("nested instructions follow the root, depth first", () => {
  assert.deepEqual(matchers("def : Pat<(sub (shl (bswap GPR:$a), GPR:$b), (sub i32:$c, 7)), (TER $a, $b, $c)>;"), [
    `G_SUB ${GPR} [type(s32) definedBy(1)] [type(s32) definedBy(3)]`,
    `G_SHL [type(s32)] [type(s32) definedBy(2)] ${GPR}`,
    `G_BSWAP [type(s32)] ${GPR}`,
    "G_SUB [type(s32)] [type(s32)] [type(s32) constant(7)]",
  ]);
});

test("a repeated name is the same operand, through copies if the pattern says so", () => {
  assert.deepEqual(matchers("def : Pat<(sub GPR:$a, GPR:$a), (UN $a)>;"), [`G_SUB ${GPR} ${GPR} [same(0.1)]`]);
  const lenient = "let GIIgnoreCopies = true in def : Pat<(sub GPR:$a, (abs GPR:$a)), (UN $a)>, GISelFlags;";
  assert.deepEqual(matchers(lenient), [
    `G_SUB ${GPR} ${GPR} [type(s32) definedBy(1 throughCopies)]`,
    "G_ABS [type(s32)] [same(0.1 throughCopies)]",
  ]);
});

test("immediates: a G_CONSTANT with a predicate, an immediate operand, and an exact value", () => {
  const rule = onlyRule(`def small : ImmLeaf<i32, [{ return Imm < 8; }]>;
    def : Pat<(sub GPR:$a, small:$b), (IMM $a, imm:$b)>;`);
  assert.equal(matchersOf(rule)[1], "G_CONSTANT constantPredicate(small) [type(s32)] []");
  assert.deepEqual(rule.instructions[1].checks[0].predicate, {
    name: "small",
    code: " return Imm < 8; ",
    input: "int64_t",
  });
  assert.deepEqual(
    matchers(`def code8 : TImmLeaf<i32, [{ return Imm < 8; }]>;
      def TRAP : I<(outs), (ins i32imm:$code), [(ubsantrap code8:$code)]>;`),
    ["G_UBSANTRAP [immediate immediatePredicate(code8)]"],
  );
  assert.deepEqual(matchers("def BIG : I<(outs Wide:$d), (ins), [(set Wide:$d, 0x7fffffffffffffff)]>;"), [
    "G_CONSTANT [type(s64) bank(Wide)] [literal(9223372036854775807)]",
  ]);
});

test("a compare takes its predicate first, and its opcode from its operands' type", () => {
  assert.deepEqual(matchers("def : Pat<(i32 (setult GPR:$a, GPR:$b)), (BIN $a, $b)>;"), [
    `G_ICMP ${GPR} [comparison(ult)] ${GPR} ${GPR}`,
  ]);
  assert.match(
    matchers("def LT : I<(outs GPR:$d), (ins FPR:$a, FPR:$b), [(set GPR:$d, (setult FPR:$a, FPR:$b))]>;")[0],
    /^G_FCMP .* \[comparison\(float ult\)\] /,
  );
});

test("memory fragments choose the opcode and check the access", () => {
  const pointer = "[pointer(32) bank(GPR)]";
  const load = (fragment) =>
    matchers(`def : Pat<(i32 (${fragment} GPR:$p)), (UN $p)>;`)[0].replace(` ${GPR} ${pointer}`, "");
  assert.equal(load("load"), "G_LOAD ordering(is not_atomic) memoryVersusType(equal)");
  assert.equal(load("extloadi1"), "G_LOAD ordering(is not_atomic) memoryVersusType(smaller) memorySize(1)");
  assert.equal(load("sextloadi16"), "G_SEXTLOAD ordering(is not_atomic) memorySize(2)");
  assert.equal(load("atomic_load_zext_8"), "G_ZEXTLOAD ordering(atLeast unordered) memorySize(1)");
  assert.deepEqual(
    matchers(`let IsStore = true in {
        let MinAlignment = 4 in def aligned : PatFrag<(ops node:$v, node:$p), (store node:$v, node:$p)>;
        let AddressSpaces = [1, 3] in def far : PatFrag<(ops node:$v, node:$p), (aligned node:$v, node:$p)>;
      }
      def : Pat<(far GPR:$v, GPR:$p), (STORE $v, $p)>;`),
    [`G_STORE ordering(is not_atomic) memoryVersusType(equal) alignment(4) addressSpace([1 3]) ${GPR} ${pointer}`],
  );
  assert.match(
    matchers("def : Pat<(atomic_swap_i32_acquire GPR:$p, GPR:$v), (BIN $p, $v)>;")[0],
    /^G_ATOMICRMW_XCHG memorySize\(4\) ordering\(is acquire\) /,
  );
});

test("a fragment's C++ comes with the operands that it reads", () => {
  const [root] = matchers(`def odd : PatFrag<(ops node:$x, node:$y), (sub node:$y, (abs node:$x)), [{ return f(N); }]> {
      let GISelPredicateCode = [{ return g(MI); }]; let PredicateCodeUsesOperands = true; let HasOneUse = true;
    }
    def : Pat<(odd GPR:$a, GPR:$b), (BIN $a, $b)>;`);
  assert.match(root, /^G_SUB uses\(1\) code\(odd \[1\.1 0\.1\]\) /);
});

test("splats, widths and blocks", () => {
  assert.equal(
    matchers("def : Pat<(v2i32 (vnot VR:$a)), (VUN $a)>;")[1],
    "G_BUILD_VECTOR|G_BUILD_VECTOR_TRUNC splat(ones) [type(<2 x s32>)]",
  );
  assert.deepEqual(matchers("def : Pat<(sext_inreg GPR:$a, i8), (UN $a)>;"), [
    `G_SEXT_INREG ${GPR} ${GPR} [literal(8)]`,
  ]);
  assert.deepEqual(matchers("def to : Operand<OtherVT>; def B : I<(outs), (ins to:$t), [(br bb:$t)]>;"), [
    "G_BR [block]",
  ]);
});

test("intrinsics: the opcode follows their effects, and parameters may be pointers or immediates", () => {
  const intrinsic = (properties) =>
    matchers(`def int_toy_peek : Intrinsic<[llvm_anyint_ty], [llvm_ptr_ty, LLVMMatchType<0>], ${properties}>;
      def : Pat<(i32 (int_toy_peek GPR:$p, (i32 3))), (UN $p)>;`)[0];
  const start = `${GPR} [intrinsic(int_toy_peek llvm.toy.peek)] [pointer(32) bank(GPR)]`;
  assert.equal(intrinsic("[IntrNoMem]"), `G_INTRINSIC ${start} [type(s32) constant(3)]`);
  assert.equal(intrinsic("[IntrReadMem, ImmArg<ArgIndex<1>>]"), `G_INTRINSIC_W_SIDE_EFFECTS ${start} [literal(3)]`);
});

test("a skipped pattern keeps its ID, place and reason", () => {
  const { rules, skipped } = importTd(`def own : SDNode<"Toy::OWN", SDTIntUnaryOp>;
    def : Pat<(own (abs GPR:$a)), (UN $a)>;
    def dagOnly : PatFrag<(ops node:$a), (abs node:$a), [{ return f(N); }]>;
    def : Pat<(dagOnly GPR:$a), (UN $a)>;
    def address : ComplexPattern<i32, 1, "selectAddress">;
    def : Pat<(abs address:$a), (UN address:$a)>;
    let GISelShouldIgnore = true in def : Pat<(bswap GPR:$a), (UN $a)>;
    def : Pat<(abs GPR:$a), (UN $a)>;`);
  assert.deepEqual(
    skipped.map(({ id, line, reason, opcodes }) => [id, line, reason, ...opcodes]),
    [
      [0, 3, "own has no generic opcode (no GINodeEquiv)", "G_ABS"],
      [1, 5, "the predicate of dagOnly has no GISelPredicateCode", "G_ABS"],
      [2, 7, "the ComplexPattern address has no GIComplexPatternEquiv", "G_ABS"],
      [undefined, 8, "it sets GISelShouldIgnore", "G_BSWAP"],
    ],
  );
  assert.equal(rules[0].id, 3);
});
