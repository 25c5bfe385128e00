import type { Instruction } from "./instruction.ts";

const FIRST_CAPACITY = 32;

/** A value for some instructions of one function. A large Map is slower, above all if one key comes and goes. */
export class SideTable<Value> {
  readonly #values = new Array<Value | undefined>(FIRST_CAPACITY);

  get({ id }: Instruction): Value | undefined {
    return this.#values[id];
  }

  set({ id }: Instruction, value: Value | undefined): void {
    // A store far past the end would turn the array into a dictionary.
    if (id >= this.#values.length) this.#values.length = 2 * id;
    this.#values[id] = value;
  }
}
