// The checks that need no C++.

import { isDeepStrictEqual } from "node:util";
import { unreachable } from "../../../support/unreachable.ts";
import { findSplat } from "../../mir/analysis/constants.ts";
import type { MachineFunction } from "../../mir/function.ts";
import type { Instruction } from "../../mir/instruction.ts";
import { isOtherFormat, otherFormatIn } from "../../mir/kinds/roles.ts";
import { alignmentOf } from "../../mir/memory.ts";
import type { Operand } from "../../mir/operands.ts";
import { isVirtual } from "../../mir/registers.ts";
import { sizeInBytes, type Type, typeNamed, typesAgree } from "../../target/types.ts";
import type { CheckOf } from "../queries.ts";
import type { AtomicOrdering, InstructionCheck, OperandCheck } from "../rule.ts";
import { bankForClass, bankOf, findNearbyConstant, skipNearbyCopies } from "./values.ts";

type NeedsMatcher = "definedBy" | "same" | "immediatePredicate" | "leafCode" | "complex";
type PlainOperandCheck = Exclude<OperandCheck, { kind: NeedsMatcher }>;
type PlainInstructionCheck = Exclude<InstructionCheck, { kind: "constantPredicate" | "code" }>;

export function typeAt(instruction: Instruction, index: number): Type | undefined {
  const operand: Operand | undefined = instruction.operands[index];
  return operand?.kind === "register" ? instruction.fn.registers.typeOf(operand.register) : undefined;
}

/** With its kind, even while a pass has that hidden. */
export function statedTypeAt(instruction: Instruction, index: number): Type | undefined {
  return instruction.fn.hiddenKinds?.typeAt(instruction, index) ?? typeAt(instruction, index);
}

export function definitionOf(user: Instruction, index: number, throughCopies: boolean): Instruction | undefined {
  const operand: Operand | undefined = user.operands[index];
  if (operand?.kind !== "register" || !isVirtual(operand.register)) return undefined;
  return user.fn.registers.def(throughCopies ? skipNearbyCopies(user.fn, operand.register) : operand.register);
}

/** The constant that a register holds, or that fills all its lanes. */
export function constantAt(instruction: Instruction, index: number): bigint | undefined {
  const type = typeAt(instruction, index);
  if (!type || type.element.bits > 64) return undefined;
  const register = instruction.register(index);
  return (type.kind === "vector" ? findSplat : findNearbyConstant)(instruction.fn, register)?.value;
}

export function isSameOperand(fn: MachineFunction, a: Operand, b: Operand, throughCopies: boolean): boolean {
  if (a.kind !== "register" || b.kind !== "register") return isDeepStrictEqual(a, b);
  if (throughCopies) return skipNearbyCopies(fn, a.register) === skipNearbyCopies(fn, b.register);
  return a.register === b.register && a.isDef === b.isDef && a.subRegister === b.subRegister;
}

export function operandPasses(check: PlainOperandCheck, instruction: Instruction, index: number): boolean {
  const { fn } = instruction;
  const operand = instruction.operands[index];
  switch (check.kind) {
    case "type": {
      const type = statedTypeAt(instruction, index);
      if (!type || type.name === check.type) return type !== undefined;
      // A rule for `s16` may move a `bf16`, but would compute with it as a half.
      if (isOtherFormat(type) && (fn.hiddenKinds?.otherFormatOf(instruction) ?? otherFormatIn(instruction)))
        return false;
      return typesAgree(type, typeNamed(check.type));
    }
    case "namesake":
      return false;
    case "pointer": {
      const type = typeAt(instruction, index);
      if (type?.kind !== "pointer" || (check.addressSpace ?? type.addressSpace) !== type.addressSpace) return false;
      return type.bits === (check.bits ?? fn.dataLayout.pointerType(type.addressSpace).bits);
    }
    case "bank": {
      const wanted = bankForClass(fn.module, check.registerClass, typeAt(instruction, index));
      return wanted !== undefined && operand.kind === "register" && bankOf(fn, operand.register) === wanted;
    }
    case "constant": {
      const bits = typeAt(instruction, index)?.element.bits;
      return bits !== undefined && constantAt(instruction, index) === BigInt.asIntN(bits, BigInt(check.value));
    }
    case "literal":
      if (operand.kind === "immediate") return operand.value === BigInt(check.value);
      // LLVM compares a constant's bits as an unsigned number.
      return (
        operand.kind === "integer" &&
        BigInt.asUintN(operand.bits, operand.value) === BigInt.asUintN(64, BigInt(check.value))
      );
    case "immediate":
    case "block":
      return operand.kind === check.kind;
    case "intrinsic":
      return intrinsicAt(instruction, index) === check.name;
    case "comparison":
      return comparisonAt(instruction, index) === comparisonName(check.float, check.predicate);
    default:
      return unreachable(check);
  }
}

