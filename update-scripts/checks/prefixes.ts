// Picks the prefixes that a function's checks go under.
import type { SourceRange } from "../../support/source.ts";

/** One RUN line's FileCheck prefixes, and what its llc printed. */
export interface RunOutput<Printed = unknown> {
  readonly prefixes: readonly string[];
  readonly range?: SourceRange;
  readonly functions: ReadonlyMap<string, Printed>;
}

export interface PrefixChoice<Body> {
  readonly blocks: ReadonlyMap<string, Body>;
  /** The prefixes of RUN lines that get no block, as each is shared with a RUN line that printed something else. */
  readonly conflicting: ReadonlySet<string>;
  /** The prefixes of the RUN lines that print the function. */
  readonly printing: ReadonlySet<string>;
}

/** Each RUN line that prints the function takes the first of its prefixes for which `bodyUnder` gives one body. */
export function choosePrefixes<Body>(
  name: string,
  runs: readonly RunOutput[],
  bodyUnder: (prefix: string) => Body | undefined,
): PrefixChoice<Body> {
  const blocks = new Map<string, Body>();
  const conflicting = new Set<string>();
  const printing = runs.filter(({ functions }) => functions.has(name));
  for (const { prefixes } of printing) {
    const prefix = prefixes.find((candidate) => bodyUnder(candidate) !== undefined);
    if (prefix !== undefined) blocks.set(prefix, bodyUnder(prefix)!);
    else for (const each of prefixes) conflicting.add(each);
  }
  return { blocks, conflicting, printing: new Set(printing.flatMap(({ prefixes }) => prefixes)) };
}

export const runsWith = <Run extends RunOutput>(prefix: string, runs: readonly Run[]): Run[] =>
  runs.filter(({ prefixes }) => prefixes.includes(prefix));
