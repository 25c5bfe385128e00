// Which instructions read or write a scalar in a floating-point register.
import {
  type Assignment,
  type FloatTests,
  type Instruction,
  type IrType,
  isFloatOperation,
  isHint,
  opcodeSet,
  s16,
} from "mirlit/target";

/** How many phis the search goes through, as in LLVM. */
const PHI_DEPTH = 3;

const READERS = opcodeSet("G_FCMP G_FPTOSI G_FPTOUI G_FPTOSI_SAT G_FPTOUI_SAT G_LROUND G_LLROUND");
const WRITERS = opcodeSet(`G_SITOFP G_UITOFP G_DUP G_BUILD_VECTOR G_BUILD_VECTOR_TRUNC
  G_EXTRACT_VECTOR_ELT G_INSERT_VECTOR_ELT`);

/** Even the scalar forms of these work in vector registers. */
const VECTOR_UNIT_INTRINSICS = `uaddlv uaddv saddv umaxv smaxv uminv sminv faddv fmaxv fminv fmaxnmv fminnmv
  fmulx frecpe frecps frecpx frsqrte frsqrts facge facgt fabd sqrdmlah sqrdmlsh sqrdmulh sqadd sqsub`.split(/\s+/);
const FLOAT_TO_INTEGER = /^fcvt[azmnp][su]$/;
const STRUCTURE_LOAD = /^ld(1x[234]|[234](lane|r)?)$/;

/** What follows `llvm.aarch64.neon.` or `llvm.aarch64.sisd.`; empty for any other instruction. */
export function neonName({ operands, defCount }: Instruction): string {
  const callee = operands.at(defCount);
  return (callee?.kind === "intrinsic" && /^llvm\.aarch64\.(?:neon|sisd)\.(\w+)/.exec(callee.name)?.[1]) || "";
}

/** The type of the first thing in a variable: through structs, and then one array. */
function leadingType(type: IrType): IrType {
  let first = type;
  while (first.kind === "struct" && first.fields.length > 0) first = first.fields[0];
  return first.kind === "array" ? first.element : first;
}

/** Whether the IR keeps a float at the load's address. */
export function loadsIrFloat({ memory }: Instruction): boolean {
  const base = memory.at(0)?.base;
  let type: IrType | undefined;
  if (base?.kind === "value") type = base.value.accessedType;
  else if (base?.kind === "global" && base.global.kind !== "function") type = leadingType(base.global.valueType);
  return (type?.kind === "vector" ? type.element : type)?.kind === "float";
}

export class FloatUses implements FloatTests {
  readonly bank = "FPR";
  readonly #assignment: Assignment;

  constructor(assignment: Assignment) {
    this.#assignment = assignment;
  }

  reads(user: Instruction, depth: number = 0): boolean {
    if (FLOAT_TO_INTEGER.test(neonName(user))) return this.#assignment.typeAt(user, 2) === s16;
    return READERS.has(user.opcode) || this.#handlesFloats(user, depth);
  }

  writes(definition: Instruction, depth: number = 0): boolean {
    const isWriter = WRITERS.has(definition.opcode) || STRUCTURE_LOAD.test(neonName(definition));
    return isWriter || this.#handlesFloats(definition, depth);
  }

  /** Whether a phi is read as a float, directly or through other phis. */
  leadsToReader(phi: Instruction, depth: number = 0): boolean {
    if (!phi.isPhi || depth >= PHI_DEPTH) return false;
    return this.#assignment.usedBy(phi, (user) => this.reads(user, depth + 1) || this.leadsToReader(user, depth + 1));
  }

  #handlesFloats(instruction: Instruction, depth: number): boolean {
    const assignment = this.#assignment;
    const { opcode, isPhi } = instruction;
    if (opcode === "G_INTRINSIC") return this.#runsInVectorUnit(instruction);
    if (opcode !== "COPY" && !isPhi && !isHint(opcode)) return isFloatOperation(instruction);
    const bank = assignment.bankAt(instruction, 0);
    if (bank) return bank === "FPR";
    return isPhi && depth < PHI_DEPTH && assignment.fedBy(instruction, (input) => this.writes(input, depth + 1));
  }

  #runsInVectorUnit(call: Instruction): boolean {
    const name = neonName(call);
    if (name !== "saddlv") return VECTOR_UNIT_INTRINSICS.includes(name);
    const { element, count } = this.#assignment.typeAt(call, 2);
    return element.bits >= 16 && count >= 4;
  }
}
