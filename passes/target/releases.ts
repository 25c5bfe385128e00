// What differs between LLVM releases. Other code asks `releaseHas`, and never compares version numbers.
import { LIT_TRAITS } from "./releases-lit.ts";
import { MIR_TRAITS } from "./releases-mir.ts";
import { UPDATE_TRAITS } from "./releases-update.ts";

/** A major version. One that mirlit does not know is treated as the nearest that it does. */
export type Release = number;

export const OLDEST_RELEASE: Release = 17;
export const NEWEST_RELEASE: Release = 23;

/** The built-in passes follow this one, and it is assumed where nothing names another. */
export const BUILT_IN_VERSION = "21.1.8";
export const BUILT_IN_RELEASE: Release = 21;

/** The first and the last release that behave so. */
export interface Span {
  readonly since?: Release;
  readonly until?: Release;
}

const TRAITS = {
  ...MIR_TRAITS,
  ...LIT_TRAITS,
  ...UPDATE_TRAITS,
} satisfies Record<string, Span>;

export type ReleaseTrait = keyof typeof TRAITS;

export function releaseHas(release: Release, trait: ReleaseTrait): boolean {
  const { since, until }: Span = TRAITS[trait];
  return (since ?? release) <= release && release <= (until ?? release);
}

export function isKnownRelease(release: Release): boolean {
  return OLDEST_RELEASE <= release && release <= NEWEST_RELEASE;
}

/** A generic opcode that each release added, newest first. They date a tree that states no version. */
export const FIRST_OPCODES: readonly (readonly [Release, string])[] = [
  [23, "G_CTLZ_ZERO_POISON"],
  [22, "G_UAVGFLOOR"],
  [21, "G_GET_ROUNDING"],
  [20, "G_STEP_VECTOR"],
  [19, "G_SPLAT_VECTOR"],
  [18, "G_PREFETCH"],
  [17, "G_CONSTANT_FOLD_BARRIER"],
];
