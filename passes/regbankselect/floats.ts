// Hooks see no kinds in types, so targets go by what computes a value and what reads it.
import type { Instruction } from "../mir/instruction.ts";
import { hasTrait } from "../target/opcodes.ts";
import type { Assignment } from "./assignment.ts";
import type { Mapper } from "./hooks.ts";

/** Every register operand is a float. */
export function isFloatOperation({ opcode }: Instruction): boolean {
  return hasTrait(opcode, "floatBank");
}

/** Puts those operands on the bank, if the test passes. Vectors are left on their usual bank. */
export function floatsAt(
  bank: string,
  indices: readonly number[] | "all",
  test: (assignment: Assignment, instruction: Instruction) => boolean = () => true,
): Mapper {
  return (assignment, instruction) => {
    const chosen = indices === "all" ? [...Array(instruction.explicitCount).keys()] : indices;
    const scalars = chosen.filter((index) => assignment.typeAt(instruction, index).kind !== "vector");
    if (scalars.length === 0 || !test(assignment, instruction)) return undefined;
    return { banks: Object.fromEntries(scalars.map((index) => [index, bank])) };
  };
}

/** How a target tells that an instruction reads or writes a float. */
export interface FloatTests {
  readonly bank: string;
  readonly reads: (user: Instruction) => boolean;
  readonly writes: (definition: Instruction) => boolean;
}

/** The result and the two inputs of a G_SELECT share a bank. The majority decides, for the fewest copies. */
export function selectsFloats(assignment: Assignment, select: Instruction, tests: FloatTests): boolean {
  const isFloat = (index: number): boolean =>
    assignment.bankAt(select, index) === tests.bank ||
    assignment.definedBy(select, index, (input) => tests.writes(input));
  const votes = [assignment.usedBy(select, (user) => tests.reads(user)), isFloat(2), isFloat(3)];
  return votes.filter(Boolean).length >= 2;
}
