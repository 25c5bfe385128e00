import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { readTableGen } from "./index.ts";

function readFiles(files, includeDirs = []) {
  const cwd = mkdtempSync(join(tmpdir(), "mirlit-td-"));
  try {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(join(cwd, name), text);
    }
    return readTableGen("main.td", includeDirs, { cwd }).records;
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

const namesIn = (records) => records.all().map(({ name }) => name);

test("include folders are searched in order, and then the including file's", () => {
  const files = {
    "main.td": 'include "x.td"\ninclude "sub/y.td"',
    "one/x.td": "def One;",
    "two/x.td": "def Two;",
    "sub/y.td": 'include "z.td"',
    "sub/z.td": "def Beside;",
  };
  assert.deepEqual(namesIn(readFiles(files, ["two", "one"])), ["Two", "Beside"]);
});

test("an include cycle is an error", () => {
  const files = { "main.td": 'include "a.td"', "a.td": 'include "main.td"' };
  assert.throws(() => readFiles(files), /include cycle through 'a.td'/);
});

test("guards break an include cycle", () => {
  const files = {
    "main.td": '#ifndef M\n#define M\ninclude "a.td"\ndef M;\n#endif',
    "a.td": 'include "main.td"\ndef A;',
  };
  assert.deepEqual(namesIn(readFiles(files)), ["A", "M"]);
});

for (const [name, save] of Object.entries({
  "as it is": (text) => text,
  "with CRLF": (text) => text.replaceAll("\n", "\r\n"),
  "with a byte-order mark": (text) => `\uFEFF${text}`,
  "with no final newline": (text) => text.trimEnd(),
})) {
  test(`a file saved ${name}`, () => {
    const main = '#define X // x\ninclude "a.td"\n';
    const included = "#ifndef X\ndef B;\n#else\ndef A { code text = [{a\nb}]; } // a\n#endif\n";
    const records = readFiles({ "main.td": save(main), "a.td": save(included) });
    assert.deepEqual(namesIn(records), ["A"]);
    const { file, start } = records.get("A").range;
    assert.deepEqual([records.get("A").getString("text"), file.lineAt(start).number], ["a\nb", 4]);
  });
}
