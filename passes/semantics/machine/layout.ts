// Where the objects lie in one run.
import { scalar } from "../../target/types.ts";
import type { Input } from "../inputs/input.ts";
import { ones } from "./bits.ts";
import type { MemoryObject, World } from "./world.ts";

interface Extent {
  readonly object: MemoryObject;
  readonly start: bigint;
  readonly end: bigint;
}

/** The name of the input that is an object's address. */
export const addressInput = (object: string): string => `the address of ${object}`;

export class Layout {
  /** In rising order. */
  readonly #extents: Extent[] = [];
  /** False if the objects found no room in their address space. */
  readonly fits: boolean = true;

  /** Draws each address. One that is taken, or null, moves up to the next free place. */
  constructor({ objects }: World, input: Input) {
    for (const object of objects.values()) {
      const { name, address, mayBeNull } = object;
      const shape = { type: scalar(address.width), used: address.width, role: mayBeNull ? "weak" : "object" } as const;
      const draw = input.named(addressInput(name), shape);
      const start = mayBeNull && draw.value === 0n ? 0n : (this.#place(object, draw.value) ?? this.#place(object, 0n));
      this.fits &&= start !== undefined;
      address.value = draw.value = start ?? 0n;
    }
  }

  #place(object: MemoryObject, wanted: bigint): bigint | undefined {
    const [size, align] = [BigInt(object.size), BigInt(object.align)];
    let start = wanted < align ? align : wanted & -align;
    let index = this.#firstEndingAfter(start);
    for (; index < this.#extents.length && this.#extents[index].start < start + size; index++)
      start = (this.#extents[index].end + align - 1n) & -align;
    if (start + size > ones(object.address.width)) return undefined;
    this.#extents.splice(index, 0, { object, start, end: start + size });
    return start;
  }

  #firstEndingAfter(address: bigint): number {
    let [low, high] = [0, this.#extents.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.#extents[middle].end <= address) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  objectAt(address: bigint): MemoryObject | undefined {
    const extent = this.#extents.at(this.#firstEndingAfter(address));
    return extent && extent.start <= address ? extent.object : undefined;
  }

  /** Whether all the objects among these bytes are shared. */
  isShared(address: bigint, size: number): boolean {
    const end = address + BigInt(size);
    for (let index = this.#firstEndingAfter(address); this.#extents[index]?.start < end; index++)
      if (this.#extents[index].object.visibility !== "shared") return false;
    return true;
  }

  /** `%stack.0 + 4`, `@counter` or the bare number. */
  describe(address: bigint): string {
    const object = this.objectAt(address);
    if (!object) return `0x${address.toString(16)}`;
    const offset = address - object.address.value;
    return offset === 0n ? object.name : `${object.name} + ${offset}`;
  }
}
