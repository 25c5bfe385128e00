// Writes the block of checks for one function and prefix.
import type { PrintedFunction } from "../../passes/llc/printed-functions.ts";
import type { Release } from "../../passes/target/releases.ts";
import { type Filter, keptLines } from "../checks/filters.ts";
import { asLiteral, VARIABLE } from "../checks/patterns.ts";
import { choosePrefixes, type PrefixChoice, type RunOutput, runsWith } from "../checks/prefixes.ts";
import { keepNames } from "./stable-names.ts";
import { withVariables } from "./variables.ts";

export const END_OF_FUNCTION = String.raw`{{^\.\.\.$}}`;

export interface Expectation extends PrintedFunction {
  readonly patterns: readonly string[];
  /** For each pattern, the index of its line in the body. Filters leave gaps. */
  readonly positions: readonly number[];
}

/** Where a filter took out a variable's definition, its first use defines it. */
function withDefinitions(patterns: readonly string[]): string[] {
  const defined = new Set<string>();
  return patterns.map((line) =>
    line.replace(VARIABLE, (variable, name: string) =>
      defined.has(name) ? variable : (defined.add(name), `[[${name}:%[0-9]+]]`),
    ),
  );
}

/** A blank line can be checked only as the next after another. */
function checkable(positions: readonly number[], patterns: readonly string[]): number[] {
  const kept: number[] = [];
  for (const at of positions) if (at === 0 || patterns[at].trim() !== "" || kept.at(-1) === at - 1) kept.push(at);
  return kept;
}

function expectationOf(printed: PrintedFunction, release: Release, filters: readonly Filter[]): Expectation {
  const all = withVariables(printed.body, release);
  const positions = checkable(keptLines(all, filters), all);
  return {
    ...printed,
    patterns: filters.length > 0 ? withDefinitions(positions.map((at) => all[at])) : all,
    positions,
  };
}

const followsGap = ({ positions }: Expectation, index: number): boolean =>
  index > 0 && positions[index] !== positions[index - 1] + 1;

/** Each RUN line takes the most widely shared of its prefixes under which all output agrees. */
export function chooseExpectations(
  name: string,
  runs: readonly RunOutput<PrintedFunction>[],
  release: Release,
  filters: readonly Filter[],
): PrefixChoice<Expectation> {
  const sharers = (prefix: string): number => runsWith(prefix, runs).length;
  const results = runs.flatMap(({ prefixes, functions }) => {
    const printed = functions.get(name);
    if (!printed) return [];
    const expectation = expectationOf(printed, release, filters);
    const lines = expectation.patterns.map((line, index) => (followsGap(expectation, index) ? `\n${line}` : line));
    const text = [...(printed.fixedStack ?? []), ...lines].join("\n");
    return { prefixes: prefixes.toSorted((a, b) => sharers(b) - sharers(a)), functions, expectation, text };
  });
  return choosePrefixes(name, results, (prefix) => {
    const [first, ...others] = runsWith(prefix, results);
    return others.every(({ text }) => text === first.text) ? first.expectation : undefined;
  });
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
