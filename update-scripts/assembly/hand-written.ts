// Tells the checks that an updater wrote from those that a person wrote.
// A generated block is a label and then the lines of the function's body, with no code between them.
import type { SourceFile } from "../../support/source.ts";
import { prefixesOfAll } from "../checks/format.ts";
import type { Header } from "../checks/header.ts";
import { checksAmong, type OldCheck, outsideBlocks } from "../checks/old-checks.ts";
import { ESCAPE } from "../checks/patterns.ts";
import type { RunOutput } from "../checks/prefixes.ts";
import { linesOf, type TestLine } from "../checks/sections.ts";
import { handWritten as handWrittenInMir } from "../mir/hand-written.ts";
import { leavesGaps } from "./blocks.ts";
import { type AssemblyFunction, MC_VARIABLE, withoutLayout } from "./patterns.ts";

export interface Evidence {
  /** The header has filters, so any line may lack -NEXT. */
  readonly hasGaps: boolean;
  /** Some check of the test is lined up, so one that is not was typed. */
  readonly linesUp: boolean;
  /** The function as each RUN line prints it now, if that is known. */
  readonly printed: readonly AssemblyFunction[];
}

/** An updater puts at least two spaces before a line of the body. */
const isLinedUp = ({ line, pattern }: OldCheck): boolean => pattern !== "" && line.text.endsWith(`  ${pattern}`);

/** Gives the evidence on a function of this test. */
export function evidenceIn(
  test: SourceFile,
  header: Header,
  runs: readonly RunOutput<AssemblyFunction>[],
): (name: string) => Evidence {
  const prefixes = prefixesOfAll(runs);
  const linesUp = linesOf(test).some((line) => checksAmong([line], prefixes).some(isLinedUp));
  return (name) => ({
    hasGaps: leavesGaps(header),
    linesUp,
    printed: runs.flatMap(({ functions }) => functions.get(name) ?? []),
  });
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

/** Of one prefix's checks, which follow its label. */
function generatedAfterLabel(checks: readonly OldCheck[], evidence: Evidence): OldCheck[] {
  const { hasGaps, linesUp } = evidence;
  if ((!hasGaps && checks.at(0)?.directive !== "") || (linesUp && !checks.some(isLinedUp))) return [];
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
