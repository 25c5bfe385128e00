// The reports that go to files, in lit's formats.

import { join, parse } from "node:path";
import { orInputError, pathFrom } from "../../support/files.ts";
import { replaceFile } from "../../support/replace-file.ts";
import type { Outcome, Result } from "../model.ts";
import type { Options } from "../options.ts";
import { junitReport } from "./junit.ts";

/** The version of lit whose formats these are. */
const LIT_VERSION = [21, 1, 8];

function toJson(value: unknown): string {
  return `${JSON.stringify(value, undefined, 2)}\n`;
}

function entries(
  outcomes: readonly Outcome[],
  entry: (name: string, result: Result) => object,
  elapsed: number,
): string {
  const tests = outcomes
    .filter(({ result: { verdict } }) => verdict.name !== "EXCLUDED" && verdict.name !== "SKIPPED")
    .flatMap(({ test, result }) => [
      ...Object.entries(result.microResults ?? {}).map(([name, micro]) => entry(`${test.name}:${name}`, micro)),
      entry(test.name, result),
    ]);
  return toJson({ __version__: LIT_VERSION, elapsed, tests });
}

function jsonEntry(name: string, { verdict, elapsed, metrics, output, warnings }: Result): object {
  return {
    code: verdict.name,
    elapsed,
    metrics: metrics && Object.fromEntries(Object.entries(metrics).map(([key, { data }]) => [key, data])),
    name,
    output,
    warnings: warnings?.map(({ file, line, message }) => ({ file, line, message })),
  };
}

const RESULTDB_STATUS: Readonly<Record<string, string>> = {
  PASS: "PASS",
  XPASS: "PASS",
  FLAKYPASS: "PASS",
  FIXED: "PASS",
  FAIL: "FAIL",
  XFAIL: "FAIL",
  UNSUPPORTED: "SKIP",
  UNRESOLVED: "ABORT",
  TIMEOUT: "ABORT",
};

function resultDbEntry(testId: string, { verdict, elapsed = 0, start = 0, output }: Result): object {
  const artifact = "artifact-content-in-request";
  return {
    artifacts: { [artifact]: { contents: Buffer.from(output).toString("base64") } },
    duration: `${elapsed.toFixed(9)}s`,
    expected: !verdict.isFailure,
    start_time: new Date(start * 1000).toISOString(),
    status: RESULTDB_STATUS[verdict.name],
    summary_html: `<p><text-artifact artifact-id="${artifact}"></p>`,
    testId,
  };
}

function timeTrace(outcomes: readonly Outcome[]): string {
  const origin = outcomes.reduce((least, { result }) => Math.min(least, result.start ?? least), Infinity);
  const microseconds = (seconds: number): number => Math.round(seconds * 1e6);
  const traceEvents = outcomes.flatMap(({ test, result: { start, elapsed = 0, worker, verdict } }) =>
    start === undefined || verdict.name === "UNSUPPORTED"
      ? []
      : { dur: microseconds(elapsed), name: test.name, ph: "X", pid: worker, tid: 1, ts: microseconds(start - origin) },
  );
  return toJson({ traceEvents });
}

export function writeReports(all: readonly Outcome[], elapsed: number, options: Options, cwd: string): void {
  const outcomes = options["report-failures-only"] ? all.filter(({ result }) => result.verdict.isFailure) : all;
  const formats = {
    output: () => entries(outcomes, jsonEntry, elapsed),
    "xunit-xml-output": () => junitReport(outcomes, elapsed),
    "resultdb-output": () => entries(outcomes, resultDbEntry, elapsed),
    "time-trace-output": () => timeTrace(outcomes),
  };
  for (const [option, format] of Object.entries(formats)) {
    const given = options[option as keyof typeof formats];
    if (!given) continue;
    const { dir, name, ext } = parse(pathFrom(cwd, given));
    const unique = options["use-unique-output-file-name"] ? `.${crypto.randomUUID().slice(0, 8)}` : "";
    const text = format();
    orInputError(`cannot write '${given}'`, () => replaceFile(join(dir, name + unique + ext), text));
  }
}
