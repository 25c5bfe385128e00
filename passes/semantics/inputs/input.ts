// One input of a function: all that it finds in registers and memory, and that calls return to it.
// A value is drawn when either version first reads it, so an input is the list of the values drawn.
import { getOrAdd } from "../../../support/maps.ts";
import { ones } from "../machine/bits.ts";
import { Bytes } from "../machine/bytes.ts";
import { defined } from "../machine/cell.ts";
import type { Place } from "../machine/places.ts";
import type { Shape } from "./shapes.ts";

export interface Draw {
  /** A name, or an address in memory. */
  readonly from: string | bigint;
  readonly shape: Shape;
  value: bigint;
}

/** What AFTER finds in undefined bits. A number is the seed of random bits. */
export type UndefFill = "zeros" | "ones" | number;

type Supply = (shape: Shape, earlier: readonly Draw[]) => bigint;

export class Input {
  readonly draws: Draw[] = [];
  readonly undefFill: UndefFill;
  readonly #supply: Supply;
  readonly #units = new Map<string, { readonly width: number; readonly bits: bigint }>();
  #memory: Bytes | undefined;
  #results: Map<string, bigint> | undefined;

  constructor(supply: Supply, undefFill: UndefFill) {
    this.#supply = supply;
    this.undefFill = undefFill;
  }

  /** Gives these values in order, and then zeros. */
  static of(values: readonly bigint[], undefFill: UndefFill): Input {
    return new Input(({ type }, { length }) => (values[length] ?? 0n) & ones(type.bits), undefFill);
  }

  register({ name, pieces }: Place, shape: Shape): bigint {
    let draw: Draw | undefined;
    let value = 0n;
    for (const { unit, offset, width } of pieces) {
      let known = this.#units.get(unit);
      if (!known || known.width < width) {
        draw ??= this.#draw(name, shape);
        const fresh = pieces.length === 1 ? draw.value : (draw.value >> offset) & ones(width);
        known = { width, bits: known ? (fresh & ~ones(known.width)) | known.bits : fresh };
        this.#units.set(unit, known);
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
    this.#memory.write(address, size, defined(bits));
    return bits;
  }

  /** What a call returns in one register. */
  result(name: string, shape: Shape): bigint {
    this.#results ??= new Map();
    return getOrAdd(this.#results, name, () => this.#draw(name, shape).value) & ones(shape.type.bits);
  }

  #draw(from: Draw["from"], shape: Shape): Draw {
    const draw = { from, shape, value: this.#supply(shape, this.draws) };
    this.draws.push(draw);
    return draw;
  }
}
