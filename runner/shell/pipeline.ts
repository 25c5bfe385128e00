// Runs a pipeline. Programs run side by side, joined by pipes. A built-in runs once its whole input is there.
import { closeSync, writeFileSync } from "node:fs";
import { InputError } from "../../support/diagnostics.ts";
import { readBytes, systemReason } from "../../support/files.ts";
import type { ExitStatus, Output, ToolContext } from "../../support/tool.ts";
import { invertStatus } from "../not.ts";
import { PipeBuffer, ReportBuffer } from "./buffers.ts";
import type { Command } from "./parse.ts";
import type { Pipe } from "./pipes.ts";
import { type InProcess, planStage, type Stage, unwrap } from "./plan.ts";
import { isPipe } from "./processes.ts";
import { type Destination, type OpenFile, openRedirects, type Streams } from "./redirects.ts";
import { type CommandResult, type Shell, ShellError } from "./state.ts";

const NOTHING = new Uint8Array();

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

async function runInProcess(name: string, program: InProcess, cx: ToolContext): Promise<ExitStatus> {
  try {
    return await program(cx);
  } catch (error) {
    if (error instanceof ShellError) throw error;
    if (error instanceof InputError) throw new ShellError(`${name}: error: ${error.message}`);
    throw new ShellError(`internal error in the built-in ${name}, please report it: ${(error as Error).stack}`);
  }
}

function negate(status: ExitStatus, { negations }: Stage, stderr: Output): ExitStatus {
  return negations.reduceRight((inner, negation) => {
    if (negation === "flip") return Number(inner === 0);
    return Number.isNaN(inner) ? 1 : invertStatus(inner, negation === "not --crash", stderr);
  }, status);
}

/** Starts one stage. For a program, it has started by the time this returns its promise. */
async function runStage(
  stage: Stage,
  streams: Streams,
  input: Uint8Array | Pipe,
  next: PipeBuffer | Pipe | undefined,
  shell: Shell,
): Promise<CommandResult> {
  const { command, args, env, program } = stage;
  const { cwd, config } = shell;
  const reported = { stdout: new ReportBuffer(), stderr: new ReportBuffer() };
  const standard = { stdout: next ?? reported.stdout, stderr: reported.stderr };
  const outputFor = (end: Destination): Output => {
    const output = typeof end === "string" ? standard[end] : fileOutput(end);
    return isPipe(output) ? reported.stderr : output;
  };
  let status: ExitStatus;
  if (typeof program === "string") {
    const [stdout, stderr] = [streams.stdout, streams.stderr].map((end) =>
      typeof end === "string" ? standard[end] : end.descriptor,
    );
    const stdin = streams.stdin?.descriptor ?? input;
    status = await shell.processes.run({ path: program, args, cwd, env, config, stdin, stdout, stderr });
  } else {
    status = await runInProcess(stage.name, program, {
      args: args.slice(1),
      cwd,
      env,
      readStdin: async () => (streams.stdin ? readBytes(streams.stdin.descriptor) : (input as Uint8Array)),
      stdout: outputFor(streams.stdout),
      stderr: outputFor(streams.stderr),
      warn: (warning) => shell.warn(warning, cwd),
      attach: shell.attach,
    });
  }
  status = negate(status, stage, outputFor(streams.stderr));
  const written = [...new Set([streams.stdout, streams.stderr])].filter((end) => typeof end !== "string");
  return { command, status, stdout: reported.stdout.bytes(), stderr: reported.stderr.bytes(), written };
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
  const running: Promise<CommandResult | Error>[] = [];
  try {
    const ready = stages.map((stage) => openStreams(stage, shell, opened));
    let input: Uint8Array | Pipe = NOTHING;
    for (const [index, { stage, streams }] of ready.entries()) {
      const reader = ready.at(index + 1);
      const feedsNext = reader && !reader.streams.stdin && (streams.stdout === "stdout" || streams.stderr === "stdout");
      const joinsPrograms = typeof stage.program === "string" && typeof reader?.stage.program === "string";
      const next = feedsNext ? (joinsPrograms ? shell.processes.pipe() : new PipeBuffer()) : undefined;
      const result = runStage(stage, streams, input, next, shell).catch(
        (error) => blaming(stage.command, error) as Error,
      );
      running.push(result);
      if (next instanceof PipeBuffer && (await result) instanceof Error) break;
      input = next instanceof PipeBuffer ? next.bytes() : (next ?? NOTHING);
    }
    const results = await Promise.all(running);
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
  for (const command of pipeline) {
    try {
      const invocation = unwrap(command, shell);
      if (invocation.args.length === 0) {
        // lit's `env` with no program prints the environment, and the whole pipeline passes.
        const variables = Object.entries(invocation.env).map(([name, value]) => `${name}=${value}`);
        await runStages(stages, shell);
        log.push({ command, status: 0, stdout: Buffer.from(variables.sort().join("\n")) });
        return 0;
      }
      const stage = planStage(invocation, command, pipeline.length === 1, shell);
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
