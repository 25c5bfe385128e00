import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { capture } from "../../support/capture.ts";
import { folderWith } from "../runner.testkit.ts";
import { count } from "./count.ts";
import { splitFile } from "./split-file.ts";

test("count counts line feeds", async () => {
  assert.equal((await capture(count, { args: ["2"], stdin: "a\r\nb\nc" })).status, 0);
  const { status, stderr } = await capture(count, { args: ["0"], stdin: "\n" });
  assert.deepEqual([status, stderr], [1, "Expected 0 lines, got 1.\n"]);
  assert.equal((await capture(count, { args: ["2x"] })).status, 2);
});

test("split-file keeps each part's bytes, and on request its line numbers", async () => {
  const cwd = folderWith({ all: "\uFEFF#--- a\r\né\r\n//--- sub/b c\r\nlast" });
  assert.equal((await capture(splitFile, { args: ["all", "plain"], cwd })).status, 0);
  assert.equal((await capture(splitFile, { args: ["--leading-lines", "all", "padded"], cwd })).status, 0);
  assert.deepEqual(
    ["plain/a", "plain/sub/b c", "padded/sub/b c"].map((path) => readFileSync(`${cwd}/${path}`, "utf8")),
    ["é\r\n", "last", "\r\n\r\n\r\nlast"],
  );
});

test("split-file writes nothing if a separator is wrong", async () => {
  const cwd = folderWith({ all: "#--- a\n#--- a\n" });
  const { status, stderr } = await capture(splitFile, { args: ["all", "out"], cwd });
  assert.deepEqual([status, stderr], [1, "all:2: error: '#--- a' occurs more than once\n"]);
  assert.ok(!existsSync(`${cwd}/out`));
});
