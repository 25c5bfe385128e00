// What memory and the other registers hold. It lies at the start of the program's data.
import { memoized } from "../../../support/memoized.ts";
import { Random } from "../../../support/random.ts";
import type { UndefFill } from "../inputs/input.ts";
import { LINE_BYTES } from "../machine/bytes.ts";
import { MAX_OBJECT_BYTES } from "./limits.ts";
import { readUnsigned, viewOf } from "./words.ts";

/** Random bytes, then as many ones, then as many zeros. Each part would fill any region or register file. */
const PART = MAX_OBJECT_BYTES;

export const JUNK: Buffer = Buffer.alloc(3 * PART).fill(0xff, PART, 2 * PART);
for (let at = 0, random = new Random(1); at < PART; at += 4) JUNK.writeUInt32LE(random.next(), at);

/** Of the junk for one input's registers. */
export function junkOffset(fill: UndefFill): number {
  return typeof fill === "number" ? fill % (PART / 2) : fill === "ones" ? PART : 2 * PART;
}

/** The line at this offset in any region, before anything is stored there. */
export const backgroundOf = memoized((offset: number): bigint => readUnsigned(viewOf(JUNK), offset, LINE_BYTES, true));
