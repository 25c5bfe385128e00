// The operands of INLINEASM: the text, a word of flags, then groups that each start with a descriptor.

import type { Opcode } from "../target/opcode-names.ts";
import type { Instruction } from "./instruction.ts";
import { isVirtual } from "./registers.ts";

export const KINDS = ["", "reguse", "regdef", "regdef-ec", "clobber", "imm", "mem", "mem"];
const MEMORY = 6;
export const MEMORY_CONSTRAINTS = "? es i k m o v A Q R S T Um Un Uq Us Ut Uv Uy X Z ZB ZC Zy p ZQ ZR ZS ZT".split(" ");
/** The bits of operand 1, in the order that they print. */
export const EFFECTS = new Map(
  Object.entries({
    sideeffect: 1,
    mayload: 8,
    maystore: 16,
    isconvergent: 32,
    alignstack: 2,
    unwind: 64,
    inteldialect: 4,
  }),
);

export function isInlineAsm(opcode: Opcode): boolean {
  return opcode === "INLINEASM" || opcode === "INLINEASM_BR";
}

/** What operand 1 says. */
export function asmEffects(instruction: Instruction): string[] {
  const operand = instruction.operands.at(1);
  if (operand?.kind !== "immediate") return [];
  const bits = Number(BigInt.asUintN(32, operand.value));
  const effects = [...EFFECTS].flatMap(([name, bit]) => (bits & bit ? [name] : []));
  return effects.includes("inteldialect") ? effects : [...effects, "attdialect"];
}

/** The descriptor of each group by its index, and the index where the groups end. */
export function asmGroups({ operands }: Instruction): { descriptors: Map<number, number>; end: number } {
  const descriptors = new Map<number, number>();
  let end = 2;
  for (let operand = operands.at(end); operand?.kind === "immediate"; operand = operands.at(end)) {
    const descriptor = Number(BigInt.asUintN(32, operand.value));
    descriptors.set(end, descriptor);
    end += 1 + ((descriptor & 0xffff) >> 3);
  }
  return { descriptors, end };
}

/** A descriptor holds a class's number in LLVM's description. A built-in one numbers them otherwise. */
function className({ fn, operands }: Instruction, index: number, classId: number): string | undefined {
  if (!fn.module.target.isBuiltIn) return fn.description.registerClasses[classId]?.name;
  const first = operands.at(index + 1);
  return first?.kind === "register" && isVirtual(first.register)
    ? fn.registers.classOf(first.register)?.name
    : undefined;
}

/** Such as `regdef:GPR32` or `reguse tiedto:$0`, for the descriptor at `index`. */
export function describeAsmGroup(instruction: Instruction, index: number, descriptor: number): string {
  const kind = descriptor & 7;
  const data = (descriptor >>> 16) & 0x7fff;
  const isTied = descriptor >>> 31 === 1;
  const classId = (data & 0x3fff) - 1;
  let text = KINDS[kind];
  if (kind === MEMORY) text += `:${MEMORY_CONSTRAINTS[data] ?? "?"}`;
  else if (text !== "imm" && !isTied && classId >= 0) {
    text += `:${className(instruction, index, classId) ?? `RC${classId}`}`;
  }
  if (isTied) text += ` tiedto:$${data}`;
  return text.startsWith("reg") && data & 0x4000 ? `${text} foldable` : text;
}
