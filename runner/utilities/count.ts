import type { ExitStatus, ToolContext } from "../../support/tool.ts";

/** Succeeds if standard input holds exactly the given number of line feeds. */
export async function count(cx: ToolContext): Promise<ExitStatus> {
  const fail = (status: ExitStatus, message: string): ExitStatus => {
    cx.stderr.write(`${message}\n`);
    return status;
  };
  if (cx.args.length !== 1) return fail(2, "usage: count <expected line count>");
  const [argument] = cx.args;
  const number = /^\s*[-+]?\d+/.exec(argument)?.[0];
  if (number === undefined) {
    cx.warn({ severity: "warning", message: `count takes '${argument}' as 0, since it is not a number` });
  } else if (number !== argument) {
    return fail(2, `count: invalid count argument '${argument}'`);
  }

  const expected = BigInt.asUintN(64, BigInt(number ?? 0));
  const input = await cx.readStdin();
  let lines = 0;
  for (let at = input.indexOf(0x0a); at >= 0; at = input.indexOf(0x0a, at + 1)) lines++;
  return BigInt(lines) === expected ? 0 : fail(1, `Expected ${expected} lines, got ${lines}.`);
}
