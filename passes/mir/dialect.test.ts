// The MIR of other releases is read with no option, and printed as it was spelled.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { functionOf, runLlc } from "../tools/llc/llc.testkit.ts";
import { FLOAT_LAYOUTS } from "./floats.ts";
import { readRoundedFloat, spellRoundedFloat } from "./ir/rounded-float-text.ts";

async function printed(input, ...args) {
  const { status, stdout, stderr } = await runLlc(input, ["-run-pass=none", ...args]);
  assert.equal(status, 0, stderr);
  return stdout;
}

const MODULE =
  "--- |\n  @ds = external global i8\n  define void @f() { ret void }\n  !named = !{!0}\n  !0 = !{i32 1, i32 2}\n...\n";

// biome-ignore format: a table
for (const line of [
  "%1:_(p0) = nuw inbounds G_PTR_ADD %0, %9(s64)",
  "%1:_(<4 x bf16>) = G_IMPLICIT_DEF",
  "%1:_(i32) = G_LOAD %0(p0) :: (load (i32), !noalias.addrspace !0)",
  "%1:_(s64) = G_CTLZ_ZERO_POISON %9(s64)",
  "%1:_(s32) = G_FCONSTANT float f0x3F800001",
  "%1:_(s32) = G_FCONSTANT float 1.000000e-01",
  "%1:_(f16) = G_FCONSTANT half 1.000000e+00",
  "%1:_(s64) = G_FCONSTANT double -inf",
  "%1:_(s64) = G_FCONSTANT double +snan(0x1F)",
  "%1:gpr64 = SUBREG_TO_REG $w1, %subreg.sub_32",
  "%1:gpr64 = SUBREG_TO_REG 0, $w1, %subreg.sub_32",
  "KILL debug-location !DILocation(line: 4, column: 3, scope: <0x55ad1fc4ae80>)",
  "%1:_(s64) = G_BIT %9, %9, %9",
  "KILL lanemask(0x00000000000000C0)",
  "BLR $x0, deactivation-symbol @ds",
  "CFI_INSTRUCTION llvm_vector_registers $w1, $w2, 0, 32, $w3, 1, 32",
  'INLINEASM &"", sideeffect attdialect, regdef:GPR32, def %1, reguse tiedto:$0, $w1(tied-def 3), mem:m, %0(p0)',
]) {
  test(line, async () => {
    const declared = line.includes("def %1") ? "registers: [{ id: 1, class: gpr32 }]" : "";
    const input = MODULE + functionOf(`%0:_(p0) = COPY $x0; %9:_(s64) = COPY $x0; ${line}`, declared);
    const once = await printed(input);
    const anyNumber = (text) => text.replaceAll(/%\d+/g, "%");
    assert.ok(anyNumber(once).includes(`    ${anyNumber(line)}\n`), once);
    assert.equal(await printed(once), once);
  });
}

test("each release has its own keys, and its output prints as itself", async () => {
  const input = functionOf("%0:_(s32) = COPY $w1");
  for (const [release, has, lacks] of [
    [17, /^hasEHCatchret/m, /isCalleeSavedInfoValid|noPhis|flags:/],
    [19, /isCalleeSavedInfoValid/, /noPhis|hasEHContTarget/],
    [20, /^noPhis[^]*^hasEHCatchret/m, /hasEHContTarget/],
    [22, /^hasEHContTarget/m, /savePoint|framePointerPolicy/],
    [23, /framePointerPolicy: none/, /savePoint/],
  ]) {
    const output = await printed(input, `-llvm-version=${release}`);
    assert.match(output, has);
    assert.doesNotMatch(output, lacks);
    const unspaced = (text) => text.replaceAll("\n\n...", "\n...").slice(text.indexOf("\n---\n"));
    assert.equal(
      unspaced(await printed(output)).replace(/^[^]*?name:/, ""),
      unspaced(output).replace(/^[^]*?name:/, ""),
      `LLVM ${release}`,
    );
  }
});

