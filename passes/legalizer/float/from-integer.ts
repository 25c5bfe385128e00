// Conversions from integers.
import type { Builder } from "../../mir/build/builder.ts";
import { floatFromNumber } from "../../mir/floats.ts";
import type { Register } from "../../mir/registers.ts";
import { s1, s32, s64, withElement } from "../../target/types.ts";
import { converting } from "../convert.ts";
import { byTypeIndex, type Family, family, replacing } from "../family.ts";

/** A value with its top bit set is halved, keeping the lost bit for the rounding, and doubled as a float. */
function unsignedToSingle(build: Builder, result: Register, value: Register): void {
  const [one, zero] = [build.constant(s64, 1), build.constant(s64, 0)];
  const direct = build.value("G_SITOFP", s32, [value]);
  const half = build.value("G_SITOFP", s32, [build.or(s64, build.lshr(s64, value, one), build.and(s64, value, one))]);
  const doubled = build.value("G_FADD", s32, [half, half]);
  build.select(result, build.icmp("slt", s1, value, zero), doubled, direct);
}

/** Each half becomes the fraction of a power of two, exactly. Taking both powers away leaves one rounding. */
function unsignedToDouble(build: Builder, result: Register, value: Register): void {
  const [lowPower, highPower] = [2 ** 52, 2 ** 84].map((power) =>
    build.constant(s64, floatFromNumber("double", power)),
  );
  const bothPowers = build.floatConstant(s64, 2 ** 52 + 2 ** 84);
  const halfWidth = build.constant(s64, 32);
  const low = build.or(s64, lowPower, build.zext(s64, build.trunc(s32, value)));
  const high = build.or(s64, highPower, build.lshr(s64, value, halfWidth));
  build.value("G_FADD", result, [build.value("G_FSUB", s64, [high, bothPowers]), low]);
}

function signedToSingle(build: Builder, result: Register, value: Register): void {
  const sign = build.ashr(s64, value, build.constant(s64, 63));
  const magnitude = build.value("G_UITOFP", s32, [build.xor(s64, build.add(s64, value, sign), sign)]);
  const negated = build.value("G_FNEG", s32, [magnitude]);
  build.select(result, build.icmp("ne", s1, sign, build.constant(s64, 0)), negated, magnitude);
}

const lower = replacing(({ build, typeOf }, [result, value], { instruction }) => {
  const [to, from] = [typeOf(result), typeOf(value)];
  const isSigned = instruction.opcode === "G_SITOFP";
  if (from === s1) {
    build.select(result, value, build.floatConstant(to, isSigned ? -1 : 1), build.floatConstant(to, 0));
  } else if (from.element === s64 && to.element.bits === 16) {
    // Every integer within a half's range is exact in both wider formats.
    const double = build.value(instruction.opcode, from, [value]);
    build.value("G_FPTRUNC", result, [build.value("G_FPTRUNC", withElement(from, s32), [double])]);
  } else if (from === s64 && to === s32) {
    (isSigned ? signedToSingle : unsignedToSingle)(build, result, value);
  } else if (from === s64 && to === s64 && !isSigned) {
    unsignedToDouble(build, result, value);
  } else {
    return "unable";
  }
});

export const FROM_INTEGER: Family = family({
  widenScalar: {
    G_SITOFP: byTypeIndex(converting("G_FPTRUNC"), converting(null, "G_SEXT")),
    G_UITOFP: byTypeIndex(converting("G_FPTRUNC"), converting(null, "G_ZEXT")),
  },
  lower: { "G_SITOFP G_UITOFP": lower },
});
