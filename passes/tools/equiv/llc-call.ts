// Checks a finished call of any llc, given its arguments and streams.
import { existsSync } from "node:fs";
import { pathFrom, readSource } from "../../../support/files.ts";
import { parseOptions } from "../../../support/options.ts";
import { SourceFile } from "../../../support/source.ts";
import { LLC_OPTIONS, type LlcOptions, UNLISTED_OPTIONS } from "../llc/options.ts";
import { compareFiles, type FileRequest, type FileVerdict } from "./files.ts";
import { comparePasses, type RunAgain } from "./pipeline.ts";

export interface LlcCall
  extends Pick<FileRequest, "cwd" | "env" | "plugins" | "effort" | "functions" | "solver" | "tools" | "signal"> {
  readonly args: readonly string[];
  readonly stdin: SourceFile;
  readonly stdout: string;
  /** What the output file held before the call, if it is the input too. */
  readonly overwritten?: SourceFile;
  /** On the same input. Absent for the built-in llc, which compiles no IR. */
  readonly runAgain?: RunAgain;
}

const OPTIONS = { ...UNLISTED_OPTIONS, ...LLC_OPTIONS };

/** Options that only LLVM's llc has are dropped. One's separate value may remain, and look like an input file. */
export function isKnown(arg: string): boolean {
  if (arg === "-" || !arg.startsWith("-") || /^-[OI]/.test(arg)) return true;
  return Object.hasOwn(OPTIONS, arg.replace(/^--?|=.*/gs, ""));
}

export function optionsOf(args: readonly string[]): { options: LlcOptions; positionals: readonly string[] } {
  const { values, positionals } = parseOptions(OPTIONS, args.filter(isKnown));
  return { options: values as LlcOptions, positionals };
}

/** `input` is absent if llc read stdin. `isInPlace` says that the output was written over it. */
export function readCall(
  args: readonly string[],
  cwd: string,
): { options: LlcOptions; input?: string; isInPlace: boolean } {
  const { options, positionals } = optionsOf(args);
  const input = positionals.findLast((path) => path !== "-" && existsSync(pathFrom(cwd, path)));
  return { options, input, isInPlace: input !== undefined && pathFrom(cwd, input) === pathFrom(cwd, options.o ?? "-") };
}

/** No verdicts unless the call ran GlobalISel's passes. Throws `InputError` if the MIR is unreadable. */
export async function compareLlcCall({
  args,
  stdin,
  stdout,
  overwritten,
  runAgain,
  ...request
}: LlcCall): Promise<FileVerdict[]> {
  const { cwd } = request;
  const { options, input, isInPlace } = readCall(args, cwd);
  // The input is gone, and the output would be compared with itself.
  if (isInPlace && !overwritten) return [];
  if (options["run-pass"].length === 0 && options.x !== "mir" && !input?.endsWith(".mir")) {
    // Some targets use GlobalISel at -O0 unasked.
    const mayUseIt = args.some((arg) => /^--?global-isel(=(1|true))?$/.test(arg)) || options.O === "0";
    return runAgain && mayUseIt && !isInPlace ? comparePasses(args, runAgain, { ...request, options }) : [];
  }
  const before = input === undefined ? stdin : isInPlace ? overwritten! : readSource(input, cwd);
  if (!/\bG_[A-Z]/.test(before.text)) return [];
  const after = (options.o ?? "-") === "-" ? new SourceFile("llc's output", stdout) : readSource(options.o!, cwd);
  const isMir = /^body:/m.test(after.text);
  const canStop = runAgain && !isInPlace && options["run-pass"].length === 0;
  if (canStop && (!isMir || /^selected: +true/m.test(after.text)))
    return comparePasses(args, runAgain, { ...request, options }, before);
  if (!isMir) return [];
  const verdicts = [];
  for await (const verdict of await compareFiles({ ...request, before, after, options })) verdicts.push(verdict);
  return verdicts;
}
