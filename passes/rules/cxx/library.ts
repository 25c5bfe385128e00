// What snippets use of LLVM's support library: MathExtras, APInt, APFloat and constant nodes.
import { bitLength, countOnes, leadingZeros, trailingZeros } from "../../mir/analysis/bits.ts";
import { decodeFloat, FLOAT_LAYOUTS, floatFromNumber } from "../../mir/floats.ts";
import type { ApFloat, ApInt, NativeFunction } from "./hooks.ts";
import { MAX_APINT_WIDTH } from "./limits.ts";
import { CannotEvaluate } from "./values.ts";

/** Wraps a JavaScript function for C++ snippets to call. `signature` is as in C++: `bool(uint64_t, unsigned)`. */
export function native(signature: string, run: NativeFunction["run"]): NativeFunction {
  const [returns, ...takes] = signature.split(/[(,)]\s*/).filter((part) => part !== "");
  return { returns, takes, run };
}

/** Ends a native function whose C++ original has no defined result. The rule's condition then counts as unknown. */
export function undefinedFor(what: string): never {
  throw new CannotEvaluate(`${what} is undefined`);
}

function checkedWidth(width: bigint): number {
  return width <= MAX_APINT_WIDTH ? Number(width) : undefinedFor(`a width of ${width}`);
}
const isMask = (value: bigint): boolean => value !== 0n && (value & (value + 1n)) === 0n;
const isShiftedMask = (value: bigint): boolean => value !== 0n && isMask(value | (value - 1n));
const isPowerOf2 = (value: bigint): boolean => value !== 0n && isMask(value * 2n - 1n);
const isInt = (width: bigint, value: bigint): boolean => BigInt.asIntN(checkedWidth(width), value) === value;
const isUInt = (width: bigint, value: bigint): boolean => value >> width === 0n;
const isAligned = (shift: bigint, value: bigint): boolean => BigInt.asUintN(checkedWidth(shift), value) === 0n;
const signed = ({ width, bits }: ApInt): bigint => BigInt.asIntN(width, bits);
const signExtend = (width: bigint, value: bigint): bigint => BigInt.asIntN(checkedWidth(width), value);

/** An integer that is given for an APInt has its type's width, so these serve as functions and as methods. */
const COUNTS: Readonly<Record<string, (value: ApInt) => number>> = {
  popcount: ({ width, bits }) => countOnes(width, bits),
  countr_zero: ({ width, bits }) => trailingZeros(width, bits),
  countl_zero: ({ width, bits }) => leadingZeros(width, bits),
  countr_one: ({ width, bits }) => trailingZeros(width, ~bits),
  countl_one: ({ width, bits }) => leadingZeros(width, ~bits),
};

const ORDERS: Readonly<Record<string, (a: bigint, b: bigint) => boolean>> = {
  lt: (a, b) => a < b,
  le: (a, b) => a <= b,
  gt: (a, b) => a > b,
  ge: (a, b) => a >= b,
};

const test = (holds: (value: ApInt) => boolean): NativeFunction => native("bool(APInt)", holds);
const resize = (read: (value: ApInt) => bigint): NativeFunction =>
  native("APInt(APInt, unsigned)", (value: ApInt, to: bigint) => ({ width: checkedWidth(to), bits: read(value) }));
const decoded = ({ format, bits }: ApFloat): ReturnType<typeof decodeFloat> => decodeFloat(format, bits);
const floatWidth = ({ format }: ApFloat): number => FLOAT_LAYOUTS[format].bits;
const equals = ({ format, bits }: ApFloat, value: number): boolean => floatFromNumber(format, value) === bits;

/** A machine value type is its width here, negated for a floating-point one. */
const targetConstant = native("int64_t(uint64_t, opaque, int)", (value: bigint, _: unknown, type: bigint) =>
  type > 0n ? signExtend(type, value) : undefinedFor("an integer of floating-point type"),
);

