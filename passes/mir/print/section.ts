import type { MachineFunction } from "../function.ts";
import { writeMapping } from "../yaml/write.ts";
import type { MappingBuilder, Row } from "./mapping.ts";

type Rows = (fn: MachineFunction, build: MappingBuilder) => readonly Row[];

/** Some keys of a function's YAML. They mostly say what they said for the last function, so that text is kept. */
export class Section {
  readonly #rows: Rows;
  #inputs: readonly unknown[] = [];
  #simplify = false;
  #text: string | undefined;

  constructor(rows: Rows) {
    this.#rows = rows;
  }

  /** The rows must depend on nothing but `inputs`. Without them they are made afresh. */
  write(fn: MachineFunction, build: MappingBuilder, inputs: readonly unknown[] | undefined): string {
    if (!inputs) return writeMapping(build.block(this.#rows(fn, build)));
    if (this.#text === undefined || this.#simplify !== build.simplify || !areSame(inputs, this.#inputs)) {
      this.#text = writeMapping(build.block(this.#rows(fn, build)));
      this.#inputs = inputs;
      this.#simplify = build.simplify;
    }
    return this.#text;
  }
}

function areSame(a: readonly unknown[], b: readonly unknown[]): boolean {
  if (a === b) return true;
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}
