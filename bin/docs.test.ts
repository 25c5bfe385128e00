// Follows the examples in the docs: a block with `file=` is added to that file, and a console block is commands and
// their output, where a line of `…` stands for any lines.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { packagePath } from "../support/package.ts";
import { quote } from "../support/quote.ts";
import { folderOf, MIRLIT } from "../update-scripts/update.testkit.ts";

const BLOCK = /^```(.*)\n([^]*?)^```$/gm;
const read = (page) => readFileSync(packagePath(page), "utf8");

function patternOf(shown) {
  const parts = shown.split(/^…\n/m).map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return new RegExp(`^${parts.join("(?:.*\\n)*")}$`);
}

function follow(t, page, settings = {}) {
  const folder = folderOf(t, {});
  const cwd = folder.path("tests");
  mkdirSync(cwd);
  const prelude = `exec 2>&1; mirlit() { ${quote(process.execPath)} ${quote(MIRLIT)} "$@"; }`;
  const env = { PATH: process.env.PATH, MIRLIT_CACHE: folder.path(".cache"), ...settings };
  let commands = 0;
  for (const [, info, text] of read(page).matchAll(BLOCK)) {
    const file = /\bfile=(\S+)/.exec(info)?.[1];
    if (file) appendFileSync(join(cwd, file), text);
    if (info !== "console") continue;
    for (const [, command, shown] of text.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)) {
      const { stdout } = spawnSync("sh", ["-c", `${prelude}; ${command}`], { cwd, env, encoding: "utf8" });
      assert.match(stdout, patternOf(shown), `$ ${command}\n${stdout}`);
      commands++;
    }
  }
  assert.ok(commands > 0);
}

test("each command of the tutorial prints what the page shows", (t) => follow(t, "docs/tutorial.md"));

test("the README shows what a terminal does", (t) => {
  const preload = folderOf(t, { "terminal.cjs": "process.stdout.isTTY = true;" }).path("terminal.cjs");
  const NODE_OPTIONS = `--require ${JSON.stringify(preload)}`;
  follow(t, "README.md", { NODE_OPTIONS, NO_COLOR: "1", LIT_OPTS: "--no-progress-bar" });
});

function anchorsOf(page) {
  const headings = read(page)
    .replace(BLOCK, "")
    .matchAll(/^#+ (.*)/gm);
  return [...headings].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

test("each link in the docs leads to a file and a heading", () => {
  const pages = ["", "docs"].flatMap((folder) =>
    readdirSync(packagePath(folder)).flatMap((name) => (name.endsWith(".md") ? join(folder, name) : [])),
  );
  for (const page of pages) {
    const prose = read(page)
      .replace(BLOCK, "")
      .replace(/`[^`]*`/g, "");
    for (const [link, file, anchor] of prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)) {
      const target = file ? join(dirname(page), file) : page;
      assert.ok(existsSync(packagePath(target)), `${page}: ${link}`);
      if (anchor) assert.ok(anchorsOf(target).includes(anchor), `${page}: ${link}`);
    }
  }
});
