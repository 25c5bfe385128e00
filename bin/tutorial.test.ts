// Follows docs/tutorial.md: a block with `file=` is added to that file, and a console block is a command and its output.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { quote } from "../runner/script/quote.ts";
import { packagePath } from "../support/package.ts";
import { folderOf, MIRLIT } from "../update-scripts/update.testkit.ts";

const page = readFileSync(packagePath("docs/tutorial.md"), "utf8");
const blocks = [...page.matchAll(/^```(.*)\n([^]*?)^```$/gm)].map(([, info, text]) => ({ info, text }));

test("each command of the tutorial prints what the page shows", (t) => {
  const folder = folderOf(t, {});
  const prelude = `exec 2>&1; mirlit() { ${quote(process.execPath)} ${quote(MIRLIT)} "$@"; }`;
  const env = { PATH: process.env.PATH, MIRLIT_CACHE: folder.path(".cache") };
  assert.ok(blocks.some(({ info }) => info === "console"));

  for (const { info, text } of blocks) {
    const file = /\bfile=(\S+)/.exec(info)?.[1];
    if (file) {
      appendFileSync(folder.path(file), text);
      continue;
    }
    const [, command, shown] = /^\$ (.*)\n([^]+)/.exec(text) ?? assert.fail(`neither a file nor a command:\n${text}`);
    const { stdout } = spawnSync("sh", ["-c", `${prelude}; ${command}`], { cwd: folder.cwd, env, encoding: "utf8" });
    assert.equal(stdout, shown, `$ ${command}\n${stdout}`);
  }
});
