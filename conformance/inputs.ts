// Finds LLVM and the files that a check is given. What is missing is an error that names it.
import { existsSync, mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import { InputError } from "../support/diagnostics.ts";

/** npm runs scripts in the package's folder, but a relative path is meant from where it was called. */
export function fromCaller(path: string): string {
  return isAbsolute(path) ? path : join(process.env.INIT_CWD ?? process.cwd(), path);
}

export function existing(path: string | undefined, what: string): string {
  if (path === undefined) throw new InputError(`name ${what}; see --help`);
  if (!existsSync(fromCaller(path))) throw new InputError(`cannot find ${what}: ${path}`);
  return fromCaller(path);
}

function under(variable: string, meaning: string, path: string): string {
  const folder = process.env[variable];
  if (!folder) throw new InputError(`set ${variable} to ${meaning}`);
  return existing(join(folder, path), `${path} in ${variable}`);
}

export const llvmTool = (name: string): string => under("LLVM_BIN", `the folder that holds LLVM's ${name}`, name);
export const llvmSource = (path: string = "."): string => under("LLVM_SRC", "the llvm/ folder of LLVM's sources", path);

/** Packages of LLVM have lit among the tools, and a source tree has its script. */
export function llvmLit(): string[] {
  const isPackaged = existsSync(join(dirname(llvmTool("llc")), "lit"));
  return isPackaged ? [llvmTool("lit")] : ["python3", llvmSource("utils/lit/lit.py")];
}

/** The MIR files among these files and under these folders. */
export function mirFiles(paths: readonly string[]): string[] {
  const within = (folder: string): string[] =>
    readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name));
  return paths
    .map((path) => existing(path, "a file or folder"))
    .flatMap((path) => (statSync(path).isDirectory() ? within(path).sort() : path))
    .filter((file) => file.endsWith(".mir"));
}

/** The options that choose the target in a test's first RUN line. */
export function targetOptions(test: string): string[] {
  const line = /RUN:.*\bllc\b(.*)/.exec(test.replaceAll(/\\\n#+ *RUN:/g, " "))?.[1] ?? "";
  const options = line.matchAll(/ --?(mtriple|march|mcpu|mattr|target-abi)[= ]"?([^\s"]+)/g);
  return Array.from(options, ([, name, value]) => `-${name}=${value}`);
}

/** A new folder, which goes when the process ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "mirlit-conformance-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
