// POSIX bracket expressions, in the C locale.
import { type ByteSet, LINE_FEED, RegexError, type RegexFlags } from "./tree.ts";

/** Each pair of characters is a range. */
const CLASSES = new Map(
  Object.entries({
    alnum: "09AZaz",
    alpha: "AZaz",
    blank: "  \t\t",
    cntrl: "\x01\x1f\x7f\x7f",
    digit: "09",
    graph: "!~",
    lower: "az",
    print: " ~",
    punct: "!/:@[`{~",
    space: "\t\r  ",
    upper: "AZ",
    xdigit: "09AFaf",
  }),
);

/** POSIX's names for characters, in runs from the given code. A slash parts two names of one character. */
const NAME_RUNS: readonly (readonly [number, string])[] = [
  [0, "NUL SOH STX ETX EOT ENQ ACK BEL/alert BS/backspace HT/tab LF/newline VT/vertical-tab FF/form-feed"],
  [13, "CR/carriage-return SO SI DLE DC1 DC2 DC3 DC4 NAK SYN ETB CAN EM SUB ESC IS4/FS IS3/GS IS2/RS IS1/US"],
  [32, "space exclamation-mark quotation-mark number-sign dollar-sign percent-sign ampersand apostrophe"],
  [40, "left-parenthesis right-parenthesis asterisk plus-sign comma hyphen/hyphen-minus period/full-stop"],
  [48, "zero one two three four five six seven eight nine colon semicolon less-than-sign equals-sign"],
  [47, "slash/solidus"],
  [62, "greater-than-sign question-mark commercial-at"],
  [91, "left-square-bracket backslash/reverse-solidus right-square-bracket circumflex/circumflex-accent"],
  [95, "underscore/low-line grave-accent"],
  [123, "left-brace/left-curly-bracket vertical-line right-brace/right-curly-bracket tilde DEL"],
];

const UNBALANCED = "brackets ([ ]) not balanced";
const BAD_RANGE = "invalid character range";
const BAD_ELEMENT = "invalid collating element";

/** `start` is just past the opening bracket, and the returned `end` just past the closing one. */
export function parseBracket(
  source: string,
  start: number,
  { ignoreCase, isMultiline }: RegexFlags,
): { set: ByteSet; end: number } {
  const set = new Uint8Array(256);
  let at = start;

  const take = (text: string): boolean => {
    const found = source.startsWith(text, at);
    if (found) at += text.length;
    return found;
  };

  const element = (closer: string): number => {
    const end = source.indexOf(closer, at);
    if (end < 0) throw new RegexError(UNBALANCED);
    const name = source.slice(at, end);
    at = end + closer.length;
    return name.length === 1 ? name.charCodeAt(0) : namedCharacter(name);
  };

  const endpoint = (): number => {
    if (at >= source.length) throw new RegexError(UNBALANCED);
    return take("[.") ? element(".]") : source.charCodeAt(at++);
  };

  const addClass = (): void => {
    const name = /^[A-Za-z]*/.exec(source.slice(at))?.[0] ?? "";
    const ranges = CLASSES.get(name);
    if (at === source.length || (ranges && at + name.length === source.length)) throw new RegexError(UNBALANCED);
    if (!ranges || !take(`${name}:]`)) throw new RegexError("invalid character class");
    for (let index = 0; index < ranges.length; index += 2) {
      set.fill(1, ranges.charCodeAt(index), ranges.charCodeAt(index + 1) + 1);
    }
  };

  const addRange = (): void => {
    const first = endpoint();
    const isRange = at + 1 < source.length && source[at + 1] !== "]" && take("-");
    const last = isRange ? endpoint() : first;
    // LLVM orders the ends of a range as signed bytes.
    const [low, high] = [(first << 24) >> 24, (last << 24) >> 24];
    if (low > high) throw new RegexError(BAD_RANGE);
    for (let code = low; code <= high; code++) set[code & 0xff] = 1;
  };

  const negated = take("^");
  if (take("]") || take("-")) set[source.charCodeAt(at - 1)] = 1;
  while (!take("]")) {
    if (source.startsWith("-]", at)) set[source.charCodeAt(at++)] = 1;
    else if (source[at] === "-") throw new RegexError(BAD_RANGE);
    else if (take("[:")) addClass();
    else if (!take("[=")) addRange();
    else if (source[at] === "-" || source[at] === "]") throw new RegexError(BAD_ELEMENT);
    else set[element("=]")] = 1;
  }

  if (ignoreCase) for (let upper = 0x41; upper <= 0x5a; upper++) set[upper] = set[upper + 0x20] |= set[upper];
  if (negated) {
    for (let code = 0; code < 256; code++) set[code] ^= 1;
    if (isMultiline) set[LINE_FEED] = 0;
  }
  return { set, end: at };
}

function namedCharacter(name: string): number {
  for (const [first, names] of NAME_RUNS) {
    const index = names.split(" ").findIndex((spellings) => spellings.split("/").includes(name));
    if (index >= 0) return first + index;
  }
  throw new RegexError(BAD_ELEMENT);
}
