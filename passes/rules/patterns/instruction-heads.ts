// An Instruction record as patterns see it: by its `outs` and `ins`, not by machine operands.
import { Dag, isList, TdRecord, type Value } from "../../tablegen/index.ts";
import type { DagInfo } from "./dag-info.ts";
import type { InstructionHead, InstructionOperand } from "./heads.ts";
import type { TypeSet } from "./type-sets.ts";

/** `null_frag` anywhere in a pattern switches it off. */
export function hasNullFrag(tree: Value): boolean {
  if (tree instanceof TdRecord) return tree.name === "null_frag";
  return tree instanceof Dag && (hasNullFrag(tree.operator) || tree.args.some(hasNullFrag));
}

/** The dags of an instruction's `Pattern` field, or none if it is unset or has a `null_frag`. */
export function ownPattern(instruction: TdRecord): readonly Value[] {
  const trees = instruction.find("Pattern");
  return isList(trees) && !trees.some(hasNullFrag) ? trees : [];
}

/** How many virtual registers a dag of that pattern sets. */
function countSet(tree: Value): number {
  if (!(tree instanceof Dag && tree.operator instanceof TdRecord && tree.operator.name === "set")) return 0;
  const isPhysical = (destination: Value): boolean =>
    destination instanceof Dag
      ? destination.args.some(isPhysical)
      : destination instanceof TdRecord && destination.isA("Register");
  return tree.args.slice(0, -1).filter((destination) => !isPhysical(destination)).length;
}

function operandTypes(record: Value, dagInfo: DagInfo): TypeSet {
  const { types } = dagInfo;
  if (!(record instanceof TdRecord)) return types.unknown;
  if (record.isA("Operand")) return types.of(record.getRecord("Type"));
  return dagInfo.leaf(record)?.namedTypes ?? types.unknown;
}

export function describeOperand(record: TdRecord, dagInfo: DagInfo): Omit<InstructionOperand, "name"> {
  const parts = record.isA("Operand") ? record.getDag("MIOperandInfo").args : [];
  return {
    record,
    types: operandTypes(record, dagInfo),
    parts: parts.map((part) => operandTypes(part, dagInfo)),
    hasDefault: record.isA("OperandWithDefaultOps") && record.getDag("DefaultOps").args.length > 0,
  };
}

export function readInstruction(record: TdRecord, dagInfo: DagInfo): InstructionHead {
  const operands: InstructionOperand[] = [];
  let isVariadic = false;
  const readList = ({ args, names }: Dag): number => {
    for (let index = 0; index < args.length; index++) {
      const arg = args[index];
      const operand = arg instanceof Dag ? arg.operator : arg;
      if (!(operand instanceof TdRecord)) throw record.error(`Illegal operand for the '${record.name}' instruction!`);
      if (operand.name === "variable_ops") {
        isVariadic = true;
        continue;
      }
      const { types, parts, hasDefault } = dagInfo.operand(operand);
      operands.push({ name: names[index] ?? "", record: operand, types, parts, hasDefault });
    }
    return operands.length;
  };
  const defCount = readList(record.getDag("OutOperandList"));
  const defsWithDefaults = operands.filter((operand) => operand.hasDefault).length;
  readList(record.getDag("InOperandList"));

  const pattern = ownPattern(record);
  const setCount = pattern.length === 0 ? defCount : pattern.reduce<number>((sum, tree) => sum + countSet(tree), 0);
  const implicitDefs = record.getRecords("Defs");
  const implicitTypes = implicitDefs.length > 0 ? dagInfo.registerTypes(implicitDefs[0]) : [];
  const hasOneType = implicitTypes.length === 1 && !implicitTypes[0].isA("HwModeSelect");
  return {
    kind: "instruction",
    name: record.name,
    record,
    resultCount: defCount - defsWithDefaults + Number(hasOneType),
    operands,
    defCount,
    setCount,
    firstOverridable: operands.findLastIndex((operand) => !operand.hasDefault) + 1,
    isVariadic,
    implicitDefCount: implicitDefs.length,
    implicitResult: hasOneType ? dagInfo.types.of(implicitTypes[0]) : undefined,
  };
}
