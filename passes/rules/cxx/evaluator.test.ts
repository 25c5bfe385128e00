import assert from "node:assert/strict";
import { test } from "node:test";
import { FEATURES, situation } from "./cxx.testkit.ts";
import { CxxEvaluator } from "./evaluator.ts";

const evaluator = new CxxEvaluator(FEATURES, {
  enumerations: { Version: ["V0", "V1", "V2"] },
  definitions: { "isAtLeast(version)": "Version >= version", loops: "loops()" },
  functions: { "Toy::twice": { returns: "uint8_t", takes: ["int"], run: (value) => value * 2n } },
});
const constant = (value, width = 32) => ({ width, bits: BigInt.asUintN(width, value) });
const transform = (code) => evaluator.transform(code, constant(-2n), situation());

// biome-ignore format: a table
for (const [code, value] of [
  ["1 + 2 * 3 << 1", 14n],
  ["-7 / 2 + -7 % 2", -4n],
  ["-1 < 1u", 0n],
  ["-1LL < 1u", 1n],
  ["0xFFFFFFFF + 1", 0n],
  ["4294967295 + 1", 4294967296n],
  ["(uint8_t)300 + static_cast<int8_t>(200)", -12n],
  ["~uint8_t(1)", -2n],
  ["true ? -1 : 0u", 4294967295n],
  ["0 && 1 / 0", 0n],
  ["010 + 0b11 + 1'000", 1011n],
  ["std::numeric_limits<int16_t>::min()", -32768n],
  ["isInt<4>(-8) + 2 * isUInt<4>(16) + 4 * isShiftedUInt<2, 1>(6)", 5n],
  ["Log2_32(40) + llvm::countr_zero(8u)", 8n],
  ["N->getZExtValue()", 4294967294n],
  ["N->getSExtValue()", -2n],
  ["return CurDAG->getTargetConstant(N->getZExtValue() + 1, SDLoc(N), MVT::i32);", -1n],
  ["unsigned sum = 0; for (int i = 0; i < 5; ++i) if (i & 1) sum += i; /* odd */ return sum;", 4n],
  ["uint8_t x = 255; x++; return x;", 0n],
  ["if (int x = 2 - 2) return 1; else if (int y = x + 3) return y; return 0;", 3n],
  ["Toy::twice(200)", 144n],
]) {
  test(`${code} is ${value}`, () => assert.deepEqual(transform(code), { known: true, value }));
}

for (const [code, reason] of [
  ["Subtarget->isOdd()", /'isOdd\(\)' exists only in C\+\+/],
  ["constructor.toString()", /exists only in C\+\+/],
  ["1 / 0", /division by zero/],
  ["1 << 32", /shift by 32/],
  ["switch (1) { default: return 1; }", /unexpected 'switch'/],
  ["while (true) ;", /runs too long/],
  ["loops()", /nested too deeply/],
  [`${"(".repeat(1000)}1${")".repeat(1000)}`, /nested too deeply/],
]) {
  test(`${code.slice(0, 40)} is not guessed`, () => assert.match(transform(code).reason, reason));
}

test("conditions resolve through the features that set a field", () => {
  const holds = (code, ...features) => evaluator.condition(code, situation(features)).value;
  assert.deepEqual([holds("Subtarget->hasFP()"), holds("Subtarget->hasFP()", "fp")], [false, true]);
  assert.deepEqual([holds("Subtarget->hasDiv()"), holds("Subtarget->hasDiv()", "no-div")], [true, false]);
  const code = "Subtarget->isAtLeast(V2)";
  assert.deepEqual([holds(code), holds(code, "v1"), holds(code, "v1", "v2")], [false, false, true]);
});

test("conditions see the function, the triple and llc's options", () => {
  const code = "shouldOptForSize(MF) && Subtarget->isTargetELF() && TM.getCodeModel() == CodeModel::Large";
  const [attributes, settings] = [new Map([["minsize", ""]]), { "code-model": "large" }];
  const holds = (rest) => evaluator.condition(code, situation([], rest)).value;
  assert.deepEqual([{ attributes, settings }, { attributes }, { settings }].map(holds), [true, false, false]);
});

test("Imm is sign-extended as an int64_t, and keeps its width as an APInt", () => {
  const holds = (code, input) => evaluator.immediate({ code, input }, constant(255n, 8), situation()).value;
  assert.equal(holds("return Imm == -1;", "int64_t"), true);
  assert.equal(holds("return Imm.getZExtValue() == 255 && Imm.isAllOnes();", "APInt"), true);
});

test("an unknown name is found in a branch that the default features never take", () => {
  assert.match(evaluator.whyConditionUnsupported("Subtarget->hasFP() && Subtarget->isOdd()"), /isOdd/);
  assert.equal(evaluator.whyConditionUnsupported("Subtarget->hasFP()"), undefined);
  assert.match(evaluator.whyUnsupported("return false && isOdd(Imm);"), /isOdd/);
  assert.equal(evaluator.whyUnsupported("int x = Imm; return isInt<3>(x);"), undefined);
});
