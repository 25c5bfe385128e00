// From a check file and the options to the list of checks.
import { SourceFile } from "../../support/source.ts";
import { type Span, skipBlanks } from "./bytes.ts";
import { type Check, type Directive, isSubstitution, type OrderedCheck } from "./check.ts";
import { applyDefines } from "./defines.ts";
import { scanDirectives } from "./directives.ts";
import { findNearMisses } from "./near-misses.ts";
import type { Options } from "./options.ts";
import { PatternParser } from "./pattern-parser.ts";
import { CheckError, checkError, type Problem } from "./problem.ts";
import { Variables } from "./variables.ts";

export interface CheckFile {
  readonly checks: readonly OrderedCheck[];
  readonly implicit: readonly Check[];
  readonly variables: Variables;
  /** In the order of the file. */
  readonly warnings: readonly Problem[];
}

const IMPLICIT_NOT: Directive = { kind: "not", prefix: "IMPLICIT-CHECK", count: 1, literal: false };
const END_OF_FILE: Directive = { kind: "eof", prefix: "", count: 1, literal: false };

/**
 * Throws a CheckError. LLVM prints the errors of `--implicit-check-not` patterns and carries on; those are added to
 * `tolerated`.
 */
export function parseCheckFile(file: SourceFile, options: Options, tolerated: Problem[]): CheckFile {
  const variables = new Variables();
  applyDefines(options.defines, variables);
  const parser = new PatternParser(options, variables);
  const implicit = options.implicitNots.map((pattern) => parseImplicit(pattern, parser, tolerated));

  const checks: OrderedCheck[] = [];
  const unusedPrefixes = new Set(options.checkPrefixes);
  const plainStretches: Span[] = [];
  let plainStart = 0;
  let lastLine = 0;
  const keepsBlanks = options.strictWhitespace && options.matchFullLines;
  let unordered: Check[] = [];
  const takeUnordered = (): readonly Check[] => {
    if (unordered.length === 0) return implicit;
    const before = implicit.concat(unordered);
    unordered = [];
    return before;
  };

  const end = scanDirectives(file, options, ({ directive, start, bodyStart, lineEnd, line }) => {
    if (line > lastLine + 1) plainStretches.push({ start: plainStart, end: file.text.lastIndexOf("\n", start) });
    plainStart = lineEnd + 1;
    lastLine = line;
    if (!directive) return;
    const { kind, prefix } = directive;
    if (unusedPrefixes.size > 0) unusedPrefixes.delete(prefix);
    const patternStart = keepsBlanks ? bodyStart : skipBlanks(file.text, bodyStart, lineEnd);
    const check = parser.parse(directive, file, patternStart, lineEnd, line);
    if (kind === "label" && hasVariables(check)) {
      throw checkError(`found '${prefix}-LABEL:' with variable definition or use`, file.range(start));
    }
    if (checks.length === 0 && (kind === "next" || kind === "same" || kind === "empty")) {
      throw checkError(`found '${prefix}-${kind.toUpperCase()}' without previous '${prefix}: line`, file.range(start));
    }
    if (kind === "dag" || kind === "not") unordered.push(check);
    else checks.push({ before: takeUnordered(), check });
  });

  requirePrefixes(unusedPrefixes, options);
  const before = takeUnordered();
  if (before.length > 0) checks.push({ before, check: bareCheck(END_OF_FILE, file, end) });
  plainStretches.push({ start: plainStart, end: file.text.length });
  const warnings = [...parser.warnings, ...findNearMisses(file, options, plainStretches)];
  warnings.sort((a, b) => (a.range?.start ?? 0) - (b.range?.start ?? 0));
  return { checks, implicit, variables, warnings };
}

function hasVariables({ parts, definitions }: Check): boolean {
  return parts.some(isSubstitution) || definitions.some((definition) => !definition.number);
}

function bareCheck(directive: Directive, file: SourceFile, start: number): Check {
  return { directive, file, start, end: start, line: undefined, fixed: undefined, parts: [], definitions: [] };
}

function parseImplicit(pattern: string, parser: PatternParser, tolerated: Problem[]): Check {
  const lead = "-implicit-check-not='";
  const file = new SourceFile("command line", `${lead}${pattern}'`);
  try {
    return parser.parse(IMPLICIT_NOT, file, lead.length, lead.length + pattern.length, undefined);
  } catch (error) {
    if (!(error instanceof CheckError) || error.status !== 2) throw error;
    tolerated.push(...error.problems);
    const message = "this pattern has an error, so at most the part before the error is checked";
    parser.warnings.push({ message, range: file.range(lead.length, lead.length + pattern.length) });
    const parts = parser.partsSoFar;
    const isBalanced = parts.filter((part) => part.kind === "save").length % 2 === 0;
    return { ...bareCheck(IMPLICIT_NOT, file, lead.length), parts: isBalanced ? parts : [] };
  }
}

function requirePrefixes(unused: ReadonlySet<string>, options: Options): void {
  const allowed = options.allowUnusedPrefixes ? options.checkPrefixes.length - 1 : 0;
  if (unused.size <= allowed || (options.implicitNots.length > 0 && options.hasDefaultPrefix)) return;
  const names = [...unused].sort().map((prefix) => `'${prefix}:'`);
  throw checkError(`error: no check strings found with prefix${unused.size > 1 ? "es" : ""} ${names.join(", ")}`);
}
