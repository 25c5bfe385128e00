// Rules for one lane, and how undefined bits and poison pass through them.
import { Flag } from "../../mir/flags.ts";
import type { FloatPredicate, IntPredicate } from "../../mir/operands.ts";
import type { OpcodeRecord } from "../../target/opcode-names.ts";
import { type Cell, cellOf, isPoison, poisonedIf } from "../machine/cell.ts";
import type { TermTable } from "../terms/table.ts";
import type { Term } from "../terms/term.ts";
import type { Translator } from "../translate.ts";

/** The widths, flags and immediates of an instruction, from which the rule for one of its lanes is made. */
export interface Lane {
  readonly terms: TermTable;
  /** Of the result. */
  readonly width: number;
  readonly sourceWidths: readonly number[];
  /** Which of the result and then the sources are `bf16`, and so no halves. */
  readonly bfloats?: readonly boolean[];
  /** Of a pointer result: how many of its bits an offset or a mask reaches. */
  readonly indexWidth?: number;
  /** Bits of `Flag`. */
  readonly flags: number;
  /** What the result holds for "true". */
  readonly truth: bigint;
  readonly immediate: number;
  readonly predicate?: IntPredicate | FloatPredicate;
  /** What becomes of subnormals of that width, as sources or as results. */
  readonly denormals: (width: number, side: "input" | "output") => DenormalMode;
  /** A truth value that only AFTER varies. */
  readonly choice: () => Term;
}

export interface DenormalMode {
  readonly flushes: Term;
  readonly keepsSign: boolean;
  /** Whatever rests on a subnormal is poison. */
  readonly isAvoided?: boolean;
}

/** A result from defined sources. */
export interface LaneResult {
  readonly bits: Term;
  /** The bits that may have any value. */
  readonly undef?: Term;
  /** Bits that the LangRef also leaves open. BEFORE allows any value in them, but AFTER is not made to vary them. */
  readonly tolerated?: Term;
  readonly isPoison?: Term;
}

/** What undefined bits in the sources do to the result. */
export interface Spread {
  readonly undef: Term;
  readonly isPoison?: Term;
  /** Whether those bits can take every value. Absent if they always can. */
  readonly isExact?: Term;
}

/** How one lane follows from up to three others. */
export interface LaneRule {
  readonly value: (a: Term, b: Term, c: Term) => Term | LaneResult;
  /** By default all bits become undefined. */
  readonly spread?: (a: Cell, b: Cell, c: Cell) => Spread;
  /** Replaces a source whose undefined bits make no difference. */
  readonly settle?: (source: Cell, index: number) => Cell;
  /** Whether the operation may have undefined behaviour, for some value of the sources' unknown bits. */
  readonly traps?: (a: Cell, b: Cell, c: Cell) => Term;
  /** Its result may be rounded in other ways, too many to list. */
  readonly isInexact?: boolean;
  /** Legalizers cut up vectors with it, so in AFTER poison stays in its own bits. */
  readonly isArtifact?: boolean;
}

export type RuleMaker = (lane: Lane) => LaneRule;

/** Opcodes that work lane by lane. One with two results has two rules. */
export type RuleTable = OpcodeRecord<RuleMaker | readonly [RuleMaker, RuleMaker]>;

/** The other opcodes. */
export type MeaningTable = OpcodeRecord<(op: Translator) => void>;

/** Flags that make some values poison. */
const POISON_FLAGS =
  Flag.NoUnsignedWrap |
  Flag.NoSignedWrap |
  Flag.NoUnsignedSignedWrap |
  Flag.Exact |
  Flag.Disjoint |
  Flag.NonNegative |
  Flag.SameSign |
  Flag.NoNaNs |
  Flag.NoInfs;

type Three<Item> = [Item, Item, Item];

function resultOf(rule: LaneRule, sources: readonly Cell[]): LaneResult {
  const result = rule.value(...(sources.map(({ bits }) => bits) as Three<Term>));
  return "bits" in result ? result : { bits: result };
}

function inBefore(op: Translator, rule: LaneRule, given: readonly Cell[], flags: number): Cell {
  const { terms } = op;
  const sources = given.map((cell, index) => (rule.settle && !cell.undef.is(0) ? rule.settle(cell, index) : cell));
  const { bits, undef = bits.like(0), tolerated = bits.like(0), isPoison: own = terms.false } = resultOf(rule, sources);
  const lenient = rule.isInexact ? op.allow(`${op.site.opcode} may be computed in other ways`) : terms.false;
  const poisoned = terms.any([own, lenient, ...sources.map(isPoison)]);
  const hasUndef = terms.any(sources.map((cell) => cell.undef.ne(0)));
  if (hasUndef.is(0)) return poisonedIf(poisoned, cellOf(bits, undef.or(tolerated)));

  const all: Spread = { undef: bits.like(-1), isExact: terms.false };
  const spread =
    flags & POISON_FLAGS ? { ...all, isPoison: terms.true } : (rule.spread?.(...(sources as Three<Cell>)) ?? all);
  if (spread.isExact) op.overstate(hasUndef.and(spread.isExact.not()).and(poisoned.not()));
  const result = cellOf(bits, undef.or(tolerated).or(hasUndef.choose(spread.undef, 0)));
  return poisonedIf(poisoned.or(hasUndef.and(spread.isPoison ?? terms.false)), result);
}

/** LangRef makes the whole result poison. But lowerings pack and blend lanes with masks, so leniency goes bit by bit. */
function poisonAfter(op: Translator, rule: LaneRule, sources: readonly Cell[], width: number): Term {
  const isPoisoned = op.terms.any(sources.map(isPoison));
  const whole = isPoisoned.resize(width, true);
  if (isPoisoned.is(0) || !rule.spread || (width === 1 && !rule.isArtifact)) return whole;
  const spread = rule.spread(...(sources.map(({ bits, poison }) => cellOf(bits, poison)) as Three<Cell>));
  const bitwise = isPoisoned.choose(spread.isPoison?.choose(whole, spread.undef) ?? spread.undef, 0);
  return rule.isArtifact
    ? bitwise
    : op.allow("the second may mask poison, which LangRef does not allow").choose(bitwise, whole);
}

export function applyRule(op: Translator, rule: LaneRule, sources: readonly Cell[], flags: number = 0): Cell {
  if (rule.traps)
    op.require(rule.traps(...(sources as Three<Cell>)).not(), "a division by zero, or one that overflows");
  if (op.isBefore) return inBefore(op, rule, sources, flags);
  const { bits, undef = bits.like(0), isPoison: own = op.terms.false } = resultOf(rule, sources);
  return poisonedIf(own, cellOf(op.fills.within(bits, undef), undefined, poisonAfter(op, rule, sources, bits.width)));
}
