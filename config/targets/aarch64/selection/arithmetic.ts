// Pointer arithmetic, sums with a carry, and conversions between integers and floating point.
import {
  Flag,
  type Hook,
  hasTrait,
  hook,
  type Instruction,
  opcodeSet,
  type Selection,
  withElementBits,
} from "mirlit/target";
import { emitIncrementIf, emitSum } from "./compares.ts";
import { encodeLogical } from "./immediates.ts";
import { FPR_LETTERS, isScalar, negatedValue, widthOf, zeroRegister } from "./registers.ts";

/** Rewrites G_PTR_ADD as G_ADD or G_SUB, because the patterns match only integer types. */
function lowerPointerSum(selection: Selection, sum: Instruction): boolean {
  const { registers, description } = selection.fn;
  const pointerType = selection.typeOf(sum.register(0))!;
  if (pointerType.addressSpace !== 0) return false;
  const type = withElementBits(pointerType, 64);
  const base = registers.create({ type, bank: description.bank(type.kind === "vector" ? "FPR" : "GPR") });
  const cast = selection.insert("G_PTRTOINT", [base], [sum.register(1)]);
  if (!selection.select(cast)) {
    cast.erase();
    return false;
  }
  const subtracted = negatedValue(selection, sum.register(2));
  registers.setType(sum.register(0), type);
  sum.setOpcode(subtracted ? "G_SUB" : "G_ADD");
  sum.setRegister(1, base);
  if (subtracted) sum.setRegister(2, subtracted);
  return false;
}

function selectPointerMask(selection: Selection, masking: Instruction): boolean {
  const mask = BigInt.asUintN(64, selection.exactConstant(masking.register(2)) ?? 0n);
  const field = /^1+0*$/.test(mask.toString(2)) ? encodeLogical(mask, 64) : undefined;
  return field !== undefined && selection.become(masking, "ANDXri", [masking.operands[1], BigInt(field)]);
}

const UNSIGNED_SUMS = opcodeSet("G_UADDO G_USUBO G_UADDE G_USUBE");

const takesCarry = ({ opcode }: Instruction): boolean => hasTrait(opcode, "takesCarry");
const subtracts = ({ opcode }: Instruction): boolean => hasTrait(opcode, "subtracts");

/** The previous instruction, if it leaves this one's carry-in in NZCV. */
function carrySource(sum: Instruction): Instruction | undefined {
  const { previous } = sum;
  if (!takesCarry(sum) || !previous || !UNSIGNED_SUMS.has(previous.opcode)) return undefined;
  return subtracts(previous) === subtracts(sum) && previous.register(1) === sum.register(4) ? previous : undefined;
}

/** Sets the C flag from the carry-in register. For a subtraction, C is the inverse of the borrow. */
function emitCarryIntoFlags(selection: Selection, sum: Instruction): void {
  if (subtracts(sum)) selection.emit("SUBSWrr", ["GPR32"], [zeroRegister(selection, "W"), sum.register(4)]);
  else selection.emit("SUBSWri", ["GPR32"], [sum.register(4), 1n, 0n]);
}

/** The carry-out gets a register only if it has a use other than the next instruction of the chain. */
function emitFlaggedSum(selection: Selection, sum: Instruction, isLast: boolean): void {
  const [result, overflow, left, right] = [0, 1, 2, 3].map((index) => sum.register(index));
  if (takesCarry(sum))
    selection.emit(`${subtracts(sum) ? "SBCS" : "ADCS"}${widthOf(selection, left)}r`, [result], [left, right]);
  else emitSum(selection, subtracts(sum) ? "SUBS" : "ADDS", result, left, right);
  const condition = hasTrait(sum.opcode, "signed") ? "vs" : subtracts(sum) ? "lo" : "hs";
  if (selection.fn.registers.useCount(overflow) > (isLast ? 0 : 1)) emitIncrementIf(selection, condition, overflow);
}

function selectCarryChain(selection: Selection, last: Instruction): boolean {
  const chain = [last];
  for (let source; (source = carrySource(chain.at(-1)!)); ) chain.push(source);
  for (const [index, sum] of chain.reverse().entries()) {
    selection.before(sum, () => {
      if (index === 0 && takesCarry(sum)) emitCarryIntoFlags(selection, sum);
      emitFlaggedSum(selection, sum, sum === last);
    });
    sum.erase();
  }
  return true;
}

/** Uses G_SITOF or G_UITOF if the integer is already on FPR, which avoids a cross-bank copy. */
function lowerConversionInPlace(selection: Selection, conversion: Instruction): boolean {
  const [result, source] = [conversion.register(0), conversion.register(1)];
  if (
    isScalar(selection, source) &&
    selection.bitsOf(source) === selection.bitsOf(result) &&
    selection.bankOf(source) === "FPR"
  ) {
    conversion.setOpcode(conversion.opcode === "G_SITOFP" ? "G_SITOF" : "G_UITOF");
  }
  return false;
}

function selectConversion(selection: Selection, conversion: Instruction): boolean {
  const { opcode } = conversion;
  const sides = [conversion.register(0), conversion.register(1)];
  if (!sides.every((side) => ["s32", "s64"].includes(selection.typeOf(side)?.name ?? ""))) return false;
  const toFloat = hasTrait(opcode, "toFloat");
  const [float, integer] = toFloat ? sides : sides.reverse();
  const sign = hasTrait(opcode, "signed") ? "S" : "U";
  const sizes = `U${widthOf(selection, integer)}${FPR_LETTERS[selection.bitsOf(float)]}`;
  conversion.setFlags(Flag.NoFPExcept);
  return selection.become(conversion, toFloat ? `${sign}CVTF${sizes}ri` : `FCVTZ${sign}${sizes}r`);
}

export const ARITHMETIC_LOWERINGS: readonly Hook[] = [
  hook("pointer sum as integers", "G_PTR_ADD", lowerPointerSum),
  hook("conversion in place", ["G_SITOFP", "G_UITOFP"], lowerConversionInPlace),
];

export const ARITHMETIC_AFTER: readonly Hook[] = [
  hook("pointer sum", "G_PTR_ADD", (selection, sum) => {
    emitSum(selection, "ADD", sum.register(0), sum.register(1), sum.register(2));
    return true;
  }),
  hook("pointer mask", "G_PTRMASK", selectPointerMask),
  hook("carry chain", [...UNSIGNED_SUMS, "G_SADDO", "G_SSUBO", "G_SADDE", "G_SSUBE"], selectCarryChain),
  hook("conversion", ["G_SITOFP", "G_UITOFP", "G_FPTOSI", "G_FPTOUI"], selectConversion),
];
