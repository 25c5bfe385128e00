// The types that a machine's registers hold.
import { type Machine, pointer, s1, s8, s16, s32, s64, scalableVector, scalar, type Type } from "mirlit/target";

/** vscale counts blocks of this many bits, and a vector register holds one. */
export const BLOCK_BITS = 64;

export interface Types {
  readonly is64Bit: boolean;
  /** XLEN bits. */
  readonly word: Type;
  readonly doubleWord: Type;
  readonly p0: Type;
  /** Those with instructions. */
  readonly floats: readonly Type[];
  readonly vectors: readonly Type[];
  readonly masks: readonly Type[];
  readonly pointerVectors: readonly Type[];
}

export function typesOf({ subtarget }: Machine): Types {
  const is64Bit = subtarget.has("64bit");
  const word = is64Bit ? s64 : s32;
  const p0 = pointer(0, word.bits);
  const widestElement = subtarget.has("zve64x") ? 64 : subtarget.has("zve32x") ? 32 : 0;
  /** From the least fraction of a register to a group of eight. */
  const vectorsOf = (element: Type): Type[] =>
    [1, 2, 4, 8, 16, 32, 64]
      .filter(
        (count) =>
          element.bits <= widestElement &&
          count * widestElement >= BLOCK_BITS &&
          count * element.bits <= 8 * BLOCK_BITS,
      )
      .map((count) => scalableVector(count, element));
  return {
    is64Bit,
    word,
    doubleWord: scalar(2 * word.bits),
    p0,
    floats: Object.entries({ f: s32, d: s64, zfh: s16 }).flatMap(([feature, type]) =>
      subtarget.has(feature) ? [type] : [],
    ),
    vectors: [s8, s16, s32, s64].flatMap(vectorsOf),
    masks: vectorsOf(s1),
    pointerVectors: vectorsOf(p0),
  };
}
