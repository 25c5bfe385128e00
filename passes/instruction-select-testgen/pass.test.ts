import assert from "node:assert/strict";
import { test } from "node:test";
import { toyOf } from "./testgen.testkit.ts";

const ADD = "def : Pat<(add GPR:$a, GPR:$b), (BIN GPR:$a, GPR:$b)>;";
const SUB = "def : Pat<(sub GPR:$a, GPR:$b), (BIN GPR:$a, GPR:$b)>;";
const NESTED = "def : Pat<(sub GPR:$c, (mul GPR:$a, GPR:$a)), (BIN GPR:$a, GPR:$c)>;";
const THREE = [ADD, SUB, NESTED].join("\n");
const withImmediate = (operator, condition) =>
  `def : Pat<(${operator} GPR:$a, Imm<[{ return ${condition}; }]>:$b), (IMM GPR:$a, imm:$b)>;`;
const namesOf = (tests) => tests.map(({ name }) => name);
const constantsOf = (tests) => tests.map(({ code }) => Number(/G_CONSTANT i32 (-?\d+)/.exec(code)[1]));

test("a test has its inputs first and its root last, and repeats what the pattern repeats", async (t) => {
  const [nested] = await toyOf(t, THREE).tests();
  assert.equal(nested.name, "test_rule0_id2");
  assert.deepEqual(nested.code.split("\n"), [
    "bb.0:",
    "liveins: $w0, $w1",
    "",
    "%0:main(s32) = COPY $w0",
    "%1:main(s32) = COPY $w1",
    "%2:main(s32) = G_MUL %1, %1",
    "%3:main(s32) = G_SUB %0, %2",
    "$noreg = PATCHABLE_RET %3(s32)",
  ]);
});

test("-testgen-no-abi uses no physical register", async (t) => {
  const [{ code }] = await toyOf(t, ADD).tests("-testgen-no-abi");
  assert.equal(code.match(/= IMPLICIT_DEF/g).length, 2);
  assert.doesNotMatch(code, /\$w|liveins/);
});

test("tests come after the functions of the input, whose names they may not take", async (t) => {
  const toy = toyOf(t, ADD);
  const input = (name) => `---\nname: ${name}\nbody: |\n  bb.0:\n...\n`;
  assert.deepEqual((await toy.testgen([], input("mine"))).stdout.match(/(?<=^name: +)\w+/gm), [
    "mine",
    "test_rule0_id0",
  ]);
  assert.match(
    (await toy.testgen([], input("test_rule0_id0"))).stderr,
    /<stdin>:2:7: the input already has a function/,
  );
});

test("options choose rules by range, number and name", async (t) => {
  const toy = toyOf(t, THREE);
  const all = namesOf(await toy.tests());
  const stable = namesOf(await toy.tests("-testgen-names=stable"));
  assert.deepEqual(namesOf(await toy.tests("-testgen-from-rule=1", "-testgen-until-rule=1")), [all[1]]);
  assert.deepEqual(namesOf(await toy.tests("-testgen-from-rule=1", "-testgen-until-rule=99")), all.slice(1));
  assert.deepEqual(namesOf(await toy.tests("-testgen-include-only=2,0")), [all[0], all[2]]);
  assert.deepEqual(namesOf(await toy.tests(`-testgen-exclude-rules=${all[0]},${stable[2]}`)), [all[1]]);
  assert.match((await toy.testgen(["-testgen-include-only=3"])).stderr, /no rule '3'. The target has 3 rules/);
  assert.match((await toy.testgen(["-testgen-from-rule=2", "-testgen-until-rule=1"])).stderr, /is after/);
});

