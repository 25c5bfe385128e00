import assert from "node:assert/strict";
import { test } from "node:test";
import { importTd, onlyRule, sourcesOf } from "../import/import.testkit.ts";

test("types flow through constraints, names and the result", () => {
  assert.deepEqual(sourcesOf("def : Pat<(trunc (zext GPR:$a)), (UN $a)>;"), ["(trunc:i32 (zext:i64 GPR:i32:$a))"]);
  assert.deepEqual(sourcesOf("def : Pat<(fp_to_sint (fneg VR:$a)), (VUN $a)>;"), [
    "(fp_to_sint:v2i32 (fneg:v2f32 VR:v2f32:$a))",
  ]);
  assert.deepEqual(
    sourcesOf("def LANE : I<(outs FPR:$d), (ins VR:$v, GPR:$i), [(set FPR:$d, (extractelt VR:$v, GPR:$i))]>;"),
    ["(extractelt:f32 VR:v2f32:$v, GPR:i32:$i)"],
  );
});

test("an open type inside a result takes the first that fits", () => {
  assert.equal(
    onlyRule("def : Pat<(v2f32 (fneg VR:$a)), (VUN (VUN $a))>;").result,
    "(VUN:v2f32 (VUN:v4i16 ?:v2f32:$a))",
  );
});

test("a cast between equal types is dropped", () => {
  assert.deepEqual(sourcesOf("def : Pat<(abs (bitconvert GPR:$a)), (UN $a)>;"), ["(abs:i32 GPR:i32:$a)"]);
});

test("alternatives multiply, and null_frag switches a pattern off", () => {
  assert.deepEqual(
    sourcesOf(`def either : PatFrags<(ops node:$x), [(abs node:$x), (bswap node:$x)]>;
      def twice : OutPatFrag<(ops node:$x), (UN (UN $x))>;
      def : Pat<(either (either GPR:$a)), (twice $a)>;
      def : Pat<(null_frag GPR:$a), (UN $a)>;`).map((source) => source.match(/abs|bswap/g).join()),
    ["abs,abs", "abs,bswap", "bswap,abs", "bswap,bswap"],
  );
});

const shapes = (text) => sourcesOf(text).map((source) => source.replace(/:i32|GPR:i32:/g, ""));

test("commuted variants, unless they look the same, put a constant first or already exist", () => {
  const mixed = "def : Pat<(add (abs GPR:$a), GPR:$b), (BIN $a, $b)>;";
  const mirrored = "def : Pat<(add GPR:$b, (abs GPR:$a)), (BIN $b, $a)>";
  assert.deepEqual(shapes(mixed), ["(add (abs $a), $b)", "(add $b, (abs $a))"]);
  assert.equal(shapes("def : Pat<(add GPR:$a, GPR:$b), (BIN $a, $b)>;").length, 1);
  assert.equal(shapes("def : Pat<(add GPR:$a, imm:$b), (IMM $a, imm:$b)>;").length, 1);
  assert.equal(shapes("def : Pat<(add 1, GPR:$a), (UN $a)>;").length, 0);
  assert.equal(shapes(`${mixed} ${mirrored};`).length, 2);
  assert.equal(shapes(`def Fast : Predicate<"fast">; ${mixed} ${mirrored}, Requires<[Fast]>;`).length, 4);
});

test("three operands of an associative operator are regrouped", () => {
  assert.deepEqual(shapes("def : Pat<(and (and GPR:$a, GPR:$b), 3), (BIN $a, $b)>;"), [
    "(and (and $a, $b), 3)",
    "(and (and $a, 3), $b)",
    "(and $b, (and $a, 3))",
  ]);
});

test("a type that depends on the hardware mode makes a rule for each", () => {
  const { rules } = importTd(`def Is64 : Predicate<"wide()">; def HasAbs : Predicate<"abs()">;
    def Mode64 : HwMode<"+wide", [Is64]>;
    def Word : ValueTypeByHwMode<[DefaultMode, Mode64], [i32, i64]>;
    def XR : RegisterClass<"Toy", [Word], 32, (add W0, W1)> {
      let RegInfos = RegInfoByHwMode<[DefaultMode, Mode64], [RegInfo<32, 32, 32>, RegInfo<64, 64, 64>]>;
    }
    def ABS : I<(outs XR:$d), (ins XR:$a), [(set XR:$d, (abs XR:$a))]>, Requires<[HasAbs]>;
    def : Pat<(i64 (bswap XR:$a)), (ABS $a)>;`);
  assert.deepEqual(
    rules.map(({ source, hardwareMode, features }) => [source, hardwareMode, ...features.map(({ code }) => code)]),
    [
      ["(abs:i64 XR:i64:$a)", "Mode64", "abs()", "(wide())"],
      ["(abs:i32 XR:i32:$a)", "DefaultMode", "abs()", "!((wide()))"],
      ["(bswap:i64 XR:i64:$a)", "Mode64", "(wide())"],
    ],
  );
});

