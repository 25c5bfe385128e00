// No call of llc may depend on the calls before it, whatever its hooks module does.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { TOOLS } from "../../bin/tools.ts";
import { capture } from "../../support/capture.ts";
import { COMMAND, ENV, folderWith, run } from "../runner.testkit.ts";

const FUNCTION =
  "name: f\nbody: |\n  bb.0:\n    %a:_(s64) = COPY $x0\n    %b:_(s64) = G_XOR %a, %a\n    $x0 = COPY %b\n";
const ARGS = ["-mtriple=aarch64", "-run-pass=legalizer", "f.mir", "-target-hooks=hooks.mjs"];

test("in a RUN line, a hooks module is as new and sees as much as at a prompt", async () => {
  const line = `RUN: cd %S/Inputs && env WORD=hello llc ${ARGS.slice(0, 3).join(" ")} | FileCheck %s\nCHECK: 1 hello {{.*}}/Inputs`;
  const folder = folderWith({
    "mirlit.config.json": '{"targets": {"aarch64": {"hooks": "Inputs/hooks.mjs"}}}',
    "Inputs/f.mir": FUNCTION,
    "Inputs/hooks.mjs": `globalThis.calls ??= 0;
      export const conventions = { afterReading: () => console.log(++globalThis.calls, process.env.WORD, process.cwd()) };
      export const legalty = {};`,
    "a.test": line,
    "b.test": line,
  });
  const { verdicts, stderr } = await run(folder, ["."]);
  assert.deepEqual(verdicts, { "a.test": "PASS", "b.test": "PASS" });
  assert.match(stderr, /hooks.mjs:3:\d+: warning: unknown export 'legalty'/);
});

for (const helper of ["helper.mjs", "helper.cjs"]) {
  test(`in one process, each call evaluates the module and its ${helper} anew`, async () => {
    const exporting = (word) => `${helper.endsWith("mjs") ? "export default" : "module.exports ="} ["${word}"];`;
    const cwd = folderWith({
      "f.mir": FUNCTION,
      "hooks.mjs": `import words from "./${helper}";
        export const conventions = { afterReading() { words.push("call"); throw new Error(words.join()); } };`,
    });
    for (const word of ["old", "old", "new"]) {
      writeFileSync(`${cwd}/${helper}`, exporting(word));
      assert.match(
        (await capture(TOOLS.llc, { args: ARGS, cwd, env: ENV })).stderr,
        new RegExp(`error: ${word},call\n`),
      );
    }
  });
}

test("what a hook throws, or leaves to reject, is an error with no stack trace", () => {
  for (const [hook, message] of [
    ["async () => { throw new Error('boom'); }", /hooks.mjs:1:\d+: conventions.afterReading returns a promise/],
    ["() => void Promise.reject(new Error('boom'))", /^\/.*hooks.mjs:1:\d+: error: Error: boom\n$/],
    ["() => void setTimeout(() => { throw new Error('boom'); })", /^\/.*hooks.mjs:1:\d+: error: Error: boom\n$/],
    ["() => { throw 'boom'; }", /^mirlit: error: .* threw 'boom'\n$/],
  ] as const) {
    const cwd = folderWith({ "f.mir": FUNCTION, "hooks.mjs": `export const conventions = { afterReading: ${hook} };` });
    const { status, stderr } = spawnSync(process.execPath, [COMMAND, "llc", ...ARGS], { cwd, encoding: "utf8" });
    assert.equal(status, 1);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /^ +at /m);
  }
});
