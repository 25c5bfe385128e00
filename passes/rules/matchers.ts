// The half of a rule that only reads: checks on a tree of instructions, all of which must hold.

import type { Opcode } from "../target/opcode-names.ts";

/** A signed 64-bit integer as text, since rules are stored as JSON. `BigInt` reads it. */
export type Decimal = string;

/** A piece of C++ from a .td file, under the name of the record that holds it. */
export interface Snippet {
  readonly name: string;
  readonly code: string;
}

/** The body of a function of `Imm`, which has the given C++ type. */
export interface ImmediatePredicate extends Snippet {
  readonly input: "int64_t" | "APInt" | "APFloat";
}

/** An operand of a matched instruction. Results come first, as in MIR. */
export interface OperandPlace {
  /** An index into `Rule.instructions`. */
  readonly instruction: number;
  readonly operand: number;
}

export interface InstructionMatcher {
  /** Any of these. Only a splat of zeros or ones has more than one. */
  readonly opcodes: readonly Opcode[];
  /** Whether the instruction may have more operands than are listed, as that splat does. */
  readonly variadic: boolean;
  readonly checks: readonly InstructionCheck[];
  readonly operands: readonly OperandMatcher[];
}

/** Empty for an operand that may be anything. */
export type OperandMatcher = readonly OperandCheck[];

export type AtomicOrdering = "not_atomic" | "unordered" | "monotonic" | "acquire" | "release" | "acq_rel" | "seq_cst";

/** The memory checks look at the first memory operand, and fail without one. */
export type InstructionCheck =
  /** On the value of a G_CONSTANT or G_FCONSTANT. */
  | { readonly kind: "constantPredicate"; readonly predicate: ImmediatePredicate }
  /** On every memory operand. `weakerThan` is strict, and acquire and release are not comparable. */
  | {
      readonly kind: "ordering";
      readonly relation: "is" | "atLeast" | "weakerThan";
      readonly ordering: AtomicOrdering;
    }
  | { readonly kind: "memorySize"; readonly bytes: number }
  /** Compares the size of the access with the size of operand 0's type. */
  | { readonly kind: "memoryVersusType"; readonly relation: "equal" | "smaller" }
  | { readonly kind: "addressSpace"; readonly anyOf: readonly number[] }
  | { readonly kind: "alignment"; readonly atLeast: number }
  | { readonly kind: "splat"; readonly of: "zeros" | "ones" }
  /** Uses of operand 0, debug uses aside. */
  | { readonly kind: "uses"; readonly count: 0 | 1 }
  /** A GISelPredicateCode, tried after all else that is checked on or below this instruction. */
  | {
      readonly kind: "code";
      readonly predicate: Snippet;
      /** What the code sees as `Operands`, with PredicateCodeUsesOperands. */
      readonly operands: readonly (OperandPlace | undefined)[];
    };

export type OperandCheck =
  /** A register of this type, spelled as in MIR: `s32`, `<4 x s16>`, `<vscale x 2 x s64>`. Never a pointer. */
  | { readonly kind: "type"; readonly type: string }
  /** A register of pointer type. With no `bits`, its width is the data layout's for its address space. */
  | { readonly kind: "pointer"; readonly bits?: number; readonly addressSpace?: number }
  /** A register whose bank is the one that covers this class. */
  | { readonly kind: "bank"; readonly registerClass: string }
  /** A virtual register defined by that entry of `Rule.instructions`. */
  | { readonly kind: "definedBy"; readonly instruction: number; readonly throughCopies: boolean }
  /** Identical to an earlier operand. */
  | { readonly kind: "same"; readonly as: OperandPlace; readonly throughCopies: boolean }
  /** Never passes: LLVM 17 asks a result to be identical to the input that has its name. */
  | { readonly kind: "namesake"; readonly as: OperandPlace }
  /** A register that holds this constant, sign-extended from the register's width. */
  | { readonly kind: "constant"; readonly value: Decimal }
  /** An immediate operand, or the value operand of a G_CONSTANT, equal to this. */
  | { readonly kind: "literal"; readonly value: Decimal }
  /** Any immediate operand. */
  | { readonly kind: "immediate" }
  | { readonly kind: "immediatePredicate"; readonly predicate: ImmediatePredicate }
  | { readonly kind: "block" }
  /** `record` is like `int_aarch64_crc32b`, and `name` like `llvm.aarch64.crc32b`. */
  | { readonly kind: "intrinsic"; readonly record: string; readonly name: string }
  /** As in MIR: `intpred(eq)` is `{ float: false, predicate: "eq" }`. */
  | { readonly kind: "comparison"; readonly float: boolean; readonly predicate: string }
  /** The target's function `matcher` accepts the operand, and yields `results` operands for the renderers. */
  | {
      readonly kind: "complex";
      /** The ComplexPattern, and the GIComplexOperandMatcher that stands for it. */
      readonly pattern: string;
      readonly record: string;
      /** As written, template arguments too: `selectAddrModeIndexed<32>`. */
      readonly matcher: string;
      readonly results: number;
    }
  /** A GISelLeafPredicateCode, which sees the operand as `MO` and `Reg`. */
  | { readonly kind: "leafCode"; readonly predicate: Snippet };
