import type { Instruction } from "./instruction.ts";

const PAGE_BITS = 7;
const IN_PAGE = (1 << PAGE_BITS) - 1;
/** V8 makes a typed array quickly only up to this length. */
const FIRST_NUMBERS = 16;

/** A value for some instructions of one function. A large Map is slower, above all if one key comes and goes. */
export class SideTable<Value> {
  /** In pages, so that growing copies nothing. */
  readonly #pages: (Value | undefined)[][] = [];

  get({ id }: Instruction): Value | undefined {
    return this.byId(id);
  }

  byId(id: number): Value | undefined {
    const page = id >> PAGE_BITS;
    return page < this.#pages.length ? this.#pages[page][id & IN_PAGE] : undefined;
  }

  set({ id }: Instruction, value: Value | undefined): void {
    const page = id >> PAGE_BITS;
    while (page >= this.#pages.length) this.#pages.push(new Array(IN_PAGE + 1));
    this.#pages[page][id & IN_PAGE] = value;
  }
}

/** The same for whole numbers of 31 bits, in half the memory, and with nothing for the collector to look at. */
export class NumberTable {
  /** One more than each value, so that 0 is none. */
  #values = new Int32Array(FIRST_NUMBERS);

  get({ id }: Instruction): number | undefined {
    return id < this.#values.length && this.#values[id] !== 0 ? this.#values[id] - 1 : undefined;
  }

  set({ id }: Instruction, value: number | undefined): void {
    if (id >= this.#values.length) this.#values = enlarged(this.#values, id);
    this.#values[id] = value === undefined ? 0 : value + 1;
  }
}

/** A copy with room for more than `size`. What is never written takes no memory. */
export function enlarged(words: Int32Array, size: number): Int32Array<ArrayBuffer> {
  const larger = new Int32Array(4 * size);
  larger.set(words);
  return larger;
}
