// The check lines that a test has now, and which of them a person wrote.
import type { TestLine } from "./outline.ts";
import { VARIABLE } from "./variables.ts";

export const END_OF_FUNCTION = String.raw`{{^\.\.\.$}}`;

export interface OldCheck {
  readonly line: TestLine;
  readonly prefix: string;
  readonly directive: string;
  readonly pattern: string;
}

const CHECK = /^\s*(?:\/\/|[;#])\s*([\w-]+?)(?:-(NEXT|NOT|DAG|LABEL|SAME|EMPTY))?:(.*)/s;

export function checksAmong(lines: readonly TestLine[], prefixes: ReadonlySet<string>): OldCheck[] {
  return lines.flatMap((line) => {
    const [, prefix, directive = "", pattern] = CHECK.exec(line.text) ?? [];
    return prefixes.has(prefix) ? [{ line, prefix, directive, pattern: pattern.trim() }] : [];
  });
}

/** The updater puts a bare `;` between the blocks of two prefixes. */
export const isSeparator = (line: TestLine): boolean => line.text.trim() === ";";

const GENERATED_REGEX = /\{\{( *\$|(\\[[{])+|\^\\\.\\\.\\\.\$|\^\$)\}\}/g;

/** Of one function's checks, those of a kind that the updater never writes. */
export function notGenerated(checks: readonly OldCheck[]): OldCheck[] {
  // Scripts of long ago wrote no -NEXT at all. Since then, no plain check follows one, but for the body after fixedStack.
  let isAfterNext = false;
  let isInFixedStack = false;
  return checks.filter(({ line, directive, pattern }) => {
    const isStray = directive === "" && isAfterNext && !isInFixedStack;
    if (directive === "LABEL" || directive === "NEXT") isAfterNext = directive === "NEXT";
    if (directive === "") isInFixedStack = pattern === "fixedStack:";
    return (
      isStray ||
      !line.text.trimStart().startsWith(";") ||
      !["", "NEXT", "LABEL"].includes(directive) ||
      (directive === "LABEL" && !pattern.startsWith("name:")) ||
      /\{\{|\[\[/.test(pattern.replace(VARIABLE, "").replace(GENERATED_REGEX, ""))
    );
  });
}
