import type { Instruction, TargetConventions } from "mirlit/target";
import {
  CALL_FRAME,
  keepsFramePointer,
  needsBasePointer,
  numbered,
  pointerBits,
  prefixed,
  reservedByFeatures,
} from "../common-conventions.ts";

const ALWAYS_RESERVED = "X0 X2 X3 X4 VL VLENB VTYPE VXSAT VXRM FRM FFLAGS SF_VCIX_STATE SSP".split(" ");
const EMBEDDED_STACK_BITS: Readonly<Record<string, number>> = { ilp32e: 32, lp64e: 64 };
const GROUP_MULTIPLIERS = ["m1", "m2", "m4", "m8", "", "mf8", "mf4", "mf2"];

function showPolicy(bits: number): string {
  return `${bits & 1 ? "ta" : "tu"}, ${bits & 2 ? "ma" : "mu"}`;
}

/** MIR prints a comment such as `e32, m1, ta, ma` after an operand that configures the vector unit. */
function operandComment({ operands, descriptor }: Instruction, index: number): string | undefined {
  const operand = operands[index];
  if (operand.kind !== "immediate") return undefined;
  const value = Number(operand.value);
  switch (descriptor.operands[index]?.operandType) {
    case "OPERAND_VTYPEI10":
    case "OPERAND_VTYPEI11":
      return `e${8 << ((value >> 3) & 7)}, ${GROUP_MULTIPLIERS[value & 7]}, ${showPolicy(value >> 6)}`;
    case "OPERAND_SEW":
    case "OPERAND_SEW_MASK":
      return `e${value === 0 ? 8 : 2 ** value}`;
    case "OPERAND_VEC_POLICY":
      return showPolicy(value);
    default:
      return undefined;
  }
}

/** The name of an operand's type states its range: `OPERAND_SIMM12`, `OPERAND_UIMM8_LSB00`, `OPERAND_UIMMLOG2XLEN`. */
const IMMEDIATE_TYPE = /^OPERAND_([SU])IMM(\d+|LOG2XLEN)(?:_LSB(0+))?(_NONZERO)?$/;

const ROUNDING_MODES = [0, 1, 2, 3, 4, 7];
const CHOICES: Readonly<Record<string, readonly number[]>> = {
  OPERAND_COND_CODE: [0, 1, 2, 3, 4, 5],
  OPERAND_FRMARG: ROUNDING_MODES,
  OPERAND_VEC_RM: ROUNDING_MODES,
  OPERAND_VEC_POLICY: [0, 1, 2, 3],
  OPERAND_SEW: [3, 4, 5, 6],
  OPERAND_SEW_MASK: [0],
};

function problemWith({ descriptor, operands, fn, isGeneric }: Instruction): string | undefined {
  if (isGeneric) return undefined;
  const isOutOfRange = descriptor.operands.some(({ operandType }, index) => {
    const operand = operands[index];
    if (operand.kind !== "immediate") return false;
    const match = IMMEDIATE_TYPE.exec(operandType);
    if (!match) return CHOICES[operandType]?.includes(Number(operand.value)) === false;
    const [, sign, width, lowZeros = "", nonZero] = match;
    const { value } = operand;
    const bits = Number(width) || Math.log2(pointerBits(fn));
    const wrapped = sign === "S" ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value);
    return wrapped !== value || BigInt.asUintN(lowZeros.length, value) !== 0n || (!!nonZero && value === 0n);
  });
  return isOutOfRange ? "Invalid immediate" : undefined;
}

export default {
  dataLayout({ architecture }, abi) {
    const widths = architecture === "riscv64" ? "p:64:64-i64:64-i128:128-n32:64" : "p:32:32-i64:64-n32";
    return `e-m:e-${widths}-S${EMBEDDED_STACK_BITS[abi] ?? 128}`;
  },
  functionAlignment: ({ subtarget }) => (subtarget.has("zca") || subtarget.has("c") ? 2 : 4),
  operandFlags: {
    direct: [
      ...prefixed("riscv-", "call lo hi pcrel-lo pcrel-hi got-hi tprel-lo tprel-hi tprel-add tls-got-hi tls-gd-hi"),
      ...prefixed("riscv-tlsdesc-", "hi load-lo add-lo call"),
    ],
  },
  memoryFlags: prefixed("riscv-nontemporal-domain-bit-", "0 1"),
  targetIndices: [],
  stackIds: ["scalable-vector"],
  dwarfRegister: (fn, register) => fn.physical(fn.describe(register).name.replace(/^(F\d+)_[FDQ]$/, "$1_H")),
  functionInfo: () => ({ varArgsFrameIndex: { initial: 0 }, varArgsSaveSize: { initial: 0 } }),
  operandComment,
  problemWith,
  callFrame: CALL_FRAME,
  reservedRegisters: (fn) => [
    ...ALWAYS_RESERVED,
    ...reservedByFeatures(fn),
    ...(keepsFramePointer(fn) ? ["X8"] : []),
    ...(needsBasePointer(fn) ? ["X9"] : []),
    ...(fn.subtarget.has("e") ? numbered("X", 16, 31) : []),
  ],
  vectorIndexBits: pointerBits,
} satisfies TargetConventions;
