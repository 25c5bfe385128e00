// The state of one version of a function in one run, and the record of what it has done.
import { Random } from "../../../support/random.ts";
import type { Type } from "../../target/types.ts";
import type { Input } from "../inputs/input.ts";
import type { Shape } from "../inputs/shapes.ts";
import type { Term } from "../terms/term.ts";
import { ones } from "./bits.ts";
import type { EventKind } from "./events.ts";
import type { Layout } from "./layout.ts";
import { FIRST_SECTION, Memory, type Section, type Snapshot, sectionAfter } from "./memory.ts";
import { defined, joinPacked, mapPacked, type Packed } from "./packed.ts";
import type { Place } from "./places.ts";
import type { CodeBlock, Site } from "./program.ts";

export interface RegisterWrite<Bits = Packed> {
  readonly site: Site;
  readonly place: Place;
  readonly type: Type;
  readonly value: Bits;
}

export interface Event {
  readonly site: Site;
  readonly kind: EventKind;
  readonly values: readonly Packed[];
  /** If it releases. */
  readonly memory: Snapshot | undefined;
}

/** Hears of each step that shows outside the function, in order. */
export interface Watcher {
  onBlock(code: CodeBlock): void;
  onWrite(write: RegisterWrite, isResult: boolean): void;
  onEvent(event: Event): void;
}

export class Machine {
  readonly input: Input;
  readonly layout: Layout;
  readonly writes: RegisterWrite[] = [];
  readonly events: Event[] = [];
  readonly memory: Memory;
  /** The run of BEFORE, if this is AFTER. */
  readonly leader: Machine | undefined;
  /** Whether other code may change memory at an event. */
  readonly #othersRun: (site: Site) => boolean;
  watcher: Watcher | undefined;
  steps = 0;
  section: Section = FIRST_SECTION;
  /** Its masks may allow more than it can give. */
  isOverstated = false;
  readonly #units = new Map<string, { readonly width: number; readonly value: Packed }>();
  #junk: Random | undefined;

  constructor(input: Input, layout: Layout, leader: Machine | undefined, othersRun: (site: Site) => boolean) {
    this.input = input;
    this.layout = layout;
    this.leader = leader;
    this.#othersRun = othersRun;
    this.memory = new Memory(input, layout);
  }

  /** What AFTER finds in undefined bits. */
  fill(width: number, variable?: Term): bigint {
    const { undefFill } = this.input;
    if (typeof undefFill === "number") return (this.#junk ??= new Random(undefFill)).bits(width);
    if (typeof undefFill === "object") return (variable && undefFill.get(variable.id)) ?? 0n;
    return undefFill === "ones" ? ones(width) : 0n;
  }

  /** Extends a value of `from` bits to `to` bits with undefined ones. */
  #padded(value: Packed, from: number, to: number): Packed {
    if (from >= to) return value;
    const padding = ones(to) ^ ones(from);
    return joinPacked(value, this.leader ? defined(this.fill(to) & padding) : { bits: 0n, undef: padding, poison: 0n });
  }

  readRegister(place: Place, shape: Shape): Packed {
    const units = this.#units;
    if (units.size === 0) return defined(this.input.register(place, shape));
    let result = defined(0n);
    for (const { unit, offset, width } of place.pieces) {
      const held = units.get(unit);
      const value = held
        ? this.#padded(held.value, held.width, width)
        : defined(this.input.register(place, shape) >> offset);
      result = joinPacked(
        result,
        mapPacked(value, (bits) => (bits & ones(width)) << offset),
      );
    }
    return result;
  }

  writeRegister({ pieces }: Place, value: Packed): void {
    for (const { unit, offset, width } of pieces) {
      const part = pieces.length === 1 ? value : mapPacked(value, (bits) => (bits >> offset) & ones(width));
      this.#units.set(unit, { width, value: part });
    }
  }

  addEvent(site: Site, kind: EventKind, values: readonly Packed[]): void {
    // A stronger ordering in AFTER promises more, and changes nothing that BEFORE relies on.
    const led = this.leader?.events[this.events.length]?.kind ?? kind;
    const { releases, acquires } = led;
    const othersRun = this.#othersRun(site);
    if (othersRun) this.section = sectionAfter(this.section, led);
    this.events.push({ site, kind, values, memory: releases ? this.memory.release() : undefined });
    this.watcher?.onEvent(this.events.at(-1)!);
    if (acquires && othersRun) this.memory.acquire();
  }
}
