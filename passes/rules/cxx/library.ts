// What snippets use of LLVM's support library: MathExtras, APInt, APFloat and constant nodes.
import { bitLength, countOnes, leadingZeros, trailingZeros } from "../../mir/analysis/bits.ts";
import { decodeFloat, FLOAT_LAYOUTS, floatFromNumber } from "../../mir/floats.ts";
import type { ApFloat, ApInt, CxxFunction } from "./hooks.ts";
import { MAX_APINT_WIDTH } from "./limits.ts";
import { CannotEvaluate } from "./values.ts";

/** Wraps a JavaScript function for C++ snippets to call. `signature` is as in C++: `bool(uint64_t, unsigned)`. */
export function cxxFunction(signature: string, run: CxxFunction["run"]): CxxFunction {
  const [returns, ...takes] = signature.split(/[(,)]\s*/).filter((part) => part !== "");
  return { returns, takes, run };
}

/** Ends a native function whose C++ original has no defined result. The rule's condition then counts as unknown. */
export function undefinedInCxx(what: string): never {
  throw new CannotEvaluate(`${what} is undefined`);
}

function checkedWidth(width: bigint): number {
  return width <= MAX_APINT_WIDTH ? Number(width) : undefinedInCxx(`a width of ${width}`);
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

const test = (holds: (value: ApInt) => boolean): CxxFunction => cxxFunction("bool(APInt)", holds);
const resize = (read: (value: ApInt) => bigint): CxxFunction =>
  cxxFunction("APInt(APInt, unsigned)", (value: ApInt, to: bigint) => ({ width: checkedWidth(to), bits: read(value) }));
const decoded = ({ format, bits }: ApFloat): ReturnType<typeof decodeFloat> => decodeFloat(format, bits);
const floatWidth = ({ format }: ApFloat): number => FLOAT_LAYOUTS[format].bits;
const equals = ({ format, bits }: ApFloat, value: number): boolean => floatFromNumber(format, value) === bits;

/** A machine value type is its width here, negated for a floating-point one. */
const targetConstant = cxxFunction("int64_t(uint64_t, opaque, int)", (value: bigint, _: unknown, type: bigint) =>
  type > 0n ? signExtend(type, value) : undefinedInCxx("an integer of floating-point type"),
);

export const LIBRARY: Readonly<Record<string, CxxFunction>> = {
  isInt: cxxFunction("bool(unsigned, int64_t)", isInt),
  isIntN: cxxFunction("bool(unsigned, int64_t)", isInt),
  isUInt: cxxFunction("bool(unsigned, uint64_t)", isUInt),
  isUIntN: cxxFunction("bool(unsigned, uint64_t)", isUInt),
  isShiftedInt: cxxFunction(
    "bool(unsigned, unsigned, int64_t)",
    (width: bigint, shift: bigint, value: bigint) => isInt(width + shift, value) && isAligned(shift, value),
  ),
  isShiftedUInt: cxxFunction(
    "bool(unsigned, unsigned, uint64_t)",
    (width: bigint, shift: bigint, value: bigint) => isUInt(width + shift, value) && isAligned(shift, value),
  ),
  "SignExtend64<>": cxxFunction("int64_t(unsigned, uint64_t)", signExtend),
  SignExtend64: cxxFunction("int64_t(uint64_t, unsigned)", (value: bigint, width: bigint) => signExtend(width, value)),
  "SignExtend32<>": cxxFunction("int32_t(unsigned, uint32_t)", signExtend),
  Hi_32: cxxFunction("uint32_t(uint64_t)", (value: bigint) => value >> 32n),
  Lo_32: cxxFunction("uint32_t(uint64_t)", (value: bigint) => value),
  INT64_C: cxxFunction("int64_t(int64_t)", (value: bigint) => value),
  UINT64_C: cxxFunction("uint64_t(uint64_t)", (value: bigint) => value),
  ...Object.fromEntries(
    [32, 64].flatMap((width) => [
      [`isMask_${width}`, cxxFunction(`bool(uint${width}_t)`, isMask)],
      [`isShiftedMask_${width}`, cxxFunction(`bool(uint${width}_t)`, isShiftedMask)],
      [`isPowerOf2_${width}`, cxxFunction(`bool(uint${width}_t)`, isPowerOf2)],
      [`Log2_${width}`, cxxFunction(`unsigned(uint${width}_t)`, (value: bigint) => bitLength(value) - 1)],
    ]),
  ),
  ...Object.fromEntries(
    Object.entries(COUNTS).flatMap(([name, count]) => [
      [name, cxxFunction("int(APInt)", count)],
      [`APInt::${name}`, cxxFunction("unsigned(APInt)", count)],
    ]),
  ),
  ...Object.fromEntries(
    Object.entries(ORDERS).flatMap(([name, holds]) => [
      [`APInt::u${name}`, cxxFunction("bool(APInt, uint64_t)", (a: ApInt, b: bigint) => holds(a.bits, b))],
      [`APInt::s${name}`, cxxFunction("bool(APInt, int64_t)", (a: ApInt, b: bigint) => holds(signed(a), b))],
    ]),
  ),

  "APInt::getZExtValue": cxxFunction("uint64_t(APInt)", ({ bits }: ApInt) =>
    isUInt(64n, bits) ? bits : undefinedInCxx("getZExtValue of over 64 bits"),
  ),
  "APInt::getSExtValue": cxxFunction("int64_t(APInt)", (value: ApInt) =>
    isInt(64n, signed(value)) ? signed(value) : undefinedInCxx("getSExtValue of over 64 bits"),
  ),
  "APInt::getBitWidth": cxxFunction("unsigned(APInt)", ({ width }: ApInt) => width),
  "APInt::getActiveBits": cxxFunction("unsigned(APInt)", ({ bits }: ApInt) => bitLength(bits)),
  "APInt::logBase2": cxxFunction("unsigned(APInt)", ({ bits }: ApInt) => bitLength(bits) - 1),
  "APInt::isIntN": cxxFunction("bool(APInt, unsigned)", ({ bits }: ApInt, width: bigint) => isUInt(width, bits)),
  "APInt::isSignedIntN": cxxFunction("bool(APInt, unsigned)", (value: ApInt, width: bigint) =>
    isInt(width, signed(value)),
  ),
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

  "APFloat::isExactlyValue": cxxFunction("bool(APFloat, double)", equals),
  "APFloat::bitcastToAPInt": cxxFunction("APInt(APFloat)", (x: ApFloat) => ({ width: floatWidth(x), bits: x.bits })),
  "APFloat::isZero": cxxFunction("bool(APFloat)", (value: ApFloat) => equals(value, 0) || equals(value, -0)),
  "APFloat::isPosZero": cxxFunction("bool(APFloat)", (value: ApFloat) => equals(value, 0)),
  "APFloat::isNegZero": cxxFunction("bool(APFloat)", (value: ApFloat) => equals(value, -0)),
  "APFloat::isNegative": cxxFunction("bool(APFloat)", (value: ApFloat) => decoded(value).negative),
  "APFloat::isNaN": cxxFunction("bool(APFloat)", (value: ApFloat) => decoded(value).kind === "nan"),
  "APFloat::isInfinity": cxxFunction("bool(APFloat)", (value: ApFloat) => decoded(value).kind === "infinity"),

  // A constant node, `N`, is represented by its value.
  "APInt::getAPIntValue": cxxFunction("APInt(APInt)", (value: ApInt) => value),
  "APInt::getValueType": cxxFunction("int(APInt, unsigned)", ({ width }: ApInt) => width),
  "APFloat::getValueAPF": cxxFunction("APFloat(APFloat)", (value: ApFloat) => value),
  "APFloat::getValueType": cxxFunction("int(APFloat, unsigned)", (value: ApFloat) => -floatWidth(value)),
  SDLoc: cxxFunction("opaque(opaque)", () => undefined),
  getTargetConstant: targetConstant,
  getSignedTargetConstant: targetConstant,
  getConstant: targetConstant,
  getSignedConstant: targetConstant,
};
