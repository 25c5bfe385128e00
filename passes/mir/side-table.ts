import type { Instruction } from "./instruction.ts";

/** A value for each instruction of one function. A large Map is slower, above all if one key comes and goes. */
export class SideTable<Value> {
  readonly #values: Value[] = [];
  readonly #initial: Value;

  constructor(initial: Value) {
    this.#initial = initial;
  }

  get({ id }: Instruction): Value {
    return id < this.#values.length ? this.#values[id] : this.#initial;
  }

  set({ id }: Instruction, value: Value): void {
    const values = this.#values;
    while (values.length <= id) values.push(this.#initial);
    values[id] = value;
  }
}
