// Floating-point literals as LLVM IR writes them up to release 22. Later ones still read these.
import {
  convertFloat,
  decodeFloat,
  FLOAT_LAYOUTS,
  type FloatFormat,
  floatFromNumber,
  floatToNumber,
} from "../floats.ts";

/** The letter after `0x` in a literal that spells the format's own bits. */
const LETTERS: Readonly<Record<FloatFormat, string>> = {
  half: "H",
  bfloat: "R",
  float: "",
  double: "",
  x86_fp80: "K",
  fp128: "L",
  ppc_fp128: "M",
};

const SIGNIFICANT_DIGITS = 6;

export function isFloatFormat(word: string): word is FloatFormat {
  return Object.hasOwn(LETTERS, word);
}

/** The bit pattern, or LLVM's complaint. */
export function readFloat(format: FloatFormat, literal: string): bigint | string {
  const { bits } = FLOAT_LAYOUTS[format];
  const invalid = "floating point constant invalid for type";
  const hexadecimal = /^0x([HRKLM]?)([\da-fA-F]+)$/.exec(literal);
  if (!hexadecimal && !/^[-+]?\d+\.\d*([eE][-+]?\d+)?$/.test(literal)) return "expected a floating point literal";
  const [, letter, digits] = hexadecimal ?? [];
  if (letter) {
    if (letter !== LETTERS[format] || digits.length * 4 > bits) return invalid;
    if (bits < 128 || digits.length < 16) return BigInt(`0x${digits}`) << (bits === 128 ? 64n : 0n);
    return (BigInt(`0x0${digits.slice(16)}`) << 64n) | BigInt(`0x${digits.slice(0, 16)}`);
  }
  if (bits > 64) return `floating point constant does not have type '${format}'`;
  const double = hexadecimal ? BigInt(literal) : floatFromNumber("double", Number(literal));
  const pattern = convertFloat("double", format, double);
  return double < 1n << 64n && convertFloat(format, "double", pattern) === double ? pattern : invalid;
}

/** With its type: `float 1.000000e+00`, `half 0xH3C00`. */
export function spellFloat(format: FloatFormat, pattern: bigint): string {
  const { bits } = FLOAT_LAYOUTS[format];
  if (LETTERS[format]) {
    const digits = hexadecimal(pattern).padStart(bits / 4, "0");
    return `${format} 0x${LETTERS[format]}${bits === 128 ? digits.slice(16) + digits.slice(0, 16) : digits}`;
  }
  const decimal = shortDecimal(format, pattern);
  if (decimal && Number(decimal) === floatToNumber(format, pattern)) return `${format} ${decimal}`;
  return `${format} 0x${hexadecimal(convertFloat(format, "double", pattern))}`;
}

export function hexadecimal(value: bigint): string {
  return value.toString(16).toUpperCase();
}

/** LLVM cuts the exact digits short before it rounds them, so 1e-6 comes out as 9.99999e-7 and is written in hexadecimal. */
export function shortDecimal(format: FloatFormat, pattern: bigint): string | undefined {
  const value = decodeFloat(format, pattern);
  if (value.kind !== "finite") return undefined;
  const sign = value.negative ? "-" : "";
  let { significand, exponent } = value;
  if (significand === 0n) return `${sign}0.000000e+00`;
  for (; (significand & 1n) === 0n; significand >>= 1n) exponent++;
  const exact = exponent >= 0 ? significand << BigInt(exponent) : significand * 5n ** BigInt(-exponent);
  const spareBits = exact.toString(2).length - Math.ceil((SIGNIFICANT_DIGITS * 196) / 59);
  const digits = exact.toString();
  const kept = digits.slice(0, digits.length - Math.max(0, Math.floor((spareBits * 59) / 196)));
  const rounded = String(Math.round(Number(kept.padEnd(SIGNIFICANT_DIGITS + 1, "0").slice(0, 7)) / 10));
  const power = digits.length - 1 + Math.min(exponent, 0) + rounded.length - SIGNIFICANT_DIGITS;
  const scale = `${power < 0 ? "-" : "+"}${String(Math.abs(power)).padStart(2, "0")}`;
  return `${sign}${rounded[0]}.${rounded.slice(1, SIGNIFICANT_DIGITS)}0e${scale}`;
}
