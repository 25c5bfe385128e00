// Suites write their regexes for Python's `re`, which differs from RegExp in a few spellings.
import { createRequire } from "node:module";
import { InputError } from "../../support/diagnostics.ts";

const PIECES = /\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\(\?P<|\(\?P=\w+\)|\(\?#[^)]*\)|\{,\d+\}/gs;

function translate(piece: string): string {
  if (piece === "\\A") return "(?<![^])";
  if (piece === "\\Z") return "(?![^])";
  if (piece === "(?P<") return "(?<";
  if (piece.startsWith("(?P=")) return `\\k<${piece.slice("(?P=".length, -1)}>`;
  if (piece.startsWith("(?#")) return "";
  if (piece.startsWith("{,")) return `{0${piece.slice(1)}`;
  return piece.replace(/^(\[\^?)\]/, "$1\\]");
}

export function pythonRegex(pattern: string, flags = ""): RegExp {
  const [inline = "", inlineFlags = ""] = /^\(\?([ims]+)\)/.exec(pattern) ?? [];
  try {
    return new RegExp(
      pattern.slice(inline.length).replace(PIECES, translate),
      [...new Set(flags + inlineFlags)].join(""),
    );
  } catch (error) {
    throw new InputError(`invalid regular expression '${pattern}': ${(error as Error).message.split(": ").at(-1)}`);
  }
}

/** A repeated group, or four repetitions, can make a backtracking search take very long. */
const MAY_BACKTRACK = /\)[*+{]|(?:[*+?][^*+?]*){4}/;

/** The same regex on a linear-time engine, if it needs one and that engine has its syntax. */
export function withoutBacktracking(regex: RegExp): { test(text: string): boolean } {
  if (!MAY_BACKTRACK.test(regex.source)) return regex;
  // Few suites need it, so it is loaded on demand.
  const { RE2JS, RE2JSSyntaxException } = createRequire(import.meta.url)("re2js") as typeof import("re2js");
  try {
    return RE2JS.compile(RE2JS.translateRegExp(regex));
  } catch (error) {
    if (error instanceof RE2JSSyntaxException) return regex;
    throw error;
  }
}

const TEMPLATE_ESCAPES: Readonly<Record<string, string>> = {
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
  "\\": "\\",
};

/** Turns a replacement for `re.sub`, with `\1` and `\g<name>`, into one for `String.replace`. */
export function pythonReplacement(template: string): string {
  return template.replace(/\$|\\(?:g<(\w+)>|(\d\d?)|(.))/g, (whole, name?: string, digits?: string, other?: string) => {
    const group = name ?? digits;
    if (group === "0") return "$&";
    if (group !== undefined) return /^\d+$/.test(group) ? `$${group.padStart(2, "0")}` : `$<${group}>`;
    return other === undefined ? "$$" : (TEMPLATE_ESCAPES[other] ?? whole.replace("$", "$$$$"));
  });
}

export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
