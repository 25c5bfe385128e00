// What only a terminal gets: colour, a diff, and the command that runs a failed test again.

import { relative } from "node:path";
import { paintDiffLine } from "../../support/colour.ts";
import { quote } from "../../support/quote.ts";
import type { CommandContext } from "../command-context.ts";
import type { Outcome } from "../model.ts";
import { type Options, SUITE_OPTIONS } from "../options.ts";

/** Shown from each end of a long output, since the cause may be at either. */
const EXCERPT_LINES = 10;

function shortPath(path: string, cwd: string): string {
  const short = relative(cwd, path);
  return /^(?:\.\.|[-@])/.test(short) ? path : short;
}

/** A suite that was reached through a site config has to be reached that way again. */
function usesSiteConfig({ test }: Outcome, options: Options): boolean {
  return !options["build-dir"] && /\.site\.cfg/.test(test.suite.config.files[0] ?? "");
}

function commandFor(word: string, outcome: Outcome, options: Options, cwd: string): string {
  const { execPath, sourcePath } = outcome.test;
  const kept = [...Object.keys(SUITE_OPTIONS), "timeout"].flatMap((name) =>
    [options[name as keyof typeof SUITE_OPTIONS] ?? []].flat().map((value) => `--${name}=${value}`),
  );
  return ["mirlit", word, ...kept, shortPath(usesSiteConfig(outcome, options) ? execPath : sourcePath, cwd)]
    .map(quote)
    .join(" ");
}

/** A line for a test that fails only on generated checks, on a terminal or not. Empty for any other. */
export function regenerationHint(outcome: Outcome, options: Options, { cwd, isStale }: CommandContext): string {
  if (options.update || !isStale(outcome)) return "";
  return `    regenerate: ${commandFor("update", outcome, options, cwd)}\n`;
}

/** What the last RUN line printed. */
function excerpt(output: string): string[] {
  const all = output
    .replace(/\n--\n$/, "")
    .trimEnd()
    .split("\n");
  const start = all.findLastIndex((line) => /^(?!# \|).*# RUN: at line \d+$/.test(line));
  const lines = all.slice(Math.max(0, start));
  const hidden = lines.length - 2 * EXCERPT_LINES;
  return hidden > 1 ? lines.toSpliced(EXCERPT_LINES, hidden, `[${hidden} more lines]`) : lines;
}

export function failureDetails(outcome: Outcome, isOutputShown: boolean, options: Options, cx: CommandContext): string {
  const { failure, output } = outcome.result;
  const lines = failure ? [`at ${shortPath(failure.file, cx.cwd)}:${failure.line}`] : [];
  if (failure?.diff) {
    const painted = (line: string): string => paintDiffLine(line, cx);
    lines.push(`${painted("- expected")}  ${painted("+ actual")}`, ...failure.diff.map(painted));
  } else if (!isOutputShown) {
    lines.push(...excerpt(output));
  }
  lines.push(`rerun: ${commandFor("-v", outcome, options, cx.cwd)}`);
  return `${lines.map((line) => `    ${line}\n`).join("")}${regenerationHint(outcome, options, cx)}\n`;
}
