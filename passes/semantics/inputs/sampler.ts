// Draws values that are likely to tell two functions apart.

import { Random } from "../../../support/random.ts";
import { ones, topBit } from "../machine/bits.ts";
import { formatOfWidth } from "../opcodes/soft-float.ts";
import type { Term } from "../terms/term.ts";
import { sampleFloat, sampleTie, sampleUnit } from "./floats.ts";
import type { Hints } from "./hints.ts";
import { type Draw, type Drawn, Input, type UndefFill } from "./input.ts";
import type { Shape } from "./shapes.ts";

const KINDS = ["edge", "edge", "random", "random", "small", "magnitude", "run", "constant", "echo", "echo"] as const;
type Kind = (typeof KINDS)[number];

/** An `echo` is a value at or near an earlier lane of the same input. This many lanes are remembered. */
const ECHO_REACH = 64;

/** One input in this many is an earlier one, nudged towards a comparison's edge. */
const NUDGE_PERIOD = 4;

/** For code that really runs. */
export interface Demands {
  /** Gives a value, or the shape of one to draw. */
  readonly choose?: (shape: Shape) => bigint | Shape;
  /** Undefined bits are never all alike. */
  readonly hasJunk?: boolean;
}

export class Sampler {
  readonly #random: Random;
  readonly #hints: Hints;
  readonly #demands: Demands;
  #drawn = 0;
  /** The kinds of value in the current input. With few kinds, several edge cases are likely to coincide. */
  #kinds: readonly Kind[] = KINDS;
  /** Each float of the current input is a zero or a one, of either sign, so that terms cancel. */
  #hasUnits = false;
  #earlier: bigint[] = [];
  #lastAddress: bigint | undefined;
  #draws: readonly Draw[] = [];

  constructor(seed: number, hints: Hints, demands: Demands = {}) {
    this.#demands = demands;
    this.#random = new Random(seed);
    this.#hints = hints;
  }

  /** `comparisons` hold their values from the run on `last`. */
  next(last: Drawn | undefined, comparisons: readonly (readonly [Term, Term])[]): Input {
    const nudges = ++this.#drawn % NUDGE_PERIOD === NUDGE_PERIOD - 1 && comparisons.length > 0;
    return nudges && last?.draws.length ? this.#nudged(last.draws, comparisons) : this.#fresh();
  }

  #fresh(): Input {
    const random = this.#random;
    this.#kinds = random.chance(40) ? KINDS : [random.pick(KINDS), random.pick(KINDS)];
    this.#hasUnits = this.#hints.usesFloats && random.chance(15);
    this.#earlier = [];
    this.#lastAddress = undefined;
    const input: Input = new Input((shape) => this.#value(shape), this.#undefFill());
    this.#draws = input.draws;
    return input;
  }

  /** The nth input of an exhaustive search: the used bits of all its values, concatenated, are `number`. */
  numbered(number: number): Input {
    let rest = number;
    const next = ({ used }: Shape): bigint => {
      const digit = rest % 2 ** used;
      rest = Math.floor(rest / 2 ** used);
      return BigInt(digit);
    };
    return new Input((shape) => this.#lanes(shape, () => next(shape)), this.#undefFill());
  }

  /** An earlier input, with one lane changed to try to make the two sides of a comparison equal. */
  #nudged(draws: readonly Draw[], comparisons: readonly (readonly [Term, Term])[]): Input {
    const random = this.#random;
    const [{ value: left }, { value: right }] = random.pick(comparisons);
    const values = draws.map(({ value }) => value);
    const index = random.below(draws.length);
    const { element, count } = draws[index].shape.type;
    const shift = BigInt(element.bits * random.below(count));
    const lane = (values[index] >> shift) & ones(element.bits);
    const moved = random.pick([lane + left - right, lane + right - left, lane ^ left ^ right]) + this.#jitter();
    values[index] ^= ((lane ^ moved) & ones(element.bits)) << shift;
    const supply = (shape: Shape, { length }: readonly Draw[]): bigint =>
      length < values.length ? values[length] & ones(shape.type.bits) : this.#value(shape);
    return new Input(supply, this.#undefFill());
  }

  #undefFill(): UndefFill {
    const random = this.#random;
    return this.#demands.hasJunk || random.chance(70) ? random.next() : random.chance(70) ? "ones" : "zeros";
  }

