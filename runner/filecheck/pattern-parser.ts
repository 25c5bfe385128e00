// The text after a directive's colon: plain text, `{{regexes}}` and `[[variables]]`.
import { BUILT_IN_RELEASE } from "../../passes/target/releases.ts";
import { LimitError } from "../../support/diagnostics.ts";
import { parseRegex } from "../../support/regex/parse.ts";
import { stepsOf } from "../../support/regex/steps.ts";
import { RegexError } from "../../support/regex/tree.ts";
import type { SourceFile, SourceRange } from "../../support/source.ts";
import { suiteHas } from "../release.ts";
import { trimmedEnd } from "./bytes.ts";
import {
  type Definition,
  type Directive,
  type Fragment,
  hasOwnBackreference,
  type Part,
  type Pattern,
} from "./check.ts";
import { type NumericVariable, wildcardOf } from "./numeric.ts";
import { parseLineExpression, parseNumericBlock } from "./numeric-parser.ts";
import type { Options } from "./options.ts";
import { CheckError, checkError, type Problem } from "./problem.ts";
import { requiredNameEnd, type Variables } from "./variables.ts";

const NONE: readonly never[] = [];
/** What ends plain text. In `[[[`, the first bracket is text. */
const OPENER = /\[\[(?!\[)|\{\{/g;
const LAST_ONE_DIGIT_GROUP = 9;
const PERL_MEANINGS: Readonly<Record<string, string>> = {
  d: "[0-9]",
  D: "[^0-9]",
  w: "[[:alnum:]_]",
  W: "[^[:alnum:]_]",
  s: "[[:space:]]",
  S: "[^[:space:]]",
  b: "[[:<:]] or [[:>:]]",
};

export class PatternParser {
  readonly warnings: Problem[] = [];
  readonly #checkFile: SourceFile;
  readonly #options: Options;
  readonly #variables: Variables;
  /** By their source. */
  readonly #fragments = new Map<string, Fragment>();
  // The pattern being parsed.
  #file!: SourceFile;
  #parts: Part[] = [];
  #definitions: Definition[] = [];
  #groups = 0;
  #highBackreference: SourceRange | undefined;

  constructor(checkFile: SourceFile, options: Options, variables: Variables) {
    this.#checkFile = checkFile;
    this.#options = options;
    this.#variables = variables;
  }

  parse({ kind, prefix, literal }: Directive, file: SourceFile, start: number, lineEnd: number): Pattern {
    const { strictWhitespace, matchFullLines } = this.#options;
    const end = strictWhitespace && matchFullLines ? lineEnd : trimmedEnd(file.text, start, lineEnd);
    const text = file.text.slice(start, end);
    const { length } = text;
    if ((length === 0) !== (kind === "empty")) {
      const found = length === 0 ? "empty check string" : "non-empty check string for empty check";
      throw checkError(`found ${found} with prefix '${prefix}:'`, file.range(start));
    }
    const fullLine = matchFullLines && kind !== "not";
    if (length > 0 && (literal || !(fullLine || text.includes("[[") || text.includes("{{")))) {
      return { length, fixed: text, parts: NONE, definitions: NONE };
    }

    this.#file = file;
    this.#parts = [];
    this.#definitions = [];
    this.#groups = 0;
    this.#highBackreference = undefined;
    try {
      if (length === 0) this.#addRegex("(\n$)", start);
      else if (fullLine) this.#addFullLine(text, start);
      else this.#addPattern(text, start);
    } catch (error) {
      throw error instanceof LimitError ? checkError(error.message, file.range(start)) : error;
    }
    if (this.#highBackreference) this.#reportHighBackreference(this.#highBackreference);
    return { length, fixed: undefined, parts: this.#parts, definitions: this.#definitions };
  }

  #reportHighBackreference(range: SourceRange): void {
    if (hasOwnBackreference(this.#parts)) throw checkError("Can't back-reference more than 9 variables", range);
    const { release = BUILT_IN_RELEASE } = this.#options;
    const most = suiteHas(release, "twentyBackreferences") ? 20 : LAST_ONE_DIGIT_GROUP;
    if (!this.#parts.some((part) => part.kind === "backreference" && part.group > most)) return;
    const message = `LLVM ${release}'s FileCheck would refuse this line: it can't back-reference more than ${most} variables`;
    this.warnings.push({ message, range });
  }

  #addFullLine(text: string, offset: number): void {
    const padding = this.#options.strictWhitespace ? "" : " *";
    this.#addRegex(`^${padding}`, offset);
    this.#addPattern(text, offset);
    this.#addRegex(`${padding}$`, offset);
  }

  #addPattern(text: string, offset: number): void {
    const parts = this.#parts;
    for (let at = 0, lastBar; at < text.length; ) {
      OPENER.lastIndex = at;
      const match = OPENER.exec(text);
      const open = match ? match.index : text.length;
      if (open > at) parts.push({ kind: "text", text: text.slice(at, open) });
      if (!match) return;
      if (match[0] === "[[") {
        at = this.#addBlockAt(text, open, offset);
      } else {
        // LLVM makes a group of the regex if a bar follows anywhere, and back-references count that group.
        lastBar ??= text.includes("|") ? text.lastIndexOf("|") : -1;
        at = this.#addRegexAt(text, open, offset, lastBar > open);
      }
    }
  }

  /** Returns where the regex ends. */
  #addRegexAt(text: string, open: number, offset: number, isGroup: boolean): number {
    const close = text.indexOf("}}", open);
    if (close < 0) throw checkError("found start of regex string with no end '}}'", this.#file.range(offset + open));
    const group = isGroup ? this.#openGroup() : undefined;
    this.#addRegex(text.slice(open + 2, close), offset + open + 2);
    if (group) this.#closeGroup(group);
    return close + 2;
  }

  /** Returns where the block ends. */
  #addBlockAt(text: string, open: number, offset: number): number {
    const start = offset + open + 2;
    const close = this.#blockEnd(text, open, offset);
    if (text[open + 2] === "#") this.#addNumber(parseNumericBlock, this.#file.range(start + 1, offset + close));
    else this.#addBlock(text.slice(open + 2, close), start);
    return close + 2;
  }

  #blockEnd(text: string, open: number, offset: number): number {
    let depth = 0;
    for (let at = open + 2; at < text.length; at++) {
      const character = text[at];
      if (character === "\\") at++;
      else if (character === "[") depth++;
      else if (character === "]" && depth-- === 0) {
        if (text[at + 1] === "]") return at;
        const message = 'missing closing "]" for regex variable';
        throw new CheckError([{ message, range: this.#file.range(offset + at) }], 1);
      }
    }
    throw checkError("Invalid substitution block, no ]] found", this.#file.range(offset + open));
  }

  #addBlock(block: string, start: number): void {
    const file = this.#file;
    const end = start + block.length;
    const blank = /^[^: \t]*[ \t]/.exec(block);
    if (blank) throw checkError("unexpected whitespace", file.range(start + blank[0].length - 1));
    const name = block.slice(0, requiredNameEnd(file, start, end) - start);
    if (block.includes(":")) {
      if (!name.startsWith("@") && block[name.length] === ":") {
        return this.#addStringDefinition(name, block.slice(name.length + 1), start);
      }
      throw checkError("invalid name in string variable definition", file.range(start));
    }
    if (name.startsWith("@")) return this.#addNumber(parseLineExpression, file.range(start, end));
    if (name.length < block.length) throw checkError("invalid name in string variable use", file.range(start));
    this.#addStringUse(name, start);
  }

  #addStringUse(name: string, start: number): void {
    const group = this.#definitions.find((each) => each.name === name)?.group;
    if (group && group > LAST_ONE_DIGIT_GROUP) this.#highBackreference ??= this.#file.range(start);
    const end = start + name.length;
    this.#parts.push(group ? { kind: "backreference", group } : { kind: "string", file: this.#file, start, end, name });
  }

  #addStringDefinition(name: string, regex: string, start: number): void {
    if (this.#variables.numbers.has(name)) {
      throw checkError(`numeric variable with name '${name}' already exists`, this.#file.range(start));
    }
    this.#variables.stringNames.add(name);
    const group = this.#define(name, undefined);
    if (regex !== "") this.#addRegex(regex, start + name.length + 1);
    this.#closeGroup(group);
  }

  #addNumber(parseBlock: typeof parseNumericBlock, range: SourceRange): void {
    const { file, start, end } = range;
    const line = file === this.#checkFile ? file.lineNumberAt(start) : undefined;
    const { format, expression, defines } = parseBlock(range, this.#variables, line);
    if (defines) this.#variables.numbers.set(defines.name, defines.variable);
    const group = defines && this.#define(defines.name, defines.variable);
    if (expression) this.#parts.push({ kind: "number", file, start, end, expression, format, line });
    else this.#addRegex(wildcardOf(format), start);
    if (group) this.#closeGroup(group);
  }

  #define(name: string, number: NumericVariable | undefined): number {
    const group = this.#openGroup();
    const earlier = this.#definitions.findIndex((each) => each.name === name);
    this.#definitions[earlier < 0 ? this.#definitions.length : earlier] = { name, group, number };
    return group;
  }

  #openGroup(): number {
    this.#parts.push({ kind: "save", slot: 2 * ++this.#groups });
    return this.#groups;
  }

  #closeGroup(group: number): void {
    this.#parts.push({ kind: "save", slot: 2 * group + 1 });
  }

  #addRegex(source: string, start: number): void {
    const fragment = this.#fragments.get(source) ?? this.#compile(source, start);
    this.#parts.push(fragment);
    this.#groups += fragment.parsed.groupCount;
    if (fragment.parsed.perlEscapes.length === 0) return;
    const at = fragment.parsed.perlEscapes[0];
    const letter = source[at + 1];
    const message = `in a POSIX regex '\\${letter}' matches only the letter ${letter}; did you mean ${PERL_MEANINGS[letter]}?`;
    this.warnings.push({ message, range: this.#file.range(start + at, start + at + 2) });
  }

  #compile(source: string, start: number): Fragment {
    try {
      const parsed = parseRegex(source, { ignoreCase: this.#options.ignoreCase, isMultiline: true });
      const steps = parsed.hasBackreference ? NONE : stepsOf(parsed.branches);
      const fragment: Fragment = { kind: "regex", source, parsed, steps };
      this.#fragments.set(source, fragment);
      return fragment;
    } catch (error) {
      throw error instanceof RegexError
        ? checkError(`invalid regex: ${error.message}`, this.#file.range(start))
        : error;
    }
  }
}
