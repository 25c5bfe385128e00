import { BUILT_IN_TARGETS } from "../config/targets/index.ts";
import { builtInLlc } from "../passes/tools/index.ts";
import { toWarning } from "../runner/warnings.ts";
import { capture } from "../support/capture.ts";
import { ambientContext } from "../support/process/system.ts";
import { publicWarning, type Warning } from "./warning.ts";

export interface FileCheckOptions {
  readonly prefixes?: readonly string[];
  /** More of FileCheck's options, as on its command line. */
  readonly args?: readonly string[];
}

export interface FileCheckResult {
  readonly ok: boolean;
  /** What FileCheck would print. */
  readonly output: string;
  readonly warnings: readonly Warning[];
}

/** Checks `input` against the directives in the text `checks`. */
export async function fileCheck(
  checks: string,
  input: string | Uint8Array,
  { prefixes = [], args = [] }: FileCheckOptions = {},
): Promise<FileCheckResult> {
  const { fileCheck: tool } = await import("../runner/filecheck/tool.ts");
  const { status, stderr, warnings } = await capture((cx) => tool({ ...cx, checks: Buffer.from(checks) }), {
    args: [...prefixes.map((prefix) => `--check-prefix=${prefix}`), ...args, "<checks>"],
    stdin: input,
  });
  return {
    ok: status === 0,
    output: stderr,
    warnings: warnings.map((each) => publicWarning({ ...toWarning(each, "/"), file: undefined })),
  };
}

export interface PassOptions {
  /** The module's own, if absent. */
  readonly triple?: string;
  /** More of llc's options, as on its command line. */
  readonly args?: readonly string[];
}

/** Runs built-in passes on MIR text, and resolves to the new text. It rejects with llc's message. */
export async function runPass(
  passes: string | readonly string[],
  mir: string,
  { triple, args = [] }: PassOptions = {},
): Promise<string> {
  const all = [`-run-pass=${[passes].flat().join(",")}`, ...(triple ? [`-mtriple=${triple}`] : []), ...args, "-x=mir"];
  const { status, stdout, stderr } = await capture(builtInLlc(BUILT_IN_TARGETS), {
    ...ambientContext(),
    args: all,
    stdin: mir,
  });
  if (status !== 0) throw new Error(stderr.trimEnd());
  return stdout;
}
