import { openSync, writeFileSync } from "node:fs";
import { isFolder, orInputError, pathFrom, systemReason } from "../../support/files.ts";
import type { Output } from "../../support/tool.ts";
import type { Command, Word } from "../script/pipelines.ts";
import { expandWord } from "./glob.ts";
import { ShellError } from "./state.ts";

export class OpenFile implements Output {
  readonly isTerminal = false;
  readonly name: string;
  readonly path: string;
  readonly descriptor: number;

  constructor(name: string, cwd: string, flags: string) {
    this.name = name;
    this.path = pathFrom(cwd, name);
    this.descriptor = orInputError(`cannot open '${name}'`, () => {
      if (flags === "r" && isFolder(this.path)) throw new Error("Is a directory");
      return openSync(this.path, flags);
    });
  }

  write(data: string | Uint8Array): void {
    try {
      writeFileSync(this.descriptor, data);
    } catch (error) {
      throw new ShellError(`cannot write '${this.name}': ${systemReason(error)}`);
    }
  }
}

/** `stdout` is the pipe to the next command, or the report after the last. */
export type Destination = "stdout" | "stderr" | OpenFile;

export interface Streams {
  stdin?: OpenFile;
  stdout: Destination;
  stderr: Destination;
}

/** The caller closes what is added to `opened`, even if this throws. */
export function openRedirects({ redirects }: Command, cwd: string, opened: number[]): Streams {
  function open(target: Word, flags: string): OpenFile {
    const [name, ...others] = expandWord(target, cwd);
    if (others.length > 0) throw new ShellError("Unsupported: glob in redirect expanded to multiple files");
    const file = new OpenFile(name, cwd, flags);
    opened.push(file.descriptor);
    return file;
  }

  const streams: Streams = { stdout: "stdout", stderr: "stderr" };
  function destination(target: Word, operator: string): Destination {
    if (target.text === "/dev/stdout") return streams.stdout;
    if (target.text === "/dev/stderr") return streams.stderr;
    return open(target, operator.endsWith(">>") ? "a" : "w");
  }

  for (const { operator, target } of redirects) {
    if (operator === "<") streams.stdin = open(target, "r");
    else if (operator === ">" || operator === ">>") streams.stdout = destination(target, operator);
    else if (operator === "2>" || operator === "2>>") streams.stderr = destination(target, operator);
    else if (operator === "&>" || operator === ">&") streams.stdout = streams.stderr = destination(target, operator);
    else if (operator === "2>&" && target.text === "1") streams.stderr = streams.stdout;
    else if (operator !== "2>&" || target.text !== "2") {
      throw new ShellError(`Unsupported redirect: '${operator}${target.text}'`);
    }
  }
  return streams;
}
