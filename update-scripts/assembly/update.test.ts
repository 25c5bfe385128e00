import assert from "node:assert/strict";
import { test } from "node:test";
import { FRESH, folderOf, NO_TERMINAL, onTerminal } from "../update.testkit.ts";
import { block, checked, irFunction, NOTE, RUN, runLine, suiteOf, TWO_RUNS, UNUSED } from "./assembly.testkit.ts";

/** Updates a.ll, expects that text, and then a test that passes and is up to date. */
async function expectUpdate(t, before, after, ...args) {
  const suite = suiteOf(t, { "a.ll": before });
  const { status, stderr } = await suite.update(...args, "a.ll");
  assert.equal(suite.read("a.ll"), after);
  assert.equal(status, 0, stderr);
  assert.equal((await suite.update("--check", "a.ll")).status, 0);
  assert.equal((await suite.mirlit("a.ll")).status, 0);
  return stderr;
}

test("a new test's RUN lines pick the updater, and its checks follow the comments at the top of a function", async (t) => {
  const after = `${NOTE} UTC_ARGS: --version 5\n${RUN}${irFunction("f", ["ret"], `; Why.\n${block("f", ["ret"])}`)}`;
  await expectUpdate(t, RUN + irFunction("f", ["ret"], "\n; Why.\n"), after);
});

test("RUN lines share a prefix where they agree, and a prefix with no check is listed", async (t) => {
  const differing = ["a: nop", "ret"];
  const blocks = `${block("g", ["nop", "ret"], "A")};\n${block("g", ["ret"], "B")}`;
  const start = `${NOTE}\n${TWO_RUNS}`;
  await expectUpdate(
    t,
    start + irFunction("f", ["ret"]) + irFunction("g", differing),
    start + checked("f", ["ret"]) + irFunction("g", differing, blocks),
  );
  const listed = `${start}${checked("f", ["ret"])}${UNUSED}\n; A: {{.*}}\n; B: {{.*}}\n`;
  await expectUpdate(t, start + irFunction("f", ["ret"]), listed);
  await expectUpdate(
    t,
    listed.replace("\n  ret", "\n  a: nop$&").replaceAll(/@f|f:/g, (each) => each.replace("f", "g")),
    `${start}${irFunction("g", differing, blocks)}${UNUSED}\n; CHECK: {{.*}}\n`,
  );
});

test("no RUN line gets two blocks, whatever the order of its prefixes", async (t) => {
  const start = `${NOTE}\n${runLine("", "A,CHECK")}${RUN}`;
  await expectUpdate(t, start + irFunction("f", ["ret"]), `${start}${checked("f", ["ret"])}${UNUSED}\n; A: {{.*}}\n`);
});

test("commands before llc make its input, and their failure is reported", async (t) => {
  const start = `${NOTE}\n; RUN: sed s/OP/add/ %s | cat | llc -mtriple=riscv64 | FileCheck %s\n`;
  await expectUpdate(t, start + irFunction("f", ["OP"]), start + irFunction("f", ["OP"], block("f", ["add"])));
  const suite = suiteOf(t, { "a.ll": start.replace("cat", "false") + checked("f", ["ret"]) });
  const { status, stderr } = await suite.update("a.ll");
  assert.match(stderr, /a.ll:2:3: error: false exited with status 1/);
  assert.equal(status, 1);
});

test("filters go into the header, and later updates apply them", async (t) => {
  const lines = ["add a0", "sub a1", "add a2", "ret"];
  const after = `${NOTE} UTC_ARGS: --filter-out "a2" --filter "add|ret"\n${RUN}${irFunction("f", lines, "; CHECK-LABEL: f:\n; CHECK:    add a0\n; CHECK:    ret\n")}`;
  await expectUpdate(t, `${NOTE}\n${RUN}${checked("f", lines)}`, after, "--filter-out=a2", "--filter=add|ret");
  const cut = `${NOTE} UTC_ARGS: --filter-out-after "sub"\n${RUN}`;
  await expectUpdate(t, cut + irFunction("f", lines), cut + irFunction("f", lines, block("f", lines.slice(0, 2))));
});

