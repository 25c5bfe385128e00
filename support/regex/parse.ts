// POSIX extended regexes in LLVM's dialect: with `\1` to `\9`, and with `[[:<:]]` and `[[:>:]]` for the edges of words.
import { LimitError } from "../diagnostics.ts";
import { parseBracket } from "./bracket.ts";
import { MAX_REGEX_NESTING } from "./limits.ts";
import { type Branches, LINE_FEED, RegexError, type RegexFlags, type RegexNode } from "./tree.ts";

export interface ParsedRegex {
  readonly branches: Branches;
  readonly groupCount: number;
  readonly hasBackreference: boolean;
  /** Offsets of `\d`, `\w` and the like, which stand for plain letters here. */
  readonly perlEscapes: readonly number[];
}

const MAX_COUNT = 255;
const BAD_OPERAND = "repetition-operator operand invalid";
const BAD_COUNT = "invalid repetition count(s)";
const UNBALANCED = "parentheses not balanced";
const ANY_BYTE = new Uint8Array(256).fill(1);
const ANY_IN_LINE = ANY_BYTE.slice().fill(0, LINE_FEED, LINE_FEED + 1);

/** `source` has one byte per character. */
export function parseRegex(source: string, flags: RegexFlags): ParsedRegex {
  const { ignoreCase, isMultiline } = flags;
  const caret = isMultiline ? "line-start" : "text-start";
  const closedGroups = new Set<number>();
  const perlEscapes: number[] = [];
  let groupCount = 0;
  let hasBackreference = false;
  let at = 0;

  function take(text: string): boolean {
    const found = source.startsWith(text, at);
    if (found) at += text.length;
    return found;
  }

  function isDigitAt(offset: number): boolean {
    return source[offset] >= "0" && source[offset] <= "9";
  }

  function atRepetition(): boolean {
    const next = source[at];
    return next === "*" || next === "+" || next === "?" || (next === "{" && isDigitAt(at + 1));
  }

  function alternatives(depth: number): Branches {
    if (depth > MAX_REGEX_NESTING) throw new LimitError(`regex is nested more than ${MAX_REGEX_NESTING} deep`);
    const branches: RegexNode[][] = [];
    do {
      const sequence: RegexNode[] = [];
      while (at < source.length && source[at] !== "|" && !(depth > 0 && source[at] === ")")) {
        const node = repeated(atom(depth));
        if (node.kind !== "repeat" || node.max > 0) sequence.push(node);
      }
      if (sequence.length === 0) throw new RegexError("empty (sub)expression");
      branches.push(sequence);
    } while (take("|"));
    return branches;
  }

  function atom(depth: number): RegexNode {
    if (atRepetition()) throw new RegexError(BAD_OPERAND);
    switch (source[at++]) {
      case "(":
        return group(depth);
      case ")":
        throw new RegexError(UNBALANCED);
      case "^":
        return { kind: "anchor", anchor: caret };
      case "$":
        return { kind: "anchor", anchor: isMultiline ? "line-end" : "text-end" };
      case ".":
        return { kind: "set", set: isMultiline ? ANY_IN_LINE : ANY_BYTE };
      case "[":
        return bracket();
      case "\\":
        return escaped();
      default:
        return byte(source.charCodeAt(at - 1));
    }
  }

  function byte(code: number): RegexNode {
    return { kind: "byte", code: ignoreCase && code >= 0x41 && code <= 0x5a ? code + 0x20 : code };
  }

  function group(depth: number): RegexNode {
    if (at === source.length) throw new RegexError(UNBALANCED);
    const number = ++groupCount;
    const branches = source[at] === ")" ? [[]] : alternatives(depth + 1);
    if (!take(")")) throw new RegexError(UNBALANCED);
    closedGroups.add(number);
    return { kind: "group", group: number, branches };
  }

  function bracket(): RegexNode {
    if (take("[:<:]]")) return { kind: "anchor", anchor: "word-start" };
    if (take("[:>:]]")) return { kind: "anchor", anchor: "word-end" };
    const { set, end } = parseBracket(source, at, flags);
    at = end;
    return { kind: "set", set };
  }

  function escaped(): RegexNode {
    if (at === source.length) throw new RegexError("trailing backslash (\\)");
    const character = source[at++];
    if ("dDwWsSb".includes(character)) perlEscapes.push(at - 2);
    if (character < "1" || character > "9") return byte(character.charCodeAt(0));
    if (!closedGroups.has(Number(character))) throw new RegexError("invalid backreference number");
    hasBackreference = true;
    return { kind: "backreference", group: Number(character) };
  }

  function repeated(body: RegexNode): RegexNode {
    if (!atRepetition()) return body;
    if (body.kind === "anchor" && body.anchor === caret) throw new RegexError(BAD_OPERAND);
    const operator = source[at++];
    const [min, max] = operator === "{" ? bounds() : [operator === "+" ? 1 : 0, operator === "?" ? 1 : Infinity];
    return { kind: "repeat", body, min, max };
  }

  function bounds(): [number, number] {
    const min = count();
    let max = min;
    if (take(",")) max = isDigitAt(at) ? count() : Infinity;
    if (min > max) throw new RegexError(BAD_COUNT);
    if (!take("}")) throw new RegexError(source.includes("}", at) ? BAD_COUNT : "braces not balanced");
    return [min, max];
  }

  function count(): number {
    const start = at;
    while (isDigitAt(at)) at++;
    const value = Number(source.slice(start, at));
    if (value > MAX_COUNT) throw new RegexError(BAD_COUNT);
    return value;
  }

  const branches = alternatives(0);
  return { branches, groupCount, hasBackreference, perlEscapes };
}

export function escapeRegex(text: string): string {
  return text.replace(/[()^$|*+?.[\]\\{}\0]/g, "\\$&");
}
