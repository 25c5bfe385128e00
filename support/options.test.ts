import assert from "node:assert/strict";
import { test } from "node:test";
import { parseOptions } from "./options.ts";

const table = {
  "run-pass": { kind: "list", commas: true },
  O: { kind: "string", joined: true },
  D: { kind: "list", joined: true },
  verify: { kind: "flag" },
  abort: { kind: "integer" },
} as const;

test("reads every spelling that LLVM's tools take", () => {
  const args = ["-run-pass=a,b", "--run-pass", "c", "-O0", "-DX=1", "-verify=0", "-", "--", "-f"];
  assert.deepEqual(parseOptions(table, args), {
    values: { "run-pass": ["a", "b", "c"], O: "0", D: ["X=1"], verify: false },
    positionals: ["-", "-f"],
  });
});

test("names what is wrong with an option", () => {
  assert.throws(() => parseOptions(table, ["-run-pas=a"]), /'-run-pas=a'. Did you mean '--run-pass'/);
  assert.throws(() => parseOptions(table, ["-abort"]), /--abort option: requires a value/);
  assert.throws(() => parseOptions(table, ["-abort=x"]), /'x' value invalid/);
});
