// What an instruction computes, whichever registers receive it, and a set of instructions that is searched by that.
import type { InstructionInfo } from "../../rules/description/data.ts";
import type { Block } from "../block.ts";
import type { Instruction } from "../instruction.ts";
import type { Operand } from "../operands.ts";
import type { RegisterAttributes } from "../register-table.ts";
import { SideTable } from "../side-table.ts";

export interface Computation {
  readonly block: Block;
  readonly descriptor: InstructionInfo;
  readonly flags: number;
  readonly results: readonly RegisterAttributes[];
  readonly sources: readonly Operand[];
}

function computationOf(instruction: Instruction): Computation {
  const { fn, block, descriptor, flags, operands, defCount } = instruction;
  const results = new Array<RegisterAttributes>(defCount);
  for (let index = 0; index < defCount; index++)
    results[index] = fn.registers.attributesOf(instruction.register(index));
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
  for (let index = 0; index < results.length; index++) {
    const { type, registerClass, bank } = results[index];
    hash = mix(hash, type ? type.id : -1);
    if (registerClass || bank) hash = mix(mix(hash, registerClass?.id ?? -1), bank?.id ?? -1);
  }
  for (let index = 0; index < sources.length; index++) hash = mix(hash, hashOfOperand(sources[index]));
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
  for (let index = 0; index < sources.length; index++) {
    if (!areEqualOperands(sources[index], operands[results.length + index])) return false;
  }
  for (let index = 0; index < results.length; index++) {
    const { type, registerClass, bank } = fn.registers.attributesOf(instruction.register(index));
    const wanted = results[index];
    if (type !== wanted.type || registerClass !== wanted.registerClass || bank !== wanted.bank) return false;
  }
  return true;
}

const ABSENT = -1;

/** A hash table whose chains run through the instructions' ids. An instruction must leave it before it changes. */
export class ComputationSet {
  #buckets = new Array<Instruction | undefined>(64);
  readonly #next = new SideTable<Instruction | undefined>(undefined);
  readonly #hashes = new SideTable(ABSENT);
  #size = 0;

  has(instruction: Instruction): boolean {
    return this.#hashes.get(instruction) !== ABSENT;
  }

  /** Whether it is filed under what it computes now. */
  isCurrent(instruction: Instruction): boolean {
    return instruction.block !== undefined && this.#hashes.get(instruction) === hashOf(computationOf(instruction));
  }

  find(computation: Computation, hash: number = hashOf(computation)): Instruction | undefined {
    let member = this.#buckets[hash % this.#buckets.length];
    while (member && !(this.#hashes.get(member) === hash && computes(member, computation)))
      member = this.#next.get(member);
    return member;
  }

  /** Fails if an equal one is there. */
  add(instruction: Instruction): boolean {
    const computation = computationOf(instruction);
    const hash = hashOf(computation);
    if (this.find(computation, hash)) return false;
    if (++this.#size > this.#buckets.length) this.#grow();
    this.#hashes.set(instruction, hash);
    this.#link(instruction);
    return true;
  }

  delete(instruction: Instruction): void {
    const hash = this.#hashes.get(instruction);
    if (hash === ABSENT) return;
    const bucket = hash % this.#buckets.length;
    let before = this.#buckets[bucket]!;
    if (before === instruction) {
      this.#buckets[bucket] = this.#next.get(instruction);
    } else {
      while (this.#next.get(before) !== instruction) before = this.#next.get(before)!;
      this.#next.set(before, this.#next.get(instruction));
    }
    this.#next.set(instruction, undefined);
    this.#hashes.set(instruction, ABSENT);
    this.#size--;
  }

  members(): Instruction[] {
    const all = [];
    for (const first of this.#buckets)
      for (let member = first; member; member = this.#next.get(member)) all.push(member);
    return all;
  }

  #link(instruction: Instruction): void {
    const bucket = this.#hashes.get(instruction) % this.#buckets.length;
    this.#next.set(instruction, this.#buckets[bucket]);
    this.#buckets[bucket] = instruction;
  }

  #grow(): void {
    const members = this.members();
    this.#buckets = new Array<Instruction | undefined>(4 * this.#buckets.length);
    for (const member of members) this.#link(member);
  }
}
