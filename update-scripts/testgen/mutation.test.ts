// The pair in lit-tests/ must notice edits to the built-in AArch64.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { mirlit } from "../../bin/tools.ts";
import { SELECT_OPTIONS } from "../../passes/llc/select.ts";
import { capture } from "../../support/capture.ts";
import { packagePath } from "../../support/package.ts";
import { folderOf } from "../update.testkit.ts";

const SELECTED = packagePath("lit-tests/instruction-select-testgen/AArch64/sample-selected.mir");

/** Each edit of integer.td breaks the test of one operation, so a single import tries them all. */
const MUTATIONS = {
  "the result": {
    of: "mul",
    from: `(mul shape.A, shape.B), (Named<"MADD"`,
    to: `(mul shape.A, shape.B), (Named<"MSUB"`,
  },
  "the operand order": { of: "xor", from: ".Op shape.Zero, shape.Regs:$a)", to: ".Op shape.Regs:$a, shape.Zero)" },
  "the predicate of an immediate": {
    of: "lshr",
    from: `(srl shape.A, amount:$n), (Named<"UBFM"#shape.Suffix#"ri">.Op shape.Regs:$a, amount:$n,`,
    to: `(srl shape.A, imm0_15:$n), (Named<"UBFM"#shape.Suffix#"ri">.Op shape.Regs:$a, imm0_15:$n,`,
  },
  "the features": {
    of: "aarch64_crc32b",
    from: "let Predicates = [HasCRC] in",
    to: "let Predicates = [HasCRC, HasLSE] in",
  },
  "the priority": {
    of: "and",
    from: "let AddedComplexity = 6 in\ndef : Pat<(and GPR64",
    to: "let AddedComplexity = -9 in\ndef : Pat<(and GPR64",
  },
};

/** The operations of the functions whose checks fail. */
async function failures(args, env) {
  const selected = await capture(mirlit, {
    args: ["llc", "-mtriple=aarch64--", ...SELECT_OPTIONS, "-global-isel-abort=0", ...args, SELECTED],
    env,
  });
  assert.equal(selected.status, 0, selected.stderr);
  const { stderr } = await capture(mirlit, { args: ["FileCheck", SELECTED], stdin: selected.stdout });
  const lines = readFileSync(SELECTED, "utf8").split("\n");
  const names = Array.from(stderr.matchAll(/selected\.mir:(\d+):\d+: error/g), ([, line]) =>
    lines.slice(0, line).findLast((text) => text.startsWith("name:")),
  );
  return [...new Set(names.map((name) => /test_(\w+)_s\d+_/.exec(name)[1]))].sort();
}

test("a changed result, operand order, predicate, feature or priority fails the selected file", async (t) => {
  assert.deepEqual(await failures([], process.env), []);
  const folder = folderOf(t, {});
  cpSync(packagePath("config/targets/aarch64/td"), folder.path("td"), { recursive: true });
  for (const [what, { from, to }] of Object.entries(MUTATIONS)) {
    const text = folder.read("td/integer.td");
    assert.ok(text.includes(from), `integer.td no longer holds the text for ${what}`);
    folder.write(
      "td/integer.td",
      text.replace(from, () => to),
    );
  }
  const failed = await failures([`-target-td=${folder.path("td/AArch64.td")}`], { MIRLIT_CACHE: folder.path("cache") });
  assert.deepEqual(
    failed,
    Object.values(MUTATIONS)
      .map(({ of }) => of)
      .sort(),
  );
});
