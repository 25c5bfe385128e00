// One attempt at a test's RUN lines, in whichever shell they need, within the time limit.
import { realpathSync } from "node:fs";
import { dirname } from "node:path";
import type { TargetPlugin } from "../../passes/load/plugin.ts";
import type { Diagnostic } from "../../support/diagnostics.ts";
import { now, timerMilliseconds } from "../../support/process/system.ts";
import type { Tool } from "../../support/tool.ts";
import type { Attachment, Config, Failure } from "../model.ts";
import type { TestPaths } from "../script/paths.ts";
import type { RunLine } from "../script/substitute.ts";
import type { ExecutionSettings } from "../settings.ts";
import { runInBash } from "../shell/bash.ts";
import { runInternally, type ScriptRun } from "../shell/internal.ts";
import type { Processes } from "../shell/processes.ts";
import { leavesBashAsItIs, lineMeansTheSame } from "../shell/same-in-bash.ts";
import type { Shell, ToolCallRecord } from "../shell/state.ts";
import { plainWarning, toWarning, type Warning } from "../warnings.ts";

/** What a test has of the worker that runs it. */
export interface WorkerServices {
  readonly settings: ExecutionSettings;
  readonly processes: Processes;
  readonly tools: Readonly<Record<string, Tool>>;
  readonly targets: readonly TargetPlugin[];
  /** Has the scheduler end this worker unless the test is over by then. Zero lifts the deadline. */
  readonly setDeadline: (milliseconds: number, activity: string) => void;
}

export interface Findings {
  readonly warnings: Warning[];
  readonly attachments: Attachment[];
}

export interface Attempt {
  readonly ending: "PASS" | "FAIL" | "TIMEOUT";
  readonly output: () => string;
  readonly failure?: Failure;
}

export function timeoutMilliseconds({ timeout = 0 }: Config): number {
  return timerMilliseconds(timeout);
}

const NAMES_LLC = /(?:^|[\s'"/(`|;&-])llc(?:-[\w.]+)?['"]?(?:\s|$)/;

function section(name: string, text: string): string {
  return text && `Command Output (${name}):\n--\n${text}\n--\n`;
}

export async function attempt(
  lines: readonly RunLine[],
  test: TestPaths,
  config: Config,
  { settings, processes, tools, targets, setDeadline }: WorkerServices,
  findings: Findings,
): Promise<Attempt> {
  const { verifiesSemantics, explainMismatches } = settings;
  const objections: string[] = [];
  /** The labels of the RUN lines that name an llc of which no call was seen. */
  const unobserved = new Set<string>();
  let current = "";
  let mismatch: ToolCallRecord | undefined;
  const warn = (warning: Diagnostic, cwd: string): void => void findings.warnings.push(toWarning(warning, cwd));
  const attach = (kind: string, data: unknown): void => void findings.attachments.push({ kind, data });

  async function observe(call: ToolCallRecord): Promise<void> {
    if (call.tool === "FileCheck") {
      mismatch = call.status === 1 ? call : undefined;
      return;
    }
    unobserved.delete(current);
    const { observeSemantics } = await import("./semantics-observer.ts");
    await observeSemantics(call, targets, {
      warn: (each) => warn(each, call.cwd),
      attach,
      fail: (message) => objections.push(message),
    });
  }

  const observed = verifiesSemantics ? ["llc"] : [];
  if (explainMismatches) observed.push("FileCheck");
  const cwd = dirname(test.execPath);
  const shell: Shell = {
    config,
    processes,
    tools,
    cwd,
    env: { ...config.environment, ...settings.environment, PWD: realpathSync.native(cwd) },
    folderStack: [],
    warn,
    attach,
    observed,
    observe,
  };

  const limit = timeoutMilliseconds(config);
  const deadline = limit ? now() + limit : Infinity;
  let wasKilled = false;
  const isOutOfTime = (): boolean => wasKilled || (limit > 0 && now() >= deadline);
  // It repeats, since the rest of a pipeline may yet start after one of its commands is killed.
  let timer = limit ? setTimeout(killAll, limit) : undefined;
  function killAll(): void {
    wasKilled = true;
    processes.killAll();
    timer = setTimeout(killAll, 50);
  }
  function onLine({ label, command }: RunLine): void {
    current = label;
    if (verifiesSemantics && NAMES_LLC.test(command)) unobserved.add(label);
    mismatch = undefined;
    if (limit) setDeadline(Math.max(1, deadline - now()), `# ${label}\n${command}\n`);
  }

  if (limit) setDeadline(limit, "");
  const needsBash =
    config.shell === "bash" &&
    !(leavesBashAsItIs(shell.env) && lines.every(({ command }) => lineMeansTheSame(command)));
  const unseen = needsBash && verifiesSemantics ? lines.find(({ command }) => NAMES_LLC.test(command)) : undefined;
  if (unseen) {
    const message = "this test runs in bash, so its calls of llc are not checked";
    findings.warnings.push(plainWarning(message, test.sourcePath, unseen.line));
    attach("unchecked", "test(s) ran in bash");
  }
  let run: ScriptRun;
  try {
    run = await (needsBash ? runInBash(lines, shell) : runInternally(lines, shell, { onLine, isOutOfTime }));
  } finally {
    clearTimeout(timer);
  }
  for (const _ of unobserved) attach("unchecked", "RUN line(s) ran llc through another program, or by another name");
  const ending = isOutOfTime() ? "TIMEOUT" : run.status === 0 && objections.length === 0 ? "PASS" : "FAIL";

  function output(): string {
    const { stdout, stderr } = run.output();
    const timeout = ending === "TIMEOUT" ? `Timeout: Reached timeout of ${config.timeout} seconds\n` : "";
    return `Exit Code: ${run.status}\n${timeout}\n${section("stdout", stdout)}${section("stderr", stderr)}${objections.join("\n")}`;
  }
  if (ending === "PASS") return { ending, output };
  const explained = mismatch && (await (await import("./mismatch.ts")).explainMismatch(mismatch));
  return { ending, output, failure: explained ?? { file: test.sourcePath, line: run.lastLine?.line ?? 1 } };
}
