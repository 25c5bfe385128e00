// What a target adds to its patterns: the C++ that its .td files name, and manual selection.
import type { Instruction } from "../mir/instruction.ts";
import type { Operand } from "../mir/operands.ts";
import type { ComplexMatch, ComplexParts } from "../rules/matcher/match.ts";
import { type Opcode, opcodesIn, type Spelled } from "../target/opcode-names.ts";
import type { Type } from "../target/types.ts";
import type { Selection } from "./selection.ts";

export type { ComplexMatch, ComplexParts };

/** Code that selects some opcodes by hand, as the cases of LLVM's `InstructionSelector::select` do. */
export interface Hook {
  /** Shown by `-debug-only=instruction-select`. */
  readonly name: string;
  readonly opcodes: readonly Opcode[];
  /** If given, the hook is only for calls of intrinsics whose IR name matches. */
  readonly intrinsic?: string | RegExp;
  /**
   * Returns whether it has selected the instruction: by changing its opcode, or by emitting others, in which case the
   * selector erases it. A hook that declines may still rewrite it into a form that later hooks or rules take.
   */
  readonly select: (selection: Selection, instruction: Instruction) => boolean;
}

/** A string may name several opcodes, with spaces between them. */
export function hook<List extends string>(
  name: string,
  opcodes: Spelled<List> | readonly Opcode[],
  select: Hook["select"],
): Hook {
  return { name, opcodes: typeof opcodes === "string" ? opcodesIn<string>(opcodes) : opcodes, select };
}

/** A hook for calls of the intrinsics whose IR name matches. */
export function intrinsicHook(intrinsic: string | RegExp, select: Hook["select"], name = String(intrinsic)): Hook {
  return { name, opcodes: ["G_INTRINSIC", "G_INTRINSIC_W_SIDE_EFFECTS"], intrinsic, select };
}

/** The operand that a complex pattern is asked about. */
export interface ComplexRoot {
  readonly instruction: Instruction;
  readonly index: number;
}

/** Stands for a GIComplexOperandMatcher, and must not change the function. `selectAddr<32>` gets `32`. */
export type ComplexPattern = (
  selection: Selection,
  root: ComplexRoot,
  ...templateArguments: number[]
) => ComplexMatch | undefined;

/** Stands for a GICustomOperandRenderer. `source` is the matched immediate, or else operand 1 of `instruction`. */
export type CustomRenderer = (selection: Selection, source: Operand, instruction: Instruction) => bigint | Operand;

/** Stands for a GISelPredicateCode, and must not change the function. `values` are the call's numbers. */
export type InstructionPredicate = (selection: Selection, instruction: Instruction, ...values: number[]) => boolean;

/** Every part is optional: a target with none selects with its pure patterns. */
export interface TargetSelection {
  /** By the function that a GIComplexOperandMatcher names, without template arguments. */
  readonly complexPatterns?: Readonly<Record<string, ComplexPattern>>;
  /** By the function that a GICustomOperandRenderer names. */
  readonly renderers?: Readonly<Record<string, CustomRenderer>>;
  /**
   * By the C++ function that a GISelPredicateCode calls with `MI`, or by the name of the fragment that holds the code.
   * `"f()"` stands for any other code that calls `f`.
   */
  readonly predicates?: Readonly<Record<string, InstructionPredicate>>;
  /** Tried in order before the rules. Those for COPY, PHI, G_PHI, G_IMPLICIT_DEF and debug values replace the defaults. */
  readonly before?: readonly Hook[];
  /** Tried in order when no rule matches. */
  readonly after?: readonly Hook[];
  /** The class of a value that nothing else constrains. By default, the bank's largest class of the value's size. */
  readonly classFor?: (selection: Selection, type: Type, bank: string) => string | undefined;
  /** The class of an operand that is a PointerLikeRegClass of this kind. */
  readonly pointerClass?: (selection: Selection, kind: number) => string;
  /** A reason why nothing in the function can be selected. */
  readonly refuses?: (selection: Selection) => string | undefined;
  /** Run on each function before and after its instructions are selected. */
  readonly begin?: (selection: Selection) => void;
  readonly end?: (selection: Selection) => void;
}
