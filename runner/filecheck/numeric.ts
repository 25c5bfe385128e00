// Numeric expressions and their formats. Values are exact at any width.
import { LimitError } from "../../support/diagnostics.ts";
import type { SourceRange } from "../../support/source.ts";
import { MAX_PRODUCT_BITS } from "./limits.ts";
import type { Problem } from "./problem.ts";

export interface NumberFormat {
  readonly conversion: "u" | "d" | "x" | "X";
  readonly precision: number;
  /** Written with `0x`. */
  readonly prefixed: boolean;
}

export const UNSIGNED: NumberFormat = { conversion: "u", precision: 0, prefixed: false };

export interface NumericVariable {
  readonly format: NumberFormat;
  /** The check line whose definition brought it into being, if one did. */
  readonly line: number | undefined;
  value: bigint | undefined;
}

const PRODUCT_BITS = BigInt(MAX_PRODUCT_BITS);

function multiply(left: bigint, right: bigint): bigint {
  const product = left * right;
  if ((product < 0n ? -product : product) >> PRODUCT_BITS !== 0n) {
    throw new LimitError(`product has more than ${MAX_PRODUCT_BITS} bits`);
  }
  return product;
}

export const OPERATIONS = {
  add: (left, right) => left + right,
  sub: (left, right) => left - right,
  mul: multiply,
  div: (left, right) => (right === 0n ? undefined : left / right),
  max: (left, right) => (left > right ? left : right),
  min: (left, right) => (left < right ? left : right),
} as const satisfies Record<string, (left: bigint, right: bigint) => bigint | undefined>;

export type Operation = keyof typeof OPERATIONS;

/** No message points at a literal, so it has no place. */
export type Expression = { readonly kind: "literal"; readonly value: bigint } | PlacedExpression;

export type PlacedExpression = SourceRange &
  (
    | { readonly kind: "variable"; readonly variable: NumericVariable }
    | {
        readonly kind: "operation";
        readonly operation: Operation;
        readonly left: Expression;
        readonly right: Expression;
      }
  );

export function textOf({ file, start, end }: SourceRange): string {
  return file.text.slice(start, end);
}

export function undefinedVariable(range: SourceRange): Problem {
  return { message: `undefined variable: ${textOf(range)}`, range };
}

/** Has no range: the caller blames the whole expression. */
export const OVERFLOW: Problem = { message: "overflow error" };

/** The value, or nothing once every reason has been added to `problems`. */
export function evaluate(expression: Expression, problems: Problem[]): bigint | undefined {
  if (expression.kind === "literal") return expression.value;
  if (expression.kind === "variable") {
    if (expression.variable.value === undefined) problems.push(undefinedVariable(expression));
    return expression.variable.value;
  }
  const left = evaluate(expression.left, problems);
  const right = evaluate(expression.right, problems);
  if (left === undefined || right === undefined) return undefined;
  const result = OPERATIONS[expression.operation](left, right);
  if (result === undefined) problems.push(OVERFLOW);
  return result;
}

export function sameFormat(a: NumberFormat, b: NumberFormat): boolean {
  return a.conversion === b.conversion && a.precision === b.precision && a.prefixed === b.prefixed;
}

export function isHex(conversion: string | undefined): boolean {
  return conversion === "x" || conversion === "X";
}

/** Nothing if the format cannot show the value. */
export function formatNumber(value: bigint, { conversion, precision, prefixed }: NumberFormat): string | undefined {
  if (value < 0n && conversion !== "d") return undefined;
  const digits = (value < 0n ? -value : value).toString(isHex(conversion) ? 16 : 10).padStart(precision, "0");
  return (value < 0n ? "-" : "") + (prefixed ? "0x" : "") + (conversion === "X" ? digits.toUpperCase() : digits);
}

export function parseNumber(text: string, { conversion, prefixed }: NumberFormat): bigint {
  return BigInt(isHex(conversion) && !prefixed ? `0x${text}` : text);
}

/** The regex for any number in this format. */
export function wildcardOf({ conversion, precision, prefixed }: NumberFormat): string {
  const letters = { u: "", d: "", x: "a-f", X: "A-F" }[conversion];
  const lead = (conversion === "d" ? "-?" : "") + (prefixed ? "0x" : "");
  const digit = `[0-9${letters}]`;
  return precision === 0 ? `${lead}${digit}+` : `${lead}([1-9${letters}]${digit}*)?${digit}{${precision}}`;
}
