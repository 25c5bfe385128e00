// The one form of a selection rule: plain data that refers to the target's description by name.

import type { Opcode } from "../target/opcode-names.ts";
import type { Release } from "../target/releases.ts";
import type { Action } from "./actions.ts";
import type { InstructionMatcher, Snippet } from "./matchers.ts";
import type { RuleOutline } from "./outline.ts";

export type * from "./actions.ts";
export type * from "./matchers.ts";

/** Which `llvm-tblgen -gen-global-isel` the importer stands for. */
export interface Emitter {
  readonly release: Release;
  /** `-gisel-extended-llt`: rules tell `i32` from `f32`. */
  readonly typesHaveKinds?: boolean;
}

/** Where a pattern comes from, and how it reads once fragments are expanded and types inferred. */
export interface PatternOrigin {
  /** LLVM's rule ID. It numbers the patterns, skipped ones included. */
  readonly id: number;
  /** The pattern's or the instruction's record. */
  readonly record: string;
  readonly file: string;
  readonly line: number;
  /** `file:line` of each `defm` that led to it, innermost first. */
  readonly instantiatedAt: readonly string[];
  readonly source: string;
  readonly result: string;
  /**
   * C++ conditions on the subtarget and the function, which must all hold: the pattern's Predicates, and last,
   * under the mode's name, the condition of its hardware mode.
   */
  readonly features: readonly Snippet[];
  /** Set if the pattern's types depend on the mode. It may be `DefaultMode`. */
  readonly hardwareMode?: string;
}

export interface Rule extends PatternOrigin {
  /** Its place in priority order, and so in `RuleSet.rules`. */
  readonly index: number;
  /** The first key of that order: the pattern's size plus its AddedComplexity. */
  readonly complexity: number;
  /**
   * The root, then the instructions nested in it in depth-first order. Each of those is named by one `definedBy`
   * check, and must be safe to fold into the root.
   */
  readonly instructions: readonly InstructionMatcher[];
  readonly actions: readonly Action[];
}

export interface SkippedPattern extends Omit<PatternOrigin, "id"> {
  /** Absent for those that LLVM drops before it numbers them: GISelShouldIgnore, and bf16 types. */
  readonly id?: number;
  readonly reason: string;
  /** The generic opcodes of those of its nodes that have one. */
  readonly opcodes: readonly Opcode[];
}

/** A rule of llvm-tblgen's that mirlit has no rule for, or one with other checks or actions. */
export interface Discrepancy {
  readonly kind: "lacking" | "different";
  readonly id: number;
  /** As llvm-tblgen prints it. */
  readonly pattern: string;
  readonly reason: string;
  readonly file?: string;
  readonly line?: number;
}

export interface RuleSet {
  /** Highest priority first. */
  readonly rules: readonly Rule[];
  readonly skipped: readonly SkippedPattern[];
  /** Absent unless the rules were held against an llvm-tblgen. */
  readonly discrepancies?: readonly Discrepancy[];
}

/** A target's rules. Every method returns the same object for the same rule. */
export interface LoadedRules {
  /** Highest priority first. */
  rulesFor(rootOpcode: Opcode): readonly Rule[];
  /** Those of `rulesFor` that allow this type in some kind, or this lack of one, in the root's first operand. */
  rulesForType(rootOpcode: Opcode, type: string | undefined): readonly Rule[];
  /** Highest priority first, so that `all()[rule.index]` is `rule`. */
  all(): readonly Rule[];
  /** Of `all()`, without the cost of parsing every rule. */
  outlines(): readonly RuleOutline[];
  skipped(): readonly SkippedPattern[];
  discrepancies(): RuleSet["discrepancies"];
}
