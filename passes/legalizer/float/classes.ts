// G_IS_FPCLASS, as comparisons of the value's bits.
import { lowBits, signBit } from "../../mir/analysis/bits.ts";
import type { Builder } from "../../mir/build/builder.ts";
import { FLOAT_LAYOUTS, type FloatLayout, floatFormatOfWidth } from "../../mir/floats.ts";
import type { IntPredicate } from "../../mir/operands.ts";
import type { Register } from "../../mir/registers.ts";
import type { Type } from "../../target/types.ts";
import { converting } from "../convert.ts";
import { byTypeIndex, type Family, family, replacing } from "../family.ts";

// Bits of the mask. The classes of numbers lie in order of value.
const SIGNALLING = 0b00000000_01;
const QUIET = 0b00000000_10;
const NEGATIVE = 0b00001111_00;
const POSITIVE = 0b11110000_00;
const INFINITE = 0b10000001_00;
const NORMAL = 0b01000010_00;
const SUBNORMAL = 0b00100100_00;
const ZERO = 0b00011000_00;
const NAN = SIGNALLING | QUIET;
const FINITE = NORMAL | SUBNORMAL | ZERO;
const EVERY_CLASS = NAN | NEGATIVE | POSITIVE;

/** A set of classes, and how to test for it. */
type ClassTest = readonly [classes: number, test: () => Register];

/** Wide sets come first, so that they spare the tests of their members. */
function classTests(build: Builder, boolean: Type, bits: Register, layout: FloatLayout): ClassTest[] {
  const type = build.typeOf(bits);
  const constant = (value: bigint): Register => build.constant(type, value);
  const leastNormal = 1n << BigInt(layout.fractionBits);
  const infinityBits = lowBits(layout.exponentBits) * leastNormal;
  const [sign, allButSign, infinity, zero] = [signBit(layout.bits), ~signBit(layout.bits), infinityBits, 0n].map(
    constant,
  );
  const magnitude = build.and(type, bits, allButSign);

  const is = (value: Register, predicate: IntPredicate, bound: Register): Register =>
    build.icmp(predicate, boolean, value, bound);
  const isNegative = is(bits, "ne", magnitude);
  const both = (left: Register, right: Register): Register => build.and(boolean, left, right);
  const within = (value: Register, start: bigint, end: bigint): Register =>
    is(build.sub(type, value, constant(start)), "ult", constant(end - start));
  const isNormal = (): Register => within(magnitude, leastNormal, infinityBits);
  const leastQuiet = (): Register => constant(infinityBits | (leastNormal >> 1n));
  const isSignalling = (quiet: Register): Register => both(is(magnitude, "ugt", infinity), is(magnitude, "ult", quiet));

  return [
    [FINITE, () => is(magnitude, "ult", infinity)],
    [FINITE & POSITIVE, () => is(bits, "ult", infinity)],
    [FINITE & NEGATIVE, () => both(is(magnitude, "ult", infinity), isNegative)],
    [ZERO | SUBNORMAL, () => is(build.and(type, bits, infinity), "eq", zero)],
    [ZERO, () => is(magnitude, "eq", zero)],
    [ZERO & POSITIVE, () => is(bits, "eq", zero)],
    [ZERO & NEGATIVE, () => is(bits, "eq", sign)],
    [SUBNORMAL, () => within(magnitude, 1n, leastNormal)],
    [SUBNORMAL & POSITIVE, () => within(bits, 1n, leastNormal)],
    [SUBNORMAL & NEGATIVE, () => both(within(magnitude, 1n, leastNormal), isNegative)],
    [INFINITE, () => is(magnitude, "eq", infinity)],
    [INFINITE & POSITIVE, () => is(bits, "eq", infinity)],
    [INFINITE & NEGATIVE, () => is(bits, "eq", constant(infinityBits | signBit(layout.bits)))],
    [NAN, () => is(magnitude, "ugt", infinity)],
    [QUIET, () => is(magnitude, "uge", leastQuiet())],
    [SIGNALLING, () => isSignalling(leastQuiet())],
    [NORMAL, isNormal],
    [NORMAL & POSITIVE, () => both(isNormal(), build.not(boolean, isNegative))],
    [NORMAL & NEGATIVE, () => both(isNormal(), isNegative)],
  ];
}

const lower = replacing(({ build, typeOf }, [result, value], { instruction }) => {
  const boolean = typeOf(result);
  let wanted = Number(instruction.operand(2, "immediate").value) & EVERY_CLASS;
  if (wanted === 0 || wanted === EVERY_CLASS) {
    build.constant(result, wanted === 0 ? 0 : 1);
    return;
  }
  const format = floatFormatOfWidth(typeOf(value).element.bits);
  if (!format || format === "x86_fp80") return "unable";
  const tests = classTests(build, boolean, build.copy(typeOf(value), value), FLOAT_LAYOUTS[format]);
  let found = build.constant(boolean, 0);
  for (const [classes, test] of tests) {
    // As in LLVM, finite numbers of one sign are tested at once only if none of the other sign is wanted.
    const group = classes & NORMAL && classes & ZERO ? FINITE : classes;
    if ((wanted & group) !== classes) continue;
    found = build.or(boolean, found, test());
    wanted &= ~classes;
  }
  build.copy(result, found);
});

export const FLOAT_CLASSES: Family = family({
  // The source stays: a subnormal number is normal in a wider format.
  widenScalar: { G_IS_FPCLASS: byTypeIndex(converting("G_TRUNC")) },
  lower: { G_IS_FPCLASS: lower },
});
