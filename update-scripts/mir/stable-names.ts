// Gives new check lines the variable names of the old lines that they stand for, to keep diffs small.

import { diffArrays } from "diff";
import { VARIABLE } from "../checks/patterns.ts";
import { Pairing } from "../pairing.ts";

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

function pairInOrder(before: readonly Line[], after: readonly Line[], pairing: Pairing<Line>): void {
  let oldAt = 0;
  let newAt = 0;
  const changes = diffArrays(fingerprints(before), fingerprints(after), { maxEditLength: MOST_EDITS });
  for (const { added, removed, count } of changes ?? []) {
    if (!added && !removed) for (let i = 0; i < count; i++) pairing.pair(before[oldAt + i], after[newAt + i]);
    if (!added) oldAt += count;
    if (!removed) newAt += count;
  }
}

const stemOf = (name: string): string => name.replace(/\d+$/, "");

/** From the names of the new lines to those of the old. */
function oldNames(before: readonly Line[], after: readonly Line[]): Map<string, string> {
  const kept = new Map<string, string>();
  const taken = new Set<string>();
  const pairing = new Pairing(before, after, (old, line) => {
    for (const [index, name] of line.defines.entries()) {
      const oldName = old.defines.at(index);
      if (oldName === undefined || kept.has(name) || taken.has(oldName)) continue;
      kept.set(name, oldName);
      taken.add(oldName);
    }
  });
  pairInOrder(before, after, pairing);
  pairing.pairBy(
    (old) => `${old.shape} ${old.uses.join()}`,
    (line) => `${line.shape} ${line.uses.map((name) => kept.get(name)).join()}`,
  );
  pairing.pairBy((line) => line.shape);
  // A changed instruction keeps its name if its opcode stays, so that the lines of its users stay too.
  pairing.pairBy((line) => stemOf(line.defines.at(0) ?? ""));
  return kept;
}

export function keepNames(oldPatterns: readonly string[], newPatterns: readonly string[]): string[] {
  const after = newPatterns.map(describe);
  const kept = oldNames(oldPatterns.map(describe), after);
  const taken = new Set(kept.values());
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
