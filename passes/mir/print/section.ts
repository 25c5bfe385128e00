import { writeMapping } from "../yaml/write.ts";
import type { MappingBuilder, Row } from "./mapping.ts";

/** Some keys of a function's YAML. They mostly say what they said for the last function, so that text is kept. */
export class Section {
  #inputs: readonly unknown[] = [];
  #simplify = false;
  #text: string | undefined;

  /** `rows` must depend on nothing but `inputs`. Without them it is always called. */
  write(build: MappingBuilder, inputs: readonly unknown[] | undefined, rows: () => readonly Row[]): string {
    if (!inputs) return writeMapping(build.block(rows()));
    if (this.#text === undefined || this.#simplify !== build.simplify || !areSame(inputs, this.#inputs)) {
      this.#text = writeMapping(build.block(rows()));
      this.#inputs = inputs;
      this.#simplify = build.simplify;
    }
    return this.#text;
  }
}

function areSame(a: readonly unknown[], b: readonly unknown[]): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}
