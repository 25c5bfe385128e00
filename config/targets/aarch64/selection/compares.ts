// Instructions that set the flags, and turning flags into a value.
import {
  type EmitResult,
  Flag,
  type FloatPredicate,
  type Hook,
  hook,
  type Instruction,
  type Register,
  type Selection,
  s32,
} from "mirlit/target";
import { type Condition, encoded, FLOAT_CONDITIONS, INTEGER_CONDITIONS, inverse } from "./condition-codes.ts";
import { encodeLogical } from "./immediates.ts";
import { arithmeticImmediate, extendedRegister, negatedImmediate, operandsOf, shiftedRegister } from "./operands.ts";
import { bothOrders, FPR_LETTERS, isScalar, widthOf, zeroRegister } from "./registers.ts";

const OPPOSITES = { ADD: "SUB", ADDS: "SUBS", SUBS: "ADDS" } as const;

/** Emits an add or subtract, folding `right` as an immediate, an extended or a shifted register if it can. */
export function emitSum(
  selection: Selection,
  name: keyof typeof OPPOSITES,
  result: EmitResult,
  left: Register,
  right: Register,
): void {
  const width = selection.bitsOf(left) === 32 ? "W" : "X";
  const forms = [
    [`${name}${width}ri`, arithmeticImmediate(selection.constant(right))],
    [`${OPPOSITES[name]}${width}ri`, negatedImmediate(selection, right)],
    [`${name}${width}rx`, extendedRegister(selection, right)],
    [`${name}${width}rs`, shiftedRegister(selection, right, false)],
  ] as const;
  const [opcode, match] = forms.find(([, candidate]) => candidate) ?? [`${name}${width}rr`];
  selection.emit(opcode, [selection.register(result)], [left, ...(match ? operandsOf(match) : [right])]);
}

function emitTest(selection: Selection, left: Register, right: Register): void {
  const type = selection.typeOf(left)!;
  const opcode = `ANDS${widthOf(selection, left)}`;
  const value = selection.constant(right);
  const mask = value === undefined ? undefined : encodeLogical(BigInt.asUintN(64, value), type.bits);
  const shifted = shiftedRegister(selection, right, true);
  if (mask !== undefined) selection.emit(`${opcode}ri`, [type], [left, BigInt(mask)]);
  else if (shifted) selection.emit(`${opcode}rs`, [type], [left, ...operandsOf(shifted)]);
  else selection.emit(`${opcode}rr`, [type], [left, right]);
}

export function emitPlainCompare(selection: Selection, left: Register, right: Register): void {
  emitSum(selection, "SUBS", selection.fn.registers.clone(left), left, right);
}

/** Sets the flags for a G_ICMP, by CMN or TST where those save an instruction. Returns the condition to test. */
export function emitIntegerCompare(selection: Selection, compare: Instruction): Condition {
  const { predicate } = compare.operand(1, "intPredicate");
  const [left, right] = [compare.register(2), compare.register(3)];
  const [negatedLeft, negatedRight] = [left, right].map((side) => {
    const subtraction = predicate === "eq" || predicate === "ne" ? selection.sourceDef(side, "G_SUB") : undefined;
    return subtraction && selection.constant(subtraction.register(1)) === 0n ? subtraction.register(2) : undefined;
  });
  const masking = selection.sourceDef(left, "G_AND");
  if (negatedLeft || negatedRight) {
    const unused = selection.bitsOf(left) === 32 ? "GPR32" : "GPR64";
    emitSum(selection, "ADDS", unused, negatedLeft ?? left, negatedLeft ? right : negatedRight!);
  } else if (masking && !predicate.startsWith("u") && selection.constant(right) === 0n) {
    emitTest(selection, masking.register(1), masking.register(2));
  } else emitPlainCompare(selection, left, right);
  return INTEGER_CONDITIONS[predicate];
}

