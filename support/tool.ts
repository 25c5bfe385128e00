import { type Diagnostic, InputError, render } from "./diagnostics.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

export interface Output {
  /** A string is written as UTF-8. */
  write(data: string | Uint8Array): void;
  readonly isTerminal: boolean;
}

/** All that a built-in tool sees of the world. The command line and the runner's shell each supply one. */
export interface ToolContext {
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: Environment;
  readonly readStdin: () => Promise<Uint8Array>;
  readonly stdout: Output;
  readonly stderr: Output;
  /** For what mirlit notices beyond LLVM. In a run it reaches the report, never the test's pipeline. */
  readonly warn: (warning: Diagnostic) => void;
  /** Present in a run: sends JSON data to the test's result. */
  readonly attach?: (kind: string, data: unknown) => void;
  /** Present only when the tool is the program that the user started. */
  readonly host?: Host;
}

/** Names a file to which a built-in tool in a process of its own appends its findings, one JSON line each. */
export const FINDINGS_VARIABLE = "MIRLIT_FINDINGS";

export interface Host {
  readonly stdin: NodeJS.ReadStream;
  readonly stdout: NodeJS.WriteStream;
  readonly stderr: NodeJS.WriteStream;
  /** From this call on, SIGINT, SIGTERM and SIGHUP abort the returned signal, and the tool must end by itself. */
  readonly trapInterrupts: () => AbortSignal;
}

/** An exit code, or the negated number of the signal that ended the program. */
export type ExitStatus = number;

/** Where LLVM aborts. */
export const CRASHED: ExitStatus = -6;

/** Keeps no state between calls but read-only caches. */
export type Tool = (cx: ToolContext) => Promise<ExitStatus>;

/** Runs a tool's body, and turns bad input into its message and the given exit status. */
export async function reportingErrors(
  cx: ToolContext,
  program: string,
  statusOnError: ExitStatus,
  body: () => ExitStatus | Promise<ExitStatus>,
): Promise<ExitStatus> {
  try {
    return await body();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    cx.stderr.write(render(error.diagnostic, program));
    return statusOnError;
  }
}
