// Where everything lies in the program that runs. Each address is a multiple of the largest page, 64 KiB.
// qemu starts more slowly the further apart they are.
import { MAX_OBJECT_BYTES } from "./limits.ts";

export const LOOP = 0x40_0000;
export const STACK = 0x48_0000;
/** The stack arguments, stack objects and symbols. They are near the code, for the tiny code model. */
export const OBJECTS = 0x50_0000;
export const CODE = OBJECTS + MAX_OBJECT_BYTES + 0x1_0000;
export const STATE = 0x200_0000;
/** Junk, then the values that commands copy. */
export const DATA = 0x400_0000;
export const OUTPUT = 0x800_0000;
export const COMMANDS = 0xc00_0000;
/** For each of those three. */
export const ROOM = OUTPUT - DATA;

/** Offsets from `STATE`. */
export const [PC, SP, REGISTERS] = [8, 16, 64];

/** Memory that a function may touch. */
export interface Region {
  readonly start: number;
  readonly size: number;
}

/** Where pointers lead. It has no neighbour, so an access past its ends faults. */
export const ARENA: Region = { start: 0x300_0000, size: 0x1_0000 };

export const holds = ({ start, size }: Region, address: bigint, bytes: number): boolean =>
  address >= start && address <= start + size - bytes;
