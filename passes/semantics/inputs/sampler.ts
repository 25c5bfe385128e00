// Draws values that are likely to tell two functions apart.
import { ones, topBit } from "../machine/bits.ts";
import { formatOfWidth } from "../opcodes/soft-float.ts";
import { sampleFloat } from "./floats.ts";
import type { Hints } from "./hints.ts";
import { type Draw, type Filling, Input } from "./input.ts";
import { Noise } from "./noise.ts";
import type { Shape } from "./shapes.ts";

const KINDS = ["edge", "edge", "random", "random", "small", "magnitude", "run", "constant", "echo", "echo"] as const;
type Kind = (typeof KINDS)[number];

/** How many earlier lanes an echo chooses from. */
const ECHO_REACH = 64;

export class Sampler {
  readonly #noise: Noise;
  readonly #hints: Hints;
  /** What one input draws from. Leaving kinds out makes it likely that several edges meet. */
  #kinds: readonly Kind[] = KINDS;
  #earlier: bigint[] = [];
  #lastAddress: bigint | undefined;

  constructor(seed: number, hints: Hints) {
    this.#noise = new Noise(seed);
    this.#hints = hints;
  }

  fresh(): Input {
    const noise = this.#noise;
    this.#kinds = noise.chance(40) ? KINDS : [noise.pick(KINDS), noise.pick(KINDS)];
    this.#earlier = [];
    this.#lastAddress = undefined;
    return new Input((shape) => this.#value(shape), this.#filling());
  }

  /** The used bits of all draws together spell `number`. */
  numbered(number: number): Input {
    let rest = number;
    const next = ({ used }: Shape): bigint => {
      const digit = rest % 2 ** used;
      rest = Math.floor(rest / 2 ** used);
      return BigInt(digit);
    };
    return new Input((shape) => this.#lanes(shape, () => next(shape)), this.#filling());
  }

  /** An earlier input, with one lane moved so that the two sides of a comparison may meet. */
  nudged(draws: readonly Draw[], left: bigint, right: bigint): Input {
    const noise = this.#noise;
    const values = draws.map(({ value }) => value);
    const index = noise.below(draws.length);
    const { element, count } = draws[index].shape.type;
    const shift = BigInt(element.bits * noise.below(count));
    const lane = (values[index] >> shift) & ones(element.bits);
    const moved = noise.pick([lane + left - right, lane + right - left, lane ^ left ^ right]) + this.#jitter();
    values[index] ^= ((lane ^ moved) & ones(element.bits)) << shift;
    const supply = (shape: Shape, { length }: readonly Draw[]): bigint =>
      length < values.length ? values[length] & ones(shape.type.bits) : this.#value(shape);
    return new Input(supply, this.#filling());
  }

  pick<Item>(items: readonly Item[]): Item {
    return this.#noise.pick(items);
  }

  #filling(): Filling {
    const noise = this.#noise;
    return noise.chance(70) ? noise.word() : noise.chance(70) ? "ones" : "zeros";
  }

  #jitter(): bigint {
    return this.#noise.chance(60) ? 0n : this.#noise.chance(50) ? 1n : -1n;
  }

  #value(shape: Shape): bigint {
    return this.#lanes(shape, () => this.#lane(shape));
  }