test("lines between --disable and --enable stay as they are", async (t) => {
  const disabled = `; UTC_ARGS: --disable\n${irFunction("g", ["nop"], "; CHECK: nop\n;\n")}; UTC_ARGS: --enable\n`;
  const within = "; UTC_ARGS: --disable\n; CHECK-NOT: nop\n; UTC_ARGS: --enable\n";
  const text = (checks) => `${NOTE}\n${RUN}${disabled}${irFunction("f", ["ret"], checks + within)}`;
  await expectUpdate(t, text(block("f", ["old"])), text(block("f", ["ret"])));
});

test("X86's checks hide offsets and constants, as its options say", async (t) => {
  const lines = [
    "movl 8(%rsp), %eax",
    "movq %rax, -8(%rbp) # 8-byte Spill",
    "addq g(%rip), %rax",
    "pshufd $27, .LCPI0_1, %xmm0 # xmm0 = mem[3,2]",
  ];
  const spill = "movq %rax, {{[-0-9]+}}(%r{{[sb]}}p) # 8-byte Spill";
  const run = RUN.replace("riscv64", "x86_64");
  const before = `${NOTE}\n${run}${irFunction("f", lines)}`;
  const usual = ["movl {{[0-9]+}}(%rsp), %eax", spill, lines[2], "pshufd {{.*#+}} xmm0 = mem[3,2]"];
  await expectUpdate(t, before, `${NOTE}\n${run}${irFunction("f", lines, block("f", usual))}`);
  const options = ["--no_x86_scrub_sp", "--x86_scrub_rip", "--no_x86_scrub_mem_shuffle"];
  const other = [
    lines[0],
    spill,
    "addq {{.*}}(%rip), %rax",
    String.raw`pshufd $27, {{\.?LCPI[0-9]+_[0-9]+}}, %xmm0 # xmm0 = mem[3,2]`,
  ];
  await expectUpdate(
    t,
    before,
    `${NOTE} UTC_ARGS: ${options.join(" ")}\n${run}${irFunction("f", lines, block("f", other))}`,
    ...options.toReversed(),
  );

  const start = `${NOTE}\n${TWO_RUNS.replaceAll("riscv64", "i686").replace(/ --check.*/g, "")}`;
  const returns = ["a: retl", "b: retq"];
  await expectUpdate(
    t,
    start + irFunction("f", returns),
    start + irFunction("f", returns, block("f", ["ret{{[l|q]}}"])),
  );
});

test("llc's own braces stay text, and the numbers of -asm-show-inst become variables", async (t) => {
  const lines = ["a {{.*}}", "b # <MCInst #77 B", "c # <MCOperand Reg:5>", "d # <MCInst #77 B"];
  const patterns = [
    String.raw`a {{\{\{}}.*}}`,
    "b # <MCInst #[[#MCINST1:]] B",
    "c # <MCOperand Reg:[[#MCREG1:]]>",
    "d # <MCInst #[[#MCINST1]] B",
  ];
  await expectUpdate(
    t,
    `${NOTE}\n${RUN}${irFunction("f", lines)}`,
    `${NOTE}\n${RUN}${irFunction("f", lines, block("f", patterns))}`,
  );
});

test("--include-generated-funcs puts all checks at the end, and follows the functions that come and go", async (t) => {
  const start = `${NOTE} UTC_ARGS: --include-generated-funcs\n${RUN}`;
  const text = (made, checksFor = made) =>
    `${start}${irFunction("f", [`outline ${made}`])}${block("f", [`outline ${checksFor}`])};\n${block(checksFor, ["ret"])}`;
  await expectUpdate(t, `${NOTE}\n${RUN}${checked("f", ["outline g"])}`, text("g"), "--include-generated-funcs");
  await expectUpdate(t, text("h", "g"), text("h"));
  const [f, g] = [irFunction("f", ["nop"]), irFunction("g", ["ret"])];
  await expectUpdate(
    t,
    start + f + block("f", ["nop"]) + g,
    `${start}${f}${g}${block("f", ["nop"])};\n${block("g", ["ret"])}`,
  );

  const shared = `${start.replace(RUN, TWO_RUNS)}${irFunction("f", ["a: nop"])}${irFunction("g", ["ret"])}`;
  await expectUpdate(
    t,
    shared,
    `${shared}${block("f", ["nop"], "A")};\n${block("f", [], "B")};\n${block("g", ["ret"])}`,
  );
});

