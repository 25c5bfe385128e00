// Operands are immutable values. To change one, give its instruction another.
import type { Block } from "./block.ts";
import { RegisterFlag } from "./flags.ts";
import { type FloatFormat, floatFromNumber } from "./floats.ts";
import type { IrFunction, IrGlobal, IrLocal, Metadata } from "./ir/module.ts";
import { NO_REGISTER, type Register } from "./registers.ts";

/** A predicate's place here, plus 32, is its number in LLVM's C++. */
export const INT_PREDICATES = ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"] as const;
/** A predicate's place here is its number in LLVM's C++: bits for equal, greater, less and unordered. */
// biome-ignore format: one row per ordered and unordered half
export const FLOAT_PREDICATES = [
  "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
  "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
] as const;

export type IntPredicate = (typeof INT_PREDICATES)[number];
export type FloatPredicate = (typeof FLOAT_PREDICATES)[number];

export interface RegisterOperand {
  readonly kind: "register";
  readonly register: Register;
  readonly isDef: boolean;
  /** Bits of `RegisterFlag`. */
  readonly flags: number;
  /** The id of a sub-register index, or 0. */
  readonly subRegister: number;
  /** Only for a tie that the descriptor does not state, as in inline assembly. */
  readonly tiedDef?: number;
}

/** `i32 5`. The value is signed: `i1 true` is -1n. */
export interface IntegerOperand {
  readonly kind: "integer";
  readonly bits: number;
  readonly value: bigint;
}

export interface FloatOperand {
  readonly kind: "float";
  readonly format: FloatFormat;
  readonly pattern: bigint;
}

type OperandValue =
  | RegisterOperand
  | IntegerOperand
  | FloatOperand
  /** A bare signed 64-bit number. `%subreg.x` is one too, holding the index's id. Inline assembly may spell one in words. */
  | { readonly kind: "immediate"; readonly value: bigint; readonly words?: string }
  | { readonly kind: "block"; readonly block: Block }
  /** Fixed objects have negative indices. Only a fork of LLVM, such as llvm-mos, has an offset. */
  | { readonly kind: "frameIndex"; readonly index: number; readonly offset?: bigint }
  | { readonly kind: "constantPool"; readonly index: number; readonly offset: bigint }
  | { readonly kind: "jumpTable"; readonly index: number }
  | { readonly kind: "targetIndex"; readonly name: string; readonly offset: bigint }
  | { readonly kind: "global"; readonly global: IrGlobal; readonly offset: bigint }
  /** `&memcpy` */
  | { readonly kind: "externalSymbol"; readonly name: string; readonly offset: bigint }
  | { readonly kind: "mcSymbol"; readonly name: string; readonly offset: bigint }
  | { readonly kind: "blockAddress"; readonly owner: IrFunction; readonly block: IrLocal; readonly offset: bigint }
  /** By its lower-case name, such as `csr_aarch64_aapcs`. */
  | { readonly kind: "registerMask"; readonly name: string }
  | { readonly kind: "customRegisterMask"; readonly preserved: readonly Register[] }
  | { readonly kind: "liveOut"; readonly registers: readonly Register[] }
  | { readonly kind: "laneMask"; readonly mask: bigint }
  | { readonly kind: "metadata"; readonly node: Metadata }
  /** As it prints. */
  | { readonly kind: "cfi"; readonly text: string }
  /** By its IR name, such as `llvm.trap`. */
  | { readonly kind: "intrinsic"; readonly name: string }
  | { readonly kind: "intPredicate"; readonly predicate: IntPredicate }
  | { readonly kind: "floatPredicate"; readonly predicate: FloatPredicate }
  /** -1 is `undef`. */
  | { readonly kind: "shuffleMask"; readonly mask: readonly number[] }
  | { readonly kind: "debugInstrRef"; readonly instruction: number; readonly operand: number };

export type Operand = OperandValue & {
  /** By MIR name, such as `["aarch64-pageoff", "aarch64-nc"]`. */
  readonly targetFlags?: readonly string[];
};

export type OperandOf<Kind extends Operand["kind"]> = Extract<Operand, { kind: Kind }>;

export function def(register: Register, flags: number = 0, subRegister: number = 0): RegisterOperand {
  return { kind: "register", register, isDef: true, flags, subRegister };
}

export function use(register: Register, flags: number = 0, subRegister: number = 0): RegisterOperand {
  return { kind: "register", register, isDef: false, flags, subRegister };
}

/** By the low bits of the register. A value's uses are mostly made close together. */
const recentUses = new Array<RegisterOperand>(64).fill(use(NO_REGISTER));

/** The operand, or an equal one that was made a moment ago, to save memory. */
export function shared(operand: Operand): Operand {
  if (operand.kind !== "register" || operand.isDef || operand.flags !== 0 || operand.subRegister !== 0) return operand;
  if (operand.tiedDef !== undefined || operand.targetFlags) return operand;
  const slot = operand.register % recentUses.length;
  const recent = recentUses[slot];
  return recent.register === operand.register ? recent : (recentUses[slot] = operand);
}

export function implicitDef(register: Register, flags: number = 0): RegisterOperand {
  return def(register, flags | RegisterFlag.Implicit);
}

export function implicitUse(register: Register, flags: number = 0): RegisterOperand {
  return use(register, flags | RegisterFlag.Implicit);
}

export function immediate(value: bigint | number): OperandOf<"immediate"> {
  return { kind: "immediate", value: BigInt.asIntN(64, BigInt(value)) };
}

/** Wraps the value to the width. */
export function integer(bits: number, value: bigint | number): IntegerOperand {
  return { kind: "integer", bits, value: BigInt.asIntN(bits, BigInt(value)) };
}

/** Rounds the value to the format. */
export function float(format: FloatFormat, value: number): FloatOperand {
  return { kind: "float", format, pattern: floatFromNumber(format, value) };
}

export function isImplicit(operand: Operand): boolean {
  return operand.kind === "register" && (operand.flags & RegisterFlag.Implicit) !== 0;
}
