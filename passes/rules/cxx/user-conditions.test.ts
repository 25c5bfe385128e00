import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { importHooks } from "../../load/hooks-module.ts";
import { loadPart } from "../../load/parts.ts";
import { FEATURES, situation } from "./cxx.testkit.ts";
import { CxxEvaluator } from "./evaluator.ts";

test("a hooks module adds condition helpers to the target's, and replaces them", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "mirlit-conditions-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const hooks = join(folder, "hooks.mjs");
  writeFileSync(
    hooks,
    `export const conditions = {
      definitions: { isFast: "isWide() && isEven(4)", isOld: "false" },
      functions: { isEven: { returns: "bool", takes: ["int"], run: (value) => value % 2n === 0n } },
    };`,
  );
  const builtIn = { definitions: { isWide: "hasSIMD()", isOld: "true" } };
  const plugin = { parts: { conditions: () => Promise.resolve({ default: builtIn }) } };
  const evaluator = new CxxEvaluator(FEATURES, await loadPart("conditions", plugin, await importHooks(hooks)));
  const holds = (features) =>
    evaluator.condition("Subtarget->isFast() && !Subtarget->isOld()", situation(features)).value;
  assert.deepEqual([holds(["simd"]), holds([])], [true, false]);
});
