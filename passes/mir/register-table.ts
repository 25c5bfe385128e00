// What a function knows of its registers: types, classes and banks, and who defines and uses each.
import type { RegisterBank, RegisterClass } from "../target/data.ts";
import type { Type } from "../target/types.ts";
import type { Instruction } from "./instruction.ts";
import type { Observers } from "./observer.ts";
import type { RegisterOperand } from "./operands.ts";
import { FIRST_VIRTUAL, NO_REGISTER, type Register, virtualRegister } from "./registers.ts";
import { LIST_SIZE, type Site, UseLists } from "./use-lists.ts";

/** A register has a class or a bank, never both. */
export interface RegisterAttributes {
  readonly type?: Type;
  readonly registerClass?: RegisterClass;
  readonly bank?: RegisterBank;
}

/** What only the text of MIR cares about. */
export interface RegisterNotes {
  readonly name?: string;
  readonly hint?: Register;
  readonly flags?: readonly string[];
}

interface Entry {
  type: Type | undefined;
  registerClass: RegisterClass | undefined;
  bank: RegisterBank | undefined;
  /** The list of its definitions, which that of its uses follows. */
  readonly lists: number;
}

const NO_ATTRIBUTES: RegisterAttributes = { type: undefined, registerClass: undefined, bank: undefined };

export class RegisterTable {
  readonly notes = new Map<Register, RegisterNotes>();
  /** For `Instruction`. */
  readonly useLists = new UseLists();
  readonly #virtual: Entry[] = [];
  readonly #physical = new Map<Register, Entry>();
  readonly #observers: Observers;

  constructor(observers: Observers) {
    this.#observers = observers;
  }

  /** How many virtual registers have been made. */
  get count(): number {
    return this.#virtual.length;
  }

  create(attributes: RegisterAttributes = NO_ATTRIBUTES): Register {
    return virtualRegister(this.#virtual.push(this.#newEntry(attributes)) - 1);
  }

  /** A new register with the same type, and class or bank. */
  clone(register: Register): Register {
    return this.create(this.#entry(register));
  }

  /** Not a copy: it changes with the register. */
  attributesOf(register: Register): RegisterAttributes {
    return this.#entry(register);
  }

  /** Absent for a physical register, and for one that has been selected. */
  typeOf(register: Register): Type | undefined {
    return this.#entry(register).type;
  }

  classOf(register: Register): RegisterClass | undefined {
    return this.#entry(register).registerClass;
  }

  /** Only a bank that is assigned, not that of its class. */
  bankOf(register: Register): RegisterBank | undefined {
    return this.#entry(register).bank;
  }

  setType(register: Register, type: Type | undefined): void {
    const entry = this.#entry(register);
    this.#update(entry, type, entry.registerClass, entry.bank);
  }

  /** Drops its bank. */
  setClass(register: Register, registerClass: RegisterClass | undefined): void {
    const entry = this.#entry(register);
    this.#update(entry, entry.type, registerClass, undefined);
  }

  /** Drops its class. */
  setBank(register: Register, bank: RegisterBank | undefined): void {
    const entry = this.#entry(register);
    this.#update(entry, entry.type, undefined, bank);
  }

  /** The definition of a register in SSA form; of several, the latest made. */
  def(register: Register): Instruction | undefined {
    return this.useLists.first(this.#defs(register));
  }

  defCount(register: Register): number {
    return this.useLists.count(this.#defs(register));
  }

  /** Operands that read it, not counting debug instructions. Takes constant time. */
  useCount(register: Register): number {
    return this.useLists.count(this.#uses(register));
  }

  /** Whether any operand reads it, in a debug instruction or not. */
  isRead(register: Register): boolean {
    return this.useLists.first(this.#uses(register)) !== undefined;
  }

  /** The latest made comes first. */
  defs(register: Register): Generator<Site> {
    return this.useLists.walk(this.#defs(register), true);
  }

  /** In the order that they were made, as in LLVM. Lazy: the loop may edit or erase users. Skips debug instructions. */
  uses(register: Register): Generator<Site> {
    return this.useLists.walk(this.#uses(register), false);
  }

  usesWithDebug(register: Register): Generator<Site> {
    return this.useLists.walk(this.#uses(register), true);
  }

  /** The instructions of `uses`, each once, as they are now. */
  users(register: Register): Instruction[] {
    return [...new Set(Array.from(this.uses(register), (site) => site.instruction))];
  }

  /** Debug uses too. Each user is one change. */
  replaceUses(from: Register, to: Register): void {
    if (from !== to) rename(this.useLists.collect(this.#uses(from), []), to);
  }

  /** Definitions too, like LLVM's `replaceRegWith`. */
  replace(from: Register, to: Register): void {
    if (from !== to) rename(this.#sitesOf(this.#entry(from)), to);
  }

  /** For `Instruction`. A definition goes to the front of its list, and a use to the back. */
  link(instruction: Instruction, row: number, index: number, { register, isDef }: RegisterOperand): void {
    if (register === NO_REGISTER) return;
    this.useLists.link(isDef ? this.#defs(register) : this.#uses(register), isDef, instruction, row, index);
  }

  #entry(register: Register): Entry {
    if (register >= FIRST_VIRTUAL) return this.#virtual[register - FIRST_VIRTUAL];
    let entry = this.#physical.get(register);
    if (!entry) this.#physical.set(register, (entry = this.#newEntry(NO_ATTRIBUTES)));
    return entry;
  }

  #newEntry({ type, registerClass, bank }: RegisterAttributes): Entry {
    return { type, registerClass, bank, lists: this.useLists.allocate(2 * LIST_SIZE) };
  }

  #defs(register: Register): number {
    return this.#entry(register).lists;
  }

  #uses(register: Register): number {
    return this.#entry(register).lists + LIST_SIZE;
  }

  #sitesOf({ lists }: Entry): Site[] {
    return this.useLists.collect(lists + LIST_SIZE, this.useLists.collect(lists, []));
  }

  #update(entry: Entry, type?: Type, registerClass?: RegisterClass, bank?: RegisterBank): void {
    if (entry.type === type && entry.registerClass === registerClass && entry.bank === bank) return;
    const sites = this.#observers.size > 0 ? this.#sitesOf(entry) : undefined;
    if (sites) for (const { instruction } of sites) instruction.beginChange("register");
    entry.type = type;
    entry.registerClass = registerClass;
    entry.bank = bank;
    if (sites) for (const { instruction } of sites) instruction.endChange("register");
  }
}

function rename(sites: readonly Site[], to: Register): void {
  for (const { instruction } of sites) instruction.beginChange("instruction");
  for (const site of sites) site.instruction.setRegister(site.index, to);
  for (const { instruction } of sites) instruction.endChange("instruction");
}
