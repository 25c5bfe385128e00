// Parses a check file into checks, a batch at a time: holding all those of a huge file costs more than matching them.
import { SourceFile } from "../../support/source.ts";
import { skipBlanks } from "./bytes.ts";
import { type Check, type Directive, isSubstitution, type Pattern } from "./check.ts";
import { applyDefines } from "./defines.ts";
import { DirectiveScanner } from "./directives.ts";
import { findNearMisses } from "./near-misses.ts";
import type { Options } from "./options.ts";
import { PatternParser } from "./pattern-parser.ts";
import { checkError, type Problem } from "./problem.ts";
import { Variables } from "./variables.ts";

const BATCH_SIZE = 256;
const NO_CHECKS: readonly Check[] = [];
const NO_PATTERN: Pattern = { length: 0, fixed: undefined, parts: [], definitions: [] };
const IMPLICIT_NOT: Directive = { kind: "not", prefix: "IMPLICIT-CHECK", count: 1, literal: false };
const END_OF_FILE: Directive = { kind: "eof", prefix: "", count: 1, literal: false };

/** Any method may throw a CheckError. Until `finish` has returned, the rest of the file may hold an error. */
export class CheckFile {
  readonly variables = new Variables();
  readonly implicit: readonly Check[];
  readonly #file: SourceFile;
  readonly #options: Options;
  readonly #parser: PatternParser;
  readonly #scanner: DirectiveScanner;
  readonly #keepsBlanks: boolean;
  /** No label starts after this, so `nextLabel` need not parse further. */
  #lastLabelStart: number | undefined;
  #isAtEnd = false;
  #error: unknown;
  /** Parsed checks other than -DAG and -NOT. `take` has handed out the first `#taken`. */
  #ready: Check[] = [];
  #taken = 0;
  readonly #labels: Check[] = [];
  #labelsGiven = 0;
  /** The -DAG and -NOT checks since the last other check. */
  #unordered: Check[] | undefined;
  #hasOrdered = false;

  constructor(file: SourceFile, options: Options) {
    applyDefines(options.defines, this.variables);
    this.#file = file;
    this.#options = options;
    this.#parser = new PatternParser(file, options, this.variables);
    this.implicit = options.implicitNots.map((pattern) => parseImplicit(pattern, this.#parser));
    this.#scanner = new DirectiveScanner(file, options);
    this.#keepsBlanks = options.strictWhitespace && options.matchFullLines;
  }

  readAhead(count: number): void {
    if (this.#error) throw this.#error;
    try {
      if (!this.#isAtEnd && this.#scanner.scan(count, this.#add)) this.#end();
    } catch (error) {
      throw (this.#error = error);
    }
  }

  /** The next check other than -DAG and -NOT, which are in its `before`. */
  take(): Check | undefined {
    while (this.#taken === this.#ready.length) {
      if (this.#isAtEnd) return undefined;
      this.#ready = [];
      this.#taken = 0;
      this.readAhead(BATCH_SIZE);
    }
    return this.#ready[this.#taken++];
  }

  /** Each label in turn, ahead of `take`. */
  nextLabel(): Check | undefined {
    const { text } = this.#file;
    while (this.#labelsGiven === this.#labels.length) {
      if (this.#isAtEnd) return undefined;
      // `includes` is much quicker than `lastIndexOf` on a file with no label.
      this.#lastLabelStart ??= text.includes("-LABEL") ? text.lastIndexOf("-LABEL") : -1;
      if (this.#scanner.reached > this.#lastLabelStart) return undefined;
      this.readAhead(BATCH_SIZE);
    }
    return this.#labels[this.#labelsGiven++];
  }

  /** Parses the rest, and gives the warnings in the order of the file. */
  finish(): Problem[] {
    this.readAhead(Infinity);
    const warnings = findNearMisses(this.#file, this.#options, this.#scanner.plainRanges);
    if (this.#parser.warnings.length === 0) return warnings;
    return [...this.#parser.warnings, ...warnings].sort((a, b) => (a.range?.start ?? 0) - (b.range?.start ?? 0));
  }

  readonly #add = (directive: Directive, prefixStart: number, bodyStart: number, lineEnd: number): void => {
    const file = this.#file;
    const { kind } = directive;
    const start = this.#keepsBlanks ? bodyStart : skipBlanks(file.text, bodyStart, lineEnd);
    const pattern = this.#parser.parse(directive, file, start, lineEnd);
    if (kind === "dag" || kind === "not") {
      (this.#unordered ??= [...this.implicit]).push({ directive, file, start, pattern, before: NO_CHECKS });
      return;
    }
    const check = { directive, file, start, pattern, before: this.#unordered ?? this.implicit };
    if (kind === "label" || !this.#hasOrdered) this.#validate(check, prefixStart);
    this.#unordered = undefined;
    this.#ready.push(check);
  };

  /** A label may have no variables, and the first check may not be -NEXT, -SAME or -EMPTY. */
  #validate(check: Check, prefixStart: number): void {
    const { kind, prefix } = check.directive;
    if (kind === "label") {
      if (hasVariables(check.pattern)) {
        throw checkError(`found '${prefix}-LABEL:' with variable definition or use`, check.file.range(prefixStart));
      }
      this.#labels.push(check);
    } else if (kind !== "check") {
      const message = `found '${prefix}-${kind.toUpperCase()}' without previous '${prefix}: line`;
      throw checkError(message, check.file.range(prefixStart));
    }
    this.#hasOrdered = true;
  }

  #end(): void {
    requirePrefixes(this.#scanner.usedPrefixes, this.#options);
    this.#isAtEnd = true;
    const before = this.#unordered ?? this.implicit;
    if (before.length === 0) return;
    const start = this.#scanner.reached;
    this.#ready.push({ directive: END_OF_FILE, file: this.#file, start, pattern: NO_PATTERN, before });
  }
}

function hasVariables({ fixed, parts, definitions }: Pattern): boolean {
  return fixed === undefined && (parts.some(isSubstitution) || definitions.some((definition) => !definition.number));
}

/** LLVM prints an error in such a pattern, and then passes any input. Here it is fatal like any other. */
function parseImplicit(text: string, parser: PatternParser): Check {
  const lead = "-implicit-check-not='";
  const file = new SourceFile("command line", `${lead}${text}'`);
  const start = lead.length;
  const pattern = parser.parse(IMPLICIT_NOT, file, start, start + text.length);
  return { directive: IMPLICIT_NOT, file, start, pattern, before: NO_CHECKS };
}

function requirePrefixes(used: ReadonlySet<string>, options: Options): void {
  const needed = options.allowUnusedPrefixes ? 1 : options.checkPrefixes.length;
  if (used.size >= needed || (options.implicitNots.length > 0 && options.hasDefaultPrefix)) return;
  const unused = options.checkPrefixes.filter((prefix) => !used.has(prefix));
  const names = unused.sort().map((prefix) => `'${prefix}:'`);
  throw checkError(`error: no check strings found with prefix${unused.length > 1 ? "es" : ""} ${names.join(", ")}`);
}
