import { byteString } from "../../support/bytes.ts";
import { InputError, render } from "../../support/diagnostics.ts";
import { pathFrom, readBytes, systemReason } from "../../support/files.ts";
import { VERSION } from "../../support/package.ts";
import type { SourceFile } from "../../support/source.ts";
import type { ExitStatus, Output, ToolContext } from "../../support/tool.ts";
import { CanonicalFile } from "./bytes.ts";
import { CheckFile } from "./check-file.ts";
import { findLaterMismatches, type LaterMismatch } from "./later-mismatches.ts";
import { MAX_LATER_MISMATCHES } from "./limits.ts";
import { Matcher } from "./matcher.ts";
import { helpText, type Options, readOptions, validateOptions } from "./options.ts";
import { CheckError, checkError, toDiagnostic } from "./problem.ts";
import { formatDumpHelp } from "./report/dump.ts";
import { formatResult, type MatchResult, mismatchesOf } from "./report/index.ts";
import { formatProblem } from "./report/message.ts";
import type { Mismatch } from "./report/mismatches.ts";
import { type Style, styleFor } from "./report/style.ts";
import { isFailure, verify } from "./verify.ts";

export type { Mismatch };

/** `checks` stands in for the content of the check file, which the arguments then only name. */
type Context = ToolContext & { readonly checks?: Uint8Array };

type Role = "check" | "input";

type OnMismatches = (mismatches: readonly Mismatch[]) => void;

/** `onMismatches` is called if the input does not match. */
export async function fileCheck(cx: Context, onMismatches?: OnMismatches): Promise<ExitStatus> {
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
    print(cx.stdout, options, formatDumpHelp);
    return 0;
  }
  try {
    return await run(cx, options, onMismatches);
  } catch (error) {
    if (!(error instanceof CheckError)) throw error;
    for (const problem of error.problems) print(cx.stderr, options, (style) => formatProblem(style, problem));
    return error.status;
  }
}

/** So many checks are parsed before the input is read, so that an error in an ordinary file does not wait for it. */
const CHECKS_READ_FIRST = 5000;

async function run(cx: Context, options: Options, onMismatches: OnMismatches | undefined): Promise<ExitStatus> {
  const { checkPath, inputPath, strictWhitespace } = options;
  if (checkPath === undefined) throw checkError("<check-file> not specified");
  validateOptions(options);
  const file = new CanonicalFile(
    nameOf(checkPath),
    cx.checks ?? (await read(cx, "check", checkPath)),
    strictWhitespace,
  );
  warnOfByteOrderMark(cx, file, "check");
  const checks = new CheckFile(file, options);
  if (options.strict && !passesStrictly(cx, checks)) return 2;
  // Forgetting variables would change what later checks parse to.
  checks.readAhead(options.scopesVariables ? Infinity : CHECKS_READ_FIRST);

  let result: MatchResult;
  try {
    const input = new CanonicalFile(nameOf(inputPath), await read(cx, "input", inputPath), strictWhitespace);
    result = match(cx, options, checks, input);
  } finally {
    // An error in the checks takes the place of whatever matching found.
    if (!options.strict) for (const warning of checks.finish()) cx.warn(toDiagnostic(warning, "warning"));
  }
  return report(cx, options, result, onMismatches);
}

function report(
  cx: Context,
  options: Options,
  result: MatchResult,
  onMismatches: OnMismatches | undefined,
): ExitStatus {
  if (result.findings.length > 0 || options.dump === "always") {
    print(cx.stderr, options, (style) => formatResult(result, options, style));
  }
  if (!result.findings.some(isFailure)) return 0;
  onMismatches?.(mismatchesOf(result));
  warnOfByteOrderMark(cx, result.input, "input");
  return 1;
}

function passesStrictly(cx: Context, checks: CheckFile): boolean {
  const errors = checks.finish();
  for (const warning of errors) cx.stderr.write(render(toDiagnostic(warning, "error"), "FileCheck"));
  return errors.length === 0;
}

function match(cx: Context, options: Options, checks: CheckFile, input: CanonicalFile): MatchResult {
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

const nameOf = (path: string): string => (path === "-" ? "<stdin>" : path);

async function read(cx: Context, role: Role, path: string): Promise<Uint8Array> {
  try {
    return path === "-" || path === "/dev/stdin" ? await cx.readStdin() : readBytes(pathFrom(cx.cwd, path));
  } catch (error) {
    const reason = (error as NodeJS.ErrnoException).code === "EISDIR" ? "Is a directory" : systemReason(error);
    throw checkError(byteString(`Could not open ${role} file '${nameOf(path)}': ${reason}`));
  }
}

/** LLVM's messages do not show such a mark. A UTF-8 mark is harmless in a check file. */
function warnOfByteOrderMark(cx: ToolContext, file: SourceFile, role: Role): void {
  let message: string | undefined;
  if (file.text.startsWith("\xff\xfe") || file.text.startsWith("\xfe\xff"))
    message = "is UTF-16, but FileCheck matches bytes; save it as UTF-8";
  else if (role === "input" && file.text.startsWith("\xef\xbb\xbf"))
    message = "starts with a byte-order mark, which counts as text";
  if (message) cx.warn(toDiagnostic({ message: `'${file.name}' ${message}` }, "warning"));
}

function print(output: Output, options: Options, format: (style: Style) => string): void {
  output.write(Buffer.from(format(styleFor(options.color ?? output.isTerminal)), "latin1"));
}
