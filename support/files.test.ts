import assert from "node:assert/strict";
import { mkdtempSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { decodeSource, readSource } from "./files.ts";
import { MAX_FILE_BYTES } from "./limits.ts";

test("a file past the limit is refused by name", (t) => {
  const folder = mkdtempSync(join(tmpdir(), "mirlit-"));
  t.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "a"), "text");
  assert.equal(readSource("a", folder).text, "text");
  truncateSync(join(folder, "a"), MAX_FILE_BYTES + 1);
  assert.throws(() => readSource("a", folder), /cannot read 'a': The file is larger than the limit/);
});

test("UTF-16 is named as the cause", () => {
  assert.throws(() => decodeSource("a", Buffer.from("\uFEFFtext", "utf16le")), /'a' is UTF-16/);
});
