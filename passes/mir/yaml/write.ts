// Writes YAML with the layout of LLVM's writer: padded keys, and flow collections that wrap.
import { isList, isMapping, type YamlMapping, type YamlValue } from "./value.ts";

const WRAP_COLUMN = 70;
const VALUE_COLUMN = 17;

/** Each line ends with a newline. */
export function writeMapping({ entries }: YamlMapping, indent: number = 0): string {
  let text = "";
  for (const [key, value] of entries) {
    const label = `${key}:`;
    if (isList(value) && value.length > 0) {
      text += `${" ".repeat(indent)}${label}\n${value.map((item) => writeItem(item, indent + 2)).join("")}`;
    } else if (isBlockMapping(value)) {
      text += `${" ".repeat(indent)}${label}\n${writeMapping(value, indent + 2)}`;
    } else {
      const start = " ".repeat(indent) + `${label} `.padEnd(VALUE_COLUMN);
      text += `${start}${writeInline(value, start.length)}\n`;
    }
  }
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

function writeInline(value: YamlValue, start: number): string {
  if (typeof value === "string") return quote(value);
  if (typeof value !== "object") return String(value);
  if (isMapping(value)) {
    const labelled = Array.from(value.entries, ([key, item]) => [`${key}: `, item] as const);
    return labelled.length === 0 ? "{}" : `{ ${writeFlow(labelled, start)} }`;
  }
  if (isList(value) && value.length === 0) return "[]";
  const items = (isList(value) ? value : value.items).map((item) => ["", item] as const);
  return `[ ${writeFlow(items, start)} ]`;
}

function writeFlow(items: readonly (readonly [string, YamlValue])[], start: number): string {
  let text = "";
  let column = start + 2;
  for (const [label, value] of items) {
    if (text) [text, column] = [`${text}, `, column + 2];
    if (column > WRAP_COLUMN) [text, column] = [`${text}\n${" ".repeat(start + 2)}`, start + 2];
    const item = label + writeInline(value, column + label.length);
    const lineBreak = item.lastIndexOf("\n");
    column = lineBreak < 0 ? column + item.length : item.length - lineBreak - 1;
    text += item;
  }
  return text;
}

const PLAIN = /^[\w^.](?:[-\w^., \t]*[-\w^.,])?$/;
const NOT_A_STRING =
  /^(null|Null|NULL|true|True|TRUE|false|False|FALSE|\.(nan|NaN|NAN|inf|Inf|INF)|0o[0-7]+|0x[\da-fA-F]+|(\d+\.?\d*|\.\d+)([eE]-?\d+)?)$/;
const NAMED_ESCAPES = "0      abtnvfr             e";

function quote(text: string): string {
  if (PLAIN.test(text) && !NOT_A_STRING.test(text)) return text;
  if (/^[\t -~]*$/.test(text)) return `'${text.replaceAll("'", "''")}'`;
  const escaped = text.replace(/["\\]/g, "\\$&").replace(/[\0-\x1f]/g, (character) => {
    const code = character.charCodeAt(0);
    return `\\${NAMED_ESCAPES[code]?.trim() || `x${code.toString(16).toUpperCase().padStart(2, "0")}`}`;
  });
  return `"${escaped}"`;
}
