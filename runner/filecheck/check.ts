// A parsed check: a directive and its pattern.
import { escapeRegex, type ParsedRegex } from "../../support/regex/parse.ts";
import type { Step } from "../../support/regex/steps.ts";
import type { SourceFile, SourceRange } from "../../support/source.ts";
import type { Expression, NumberFormat, NumericVariable } from "./numeric.ts";

export type CheckKind = "check" | "next" | "same" | "empty" | "not" | "dag" | "label" | "eof";

export interface Directive {
  readonly kind: CheckKind;
  readonly prefix: string;
  readonly count: number;
  readonly literal: boolean;
}

/** One `{{…}}`, or the regex of a definition. Equal regexes in a file share one. */
export interface Fragment {
  readonly kind: "regex";
  readonly source: string;
  readonly parsed: ParsedRegex;
  readonly steps: readonly Step[];
}

/** Its range is the text inside the brackets. */
export type Substitution = SourceRange &
  (
    | { readonly kind: "string"; readonly name: string }
    | {
        readonly kind: "number";
        readonly expression: Expression;
        readonly format: NumberFormat;
        /** The value of `@LINE`. Implicit checks have none. */
        readonly line: number | undefined;
      }
  );

export type Part = Extract<Step, { kind: "text" | "save" | "backreference" }> | Fragment | Substitution;

export interface Definition {
  readonly name: string;
  readonly group: number;
  /** Absent for a string variable. */
  readonly number: NumericVariable | undefined;
}

export interface Pattern {
  /** Of the text as written, without blanks at its end. */
  readonly length: number;
  /** The pattern, if it is plain text. Otherwise `parts` holds it. */
  readonly fixed: string | undefined;
  readonly parts: readonly Part[];
  readonly definitions: readonly Definition[];
}

export interface Check {
  readonly directive: Directive;
  /** The check file, or a one-line stand-in for `--implicit-check-not`. */
  readonly file: SourceFile;
  /** Where the pattern is. */
  readonly start: number;
  readonly pattern: Pattern;
  /** The -DAG and -NOT checks just before it. Those have none of their own. */
  readonly before: readonly Check[];
}

export function isSubstitution(part: Part): part is Substitution {
  return part.kind === "string" || part.kind === "number";
}

export function hasOwnBackreference(parts: readonly Part[]): boolean {
  return parts.some((part) => part.kind === "regex" && part.parsed.hasBackreference);
}

/** The pattern as one POSIX regex. Substitutions take `values` in order, and are left out without them. */
export function regexSource(parts: readonly Part[], values: readonly string[] = []): string {
  let used = 0;
  const spell = (part: Part): string => {
    if (part.kind === "regex") return part.source;
    if (part.kind === "save") return part.slot % 2 === 0 ? "(" : ")";
    if (part.kind === "backreference") return `\\${part.group}`;
    return escapeRegex(part.kind === "text" ? part.text : (values[used++] ?? ""));
  };
  return parts.map(spell).join("");
}

/** The directive's name in messages, such as `CHECK-NEXT`. */
export function directiveName({ kind, prefix, count, literal }: Directive): string {
  if (kind === "eof") return "implicit EOF";
  const plain = count > 1 ? "-COUNT" : "";
  return prefix + (kind === "check" ? plain : `-${kind.toUpperCase()}`) + (literal ? "{LITERAL}" : "");
}
