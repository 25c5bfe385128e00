// What mirlit says about a release that it has not seen.
import { InputError } from "../../support/diagnostics.ts";
import { isKnownRelease, NEWEST_RELEASE, OLDEST_RELEASE, type Release } from "./releases.ts";

export function describeUnknown(release: Release): string {
  return `this is LLVM ${release}, but mirlit knows only ${OLDEST_RELEASE} to ${NEWEST_RELEASE}`;
}

export function withNoteOnRelease(error: unknown, release: Release): unknown {
  if (!(error instanceof InputError) || isKnownRelease(release)) return error;
  return error.withNote(`${describeUnknown(release)}, which may be the cause`);
}
