import { lstatSync, statSync, unlinkSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { InputError } from "../../support/diagnostics.ts";
import { makeFolder, orInputError, pathFrom, readBytes } from "../../support/files.ts";
import { formatHelp, type OptionTable, parseOptions } from "../../support/options.ts";
import { type ExitStatus, reportingErrors, type ToolContext } from "../../support/tool.ts";

const USAGE =
  "Usage: mirlit split-file [options] FILE FOLDER\n\nEach line like '#--- NAME' or '//--- NAME' starts a file.";

export const SPLIT_FILE_OPTIONS = {
  "leading-lines": { kind: "flag", help: "Start each part with empty lines, so that line numbers stay the same" },
  "no-leading-lines": { kind: "flag", help: "Do not (the default)" },
  help: { kind: "flag", aliases: ["h"], help: "Show this text" },
} as const satisfies OptionTable;

interface Part {
  /** The line of its separator. */
  readonly line: number;
  /** One byte per character. */
  readonly lines: string[];
}

export function splitFile(cx: ToolContext): Promise<ExitStatus> {
  return reportingErrors(cx, "split-file", 1, async () => {
    const { values, positionals } = parseOptions(SPLIT_FILE_OPTIONS, cx.args);
    if (values.help) {
      cx.stdout.write(formatHelp(USAGE, SPLIT_FILE_OPTIONS));
      return 0;
    }
    const [input, output] = positionals;
    if (!input) throw new InputError("input filename is not specified");
    if (!output) throw new InputError("output directory is not specified");
    if (positionals.length > 2) throw new InputError("Too many positional arguments specified!");

    const bytes = input === "-" ? await cx.readStdin() : orInputError(input, () => readBytes(pathFrom(cx.cwd, input)));
    const text = Buffer.from(bytes).toString("latin1");
    const { parts, errors } = findParts(text);
    for (const { line, message } of errors) cx.stderr.write(`${input}:${line}: error: ${message}\n`);
    if (parts.size === 0) throw new InputError(`${input}: no part separator was found`);
    if (errors.length > 0) return 1;

    const folder = pathFrom(cx.cwd, output);
    orInputError(output, () => makeRoomFor(folder));
    const lineEnding = /\r\n|\n\r|\r/.exec(text)?.[0] ?? "\n";
    for (const [name, { line, lines }] of parts) {
      const path = `${folder}/${name}`;
      orInputError(input, () => makeFolder(dirname(path)));
      const padding = values["leading-lines"] ? lineEnding.repeat(line) : "";
      orInputError(`${output}/${name}`, () => writeFileSync(path, padding + lines.join(""), "latin1"));
    }
    return 0;
  });
}

const SEPARATOR = /^(?:\xef\xbb\xbf)?((?:\/\/|[^\n])--- )(.*?)(?:\r?\n)?$/s;

export function partNameOn(line: string): string | undefined {
  return SEPARATOR.exec(line)?.[2];
}

function findParts(text: string): { parts: Map<string, Part>; errors: { line: number; message: string }[] } {
  const parts = new Map<string, Part>();
  const errors: { line: number; message: string }[] = [];
  let current: Part | undefined;
  for (const [index, content] of text.split(/(?<=\n)/).entries()) {
    const line = index + 1;
    const separator = SEPARATOR.exec(content);
    if (!separator) {
      current?.lines.push(content);
      continue;
    }
    const name = Buffer.from(separator[2], "latin1").toString();
    if (name === "") errors.push({ line, message: "empty part name" });
    else if (/^[ \t-\r]|[ \t-\r]$/.test(name))
      errors.push({ line, message: "part name cannot have leading or trailing space" });
    else if (parts.has(name)) errors.push({ line, message: `'${separator[1]}${name}' occurs more than once` });
    else {
      current = { line, lines: [] };
      parts.set(name, current);
    }
  }
  return { parts, errors };
}

/** A plain file where the folder is to go is left over from an earlier run of the test. */
function makeRoomFor(folder: string): void {
  const status = statSync(folder, { throwIfNoEntry: false });
  if (status && !status.isFile() && !status.isDirectory()) throw new Error("output cannot be a special file");
  if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() === false) unlinkSync(folder);
}
