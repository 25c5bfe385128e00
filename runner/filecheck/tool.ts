import { byteString } from "../../support/bytes.ts";
import { InputError, render } from "../../support/diagnostics.ts";
import { pathFrom, readBytes, systemReason } from "../../support/files.ts";
import { VERSION } from "../../support/package.ts";
import type { ExitStatus, Output, ToolContext } from "../../support/tool.ts";
import { CanonicalFile } from "./bytes.ts";
import { CheckFile } from "./check-file.ts";
import { findLaterMismatches, type LaterMismatch } from "./later-mismatches.ts";
import { MAX_LATER_MISMATCHES } from "./limits.ts";
import { Matcher } from "./matcher.ts";
import { helpText, type Options, readOptions, validateOptions } from "./options.ts";
import { CheckError, checkError, type Problem, toDiagnostic } from "./problem.ts";
import type { Outcome } from "./report/index.ts";
import type { Mismatch } from "./report/mismatches.ts";
import { isFailure, verify } from "./verify.ts";

export type { Mismatch };

/** With `checks`, that is the check file's content, and the arguments only give it a name. */
type Context = ToolContext & { readonly checks?: Uint8Array };

type Role = "check" | "input";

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

/** A check file of ordinary size is refused before any input is waited for. */
const CHECKS_READ_FIRST = 5000;

async function run(cx: Context, options: Options, onMismatches: Parameters<typeof fileCheck>[1]): Promise<ExitStatus> {
  const { checkPath, inputPath } = options;
  if (checkPath === undefined) throw checkError("<check-file> not specified");
  validateOptions(options);
  const checkBytes =
    cx.checks ?? (isStdin(checkPath) ? await readStdin(cx, "check", checkPath) : readFile(cx, "check", checkPath));
  const file = new CanonicalFile(nameOf(checkPath), checkBytes, options.strictWhitespace);
  warnOfByteOrderMark(cx, file, false);
  const checks = new CheckFile(file, options);
  if (options.strict && !passesStrictly(cx, checks)) return 2;
  // Forgetting variables would change what later checks parse to.
  checks.readAhead(options.scopesVariables ? Infinity : CHECKS_READ_FIRST);

  let outcome: ReturnType<typeof match>;
  try {
    const bytes = isStdin(inputPath) ? await readStdin(cx, "input", inputPath) : readFile(cx, "input", inputPath);
    outcome = match(cx, options, checks, new CanonicalFile(nameOf(inputPath), bytes, options.strictWhitespace));
  } finally {
    // An error in the checks takes the place of whatever matching found.
    if (!options.strict) for (const warning of checks.finish()) cx.warn(toDiagnostic(warning, "warning"));
  }

  const failed = outcome.findings.some(isFailure);
  if (outcome.findings.length > 0 || options.dump === "always") {
    await print(cx.stderr, options, (report, usesColor) => {
      if (failed) onMismatches?.(report.mismatchesOf(outcome));
      return report.outcomeText(outcome, options, usesColor);
    });
  }
  if (failed) warnOfByteOrderMark(cx, outcome.input, true);
  return failed ? 1 : 0;
}

function passesStrictly(cx: Context, checks: CheckFile): boolean {
  const errors = checks.finish();
  for (const warning of errors) cx.stderr.write(render(toDiagnostic(warning, "error"), "FileCheck"));
  return errors.length === 0;
}

function match(
  cx: Context,
  options: Options,
  checks: CheckFile,
  input: CanonicalFile,
): Outcome & { input: CanonicalFile } {
  if (input.text === "" && !options.allowEmpty) {
    const command = byteString(["FileCheck", ...cx.args].join(" "));
    throw checkError(`FileCheck error: '${input.name}' is empty.\nFileCheck command line:  ${command}`);
  }
  const matcher = new Matcher(input.text, checks.variables, options.ignoreCase);
  const later: LaterMismatch[] = [];
  const findings = verify(checks, matcher, options, (stop) => {
    later.push(...findLaterMismatches(stop, matcher, MAX_LATER_MISMATCHES - later.length));
  });
  return { findings, later, implicit: checks.implicit, input };
}

const isStdin = (path: string): boolean => path === "-" || path === "/dev/stdin";
const nameOf = (path: string): string => (path === "-" ? "<stdin>" : path);

function refuseToOpen(role: Role, path: string, error: unknown): never {
  const reason = (error as NodeJS.ErrnoException).code === "EISDIR" ? "Is a directory" : systemReason(error);
  throw checkError(byteString(`Could not open ${role} file '${nameOf(path)}': ${reason}`));
}

function readStdin(cx: Context, role: Role, path: string): Promise<Uint8Array> {
  return cx.readStdin().catch((error) => refuseToOpen(role, path, error));
}

function readFile(cx: Context, role: Role, path: string): Uint8Array {
  try {
    return readBytes(pathFrom(cx.cwd, path));
  } catch (error) {
    return refuseToOpen(role, path, error);
  }
}

/** Names a cause that LLVM's messages leave invisible. A UTF-8 mark is harmless in a check file. */
function warnOfByteOrderMark(cx: ToolContext, file: CanonicalFile, isInput: boolean): void {
  let message: string | undefined;
  if (file.text.startsWith("\xff\xfe") || file.text.startsWith("\xfe\xff"))
    message = "is UTF-16, but FileCheck matches bytes; save it as UTF-8";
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
