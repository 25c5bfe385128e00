// How a function's code has changed, as its old and new checks tell.
import type { OldCheck } from "./old-checks.ts";
import type { RunOutput } from "./prefixes.ts";
import type { FunctionPlan } from "./rewrite.ts";

export interface CodeSyntax {
  readonly isInstruction: (pattern: string) => boolean;
  /** Matches a register. What its groups capture is the register's class, which a renaming keeps. */
  readonly registers: RegExp;
  /** Spells a register alike wherever it stands. */
  readonly normalized?: (pattern: string) => string;
}

export interface CodeChange {
  readonly kind: "longer" | "shorter" | "renamed" | "other";
  /** The instructions under `prefix`, which is that of the RUN line that grew the most. */
  readonly before: number;
  readonly after: number;
  readonly prefix: string;
}

/** With its registers numbered in order of appearance, so that two texts agree if they map one for one. */
function canonical(patterns: readonly string[], { registers, normalized = String }: CodeSyntax): string {
  const numbers = new Map<string, number>();
  const text = patterns.map((pattern) => normalized(pattern)).join("\n");
  const pieces: string[] = [];
  let end = 0;
  for (const match of text.matchAll(new RegExp(registers, "g"))) {
    const [register, ...registerClass] = match;
    if (!numbers.has(register)) numbers.set(register, numbers.size);
    pieces.push(text.slice(end, match.index), `<${registerClass.join()} ${numbers.get(register)}>`);
    end = match.index + register.length;
  }
  return pieces.join("") + text.slice(end);
}

const NEW_CHECK = /^\s*; [\w-]+?(-LABEL)?:(.*)/;

/** Undefined if the function had no checks, or if no RUN line expects other code than it did. */
export function compareCode(
  old: readonly OldCheck[],
  { blocks, syntax }: FunctionPlan,
  runs: readonly RunOutput[],
): CodeChange | undefined {
  const changes = runs.flatMap(({ prefixes }) => {
    const prefix = prefixes.find((each) => blocks.has(each));
    if (prefix === undefined) return [];
    const before = old.flatMap((check) =>
      prefixes.includes(check.prefix) && check.directive !== "LABEL" ? check.pattern : [],
    );
    const after = blocks.get(prefix)!.lines.flatMap((line) => {
      const [, label, pattern] = NEW_CHECK.exec(line) ?? [];
      return label || pattern === undefined ? [] : pattern.trim();
    });
    if (before.length === 0 || before.join("\n") === after.join("\n")) return [];
    const count = (patterns: readonly string[]): number => patterns.filter(syntax.isInstruction).length;
    const isRenamed = before.length === after.length && canonical(before, syntax) === canonical(after, syntax);
    return { prefix, before: count(before), after: count(after), isRenamed };
  });
  const most = changes.toSorted((a, b) => b.after - b.before - (a.after - a.before)).at(0);
  if (!most) return undefined;
  const { prefix, before, after } = most;
  const sameLength = changes.every(({ isRenamed }) => isRenamed) ? "renamed" : "other";
  const notLonger = changes.some((each) => each.after < each.before) ? "shorter" : sameLength;
  return { kind: after > before ? "longer" : notLonger, prefix, before, after };
}
