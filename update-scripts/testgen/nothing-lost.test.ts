import assert from "node:assert/strict";
import { test } from "node:test";
import { toyOf, toyTd } from "../../passes/instruction-select-testgen/testgen.testkit.ts";
import { render } from "../../support/diagnostics.ts";
import { SourceFile } from "../../support/source.ts";
import { mirFunction } from "../update.testkit.ts";
import { handWrittenInSelected } from "./hand-written.ts";

const binary = (operator) => `def : Pat<(${operator} GPR:$a, GPR:$b), (BIN GPR:$a, GPR:$b)>;\n`;
const PATTERNS = binary("add") + binary("mul");
const CONFIG = (llc, more = {}) => JSON.stringify({ llc, targets: { toy: { td: "toy.td", ...more } } });
const FILES = ["toy-testgend.mir", "toy-selected.mir"];

/** `fault` is shell code that may read `$input`. */
const fakeLlc = (fault = "") => `#!/bin/sh
for arg; do case $arg in *.mir) exec <"$arg";; esac; done
input=$(grep -v '^ *[;#]')
${fault}
printf '%s\\n' "$input" | sed -e s/G_// -e 's/^$/  /'
`;

const waysWith = (llc) => [
  ["update-testgen", FILES[0], llc, "toy"],
  ["update", "."],
  ["--update", "-j1", "."],
];

async function pairOf(t, llc = "builtin", patterns = PATTERNS) {
  const toy = toyOf(t, patterns, { llc: fakeLlc(), "mirlit.config.json": CONFIG(llc) });
  assert.equal((await toy.run(waysWith(llc)[0])).status, 0);
  const run = async (args) => {
    const result = await toy.run(args);
    return { ...result, stderr: result.warnings.map((each) => render(each)).join("") + result.stderr };
  };
  return { ...toy, run, texts: () => FILES.map((name) => toy.read(name)) };
}

