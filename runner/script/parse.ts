// Reads a test's directives: RUN, DEFINE, REQUIRES and the rest.
import { InputError } from "../../support/diagnostics.ts";
import { readSource } from "../../support/files.ts";
import type { SourceFile, SourceRange } from "../../support/source.ts";
import type { Config, Test } from "../model.ts";
import { holds } from "./features.ts";

/** A directive with its continuation lines joined. */
export interface Directive {
  readonly keyword: "RUN:" | "DEFINE:" | "REDEFINE:";
  readonly range: SourceRange;
  readonly line: number;
  lastLine: number;
  text: string;
}

export interface Condition {
  readonly range: SourceRange;
  expression: string;
}

export interface Script {
  readonly file: SourceFile;
  readonly directives: readonly Directive[];
  readonly conditions: Readonly<Record<"XFAIL:" | "REQUIRES:" | "UNSUPPORTED:", Condition[]>>;
  readonly retries?: number;
  /** Where `END.` or the file's end stopped the reading. */
  readonly end: number;
}

const KEYWORD = /(RUN:|XFAIL:|REQUIRES:|UNSUPPORTED:|ALLOW_RETRIES:|END\.|DEFINE:|REDEFINE:)([^\n]*)/g;

export function placeOf({ line, lastLine }: Directive): string {
  return line === lastLine ? `at line ${line}` : `from line ${line} to ${lastLine}`;
}

export function definitionOf({ text }: Directive): { name: string; value: string } {
  const equals = text.indexOf("=");
  if (equals < 0) throw new InputError("Substitution's definition does not contain '='");
  const name = text.slice(0, equals).trim();
  if (!/^%\{[_a-zA-Z][-:\w]*\}$/.test(name)) {
    throw new InputError(
      `Substitution name '${name}' is malformed as it must start with '%{', it must end with '}', and the rest must ` +
        "start with a letter or underscore and contain only alphanumeric characters, hyphens, underscores, and colons",
    );
  }
  return { name, value: text.slice(equals + 1).trim() };
}

function addDirective(directives: Directive[], next: Directive): void {
  next.text = next.text.replace(/%\(line(?: *([+-]) *(\d+))?\)/g, (_, sign = "+", distance = "0") =>
    String(next.line + Number(sign + distance)),
  );
  let current = directives.at(-1);
  if (current?.keyword === next.keyword && current.text.endsWith("\\")) {
    const head = current.text.slice(0, -1);
    if (next.keyword === "RUN:") current.text = head + next.text;
    else if (next.text) current.text = `${head.trimEnd()} ${next.text.trimStart()}`;
    else throw new InputError("Substitution's continuation is empty");
    current.lastLine = next.line;
  } else {
    directives.push((current = next));
  }
  if (current.keyword !== "RUN:" && !current.text.endsWith("\\")) definitionOf(current);
}

function addConditions(conditions: Condition[], text: string, range: SourceRange): void {
  for (const part of text.split(",").map((each) => each.trim())) {
    if (!part) continue;
    let current = conditions.at(-1);
    if (current?.expression.endsWith("\\")) current.expression = current.expression.slice(0, -1) + part;
    else conditions.push((current = { expression: part, range }));
    if (current.expression !== "*" && !current.expression.endsWith("\\")) holds(current.expression, []);
  }
}

function refuseOpenContinuations(directives: readonly Directive[], conditions: Script["conditions"]): void {
  const open = directives.find((directive) => directive.text.endsWith("\\"));
  if (open)
    throw new InputError(`Test has unterminated '${open.keyword}' directive (with '\\') ${placeOf(open)}`, open.range);
  for (const [keyword, list] of Object.entries(conditions)) {
    const last = list.at(-1);
    if (last?.expression.endsWith("\\"))
      throw new InputError(`Test has unterminated '${keyword}' lines (with '\\')`, last.range);
  }
}

export function parseScript(file: SourceFile): Script {
  if (!file.text.includes("\n") && /\r./.test(file.text)) {
    throw new InputError("Test has lines that end in a bare carriage return; save it with LF or CRLF", file.range(0));
  }
  const directives: Directive[] = [];
  const conditions: Script["conditions"] = { "XFAIL:": [], "REQUIRES:": [], "UNSUPPORTED:": [] };
  const retries: { count: number; range: SourceRange }[] = [];
  let end = file.text.length;

  for (const match of file.text.matchAll(KEYWORD)) {
    const line = file.lineNumberAt(match.index);
    const keyword = match[1];
    const text = match[2].trimEnd();
    const range = file.range(match.index, match.index + keyword.length);
    if (keyword === "END.") {
      if (text) continue;
      end = match.index;
      break;
    }
    try {
      if (keyword === "RUN:" || keyword === "DEFINE:" || keyword === "REDEFINE:") {
        addDirective(directives, { keyword, range, line, lastLine: line, text });
      } else if (keyword !== "ALLOW_RETRIES:") {
        addConditions(conditions[keyword as keyof typeof conditions], text, range);
      } else if (/^\s*\+?\d+$/.test(text)) {
        retries.push({ count: Number(text), range });
      } else {
        throw new InputError(`INTEGER parser requires the input to be an integer (got ${text})`);
      }
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw new InputError(`${error.message}\nin ${keyword} directive on test line ${line}`, range);
    }
  }

  refuseOpenContinuations(directives, conditions);
  if (retries.length > 1) throw new InputError("Test has more than one ALLOW_RETRIES lines", retries[1].range);
  return { file, directives, conditions, retries: retries.at(0)?.count, end };
}

export function readScript({ sourcePath }: Pick<Test, "sourcePath">): Script {
  return parseScript(readSource(sourcePath, "."));
}

export function requireRunLine({ file, directives }: Script, { preamble }: Config): void {
  if (preamble.length > 0 || directives.some(({ keyword }) => keyword === "RUN:")) return;
  const cause = file.text.includes("R\0U\0N\0:") ? ": it is saved as UTF-16, and must be UTF-8" : "";
  throw new InputError(`Test has no 'RUN:' line${cause}`, file.range(0));
}
