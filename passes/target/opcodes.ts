// The generic opcodes of LLVM 17 to 23. A user's tree may have others: they have no traits, and are carried through.
import type { InstructionFlag } from "./data.ts";
import {
  byOpcode,
  canonicalOpcode,
  type LaterName,
  type Opcode,
  type OpcodeRecord,
  type Words,
} from "./opcode-names.ts";

/** Beside these, a row holds the flags of its Instruction record, by their names there. */
export type Trait =
  | InstructionFlag
  /** The builder reuses an equal instruction. Without optimization it does so only for a `constant`. */
  | "cse"
  | "constant"
  /** The legalizer makes these in pairs that may cancel. */
  | "artifact"
  /** An integer extension or truncation. */
  | "resize"
  /** A copy that states something about the value. */
  | "hint"
  | "intrinsic"
  /** It is the signed form of an operation that also has an unsigned one. */
  | "signed"
  | "subtracts"
  /** Its second result is a carry or an overflow. With `takesCarry`, its last source is a carry. */
  | "overflows"
  | "takesCarry"
  /** Its last source is a shift amount, an index or an exponent. */
  | "takesCount"
  /** The legalizer may split its vectors. It may also pad them with undefined lanes: for any type, or for the result's. */
  | "lanewise"
  | "pads"
  | "padsResult"
  | "readsFloats"
  /** Its sources are floats and its result is not, or the reverse. */
  | "fromFloat"
  | "toFloat"
  /** Every operand is a float of one type, so it can be computed in a wider format. */
  | "floatMath"
  /** LLVM's bank selection takes all its operands for floats. */
  | "floatBank"
  /** Its result is never a signalling NaN. */
  | "quiets"
  /** It folds a vector's lanes, in any order. */
  | "reduction"
  /** It has one memory operand, for the value in operand 0 or 1. */
  | "access"
  | "atomic"
  | "signExtends"
  | "zeroExtends"
  /** It copies or fills a block of memory. */
  | "block";

/** The operands are results, `=`, and sources, each named by its record in Target.td. */
type Row = readonly [operands: string, ...traits: Trait[]];

const UNARY = "type0 = type0";
const BINARY = "type0 = type0 type0";
const TERNARY = "type0 = type0 type0 type0";
const CONVERSION = "type0 = type1";
/** The second source has a type of its own, as the amount of a shift does. */
const MIXED = "type0 = type0 type1";
const WITH_IMMEDIATE = "type0 = type0 untyped_imm_0";
const FIXED_POINT = "type0 = type0 type0 untyped_imm_0";
const PARTS = "type0 = type1 variable_ops";
const INDEXED_LOAD = "type0 ptype1 = ptype1 type2 unknown";

const PADS = ["lanewise", "pads"] as const;
const PADS_RESULT = ["lanewise", "padsResult"] as const;
const FLOAT = ["lanewise", "readsFloats", "floatMath", "floatBank"] as const;
const FROM_FLOAT = ["lanewise", "readsFloats", "fromFloat"] as const;
const STRICT = ["readsFloats", "mayRaiseFPException", "hasSideEffects"] as const;
const ATOMIC = ["access", "atomic", "mayLoad", "mayStore"] as const;
const OVERFLOW = ["type0 type1 = type0 type0", "lanewise", "overflows"] as const;
const CARRY = ["type0 type1 = type0 type0 type1", "lanewise", "overflows", "takesCarry"] as const;
const RESIZE = [CONVERSION, ...PADS, "cse", "artifact", "resize"] as const;
const INTRINSIC = ["= unknown variable_ops", "intrinsic"] as const;
const JUMP = ["isTerminator", "isBranch", "isBarrier"] as const;

