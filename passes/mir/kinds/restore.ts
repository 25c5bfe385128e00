// Puts the kinds back after a pass. Old registers keep theirs, new ones get what suits their instructions, and a
// G_BITCAST goes wherever a value is then needed as another kind.
import { addTo, getOrAdd } from "../../../support/maps.ts";
import { hasTrait } from "../../target/opcodes.ts";
import { hasWidth, type NumberKind, type Type, typesAgree, withKind } from "../../target/types.ts";
import { placeForOperand } from "../control-flow.ts";
import type { Instruction } from "../instruction.ts";
import { def, use } from "../operands.ts";
import type { Register } from "../registers.ts";
import type { HiddenKinds } from "./hidden.ts";
import { onlyMoves, roleAt } from "./roles.ts";

/** Operands of one instruction that must be of one kind. */
interface Group {
  readonly instruction: Instruction;
  readonly indices: number[];
  /** Absent if any kind will do. */
  wanted: NumberKind | undefined;
}

export function restoreKinds(hidden: HiddenKinds): void {
  const { registers, blocks } = hidden.fn;
  const instructions = blocks.flatMap((block) => block.instructions());
  const isEdited = (each: Instruction): boolean => {
    const original = hidden.originals.get(each);
    return original?.opcode !== each.opcode || original.operands !== each.operands;
  };
  const edited = instructions.filter((each) => !each.isDebug && isEdited(each));
  const groups = edited.flatMap((each) => groupsOf(hidden, each));
  for (const [register, kind] of inferKinds(hidden, groups)) {
    registers.setType(register, withKind(registers.typeOf(register)!, kind));
  }
  for (const each of edited) if (each.opcode === "COPY") castIfKindsDiffer(hidden, each);
  addBitcasts(groups.filter(({ instruction }) => instruction.opcode !== "G_BITCAST"));
  for (const each of instructions) if (each.memory.length > 0) restoreAccesses(hidden, each);
}

function groupsOf(hidden: HiddenKinds, instruction: Instruction): Group[] {
  const { opcode, operands, descriptor, fn } = instruction;
  const groups = new Map<string, Group>();
  for (const [index, operand] of operands.entries()) {
    const element = operand.kind === "register" ? fn.registers.typeOf(operand.register)?.element : undefined;
    if (element?.kind !== "scalar" || element.bits === 0) continue;
    const role = roleAt(instruction, index);
    const typeIndex = descriptor.operands[index]?.typeIndex ?? `operand ${index}`;
    const key = role === "bits" && onlyMoves(opcode) ? `moved ${element.bits}` : `${typeIndex} ${element.bits}`;
    const usual = role !== "bits" && hasWidth(role, element.bits) ? role : undefined;
    const group = getOrAdd(groups, key, (): Group => ({ instruction, indices: [], wanted: usual }));
    group.indices.push(index);
    const stated = hidden.statedAt(instruction, index)?.numberKind;
    if (stated && stated !== "any") group.wanted = stated;
  }
  return [...groups.values()];
}

const registersIn = ({ instruction, indices }: Group): Register[] => indices.map((at) => instruction.register(at));
const isDefAt = (instruction: Instruction, index: number): boolean => instruction.operand(index, "register").isDef;

/** What defines a value counts most, then what it is moved from or to, then what reads it. The rest are integers. */
function inferKinds({ fn, types }: HiddenKinds, groups: readonly Group[]): Map<Register, NumberKind> {
  const kinds = new Map<Register, NumberKind>();
  for (const [register, type] of types) {
    if (fn.registers.typeOf(register) === type.untyped) kinds.set(register, type.numberKind);
  }
  const neighbours = new Map<Register, Group[]>();
  for (const group of groups) {
    const { instruction, indices, wanted } = group;
    for (const index of indices) {
      const register = instruction.register(index);
      if (!wanted) addTo(neighbours, register, group);
      else if (isDefAt(instruction, index) && !kinds.has(register)) kinds.set(register, wanted);
    }
  }
  const reached = new Set<Group>();
  const spread = (queue: Register[]): void => {
    for (const register of queue) {
      const kind = kinds.get(register)!;
      for (const group of kind === "any" ? [] : (neighbours.get(register) ?? [])) {
        if (reached.has(group)) continue;
        reached.add(group);
        for (const other of registersIn(group)) {
          if (kinds.has(other)) continue;
          kinds.set(other, kind);
          queue.push(other);
        }
      }
    }
  };
  spread([...kinds.keys()]);
  for (const group of [...groups.filter(({ wanted }) => wanted), ...groups]) {
    const open = registersIn(group).filter((register) => !kinds.has(register));
    for (const register of open) kinds.set(register, group.wanted ?? "integer");
    spread(open);
  }
  return kinds;
}

