import assert from "node:assert/strict";
import { test } from "node:test";
import { objection } from "./lint-layers.js";

test("a folder may import itself and what lies below it", () => {
  assert.equal(objection("passes/mir/parse/body.ts", "passes/mir/block.ts"), undefined);
  assert.equal(objection("passes/mir/block.ts", "passes/target/types.ts"), undefined);
  assert.equal(objection("bin/tools.ts", "config/targets/index.ts"), undefined);
});

test("an import that could close a ring is refused", () => {
  assert.match(objection("passes/mir/block.ts", "passes/load/load.ts"), /mir\/ lies below load\//);
  assert.match(objection("runner/shell/plan.ts", "bin/tools.ts"), /runner\/ lies below bin\//);
  assert.match(objection("passes/novel/pass.ts", "passes/mir/block.ts"), /Give novel\/ its place/);
});

test("targets use the public API, and are handed to the runner", () => {
  assert.match(objection("config/targets/x86/selection.ts", "passes/mir/block.ts"), /mirlit\/target/);
  assert.match(objection("runner/tool.ts", "config/targets/index.ts"), /handed/);
});
