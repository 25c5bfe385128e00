// A function that has been translated into closures. It keeps working after a pass has changed the function.
import type { Block } from "../../mir/block.ts";
import type { MachineFunction } from "../../mir/function.ts";
import type { Instruction } from "../../mir/instruction.ts";
import type { Register } from "../../mir/registers.ts";
import type { Type } from "../../target/types.ts";
import type { Input } from "../inputs/input.ts";
import type { Cell } from "./cell.ts";
import type { Machine } from "./machine.ts";
import { Stop } from "./stop.ts";

/** An instruction as it was when it was translated. */
export interface Site extends Pick<Instruction, "opcode" | "operands" | "flags" | "memory"> {
  readonly code: CodeBlock;
  /** Rises in an order in which definitions come before their uses, but for those of phis. */
  readonly order: number;
}

/** A basic block, translated. */
export interface CodeBlock {
  readonly steps: (() => void)[];
  /** Parallel to the steps. */
  readonly sites: Site[];
  /** The first that gives a block is taken. */
  readonly branches: { readonly site: Site; readonly target: () => Block | undefined }[];
  /** What it counts towards the step limit: its steps, plus extra for very wide values. */
  cost: number;
  fallsTo: CodeBlock | undefined;
  /** The copies that set its phis, for each predecessor. */
  readonly entries: Map<CodeBlock, PhiMove[]>;
  /** The last input that reached it. */
  reachedBy: Input | undefined;
}

/** The phis of a block read all their sources before any is set, so each value passes through a temporary. */
export interface PhiMove {
  readonly from: Cell;
  readonly through: Cell;
  readonly to: Cell;
}

export interface Definition {
  readonly site: Site;
  readonly type: Type;
  readonly cells: readonly Cell[];
}

export interface Program {
  readonly fn: MachineFunction;
  readonly machine: Machine;
  readonly entry: CodeBlock;
  readonly blocks: ReadonlyMap<Block, CodeBlock>;
  readonly definitions: ReadonlyMap<Register, Definition>;
  /** The cost of all its blocks. */
  readonly size: number;
  /** The two sides of each integer comparison. */
  readonly comparisons: readonly (readonly [Cell, Cell])[];
  /** Instructions and routines that count as events, since their meaning is not known. */
  readonly opaque: ReadonlySet<string>;
  /** What lets a result be rounded in other ways. */
  readonly inexact: ReadonlySet<string>;
}

interface Ending {
  readonly blocksRun: number;
  /** Absent if it returned. */
  readonly stop?: Stop;
  readonly site?: Site;
}

const TOO_LONG = new Stop("limit");

export function emptyBlock(): CodeBlock {
  return { steps: [], sites: [], branches: [], cost: 1, fallsTo: undefined, entries: new Map(), reachedBy: undefined };
}

export function run(program: Program, input: Input, maxSteps: number, maxBlocks: number): Ending {
  const { machine, blocks } = program;
  machine.start(input);
  let code = program.entry;
  let [blocksRun, index] = [0, 0];
  try {
    for (;;) {
      const { steps, branches } = code;
      code.reachedBy = input;
      machine.steps += code.cost;
      if (++blocksRun > maxBlocks || machine.steps > maxSteps) return { blocksRun, stop: TOO_LONG };
      for (index = 0; index < steps.length; index++) steps[index]();
      let target: Block | undefined;
      for (; !target && index < steps.length + branches.length; index++)
        target = branches[index - steps.length].target();
      const next = target ? blocks.get(target) : code.fallsTo;
      if (!next) return { blocksRun };
      const moves = next.entries.get(code);
      if (moves) {
        for (const { from, through } of moves) through.copy(from);
        for (const { through, to } of moves) to.copy(through);
      }
      code = next;
    }
  } catch (stop) {
    if (!(stop instanceof Stop)) throw stop;
    return { blocksRun, stop, site: code.sites[index] ?? code.branches[index - code.steps.length].site };
  }
}
