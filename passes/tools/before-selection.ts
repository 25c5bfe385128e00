// Takes the functions of a finished call of the user's llc as they stood before selection.

import { existsSync } from "node:fs";
import { InputError } from "../../support/diagnostics.ts";
import { pathFrom, readSource } from "../../support/files.ts";
import { withoutOptions } from "../llc/arguments.ts";
import { printedFunctions, unquoteName } from "../llc/printed-functions.ts";
import { isKnown, type LlcCall, readCall } from "./equiv/llc-call.ts";
import type { RunAgain } from "./equiv/pipeline.ts";

const SELECTOR = "instruction-select";
/** The options that choose the target, or that the conditions of rules may ask about. */
const KEPT =
  /^--?(mtriple|march|mcpu|mattr|target-abi|code-model|relocation-model|fp-contract|O\d?|enable-[\w-]+-fp-math)(=|$)/;

type Call = Pick<LlcCall, "args" | "cwd" | "stdin" | "stdout"> & { readonly runAgain: RunAgain };

/** The MIR, and the arguments with which the built-in llc would select it. Absent if the call selected nothing. */
export async function beforeSelection({
  args,
  cwd,
  stdin,
  stdout,
  runAgain,
}: Call): Promise<{ mir: string; args: string[] } | undefined> {
  const { options, input, isInPlace } = readCall(args, cwd);
  const passes = options["run-pass"];
  const printed =
    (options.o ?? "-") === "-" ? stdout : existsSync(pathFrom(cwd, options.o!)) ? readSource(options.o!, cwd).text : "";
  if (args.some((arg) => arg.startsWith("@"))) throw new InputError("its arguments are in a file");
  if (isInPlace) throw new InputError("its output has replaced its input");
  async function again(dropped: RegExp, option: string): Promise<string> {
    // In front, since `--` ends the options.
    const {
      status,
      stdout: mir,
      stderr,
    } = await runAgain([option, "-o", "-", ...withoutOptions(withoutOptions(args, dropped), /^(o|filetype)$/)]);
    if (status !== 0) throw new InputError(`with ${option}, llc fails: ${stderr.trim().split("\n")[0]}`);
    return mir;
  }
  function take(): Promise<string> | string {
    if (passes.length === 0) {
      // Only llc knows all that turns GlobalISel on. Without it, no function comes back with banks.
      const stopsEarlier = args.some((arg) => /^--?stop-/.test(arg)) && !/^selected: +true/m.test(printed);
      return stopsEarlier ? "" : again(/^stop-(after|before)$/, `-stop-before=${SELECTOR}`);
    }
    const at = passes.indexOf(SELECTOR);
    if (at !== 0) return at < 0 ? "" : again(/^run-pass$/, `-run-pass=${passes.slice(0, at).join()}`);
    return (input === undefined ? stdin : readSource(input, cwd)).text;
  }
  const mir = await take();
  if (!/^regBankSelected: +true/m.test(mir)) return undefined;
  // No rule counts for a function that llc gave up on.
  const functions = printedFunctions(printed);
  const isGivenUp = (document: string): boolean =>
    functions.get(unquoteName(/^name: *(.*?)\s*$/m.exec(document)?.[1] ?? ""))?.failedISel === true;
  const kept = args.flatMap((arg, at) => {
    if (!KEPT.test(arg) || !isKnown(arg)) return [];
    return /=|^-O|-math$/.test(arg) ? arg : [arg, args[at + 1]];
  });
  return {
    mir: mir
      .split(/^(?=---)/m)
      .filter((document) => !isGivenUp(document))
      .join(""),
    args: kept,
  };
}
