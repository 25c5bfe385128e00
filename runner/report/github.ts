// Workflow commands, which GitHub Actions shows beside the line in question.
import { relative } from "node:path";
import type { ToolContext } from "../../support/tool.ts";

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