for (const [fault, breakIt, llc] of [
  ["crashes on", (toy) => toy.write("llc", fakeLlc("case $input in *G_MUL*) kill -SEGV $$;; esac")), "./llc"],
  ["has lost the rule for", (toy) => toy.write("toy.td", toyTd(binary("add"))), "builtin"],
] as const) {
  test(`a function that llc now ${fault} stays in the pair until that is accepted`, async (t) => {
    const toy = await pairOf(t, llc);
    const before = toy.texts();
    breakIt(toy);
    for (const command of waysWith(llc)) {
      const { status, stdout, stderr } = await toy.run(command);
      assert.match(stdout, /^no longer selects: test_rule1_id1: (llc crashed|cannot select)/m);
      assert.match(stderr, /--accept-regressions/);
      assert.deepEqual([status, toy.texts()], [1, before]);
    }
    assert.doesNotMatch((await toy.run(["toy-selected.mir"])).stdout, /regenerate/);
    for (const command of waysWith(llc)) {
      for (const [index, name] of FILES.entries()) toy.write(name, before[index]);
      const { status, stdout } = await toy.run([...command, "--accept-regressions"]);
      assert.equal(status, 0);
      assert.match(stdout, /^removed: test_rule1_id1: \(mul/m);
      assert.doesNotMatch(toy.read(FILES[1]), /G_MUL/);
    }
    assert.equal((await toy.run(["update", "--check", "."])).status, 0);
  });
}

test("each way of regenerating names its llc and what has changed", async (t) => {
  const toy = await pairOf(t);
  const before = toy.texts();
  toy.write("toy.td", toyTd(PATTERNS + binary("xor")));
  assert.match((await toy.run(["-j1", "."])).stdout, /regenerate: mirlit update toy-testgend.mir/);
  for (const command of waysWith("builtin")) {
    for (const [index, name] of FILES.entries()) toy.write(name, before[index]);
    const { status, stdout, stderr } = await toy.run(command);
    assert.match(stdout, /^added: test_rule2_id2: \(xor/m);
    assert.match(stderr, /^-- llc: built in --\n/);
    assert.equal(status, 0);
  }
});

test("what a person has added to either file stays, unless a flag drops it", async (t) => {
  const toy = await pairOf(t);
  const before = toy.texts();
  const additions = [
    [0, /^# REQUIRES.*\n/m, "# XFAIL: big-endian\n"],
    [0, /^# CHECK: body.*\n/m, "# CHECK-NOT: G_SUB\n"],
    [0, /$/, "# A remark.\n"],
    [0, /$/, "# CHECK: define void @test_mine() {\n"],
    [1, /^# Arguments.*\n/m, "# RUN: true\n"],
    [1, /^ +; CHECK-LABEL.*\n/m, "    ; CHECK: selected: true\n"],
    [1, /^ +; CHECK-NEXT.*\n/m, "    ; CHECK-NOT: G_ADD\n"],
    [1, /^ +%0.*\n/m, "    ; A remark.\n"],
    [1, /^ +%0.*\n/m, "    $r0 = COPY %0\n"],
    [1, /^# \(add.*\n/m, "# A remark.\n"],
    [1, /^legalized.*\n/m, "alignment: 4\n"],
    [1, /$/, "# CHECK-NOT: G_ADD\n"],
    [1, /$/, mirFunction("test_mine")],
  ];
  for (const [index, place, added] of additions) {
    const text = before[index].replace(place, (found) => found + added);
    toy.write(FILES[index], text);
    const { status, stderr } = await toy.run(["update", "."]);
    assert.match(stderr, new RegExp(`^${FILES[index]}:\\d+:\\d+: error: regenerating would lose`, "m"), added);
    assert.deepEqual([status, toy.read(FILES[index])], [1, text]);
    toy.write(FILES[index], before[index]);
  }
  toy.write(FILES[1], `${before[1]}# CHECK: absent\n`);
  for (const command of waysWith("builtin")) assert.equal((await toy.run(command)).status, 1);
  assert.match((await toy.run([...waysWith("builtin")[0], "--drop-hand-written"])).stderr, /drops .*: # CHECK: absent/);
  assert.deepEqual(toy.texts(), before);
});

test("a function that gains its first virtual register in selection is not taken for hand-written", () => {
  const body = ["; CHECK-LABEL: name: test_rule0_id0", "; CHECK: early-clobber %0:gpr = TRAP", "G_TRAP"];
  const document = mirFunction("test_rule0_id0", body)
    .replace("name: ", "name:            ")
    .replace("body: ", "noVRegs: false\nbody:             ");
  const file = new SourceFile("selected.mir", document);
  assert.deepEqual(handWrittenInSelected(file, new Set(), { now: [] }), []);
});

test("an llc that is slow on many tests, or slow to start, loses none", async (t) => {
  const toy = await pairOf(t, "./llc");
  const before = toy.texts();
  const run = () => toy.run(["update-testgen", "--timeout=2", FILES[0], "./llc", "toy"]);
  toy.write("llc", fakeLlc("case $input in *G_ADD*G_MUL*) sleep 600;; esac"));
  assert.deepEqual([(await run()).status, toy.texts()], [0, before]);
  toy.write("llc", fakeLlc("sleep 2.2"));
  assert.deepEqual([(await run()).status, toy.texts()], [0, before]);
});

const GUESSED = `def IsOdd : Predicate<"Subtarget->isOdd()">;
let AddedComplexity = 10, Predicates = [IsOdd] in
def : Pat<(add GPR:$a, GPR:$b), (TER GPR:$a, GPR:$b, GPR:$b)>;
`;

test("no result is written that rests on a rule that cannot be evaluated", async (t) => {
  const toy = await pairOf(t, "builtin", PATTERNS + GUESSED);
  assert.doesNotMatch(toy.read(FILES[1]), /G_ADD/);
  assert.match(toy.read(FILES[1]), /^# {3}test_\w+: it rests on a rule that mirlit cannot evaluate: .*isOdd/m);

  const body = ["%0:main(s32) = IMPLICIT_DEF", "%1:main(s32) = G_ADD %0, %0", "$noreg = PATCHABLE_RET %1"];
  const text = `# RUN: llc -mtriple=toy -run-pass=instruction-select %s -o - | FileCheck %s
${mirFunction("f", body).replace("body:", "legalized: true\nregBankSelected: true\nbody:")}`;
  toy.write("a.mir", text);
  const { status, stderr } = await toy.run(["update", "a.mir"]);
  assert.match(stderr, /warning: llc: a.mir:\d+:\d+: LLVM may select .*isOdd[^]*error: .* cannot evaluate/);
  assert.deepEqual([status, toy.read("a.mir")], [1, text]);
});

test("llc's warnings are shown once, those about hooks too", async (t) => {
  const toy = await pairOf(t, "./llc");
  toy.write("llc", fakeLlc("echo 'llc: warning: mind the gap' >&2"));
  toy.write("hooks.mjs", "export const exampels = {};");
  toy.write("mirlit.config.json", CONFIG("./llc", { hooks: "hooks.mjs" }));
  for (const command of waysWith("./llc").slice(0, 2)) {
    const { stderr } = await toy.run(command);
    assert.equal(stderr.match(/warning: llc: mind the gap/g)?.length, 1);
    assert.equal(stderr.match(/hooks.mjs:1:\d+: unknown export 'exampels'/g)?.length, 1);
  }
});