  /** `usedBits` gives the part of each lane that is read. */
  #lanes({ type, used, extension }: Shape, usedBits: () => bigint): bigint {
    const width = type.element.bits;
    let value = 0n;
    for (let index = 0; index < type.count; index++) {
      const low = used === 0 ? 0n : usedBits() & ones(used);
      const lane = used < width ? this.#extended(low, used, width, extension) : low;
      value = index === 0 ? lane : value | (lane << BigInt(index * width));
    }
    return value;
  }

  #extended(low: bigint, from: number, to: number, promised?: Shape["extension"]): bigint {
    const noise = this.#noise;
    const how = promised ?? (noise.chance(60) ? "random" : noise.chance(50) ? "zero" : "sign");
    if (how === "random") return low | (noise.bits(to - from) << BigInt(from));
    return how === "zero" ? low : BigInt.asIntN(from, low) & ones(to);
  }

  #lane({ used, role }: Shape): bigint {
    const noise = this.#noise;
    const { widths, usesFloats } = this.#hints;
    if (role === "address" && noise.chance(95)) return this.#address(used);
    if (role === "count" && noise.chance(85)) return this.#count();
    if (role === "countTop" && noise.chance(90)) return 0n;
    const wantsFloat = usesFloats && noise.chance(role === "float" ? 70 : 15);
    // It may be cut into narrower values, or be part of a wider one.
    const width = widths.length > 0 && noise.chance(30) ? noise.pick(widths) : used;
    if (width > used) return this.#scalar(width, wantsFloat) >> BigInt(noise.chance(50) ? 0 : width - used);
    let value = this.#scalar(width, wantsFloat);
    if (width === used) return value;
    if (width < 8 || noise.chance(40)) return this.#extended(value, width, used);
    for (let at = width; at < used; at += width) value |= this.#scalar(width, wantsFloat) << BigInt(at);
    return value;
  }

  /** Mostly well aligned and far from any other, but at times next to the last one. */
  #address(width: number): bigint {
    const noise = this.#noise;
    const last = this.#lastAddress;
    if (last !== undefined && noise.chance(10)) return last + BigInt(noise.pick([0, 0, 1, 4, 16, 32]));
    const align = BigInt(noise.chance(85) ? 8 : noise.below(8));
    const value = noise.chance(85) ? noise.bits(width) : this.#integer(width) & ones(width);
    return (this.#lastAddress = (value >> align) << align);
  }

  #count(): bigint {
    const noise = this.#noise;
    const limit = noise.chance(25) ? 4 : noise.pick([16, ...this.#hints.widths]);
    return BigInt(noise.chance(75) ? noise.below(limit) : noise.pick([0, 1, limit >> 1, limit - 1, limit]));
  }

  #scalar(width: number, wantsFloat: boolean): bigint {
    const format = wantsFloat && !this.#noise.chance(this.#earlier.length > 0 ? 15 : 0) && formatOfWidth(width);
    const value = (format ? sampleFloat(this.#noise, format) : this.#integer(width, wantsFloat)) & ones(width);
    if (this.#earlier.length < ECHO_REACH) this.#earlier.push(value);
    return value;
  }

  #integer(width: number, prefersEcho = false): bigint {
    const noise = this.#noise;
    switch (prefersEcho ? "echo" : noise.pick(this.#kinds)) {
      case "edge": {
        const edge = noise.chance(55) ? 0n : topBit(width);
        return edge + noise.pick([0n, 0n, 0n, -1n, -1n, -1n, 1n, 1n, -2n, 2n]);
      }
      case "small":
        return BigInt(noise.below(2 * width + 2) * (noise.chance(25) ? -1 : 1));
      case "magnitude": {
        const value = noise.bits(1 + noise.below(width));
        return noise.chance(60) ? value : noise.chance(50) ? -value : value << BigInt(noise.below(width));
      }
      case "run": {
        const run = (noise.chance(60) ? 1n : ones(1 + noise.below(width))) << BigInt(noise.below(width));
        return (noise.chance(75) ? run : -run) + this.#jitter();
      }
      case "constant":
        return this.#near(this.#hints.constants, width);
      case "echo":
        return this.#near(this.#earlier, width);
      default:
        return noise.bits(width);
    }
  }

  #near(values: readonly bigint[], width: number): bigint {
    const noise = this.#noise;
    if (values.length === 0) return noise.bits(width);
    const value = noise.pick(values);
    if (noise.chance(65)) return value + this.#jitter();
    const other = noise.pick(values);
    const oneBitOff = value ^ (1n << BigInt(noise.below(width)));
    return noise.pick([-value, ~value, value ^ topBit(width), oneBitOff, value + other, value - other, value ^ other]);
  }
}
