// How a target says which bank each value belongs on. Banks go by their names in the .td files: `GPR`.
import type { Instruction } from "../mir/instruction.ts";
import type { OpcodeRecord } from "../target/opcode-names.ts";
import type { Type } from "../target/types.ts";
import type { Assignment } from "./assignment.ts";

/** By operand index. An operand that is left out goes on its `usualBank`. */
export type OperandBanks = Readonly<Record<number, string | undefined>>;

export interface Mapping {
  readonly banks?: OperandBanks;
  /** Runs once the operands are on their banks, and may edit the instruction. */
  readonly finish?: () => void;
}

/** Must not change the function. Nothing leaves every operand on its usual bank. */
export type Mapper = (assignment: Assignment, instruction: Instruction) => Mapping | undefined;

export interface TargetBanks {
  /** For an operand of this type. Nothing means that the instruction cannot be mapped. */
  readonly usualBank: (assignment: Assignment, type: Type, instruction: Instruction) => string | undefined;
  /** A key names one opcode, or several with spaces between them. `byOpcode` checks their spelling. */
  readonly mappers?: OpcodeRecord<Mapper>;
  /** A COPY between two registers with types goes on its usual bank. Otherwise it stays on that of its source. */
  readonly mapsGenericCopies?: boolean;
}
