// How a target's .td files are read.
import type { ReadOptions } from "../tablegen/index.ts";
import { releaseHas } from "../target/releases.ts";
import type { TdLocation } from "./locate.ts";
import { otherIntrinsicsTest } from "./other-intrinsics.ts";

/** Scheduling models and assembler aliases have no bearing on selection, and make many of a target's records. */
const UNREAD_CLASSES = ["InstRW", "ItinRW", "SchedAlias", "ReadAdvance", "WriteRes", "InstAlias", "MnemonicAlias"];

export function languageOf({ release }: TdLocation): ReadOptions {
  return {
    looseMulticlasses: !releaseHas(release, "checksMulticlassArguments"),
    conKeepsName: releaseHas(release, "conKeepsName"),
  };
}

/** Leaves out what no import needs. */
export function importOptionsOf(location: TdLocation): ReadOptions {
  return { ...languageOf(location), skips: otherIntrinsicsTest(location), unreadClasses: UNREAD_CLASSES };
}
