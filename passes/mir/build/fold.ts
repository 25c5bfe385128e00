// Constant folding, for the operations that LLVM's builder folds.

import { byOpcode, type Opcode, type OpcodeRecord, opcodeSet } from "../../target/opcode-names.ts";
import type { Type } from "../../target/types.ts";
import { leadingZeros, trailingZeros } from "../analysis/bits.ts";
import { type BooleanContents, booleanContentOf } from "../analysis/booleans.ts";
import { constantBitsOf, constantOf, floatConstantOf, unsignedValue } from "../analysis/constants.ts";
import { definedBy, definitionOf, sourcesOf } from "../analysis/definitions.ts";
import { encodeFloat, floatFormatOf, floatFormatOfWidth } from "../floats.ts";
import type { MachineFunction } from "../function.ts";
import type { FloatOperand, IntegerOperand, IntPredicate, Operand } from "../operands.ts";
import type { Register } from "../registers.ts";
import { foldFloat, isFoldableFloatOpcode } from "./fold-float.ts";

/** An integer for each element, or a floating-point scalar. */
export type Folded = readonly bigint[] | FloatOperand;

type Binary = (a: IntegerOperand, b: IntegerOperand) => bigint | undefined;

const amount = (a: IntegerOperand, b: IntegerOperand): bigint => BigInt(Math.min(Number(unsignedValue(b)), a.bits));
const dividing =
  (divide: Binary): Binary =>
  (a, b) =>
    b.value === 0n ? undefined : divide(a, b);

const BINARY: OpcodeRecord<Binary> = byOpcode({
  "G_ADD G_PTR_ADD": (a, b) => a.value + b.value,
  G_SUB: (a, b) => a.value - b.value,
  G_MUL: (a, b) => a.value * b.value,
  G_AND: (a, b) => a.value & b.value,
  G_OR: (a, b) => a.value | b.value,
  G_XOR: (a, b) => a.value ^ b.value,
  G_SHL: (a, b) => a.value << amount(a, b),
  G_LSHR: (a, b) => unsignedValue(a) >> amount(a, b),
  G_ASHR: (a, b) => a.value >> amount(a, b),
  G_SDIV: dividing((a, b) => a.value / b.value),
  G_SREM: dividing((a, b) => a.value % b.value),
  G_UDIV: dividing((a, b) => unsignedValue(a) / unsignedValue(b)),
  G_UREM: dividing((a, b) => unsignedValue(a) % unsignedValue(b)),
  G_SMIN: (a, b) => (compare("slt", a, b) ? a : b).value,
  G_SMAX: (a, b) => (compare("sgt", a, b) ? a : b).value,
  G_UMIN: (a, b) => (compare("ult", a, b) ? a : b).value,
  G_UMAX: (a, b) => (compare("ugt", a, b) ? a : b).value,
});

const OTHERS_FOLDED = opcodeSet("G_ICMP G_CTLZ G_CTTZ G_SEXT_INREG G_SITOFP G_UITOFP");

/** A quick look, which most sources fail. */
function mayBeConstant(fn: MachineFunction, register: Register): boolean {
  const opcode = definitionOf(fn, register)?.opcode;
  return opcode === "G_CONSTANT" || opcode === "G_FCONSTANT" || fn.registers.typeOf(register)?.kind === "vector";
}

function compare(predicate: IntPredicate, a: IntegerOperand, b: IntegerOperand): boolean {
  const [left, right] = predicate.startsWith("u") ? [unsignedValue(a), unsignedValue(b)] : [a.value, b.value];
  if (left === right) return predicate === "eq" || /[lg]e/.test(predicate);
  return predicate === "ne" || predicate.includes(left < right ? "l" : "g");
}

export function fold(
  fn: MachineFunction,
  opcode: Opcode,
  type: Type,
  sources: readonly Operand[],
  booleans: BooleanContents,
): Folded | undefined {
  const binary = BINARY[opcode];
  if (!binary && !OTHERS_FOLDED.has(opcode) && !isFoldableFloatOpcode(opcode)) return undefined;
  const registers: Register[] = [];
  for (let index = 0; index < sources.length; index++) {
    const source = sources[index];
    if (source.kind !== "register") continue;
    if (!mayBeConstant(fn, source.register)) return undefined;
    registers.push(source.register);
  }
  if (binary) {
    if (opcode === "G_PTR_ADD" && fn.dataLayout.isNonIntegral(type.addressSpace)) return undefined;
    return elementwise(fn, registers, constantBitsOf, binary);
  }
  if (isFoldableFloatOpcode(opcode)) {
    const [left, right] = registers.map((register) => floatConstantOf(fn, register));
    // With the kinds hidden, a `bfloat` constant may be what a bitcast has made a half of.
    if (fn.hiddenKinds && (left?.format === "bfloat" || right?.format === "bfloat")) return undefined;
    return left && right && foldFloat(opcode, left, right);
  }
  const [first, second] = sources;
  switch (opcode) {
    case "G_ICMP": {
      if (first.kind !== "intPredicate") return undefined;
      const truth = booleanContentOf(booleans, type) === "allOnes" ? -1n : 1n;
      return elementwise(fn, registers, constantOf, (a, b) => (compare(first.predicate, a, b) ? truth : 0n));
    }
    case "G_CTLZ":
      return elementwise(fn, registers, constantOf, ({ bits, value }) => BigInt(leadingZeros(bits, value)));
    case "G_CTTZ":
      return elementwise(fn, registers, constantOf, ({ bits, value }) => BigInt(trailingZeros(bits, value)));
    case "G_SEXT_INREG": {
      const constant = constantOf(fn, registers[0]);
      return constant && second.kind === "immediate"
        ? [BigInt.asIntN(Number(second.value), constant.value)]
        : undefined;
    }
    case "G_SITOFP":
    case "G_UITOFP": {
      const constant = constantOf(fn, registers[0]);
      return constant && toFloat(type, opcode === "G_SITOFP" ? constant.value : unsignedValue(constant));
    }
    default:
      return undefined;
  }
}

function toFloat(type: Type, value: bigint): FloatOperand | undefined {
  const format = type.kind === "vector" ? floatFormatOfWidth(type.bits) : floatFormatOf(type);
  const negative = value < 0n;
  const exact = { kind: "finite", negative, significand: negative ? -value : value, exponent: 0 } as const;
  return format && { kind: "float", format, pattern: encodeFloat(format, exact) };
}

function elementwise(
  fn: MachineFunction,
  registers: readonly Register[],
  read: typeof constantOf,
  compute: Binary,
): bigint[] | undefined {
  const columns: IntegerOperand[][] = [];
  for (const register of registers) {
    const isVector = fn.registers.typeOf(register)?.kind === "vector";
    const built = isVector ? definedBy(fn, register, "G_BUILD_VECTOR") : undefined;
    const column = built ? sourcesOf(built).map((element) => read(fn, element)) : [read(fn, register)];
    if (!column.every((element) => element !== undefined)) return undefined;
    columns.push(column);
  }
  const results = columns[0].map((element, lane) => compute(element, columns[columns.length - 1][lane]));
  return results.every((result) => result !== undefined) ? results : undefined;
}
