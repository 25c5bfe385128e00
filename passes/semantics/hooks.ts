// How an opcode gets its meaning. An instruction is translated once, into terms for each lane of its results.
import type { BooleanContents } from "../mir/analysis/booleans.ts";
import type { Instruction } from "../mir/instruction.ts";
import type { FloatPredicate, IntPredicate } from "../mir/operands.ts";
import type { Opcode, OpcodeRecord } from "../target/opcode-names.ts";
import type { Type } from "../target/types.ts";
import type { Cell } from "./machine/cell.ts";
import type { Ordering } from "./machine/events.ts";
import type { Term } from "./terms/term.ts";

/** What a target says about the meaning of its MIR. */
export interface TargetSemantics {
  /** By opcode, or by an intrinsic's name without its type suffix. For generic opcodes, only those with no meaning. */
  readonly opcodes?: OpcodeRecord<OpcodeMeaning>;
  /** By default a true scalar is 1, and a true element is all ones. */
  readonly booleans?: BooleanContents;
  /** A scalar comparison whose result is in one of these banks is one of vectors with one lane. */
  readonly vectorBanks?: readonly string[];
  readonly stackPointer?: string;
  /** Those that read as zero. */
  readonly zeroRegisters?: readonly string[];
  /** Where a routine that is jumped to leaves its result. */
  readonly resultRegisters?: (bits: number, isFloat: boolean) => readonly string[];
  /** A runtime routine that is the target's own. */
  readonly routine?: (name: string) => RuntimeRoutine | undefined;
  /** Address spaces in which an address means the same, so that a pass may change one for another. */
  readonly sameAddressSpaces?: readonly number[];
}

/** Defines each result of an instruction in terms of its sources. */
export type OpcodeMeaning = (op: MeaningBuilder) => void;

/** What an instruction would state beside its registers. */
export interface OpcodeDetails {
  readonly predicate?: IntPredicate | FloatPredicate;
  readonly immediate?: number;
  /** Bits of `Flag`. */
  readonly flags?: number;
}

/** Builds the computation of cells. Each cell is computed whenever the instruction runs. */
export interface LaneBuilder {
  constant(width: number, value: bigint | number): Cell;
  /** A generic opcode that works lane by lane, such as `G_ADD`. A comparison gives 1 for true. */
  apply(opcode: Opcode, width: number, ...sources: readonly Cell[]): Cell;
  applyWith(opcode: Opcode, width: number, sources: readonly Cell[], details: OpcodeDetails): Cell;
  /** As `G_SELECT`. */
  select(condition: Cell, ifTrue: Cell, ifFalse: Cell): Cell;
  compute(width: number, rule: Formula, ...sources: readonly Cell[]): Cell;
  /** The same bits, lowest first, as lanes of another width. */
  regroup(cells: readonly Cell[], width: number): readonly Cell[];
  /**
   * Replaces the bytes at an address with what `change` makes of them, and gives what they were. It is as atomic as
   * `ordering` says, or else as the instruction's memory operand does.
   */
  exchange(address: Cell, width: number, change: (old: Cell) => Cell, ordering?: Ordering): Cell;
}

/** Builds the meaning of one instruction from its operands. An index counts results and sources alike. */
export interface MeaningBuilder extends LaneBuilder {
  readonly instruction: Instruction;
  type(index: number): Type;
  /** One cell for each lane; a scalar has one. */
  source(index: number): readonly Cell[];
  /** The address that a global, a stack object or the like stands for, as wide as the first result. */
  addressOf(index: number): Cell;
  define(index: number, cells: readonly Cell[]): void;
}

/**
 * How one lane follows from up to three others, cut to the result's width. `value` takes unsigned numbers, and a solver
 * cannot see into it. `term` can be proved.
 */
export type Formula =
  | { readonly value: (a: bigint, b: bigint, c: bigint) => bigint }
  | { readonly term: (a: Term, b: Term, c: Term) => Term };

/** A library function, such as `__divsi3`, that the interpreter runs in place of a call. */
export interface RuntimeRoutine {
  /** In bits. One that is wider than a register takes several. */
  readonly parameters: readonly number[];
  readonly returnsFloat?: boolean;
  readonly call: (lanes: LaneBuilder, args: readonly Cell[]) => Cell | undefined;
}

/** Thrown when a function uses something that the interpreter does not know. Its message is the reason for UNKNOWN. */
export class NoMeaningError extends Error {}
