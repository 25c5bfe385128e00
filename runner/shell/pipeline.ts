// Runs a pipeline. Programs run side by side, joined by pipes. A built-in runs once its whole input is there.
import { closeSync } from "node:fs";
import { constants } from "node:os";
import { InputError } from "../../support/diagnostics.ts";
import { drain, isPipe, openReader, type Pipe } from "../../support/process/pipes.ts";
import type { ExitStatus } from "../../support/tool.ts";
import type { Command } from "../script/pipelines.ts";
import { stageInBash } from "./bash.ts";
import { PipeBuffer } from "./buffers.ts";
import { failing, planStage, type Stage, unwrap } from "./plan.ts";
import { withFilesRead } from "./readfile.ts";
import { openRedirects, type Streams } from "./redirects.ts";
import { stageMeansTheSame } from "./same-in-bash.ts";
import { type Connections, observed, runStage } from "./stage.ts";
import { type CommandResult, type Shell, ShellError } from "./state.ts";

type Running = Promise<CommandResult | Error>;

interface OpenStage {
  readonly stage: Stage;
  readonly streams: Streams;
}

function blaming(command: Command, error: unknown): Error {
  if (error instanceof ShellError) error.command ??= command;
  return error as Error;
}

function openStage(stage: Stage, shell: Shell, opened: number[]): OpenStage {
  try {
    return { stage, streams: openRedirects(stage.command, shell.cwd, opened) };
  } catch (error) {
    if (shell.config.shell !== "bash" || !(error instanceof InputError)) throw blaming(stage.command, error);
    // In bash, only this command fails.
    const program = failing(`${error.message}\n`, 1);
    return { stage: { ...stage, negations: [], program }, streams: { stdout: "stdout", stderr: "stderr" } };
  }
}

function connect(writer: OpenStage, reader: OpenStage | undefined, shell: Shell): PipeBuffer | Pipe | undefined {
  const { stdout, stderr } = writer.streams;
  if (!reader || reader.streams.stdin || (stdout !== "stdout" && stderr !== "stdout")) return undefined;
  const joinsPrograms = typeof writer.stage.program === "string" && typeof reader.stage.program === "string";
  return joinsPrograms ? shell.processes.pipes.open() : new PipeBuffer();
}

/** lit reads what a stage leaves unread, so its writer gets no SIGPIPE. An endless writer does, at the pipe's limit. */
async function readTheRest(descriptor: number, writer: Running, reader: Running): Promise<void> {
  await reader;
  const rest = drain(descriptor, new PipeBuffer());
  await writer;
  rest.abandon();
}

async function runStages(stages: readonly OpenStage[], shell: Shell): Promise<CommandResult[]> {
  const isBash = shell.config.shell === "bash";
  const running: Running[] = [];
  const rests: Promise<void>[] = [];
  const gotSigpipe = new Set<number>();
  let input: Connections["input"];
  for (const [index, { stage, streams }] of stages.entries()) {
    const output = connect(stages[index], stages.at(index + 1), shell);
    const secondReader = isPipe(input) && !isBash ? openReader(input.path) : undefined;
    const onBrokenPipe = isBash ? (): void => void gotSigpipe.add(index - 1) : undefined;
    const result = runStage(stage, streams, { input, output, onBrokenPipe }, shell);
    running.push(result.catch((error: unknown) => blaming(stage.command, error)));
    if (secondReader !== undefined) rests.push(readTheRest(secondReader, running[index - 1], running[index]));
    if (output instanceof PipeBuffer && (await running[index]) instanceof Error) break;
    input = output instanceof PipeBuffer ? output.bytes() : output;
  }
  await Promise.all(rests);
  return (await Promise.all(running)).map((result, index) => {
    if (result instanceof Error) throw result;
    return gotSigpipe.has(index) ? { ...result, status: result.status || -constants.signals.SIGPIPE } : result;
  });
}

function planPipeline(pipeline: readonly Command[], shell: Shell): Stage[] {
  const stages = pipeline.map((written) => {
    try {
      const command = withFilesRead(written, shell.cwd);
      return planStage(unwrap(command, shell), command, pipeline.length === 1, shell);
    } catch (error) {
      throw blaming(written, error);
    }
  });
  if (shell.config.shell === "bash" && !stages.every((stage) => stageMeansTheSame(stage, shell.cwd))) {
    return [stageInBash(pipeline, shell)];
  }
  return stages.map((stage) => {
    const isOurFileCheck = stage.name === "FileCheck" && typeof stage.program !== "string";
    const observer = stage.name === "llc" ? shell.onLlc : isOurFileCheck && shell.onFileCheck;
    return observer ? { ...stage, program: observed(stage, observer, shell) } : stage;
  });
}

/** Adds each command's result to `log`. */
export async function runPipeline(
  pipeline: readonly Command[],
  shell: Shell,
  log: CommandResult[],
): Promise<ExitStatus> {
  const opened: number[] = [];
  try {
    const stages = planPipeline(pipeline, shell).map((stage) => openStage(stage, shell, opened));
    const results = await runStages(stages, shell);
    log.push(...results);
    const deciding = shell.config.pipefail ? results.findLast(({ status }) => status !== 0) : results.at(-1);
    return deciding?.status ?? 0;
  } finally {
    for (const descriptor of opened) closeSync(descriptor);
    shell.processes.pipes.recycle();
  }
}
