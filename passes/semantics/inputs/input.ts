// One input of a function: all that it finds in registers and memory, where its objects lie, and what calls return.
// A value is drawn when either version first reads it, so an input is the list of the values drawn.
import { getOrAdd } from "../../../support/maps.ts";
import { ones } from "../machine/bits.ts";
import { Bytes, type Span } from "../machine/bytes.ts";
import { defined } from "../machine/packed.ts";
import { type Place, sharesBits } from "../machine/places.ts";
import type { Shape } from "./shapes.ts";

/** Memory has new contents in each epoch, which starts where another thread or a call may have written it. */
export type Source =
  | { readonly kind: "register"; readonly place: Place }
  | {
      readonly kind: "memory";
      readonly epoch: number;
      readonly address: bigint;
      readonly toMemory?: (bits: bigint) => bigint;
    }
  | { readonly kind: "named"; readonly name: string };

export interface Draw {
  readonly from: Source;
  readonly shape: Shape;
  value: bigint;
}

/** What AFTER finds in undefined bits. A number is the seed of random bits, and a map has a solver's choices, by term. */
export type UndefFill = "zeros" | "ones" | number | ReadonlyMap<number, bigint>;

/** An input, once it has been drawn. */
export type Drawn = Pick<Input, "draws" | "undefFill">;

type Supply = (shape: Shape, earlier: readonly Draw[], from: Source) => bigint;

export class Input {
  readonly draws: Draw[] = [];
  readonly undefFill: UndefFill;
  readonly #supply: Supply;
  readonly #units = new Map<string, { readonly width: number; readonly bits: bigint }>();
  /** Registers that are not cut into units, as none that overlaps them has been read. Most never are. */
  #wholes: { readonly place: Place; readonly value: bigint }[] | undefined = [];
  readonly #memories: Bytes[] = [];
  #named: Map<string, Draw> | undefined;

  constructor(supply: Supply, undefFill: UndefFill) {
    this.#supply = supply;
    this.undefFill = undefFill;
  }

  /** Gives these values in order, and then zeros. */
  static of(values: readonly bigint[], undefFill: UndefFill): Input {
    return new Input(({ type }, { length }) => (values[length] ?? 0n) & ones(type.bits), undefFill);
  }

  register(place: Place, shape: Shape): bigint {
    if (this.#wholes?.every((each) => !sharesBits(each.place, place))) {
      const draw = this.#draw({ kind: "register", place }, shape);
      this.#wholes.push({ place, value: draw.value });
      return draw.value;
    }
    for (const {
      place: { pieces },
      value,
    } of this.#wholes ?? [])
      for (const { unit, offset, width } of pieces)
        this.#units.set(unit, { width, bits: (value >> offset) & ones(width) });
    this.#wholes = undefined;
    return this.#fromUnits(place, shape);
  }

  #fromUnits(place: Place, shape: Shape): bigint {
    const { pieces } = place;
    let draw: Draw | undefined;
    let value = 0n;
    for (const { unit, offset, width } of pieces) {
      let known = this.#units.get(unit);
      if (!known || known.width < width) {
        draw ??= this.#draw({ kind: "register", place }, shape);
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

  memory(epoch: number, address: bigint, size: number, shape: Shape, toMemory?: (bits: bigint) => bigint): bigint {
    const memory = (this.#memories[epoch] ??= new Bytes());
    const known = memory.read(address, size);
    if (known.present === ones(8 * size)) return known.bits;
    const draw = this.#draw({ kind: "memory", epoch, address, toMemory }, shape);
    const bits = ((toMemory?.(draw.value) ?? draw.value) & ~known.present) | known.bits;
    if (!toMemory) draw.value = bits;
    memory.write(address, size, defined(bits));
    return bits;
  }

  /** What has been drawn of the line at that address. */
  knownLine(epoch: number, address: bigint): Span | undefined {
    return this.#memories[epoch]?.lines.get(address);
  }

  named(name: string, shape: Shape): Draw {
    return getOrAdd((this.#named ??= new Map<string, Draw>()), name, () => this.#draw({ kind: "named", name }, shape));
  }

  #draw(from: Source, shape: Shape): Draw {
    const draw = { from, shape, value: this.#supply(shape, this.draws, from) };
    this.draws.push(draw);
    return draw;
  }
}
