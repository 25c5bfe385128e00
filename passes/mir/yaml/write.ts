// Writes YAML with the layout of LLVM's writer: padded keys, and flow collections that wrap.
import { isList, isMapping, type YamlMapping, type YamlValue } from "./value.ts";

const WRAP_COLUMN = 70;
const VALUE_COLUMN = 17;

/** A key of a block mapping, and its value. Each line ends with a newline. */
export function writeEntry(key: string, value: YamlValue, indent: number = 0): string {
  const margin = " ".repeat(indent);
  if (isList(value) && value.length > 0) {
    return `${margin}${key}:\n${value.map((item) => writeItem(item, indent + 2)).join("")}`;
  }
  if (isBlockMapping(value)) return `${margin}${key}:\n${writeMapping(value, indent + 2)}`;
  const start = margin + `${key}: `.padEnd(VALUE_COLUMN);
  return `${start}${writeInline(value, start.length)}\n`;
}

function writeMapping({ entries }: YamlMapping, indent: number): string {
  let text = "";
  for (const [key, value] of entries) text += writeEntry(key, value, indent);
  return text;
}

function isBlockMapping(value: YamlValue): value is YamlMapping & { flow: false } {
  return isMapping(value) && !value.flow && value.entries.size > 0;
}

function writeItem(item: YamlValue, indent: number): string {
  const dash = `${" ".repeat(indent)}- `;
  if (isBlockMapping(item)) return dash + writeMapping(item, dash.length).slice(dash.length);
  return `${dash}${writeInline(item, dash.length)}\n`;
}

/** `start` is the column where it begins. */
export function writeInline(value: YamlValue, start: number): string {
  if (typeof value === "string") return quote(value);
  if (typeof value !== "object") return String(value);
  if ("verbatim" in value) return value.verbatim;
  if (isMapping(value) && value.entries.size === 0) return "{}";
  if (isList(value) && value.length === 0) return "[]";
  let text = "";
  let column = start + 2;
  const add = (item: YamlValue, key: string | number): void => {
    if (text) {
      const wraps = column + 2 > WRAP_COLUMN;
      text += wraps ? `, \n${" ".repeat(start + 2)}` : ", ";
      column = (wraps ? start : column) + 2;
    } else if (column > WRAP_COLUMN) text = `\n${" ".repeat(column)}`;
    const label = typeof key === "string" ? `${key}: ` : "";
    const written = writeInline(item, column + label.length);
    const lineBreak = typeof item === "object" ? written.lastIndexOf("\n") : -1;
    column = lineBreak < 0 ? column + label.length + written.length : written.length - lineBreak - 1;
    text += label + written;
  };
  if (isMapping(value)) value.entries.forEach(add);
  else (isList(value) ? value : value.items).forEach(add);
  return isMapping(value) ? `{ ${text} }` : `[ ${text} ]`;
}

const PLAIN = /^[\w^.](?:[-\w^., \t]*[-\w^.,])?$/;
const NOT_A_STRING =
  /^(null|Null|NULL|true|True|TRUE|false|False|FALSE|\.(nan|NaN|NAN|inf|Inf|INF)|0o[0-7]+|0x[\da-fA-F]+|(\d+\.?\d*|\.\d+)([eE]-?\d+)?)$/;
const NAMED_ESCAPES = "0      abtnvfr             e";

function quote(text: string): string {
  if (text === "") return "''";
  if (PLAIN.test(text) && !NOT_A_STRING.test(text)) return text;
  if (/^[\t -~]*$/.test(text)) return `'${text.replaceAll("'", "''")}'`;
  const escaped = text.replace(/["\\]/g, "\\$&").replace(/[\0-\x1f]/g, (character) => {
    const code = character.charCodeAt(0);
    return `\\${NAMED_ESCAPES[code]?.trim() || `x${code.toString(16).toUpperCase().padStart(2, "0")}`}`;
  });
  return `"${escaped}"`;
}
