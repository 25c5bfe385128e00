// Puts new checks in the place of old ones, whatever their format. It reads and writes no file.
import type { Diagnostic } from "../../support/diagnostics.ts";
import type { SourceFile } from "../../support/source.ts";
import { type CodeChange, type CodeSyntax, compareCode } from "./code-change.ts";
import { prefixesOfAll, type RewriteOptions } from "./format.ts";
import { type Header, saysItIsGenerated } from "./header.ts";
import { checksAtRisk, type Guard, obstacles } from "./obstacles.ts";
import { checksAmong, isReplaceable, isSeparator, type OldCheck } from "./old-checks.ts";
import type { PrefixChoice, RunOutput } from "./prefixes.ts";
import { type FunctionSection, type TestLine, textOf } from "./sections.ts";

/** A part of the file. All `before` texts make up the old file, and all `after` texts the new one. */
export interface Edit {
  /** Absent for text outside functions. */
  readonly functionName?: string;
  readonly before: string;
  readonly after: string;
  readonly warnings: readonly Diagnostic[];
  /** `after` has checks that were made from llc's output. */
  readonly isRegenerated?: boolean;
  /** The number of functions in it whose checks, or some of them, could not be made. */
  readonly undecided?: number;
  /** The user has not asked for this function. */
  readonly isSkipped?: boolean;
  readonly codeChange?: CodeChange;
  /** For text that depends on the edits above it, of which the user may take only some. */
  readonly afterOnly?: (above: readonly Edit[]) => string;
}

export interface Rewrite extends Omit<Edit, "before"> {
  readonly lines: readonly TestLine[];
  /** A warning for each hand-written line that it drops. */
  readonly lost?: readonly Diagnostic[];
}

export interface Context<Fn = unknown> extends Guard, Omit<RewriteOptions, "otherCalls"> {
  readonly runs: readonly RunOutput<Fn>[];
  readonly prefixes: ReadonlySet<string>;
  readonly header: Header;
  readonly lineEnding: string;
}

export function contextFor<Fn>(
  test: SourceFile,
  runs: readonly RunOutput<Fn>[],
  header: Header,
  options: RewriteOptions,
): Context<Fn> {
  return {
    ...options,
    runs,
    prefixes: prefixesOfAll(runs),
    otherCalls: options.otherCalls ?? [],
    header,
    lineEnding: /\r?\n/.exec(test.text)?.[0] ?? "\n",
    wasGenerated: saysItIsGenerated(test.text),
  };
}

/** The first rewrite gets the header. */
export function editsOf(rewrites: readonly Rewrite[], cx: Context): Edit[] {
  // With no generated check, a header would only put the hand-written ones at risk.
  const generatesNothing = !rewrites.some(({ isRegenerated }) => isRegenerated);
  return rewrites.map(({ lines, lost = [], ...edit }, index) => {
    const before = textOf(lines);
    if (generatesNothing) return { ...edit, before, after: before };
    const after = index === 0 ? cx.header.line + cx.lineEnding + edit.after : edit.after;
    return { ...edit, before, after, warnings: [...edit.warnings, ...lost] };
  });
}

export function print(lines: readonly TestLine[], cx: Context): string {
  return lines
    .filter(({ text }) => !cx.header.replaces(text))
    .map(({ text, raw }) => text + (/\r?\n/.exec(raw)?.[0] ?? cx.lineEnding))
    .join("");
}

export function isRemoved(check: OldCheck, cx: Context): boolean {
  return cx["drop-hand-written"] ? check.isWholeLine && !check.line.isDisabled : isReplaceable(check);
}

/** The bare `;` lines that go along with `gone`. In a generated file, one between two paragraphs of a comment stays. */
export function separatorsAmong(lines: readonly TestLine[], gone: ReadonlySet<TestLine>, cx: Context): TestLine[] {
  const isProse = (line?: TestLine): boolean =>
    line !== undefined && !gone.has(line) && /^\s*;\s*(?![\w-]+-LABEL:)\S/.test(line.text);
  return lines.filter(
    (line, index) => isSeparator(line) && !(cx.wasGenerated && isProse(lines[index - 1]) && isProse(lines[index + 1])),
  );
}

export function lossWarning(what: string, { text, range }: TestLine): Diagnostic {
  return { severity: "warning", message: `the update drops a ${what}: ${text.trim()}`, range };
}

export const lostCheck = ({ line }: OldCheck): Diagnostic => lossWarning("hand-written check", line);

