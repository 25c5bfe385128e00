// Which .td file describes a triple.
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { InputError } from "../../support/diagnostics.ts";
import { packagePath } from "../../support/package.ts";
import { isExecutable, statusOfFile } from "../../support/process/executables.ts";
import { closest } from "../../support/suggest.ts";
import type { TargetSettings, TargetSource } from "../../support/target-settings.ts";
import type { Emitter } from "../rules/rule.ts";
import { BUILT_IN_RELEASE } from "../target/releases.ts";
import { parseTriple, type Triple } from "../target/triple.ts";
import type { TargetPlugin } from "./plugin.ts";
import { buildsWithTypeKinds, releaseOfHeaders } from "./tree.ts";

export interface TdLocation extends Emitter {
  readonly td: string;
  readonly includeDirs: readonly string[];
  /** For a target in LLVM's tree, the file that defines the intrinsics of all targets. */
  readonly intrinsicsTd?: string;
  /** The llvm-tblgen that the rules are held against. Its stamp changes when it is built again. */
  readonly tblgen?: { readonly path: string; readonly stamp: string };
}

const PRELUDE = "config/targets/prelude";

/** Values of `-march` that are not how a triple begins. */
const MARCH_ARCHITECTURES = new Map([
  ["x86", "i386"],
  ["x86-64", "x86_64"],
  ["systemz", "s390x"],
  ["ppc32", "powerpc"],
  ["ppc32le", "powerpcle"],
]);

/** LLVM's targets whose folder and file are not named after the start of their triples. */
const IRREGULAR_FILES: readonly (readonly [RegExp, string])[] = [
  [/^(ppc|powerpc)/, "PowerPC/PPC.td"],
  [/^s390x$/, "SystemZ/SystemZ.td"],
  [/^wasm/, "WebAssembly/WebAssembly.td"],
  [/^r600$/, "AMDGPU/R600.td"],
  [/^dxil/, "DirectX/DirectX.td"],
];

export function chooseTriple(triple: string | undefined, march: string | undefined): Triple {
  if (!march) return parseTriple(triple || "unknown");
  const rest = triple ? triple.split("-").slice(1) : ["unknown", "linux", "gnu"];
  const architecture = MARCH_ARCHITECTURES.get(march) ?? march;
  // `-march=arm` leaves `armv7` as it is.
  return parseTriple(triple?.startsWith(`${architecture}v`) ? triple : [architecture, ...rest].join("-"));
}

/** The command line wins over a config's entry for the triple, and that over the suite's general choice. */
export function chooseSource(triple: Triple, settings: TargetSettings, given: TargetSource = {}): TargetSource {
  const { byTriple = {}, ...general } = settings;
  const layers = [general, byTriple[triple.text] ?? byTriple[triple.architecture] ?? {}, given];
  return layers.reduce((under, over) => ({ ...under, ...(over.llvmSrc && { td: undefined }), ...over }));
}

/** It can read only a description that is written against LLVM's own headers. */
function tblgenFor({ tblgen, buildDir }: TargetSource, td: string, hasLlvmHeaders: boolean): string | undefined {
  if (tblgen === undefined) {
    const built = buildDir && join(buildDir, "bin", "llvm-tblgen");
    return built && hasLlvmHeaders && isExecutable(built) ? built : undefined;
  }
  if (hasLlvmHeaders) return tblgen;
  throw new InputError(`--tblgen needs LLVM's own headers to read '${td}': name them with -llvm-src or -I`);
}

export function locate(
  triple: Triple,
  source: TargetSource,
  plugin: TargetPlugin | undefined,
  plugins: readonly TargetPlugin[],
): TdLocation {
  const { td, llvmSrc, llvmVersion, includeDirs = [] } = source;
  const located = (file: string, ...more: string[]): TdLocation => {
    const all = [...includeDirs, dirname(file), ...more];
    const ofHeaders = releaseOfHeaders(all);
    const tblgen = tblgenFor(source, file, ofHeaders !== undefined);
    const built = tblgen === undefined ? undefined : statusOfFile(tblgen);
    return {
      td: file,
      includeDirs: all,
      release: llvmVersion ?? ofHeaders ?? BUILT_IN_RELEASE,
      typesHaveKinds: buildsWithTypeKinds(dirname(file)),
      tblgen: tblgen === undefined ? undefined : { path: tblgen, stamp: `${built?.size} ${built?.mtimeMs}` },
    };
  };
  if (td) return located(td, llvmSrc ? join(llvmSrc, "include") : packagePath(PRELUDE));
  if (triple.text === "unknown") throw new InputError("no target is given: pass -mtriple, or give the module a triple");
  if (llvmSrc) {
    const file = fileInTree(llvmSrc, triple, plugin);
    return {
      ...located(file, join(llvmSrc, "include"), dirname(dirname(file))),
      intrinsicsTd: join(llvmSrc, "include/llvm/IR/Intrinsics.td"),
    };
  }
  if (plugin?.builtInTd) {
    const file = packagePath(plugin.builtInTd);
    return { td: file, includeDirs: [dirname(file), packagePath(PRELUDE)], release: BUILT_IN_RELEASE };
  }
  const names = plugins.filter((each) => each.builtInTd).map((each) => each.name);
  throw unknownTarget(triple, `The built-in targets are ${names.join(", ")}; -llvm-src or -target-td loads any other.`);
}

function fileInTree(llvmSrc: string, triple: Triple, plugin: TargetPlugin | undefined): string {
  const root = join(llvmSrc, "lib", "Target");
  if (!existsSync(root)) {
    throw new InputError(`'${llvmSrc}' has no lib/Target: -llvm-src takes the llvm/ folder of an LLVM source tree`);
  }
  const folders = readdirSync(root).sort((a, b) => b.length - a.length);
  const folder = plugin?.name ?? folders.find((name) => triple.architecture.startsWith(name.toLowerCase()));
  const irregular = IRREGULAR_FILES.find(([pattern]) => pattern.test(triple.architecture))?.[1];
  // Where there is a file for GlobalISel, it includes the main one and adds patterns.
  const candidates = irregular ? [irregular] : [`${folder}/${folder}GISel.td`, `${folder}/${folder}.td`];
  const file = candidates.map((name) => join(root, name)).find((path) => existsSync(path));
  if (file) return file;
  const meant = closest(
    triple.architecture,
    folders.map((name) => name.toLowerCase()),
  );
  throw unknownTarget(triple, `There is none in '${root}'.${meant && !folder ? ` Did you mean '${meant}'?` : ""}`);
}

function unknownTarget(triple: Triple, advice: string): InputError {
  return new InputError(`unable to get target for '${triple.text}'. ${advice}`);
}
