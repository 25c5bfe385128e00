// A script's output, in the form that lit's internal shell gives it.
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { quote } from "../../support/quote.ts";
import type { RunLine } from "../script/substitute.ts";
import type { CommandResult } from "./state.ts";

export interface LineLog {
  readonly line: RunLine;
  readonly results: CommandResult[];
}

const FRAME_WIDTH = 26;
const REDIRECTED_BYTES = 1024;

function frame(title: string, text: string, footer = ""): string {
  if (!text.trim()) return "";
  const body = text.replace(/\r?\n$/, "").replace(/\r\n|[\r\n]/g, "\n# | ");
  const reset = text.includes("\x1b[") ? "\x1b[0m" : "";
  return `# .---${title.padEnd(FRAME_WIDTH, "-")}\n# | ${body}\n${reset}# \`---${footer.padEnd(FRAME_WIDTH, "-")}\n`;
}

function redirectedOutput({ name, path }: { name: string; path: string }): string {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return "";
  const start = Buffer.alloc(REDIRECTED_BYTES + 1);
  const descriptor = openSync(path, "r");
  const size = readSync(descriptor, start);
  closeSync(descriptor);
  const text = start.toString("utf8", 0, Math.min(size, REDIRECTED_BYTES));
  const title = `redirected output from '${name}'`;
  return size > REDIRECTED_BYTES ? frame(title, `${text}\n...\n`, "data was truncated") : frame(title, text);
}

function describe({ command, status, stdout, stderr, written = [] }: CommandResult): string {
  const words = command.words.map(({ text }) => text);
  const heading = `# executed command: ${words.map((word) => (word === "!" ? word : quote(word))).join(" ")}\n`;
  const streams = frame("command stdout", stdout?.toString() ?? "") + frame("command stderr", stderr?.toString() ?? "");
  if (status === 0) return heading + streams;
  return [
    heading,
    ...written.map(redirectedOutput),
    streams || "# note: command had no output on stdout or stderr\n",
    `# error: command failed with exit status: ${status}\n`,
    words[0].startsWith("(") || words.some((word) => /^(?:\$\(|`)/.test(word))
      ? "# note: the internal shell has no ( ), $( ) or backquotes; wrap the command in sh -c '...'\n"
      : "",
  ].join("");
}

export function transcript(log: readonly LineLog[]): string {
  return log
    .map(({ line: { label, command }, results }) =>
      command
        ? `# ${label}\n${command}\n${results.map(describe).join("")}`
        : `# ${label} has no command after substitutions\n`,
    )
    .join("");
}
