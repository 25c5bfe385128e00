// What an instruction computes, whichever registers receive it, and a set of instructions that is searched by that.
import type { InstructionInfo } from "../../target/data.ts";
import type { Block } from "../block.ts";
import type { Instruction } from "../instruction.ts";
import type { Operand } from "../operands.ts";
import type { RegisterAttributes } from "../register-table.ts";
import { NumberTable, SideTable } from "../side-table.ts";

export interface Computation {
  readonly block: Block;
  readonly descriptor: InstructionInfo;
  readonly flags: number;
  readonly results: readonly RegisterAttributes[];
  readonly sources: readonly Operand[];
}

function computationOf(instruction: Instruction): Computation {
  const { fn, block, descriptor, flags, operands, defCount } = instruction;
  const results = operands.slice(0, defCount).map((_, index) => fn.registers.attributesOf(instruction.register(index)));
  return { block: block!, descriptor, flags, results, sources: operands.slice(defCount) };
}

function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/** The remainder by a prime depends on every bit. */
const digest = (value: bigint): number => Number(value % 2_147_483_629n);

function hashOfOperand(operand: Operand): number {
  if (operand.kind === "register") return operand.register;
  if (operand.kind === "float") return digest(operand.pattern);
  return operand.kind === "integer" || operand.kind === "immediate" ? digest(operand.value) : 0;
}

function hashOf({ block, descriptor, flags, results, sources }: Computation): number {
  let hash = mix(mix(mix(1, descriptor.id), block.number), flags);
  for (const { type, registerClass, bank } of results) {
    hash = mix(hash, type ? type.id : -1);
    if (registerClass || bank) hash = mix(mix(hash, registerClass?.id ?? -1), bank?.id ?? -1);
  }
  for (const source of sources) hash = mix(hash, hashOfOperand(source));
  // Small enough to need no box.
  return hash >>> 2;
}

/** No opcode that is reused takes an operand of another kind. */
function areEqualOperands(a: Operand, b: Operand): boolean {
  if (a.kind === "register") return b.kind === "register" && a.register === b.register;
  if (a.kind === "immediate") return b.kind === "immediate" && a.value === b.value;
  if (a.kind === "integer") return b.kind === "integer" && a.bits === b.bits && a.value === b.value;
  return a.kind === "float" && b.kind === "float" && a.format === b.format && a.pattern === b.pattern;
}

function computes(instruction: Instruction, { block, descriptor, flags, results, sources }: Computation): boolean {
  const { operands, fn } = instruction;
  if (instruction.block !== block || instruction.descriptor !== descriptor || instruction.flags !== flags) return false;
  if (operands.length !== results.length + sources.length) return false;
  if (!sources.every((source, index) => areEqualOperands(source, operands[results.length + index]))) return false;
  return results.every((wanted, index) => {
    const { type, registerClass, bank } = fn.registers.attributesOf(instruction.register(index));
    return type === wanted.type && registerClass === wanted.registerClass && bank === wanted.bank;
  });
}

const FIRST_BUCKETS = 64;

/** An instruction must leave it before it changes. */
export class ComputationSet {
  /** Each is the start of a chain through `#next`. A Map would take several times the memory. */
  #buckets = new Array<Instruction | undefined>(FIRST_BUCKETS);
  #size = 0;
  readonly #next = new SideTable<Instruction>();
  readonly #hashes = new NumberTable();

  has(instruction: Instruction): boolean {
    return this.#hashes.get(instruction) !== undefined;
  }

  /** Whether it is filed under what it computes now. */
  isCurrent(instruction: Instruction): boolean {
    return instruction.block !== undefined && this.#hashes.get(instruction) === hashOf(computationOf(instruction));
  }

  find(computation: Computation, hash: number = hashOf(computation)): Instruction | undefined {
    let found = this.#buckets[hash % this.#buckets.length];
    while (found && !(this.#hashes.get(found) === hash && computes(found, computation))) found = this.#next.get(found);
    return found;
  }

  /** Fails if an equal one is there. */
  add(instruction: Instruction, computation: Computation = computationOf(instruction)): boolean {
    const hash = hashOf(computation);
    if (this.find(computation, hash)) return false;
    this.#hashes.set(instruction, hash);
    if (++this.#size > this.#buckets.length) {
      const all = this.instructions();
      this.#buckets = new Array(4 * this.#buckets.length);
      for (const each of all) this.#file(each);
    }
    this.#file(instruction);
    return true;
  }

  delete(instruction: Instruction): void {
    const hash = this.#hashes.get(instruction);
    if (hash === undefined) return;
    const bucket = hash % this.#buckets.length;
    let earlier: Instruction | undefined;
    for (let at = this.#buckets[bucket]!; at !== instruction; at = this.#next.get(at)!) earlier = at;
    if (earlier) this.#next.set(earlier, this.#next.get(instruction));
    else this.#buckets[bucket] = this.#next.get(instruction);
    this.#next.set(instruction, undefined);
    this.#hashes.set(instruction, undefined);
    this.#size--;
  }

  instructions(): Instruction[] {
    const all: Instruction[] = [];
    for (const first of this.#buckets) for (let at = first; at; at = this.#next.get(at)) all.push(at);
    return all;
  }

  #file(instruction: Instruction): void {
    const bucket = this.#hashes.get(instruction)! % this.#buckets.length;
    this.#next.set(instruction, this.#buckets[bucket]);
    this.#buckets[bucket] = instruction;
  }
}
