// How an opcode gets its meaning. An instruction is translated once, into steps that each compute one lane.
import type { BooleanContents } from "../mir/analysis/booleans.ts";
import type { Instruction } from "../mir/instruction.ts";
import type { Opcode, OpcodeRecord } from "../target/opcode-names.ts";
import type { Type } from "../target/types.ts";
import type { Cell } from "./machine/cell.ts";

/** What a target says about the meaning of its MIR. */
export interface TargetSemantics {
  /** By opcode, or by an intrinsic's name without its type suffix. */
  readonly opcodes?: OpcodeRecord<Meaning>;
  /** By default a true scalar is 1, and a true element is all ones. */
  readonly booleans?: BooleanContents;
  readonly stackPointer?: string;
  /** Those that read as zero. */
  readonly zeroRegisters?: readonly string[];
  /** Where a routine that is jumped to leaves its result. */
  readonly resultRegisters?: (bits: number, isFloat: boolean) => readonly string[];
  /** A runtime routine that is the target's own. */
  readonly routine?: (name: string) => Routine | undefined;
}

/** Defines each result of an instruction in terms of its sources. */
export type Meaning = (op: Operation) => void;

/** Makes cells. Each is computed whenever the instruction runs. */
export interface Lanes {
  constant(width: number, value: bigint | number): Cell;
  /** A generic opcode that works lane by lane, such as `G_ADD`. */
  apply(opcode: Opcode, width: number, ...sources: readonly Cell[]): Cell;
  compute(width: number, rule: LaneRule, ...sources: readonly Cell[]): Cell;
  /** The same bits, lowest first, as lanes of another width. */
  regroup(cells: readonly Cell[], width: number): readonly Cell[];
  /** Replaces the bytes at an address with what `change` makes of them, and gives what they were. */
  exchange(address: Cell, width: number, change: (old: Cell) => Cell): Cell;
}

/** An instruction that is being translated. Indices count all its operands. */
export interface Operation extends Lanes {
  readonly instruction: Instruction;
  type(index: number): Type;
  /** One cell for each lane; a scalar has one. */
  source(index: number): readonly Cell[];
  /** The address that a global, a stack object or the like stands for. */
  addressOf(index: number): bigint;
  define(index: number, cells: readonly Cell[]): void;
}

/** A result of which only some bits are fixed. */
export interface Partly {
  readonly bits: bigint;
  /** These may be anything. */
  readonly free: bigint;
  /** LLVM's documents allow these to vary too, but no machine is assumed to vary them. */
  readonly tolerated?: bigint;
}

/** A number is cut to the result's width. */
export type Outcome = bigint | Partly | "poison";

/** How one lane follows from up to three others. */
export interface LaneRule {
  /** Takes unsigned values. */
  readonly value: (a: bigint, b: bigint, c: bigint) => Outcome;
  /** The bits of the result that the sources' loose bits can affect. By default all. */
  readonly reach?: (a: Cell, b: Cell, c: Cell) => bigint | "poison";
  /** Whether some choice of the sources' loose bits is undefined behaviour. It is asked even if none is loose. */
  readonly traps?: (a: Cell, b: Cell, c: Cell) => boolean;
  /** Its result may be rounded in other ways, too many to list. */
  readonly isInexact?: boolean;
}

export interface Routine {
  /** In bits. One that is wider than a register takes several. */
  readonly parameters: readonly number[];
  readonly returnsFloat?: boolean;
  readonly call: (lanes: Lanes, args: readonly Cell[]) => Cell | undefined;
}

/** The function uses something that the interpreter does not know. The message completes "UNKNOWN: f: ". */
export class NoMeaning extends Error {}
