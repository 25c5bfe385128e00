// The types that AArch64's registers hold.
import { pointer, s8, s16, s32, s64, scalableVector, type Type, vector } from "mirlit/target";

export const p0: Type = pointer(0, 64);
export const v2s8: Type = vector(2, s8);
export const v4s8: Type = vector(4, s8);
export const v8s8: Type = vector(8, s8);
export const v16s8: Type = vector(16, s8);
export const v2s16: Type = vector(2, s16);
export const v4s16: Type = vector(4, s16);
export const v8s16: Type = vector(8, s16);
export const v2s32: Type = vector(2, s32);
export const v4s32: Type = vector(4, s32);
export const v2s64: Type = vector(2, s64);
export const v2p0: Type = vector(2, p0);

export const WORDS: readonly Type[] = [s32, s64];
/** The vectors that fill a 64-bit D register. */
export const D: readonly Type[] = [v8s8, v4s16, v2s32];
/** Their doubles, which fill a 128-bit Q register. Fewer instructions have 64-bit lanes, so those stand apart. */
export const Q: readonly Type[] = [v16s8, v8s16, v4s32];
export const NEON: readonly Type[] = [...D, ...Q, v2s64];
export const SVE: readonly Type[] = [s8, s16, s32, s64].map((element) => scalableVector(128 / element.bits, element));

/** Rows in which types 0 and 1 are equal. */
export function twice(types: readonly Type[]): Type[][] {
  return types.map((type) => [type, type]);
}

/** Rows of a vector's element, then the vector. */
export function elementAndVector(types: readonly Type[]): Type[][] {
  return types.map((type) => [type.element, type]);
}
