// A MIR body is a YAML block, whose first line sets its indentation. A check that is indented less would end it.
import type { TestLine } from "../checks/sections.ts";

const widthOf = (text: string): number => text.length - text.trimStart().length;

/** `above` and `below` are the function's other lines. Checks that fit stay where LLVM's script puts them. */
export function indentedToFit(
  checks: readonly string[],
  above: readonly TestLine[],
  below: readonly TestLine[],
): string[] {
  const keyAt = above.findIndex(({ text }) => /^ *body:/.test(text));
  const first = [...above.slice(keyAt + 1), ...below].find(({ text }) => text !== "");
  if (keyAt < 0 || !first) return [...checks];
  const [key, body] = [widthOf(above[keyAt].text), widthOf(first.text)];
  const fits = (width: number): boolean => (above.includes(first) ? width >= body : width > key && width <= body);
  return checks.map((line) => (body <= key || fits(widthOf(line)) ? line : " ".repeat(body) + line.trimStart()));
}
