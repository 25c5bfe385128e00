// How an opcode gets its meaning. An instruction is translated once, into steps that each compute one lane.
import type { BooleanContents } from "../mir/analysis/booleans.ts";
import type { Instruction } from "../mir/instruction.ts";
import type { Opcode, OpcodeRecord } from "../target/opcode-names.ts";
import type { Type } from "../target/types.ts";
import type { Cell } from "./machine/cell.ts";

/** What a target says about the meaning of its MIR. */
export interface TargetSemantics {
  /** By opcode, or by an intrinsic's name without its type suffix. */
  readonly opcodes?: OpcodeRecord<OpcodeMeaning>;
  /** By default a true scalar is 1, and a true element is all ones. */
  readonly booleans?: BooleanContents;
  readonly stackPointer?: string;
  /** Those that read as zero. */
  readonly zeroRegisters?: readonly string[];
  /** Where a routine that is jumped to leaves its result. */
  readonly resultRegisters?: (bits: number, isFloat: boolean) => readonly string[];
  /** A runtime routine that is the target's own. */
  readonly routine?: (name: string) => RuntimeRoutine | undefined;
}

/** Defines each result of an instruction in terms of its sources. */
export type OpcodeMeaning = (op: MeaningBuilder) => void;

/** Builds the computation of cells. Each cell is computed whenever the instruction runs. */
export interface LaneBuilder {
  constant(width: number, value: bigint | number): Cell;
  /** A generic opcode that works lane by lane, such as `G_ADD`. */
  apply(opcode: Opcode, width: number, ...sources: readonly Cell[]): Cell;
  compute(width: number, rule: LaneRule, ...sources: readonly Cell[]): Cell;
  /** The same bits, lowest first, as lanes of another width. */
  regroup(cells: readonly Cell[], width: number): readonly Cell[];
  /** Replaces the bytes at an address with what `change` makes of them, and gives what they were. */
  exchange(address: Cell, width: number, change: (old: Cell) => Cell): Cell;
}

/** Builds the meaning of one instruction from its operands. An index counts results and sources alike. */
export interface MeaningBuilder extends LaneBuilder {
  readonly instruction: Instruction;
  type(index: number): Type;
  /** One cell for each lane; a scalar has one. */
  source(index: number): readonly Cell[];
  /** The address that a global, a stack object or the like stands for. */
  addressOf(index: number): bigint;
  define(index: number, cells: readonly Cell[]): void;
}

/** A result in which some bits are undefined. */
export interface PartlyUndef {
  readonly bits: bigint;
  /** The bits that may have any value. */
  readonly undef: bigint;
  /** Bits that the LangRef also leaves open. BEFORE allows any value in them, but AFTER is not made to vary them. */
  readonly tolerated?: bigint;
}

/** A bigint is truncated to the result's width. */
export type LaneResult = bigint | PartlyUndef | "poison";

/** How one lane follows from up to three others. */
export interface LaneRule {
  /** Takes unsigned values. */
  readonly value: (a: bigint, b: bigint, c: bigint) => LaneResult;
  /** The bits of the result that the sources' undefined bits can affect. By default all. */
  readonly propagate?: (a: Cell, b: Cell, c: Cell) => bigint | "poison";
  /** Whether the operation may have undefined behaviour, for some value of the sources' undefined bits. */
  readonly traps?: (a: Cell, b: Cell, c: Cell) => boolean;
  /** Its result may be rounded in other ways, too many to list. */
  readonly isInexact?: boolean;
}

/** A library function, such as `__divsi3`, that the interpreter runs in place of a call. */
export interface RuntimeRoutine {
  /** In bits. One that is wider than a register takes several. */
  readonly parameters: readonly number[];
  readonly returnsFloat?: boolean;
  readonly call: (lanes: LaneBuilder, args: readonly Cell[]) => Cell | undefined;
}

/** Thrown when a function uses something that the interpreter does not know. Its message is the reason for UNKNOWN. */
export class NoMeaningError extends Error {}