function castIfKindsDiffer({ fn, originals }: HiddenKinds, copy: Instruction): void {
  const [to, from] = [0, 1].map((index) => fn.registers.typeOf(copy.register(index)));
  if (!to || !from || to === from || to.untyped !== from.untyped) return;
  if (!typesAgree(to, from) || originals.get(copy)?.opcode === "G_BITCAST") copy.setOpcode("G_BITCAST");
}

function addBitcasts(groups: readonly Group[]): void {
  const results: [Instruction, number, Type][] = [];
  const sources: typeof results = [];
  for (const group of groups) {
    const { instruction, indices } = group;
    const types = registersIn(group).map((register) => instruction.fn.registers.typeOf(register)!);
    const kind = group.wanted ?? types.find(({ numberKind }) => numberKind !== "any")?.numberKind ?? "any";
    for (const [at, index] of indices.entries()) {
      const wanted = withKind(types[at], kind);
      if (!typesAgree(types[at], wanted))
        (isDefAt(instruction, index) ? results : sources).push([instruction, index, wanted]);
    }
  }
  /** By the register that each defines. A reader that wants the old kind goes round it. */
  const resultCasts = new Map<Register, Instruction>();
  for (const [instruction, index, type] of results) {
    const cast = castOperand(instruction, index, type);
    resultCasts.set(cast.register(0), cast);
  }
  const sourceCasts = new Map<string, Register>();
  const bypassed = new Set<Instruction>();
  for (const [instruction, index, type] of sources) {
    const register = instruction.register(index);
    const cast = resultCasts.get(register);
    const key = `${register} ${type.id} ${instruction.block!.number}`;
    if (cast && instruction.fn.registers.typeOf(cast.register(1)) === type) {
      instruction.setRegister(index, cast.register(1));
      bypassed.add(cast);
    } else if (instruction.isPhi) castOperand(instruction, index, type);
    else
      instruction.setRegister(
        index,
        getOrAdd(sourceCasts, key, () => castOperand(instruction, index, type).register(0)),
      );
  }
  for (const cast of bypassed) if (!cast.fn.registers.isRead(cast.register(0))) cast.erase();
}

function castOperand(instruction: Instruction, index: number, type: Type): Instruction {
  const { fn, debugLocation } = instruction;
  const { register, isDef } = instruction.operand(index, "register");
  const other = fn.registers.create({ ...fn.registers.attributesOf(register), type });
  const operands = isDef ? [def(register), use(other)] : [def(other), use(register)];
  const [block, before] = placeForOperand(instruction, index)!;
  instruction.setRegister(index, other);
  return block.insert(fn.create("G_BITCAST", operands, { debugLocation }), before);
}

/** A new access holds what its register does, or an integer if it is narrower. */
function restoreAccesses({ fn, accesses }: HiddenKinds, instruction: Instruction): void {
  const { opcode, operands, memory, isGeneric } = instruction;
  const operand = hasTrait(opcode, "access") ? operands[opcode === "G_INDEXED_STORE" ? 1 : 0] : undefined;
  const value = operand?.kind === "register" ? fn.registers.typeOf(operand.register) : undefined;
  const restored = memory.map((access) => {
    const { type } = access;
    if (accesses.has(access) || !type || !isGeneric) return accesses.get(access) ?? access;
    return {
      ...access,
      type: withKind(type, value?.element.bits === type.element.bits ? value.numberKind : "integer"),
    };
  });
  instruction.setMemory(restored);
}
