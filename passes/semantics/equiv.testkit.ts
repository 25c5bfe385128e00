import { BUILT_IN_TARGETS } from "../../config/targets/index.ts";
import { parseOptions } from "../../support/options.ts";
import { SourceFile } from "../../support/source.ts";
import { compareFiles } from "../tools/equiv/files.ts";
import { LLC_OPTIONS, UNLISTED_OPTIONS } from "../tools/llc/options.ts";
import { SUITE_EFFORT } from "./check.ts";

/** A function `f`. In `body`, `;` ends a line, and `%a:s32` is short for `%a:_(s32)`. */
export function functionOf(body, keys = "") {
  const lines = body.replaceAll(/(%\w+):((?:[spif]|bf)\d+|<[^>]*>)/g, "$1:_($2)").split(/; */);
  return `---\nname: f\n${keys}\nbody: |\n  bb.0:\n${lines.map((line) => `${line.startsWith("bb.") ? "  " : "    "}${line}\n`).join("")}...\n`;
}

/** The kind of verdict and its detail, as one string. */
export async function verdictOn(
  before,
  after,
  { triple = "aarch64", keys = "", module = "", effort = SUITE_EFFORT, solver, args = [] } = {},
) {
  const verdicts = await compareFiles({
    before: new SourceFile("before", module + functionOf(before, keys)),
    after: new SourceFile("after", module + functionOf(after, keys)),
    options: parseOptions({ ...UNLISTED_OPTIONS, ...LLC_OPTIONS }, [`-mtriple=${triple}`, ...args]).values,
    plugins: BUILT_IN_TARGETS,
    cwd: ".",
    env: process.env,
    effort,
    solver,
  });
  const { kind, detail, error } = (await verdicts[Symbol.asyncIterator]().next()).value;
  if (error) throw new Error(error.diagnostic.notes[0].message);
  return `${kind}: ${detail}`;
}
