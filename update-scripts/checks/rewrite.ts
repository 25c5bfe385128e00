// From a test and what its RUN lines printed to the test's new text. It reads and writes no file.
import { BUILT_IN_RELEASE, type Release, releaseHas } from "../../passes/target/releases.ts";
import type { Diagnostic } from "../../support/diagnostics.ts";
import type { SourceFile } from "../../support/source.ts";
import { unreachable } from "../../support/unreachable.ts";
import type { UpdateOptions } from "../options.ts";
import { checkBlock, choosePrefixes, type Expectation, type RunOutput } from "./blocks.ts";
import type { Filter } from "./filters.ts";
import { headerFor, saysItIsGenerated } from "./header.ts";
import { indentedToFit } from "./indentation.ts";
import { checksAtRisk, type Guard, obstacles } from "./obstacles.ts";
import { checksAmong, END_OF_FUNCTION, isComment, isReplaceable, isSeparator, type OldCheck } from "./old-checks.ts";
import { type FunctionSection, functionNameOn, outline, type Section, type TestLine } from "./outline.ts";

export interface RewriteOptions extends UpdateOptions, Partial<Pick<Guard, "otherCalls" | "givenVariables">> {
  /** Whose script to follow. */
  readonly release?: Release;
}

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
}

/** `lost` has a warning for each hand-written line that it drops. */
type Rewrite = Omit<Edit, "before"> & { readonly lost?: readonly Diagnostic[] };

interface Context extends Guard, UpdateOptions {
  readonly prefixes: ReadonlySet<string>;
  readonly release: Release;
  readonly filters: readonly Filter[];
  readonly header: string;
  readonly lineEnding: string;
  readonly pinEnd: boolean;
}

export function rewriteChecks(test: SourceFile, runs: readonly RunOutput[], options: RewriteOptions): Edit[] {
  const { release = BUILT_IN_RELEASE } = options;
  const { line: header, ...style } = headerFor(test, options, release);
  const cx: Context = {
    ...options,
    ...style,
    release,
    runs,
    prefixes: new Set(runs.flatMap((run) => run.prefixes)),
    otherCalls: options.otherCalls ?? [],
    header,
    lineEnding: /\r?\n/.exec(test.text)?.[0] ?? "\n",
    wasGenerated: saysItIsGenerated(test.text),
    pinEnd: options["pin-end"] ?? test.text.includes(`-NEXT: ${END_OF_FUNCTION}`),
  };
  const sections = outline(test);
  const rewrites = sections.map((section) => rewriteSection(section, cx));
  // With no generated check, a header would only put the hand-written ones at risk.
  const generatesNothing = !rewrites.some(({ isRegenerated }) => isRegenerated);
  return rewrites.map(({ lost = [], ...edit }, index) => {
    const before = sections[index].lines.map((line) => line.raw).join("");
    if (generatesNothing) return { ...edit, before, after: before };
    const after = index === 0 ? header + cx.lineEnding + edit.after : edit.after;
    return { ...edit, before, after, warnings: [...edit.warnings, ...lost] };
  });
}

function rewriteSection(section: Section, cx: Context): Rewrite {
  const { lines } = section;
  switch (section.kind) {
    case "function":
      return { functionName: section.name, ...rewriteFunction(section, cx) };
    case "between": {
      const warnings = unreachedWarnings(lines, cx);
      return { after: print(lines, cx), warnings, undecided: warnings.length };
    }
    case "module": {
      if (cx.wasGenerated && !cx["drop-hand-written"]) return { after: print(lines, cx), warnings: [] };
      const checks = checksAmong(lines, cx.prefixes).filter((check) => isRemoved(check, cx));
      const after = print(lines.filter(keepsLine(lines, checks, cx)), cx);
      return { after, warnings: [], lost: lossWarnings(checks, lines, cx) };
    }
    default:
      return unreachable(section);
  }
}

function print(lines: readonly TestLine[], cx: Context): string {
  return lines
    .filter((line) => line.text !== cx.header)
    .map(({ text, raw }) => text + (/\r?\n/.exec(raw)?.[0] ?? cx.lineEnding))
    .join("");
}

function isRemoved(check: OldCheck, cx: Context): boolean {
  return cx["drop-hand-written"] ? check.isWholeLine : isReplaceable(check);
}

/** Older scripts delete comments, which takes a flag here. Even then, what lit or FileCheck reads stays. */
function droppedComments(lines: readonly TestLine[], cx: Context): TestLine[] {
  if (!cx["drop-hand-written"] || !releaseHas(cx.release, "scriptDropsComments")) return [];
  const prefixes = new Set([...cx.prefixes, ...cx.otherCalls.flatMap((call) => call.prefixes)]);
  return lines.filter((line) => isComment(line, prefixes));
}

/** A filter for the lines that stay. In a generated file, a bare `;` between two paragraphs of a comment stays. */
function keepsLine(lines: readonly TestLine[], removed: readonly OldCheck[], cx: Context): (line: TestLine) => boolean {
  const gone = new Set([...removed.map((check) => check.line), ...droppedComments(lines, cx)]);
  const isProse = (line?: TestLine): boolean =>
    line !== undefined && !gone.has(line) && /^\s*;\s*(?![\w-]+-LABEL:)\S/.test(line.text);
  for (const [index, line] of lines.entries()) {
    if (isSeparator(line) && !(cx.wasGenerated && isProse(lines[index - 1]) && isProse(lines[index + 1])))
      gone.add(line);
  }
  return (line) => !gone.has(line);
}

