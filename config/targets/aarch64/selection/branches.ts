// Conditional and indirect branches.

import {
  findNearbyConstant,
  type Hook,
  hook,
  type Instruction,
  type Operand,
  type Register,
  reportFatalError,
  type Selection,
  s32,
} from "mirlit/target";
import { emitFloatCompare, emitIntegerCompare, isScalarCompare } from "./compares.ts";
import { type Condition, encoded, FLOAT_CONDITIONS } from "./condition-codes.ts";
import { inGeneralRegister } from "./copies.ts";
import { bothOrders, widthOf } from "./registers.ts";

interface BitTest {
  readonly value: Register;
  readonly bit: bigint;
  readonly branchesIfSet: boolean;
}

function throughMask(selection: Selection, test: BitTest, operation: Instruction): BitTest | undefined {
  for (const [value, other] of bothOrders(operation)) {
    const mask = selection.constant(other);
    if (mask === undefined) continue;
    const isSet = ((mask >> test.bit) & 1n) === 1n;
    if (operation.opcode === "G_XOR") return { ...test, value, branchesIfSet: test.branchesIfSet !== isSet };
    return isSet ? { ...test, value } : undefined;
  }
  return undefined;
}

function throughShift(selection: Selection, test: BitTest, shift: Instruction): BitTest | undefined {
  const value = shift.register(1);
  const amount = selection.constant(shift.register(2));
  if (amount === undefined || (amount < 0n && shift.opcode === "G_SHL")) return undefined;
  const top = BigInt(selection.bitsOf(value) - 1);
  const bit = shift.opcode === "G_SHL" ? test.bit - amount : test.bit + amount;
  if (bit > top) return shift.opcode === "G_ASHR" ? { ...test, value, bit: top } : undefined;
  return bit < 0n ? undefined : { ...test, value, bit };
}

/** Looks through the value's definition, if it has one use, for an equivalent bit test on its input. */
function earlierTest(selection: Selection, test: BitTest): BitTest | undefined {
  const definition = selection.sourceDef(test.value);
  if (!definition || !selection.hasOneUse(definition.register(0))) return undefined;
  switch (definition.opcode) {
    case "G_ANYEXT":
    case "G_ZEXT":
    case "G_TRUNC": {
      const value = definition.register(1);
      // A bit that G_ZEXT adds is zero, whatever the source's register holds there.
      if (definition.opcode === "G_ZEXT" && test.bit >= selection.bitsOf(value)) return undefined;
      return selection.hasOneUse(value) ? { ...test, value } : undefined;
    }
    case "G_AND":
    case "G_XOR":
      return throughMask(selection, test, definition);
    case "G_SHL":
    case "G_LSHR":
    case "G_ASHR":
      return throughShift(selection, test, definition);
    default:
      return undefined;
  }
}

function emitBitTest(selection: Selection, given: BitTest, target: Operand): true {
  let test = given;
  for (let earlier; (earlier = earlierTest(selection, test)); ) test = earlier;
  const isLow = test.bit < 32n;
  const value = inGeneralRegister(selection, test.value, isLow ? 32 : 64);
  selection.emit(`${test.branchesIfSet ? "TBNZ" : "TBZ"}${isLow ? "W" : "X"}`, [], [value, test.bit, target]);
  return true;
}

/** Emits TB(N)Z for a sign or single-bit test, and CB(N)Z for a comparison with zero. */
function emitFlaglessBranch(selection: Selection, compare: Instruction, target: Operand): boolean {
  const { predicate } = compare.operand(1, "intPredicate");
  const [left, right] = [compare.register(2), compare.register(3)];
  if (predicate !== "eq" && predicate !== "ne") {
    const testsSign = predicate === "sgt" || predicate === "slt" || predicate === "sge";
    if (!testsSign || selection.constant(right) !== (predicate === "sgt" ? -1n : 0n)) return false;
    const test = { value: left, bit: BigInt(selection.bitsOf(left) - 1), branchesIfSet: predicate === "slt" };
    return !selection.sourceDef(left, "G_AND") && emitBitTest(selection, test, target);
  }
  const [value, other] = selection.constant(right) === undefined ? [right, left] : [left, right];
  if (selection.constant(other) !== 0n) return false;
  const masking = selection.sourceDef(value, "G_AND");
  const mask = masking && findNearbyConstant(selection.fn, masking.register(2));
  const digits = mask ? BigInt.asUintN(mask.bits, mask.value).toString(2) : "";
  if (masking && /^10*$/.test(digits)) {
    return emitBitTest(
      selection,
      { value: masking.register(1), bit: BigInt(digits.length - 1), branchesIfSet: predicate === "ne" },
      target,
    );
  }
  selection.emit(`${predicate === "ne" ? "CBNZ" : "CBZ"}${widthOf(selection, value)}`, [], [value, target]);
  return true;
}

function selectConditionalBranch(selection: Selection, branch: Instruction): boolean {
  const [value, target] = [branch.register(0), branch.operands[1]];
  const compare = selection.def(value);
  // Speculative load hardening needs every conditional branch to use NZCV.
  const mayAvoidFlags = !selection.fn.attributes.has("speculative_load_hardening");
  let conditions: readonly Condition[];
  if (!isScalarCompare(selection, compare)) {
    if (mayAvoidFlags) return emitBitTest(selection, { value, bit: 0n, branchesIfSet: true }, target);
    selection.emit("ANDSWri", [s32], [value, 1n]); // Encodes the mask 3, as in LLVM. The condition is 0 or 1.
    conditions = ["ne"];
  } else if (compare.opcode === "G_FCMP") {
    const { predicate } = compare.operand(1, "floatPredicate");
    emitFloatCompare(selection, compare, predicate);
    conditions = FLOAT_CONDITIONS[predicate];
  } else if (mayAvoidFlags && emitFlaglessBranch(selection, compare, target)) return true;
  else conditions = [emitIntegerCompare(selection, compare)];
  for (const condition of conditions) selection.emit("Bcc", [], [encoded(condition), target]);
  return true;
}

function selectTableBranch(selection: Selection, branch: Instruction): boolean {
  const { fn } = selection;
  const table = branch.operand(1, "jumpTable");
  if (fn.attributes.has("aarch64-jump-table-hardening")) {
    const { codeModel } = selection.settings;
    if (codeModel !== "small" && (codeModel !== "large" || fn.subtarget.triple.objectFormat !== "macho"))
      reportFatalError("Unsupported code-model for hardened jump-table");
    selection.emit("COPY", [fn.physical("X16")], [branch.register(2)]);
    selection.emit("BR_JumpTable", [], [table]);
    return true;
  }
  const lookup = selection.emit(
    "JumpTableDest32",
    ["GPR64", "GPR64sp"],
    [branch.register(0), branch.register(2), table],
  );
  selection.emit("JUMP_TABLE_DEBUG_INFO", [], [BigInt(table.index)]);
  selection.emit("BR", [], [lookup.register(0)]);
  return true;
}

export const BRANCHES_AFTER: readonly Hook[] = [
  hook("conditional branch", "G_BRCOND", selectConditionalBranch),
  hook("table branch", "G_BRJT", selectTableBranch),
  hook("indirect branch", "G_BRINDIRECT", (selection, branch) => selection.become(branch, "BR")),
];
