// Runs a test's RUN lines in the internal shell.
import { InputError } from "../../support/diagnostics.ts";
import { pathFrom } from "../../support/files.ts";
import { statusOfFile } from "../../support/process/executables.ts";
import type { ExitStatus } from "../../support/tool.ts";
import { type ListItem, parseRunLine } from "../script/pipelines.ts";
import type { RunLine } from "../script/substitute.ts";
import { runPipeline } from "./pipeline.ts";
import { type CommandResult, type Shell, ShellError } from "./state.ts";
import { type LineLog, transcript } from "./transcript.ts";

export interface ScriptRun {
  readonly status: ExitStatus;
  /** The last RUN line that began. */
  readonly lastLine?: RunLine;
  /** If that ended with a `diff` that found two files to differ, their paths. */
  readonly differingFiles?: readonly string[];
  /** Made on demand, since nobody reads the output of most tests. */
  readonly output: () => { stdout: string; stderr: string };
}

export interface ScriptControl {
  readonly onLine: (line: RunLine) => void;
  readonly isOutOfTime: () => boolean;
}

async function runList(
  list: readonly ListItem[],
  shell: Shell,
  control: ScriptControl,
  log: CommandResult[],
): Promise<ExitStatus> {
  if (list.some(({ operator }) => operator === "&")) throw new ShellError("unsupported shell operator: '&'");
  let status = 0;
  for (const { operator, pipeline } of list) {
    if (control.isOutOfTime()) break;
    if (operator === ";" || (operator === "&&") === (status === 0)) status = await runPipeline(pipeline, shell, log);
  }
  return status;
}

function differingFilesOf(last: CommandResult | undefined, { cwd }: Shell): string[] | undefined {
  if (last?.status !== 1 || last.command.words[0]?.text !== "diff") return undefined;
  const names = last.command.words.slice(1).filter(({ text }) => !text.startsWith("-"));
  const paths = names.map(({ text }) => pathFrom(cwd, text));
  return paths.length === 2 && paths.every((path) => statusOfFile(path)?.isFile()) ? paths : undefined;
}

export async function runInternally(
  lines: readonly RunLine[],
  shell: Shell,
  control: ScriptControl,
): Promise<ScriptRun> {
  const parsed = lines.map(parseRunLine);
  const log: LineLog[] = [];
  let status = 0;
  for (let index = 0; index < lines.length && status === 0 && !control.isOutOfTime(); index++) {
    const line = lines[index];
    const results: CommandResult[] = [];
    log.push({ line, results });
    control.onLine(line);
    try {
      status = await runList(parsed[index], shell, control, results);
    } catch (error) {
      if (error instanceof InputError) throw new InputError(`${line.label}: ${error.message}`, line.range);
      if (!(error instanceof ShellError)) throw error;
      status = 127;
      const command = error.command ?? parsed[index][0].pipeline[0];
      results.push({ command, status, stderr: Buffer.from(error.message) });
    }
  }
  return {
    status,
    lastLine: log.at(-1)?.line,
    differingFiles: differingFilesOf(log.at(-1)?.results.at(-1), shell),
    output: () => ({ stdout: transcript(log), stderr: "" }),
  };
}
