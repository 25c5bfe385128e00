// Checks a finished call of any llc, given its arguments and streams.
import { existsSync } from "node:fs";
import { pathFrom, readSource } from "../../../support/files.ts";
import { parseOptions } from "../../../support/options.ts";
import { SourceFile } from "../../../support/source.ts";
import { LLC_OPTIONS, type LlcOptions, UNLISTED_OPTIONS } from "../llc/options.ts";
import { compareFiles, type FileRequest, type FileVerdict } from "./files.ts";

export interface LlcCall extends Pick<FileRequest, "cwd" | "env" | "plugins" | "effort" | "functions"> {
  readonly args: readonly string[];
  readonly stdin: SourceFile;
  readonly stdout: string;
}

const OPTIONS = { ...UNLISTED_OPTIONS, ...LLC_OPTIONS };

/** Options that only LLVM's llc has are dropped. One's separate value may remain, and look like an input file. */
function isKnown(arg: string): boolean {
  if (arg === "-" || !arg.startsWith("-") || /^-[OI]/.test(arg)) return true;
  return Object.hasOwn(OPTIONS, arg.replace(/^--?|=.*/gs, ""));
}

/** No verdicts unless the call turned generic MIR into generic MIR. Throws `InputError` if either is unreadable. */
export async function compareLlcCall({ args, stdin, stdout, ...request }: LlcCall): Promise<FileVerdict[]> {
  const { cwd } = request;
  const { values, positionals } = parseOptions(OPTIONS, args.filter(isKnown));
  const options = values as LlcOptions;
  const input = positionals.findLast((path) => path !== "-" && existsSync(pathFrom(cwd, path)));
  if (options["run-pass"].length === 0 && options.x !== "mir" && !input?.endsWith(".mir")) return [];
  // The input is gone, and the output would be compared with itself.
  if (input !== undefined && pathFrom(cwd, input) === pathFrom(cwd, options.o ?? "-")) return [];
  const after = (options.o ?? "-") === "-" ? new SourceFile("llc's output", stdout) : readSource(options.o!, cwd);
  const before = input === undefined ? stdin : readSource(input, cwd);
  const isAllSelected = /^selected: +true/m.test(after.text) && !/^selected: +false/m.test(after.text);
  if (!/^body:/m.test(after.text) || !/\bG_[A-Z]/.test(before.text) || isAllSelected) return [];
  return [...(await compareFiles({ ...request, before, after, options }))];
}
