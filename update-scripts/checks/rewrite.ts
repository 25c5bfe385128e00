// From a test and what its RUN lines printed to the test's new text. It reads and writes no file.
import type { Diagnostic } from "../../support/diagnostics.ts";
import type { SourceFile } from "../../support/source.ts";
import { unreachable } from "../../support/unreachable.ts";
import type { Permissions } from "../proposal.ts";
import { checkBlock, choosePrefixes, type Expectation, type RunOutput } from "./blocks.ts";
import { type HeaderRequest, headerFor, saysItIsGenerated } from "./header.ts";
import { indentedToFit } from "./indentation.ts";
import { checksAtRisk, type Guard, obstacles } from "./obstacles.ts";
import { checksAmong, END_OF_FUNCTION, isReplaceable, isSeparator, type OldCheck } from "./old-checks.ts";
import { type FunctionSection, functionNameOn, outline, type Section, type TestLine } from "./outline.ts";
import type { FileCheckCall } from "./run-lines.ts";

export interface RewriteOptions extends HeaderRequest, Permissions, Pick<Guard, "givenVariables"> {
  readonly resetVariableNames?: boolean;
  /** Undefined keeps what the file has. */
  readonly pinEnd?: boolean;
  /** On the RUN lines that no checks are generated from. */
  readonly otherCalls?: readonly FileCheckCall[];
}

/** A stretch of the file. All `before` texts make up the old file, and all `after` texts the new one. */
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
  readonly isPassedOver?: boolean;
}

/** `lost` are the checks that it drops and that a person wrote. */
type Rewrite = Omit<Edit, "before"> & { readonly lost?: readonly OldCheck[] };

interface Job extends Guard {
  readonly prefixes: ReadonlySet<string>;
  readonly header: string;
  readonly lineEnding: string;
  readonly pinEnd: boolean;
  readonly resetVariableNames: boolean;
}

export function rewriteChecks(test: SourceFile, runs: readonly RunOutput[], options: RewriteOptions): Edit[] {
  const { line: header, printFixedStack } = headerFor(test, options);
  const job: Job = {
    runs,
    prefixes: new Set(runs.flatMap((run) => run.prefixes)),
    otherCalls: options.otherCalls ?? [],
    givenVariables: options.givenVariables,
    header,
    lineEnding: /\r?\n/.exec(test.text)?.[0] ?? "\n",
    wasGenerated: saysItIsGenerated(test.text),
    dropHandWritten: options.dropHandWritten,
    acceptRegressions: options.acceptRegressions,
    printFixedStack,
    pinEnd: options.pinEnd ?? test.text.includes(`-NEXT: ${END_OF_FUNCTION}`),
    resetVariableNames: options.resetVariableNames ?? false,
  };
  const sections = outline(test);
  const rewrites = sections.map((section) => rewriteSection(section, job));
  // With no generated check, a header would only put the hand-written ones at risk.
  const isIdle = !rewrites.some(({ isRegenerated }) => isRegenerated);
  return rewrites.map(({ lost = [], ...edit }, index) => {
    const before = sections[index].lines.map((line) => line.raw).join("");
    if (isIdle) return { ...edit, before, after: before };
    const after = index === 0 ? header + job.lineEnding + edit.after : edit.after;
    return { ...edit, before, after, warnings: [...edit.warnings, ...lost.map(lossWarning)] };
  });
}

function rewriteSection(section: Section, job: Job): Rewrite {
  const { lines } = section;
  switch (section.kind) {
    case "function":
      return { functionName: section.name, ...rewriteFunction(section, job) };
    case "between": {
      const warnings = unreachedWarnings(lines, job);
      return { after: print(lines, job), warnings, undecided: warnings.length };
    }
    case "module": {
      if (job.wasGenerated && !job.dropHandWritten) return { after: print(lines, job), warnings: [] };
      const lost = checksAmong(lines, job.prefixes).filter((check) => isRemoved(check, job));
      return { after: print(lines.filter(keeper(lines, lost, job)), job), warnings: [], lost };
    }
    default:
      return unreachable(section);
  }
}