test("--function takes one function, and keeps the list of unused prefixes true", async (t) => {
  const start = `${NOTE}\n${TWO_RUNS}`;
  const stale = irFunction("g", ["ret"], block("g", ["old"]));
  const suite = suiteOf(t, {
    "a.ll": `${start}${irFunction("f", ["a: nop"], block("f", []))}${stale}${UNUSED}\n; A: {{.*}}\n; B: {{.*}}\n`,
  });
  assert.equal((await suite.update("--function=f", "a.ll")).status, 0);
  assert.equal(
    suite.read("a.ll"),
    start + irFunction("f", ["a: nop"], `${block("f", ["nop"], "A")};\n${block("f", [], "B")}`) + stale,
  );
});

test("--check and --diff change nothing", async (t) => {
  const stale = `${NOTE}\n${RUN}${irFunction("f", ["ret"], block("f", ["old"]))}`;
  const suite = suiteOf(t, { "a.ll": stale });
  const check = await suite.update("--check", ".");
  assert.deepEqual([check.status, check.stdout], [1, "stale: a.ll\n"]);
  assert.match((await suite.update("--diff", ".")).stdout, /^-; CHECK-NEXT: {4}old\n\+; CHECK-NEXT: {4}ret$/m);
  assert.match((await suite.update("--verify", ".")).stderr, /--verify decided none of the functions/);
  assert.equal(suite.read("a.ll"), stale);
});

test("--review asks about each function", { skip: NO_TERMINAL }, async (t) => {
  const stale = (name) => irFunction(name, ["ret"], block(name, ["old"]));
  const suite = suiteOf(t, { "a.ll": `${NOTE}\n${RUN}${stale("f")}${stale("g")}` });
  const terminal = onTerminal(t, suite.cwd, ["update", "--review", "a.ll"]);
  for (const key of "sa") {
    await terminal.readTo("[q]uit: ");
    terminal.type(key);
  }
  assert.equal(await terminal.status(), 0);
  assert.equal(suite.read("a.ll"), `${NOTE}\n${RUN}${stale("f")}${checked("g", ["ret"])}`);
});

test("one mirlit --update mends both kinds of test, and names a third script's", async (t) => {
  const assembly = `${NOTE}\n${TWO_RUNS}${checked("f", ["add a0", "ret"])}${UNUSED}\n; A: {{.*}}\n; B: {{.*}}\n`;
  const mir = FRESH.replace("RUN: llc", "RUN: mirlit llc");
  const suite = suiteOf(t, {
    "a.ll": assembly.replace(/^(; (?:CHECK|A|B)[-A-Z]*:).*/gm, "$1 spoiled"),
    "b.mir": mir.replace(/(; CHECK.*) (COPY|f)\b/g, "$1 X$2"),
  });
  const before = await suite.mirlit(".");
  assert.deepEqual(before.stdout.match(/(?<=regenerate: mirlit update ).*/g).sort(), ["a.ll", "b.mir"]);
  assert.equal((await suite.mirlit("--update", ".")).status, 0);
  assert.deepEqual([suite.read("a.ll"), suite.read("b.mir")], [assembly, mir]);

  const foreign = `${NOTE.replace("_llc", "")}\n; RUN: false\n`;
  suite.write("c.ll", foreign);
  const named = /^left alone: c.ll, which utils\/update_test_checks.py generated$/m;
  const { stderr } = await suite.update(".");
  assert.match(stderr, named);
  assert.match(stderr, /^2 up to date, 1 left alone$/m);
  assert.match((await suite.mirlit("--update", ".")).stderr, named);
  assert.equal(suite.read("c.ll"), foreign);
});

