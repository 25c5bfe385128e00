// All that FileCheck prints beyond silence. A run that passes quietly never loads this folder.
import { byteString } from "../../../support/bytes.ts";
import type { SourceFile } from "../../../support/source.ts";
import type { Check } from "../check.ts";
import type { LaterMismatch } from "../later-mismatches.ts";
import type { Options } from "../options.ts";
import type { Problem } from "../problem.ts";
import { type Finding, isFailure } from "../verify.ts";
import { annotate } from "./annotations.ts";
import { formatDump, formatDumpHelp } from "./dump.ts";
import { formatFinding } from "./findings.ts";
import { formatMessage, formatProblem } from "./message.ts";
import { laterHeadline, type Mismatch, mismatchOfFinding, mismatchOfLater } from "./mismatches.ts";
import { styleFor } from "./style.ts";

export interface Outcome {
  readonly findings: readonly Finding[];
  readonly later: readonly LaterMismatch[];
  readonly implicit: readonly Check[];
  readonly input: SourceFile;
}

export function problemsText(problems: readonly Problem[], usesColor: boolean): string {
  return problems.map((problem) => formatProblem(styleFor(usesColor), problem)).join("");
}

export function dumpHelpText(usesColor: boolean): string {
  return formatDumpHelp(styleFor(usesColor));
}

export function outcomeText(
  { findings, later, implicit, input }: Outcome,
  options: Options,
  usesColor: boolean,
): string {
  const style = styleFor(usesColor);
  // Where there may be a dump, what -v adds goes only there.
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

export function mismatchesOf({ findings, later, input }: Outcome): Mismatch[] {
  return [
    ...findings.filter(isFailure).map((finding) => mismatchOfFinding(finding, input)),
    ...later.map((mismatch) => mismatchOfLater(mismatch, input)),
  ];
}
