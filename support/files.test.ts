import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { COMMAND, folderWith } from "../runner/runner.testkit.ts";
import { decodeSource, makeFolder, pathFrom, readBytes, readSource } from "./files.ts";
import { MAX_FILE_BYTES } from "./limits.ts";

test("a file past the limit is refused by name", (t) => {
  const folder = mkdtempSync(join(tmpdir(), "mirlit-"));
  t.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "a"), "text");
  assert.equal(readSource("a", folder).text, "text");
  truncateSync(join(folder, "a"), MAX_FILE_BYTES + 1);
  assert.throws(() => readSource("a", folder), /cannot read 'a': The file is larger than the limit/);
});

test("a file of any size is read whole, and a later read leaves its bytes alone", () => {
  const texts = [0, 1, 2 ** 18 - 1, 2 ** 18, 2 ** 18 + 1, 2 ** 20].map((size, index) => `${index}`.repeat(size));
  const folder = folderWith(Object.fromEntries(texts.entries()));
  const read = texts.map((_, index) => readBytes(join(folder, `${index}`)));
  assert.deepEqual(
    read.map((bytes, index) => bytes.toString() === texts[index]),
    texts.map(() => true),
  );
});

test("pathFrom names what the system opens", () => {
  const folder = folderWith({ "real/sub/a": "", "real/f": "real", f: "top", "plain/.b": "hidden" });
  symlinkSync("real/sub", join(folder, "link"));
  symlinkSync("nowhere", join(folder, "dangling"));
  const content = (path) => {
    try {
      return readFileSync(path, "utf8");
    } catch (error) {
      return error.code;
    }
  };
  const paths = "link/../f link/./../f link//../../f plain/../f none/../f dangling/../f f/../f f/ f/. plain/./.b link/";
  for (const path of paths.split(" "))
    assert.equal(content(pathFrom(folder, path)), content(`${folder}/${path}`), path);
  assert.equal(pathFrom(`${folder}/link`, "../f"), `${folder}/real/f`);
  assert.equal(pathFrom(folder, "plain/../link/"), `${folder}/link`);
  assert.equal(pathFrom("/", "../.."), "/");
});

test("a pipe is read to its end, even where it tells a size as on macOS", () => {
  const folder = folderWith({
    "sized.cjs": `const fs = require("node:fs");
      const { fstatSync } = fs;
      fs.fstatSync = (descriptor) => Object.assign(fstatSync(descriptor), { size: "CHECK: a\\n".length });`,
    input: "a\n",
  });
  const script = `printf 'CHECK: a\\nCHECK: b\\n' | "$0" -r ./sized.cjs "$1" FileCheck /dev/fd/3 3<&0 <input`;
  const { stderr } = spawnSync("sh", ["-c", script, process.execPath, COMMAND], { cwd: folder, encoding: "utf8" });
  assert.match(stderr, /:2:8: error: CHECK: expected string not found/);
});

test("a folder is made with its parents, unless a file is in the way", () => {
  const folder = folderWith({ file: "" });
  makeFolder(join(folder, "a/b/c"));
  makeFolder(join(folder, "a/b"));
  assert.ok(statSync(join(folder, "a/b/c")).isDirectory());
  assert.throws(() => makeFolder(join(folder, "file")), { code: "EEXIST" });
  assert.throws(() => makeFolder(join(folder, "file/a/b")), { code: "ENOTDIR" });
  assert.throws(() => makeFolder(join(folder, "a/".repeat(100_000))), { code: "ENAMETOOLONG" });
});

test("UTF-16 is named as the cause", () => {
  assert.throws(() => decodeSource("a", Buffer.from("\uFEFFtext", "utf16le")), /'a' is UTF-16/);
});

test("a folder as standard input is an error of one line", () => {
  const cwd = folderWith({ checks: "CHECK-NOT: a" });
  for (const command of ["llc -mtriple=aarch64 -run-pass=none -x mir", "FileCheck --allow-empty checks", "count 0"]) {
    const script = `"$0" "$1" ${command} < .`;
    const { status, stderr } = spawnSync("sh", ["-c", script, process.execPath, COMMAND], { cwd, encoding: "utf8" });
    assert.notEqual(status, 0);
    assert.match(stderr, /^.*cannot read the standard input: .*directory\n$/);
  }
});
