// Memory on one path, byte by byte, as terms. It mirrors machine/memory.ts.
import { MAX_PROOF_BYTES } from "../limits.ts";
import { type Cell, cellOf, chooseCell, mapCell, pack, type Value } from "../machine/cell.ts";
import { FIRST_SECTION, type Section } from "../machine/memory.ts";
import type { Access } from "../machine/program.ts";
import type { MemoryObject, World } from "../machine/world.ts";
import type { Term } from "../terms/term.ts";
import { ADDRESS_BITS, type SymbolicInput } from "./inputs.ts";

/** Its message says why there is no proof. */
export class Obstacle extends Error {}

/** A byte that is stored, or the start of an epoch. The last entry is the newest. */
export type History = readonly ({ readonly address: Term; readonly byte: Value } | { readonly epoch: number })[];

/** Whether `address` lies in the `size` bytes from `start`. */
export function isWithin(address: Term, start: Term, size: number): Term {
  const width = Math.max(address.width, start.width);
  return address.resize(width).sub(start.resize(width)).atLeast(size).not();
}

export class SymbolicMemory {
  readonly touches: (Access & { readonly isStore: boolean; readonly section: Section })[] = [];
  section: Section = FIRST_SECTION;
  readonly #world: World;
  readonly #input: SymbolicInput;
  #history: History = [];
  /** How much of the history has been released. */
  #released = 0;
  #epoch = 0;
  #bytes = 0;

  constructor(world: World, input: SymbolicInput) {
    this.#world = world;
    this.#input = input;
  }

  /** Whether it lies in an object that `takes` takes. */
  isIn(address: Term, takes: (object: MemoryObject) => boolean): Term {
    const objects = [...this.#world.objects.values()].filter(takes);
    return this.#world.terms.any(objects.map((object) => isWithin(address, object.address, object.size)));
  }

  isShared(address: Term): Term {
    return this.isIn(address, ({ visibility }) => visibility !== "shared").not();
  }

  #touch(access: Access, isStore: boolean): Term[] {
    if (access.address.width > ADDRESS_BITS) throw new Obstacle(`it has an address of more than ${ADDRESS_BITS} bits`);
    if ((this.#bytes += access.size) > MAX_PROOF_BYTES)
      throw new Obstacle(`it accesses more than ${MAX_PROOF_BYTES} bytes`);
    this.touches.push({ ...access, isStore, section: this.section });
    return Array.from({ length: access.size }, (_, at) => access.address.add(at));
  }

  byteAt(address: Term, history: History = this.#history): Cell {
    return history.reduce(
      (older: Cell, entry) => {
        if ("epoch" in entry)
          return chooseCell(this.isShared(address), cellOf(this.#input.byte(entry.epoch, address)), older);
        const width = Math.max(address.width, entry.address.width);
        return chooseCell(address.resize(width).eq(entry.address.resize(width)), entry.byte, older);
      },
      cellOf(this.#input.byte(0, address)),
    );
  }

  load(access: Access): Cell {
    return pack(this.#touch(access, false).map((address) => this.byteAt(address)));
  }

  store(access: Access, value: Value): void {
    const bytes = this.#touch(access, true).map((address, at) => ({
      address,
      byte: mapCell(value, (bits) => bits.slice(8 * at, 8)),
    }));
    this.#history = [...this.#history, ...bytes];
  }

  /** What others see from here on. */
  release(): History {
    this.#released = this.#history.length;
    return this.#history;
  }

  acquire(): void {
    this.#history = this.#history.toSpliced(this.#released++, 0, { epoch: ++this.#epoch });
  }
}