/** The IR name of the intrinsic that this operand names, without its type suffix. */
export function intrinsicAt({ fn, operands }: Instruction, index: number): string | undefined {
  const operand: Operand | undefined = operands[index];
  return operand?.kind === "intrinsic" ? (fn.description.intrinsic(operand.name)?.name ?? operand.name) : undefined;
}

export function comparisonName(float: boolean, predicate: string): string {
  return `${float ? "floatpred" : "intpred"}(${predicate})`;
}

export function comparisonAt({ operands }: Instruction, index: number): string | undefined {
  const operand: Operand | undefined = operands[index];
  if (operand?.kind !== "intPredicate" && operand?.kind !== "floatPredicate") return undefined;
  return comparisonName(operand.kind === "floatPredicate", operand.predicate);
}

/** Each ordering's guarantees as bits, so that a stronger one has all the bits of a weaker one. */
const GUARANTEES: Readonly<Record<AtomicOrdering, number>> = {
  not_atomic: 0,
  unordered: 0b00001,
  monotonic: 0b00011,
  acquire: 0b00111,
  release: 0b01011,
  acq_rel: 0b01111,
  seq_cst: 0b11111,
};

export function satisfiesOrdering(
  check: CheckOf<"ordering">,
  { ordering, failureOrdering }: Partial<Record<"ordering" | "failureOrdering", AtomicOrdering>>,
): boolean {
  const actual = GUARANTEES[ordering ?? "not_atomic"] | GUARANTEES[failureOrdering ?? "not_atomic"];
  const named = GUARANTEES[check.ordering];
  if (check.relation === "is") return actual === named;
  return check.relation === "atLeast" ? (actual & named) === named : (actual & named) === actual && actual !== named;
}

/** The size of an instruction's first memory operand, if it is known and fixed. */
export function accessBytes({ memory }: Instruction): number | undefined {
  const type = memory.at(0)?.type;
  return type && !type.scalable ? sizeInBytes(type) : undefined;
}

export function instructionPasses(check: PlainInstructionCheck, instruction: Instruction): boolean {
  const access = instruction.memory.at(0);
  switch (check.kind) {
    case "ordering":
      return instruction.memory.length === 1 && satisfiesOrdering(check, instruction.memory[0]);
    case "memorySize":
      return accessBytes(instruction) === check.bytes;
    case "memoryVersusType": {
      const type = typeAt(instruction, 0);
      if (!type || !access?.type) return false;
      if (check.relation === "smaller") return access.type.bits < type.bits;
      return access.type.bits === type.bits && access.type.scalable === type.scalable;
    }
    case "addressSpace":
      return access !== undefined && check.anyOf.includes(access.addressSpace);
    case "alignment":
      return access !== undefined && alignmentOf(access) >= check.atLeast;
    case "splat":
      return findSplat(instruction.fn, instruction.register(0))?.value === (check.of === "zeros" ? 0n : -1n);
    case "uses":
      return instruction.fn.registers.useCount(instruction.register(0)) === check.count;
    default:
      return unreachable(check);
  }
}
