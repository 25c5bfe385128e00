// Scalars that go into vectors, or come out of them.
import {
  type Assignment,
  byOpcode,
  constantOf,
  floatsAt,
  type Instruction,
  integer,
  isFloatOperation,
  type Mapper,
  type Mapping,
  type OpcodeRecord,
  opcodesWith,
  s32,
  use,
} from "mirlit/target";
import { FloatUses } from "./floats.ts";

const GENERAL_WORD = { type: s32, bank: "GPR" };

/** The patterns that read a lane from a general register want all 32 bits of it. */
function fromGeneralRegister(assignment: Assignment, instruction: Instruction, index: number): Mapping | undefined {
  const lane = instruction.register(index);
  if (assignment.typeAt(instruction, index).bits >= 32 || assignment.bankAt(instruction, index) !== "GPR")
    return undefined;
  // A splat of a constant must stay one, to become an immediate.
  const constant = instruction.opcode === "G_DUP" ? constantOf(assignment.fn, lane) : undefined;
  return {
    finish() {
      const widened = constant
        ? assignment.emit(instruction, "G_CONSTANT", GENERAL_WORD, integer(32, constant.value))
        : assignment.emit(instruction, "G_ANYEXT", GENERAL_WORD, use(lane));
      instruction.setRegister(index, widened);
    },
  };
}

const splat: Mapper = (assignment, dup) => {
  const isLoaded = assignment.definedBy(dup, 1, ({ opcode }) => opcode === "G_LOAD");
  const isFloat =
    assignment.bankAt(dup, 1) === "FPR" ||
    assignment.definedBy(dup, 1, (definition) => new FloatUses(assignment).writes(definition));
  const takesLane = isLoaded || (isFloat && assignment.typeAt(dup, 1).bits !== 8);
  return takesLane ? { banks: { 1: "FPR" } } : fromGeneralRegister(assignment, dup, 1);
};

const insertion: Mapper = (assignment, insert) =>
  assignment.bankAt(insert, 2) === "FPR" ? { banks: { 2: "FPR" } } : fromGeneralRegister(assignment, insert, 2);

/** Constants stay on GPR, where the selector folds them. Otherwise the first lane decides. */
function buildsFromFloats(assignment: Assignment, build: Instruction): boolean {
  const isConstant = (index: number): boolean => constantOf(assignment.fn, build.register(index)) !== undefined;
  if (build.operands.every((_, index) => index === 0 || isConstant(index))) return false;
  return (
    assignment.typeAt(build, 1).bits < 32 ||
    assignment.bankAt(build, 1) === "FPR" ||
    assignment.definedBy(build, 1, isFloatOperation)
  );
}

export const LANE_MAPPERS: OpcodeRecord<Mapper> = byOpcode({
  G_DUP: splat,
  G_INSERT_VECTOR_ELT: insertion,
  G_EXTRACT_VECTOR_ELT: floatsAt("FPR", [0]),
  G_BUILD_VECTOR: floatsAt("FPR", "all", buildsFromFloats),
  [opcodesWith("reduction")]: floatsAt("FPR", "all"),
  "G_VECREDUCE_SEQ_FADD G_VECREDUCE_SEQ_FMUL": floatsAt("FPR", "all"),
});
