// Picks the prefixes that a function's checks go under, and writes the block of each.
import type { PrintedFunction } from "../../passes/llc/printed-functions.ts";
import type { Release } from "../../passes/target/releases.ts";
import { type Filter, keptLines, withDefinitions } from "./filters.ts";
import { END_OF_FUNCTION } from "./old-checks.ts";
import { keepNames } from "./stable-names.ts";
import { asLiteral, withVariables } from "./variables.ts";

/** One RUN line's FileCheck prefixes, and what its llc printed. */
export interface RunOutput {
  readonly prefixes: readonly string[];
  readonly functions: ReadonlyMap<string, PrintedFunction>;
}

export interface Expectation extends PrintedFunction {
  readonly patterns: readonly string[];
  /** For each pattern, the index of its line in the body. Filters leave gaps. */
  readonly positions: readonly number[];
}

function expectationOf(printed: PrintedFunction, release: Release, filters: readonly Filter[]): Expectation {
  const all = withVariables(printed.body, release);
  const positions = keptLines(all, filters);
  return {
    ...printed,
    patterns: filters.length > 0 ? withDefinitions(positions.map((at) => all[at])) : all,
    positions,
  };
}

const followsGap = ({ positions }: Expectation, index: number): boolean =>
  index > 0 && positions[index] !== positions[index - 1] + 1;

export interface PrefixChoice {
  readonly blocks: ReadonlyMap<string, Expectation>;
  /** The prefixes of RUN lines that get no block, as each is shared with a RUN line that printed something else. */
  readonly conflicting: ReadonlySet<string>;
}

/** Each RUN line takes the most widely shared of its prefixes under which all output agrees. */
export function choosePrefixes(
  name: string,
  runs: readonly RunOutput[],
  release: Release,
  filters: readonly Filter[],
): PrefixChoice {
  const results = runs.flatMap(({ prefixes, functions }) => {
    const printed = functions.get(name);
    if (!printed) return [];
    const expectation = expectationOf(printed, release, filters);
    const lines = expectation.patterns.map((line, index) => (followsGap(expectation, index) ? `\n${line}` : line));
    return { prefixes, expectation, text: [...(printed.fixedStack ?? []), ...lines].join("\n") };
  });
  const sharers = (prefix: string): number => runs.filter((run) => run.prefixes.includes(prefix)).length;
  const blocks = new Map<string, Expectation>();
  const conflicting = new Set<string>();
  for (const { prefixes, expectation, text } of results) {
    const prefix = prefixes
      .toSorted((a, b) => sharers(b) - sharers(a))
      .find((candidate) => results.every((other) => other.text === text || !other.prefixes.includes(candidate)));
    if (prefix !== undefined) blocks.set(prefix, expectation);
    else for (const each of prefixes) conflicting.add(each);
  }
  return { blocks, conflicting };
}

export interface BlockStyle {
  readonly omitBlockLabel: boolean;
  readonly printFixedStack: boolean;
  readonly pinEnd: boolean;
  /** The old patterns whose variable names should last. */
  readonly namesFrom: readonly string[];
}

/** Empty for a function with no instructions. */
export function checkBlock(prefix: string, expected: Expectation, style: BlockStyle): string[] {
  const omitted = style.omitBlockLabel && expected.positions[0] === 0 ? 1 : 0;
  const body = expected.patterns.slice(omitted);
  if (body.length === 0) return [];
  const indent = /^ */.exec(body[0])?.[0] ?? "";
  const check = (directive: string, pattern: string): string =>
    `${indent}; ${prefix}${directive}: ${pattern}`.trimEnd();

  const lines = [check("-LABEL", `name: ${asLiteral(expected.label)}`)];
  if (style.printFixedStack && expected.fixedStack) {
    // LLVM's script keeps the trailing spaces of these lines, and of no others.
    lines.push(check("", "fixedStack:"), ...expected.fixedStack.map((line) => `${indent}; ${prefix}-NEXT: ${line}`));
  }
  const first = body.findIndex((line) => line.trim() !== "");
  for (const [index, line] of (style.namesFrom.length > 0 ? keepNames(style.namesFrom, body) : body).entries()) {
    // llc indents its blank lines, so -EMPTY would not match them.
    if (line.trim() === "") lines.push(check("-NEXT", `{{${line}$}}`));
    else {
      const directive = index === first || followsGap(expected, index + omitted) ? "" : "-NEXT";
      lines.push(check(directive, line.startsWith(indent) ? line.slice(indent.length) : line.trimStart()));
    }
  }
  if (style.pinEnd && expected.positions.at(-1) === expected.body.length - 1) {
    if (expected.endsWithEmptyLine) lines.push(check("-EMPTY", ""));
    lines.push(check("-NEXT", END_OF_FUNCTION));
  }
  return lines;
}
