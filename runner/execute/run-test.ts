// From a test's file to its result.
import { existsSync } from "node:fs";
import { dirname, parse } from "node:path";
import { InputError } from "../../support/diagnostics.ts";
import { now, PROCESS_ID } from "../../support/process/system.ts";
import { callsOf } from "../lint/calls.ts";
import { lintCalls, lintScript } from "../lint/script.ts";
import { type Config, type Result, VERDICTS } from "../model.ts";
import { isExpectedToFail, unsupportedResult } from "../script/applicability.ts";
import { parseScript, readTestFile, requireRunLine, type Script } from "../script/parse.ts";
import { makeTemporaryFolder, temporaryBase } from "../script/paths.ts";
import { quote } from "../script/quote.ts";
import { expandScript, type RunLine } from "../script/substitute.ts";
import { distinctWarnings, plainWarning, toWarning } from "../warnings.ts";
import { type Attempt, attempt, type Findings, timeoutMilliseconds, type WorkerServices } from "./attempt.ts";
import { lockTemporaries } from "./lock.ts";
import type { Job } from "./protocol.ts";
import { keepingToolsForOptions, otherTools } from "./tools-in-use.ts";

const TIME_ORIGIN = Date.now() - now();

/** A test that names no temporary file can run in a folder that cannot be written. */
function makeOutputFolder(job: Job, isNamed: boolean): void {
  try {
    makeTemporaryFolder(job);
  } catch (error) {
    if (isNamed || !existsSync(dirname(job.execPath))) throw error;
  }
}

function withProfileNames(lines: readonly RunLine[], job: Job): RunLine[] {
  return lines.map((line, index) => {
    const setting = `export ${quote(`LLVM_PROFILE_FILE=${parse(job.sourcePath).name}${index}.profraw`)}`;
    return { ...line, command: line.command && `${setting}; ${line.command}`, steps: undefined };
  });
}

async function runScript(
  script: Script,
  job: Job,
  folderConfig: Config,
  worker: WorkerServices,
  findings: Findings,
): Promise<Result> {
  const expanded = expandScript(script, job, folderConfig);
  const calls = callsOf(expanded, job, folderConfig);
  for (const each of lintCalls(script, calls)) findings.warnings.push(toWarning(each, "/"));
  const config = keepingToolsForOptions(calls ?? [], folderConfig);
  for (const note of otherTools(calls ?? [], job, config, folderConfig))
    findings.attachments.push({ kind: "tool", data: note });
  const lines = config.perTestCoverage ? withProfileNames(expanded, job) : expanded;
  const usesTemporaries = lines.some(({ command }) => command.includes("/Output"));
  makeOutputFolder(job, usesTemporaries);
  if (usesTemporaries && config.timeout) worker.setDeadline(0, "");
  const unlock = usesTemporaries ? await lockTemporaries(temporaryBase(job), worker.processes.scratch) : undefined;

  const allowedAttempts = 1 + (script.retries ?? config.retries ?? 0);
  const earlierAttempts: string[] = [];
  let last: Attempt;
  try {
    for (;;) {
      last = await attempt(lines, job, config, worker, findings);
      if (last.ending !== "FAIL" || earlierAttempts.length + 1 === allowedAttempts) break;
      earlierAttempts.push(last.output());
    }
  } finally {
    for (const finding of worker.processes.takeFindings()) {
      if ("warning" in finding) findings.warnings.push(finding.warning);
      else findings.attachments.push(finding.attachment);
    }
    const leaked = await worker.processes.endLeftovers();
    unlock?.();
    const message = "this test left a process running, which has been ended";
    if (leaked) findings.warnings.push(plainWarning(message, job.sourcePath, lines.at(-1)?.line));
  }

  const expectsFailure = job.expectsFailure ?? isExpectedToFail(script, config);
  const expected = { PASS: VERDICTS.XPASS, FAIL: VERDICTS.XFAIL, TIMEOUT: VERDICTS.TIMEOUT };
  const isFlaky = last.ending === "PASS" && earlierAttempts.length > 0;
  const verdict = isFlaky ? VERDICTS.FLAKYPASS : (expectsFailure ? expected : VERDICTS)[last.ending];
  const output = verdict !== VERDICTS.PASS || worker.settings.keepOutput ? last.output() : "";
  const result = { verdict, output, failure: last.failure };
  return earlierAttempts.length > 0 ? { ...result, earlierAttempts, allowedAttempts } : result;
}

function resultOf(job: Job, config: Config, worker: WorkerServices, findings: Findings): Result | Promise<Result> {
  if (config.unsupported) return { verdict: VERDICTS.UNSUPPORTED, output: "Test is unsupported" };
  if (config.timeout)
    worker.setDeadline(timeoutMilliseconds(config), "# reading the test and expanding its RUN lines\n");
  const script = parseScript(readTestFile(job.sourcePath));
  for (const each of lintScript(script, config)) findings.warnings.push(toWarning(each, "/"));
  requireRunLine(script, config);
  const unsupported = unsupportedResult(script, config);
  if (unsupported) return unsupported;
  return worker.settings.noExecute
    ? { verdict: VERDICTS.PASS, output: "" }
    : runScript(script, job, config, worker, findings);
}

function unresolved(error: unknown): Result {
  const verdict = VERDICTS.UNRESOLVED;
  if (error instanceof InputError) {
    const { file, line } = toWarning(error.diagnostic, "/");
    return { verdict, output: error.message, failure: file && line ? { file, line } : undefined };
  }
  const { syscall, message, stack } = error as NodeJS.ErrnoException;
  return { verdict, output: syscall ? message : `internal error, please report it: ${stack}` };
}

export async function runTest(job: Job, config: Config, worker: WorkerServices): Promise<Result> {
  const start = now();
  const findings: Findings = { warnings: [], attachments: [] };
  let result: { -readonly [Key in keyof Result]: Result[Key] };
  try {
    result = await resultOf(job, config, worker, findings);
  } catch (error) {
    result = unresolved(error);
  }
  result.start = (TIME_ORIGIN + start) / 1000;
  result.elapsed = (now() - start) / 1000;
  result.worker = PROCESS_ID;
  if (findings.warnings.length > 0) result.warnings = distinctWarnings(findings.warnings);
  if (findings.attachments.length > 0) result.attachments = findings.attachments;
  return result;
}
