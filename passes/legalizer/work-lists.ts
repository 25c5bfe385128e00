// What the legalizer has yet to look at. The order of visits decides the order of the output.
import { postOrder } from "../mir/control-flow.ts";
import type { MachineFunction } from "../mir/function.ts";
import type { Instruction } from "../mir/instruction.ts";
import type { ChangeCause, Observer } from "../mir/observer.ts";
import { NumberTable } from "../mir/side-table.ts";
import { hasTrait } from "../target/opcodes.ts";
import type { LegalizeResult } from "./hooks.ts";
import { needsLegalizing } from "./legality.ts";

/** A stack that holds an instruction at most once. */
class WorkList {
  readonly #stack: (Instruction | undefined)[] = [];
  readonly #places = new NumberTable();
  #size = 0;

  get isEmpty(): boolean {
    return this.#size === 0;
  }

  push(instruction: Instruction): void {
    if (this.#places.get(instruction) !== undefined) return;
    this.#places.set(instruction, this.#stack.push(instruction) - 1);
    this.#size++;
  }

  remove(instruction: Instruction): void {
    const place = this.#places.get(instruction);
    if (place === undefined) return;
    this.#stack[place] = undefined;
    this.#places.set(instruction, undefined);
    this.#size--;
  }

  pop(): Instruction | undefined {
    if (this.#size === 0) return undefined;
    let top;
    while (!top) top = this.#stack.pop();
    this.#places.set(top, undefined);
    this.#size--;
    return top;
  }
}

export class WorkLists implements Observer {
  readonly instructions = new WorkList();
  /** Casts and merges, which legalizing makes in pairs that may cancel. */
  readonly artifacts = new WorkList();
  readonly #insertsAreArtifacts: boolean;
  readonly #onCreated: (made: Instruction) => void;
  #held: { readonly instruction: Instruction; wasEdited: boolean } | undefined;

  /** Uses come off the lists before their definitions, so that dead code is never legalized. */
  constructor(fn: MachineFunction, insertsAreArtifacts: boolean, onCreated: (made: Instruction) => void) {
    this.#onCreated = onCreated;
    this.#insertsAreArtifacts = insertsAreArtifacts;
    for (const block of postOrder(fn.blocks[0]).reverse()) {
      for (let instruction = block.first; instruction; instruction = instruction.next) this.#add(instruction);
    }
  }

  isArtifact({ opcode }: Instruction): boolean {
    return hasTrait(opcode, "artifact") || (opcode === "G_INSERT" && this.#insertsAreArtifacts);
  }

  /** If `rewrite` edits the instruction, it is listed after all that `rewrite` builds. */
  rewriting(instruction: Instruction, rewrite: () => LegalizeResult): { outcome: LegalizeResult; wasEdited: boolean } {
    const held = (this.#held = { instruction, wasEdited: false });
    const outcome = rewrite();
    this.#held = undefined;
    if (held.wasEdited && instruction.block) this.#add(instruction);
    return { outcome, wasEdited: held.wasEdited };
  }

  created(instruction: Instruction): void {
    this.#add(instruction);
    this.#onCreated(instruction);
  }

  #add(instruction: Instruction): void {
    if (needsLegalizing(instruction))
      (this.isArtifact(instruction) ? this.artifacts : this.instructions).push(instruction);
  }

  erasing(instruction: Instruction): void {
    this.instructions.remove(instruction);
    this.artifacts.remove(instruction);
  }

  changing(): void {}

  changed(instruction: Instruction, cause: ChangeCause): void {
    if (cause !== "instruction") return;
    if (instruction === this.#held?.instruction) this.#held.wasEdited = true;
    else this.#add(instruction);
  }
}
