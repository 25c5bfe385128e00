// How a function uses an input, which decides what values are worth trying for it.
import type { MachineFunction } from "../../mir/function.ts";
import type { Instruction } from "../../mir/instruction.ts";
import { isVirtual, type Register } from "../../mir/registers.ts";
import { type Opcode, opcodeSet } from "../../target/opcode-names.ts";
import { hasTrait, seemsToHave } from "../../target/opcodes.ts";
import { s8, s64, type Type, vector } from "../../target/types.ts";

/**
 * A `count` is a shift amount, an index or a length. `countTop` is an upper part of one. A `rounded`
 * integer becomes a float. `object` is the address of one, and `weak` of one that may be null.
 */
type Role = "address" | "boolean" | "count" | "countTop" | "float" | "rounded" | "object" | "weak";

export interface Shape {
  readonly type: Type;
  /** How many low bits of each lane are read. */
  readonly used: number;
  /** What the other bits are promised to be. */
  readonly extension?: "zero" | "sign";
  readonly role?: Role;
}

/** How many instructions are looked at for one value. */
const MAX_USES_VISITED = 40;

const PASSES_ON = opcodeSet(`COPY G_TRUNC G_SEXT G_ZEXT G_ANYEXT G_ASSERT_SEXT G_ASSERT_ZEXT G_ASSERT_ALIGN G_BITCAST
  G_INTTOPTR G_PTR_ADD G_PHI G_FREEZE G_MERGE_VALUES G_UNMERGE_VALUES G_BUILD_VECTOR G_CONCAT_VECTORS
  G_EXTRACT_VECTOR_ELT`);

export function plainShape(type: Type): Shape {
  return { type, used: type.element.bits };
}

export function readsFloats(opcode: Opcode): boolean {
  return seemsToHave(opcode, "readsFloats", /^G_F/);
}

/** Whether that operand is a condition or a carry. */
export function isCondition({ opcode }: Instruction, index: number): boolean {
  return index === (opcode === "G_BRCOND" ? 0 : opcode === "G_SELECT" ? 1 : /^G_[SU](ADD|SUB)E$/.test(opcode) ? 4 : -1);
}

export function shapeOf(fn: MachineFunction, register: Register, type: Type): Shape {
  const role = roleOf(fn, register);
  let used = 0;
  for (const { instruction } of fn.registers.uses(register)) {
    const { opcode } = instruction;
    if (opcode === "G_ASSERT_ZEXT" || opcode === "G_ASSERT_SEXT") {
      const extension = opcode === "G_ASSERT_ZEXT" ? "zero" : "sign";
      return { type, used: Number(instruction.operand(2, "immediate").value), extension, role };
    }
    const read = opcode === "G_TRUNC" ? fn.registers.typeOf(instruction.register(0)) : undefined;
    used = Math.max(used, (read ?? type).element.bits);
  }
  return { type, used, role };
}

function roleOf(fn: MachineFunction, start: Register): Role | undefined {
  const queue = [{ register: start, isTop: false }];
  let budget = MAX_USES_VISITED;
  for (const { register, isTop } of queue) {
    for (const { instruction, index } of fn.registers.uses(register)) {
      if (budget-- === 0) return undefined;
      const role = roleIn(instruction, index);
      if (role) return role === "count" && isTop ? "countTop" : role;
      if (!PASSES_ON.has(instruction.opcode) || !isVirtual(instruction.register(0))) continue;
      const isUpperPart = instruction.opcode === "G_MERGE_VALUES" && index > 1;
      queue.push({ register: instruction.register(0), isTop: isTop || isUpperPart });
    }
  }
  return undefined;
}

function roleIn(instruction: Instruction, index: number): Role | undefined {
  const { opcode, defCount, explicitCount } = instruction;
  if (isCondition(instruction, index)) return "boolean";
  if (hasTrait(opcode, "block")) {
    if (index === (opcode === "G_BZERO" ? 1 : 2)) return "count";
    return opcode.startsWith("G_MEMSET") && index === 1 ? undefined : "address";
  }
  if (instruction.memory.length > 0) return index === (opcode === "G_STORE" ? 1 : defCount) ? "address" : undefined;
  if (hasTrait(opcode, "takesCount") && index === explicitCount - 1) return "count";
  if (opcode === "G_SITOFP" || opcode === "G_UITOFP") return "rounded";
  return readsFloats(opcode) ? "float" : undefined;
}

/** For that many bytes of a copy. */
export const blockShape = (size: number): Shape =>
  plainShape(size % 8 === 0 ? vector(size / 8, s64) : vector(size, s8));
