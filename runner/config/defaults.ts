// What every config starts from, and what the command line then overrides.
import { existsSync, readdirSync } from "node:fs";
import { platform } from "node:os";
import { delimiter, join } from "node:path";
import { DEFAULT_SUITE } from "../../config/default-suite.ts";
import { pathFrom } from "../../support/files.ts";
import { findProgram } from "../../support/process/executables.ts";
import { targetEnvironment, targetSettingsOf } from "../../support/target-settings.ts";
import type { Config, ToolChoice } from "../model.ts";
import { RELEASE_VARIABLE } from "../release.ts";
import type { DiscoverySettings, RunnerContext } from "../settings.ts";
import { foldersAdded, mayHoldLlc, withBareLlc } from "./programs.ts";

/** Tests see only these of the user's variables, as under lit. */
const PASSED_VARIABLES = new RegExp(
  `^(?:${[
    "HOME|TERM|TMP|TEMP|TE?MPDIR|SSH_AUTH_SOCK|SOURCE_DATE_EPOCH|DFLTCC",
    "(?:LD_)?LIBRARY_PATH|LD_PRELOAD|LIBPATH|SDKROOT",
    "FILECHECK_OPTS|GTEST_FILTER|LLVM_PROFILE_FILE|CLANG|CLANG_TOOLCHAIN_PROGRAM_TIMEOUT|LLDB",
    "\\w+_SYMBOLIZER_PATH|\\w+SAN_OPTIONS|SANITIZER_IGNORE_CVE_2016_2143",
    "QEMU_(?:CPU|LD_PREFIX)|ADB|ADB_SERVER_SOCKET|ANDROID_SERIAL|AVRLIT_(?:BOARD|PORT)",
    "SYSTEMROOT|V[CS]INSTALLDIR|VCToolsinstallDir|WindowsSdkDir|WindowsSDKLibVersion",
  ].join("|")})$`,
);

export function baseEnvironment(
  { env }: RunnerContext,
  { searchPath = [], passedVariables = [] }: DiscoverySettings,
): Record<string, string> {
  const PATH = [...searchPath, env.PATH ?? ""].join(delimiter);
  const passed = Object.entries(env).filter(
    ([name, value]) => value && (PASSED_VARIABLES.test(name) || passedVariables.includes(name)),
  );
  return { ...Object.fromEntries(passed), PATH, LLVM_DISABLE_CRASH_REPORT: "1" };
}

export function defaultConfig(cx: RunnerContext, settings: DiscoverySettings): Config {
  return {
    ...DEFAULT_SUITE,
    features: [`system-${platform()}`],
    files: [],
    limitToFeatures: [],
    substitutions: [],
    environment: baseEnvironment(cx, settings),
    unsupported: false,
    shell: "internal",
    pipefail: true,
    preamble: [],
    llc: "default",
    filecheck: "builtin",
    forcedTools: [],
    keptTools: [],
  };
}

/** The targets that the built-in llc can load, as LLVM's tests name them in REQUIRES. */
function targetFeatures(llvmSrc: string | undefined): readonly string[] {
  const folder = llvmSrc && join(llvmSrc, "lib", "Target");
  if (!folder || !existsSync(folder)) return DEFAULT_SUITE.features;
  const targets = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return targets.map(({ name }) => `${name.toLowerCase()}-registered-target`);
}

/** The machine's own PATH does not count, as its llc is usually stale. */
function defaultLlc(config: Config, { cwd, env }: RunnerContext, { searchPath = [] }: DiscoverySettings): ToolChoice {
  const { PATH = "" } = config.environment;
  const base = env.PATH ?? "";
  // What was put first counts even if the machine's PATH has it too.
  const first = `${delimiter}${PATH}`.endsWith(`${delimiter}${base}`) ? PATH.slice(0, PATH.length - base.length) : "";
  const named = [...searchPath, ...foldersAdded(first, undefined), ...foldersAdded(PATH, base)];
  const candidates = named.filter((folder) => mayHoldLlc(folder, cwd));
  if (candidates.length === 0) return "default";
  // A Python config gets what lit would run, wherever on PATH that is.
  const isLits = config.files.some((file) => /\.cfg(?:\.py)?$/.test(file));
  const isThere = findProgram("llc", cwd, candidates.join(delimiter)) !== undefined;
  return isLits || isThere ? "external" : pathFrom(cwd, `${candidates[0]}/llc`);
}

export function withOverrides(config: Config, cx: RunnerContext, settings: DiscoverySettings): Config {
  const targets = { ...targetSettingsOf(cx.env), ...targetSettingsOf(config.environment), ...settings.targets };
  const release = targets.llvmVersion ?? config.release;
  const llc = settings.llc ?? config.llc;
  const isOurs = llc === "builtin" || llc === "default";
  const hasOwnTargets = config.features.some((feature) => feature.endsWith("-registered-target"));
  return {
    ...config,
    release,
    features: [...config.features, "mirlit", ...(isOurs && !hasOwnTargets ? targetFeatures(targets.llvmSrc) : [])],
    environment: {
      // These two reach the built-in tools under any config.
      ...(cx.env.XDG_CACHE_HOME && { XDG_CACHE_HOME: cx.env.XDG_CACHE_HOME }),
      ...(cx.env.MIRLIT_CACHE && { MIRLIT_CACHE: pathFrom(cx.cwd, cx.env.MIRLIT_CACHE) }),
      ...config.environment,
      ...(Object.keys(targets).length > 0 && (targetEnvironment(targets) as Record<string, string>)),
      ...(release !== undefined && { [RELEASE_VARIABLE]: String(release) }),
    },
    substitutions: llc === "default" || llc === "external" ? config.substitutions : withBareLlc(config.substitutions),
    llc: llc === "default" ? defaultLlc(config, cx, settings) : llc,
    filecheck: settings.filecheck ?? config.filecheck,
    forcedTools: [...(settings.llc ? ["llc"] : []), ...(settings.filecheck ? ["FileCheck"] : [])],
    timeout: settings.timeout ?? config.timeout,
    retries: config.retries ?? settings.retries,
    perTestCoverage: settings.perTestCoverage || config.perTestCoverage,
  };
}
