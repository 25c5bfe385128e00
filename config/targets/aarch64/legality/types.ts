// The types that AArch64's registers hold.
import { pointer, s8, s16, s32, s64, scalableVector, type Type, vector } from "mirlit/target";

export const p0: Type = pointer(0, 64);
export const [v2s8, v4s8, v8s8, v16s8] = [2, 4, 8, 16].map((count) => vector(count, s8));
export const [v2s16, v4s16, v8s16] = [2, 4, 8].map((count) => vector(count, s16));
export const [v2s32, v4s32, v2s64, v2p0] = [vector(2, s32), vector(4, s32), vector(2, s64), vector(2, p0)];

export const INTEGERS: readonly Type[] = [s8, s16, s32, s64];
export const WORDS: readonly Type[] = [s32, s64];
/** The vectors that fill a 64-bit D register. */
export const D: readonly Type[] = [v8s8, v4s16, v2s32];
/** Their doubles, which fill a 128-bit Q register. Fewer instructions have 64-bit lanes, so those stand apart. */
export const Q: readonly Type[] = [v16s8, v8s16, v4s32];
export const NEON: readonly Type[] = [...D, ...Q, v2s64];
/** Those whose lanes can hold a float. */
export const NEON_FLOATS: readonly Type[] = NEON.filter(({ element }) => element !== s8);
export const SVE: readonly Type[] = INTEGERS.map((element) => scalableVector(128 / element.bits, element));
