import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { TOY, toyOf } from "./testgen.testkit.ts";

const ADD = "def : Pat<(add GPR:$a, GPR:$b), (BIN GPR:$a, GPR:$b)>;";
const withImmediate = (condition) =>
  `def : Pat<(sub GPR:$a, Imm<[{ return ${condition}; }]>:$b), (IMM GPR:$a, imm:$b)>;`;
/** Each pattern outranks those after it. */
const inOrder = (patterns) =>
  patterns
    .map((text, index) => text.replace("def : Pat", `let AddedComplexity = ${100 * (99 - index)} in $&`))
    .join("\n");
const given = (predicates, text) => `let Predicates = [${predicates}] in ${text}`;

async function verdictsOf(t, patterns) {
  const rules = await toyOf(t, inOrder(patterns)).rules();
  return rules.map(({ verdict, hiddenBy }) =>
    verdict === "dead" ? `dead by ${hiddenBy.map(({ id }) => id)}` : verdict,
  );
}

const CASES = {
  "a repeat is dead": [
    [ADD, ADD],
    ["covered", "dead by 0"],
  ],
  "a rule is dead behind a more general one": [
    [
      "def : Pat<(sub GPR:$a, i32:$b), (BIN GPR:$a, GPR:$b)>;",
      "def : Pat<(sub GPR:$a, (ctpop GPR:$b)), (BIN GPR:$a, GPR:$b)>;",
    ],
    ["covered", "dead by 0"],
  ],
  "but not if the general one asks for a bank that it leaves open": [
    [
      "def : Pat<(sub GPR:$a, GPR:$b), (BIN GPR:$a, GPR:$b)>;",
      'def Other : RegisterBank<"other", [FPR]>; def : Pat<(sub GPR:$a, (ctpop GPR:$b)), (BIN GPR:$a, GPR:$b)>;',
    ],
    ["covered", "covered"],
  ],
  "a feature that implies another hides no less": [
    [given("HasBase", ADD), given("HasFast", ADD)],
    ["covered", "dead by 0"],
  ],
  "a feature that is implied leaves a way": [
    [given("HasFast", ADD), given("HasBase", ADD)],
    ["covered", "covered"],
  ],
  "two rules hide a third together": [
    [given("HasSafe", ADD), given("HasFast", ADD), given("NoSafe", ADD), ADD],
    ["covered", "covered", "covered", "dead by 0,2"],
  ],
  "features that contradict are impossible": [[given("HasFast, NoBase", ADD)], ["impossible"]],
  "unknown C++ proves only what holds whatever it says": [
    ['def Odd : Predicate<"isOdd()">; ' + given("Odd", ADD), given("Odd, HasFast", ADD), ADD],
    ["undecided", "dead by 0", "undecided"],
  ],
  "ranges hide the ranges inside them": [
    ["Imm < 10", "isUInt<8>(Imm)", "Imm >= -5 && Imm <= 255", "Imm >= -5 && Imm <= 256", "Imm > 3 && Imm < 2"].map(
      withImmediate,
    ),
    ["covered", "covered", "dead by 0,1", "covered", "impossible"],
  ],
  "a search that finds nothing proves nothing": [
    ["(Imm * 2654435761u) % 1000003 != 77777", "Imm != 0"].map(withImmediate),
    ["covered", "undecided"],
  ],
  "a result that fits its class only without assertions": [
    ["def : Pat<(i64 (zext GPR:$a)), (COPY_TO_REGCLASS GPR:$a, GPR)>;"],
    ["undecided"],
  ],
  "a class with no bank": [["def : Pat<(fneg FPR:$a), (COPY_TO_REGCLASS FPR:$a, FPR)>;"], ["no-bank"]],
  "a rule for what the verifier rejects": [
    ['def Vectors : RegisterBank<"vectors", [VR]>; def : Pat<(v2i32 (bitconvert (v2f32 VR:$a))), (VUN VR:$a)>;'],
    ["impossible"],
  ],
};

for (const [name, [patterns, verdicts]] of Object.entries(CASES)) {
  test(name, async (t) => assert.deepEqual(await verdictsOf(t, patterns), verdicts));
}

test("a rule is dead exactly when no 8-bit value reaches it", async (t) => {
  const CASTS = {
    "": (value) => value,
    "(uint64_t)": (value) => BigInt.asUintN(64, value),
    "(uint8_t)": (value) => BigInt.asUintN(8, value),
  };
  const range = fc.record({
    cast: fc.constantFrom(...Object.keys(CASTS)),
    low: fc.integer({ min: 0, max: 140 }),
    size: fc.integer({ min: 0, max: 140 }),
    isNegated: fc.boolean(),
  });
  const holds = ({ cast, low, size, isNegated }, value) =>
    (CASTS[cast](value) >= low && CASTS[cast](value) < low + size) !== isNegated;
  const values = Array.from({ length: 256 }, (_, index) => BigInt(index - 128));
  // One target holds all the samples, each under an operator of its own.
  const operators = ["shl", "srl", "sra", "rotl", "rotr"];
  const samples = fc.sample(fc.array(range, { minLength: 6, maxLength: 6 }), { seed: 5, numRuns: operators.length });
  const patterns = samples.flatMap((ranges, sample) =>
    ranges.map(({ cast, low, size, isNegated }) => {
      const condition = `${isNegated ? "!" : ""}(${cast}Imm >= ${low} && ${cast}Imm < ${low + size})`;
      return `def : Pat<(${operators[sample]} GPR:$a, ImmLeaf<i8, [{ return ${condition}; }]>:$b), (BYTE GPR:$a, imm:$b)>;`;
    }),
  );
  const expected = samples.flatMap((ranges) => {
    const reached = new Set(values.map((value) => ranges.findIndex((each) => holds(each, value))));
    return ranges.map((_, index) => (reached.has(index) ? "covered" : "never"));
  });
  const verdicts = (await verdictsOf(t, patterns)).map((verdict) => verdict.replace(/dead.*|impossible/, "never"));
  assert.deepEqual(verdicts, expected);
  assert.equal(new Set(expected).size, 2);
});

test("a dead rule gets no test, and fails --fail-on=dead", async (t) => {
  const toy = toyOf(t, inOrder([ADD, ADD]));
  assert.equal((await toy.tests()).length, 1);
  const failed = await toy.run(["rules", ...TOY, "--fail-on=dead", "--verdict=dead"]);
  assert.deepEqual([failed.status, failed.stderr], [1, "mirlit rules: error: 1 rule has the verdict 'dead'\n"]);
  assert.match(failed.stdout, /^toy.td:3: rule 1 [^]*\n {2}earlier +rule 0 \(id 0\) at toy.td:2\n/);
  assert.equal((await toy.run(["rules", ...TOY, "--fail-on=impossible,no-bank"])).status, 0);
  assert.match((await toy.run(["rules", ...TOY, "--fail-on=daed"])).stderr, /no verdict 'daed'/);
});