  #jitter(): bigint {
    return this.#random.chance(60) ? 0n : this.#random.chance(50) ? 1n : -1n;
  }

  #value(given: Shape): bigint {
    const shape = this.#demands.choose?.(given) ?? given;
    return typeof shape === "bigint" ? shape : this.#lanes(shape, () => this.#lane(shape));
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
    const random = this.#random;
    const how = promised ?? (random.chance(60) ? "random" : random.chance(50) ? "zero" : "sign");
    if (how === "random") return low | (random.bits(to - from) << BigInt(from));
    return how === "zero" ? low : BigInt.asIntN(from, low) & ones(to);
  }

  #lane({ used, role }: Shape): bigint {
    const random = this.#random;
    const { widths, usesFloats } = this.#hints;
    if (role === "weak" && random.chance(25)) return 0n;
    if (role === "weak" || role === "object") return random.chance(80) ? random.bits(used) : this.#integer(used);
    if (role === "rounded" && random.chance(50)) return sampleTie(random, used);
    if (role === "address" && random.chance(95)) return this.#address(used);
    if (role === "boolean" && random.chance(75)) return random.bits(1);
    if (role === "count" && random.chance(85)) return this.#count();
    if (role === "countTop" && random.chance(90)) return 0n;
    const format = this.#hasUnits && role === "float" && formatOfWidth(used, this.#hints.usesBfloats);
    if (format) return sampleUnit(random, format);
    const wantsFloat = usesFloats && random.chance(role === "float" ? 70 : 15);
    // It may be cut into narrower values, or be part of a wider one.
    const width = widths.length > 0 && random.chance(30) ? random.pick(widths) : used;
    if (width > used) return this.#scalar(width, wantsFloat) >> BigInt(random.chance(50) ? 0 : width - used);
    let value = this.#scalar(width, wantsFloat);
    if (width === used) return value;
    if (width < 8 || random.chance(40)) return this.#extended(value, width, used);
    for (let at = width; at < used; at += width) value |= this.#scalar(width, wantsFloat) << BigInt(at);
    return value;
  }

  /** Mostly well aligned and far from any other, but at times next to the last one or to an object. */
  #address(width: number): bigint {
    const random = this.#random;
    const objects = this.#draws.filter(({ shape }) => shape.role === "object");
    if (objects.length > 0 && random.chance(12))
      return random.pick(objects).value + random.pick([0n, 0n, ...this.#hints.constants.slice(0, 2)]);
    const last = this.#lastAddress;
    if (last !== undefined && random.chance(10)) return last + BigInt(random.pick([0, 0, 1, 4, 16, 32]));
    const align = BigInt(random.chance(85) ? 8 : random.below(8));
    const value = random.chance(85) ? random.bits(width) : this.#integer(width) & ones(width);
    return (this.#lastAddress = (value >> align) << align);
  }

  #count(): bigint {
    const random = this.#random;
    const limit = random.chance(25) ? 4 : random.pick([16, ...this.#hints.widths]);
    return BigInt(random.chance(75) ? random.below(limit) : random.pick([0, 1, limit >> 1, limit - 1, limit]));
  }

  #scalar(width: number, wantsFloat: boolean): bigint {
    const isBfloat = this.#hints.usesBfloats && width === 16 && this.#random.chance(75);
    const format =
      wantsFloat && !this.#random.chance(this.#earlier.length > 0 ? 15 : 0) && formatOfWidth(width, isBfloat);
    const value = (format ? sampleFloat(this.#random, format) : this.#integer(width, wantsFloat)) & ones(width);
    if (this.#earlier.length < ECHO_REACH) this.#earlier.push(value);
    return value;
  }

  #integer(width: number, prefersEcho = false): bigint {
    const random = this.#random;
    switch (prefersEcho ? "echo" : random.pick(this.#kinds)) {
      case "edge": {
        const edge = random.chance(55) ? 0n : topBit(width);
        return edge + random.pick([0n, 0n, 0n, -1n, -1n, -1n, 1n, 1n, -2n, 2n]);
      }
      case "small":
        return BigInt(random.below(2 * width + 2) * (random.chance(25) ? -1 : 1));
      case "magnitude": {
        const value = random.bits(1 + random.below(width));
        return random.chance(60) ? value : random.chance(50) ? -value : value << BigInt(random.below(width));
      }
      case "run": {
        const run = (random.chance(60) ? 1n : ones(1 + random.below(width))) << BigInt(random.below(width));
        return (random.chance(75) ? run : -run) + this.#jitter();
      }
      case "constant":
        return this.#near(this.#hints.constants, width);
      case "echo":
        return this.#near(this.#earlier, width);
      default:
        return random.bits(width);
    }
  }

  #near(values: readonly bigint[], width: number): bigint {
    const random = this.#random;
    if (values.length === 0) return random.bits(width);
    const value = random.pick(values);
    if (random.chance(65)) return value + this.#jitter();
    const other = random.pick(values);
    const oneBitOff = value ^ (1n << BigInt(random.below(width)));
    return random.pick([-value, ~value, value ^ topBit(width), oneBitOff, value + other, value - other, value ^ other]);
  }
}
