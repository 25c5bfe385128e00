// Floating-point constants, exact in every format: a constant is its bit pattern.
import type { Type } from "../target/types.ts";

export type FloatFormat = "half" | "bfloat" | "float" | "double" | "x86_fp80" | "fp128" | "ppc_fp128";

export interface FloatLayout {
  readonly bits: number;
  readonly exponentBits: number;
  /** Stored bits after the binary point. */
  readonly fractionBits: number;
}

/** x86_fp80 also stores the bit before the point. ppc_fp128 is two doubles, and the row describes the low 64 bits. */
export const FLOAT_LAYOUTS: Readonly<Record<FloatFormat, FloatLayout>> = {
  half: { bits: 16, exponentBits: 5, fractionBits: 10 },
  bfloat: { bits: 16, exponentBits: 8, fractionBits: 7 },
  float: { bits: 32, exponentBits: 8, fractionBits: 23 },
  double: { bits: 64, exponentBits: 11, fractionBits: 52 },
  x86_fp80: { bits: 80, exponentBits: 15, fractionBits: 63 },
  fp128: { bits: 128, exponentBits: 15, fractionBits: 112 },
  ppc_fp128: { bits: 128, exponentBits: 11, fractionBits: 52 },
};

const FORMAT_OF_WIDTH: Readonly<Record<number, FloatFormat>> = {
  16: "half",
  32: "float",
  64: "double",
  80: "x86_fp80",
  128: "fp128",
};

/** The format that GlobalISel assumes for a scalar of this width. */
export function floatFormatOfWidth(bits: number): FloatFormat | undefined {
  return FORMAT_OF_WIDTH[bits];
}

/** The format of a scalar or of a vector's elements. */
export function floatFormatOf({ numberKind, element }: Type): FloatFormat | undefined {
  if (numberKind === "bfloat") return "bfloat";
  return numberKind === "doubleDouble" ? "ppc_fp128" : floatFormatOfWidth(element.bits);
}

/** A finite value is `significand * 2 ** exponent`. A NaN's payload is its fraction field, quiet bit included. */
export type FloatValue =
  | { readonly kind: "finite"; readonly negative: boolean; readonly significand: bigint; readonly exponent: number }
  | { readonly kind: "infinity"; readonly negative: boolean }
  | { readonly kind: "nan"; readonly negative: boolean; readonly payload: bigint; readonly payloadBits: number };

export function decodeFloat(format: FloatFormat, pattern: bigint): FloatValue {
  const { exponentBits, fractionBits } = FLOAT_LAYOUTS[format];
  const rest = pattern >> BigInt(storedSignificandBits(format));
  const biased = Number(BigInt.asUintN(exponentBits, rest));
  const negative = ((rest >> BigInt(exponentBits)) & 1n) === 1n;
  const fraction = BigInt.asUintN(fractionBits, pattern);
  if (biased === 2 ** exponentBits - 1) {
    if (fraction === 0n) return { kind: "infinity", negative };
    return { kind: "nan", negative, payload: fraction, payloadBits: fractionBits };
  }
  const significand = biased === 0 ? fraction : fraction | (1n << BigInt(fractionBits));
  return { kind: "finite", negative, significand, exponent: Math.max(biased, 1) - bias(format) - fractionBits };
}

/** Rounds to nearest, ties to even. */
export function encodeFloat(format: FloatFormat, value: FloatValue): bigint {
  const { exponentBits, fractionBits } = FLOAT_LAYOUTS[format];
  const largest = 2 ** exponentBits - 1;
  const leadingBit = 1n << BigInt(fractionBits);
  const pack = (biased: number, significand: bigint): bigint => {
    const stored = storedSignificandBits(format);
    const signAndExponent = BigInt((value.negative ? largest + 1 : 0) + biased);
    return (signAndExponent << BigInt(stored)) | BigInt.asUintN(stored, significand);
  };
  if (value.kind === "infinity") return pack(largest, leadingBit);
  if (value.kind === "nan") {
    const payload = value.payload << BigInt(fractionBits - value.payloadBits);
    return pack(largest, leadingBit | (payload === 0n ? leadingBit >> 1n : payload));
  }
  if (value.significand === 0n) return pack(0, 0n);
  const magnitude = value.significand.toString(2).length - 1 + value.exponent;
  let biased = Math.max(magnitude + bias(format), 1);
  let significand = shiftRounding(value.significand, biased - bias(format) - fractionBits - value.exponent);
  if (significand >= leadingBit << 1n) [significand, biased] = [significand >> 1n, biased + 1];
  if (biased >= largest) return pack(largest, leadingBit);
  return pack(significand < leadingBit ? 0 : biased, significand);
}

export function convertFloat(from: FloatFormat, to: FloatFormat, pattern: bigint): bigint {
  return from === to ? pattern : encodeFloat(to, decodeFloat(from, pattern));
}

const scratch = new DataView(new ArrayBuffer(8));

export function floatFromNumber(format: FloatFormat, value: number): bigint {
  scratch.setFloat64(0, value);
  return convertFloat("double", format, scratch.getBigUint64(0));
}

/** Exact for formats up to double. */
export function floatToNumber(format: FloatFormat, pattern: bigint): number {
  scratch.setBigUint64(0, convertFloat(format, "double", pattern));
  return scratch.getFloat64(0);
}

function storedSignificandBits(format: FloatFormat): number {
  return FLOAT_LAYOUTS[format].fractionBits + Number(format === "x86_fp80");
}

function bias(format: FloatFormat): number {
  return 2 ** (FLOAT_LAYOUTS[format].exponentBits - 1) - 1;
}

function shiftRounding(value: bigint, right: number): bigint {
  if (right <= 0) return value << BigInt(-right);
  const kept = value >> BigInt(right);
  const dropped = BigInt.asUintN(right, value);
  const half = 1n << BigInt(right - 1);
  return dropped > half || (dropped === half && (kept & 1n) === 1n) ? kept + 1n : kept;
}
