// From a test and what its RUN lines printed to the test's new text. It reads and writes no file.
import type { Diagnostic } from "../../support/diagnostics.ts";
import type { SourceFile } from "../../support/source.ts";
import { unreachable } from "../../support/unreachable.ts";
import { checkBlock, choosePrefixes, type RunOutput } from "./blocks.ts";
import { authorshipOf, type HeaderRequest, headerFor } from "./header.ts";
import { indentedToFit } from "./indentation.ts";
import { checksAmong, END_OF_FUNCTION, isSeparator, notGenerated, type OldCheck } from "./old-checks.ts";
import { type FunctionSection, functionNameOn, outline, type Section, type TestLine } from "./outline.ts";

export interface RewriteOptions extends HeaderRequest {
  readonly resetVariableNames?: boolean;
  /** Undefined keeps what the file has. */
  readonly pinEnd?: boolean;
}

/** A stretch of the file. All `before` texts make up the old file, and all `after` texts the new one. */
export interface Edit {
  /** Absent for text outside functions. */
  readonly functionName?: string;
  readonly before: string;
  readonly after: string;
  readonly warnings: readonly Diagnostic[];
}

interface Job {
  readonly runs: readonly RunOutput[];
  readonly prefixes: ReadonlySet<string>;
  readonly header: string;
  readonly lineEnding: string;
  readonly wasGenerated: boolean;
  readonly printFixedStack: boolean;
  readonly pinEnd: boolean;
  readonly resetVariableNames: boolean;
}

export function rewriteChecks(test: SourceFile, runs: readonly RunOutput[], options: RewriteOptions): Edit[] {
  const { line: header, printFixedStack } = headerFor(test, options);
  const job: Job = {
    runs,
    prefixes: new Set(runs.flatMap((run) => run.prefixes)),
    header,
    lineEnding: /\r?\n/.exec(test.text)?.[0] ?? "\n",
    wasGenerated: authorshipOf(test.text) === "generated",
    printFixedStack,
    pinEnd: options.pinEnd ?? test.text.includes(`-NEXT: ${END_OF_FUNCTION}`),
    resetVariableNames: options.resetVariableNames ?? false,
  };
  const [first, ...rest] = outline(test).map((section) => rewriteSection(section, job));
  return [{ ...first, after: header + job.lineEnding + first.after }, ...rest];
}

function rewriteSection(section: Section, job: Job): Edit {
  const before = section.lines.map((line) => line.raw).join("");
  switch (section.kind) {
    case "function":
      return { functionName: section.name, before, ...rewriteFunction(section, job) };
    case "between":
      return { before, after: print(section.lines, job), warnings: unreachedWarnings(section.lines, job) };
    case "module": {
      const checks = checksAmong(section.lines, job.prefixes);
      const dropped = new Set(checks.map((check) => check.line));
      const kept = section.lines.filter((line) => !dropped.has(line) && !isSeparator(line));
      return { before, after: print(kept, job), warnings: checks.map(lossWarning) };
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

function rewriteFunction(section: FunctionSection, job: Job): Pick<Edit, "after" | "warnings"> {
  const { name, lines, checksAt } = section;
  const warnings = unreachedWarnings(lines.slice(1), job);
  const warn = (message: string): void =>
    void warnings.push({ severity: "warning", message, range: section.nameLine.range });

  const { blocks, conflicting } = choosePrefixes(name, job.runs);
  if (conflicting.size > 0) {
    const names = [...conflicting].join(", ");
    warn(
      `RUN lines that share ${names} print different code for '${name}', so those checks stay as they are; give each RUN line a prefix of its own`,
    );
  } else if (blocks.size === 0) {
    warn(`llc printed no function '${name}', so its checks stay as they are`);
  }
  if (blocks.size === 0) return { after: print(lines, job), warnings };

  const replaced = checksAmong(lines, job.prefixes).filter((check) => !conflicting.has(check.prefix));
  const written: string[] = [];
  for (const [prefix, expected] of blocks) {
    const old = replaced.filter((check) => check.prefix === prefix && !job.resetVariableNames);
    const block = checkBlock(prefix, expected, {
      omitBlockLabel: section.isSingleBlock,
      printFixedStack: job.printFixedStack,
      pinEnd: job.pinEnd,
      namesFrom: old.map((check) => check.pattern),
    });
    if (block.length === 0) warn(`'${name}' has no instructions to check`);
    const last = written.at(-1);
    if (last !== undefined) written.push(last.slice(0, last.indexOf(";") + 1));
    for (const line of block) written.push(line);
  }

  const dropped = new Set(replaced.map((check) => check.line));
  const isKept = (line: TestLine): boolean => !dropped.has(line) && !isSeparator(line);
  const [above, below] = [lines.slice(0, checksAt).filter(isKept), lines.slice(checksAt).filter(isKept)];
  const checks = indentedToFit(written, above, below).map((line) => line + job.lineEnding);
  return {
    after: print(above, job) + checks.join("") + print(below, job),
    warnings: [...warnings, ...lostChecks(section, replaced, written, job).map(lossWarning)],
  };
}

/** The checks that a person wrote and that the new block does not repeat. */
function lostChecks(
  section: FunctionSection,
  replaced: readonly OldCheck[],
  written: readonly string[],
  job: Job,
): OldCheck[] {
  const { lines, checksAt } = section;
  const bodyAt = lines.findIndex((line) => /^\s*(body:|define)/.test(line.text));
  const codeAt = lines.findIndex(
    (line, index) => index >= checksAt && !/^\s*(;|$|bb\.\d|[a-z]+:( |$))/.test(line.text),
  );
  const inPlace = new Set(lines.slice(bodyAt, codeAt < 0 ? undefined : codeAt));
  const odd = new Set(notGenerated(replaced));
  const repeated = new Set(written.map((line) => line.trim()));
  return replaced.filter(
    (check) =>
      !repeated.has(check.line.text.trim()) && (!job.wasGenerated || odd.has(check) || !inPlace.has(check.line)),
  );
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
