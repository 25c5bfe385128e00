// Gives new check lines the variable names of the old lines that they stand for, to keep diffs small.
import { diffArrays } from "diff";
import { VARIABLE } from "./variables.ts";

/** Past this many edits the order of lines says little, and the diff would take quadratic time. */
const MOST_EDITS = 2000;

interface Line {
  readonly text: string;
  /** The text without its variables' names. */
  readonly shape: string;
  readonly defines: readonly string[];
  readonly uses: readonly string[];
}

function describe(pattern: string): Line {
  const text = pattern.trim();
  const defines: string[] = [];
  const uses: string[] = [];
  const shape = text.replace(VARIABLE, (_, name: string, definition?: string) => {
    (definition ? defines : uses).push(name);
    return "%";
  });
  return { text, shape, defines, uses };
}

/** Each line's shape with those of its inputs and its first user, which tells most look-alikes apart. */
function fingerprints(lines: readonly Line[]): string[] {
  const definer = new Map(lines.flatMap((line) => line.defines.map((name) => [name, line.shape] as const)));
  const firstUser = new Map(lines.toReversed().flatMap((line) => line.uses.map((name) => [name, line.shape] as const)));
  return lines.map(({ shape, defines, uses }) =>
    [shape, ...uses.map((name) => definer.get(name)), ...defines.map((name) => firstUser.get(name))].join("\n"),
  );
}

class Pairing {
  /** From a new line's names to the old line's. */
  readonly kept = new Map<string, string>();
  readonly taken = new Set<string>();
  readonly #paired = new Set<Line>();
  readonly #before: readonly Line[];
  readonly #after: readonly Line[];

  constructor(before: readonly Line[], after: readonly Line[]) {
    this.#before = before;
    this.#after = after;
  }

  #pair(old: Line, line: Line): void {
    this.#paired.add(old).add(line);
    line.defines.forEach((name, index) => {
      const oldName = old.defines.at(index);
      if (oldName === undefined || this.kept.has(name) || this.taken.has(oldName)) return;
      this.kept.set(name, oldName);
      this.taken.add(oldName);
    });
  }

  pairInOrder(): void {
    let oldAt = 0;
    let newAt = 0;
    const changes = diffArrays(fingerprints(this.#before), fingerprints(this.#after), { maxEditLength: MOST_EDITS });
    for (const { added, removed, count } of changes ?? []) {
      if (!added && !removed)
        for (let i = 0; i < count; i++) this.#pair(this.#before[oldAt + i], this.#after[newAt + i]);
      if (!added) oldAt += count;
      if (!removed) newAt += count;
    }
  }

  pairTheRest(oldKey: (line: Line) => string, newKey: (line: Line) => string = oldKey): void {
    const waiting = new Map<string, Line[]>();
    for (const line of this.#before.toReversed()) {
      if (this.#paired.has(line)) continue;
      const key = oldKey(line);
      if (!waiting.get(key)?.push(line)) waiting.set(key, [line]);
    }
    for (const line of this.#after) {
      const old = this.#paired.has(line) ? undefined : waiting.get(newKey(line))?.pop();
      if (old) this.#pair(old, line);
    }
  }
}

const stemOf = (name: string): string => name.replace(/\d+$/, "");

export function keepNames(oldPatterns: readonly string[], newPatterns: readonly string[]): string[] {
  const after = newPatterns.map(describe);
  const pairing = new Pairing(oldPatterns.map(describe), after);
  const { kept, taken } = pairing;
  pairing.pairInOrder();
  pairing.pairTheRest(
    (old) => `${old.shape} ${old.uses.join()}`,
    (line) => `${line.shape} ${line.uses.map((name) => kept.get(name)).join()}`,
  );
  pairing.pairTheRest((line) => line.shape);
  // A changed instruction keeps its name if its opcode stays, so that the lines of its users stay too.
  pairing.pairTheRest((line) => stemOf(line.defines.at(0) ?? ""));

  const nextNumber = new Map<string, number>();
  for (const name of after.flatMap((line) => line.defines)) {
    if (kept.has(name)) continue;
    const stem = stemOf(name);
    let number = nextNumber.get(stem) ?? 0;
    while (taken.has(`${stem}${number || ""}`)) number++;
    nextNumber.set(stem, number + 1);
    kept.set(name, `${stem}${number || ""}`);
  }
  return newPatterns.map((text) =>
    text.replace(VARIABLE, (_, name: string, definition = "") => `[[${kept.get(name)}${definition}]]`),
  );
}
