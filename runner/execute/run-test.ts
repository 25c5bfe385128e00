// From a test's file to its result.

import { existsSync } from "node:fs";
import { basename, dirname, parse } from "node:path";
import { InputError } from "../../support/diagnostics.ts";
import { withLock } from "../../support/process/lock.ts";
import { now, PROCESS_ID, timerMilliseconds } from "../../support/process/system.ts";
import { quote } from "../../support/quote.ts";
import { callsOf } from "../lint/calls.ts";
import { lintCalls, lintScript } from "../lint/script.ts";
import { type Config, type Result, VERDICTS } from "../model.ts";
import { isExpectedToFail, unsupportedResult } from "../script/applicability.ts";
import { readScript, requireRunLine, type Script } from "../script/parse.ts";
import { makeTemporaryFolder, temporaryBase } from "../script/paths.ts";
import { expandScript, type RunLine } from "../script/substitute.ts";
import { distinctWarnings, plainWarning, toWarning } from "../warnings.ts";
import { attempt, type Findings, type WorkerServices } from "./attempt.ts";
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
    return { ...line, command: line.command && `${setting}; ${line.command}` };
  });
}

/** The RUN lines, and the config that they run under. */
function prepare(script: Script, job: Job, folderConfig: Config, findings: Findings): [RunLine[], Config] {
  const lines = expandScript(script, job, folderConfig);
  const calls = callsOf(lines, job, folderConfig);
  for (const each of lintCalls(script, calls)) findings.warnings.push(toWarning(each, "/"));
  const config = keepingToolsForOptions(calls ?? [], folderConfig);
  for (const data of otherTools(calls ?? [], job, config, folderConfig))
    findings.attachments.push({ kind: "tool", data });
  return [config.perTestCoverage ? withProfileNames(lines, job) : lines, config];
}

async function cleanUp(
  job: Job,
  lastLine: number | undefined,
  { processes }: WorkerServices,
  findings: Findings,
): Promise<void> {
  for (const finding of processes.takeFindings()) {
    if ("warning" in finding) findings.warnings.push(finding.warning);
    else findings.attachments.push(finding.attachment);
  }
  const message = "this test left a process running, which has been ended";
  if (await processes.endLeftovers()) findings.warnings.push(plainWarning(message, job.sourcePath, lastLine));
}

/** Two runs in one folder would share a test's %t, so they take turns. */
function withTemporaries(
  job: Job,
  config: Config,
  worker: WorkerServices,
  run: () => Promise<Result>,
): Promise<Result> {
  const base = temporaryBase(job);
  // The wait is no part of the test's time.
  if (config.timeout) worker.setDeadline(0, "");
  return withLock(`${dirname(base)}/.${basename(base)}.lock`, { folder: worker.processes.scratch }, run);
}

const WHEN_EXPECTED_TO_FAIL = { PASS: VERDICTS.XPASS, FAIL: VERDICTS.XFAIL, TIMEOUT: VERDICTS.TIMEOUT };

function runScript(
  script: Script,
  job: Job,
  folderConfig: Config,
  worker: WorkerServices,
  findings: Findings,
): Promise<Result> {
  const [lines, config] = prepare(script, job, folderConfig, findings);
  const allowedAttempts = 1 + (script.retries ?? config.retries ?? 0);

  async function runWithRetries(): Promise<Result> {
    const earlierAttempts: string[] = [];
    let last = await attempt(lines, job, config, worker, findings);
    while (last.ending === "FAIL" && earlierAttempts.length + 1 < allowedAttempts) {
      earlierAttempts.push(last.output());
      last = await attempt(lines, job, config, worker, findings);
    }
    const verdicts = (job.expectsFailure ?? isExpectedToFail(script, config)) ? WHEN_EXPECTED_TO_FAIL : VERDICTS;
    const verdict = last.ending === "PASS" && earlierAttempts.length > 0 ? VERDICTS.FLAKYPASS : verdicts[last.ending];
    const output = verdict !== VERDICTS.PASS || worker.settings.keepOutput ? last.output() : "";
    const result = { verdict, output, failure: last.failure };
    return earlierAttempts.length > 0 ? { ...result, earlierAttempts, allowedAttempts } : result;
  }

  const run = (): Promise<Result> => runWithRetries().finally(() => cleanUp(job, lines.at(-1)?.line, worker, findings));
  const usesTemporaries = lines.some(({ command }) => command.includes("/Output"));
  makeOutputFolder(job, usesTemporaries);
  return usesTemporaries ? withTemporaries(job, config, worker, run) : run();
}

function resultOf(job: Job, config: Config, worker: WorkerServices, findings: Findings): Result | Promise<Result> {
  if (config.unsupported) return { verdict: VERDICTS.UNSUPPORTED, output: "Test is unsupported" };
  if (config.timeout)
    worker.setDeadline(timerMilliseconds(config.timeout), "# reading the test and expanding its RUN lines\n");
  const script = readScript(job);
  for (const each of lintScript(script, config)) findings.warnings.push(toWarning(each, "/"));
  requireRunLine(script, config);
  if (worker.settings.excludesXfail && (job.expectsFailure ?? isExpectedToFail(script, config)))
    return { verdict: VERDICTS.EXCLUDED, output: "excluding XFAIL tests" };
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
