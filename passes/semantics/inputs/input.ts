// One input of a function: all that it finds in registers and memory, and that calls return to it.
// A value is drawn when either version first reads it, so an input is just the list of its draws.
import { ones } from "../machine/bits.ts";
import { Bytes } from "../machine/bytes.ts";
import { firm } from "../machine/cell.ts";
import type { Place } from "../machine/places.ts";
import type { Shape } from "./shapes.ts";

export interface Draw {
  /** A name, or an address in memory. */
  readonly from: string | bigint;
  readonly shape: Shape;
  value: bigint;
}

/** What AFTER finds in undefined bits. A number is the seed of random bits. */
export type Filling = "zeros" | "ones" | number;

type Supply = (shape: Shape, earlier: readonly Draw[]) => bigint;

export class Input {
  readonly draws: Draw[] = [];
  readonly filling: Filling;
  readonly #supply: Supply;
  readonly #homes = new Map<string, { readonly width: number; readonly bits: bigint }>();
  #memory: Bytes | undefined;
  #results: Map<string, bigint> | undefined;

  constructor(supply: Supply, filling: Filling) {
    this.#supply = supply;
    this.filling = filling;
  }

  /** Gives these values in order, and then zeros. */
  static of(values: readonly bigint[], filling: Filling): Input {
    return new Input(({ type }, { length }) => (values[length] ?? 0n) & ones(type.bits), filling);
  }

  register({ name, pieces }: Place, shape: Shape): bigint {
    let draw: Draw | undefined;
    let value = 0n;
    for (const { home, offset, width } of pieces) {
      let known = this.#homes.get(home);
      if (!known || known.width < width) {
        draw ??= this.#draw(name, shape);
        const fresh = pieces.length === 1 ? draw.value : (draw.value >> offset) & ones(width);
        known = { width, bits: known ? (fresh & ~ones(known.width)) | known.bits : fresh };
        this.#homes.set(home, known);
      }
      const part = known.width > width ? known.bits & ones(width) : known.bits;
      value = offset === 0n ? part : value | (part << offset);
    }
    if (draw) draw.value = value;
    return value;
  }

  memory(address: bigint, size: number, shape: Shape, toMemory?: (bits: bigint) => bigint): bigint {
    this.#memory ??= new Bytes();
    const known = this.#memory.read(address, size);
    if (known.present === ones(8 * size)) return known.bits;
    const draw = this.#draw(address, shape);
    const bits = ((toMemory?.(draw.value) ?? draw.value) & ~known.present) | known.bits;
    if (!toMemory) draw.value = bits;
    this.#memory.write(address, size, firm(bits));
    return bits;
  }

  /** What a call returns in one register. */
  result(name: string, shape: Shape): bigint {
    this.#results ??= new Map();
    if (!this.#results.has(name)) this.#results.set(name, this.#draw(name, shape).value);
    return this.#results.get(name)! & ones(shape.type.bits);
  }

  #draw(from: Draw["from"], shape: Shape): Draw {
    const draw = { from, shape, value: this.#supply(shape, this.draws) };
    this.draws.push(draw);
    return draw;
  }
}
