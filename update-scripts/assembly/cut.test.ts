import assert from "node:assert/strict";
import { test } from "node:test";
import { BUILT_IN_TARGETS } from "../../config/targets/index.ts";
import { parseTriple } from "../../passes/target/triple.ts";
import { cutFunctions, cutSelectedDags, laidOutFor } from "./cut.ts";

/** What follows the line that announces `f`. `|` parts the lines, and `>` marks those of the body. */
const LAYOUTS = {
  aarch64: "f: // @f| .cfi_startproc|>// %bb.0:|> ret|.Lfunc_end0:| .cfi_endproc",
  "arm64-apple-ios": "_f: ; @f|>Lfunc_begin0:|> .cfi_startproc|>; %bb.0:|> ret|>Lfunc_end0:| .cfi_endproc",
  "aarch64-windows": "f: // @f|>.seh_proc f|>// %bb.0:|> ret|> .seh_endproc",
  amdgcn: "f: ; @f|>f$local:|>; %bb.0:|> s_endpgm| .section .rodata| .amdhsa_kernel f|.Lfunc_end0:",
  r600: "f: ; @f|>; %bb.0:|> CF_END|.Lfunc_end0:",
  armv7: "f: @ @f|.Lf$local:| .type .Lf$local,%function| .fnstart|>@ %bb.0:|> bx lr|>.LCPI0_0:|> .long 1|.Lfunc_end0:",
  "thumbv7-apple-ios": "_f: @ @f|> .cfi_startproc|>@ %bb.0:|> bx lr|> .cfi_endproc",
  "thumb-macho": "_f: @ @f| .cfi_startproc|>@ %bb.0:|> bx lr| .cfi_endproc",
  "thumbv7-windows": "f: @ @f|>@ %bb.0:|> bx lr|$Mfunc_end0:",
  riscv32: "f: # @f|.Lfunc_begin0:| .cfi_startproc| .cfi_lsda 27|># %bb.0:|> #APP|>|> #NO_APP|> ret||.Lfunc_end0:",
  x86_64: "f: # @f|.Lf$local:| .cfi_startproc|># %bb.0:|> retq|.Lfunc_end0:| .size f",
  "x86_64-apple-darwin": "_f: ## @f| .cfi_startproc|>## %bb.0:|> retq|>Lfunc_end0:| .cfi_endproc",
  "x86_64-windows": "f: # @f|.seh_proc f|># %bb.0:|> retq|>.Lfunc_end0:|> .seh_endproc| .section .xdata",
  mips: "f: # @f| .frame $sp| .set noat|># %bb.0:|> jr $ra|> nop| .set at| .end f|$func_end0:",
  powerpc64le: "f: # @f|.Lfunc_gep0:| addis 2, 12| .localentry f|># %bb.0:|> blr| .long 0| .quad 0|.Lfunc_end0:",
  "powerpc-ibm-aix":
    " .vbyte 4, .f # @f|.f:|># %bb.0:|> b L..BB0_1|>L..BB0_1:|L..f0:| .vbyte 4, 0 # Traceback table begin",
  m68k: "f: ; @f|.Lf$local:| .type .Lf$local,@function|> .cfi_startproc|>; %bb.0:|> rts|.Lfunc_end0:",
  bpfel: "f: # @f| .cfi_startproc|># %bb.0:|> exit|.Lfunc_end0:",
};

for (const [name, layout] of Object.entries(LAYOUTS)) {
  test(`the body of a function for ${name}`, async () => {
    const triple = parseTriple(name);
    const plugin = BUILT_IN_TARGETS.find(({ architectures }) => architectures.test(triple.architecture));
    const cut = laidOutFor(triple, (await plugin.parts.assembly()).default);
    const lines = layout.split("|");
    const output = [
      " .globl f # -- Begin function f",
      ...lines.map((line) => line.replace(">", "")),
      " # -- End function",
      "",
    ];
    const body = lines.flatMap((line) => (line.startsWith(">") ? line.slice(1) : []));
    assert.deepEqual(cutFunctions(output.join("\n"), cut).get("f").body, body);
  });
}

test("without llc's comments, .type tells a function, and one that never ends is not taken", () => {
  const output = "\t.type\tf,@function\nf:\n\tret\n.Lfunc_end0:\n\t.type\tg,@function\ng:\n\tnop\n";
  assert.deepEqual([...cutFunctions(output, {})], [["f", { body: ["\tret"], next: ".Lfunc_end0:" }]]);
});

test("-debug-only=isel gives the selected DAG", () => {
  const output =
    "Selected selection DAG: %bb.0 'f:entry'\nSelectionDAG has 1 nodes:\n  t0: ch\n\n\nTotal amount of phi nodes to update: 0\n";
  assert.deepEqual(cutSelectedDags(output).get("f").body, ["SelectionDAG has 1 nodes:", "  t0: ch", ""]);
});
