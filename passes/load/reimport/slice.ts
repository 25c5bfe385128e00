// The statements of the last full import that an edit affects, and the others that must be read to import those again.
import { addTo } from "../../../support/maps.ts";
import { lastAtMost } from "../../../support/search.ts";
import { listingsIn, type Statement } from "./provenance.ts";

/** Whether a statement may use a name is judged by its words. Names that are computed come to light while it is read. */
export class Slice {
  /** What these gave is dropped. Those that still exist are imported again. */
  readonly affected = new Set<number>();
  readonly needed = new Set<number>();
  /** False once an affected statement is found to define what the description, or any pattern, might use. */
  hasOnlyPatterns = true;
  readonly #statements: readonly Statement[];
  readonly #texts: readonly string[];
  readonly #definers = new Map<string, number[]>();
  readonly #byFile = new Map<number, number[]>();
  readonly #children = new Map<number, number[]>();

  /** `texts` are those that the statements were read from. */
  constructor(statements: readonly Statement[], texts: readonly string[]) {
    this.#statements = statements;
    this.#texts = texts;
    statements.forEach(({ file, parent, declares, defines }, index) => {
      addTo(this.#byFile, file, index);
      addTo(this.#children, parent, index);
      for (const name of declares ?? []) addTo(this.#definers, name, index);
      for (const name of defines ?? []) addTo(this.#definers, name, index);
    });
  }

  /** Affects these, and all whose meaning or order depends on them. */
  affect(statements: Iterable<number>): void {
    const pending = new Set(statements);
    for (const index of pending) {
      if (this.affected.has(index)) continue;
      const { declares = [], defines, namedBy = [] } = this.#statements[index];
      if (defines) return void (this.hasOnlyPatterns = false);
      this.affected.add(index);
      for (const other of [...namedBy, ...(this.#children.get(index) ?? []), ...this.usersOf(declares)])
        pending.add(other);
    }
    this.need(pending);
  }

  /** Needs these, and all that they may use. */
  need(statements: Iterable<number>): void {
    const pending = new Set(statements);
    for (const index of pending) {
      if (this.needed.has(index)) continue;
      this.needed.add(index);
      for (const definer of this.definersIn(this.textOf(index))) pending.add(definer);
    }
  }

  textOf(index: number): string {
    const { file, start, end } = this.#statements[index];
    return this.#texts[file].slice(start, end);
  }

  definersOf(names: Iterable<string>): number[] {
    return [...names].flatMap((name) => this.#definers.get(name) ?? []);
  }

  definersIn(text: string): number[] {
    return this.definersOf([...(text.match(/\w+/g) ?? []), ...listingsIn(text)]);
  }

  usersOf(names: readonly string[]): number[] {
    if (names.length === 0) return [];
    const mention = new RegExp(`\\b(?:${names.join("|")})\\b`, "g");
    return [...this.#byFile].flatMap(([file, indices]) =>
      [...this.#texts[file].matchAll(mention)].flatMap(({ index: offset }) => {
        const index = indices[lastAtMost(indices, offset, (each) => this.#statements[each].start)];
        return offset < this.#statements[index]?.end ? index : [];
      }),
    );
  }
}
