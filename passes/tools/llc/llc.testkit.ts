import { BUILT_IN_TARGETS } from "../../../config/targets/index.ts";
import { capture } from "../../../support/capture.ts";
import { PASSES } from "./passes.ts";
import { llc } from "./tool.ts";

/** The built-in llc on AArch64. `passes` are added to its table. */
export function runLlc(stdin, args = ["-run-pass=none"], passes = {}) {
  const extra = Object.entries(passes).map(([name, pass]) => [name, async () => ({ default: pass })]);
  const table = { ...PASSES, ...Object.fromEntries(extra) };
  const call = { args: ["-mtriple=aarch64", ...args], stdin, env: process.env };
  return capture((cx) => llc(cx, BUILT_IN_TARGETS, table), call);
}

/** A function `f` whose first instruction is on line 7. In `body`, `;` ends a line. */
export function functionOf(body, keys = "") {
  const lines = body.replaceAll(/; */g, "\n    ");
  return `---\nname: f\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    liveins: $x0, $w1\n    ${lines}\n${keys}\n...\n`;
}
