// Operations on the sign bit alone, done with integers.
import { signBit } from "../../mir/analysis/bits.ts";
import type { Builder } from "../../mir/build/builder.ts";
import { Flag } from "../../mir/flags.ts";
import type { Register } from "../../mir/registers.ts";
import type { Type } from "../../target/types.ts";
import { type Family, family, replacing } from "../family.ts";

const signMask = (build: Builder, type: Type): Register => build.constant(type, signBit(type.element.bits));
const magnitudeMask = (build: Builder, type: Type): Register => build.constant(type, ~signBit(type.element.bits));

const lowerNegation = replacing(({ build, typeOf }, [result, value]) => {
  build.xor(result, value, signMask(build, typeOf(result)));
});

const lowerAbsolute = replacing(({ build, typeOf }, [result, value]) => {
  build.and(result, value, magnitudeMask(build, typeOf(result)));
});

/** A value of `type` with the same top bit. */
function alignedAtTop(build: Builder, value: Register, type: Type): Register {
  const from = build.typeOf(value);
  const growth = type.element.bits - from.element.bits;
  if (growth === 0) return value;
  if (growth < 0) return build.trunc(type, build.lshr(from, value, build.constant(from, -growth)));
  const distance = build.constant(type, growth);
  return build.shl(type, build.zext(type, value), distance);
}

const lowerCopySign = replacing(({ build, typeOf }, [result, value, donor], { instruction }) => {
  const type = typeOf(result);
  const mask = signMask(build, type);
  const magnitude = build.and(type, value, magnitudeMask(build, type));
  const sign = build.and(type, alignedAtTop(build, donor, type), mask);
  build.value("G_OR", result, [magnitude, sign], instruction.flags | Flag.Disjoint);
});

export const SIGNS: Family = family({
  lower: { G_FNEG: lowerNegation, G_FABS: lowerAbsolute, G_FCOPYSIGN: lowerCopySign },
});
