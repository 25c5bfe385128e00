// G_SELECT.
import { type Hook, hook, type Instruction, type Register, type Selection } from "mirlit/target";
import { compareTreeOf, emitCompareChain } from "./compare-chains.ts";
import { emitFloatCompare, emitIntegerCompare, isScalarCompare } from "./compares.ts";
import { type Condition, encoded, FLOAT_CONDITIONS, inverse } from "./condition-codes.ts";
import { bothOrders, isScalar, negatedValue, widthOf, zeroRegister } from "./registers.ts";

/** Sets NZCV from the comparisons that define the condition, unless their results have other uses. */
function emitComparisons(selection: Selection, value: Register): Condition | undefined {
  const definition = selection.def(value);
  if (!isScalarCompare(selection, definition)) {
    const tree = compareTreeOf(selection, value);
    return tree && emitCompareChain(selection, tree);
  }
  if (!selection.allUsers(value, ({ opcode }) => opcode === "G_SELECT")) return undefined;
  if (definition.opcode === "G_ICMP") return emitIntegerCompare(selection, definition);
  const conditions = FLOAT_CONDITIONS[definition.operand(1, "floatPredicate").predicate];
  if (conditions.length > 1) return undefined;
  emitFloatCompare(selection, definition);
  return conditions[0];
}

/** A CSEL variant that negates, inverts or increments its second input, and the register to use as that input. */
type Derivation = readonly [name: "CSNEG" | "CSINV" | "CSINC", from: Register];

function derivedFromRegister(selection: Selection, value: Register): Derivation | undefined {
  const negated = negatedValue(selection, value);
  if (negated) return ["CSNEG", negated];
  const definition = selection.def(value, "G_XOR", "G_ADD", "G_PTR_ADD");
  if (!definition) return undefined;
  const isNot = definition.opcode === "G_XOR";
  const order = bothOrders(definition).find(([, other]) => selection.exactConstant(other) === (isNot ? -1n : 1n));
  if (!order || (definition.opcode === "G_PTR_ADD" && order[0] !== definition.register(1))) return undefined;
  return [isNot ? "CSINV" : "CSINC", order[0]];
}

function emitIntegerSelect(selection: Selection, select: Instruction, condition: Condition): void {
  const [result, , ifTrue, ifFalse] = [0, 1, 2, 3].map((index) => select.register(index));
  const width = widthOf(selection, result);
  const zero = zeroRegister(selection, width);
  const derivedFromZero = (value: Register): Derivation | undefined => {
    const constant = selection.constant(value);
    return constant === 1n ? ["CSINC", zero] : constant === -1n ? ["CSINV", zero] : undefined;
  };
  const choices = [
    [derivedFromRegister(selection, ifFalse), ifTrue, condition],
    [derivedFromRegister(selection, ifTrue), ifFalse, inverse(condition)],
    [derivedFromZero(ifTrue), ifFalse, inverse(condition)],
    [derivedFromZero(ifFalse), selection.constant(ifTrue) === 0n ? zero : ifTrue, condition],
  ] as const;
  const [derivation, kept, when] = choices.find(([candidate]) => candidate) ?? [undefined, ifTrue, condition];
  const [name, from] = derivation ?? ["CSEL", ifFalse];
  selection.emit(`${name}${width}r`, [result], [kept, from, encoded(when)]);
}

function selectSelect(selection: Selection, select: Instruction): boolean {
  const result = select.register(0);
  if (!isScalar(selection, result) || selection.bitsOf(result) > 64) return false;
  let condition = emitComparisons(selection, select.register(1));
  if (!condition) {
    // The logical immediate 0 is the mask 1.
    selection.emit("ANDSWri", ["GPR32"], [select.register(1), 0n]);
    condition = "ne";
  }
  if (selection.bankOf(select.register(2)) === "GPR") emitIntegerSelect(selection, select, condition);
  else {
    const opcode = selection.bitsOf(result) === 32 ? "FCSELSrrr" : "FCSELDrrr";
    selection.emit(opcode, [result], [select.register(2), select.register(3), encoded(condition)]);
  }
  return true;
}

export const SELECTS_AFTER: readonly Hook[] = [hook("select", "G_SELECT", selectSelect)];
