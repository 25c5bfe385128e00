// Conversions between floating-point formats.
import type { Builder } from "../../mir/build/builder.ts";
import type { IntPredicate } from "../../mir/operands.ts";
import type { Register } from "../../mir/registers.ts";
import type { Opcode } from "../../target/opcode-names.ts";
import { s1, s16, s32, s64 } from "../../target/types.ts";
import { converting } from "../convert.ts";
import { byTypeIndex, type Family, family, replacing } from "../family.ts";

const REBIAS = 15 - 1023;
const HALF = { sign: 0x8000, infinity: 0x7c00, quiet: 0x200, largestExponent: 30 };
/** The significand is worked on with a round bit and a sticky bit below its ten. */
const WORKING_BITS = 12;

/** The bits of the nearest half. Going by way of a single would round twice. */
function doubleToHalf(build: Builder, value: Register): Register {
  const word = (constant: number): Register => build.constant(s32, constant);
  const apply = (opcode: Opcode, left: Register, right: number): Register =>
    build.value(opcode, s32, [left, word(right)]);
  const test = (predicate: IntPredicate, left: Register, right: number): Register =>
    build.icmp(predicate, s1, left, word(right));
  const orBit = (bits: Register, bit: Register): Register => build.or(s32, bits, build.zext(s32, bit));

  const [low, high] = build.unmerge(s32, value);
  const exponent = apply("G_ADD", apply("G_AND", apply("G_LSHR", high, 20), 0x7ff), REBIAS);
  const kept = apply("G_AND", apply("G_LSHR", high, 8), 0xffe);
  const fraction = orBit(kept, test("ne", build.or(s32, apply("G_AND", high, 0x1ff), low), 0));

  const quiet = word(HALF.quiet);
  const notFinite = apply("G_OR", build.select(s32, test("ne", fraction, 0), quiet, word(0)), HALF.infinity);
  const normal = build.or(s32, fraction, apply("G_SHL", exponent, WORKING_BITS));

  const distance = apply("G_SMIN", apply("G_SMAX", build.sub(s32, word(1), exponent), 0), WORKING_BITS + 1);
  const significand = apply("G_OR", fraction, 2 ** WORKING_BITS);
  const shifted = build.lshr(s32, significand, distance);
  const subnormal = orBit(shifted, build.icmp("ne", s1, build.shl(s32, shifted, distance), significand));

  const unrounded = build.select(s32, test("slt", exponent, 1), subnormal, normal);
  const tail = apply("G_AND", unrounded, 0b111);
  const truncated = apply("G_LSHR", unrounded, 2);
  const roundsUp = orBit(build.zext(s32, test("eq", tail, 0b011)), test("sgt", tail, 0b101));
  const rounded = build.add(s32, truncated, roundsUp);

  const infinity = word(HALF.infinity);
  const finite = build.select(s32, test("sgt", exponent, HALF.largestExponent), infinity, rounded);
  const magnitude = build.select(s32, test("eq", exponent, 0x7ff + REBIAS), notFinite, finite);
  return build.or(s32, apply("G_AND", apply("G_LSHR", high, 16), HALF.sign), magnitude);
}

const lowerTruncation = replacing(({ fn, build, typeOf }, [result, value], { instruction }) => {
  const { opcode, flags } = instruction;
  if (typeOf(result) !== s16 || typeOf(value) !== s64) return "unable";
  const mayRoundTwice = fn.attributes.get("unsafe-fp-math") === "true";
  if (mayRoundTwice) build.value(opcode, result, [build.value(opcode, s32, [value], flags)], flags);
  else build.trunc(result, doubleToHalf(build, value));
});

export const PRECISION: Family = family({
  narrowScalar: { G_FPEXT: byTypeIndex(converting("G_FPEXT")) },
  lower: { G_FPTRUNC: lowerTruncation },
});
