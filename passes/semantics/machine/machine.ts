// The state of one version of a function while it runs, and the record of what it has done.

import { Random } from "../../../support/random.ts";
import type { Type } from "../../target/types.ts";
import type { PartlyUndef } from "../hooks.ts";
import type { Input } from "../inputs/input.ts";
import type { Shape } from "../inputs/shapes.ts";
import { ones } from "./bits.ts";
import { Bytes, type Span } from "./bytes.ts";
import { type Cell, defined, joinPacked, mapPacked, type Packed } from "./cell.ts";
import type { Layout } from "./layout.ts";
import type { Place } from "./places.ts";
import type { Site } from "./program.ts";
import { Stop } from "./stop.ts";

export type Side = "before" | "after";

export interface RegisterWrite {
  readonly site: Site;
  readonly place: Place;
  readonly type: Type;
  readonly value: Packed;
}

/** A call, a trap or another instruction that the outside world sees. */
export interface Event {
  readonly site: Site;
  /** As in "a call of @f". */
  readonly name: string;
  /** Whether the event is observable by itself, whatever its operands are. */
  readonly isEffect: boolean;
  readonly operands: readonly { readonly label: string; readonly type: Type }[];
  readonly values: readonly Packed[];
  /** The lines of memory that have changed since the last event. */
  readonly stored: ReadonlyMap<bigint, Span>;
}

interface Store {
  readonly site: Site;
  readonly address: bigint;
  readonly size: number;
}

export class Machine {
  readonly isBefore: boolean;
  readonly layout: Layout;
  input!: Input;
  /** If set, operations that may be rounded in other ways give poison, and so allow any result. */
  isRelaxed = false;
  steps = 0;
  writes: RegisterWrite[] = [];
  events: Event[] = [];
  stores: Store[] = [];
  /** Since the last event. */
  stored = new Map<bigint, Span>();
  #memory = new Bytes();
  #units = new Map<string, { readonly width: number; readonly value: Packed }>();
  #fillUndef: Random | undefined;

  constructor(side: Side, layout: Layout) {
    this.isBefore = side === "before";
    this.layout = layout;
  }

  start(input: Input): void {
    this.input = input;
    this.steps = 0;
    this.#fillUndef = undefined;
    this.writes = [];
    if (this.#units.size > 0) this.#units = new Map();
    if (this.events.length > 0) this.events = [];
    if (this.stores.length === 0) return;
    this.stores = [];
    this.stored = new Map();
    this.#memory = new Bytes();
  }

  /** What AFTER finds in undefined bits. */
  fillUndef(width: number): bigint {
    const { undefFill } = this.input;
    if (typeof undefFill === "number") return (this.#fillUndef ??= new Random(undefFill)).bits(width);
    return undefFill === "ones" ? ones(width) : 0n;
  }

  setPartlyUndef(cell: Cell, { bits, undef, tolerated = 0n }: PartlyUndef): void {
    if (this.isBefore) cell.setUndef(bits & cell.mask, (undef | tolerated) & cell.mask);
    else cell.set(((bits & ~undef) | (this.fillUndef(cell.width) & undef)) & cell.mask);
  }

  setPoison(cell: Cell): void {
    cell.setUndef(0n, cell.mask, this.isBefore);
  }

  /** Extends a value of `from` bits to `to` bits with undefined ones. */
  padded(value: Packed, from: number, to: number): Packed {
    if (from >= to) return value;
    const padding = ones(to) ^ ones(from);
    if (this.isBefore) return joinPacked(value, { bits: 0n, undefBits: padding, poison: 0n });
    return joinPacked(value, defined(this.fillUndef(to) & padding));
  }

  readRegister(place: Place, shape: Shape): Packed {
    const units = this.#units;
    if (units.size === 0) return defined(this.input.register(place, shape));
    let result = defined(0n);
    for (const { unit, offset, width } of place.pieces) {
      const held = units.get(unit);
      const value = held
        ? this.padded(held.value, held.width, width)
        : defined(this.input.register(place, shape) >> offset);
      const part = mapPacked(value, (bits) => (bits & ones(width)) << offset);
      result = joinPacked(result, part);
    }
    return result;
  }

  writeRegister({ pieces }: Place, value: Packed): void {
    for (const { unit, offset, width } of pieces) {
      const part = pieces.length === 1 ? value : mapPacked(value, (bits) => (bits >> offset) & ones(width));
      this.#units.set(unit, { width, value: part });
    }
  }

  addEvent(event: Omit<Event, "stored">): void {
    this.events.push({ ...event, stored: this.stored });
    this.stored = new Map();
  }

  /** The address in the cell, if `size` bytes there may be accessed. */
  checkedAddress(pointer: Cell, size: number, align: bigint, isStore: boolean): bigint {
    const address = pointer.bits;
    if (!pointer.isDefined) throw new Stop("undefined", "an access through an undefined address");
    if ((address & (align - 1n)) !== 0n) throw new Stop("undefined", "an access with less than its stated alignment");
    // No object holds the last address, but a widened load may reach it.
    const end = address + BigInt(this.isBefore ? size : size - 1);
    if (end > pointer.mask || !this.layout.allows(address, size, isStore)) {
      throw new Stop("undefined", "an access outside any object");
    }
    return address;
  }

  /** `toMemory` lays out a value of that shape, if one has to be drawn. */
  load(address: bigint, size: number, shape: Shape, toMemory?: (bits: bigint) => bigint): Packed {
    const own = (this.layout.isConstant(address) ? this.layout.constants : this.#memory).read(address, size);
    if (own.present === ones(8 * size)) return own;
    const initial = this.input.memory(address, size, shape, toMemory);
    return own.present === 0n ? defined(initial) : joinPacked(own, defined(initial & ~own.present));
  }

  store(site: Site, address: bigint, size: number, value: Packed): void {
    this.stores.push({ site, address, size });
    this.#memory.write(address, size, value, this.stored);
  }
}
