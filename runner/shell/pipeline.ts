// Runs a pipeline. Programs run side by side, joined by pipes. A built-in runs once its whole input is there.
import { closeSync, writeFileSync } from "node:fs";
import { InputError } from "../../support/diagnostics.ts";
import { readBytes, systemReason } from "../../support/files.ts";
import type { ExitStatus, Output } from "../../support/tool.ts";
import { invertStatus } from "../not.ts";
import { NO_BYTES, PipeBuffer, ReportBuffer } from "./buffers.ts";
import type { Command } from "./parse.ts";
import type { Pipe } from "./pipes.ts";
import { type InProcess, planStage, type Stage, unwrap } from "./plan.ts";
import { isPipe } from "./processes.ts";
import { type Destination, type OpenFile, openRedirects, type Streams } from "./redirects.ts";
import { type CommandResult, type Shell, ShellError } from "./state.ts";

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
function observed({ name, args: [word], program }: Stage, shell: Shell): InProcess {
  return async (cx) => {
    const [out, err] = [new PipeBuffer(), new ReportBuffer()];
    const { args, cwd, env } = cx;
    const streams = { stdout: tee(cx.stdout, out), stderr: tee(cx.stderr, err) };
    const stdin = await cx.readStdin();
    const status = await (typeof program === "string"
      ? shell.processes.run({ path: program, args: [word, ...args], cwd, env, config: shell.config, stdin, ...streams })
      : program({ ...cx, ...streams, readStdin: async () => stdin }));
    const which = typeof program === "string" ? program : "builtin";
    await shell.observe({
      tool: name,
      program: which,
      args,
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
  return negations.reduceRight((inner, negation) => {
    if (negation === "flip") return Number(inner === 0);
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

/** Starts one stage. For a program, it has started by the time this returns its promise. */
async function runStage(
  stage: Stage,
  streams: Streams,
  input: Uint8Array | Pipe,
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
      const stdin = streams.stdin?.descriptor ?? input;
      const stdout = endOf(streams.stdout, standardOut, reportedErr);
      const stderr = endOf(streams.stderr, standardOut, reportedErr);
      status = await shell.processes.run({ path: program, args, cwd, env, config, stdin, stdout, stderr });
    } else {
      status = await program({
        args: args.slice(1),
        cwd,
        env,
        readStdin: async () => (streams.stdin ? readBytes(streams.stdin.descriptor) : (input as Uint8Array)),
        stdout: outputOf(streams.stdout, ownOut, reportedErr),
        stderr: outputOf(streams.stderr, ownOut, reportedErr),
        warn: (warning) => shell.warn(warning, cwd),
        attach: shell.attach,
      });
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

async function runStages(stages: readonly Stage[], shell: Shell): Promise<CommandResult[]> {
  const opened: number[] = [];
  try {
    const ready = stages.map((stage) => openStreams(stage, shell, opened));
    const running: (Promise<CommandResult | Error> | CommandResult | Error)[] = [];
    let input: Uint8Array | Pipe = NO_BYTES;
    for (let index = 0; index < ready.length; index++) {
      const { stage, streams } = ready[index];
      const reader = ready.at(index + 1);
      const feedsNext = reader && !reader.streams.stdin && (streams.stdout === "stdout" || streams.stderr === "stdout");
      const joinsPrograms = typeof stage.program === "string" && typeof reader?.stage.program === "string";
      const next = feedsNext ? (joinsPrograms ? shell.processes.pipe() : new PipeBuffer()) : undefined;
      const started = runStage(stage, streams, input, next, shell);
      const result = next instanceof PipeBuffer ? await started : started;
      running.push(result);
      if (result instanceof Error) break;
      input = next instanceof PipeBuffer ? next.bytes() : (next ?? NO_BYTES);
    }
    const results: (CommandResult | Error)[] = [];
    for (const each of running) results.push(each instanceof Promise ? await each : each);
    const failure = results.find((result) => result instanceof Error);
    if (failure) throw failure;
    return results as CommandResult[];
  } finally {
    for (const descriptor of opened) closeSync(descriptor);
    shell.processes.recyclePipes();
  }
}

/** Adds each command's result to `log`. */
export async function runPipeline(
  pipeline: readonly Command[],
  shell: Shell,
  log: CommandResult[],
): Promise<ExitStatus> {
  const stages: Stage[] = [];
  for (let index = 0; index < pipeline.length; index++) {
    const command = pipeline[index];
    try {
      const invocation = unwrap(command, shell);
      if (invocation.args.length === 0) {
        // lit's `env` with no program prints the environment, and the whole pipeline passes.
        const variables = Object.entries(invocation.env).map(([name, value]) => `${name}=${value}`);
        await runStages(stages, shell);
        log.push({ command, status: 0, stdout: Buffer.from(variables.sort().join("\n")) });
        return 0;
      }
      const stage = planStage(invocation, pipeline, index, shell);
      const isObserved =
        shell.observed.includes(stage.name) && (stage.name === "llc" || typeof stage.program !== "string");
      stages.push(isObserved ? { ...stage, program: observed(stage, shell) } : stage);
    } catch (error) {
      throw blaming(command, error);
    }
  }
  const results = await runStages(stages, shell);
  log.push(...results);
  const deciding = shell.config.pipefail ? results.findLast(({ status }) => status !== 0) : results.at(-1);
  return deciding?.status ?? 0;
}
