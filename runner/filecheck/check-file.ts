// From a check file and the options to its checks. They are parsed as they are asked for: holding all those of a
// huge file would cost more than matching them.
import { SourceFile } from "../../support/source.ts";
import { type Span, skipBlanks } from "./bytes.ts";
import { type Check, type Directive, isSubstitution, type OrderedCheck } from "./check.ts";
import { applyDefines } from "./defines.ts";
import { type FoundDirective, scanDirectives } from "./directives.ts";
import { findNearMisses } from "./near-misses.ts";
import type { Options } from "./options.ts";
import { PatternParser } from "./pattern-parser.ts";
import { CheckError, checkError, type Problem } from "./problem.ts";
import { Variables } from "./variables.ts";

const BATCH_SIZE = 256;
const IMPLICIT_NOT: Directive = { kind: "not", prefix: "IMPLICIT-CHECK", count: 1, literal: false };
const END_OF_FILE: Directive = { kind: "eof", prefix: "", count: 1, literal: false };

/** Any method may throw a CheckError. Until `finish` has returned, the file is not known to be sound. */
export class CheckFile {
  readonly variables = new Variables();
  readonly implicit: readonly Check[];
  readonly #file: SourceFile;
  readonly #options: Options;
  readonly #parser: PatternParser;
  /** No label starts after this, so `nextLabel` need not parse further. */
  readonly #lastLabelStart: number;
  readonly #unusedPrefixes: Set<string>;
  readonly #directives: Generator<FoundDirective, number>;
  #isAtEnd = false;
  #error: unknown;
  /** Parsed, and from `#taken` on not yet handed out. */
  #ready: OrderedCheck[] = [];
  #taken = 0;
  readonly #unordered: Check[] = [];
  #hasOrdered = false;
  readonly #plainStretches: Span[] = [];
  #plainStart = 0;
  #lastLine = 0;

  /** LLVM prints the errors of `--implicit-check-not` patterns and carries on; those are added to `tolerated`. */
  constructor(file: SourceFile, options: Options, tolerated: Problem[]) {
    applyDefines(options.defines, this.variables);
    this.#file = file;
    this.#options = options;
    this.#parser = new PatternParser(options, this.variables);
    this.implicit = options.implicitNots.map((pattern) => parseImplicit(pattern, this.#parser, tolerated));
    // The search forwards is much the quicker where there is none.
    this.#lastLabelStart = file.text.includes("-LABEL") ? file.text.lastIndexOf("-LABEL") : -1;
    this.#unusedPrefixes = new Set(options.checkPrefixes);
    this.#directives = scanDirectives(file, options);
  }

  readAhead(count: number): void {
    if (this.#error) throw this.#error;
    try {
      while (!this.#isAtEnd && this.#ready.length - this.#taken < count) {
        const found = this.#directives.next();
        if (found.done) this.#end(found.value);
        else this.#add(found.value);
      }
    } catch (error) {
      throw (this.#error = error);
    }
  }

  take(): OrderedCheck | undefined {
    if (this.#taken === this.#ready.length) {
      this.#ready = [];
      this.#taken = 0;
      this.readAhead(BATCH_SIZE);
    }
    return this.#taken < this.#ready.length ? this.#ready[this.#taken++] : undefined;
  }

  /** The first that has not been taken. */
  nextLabel(): Check | undefined {
    for (let index = this.#taken; ; index++) {
      if (this.#plainStart <= this.#lastLabelStart) this.readAhead(index - this.#taken + 1);
      if (index === this.#ready.length) return undefined;
      const { check } = this.#ready[index];
      if (check.directive.kind === "label") return check;
    }
  }

  /** Parses the rest, and gives the warnings in the order of the file. */
  finish(): Problem[] {
    this.readAhead(Infinity);
    const warnings = [...this.#parser.warnings, ...findNearMisses(this.#file, this.#options, this.#plainStretches)];
    return warnings.sort((a, b) => (a.range?.start ?? 0) - (b.range?.start ?? 0));
  }

  #add({ directive, start, bodyStart, lineEnd, line }: FoundDirective): void {
    const file = this.#file;
    if (line > this.#lastLine + 1) {
      this.#plainStretches.push({ start: this.#plainStart, end: file.text.lastIndexOf("\n", start) });
    }
    this.#plainStart = lineEnd + 1;
    this.#lastLine = line;
    if (!directive) return;
    const { kind, prefix } = directive;
    if (this.#unusedPrefixes.size > 0) this.#unusedPrefixes.delete(prefix);
    const keepsBlanks = this.#options.strictWhitespace && this.#options.matchFullLines;
    const patternStart = keepsBlanks ? bodyStart : skipBlanks(file.text, bodyStart, lineEnd);
    const check = this.#parser.parse(directive, file, patternStart, lineEnd, line);
    if (kind === "label" && hasVariables(check)) {
      throw checkError(`found '${prefix}-LABEL:' with variable definition or use`, file.range(start));
    }
    if (!this.#hasOrdered && (kind === "next" || kind === "same" || kind === "empty")) {
      throw checkError(`found '${prefix}-${kind.toUpperCase()}' without previous '${prefix}: line`, file.range(start));
    }
    if (kind === "dag" || kind === "not") this.#unordered.push(check);
    else this.#addOrdered(check);
  }

  #addOrdered(check: Check): void {
    const before = this.#unordered.length === 0 ? this.implicit : this.implicit.concat(this.#unordered.splice(0));
    this.#ready.push({ before, check });
    this.#hasOrdered = true;
  }

  #end(offset: number): void {
    this.#isAtEnd = true;
    requirePrefixes(this.#unusedPrefixes, this.#options);
    if (this.implicit.length + this.#unordered.length > 0) this.#addOrdered(bareCheck(END_OF_FILE, this.#file, offset));
    this.#plainStretches.push({ start: this.#plainStart, end: this.#file.text.length });
  }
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
