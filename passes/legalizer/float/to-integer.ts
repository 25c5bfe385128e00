// Conversions to integers, plain and saturating.
import { bitLength, highBits, lowBits, signBit } from "../../mir/analysis/bits.ts";
import { Flag } from "../../mir/flags.ts";
import { encodeFloat, FLOAT_LAYOUTS, type FloatFormat, floatFormatOfWidth } from "../../mir/floats.ts";
import type { FloatOperand } from "../../mir/operands.ts";
import type { Register } from "../../mir/registers.ts";
import type { Opcode } from "../../target/opcode-names.ts";
import { hasTrait } from "../../target/opcodes.ts";
import { s1, s16, s32, s64, withElementBits } from "../../target/types.ts";
import { converting, convertResult } from "../convert.ts";
import { byTypeIndex, type Family, family, type Handler, replacing } from "../family.ts";

function rangeOf(opcode: Opcode, bits: number): [least: bigint, greatest: bigint] {
  return hasTrait(opcode, "signed") ? [-signBit(bits), signBit(bits) - 1n] : [0n, lowBits(bits)];
}

/** The nearest float that is no further from zero. */
function towardZero(format: FloatFormat, value: bigint): { literal: FloatOperand; isExact: boolean } {
  const { exponentBits, fractionBits } = FLOAT_LAYOUTS[format];
  const magnitude = value < 0n ? -value : value;
  const inRange = bitLength(magnitude) > 2 ** (exponentBits - 1) ? lowBits(2 ** (exponentBits - 1)) : magnitude;
  const length = bitLength(inRange);
  const significand = inRange & highBits(length, Math.min(length, fractionBits + 1));
  const pattern = encodeFloat(format, { kind: "finite", negative: value < 0n, significand, exponent: 0 });
  return { literal: { kind: "float", format, pattern }, isExact: significand === magnitude };
}

/** A value too large for a signed conversion loses its top bit first, and gets it back as an integer. */
const lowerUnsigned = replacing(({ build, typeOf }, [result, value]) => {
  const [to, from] = [typeOf(result), typeOf(value)];
  if (![to, from].every((type) => type === s32 || type === s64)) return "unable";
  const direct = build.value("G_FPTOSI", to, [value]);
  const topBit = build.floatConstant(from, 2 ** (to.bits - 1));
  const rest = build.value("G_FPTOSI", to, [build.value("G_FSUB", from, [value, topBit])]);
  const restored = build.xor(to, rest, build.constant(to, signBit(to.bits)));
  build.select(result, build.fcmp("ult", s1, value, topBit), direct, restored);
});

/** From a single to 64 bits, by shifting the significand into place. */
const lowerSigned = replacing(({ build, typeOf }, [result, value]) => {
  const [to, from] = [typeOf(result), typeOf(value)];
  if (from.element !== s32 || to.element !== s64) return "unable";
  const { exponentBits, fractionBits } = FLOAT_LAYOUTS.float;
  const boolean = withElementBits(from, 1);
  const word = (constant: bigint | number): Register => build.constant(from, constant);

  const exponentMask = word(lowBits(exponentBits) << BigInt(fractionBits));
  const point = word(fractionBits);
  const biased = build.lshr(from, build.and(from, value, exponentMask), point);
  const sign = build.sext(to, build.ashr(from, build.and(from, value, word(signBit(32))), word(31)));
  const fraction = build.and(from, value, word(lowBits(fractionBits)));
  const significand = build.zext(to, build.or(from, fraction, word(2 ** fractionBits)));

  const exponent = build.sub(from, biased, word(lowBits(exponentBits - 1)));
  const [up, down] = [build.sub(from, exponent, point), build.sub(from, point, exponent)];
  const [raised, lowered] = [build.shl(to, significand, up), build.lshr(to, significand, down)];
  const magnitude = build.select(to, build.icmp("sgt", boolean, exponent, point), raised, lowered);
  const signed = build.sub(to, build.xor(to, magnitude, sign), sign);
  build.select(result, build.icmp("slt", boolean, exponent, word(0)), build.constant(to, 0), signed);
});

/** The float is clamped if it can hold both bounds exactly, and otherwise the integer is. A NaN goes to the lower bound. */
const lowerSaturating = replacing(({ build, typeOf }, [result, value], { instruction }) => {
  const [to, from] = [typeOf(result), typeOf(value)];
  const format = floatFormatOfWidth(from.element.bits);
  if (!format) return "unable";
  const boolean = withElementBits(from, 1);
  const conversion = hasTrait(instruction.opcode, "signed") ? "G_FPTOSI" : "G_FPTOUI";
  const [least, greatest] = rangeOf(conversion, to.element.bits);
  const [low, high] = [towardZero(format, least), towardZero(format, greatest)];
  const target = least === 0n ? result : to;

  let clamped: Register;
  if (low.isExact && high.isExact) {
    const floor = build.floatConstant(from, low.literal);
    const raised = build.select(from, build.fcmp("ogt", boolean, value, floor), value, floor);
    const ceiling = build.floatConstant(from, high.literal);
    const isBelow = build.fcmp("olt", boolean, raised, ceiling, Flag.NoNaNs);
    clamped = build.value(conversion, target, [build.select(from, isBelow, raised, ceiling, Flag.NoNaNs)]);
  } else {
    const converted = build.value(conversion, to, [value]);
    const isBelow = build.fcmp("ult", boolean, value, build.floatConstant(from, low.literal));
    const raised = build.select(to, isBelow, build.constant(to, least), converted);
    const isAbove = build.fcmp("ogt", boolean, value, build.floatConstant(from, high.literal));
    clamped = build.select(target, isAbove, build.constant(to, greatest), raised);
  }
  if (clamped !== result)
    build.select(result, build.fcmp("uno", boolean, value, value), build.constant(to, 0), clamped);
});

const widenSaturated: Handler = ({ build, typeOf }, instruction, { type }) => {
  const result = instruction.register(0);
  const [least, greatest] = rangeOf(instruction.opcode, typeOf(result).element.bits);
  const wide = build.fresh(type);
  instruction.setRegister(0, wide);
  const ceiling = build.after(instruction).constant(type, greatest);
  if (least === 0n) {
    build.trunc(result, build.value("G_UMIN", type, [wide, ceiling]));
  } else {
    const floor = build.constant(type, least);
    build.trunc(result, build.value("G_SMAX", type, [build.value("G_SMIN", type, [wide, ceiling]), floor]));
  }
  return "kept";
};

/** A finite half is less than 2^16. */
const narrowResult: Handler = (cx, instruction, { type }) => {
  const isSigned = instruction.opcode === "G_FPTOSI";
  if (cx.typeOf(instruction.register(1)).element !== s16 || type.element.bits < (isSigned ? 17 : 16)) return "unable";
  convertResult(cx, instruction, 0, type, isSigned ? "G_SEXT" : "G_ZEXT");
  return "kept";
};

const widenSource = converting(null, "G_FPEXT");

export const TO_INTEGER: Family = family({
  widenScalar: {
    "G_FPTOSI G_FPTOUI G_INTRINSIC_LRINT G_INTRINSIC_LLRINT": byTypeIndex(converting("G_TRUNC"), widenSource),
    "G_FPTOSI_SAT G_FPTOUI_SAT": byTypeIndex(widenSaturated, widenSource),
  },
  narrowScalar: { "G_FPTOSI G_FPTOUI": byTypeIndex(narrowResult) },
  lower: { G_FPTOUI: lowerUnsigned, G_FPTOSI: lowerSigned, "G_FPTOSI_SAT G_FPTOUI_SAT": lowerSaturating },
});