export const LIBRARY: Readonly<Record<string, NativeFunction>> = {
  isInt: native("bool(unsigned, int64_t)", isInt),
  isIntN: native("bool(unsigned, int64_t)", isInt),
  isUInt: native("bool(unsigned, uint64_t)", isUInt),
  isUIntN: native("bool(unsigned, uint64_t)", isUInt),
  isShiftedInt: native(
    "bool(unsigned, unsigned, int64_t)",
    (width: bigint, shift: bigint, value: bigint) => isInt(width + shift, value) && isAligned(shift, value),
  ),
  isShiftedUInt: native(
    "bool(unsigned, unsigned, uint64_t)",
    (width: bigint, shift: bigint, value: bigint) => isUInt(width + shift, value) && isAligned(shift, value),
  ),
  "SignExtend64<>": native("int64_t(unsigned, uint64_t)", signExtend),
  SignExtend64: native("int64_t(uint64_t, unsigned)", (value: bigint, width: bigint) => signExtend(width, value)),
  "SignExtend32<>": native("int32_t(unsigned, uint32_t)", signExtend),
  Hi_32: native("uint32_t(uint64_t)", (value: bigint) => value >> 32n),
  Lo_32: native("uint32_t(uint64_t)", (value: bigint) => value),
  INT64_C: native("int64_t(int64_t)", (value: bigint) => value),
  UINT64_C: native("uint64_t(uint64_t)", (value: bigint) => value),
  ...Object.fromEntries(
    [32, 64].flatMap((width) => [
      [`isMask_${width}`, native(`bool(uint${width}_t)`, isMask)],
      [`isShiftedMask_${width}`, native(`bool(uint${width}_t)`, isShiftedMask)],
      [`isPowerOf2_${width}`, native(`bool(uint${width}_t)`, isPowerOf2)],
      [`Log2_${width}`, native(`unsigned(uint${width}_t)`, (value: bigint) => bitLength(value) - 1)],
    ]),
  ),
  ...Object.fromEntries(
    Object.entries(COUNTS).flatMap(([name, count]) => [
      [name, native("int(APInt)", count)],
      [`APInt::${name}`, native("unsigned(APInt)", count)],
    ]),
  ),
  ...Object.fromEntries(
    Object.entries(ORDERS).flatMap(([name, holds]) => [
      [`APInt::u${name}`, native("bool(APInt, uint64_t)", (a: ApInt, b: bigint) => holds(a.bits, b))],
      [`APInt::s${name}`, native("bool(APInt, int64_t)", (a: ApInt, b: bigint) => holds(signed(a), b))],
    ]),
  ),

  "APInt::getZExtValue": native("uint64_t(APInt)", ({ bits }: ApInt) =>
    isUInt(64n, bits) ? bits : undefinedFor("getZExtValue of over 64 bits"),
  ),
  "APInt::getSExtValue": native("int64_t(APInt)", (value: ApInt) =>
    isInt(64n, signed(value)) ? signed(value) : undefinedFor("getSExtValue of over 64 bits"),
  ),
  "APInt::getBitWidth": native("unsigned(APInt)", ({ width }: ApInt) => width),
  "APInt::getActiveBits": native("unsigned(APInt)", ({ bits }: ApInt) => bitLength(bits)),
  "APInt::logBase2": native("unsigned(APInt)", ({ bits }: ApInt) => bitLength(bits) - 1),
  "APInt::isIntN": native("bool(APInt, unsigned)", ({ bits }: ApInt, width: bigint) => isUInt(width, bits)),
  "APInt::isSignedIntN": native("bool(APInt, unsigned)", (value: ApInt, width: bigint) => isInt(width, signed(value))),
  "APInt::isMask": test(({ bits }) => isMask(bits)),
  "APInt::isShiftedMask": test(({ bits }) => isShiftedMask(bits)),
  "APInt::isPowerOf2": test(({ bits }) => isPowerOf2(bits)),
  "APInt::isZero": test(({ bits }) => bits === 0n),
  "APInt::isOne": test(({ bits }) => bits === 1n),
  "APInt::isAllOnes": test((value) => signed(value) === -1n),
  "APInt::isNegative": test((value) => signed(value) < 0n),
  "APInt::trunc": resize(({ bits }) => bits),
  "APInt::zext": resize(({ bits }) => bits),
  "APInt::sext": resize(signed),

  "APFloat::isExactlyValue": native("bool(APFloat, double)", equals),
  "APFloat::bitcastToAPInt": native("APInt(APFloat)", (x: ApFloat) => ({ width: floatWidth(x), bits: x.bits })),
  "APFloat::isZero": native("bool(APFloat)", (value: ApFloat) => equals(value, 0) || equals(value, -0)),
  "APFloat::isPosZero": native("bool(APFloat)", (value: ApFloat) => equals(value, 0)),
  "APFloat::isNegZero": native("bool(APFloat)", (value: ApFloat) => equals(value, -0)),
  "APFloat::isNegative": native("bool(APFloat)", (value: ApFloat) => decoded(value).negative),
  "APFloat::isNaN": native("bool(APFloat)", (value: ApFloat) => decoded(value).kind === "nan"),
  "APFloat::isInfinity": native("bool(APFloat)", (value: ApFloat) => decoded(value).kind === "infinity"),

  // A constant node, `N`, is represented by its value.
  "APInt::getAPIntValue": native("APInt(APInt)", (value: ApInt) => value),
  "APInt::getValueType": native("int(APInt, unsigned)", ({ width }: ApInt) => width),
  "APFloat::getValueAPF": native("APFloat(APFloat)", (value: ApFloat) => value),
  "APFloat::getValueType": native("int(APFloat, unsigned)", (value: ApFloat) => -floatWidth(value)),
  SDLoc: native("opaque(opaque)", () => undefined),
  getTargetConstant: targetConstant,
  getSignedTargetConstant: targetConstant,
  getConstant: targetConstant,
  getSignedConstant: targetConstant,
};
