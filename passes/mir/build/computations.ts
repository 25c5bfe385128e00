// What an instruction computes, whichever registers receive it, and a set of instructions that is searched by that.
import type { InstructionInfo } from "../../target/data.ts";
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

interface Member {
  readonly instruction: Instruction;
  readonly hash: number;
  next: Member | undefined;
}

/** An instruction must leave it before it changes. */
export class ComputationSet {
  #buckets = new Array<Member | undefined>(32);
  readonly #members = new SideTable<Member>();
  #size = 0;

  has(instruction: Instruction): boolean {
    return this.#members.get(instruction) !== undefined;
  }

  /** Whether it is filed under what it computes now. */
  isCurrent(instruction: Instruction): boolean {
    const filed = this.#members.get(instruction)?.hash;
    return instruction.block !== undefined && filed === hashOf(computationOf(instruction));
  }

  find(computation: Computation, hash: number = hashOf(computation)): Instruction | undefined {
    let member = this.#buckets[hash % this.#buckets.length];
    while (member && !(member.hash === hash && computes(member.instruction, computation))) member = member.next;
    return member?.instruction;
  }

  /** Fails if an equal one is there. */
  add(instruction: Instruction, computation: Computation = computationOf(instruction)): boolean {
    const hash = hashOf(computation);
    if (this.find(computation, hash)) return false;
    if (++this.#size > this.#buckets.length) this.#grow();
    const member = { instruction, hash, next: undefined };
    this.#members.set(instruction, member);
    this.#link(member);
    return true;
  }

  delete(instruction: Instruction): void {
    const member = this.#members.get(instruction);
    if (!member) return;
    const bucket = member.hash % this.#buckets.length;
    let before = this.#buckets[bucket]!;
    if (before === member) {
      this.#buckets[bucket] = member.next;
    } else {
      while (before.next !== member) before = before.next!;
      before.next = member.next;
    }
    this.#members.set(instruction, undefined);
    this.#size--;
  }

  instructions(): Instruction[] {
    return this.#all().map(({ instruction }) => instruction);
  }

  #all(): Member[] {
    const all = [];
    for (const first of this.#buckets) for (let member = first; member; member = member.next) all.push(member);
    return all;
  }

  #link(member: Member): void {
    const bucket = member.hash % this.#buckets.length;
    member.next = this.#buckets[bucket];
    this.#buckets[bucket] = member;
  }

  #grow(): void {
    const members = this.#all();
    this.#buckets = new Array<Member | undefined>(4 * this.#buckets.length);
    for (const member of members) this.#link(member);
  }
}
