// Which target description the built-in tools load. A suite's choice reaches them through the environment,
// so tests hold no local path, and it works alike in process, in a worker and under bash.
import { InputError } from "./diagnostics.ts";
import { isFolder, pathFrom } from "./files.ts";
import type { OptionTable, OptionValues } from "./options.ts";
import { toolChoice } from "./process/executables.ts";
import type { Environment, ToolContext } from "./tool.ts";

/** All paths are absolute. */
export interface TargetSource {
  readonly llvmSrc?: string;
  readonly td?: string;
  readonly includeDirs?: readonly string[];
  /** A module of the user's that exports parts of a target. */
  readonly hooks?: string;
  /** A major version, which overrides that of the tree, the llc or the lit package. */
  readonly llvmVersion?: number;
  /** The llvm-tblgen to hold imported rules against. It wins over that of the build. */
  readonly tblgen?: string;
  readonly buildDir?: string;
  /** For a target whose conventions give none. */
  readonly dataLayout?: string;
}

export interface TargetSettings extends TargetSource {
  /** A native config's `targets`, by triple or architecture. */
  readonly byTriple?: Readonly<Record<string, TargetSource>>;
}

export const TARGET_SOURCE_OPTIONS = {
  "llvm-src": { kind: "string", valueName: "DIR", help: "Take targets from this llvm/ source folder" },
  "target-td": { kind: "string", valueName: "FILE", help: "Take the target from this .td file" },
  I: { kind: "list", joined: true, valueName: "DIR", help: "Search this folder for included .td files" },
  "target-hooks": { kind: "string", valueName: "FILE", help: "Load legality rules and hooks from this module" },
  "data-layout": { kind: "string", valueName: "LAYOUT", help: "The data layout of a target that mirlit does not know" },
  "llvm-version": { kind: "integer", valueName: "N", help: "Behave as this major release of LLVM does" },
  tblgen: { kind: "string", valueName: "PATH", help: "Hold the imported rules against this llvm-tblgen's" },
  "build-dir": { kind: "string", valueName: "DIR", help: "Likewise with the llvm-tblgen of this build, if it has one" },
} as const satisfies OptionTable;

/** Holds only the keys that were given, so that it can be spread over defaults. */
export function targetSourceOf(
  values: OptionValues<typeof TARGET_SOURCE_OPTIONS>,
  { cwd, env }: Pick<ToolContext, "cwd" | "env">,
): TargetSource {
  const buildDir = values["build-dir"] ? pathFrom(cwd, values["build-dir"]) : undefined;
  if (buildDir && !isFolder(buildDir)) throw new InputError(`--build-dir: there is no folder '${buildDir}'`);
  return {
    ...(buildDir && { buildDir }),
    ...(values.tblgen !== undefined && { tblgen: toolChoice("--tblgen", values.tblgen, cwd, env.PATH) }),
    ...(values["llvm-src"] !== undefined && { llvmSrc: pathFrom(cwd, values["llvm-src"]) }),
    ...(values["target-td"] !== undefined && { td: pathFrom(cwd, values["target-td"]) }),
    ...(values.I.length > 0 && { includeDirs: values.I.map((folder) => pathFrom(cwd, folder)) }),
    ...(values["target-hooks"] !== undefined && { hooks: pathFrom(cwd, values["target-hooks"]) }),
    ...(values["data-layout"] !== undefined && { dataLayout: values["data-layout"] }),
    ...(values["llvm-version"] !== undefined && { llvmVersion: values["llvm-version"] }),
  };
}

/** The options that give this description and these hooks. */
export function targetArguments({
  llvmSrc,
  td,
  includeDirs = [],
  hooks,
  llvmVersion,
  dataLayout,
}: TargetSource): string[] {
  const given = Object.entries({
    "llvm-src": llvmSrc,
    "target-td": td,
    "target-hooks": hooks,
    "llvm-version": llvmVersion,
    "data-layout": dataLayout,
  });
  const options = given.flatMap(([name, value]) => (value === undefined ? [] : `-${name}=${value}`));
  return [...options, ...includeDirs.map((folder) => `-I${folder}`)];
}

/** Such a call needs a process of its own: in a worker, the module would keep its state and see the worker's variables. */
export function loadsHooks({ args, env }: Pick<ToolContext, "args" | "env">): boolean {
  return Boolean(env.MIRLIT_TARGETS?.includes('"hooks"')) || args.some((arg) => /^--?target-hooks\b/.test(arg));
}

export function targetEnvironment(settings: TargetSettings): Environment {
  return { MIRLIT_TARGETS: JSON.stringify(settings) };
}

export function targetSettingsOf(env: Environment): TargetSettings {
  try {
    return JSON.parse(env.MIRLIT_TARGETS || "{}") as TargetSettings;
  } catch {
    throw new InputError("the environment variable MIRLIT_TARGETS is not JSON");
  }
}
