// Selection with the toy target and a test's own patterns.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { capture } from "../../support/capture.ts";
import { SourceFile } from "../../support/source.ts";
import { loadTarget } from "../load/load.ts";
import { MirFile } from "../mir/parse/module.ts";
import { TOY_TARGET } from "../rules/import/import.testkit.ts";
import { llc } from "../tools/llc/tool.ts";

const folder = mkdtempSync(join(tmpdir(), "mirlit-select-"));
const env = { MIRLIT_CACHE: join(folder, "cache") };
const files = new Map();
let calls = 0;
after(() => rmSync(folder, { recursive: true }));

/** The patterns start on line 2. */
function tdWith(patterns) {
  if (!files.has(patterns)) {
    files.set(patterns, join(folder, `toy${files.size}.td`));
    writeFileSync(files.get(patterns), `${TOY_TARGET}\n${patterns}`);
  }
  return files.get(patterns);
}

/** `%a`, `%b` and the pointer `%p` are given. */
function functionOf(lines) {
  const inputs = ["%a:main(s32) = COPY $w0", "%b:main(s32) = COPY $w1", "%p:main(p0) = COPY $d1"];
  const body = ["bb.0:", ...inputs, ...lines].map((line) => `  ${line}\n`).join("");
  return `---\nname: f\nlegalized: true\nregBankSelected: true\nbody: |\n${body}`;
}

/** `%r` is the result. Gives what is selected between the copies in and the copy out, and llc's messages. */
export async function select(patterns, lines, { args = [], hooks } = {}) {
  // A target's parts are remembered by its name.
  const plugins = [
    { name: `Toy${calls++}`, architectures: /toy/, parts: { selection: async () => ({ default: hooks }) } },
  ];
  const { stdout, stderr, warnings } = await capture((cx) => llc(cx, plugins), {
    args: [
      "-mtriple=toy",
      `-target-td=${tdWith(patterns)}`,
      "-run-pass=instruction-select",
      "-verify-machineinstrs",
      ...args,
    ],
    stdin: functionOf([...lines, "$w0 = COPY %r"]),
    env,
  });
  const body = stdout
    .slice(stdout.indexOf("bb.0:"))
    .split("\n")
    .map((line) => line.trim());
  const shorten = (text) => text.replaceAll(/\S*toy\d+\.td/g, "toy.td");
  return {
    selected: body.filter((line) => line && !/^(bb\.0|\.\.\.|\$w0 = |%[abp]:)/.test(line)),
    stderr: shorten(stderr),
    warnings: warnings.map(({ message }) => shorten(message)),
  };
}

export async function toyFunction(patterns, lines) {
  const target = await loadTarget({ plugins: [], triple: "toy", source: { td: tdWith(patterns) }, env });
  const [fn] = new MirFile(new SourceFile("toy.mir", functionOf(lines))).read(target, undefined, {}).orderedFunctions();
  return { fn, rules: await target.rules() };
}
