// Memory in one run, on one thread. All address spaces are one memory.
import type { Input } from "../inputs/input.ts";
import type { Shape } from "../inputs/shapes.ts";
import { ones } from "./bits.ts";
import { Bytes, type Span } from "./bytes.ts";
import type { EventKind } from "./events.ts";
import type { Layout } from "./layout.ts";
import { defined, joinPacked, type Packed } from "./packed.ts";
import type { Access, Site } from "./program.ts";
import { Stop } from "./stop.ts";

/** What has been stored, over the contents of that epoch. */
export interface Snapshot {
  readonly lines: ReadonlyMap<bigint, Span>;
  readonly epoch: number;
}

/** How many releases and acquires come before an access. */
export interface Section {
  readonly releases: number;
  readonly acquires: number;
}

export const FIRST_SECTION: Section = { releases: 0, acquires: 0 };

export function sectionAfter({ releases, acquires }: Section, event: EventKind): Section {
  return {
    releases: releases + Number(event.releases === true && !event.onlyReads),
    acquires: acquires + Number(event.acquires === true),
  };
}

/** An access may move down past an acquire, and up past a release, but never the other way. */
export const mayMove = (from: Section, to: Section): boolean =>
  to.releases <= from.releases && to.acquires >= from.acquires;

/** An access, as one run made it. */
export interface Touch {
  readonly section: Section;
  readonly site: Site;
  readonly access: Access;
  readonly address: bigint;
  readonly size: number;
  readonly isStore: boolean;
}

export class Memory {
  readonly touches: Touch[] = [];
  readonly #input: Input;
  readonly #layout: Layout;
  /** How often others may have changed the shared memory. Each time it has new contents. */
  epoch = 0;
  readonly #stored: Partial<Record<"shared" | "private" | "hidden", Bytes>> = {};
  /** The shared stores that no release has followed. */
  #unreleased: [bigint, number, Packed][] = [];

  constructor(input: Input, layout: Layout) {
    this.#input = input;
    this.#layout = layout;
  }

  /** In BEFORE, neither a pointer from outside nor a symbol can lead to an object that it keeps to itself. */
  touch(touch: Touch, isBefore: boolean): void {
    this.touches.push(touch);
    if (isBefore && !touch.access.isIntoOwnObject && !this.#layout.isShared(touch.address, touch.size))
      throw new Stop("undefined", "an access outside any object");
  }

  load(address: bigint, size: number, shape: Shape, toMemory?: (bits: bigint) => bigint): Packed {
    const visibility = this.#layout.objectAt(address)?.visibility ?? "shared";
    const own = this.#stored[visibility]?.read(address, size);
    if (own?.present === ones(8 * size)) return own;
    const initial = this.#input.memory(visibility === "shared" ? this.epoch : 0, address, size, shape, toMemory);
    return own?.present ? joinPacked(own, defined(initial & ~own.present)) : defined(initial);
  }

  store(address: bigint, size: number, value: Packed): void {
    const visibility = this.#layout.objectAt(address)?.visibility ?? "shared";
    (this.#stored[visibility] ??= new Bytes()).write(address, size, value);
    if (visibility === "shared") this.#unreleased.push([address, size, value]);
  }

  release(): Snapshot {
    this.#unreleased = [];
    return { lines: new Map(this.#stored.shared?.lines), epoch: this.epoch };
  }

  /** Nobody else may change what this thread has stored and not released. */
  acquire(): void {
    this.epoch++;
    const kept = (this.#stored.shared = new Bytes());
    for (const store of this.#unreleased) kept.write(...store);
  }

  /** The shared memory and the private one. */
  atEnd(): Snapshot[] {
    const linesOf = (bytes?: Bytes): Snapshot["lines"] => bytes?.lines ?? new Map();
    return [
      { lines: linesOf(this.#stored.shared), epoch: this.epoch },
      { lines: linesOf(this.#stored.private), epoch: 0 },
    ];
  }
}
