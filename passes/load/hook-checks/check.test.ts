import assert from "node:assert/strict";
import { test } from "node:test";
import { TOOLS } from "../../../bin/tools.ts";
import { BUILT_IN_TARGETS } from "../../../config/targets/index.ts";
import { folderWith } from "../../../runner/runner.testkit.ts";
import { capture } from "../../../support/capture.ts";
import { render } from "../../../support/diagnostics.ts";
import { PART_SHAPES } from "./part-shapes.ts";
import { showPath } from "./shapes.ts";

const FUNCTION = `name: f
body: |
  bb.0:
    %a:_(s64) = COPY $d0
    %b:_(s64) = COPY $x0
    %r:_(s64) = G_FREM %a, %a
    %s:_(s64) = G_XOR %b, %b
    $d0 = COPY %r
    $x0 = COPY %s
`;
const TARGET = ["-mtriple=aarch64", "-target-hooks=hooks.mjs"];
const LLC = [...TARGET, "-run-pass=legalizer,regbankselect,instruction-select", "f.mir", "-o", "-"];

/** `said` has the first line of each warning and error. */
async function runWith(hooks, tool = TOOLS.llc, args = LLC) {
  const cwd = folderWith({ "hooks.mjs": hooks, "f.mir": FUNCTION });
  const { status, stdout, stderr, warnings } = await capture(tool, { args, cwd, env: process.env });
  const texts = [...warnings.map((each) => render(each)), stderr].filter(Boolean);
  return { status, stdout, said: texts.map((text) => text.split("\n")[0].replaceAll(`${cwd}/`, "")) };
}

for (const [hooks, ...expected] of [
  [
    "// adjustRule\nexport const legality = {\n  adjustRule() {},\n  calls: { tailcall() {} },\n};",
    "hooks.mjs:4:12: warning: unknown key 'tailcall' in legality.calls is ignored; did you mean 'tailCall'?",
    "hooks.mjs:3:3: warning: unknown key 'adjustRule' in legality is ignored; did you mean 'adjustRules'?",
  ],
  ["export const examples = { other: 1 };", "hooks.mjs:1:27: warning: unknown key 'other' in examples is ignored"],
  [
    'export const banks = { mappers: { "G_SUB G_XORR": () => {} } };',
    "hooks.mjs:1:42: warning: unknown opcode 'G_XORR' in banks.mappers is ignored; did you mean 'G_XOR'?",
  ],
  [
    "export const legalty = {}, banks = {};",
    "hooks.mjs:1:14: warning: unknown export 'legalty' is ignored; did you mean 'legality'?",
  ],
  [
    "export default { legality: {} };",
    "hooks.mjs:1:8: warning: the default export is ignored; export 'legality' by name",
  ],
  [
    "export function defineRules() {}",
    `hooks.mjs:1:17: warning: unknown export 'defineRules' is ignored; mirlit reads ${Object.keys(PART_SHAPES).join(", ")}`,
  ],
  ["export const helper = 1, legality = { prefersSelects: true, calls: null }, examples = 5;"],
  ['export const conventions = { callFrame: { setup: "ADJCALLSTACKDOWN", destroy: "ADJCALLSTACKUP" } };'],
  ['export const conventions = { stackIds: ["default", false], functionAlignment: () => 4n };'],
  ['export const conditions = { definitions: { XLen: 64 }, functions: { f: { returns: "bool", run: () => true } } };'],
  ['export const selection = { before: [{ opcodes: ["G_XOR", false], select: () => false }] };'],
  ["export const selection = { after: false };"],
]) {
  test(`this still works: ${hooks}`, async () => {
    const { status, stdout, said } = await runWith(hooks);
    assert.deepEqual([status, said], [0, expected]);
    assert.match(stdout, /BL &fmod/);
  });
}

