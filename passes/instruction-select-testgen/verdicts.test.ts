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
    .map((text, index) => text.replace("def : Pat", `let AddedComplexity = ${100 * (patterns.length - index)} in $&`))
    .join("\n");
const given = (predicates, text) => `let Predicates = [${predicates}] in ${text}`;
const node = (name, opcode, sources) =>
  `def ${name} : SDNode<"${name}", SDTypeProfile<1, ${sources}, []>>; def : GINodeEquiv<${opcode}, ${name}>;`;
const throughCopies = (name, tree) =>
  `def ${name} : PatFrag<(ops node:$a, node:$b), ${tree}>, GISelFlags { let GIIgnoreCopies = true; }`;
const VECTORS = 'def Vectors : RegisterBank<"vectors", [VR]>;';
const ATOMIC = "(i32 (atomic_load_nonext_32 (i64 srcvalue)))";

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
    [`${VECTORS} def : Pat<(v2i32 (bitconvert (v2f32 VR:$a))), (VUN VR:$a)>;`],
    ["impossible"],
  ],
  "but not under a root of the target's own, whose selector may rewrite types": [
    [`${VECTORS} ${node("wrap", "VUN", 1)} def : Pat<(v2i32 (wrap (v2i32 (bitconvert (v2f32 VR:$a))))), (VUN VR:$a)>;`],
    ["undecided"],
  ],
  "a complaint about a bank proves nothing, as the register may have a class": [
    [
      'let Size = 32 in def Tight : RegisterClass<"Toy", [i64], 32, (add F0)>; def Small : RegisterBank<"small", [Tight]>;',
      "def WIDEN : I<(outs Tight:$d), (ins GPR:$a), [(set Tight:$d, (zext GPR:$a))]>;",
    ],
    ["undecided"],
  ],
  "nor does one about operands that LLVM does not count": [
    [`${node("half", "G_ADD", 1)} def : Pat<(i32 (half GPR:$a)), (UN GPR:$a)>;`],
    ["undecided"],
  ],
  "a register where the opcode has an immediate": [
    [`${node("fence", "G_FENCE", 2).replace("<1,", "<0,")} def : Pat<(fence (i32 4), (i32 timm)), (STORE W0, W0)>;`],
    ["impossible"],
  ],
  "LLVM does not check a nested result, so only the opcode can rule its type out": [
    [
      "def : Pat<(i32 (load (sub Wide:$a, srcvalue))), (LOAD Wide:$a)>;",
      "def : Pat<(i32 (load (i64 imm))), (UN W0)>;",
      "def : Pat<(i32 (trunc (i64 (frameindex)))), (UN W0)>;",
    ],
    ["impossible", "undecided", "undecided"],
  ],
  "only one instruction stands right before the root, but it may be both operands": [
    [
      `def : Pat<(sub ${ATOMIC}, ${ATOMIC}), (UN W0)>;`,
      `def : Pat<(sub ${ATOMIC}, (atomic_swap (i64 srcvalue), (i32 srcvalue))), (UN W0)>;`,
      `def : Pat<(ctpop (i32 (ctlz ${ATOMIC}))), (UN W0)>;`,
    ],
    ["undecided", "impossible", "impossible"],
  ],
  "the size of an access is bounded only where the verifier bounds it": [
    [
      `def G_TOY_LOAD : GenericInstruction { let Namespace = "Toy"; let mayLoad = true; let OutOperandList = (outs type0:$d); let InOperandList = (ins ptype1:$a); } ${node("wide", "G_TOY_LOAD", 1)}`,
      "let IsAtomic = true, MemoryVT = i64 in foreach op = [wide, atomic_load] in def op#_of_64 : PatFrag<(ops node:$a), (op node:$a)>;",
      "def : Pat<(i32 (wide_of_64 Wide:$a)), (LOAD Wide:$a)>;",
      "def : Pat<(i32 (atomic_load_of_64 Wide:$a)), (LOAD Wide:$a)>;",
    ],
    ["undecided", "impossible"],
  ],
  "a class that two banks cover may have either": [
    [
      'def Low : RegisterClass<"Toy", [i32], 32, (add W0, W1)>; def Other : RegisterBank<"other", [Low]>;',
      "def : Pat<(sub GPR:$a, GPR:$b), (BIN GPR:$a, GPR:$b)>;",
      "def : Pat<(sub Low:$a, GPR:$b), (BIN Low:$a, GPR:$b)>;",
      "def : Pat<(sub Low:$a, GPR:$b), (BIN Low:$a, GPR:$b)>;",
    ],
    ["covered", "undecided", "dead by 1"],
  ],
  "a search through copies skips hints, which a check for a constant does not": [
    [
      throughCopies("far", "(sub node:$a, node:$b)"),
      "def : Pat<(sub GPR:$a, 5), (UN GPR:$a)>;",
      "def : Pat<(far GPR:$a, Imm<[{ return Imm == 5; }]>), (UN GPR:$a)>;",
      "def : Pat<(sub GPR:$a, Imm<[{ return Imm == 5; }]>), (UN GPR:$a)>;",
    ],
    ["covered", "undecided", "dead by 0"],
  ],
  "and so never finds a hint": [
    [
      `${node("hint", "G_ASSERT_ALIGN", 2)} ${throughCopies("far", "(sub node:$a, node:$b)")}`,
      "def : Pat<(far GPR:$a, (hint (i32 srcvalue), (i32 4))), (UN GPR:$a)>;",
      'def Odd : Predicate<"isOdd()">;',
      given("Odd", "def : Pat<(sub GPR:$a, (hint (i32 srcvalue), (i32 4))), (UN GPR:$a)>;"),
    ],
    ["undecided", "undecided"],
  ],
};

