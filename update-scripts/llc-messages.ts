// What an update passes on of the things that llc says.
import type { Diagnostic } from "../support/diagnostics.ts";
import type { LlcResult } from "./llc-pool.ts";

/** How much of a failed llc's stderr is shown. Its first lines hold the cause. */
const SHOWN_LINES = 20;

/** The built-in selector passed over a rule whose C++ it cannot evaluate, so LLVM may print something else. */
const GUESS = /LLVM may select .* of '(.*)' by .*, which is unavailable: (.*)/;

export interface Guess {
  readonly functionName: string;
  readonly reason: string;
}

export function guessIn(warning: string): Guess | undefined {
  const match = GUESS.exec(warning);
  return match ? { functionName: match[1], reason: match[2] } : undefined;
}

/** `input` names what llc read from stdin. */
export function llcWarning(line: string, input: string): Diagnostic {
  const text = line.replaceAll("<stdin>", () => input).replace(/^\S*llc: /, "");
  return { severity: "warning", message: `llc: ${text.replace(/\bwarning: /i, "")}` };
}

export function llcSaid({ stderr }: LlcResult, input = "<stdin>"): Diagnostic[] {
  const lines = stderr
    .replaceAll("<stdin>", () => input)
    .trimEnd()
    .split("\n", SHOWN_LINES);
  return stderr.trim() ? [{ severity: "note", message: `llc said:\n${lines.join("\n")}` }] : [];
}
