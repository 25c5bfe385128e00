// Which release's update_mir_test_checks.py an update follows.
import { dirname, join } from "node:path";
import type { Llc } from "../passes/llc/llc.ts";
import { chooseSource, chooseTriple } from "../passes/load/locate.ts";
import { releaseOfHeaders } from "../passes/load/tree-release.ts";
import {
  BUILT_IN_RELEASE,
  isKnownRelease,
  NEWEST_RELEASE,
  OLDEST_RELEASE,
  type Release,
} from "../passes/target/releases.ts";
import { parseOptions } from "../support/options.ts";
import {
  TARGET_SOURCE_OPTIONS,
  type TargetSource,
  targetSettingsOf,
  targetSourceOf,
} from "../support/target-settings.ts";

const OPTIONS = { mtriple: { kind: "string" }, march: { kind: "string" }, ...TARGET_SOURCE_OPTIONS } as const;
const OWN_OPTION = new RegExp(`^--?(?:${Object.keys(OPTIONS).join("|")})(?:=|$)|^-I`);
const MODULE_TRIPLE = /^\s*target\s+triple\s*=\s*"([^"]*)"/m;

function sourceOf({ options: { cwd, env } }: Llc, args: readonly string[], input: string): TargetSource {
  const own = args.filter((arg, index) => OWN_OPTION.test(arg.startsWith("-") ? arg : (args[index - 1] ?? "")));
  const { values } = parseOptions(OPTIONS, own);
  const triple = chooseTriple(values.mtriple ?? MODULE_TRIPLE.exec(input)?.[1], values.march);
  return chooseSource(triple, targetSettingsOf(env), targetSourceOf(values, cwd));
}

function releaseOfTree({ td, llvmSrc, includeDirs = [] }: TargetSource): Release {
  const folders = [...(td ? [dirname(td)] : []), ...(llvmSrc ? [join(llvmSrc, "include")] : [])];
  return (folders.length > 0 ? releaseOfHeaders([...includeDirs, ...folders]) : undefined) ?? BUILT_IN_RELEASE;
}

/** `-llvm-version`, else the release of the llc, which for the built-in one is that of its tree. Warns if it guesses. */
export async function scriptRelease(llc: Llc, args: readonly string[], input: string): Promise<Release> {
  const { program, warn } = llc.options;
  const source = sourceOf(llc, args, input);
  if (source.llvmVersion !== undefined) return source.llvmVersion;
  if (program === "builtin") return releaseOfTree(source);

  const stated = await llc.version();
  if (stated !== undefined && isKnownRelease(stated)) return stated;
  const assumed = stated === undefined ? BUILT_IN_RELEASE : stated < OLDEST_RELEASE ? OLDEST_RELEASE : NEWEST_RELEASE;
  const doubt = stated === undefined ? "states no LLVM version" : `is of LLVM ${stated}, which mirlit does not know`;
  const message = `${program} ${doubt}, so checks are written as LLVM ${assumed}'s script writes them (-llvm-version=N names the release)`;
  warn({ severity: "warning", message });
  return stated ?? assumed;
}
