// Splits the MIR that llc printed into functions.

export interface PrintedFunction {
  /** The name as printed, quotes and all. */
  readonly label: string;
  /** All of it, from `---` to `...`. */
  readonly document: string;
  /** Undefined if llc printed no such key, as under -simplify-mir. */
  readonly fixedStack: readonly string[] | undefined;
  readonly body: readonly string[];
  /** An empty line stands between the body and the document's end. */
  readonly endsWithEmptyLine: boolean;
  /** A pass gave up on it, and llc went on. */
  readonly failedISel: boolean;
}

export function unquoteName(scalar: string): string {
  if (scalar.startsWith("'")) return scalar.slice(1, -1).replaceAll("''", "'");
  return scalar.startsWith('"') ? scalar.slice(1, -1) : scalar;
}

export const dataLayoutIn = (output: string): string | undefined => /^ *target datalayout = "(.+)"$/m.exec(output)?.[1];

export function printedFunctions(output: string): Map<string, PrintedFunction> {
  const functions = new Map<string, PrintedFunction>();
  for (const document of output.replaceAll("\r\n", "\n").split(/^---\n/m)) {
    const lines = document.split("\n");
    const label = /^name: *(.+)/.exec(lines[0])?.[1];
    const bodyAt = lines.findIndex((line) => /^body: *\|$/.test(line));
    const end = lines.indexOf("...");
    if (label === undefined || bodyAt < 0 || end < 0) continue;
    const endsWithEmptyLine = lines[end - 1] === "";
    const body = lines.slice(bodyAt + 1, endsWithEmptyLine ? end - 1 : end);
    const failedISel = /^failedISel: *true/m.test(document);
    functions.set(unquoteName(label), {
      label,
      document: `---\n${document}`,
      fixedStack: fixedStackOf(lines),
      body,
      endsWithEmptyLine,
      failedISel,
    });
  }
  return functions;
}

function fixedStackOf(lines: readonly string[]): string[] | undefined {
  const key = lines.findIndex((line) => line.startsWith("fixedStack:"));
  if (key < 0) return undefined;
  return lines.slice(
    key + 1,
    lines.findIndex((line, index) => index > key && !line.startsWith(" ")),
  );
}