function print(lines: readonly TestLine[], job: Job): string {
  return lines
    .filter((line) => line.text !== job.header)
    .map(({ text, raw }) => text + (/\r?\n/.exec(raw)?.[0] ?? job.lineEnding))
    .join("");
}

function isRemoved(check: OldCheck, { dropHandWritten }: Job): boolean {
  return dropHandWritten ? check.isWholeLine : isReplaceable(check);
}

/** Says which lines stay. In a generated file, a bare `;` does if it parts two paragraphs of a comment. */
function keeper(lines: readonly TestLine[], removed: readonly OldCheck[], job: Job): (line: TestLine) => boolean {
  const gone = new Set(removed.map((check) => check.line));
  const isProse = (line?: TestLine): boolean =>
    line !== undefined && !gone.has(line) && /^\s*;\s*(?![\w-]+-LABEL:)\S/.test(line.text);
  for (const [index, line] of lines.entries()) {
    if (isSeparator(line) && !(job.wasGenerated && isProse(lines[index - 1]) && isProse(lines[index + 1])))
      gone.add(line);
  }
  return (line) => !gone.has(line);
}

function newChecks(
  section: FunctionSection,
  blocks: ReadonlyMap<string, Expectation>,
  old: readonly OldCheck[],
  job: Job,
): Map<string, string[]> {
  return new Map(
    Array.from(blocks, ([prefix, expected]) => {
      const namesFrom = old.flatMap((check) =>
        check.prefix === prefix && !job.resetVariableNames ? check.pattern : [],
      );
      const { printFixedStack, pinEnd } = job;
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

function rewriteFunction(section: FunctionSection, job: Job): Rewrite {
  const { name, lines, checksAt } = section;
  const warnings = unreachedWarnings(lines.slice(1), job);
  const unreached = warnings.length;
  const warn = (message: string): void =>
    void warnings.push({ severity: "warning", message, range: section.nameLine.range });
  const asItIs = (): Rewrite => ({ after: print(lines, job), warnings, undecided: unreached + 1 });

  const { blocks, conflicting } = choosePrefixes(name, job.runs);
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
  const printing = job.runs.flatMap(({ functions, prefixes }) => (functions.has(name) ? prefixes : []));
  const prefixes = job.wasGenerated && !job.dropHandWritten ? new Set(printing) : job.prefixes;
  const old = checksAmong(lines, prefixes).filter((check) => !conflicting.has(check.prefix));
  const replaced = old.filter((check) => isRemoved(check, job));
  const checks = newChecks(section, blocks, replaced, job);
  const written = withSeparators(checks.values());

  const isKept = keeper(lines, replaced, job);
  const [above, below] = [lines.slice(0, checksAt).filter(isKept), lines.slice(checksAt).filter(isKept)];
  const placed = indentedToFit(written, above, below).map((line) => line + job.lineEnding);
  const after = print(above, job) + placed.join("") + print(below, job);
  const changes = after !== print(lines, job);

  const change = { section, old, blocks, checks };
  const found = changes ? obstacles(change, job) : [];
  warnings.push(...found);
  if (found.length > 0) return asItIs();
  if ([...checks.values()].some((block) => block.length === 0)) warn(`'${name}' has no instructions to check`);
  if (changes && [...blocks.values()].some(({ failedISel }) => failedISel)) {
    warn(`llc gives up on '${name}' (failedISel), so its checks show code that is not finished`);
  }
  const repeated = new Set(written.map((line) => line.trim()));
  const atRisk = !changes ? [] : job.wasGenerated ? checksAtRisk(change, job) : replaced;
  return {
    after,
    warnings,
    lost: atRisk.filter((check) => isRemoved(check, job) && !repeated.has(check.line.text.trim())),
    isRegenerated: written.length > 0 || (job.wasGenerated && changes),
    undecided: unreached + Number(conflicting.size > 0),
  };
}

function lossWarning({ line }: OldCheck): Diagnostic {
  return {
    severity: "warning",
    message: `the update drops a hand-written check: ${line.text.trim()}`,
    range: line.range,
  };
}

/** For functions that have code, and start where no function is looked for. */
function unreachedWarnings(lines: readonly TestLine[], { runs }: Job): Diagnostic[] {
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
