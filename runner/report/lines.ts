// What lit prints before and during a run.
import { relative } from "node:path";
import { isKnownRelease } from "../../passes/target/releases.ts";
import { describeUnknown } from "../../passes/target/unknown-release.ts";
import { programOf } from "../config/programs.ts";
import type { Config, Metrics, Outcome, Result, Test } from "../model.ts";

export const STARS = "*".repeat(20);

export function describeTool(name: "llc" | "FileCheck", config: Config): string {
  const program = programOf(name, config) ?? "not found";
  return `${name}: ${program === "builtin" ? "built in" : program}`;
}

/** The programs that the test's RUN lines name in place of those of its config, in the same form. */
export function otherToolsOf({ attachments = [] }: Result): string[] {
  return attachments.filter(({ kind }) => kind === "tool").map(({ data }) => data as string);
}

export function header(tests: readonly Test[], discovered: number, workers: number): string {
  const tools = [...new Set(tests.map(({ config }) => config))].flatMap((config) => [
    `-- ${describeTool("llc", config)}; ${describeTool("FileCheck", config)} --\n`,
    config.release === undefined || isKnownRelease(config.release) ? "" : `-- ${describeUnknown(config.release)} --\n`,
  ]);
  const total = tests.length === discovered ? "" : ` of ${discovered}`;
  return `-- Testing: ${tests.length}${total} tests, ${workers} workers --\n${[...new Set(tools)].join("")}`;
}

/** For `--relative-paths`. */
export function namedByPath({ test, result }: Outcome, cwd: string): Outcome {
  return { test: { ...test, name: relative(cwd, test.sourcePath) }, result };
}

export function resultLine({ test, result }: Outcome, finished: number, total: number): string {
  const { earlierAttempts, allowedAttempts, verdict } = result;
  const attempts = earlierAttempts ? `, ${earlierAttempts.length + 1} of ${allowedAttempts} attempts` : "";
  return `${verdict.name}: ${test.name} (${finished} of ${total}${attempts})\n`;
}

export function outputBlock({ test, result }: Outcome): string {
  return `${result.verdict.isFailure ? `${STARS} TEST '${test.name}' FAILED ${STARS}\n` : ""}${result.output}\n${STARS}\n`;
}

function inOrder<Value>(table: Readonly<Record<string, Value>> = {}): [string, Value][] {
  return Object.keys(table)
    .sort()
    .map((name) => [name, table[name]]);
}

export function metricsBlock({ test, result }: Outcome): string {
  const stars = "*".repeat(10);
  const rows = (metrics: Metrics | undefined, indent: string, gap: string): string =>
    inOrder(metrics)
      .map(([name, { text }]) => `${indent}${name}:${gap}${text} \n`)
      .join("");
  const own = result.metrics
    ? `${stars} TEST '${test.name}' RESULTS ${stars}\n${rows(result.metrics, "", " ")}${stars}\n`
    : "";
  return (
    own +
    inOrder(result.microResults)
      .map(([name, { metrics }]) => `*** MICRO-TEST: ${name}\n${rows(metrics, "    ", "  ")}`)
      .join("")
  );
}
