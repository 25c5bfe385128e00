// The table of instructions that may be reused. It observes the function, so no mutation can leave it stale.

import { type Opcode, opcodeSet } from "../../target/opcode-names.ts";
import { opcodesWith } from "../../target/opcodes.ts";
import type { Analysis, MachineFunction } from "../function.ts";
import type { Instruction } from "../instruction.ts";
import type { Observer } from "../observer.ts";
import { showInstruction } from "../print/instruction.ts";
import { SideTable } from "../side-table.ts";
import { type Computation, ComputationSet } from "./computations.ts";

const SCOPES = { constants: opcodeSet(opcodesWith("constant")), all: opcodeSet(opcodesWith("cse")) };

export type CseScope = keyof typeof SCOPES;

/** The function's table, which lasts for as long as passes preserve "cse". Without optimization it holds only constants. */
export function cseTableOf(fn: MachineFunction, optLevel: number): CseTable {
  return fn.analysis("cse", () => new CseTable(fn, optLevel === 0 ? "constants" : "all"));
}

/**
 * Why an instruction has no entry.
 * - `pending`: it was made or changed since the last lookup, and is entered at the next one.
 * - `withheld`: it is left out on purpose until it next changes, as it repeats an entry or was given to `withhold`.
 */
type Absence = "pending" | "withheld";

export class CseTable implements Observer, Analysis {
  readonly #fn: MachineFunction;
  readonly #opcodes: ReadonlySet<Opcode>;
  readonly #entries = new ComputationSet();
  readonly #absences = new SideTable<Absence>();
  /** It may also hold some that are no longer pending. */
  readonly #queue: Instruction[] = [];

  constructor(fn: MachineFunction, scope: CseScope) {
    this.#fn = fn;
    this.#opcodes = SCOPES[scope];
    this.#eachCandidate((instruction) => this.#enter(instruction));
    fn.observers.add(this);
  }

  covers(opcode: Opcode): boolean {
    return this.#opcodes.has(opcode);
  }

  find(computation: Computation): Instruction | undefined {
    this.settle();
    return this.#entries.find(computation);
  }

  /** Enters what is pending. Of two that compute the same, the later to change is kept, as in LLVM. */
  settle(): void {
    while (this.#queue.length > 0) {
      const next = this.#queue.pop()!;
      if (this.#isPending(next)) this.#enter(next);
    }
  }

  /** Enters what has just been made for a computation that `find` lacked. */
  enterNew(instruction: Instruction, computation: Computation): void {
    this.#entries.add(instruction, computation);
    this.#absences.set(instruction, undefined);
  }

  withhold(instruction: Instruction): void {
    this.#entries.delete(instruction);
    this.#absences.set(instruction, "withheld");
  }

  created(instruction: Instruction): void {
    if (!this.covers(instruction.opcode) || this.#isPending(instruction)) return;
    this.#absences.set(instruction, "pending");
    this.#queue.push(instruction);
  }

  erasing(instruction: Instruction): void {
    this.#entries.delete(instruction);
    this.#absences.set(instruction, undefined);
  }

  changing(instruction: Instruction): void {
    this.erasing(instruction);
  }

  changed(instruction: Instruction): void {
    this.created(instruction);
  }

  release(): void {
    this.#fn.observers.delete(this);
  }

  /** Compares the table with the function. It changes nothing, so verifying cannot alter what a later pass builds. */
  verify(): string[] {
    const problems: string[] = [];
    const report = (kind: string, instruction: Instruction): void => {
      const shown = instruction.block ? showInstruction(instruction) : `an erased ${instruction.opcode}`;
      problems.push(`${kind} CSE entry: ${shown}`);
    };
    const seen = new ComputationSet();
    for (const entry of this.#entries.instructions().sort((a, b) => a.id - b.id)) {
      if (!this.covers(entry.opcode) || !this.#entries.isCurrent(entry)) report("stale", entry);
      if (entry.block && !seen.add(entry)) report("duplicate", entry);
    }
    for (const queued of new Set(this.#queue)) if (this.#isPending(queued) && !queued.block) report("stale", queued);
    this.#eachCandidate((instruction) => {
      if (!this.#entries.has(instruction) && !this.#absences.get(instruction)) report("missing", instruction);
    });
    return problems;
  }

  #isPending(instruction: Instruction): boolean {
    return this.#absences.get(instruction) === "pending";
  }

  #eachCandidate(visit: (instruction: Instruction) => void): void {
    for (const block of this.#fn.blocks) {
      for (let each = block.first; each; each = each.next) if (this.covers(each.opcode)) visit(each);
    }
  }

  #enter(instruction: Instruction): void {
    this.#absences.set(instruction, this.#entries.add(instruction) ? undefined : "withheld");
  }
}