test("a rule knows the defm that made it", () => {
  const rule = onlyRule(`multiclass Unary<SDNode op> { def _r : Pat<(op GPR:$a), (UN $a)>; }
    defm ABS : Unary<abs>;`);
  assert.deepEqual([rule.record, rule.line, rule.instantiatedAt], ["ABS_r", 2, [`${rule.file}:3`]]);
});

const doubling = Array.from(
  { length: 40 },
  (_, n) => `def twice${n + 1} : PatFrag<(ops node:$x), (sub (twice${n} node:$x), (twice${n} node:$x))>;`,
).join(" ");

for (const [text, message] of [
  ["def : Pat<(fadd GPR:$a, GPR:$b), (BIN $a, $b)>;", /Type set is empty.*no type fits/],
  ["def : Pat<(abs (i32 (f32 GPR:$a))), (UN $a)>;", /Type set is empty.*which could be f32/],
  [
    "def f : PatFrags<(ops node:$x), [(abs node:$x), (fabs (v2f32 node:$x))]>; def : Pat<(f GPR:$a), (UN $a)>;",
    /Type set is empty for each HW mode/,
  ],
  ["def : Pat<(abs VR:$a), (VUN $a)>;", /Could not infer all types in pattern! VR:\$a may be v\w+ or v\w+/],
  ["def : Pat<(sub GPR:$a), (UN $a)>;", /sub node requires exactly 2 operands/],
  ["def : Pat<(abs GPR:$a), (BIN $a)>;", /'BIN' expects more than the provided 1 operands/],
  ["def : Pat<(abs GPR:$a), (UN $a, $a)>;", /'UN' was provided 2 operands but expected only 1/],
  ["def : Pat<(abs GPR:$a), (BIN $a, $b)>;", /'b' in output pattern but not input pattern/],
  ["def : Pat<(sub GPR:$a, GPR:$b), (UN $a)>;", /dead named input: \$b/],
  ["def : Pat<(sub GPR:$a, GPR), (UN $a)>;", /must be named/],
  ["def : Pat<(sub GPR:$a, 0x100000000), (UN $a)>;", /'4294967296' is out of range for type 'i32'/],
  ["def : Pat<(not GPR:$a, GPR:$b), (BIN $a, $b)>;", /'not' fragment requires 1 operands/],
  ["def : Pat<(UN GPR:$a), (UN $a)>;", /Cannot use 'UN' in an input pattern/],
  ["def : Pat<(abs GPR:$a), (abs $a)>;", /Cannot use 'abs' in an output pattern/],
  ["def : Pat<(GPR GPR:$a), (UN $a)>;", /Unrecognized node 'GPR'/],
  ["def : Pat<(abs Toy:$a), (UN $a)>;", /Unknown node flavor used in pattern: Toy/],
  ["def : Pat<(abs (trap)), (UN W0)>;", /'trap' has no result/],
  ["def : Pat<(abs GPR:$a), (REG_SEQUENCE Wide, $a, $a)>;", /requires a SubRegIndex for operand 2/],
  ["def X : I<(outs GPR:$d), (ins GPR:$a, GPR:$b), [(set GPR:$d, (abs GPR:$a))]>;", /\$b does not appear/],
  ["def X : I<(outs GPR:$d), (ins), [(set GPR:$d, (abs GPR:$a))]>;", /\$a occurs in pattern but not in operands/],
  ["def X : I<(outs GPR:$d), (ins CCR:$a), [(set GPR:$d, (abs GPR:$a))]>;", /\$a's register class disagrees/],
  ["def f : PatFrag<(ops node:$x), (abs node:$y)>; def : Pat<(f GPR:$a), (UN $a)>;", /'x' does not occur in pattern/],
  [
    `def twice0 : PatFrag<(ops node:$x), (abs node:$x)>; ${doubling} def : Pat<(twice40 GPR:$a), (UN $a)>;`,
    /more than 10000 nodes/,
  ],
  [
    `def e : PatFrags<(ops node:$x), !listsplat((abs node:$x), 150)>; def : Pat<(sub (e GPR:$a), (e GPR:$a)), (UN $a)>;`,
    /more than \d+ alternatives/,
  ],
]) {
  test(`an error at the pattern's line: ${message.source}`, () => {
    assert.throws(
      () => importTd(text),
      ({ diagnostic: { message: said, range } }) => {
        assert.match(said, message);
        return range.file.lineAt(range.start).number === 2;
      },
    );
  });
}

test("a node's count of results must be in range", () => {
  for (const count of [-1, 2 ** 31 - 1]) {
    const text = `def odd : SDNode<"odd", SDTypeProfile<${count}, 1, []>>; def : Pat<(odd GPR:$a), (UN $a)>;`;
    assert.throws(() => importTd(text), /NumResults of '\w+' must be from 0 to/);
  }
});
