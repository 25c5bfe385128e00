import { Dag, formatValue, type Records, TdRecord, type Value } from "../../tablegen/index.ts";
import { INSTRUCTION_FLAGS, type InstructionFlag, type InstructionInfo, type OperandInfo } from "../data.ts";
import type { Opcode } from "../opcode-names.ts";
import { collapse, type HardwareModes } from "./modes.ts";
import { LOADS, leavesEffectsOpen, patternEffects, SIDE_EFFECTS, STORES } from "./pattern-effects.ts";

export function describeInstructions(records: Records, target: TdRecord, modes: HardwareModes): InstructionInfo[] {
  const guesses = target.findRecord("InstructionSet")?.findBit("guessInstructionProperties") ?? true;
  const effectsOf = patternEffects(records);
  const shapes = operandShapes(modes);
  // A target may restate a target-independent pseudo, with its own classes for the pointers.
  const restatements = records.derivedFrom("TargetSpecializedStandardPseudoInstruction");
  const restated = new Map(restatements.map((record) => [record.getRecord("Instruction"), record]));
  const opcodes = records.derivedFrom("Instruction").filter((record) => !restatements.includes(record));

  return inOpcodeOrder(opcodes).map((opcode, id) => {
    const record = restated.get(opcode) ?? opcode;
    const flags: Partial<Record<InstructionFlag, true>> = {};
    for (const flag of INSTRUCTION_FLAGS) if (record.findBit(flag)) flags[flag] = true;
    if (leavesEffectsOpen(record)) {
      const effects = effectsOf(record) ?? (guesses && record.isUnset("hasSideEffects") ? SIDE_EFFECTS : 0);
      if (effects & LOADS) flags.mayLoad = true;
      if (effects & STORES) flags.mayStore = true;
      if (effects & SIDE_EFFECTS) flags.hasSideEffects = true;
    }

    const { operands, defCount, isVariadic } = readOperands(record, shapes);
    if (isVariadic) flags.isVariadic = true;
    if (operands.some((operand) => operand.isPredicate)) flags.isPredicable = true;
    if (record.findBit("isUnpredicable")) delete flags.isPredicable;
    const targetFlags = record.find("TSFlags") ? BigInt.asUintN(64, record.getBigInt("TSFlags")) : 0n;
    return {
      name: opcode.name as Opcode,
      id,
      namespace: opcode.getString("Namespace"),
      defCount,
      operands,
      implicitDefs: record.getRecords("Defs").map((register) => register.name),
      implicitUses: record.getRecords("Uses").map((register) => register.name),
      flags,
      ...(targetFlags !== 0n && { targetFlags: targetFlags.toString(16) }),
    };
  });
}

/** Target-independent opcodes as they are defined, then the target's pseudo instructions, then the rest, by name. */
function inOpcodeOrder(instructions: readonly TdRecord[]): TdRecord[] {
  const groups: TdRecord[][] = [[], [], []];
  for (const record of instructions) {
    groups[record.getString("Namespace") === "TargetOpcode" ? 0 : record.getBit("isPseudo") ? 1 : 2].push(record);
  }
  const [shared, ...own] = groups;
  return [
    ...shared.sort((a, b) => a.id - b.id),
    ...own.flatMap((group) => group.sort((a, b) => (a.name < b.name ? -1 : 1))),
  ];
}

interface OperandList {
  readonly operands: OperandInfo[];
  readonly defCount: number;
  readonly isVariadic: boolean;
}

/** The machine operands for one entry of an operand list. Instructions share them. */
type Shapes = (record: TdRecord, name: string, instruction: TdRecord) => readonly OperandInfo[];

function operandShapes(modes: HardwareModes): Shapes {
  const known = new Map<TdRecord, Map<string, readonly OperandInfo[]>>();
  return (record, name, instruction) => {
    let byName = known.get(record);
    if (!byName) known.set(record, (byName = new Map()));
    let operands = byName.get(name);
    if (!operands) byName.set(name, (operands = shapeOf(record, name, instruction, modes)));
    return operands;
  };
}

