// A line of MIR with its virtual registers taken out. Every instruction comes by here, so nothing is allocated.

const LONGEST_LINE = 400;
const MOST_DIGITS = 9;
const LINE_FEED = 10;
const PERCENT = 37;
const DOT = 46;
const ZERO = 48;
const NINE = 57;

const IN_NAME = 1;
/** Starts a comment, a bundle, a string, or a name that has its meaning from the module. */
const UNUSUAL = 2;
const CLASSES = new Uint8Array(128);
for (const code of Buffer.from("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-$"))
  CLASSES[code] = IN_NAME;
for (const code of Buffer.from(';/{"`@&!')) CLASSES[code] = UNUSUAL;

export class LinePattern {
  hash: number = 0;
  /** Of its line feed in the text. */
  lineEnd: number = 0;
  /** By register: its place in the text, and the N of `%N` or -1 for a name. */
  readonly starts = new Int32Array(LONGEST_LINE);
  readonly ends = new Int32Array(LONGEST_LINE);
  readonly numbers = new Int32Array(LONGEST_LINE);
  /** The characters, with a bare `%` for each register. */
  readonly #codes = new Uint8Array(LONGEST_LINE);
  #length = 0;

  /** Takes on the pattern of the line from `start`. A long or unusual line has none, nor one that names a block or the like. */
  scan(text: string, start: number): boolean {
    const codes = this.#codes;
    const limit = Math.min(text.length, start + LONGEST_LINE);
    let hash = 0;
    let length = 0;
    let count = 0;
    for (let at = start; at < limit; ) {
      const code = text.charCodeAt(at);
      if (code === LINE_FEED) {
        this.hash = hash;
        this.lineEnd = at;
        this.#length = length;
        return true;
      }
      if (code >= 128 || CLASSES[code] === UNUSUAL) return false;
      codes[length++] = code;
      hash = (Math.imul(hash, 31) + code) & 0x3fffffff;
      at = code === PERCENT ? this.#register(text, at, limit, count++) : at + 1;
    }
    return false;
  }

  /** To compare later ones with. */
  copy(): Uint8Array {
    return this.#codes.slice(0, this.#length);
  }

  equals(other: Uint8Array): boolean {
    const codes = this.#codes;
    const length = this.#length;
    if (other.length !== length) return false;
    for (let index = 0; index < length; index++) if (codes[index] !== other[index]) return false;
    return true;
  }

  /** Returns its end, or `limit` for what may be no register, such as `%stack.0`. */
  #register(text: string, start: number, limit: number, index: number): number {
    let end = start + 1;
    let number = 0;
    let next = 0;
    for (; end < limit && (next = text.charCodeAt(end)) >= ZERO && next <= NINE; end++) {
      number = (number * 10 + next - ZERO) | 0;
    }
    if (end === start + 1) {
      number = -1;
      while (end < limit && (next = text.charCodeAt(end)) < 128 && CLASSES[next] === IN_NAME) end++;
      if (end === start + 1 || next === DOT) return limit;
    } else if (end - start - 1 > MOST_DIGITS) return limit;
    this.starts[index] = start;
    this.ends[index] = end;
    this.numbers[index] = number;
    return end;
  }
}
