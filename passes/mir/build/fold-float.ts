// Exact floating-point arithmetic on constants, rounded once to nearest.

import { byOpcode, type Opcode, type OpcodeRecord } from "../../target/opcode-names.ts";
import { bitLength } from "../analysis/bits.ts";
import { decodeFloat, encodeFloat, FLOAT_LAYOUTS, type FloatValue } from "../floats.ts";
import type { FloatOperand } from "../operands.ts";

type Finite = Extract<FloatValue, { kind: "finite" }>;
type Ordered = Exclude<FloatValue, { kind: "nan" }>;

const INVALID: FloatValue = { kind: "nan", negative: false, payload: 1n, payloadBits: 1 };
/** More than any format stores, so that a quotient's last bit can stand for all that follows. */
const QUOTIENT_BITS = 128;

const zero = (negative: boolean): Finite => ({ kind: "finite", negative, significand: 0n, exponent: 0 });
const isZero = (value: Ordered): boolean => value.kind === "finite" && value.significand === 0n;
const negated = (value: Ordered): Ordered => ({ ...value, negative: !value.negative });

/** Both as signed integers, times one power of two. */
function aligned(a: Finite, b: Finite): [bigint, bigint, number] {
  const exponent = Math.min(a.exponent, b.exponent);
  const scaled = (value: Finite): bigint =>
    (value.negative ? -value.significand : value.significand) << BigInt(value.exponent - exponent);
  return [scaled(a), scaled(b), exponent];
}

function finite(value: bigint, exponent: number, negativeIfZero: boolean): Finite {
  if (value === 0n) return zero(negativeIfZero);
  return { kind: "finite", negative: value < 0n, significand: value < 0n ? -value : value, exponent };
}

function add(a: Ordered, b: Ordered): FloatValue {
  if (a.kind === "infinity") return b.kind === "infinity" && a.negative !== b.negative ? INVALID : a;
  if (b.kind === "infinity") return b;
  const [left, right, exponent] = aligned(a, b);
  return finite(left + right, exponent, a.negative && b.negative);
}

function multiply(a: Ordered, b: Ordered): FloatValue {
  const negative = a.negative !== b.negative;
  if (a.kind === "infinity" || b.kind === "infinity")
    return isZero(a) || isZero(b) ? INVALID : { kind: "infinity", negative };
  return { kind: "finite", negative, significand: a.significand * b.significand, exponent: a.exponent + b.exponent };
}

function divide(a: Ordered, b: Ordered): FloatValue {
  const negative = a.negative !== b.negative;
  if (b.kind === "infinity") return a.kind === "infinity" ? INVALID : zero(negative);
  if (a.kind === "infinity" || isZero(b)) return isZero(a) ? INVALID : { kind: "infinity", negative };
  const scale = QUOTIENT_BITS + bitLength(b.significand);
  const dividend = a.significand << BigInt(scale);
  const significand = (dividend / b.significand) | (dividend % b.significand === 0n ? 0n : 1n);
  return { kind: "finite", negative, significand, exponent: a.exponent - b.exponent - scale };
}

function remainder(a: Ordered, b: Ordered): FloatValue {
  if (a.kind === "infinity" || isZero(b)) return INVALID;
  if (b.kind === "infinity") return a;
  const [left, right, exponent] = aligned(a, b);
  return finite(left % right, exponent, a.negative);
}

/** -0 counts as less than +0. */
function isLess(a: Ordered, b: Ordered): boolean {
  if (a.negative !== b.negative) return a.negative;
  const difference = add(a, negated(b));
  return difference.kind !== "nan" && difference.negative;
}

const least = (a: Ordered, b: Ordered): Ordered => (isLess(b, a) ? b : a);
const greatest = (a: Ordered, b: Ordered): Ordered => (isLess(a, b) ? b : a);

const OPERATIONS: OpcodeRecord<(a: Ordered, b: Ordered) => FloatValue> = byOpcode({
  G_FADD: add,
  G_FSUB: (a, b) => add(a, negated(b)),
  G_FMUL: multiply,
  G_FDIV: divide,
  G_FREM: remainder,
  "G_FMINNUM G_FMINIMUM": least,
  "G_FMAXNUM G_FMAXIMUM": greatest,
});

export function isFoldableFloatOpcode(opcode: Opcode): boolean {
  return opcode === "G_FCOPYSIGN" || opcode in OPERATIONS;
}

export function foldFloat(opcode: Opcode, left: FloatOperand, right: FloatOperand): FloatOperand | undefined {
  const { format } = left;
  if (format === "ppc_fp128" || right.format === "ppc_fp128") return undefined;
  const [a, b] = [decodeFloat(format, left.pattern), decodeFloat(right.format, right.pattern)];
  if (opcode === "G_FCOPYSIGN") {
    const sign = 1n << BigInt(FLOAT_LAYOUTS[format].bits - 1);
    return { ...left, pattern: b.negative ? left.pattern | sign : left.pattern & ~sign };
  }
  const value = a.kind === "nan" || b.kind === "nan" ? withNaN(opcode, a, b) : OPERATIONS[opcode]?.(a, b);
  return value && { kind: "float", format, pattern: encodeFloat(format, value) };
}

/** The first NaN spreads, made quiet. minnum and maxnum prefer a number to a quiet one. */
function withNaN(opcode: Opcode, a: FloatValue, b: FloatValue): FloatValue {
  const nans = [a, b].filter((value) => value.kind === "nan");
  const quietBit = ({ payloadBits }: (typeof nans)[number]): bigint => 1n << BigInt(payloadBits - 1);
  const prefersNumber = opcode === "G_FMINNUM" || opcode === "G_FMAXNUM";
  const spreading = prefersNumber ? nans.find((nan) => !(nan.payload & quietBit(nan))) : nans[0];
  if (!spreading) return a.kind === "nan" ? b : a;
  return { ...spreading, payload: spreading.payload | quietBit(spreading) };
}
