// Runs testgen on patterns for the toy target.
import assert from "node:assert/strict";
import { mirlit } from "../../bin/tools.ts";
import { capture } from "../../support/capture.ts";
import { folderOf } from "../../update-scripts/update.testkit.ts";
import { testsIn } from "../llc/generated-tests.ts";
import { TOY_TARGET } from "../rules/import/import.testkit.ts";

const EXTRAS = `
  def FeatureBase : SubtargetFeature<"base", "HasBase", "true", "">;
  def FeatureFast : SubtargetFeature<"fast", "HasFast", "true", "", [FeatureBase]>;
  def FeatureSafe : SubtargetFeature<"safe", "HasSafe", "true", "">;
  def HasBase : Predicate<"Subtarget->hasBase()">;
  def NoBase : Predicate<"!Subtarget->hasBase()">;
  def HasFast : Predicate<"Subtarget->hasFast()">;
  def NoFast : Predicate<"!Subtarget->hasFast()">;
  def HasSafe : Predicate<"Subtarget->hasSafe()">;
  def NoSafe : Predicate<"!Subtarget->hasSafe()">;
  class Imm<code condition> : ImmLeaf<i32, condition>;
  def BYTE : I<(outs GPR:$d), (ins GPR:$a, i8imm:$b)>;
  let mayLoad = true in def LOAD : I<(outs GPR:$d), (ins Wide:$address)>;`.replaceAll("\n", " ");

export const TOY = ["-mtriple=toy", "-target-td=toy.td"];
export const toyTd = (patterns) => `${TOY_TARGET} ${EXTRAS}\n${patterns}\n`;

/** A folder with toy.td. Each pattern is meant to have a line of its own; the first is line 2. */
export function toyOf(t, patterns, files = {}) {
  const folder = folderOf(t, { "toy.td": toyTd(patterns), ...files });
  const env = { PATH: process.env.PATH, MIRLIT_CACHE: folder.path("cache") };
  const run = (args, stdin) => capture(mirlit, { args, cwd: folder.cwd, env, stdin });
  const succeed = async (args, stdin) => {
    const result = await run(args, stdin);
    assert.equal(result.status, 0, result.stderr);
    return result;
  };
  const testgen = ["llc", ...TOY, "-run-pass=instruction-select-testgen", "-verify-machineinstrs", "-simplify-mir"];
  return {
    ...folder,
    run,
    testgen: (args = [], stdin = "") => run([...testgen, ...args], stdin),
    /** With `code`, their instructions as one text. */
    async tests(...args) {
      const { stdout } = await succeed([...testgen, "-testgen-set-all-features", ...args]);
      return testsIn(stdout).map((each) => ({ ...each, code: each.body.map((line) => line.trim()).join("\n") }));
    },
    /** In the order of their patterns. */
    async rules(...args) {
      const { stdout } = await succeed(["rules", ...TOY, "--format=json", ...args]);
      return JSON.parse(stdout).rules.sort((a, b) => a.id - b.id);
    },
    /** For each test, whether the selector takes its root by the rule that it is named for. */
    async selectsByOwnRules(...args) {
      const passes = ["-testgen-set-all-features", "-run-pass=instruction-select", "-debug-only=instruction-select"];
      const { stderr } = await succeed([...testgen, ...passes, ...args]);
      return stderr
        .split("Selecting function: ")
        .slice(1)
        .map((log) => /_id(\d+)/.exec(log)[1] === / rule \d+ \(id (\d+)\)/.exec(log)?.[1]);
    },
  };
}
