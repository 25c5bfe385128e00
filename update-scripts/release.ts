// Which release's script an update follows.
import { dirname, join } from "node:path";
import type { Llc } from "../passes/llc/llc.ts";
import { releaseOfHeaders } from "../passes/load/tree.ts";
import {
  BUILT_IN_RELEASE,
  isKnownRelease,
  NEWEST_RELEASE,
  OLDEST_RELEASE,
  type Release,
} from "../passes/target/releases.ts";
import type { Diagnostic } from "../support/diagnostics.ts";
import type { TargetSource } from "../support/target-settings.ts";
import { targetOf } from "./checks/target.ts";

function releaseOfTree({ td, llvmSrc, includeDirs = [] }: TargetSource): Release {
  const folders = [...(td ? [dirname(td)] : []), ...(llvmSrc ? [join(llvmSrc, "include")] : [])];
  return (folders.length > 0 ? releaseOfHeaders([...includeDirs, ...folders]) : undefined) ?? BUILT_IN_RELEASE;
}

/** Given an llc, its arguments on a RUN line, and the test. */
export type ReleaseFinder = (llc: Llc, args: readonly string[], input: string) => Promise<Release>;

/**
 * Takes `-llvm-version`, else the release of the llc, which for the built-in one is that of its tree.
 * It asks each program once, and warns once if it has to guess.
 */
export function releaseFinder(warn: (warning: Diagnostic) => void): ReleaseFinder {
  const byProgram = new Map<string, Promise<Release>>();

  async function ask(llc: Llc): Promise<Release> {
    const stated = await llc.version();
    if (stated !== undefined && isKnownRelease(stated)) return stated;
    const assumed = Math.min(Math.max(stated ?? BUILT_IN_RELEASE, OLDEST_RELEASE), NEWEST_RELEASE);
    const doubt = stated === undefined ? "states no LLVM version" : `is of LLVM ${stated}, which mirlit does not know`;
    const message = `${llc.options.program} ${doubt}, so checks are written as LLVM ${assumed}'s script writes them (-llvm-version=N names the release)`;
    warn({ severity: "warning", message });
    return stated ?? assumed;
  }

  return async (llc, args, input) => {
    const { program } = llc.options;
    const { source } = targetOf(args, input, llc.options);
    if (source.llvmVersion !== undefined) return source.llvmVersion;
    if (program === "builtin") return releaseOfTree(source);
    if (!byProgram.has(program)) byProgram.set(program, ask(llc));
    return byProgram.get(program)!;
  };
}
