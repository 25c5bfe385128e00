// The state of one version of a function while it runs, and the record of what it has done.
import type { Type } from "../../target/types.ts";
import type { Partly } from "../hooks.ts";
import type { Input } from "../inputs/input.ts";
import { Noise } from "../inputs/noise.ts";
import type { Shape } from "../inputs/shapes.ts";
import { ones } from "./bits.ts";
import { Bytes, type Span } from "./bytes.ts";
import { type Cell, firm, joinPacked, mapPacked, type Packed } from "./cell.ts";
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
  /** It matters that it happens, whatever its operands. */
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
  /** Inexact operations give undefined results. */
  isRelaxed = false;
  steps = 0;
  writes: RegisterWrite[] = [];
  events: Event[] = [];
  stores: Store[] = [];
  /** Since the last event. */
  stored = new Map<bigint, Span>();
  #memory = new Bytes();
  #homes = new Map<string, { readonly width: number; readonly value: Packed }>();
  #junk: Noise | undefined;

  constructor(side: Side, layout: Layout) {
    this.isBefore = side === "before";
    this.layout = layout;
  }

  start(input: Input): void {
    this.input = input;
    this.steps = 0;
    this.#junk = undefined;
    this.writes = [];
    if (this.#homes.size > 0) this.#homes = new Map();
    if (this.events.length > 0) this.events = [];
    if (this.stores.length === 0) return;
    this.stores = [];
    this.stored = new Map();
    this.#memory = new Bytes();
  }

  /** What AFTER finds in undefined bits. */
  junk(width: number): bigint {
    const { filling } = this.input;
    if (typeof filling === "number") return (this.#junk ??= new Noise(filling)).bits(width);
    return filling === "ones" ? ones(width) : 0n;
  }

  setPartly(cell: Cell, { bits, free, tolerated = 0n }: Partly): void {
    if (this.isBefore) cell.setLoose(bits & cell.mask, (free | tolerated) & cell.mask);
    else cell.set(((bits & ~free) | (this.junk(cell.width) & free)) & cell.mask);
  }

  setPoison(cell: Cell): void {
    cell.setLoose(0n, cell.mask, this.isBefore);
  }

  /** The bits from `from` up to `to` are undefined. */
  padded(value: Packed, from: number, to: number): Packed {
    if (from >= to) return value;
    const padding = ones(to) ^ ones(from);
    return joinPacked(value, this.isBefore ? { bits: 0n, loose: padding, poison: 0n } : firm(this.junk(to) & padding));
  }

  readRegister(place: Place, shape: Shape): Packed {
    const homes = this.#homes;
    if (homes.size === 0) return firm(this.input.register(place, shape));
    let result = firm(0n);
    for (const { home, offset, width } of place.pieces) {
      const held = homes.get(home);
      const value = held
        ? this.padded(held.value, held.width, width)
        : firm(this.input.register(place, shape) >> offset);
      const part = mapPacked(value, (bits) => (bits & ones(width)) << offset);
      result = joinPacked(result, part);
    }
    return result;
  }

  writeRegister({ pieces }: Place, value: Packed): void {
    for (const { home, offset, width } of pieces) {
      const part = pieces.length === 1 ? value : mapPacked(value, (bits) => (bits >> offset) & ones(width));
      this.#homes.set(home, { width, value: part });
    }
  }

  addEvent(event: Omit<Event, "stored">): void {
    this.events.push({ ...event, stored: this.stored });
    this.stored = new Map();
  }

  /** The address in the cell, if `size` bytes there may be accessed. */
  checkedAddress(pointer: Cell, size: number, align: bigint, isStore: boolean): bigint {
    const address = pointer.bits;
    if (!pointer.isFirm) throw new Stop("undefined", "an access through an undefined address");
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
    return own.present === 0n ? firm(initial) : joinPacked(own, firm(initial & ~own.present));
  }

  store(site: Site, address: bigint, size: number, value: Packed): void {
    this.stores.push({ site, address, size });
    this.#memory.write(address, size, value, this.stored);
  }
}
