// FPR takes vectors, scalars wider than 64 bits, and scalars that are used as floats. GPR takes the rest.
import {
  type Assignment,
  byOpcode,
  floatsAt,
  type Instruction,
  isFloatOperation,
  type Mapper,
  opcodeSet,
  selectsFloats,
  type TargetBanks,
} from "mirlit/target";
import { FloatUses, loadsIrFloat, neonName } from "./floats.ts";
import { LANE_MAPPERS } from "./lanes.ts";

function loadsFloat(assignment: Assignment, load: Instruction): boolean {
  if (load.memory.some(({ ordering }) => ordering)) return false;
  const floats = new FloatUses(assignment);
  // A user that only writes a float counts too, as it can convert or insert an integer that is already on FPR.
  return (
    loadsIrFloat(load) ||
    assignment.usedBy(load, (user) => floats.leadsToReader(user) || floats.reads(user) || floats.writes(user))
  );
}

function followsDefinition(index: number): Mapper {
  return floatsAt("FPR", [index], (assignment, store) =>
    assignment.definedBy(store, index, (definition) => new FloatUses(assignment).writes(definition)),
  );
}

function splitsFloat(assignment: Assignment, split: Instruction): boolean {
  const { kind, bits } = assignment.typeAt(split, split.defCount);
  return kind === "vector" || bits === 128 || assignment.usedBy(split, (user) => new FloatUses(assignment).reads(user));
}

/** A 128-bit value is in a vector register, unless a compare-and-swap has left it in a pair of general ones. */
const partOfWide: Mapper = (assignment, instruction) => {
  if (assignment.typeAt(instruction, 1).bits !== 128) return undefined;
  const isPair = assignment.fn.registers.classOf(instruction.register(1))?.name === "XSeqPairsClass";
  const bank = isPair && instruction.opcode === "G_EXTRACT" ? "GPR" : "FPR";
  return { banks: [bank, bank] };
};

const intrinsic: Mapper = (assignment, call) => {
  if (/^vcvt(fx[su]2fp|fp2fx[su])$/.test(neonName(call))) return { banks: { 0: "FPR", 2: "FPR" } };
  const floats = new FloatUses(assignment);
  const [writes, reads] = [floats.writes(call), floats.reads(call)];
  return { banks: call.operands.map((_, index) => ((index < call.defCount ? writes : reads) ? "FPR" : undefined)) };
};

/** These have no form that takes a wide scalar in a vector register. */
const INTEGER_ARITHMETIC = opcodeSet("G_ADD G_SUB G_MUL G_SDIV G_UDIV G_AND G_OR G_XOR G_SHL G_LSHR G_ASHR");

export default {
  usualBank(_, { kind, bits }, instruction) {
    if (kind === "vector" || isFloatOperation(instruction)) return "FPR";
    return bits > 64 && !INTEGER_ARITHMETIC.has(instruction.opcode) ? "FPR" : "GPR";
  },
  mapsGenericCopies: true,
  mappers: byOpcode({
    ...LANE_MAPPERS,
    G_LOAD: floatsAt("FPR", [0], loadsFloat),
    G_INDEXED_LOAD: floatsAt("FPR", [0], (_, load) => loadsIrFloat(load)),
    G_STORE: followsDefinition(0),
    G_INDEXED_STORE: followsDefinition(1),
    G_SELECT: floatsAt("FPR", [0, 2, 3], (assignment, select) =>
      selectsFloats(assignment, select, new FloatUses(assignment)),
    ),
    G_FCMP: floatsAt("FPR", [2, 3]),
    "G_FPTOSI G_FPTOUI G_FPTOSI_SAT G_FPTOUI_SAT G_INTRINSIC_LRINT G_INTRINSIC_LLRINT G_LROUND G_LLROUND": floatsAt(
      "FPR",
      [1],
    ),
    "G_SITOFP G_UITOFP": (assignment, conversion) => ({
      banks: ["FPR", assignment.bankAt(conversion, 1) === "FPR" ? "FPR" : undefined],
    }),
    G_UNMERGE_VALUES: floatsAt("FPR", "all", splitsFloat),
    "G_TRUNC G_EXTRACT": partOfWide,
    "G_INTRINSIC G_INTRINSIC_W_SIDE_EFFECTS": intrinsic,
  }),
} satisfies TargetBanks;
