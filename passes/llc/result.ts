// How a call of llc ended, and what it said.
import { signalOf } from "../../support/process/spawn.ts";
import type { ExitStatus } from "../../support/tool.ts";

export interface LlcExit {
  readonly status: ExitStatus;
  readonly stdout: string;
  readonly stderr: string;
  /** Those of the built-in llc, which keeps them out of a test's pipeline. */
  readonly ownWarnings?: string;
}

export interface LlcResult {
  readonly stdout: string;
  readonly stderr: string;
  /** The first line of each. */
  readonly warnings: readonly string[];
  /** Completes "llc …", as in "crashed (SIGSEGV)". Absent if it succeeded. */
  readonly failure?: string;
  readonly timedOut?: boolean;
}

/** The second form is how llc reports a processor or a feature that it does not know. */
const WARNING = /^(?:.*: )?warning: .*|^.* \(ignoring \w+\)$/gim;

export function resultOf({ status, stdout, stderr, ownWarnings = "" }: LlcExit): LlcResult {
  const printed = { stdout, stderr, warnings: [...new Set((ownWarnings + stderr).match(WARNING))] };
  if (status === 0) return printed;
  return { ...printed, failure: status < 0 ? `crashed (${signalOf(status)})` : `exited with status ${status}` };
}

export const failed = (failure: string, stderr = ""): LlcResult => ({ stdout: "", stderr, warnings: [], failure });

/** A loop that allocates may meet either limit first, so both give one result. */
export function endless(seconds: number, megabytes: number = 0): LlcResult {
  const limits = megabytes
    ? `${seconds} s and ${megabytes} MB (--timeout and --memory set these limits)`
    : `${seconds} s (--timeout sets this limit)`;
  return { ...failed(`did not end within ${limits}`), timedOut: true };
}

const CAUSES = [
  /\*\*\* (Bad machine code: .*) \*\*\*/,
  /(Assertion .* failed)/,
  /(.*)\nUNREACHABLE executed/,
  /(LLVM ERROR: .*)/,
  /error: (?:\S+:\d+:\d+: )?(.*)/,
];

/** One line, which is the same on every run and machine: it holds no address and no path. */
export function describeFailure({ failure, stderr }: LlcResult): string {
  const cause = CAUSES.map((pattern) => pattern.exec(stderr)?.[1]).find(Boolean);
  const plain = cause?.replace(/0x[\da-f]{6,}/gi, "0x…").replace(/(?<![\w.])\/[^\s:'"]*\//g, "");
  return `llc ${failure}${plain ? `: ${plain}` : ""}`;
}
