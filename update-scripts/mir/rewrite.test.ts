import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { TOOLS } from "../../bin/tools.ts";
import { printedFunctions } from "../../passes/llc/printed-functions.ts";
import { capture } from "../../support/capture.ts";
import { SourceFile } from "../../support/source.ts";
import { folderOf, mirFunction, RUN } from "../update.testkit.ts";
import { rewriteChecks } from "./rewrite.ts";

const OPCODES = ["G_ADD", "G_SUB", "G_AND", "G_CONSTANT"];

const step = fc.record({ opcode: fc.nat(3), left: fc.nat(20), right: fc.nat(20) });
const edit = fc.record({ at: fc.nat(20), removed: fc.nat(1), added: fc.array(step, { maxLength: 2 }) });

function instructionsOf(steps) {
  const lines = steps.map(({ opcode, left, right }, index) => {
    const operands = opcode === 3 ? `i64 ${left}` : `%${left % (index + 1)}, %${right % (index + 1)}`;
    return `%${index + 1}:_(s64) = ${OPCODES[opcode]} ${operands}`;
  });
  return ["%0:_(s64) = COPY $x0", ...lines, `$x0 = COPY %${steps.length}`];
}

/** The test with its old checks and a new body. */
function withBody(text, steps) {
  return text.replace(/^ {4}%0:[^]*(?=^\.\.\.)/m, () =>
    instructionsOf(steps)
      .map((line) => `    ${line}\n`)
      .join(""),
  );
}

async function printed(text) {
  const args = ["-mtriple=aarch64", "-run-pass=none"];
  const { stdout, stderr } = await capture(TOOLS.llc, { args, stdin: text, env: process.env });
  assert.equal(stderr, "");
  return stdout;
}

async function updated(text) {
  const runs = [{ prefixes: ["CHECK"], functions: printedFunctions(await printed(text)) }];
  const edits = rewriteChecks(new SourceFile("a.mir", text), runs, {});
  assert.deepEqual(
    edits.flatMap((each) => each.warnings),
    [],
  );
  return edits.map((each) => each.after).join("");
}

test("after any edits the updated test passes, is stable, and fails on a changed instruction", async (t) => {
  const folder = folderOf(t, {});
  async function passes(text) {
    folder.write("a.mir", text);
    return (
      (await capture(TOOLS.FileCheck, { args: ["a.mir"], cwd: folder.cwd, stdin: await printed(text) })).status === 0
    );
  }
  const property = fc.asyncProperty(
    fc.array(step, { maxLength: 10 }),
    fc.array(edit, { minLength: 1, maxLength: 3 }),
    async (first, edits) => {
      let steps = first;
      let text = await updated(`${RUN}\n${mirFunction("f", instructionsOf(steps))}`);
      for (const { at, removed, added } of edits) {
        const index = at % (steps.length + 1);
        steps = steps.toSpliced(index, removed, ...added);
        text = await updated(withBody(text, steps));
        assert.ok(await passes(text));
        assert.equal(await updated(text), text);
        const old = steps.at(index);
        if (!old) continue;
        for (const change of [{ opcode: (old.opcode + 1) % 4 }, ...(index > 0 ? [{ left: old.left + 1 }] : [])]) {
          assert.ok(!(await passes(withBody(text, steps.with(index, { ...old, ...change })))));
        }
      }
    },
  );
  await fc.assert(property, { seed: 8, numRuns: 40 });
});
