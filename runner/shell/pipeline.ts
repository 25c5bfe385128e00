// Runs a pipeline. Programs run side by side, joined by pipes. A built-in runs once its whole input is there.
import { closeSync, writeFileSync } from "node:fs";
import { constants } from "node:os";
import { InputError } from "../../support/diagnostics.ts";
import { readBytes, systemReason } from "../../support/files.ts";
import { drain, isPipe, openReader, type Pipe } from "../../support/process/pipes.ts";
import type { ExitStatus, Output } from "../../support/tool.ts";
import { invertStatus } from "../not.ts";
import type { Command } from "../script/pipelines.ts";
import { stageInBash } from "./bash.ts";
import { NO_BYTES, PipeBuffer, ReportBuffer } from "./buffers.ts";
import { type InProcess, planStage, type Stage, unwrap } from "./plan.ts";
import { withFilesRead } from "./readfile.ts";
import { type Destination, type OpenFile, openRedirects, type Streams } from "./redirects.ts";
import { stageMeansTheSame } from "./same-in-bash.ts";
import { type CommandResult, type Shell, ShellError } from "./state.ts";

/** What Linux and macOS let a writer put into a pipe that nobody reads. */
const PIPE_CAPACITY = 64 * 1024;

function blaming(command: Command, error: unknown): unknown {
  if (error instanceof ShellError) error.command ??= command;
  return error;
}

function fileOutput({ name, descriptor }: OpenFile): Output {
  return {
    isTerminal: false,
    write(data) {
      try {
        writeFileSync(descriptor, data);
      } catch (error) {
        throw new ShellError(`cannot write '${name}': ${systemReason(error)}`);
      }
    },
  };
}

function tee(output: Output, copy: Output): Output {
  return { isTerminal: false, write: (data) => (output.write(data), copy.write(data)) };
}

/** Lets the shell's observer see a call. To that end a program's streams pass through memory. */
function observed({ name, args: words, program, isShim }: Stage, shell: Shell): InProcess {
  return async (cx) => {
    const [out, err] = [new PipeBuffer(), new ReportBuffer()];
    const { cwd, env } = cx;
    const streams = { stdout: tee(cx.stdout, out), stderr: tee(cx.stderr, err) };
    let stdin: Uint8Array = NO_BYTES;
    const readStdin = async (): Promise<Uint8Array> => (stdin = await cx.readStdin());
    const status = await (typeof program === "string"
      ? shell.processes.run(
          { path: program, args: words, cwd, env, stdin: await readStdin(), ...streams },
          shell.config,
        )
      : program({ ...cx, ...streams, readStdin }));
    await shell.observe({
      tool: name,
      program: typeof program === "string" && !isShim ? program : "builtin",
      args: words.slice(isShim ? 2 : 1),
      cwd,
      env,
      stdin,
      stdout: out.bytes(),
      stderr: err.bytes(),
      status,
    });
    return status;
  };
}

function faultOfBuiltin(name: string, error: unknown): ShellError {
  if (error instanceof ShellError) return error;
  if (error instanceof InputError) return new ShellError(`${name}: error: ${error.message}`);
  return new ShellError(`internal error in the built-in ${name}, please report it: ${(error as Error).stack}`);
}

function negate(status: ExitStatus, { negations }: Stage, stderr: Output): ExitStatus {
  if (status < 0 && negations.includes("lit's not")) return invertStatus(status, false, stderr);
  return negations.reduceRight((inner, negation) => {
    if (negation === "!" || negation === "lit's not") return Number(inner === 0);
    return Number.isNaN(inner) ? 1 : invertStatus(inner, negation === "not --crash", stderr);
  }, status);
}

function outputOf(end: Destination, stdout: Output, stderr: Output): Output {
  return end === "stdout" ? stdout : end === "stderr" ? stderr : fileOutput(end);
}

function endOf(end: Destination, stdout: Output | Pipe, stderr: Output): Output | Pipe | number {
  return end === "stdout" ? stdout : end === "stderr" ? stderr : end.descriptor;
}

function filesWritten({ stdout, stderr }: Streams): OpenFile[] {
  const files = typeof stdout === "string" ? [] : [stdout];
  return typeof stderr === "string" || stderr === stdout ? files : [...files, stderr];
}

/** What a stage reads unless it redirects its input. */
interface Feed {
  readonly source: Uint8Array | Pipe | undefined;
  /** Called if the stage leaves more of the bytes unread than a pipe holds. */
  readonly onBrokenPipe?: () => void;
}

function readInput({ name, descriptor }: OpenFile): Uint8Array {
  try {
    return readBytes(descriptor);
  } catch (error) {
    throw new InputError(`cannot read '${name}': ${systemReason(error)}`);
  }
}

