// Stored descriptors leave out what is unset, so they come in hundreds of shapes. Passes read them for every
// instruction, and V8 is quick only while it sees few.
import { memoized } from "../../support/memoized.ts";
import { INSTRUCTION_FLAGS, type InstructionInfo, type OperandInfo } from "../target/data.ts";
import type { Opcode } from "../target/opcode-names.ts";

type Complete<Row> = { readonly [Key in keyof Required<Row>]: Row[Key] };

const NO_FLAGS = Object.fromEntries([...INSTRUCTION_FLAGS, "isVariadic"].map((flag) => [flag, undefined]));

/** A property's key is interned, so comparing it with a literal reads no characters. */
const interned = memoized((text: string): string => {
  const holder: Record<string, true> = Object.create(null);
  holder[text] = true;
  return Object.keys(holder)[0];
});

function uniformOperand(operand: OperandInfo): Complete<OperandInfo> {
  return {
    name: operand.name,
    record: operand.record,
    operandType: interned(operand.operandType),
    registerClass: operand.registerClass,
    pointerClassKind: operand.pointerClassKind,
    typeIndex: operand.typeIndex,
    isPointer: operand.isPointer,
    immediateIndex: operand.immediateIndex,
    tiedTo: operand.tiedTo,
    isEarlyClobber: operand.isEarlyClobber,
    isPredicate: operand.isPredicate,
    isOptionalDef: operand.isOptionalDef,
  };
}

export function uniform(info: InstructionInfo): Complete<InstructionInfo> {
  return {
    name: interned(info.name) as Opcode,
    id: info.id,
    namespace: interned(info.namespace),
    defCount: info.defCount,
    operands: info.operands.map(uniformOperand),
    implicitDefs: info.implicitDefs,
    implicitUses: info.implicitUses,
    flags: Object.assign({ ...NO_FLAGS }, info.flags),
    targetFlags: info.targetFlags,
  };
}
