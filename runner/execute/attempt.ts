// One attempt at a test's RUN lines, in whichever shell they need, within the time limit.

import { realpathSync } from "node:fs";
import { dirname } from "node:path";
import type { TargetPlugin } from "../../passes/load/plugin.ts";
import type { Tool } from "../../support/tool.ts";
import type { Attachment, Config, Failure } from "../model.ts";
import type { RunLine } from "../script/substitute.ts";
import type { ExecutionSettings } from "../settings.ts";
import { runInBash } from "../shell/bash.ts";
import { runInternally } from "../shell/internal.ts";
import type { Processes } from "../shell/processes.ts";
import { scriptMeansTheSame } from "../shell/same-in-bash.ts";
import type { Shell, ToolCallRecord } from "../shell/state.ts";
import { toWarning, type Warning } from "../warnings.ts";
import type { Job } from "./protocol.ts";
import { TimeLimit } from "./time-limit.ts";
import { UnseenCalls } from "./unseen-calls.ts";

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

function section(name: string, text: string): string {
  return text && `Command Output (${name}):\n--\n${text}\n--\n`;
}

function newShell(test: Job, config: Config, worker: WorkerServices, findings: Findings): Shell {
  const cwd = dirname(test.execPath);
  return {
    config,
    processes: worker.processes,
    tools: worker.tools,
    cwd,
    env: {
      ...config.environment,
      ...worker.settings.environment,
      PWD: realpathSync.native(cwd),
      LIT_CURRENT_TESTCASE: test.name,
    },
    restrictions: {},
    folderStack: [],
    warn: (warning, folder) => findings.warnings.push(toWarning(warning, folder)),
    attach: (kind, data) => findings.attachments.push({ kind, data }),
  };
}

export async function attempt(
  lines: readonly RunLine[],
  test: Job,
  config: Config,
  worker: WorkerServices,
  findings: Findings,
): Promise<Attempt> {
  const shell = newShell(test, config, worker, findings);
  const { verifiesSemantics, explainMismatches } = worker.settings;
  const semantics = verifiesSemantics
    ? new (await import("./semantics-check.ts")).SemanticsCheck(shell, worker.targets, worker.settings)
    : undefined;
  let mismatch: ToolCallRecord | undefined;
  const coverage = shell.env.MIRLIT_RULE_LOG ? await import("./rule-coverage.ts") : undefined;
  const unseen = semantics || coverage ? new UnseenCalls() : undefined;
  if (unseen) {
    shell.onLlc = async (call) => {
      unseen.onLlc(call);
      await semantics?.onLlc(call);
      await coverage?.coverRules(call, shell);
    };
  }
  async function finish(): Promise<string[]> {
    if (!unseen) return [];
    await (await import("../shell/recorder.ts")).replayCalls(shell, shell.onLlc!);
    if (unseen.count > 0) coverage?.warnUncounted("another program ran it", shell);
    return semantics?.finish(unseen.count) ?? [];
  }
  if (explainMismatches) shell.onFileCheck = (call) => void (mismatch = call.status === 1 ? call : undefined);

  const needsBash = config.shell === "bash" && !scriptMeansTheSame(lines, shell.env);
  if (needsBash) for (const line of lines) unseen?.onLine(line);
  const limit = new TimeLimit(config.timeout ?? 0, worker);
  function onLine(line: RunLine): void {
    mismatch = undefined;
    unseen?.onLine(line);
    limit.onLine(line);
  }
  const running = needsBash
    ? runInBash(lines, shell)
    : runInternally(lines, shell, { onLine, isOutOfTime: limit.isOver });
  const { run, differences } = await running
    .then(async (ended) => ({ run: ended, differences: await finish() }))
    .finally(() => limit.cancel());
  const ending = limit.isOver() ? "TIMEOUT" : run.status === 0 && differences.length === 0 ? "PASS" : "FAIL";

  function output(): string {
    const { stdout, stderr } = run.output();
    const timeout = ending === "TIMEOUT" ? `Timeout: Reached timeout of ${config.timeout} seconds\n` : "";
    return `Exit Code: ${run.status}\n${timeout}\n${section("stdout", stdout)}${section("stderr", stderr)}${differences.join("\n")}`;
  }
  if (ending === "PASS") return { ending, output };
  const explained = mismatch && (await (await import("./mismatch.ts")).explainMismatch(mismatch));
  const { lastLine, differingFiles } = run;
  return { ending, output, failure: explained ?? { file: test.sourcePath, line: lastLine?.line ?? 1, differingFiles } };
}
