// Runs one command of a pipeline: a program, or a built-in in this process.
import { InputError } from "../../support/diagnostics.ts";
import { orInputError, pathFrom, readBytes } from "../../support/files.ts";
import { statusOfFile } from "../../support/process/executables.ts";
import { isPipe, type Pipe } from "../../support/process/pipes.ts";
import { setUmask } from "../../support/process/system.ts";
import type { ExitStatus, Output } from "../../support/tool.ts";
import { invertStatus } from "../not.ts";
import { NO_BYTES, PipeBuffer, ReportBuffer } from "./buffers.ts";
import type { InProcess, Stage } from "./plan.ts";
import { rerunning } from "./recorder.ts";
import { type Destination, OpenFile, type Streams } from "./redirects.ts";
import { type CommandResult, type Observer, type Restrictions, type Shell, ShellError } from "./state.ts";

/** What Linux and macOS let a writer put into a pipe that nobody reads. */
const PIPE_CAPACITY = 64 * 1024;

/** What joins a stage to its neighbours. A real pipe is only ever between two programs. */
export interface Connections {
  readonly input?: Uint8Array | Pipe;
  readonly output?: PipeBuffer | Pipe;
  /** Called if the stage leaves more of the input's bytes unread than a pipe holds. */
  readonly onBrokenPipe?: () => void;
}

/** A shim stands for a built-in tool, which only the limit on files binds: Node would not start under the others. */
function restrictionsOn({ isShim }: Stage, { restrictions }: Shell): Restrictions {
  const fileSize = restrictions.limits?.["-f"];
  return isShim ? { umask: restrictions.umask, limits: fileSize ? { "-f": fileSize } : undefined } : restrictions;
}

/** Shows a call to an observer, so a program's streams pass through memory. */
export function observed(stage: Stage, observe: Observer, shell: Shell): InProcess {
  const { args, program, isShim } = stage;
  return async (cx) => {
    const { cwd, env, stderr } = cx;
    const twice = args.find((arg, at) => args[at - 1] === "-o" && args.indexOf(arg) !== args.lastIndexOf(arg));
    const overwritten =
      twice && statusOfFile(pathFrom(cwd, twice))?.isFile() ? readBytes(pathFrom(cwd, twice)) : undefined;
    const copy = new PipeBuffer();
    const stdout: Output = { isTerminal: false, write: (data) => (cx.stdout.write(data), copy.write(data)) };
    let stdin: Uint8Array = NO_BYTES;
    const readStdin = async (): Promise<Uint8Array> => (stdin = await cx.readStdin());
    const status = await (typeof program === "string"
      ? shell.processes.run(
          { ...restrictionsOn(stage, shell), path: program, args, cwd, env, stdin: await readStdin(), stdout, stderr },
          shell.config,
        )
      : program({ ...cx, stdout, readStdin }));
    const rerun =
      typeof program === "string" && !isShim ? rerunning(program, { cwd, env: env as Shell["env"] }, shell) : undefined;
    await observe({
      args: args.slice(isShim ? 2 : 1),
      cwd,
      env,
      stdin,
      stdout: copy.bytes(),
      status,
      overwritten,
      rerun,
    });
    return status;
  };
}

function negate(status: ExitStatus, { negations }: Stage, { restrictions }: Shell, stderr: Output): ExitStatus {
  // Under `ulimit`, lit's `not` takes a signal for a failure, which is how a program often meets its limit.
  if (status < 0 && negations.includes("lit's not") && !restrictions.limits) return invertStatus(status, false, stderr);
  return negations.reduceRight((inner, negation) => {
    if (negation === "!" || negation === "lit's not") return Number(inner === 0);
    return Number.isNaN(inner) ? 1 : invertStatus(inner, negation === "not --crash", stderr);
  }, status);
}

async function runBuiltin(
  { name, args, env, program, isShellsOwn }: Stage,
  { stdin, stdout, stderr }: { stdin?: OpenFile; stdout: Output; stderr: Output },
  { input = NO_BYTES, onBrokenPipe }: Connections,
  { cwd, warn, attach, restrictions }: Shell,
): Promise<ExitStatus> {
  let unread = input as Uint8Array;
  async function readStdin(): Promise<Uint8Array> {
    unread = NO_BYTES;
    return stdin
      ? orInputError(`cannot read '${stdin.name}'`, () => readBytes(stdin.descriptor))
      : (input as Uint8Array);
  }
  const restoreUmask = setUmask(isShellsOwn ? undefined : restrictions.umask);
  try {
    const cx = { args: args.slice(1), cwd, env, readStdin, stdout, stderr, attach };
    const status = await (program as InProcess)({ ...cx, warn: (warning) => warn(warning, cwd) });
    if (unread.length > PIPE_CAPACITY) onBrokenPipe?.();
    return status;
  } catch (error) {
    if (error instanceof ShellError) throw error;
    if (error instanceof InputError) throw new ShellError(`${name}: error: ${error.message}`);
    throw new ShellError(`internal error in the built-in ${name}, please report it: ${(error as Error).stack}`);
  } finally {
    restoreUmask();
  }
}

/** A program has started by the time this returns. */
export async function runStage(
  stage: Stage,
  streams: Streams,
  joins: Connections,
  shell: Shell,
): Promise<CommandResult> {
  const { command, args, env, program: path } = stage;
  const reported = { stdout: new ReportBuffer(), stderr: new ReportBuffer() };
  const sinkOf = (end: Destination): Output | Pipe =>
    end === "stdout" ? (joins.output ?? reported.stdout) : end === "stderr" ? reported.stderr : end;
  const [stdout, stderr] = [sinkOf(streams.stdout), sinkOf(streams.stderr)];
  const stdin = streams.stdin?.descriptor ?? joins.input;
  const { onBrokenPipe } = joins;
  const status = await (typeof path === "string"
    ? shell.processes.run(
        { ...restrictionsOn(stage, shell), path, args, cwd: shell.cwd, env, stdin, stdout, stderr, onBrokenPipe },
        shell.config,
      )
    : runBuiltin(stage, { stdin: streams.stdin, stdout: stdout as Output, stderr: stderr as Output }, joins, shell));
  return {
    command,
    // A pipe is closed by now, so what `not` says goes to the report.
    status: negate(status, stage, shell, isPipe(stderr) ? reported.stderr : stderr),
    stdout: reported.stdout.bytes(),
    stderr: reported.stderr.bytes(),
    written: [...new Set([stdout, stderr])].filter((sink) => sink instanceof OpenFile),
  };
}
