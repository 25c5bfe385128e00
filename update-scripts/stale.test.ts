import assert from "node:assert/strict";
import { test } from "node:test";
import { FRESH, folderOf, NOTE, STALE } from "./update.testkit.ts";

const WRONG = FRESH.replace("= COPY $x0\n    $x0", "= COPY $x1\n    $x0");

test("the runner suggests an update only where that cures the failure", async (t) => {
  const curable = {
    "changed.mir": WRONG,
    "empty.mir": STALE,
    "renamed.mir": FRESH.replace("\nname: f", "\nname: other"),
  };
  const others = {
    "by-hand.mir": WRONG.replace(`${NOTE}\n`, ""),
    "other-script.mir": WRONG.replace("update_mir_test", "update_mc_test"),
    "llc-fails.mir": FRESH.replace("$x0 = COPY %0", "NOPE"),
    "own-check.mir": `${FRESH}# CHECK: absent\n`,
    "edited.mir": WRONG.replace("    %0:_", "    ; CHECK-NOT: G_MUL\n$&"),
    "other-line.mir": `${FRESH}# RUN: false\n`,
    "piped.mir": WRONG.replace("|", "| cat |"),
    "unused-prefix.mir": FRESH.replace("FileCheck %s", "$& --check-prefixes=CHECK,SPARE"),
  };
  const folder = folderOf(t, { ...curable, ...others });
  const { stdout } = await folder.mirlit("-j1", "--order=lexical", ".");
  assert.match(stdout, /Failed: 11 /);
  assert.deepEqual(stdout.match(/(?<=regenerate: mirlit update ).*/g), Object.keys(curable));
  await folder.mirlit("update", ...Object.keys(curable));
  assert.equal((await folder.mirlit("-j1", ...Object.keys(curable))).status, 0);
});

test("nor if llc crashes after it has printed something else", async (t) => {
  const llc = "#!/bin/sh\nprintf 'name: f\\nbody:\\n'\nkill -SEGV $$\n";
  const { stdout } = await folderOf(t, { "a.mir": FRESH, llc }).mirlit("--llc=./llc", "a.mir");
  assert.match(stdout, /^FAIL/m);
  assert.doesNotMatch(stdout, /regenerate/);
});
