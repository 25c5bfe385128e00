import { Random } from "../../support/random.ts";
import { type Opcode, opcodesIn, type Spelled } from "../target/opcode-names.ts";

export class Dice extends Random {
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
    return BigInt.asIntN(bits, this.bits(bits));
  }
}
