import { capture } from "../../support/capture.ts";
import { fileCheck } from "./tool.ts";

/** Runs FileCheck in memory, on a check file named `checks`. */
export function check(checks: string | Uint8Array, input: string | Uint8Array, args: string[] = [], env = {}) {
  return capture((cx) => fileCheck({ ...cx, checks: Buffer.from(checks) }), {
    args: ["checks", ...args],
    stdin: input,
    env,
  });
}

export async function statusOf(...call: Parameters<typeof check>) {
  return (await check(...call)).status;
}

/** Each warning as `line: message`. */
export async function warningsOf(checks: string, args: string[] = []) {
  const { warnings } = await check(checks, "a\n", args);
  return warnings.map(({ range, message }) => `${range?.file.lineAt(range.start).number}: ${message}`);
}
