// The definitions and uses of every register, as linked lists in one array of numbers. As objects they would take half
// of a function's memory. A list, a site and an instruction's row of sites are each known by their offset, and 0 is none.
import type { Instruction } from "./instruction.ts";
import { enlarged, SideTable } from "./side-table.ts";

/** A place where a register is named. */
export interface Site {
  readonly instruction: Instruction;
  readonly index: number;
}

// The words of a list. Debug instructions are not counted.
const [FIRST, LAST, COUNT] = [0, 1, 2];
export const LIST_SIZE = 3;
// The words of a site. Its list is negated in a debug instruction, and 0 once it is unlinked.
const [LIST, PREVIOUS, NEXT, INSTRUCTION, INDEX] = [0, 1, 2, 3, 4];
const SITE_SIZE = 5;

const FIRST_CAPACITY = 512;

/** A row has room for a power of two, so that adding operands one by one seldom needs a new one. */
const roomFor = (operandCount: number): number => (operandCount <= 2 ? 2 : 1 << (32 - Math.clz32(operandCount - 1)));

export class UseLists {
  #words = new Int32Array(FIRST_CAPACITY);
  #end = 1;
  /** Unlinked sites, as a chain through `NEXT`. */
  #free = 0;
  #walks = 0;
  /** Those that are in a block. */
  readonly #instructions = new SideTable<Instruction>();

  /** Gives zeros, which make empty lists. */
  allocate(size: number): number {
    const start = this.#end;
    this.#end += size;
    if (this.#end > this.#words.length) this.#words = enlarged(this.#words, this.#end);
    return start;
  }

  /** Gives the row for an instruction that is put in a block. */
  enter(instruction: Instruction): number {
    this.#instructions.set(instruction, instruction);
    return this.allocate(roomFor(instruction.operands.length));
  }

  leave(instruction: Instruction, row: number): void {
    for (let index = 0; index < instruction.operands.length; index++) this.unlink(row, index);
    this.#instructions.set(instruction, undefined);
  }

  /** In a row of `length` sites, moves those from `start` on by `distance`. Gives the row, which may be a new one. */
  shift(row: number, start: number, length: number, distance: number): number {
    const moved = roomFor(length + distance) > roomFor(length) ? this.allocate(roomFor(length + distance)) : row;
    const words = this.#words;
    words.copyWithin(moved, row, row + start).copyWithin(moved + start + distance, row + start, row + length);
    words.fill(0, moved + start, moved + start + distance);
    for (let index = start + distance; index < length + distance; index++)
      if (words[moved + index] !== 0) words[words[moved + index] + INDEX] = index;
    return moved;
  }

  link(list: number, atFront: boolean, instruction: Instruction, row: number, index: number): void {
    const site = this.#free || this.allocate(SITE_SIZE);
    const words = this.#words;
    this.#free = words[site + NEXT];
    const previous = atFront ? 0 : words[list + LAST];
    const next = atFront ? words[list + FIRST] : 0;
    words[row + index] = site;
    words[site + LIST] = instruction.isDebug ? -list : list;
    words[site + PREVIOUS] = previous;
    words[site + NEXT] = next;
    words[site + INSTRUCTION] = instruction.id;
    words[site + INDEX] = index;
    words[previous === 0 ? list + FIRST : previous + NEXT] = site;
    words[next === 0 ? list + LAST : next + PREVIOUS] = site;
    if (!instruction.isDebug) words[list + COUNT]++;
  }

  unlink(row: number, index: number): void {
    const words = this.#words;
    const site = words[row + index];
    if (site === 0) return;
    const list = Math.abs(words[site + LIST]);
    const previous = words[site + PREVIOUS];
    const next = words[site + NEXT];
    words[previous === 0 ? list + FIRST : previous + NEXT] = next;
    words[next === 0 ? list + LAST : next + PREVIOUS] = previous;
    if (words[site + LIST] > 0) words[list + COUNT]--;
    words[site + LIST] = words[row + index] = 0;
    // A walk may stand on the site, and needs its `NEXT` to go on.
    if (this.#walks > 0) return;
    words[site + NEXT] = this.#free;
    this.#free = site;
  }

  count(list: number): number {
    return this.#words[list + COUNT];
  }

  first(list: number): Instruction | undefined {
    const site = this.#words[list + FIRST];
    return site === 0 ? undefined : this.#instructionAt(site);
  }

  *walk(list: number, withDebug: boolean): Generator<Site> {
    this.#walks++;
    try {
      for (let site = this.#words[list + FIRST]; site !== 0; site = this.#words[site + NEXT]) {
        const owner = this.#words[site + LIST];
        if (owner > 0 || (owner < 0 && withDebug)) yield this.#siteAt(site);
      }
    } finally {
      this.#walks--;
    }
  }

  /** Adds the sites as they are now, those of debug instructions too. */
  collect(list: number, sites: Site[]): Site[] {
    for (let site = this.#words[list + FIRST]; site !== 0; site = this.#words[site + NEXT])
      sites.push(this.#siteAt(site));
    return sites;
  }

  #siteAt(site: number): Site {
    return { instruction: this.#instructionAt(site), index: this.#words[site + INDEX] };
  }

  #instructionAt(site: number): Instruction {
    return this.#instructions.byId(this.#words[site + INSTRUCTION])!;
  }
}