test("the verifier asks no more than the release did", async () => {
  const input = functionOf(
    "%0:_(<4 x s32>) = G_IMPLICIT_DEF; %1:_(s32) = COPY $w1; %2:_(s32) = G_EXTRACT_VECTOR_ELT %0(<4 x s32>), %1(s32)",
  );
  await printed(input, "-llvm-version=18");
  const { stderr } = await runLlc(input, ["-run-pass=none", "-llvm-version=19"]);
  assert.match(stderr, /Index type must match VectorIdxTy/);
});

test("equal elements print as a splat from LLVM 20 on", async () => {
  const input = functionOf("KILL", "constants: [{ id: 0, value: '<2 x i32> <i32 7, i32 7>' }]");
  assert.match(await printed(input, "-llvm-version=19"), /'<2 x i32> <i32 7, i32 7>'/);
  assert.match(await printed(input, "-llvm-version=20"), /'<2 x i32> splat \(i32 7\)'/);
});

test("save points are a list from LLVM 22 on", async () => {
  const listed = "frameInfo:\n  savePoint:\n    - point: '%bb.0'\n      registers: ['$x19']";
  assert.match(await printed(functionOf("KILL", listed)), /savePoint:\n +- point: +'%bb.0'\n +registers:\n +- '\$x19'/);
  assert.match(await printed(functionOf("KILL", "frameInfo: { savePoint: '%bb.0' }")), /savePoint: +'%bb.0'/);
});

test("unknown keys keep their place and their spelling, at any depth", async () => {
  const keys =
    "novel: [ 010, 'yes' ]\nstack:\n  - { id: 0, size: 4, colour: red }\nframeInfo: { hasCalls: true, novelty: 1 }";
  const output = await printed(functionOf("KILL", keys));
  assert.match(output, /^novel: +\[ 010, 'yes' \]$/m);
  assert.match(output, /size: 4, colour: red,/);
  assert.match(output, /hasCalls: +true\n +novelty: +1\n/);
});

// biome-ignore format: a table
for (const [input, message] of [
  [functionOf("KILL", "regBankSelect: true\nregbankselected: true"), /unknown key 'regbankselected'[^]*did you mean 'regBankSelected'/],
  [functionOf("KILL", "frameInfo: { hasCall: true }"), /unknown key 'hasCall'/],
  [functionOf("%0:_(s32) = nws G_IMPLICIT_DEF"), /did you mean 'nsw'/],
  [functionOf("%0:_(s32) = G_FCONSTANT float 0.1"), /floating point constant invalid for type/],
  [functionOf("%0:_(s32) = G_FCONSTANT float f0x3F80"), /expected a floating point literal/],
  [functionOf("%0:_(i32) = COPY $w1; %1:_(f32) = G_ADD %0, %0"), /Type mismatch in generic instruction/],
  [functionOf('INLINEASM &"", sideeffect, regdef:Nothing, def $w1'), /unknown register class 'Nothing'/],
  [functionOf("KILL novel(1)", "novel: 1"), /may be of a later one/],
]) {
  test(`refused: ${message.source}`, async () => {
    const { status, stderr } = await runLlc(input);
    assert.notEqual(status, 0);
    assert.match(stderr, message);
  });
}

test("a decimal is rounded once, and every float of LLVM 23 reads back", () => {
  // Through a double, this would be a tie that goes down.
  assert.equal(readRoundedFloat("half", "1.00048828125000000000001"), 0x3c01n);
  assert.equal(readRoundedFloat("half", "1.0e+5"), undefined);
  for (const [format, { bits }] of Object.entries(FLOAT_LAYOUTS)) {
    const patterns = fc
      .tuple(fc.bigInt(0n, 0xffffn), fc.bigInt(0n, 3n))
      .map(([top, low]) => (top << BigInt(bits - 16)) | low);
    const readsBack = (pattern) => readRoundedFloat(format, spellRoundedFloat(format, pattern)) === pattern;
    fc.assert(fc.property(patterns, readsBack), { seed: 1, numRuns: 100 });
  }
});
