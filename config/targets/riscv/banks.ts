// Vectors go on VRB. A scalar goes on FPRB if it is used as a float or is too wide for GPRB.
import {
  type Assignment,
  byOpcode,
  type FloatTests,
  floatsAt,
  type Instruction,
  isFloatOperation,
  type Mapper,
  type Opcode,
  selectsFloats,
  type TargetBanks,
} from "mirlit/target";

const FROM_FLOAT: readonly Opcode[] = ["G_FPTOSI", "G_FPTOUI", "G_FCVT_W_RV64", "G_FCVT_WU_RV64", "G_FCLASS"];
const TO_FLOAT: readonly Opcode[] = ["G_SITOFP", "G_UITOFP"];

function floatTests(assignment: Assignment): FloatTests {
  const handlesFloats = (instruction: Instruction): boolean =>
    isFloatOperation(instruction) || (instruction.opcode === "COPY" && assignment.bankAt(instruction, 0) === "FPRB");
  return {
    bank: "FPRB",
    reads: (user) => user.opcode === "G_FCMP" || FROM_FLOAT.includes(user.opcode) || handlesFloats(user),
    writes: (definition) => TO_FLOAT.includes(definition.opcode) || handlesFloats(definition),
  };
}

function followsDefinition(index: number): Mapper {
  return floatsAt("FPRB", [index], (assignment, user) =>
    assignment.definedBy(user, index, floatTests(assignment).writes),
  );
}

export default {
  usualBank({ fn }, type, instruction) {
    if (type.kind === "vector") return "VRB";
    const isWide = type.bits > (fn.subtarget.has("64bit") ? 64 : 32) && !instruction.isDebug;
    return isFloatOperation(instruction) || isWide ? "FPRB" : "GPRB";
  },
  mappers: byOpcode({
    [FROM_FLOAT.join(" ")]: floatsAt("FPRB", [1]),
    [TO_FLOAT.join(" ")]: floatsAt("FPRB", [0]),
    G_FCMP: floatsAt("FPRB", [2, 3]),
    "G_LOAD G_IMPLICIT_DEF": floatsAt("FPRB", [0], (assignment, value) =>
      assignment.usedBy(value, floatTests(assignment).reads),
    ),
    G_STORE: followsDefinition(0),
    G_SPLAT_VECTOR: followsDefinition(1),
    G_SELECT: floatsAt("FPRB", [0, 2, 3], (assignment, select) =>
      selectsFloats(assignment, select, floatTests(assignment)),
    ),
  }),
} satisfies TargetBanks;