function newChecks(
  section: FunctionSection,
  blocks: ReadonlyMap<string, Expectation>,
  old: readonly OldCheck[],
  cx: Context,
): Map<string, string[]> {
  return new Map(
    Array.from(blocks, ([prefix, expected]) => {
      const namesFrom = old.flatMap((check) =>
        check.prefix === prefix && !cx["reset-variable-names"] ? check.pattern : [],
      );
      const { printFixedStack, pinEnd } = cx;
      return [
        prefix,
        checkBlock(prefix, expected, { omitBlockLabel: section.isSingleBlock, printFixedStack, pinEnd, namesFrom }),
      ];
    }),
  );
}

function withSeparators(blocks: Iterable<readonly string[]>): string[] {
  const lines: string[] = [];
  for (const block of blocks) {
    const last = lines.at(-1);
    if (last !== undefined) lines.push(last.slice(0, last.indexOf(";") + 1));
    for (const line of block) lines.push(line);
  }
  return lines;
}

function rewriteFunction(section: FunctionSection, cx: Context): Rewrite {
  const { name, lines, checksAt } = section;
  const warnings = unreachedWarnings(lines.slice(1), cx);
  const unreached = warnings.length;
  const warn = (message: string): void =>
    void warnings.push({ severity: "warning", message, range: section.nameLine.range });
  const asItIs = (): Rewrite => ({ after: print(lines, cx), warnings, undecided: unreached + 1 });

  const { blocks, conflicting } = choosePrefixes(name, cx.runs, cx.release, cx.filters);
  if (conflicting.size > 0) {
    const names = [...conflicting].join(", ");
    warn(
      `RUN lines that share ${names} print different code for '${name}', so those checks stay as they are; give each RUN line a prefix of its own`,
    );
  } else if (blocks.size === 0) {
    warn(`llc printed no function '${name}', so its checks stay as they are`);
  }
  if (blocks.size === 0) return asItIs();

  // The checks of a RUN line that does not print this function are about something else, or about its absence.
  const printing = cx.runs.flatMap(({ functions, prefixes }) => (functions.has(name) ? prefixes : []));
  const prefixes = cx.wasGenerated && !cx["drop-hand-written"] ? new Set(printing) : cx.prefixes;
  const old = checksAmong(lines, prefixes).filter((check) => !conflicting.has(check.prefix));
  const replaced = old.filter((check) => isRemoved(check, cx));
  const checks = newChecks(section, blocks, replaced, cx);
  const written = withSeparators(checks.values());

  const isKept = keepsLine(lines, replaced, cx);
  const [above, below] = [lines.slice(0, checksAt).filter(isKept), lines.slice(checksAt).filter(isKept)];
  const placed = indentedToFit(written, above, below).map((line) => line + cx.lineEnding);
  const after = print(above, cx) + placed.join("") + print(below, cx);
  const changes = after !== print(lines, cx);

  const change = { section, old, blocks, checks };
  const found = changes ? obstacles(change, cx) : [];
  warnings.push(...found);
  if (found.length > 0) return asItIs();
  if ([...checks.values()].some((block) => block.length === 0)) warn(`'${name}' has no instructions to check`);
  if (changes && [...blocks.values()].some(({ failedISel }) => failedISel)) {
    warn(`llc gives up on '${name}' (failedISel), so its checks show code that is not finished`);
  }
  const repeated = new Set(written.map((line) => line.trim()));
  const atRisk = !changes ? [] : cx.wasGenerated ? checksAtRisk(change, cx) : replaced;
  const lost = atRisk.filter((check) => isRemoved(check, cx) && !repeated.has(check.line.text.trim()));
  return {
    after,
    warnings,
    lost: lossWarnings(lost, lines, cx),
    isRegenerated: written.length > 0 || (cx.wasGenerated && changes),
    undecided: unreached + Number(conflicting.size > 0),
  };
}

function lossWarnings(checks: readonly OldCheck[], lines: readonly TestLine[], cx: Context): Diagnostic[] {
  const warning = (what: string, { text, range }: TestLine): Diagnostic => ({
    severity: "warning",
    message: `the update drops a ${what}: ${text.trim()}`,
    range,
  });
  return [
    ...checks.map(({ line }) => warning("hand-written check", line)),
    ...droppedComments(lines, cx).map((line) => warning(`comment, as LLVM ${cx.release}'s script does`, line)),
  ];
}

/** For functions that have code, and start where no function is looked for. */
function unreachedWarnings(lines: readonly TestLine[], { runs }: Context): Diagnostic[] {
  return lines.flatMap((line): Diagnostic[] => {
    const name = functionNameOn(line);
    if (name === undefined || !runs.some(({ functions }) => functions.get(name)?.body.length)) return [];
    const need = line.text.startsWith("name:")
      ? "it must follow a line that is just '---', and the function before it must have an instruction and end with '...'"
      : "the function before it must end with a line that is just '}'";
    const message = `'${name}' is not updated, as in LLVM's script: ${need}`;
    return [{ severity: "warning", message, range: line.range }];
  });
}
