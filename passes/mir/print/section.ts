import type { MachineFunction } from "../function.ts";
import { writeMapping } from "../yaml/write.ts";
import type { MappingBuilder, Row } from "./mapping.ts";

type Rows = (fn: MachineFunction, build: MappingBuilder) => readonly Row[];

interface Written {
  readonly inputs: readonly unknown[];
  readonly simplify: boolean;
  readonly text: string;
}

const MOST_KEPT = 12;

/** Some keys of a function's YAML. They mostly say what they said for a recent function, so that text is kept. */
export class Section {
  readonly #rows: Rows;
  /** The latest comes first. */
  readonly #recent: Written[] = [];

  constructor(rows: Rows) {
    this.#rows = rows;
  }

  /** The rows must depend on nothing but `inputs`. Without them they are made afresh. */
  write(fn: MachineFunction, build: MappingBuilder, inputs: readonly unknown[] | undefined): string {
    if (!inputs) return writeMapping(build.block(this.#rows(fn, build)));
    const { simplify } = build;
    const recent = this.#recent;
    for (let index = 0; index < recent.length; index++) {
      const written = recent[index];
      if (written.simplify !== simplify || !(written.inputs === inputs || areSame(written.inputs, inputs))) continue;
      recent[index] = recent[0];
      recent[0] = written;
      return written.text;
    }
    const text = this.write(fn, build, undefined);
    if (recent.unshift({ inputs, simplify, text }) > MOST_KEPT) recent.pop();
    return text;
  }
}

function areSame(a: readonly unknown[], b: readonly unknown[]): boolean {
  const { length } = a;
  if (length !== b.length) return false;
  for (let index = 0; index < length; index++) if (a[index] !== b[index]) return false;
  return true;
}
