// lit's `diff`. It prints a context diff unless asked for a unified one.
import { isUtf8 } from "node:buffer";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathFrom, readBytes, systemReason } from "../../support/files.ts";
import type { ExitStatus, ToolContext } from "../../support/tool.ts";
import { pythonRegex } from "../script/python-regex.ts";
import { posixOptions } from "./builtins.ts";

const FLAG = { type: "boolean" } as const;
const VALUE = { type: "string" } as const;
const OPTIONS = { w: FLAG, b: FLAG, u: FLAG, r: FLAG, I: VALUE, U: VALUE, "strip-trailing-cr": FLAG } as const;

type Options = ReturnType<typeof posixOptions<typeof OPTIONS>>["values"];

function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

function binaryLines(bytes: Buffer): string[] {
  const escape = (character: string): string => `\\x${character.charCodeAt(0).toString(16)}`;
  return splitLines(bytes.toString("latin1").replace(/[\\\x80-\xff]/g, escape));
}

function textLines(bytes: Buffer, options: Options): string[] {
  const ignored = options.I === undefined ? undefined : pythonRegex(`^(?:${options.I})`, "m");
  return splitLines(bytes.toString())
    .filter((line) => ignored?.exec(line)?.index !== 0)
    .map((line) => {
      if (options.w || options.b) return `${line.trim().replace(/\s+/g, options.w ? "" : " ")}\n`;
      return options["strip-trailing-cr"] ? line.replace(/\r\n$/, "\n") : line;
    });
}

async function filesDiffer(paths: readonly string[], options: Options, cx: ToolContext): Promise<boolean> {
  const input = paths.includes("-") ? Buffer.from(await cx.readStdin()) : undefined;
  const files = paths.map((path) => (path === "-" ? (input as Buffer) : readBytes(path)));
  if (files[0].equals(files[1])) return false;
  const isText = files.every((bytes) => isUtf8(bytes));
  const [left, right] = files.map((bytes) => (isText ? textLines(bytes, options) : binaryLines(bytes)).join(""));
  if (left === right) return false;
  const { formatDifference } = await import("./diff-format.ts");
  const unified = !isText || options.u === true || options.U !== undefined;
  cx.stdout.write(formatDifference(paths, left, right, { unified, context: Number(options.U ?? 3) }));
  return true;
}

async function treesDiffer(paths: readonly string[], options: Options, cx: ToolContext): Promise<boolean> {
  const stats = paths.map((path) => statSync(path));
  if (!stats.some((each) => each.isDirectory())) return filesDiffer(paths, options, cx);
  if (!stats.every((each) => each.isDirectory())) {
    const kinds = stats.map((each) => (each.isDirectory() ? "directory" : `regular ${each.size ? "" : "empty "}file`));
    cx.stdout.write(`File ${paths[0]} is a ${kinds[0]} while file ${paths[1]} is a ${kinds[1]}\n`);
    return true;
  }
  const [left, right] = paths.map((path) => new Set(readdirSync(path)));
  let differ = false;
  for (const name of [...new Set([...left, ...right])].sort()) {
    if (left.has(name) && right.has(name)) {
      differ = (await treesDiffer([join(paths[0], name), join(paths[1], name)], options, cx)) || differ;
    } else {
      cx.stdout.write(`Only in ${paths[left.has(name) ? 0 : 1]}: ${name}\n`);
      differ = true;
    }
  }
  return differ;
}

export async function diff(cx: ToolContext): Promise<ExitStatus> {
  const { values, positionals } = posixOptions("diff", cx.args, OPTIONS);
  const fail = (message: string): ExitStatus => (cx.stderr.write(`Error: ${message}\n`), 1);
  if (!/^\d+$/.test(values.U ?? "0")) return fail(`invalid '-U' argument: ${values.U}`);
  if (positionals.length !== 2) return fail("missing or extra operand");
  if (values.r && positionals.includes("-")) return fail("cannot recursively compare '-'");
  const paths = positionals.map((name) => (name === "-" ? name : pathFrom(cx.cwd, name)));
  try {
    return Number(await (values.r ? treesDiffer : filesDiffer)(paths, values, cx));
  } catch (error) {
    const { path } = error as NodeJS.ErrnoException;
    return fail(`'diff' command failed, ${systemReason(error)}${path ? `: '${path}'` : ""}`);
  }
}