for (const [name, [patterns, verdicts]] of Object.entries(CASES)) {
  test(name, async (t) => assert.deepEqual(await verdictsOf(t, patterns), verdicts));
}

async function rulesUnder(t, conventions, patterns) {
  const toy = toyOf(t, patterns, { "hooks.mjs": `export const conventions = { ${conventions} };` });
  return toy.rules("-target-hooks=hooks.mjs");
}

test("a pointer takes an address space of its width", async (t) => {
  const pattern = "def : Pat<(ptradd GPR:$a, GPR:$b), (BIN GPR:$a, GPR:$b)>;";
  const verdictUnder = async (layout) => (await rulesUnder(t, `dataLayout: () => "${layout}"`, pattern))[0].verdict;
  assert.equal(await verdictUnder("p:64:64-p3:32:32"), "covered");
  // The verifier rejects the offset of a 64-bit pointer, but another triple may have narrow ones.
  assert.equal(await verdictUnder("p:64:64"), "undecided");
});

test("the type of a vector's index is the triple's to decide", async (t) => {
  const pattern = `${VECTORS} def : Pat<(i32 (extractelt (v2i32 srcvalue), GPR:$b)), (UN GPR:$b)>;`;
  const verdictUnder = async (bits) => (await rulesUnder(t, `vectorIndexBits: () => ${bits}`, pattern))[0].verdict;
  assert.deepEqual([await verdictUnder(32), await verdictUnder(64)], ["covered", "undecided"]);
});

test("the selector never takes a rule that is proved dead", async (t) => {
  const operand = fc.constantFrom(
    "(i32 srcvalue)",
    "GPR:$a",
    "(i32 5)",
    "(i32 imm)",
    "Imm<[{ return Imm < 9; }]>",
    "(i32 (ctpop GPR:$a))",
    "(i32 (load (i64 srcvalue)))",
    "(i32 (extloadi8 (i64 srcvalue)))",
  );
  const pattern = fc
    .tuple(fc.constantFrom("", "", "HasBase", "NoBase", "HasFast"), operand, operand)
    .map(([predicates, b, c]) => given(predicates, `def : Pat<(fshl GPR:$a, ${b}, ${c}), (UN GPR:$a)>;`));
  const patterns = fc.sample(pattern, { seed: 15, numRuns: 120 });
  const toy = toyOf(t, inOrder(patterns));
  const dead = (await toy.rules()).filter(({ verdict }) => verdict === "dead").map(({ id }) => id);
  assert.ok(dead.length > 20, `only ${dead.length} rules are dead`);

  // In the opposite order, rules that are dead here get tests.
  const reversed = toyOf(t, inOrder(patterns.toReversed()));
  const { stdout: functions } = await reversed.testgen(["-testgen-set-all-features"]);
  const select = [
    "llc",
    ...TOY,
    "-run-pass=instruction-select",
    "-debug-only=instruction-select",
    "-global-isel-abort=0",
  ];
  const { stderr } = await toy.run(select, functions);
  const taken = new Set(Array.from(stderr.matchAll(/^ {2}rule \d+ \(id (\d+)\)/gm), ([, id]) => Number(id)));
  assert.ok(taken.size > 10, `only ${taken.size} rules were taken`);
  assert.deepEqual(
    dead.filter((id) => taken.has(id)),
    [],
  );
});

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
