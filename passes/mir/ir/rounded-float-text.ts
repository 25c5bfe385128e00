// Floating-point literals as LLVM IR writes them from release 23 on.
import { decodeFloat, encodeFloat, FLOAT_LAYOUTS, type FloatFormat, type FloatValue } from "../floats.ts";
import { hexadecimal, shortDecimal } from "./float-text.ts";

const BITS = /^f0[xX]([\da-fA-F]+)$/;
const SPECIAL = /^([-+])(?:(inf)|qnan|(s?)nan\((0x[\da-fA-F]+)\))$/;
const DECIMAL = /^([-+]?)(\d+)\.(\d*)(?:[eE]([-+]?\d{1,4}))?$/;

/** With enough bits, the last of them sticky, that it rounds as the decimal does. */
function decimalValue(format: FloatFormat, [, sign, whole, fraction, scale = "0"]: readonly string[]): FloatValue {
  const [digits, power] = [BigInt(whole + fraction), Number(scale) - fraction.length];
  const [dividend, divisor] = power < 0 ? [digits, 10n ** BigInt(-power)] : [digits * 10n ** BigInt(power), 1n];
  const shift = divisor.toString(2).length + FLOAT_LAYOUTS[format].fractionBits + 3;
  const scaled = dividend << BigInt(shift);
  const significand = (scaled / divisor) | BigInt(scaled % divisor !== 0n);
  return { kind: "finite", negative: sign === "-", significand, exponent: -shift };
}

function readDecimal(format: FloatFormat, parts: readonly string[]): bigint | undefined {
  const value = decimalValue(format, parts);
  const pattern = encodeFloat(format, value);
  const stored = decodeFloat(format, pattern);
  if (stored.kind !== "finite" || value.kind !== "finite") return undefined;
  if ((stored.significand === 0n) !== (value.significand === 0n)) return undefined;
  // What the first double of a pair leaves over would belong in the second.
  const isExact = (): boolean => encodeFloat("fp128", stored) === encodeFloat("fp128", decimalValue("fp128", parts));
  return format !== "ppc_fp128" || isExact() ? pattern : undefined;
}

function readSpecial(format: FloatFormat, [, sign, infinity, signals, digits]: readonly string[]): bigint | undefined {
  const negative = sign === "-";
  if (infinity) return encodeFloat(format, { kind: "infinity", negative });
  const payloadBits = FLOAT_LAYOUTS[format].fractionBits;
  const [quietBit, stated] = [1n << BigInt(payloadBits - 1), BigInt(digits ?? 0)];
  if (stated >= quietBit || (signals && stated === 0n)) return undefined;
  return encodeFloat(format, { kind: "nan", negative, payload: signals ? stated : stated | quietBit, payloadBits });
}

/** The bit pattern, if the literal is of this syntax and the format can hold it. */
export function readRoundedFloat(format: FloatFormat, literal: string): bigint | undefined {
  const [bits, special, decimal] = [BITS, SPECIAL, DECIMAL].map((form) => form.exec(literal));
  if (bits) return bits[1].length * 4 === FLOAT_LAYOUTS[format].bits ? BigInt(`0x${bits[1]}`) : undefined;
  return special ? readSpecial(format, special) : decimal ? readDecimal(format, decimal) : undefined;
}

/** Without its type. */
export function spellRoundedFloat(format: FloatFormat, pattern: bigint): string {
  const value = decodeFloat(format, pattern);
  const sign = value.negative ? "-" : "+";
  let text = value.kind === "infinity" ? `${sign}inf` : shortDecimal(format, pattern);
  if (value.kind === "nan") {
    const rest = BigInt.asUintN(value.payloadBits - 1, value.payload);
    text = rest === 0n ? `${sign}qnan` : `${sign}${rest === value.payload ? "s" : ""}nan(0x${hexadecimal(rest)})`;
  }
  if (text && readRoundedFloat(format, text) === pattern) return text;
  return `f0x${hexadecimal(pattern).padStart(FLOAT_LAYOUTS[format].bits / 4, "0")}`;
}
