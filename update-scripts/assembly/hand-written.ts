// Tells the checks that an updater wrote from those that a person wrote.
// A generated block is a label and then the lines of the function's body, with no code between them.
import type { Header } from "../checks/header.ts";
import { type OldCheck, outsideBlocks } from "../checks/old-checks.ts";
import { ESCAPE } from "../checks/patterns.ts";
import type { RunOutput } from "../checks/prefixes.ts";
import type { TestLine } from "../checks/sections.ts";
import { handWritten as handWrittenInMir } from "../mir/hand-written.ts";
import { isInstruction } from "./cut.ts";
import { type AssemblyFunction, leavesGaps, MC_VARIABLE, patternsOf, withoutLayout } from "./patterns.ts";

export interface Evidence {
  readonly header: Header;
  /** The function as each RUN line prints it now. Empty if that is not known. */
  readonly printed: readonly AssemblyFunction[];
}

export function evidenceOn(name: string, header: Header, runs: readonly RunOutput<AssemblyFunction>[]): Evidence {
  return { header, printed: runs.flatMap(({ functions }) => functions.get(name) ?? []) };
}

/** The regexes that LLVM's script puts in X86's checks, or once did. */
const SCRIPTS_REGEX =
  /\{\{\.\*#\+\}\}|\{\{\[-?0-9\]\+\}\}\(%|\{\{\[sb\]\}\}p\)|\{\{\.\*\}\}\(%rip\)|\{\{\\\.\??LCPI[^}]*\}\}|ret\{\{\[l\|q\]\}\}/g;

function hasOwnRegex(pattern: string, { printed }: Evidence): boolean {
  if (!/\{\{|\[\[/.test(pattern)) return false;
  const scrubs = printed.flatMap(({ target }) => target.scrubs ?? []);
  const pieces = scrubs.flatMap(({ put }) => put.split(/\$\d/)).filter((piece) => /\{\{|\[\[/.test(piece));
  const generated = [SCRIPTS_REGEX, ESCAPE, MC_VARIABLE, ...pieces];
  return /\{\{|\[\[/.test(generated.reduce<string>((text, piece) => text.replaceAll(piece, ""), pattern));
}

/** A person may carry a block on into the lines that follow the body. */
function startOfExtension(checks: readonly OldCheck[], { printed }: Evidence): number {
  const nextLines = printed.map(({ next }) => withoutLayout(next));
  const isPastBody = ({ pattern }: OldCheck): boolean =>
    pattern !== "" &&
    nextLines.some((line) => line.includes(pattern)) &&
    !printed.some(({ body }) => withoutLayout(body.join("\n")).includes(pattern));
  const at = checks.findIndex(isPastBody);
  return at < 0 ? checks.length : at;
}

/** An updater puts at least two spaces before a line of the body. */
const isLinedUp = ({ line, pattern }: OldCheck): boolean => pattern !== "" && line.text.endsWith(`  ${pattern}`);

/** llc's comment on a basic block, as it is now and as it once was. */
export const BLOCK_COMMENT = /%bb\.|BB#/;

/** Whether these checks stand for the whole function, however stale, and not for lines that a person picked. */
function coversFunction(checks: readonly OldCheck[], { header, printed }: Evidence): boolean {
  const [first] = checks;
  const hasGaps = leavesGaps(header);
  if (!hasGaps && first.directive !== "") return false;
  if (hasGaps ? checks.some(isLinedUp) : BLOCK_COMMENT.test(first.pattern)) return true;
  const expected = printed.map((fn) => patternsOf(fn, header, false));
  // A body may start with a directive, or have no comments.
  const startsAlike = (patterns: readonly string[]): boolean =>
    !hasGaps &&
    !BLOCK_COMMENT.test(patterns.at(0) ?? "") &&
    isInstruction(first.pattern) === isInstruction(patterns.at(0) ?? "");
  return (
    printed.length === 0 || expected.some((patterns) => patterns.length === checks.length || startsAlike(patterns))
  );
}

/** Of one prefix's checks, which follow its label. */
function generatedAfterLabel(checks: readonly OldCheck[], evidence: Evidence): OldCheck[] {
  if (checks.length === 0 || !coversFunction(checks, evidence)) return [];
  const [hasGaps, linesUp] = [leavesGaps(evidence.header), checks.some(isLinedUp)];
  function isUsual(check: OldCheck): boolean {
    if (check.directive !== "") return check.directive === "NEXT" || check.directive === "EMPTY";
    return hasGaps ? isLinedUp(check) || !linesUp : check === checks[0];
  }
  return checks
    .slice(0, startOfExtension(checks, evidence))
    .filter((check) => isUsual(check) && !hasOwnRegex(check.pattern, evidence));
}

/** Of the checks among a function's lines, which may have blocks of MIR too. */
export function handWritten(lines: readonly TestLine[], checks: readonly OldCheck[], evidence: Evidence): OldCheck[] {
  const isLabel = (pattern: string): boolean => !pattern.startsWith("name: ") && !hasOwnRegex(pattern, evidence);
  const rest = outsideBlocks(lines, checks, isLabel, (block) => generatedAfterLabel(block, evidence));
  return handWrittenInMir(lines, rest, { printFixedStack: false });
}