test("a hook may give no examples, and leave holes among its reserved registers", () => {
  const checked = (name, part) =>
    PART_SHAPES[name](part, { path: [name], reject: (_, message) => assert.fail(message) });
  assert.equal(checked("examples", { leaves: { none() {} } }).leaves.none(), undefined);
  assert.deepEqual(checked("conventions", { reservedRegisters: () => ["SP", false] }).reservedRegisters(), [
    "SP",
    false,
  ]);
});

test("looking up no name finds nothing", async () => {
  const hooks = "export const conventions = { afterReading: (fn) => fn.description.register(undefined) };";
  assert.deepEqual((await runWith(hooks)).said, []);
});

test("rules and equiv warn too", async () => {
  const hooks = "export const semantics = { opcode: {} };";
  const warning = "hooks.mjs:1:28: warning: unknown key 'opcode' in semantics is ignored; did you mean 'opcodes'?";
  assert.deepEqual((await runWith(hooks, TOOLS.rules, [...TARGET, "--format=tsv"])).said, [warning]);
  assert.deepEqual((await runWith(hooks, TOOLS.equiv, [...TARGET, "-inputs=1", "f.mir", "f.mir"])).said, [warning]);
});

const calling = (operand) => `legality = { calls: { call: () => ({ opcode: "BL", operands: [${operand}] }) } }`;

for (const [exported, expected] of [
  [
    calling('{ kind: "externalSymbl", name: "f" }'),
    "hooks.mjs:1:36: legality.calls.call(…).operands[0] has the unknown kind 'externalSymbl'; did you mean 'externalSymbol'?",
  ],
  [calling('{ kind: "symbol" }'), "has the unknown kind 'symbol'; the kinds are register, immediate,"],
  [calling('{ kind: "externalSymbol" }'), "so its 'name' must be of type string, not undefined"],
  [calling('"fmod"'), "operands[0] must be an operand, not 'fmod'"],
  ["legality = { calls: { call() {} } }", "legality.calls.call(…) must be an object, not undefined"],
  ["legality = { calls: { call: 'BL' } }", "legality.calls.call must be a function, not 'BL'"],
  [
    "legality = { calls: { place: (cx, all) => all.map(() => ({ registers: ['D0'] })) } }",
    "legality.calls.place(…)[0].type must be a type, not undefined",
  ],
  [
    "legality = { adjustRules: (rules) => rules.define('G_XOR').custom((cx) =>\ncx.build.emit('KILL', [], [{ kind: 'imediate' }])) }",
    "hooks.mjs:2:10: operand 0 of KILL has the unknown kind 'imediate'; did you mean 'immediate'? (in function: f)",
  ],
  ["legality = { calls: { place: () => [] } }", "the hook 'calls.place' has placed 0 of 2 values"],
  ["legality = () => {}", "hooks.mjs:1:14: legality must be an object, not [Function: legality]"],
  ["banks = { mappers: { G_XOR: () => ({ finish: 1 }) } }", "banks.mappers.G_XOR(…).finish must be a function, not 1"],
  [
    "selection = { complexPatterns: { selectLogicalShiftedRegister: () => true } }",
    "selection.complexPatterns.selectLogicalShiftedRegister(…) must be a list, not true",
  ],
  ["selection = { before: [{ opcodes: ['G_XOR'] }] }", "selection.before[0].select must be a function, not undefined"],
]) {
  test(`this is refused: ${exported}`, async () => {
    const { status, said } = await runWith(`export const ${exported};`);
    assert.equal(status, 1);
    assert.ok(said[0].includes(expected), said[0]);
  });
}

test("the built-in parts have the shapes that are asked of a user's", async () => {
  const faults = [];
  const note = (path, message) => faults.push(`${showPath(path)}: ${message}`);
  const lint = { ignored: note, opcodes: { has: () => true } };
  for (const { parts } of BUILT_IN_TARGETS) {
    for (const [name, load] of Object.entries(parts)) {
      PART_SHAPES[name]((await load()).default, { path: [name], reject: note, lint });
    }
  }
  assert.deepEqual(faults, []);
});
