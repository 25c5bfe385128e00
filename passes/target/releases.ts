// What differs between LLVM releases. Other code asks `releaseHas`, and never compares version numbers.
import { LIT_TRAITS } from "./releases-lit.ts";
import { MIR_KEYS, MIR_TRAITS } from "./releases-mir.ts";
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
  // TableGen.
  /** The arguments of a multiclass must have the types of its parameters. */
  checksMulticlassArguments: { since: 20 },
  /** `!con` keeps the name of a dag's operator. */
  conKeepsName: { since: 22 },
  /** An instruction's pattern may list the registers that it sets in `(implicit …)`. */
  implicitInPatterns: { until: 19 },

  // The GlobalISel emitter.
  /** `atomic_store` has the address before the value. */
  atomicStoreAddressFirst: { until: 17 },
  /** A result must be the operand of the source that has its name, which it never is. */
  resultsShareNames: { until: 17 },
  /** A rule whose types depend on the hardware mode checks that mode. */
  checksHardwareMode: { since: 18 },
  /** An instruction inside a result may have several results. */
  nestsSeveralResults: { since: 19 },
  /** `tframeindex` may be an operand of a result. */
  rendersFrameIndex: { since: 19 },
  /** A pattern with a bf16 type is dropped, unless types have kinds. */
  ignoresBrainFloats: { since: 20 },
  /** A bare value type, as in `(sext_inreg $x, i8)`, matches its width. */
  matchesTypeOperands: { since: 20 },
  /** Whether an access is atomic is checked before its other properties, which changes the order of rules. */
  checksAtomicityFirst: { since: 20 },
  /** A result may have optional defs, and its implicit defs may stand for results of the source. */
  countsHiddenDefs: { since: 20 },
  /** Operands of a result need no low-level type, and may be `zero_reg`, `undef_tied_input` or any `?:$name`. */
  rendersAnyLeaf: { since: 20 },
  /** The sub-register instructions and COPY_TO_REGCLASS give the same classes inside a result as at its root. */
  nestsLikeRoot: { since: 20 },
  /** A store fragment that sets only MemoryVT may be a pattern's root. */
  rootsSizedStores: { since: 21 },
  /** `blockaddress` has the address as an operand. */
  matchesBlockAddress: { since: 23 },

  // The selector.
  /** New instructions get only those flags of the root that fit in 16 bits, so not `nneg` or `disjoint`. */
  dropsLateFlags: { until: 20 },

  ...MIR_TRAITS,
  ...LIT_TRAITS,
  ...UPDATE_TRAITS,
} satisfies Record<string, Span>;

export type ReleaseTrait = keyof typeof TRAITS;

const KEYS: ReadonlyMap<string, Span> = new Map(Object.entries(MIR_KEYS));

function isWithin(release: Release, { since, until }: Span): boolean {
  return (since ?? release) <= release && release <= (until ?? release);
}

export function releaseHas(release: Release, trait: ReleaseTrait): boolean {
  return isWithin(release, TRAITS[trait]);
}

/** Whether its MIR has a YAML key that some release has. */
export function releaseHasKey(release: Release, key: string): boolean {
  const span = KEYS.get(key);
  return !span || isWithin(release, span);
}

export function keyVaries(key: string): boolean {
  return KEYS.has(key);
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
