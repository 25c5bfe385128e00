// The text after a directive's colon: plain text, `{{regexes}}` and `[[variables]]`.
import type { SourceFile, SourceRange } from "../../support/source.ts";
import { trimmedEnd } from "./bytes.ts";
import { type Check, type Definition, type Directive, type Fragment, hasOwnBackreference, type Part } from "./check.ts";
import { LimitError } from "./limits.ts";
import { type NumericVariable, wildcardOf } from "./numeric.ts";
import { type NumericBlock, parseLineExpression, parseNumericBlock } from "./numeric-parser.ts";
import type { Options } from "./options.ts";
import { CheckError, checkError, type Problem } from "./problem.ts";
import { parseRegex } from "./regex/parse.ts";
import { stepsOf } from "./regex/steps.ts";
import { RegexError } from "./regex/tree.ts";
import { requiredNameEnd, type Variables } from "./variables.ts";

const NONE: readonly never[] = [];
const OPENER = /\{\{|\[\[/g;
/** Most blocks: a name, perhaps with a regex whose brackets are not nested. */
const STRING_BLOCK = /\[\[([A-Za-z_]\w*)(?::((?:[^[\]\\]|\[[^[\]\\]*\]){1,99}))?\]\]/y;
const MOST_SEEN = 4096;
const LAST_LLVM_BACKREFERENCE = 9;
const PERL_MEANINGS: Readonly<Record<string, string>> = {
  d: "[0-9]",
  D: "[^0-9]",
  w: "[[:alnum:]_]",
  W: "[^[:alnum:]_]",
  s: "[[:space:]]",
  S: "[^[:space:]]",
  b: "[[:<:]] or [[:>:]]",
};

/** With and without regard to case. The files of a suite share most of their regexes. */
const FRAGMENTS = [new Map<string, Fragment>(), new Map<string, Fragment>()];
const MOST_SHARED_FRAGMENTS = 100;

export class PatternParser {
  readonly warnings: Problem[] = [];
  readonly #options: Options;
  readonly #variables: Variables;
  readonly #fragments: Map<string, Fragment>;
  /** Generated checks repeat a lot. This holds patterns that mean the same on any line. */
  readonly #seen = new Map<string, Check>();
  #numberCount = 0;
  readonly #saves: Part[] = [];
  // The pattern being parsed.
  #start = 0;
  #file!: SourceFile;
  #line: number | undefined;
  #parts: Part[] = [];
  #definitions: Definition[] = [];
  #groups = 0;
  #hasNumbers = false;
  #highBackreference: SourceRange | undefined;

  constructor(options: Options, variables: Variables) {
    this.#options = options;
    this.#variables = variables;
    this.#fragments = FRAGMENTS[Number(options.ignoreCase)];
    if (this.#fragments.size > MOST_SHARED_FRAGMENTS) this.#fragments.clear();
  }

  /** What the last `parse` had read when it failed. */
  get partsSoFar(): readonly Part[] {
    return this.#parts;
  }

  parse(directive: Directive, file: SourceFile, start: number, lineEnd: number, line: number | undefined): Check {
    const { strictWhitespace, matchFullLines } = this.#options;
    const end = strictWhitespace && matchFullLines ? lineEnd : trimmedEnd(file.text, start, lineEnd);
    const text = file.text.slice(start, end);
    if ((text === "") !== (directive.kind === "empty")) {
      this.#parts = [];
      const found = text === "" ? "empty check string" : "non-empty check string for empty check";
      throw checkError(`found ${found} with prefix '${directive.prefix}:'`, file.range(start));
    }
    const fullLine = matchFullLines && directive.kind !== "not";
    if (text !== "" && (directive.literal || !(fullLine || text.includes("[[") || text.includes("{{")))) {
      return { directive, file, start, end, line, fixed: text, parts: NONE, definitions: NONE };
    }

    const seen = fullLine === matchFullLines && this.#seen.size > 0 ? this.#seen.get(text) : undefined;
    if (seen)
      return { directive, file, start, end, line, fixed: undefined, parts: seen.parts, definitions: seen.definitions };

    const warningCount = this.warnings.length;
    this.#file = file;
    this.#start = start;
    this.#parts = [];
    this.#line = line;
    this.#definitions = [];
    this.#groups = 0;
    this.#hasNumbers = false;
    this.#highBackreference = undefined;
    try {
      if (text === "") this.#addRegex("(\n$)", start);
      else this.#addPattern(text, start, fullLine);
    } catch (error) {
      throw error instanceof LimitError ? checkError(error.message, file.range(start)) : error;
    }
    this.#judgeHighBackreference();
    const definitions = this.#definitions.length > 0 ? this.#definitions : NONE;
    const check = { directive, file, start, end, line, fixed: undefined, parts: this.#parts, definitions };
    if (this.#seen.size === MOST_SEEN) this.#seen.clear();
    const isReusable = fullLine === matchFullLines && !this.#hasNumbers;
    if (isReusable && this.warnings.length === warningCount) this.#seen.set(text, check);
    return check;
  }

  #judgeHighBackreference(): void {
    const range = this.#highBackreference;
    if (!range) return;
    if (hasOwnBackreference(this.#parts)) throw checkError("Can't back-reference more than 9 variables", range);
    const message = "LLVM 21's FileCheck would refuse this line: it can't back-reference more than 9 variables";
    this.warnings.push({ message, range });
  }

  #addPattern(text: string, offset: number, fullLine: boolean): void {
    const padding = this.#options.strictWhitespace ? "" : " *";
    if (fullLine) this.#addRegex(`^${padding}`, offset);
    const lastBar = text.includes("|") ? text.lastIndexOf("|") : -1;
    for (let at = 0; at < text.length; ) {
      const pair = text[at] === text[at + 1] ? text[at] : "";
      if (pair === "{") {
        const close = text.indexOf("}}", at);
        if (close < 0) throw checkError("found start of regex string with no end '}}'", this.#file.range(offset + at));
        // LLVM makes a group of the regex if a bar follows anywhere, and back-references count that group.
        const group = lastBar > at ? this.#open() : undefined;
        this.#addRegex(text.slice(at + 2, close), offset + at + 2);
        if (group) this.#close(group);
        at = close + 2;
      } else if (pair === "[" && text[at + 2] !== "[") {
        at = this.#addBlockAt(text, at, offset);
      } else {
        const next = nextOpener(text, at + 1);
        this.#parts.push({ kind: "text", text: text.slice(at, next) });
        at = next;
      }
    }
    if (fullLine) this.#addRegex(`${padding}$`, offset);
  }

  /** Returns where the block ends. */
  #addBlockAt(text: string, open: number, offset: number): number {
    const start = offset + open + 2;
    STRING_BLOCK.lastIndex = open;
    const match = text[open + 2] !== "#" && STRING_BLOCK.exec(text);
    if (!match) {
      const close = this.#blockEnd(text, open, offset);
      if (text[open + 2] === "#") this.#addNumericBlock(this.#file.range(start + 1, offset + close));
      else this.#addBlock(text.slice(open + 2, close), start);
      return close + 2;
    }
    if (match[2]) this.#addStringDefinition(match[1], match[2], start);
    else this.#addStringUse(match[1], start);
    return open + match[0].length;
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

  #addNumericBlock(range: SourceRange): void {
    this.#addNumber(parseNumericBlock(range, this.#variables, this.#line), range);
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
    if (name.startsWith("@")) {
      const range = file.range(start, end);
      return this.#addNumber(parseLineExpression(range, this.#variables, this.#line), range);
    }
    if (name.length < block.length) throw checkError("invalid name in string variable use", file.range(start));
    this.#addStringUse(name, start);
  }

  #addStringUse(name: string, start: number): void {
    const group = this.#definitions.at(this.#placeOfDefinition(name))?.group;
    if (group && group > LAST_LLVM_BACKREFERENCE) this.#highBackreference ??= this.#file.range(start);
    this.#parts.push(group ? { kind: "backreference", group } : { kind: "string", name, offset: start - this.#start });
  }

  #addStringDefinition(name: string, regex: string, start: number): void {
    if (this.#variables.numbers.has(name)) {
      throw checkError(`numeric variable with name '${name}' already exists`, this.#file.range(start));
    }
    this.#variables.stringNames.add(name);
    const group = this.#define(name, undefined);
    if (regex !== "") this.#addRegex(regex, start + name.length + 1);
    this.#close(group);
  }

  #addNumber({ format, expression, defines }: NumericBlock, { file, start, end }: SourceRange): void {
    this.#hasNumbers = true;
    if (defines) this.#variables.numbers.set(defines.name, defines.variable);
    // A string definition that was sound may now clash with a number's name.
    if (this.#seen.size > 0 && this.#variables.numbers.size > this.#numberCount) this.#seen.clear();
    this.#numberCount = this.#variables.numbers.size;
    const group = defines && this.#define(defines.name, defines.variable);
    if (expression) this.#parts.push({ kind: "number", file, start, end, expression, format });
    else this.#addRegex(wildcardOf(format), start);
    if (group) this.#close(group);
  }

  #define(name: string, number: NumericVariable | undefined): number {
    const group = this.#open();
    this.#definitions[this.#placeOfDefinition(name)] = { name, group, number };
    return group;
  }

  /** Past the last, if the pattern has not defined it. */
  #placeOfDefinition(name: string): number {
    let place = 0;
    while (place < this.#definitions.length && this.#definitions[place].name !== name) place++;
    return place;
  }

  #open(): number {
    this.#addSave(2 * ++this.#groups);
    return this.#groups;
  }

  #close(group: number): void {
    this.#addSave(2 * group + 1);
  }

  #addSave(slot: number): void {
    this.#parts.push((this.#saves[slot] ??= { kind: "save", slot }));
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
      const parsed = parseRegex(source, this.#options.ignoreCase);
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

/** The next `{{` or `[[`, or the text's end. */
function nextOpener(text: string, from: number): number {
  OPENER.lastIndex = from;
  return OPENER.test(text) ? OPENER.lastIndex - 2 : text.length;
}
