// `%if feature %{ … %} %else %{ … %}`
import { InputError } from "../../support/diagnostics.ts";
import { LIMITS } from "../limits.ts";
import { holds } from "./features.ts";

export function expandConditionals(text: string, features: readonly string[]): string {
  if (!text.includes("%if ")) return text;
  let at = 0;

  function take(regex: RegExp): RegExpExecArray | null {
    regex.lastIndex = at;
    const match = regex.exec(text);
    if (match) at = regex.lastIndex;
    return match;
  }

  /** Reads up to the end of the text, or through the `%}` that closes the branch of `opener`. */
  function sequence(depth: number, opener?: string): string {
    if (depth > LIMITS.nesting) throw new InputError(`%if is nested more than ${LIMITS.nesting} deep`);
    for (let done = ""; ; ) {
      const start = at;
      const stop = take(opener ? /%if |%\}/g : /%if /g);
      if (!stop && opener) throw new InputError(`'%}' is missing for ${opener} substitution`);
      done += text.slice(start, stop?.index);
      if (stop?.[0] !== "%if ") return done;
      const condition = take(/([^]*?)%\{/y);
      if (!condition) throw new InputError("'%{' is missing for %if substitution");
      const whenTrue = sequence(depth + 1, "%if");
      const otherwise = take(/\s*%else\s*(%\{)?/y);
      if (otherwise && !otherwise[1]) throw new InputError("'%{' is missing for %else substitution");
      const whenFalse = otherwise ? sequence(depth + 1, "%else") : "";
      done += holds(condition[1], features) ? whenTrue : whenFalse;
    }
  }

  return sequence(0);
}
