// C++ values, and the arithmetic of an LP64 host.
import { memoized } from "../../../support/memoized.ts";
import { unreachable } from "../../../support/unreachable.ts";
import type { ApFloat, ApInt } from "./hooks.ts";

/** The snippet is beyond the subset, or has no defined result. */
export class CannotEvaluate extends Error {}

export interface IntegerType {
  /** 1 for bool. */
  readonly width: number;
  readonly signed: boolean;
}

export interface Integer {
  readonly kind: "integer";
  readonly type: IntegerType;
  readonly value: bigint;
}

export type Value =
  | Integer
  | ({ readonly kind: "APInt" } & ApInt)
  | ({ readonly kind: "APFloat" } & ApFloat)
  | { readonly kind: "double"; readonly value: number }
  | { readonly kind: "string"; readonly value: string }
  | { readonly kind: "opaque"; readonly value: unknown }
  /** The subtarget, the function, the target machine, or anything reached from them. */
  | { readonly kind: "context" };

const BOOL: IntegerType = { width: 1, signed: false };
const INT: IntegerType = { width: 32, signed: true };
const ALIASES: Readonly<Record<string, string>> = { size_t: "uint64_t", uintptr_t: "uint64_t", ptrdiff_t: "int64_t" };

export const integerType = memoized((name: string) =>
  name === "bool" ? BOOL : parseIntegerType(name.replace(/^std::/, "")),
);

function parseIntegerType(name: string): IntegerType | undefined {
  const sized = /^(u?)int(8|16|32|64)_t$/.exec(Object.hasOwn(ALIASES, name) ? ALIASES[name] : name);
  if (sized) return { width: Number(sized[2]), signed: sized[1] === "" };
  const words = name.split(" ");
  if (!words.every((word) => /^(unsigned|signed|char|short|int|long)$/.test(word))) return undefined;
  const width = words.includes("char") ? 8 : words.includes("short") ? 16 : words.includes("long") ? 64 : 32;
  return { width, signed: !words.includes("unsigned") };
}

export function integer(value: bigint, type: IntegerType = INT): Integer {
  if (type.width === 1) return boolean(value !== 0n);
  const wrapped = type.signed ? BigInt.asIntN(type.width, value) : BigInt.asUintN(type.width, value);
  return { kind: "integer", type, value: wrapped };
}

const [FALSE, TRUE] = [0n, 1n].map((value): Integer => ({ kind: "integer", type: BOOL, value }));

export function boolean(holds: boolean): Integer {
  return holds ? TRUE : FALSE;
}

export function apInt(width: number, bits: bigint): Value {
  return { kind: "APInt", width, bits: BigInt.asUintN(width, bits) };
}

export function isTrue(value: Value): boolean {
  if (value.kind === "opaque") return value.value !== undefined && value.value !== null;
  return value.kind === "context" || asInteger(value).value !== 0n;
}

export function asInteger(value: Value): Integer {
  if (value.kind !== "integer") throw new CannotEvaluate(`a value of type ${value.kind} is used as an integer`);
  return value;
}

/** Converts to an integer type or to `double`. A value of class type is left as it is. */
export function convert(value: Value, typeName: string): Value {
  const type = integerType(typeName);
  if (type) return type.width === 1 ? boolean(isTrue(value)) : integer(asInteger(value).value, type);
  if (typeName === "auto" || typeName === value.kind || (value.kind !== "integer" && value.kind !== "double"))
    return value;
  if (typeName === "double") return { kind: "double", value: Number(value.value) };
  throw new CannotEvaluate(`the type '${typeName}' is unknown`);
}

const promoted = (type: IntegerType): IntegerType => (type.width < 32 ? INT : type);

/** The usual arithmetic conversions. */
export function commonType(left: IntegerType, right: IntegerType): IntegerType {
  const [a, b] = [promoted(left), promoted(right)];
  return a.width === b.width ? (a.signed ? b : a) : a.width > b.width ? a : b;
}

export type UnaryOperator = "!" | "~" | "-" | "+" | "*" | "&";

export function unary(operator: UnaryOperator, operand: Value): Value {
  if (operator === "!") return boolean(!isTrue(operand));
  if (operator === "*" || operator === "&") {
    if (operand.kind === "integer") throw new CannotEvaluate("pointers to integers are not supported");
    return operand;
  }
  if (operand.kind === "double" && operator !== "~")
    return operator === "+" ? operand : { kind: "double", value: -operand.value };
  const apply = (value: bigint): bigint => (operator === "~" ? ~value : operator === "-" ? -value : value);
  if (operand.kind === "APInt") return apInt(operand.width, apply(operand.bits));
  const { type, value } = asInteger(operand);
  return integer(apply(value), promoted(type));
}

export type BinaryOperator =
  "*" | "/" | "%" | "+" | "-" | "<<" | ">>" | "<" | "<=" | ">" | ">=" | "==" | "!=" | "&" | "^" | "|";

export function binary(operator: BinaryOperator, left: Value, right: Value): Value {
  if (left.kind === "APInt" || right.kind === "APInt") return apIntBinary(operator, left, right);
  const [a, b] = [asInteger(left), asInteger(right)];
  const isShift = operator === "<<" || operator === ">>";
  const type = isShift ? promoted(a.type) : commonType(a.type, b.type);
  if (isShift && (b.value < 0n || b.value >= type.width))
    throw new CannotEvaluate(`a shift by ${b.value} is undefined`);
  const result = compute(operator, integer(a.value, type).value, integer(b.value, type).value);
  return typeof result === "boolean" ? boolean(result) : integer(result, type);
}

/** An integer beside an APInt is a uint64_t. */
function apIntBinary(operator: BinaryOperator, left: Value, right: Value): Value {
  if (/^([/%<>]|[<>]=|>>)$/.test(operator)) throw new CannotEvaluate(`APInt has no operator ${operator}`);
  const width = Math.max(...[left, right].map((side) => (side.kind === "APInt" ? side.width : 0)));
  const [a, b] = [left, right].map((side) =>
    side.kind === "APInt" ? side.bits : BigInt.asUintN(64, asInteger(side).value),
  );
  if (operator === "<<" && b > width) throw new CannotEvaluate(`a shift by ${b} is undefined`);
  const result = compute(operator, a, b);
  return typeof result === "boolean" ? boolean(result) : apInt(width, result);
}

function compute(operator: BinaryOperator, a: bigint, b: bigint): bigint | boolean {
  if (b === 0n && (operator === "/" || operator === "%")) throw new CannotEvaluate("a division by zero is undefined");
  // biome-ignore format: a table
  switch (operator) {
    case "*": return a * b;
    case "/": return a / b;
    case "%": return a % b;
    case "+": return a + b;
    case "-": return a - b;
    case "<<": return a << b;
    case ">>": return a >> b;
    case "<": return a < b;
    case "<=": return a <= b;
    case ">": return a > b;
    case ">=": return a >= b;
    case "==": return a === b;
    case "!=": return a !== b;
    case "&": return a & b;
    case "^": return a ^ b;
    case "|": return a | b;
    default: return unreachable(operator);
  }
}
