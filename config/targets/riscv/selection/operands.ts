// Complex patterns for addresses, shift amounts, extended values and vector lengths.
import {
  type ComplexMatch,
  type ComplexPattern,
  immediate,
  knownBitsOf,
  lowBits,
  type Register,
  type Selection,
  signBitCount,
  use,
} from "mirlit/target";
import { xlen, zero } from "./registers.ts";
import { withConstant } from "./shapes.ts";

function knownZeros(selection: Selection, value: Register): bigint {
  return knownBitsOf(selection.fn, value, selection.settings).zeros;
}

/** A register or a stack object, and an offset of 12 bits. */
const baseAndOffset: ComplexPattern = (selection, { instruction, index }) => {
  const address = instruction.register(index);
  const sum = withConstant(selection, address, "G_PTR_ADD");
  const { source, constant } =
    sum && BigInt.asIntN(12, sum.constant) === sum.constant ? sum : { source: address, constant: 0n };
  return [selection.def(source, "G_FRAME_INDEX")?.operands[1] ?? use(source), immediate(constant)];
};

/** A shift reads its amount modulo `width`, so this drops masks and additions that do not change that. */
function shiftAmount(selection: Selection, written: Register, width: number): ComplexMatch {
  const read = BigInt(width - 1);
  let amount = selection.def(written, "G_ZEXT")?.register(1) ?? written;
  const masked = withConstant(selection, amount, "G_AND");
  if (masked) {
    const cleared = read & ~masked.constant;
    if (cleared === 0n || (cleared & ~knownZeros(selection, masked.source)) === 0n) amount = masked.source;
  }

  const isWholeTurns = (constant: bigint): boolean => constant !== 0n && (constant & read) === 0n;
  const sum = withConstant(selection, amount, "G_ADD");
  if (sum && isWholeTurns(sum.constant)) return [use(sum.source)];

  const difference = selection.def(amount, "G_SUB");
  const minuend = difference && selection.exactConstant(difference.register(1));
  if (!difference || minuend === undefined) return [use(amount)];
  const subtrahend = difference.register(2);
  if (isWholeTurns(minuend)) {
    return () => [use(selection.value(xlen(selection) === 64 ? "SUBW" : "SUB", "GPR", [zero(selection), subtrahend]))];
  }
  return (minuend & read) === read ? () => [use(selection.value("XORI", "GPR", [subtrahend, -1n]))] : [use(amount)];
}

/** Matches a value sign-extended from `bits`. Drops an explicit G_SEXT_INREG, since the instruction extends too. */
const signExtended: ComplexPattern = (selection, { instruction, index }, bits) => {
  const value = instruction.register(index);
  const extension = selection.def(value, "G_SEXT_INREG");
  if (extension?.operand(2, "immediate").value === BigInt(bits)) return [extension.operands[1]];
  const significant = selection.bitsOf(value) - signBitCount(selection.fn, value, selection.settings) + 1;
  return significant <= bits ? [instruction.operands[index]] : undefined;
};

const zeroExtended: ComplexPattern = (selection, { instruction, index }, bits) => {
  const value = instruction.register(index);
  const masked = withConstant(selection, value, "G_AND");
  if (masked?.constant === lowBits(bits)) return [use(masked.source)];
  const narrow = selection.def(value, "G_ZEXT")?.register(1);
  if (narrow && selection.bitsOf(narrow) === bits) return [use(narrow)];
  const possible = lowBits(selection.bitsOf(value)) & ~knownZeros(selection, value);
  return possible <= lowBits(bits) ? [instruction.operands[index]] : undefined;
};

/** The length is an immediate if it is a 5-bit constant, or -1, which means VLMAX. */
const vectorLength: ComplexPattern = (selection, { instruction, index }) => {
  const length = instruction.register(index);
  const constant = selection.exactConstant(length);
  return [constant !== undefined && constant >= -1n && constant < 32n ? immediate(constant) : use(length)];
};

export const OPERAND_PATTERNS: Readonly<Record<string, ComplexPattern>> = {
  selectAddrRegImm: baseAndOffset,
  selectShiftMaskXLen: (selection, { instruction, index }) =>
    shiftAmount(selection, instruction.register(index), xlen(selection)),
  selectShiftMask32: (selection, { instruction, index }) => shiftAmount(selection, instruction.register(index), 32),
  selectSExtBits: signExtended,
  selectZExtBits: zeroExtended,
  renderVLOp: vectorLength,
};
