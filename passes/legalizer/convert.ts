// Giving an instruction operands of another type, with conversions around it.
import type { Instruction } from "../mir/instruction.ts";
import type { Opcode } from "../target/opcode-names.ts";
import type { Type } from "../target/types.ts";
import type { Handler } from "./family.ts";
import type { Legalization } from "./hooks.ts";

/** Converts a source to `type` where the builder stands. */
export function convertSource(
  { build }: Legalization,
  instruction: Instruction,
  index: number,
  type: Type,
  opcode: Opcode,
): void {
  instruction.setRegister(index, build.value(opcode, type, [instruction.register(index)]));
}

/** Has the instruction compute `type`, and converts that back. It leaves the builder after the conversion. */
export function convertResult(
  { build }: Legalization,
  instruction: Instruction,
  index: number,
  type: Type,
  opcode: Opcode,
): void {
  const result = build.fresh(type);
  build.after(instruction).value(opcode, instruction.register(index), [result]);
  instruction.setRegister(index, result);
}

/** Takes a conversion for each operand in turn, or null to leave it alone: `converting("G_TRUNC", "G_SEXT")`. */
export function converting(...conversions: readonly (Opcode | null)[]): Handler {
  return (cx, instruction, { type }) => {
    const { defCount } = instruction;
    for (let index = defCount; index < conversions.length; index++) {
      const opcode = conversions[index];
      if (opcode) convertSource(cx, instruction, index, type, opcode);
    }
    for (let index = 0; index < defCount; index++) {
      const opcode = conversions[index];
      if (opcode) convertResult(cx, instruction, index, type, opcode);
    }
    return "kept";
  };
}
