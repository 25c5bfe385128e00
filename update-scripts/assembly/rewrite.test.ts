import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import x86 from "../../config/targets/x86/assembly.ts";
import { fileCheck } from "../../runner/filecheck/tool.ts";
import { capture } from "../../support/capture.ts";
import { SourceFile } from "../../support/source.ts";
import { compile, irFunction } from "./assembly.testkit.ts";
import { cutFunctions } from "./cut.ts";
import { rewriteAssembly } from "./rewrite.ts";

const CPUS = ["a", "b", "c"];
const OPCODES = ["addl", "subl", "xorl"];
const OPERANDS = ["%ecx", "$5", "16(%rsp)", ".LCPI0_1(%rip)", "{{x}}", "[[y]]"];

/** `cpu` 3 or more stands for all of them. */
const instruction = fc.record({ opcode: fc.nat(2), operand: fc.nat(5), cpu: fc.nat(8) });
const program = fc.array(fc.array(instruction, { minLength: 1, maxLength: 5 }), { minLength: 3, maxLength: 3 });
/** Each RUN line has a prefix of its own, at any place among those that it may share. */
const prefixLists = fc.tuple(
  ...CPUS.map((cpu) =>
    fc
      .shuffledSubarray(["ALL", cpu.toUpperCase()], { minLength: 1 })
      .map((list) => [...new Set([...list, cpu.toUpperCase()])]),
  ),
);

const linesOf = (body) => [
  ...body.map(
    ({ opcode, operand, cpu }) => `${cpu < 3 ? `${CPUS[cpu]}: ` : ""}${OPCODES[opcode]} ${OPERANDS[operand]}, %eax`,
  ),
  "retq",
];

/** The test with its old checks and new code. */
function withCode(text, functions) {
  let index = 0;
  return text.replace(/(?:^ {2}[^\s;].*\n)+/gm, () =>
    linesOf(functions[index++])
      .map((line) => `  ${line}\n`)
      .join(""),
  );
}

const printed = (text, index) => compile(text, [`-mcpu=${CPUS[index]}`]);

function updated(text, lists, options) {
  const target = { ...x86, ...x86.variants[0] };
  const runs = lists.map((prefixes, index) => {
    const functions = Array.from(cutFunctions(printed(text, index), target), ([name, fn]) => [
      name,
      { ...fn, name, target },
    ]);
    return { prefixes, functions: new Map(functions) };
  });
  const edits = rewriteAssembly(new SourceFile("a.ll", text), runs, options);
  assert.deepEqual(
    edits.flatMap((each) => each.warnings),
    [],
  );
  return edits.map((each) => each.after).join("");
}

async function passes(text, lists) {
  for (const [index, prefixes] of lists.entries()) {
    const call = { args: ["a.ll", `--check-prefixes=${prefixes}`], stdin: printed(text, index) };
    if ((await capture((cx) => fileCheck({ ...cx, checks: Buffer.from(text) }), call)).status !== 0) return false;
  }
  return true;
}

test("after any edits the updated test passes, is stable, and fails on a changed instruction", async () => {
  const versions = fc.array(program, { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(versions, prefixLists, fc.boolean(), async (programs, lists, isAtEnd) => {
    const options = { "include-generated-funcs": isAtEnd };
    let text = `; A test.\n${["f", "g", "h"].map((name) => irFunction(name, ["retq"])).join("")}`;
    for (const functions of programs) {
      text = updated(withCode(text, functions), lists, options);
      assert.ok(await passes(text, lists));
      assert.equal(updated(text, lists, options), text);
      for (const [at, body] of functions.entries()) {
        for (const [index, old] of body.entries()) {
          for (const change of [{ opcode: (old.opcode + 1) % 3 }, { operand: (old.operand + 1) % 6 }]) {
            const changed = functions.with(at, body.with(index, { ...old, ...change }));
            assert.ok(!(await passes(withCode(text, changed), lists)));
          }
        }
      }
    }
  });
  await fc.assert(property, { seed: 22, numRuns: 60 });
});
