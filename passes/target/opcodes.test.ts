import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { packagePath } from "../../support/package.ts";
import { describeTarget } from "./describe/describe.ts";
import { LATER_NAMES } from "./opcode-names.ts";
import { GENERIC_OPCODES, hasTrait, seemsToHave } from "./opcodes.ts";
import { readTarget } from "./prelude.ts";

const DECLARED = packagePath("config/targets/opcodes.ts");

/** Each takes `G_NAME`. */
const USES = [
  'instruction.opcode === "G_NAME";',
  'switch (instruction.opcode) { case "G_NAME": }',
  'instruction.setOpcode("G_NAME");',
  'build.value("G_NAME", s32, []);',
  'rules.define("G_SUB", "G_MUL G_NAME");',
  'rules.isLegal("G_NAME", s32);',
  'hook("h", "COPY G_NAME", () => true);',
  'hook("h", ["G_NAME"], () => true);',
  'selection.def(instruction.register(0), "G_NAME");',
  'selection.emit("G_NAME", [], []);',
  'opcodeSet("G_SUB G_NAME");',
  'byOpcode({ "G_SUB G_NAME": 1 });',
  "({ opcodes: { G_NAME: (op) => op.define(0, []) } }) satisfies TargetSemantics;",
  '({ opcodes: { G_SUB: (op) => op.apply("G_NAME", 1) } }) satisfies TargetSemantics;',
];

const HEADER = `import { byOpcode, hook, opcodeSet, s32 } from "mirlit/target";
import type { Builder, Instruction, RuleBook, Selection, TargetSemantics } from "mirlit/target";
declare const instruction: Instruction, build: Builder, rules: RuleBook, selection: Selection, text: string;`;

const using = (name) => USES.map((use) => use.replace("G_NAME", name));

/** What tsc says of these lines. */
function typeErrors(t, lines, otherFiles) {
  const folder = mkdtempSync(join(tmpdir(), "mirlit-opcodes-"));
  t.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "hooks.mts"), [HEADER, ...lines].join("\n"));
  const compilerOptions = { rootDir: "/", typeRoots: [packagePath("node_modules/@types")] };
  const files = ["hooks.mts", ...otherFiles];
  const config = { extends: packagePath("tsconfig.json"), compilerOptions, include: [], files };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify(config));
  const { stdout, status } = spawnSync(packagePath("node_modules/.bin/tsc"), ["-p", folder], { encoding: "utf8" });
  return status === 0 ? "" : stdout || "tsc did not run";
}

test("once a target lists its own opcodes, a misspelled one does not compile", (t) => {
  const misspelled = using("G_ADDD").map((line) => `// @ts-expect-error\n${line}`);
  assert.equal(
    typeErrors(t, [...using("G_ADD"), ...using("G_DUP"), ...using("ADDWrr"), ...misspelled], [DECLARED]),
    "",
  );
});

test("hooks that list none may name any opcode, and pass plain strings", (t) => {
  const plain = ['build.value(text, s32, []); rules.define(text); hook("h", [text], () => true);'];
  assert.equal(typeErrors(t, [...using("G_OWN"), ...plain], []), "");
});

test("the built-in targets list exactly the generic opcodes that their .td files define", () => {
  const defined = ["aarch64/td/AArch64.td", "amdgpu/td/AMDGPU.td", "riscv/td/RISCV.td"].flatMap((file) => {
    const { records } = readTarget(packagePath(`config/targets/${file}`), [packagePath("config/targets/prelude")]);
    return [...describeTarget(records).instructions.keys()].filter((name) => name.startsWith("G_"));
  });
  const listed = [
    ...Object.keys(GENERIC_OPCODES),
    ...LATER_NAMES.values(),
    ...readFileSync(DECLARED, "utf8").match(/\bG_\w+/g),
  ];
  assert.deepEqual(new Set(listed), new Set(defined));
});

test("an opcode that the table lacks has no traits, and only it is judged by its name", () => {
  assert.equal(hasTrait("G_ADD", "cse"), true);
  assert.equal(hasTrait("G_FUTURE", "cse"), false);
  assert.equal(seemsToHave("G_FUTURE", "readsFloats", /^G_F/), true);
  assert.equal(seemsToHave("G_FREEZE", "readsFloats", /^G_F/), false);
});
