// Workflow commands, which GitHub Actions shows beside the line in question.
import { relative } from "node:path";
import type { ToolContext } from "../../support/tool.ts";
import type { Outcome } from "../model.ts";

/** GitHub cuts a longer message off at its end, which is where the cause is. */
const ANNOTATION_CHARACTERS = 4000;

export function isOnGitHub({ env }: ToolContext): boolean {
  return env.GITHUB_ACTIONS === "true";
}

export function annotation(
  severity: "error" | "warning",
  { message, file, line, title }: { message: string; file?: string; line?: number; title?: string },
  { env, cwd }: ToolContext,
): string {
  const properties = Object.entries({ file: file && relative(env.GITHUB_WORKSPACE ?? cwd, file), line, title })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${String(value).replace(/[%\r\n:,]/g, encodeURIComponent)}`);
  return `::${severity}${properties.length > 0 ? " " : ""}${properties.join(",")}::${message.replace(/[%\r\n]/g, encodeURIComponent)}\n`;
}

export function failureAnnotation({ test, result: { verdict, failure, output } }: Outcome, cx: ToolContext): string {
  const message = failure?.diff
    ? ["- expected  + actual", ...failure.diff].join("\n")
    : output.slice(-ANNOTATION_CHARACTERS);
  return annotation(
    "error",
    { file: test.sourcePath, ...failure, message, title: `${verdict.name}: ${test.name}` },
    cx,
  );
}
