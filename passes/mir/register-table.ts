// What a function knows of its registers: types, classes and banks, and who defines and uses each.
import type { RegisterBank, RegisterClass } from "../target/data.ts";
import type { Type } from "../target/types.ts";
import type { Instruction } from "./instruction.ts";
import type { Observers } from "./observer.ts";
import type { RegisterOperand } from "./operands.ts";
import { FIRST_VIRTUAL, NO_REGISTER, type Register, virtualRegister } from "./registers.ts";

/** A place where a register is named. */
export interface Site {
  readonly instruction: Instruction;
  readonly index: number;
}

export interface LinkedSite extends Site {
  index: number;
  readonly list: SiteList;
  readonly isDebug: boolean;
  isLinked: boolean;
  previous: LinkedSite | undefined;
  next: LinkedSite | undefined;
}

interface SiteList {
  first: LinkedSite | undefined;
  last: LinkedSite | undefined;
  /** Debug instructions are not counted. */
  count: number;
}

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
  readonly defs: SiteList;
  readonly uses: SiteList;
}

const NO_ATTRIBUTES: RegisterAttributes = { type: undefined, registerClass: undefined, bank: undefined };

export class RegisterTable {
  readonly notes = new Map<Register, RegisterNotes>();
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
    return virtualRegister(this.#virtual.push(newEntry(attributes)) - 1);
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
    return this.#entry(register).defs.first?.instruction;
  }

  /** The same, with the index of the operand. */
  firstDef(register: Register): Site | undefined {
    return this.#entry(register).defs.first;
  }

  defCount(register: Register): number {
    return this.#entry(register).defs.count;
  }

  /** Operands that read it, not counting debug instructions. Takes constant time. */
  useCount(register: Register): number {
    return this.#entry(register).uses.count;
  }

  /** The latest made comes first. */
  defs(register: Register): Generator<Site> {
    return walk(this.#entry(register).defs, true);
  }

  /** In the order that they were made, as in LLVM. Lazy: the loop may edit or erase users. Skips debug instructions. */
  uses(register: Register): Generator<Site> {
    return walk(this.#entry(register).uses, false);
  }

  usesWithDebug(register: Register): Generator<Site> {
    return walk(this.#entry(register).uses, true);
  }

  /** The instructions of `uses`, each once, as they are now. */
  users(register: Register): Instruction[] {
    return [...new Set(Array.from(this.uses(register), (site) => site.instruction))];
  }

  /** Debug uses too. Each user is one change. */
  replaceUses(from: Register, to: Register): void {
    if (from !== to) rename([...this.usesWithDebug(from)], to);
  }

  /** Definitions too, like LLVM's `replaceRegWith`. */
  replace(from: Register, to: Register): void {
    if (from !== to) rename(sitesOf(this.#entry(from)), to);
  }

  /** For `Instruction`. */
  link(instruction: Instruction, index: number, { register, isDef }: RegisterOperand): LinkedSite | undefined {
    if (register === NO_REGISTER) return undefined;
    const entry = this.#entry(register);
    const list = isDef ? entry.defs : entry.uses;
    const previous = isDef ? undefined : list.last;
    const next = isDef ? list.first : undefined;
    const site = { instruction, index, list, isDebug: instruction.isDebug, isLinked: true, previous, next };
    if (previous) previous.next = site;
    else list.first = site;
    if (next) next.previous = site;
    else list.last = site;
    if (!site.isDebug) list.count++;
    return site;
  }

  /** For `Instruction`. The site keeps its `next`, so a walk that stands on it can go on. */
  unlink(site: LinkedSite | undefined): void {
    if (!site) return;
    const { list, previous, next } = site;
    if (previous) previous.next = next;
    else list.first = next;
    if (next) next.previous = previous;
    else list.last = previous;
    if (!site.isDebug) list.count--;
    site.isLinked = false;
  }

  #entry(register: Register): Entry {
    if (register >= FIRST_VIRTUAL) return this.#virtual[register - FIRST_VIRTUAL];
    let entry = this.#physical.get(register);
    if (!entry) this.#physical.set(register, (entry = newEntry(NO_ATTRIBUTES)));
    return entry;
  }

  #update(entry: Entry, type?: Type, registerClass?: RegisterClass, bank?: RegisterBank): void {
    if (entry.type === type && entry.registerClass === registerClass && entry.bank === bank) return;
    const sites = this.#observers.size > 0 ? sitesOf(entry) : undefined;
    if (sites) for (const { instruction } of sites) instruction.beginChange("register");
    entry.type = type;
    entry.registerClass = registerClass;
    entry.bank = bank;
    if (sites) for (const { instruction } of sites) instruction.endChange("register");
  }
}

function newEntry({ type, registerClass, bank }: RegisterAttributes): Entry {
  return { type, registerClass, bank, defs: emptyList(), uses: emptyList() };
}

function emptyList(): SiteList {
  return { first: undefined, last: undefined, count: 0 };
}

function* walk(list: SiteList, withDebug: boolean): Generator<Site> {
  for (let site = list.first; site; site = site.next) if (site.isLinked && (withDebug || !site.isDebug)) yield site;
}

function sitesOf({ defs, uses }: Entry): Site[] {
  return [...walk(defs, true), ...walk(uses, true)];
}

function rename(sites: readonly Site[], to: Register): void {
  for (const { instruction } of sites) instruction.beginChange("instruction");
  for (const site of sites) site.instruction.setRegister(site.index, to);
  for (const { instruction } of sites) instruction.endChange("instruction");
}
