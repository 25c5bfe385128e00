// Types do not tell floats from integers, so targets go by what computes a value and what reads it.
import type { Instruction } from "../mir/instruction.ts";
import type { Assignment } from "./assignment.ts";
import type { Mapper } from "./hooks.ts";

const FLOAT_OPERATIONS = new Set(
  `G_FCONSTANT G_FADD G_FSUB G_FMUL G_FDIV G_FREM G_FMA G_FMAD G_FNEG G_FABS G_FCOPYSIGN G_FCANONICALIZE G_FPEXT G_FPTRUNC
   G_FMINNUM G_FMAXNUM G_FMINNUM_IEEE G_FMAXNUM_IEEE G_FMINIMUM G_FMAXIMUM
   G_FCEIL G_FFLOOR G_FRINT G_FNEARBYINT G_INTRINSIC_ROUND G_INTRINSIC_ROUNDEVEN G_INTRINSIC_TRUNC
   G_FSQRT G_FPOW G_FEXP G_FEXP2 G_FLOG G_FLOG2 G_FLOG10
   G_FSIN G_FCOS G_FTAN G_FASIN G_FACOS G_FATAN G_FATAN2 G_FSINH G_FCOSH G_FTANH`.split(/\s+/),
);

/** Every register operand is a float. */
export function isFloatOperation({ opcode }: Instruction): boolean {
  return FLOAT_OPERATIONS.has(opcode);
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

/** What a target takes for signs that a value is a float. */
export interface FloatSigns {
  readonly bank: string;
  readonly reads: (user: Instruction) => boolean;
  readonly writes: (definition: Instruction) => boolean;
}

/** The result and the two inputs of a G_SELECT share a bank. The majority decides, for the fewest copies. */
export function selectsFloats(assignment: Assignment, select: Instruction, signs: FloatSigns): boolean {
  const isFloat = (index: number): boolean =>
    assignment.bankAt(select, index) === signs.bank ||
    assignment.definedBy(select, index, (input) => signs.writes(input));
  const votes = [assignment.usedBy(select, (user) => signs.reads(user)), isFloat(2), isFloat(3)];
  return votes.filter(Boolean).length >= 2;
}