// biome-ignore format: a key names the opcodes of one row
const TABLE = {
  // Leaves.
  G_IMPLICIT_DEF: ["type0 =", ...PADS_RESULT, "cse", "constant"],
  G_PHI: ["type0 = variable_ops"],
  G_CONSTANT: ["type0 = unknown", "cse", "constant"],
  G_FCONSTANT: ["type0 = unknown", "cse", "constant", "readsFloats", "floatBank"],
  "G_GLOBAL_VALUE G_CONSTANT_POOL G_BLOCK_ADDR G_JUMP_TABLE G_VSCALE G_STEP_VECTOR": ["type0 = unknown"],
  G_FRAME_INDEX: ["ptype0 = unknown"],
  G_PTRAUTH_GLOBAL_VALUE: ["type0 = unknown i32imm type1 i64imm"],

  // Integers and pointers.
  "G_ABS G_BITREVERSE G_BSWAP G_FREEZE": [UNARY, ...PADS_RESULT],
  G_CONSTANT_FOLD_BARRIER: [UNARY],
  "G_ADD G_MUL G_AND G_OR G_XOR": [BINARY, ...PADS, "cse", "isCommutable"],
  G_SUB: [BINARY, ...PADS, "cse", "subtracts"],
  "G_SDIV G_SREM": [BINARY, "lanewise", "cse", "signed"],
  "G_UDIV G_UREM": [BINARY, "lanewise", "cse"],
  G_SDIVREM: ["type0 type0 = type0 type0", "lanewise", "signed"],
  G_UDIVREM: ["type0 type0 = type0 type0", "lanewise"],
  G_SMULH: [BINARY, "lanewise", "isCommutable", "signed"],
  G_UMULH: [BINARY, "lanewise", "isCommutable"],
  "G_SMIN G_SMAX G_SADDSAT": [BINARY, ...PADS, "isCommutable", "signed"],
  "G_UMIN G_UMAX G_UADDSAT": [BINARY, ...PADS, "isCommutable"],
  G_SSUBSAT: [BINARY, ...PADS, "subtracts", "signed"],
  G_USUBSAT: [BINARY, ...PADS, "subtracts"],
  G_ABDS: [BINARY, "isCommutable", "signed"],
  G_ABDU: [BINARY, "isCommutable"],
  "G_SAVGFLOOR G_SAVGCEIL": [BINARY, "lanewise", "signed"],
  "G_UAVGFLOOR G_UAVGCEIL": [BINARY, "lanewise"],
  G_CLMUL: [BINARY, "lanewise", "isCommutable"],
  "G_SADDO G_SMULO": [...OVERFLOW, "isCommutable", "signed"],
  "G_UADDO G_UMULO": [...OVERFLOW, "isCommutable"],
  G_SSUBO: [...OVERFLOW, "subtracts", "signed"],
  G_USUBO: [...OVERFLOW, "subtracts"],
  G_SADDE: [...CARRY, "signed"],
  G_UADDE: CARRY,
  G_SSUBE: [...CARRY, "subtracts", "signed"],
  G_USUBE: [...CARRY, "subtracts"],
  "G_SMULFIX G_SMULFIXSAT": [FIXED_POINT, "isCommutable", "signed"],
  "G_UMULFIX G_UMULFIXSAT": [FIXED_POINT, "isCommutable"],
  "G_SDIVFIX G_SDIVFIXSAT": [FIXED_POINT, "signed"],
  "G_UDIVFIX G_UDIVFIXSAT": [FIXED_POINT],
  "G_SHL G_LSHR G_ASHR": [MIXED, ...PADS, "cse", "takesCount"],
  G_SSHLSAT: [MIXED, "lanewise", "takesCount", "signed"],
  G_USHLSAT: [MIXED, "lanewise", "takesCount"],
  "G_ROTL G_ROTR": [MIXED, "lanewise"],
  "G_FSHL G_FSHR": ["type0 = type0 type0 type1", ...PADS],
  G_SBFX: ["type0 = type0 type1 type1", "takesCount", "signed"],
  G_UBFX: ["type0 = type0 type1 type1", "takesCount"],
  "G_CTLZ G_CTPOP": [CONVERSION, ...PADS_RESULT],
  "G_CTLZ_ZERO_UNDEF G_CTTZ G_CTTZ_ZERO_UNDEF G_INTTOPTR G_PTRTOINT G_ADDRSPACE_CAST": [CONVERSION, "lanewise"],
  G_CTLS: [CONVERSION, "lanewise", "signed"],
  "G_ANYEXT G_ZEXT G_TRUNC": RESIZE,
  G_SEXT: [...RESIZE, "signed"],
  G_SEXT_INREG: [WITH_IMMEDIATE, ...PADS_RESULT, "cse", "signed"],
  "G_TRUNC_SSAT_S G_TRUNC_SSAT_U G_TRUNC_USAT_U G_BITCAST": [CONVERSION],
  "G_ASSERT_SEXT G_ASSERT_ZEXT G_ASSERT_ALIGN": [WITH_IMMEDIATE, "hint"],
  G_PTR_ADD: ["ptype0 = ptype0 type1", "lanewise", "cse"],
  G_PTRMASK: ["ptype0 = ptype0 type1"],

  // Comparisons.
  G_ICMP: ["type0 = unknown type1 type1", "lanewise"],
  G_FCMP: ["type0 = unknown type1 type1", ...FROM_FLOAT],
  G_SCMP: ["type0 = type1 type1", "signed"],
  G_UCMP: ["type0 = type1 type1"],
  G_IS_FPCLASS: ["type0 = type1 unknown", ...FROM_FLOAT],
  G_SELECT: ["type0 = type1 type0 type0", "lanewise", "cse"],

  // Floating point.
  "G_FNEG G_FSQRT G_FCEIL G_FFLOOR G_FRINT G_FNEARBYINT": [UNARY, ...FLOAT, "padsResult"],
  "G_INTRINSIC_TRUNC G_INTRINSIC_ROUND G_INTRINSIC_ROUNDEVEN": [UNARY, ...FLOAT, "padsResult"],
  G_FABS: [UNARY, ...FLOAT, "padsResult", "cse"],
  G_FCANONICALIZE: [UNARY, ...FLOAT, "padsResult", "quiets"],
  "G_FEXP G_FEXP2 G_FLOG G_FLOG2 G_FLOG10": [UNARY, ...FLOAT],
  G_FEXP10: [UNARY, "lanewise", "readsFloats", "floatMath"],
  "G_FSIN G_FCOS G_FTAN G_FASIN G_FACOS G_FATAN G_FSINH G_FCOSH G_FTANH": [UNARY, ...FLOAT, "quiets"],
  "G_FADD G_FMUL G_FMINNUM_IEEE G_FMAXNUM_IEEE": [BINARY, ...FLOAT, "pads", "cse", "quiets", "isCommutable"],
  "G_FSUB G_FDIV": [BINARY, ...FLOAT, "pads", "cse", "quiets"],
  "G_FREM G_FATAN2": [BINARY, ...FLOAT, "quiets"],
  G_FPOW: [BINARY, ...FLOAT],
  "G_FMINNUM G_FMAXNUM": [BINARY, ...FLOAT, "pads", "cse", "isCommutable"],
  "G_FMINIMUM G_FMAXIMUM": [BINARY, ...FLOAT, "pads", "isCommutable"],
  "G_FMINIMUMNUM G_FMAXIMUMNUM": [BINARY, ...PADS, "readsFloats", "floatMath", "isCommutable"],
  G_FMA: [TERNARY, ...FLOAT, "pads", "quiets"],
  G_FMAD: [TERNARY, ...FLOAT, "quiets"],
  G_FCOPYSIGN: [MIXED, ...PADS, "readsFloats", "floatBank"],
  "G_FLDEXP G_FPOWI": [MIXED, "lanewise", "readsFloats", "takesCount"],
  G_FSINCOS: ["type0 type0 = type0", "readsFloats"],
  G_FMODF: ["type0 type0 = type0", "lanewise", "readsFloats"],
  G_FFREXP: ["type0 type1 = type0", "lanewise", "readsFloats"],
  "G_FPEXT G_FPTRUNC": [CONVERSION, ...PADS, "readsFloats", "floatBank", "quiets"],
  G_INTRINSIC_FPTRUNC_ROUND: ["type0 = type1 i32imm", "lanewise"],
  "G_FPTOSI G_FPTOSI_SAT": [CONVERSION, ...FROM_FLOAT, "pads", "signed"],
  "G_FPTOUI G_FPTOUI_SAT": [CONVERSION, ...FROM_FLOAT, "pads"],
  "G_LROUND G_LLROUND G_INTRINSIC_LRINT G_INTRINSIC_LLRINT": [CONVERSION, ...FROM_FLOAT],
  G_SITOFP: [CONVERSION, ...PADS, "toFloat", "signed"],
  G_UITOFP: [CONVERSION, ...PADS, "toFloat"],
  G_STRICT_FSQRT: [UNARY, ...STRICT],
  "G_STRICT_FADD G_STRICT_FMUL": [BINARY, ...STRICT, ...PADS, "isCommutable"],
  G_STRICT_FSUB: [BINARY, ...STRICT, ...PADS],
  "G_STRICT_FDIV G_STRICT_FREM": [BINARY, ...STRICT],
  G_STRICT_FMA: [TERNARY, ...STRICT, ...PADS],
  G_STRICT_FLDEXP: [MIXED, ...STRICT, "lanewise"],
  "G_STRICT_FCMP G_STRICT_FCMPS": ["type0 = unknown type1 type1", ...STRICT, "fromFloat"],

  // Parts and vectors.
  "G_MERGE_VALUES G_CONCAT_VECTORS": [PARTS, "artifact"],
  G_BUILD_VECTOR: [PARTS, "artifact", "cse"],
  G_BUILD_VECTOR_TRUNC: [PARTS, "cse"],
  G_UNMERGE_VALUES: ["type0 variable_ops = type1", "artifact", "cse"],
  G_EXTRACT: ["type0 = type1 untyped_imm_0", "artifact", "cse"],
  G_EXTRACT_SUBVECTOR: ["type0 = type1 untyped_imm_0"],
  "G_INSERT G_INSERT_SUBVECTOR": ["type0 = type0 type1 untyped_imm_0"],
  G_EXTRACT_VECTOR_ELT: ["type0 = type1 type2", "takesCount"],
  G_INSERT_VECTOR_ELT: ["type0 = type0 type1 type2", "takesCount"],
  G_SHUFFLE_VECTOR: ["type0 = type1 type1 unknown"],
  G_VECTOR_COMPRESS: ["type0 = type0 type1 type0"],
  G_SPLAT_VECTOR: [CONVERSION],
  "G_VECREDUCE_ADD G_VECREDUCE_MUL G_VECREDUCE_AND G_VECREDUCE_OR G_VECREDUCE_XOR": [CONVERSION, "reduction"],
  "G_VECREDUCE_SMIN G_VECREDUCE_SMAX": [CONVERSION, "reduction", "signed"],
  "G_VECREDUCE_UMIN G_VECREDUCE_UMAX": [CONVERSION, "reduction"],
  "G_VECREDUCE_FADD G_VECREDUCE_FMUL G_VECREDUCE_FMIN G_VECREDUCE_FMAX": [CONVERSION, "reduction", "readsFloats"],
  "G_VECREDUCE_FMINIMUM G_VECREDUCE_FMAXIMUM": [CONVERSION, "reduction", "readsFloats"],
  "G_VECREDUCE_SEQ_FADD G_VECREDUCE_SEQ_FMUL": ["type0 = type1 type2", "readsFloats"],

  // Memory.
  G_LOAD: ["type0 = ptype1", "access", "mayLoad"],
  G_SEXTLOAD: ["type0 = ptype1", "access", "mayLoad", "signExtends"],
  G_ZEXTLOAD: ["type0 = ptype1", "access", "mayLoad", "zeroExtends"],
  G_FPEXTLOAD: ["type0 = ptype1", "access", "mayLoad", "toFloat"],
  G_INDEXED_LOAD: [INDEXED_LOAD, "access", "mayLoad"],
  G_INDEXED_SEXTLOAD: [INDEXED_LOAD, "access", "mayLoad", "signExtends"],
  G_INDEXED_ZEXTLOAD: [INDEXED_LOAD, "access", "mayLoad", "zeroExtends"],
  G_STORE: ["= type0 ptype1", "access", "mayStore"],
  G_FPTRUNCSTORE: ["= type0 ptype1", "access", "mayStore", "readsFloats"],
  G_INDEXED_STORE: ["ptype0 = type1 ptype0 ptype2 unknown", "access", "mayStore"],
  "G_MEMCPY G_MEMMOVE": ["= ptype0 ptype1 type2 untyped_imm_0", "block", "mayLoad", "mayStore"],
  G_MEMCPY_INLINE: ["= ptype0 ptype1 type2", "block", "mayLoad", "mayStore"],
  G_MEMSET: ["= ptype0 type1 type2 untyped_imm_0", "block", "mayStore"],
  G_MEMSET_INLINE: ["= ptype0 type1 type2", "block", "mayStore"],
  G_BZERO: ["= ptype0 type1 untyped_imm_0", "block", "mayStore"],
  G_VASTART: ["= type0", "mayStore"],
  G_VAARG: ["type0 = type1 unknown", "mayLoad", "mayStore"],
  G_PREFETCH: ["= ptype0 i32imm i32imm i32imm", "mayLoad", "mayStore", "hasSideEffects"],
  [`G_ATOMICRMW_XCHG G_ATOMICRMW_ADD G_ATOMICRMW_SUB G_ATOMICRMW_AND G_ATOMICRMW_NAND G_ATOMICRMW_OR G_ATOMICRMW_XOR
    G_ATOMICRMW_MIN G_ATOMICRMW_MAX G_ATOMICRMW_UMIN G_ATOMICRMW_UMAX G_ATOMICRMW_UINC_WRAP G_ATOMICRMW_UDEC_WRAP
    G_ATOMICRMW_USUB_COND G_ATOMICRMW_USUB_SAT`]: ["type0 = ptype1 type0", ...ATOMIC],
  [`G_ATOMICRMW_FADD G_ATOMICRMW_FSUB G_ATOMICRMW_FMIN G_ATOMICRMW_FMAX G_ATOMICRMW_FMINIMUM
    G_ATOMICRMW_FMAXIMUM G_ATOMICRMW_FMINIMUMNUM G_ATOMICRMW_FMAXIMUMNUM`]: ["type0 = ptype1 type0", ...ATOMIC, "readsFloats"],
  G_ATOMIC_CMPXCHG: ["type0 = ptype1 type0 type0", ...ATOMIC],
  G_ATOMIC_CMPXCHG_WITH_SUCCESS: ["type0 type1 = type2 type0 type0", ...ATOMIC],

  // The state of the machine.
  "G_GET_FPENV G_GET_FPMODE G_GET_ROUNDING G_READCYCLECOUNTER G_READSTEADYCOUNTER": ["type0 =", "hasSideEffects"],
  "G_SET_FPENV G_SET_FPMODE G_SET_ROUNDING": ["= type0", "hasSideEffects"],
  "G_RESET_FPENV G_RESET_FPMODE G_DEBUGTRAP": ["=", "hasSideEffects"],
  G_TRAP: ["=", "mayStore", "hasSideEffects"],
  G_UBSANTRAP: ["= i8imm", "hasSideEffects"],
  G_FENCE: ["= i32imm i32imm", "hasSideEffects"],
  G_DYN_STACKALLOC: ["ptype0 = type1 i32imm", "hasSideEffects"],
  G_STACKSAVE: ["ptype0 =", "hasSideEffects"],
  G_STACKRESTORE: ["= ptype0", "hasSideEffects"],
  G_READ_REGISTER: ["type0 = unknown", "hasSideEffects", "isConvergent"],
  G_WRITE_REGISTER: ["= unknown type0", "hasSideEffects", "isConvergent"],
  G_INTRINSIC: INTRINSIC,
  G_INTRINSIC_CONVERGENT: [...INTRINSIC, "isConvergent"],
  G_INTRINSIC_W_SIDE_EFFECTS: [...INTRINSIC, "mayLoad", "mayStore", "hasSideEffects"],
  G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS: [...INTRINSIC, "mayLoad", "mayStore", "hasSideEffects", "isConvergent"],

  // Control flow.
  G_INVOKE_REGION_START: ["=", "isTerminator"],
  G_BRCOND: ["= type0 unknown", "isTerminator", "isBranch"],
  G_BR: ["= unknown", ...JUMP],
  G_BRINDIRECT: ["= type0", ...JUMP, "isIndirectBranch"],
  G_BRJT: ["= ptype0 unknown type1", ...JUMP, "isIndirectBranch", "takesCount"],
} satisfies Record<string, Row>;

