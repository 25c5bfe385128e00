// What a suite's release of lit and FileCheck does. Many suites do not tell their release.
import { BUILT_IN_RELEASE, type Release, type ReleaseTrait, releaseHas } from "../passes/target/releases.ts";

/** Tells the built-in FileCheck the suite's release, in process or not. */
export const RELEASE_VARIABLE = "MIRLIT_LLVM_VERSION";

/** For a trait that changes what a test means. */
export function suiteHas(release: Release | undefined, trait: ReleaseTrait): boolean {
  return releaseHas(release ?? BUILT_IN_RELEASE, trait);
}

/** For a trait that only accepts more, and so does no harm to a suite of another release. */
export function suiteMayHave(release: Release | undefined, trait: ReleaseTrait): boolean {
  return release === undefined || releaseHas(release, trait);
}
