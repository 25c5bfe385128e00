// Scalar constants, and the constant pool.
import {
  type CustomRenderer,
  type Hook,
  hook,
  type Instruction,
  memoryAccess,
  type Operand,
  type Register,
  type Selection,
  scalar,
  showOperand,
} from "mirlit/target";
import { flagged } from "../linkage.ts";
import { encodeFloat, encodeLogical, fitsInMoves } from "./immediates.ts";
import { FPR_LETTERS, widthOf, zeroRegister } from "./registers.ts";

/** Loads a constant from the pool. `text` is the constant as IR, with its type. */
export function loadFromPool(selection: Selection, text: string, bits: number): Register {
  const entry: Operand = { kind: "constantPool", index: selection.fn.constants.add(text, bits / 8), offset: 0n };
  const details = { memory: [memoryAccess("load", scalar(bits), bits / 8, { base: { kind: "constant-pool" } })] };
  const load = `LDR${FPR_LETTERS[bits]}`;
  if (selection.settings.codeModel === "tiny" && bits >= 32)
    return selection.value(`${load}l`, `FPR${bits}`, [entry], details);
  const page = selection.value("ADRP", "GPR64", [flagged(entry, "page")]);
  return selection.value(`${load}ui`, `FPR${bits}`, [page, flagged(entry, "pageoff", "nc")], details);
}

/** The bit pattern of an integer, floating-point or immediate operand. */
export function unsignedBits(operand: Operand): bigint {
  if (operand.kind === "float") return operand.pattern;
  if (operand.kind === "integer") return BigInt.asUintN(operand.bits, operand.value);
  return operand.kind === "immediate" ? BigInt.asUintN(64, operand.value) : 0n;
}

function selectZero(selection: Selection, constant: Instruction): boolean {
  const result = constant.register(0);
  const bits = selection.bitsOf(result);
  if (unsignedBits(constant.operands[1]) !== 0n || (bits !== 32 && bits !== 64)) return false;
  selection.constrain(result, `GPR${bits}`);
  return selection.become(constant, "COPY", [zeroRegister(selection, widthOf(selection, result))]);
}

/** Selects p0, s8 and s16 constants. Patterns cover s32 and s64. */
function selectOtherInteger(selection: Selection, constant: Instruction): boolean {
  const result = constant.register(0);
  if (!["p0", "s8", "s16"].includes(selection.typeOf(result)?.name ?? "") || selection.bankOf(result) !== "GPR")
    return false;
  const opcode = selection.bitsOf(result) === 64 ? "MOVi64imm" : "MOVi32imm";
  return selection.become(constant, opcode, [unsignedBits(constant.operands[1])]);
}

function selectFloat(selection: Selection, constant: Instruction): boolean {
  const result = constant.register(0);
  const value = constant.operand(1, "float");
  const bits = selection.bitsOf(result);
  if (!FPR_LETTERS[bits] || selection.bankOf(result) !== "FPR" || (value.pattern === 0n && bits !== 128)) return false;
  const moveLimit = selection.optimizesForSize ? 1 : selection.has("fuse-literals") ? 4 : 2;
  const isCheap = (bits === 32 || bits === 64) && fitsInMoves(value.pattern, bits, moveLimit);
  const source = isCheap
    ? selection.value(`MOVi${bits}imm`, `GPR${bits}`, [value.pattern])
    : loadFromPool(selection, showOperand(selection.fn, value), bits);
  return selection.constrain(selection.value("COPY", result, [source]), `FPR${bits}`);
}

const logicalRenderer =
  (size: number): CustomRenderer =>
  (_, value) =>
    BigInt(encodeLogical(unsignedBits(value), size) ?? 0);
const floatRenderer =
  (size: number): CustomRenderer =>
  (_, value) =>
    BigInt(encodeFloat(unsignedBits(value), size) ?? -1);

export const CONSTANT_RENDERERS: Readonly<Record<string, CustomRenderer>> = {
  renderTruncImm: (_, value) => (value.kind === "integer" ? value.value : value),
  renderLogicalImm32: logicalRenderer(32),
  renderLogicalImm64: logicalRenderer(64),
  renderFPImm16: floatRenderer(16),
  renderFPImm32: floatRenderer(32),
  renderFPImm64: floatRenderer(64),
  renderFPImm32SIMDModImmType4: (_, value) => unsignedBits(value) >> 24n,
  // BRK's immediate has 'U' in its high byte for a UBSan trap.
  renderUbsanTrap: (_, kind) => unsignedBits(kind) | 0x5500n,
};

export const CONSTANTS_BEFORE: readonly Hook[] = [hook("zero", "G_CONSTANT", selectZero)];

export const CONSTANTS_AFTER: readonly Hook[] = [
  hook("integer constant", "G_CONSTANT", selectOtherInteger),
  hook("floating-point constant", "G_FCONSTANT", selectFloat),
];
