// Trees of other releases, and the llvm-tblgen that a user may name.
import assert from "node:assert/strict";
import { test } from "node:test";
import { folderOf, mirFunction } from "../../update-scripts/update.testkit.ts";
import { TOY_TARGET } from "../rules/import/import.testkit.ts";

const pattern = (node, result = "BIN") => `def : Pat<(${node} GPR:$a, GPR:$b), (${result} GPR:$a, GPR:$b)>;\n`;
const TARGET = ["-mtriple=toy", "-target-td=Toy.td", "-Iinclude"];

/** Its headers only state the release. The classes come from the built-in prelude. */
function treeOf(t, release, td, files = {}) {
  return folderOf(t, {
    "include/llvm/Target/GenericOpcodes.td": "",
    "include/llvm/Config/llvm-config.h": `#define LLVM_VERSION_MAJOR ${release}\n`,
    "Toy.td": `${TOY_TARGET}\n${td}`,
    ...files,
  });
}

const banked = (...lines) =>
  mirFunction("f", ["%0:main(s32) = COPY $w0", ...lines, "$w0 = COPY %1"]).replace(
    "body",
    "legalized: true\nregBankSelected: true\nbody",
  );

test("an opcode, a flag and a key that no release has are carried through", async (t) => {
  const td = `def G_NOVEL : GenericInstruction { let OutOperandList = (outs type0:$d); let InOperandList = (ins type0:$a); }
    def novel : SDNode<"ISD::NOVEL", SDTIntUnaryOp>; def : GINodeEquiv<G_NOVEL, novel>;
    def : Pat<(novel GPR:$a), (UN GPR:$a)>;`;
  const mir = banked("%1:main(s32) = nsw wondrous G_NOVEL %0").replace("body", "isNovel: { depth: 0x10 }\nbody");
  const tree = treeOf(t, 24, td, { "a.mir": mir });
  const llc = (pass) => tree.mirlit("llc", ...TARGET, `-run-pass=${pass}`, "-verify-machineinstrs", "a.mir", "-o", "-");

  const read = await llc("none");
  assert.match(read.stdout, /^isNovel: +\{ depth: 0x10 \}$[^]*= nsw wondrous G_NOVEL %0$/m);
  assert.deepEqual(read.stderr.match(/warning: .*?(?=,|$)/gm), [
    "warning: this is LLVM 24",
    "warning: unknown key 'isNovel' is carried through",
    "warning: unknown instruction flag 'wondrous' is carried through",
  ]);
  assert.match((await llc("instruction-select")).stdout, /^isNovel:[^]*= nsw wondrous UN %0$/m);
  assert.match((await tree.mirlit("rules", ...TARGET)).stdout, /G_NOVEL => UN\n +verdict +covered/);
  const compared = await tree.mirlit("equiv", ...TARGET, "a.mir", "a.mir");
  assert.deepEqual([compared.status, compared.stdout], [3, "UNKNOWN: f: the flag 'wondrous' has no meaning yet\n"]);
});

test("an error on an unknown release says so, and -llvm-version names a known one", async (t) => {
  const tree = treeOf(t, 24, "defvar x = !novel(1);");
  assert.match(
    (await tree.mirlit("rules", ...TARGET)).stderr,
    /Toy.td:2:12: error: unknown operator[^]*note: this is LLVM 24/,
  );
  assert.doesNotMatch((await tree.mirlit("rules", ...TARGET, "-llvm-version=23")).stderr, /LLVM 24/);
  tree.write("Toy.td", TOY_TARGET);
  tree.write("a.mir", mirFunction("f", ["$w0 = COPY novel(3)"]));
  assert.match(
    (await tree.mirlit("llc", ...TARGET, "-run-pass=none", "a.mir")).stderr,
    /error: a.mir:5:[^]*note: this is LLVM 24/,
  );
});

test("a tree that states no version is dated by its newest generic opcode", async (t) => {
  for (const [release, opcodes] of [
    [18, "def G_PREFETCH : GenericInstruction;"],
    [19, "def G_PREFETCH : GenericInstruction;\ndef G_SPLAT_VECTOR: GenericInstruction;"],
  ]) {
    const tree = folderOf(t, { "include/llvm/Target/GenericOpcodes.td": opcodes, "Toy.td": TOY_TARGET });
    assert.equal(JSON.parse((await tree.mirlit("rules", ...TARGET, "--format=json")).stdout).release, release);
  }
});

