/** An immutable set of small numbers. It stores only the words between its first and last member. */
export class BitSet {
  readonly size: number;
  readonly #first: number;
  readonly #words: readonly number[];

  private constructor(first: number, words: readonly number[], size: number) {
    this.#first = first;
    this.#words = words;
    this.size = size;
  }

  static of(members: readonly number[]): BitSet {
    if (members.length === 0) return new BitSet(0, [], 0);
    let first = members[0] >> 5;
    let last = first;
    for (let at = 1; at < members.length; at++) {
      first = Math.min(first, members[at] >> 5);
      last = Math.max(last, members[at] >> 5);
    }
    const words = new Array<number>(last - first + 1).fill(0);
    let size = 0;
    for (let at = 0; at < members.length; at++) {
      const word = (members[at] >> 5) - first;
      const bit = 1 << (members[at] & 31);
      if (!(words[word] & bit)) size++;
      words[word] |= bit;
    }
    return new BitSet(first, words, size);
  }

  /** Absent if it is empty. */
  get least(): number | undefined {
    return this.size === 0 ? undefined : 32 * this.#first + 31 - Math.clz32(this.#words[0] & -this.#words[0]);
  }

  has(member: number): boolean {
    const index = (member >> 5) - this.#first;
    return index >= 0 && index < this.#words.length && ((this.#words[index] >>> (member & 31)) & 1) === 1;
  }

  includes(other: BitSet): boolean {
    const ours = this.#words;
    const theirs = other.#words;
    const shift = other.#first - this.#first;
    if (other.size > this.size || shift < 0 || shift + theirs.length > ours.length) return other.size === 0;
    for (let word = 0; word < theirs.length; word++) if (theirs[word] & ~ours[word + shift]) return false;
    return true;
  }

  overlaps(other: BitSet): boolean {
    const ours = this.#words;
    const theirs = other.#words;
    const shift = other.#first - this.#first;
    for (let word = shift < 0 ? -shift : 0; word < theirs.length && word + shift < ours.length; word++) {
      if (theirs[word] & ours[word + shift]) return true;
    }
    return false;
  }

  /** Equal for equal sets. */
  key(): string {
    return `${this.#first}:${this.#words.join()}`;
  }
}
