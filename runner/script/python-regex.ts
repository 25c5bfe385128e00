// Suites write their regexes for Python's `re`, which differs from RegExp in a few spellings.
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

/** Turns a replacement for `re.sub`, with `\1` and `\g<name>`, into one for `String.replace`. */
export function pythonReplacement(template: string): string {
  return template.replace(/\$|\\(?:g<(\w+)>|(\d\d?)|(.))/g, (whole, name?: string, digits?: string, other?: string) => {
    const group = name ?? digits;
    if (group === "0") return "$&";
    if (group !== undefined) return /^\d+$/.test(group) ? `$${group.padStart(2, "0")}` : `$<${group}>`;
    return other === undefined ? "$$" : ({ n: "\n", t: "\t", "\\": "\\" }[other] ?? whole);
  });
}

export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