test("the tree's own predicate code decides, whatever its fragment is called", async (t) => {
  const fragment = (
    code,
  ) => `def add_and_or_is_add : PatFrags<(ops node:$a, node:$b), [(add node:$a, node:$b), (or node:$a, node:$b)], [{ return false; }]> {
    let GISelPredicateCode = [{ ${code} }]; }
    ${pattern("add_and_or_is_add")} def OR : I<(outs GPR:$d), (ins GPR:$a, GPR:$b), [(set GPR:$d, (or GPR:$a, GPR:$b))]>;`;
  for (const [release, code, expected] of [
    [20, "return MI.getOpcode() == TargetOpcode::G_ADD;", "= OR %0"],
    [21, "return mi_match(MI, MRI, m_GAddLike(m_Reg(), m_Reg()));", "= disjoint BIN %0"],
    [
      19,
      "auto &R = MI.getParent()->getParent()->getRegInfo(); return R.hasOneNonDBGUse(MI.getOperand(0).getReg());",
      "= BIN %0",
    ],
    [21, "return isa<GLoad>(MI);", "= disjoint OR %0"],
  ]) {
    const tree = treeOf(t, release, fragment(code), { "a.mir": banked("%1:main(s32) = disjoint G_OR %0, %0") });
    const { stdout, stderr } = await tree.mirlit("llc", ...TARGET, "-run-pass=instruction-select", "a.mir", "-o", "-");
    assert.ok(stdout.includes(expected), `${code}\n${stdout}${stderr}`);
  }
});

test("a target that is built with typed types has typed rules and tests, and SUBREG_TO_REG of 23 loses its immediate", async (t) => {
  const td = `${pattern("add")} def FBank : RegisterBank<"fp", [FPR]>;
    def FUN : I<(outs FPR:$d), (ins FPR:$a), [(set FPR:$d, (fneg FPR:$a))]>;
    def : Pat<(i64 (anyext GPR:$a)), (SUBREG_TO_REG (i64 0), GPR:$a, low)>;`;
  const tree = treeOf(t, 23, td, {
    "CMakeLists.txt": "tablegen(LLVM ToyGenGlobalISel.inc -gen-global-isel -gisel-extended-llt)\n",
    "a.mir": banked("%1:main(f32) = G_ADD %0, %0").replace("(s32)", "(f32)"),
  });
  const { status, stderr } = await tree.mirlit(
    "update-testgen",
    ...TARGET.slice(1),
    "x-testgend.mir",
    "builtin",
    "toy",
  );
  assert.equal(status, 0, stderr);
  const selected = tree.read("x-selected.mir");
  assert.match(selected, /main\(i32\) = G_ADD/);
  assert.match(selected, /fp\(f32\) = G_FNEG/);
  assert.match(selected, /= SUBREG_TO_REG \[\[DEF\]\], %subreg.low/);
  assert.equal((await tree.mirlit(...TARGET.slice(1), "x-testgend.mir", "x-selected.mir")).status, 0);
  assert.match((await tree.mirlit("llc", ...TARGET, "-run-pass=instruction-select", "a.mir")).stderr, /cannot select/);
});

/** As LLVM 17 writes a rule. */
const entry = (id, opcode, built, extra = "") => `
    GIM_Try, /*On fail goto*//*Label 0*/ 133, // Rule ID ${id} //
      GIM_CheckNumOperands, /*MI*/0, /*Expected*/3,
      GIM_CheckOpcode, /*MI*/0, TargetOpcode::${opcode},${extra}
${[0, 1, 2]
  .map(
    (at) => `      GIM_CheckType, /*MI*/0, /*Op*/${at}, /*Type*/GILLT_s32,
      GIM_CheckRegBankForClass, /*MI*/0, /*Op*/${at}, /*RC*/Toy::GPRRegClassID,`,
  )
  .join("\n")}
      // (${opcode}:{ *:[i32] } GPR:$a, GPR:$b)  =>  (${built} GPR:$a, GPR:$b)
      GIR_MutateOpcode, /*InsnID*/0, /*RecycleInsnID*/0, /*Opcode*/Toy::${built},
      GIR_ConstrainSelectedInstOperands, /*InsnID*/0,
      GIR_Done,`;

const tblgenOf = (...entries) =>
  `#!/bin/sh\necho "$@" >>"$0.calls"\ncat <<'END'\n  constexpr static int64_t MatchTable0[] = {${entries.join("")}\n    GIM_Reject,\n  };\nEND\n`;

const THREE = `def ALT : I<(outs GPR:$d), (ins GPR:$a, GPR:$b)>;\n${pattern("add")}${pattern("add", "ALT")}${pattern("mul")}`;

