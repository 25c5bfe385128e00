import type { Diagnostic } from "../../support/diagnostics.ts";
import type { ExitStatus, Tool, ToolContext } from "../../support/tool.ts";
import type { Config } from "../model.ts";
import type { Command } from "../script/pipelines.ts";
import type { Processes } from "./processes.ts";

/** A finished call of llc or FileCheck. Streams hold what passed through them, wherever they were redirected. */
export interface ToolCallRecord extends Pick<ToolContext, "args" | "cwd" | "env"> {
  readonly stdin: Uint8Array;
  readonly stdout: Uint8Array;
  readonly status: ExitStatus;
  /** What a file that two arguments name, as input and output, held before the call. */
  readonly overwritten?: Uint8Array;
  /** Absent for a built-in tool. */
  readonly rerun?: Rerun;
  /** Bash made the call, and it has been made again. */
  readonly isReplayed?: boolean;
}

export interface Rerun {
  /** A path, or `builtin` where a script stands in for that. */
  readonly program: string;
  readonly run: (
    args: readonly string[],
    stdin: Uint8Array,
  ) => Promise<{ status: ExitStatus; stdout: string; stderr: string }>;
}

export type Observer = (call: ToolCallRecord) => void | Promise<void>;

/** What `ulimit` and `umask` have set. */
export interface Restrictions {
  readonly umask?: number;
  /** By the option of `ulimit`, its argument. */
  readonly limits?: Readonly<Record<string, string>>;
}

/** One attempt at a test. With `config.shell` set to bash, commands mean what they would in bash. */
export interface Shell {
  readonly config: Config;
  readonly processes: Processes;
  readonly tools: Readonly<Record<string, Tool>>;
  cwd: string;
  env: Readonly<Record<string, string>>;
  restrictions: Restrictions;
  readonly folderStack: string[];
  readonly warn: (warning: Diagnostic, cwd: string) => void;
  readonly attach: (kind: string, data: unknown) => void;
  /** These see each call of any llc, and of the built-in FileCheck. */
  onLlc?: Observer;
  onFileCheck?: Observer;
}

export interface CommandResult {
  readonly command: Command;
  readonly status: ExitStatus;
  readonly stdout?: Buffer;
  readonly stderr?: Buffer;
  /** The files that its output was redirected to. */
  readonly written?: readonly { readonly name: string; readonly path: string }[];
}

/** Ends the whole script with status 127. Neither `not` nor `||` can turn it into a pass. */
export class ShellError extends Error {
  command: Command | undefined;
}