test("stable names outlast new patterns and new results, and attributes are inline", async (t) => {
  const fast = `let Predicates = [HasFast] in ${withImmediate("and", "Imm < 8")}`;
  const toy = toyOf(t, `${ADD}\n${fast}`);
  const before = namesOf(await toy.tests("-testgen-names=stable"));
  const changed = [
    withImmediate("or", "Imm > 8"),
    NESTED,
    ADD.replace("BIN GPR:$a, GPR:$b", "BIN GPR:$b, GPR:$a"),
    fast,
  ];
  const after = namesOf(await toyOf(t, changed.join("\n")).tests("-testgen-names=stable"));
  assert.match(before[1], /^test_add_s32_[\da-f]{8}$/);
  assert.deepEqual(
    after.filter((name) => before.includes(name)),
    before,
  );
  const { stdout } = await toy.testgen(["-testgen-names=stable", "-testgen-set-all-features"]);
  assert.match(stdout, /define void @test_and_s32_\w+\(\) "target-features"="\+fast" \{/);
  assert.doesNotMatch(stdout, /#\d/);
});

test("an immediate satisfies its predicate, at the top of a range", async (t) => {
  const conditions = {
    add: "Imm >= -50 && Imm < 1000",
    sub: "isShiftedUInt<6, 2>(Imm)",
    and: "Imm % 97 == 13 && Imm > 3000 && Imm < 3100",
    or: "Imm < -70000 && Imm > -70002",
    xor: "(Imm & 0xffff) == 0 && Imm != 0",
  };
  const toy = toyOf(
    t,
    Object.entries(conditions)
      .map((entry) => withImmediate(...entry))
      .join("\n"),
  );
  const tests = (await toy.tests()).sort((a, b) => a.name.split("id")[1] - b.name.split("id")[1]);
  assert.deepEqual(constantsOf(tests), [999, 252, 3020, -70001, 65536]);
  assert.deepEqual(await toy.selectsByOwnRules(), Array(5).fill(true));
});

test("immediates of one rule differ", async (t) => {
  const leaf =
    "def small : Imm<[{ return Imm >= 0 && Imm < 8; }]>; def TWO : I<(outs GPR:$d), (ins GPR:$a, i32imm:$b, i32imm:$c)>;";
  const [{ code }] = await toyOf(
    t,
    `${leaf} def : Pat<(shl (srl GPR:$a, small:$b), small:$c), (TWO GPR:$a, imm:$b, imm:$c)>;`,
  ).tests();
  assert.deepEqual(code.match(/i32 \d+/g), ["i32 7", "i32 6"]);
});

test("a test gets past earlier rules by its values, its uses, its alignment and its features", async (t) => {
  const patterns = `
    let AddedComplexity = 9 in ${withImmediate("add", "Imm > 4 && Imm < 100")}
    ${withImmediate("add", "Imm > 2 && Imm < 50")}
    let HasOneUse = true in def lone_mul : PatFrag<(ops node:$a, node:$b), (mul node:$a, node:$b)>;
    let AddedComplexity = 9 in def : Pat<(sub GPR:$c, (lone_mul GPR:$a, GPR:$b)), (TER GPR:$a, GPR:$b, GPR:$c)>;
    def : Pat<(sub GPR:$c, (mul GPR:$a, GPR:$b)), (TER GPR:$c, GPR:$b, GPR:$a)>;
    def : Pat<(mul GPR:$a, GPR:$b), (BIN GPR:$a, GPR:$b)>;
    let IsLoad = true, MinAlignment = 4 in def aligned : PatFrag<(ops node:$a), (load node:$a)>;
    let AddedComplexity = 9 in def : Pat<(i32 (aligned Wide:$a)), (LOAD Wide:$a)>;
    def : Pat<(i32 (load Wide:$a)), (UN (LOAD Wide:$a))>;
    let AddedComplexity = 9, Predicates = [NoSafe] in def : Pat<(ctpop GPR:$a), (UN GPR:$a)>;
    def : Pat<(ctpop GPR:$a), (BIN GPR:$a, GPR:$a)>;`;
  const toy = toyOf(t, patterns);
  assert.deepEqual(await toy.selectsByOwnRules(), Array(9).fill(true));
  const byId = (await toy.tests()).sort((a, b) => a.name.split("id")[1] - b.name.split("id")[1]);
  assert.deepEqual(constantsOf([byId[1]]), [4]);
  assert.match(byId[3].code, /PATCHABLE_RET %4\(s32\), %3\(s32\)/);
  assert.match(byId[6].code, /\(load \(s32\), align 1\)/);
  assert.deepEqual(
    [byId[7].attributes, byId[8].attributes],
    ['"target-features"="-safe"', '"target-features"="+safe"'],
  );
});

test("features are set only when asked, and never against -mattr", async (t) => {
  const patterns = `let Predicates = [HasFast, NoSafe] in ${ADD}
    let Predicates = [Predicate<"MF->getFunction().hasMinSize()">] in ${SUB}
    def : Pat<(ctpop GPR:$a), (UN GPR:$a)>;`;
  const toy = toyOf(t, patterns);
  const attributesOf = (tests) => tests.map(({ attributes }) => attributes);
  assert.deepEqual(attributesOf(await toy.tests()), ['"target-features"="+fast,-safe"', "minsize", ""]);
  assert.equal((await toy.tests("-mattr=-base")).length, 2);
  assert.equal((await toy.testgen()).stdout.match(/^name:/gm).length, 1);
  assert.equal((await toy.testgen(["-mattr=+fast"])).stdout.match(/^name:/gm).length, 2);
  const { warnings } = await toy.testgen(["-testgen-include-only=0"]);
  assert.equal(warnings[0].message, "rule 0 (id 0) gets no test: it needs +fast");
});

test("features stay within what the target's examples allow", async (t) => {
  const hooks = `export const examples = { validSubtarget: "!hasFast() || hasSafe()", fixedFeatures: ["base"] };`;
  const toy = toyOf(t, `let Predicates = [HasFast] in ${ADD}`, {
    "valid.mjs": hooks.replace('"base"', ""),
    "fixed.mjs": hooks,
  });
  assert.equal((await toy.tests("-target-hooks=valid.mjs"))[0].attributes, '"target-features"="+fast,+safe"');
  assert.deepEqual(await toy.tests("-target-hooks=fixed.mjs"), []);
});

test("canCopy is asked about the class that an instruction needs, where the pattern names none", async (t) => {
  const hooks = 'export const examples = { canCopy: (type, bank, registerClass) => registerClass !== "GPR" };';
  const toy = toyOf(t, "def : Pat<(add i32:$a, i32:$b), (BIN $a, $b)>;", { "hooks.mjs": hooks });
  assert.equal((await toy.tests())[0].code.match(/= COPY/g).length, 2);
  assert.equal((await toy.tests("-target-hooks=hooks.mjs"))[0].code.match(/= IMPLICIT_DEF/g).length, 2);
});

const SHIFTED = `def shifted : Operand<i32>, ComplexPattern<i32, 1, "SelectShifted"> { let MIOperandInfo = (ops GPR); }
  def : GIComplexOperandMatcher<s32, "selectShifted<3>">, GIComplexPatternEquiv<shifted>;
  def SHIFTED : I<(outs GPR:$d), (ins GPR:$a, shifted:$b), [(set GPR:$d, (sub GPR:$a, shifted:$b))]>;`;

test("a rule behind unknown C++ gets a valid test that is marked unconfirmed", async (t) => {
  const tests = await toyOf(t, `${SHIFTED}\n${SUB}\n${withImmediate("and", "isSpecial(Imm)")}`).tests();
  assert.deepEqual(tests.map(({ comments }) => comments[1]).sort(), [
    "Unconfirmed: an earlier rule may take it first: the target has no hook 'selectShifted<3>'",
    "Unconfirmed: in anonymous, 'isSpecial()' exists only in C++",
    "Unconfirmed: the target has no hook 'selectShifted<3>'",
  ]);
});

test("a user's examples give operands, and the user's hook confirms them", async (t) => {
  const hooks = (example) => `
    export const selection = { complexPatterns: { selectShifted(selection, { instruction, index }, amount) {
      const shift = selection.def(instruction.register(index), "G_SHL");
      return shift && selection.constant(shift.register(2)) === BigInt(amount) ? [shift.operands[1]] : undefined;
    } } };
    export const examples = { complexPatterns: { selectShifted: (type, amount) => ${example} } };`;
  const toy = toyOf(t, `${SHIFTED}\n${SUB}`, {
    "good.mjs": hooks('[{ constant: 1 }, { opcode: "G_SHL", operands: [{}, { constant: amount }] }]'),
    "bad.mjs": hooks('[{ type: "v4i32" }]'),
  });
  const tests = await toy.tests("-target-hooks=good.mjs");
  assert.match(tests[0].code, /G_CONSTANT i32 3\n.*G_SHL/);
  assert.deepEqual(
    tests.map(({ comments }) => comments.length),
    [1, 1],
  );
  assert.deepEqual(await toy.selectsByOwnRules("-target-hooks=good.mjs"), [true, true]);
  assert.match((await toy.testgen(["-target-hooks=bad.mjs"])).stderr, /an example has the type 'v4i32'/);
});

test("-testgen-explain tells the way to a test, or why there is none", async (t) => {
  const toy = toyOf(
    t,
    `let AddedComplexity = 9 in ${withImmediate("add", "Imm == 7")}\n${withImmediate("add", "isUInt<3>(Imm)")}\n${SUB}\n${SUB}`,
  );
  const built = await toy.testgen(["-testgen-explain=1"]);
  assert.match(
    built.stderr,
    /but rule 0 \(id 0\) takes it first\n +then +the value of .* becomes 6\n +the rule is the first/,
  );
  assert.equal(built.stdout.match(/^name:/gm).length, 1);
  assert.match(
    (await toy.testgen(["-testgen-explain=3"])).stderr,
    /dead .*goes to rule 2 \(id 2\)\n.*toy.td:4: .*\n +test +none/,
  );
});

test("an operand of no stated class goes on the bank of the class that holds its type alone", async (t) => {
  const spanning = `foreach n = 0...15 in def S#n : Register<"">;
    def Spanning : RegisterClass<"Toy", [i32, f32], 32, (sequence "S%u", 0, 15)>;
    def SpanningBank : RegisterBank<"Spanning", [Spanning]>;`;
  const [{ code }] = await toyOf(t, `def : Pat<(srl i32:$a, i32:$b), (BIN $a, $b)>; ${spanning}`).tests();
  assert.equal(code.match(/:main\(s32\) = COPY/g)?.length, 2, code);
});
