import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, statSync } from "node:fs";
import { test } from "node:test";
import { TOY, toyOf, toyTd } from "../../passes/instruction-select-testgen/testgen.testkit.ts";
import { packagePath } from "../../support/package.ts";

const binary = (operator, result = "BIN GPR:$a, GPR:$b") => `def : Pat<(${operator} GPR:$a, GPR:$b), (${result})>;`;
const PATTERNS = ["add", "sub", "mul", "and", "or"].map((operator) => binary(operator)).join("\n");
const update = (toy, llc = "builtin", ...more) =>
  toy.run(["update-testgen", "--timeout=0", "t/toy-testgend.mir", llc, "toy", "-target-td=toy.td", ...more]);
const functionsOf = (text) => text.match(/(?<=^name: +)\w+/gm);

/** It selects by renaming each G_X to X, and goes wrong on some opcodes. */
const fakeLlc = (hangs) => `#!/bin/sh
case "$*" in *-unheard-of*) echo "llc: Unknown command line argument '-unheard-of'" >&2; exit 1;; esac
input=$(cat)
case "$input" in
  *G_MUL*) echo "LLVM ERROR: see /home/me/src/Toy.cpp RUN: false" >&2; kill -SEGV $$;;
  *${hangs}*) sleep 600;;
esac
name=$(printf '%s\\n' "$input" | awk '/^name:/ { name = $2 } /G_OR/ { print name }')
[ -z "$name" ] || echo "remark: <unknown>:0:0: cannot select: G_OR (in function: $name)" >&2
printf '%s\\n' "$input" | sed -e "s/^name: *$name\\$/&\\nfailedISel: true/" -e 's/G_ADD/BIN/; s/G_//'
`;

