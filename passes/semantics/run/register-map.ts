// Where the bits of each physical register lie while the code is paused.
import type { MachineFunction } from "../../mir/function.ts";
import { alignTo } from "../../mir/ir/data-layout.ts";
import { type Place, placeOf } from "../machine/places.ts";
import { REGISTERS, STATE } from "./address-space.ts";
import { type Harness, type MappedRegister, NotRunError } from "./hooks.ts";

/** Bytes that hold a value's bits from `shift` on, in the target's byte order. */
export interface Slice {
  readonly address: number;
  readonly bytes: number;
  readonly shift: number;
}

interface Slot extends MappedRegister {
  readonly offset: number;
}

export class RegisterMap {
  readonly slots: readonly Slot[];
  /** Of all the slots. */
  readonly bytes: number;
  readonly #isLittle: boolean;
  readonly #slices = new WeakMap<Place, readonly Slice[]>();
  /** By register unit: its slot, and its first bit and width there. */
  readonly #units = new Map<string, { slot: Slot; start: number; width: number }>();

  constructor({ registers }: Harness, fn: MachineFunction) {
    let end = REGISTERS;
    this.slots = registers.map((each) => ({
      ...each,
      offset: (end = alignTo(end, each.bytes) + each.bytes) - each.bytes,
    }));
    this.bytes = end - REGISTERS;
    this.#isLittle = !fn.dataLayout.isBigEndian;
    for (const slot of this.slots) {
      if (!slot.name || !fn.description.register(slot.name)) continue;
      for (const { unit, offset, width } of placeOf(fn, fn.physical(slot.name), 8 * slot.bytes).pieces)
        this.#units.set(unit, { slot, start: Number(offset), width });
    }
  }

  has({ pieces }: Place): boolean {
    return pieces.every(({ unit, width }) => width <= (this.#units.get(unit)?.width ?? 0));
  }

  isNanBoxed({ pieces }: Place): boolean {
    return this.#units.get(pieces[0].unit)?.slot.isNanBoxed === true;
  }

  slicesOf(place: Place): readonly Slice[] {
    return this.#slices.get(place) ?? this.#slices.set(place, this.#cut(place)).get(place)!;
  }

  /** A NaN-boxed register is taken whole. */
  #cut(place: Place): Slice[] {
    if (!this.has(place))
      throw new NotRunError(`it uses ${place.name}, which is not among the registers that can be set and compared`);
    const runs: { slot: Slot; start: number; width: number; shift: number }[] = [];
    for (const { unit, offset, width } of place.pieces) {
      const [{ slot, start }, last] = [this.#units.get(unit)!, runs.at(-1)];
      if (last?.slot === slot && last.start + last.width === start) last.width += width;
      else runs.push({ slot, start, width: slot.isNanBoxed ? 8 * slot.bytes : width, shift: Number(offset) });
    }
    return runs.map(({ slot, start, width, shift }) => {
      const bytes = Math.ceil(width / 8);
      const within = this.#isLittle ? start / 8 : slot.bytes - start / 8 - bytes;
      return { address: STATE + slot.offset + within, bytes, shift };
    });
  }
}