/** No release has G_POISON, but `equiv` knows what it means in a tree that does. */
export type GenericOpcode = Words<keyof typeof TABLE> | LaterName | "G_POISON";

export const GENERIC_OPCODES: OpcodeRecord<Row> = byOpcode(TABLE);

/** What a reduction does to each pair of values. */
// biome-ignore format: integers, then floats
export const REDUCTION_STEPS: OpcodeRecord<GenericOpcode> = {
  G_VECREDUCE_ADD: "G_ADD", G_VECREDUCE_MUL: "G_MUL", G_VECREDUCE_AND: "G_AND", G_VECREDUCE_OR: "G_OR", G_VECREDUCE_XOR: "G_XOR",
  G_VECREDUCE_SMIN: "G_SMIN", G_VECREDUCE_SMAX: "G_SMAX", G_VECREDUCE_UMIN: "G_UMIN", G_VECREDUCE_UMAX: "G_UMAX",
  G_VECREDUCE_FADD: "G_FADD", G_VECREDUCE_FMUL: "G_FMUL", G_VECREDUCE_SEQ_FADD: "G_FADD", G_VECREDUCE_SEQ_FMUL: "G_FMUL",
  G_VECREDUCE_FMIN: "G_FMINNUM", G_VECREDUCE_FMAX: "G_FMAXNUM",
  G_VECREDUCE_FMINIMUM: "G_FMINIMUM", G_VECREDUCE_FMAXIMUM: "G_FMAXIMUM",
};

export function hasTrait(opcode: Opcode, trait: Trait): boolean {
  return GENERIC_OPCODES[canonicalOpcode(opcode)]?.includes(trait, 1) === true;
}

/** For a guess. An opcode that the table lacks, such as a target's own, can be judged only by its name. */
export function seemsToHave(opcode: Opcode, trait: Trait, name: RegExp): boolean {
  return canonicalOpcode(opcode) in GENERIC_OPCODES ? hasTrait(opcode, trait) : name.test(opcode);
}

/** What a load does to a value that is narrower than its register. */
export function extensionOfLoad(load: Opcode): "G_SEXT" | "G_ZEXT" | "G_ANYEXT" {
  return hasTrait(load, "signExtends") ? "G_SEXT" : hasTrait(load, "zeroExtends") ? "G_ZEXT" : "G_ANYEXT";
}

/** With spaces between them, to serve as a key. */
export function opcodesWith(trait: Trait): string {
  return (Object.keys(GENERIC_OPCODES) as Opcode[]).filter((opcode) => hasTrait(opcode, trait)).join(" ");
}
