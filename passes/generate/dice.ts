import { type Opcode, opcodesIn, type Spelled } from "../target/opcode-names.ts";

/** Seeded choices. The sequence is a function of the seed alone, on every platform. */
export class Dice {
  #state: number;

  constructor(seed: number) {
    this.#state = seed >>> 0;
  }

  /** From 0 to `limit` - 1. */
  below(limit: number): number {
    // A Weyl sequence, scrambled so that neighbouring seeds share nothing.
    this.#state = (this.#state + 0x9e3779b9) >>> 0;
    let mixed = Math.imul(this.#state ^ (this.#state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return Math.floor((((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32) * limit);
  }

  chance(percent: number): boolean {
    return this.below(100) < percent;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }

  word(words: string): string {
    return this.pick(words.split(" "));
  }

  opcode<List extends string>(list: Spelled<List>): Opcode {
    return this.pick(opcodesIn<string>(list));
  }

  /** A signed value, often at an edge of its range. */
  integer(bits: number): bigint {
    const top = 1n << BigInt(bits - 1);
    if (this.chance(40)) return BigInt.asIntN(bits, this.pick([0n, 1n, -1n, top, top - 1n, BigInt(this.below(256))]));
    let value = 0n;
    for (let filled = 0; filled < bits; filled += 16) value = (value << 16n) | BigInt(this.below(2 ** 16));
    return BigInt.asIntN(bits, value);
  }
}
