import { pathFrom, readBytes, systemReason } from "../../support/files.ts";
import type { ExitStatus, ToolContext } from "../../support/tool.ts";
import { posixOptions } from "./builtins.ts";

function showNonprinting(character: string): string {
  const code = character.charCodeAt(0);
  const low = code & 0x7f;
  const shown = low < 32 || low === 127 ? `^${String.fromCharCode(low ^ 64)}` : String.fromCharCode(low);
  return code === low ? shown : `M-${shown}`;
}

export async function cat({ args, cwd, readStdin, stdout, stderr }: ToolContext): Promise<ExitStatus> {
  const { values, positionals } = posixOptions("cat", args, { "show-nonprinting": { type: "boolean", short: "v" } });
  const names = positionals.length > 0 ? positionals : ["-"];
  for (const [index, name] of names.entries()) {
    // The first `-` takes all the input.
    if (name === "-" && names.indexOf(name) < index) continue;
    let bytes: Buffer;
    try {
      bytes = name === "-" ? Buffer.from(await readStdin()) : readBytes(pathFrom(cwd, name));
    } catch (error) {
      stderr.write(`${systemReason(error)}: '${name}'\n`);
      return 1;
    }
    stdout.write(values["show-nonprinting"] ? bytes.toString("latin1").replace(/[^\t\n -~]/g, showNonprinting) : bytes);
  }
  return 0;
}
