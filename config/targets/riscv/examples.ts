// Operands that RISC-V's complex patterns accept.
import type { Example, Examples, Opcode, TargetExamples } from "mirlit/target";

const INPUT: Example = {};

function applied(opcode: Opcode, source: Example, constant: bigint | number): Example {
  return { opcode, operands: [source, { constant }] };
}

const masked = (source: Example, width: number, shift: number = 0): Example =>
  applied("G_AND", source, ((1n << BigInt(width)) - 1n) << BigInt(shift));

const shiftAmount: Examples = ({ bits }) => [masked(INPUT, Math.log2(bits))];

export default {
  complexPatterns: {
    selectAddrRegImm: ({ bits }) => [{ opcode: "G_PTR_ADD", operands: [INPUT, { type: `s${bits}`, constant: 2047 }] }],
    selectShiftMaskXLen: shiftAmount,
    selectShiftMask32: shiftAmount,
    selectSExtBits: (_, width) => [{ opcode: "G_SEXT_INREG", operands: [INPUT, { immediate: width }] }],
    selectZExtBits: ({ bits }, width) => [masked(INPUT, width), applied("G_LSHR", INPUT, bits - width)],
    // (x >> 8) with its low bits cleared is (x >> (8 + shift)) << shift.
    selectSHXADDOp: ({ bits }, shift) => [masked(applied("G_LSHR", INPUT, 8), bits - 8 - shift, shift)],
    selectSHXADD_UWOp: (_, shift) => [masked(applied("G_SHL", INPUT, 8), 24 + shift, 8)],
  },
  // LLVM puts every copy on the general bank in GPR, which shares no register with the classes of Zfinx.
  canCopy: (_type, _bank, registerClass) => !registerClass?.startsWith("GPRF"),
  fixedFeatures: ["32bit", "64bit"],
} satisfies TargetExamples;