/** Starts one stage. For a program, it has started by the time this returns its promise. */
async function runStage(
  stage: Stage,
  streams: Streams,
  { source, onBrokenPipe }: Feed,
  next: PipeBuffer | Pipe | undefined,
  shell: Shell,
): Promise<CommandResult | Error> {
  const { command, args, env, program } = stage;
  const { cwd, config } = shell;
  const reportedOut = new ReportBuffer();
  const reportedErr = new ReportBuffer();
  const standardOut = next ?? reportedOut;
  // Only a program can write to a pipe.
  const ownOut = isPipe(standardOut) ? reportedErr : standardOut;
  try {
    let status: ExitStatus;
    if (typeof program === "string") {
      const stdin = streams.stdin?.descriptor ?? source;
      const stdout = endOf(streams.stdout, standardOut, reportedErr);
      const stderr = endOf(streams.stderr, standardOut, reportedErr);
      status = await shell.processes.run(
        { path: program, args, cwd, env, stdin, stdout, stderr, onBrokenPipe },
        config,
      );
    } else {
      const bytes = (source as Uint8Array | undefined) ?? NO_BYTES;
      let isRead = false;
      status = await program({
        args: args.slice(1),
        cwd,
        env,
        readStdin: async () => ((isRead = true), streams.stdin ? readInput(streams.stdin) : bytes),
        stdout: outputOf(streams.stdout, ownOut, reportedErr),
        stderr: outputOf(streams.stderr, ownOut, reportedErr),
        warn: (warning) => shell.warn(warning, cwd),
        attach: shell.attach,
      });
      if (!isRead && bytes.length > PIPE_CAPACITY) onBrokenPipe?.();
    }
    if (stage.negations.length > 0) status = negate(status, stage, outputOf(streams.stderr, ownOut, reportedErr));
    return {
      command,
      status,
      stdout: reportedOut.bytes(),
      stderr: reportedErr.bytes(),
      written: filesWritten(streams),
    };
  } catch (error) {
    return blaming(command, typeof program === "string" ? error : faultOfBuiltin(stage.name, error)) as Error;
  }
}

function openStreams(stage: Stage, shell: Shell, opened: number[]): { stage: Stage; streams: Streams } {
  try {
    return { stage, streams: openRedirects(stage.command, shell.cwd, opened) };
  } catch (error) {
    if (shell.config.shell !== "bash" || !(error instanceof InputError)) throw blaming(stage.command, error);
    const program: InProcess = (cx) => (cx.stderr.write(`${error.message}\n`), 1);
    return { stage: { ...stage, negations: [], program }, streams: { stdout: "stdout", stderr: "stderr" } };
  }
}

/** lit reads what a stage leaves unread, so its writer meets no closed pipe. One that never ends does, at the limit. */
async function readTheRest(spare: number, writer: Running, reader: Running): Promise<void> {
  await reader;
  const rest = drain(spare, new PipeBuffer());
  await writer;
  rest.abandon();
}

type Running = Promise<CommandResult | Error>;

async function runStages(stages: readonly Stage[], shell: Shell): Promise<CommandResult[]> {
  const isBash = shell.config.shell === "bash";
  const opened: number[] = [];
  try {
    const ready = stages.map((stage) => openStreams(stage, shell, opened));
    const running: Running[] = [];
    const rests: Promise<void>[] = [];
    const cutOff = new Set<number>();
    let source: Feed["source"];
    for (const [index, { stage, streams }] of ready.entries()) {
      const reader = ready.at(index + 1);
      const feedsNext = reader && !reader.streams.stdin && (streams.stdout === "stdout" || streams.stderr === "stdout");
      const joinsPrograms = typeof stage.program === "string" && typeof reader?.stage.program === "string";
      const next = feedsNext ? (joinsPrograms ? shell.processes.pipes.open() : new PipeBuffer()) : undefined;
      const spare = isPipe(source) && !isBash ? openReader(source.path) : undefined;
      const onBrokenPipe = isBash ? (): void => void cutOff.add(index - 1) : undefined;
      running.push(runStage(stage, streams, { source, onBrokenPipe }, next, shell));
      if (spare !== undefined) rests.push(readTheRest(spare, running[index - 1], running[index]));
      if (next instanceof PipeBuffer && (await running[index]) instanceof Error) break;
      source = next instanceof PipeBuffer ? next.bytes() : next;
    }
    const results = await Promise.all(running);
    await Promise.all(rests);
    return results.map((result, index) => {
      if (result instanceof Error) throw result;
      return cutOff.has(index) ? { ...result, status: result.status || -constants.signals.SIGPIPE } : result;
    });
  } finally {
    for (const descriptor of opened) closeSync(descriptor);
    shell.processes.pipes.recycle();
  }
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
    const isObserved =
      shell.observed.includes(stage.name) && (stage.name === "llc" || typeof stage.program !== "string");
    return isObserved ? { ...stage, program: observed(stage, shell) } : stage;
  });
}

/** Adds each command's result to `log`. */
export async function runPipeline(
  pipeline: readonly Command[],
  shell: Shell,
  log: CommandResult[],
): Promise<ExitStatus> {
  const results = await runStages(planPipeline(pipeline, shell), shell);
  log.push(...results);
  const deciding = shell.config.pipefail ? results.findLast(({ status }) => status !== 0) : results.at(-1);
  return deciding?.status ?? 0;
}
