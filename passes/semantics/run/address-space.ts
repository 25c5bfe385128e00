// Where everything lies in the program that runs. Each address is a multiple of the largest page, 64 KiB.
import { MAX_OBJECT_BYTES } from "./limits.ts";

// qemu starts more slowly the further apart the segments of a file are.
export const LOOP = 0x40_0000;
/** Symbols lie near the code, so that the tiny code model reaches them. */
export const SYMBOLS = 0x50_0000;
export const CODE = SYMBOLS + MAX_OBJECT_BYTES + 0x1_0000;
export const STATE = 0x200_0000;
/** Junk, then the values that commands copy. */
export const DATA = 0x400_0000;
export const OUTPUT = 0x800_0000;
export const COMMANDS = 0xc00_0000;
/** The most bytes that the data, the output and the commands may each take. */
export const ROOM = OUTPUT - DATA;

/** Offsets from `STATE`. */
export const [PC, SP, REGISTERS] = [8, 16, 64];

export interface Region {
  readonly start: number;
  readonly size: number;
}

export interface Heap {
  /** Where pointers lead. It has no neighbour, so an access past its ends faults. */
  readonly arena: Region;
  /** The stack pointer on entry. The stack arguments and stack objects lie above it. */
  readonly frame: number;
  /** The stack, with the arguments and objects above it. */
  readonly stack: Region;
}

const STACK_BYTES = 0x8_0000;

/** On a 64-bit target it is mapped once the program runs, and so high that an address cut to 32 bits misses it. */
export function heapFor(wordBytes: number): Heap {
  const base = wordBytes === 8 ? 0x2a_9000_0000 : 0x1000_0000;
  const frame = base + 0x678_0000;
  const stack = { start: frame - STACK_BYTES, size: STACK_BYTES + MAX_OBJECT_BYTES };
  return { arena: { start: base + 0x234_0000, size: 0x1_0000 }, frame, stack };
}

export const holds = ({ start, size }: Region, address: bigint, bytes: number): boolean =>
  address >= start && address <= start + size - bytes;