test("the summary counts how functions changed, and lists those that grew the most", async (t) => {
  const cases = {
    grows: [["ret"], ["nop", "ret"]],
    grows_more: [["ret"], ["nop", "nop", ".cfi_offset 1", "nop", "ret"]],
    shrinks: [["nop", "ret"], ["ret"]],
    renames: [
      ["add a1, a0", "mv a0, a1"],
      ["add t1, a0", "mv a0, t1"],
    ],
    merges: [["add a1, a0"], ["add a0, a0"]],
    changes_class: [["mv a1, a0"], ["mv fa1, a0"]],
    stays: [["ret"], ["ret"]],
  };
  const functions = Object.entries(cases).map(([name, [old, now]]) => irFunction(name, now, block(name, old)));
  const { stderr } = await suiteOf(t, { "a.ll": `${NOTE}\n${RUN}${functions.join("")}` }).update(".");
  const summary = `6 functions changed: 1 shorter, 2 longer, 1 only renamed registers, 2 changed otherwise
Grew the most, in instructions:
  +3 (1 to 4) a.ll: grows_more, under CHECK
  +1 (1 to 2) a.ll: grows, under CHECK
1 updated
`;
  assert.equal(stderr.slice(stderr.indexOf("6 functions")), summary);
});

test("a target's hooks say how its assembly is cut", async (t) => {
  const start = `${NOTE}\n${RUN.replace("riscv64", "toy")}`;
  const lines = ["enter", "load 12", "leave"];
  const files = { "a.ll": start + irFunction("f", lines) };
  assert.match((await suiteOf(t, files).update("a.ll")).stderr, /a.ll:2:3: warning: not updated: .* assembly of 'toy'/);

  const hooks = String.raw`export const assembly = { skip: /cfi/g, trailer: /leave/, scrubs: [{ find: /(load) \d+/, put: "$1 {{[0-9]+}}" }] };`;
  const suite = suiteOf(t, { ...files, "toy.mjs": hooks }, { targets: { toy: { hooks: "toy.mjs" } } });
  await suite.update("a.ll");
  assert.equal(suite.read("a.ll"), start + irFunction("f", lines, block("f", ["enter", "load {{[0-9]+}}"])));
  suite.write("a.ll", suite.read("a.ll").replace("  enter", "  nop"));
  const again = await suite.update("--strict", "a.ll");
  assert.equal(again.status, 0, again.stderr);

  suite.write("toy.mjs", 'export const assembly = {\n  end: "leave" };');
  assert.match((await suite.update("a.ll")).stderr, /toy.mjs:2:3: error: assembly.end must be a regular expression/);
});

test("--force-update follows the RUN lines where none fits the header", async (t) => {
  const suite = suiteOf(t, { "a.ll": `${NOTE.replace("_llc", "_mir")}\n${RUN}${irFunction("f", ["ret"])}` });
  assert.match((await suite.update("a.ll")).stderr, /llc printed no MIR function/);
  await suite.update("--force-update", "a.ll");
  assert.equal(suite.read("a.ll"), `${NOTE}\n${RUN}${checked("f", ["ret"])}`);
});

test("the built-in llc leaves an assembly test alone", async (t) => {
  const { status, stderr } = await folderOf(t, { "a.ll": `${NOTE}\n${RUN}${checked("f", ["ret"])}` }).mirlit(
    "update",
    ".",
  );
  assert.match(stderr, /a.ll:2:3: warning: not updated: the built-in llc prints no assembly/);
  assert.equal(status, 0);
});

test("from LLVM 22, a RUN line that stops llc early gets MIR checks", async (t) => {
  const mir = String.raw`printf -- '---\nname: f\nbody: |\n  bb.0:\n    %%0:gpr = COPY $x10\n...\n'`;
  const start = `${NOTE}\n${RUN}${runLine("-stop-after=x ", "MIR")}`;
  const suite = suiteOf(
    t,
    {
      "a.ll": start + irFunction("f", ["ret"]),
      llc: `#!/bin/sh\ncase "$*" in *stop*) ${mir};; *) exec ./llc.cjs "$@";; esac\n`,
    },
    { llc: "./llc", llvmVersion: 22 },
  );
  const expected =
    start +
    irFunction(
      "f",
      ["ret"],
      `${block("f", ["ret"])}; MIR-LABEL: name: f\n; MIR: bb.0:\n; MIR-NEXT:   [[COPY:%[0-9]+]]:gpr = COPY $x10\n`,
    );
  assert.equal((await suite.update("a.ll")).status, 0);
  assert.equal(suite.read("a.ll"), expected);
  suite.write("a.ll", expected.replace("COPY $x10", "COPY $x11"));
  assert.equal((await suite.update("--strict", "a.ll")).status, 0);
  assert.equal(suite.read("a.ll"), expected);
});
