/** An immutable set of small numbers. It stores only the words between its first and last member. */
export class BitSet {
  readonly size: number;
  readonly #first: number;
  readonly #words: Int32Array;

  private constructor(first: number, words: Int32Array, size: number) {
    this.#first = first;
    this.#words = words;
    this.size = size;
  }

  static of(members: readonly number[]): BitSet {
    if (members.length === 0) return new BitSet(0, new Int32Array(0), 0);
    let first = members[0] >> 5;
    let last = first;
    for (const member of members) {
      first = Math.min(first, member >> 5);
      last = Math.max(last, member >> 5);
    }
    const words = new Int32Array(last - first + 1);
    for (const member of members) words[(member >> 5) - first] |= 1 << (member & 31);
    return new BitSet(
      first,
      words,
      words.reduce((sum, word) => sum + countBits(word), 0),
    );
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
    const end = Math.min(this.#first + this.#words.length, other.#first + other.#words.length);
    for (let word = Math.max(this.#first, other.#first); word < end; word++) {
      if (this.#words[word - this.#first] & other.#words[word - other.#first]) return true;
    }
    return false;
  }

  /** Equal for equal sets. */
  key(): string {
    return `${this.#first}:${this.#words.join()}`;
  }
}

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
