import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { CapturedOutput } from "../../support/capture.ts";
import { InputError } from "../../support/diagnostics.ts";
import { SourceFile } from "../../support/source.ts";
import { defaultConfig } from "../config/defaults.ts";
import { callsOf } from "../lint/calls.ts";
import { lintCalls, lintScript } from "../lint/script.ts";
import { lineMeansTheSame } from "../shell/same-in-bash.ts";
import { unsupportedResult } from "./applicability.ts";
import { parseScript } from "./parse.ts";
import { parseCommandLine } from "./pipelines.ts";
import { expandScript } from "./substitute.ts";

const silent = new CapturedOutput();
const config = { ...defaultConfig({ cwd: "/", env: {}, stdout: silent, stderr: silent }, {}), recursionLimit: 4 };
const settings = { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 2000) };

function expand(text: string, path: string) {
  const script = parseScript(new SourceFile(path, text));
  return { script, lines: expandScript(script, { sourcePath: path, execPath: path }, config) };
}

const PIECES = [
  ...["RUN", "RUN", "RUN", "REQUIRES", "XFAIL", "DEFINE", "REDEFINE", "ALLOW_RETRIES", "CHECK"].map(
    (word) => `\n${word}: `,
  ),
  ...`a env not --crash -u FileCheck %s %t %% %{a} %{/t:real} %(line+1) %{ %} %else {{ }} = 1 2>&1`.split(" "),
  ...`%if ,&&,||,\r\n,END.`.split(","),
  ...` \\'"|&;<>()[]!,%$é`.split(""),
];

test("any text is a script, or an error with a message", () => {
  const texts = fc.array(fc.constantFrom(...PIECES), { maxLength: 25, size: "max" });
  const property = fc.property(texts, (pieces) => {
    try {
      const { script, lines } = expand(`RUN: ${pieces.join("")}`, "/a/b.test");
      lintScript(script, config);
      unsupportedResult(script, config);
      lintCalls(script, callsOf(lines, { sourcePath: "/a/b", execPath: "/a/b" }, config), config);
      for (const { command } of lines) lineMeansTheSame(command);
    } catch (error) {
      assert.ok(error instanceof InputError, error as Error);
    }
  });
  fc.assert(property, settings);
});

test("any path stays one word, in any quotes", () => {
  const property = fc.property(fc.array(fc.constantFrom(...PIECES, "*"), { maxLength: 6 }), (pieces) => {
    const path = `/x${pieces.join("")}y`;
    const [{ command }] = expand(`RUN: echo %s "%s" '%s' a=%s`, path).lines;
    const [{ pipeline }] = parseCommandLine(command);
    assert.deepEqual(
      pipeline[0].words,
      ["echo", path, path, path, `a=${path}`].map((text) => ({ text })),
    );
  });
  fc.assert(property, settings);
});
