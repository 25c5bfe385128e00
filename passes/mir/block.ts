import type { MachineFunction } from "./function.ts";
import type { Instruction } from "./instruction.ts";
import type { IrLocal } from "./ir/module.ts";
import type { Register } from "./registers.ts";

/** A probability is a fraction of this. */
export const CERTAIN = 2 ** 31;

export interface Edge {
  readonly to: Block;
  /** Absent when unknown. */
  readonly probability?: number;
}

export interface LiveIn {
  readonly register: Register;
  /** Absent for all lanes. */
  readonly laneMask?: bigint;
}

export interface BlockAttributes {
  irBlock?: IrLocal;
  machineAddressTaken?: boolean;
  irAddressTaken?: IrLocal;
  isLandingPad?: boolean;
  isInlineAsmBrTarget?: boolean;
  isFuncletEntry?: boolean;
  isScopeEntry?: boolean;
  align?: number;
  section?: string;
  id?: string;
  callFrameSize?: number;
}

/** Made by `MachineFunction.createBlock`. */
export class Block {
  readonly fn: MachineFunction;
  /** The N of `bb.N`: rising in order of creation, whatever the layout. */
  readonly number: number;
  readonly attributes: BlockAttributes = {};
  readonly liveIns: LiveIn[] = [];
  /** For `Instruction`, which keeps the list. */
  readonly ends: { first: Instruction | undefined; last: Instruction | undefined } = {
    first: undefined,
    last: undefined,
  };
  readonly #edges: Edge[] = [];
  readonly #predecessors: Block[] = [];

  constructor(fn: MachineFunction, number: number) {
    this.fn = fn;
    this.number = number;
  }

  get first(): Instruction | undefined {
    return this.ends.first;
  }

  get last(): Instruction | undefined {
    return this.ends.last;
  }

  get edges(): readonly Edge[] {
    return this.#edges;
  }

  get successors(): Block[] {
    return this.#edges.map((edge) => edge.to);
  }

  get predecessors(): readonly Block[] {
    return this.#predecessors;
  }

  /** As they are now: the block may be edited during a loop over them. */
  instructions(): Instruction[] {
    const all = [];
    for (let instruction = this.first; instruction; instruction = instruction.next) all.push(instruction);
    return all;
  }

  /** Ahead of `before`, or last. */
  insert(instruction: Instruction, before?: Instruction): Instruction {
    instruction.insertInto(this, before);
    return instruction;
  }

  firstNonPhi(): Instruction | undefined {
    let instruction = this.first;
    while (instruction?.isPhi) instruction = instruction.next;
    return instruction;
  }

  /** The first of the terminators that end the block. */
  firstTerminator(): Instruction | undefined {
    let first: Instruction | undefined;
    for (let at = this.last; at && (at.isTerminator || at.isDebug); at = at.previous) if (at.isTerminator) first = at;
    return first;
  }

  /** Looks through the shorter of the two lists. */
  leadsTo(block: Block): boolean {
    if (block.#predecessors.length < this.#edges.length) return block.#predecessors.includes(this);
    return this.#edges.some((edge) => edge.to === block);
  }

  addSuccessor(to: Block, probability?: number): void {
    this.#edges.push({ to, probability });
    to.#predecessors.push(this);
  }

  removeSuccessor(to: Block): void {
    const index = this.#edges.findIndex((edge) => edge.to === to);
    if (index < 0) return;
    this.#edges.splice(index, 1);
    to.#predecessors.splice(to.#predecessors.indexOf(this), 1);
  }

  addLiveIn(register: Register): void {
    if (!this.liveIns.some((liveIn) => liveIn.register === register)) this.liveIns.push({ register });
  }
}
