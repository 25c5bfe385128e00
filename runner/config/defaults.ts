// What every config starts from, and what the command line then overrides.
import { existsSync, readdirSync } from "node:fs";
import { platform } from "node:os";
import { delimiter, join } from "node:path";
import { DEFAULT_SUITE } from "../../config/default-suite.ts";
import { InputError } from "../../support/diagnostics.ts";
import { pathFrom } from "../../support/files.ts";
import { targetEnvironment, targetSettingsOf } from "../../support/target-settings.ts";
import type { Environment } from "../../support/tool.ts";
import type { Config, ToolChoice } from "../model.ts";
import type { DiscoverySettings, RunnerContext } from "../settings.ts";
import { findProgram } from "../shell/shims.ts";

/** Tests see only these of the user's variables, as under lit. */
const PASSED_VARIABLES =
  /^(?:HOME|TERM|TMP|TEMP|T(?:E)?MPDIR|(?:LD_)?LIBRARY_PATH|LD_PRELOAD|FILECHECK_OPTS|SOURCE_DATE_EPOCH|LLVM_PROFILE_FILE|\w+_SYMBOLIZER_PATH|\w+SAN_OPTIONS|QEMU_(?:CPU|LD_PREFIX)|SSH_AUTH_SOCK)$/;
/** These reach the built-in tools under any config. */
const OUR_VARIABLES = /^(?:MIRLIT_CACHE|XDG_CACHE_HOME)$/;

function pick(env: Environment, names: RegExp): Record<string, string> {
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => (value && names.test(name) ? [[name, value]] : [])),
  );
}

export function baseEnvironment(
  { env }: RunnerContext,
  { searchPath = [] }: DiscoverySettings,
): Record<string, string> {
  const PATH = [...searchPath, env.PATH ?? ""].join(delimiter);
  return { ...pick(env, PASSED_VARIABLES), PATH, LLVM_DISABLE_CRASH_REPORT: "1" };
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
    llc: "builtin",
    filecheck: "builtin",
  };
}

/** `text` is `builtin`, `external`, a path from `folder`, or a name on the search path. */
export function toolChoice(setting: string, text: string, folder: string, searchPath?: string): ToolChoice {
  if (text === "builtin" || text === "external") return text;
  const path = findProgram(pathFrom(folder, text), folder) ?? findProgram(text, folder, searchPath);
  if (path === undefined) throw new InputError(`${setting}: there is no program '${text}'`);
  return path;
}

/** The targets that the built-in llc can load, as LLVM's tests name them in REQUIRES. */
function targetFeatures(llvmSrc: string | undefined): readonly string[] {
  const folder = llvmSrc && join(llvmSrc, "lib", "Target");
  if (!folder || !existsSync(folder)) return DEFAULT_SUITE.features;
  const targets = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return targets.map(({ name }) => `${name.toLowerCase()}-registered-target`);
}

export function withOverrides(config: Config, cx: RunnerContext, settings: DiscoverySettings): Config {
  const targets = { ...targetSettingsOf(cx.env), ...targetSettingsOf(config.environment), ...settings.targets };
  const llc = settings.llc ?? config.llc;
  const hasOwnTargets = config.features.some((feature) => feature.endsWith("-registered-target"));
  return {
    ...config,
    features: [
      ...config.features,
      "mirlit",
      ...(llc === "builtin" && !hasOwnTargets ? targetFeatures(targets.llvmSrc) : []),
    ],
    environment: {
      ...pick(cx.env, OUR_VARIABLES),
      ...config.environment,
      ...(Object.keys(targets).length > 0 && (targetEnvironment(targets) as Record<string, string>)),
    },
    llc,
    filecheck: settings.filecheck ?? config.filecheck,
    timeout: settings.timeout ?? config.timeout,
    retries: config.retries ?? settings.retries,
    perTestCoverage: settings.perTestCoverage || config.perTestCoverage,
  };
}