function readOperands(instruction: TdRecord, shapes: Shapes): OperandList {
  const operands: OperandInfo[] = [];
  const constraints = instruction.getString("Constraints");
  // Constraints name a whole operand, or one of its parts as `$whole.part` or by a name of its own.
  const positions = constraints === "" ? undefined : new Map<string, number>();
  let isVariadic = false;
  const readList = ({ args, names }: Dag): number => {
    args.forEach((arg, position) => {
      const record = arg instanceof Dag ? arg.operator : arg;
      if (!(record instanceof TdRecord))
        throw instruction.error(`Illegal operand for the '${instruction.name}' instruction!`);
      if (record.name === "variable_ops") {
        isVariadic = true;
        return;
      }
      const name = names[position] ?? "";
      const start = operands.length;
      operands.push(...shapes(record, name, instruction));
      if (!positions) return;
      positions.set(name, start);
      const parts = partsOf(record)?.names ?? [];
      for (let index = 0; start + index < operands.length; index++) {
        const alias = arg instanceof Dag && arg.names[index];
        if (alias) positions.set(alias, start + index);
        if (parts[index]) positions.set(`${name}.${parts[index]}`, start + index);
      }
    });
    return operands.length;
  };
  const defCount = readList(instruction.getDag("OutOperandList"));
  readList(instruction.getDag("InOperandList"));
  if (positions)
    for (const constraint of constraints.split(",")) constrain(operands, constraint, positions, instruction);
  return { operands, defCount, isVariadic };
}

function constrain(
  operands: OperandInfo[],
  constraint: string,
  positions: ReadonlyMap<string, number>,
  instruction: TdRecord,
): void {
  const named = (constraint.match(/\$[\w.]+/g) ?? []).map((name) => {
    const position = positions.get(name.slice(1));
    if (position === undefined)
      throw instruction.error(`'${instruction.name}' does not have an operand named '${name}'!`);
    return position;
  });
  if (constraint.includes("@earlyclobber") && named.length === 1) {
    operands[named[0]] = { ...operands[named[0]], isEarlyClobber: true };
  } else if (constraint.includes("=") && named.length === 2) {
    const use = Math.max(...named);
    operands[use] = { ...operands[use], tiedTo: Math.min(...named) };
  } else if (constraint.trim() !== "") {
    throw instruction.error(`Unrecognized constraint '${constraint.trim()}' in '${instruction.name}'`);
  }
}

function partsOf(operand: TdRecord): Dag | undefined {
  return operand.isA("Operand") ? operand.getDag("MIOperandInfo") : undefined;
}

function shapeOf(record: TdRecord, name: string, instruction: TdRecord, modes: HardwareModes): OperandInfo[] {
  const isKnown = [
    "Operand",
    "RegisterOperand",
    "RegisterClass",
    "RegClassByHwMode",
    "PointerLikeRegClass",
    "unknown_class",
  ];
  if (!isKnown.some((kind) => record.isA(kind))) {
    throw instruction.error(`Unknown operand class '${record.name}' in '${instruction.name}' instruction!`);
  }
  const operandType =
    record.isA("RegisterClass") || record.isA("RegClassByHwMode")
      ? "OPERAND_REGISTER"
      : (record.findString("OperandType") ?? "OPERAND_UNKNOWN");
  const generic = /^OPERAND_GENERIC_(IMM_)?(\d+)$/.exec(operandType);
  const shared = {
    operandType,
    ...(generic && { [generic[1] ? "immediateIndex" : "typeIndex"]: Number(generic[2]) }),
    ...(generic && record.findBit("IsPointer") && { isPointer: true as const }),
    ...(record.isA("PredicateOp") && { isPredicate: true as const }),
    ...(record.isA("OptionalDefOperand") && { isOptionalDef: true as const }),
  };
  const parts = partsOf(record)?.args ?? [];
  return (parts.length > 0 ? parts : [record]).map((part) => ({ name, ...classOf(part, modes), ...shared }));
}

function classOf(
  value: Value,
  modes: HardwareModes,
): Pick<OperandInfo, "record" | "registerClass" | "pointerClassKind"> {
  const record = formatValue(value);
  if (!(value instanceof TdRecord)) return { record };
  const registers = value.isA("RegisterOperand") ? value.getRecord("RegClass") : value;
  if (registers.isA("RegisterClass")) return { record, registerClass: [registers.name] };
  if (registers.isA("RegClassByHwMode")) {
    return { record, registerClass: collapse(modes.map((mode) => modes.select(registers, mode)?.name ?? "")) };
  }
  return registers.isA("PointerLikeRegClass")
    ? { record, pointerClassKind: registers.getInt("RegClassKind") }
    : { record };
}
