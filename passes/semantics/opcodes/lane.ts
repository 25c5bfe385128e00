import type { FloatPredicate, IntPredicate } from "../../mir/operands.ts";
import type { OpcodeRecord } from "../../target/opcode-names.ts";
import type { LaneRule } from "../hooks.ts";
import type { Translator } from "../translate.ts";

/** The widths, flags and immediates of an instruction, from which the rule for one of its lanes is made. */
export interface Lane {
  /** Of the result. */
  readonly width: number;
  readonly sourceWidths: readonly number[];
  /** Which of the result and then the sources are `bf16`, and so no halves. */
  readonly bfloats?: readonly boolean[];
  /** Bits of `Flag`. */
  readonly flags: number;
  /** What the result holds for "true". */
  readonly truth: bigint;
  readonly immediate: number;
  readonly predicate?: IntPredicate | FloatPredicate;
  readonly isBefore: boolean;
}

export type RuleMaker = (lane: Lane) => LaneRule;

/** Opcodes that work lane by lane. One with two results has two rules. */
export type RuleTable = OpcodeRecord<RuleMaker | readonly [RuleMaker, RuleMaker]>;

/** The other opcodes. */
export type MeaningTable = OpcodeRecord<(op: Translator) => void>;
