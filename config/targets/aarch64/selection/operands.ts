// The second operand of arithmetic and logical instructions: an immediate, a shifted or an extended register.
import {
  type ComplexMatch,
  type ComplexPattern,
  hasTrait,
  type Instruction,
  immediate,
  type OpcodeRecord,
  type Operand,
  opcodeSet,
  type Register,
  type Selection,
  use,
} from "mirlit/target";
import { inGeneralRegister } from "./copies.ts";
import { encodeArithmetic } from "./immediates.ts";

const SHIFT_KINDS: OpcodeRecord<bigint> = { G_SHL: 0n, G_LSHR: 1n, G_ASHR: 2n, G_ROTR: 3n };
const MASK_WIDTHS = new Map([8, 16, 32].map((bits) => [(1n << BigInt(bits)) - 1n, bits]));

/** Opcodes whose 32-bit result may be the low half of an X register with a nonzero upper half. */
const MAY_KEEP_UPPER_HALF = opcodeSet("COPY G_BITCAST G_TRUNC G_PHI");

export function operandsOf(match: ComplexMatch): Operand[] {
  return (typeof match === "function" ? match() : match).flat();
}

export function arithmeticImmediate(value: bigint | undefined): ComplexMatch | undefined {
  return value === undefined ? undefined : encodeArithmetic(value)?.map(immediate);
}

/** Matches a constant whose negation fits. Zero is excluded: `CMP #0` and `CMN #0` set the carry differently. */
export function negatedImmediate(selection: Selection, register: Register): ComplexMatch | undefined {
  const value = selection.constant(register);
  return value ? arithmeticImmediate(BigInt.asUintN(selection.bitsOf(register) === 32 ? 32 : 64, -value)) : undefined;
}

/** Folds a value with several uses only when optimizing for size, or if every user is a load or store. */
export function isWorthFolding(selection: Selection, folded: Instruction): boolean {
  const result = folded.register(0);
  if (selection.hasOneUse(result) || selection.optimizesForSize) return true;
  return selection.allUsers(result, ({ descriptor: { flags } }) => flags.mayLoad === true || flags.mayStore === true);
}

export function shiftedRegister(
  selection: Selection,
  register: Register,
  mayRotate: boolean,
): ComplexMatch | undefined {
  const shift = selection.def(register, "G_SHL", "G_LSHR", "G_ASHR", "G_ROTR");
  if (!shift || (shift.opcode === "G_ROTR" && !mayRotate) || !isWorthFolding(selection, shift)) return undefined;
  const amount = selection.constant(shift.register(2));
  if (amount === undefined) return undefined;
  const source = shift.register(1);
  return [use(source), immediate((SHIFT_KINDS[shift.opcode]! << 6n) | (amount & BigInt(selection.bitsOf(source) - 1)))];
}

export interface Extension {
  readonly source: Register;
  /** How many low bits are kept: 8, 16 or 32. */
  readonly bits: number;
  readonly isSigned: boolean;
}

function keptBits(selection: Selection, instruction: Instruction): number | undefined {
  switch (instruction.opcode) {
    case "G_SEXT":
    case "G_ZEXT":
    case "G_ANYEXT":
      return selection.bitsOf(instruction.register(1));
    case "G_SEXT_INREG":
      return Number(instruction.operand(2, "immediate").value);
    case "G_AND":
      return MASK_WIDTHS.get(selection.constant(instruction.register(2)) ?? 0n);
    default:
      return undefined;
  }
}

export function extensionOf(selection: Selection, instruction: Instruction | undefined): Extension | undefined {
  const bits = instruction && keptBits(selection, instruction);
  if (!instruction || (bits !== 8 && bits !== 16 && bits !== 32)) return undefined;
  return { source: instruction.register(1), bits, isSigned: hasTrait(instruction.opcode, "signed") };
}

function isFreeExtension(selection: Selection, { source, bits, isSigned }: Extension): boolean {
  if (isSigned || bits !== 32 || selection.bitsOf(source) !== 32) return false;
  const definition = selection.def(source);
  if (!definition || selection.typeOf(definition.register(0))?.bits !== 32) return false;
  return !MAY_KEEP_UPPER_HALF.has(definition.opcode);
}

export function extendedRegister(selection: Selection, register: Register): ComplexMatch | undefined {
  const top = selection.sourceDef(register);
  if (!top) return undefined;
  const isShifted = top.opcode === "G_SHL";
  const amount = isShifted ? selection.constant(top.register(2)) : 0n;
  const extension = extensionOf(selection, isShifted ? selection.sourceDef(top.register(1)) : top);
  if (!extension || amount === undefined || amount < 0n || amount > 4n || !isWorthFolding(selection, top))
    return undefined;
  if (!isShifted && isFreeExtension(selection, extension)) return undefined;
  const option = (extension.isSigned ? 4 : 0) + Math.log2(extension.bits / 8);
  return () => [
    use(selection.before(top, () => inGeneralRegister(selection, extension.source, 32))),
    immediate((BigInt(option) << 3n) | amount),
  ];
}

/** Matches the upper half of a Q register and returns that register, for instructions such as UMULL2. */
function upperHalf(selection: Selection, register: Register): ComplexMatch | undefined {
  let source = selection.source(register);
  const isBigEndian = selection.fn.subtarget.triple.architecture.endsWith("_be");
  for (let cast; !isBigEndian && (cast = selection.def(source, "G_BITCAST")); )
    source = selection.source(cast.register(1));
  const split = selection.def(source, "G_UNMERGE_VALUES");
  if (split) return split.defCount === 2 && split.register(1) === source ? [use(split.register(2))] : undefined;
  const extract = selection.def(source, "G_EXTRACT_VECTOR_ELT");
  const isUpperLane = extract && selection.constant(extract.register(2)) === 1n;
  return isUpperLane && selection.typeOf(extract.register(1))?.name === "<2 x s64>"
    ? [use(extract.register(1))]
    : undefined;
}

export function onRegister(
  match: (selection: Selection, register: Register, ...templateArguments: number[]) => ComplexMatch | undefined,
): ComplexPattern {
  return (selection, { instruction, index }, ...templateArguments) => {
    const operand = instruction.operands[index];
    return operand.kind === "register" ? match(selection, operand.register, ...templateArguments) : undefined;
  };
}

export const OPERAND_PATTERNS: Readonly<Record<string, ComplexPattern>> = {
  selectArithImmed: (selection, { instruction, index }) => {
    const operand = instruction.operands[index];
    if (operand.kind === "register") return arithmeticImmediate(selection.constant(operand.register));
    if (operand.kind === "integer") return arithmeticImmediate(BigInt.asUintN(operand.bits, operand.value));
    return operand.kind === "immediate" ? arithmeticImmediate(operand.value) : undefined;
  },
  selectNegArithImmed: onRegister(negatedImmediate),
  selectArithShiftedRegister: onRegister((selection, register) => shiftedRegister(selection, register, false)),
  selectLogicalShiftedRegister: onRegister((selection, register) => shiftedRegister(selection, register, true)),
  selectArithExtendedRegister: onRegister(extendedRegister),
  selectExtractHigh: onRegister(upperHalf),
};
