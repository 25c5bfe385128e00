import { isWordByte } from "../../support/bytes.ts";
import type { SourceFile } from "../../support/source.ts";
import type { Definition } from "./check.ts";
import { type NumericVariable, UNSIGNED } from "./numeric.ts";
import { spacedError } from "./problem.ts";

/** The variables of one run. Names are known once the checks are parsed; values come as they match. */
export class Variables {
  readonly stringNames = new Set<string>();
  readonly strings = new Map<string, string>();
  readonly line: NumericVariable = { format: UNSIGNED, line: undefined, value: undefined };
  readonly numbers = new Map<string, NumericVariable>([["@LINE", this.line]]);

  /** Returns a function that gives these variables their present values again. */
  preserve(definitions: readonly Definition[]): () => void {
    const strings = definitions.map(({ name }) => this.strings.get(name));
    const numbers = definitions.map(({ number }) => number?.value);
    return () => {
      for (const [index, { name, number }] of definitions.entries()) {
        const text = strings[index];
        if (number) number.value = numbers[index];
        else if (text === undefined) this.strings.delete(name);
        else this.strings.set(name, text);
      }
    };
  }

  /** For `--enable-var-scope`. Older releases forget a number only the first time. */
  forgetLocals(forgetsAgain: boolean): void {
    for (const name of this.strings.keys()) if (!name.startsWith("$")) this.strings.delete(name);
    for (const [name, variable] of this.numbers) {
      if (name.startsWith("$")) continue;
      variable.value = undefined;
      if (!forgetsAgain) this.numbers.delete(name);
    }
  }
}

/** Where the variable name at `start` ends, or `start` if there is none. */
export function nameEnd(text: string, start: number, limit: number): number {
  let at = text[start] === "$" || text[start] === "@" ? start + 1 : start;
  const first = text.charCodeAt(at);
  if (at >= limit || first <= 0x39 || !isWordByte(first)) return start;
  while (at < limit && isWordByte(text.charCodeAt(at))) at++;
  return at;
}

/** Like `nameEnd`, where there has to be a name. */
export function requiredNameEnd(file: SourceFile, start: number, limit: number): number {
  const end = nameEnd(file.text, start, limit);
  if (end > start) return end;
  const empty = { "": "", $: "global ", "@": "pseudo " }[file.text.slice(start, Math.min(limit, start + 2))];
  if (empty === undefined) throw spacedError("invalid variable name", file.range(start, limit));
  throw spacedError(`empty ${empty}variable name`, file.range(limit));
}
