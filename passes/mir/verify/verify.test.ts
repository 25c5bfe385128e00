import assert from "node:assert/strict";
import { test } from "node:test";
import { CRASHED } from "../../../support/tool.ts";
import { functionOf, runLlc } from "../../tools/llc/llc.testkit.ts";

const VALUES = "%w:_(s32) = COPY $w1; %x:_(s64) = COPY $x0; %p:_(p0) = COPY $x0; %v:_(<2 x s32>) = COPY $x0";
const FORK = "G_BRCOND %w, %bb.2; bb.1:; %0:_(s32) = COPY %w";
const DOWN = "ADJCALLSTACKDOWN 16, 0, implicit-def $sp, implicit $sp";
const UP = "ADJCALLSTACKUP 8, 0, implicit-def $sp, implicit $sp";
const guardedBeside = (offset) =>
  `frameInfo: { stackSize: 32, stackProtector: '%stack.0' }\nstack: [{ id: 0, offset: -16, size: 8 }, { id: 1, offset: ${offset}, size: 8 }]`;

// Each list of messages is also llc's.
// biome-ignore format: a table
for (const [body, expected, keys] of [
  ["%0:_(s32) = G_ADD %w, %w", []],
  ["%0:_(s32) = G_ADD %w, %x", ["Type mismatch in generic instruction"]],
  ["%0:_(s32) = G_ADD %w", ["Too few operands"]],
  ["%0:_(s32) = G_ADD %w, %w, %w", ["Extra explicit operand on non-variadic instruction"]],
  ["%0:_(s32) = G_ADD %w, $w1", ["Generic instruction is missing a virtual register type", "Generic instruction cannot have physical register"]],
  ["%0:_(s32) = G_CONSTANT i64 1", ["inconsistent constant size"]],
  ["%0:_(s32) = G_ZEXT %x", ["Generic extend has destination type no larger than source"]],
  ["%0:_(s16) = G_TRUNC %v", ["operand types must be all-vector or all-scalar"]],
  ["%0:_(s64) = G_BITCAST %p", ["bitcast cannot convert between pointers and other types"]],
  ["%0:_(s32) = G_SEXT_INREG %w, 32", ["G_SEXT_INREG size must be less than source bit width"]],
  ["%0:_(s32) = G_EXTRACT %x, 33", ["extract reads past end of register"]],
  ["%0:_(s1) = G_ICMP intpred(eq), %v, %v", ["Generic vector icmp/fcmp must preserve number of lanes"]],
  ["%0:_(s96) = G_MERGE_VALUES %w, %w", ["G_MERGE_VALUES result size is inconsistent"]],
  ["%0:_(s16), %1:_(s16) = G_UNMERGE_VALUES %x", ["G_UNMERGE_VALUES scalar source operand does not match scalar destination operands"]],
  ["%0:_(<2 x s32>) = G_SHUFFLE_VECTOR %v, %v, shufflemask(0, 4)", ["Out of bounds shuffle index"]],
  ["%0:_(s32) = G_EXTRACT_VECTOR_ELT %v, %w", ["Index type must match VectorIdxTy"]],
  ["%0:_(s32) = G_LOAD %p :: (load (s64))", ["load memory size cannot exceed result size"]],
  ["G_STORE %w, %p :: (store acquire (s32))", ["atomic store cannot use acquire ordering"]],
  ["%0:_(p0) = G_PTR_ADD %p, %w", ["gep offset operand must match index size for address space"]],
  ["G_INTRINSIC intrinsic(@llvm.trap)", ["G_INTRINSIC used with intrinsic that accesses memory"]],
  ["%0:_(s64) = COPY %p", ["Copy Instruction is illegal with mismatching types"]],
  ["$x0 = COPY %w", ["Copy Instruction is illegal with mismatching sizes"]],
  ["%0:gpr(s256) = G_IMPLICIT_DEF", ["Register bank is too small for virtual register"]],
  ["%0:gpr32 = ADDWrr %w, $wzr", ["Virtual register does not match instruction constraint"]],
  ["%0:gpr64 = ADDWrr $w1, $x0", ["Illegal virtual register for instruction", "Illegal physical register for instruction"]],
  ["%0:gpr32 = COPY $w1; $w0 = COPY %0.sub_32", ["Invalid subregister index for virtual register"]],
  ["$w0 = LDRWui $x0, 4095; $w0 = LDURWi $sp, -256", []],
  ["$w0 = LDRWui $x0, 4096", ["Unexpected immediate on load/store instruction"]],
  ["STURWi $w1, $x0, -257", ["Unexpected immediate on load/store instruction"]],
  ["$w0 = COPY $w0; $x2 = COPY $sp", []],
  ["$w0 = COPY $w5", ["Using an undefined physical register"]],
  ["BL &g, csr_aarch64_aapcs, implicit-def $lr, implicit $sp; $w0 = COPY $w1", ["Using an undefined physical register"]],
  ["$w0 = COPY killed %w; $w0 = COPY %w", ["Using a killed virtual register"]],
  ["$w0 = COPY killed %w; bb.1:; $w0 = COPY %w", ["Virtual register killed in block, but needed live out.", "Virtual register defs don't dominate all uses."]],
  ["$w0 = COPY %0:_(s32)", ["Reading virtual register without a def"]],
  [`${FORK}; bb.2:; $w0 = COPY %0`, ["Virtual register defs don't dominate all uses."]],
  [`${FORK}; bb.2:; %1:_(s32) = G_PHI %w, %bb.0, %0, %bb.1`, []],
  [`${FORK}; bb.2:; %1:_(s32) = G_PHI %0, %bb.1`, ["Missing PHI operand"]],
  [`${FORK}; bb.2:; %1:_(s32) = G_PHI %0, %bb.0, %0, %bb.1`, ["PHI operand is not live-out from predecessor", "Virtual register defs don't dominate all uses."]],
  [`${FORK}; G_BR %bb.3; bb.2:; %0:_(s32) = COPY %w; bb.3:; $w0 = COPY %0`, []],
  ["RET_ReallyLR; $w0 = COPY %w", ["Non-terminator instruction after the first terminator"]],
  ["bb.1:; successors:; B %bb.1", ["MBB exits via jump or conditional branch, but its target isn't a CFG successor!"]],
  ["bb.1:; CBZW $wzr, %bb.1", ["MBB conditionally falls through out of function!"]],
  ["bb.1:; successors: %bb.1", ["MBB has unexpected successors which are not branch targets, fallthrough, EHPads, or inlineasm_br targets."]],
  ["bb.1:; liveins: $w1", ["MBB has allocatable live-in, but isn't entry, landing-pad, or inlineasm-br-indirect-target."], "noPhis: false"],
  [`${DOWN}; ${UP}`, ["FrameDestroy <n> is after FrameSetup <m>"]],
  [`${DOWN}; RET_ReallyLR`, ["A return block ends with a FrameSetup.", "A return block ends with a nonzero stack adjustment."]],
  ["$w0 = COPY %w", Array(5).fill("Generic virtual register must have a bank in a RegBankSelected function"), "regBankSelected: true"],
  ["bb.1:; liveins: $nzcv", ["Live in register not found to be live out from predecessor."]],
  ["$wzr = SUBSWri $w1, 0, 0, implicit-def $nzcv; bb.1:; liveins: $nzcv", []],
  ["bb.1:; successors: %bb.2, %bb.3; bb.2 (landing-pad):; RET_ReallyLR; bb.3 (landing-pad):", ["MBB has more than one landing pad successor"]],
  ["$w1 = ADDWrr $w1(tied-def 0), $w1", ["Explicit def tied to explicit use without tie constraint", "Explicit operand should not be tied"]],
  ["$w1 = ADDWrr $w1, $w1, implicit $w1(tied-def 0)", []],
  ["RET_ReallyLR", [], guardedBeside(-24)],
  ["RET_ReallyLR", ["Stack protector overlaps with another stack object"], guardedBeside(-20)],
  ["RET_ReallyLR", ["Stack protector is not the top-most object on the stack"], guardedBeside(-8)],
  ["%0:_(s32) = G_ADD %w", [], "failedISel: true"],
] as const) {
  test(`${body}: ${expected[0] ?? "valid"}`, async () => {
    const { status, stderr } = await runLlc(functionOf(`${VALUES}; ${body}`, keys));
    assert.deepEqual(stderr.match(/(?<=Bad machine code: ).*(?= \*\*\*)/g) ?? [], expected);
    assert.equal(status, expected.length > 0 ? CRASHED : 0, stderr);
  });
}
