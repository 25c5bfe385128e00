// What a target tells testgen beyond its rules. All of it is optional.
import type { SelectorParts, SelectorTarget } from "../instruction-select/target.ts";
import type { Opcode } from "../target/opcode-names.ts";
import type { Type } from "../target/types.ts";

/** How to make one operand. `{}` is an input of the function. */
export interface Example {
  /** As in MIR: `s32`, `p0`, `<4 x s16>`. By default, the type of what it is an example or an operand of. */
  readonly type?: string;
  /** By its name in the .td files. By default, the bank that suits the type. */
  readonly bank?: string;
  /** A G_CONSTANT of this value, or a splat of it. */
  readonly constant?: bigint | number;
  /** No register, but a bare number. */
  readonly immediate?: bigint | number;
  /** The result of this instruction, whose sources are `operands`. */
  readonly opcode?: Opcode;
  readonly operands?: readonly Example[];
  /** For an instruction with several results of one type: how many, and which of them is meant. */
  readonly results?: number;
  readonly result?: number;
}

/** Operands of this type that may match, the most typical first. `selectAddrModeIndexed<32>` gets `32`. */
export type Examples = (type: Type, ...templateArguments: number[]) => readonly Example[];

export interface ExampleSubtarget {
  readonly cpu: string;
  /** As `+a,-b`. */
  readonly features?: string;
  /** Of the function. */
  readonly attributes?: Readonly<Record<string, string>>;
}

export interface TargetExamples {
  /** By the function that a GIComplexOperandMatcher names, without template arguments. */
  readonly complexPatterns?: Readonly<Record<string, Examples>>;
  /** By the name of a fragment that has a GISelLeafPredicateCode. */
  readonly leaves?: Readonly<Record<string, Examples>>;
  /** Where most features come only with a processor: all that tests may use, the plainest first. */
  readonly subtargets?: readonly ExampleSubtarget[];
  /** The banks for a value of which the rule says nothing, the best first. */
  readonly banks?: (type: Type) => readonly string[];
  /** Features that no test may switch, such as those that only the triple may decide. */
  readonly fixedFeatures?: readonly string[];
  /** A C++ condition, like a Predicate's, for the combinations of features that the target accepts. */
  readonly validSubtarget?: string;
  /**
   * Whether the selector takes a COPY of this type from a physical register, for a rule that wants it in this class if any.
   * If not, the input is an IMPLICIT_DEF.
   */
  readonly canCopy?: (type: Type, bank: string, registerClass?: string) => boolean;
}

export type TestgenTarget = SelectorTarget<SelectorParts & { readonly examples: TargetExamples }>;
