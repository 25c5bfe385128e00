import { resolve } from "node:path";
import { InputError, render } from "../../support/diagnostics.ts";
import { readBytes, systemReason } from "../../support/files.ts";
import { VERSION } from "../../support/package.ts";
import type { ExitStatus, Output, ToolContext } from "../../support/tool.ts";
import { byteString, CanonicalFile } from "./bytes.ts";
import { type CheckFile, parseCheckFile } from "./check-file.ts";
import { findLaterMismatches, type LaterMismatch } from "./later-mismatches.ts";
import { MAX_LATER_MISMATCHES } from "./limits.ts";
import { Matcher } from "./matcher.ts";
import { helpText, type Options, readOptions, validateOptions } from "./options.ts";
import { CheckError, checkError, type Problem, toDiagnostic } from "./problem.ts";
import type { Mismatch } from "./report/mismatches.ts";
import { isFailure, verify } from "./verify.ts";

export type { Mismatch };

/** With `checks`, that is the check file's content, and the arguments only give it a name. */
type Context = ToolContext & { readonly checks?: Uint8Array };

/** `onMismatches` gets an account of the failure if the input does not match. */
export async function fileCheck(
  cx: Context,
  onMismatches?: (mismatches: readonly Mismatch[]) => void,
): Promise<ExitStatus> {
  let options: Options;
  try {
    options = readOptions(cx.args, cx.env);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    cx.stderr.write(`FileCheck: ${error.message}\n`);
    return 1;
  }

  if (options.action !== "check") {
    cx.stdout.write(options.action === "help" ? helpText() : `mirlit ${VERSION}, after LLVM version 21.1.8\n`);
    return 0;
  }
  if (options.dump === "help") {
    await print(cx.stdout, options, (report, usesColor) => report.dumpHelpText(usesColor));
    return 0;
  }
  try {
    return await run(cx, options, onMismatches);
  } catch (error) {
    if (!(error instanceof CheckError)) throw error;
    await printProblems(cx, options, error.problems);
    return error.status;
  }
}

async function run(cx: Context, options: Options, onMismatches: Parameters<typeof fileCheck>[1]): Promise<ExitStatus> {
  const { checks, implicit, variables, warnings } = await loadChecks(cx, options);
  if (options.strict && warnings.length > 0) {
    for (const warning of warnings) cx.stderr.write(render(toDiagnostic(warning, "error"), "FileCheck"));
    return 2;
  }
  for (const warning of warnings) cx.warn(toDiagnostic(warning, "warning"));

  const input = await load(cx, options, "input", options.inputPath);
  if (input.text === "" && !options.allowEmpty) {
    const command = byteString(["FileCheck", ...cx.args].join(" "));
    throw checkError(`FileCheck error: '${input.name}' is empty.\nFileCheck command line:  ${command}`);
  }
  const matcher = new Matcher(input.text, variables, options.ignoreCase);
  const later: LaterMismatch[] = [];
  const findings = verify(checks, matcher, options, (stop) => {
    later.push(...findLaterMismatches(stop, matcher, MAX_LATER_MISMATCHES - later.length));
  });

  const failed = findings.some(isFailure);
  if (findings.length > 0 || options.dump === "always") {
    const outcome = { findings, later, implicit, input };
    await print(cx.stderr, options, (report, usesColor) => {
      if (failed) onMismatches?.(report.mismatchesOf(outcome));
      return report.outcomeText(outcome, options, usesColor);
    });
  }
  if (failed) warnOfByteOrderMark(cx, input, true);
  return failed ? 1 : 0;
}

async function loadChecks(cx: Context, options: Options): Promise<CheckFile> {
  if (options.checkPath === undefined) throw checkError("<check-file> not specified");
  validateOptions(options);
  const file = await load(cx, options, "check", options.checkPath);
  warnOfByteOrderMark(cx, file, false);
  const tolerated: Problem[] = [];
  try {
    return parseCheckFile(file, options, tolerated);
  } finally {
    if (tolerated.length > 0) await printProblems(cx, options, tolerated);
  }
}

async function load(cx: Context, options: Options, role: "check" | "input", path: string): Promise<CanonicalFile> {
  const name = path === "-" ? "<stdin>" : path;
  const refusal = (reason: string): CheckError =>
    checkError(byteString(`Could not open ${role} file '${name}': ${reason}`));
  let bytes: Uint8Array;
  try {
    if (role === "check" && cx.checks) bytes = cx.checks;
    else bytes = path === "-" || path === "/dev/stdin" ? await cx.readStdin() : readBytes(resolve(cx.cwd, path));
  } catch (error) {
    throw refusal((error as NodeJS.ErrnoException).code === "EISDIR" ? "Is a directory" : systemReason(error));
  }
  return new CanonicalFile(name, byteString(bytes), options.strictWhitespace);
}

/** Names a cause that LLVM's messages leave invisible. A UTF-8 mark is harmless in a check file. */
function warnOfByteOrderMark(cx: ToolContext, file: CanonicalFile, isInput: boolean): void {
  let message: string | undefined;
  if (/^(\xff\xfe|\xfe\xff)/.test(file.text)) message = "is UTF-16, but FileCheck matches bytes; save it as UTF-8";
  else if (isInput && file.text.startsWith("\xef\xbb\xbf"))
    message = "starts with a byte-order mark, which counts as text";
  if (message) cx.warn(toDiagnostic({ message: `'${file.name}' ${message}` }, "warning"));
}

type Report = typeof import("./report/index.ts");

async function print(
  output: Output,
  options: Options,
  text: (report: Report, usesColor: boolean) => string,
): Promise<void> {
  const report = await import("./report/index.ts");
  output.write(Buffer.from(text(report, options.color ?? output.isTerminal), "latin1"));
}

function printProblems(cx: ToolContext, options: Options, problems: readonly Problem[]): Promise<void> {
  return print(cx.stderr, options, (report, usesColor) => report.problemsText(problems, usesColor));
}
