// Sets the check lines from the one that failed beside the input from where FileCheck was looking.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { diffArrays } from "diff";
import type { Failure } from "../model.ts";
import { escapeRegex } from "../script/python-regex.ts";
import type { ToolCallRecord } from "../shell/state.ts";

const SHOWN_LINES = 12;

/** A pattern's fixed parts must appear in order. That is enough to line the two sides up. */
function resembles(pattern: string, line: string): boolean {
  const text = line.replace(/\s+/g, " ");
  let at = 0;
  for (const part of pattern.replace(/\s+/g, " ").split(/\{\{.*?\}\}+|\[\[.*?\]\]+/)) {
    at = text.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return true;
}

function expectedLines(checks: readonly string[], prefix: string): string[] {
  const directive = new RegExp(`(?<![-\\w])${escapeRegex(prefix)}(-NEXT|-LABEL|-DAG|-EMPTY)?:(.*)`);
  const patterns: string[] = [];
  for (const line of checks) {
    const match = directive.exec(line);
    if (patterns.length === SHOWN_LINES || (match?.[1] === "-LABEL" && patterns.length > 0)) break;
    if (match) patterns.push(match[2].trim());
  }
  return patterns;
}

export function explainMismatch({ stderr, stdin, cwd }: ToolCallRecord): Failure | undefined {
  const report = stripVTControlCharacters(Buffer.from(stderr).toString());
  const error = /^(.+):(\d+):\d+: error: ([-\w]+?)(?:-NEXT|-LABEL|-DAG|-EMPTY|-SAME|-NOT|-COUNT)?: (.*)/m.exec(report);
  if (!error) return undefined;
  const place = { file: resolve(cwd, error[1]), line: Number(error[2]) };
  const from = /^(.+):(\d+):(\d+): note: (?:scanning from here|previous match ended here)/m.exec(
    report.slice(error.index),
  );
  if (!from || place.file.startsWith("/dev/")) return place;

  const input = (from[1] === "<stdin>" ? Buffer.from(stdin) : readFileSync(resolve(cwd, from[1]))).toString();
  const start = Number(from[2]) - Number(from[3] === "1");
  const actual = input
    .trimEnd()
    .split("\n")
    .slice(start, start + 2 * SHOWN_LINES)
    .map((line) => line.trim());
  const expected = expectedLines(
    readFileSync(place.file, "utf8")
      .split("\n")
      .slice(place.line - 1),
    error[3],
  );
  const isAbsent = error[4].includes("not found");
  const changes = diffArrays(
    expected.map((text, index) => ({ text, isAbsent: isAbsent && index === 0 })),
    actual.map((text) => ({ text, isAbsent: false })),
    { comparator: (check, line) => !check.isAbsent && resembles(check.text, line.text) },
  );
  // Input beyond the last check that is shown says nothing.
  if (changes.at(-1)?.added && !changes.at(-2)?.removed) changes.pop();
  const diff = changes.flatMap(({ added, removed, value }) =>
    value.slice(0, SHOWN_LINES).map(({ text }) => `${added ? "+" : removed ? "-" : " "} ${text}`),
  );
  return { ...place, diff };
}
