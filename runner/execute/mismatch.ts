// Turns a failed call of the built-in FileCheck into a diff of expected and actual lines.
import { diffArrays } from "diff";
import { capture } from "../../support/capture.ts";
import { pathFrom } from "../../support/files.ts";
import { fileCheck, type Mismatch } from "../filecheck/tool.ts";
import type { Failure } from "../model.ts";
import type { ToolCallRecord } from "../shell/state.ts";

const SHOWN_MISMATCHES = 5;

function hunk(mismatch: Mismatch): string[] {
  const lines = diffArrays([...mismatch.expected], [...mismatch.actual]).flatMap(({ added, removed, value }) =>
    value.map((text) => `${added ? "+" : removed ? "-" : " "} ${text}`),
  );
  const { range, message } = mismatch.diagnostic;
  return [`@ ${range ? `line ${range.file.lineAt(range.start).number}: ` : ""}${message}`, ...lines];
}

/** It checks the input a second time, so that a call which passes pays nothing. */
export async function explainMismatch({ args, cwd, env, stdin }: ToolCallRecord): Promise<Failure | undefined> {
  let mismatches: readonly Mismatch[] = [];
  await capture((cx) => fileCheck(cx, (found) => (mismatches = found)), { args, cwd, env, stdin });
  const range = mismatches.at(0)?.diagnostic.range;
  if (!range) return undefined;
  const diff = mismatches.slice(0, SHOWN_MISMATCHES).flatMap(hunk);
  if (mismatches.length > SHOWN_MISMATCHES) diff.push(`@ and ${mismatches.length - SHOWN_MISMATCHES} more`);
  return { file: pathFrom(cwd, range.file.name), line: range.file.lineAt(range.start).number, diff };
}
