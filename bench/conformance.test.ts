import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { packagePath } from "../support/package.ts";

test("conformance fails only when a recorded test stops passing", (t) => {
  const folder = mkdtempSync(join(tmpdir(), "mirlit-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const list = join(folder, "passing.list");
  const write = (name, command) => writeFileSync(join(folder, name), `# RUN: ${command}\n`);
  const run = (...flags) =>
    spawnSync(process.execPath, [packagePath("bench/conformance.js"), folder, "--list", list, ...flags], {
      encoding: "utf8",
    });

  write("good.mir", "echo");
  write("never.mir", "not echo");
  assert.equal(run("--update").status, 0);
  assert.equal(readFileSync(list, "utf8"), "good.mir\n");
  assert.equal(run().status, 0);

  write("good.mir", "not echo");
  const { status, stdout } = run();
  assert.equal(status, 1);
  assert.match(stdout, /no longer passes: good\.mir \(FAIL\)/);
});