test("llvm-tblgen decides the set, the order and the IDs, and is asked once until it changes", async (t) => {
  const tree = treeOf(t, 24, THREE, {
    "build/bin/llvm-tblgen": tblgenOf(entry(7, "G_ADD", "ALT"), entry(5, "G_ADD", "BIN")),
    "a.mir": banked("%1:main(s32) = G_ADD %0, %0"),
  });
  const listed = await tree.mirlit("rules", ...TARGET, "--tblgen=build/bin/llvm-tblgen", "--format=tsv");
  assert.deepEqual([listed.stdout, listed.stderr], ["id\tmatches\temits\n7\tG_ADD\tALT\n5\tG_ADD\tBIN\n", ""]);
  const text = await tree.mirlit("rules", ...TARGET, "--build-dir=build", "--fail-on=tblgen");
  assert.equal(text.status, 0);
  assert.match(text.stdout, /Toy.td:5: skipped\n.*mul[^]*llvm-tblgen does not import it[^]*mirlit lacks: 0/);
  const selected = await tree.mirlit(
    "llc",
    ...TARGET,
    "--build-dir=build",
    "-run-pass=instruction-select",
    "a.mir",
    "-o",
    "-",
  );
  assert.match(selected.stdout, /= ALT %0, %0/);
  assert.match(
    tree.read("build/bin/llvm-tblgen.calls"),
    /^-gen-global-isel -optimize-match-table=false -I .*Toy.td\n$/,
  );

  tree.write("build/bin/llvm-tblgen", tblgenOf(entry(5, "G_ADD", "BIN")));
  const { stdout } = await tree.mirlit("rules", ...TARGET, "--build-dir=build", "--format=tsv");
  assert.equal(stdout, "id\tmatches\temits\n5\tG_ADD\tBIN\n");
});

test("a rule that mirlit lacks or has otherwise is listed, and draws a warning wherever rules are used", async (t) => {
  const td = `${pattern("add")}${pattern("mul")}def odd : SDNode<"ISD::ODD", SDTIntBinOp>;\n${pattern("odd")}`;
  const novel = "\n      GIM_CheckNovelty, /*MI*/0,";
  const tree = treeOf(t, 21, td, {
    tblgen: tblgenOf(entry(0, "G_ADD", "BIN"), entry(1, "G_MUL", "BIN", novel), entry(2, "G_SUB", "BIN")),
    "a.mir": banked("%1:main(s32) = G_ADD %0, %0"),
  });
  const { status, stdout } = await tree.mirlit(
    "rules",
    ...TARGET,
    "--tblgen=./tblgen",
    "--show=tblgen",
    "--fail-on=tblgen",
  );
  assert.equal(status, 1);
  assert.match(stdout, /^Toy.td:3: different \(id 1\)\n.*G_MUL:i32.*\n.*llvm-tblgen has 'CheckNovelty 0'/m);
  assert.match(stdout, /^Toy.td:5: lacking \(id 2\)\n.*\n.*odd has no generic opcode/m);
  const json = JSON.parse((await tree.mirlit("rules", ...TARGET, "--tblgen=./tblgen", "--format=json")).stdout);
  assert.deepEqual([json.summary.tblgen, json.discrepancies.length], [{ lacking: 1, different: 1 }, 2]);
  const selected = await tree.mirlit(
    "llc",
    ...TARGET,
    "--tblgen=./tblgen",
    "-run-pass=instruction-select",
    "a.mir",
    "-o",
    "-",
  );
  assert.equal(selected.stderr.match(/warning: mirlit lacks 2 of llvm-tblgen's rules/g).length, 1);
});

test("an llvm-tblgen that cannot be asked is an error", async (t) => {
  const tree = treeOf(t, 21, THREE, {
    fails: "#!/bin/sh\necho 'Toy.td:1:1: error: no' >&2; exit 1\n",
    silent: "#!/bin/sh\n",
  });
  for (const [args, message] of [
    [[...TARGET, "--tblgen=./none"], /there is no program '.\/none'/],
    [[...TARGET, "--tblgen=./fails"], /fails on .*exit status 1[^]*Toy.td:1:1: error: no/],
    [[...TARGET, "--tblgen=./silent"], /prints no match table/],
    [[...TARGET.slice(0, 2), "--tblgen=./silent"], /needs LLVM's own headers/],
    [["-mtriple=aarch64", "--tblgen=./silent"], /a target from -llvm-src or -target-td/],
    [[...TARGET, "--fail-on=tblgen"], /needs --tblgen=PATH/],
  ]) {
    const { status, stderr } = await tree.mirlit("rules", ...args);
    assert.equal(status, 1);
    assert.match(stderr, message);
  }
});
