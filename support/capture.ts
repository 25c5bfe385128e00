import type { Diagnostic } from "./diagnostics.ts";
import type { Environment, ExitStatus, Output, Tool } from "./tool.ts";

export class CapturedOutput implements Output {
  readonly isTerminal = false;
  protected chunks: Uint8Array[] = [];
  protected size = 0;

  write(data: string | Uint8Array): void {
    const chunk = typeof data === "string" ? Buffer.from(data) : data;
    this.chunks.push(chunk);
    this.size += chunk.length;
  }

  bytes(): Buffer {
    return Buffer.concat(this.chunks);
  }
}

export interface ToolCall {
  readonly args: readonly string[];
  readonly cwd?: string;
  readonly env?: Environment;
  readonly stdin?: string | Uint8Array;
}

export interface ToolResult {
  readonly status: ExitStatus;
  readonly stdout: string;
  readonly stderr: string;
  readonly warnings: readonly Diagnostic[];
}

/** Runs a built-in tool in memory. */
export async function capture(tool: Tool, { args, cwd = ".", env = {}, stdin = "" }: ToolCall): Promise<ToolResult> {
  const stdout = new CapturedOutput();
  const stderr = new CapturedOutput();
  const warnings: Diagnostic[] = [];
  const readStdin = async (): Promise<Uint8Array> => Buffer.from(stdin);
  const status = await tool({ args, cwd, env, readStdin, stdout, stderr, warn: (warning) => warnings.push(warning) });
  return { status, stdout: stdout.bytes().toString(), stderr: stderr.bytes().toString(), warnings };
}
