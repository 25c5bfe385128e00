// The result of matching, as FileCheck's text and as data for the runner.
import { byteString } from "../../../support/bytes.ts";
import type { SourceFile } from "../../../support/source.ts";
import type { Check } from "../check.ts";
import type { LaterMismatch } from "../later-mismatches.ts";
import type { Options } from "../options.ts";
import { type Finding, isFailure } from "../verify.ts";
import { annotate } from "./annotations.ts";
import { formatDump } from "./dump.ts";
import { formatFinding } from "./findings.ts";
import { formatMessage } from "./message.ts";
import { laterHeadline, type Mismatch, mismatchOfFinding, mismatchOfLater } from "./mismatches.ts";
import type { Style } from "./style.ts";

export interface MatchResult {
  readonly findings: readonly Finding[];
  readonly later: readonly LaterMismatch[];
  readonly implicit: readonly Check[];
  readonly input: SourceFile;
}

export function formatResult(
  { findings, later, implicit, input }: MatchResult,
  options: Options,
  style: Style,
): string {
  // Unless the dump is turned off, the remarks of -v appear only in it.
  const printed = options.dump === "never" ? findings : findings.filter(isFailure);
  const pieces = printed.map((finding) => formatFinding(style, finding, input));
  for (const mismatch of later) {
    const { file, start } = mismatch.check;
    pieces.push(formatMessage(style, "note", laterHeadline(mismatch, input), file.range(start)));
  }
  if (options.dump === "always" || (options.dump === "fail" && printed.length > 0)) {
    pieces.push(
      `\nInput file: ${input.name}\nCheck file: ${byteString(options.checkPath ?? "")}\n\n`,
      "-dump-input=help explains the following input dump.\n\n",
      formatDump(style, annotate(findings, input.text, implicit), input, options),
    );
  }
  return pieces.join("");
}

export function mismatchesOf({ findings, later, input }: MatchResult): Mismatch[] {
  return [
    ...findings.filter(isFailure).map((finding) => mismatchOfFinding(finding, input)),
    ...later.map((mismatch) => mismatchOfLater(mismatch, input)),
  ];
}