/** The new checks of one prefix. */
export interface Block {
  readonly lines: readonly string[];
  /** No bare `;` stands between it and the block before it. */
  readonly hasNoSeparator?: boolean;
  /** How llc has got worse since it printed what the old patterns expect, if it has. */
  readonly regression: (oldPatterns: readonly string[]) => string | undefined;
}

/** What a format has to say about one function. */
export interface FunctionPlan extends PrefixChoice<Block> {
  readonly syntax: CodeSyntax;
  /** Warnings about functions that start among its lines, where none is looked for. */
  readonly unreached: readonly Diagnostic[];
  readonly handWritten: (checks: readonly OldCheck[]) => OldCheck[];
  /** The lines that go along with the old checks. */
  readonly alsoRemoved: (checks: ReadonlySet<TestLine>) => readonly TestLine[];
  /** Warnings about the comments among those. */
  readonly lostComments?: readonly Diagnostic[];
  /** Warnings about the new checks. */
  readonly doubts: (changes: boolean) => string[];
  readonly indented?: (checks: readonly string[], above: readonly TestLine[], below: readonly TestLine[]) => string[];
}

function withSeparators(blocks: Iterable<Block>): string[] {
  const all: string[] = [];
  for (const { lines, hasNoSeparator } of blocks) {
    const last = all.at(-1);
    if (last !== undefined && !hasNoSeparator) all.push(last.slice(0, last.indexOf(";") + 1));
    for (const line of lines) all.push(line);
  }
  return all;
}

export function conflictWarning(name: string, prefixes: ReadonlySet<string>, { range }: TestLine): Diagnostic {
  const message = `RUN lines that share ${[...prefixes].join(", ")} print different code for '${name}', so those checks stay as they are; give each RUN line a prefix of its own`;
  return { severity: "warning", message, range };
}

export function rewriteFunction(section: FunctionSection, plan: FunctionPlan, cx: Context): Rewrite {
  const { name, lines, checksAt } = section;
  const { blocks, conflicting, unreached } = plan;
  const warnings = [...unreached];
  const warn = (message: string): void =>
    void warnings.push({ severity: "warning", message, range: section.nameLine.range });
  const common = { functionName: name, lines, warnings };
  const asItIs = (): Rewrite => ({ ...common, after: print(lines, cx), undecided: unreached.length + 1 });

  if (conflicting.size > 0) warnings.push(conflictWarning(name, conflicting, section.nameLine));
  else if (blocks.size === 0) warn(`llc printed no function '${name}', so its checks stay as they are`);
  if (blocks.size === 0) return asItIs();

  // The checks of a RUN line that does not print this function are about something else, or about its absence.
  const prefixes = cx.wasGenerated && !cx["drop-hand-written"] ? plan.printing : cx.prefixes;
  const old = checksAmong(lines, prefixes).filter((check) => !conflicting.has(check.prefix));
  const replaced = old.filter((check) => isRemoved(check, cx));
  const written = withSeparators(blocks.values());

  const gone = new Set(replaced.map(({ line }) => line));
  for (const line of plan.alsoRemoved(gone)) gone.add(line);
  const isKept = (line: TestLine): boolean => !gone.has(line);
  const [above, below] = [lines.slice(0, checksAt).filter(isKept), lines.slice(checksAt).filter(isKept)];
  const placed = (plan.indented?.(written, above, below) ?? written).map((line) => line + cx.lineEnding);
  const after = print(above, cx) + placed.join("") + print(below, cx);
  const changes = after !== print(lines, cx);

  const change = { section, old, plan };
  const found = changes ? obstacles(change, cx) : [];
  warnings.push(...found);
  if (found.length > 0) return asItIs();
  for (const doubt of plan.doubts(changes)) warn(doubt);
  const repeated = new Set(written.map((line) => line.trim()));
  const atRisk = !changes ? [] : cx.wasGenerated ? checksAtRisk(change, cx) : replaced;
  const lost = atRisk.filter((check) => isRemoved(check, cx) && !repeated.has(check.line.text.trim()));
  return {
    ...common,
    after,
    lost: [...lost.map(lostCheck), ...(plan.lostComments ?? [])],
    isRegenerated: written.length > 0 || (cx.wasGenerated && changes),
    undecided: unreached.length + Number(conflicting.size > 0),
    codeChange: changes && cx.wasGenerated ? compareCode(replaced, plan, cx.runs) : undefined,
  };
}

/** For a function that has code, and starts where no function is looked for. `need` says where one is. */
export function unreachedWarning(name: string, need: string, { range }: TestLine): Diagnostic {
  return { severity: "warning", message: `'${name}' is not updated, as in LLVM's script: ${need}`, range };
}

export const AFTER_A_BRACE = "the function before it must end with a line that is just '}'";