/** Emits FCMP. If `predicate` is given and is an equality, a zero on the left also folds as the immediate. */
export function emitFloatCompare(selection: Selection, compare: Instruction, predicate?: FloatPredicate): void {
  const [left, right] = [compare.register(2), compare.register(3)];
  const isZero = (side: Register): boolean => selection.def(side, "G_FCONSTANT")?.operand(1, "float").pattern === 0n;
  const isEquality = ["oeq", "one", "ueq", "une"].includes(predicate ?? "");
  const inputs = isZero(right) ? [left] : isEquality && isZero(left) ? [right] : [left, right];
  const opcode = `FCMP${FPR_LETTERS[selection.bitsOf(left)]}${inputs.length === 1 ? "ri" : "rr"}`;
  selection.emit(opcode, [], inputs, { flags: Flag.NoFPExcept });
}

/** The result of a G_FCMP `true` or `false`. No condition code means false: NV always holds, just as AL does. */
function constantResult({ operands: [, test] }: Instruction): bigint | undefined {
  if (test.kind !== "floatPredicate") return undefined;
  return test.predicate === "true" ? 1n : test.predicate === "false" ? 0n : undefined;
}

/** Whether one flag-setting instruction can do the comparison. */
export function isScalarCompare(selection: Selection, compare: Instruction | undefined): compare is Instruction {
  if (compare?.opcode !== "G_ICMP" && compare?.opcode !== "G_FCMP") return false;
  const left = compare.register(2);
  return isScalar(selection, left) && selection.bitsOf(left) <= 64 && constantResult(compare) === undefined;
}

/** Emits CSINC for `condition ? base + 1 : base`. The default base is zero. */
export function emitIncrementIf(
  selection: Selection,
  condition: Condition,
  result: EmitResult,
  base?: Register,
): Register {
  const register = selection.register(result);
  const width = widthOf(selection, register);
  const from = base ?? zeroRegister(selection, width);
  return selection.value(`CSINC${width}r`, register, [from, from, encoded(inverse(condition))]);
}

function selectIntegerCompare(selection: Selection, compare: Instruction): boolean {
  if (selection.typeOf(compare.register(0)) !== s32 || !isScalarCompare(selection, compare)) return false;
  emitIncrementIf(selection, emitIntegerCompare(selection, compare), compare.register(0));
  return true;
}

function selectFloatCompare(selection: Selection, compare: Instruction): boolean {
  const result = compare.register(0);
  const { predicate } = compare.operand(1, "floatPredicate");
  const constant = constantResult(compare);
  if (constant !== undefined) return isScalar(selection, result) && selection.become(compare, "MOVi32imm", [constant]);
  if (!isScalarCompare(selection, compare)) return false;
  emitFloatCompare(selection, compare, predicate);
  const conditions = FLOAT_CONDITIONS[predicate];
  if (conditions.length === 1) emitIncrementIf(selection, conditions[0], result);
  else
    selection.emit(
      "ORRWrr",
      [result],
      conditions.map((condition) => emitIncrementIf(selection, condition, "GPR32")),
    );
  return true;
}

/** The single-use G_ICMP that defines the addend. A 64-bit addend must be the G_ZEXT of a 64-bit comparison. */
function addedCompare(selection: Selection, addend: Register): Instruction | undefined {
  if (!selection.hasOneUse(addend)) return undefined;
  if (selection.bitsOf(addend) === 32) return selection.sourceDef(addend, "G_ICMP");
  const narrow = selection.def(addend, "G_ZEXT")?.register(1);
  const compare = narrow && selection.hasOneUse(narrow) ? selection.sourceDef(narrow, "G_ICMP") : undefined;
  return compare && selection.bitsOf(compare.register(2)) === 64 ? compare : undefined;
}

function selectAddedCompare(selection: Selection, sum: Instruction): boolean {
  const result = sum.register(0);
  if (!isScalar(selection, result) || ![32, 64].includes(selection.bitsOf(result))) return false;
  for (const [base, addend] of bothOrders(sum)) {
    const compare = addedCompare(selection, addend);
    if (!isScalarCompare(selection, compare)) continue;
    emitIncrementIf(selection, emitIntegerCompare(selection, compare), result, base);
    return true;
  }
  return false;
}

export const COMPARES_BEFORE: readonly Hook[] = [hook("added compare", "G_ADD", selectAddedCompare)];

export const COMPARES_AFTER: readonly Hook[] = [
  hook("integer compare", "G_ICMP", selectIntegerCompare),
  hook("floating-point compare", "G_FCMP", selectFloatCompare),
];