test("the pair passes, holds no local path, and stays as it is on a second run", async (t) => {
  const toy = toyOf(t, PATTERNS);
  assert.match(
    (await update(toy, "builtin", "-mattr", "+fast", "-testgen-until-rule=3")).stdout,
    /\n4 tests, 0 left out\n$/,
  );
  const files = ["t/toy-testgend.mir", "t/toy-selected.mir"];
  for (const file of files) assert.doesNotMatch(toy.read(file), /toy\.td|mirlit-update-/);
  assert.match(toy.read(files[0]), /^# REQUIRES: mirlit\n# RUN: mirlit llc /m);
  assert.match(toy.read(files[1]), /^# RUN: llc -mtriple=toy -mattr \+fast -run-pass=instruction-select /m);
  assert.match((await toy.run(["-j1", "--target-td=toy.td", "t"])).stdout, /Passed: 2/);

  const times = () => files.map((file) => statSync(toy.path(file)).mtimeMs);
  const before = times();
  const script = packagePath("update-scripts/update_instruction_select_testgen_tests.sh");
  const args = [files[0], "builtin", "toy", "-target-td=toy.td", "-mattr", "+fast", "-testgen-until-rule=3"];
  const output = execFileSync(script, args, { cwd: toy.cwd, env: { ...process.env, MIRLIT_CACHE: toy.path("cache") } });
  assert.match(output.toString(), /^up to date: .*\nup to date: /);
  assert.deepEqual(times(), before);
});

test("after an edit both files fail, mirlit update finds them stale, and a rerun says what changed", async (t) => {
  const toy = toyOf(t, [binary("add"), binary("sub"), binary("mul"), binary("xor")].join("\n"));
  await update(toy);
  toy.write(
    "toy.td",
    toyTd(
      [
        binary("and"),
        binary("add"),
        binary("sub", "BIN GPR:$b, GPR:$a"),
        binary("xor", "TER GPR:$a, GPR:$b, GPR:$b"),
      ].join("\n"),
    ),
  );
  assert.match((await toy.run(["-j1", "--target-td=toy.td", "t"])).stdout, /Failed: 2/);
  const checked = await toy.run(["update", "--check", "--accept-regressions", "--target-td=toy.td", "t"]);
  assert.equal(checked.status, 1);
  assert.match(checked.stdout, /\nstale: t\/toy-testgend.mir\nstale: t\/toy-selected.mir\n$/);

  const lines = (await update(toy, "builtin", "--accept-regressions")).stdout
    .split("\n")
    .map((line) => line.replace(/: test_\w+: \((\w+).*=>/, " $1:"));
  assert.deepEqual(lines.slice(0, -5), [
    "removed mul: BIN",
    "added and: BIN",
    "selects differently sub: BIN, with other operands",
    "selects differently xor: TER, was BIN",
  ]);
});

test("tests that crash or hang llc, or that it cannot select, are left out with the reason", async (t) => {
  const toy = toyOf(t, PATTERNS, { llc: fakeLlc("G_AND") });
  const { status, stderr } = await toy.run([
    "update-testgen",
    "--timeout=2",
    "toy-testgend.mir",
    "./llc",
    "toy",
    "-target-td=toy.td",
    "-own-flag",
  ]);
  assert.equal(status, 0, stderr);
  const selected = toy.read("toy-selected.mir");
  assert.deepEqual(functionsOf(selected), ["test_rule0_id0", "test_rule4_id1"]);
  assert.deepEqual(selected.match(/^# {3}test.*/gm), [
    "#   test_rule1_id3: llc did not end within 2 s (--timeout sets this limit)",
    "#   test_rule2_id2: llc crashed (SIGSEGV): LLVM ERROR: see Toy.cpp RUN : false",
    "#   test_rule3_id4: cannot select: G_OR",
  ]);
  assert.match(selected, /RUN: llc -mtriple=toy -own-flag/);
  assert.match((await toy.run(["--target-td=toy.td", "toy-testgend.mir"])).stdout, /Passed: 1/);
});

test("the target and its examples may come from the suite's config", async (t) => {
  const toy = toyOf(t, binary("add"), {
    "hooks.mjs": "export const examples = { canCopy: () => false };",
    "mirlit.config.json": '{ "targets": { "toy": { "td": "toy.td", "hooks": "hooks.mjs" } } }',
  });
  assert.equal((await toy.run(["update-testgen", "new/toy-testgend.mir", "builtin", "toy"])).status, 0);
  assert.match(toy.read("new/toy-selected.mir"), /= IMPLICIT_DEF/);
  assert.equal((await toy.run(["update", "--check", "new"])).status, 0);
});

test("rules --llc tells where that llc differs", async (t) => {
  const toy = toyOf(t, PATTERNS, { llc: fakeLlc("nothing") });
  const outcomes = (await toy.rules("--llc=./llc", "--timeout=0")).map(({ llc }) => llc.outcome);
  assert.deepEqual(outcomes, ["agrees", "selects otherwise", "crashes", "selects otherwise", "cannot select"]);
  const failed = await toy.run(["rules", ...TOY, "--llc=./llc", "--opcode=G_SUB", "--fail-on=llc"]);
  assert.equal(failed.status, 1);
  assert.match(failed.stdout, /llc +selects otherwise: SUB\n/);
});

test("nothing is written for an llc that never works, a wrong name, or a file of someone else's", async (t) => {
  const toy = toyOf(t, PATTERNS, { llc: fakeLlc("G_"), "mine-selected.mir": "# RUN: true\n" });
  const refusalOf = async (...args) => {
    const { status, stderr } = await toy.run(["update-testgen", ...args, "-target-td=toy.td"]);
    assert.equal(status, 1);
    return stderr;
  };
  assert.match(
    await refusalOf("t/a-testgend.mir", "./llc", "toy", "-unheard-of"),
    /on a file with no test\n.*\n.*Unknown command/,
  );
  assert.match(await refusalOf("t/a-testgend.mir", "./absent", "toy"), /there is no program '.\/absent'/);
  assert.match(await refusalOf("t/a.mir", "builtin", "toy"), /must end with '-testgend.mir'/);
  assert.match(
    await refusalOf("mine-testgend.mir", "builtin", "toy"),
    /mine-selected.mir:1:1: error: update-testgen did not write/,
  );
  assert.equal(existsSync(toy.path("t")), false);
  assert.deepEqual(
    readdirSync(toy.cwd).filter((name) => name.endsWith(".mir")),
    ["mine-selected.mir"],
  );
});
