// One function under test, kept as text so that no description of the target is needed to cut it down.
import { type FunctionText, fileOf, functionNameIn, irOf } from "../../llc/generated-tests.ts";
import { printedFunctions } from "../../llc/printed-functions.ts";

export interface Sample extends Omit<FunctionText, "document"> {
  /** The functions that llc must compile first, if it does not fail on this one alone. */
  readonly earlier?: readonly Sample[];
  /** Absent for IR that is yet to be translated. */
  readonly mir?: {
    /** Its YAML entries, but for the name and the body. */
    readonly keys: readonly string[];
    /** Labels and instructions, not indented. */
    readonly body: readonly string[];
  };
}

export const isLabel = (line: string): boolean => line.startsWith("bb.");

export function functionTextOf({ name, globals, definition, mir }: Sample): FunctionText {
  const body = mir!.body.map((line) => `${isLabel(line) ? "  " : "    "}${line}`);
  const label = /^\w+$/.test(name) ? name : `'${name.replaceAll("'", "''")}'`;
  const document = ["---", `name: ${label}`, ...mir!.keys, "body: |", ...body, "...\n"].join("\n");
  return { name, globals, definition, document };
}

/** They are all IR, or all MIR. */
export function moduleOf(samples: readonly Sample[]): string {
  const all = samples.flatMap((sample) => [...(sample.earlier ?? []), sample]);
  return all[0].mir ? fileOf(all.map(functionTextOf)) : irOf(all);
}

export function mirIn(document: string): NonNullable<Sample["mir"]> {
  const [head, body = ""] = document.replace(/^\.\.\.\s*$/m, "").split(/^body: *\|\n/m);
  const entries = head.trimEnd().split(/\n(?! )/);
  const lines = body.split("\n").map((line) => line.trim());
  return {
    keys: entries.filter((entry) => !/^(---|name:|#)/.test(entry)),
    body: lines.filter((line) => line !== "" && !line.startsWith(";")),
  };
}

const SOURCE_FOLDER = /(?<=\b(?:directory|sysroot|flags): ")[^"]*|(?<=\bfilename: ")[^"]*\//g;

/** The definitions, globals and so on of an IR module, without comments and the places of its source files. */
function entriesOf(ir: string): string[] {
  const entries: string[] = [];
  let [open, depth] = ["", 0];
  for (const whole of ir.split(/\r?\n/)) {
    const line = whole
      .replace(/("[^"]*")|;.*/g, "$1")
      .replace(SOURCE_FOLDER, "")
      .trimEnd();
    if (line === "") continue;
    open = open ? `${open}\n${line}` : line.trimStart();
    for (const [bracket] of line.replace(/"[^"]*"/g, "").matchAll(/[{[(]|[}\])]/g))
      depth += "{[(".includes(bracket) ? 1 : -1;
    if (depth > 0 || (/^define\b/.test(open) && !open.endsWith("}"))) continue;
    entries.push(open);
    [open, depth] = ["", 0];
  }
  return [...entries, open].filter((entry) => entry !== "" && !entry.startsWith("source_filename"));
}

/** One for each function that the IR defines. To the others it is only declared. */
export function samplesInIr(ir: string): Sample[] {
  const entries = entriesOf(ir);
  const isDefinition = (entry: string): boolean => /^define\b/.test(entry) && functionNameIn(entry) !== undefined;
  const globals = entries.map((entry) =>
    isDefinition(entry) ? `declare void ${/@("[^"]*"|[-\w.$]+)/.exec(entry)![0]}()` : entry,
  );
  return entries.filter(isDefinition).map((definition) => ({ name: functionNameIn(definition)!, globals, definition }));
}

/** One for each function that llc has printed and not given up on. */
export function samplesInMir(printed: string): Sample[] {
  const ir = /^--- \|\n([^]*?)^\.\.\.$/m.exec(printed)?.[1] ?? "";
  const functions = printedFunctions(printed);
  return samplesInIr(ir.replace(/^ {2}/gm, "")).flatMap((sample) => {
    const fn = functions.get(sample.name);
    return fn && !fn.failedISel && fn.body.length > 0 ? { ...sample, mir: mirIn(fn.document) } : [];
  });
}
