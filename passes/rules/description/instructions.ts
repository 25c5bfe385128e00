import { Dag, formatValue, type Records, TdRecord, type Value } from "../../tablegen/index.ts";
import { INSTRUCTION_FLAGS, type InstructionFlag, type InstructionInfo, type OperandInfo } from "./data.ts";
import { LOADS, patternEffects, SIDE_EFFECTS, STORES } from "./pattern-effects.ts";

type Operand = { -readonly [Key in keyof OperandInfo]: OperandInfo[Key] };

export function describeInstructions(records: Records, target: TdRecord): InstructionInfo[] {
  const guesses = target.findRecord("InstructionSet")?.findBit("guessInstructionProperties") ?? true;
  const effectsOf = patternEffects(records);
  const shapes = new Map<TdRecord, readonly Operand[]>();

  return inOpcodeOrder(records.derivedFrom("Instruction")).map((record, id) => {
    const flags: Partial<Record<InstructionFlag, true>> = {};
    for (const flag of INSTRUCTION_FLAGS) if (record.findBit(flag)) flags[flag] = true;
    if (["mayLoad", "mayStore", "hasSideEffects"].some((flag) => record.isUnset(flag))) {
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
      name: record.name,
      id,
      namespace: record.getString("Namespace"),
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
  readonly operands: Operand[];
  readonly defCount: number;
  readonly isVariadic: boolean;
}

function readOperands(instruction: TdRecord, shapes: Map<TdRecord, readonly Operand[]>): OperandList {
  const operands: Operand[] = [];
  // Constraints name a whole operand, or one of its parts as `$whole.part` or by a name of its own.
  const positions = new Map<string, number>();
  let defCount = 0;
  let isVariadic = false;
  for (const field of ["OutOperandList", "InOperandList"]) {
    defCount = operands.length;
    const list = instruction.getDag(field);
    for (const [position, arg] of list.args.entries()) {
      const record = arg instanceof Dag ? arg.operator : arg;
      if (!(record instanceof TdRecord))
        throw instruction.error(`Illegal operand for the '${instruction.name}' instruction!`);
      if (record.name === "variable_ops") {
        isVariadic = true;
        continue;
      }
      if (!shapes.has(record)) shapes.set(record, shapeOf(record, instruction));
      const shape = shapes.get(record) as readonly Operand[];
      const name = list.names[position] ?? "";
      positions.set(name, operands.length);
      for (const [index, part] of shape.entries()) {
        const alias = arg instanceof Dag && arg.names[index];
        if (alias) positions.set(alias, operands.length);
        if (part.name) positions.set(`${name}.${part.name}`, operands.length);
        operands.push(Object.assign({}, part, { name }));
      }
    }
  }

  const positionOf = (name: string): number => {
    const position = positions.get(name);
    if (position === undefined)
      throw instruction.error(`'${instruction.name}' does not have an operand named '$${name}'!`);
    return position;
  };
  for (const constraint of instruction.getString("Constraints").split(",")) {
    const names = Array.from(constraint.matchAll(/\$([\w.]+)/g), (match) => match[1]);
    if (constraint.includes("@earlyclobber") && names.length === 1) {
      operands[positionOf(names[0])].isEarlyClobber = true;
    } else if (constraint.includes("=") && names.length === 2) {
      const [def, use] = names.map(positionOf).sort((a, b) => a - b);
      operands[use].tiedTo = def;
    } else if (constraint.trim() !== "") {
      throw instruction.error(`Unrecognized constraint '${constraint.trim()}' in '${instruction.name}'`);
    }
  }
  return { operands, defCount, isVariadic };
}

/** The machine operands that an operand record stands for, named as its `MIOperandInfo` names them. */
function shapeOf(record: TdRecord, instruction: TdRecord): Operand[] {
  const isKnown = ["Operand", "RegisterOperand", "RegisterClass", "PointerLikeRegClass", "unknown_class"];
  if (!isKnown.some((kind) => record.isA(kind))) {
    throw instruction.error(`Unknown operand class '${record.name}' in '${instruction.name}' instruction!`);
  }
  const operandType = record.isA("RegisterClass")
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
  const parts = record.isA("Operand") ? record.getDag("MIOperandInfo") : undefined;
  if (!parts || parts.args.length === 0) return [{ name: "", ...classOf(record), ...shared }];
  return parts.args.map((part, index) => ({ name: parts.names[index] ?? "", ...classOf(part), ...shared }));
}

function classOf(value: Value): Pick<Operand, "record" | "registerClass" | "pointerClassKind"> {
  const record = formatValue(value);
  if (!(value instanceof TdRecord)) return { record };
  const registers = value.isA("RegisterOperand") ? value.getRecord("RegClass") : value;
  if (registers.isA("RegisterClass")) return { record, registerClass: registers.name };
  return registers.isA("PointerLikeRegClass")
    ? { record, pointerClassKind: registers.getInt("RegClassKind") }
    : { record };
}
