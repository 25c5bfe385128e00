import { isUtf8 } from "node:buffer";
import { pathFrom, readBytes, systemReason } from "../../support/files.ts";
import type { ExitStatus, ToolContext } from "../../support/tool.ts";
import { posixOptions } from "./builtins.ts";

function showNonprinting(character: string): string {
  const code = character.charCodeAt(0);
  const low = code & 0x7f;
  const shown = low < 32 || low === 127 ? `^${String.fromCharCode(low ^ 64)}` : String.fromCharCode(low);
  return code === low ? shown : `M-${shown}`;
}

/** lit's `cat`. It reads only files, and reads one that is UTF-8 as text, so that each line ends in a line feed. */
export function cat({ args, cwd, stdout, stderr }: ToolContext): ExitStatus {
  const { values, positionals } = posixOptions("cat", args, { "show-nonprinting": { type: "boolean", short: "v" } });
  for (const name of positionals) {
    let bytes: Buffer;
    try {
      bytes = readBytes(pathFrom(cwd, name));
    } catch (error) {
      stderr.write(`${systemReason(error)}: '${name}'\n`);
      return 1;
    }
    if (bytes.includes("\r") && isUtf8(bytes)) bytes = Buffer.from(bytes.toString().replace(/\r\n?/g, "\n"));
    stdout.write(values["show-nonprinting"] ? bytes.toString("latin1").replace(/[^\t\n -~]/g, showNonprinting) : bytes);
  }
  return 0;
}
