// Extensions and truncations of other artifacts, of constants and of undefined values.
import { lowBits } from "../../mir/analysis/bits.ts";
import { unsignedValue } from "../../mir/analysis/constants.ts";
import { definitionThroughCopies, sourcesOf } from "../../mir/analysis/definitions.ts";
import { maximum } from "../../mir/analysis/known-bits.ts";
import { signBitCount } from "../../mir/analysis/sign-bits.ts";
import { knownBitsOf, type TrackingOptions } from "../../mir/analysis/value-tracker.ts";
import type { Extension } from "../../mir/build/builder.ts";
import { Flag } from "../../mir/flags.ts";
import type { Instruction } from "../../mir/instruction.ts";
import type { Register } from "../../mir/registers.ts";
import type { Type } from "../../target/types.ts";
import type { Legalization, LegalizeResult } from "../hooks.ts";
import type { ArtifactCombiner } from "./artifact-combiner.ts";
import { ValueFinder } from "./value-finder.ts";

export function combineExtension(combiner: ArtifactCombiner, extension: Instruction): LegalizeResult {
  const { fn, build } = combiner.cx;
  const outer = extension.opcode;
  const result = extension.register(0);
  const inner = definitionThroughCopies(fn, extension.register(1));
  switch (inner?.opcode) {
    case "G_TRUNC":
      if (outer === "G_ANYEXT") return resizeOriginal(combiner, result, inner.register(1));
      if (outer === "G_SEXT") return signExtendInPlace(combiner, result, inner);
      return maskInPlace(combiner, result, inner, "G_ANYEXT");
    case "G_SEXT":
      if (outer === "G_ZEXT") return maskInPlace(combiner, result, inner, "G_SEXT");
      break;
    case "G_ZEXT":
      if (outer !== "G_ZEXT") break;
      extension.setRegister(1, inner.register(1));
      // `nneg` now speaks of the narrower value.
      extension.setFlags(extension.flags & (inner.flags | ~Flag.NonNegative));
      combiner.redefined(result);
      return "kept";
    case "G_ANYEXT":
      if (outer !== "G_ANYEXT") return "unable";
      break;
    case "G_IMPLICIT_DEF":
      return extendUndefined(combiner, extension);
    case "G_CONSTANT":
      return castConstant(combiner, extension, inner);
    default:
      return "unable";
  }
  // The inner extension can go all the way.
  return combiner.redefined(build.value(inner.opcode, result, [inner.register(1)]));
}

function trackingOf({ machine, target }: Legalization): TrackingOptions {
  return { optLevel: machine.optLevel, booleans: target.booleans };
}

function canBuildConstant({ rules }: Legalization, type: Type): boolean {
  if (rules.isUnsupported("G_CONSTANT", type.element)) return false;
  return type.kind !== "vector" || !rules.isUnsupported("G_BUILD_VECTOR", type, type.element);
}

function asType({ build, typeOf }: Legalization, value: Register, type: Type, extension: Extension): Register {
  return typeOf(value) === type ? value : build.resize(extension, type, value);
}

function resizeOriginal(combiner: ArtifactCombiner, result: Register, original: Register): LegalizeResult {
  const { build, typeOf } = combiner.cx;
  if (typeOf(original) === typeOf(result)) combiner.replaceOrCopy(result, original);
  else build.resize("G_ANYEXT", result, original);
  return combiner.redefined(result);
}

function signExtendInPlace(combiner: ArtifactCombiner, result: Register, truncation: Instruction): LegalizeResult {
  const { cx } = combiner;
  const type = cx.typeOf(result);
  if (cx.rules.isUnsupported("G_SEXT_INREG", type)) return "unable";
  const { bits } = cx.typeOf(truncation.register(0)).element;
  const value = asType(cx, truncation.register(1), type, "G_ANYEXT");
  if (signBitCount(cx.fn, value, trackingOf(cx)) > type.element.bits - bits) combiner.replaceOrCopy(result, value);
  else cx.build.sextInReg(result, value, bits);
  return "replaced";
}

function maskInPlace(
  combiner: ArtifactCombiner,
  result: Register,
  inner: Instruction,
  extension: Extension,
): LegalizeResult {
  const { cx } = combiner;
  const type = cx.typeOf(result);
  if (cx.rules.isUnsupported("G_AND", type) || !canBuildConstant(cx, type)) return "unable";
  const { bits } = cx.typeOf(inner.register(0)).element;
  const value = asType(cx, inner.register(1), type, extension);
  if (maximum(knownBitsOf(cx.fn, value, trackingOf(cx))) <= lowBits(bits)) combiner.replaceOrCopy(result, value);
  else cx.build.zextInReg(result, value, bits);
  return "replaced";
}

function extendUndefined(combiner: ArtifactCombiner, extension: Instruction): LegalizeResult {
  const { cx } = combiner;
  const result = extension.register(0);
  const type = cx.typeOf(result);
  // The new bits of the other extensions are tied to the old ones, so their result is not wholly undefined.
  const staysUndefined = extension.opcode === "G_ANYEXT";
  if (staysUndefined ? !cx.rules.isLegal("G_IMPLICIT_DEF", type) : !canBuildConstant(cx, type)) return "unable";
  combiner.replaceOrCopy(result, staysUndefined ? cx.build.undef(type) : cx.build.constant(type, 0));
  return combiner.redefined(result);
}

function castConstant(combiner: ArtifactCombiner, cast: Instruction, constant: Instruction): LegalizeResult {
  const { build, rules, typeOf } = combiner.cx;
  const result = cast.register(0);
  if (!rules.isLegal("G_CONSTANT", typeOf(result))) return "unable";
  const literal = constant.operand(1, "integer");
  return combiner.redefined(build.constant(result, cast.opcode === "G_ZEXT" ? unsignedValue(literal) : literal.value));
}

export function combineTruncation(combiner: ArtifactCombiner, truncation: Instruction): LegalizeResult {
  const outcome = truncateInput(combiner, truncation);
  // Its users may be able to fold it, even so.
  if (outcome === "unable") combiner.redefined(truncation.register(0));
  return outcome;
}

function truncateInput(combiner: ArtifactCombiner, truncation: Instruction): LegalizeResult {
  const { cx } = combiner;
  const result = truncation.register(0);
  const inner = definitionThroughCopies(cx.fn, truncation.register(1));
  if (inner?.opcode === "G_CONSTANT") return castConstant(combiner, truncation, inner);
  if (inner?.opcode === "G_MERGE_VALUES") return truncateMerge(combiner, result, sourcesOf(inner));
  if (inner?.opcode === "G_TRUNC") return combiner.redefined(cx.build.trunc(result, inner.register(1)));
  const value = new ValueFinder(cx).earlierCopyOf(result);
  if (value === undefined) return "unable";
  combiner.replaceOrCopy(result, value);
  return combiner.redefined(result);
}

function truncateMerge(combiner: ArtifactCombiner, result: Register, parts: readonly Register[]): LegalizeResult {
  const { build, rules, typeOf } = combiner.cx;
  const [type, part] = [typeOf(result), typeOf(parts[0])];
  if (type.kind !== "scalar" || part.kind !== "scalar") return "unable";
  if (type === part) {
    combiner.replaceOrCopy(result, parts[0]);
    return "replaced";
  }
  if (type.bits < part.bits) {
    return rules.isUnsupported("G_TRUNC", type, part) ? "unable" : combiner.redefined(build.trunc(result, parts[0]));
  }
  if (type.bits % part.bits !== 0 || rules.isUnsupported("G_MERGE_VALUES", type, part)) return "unable";
  return combiner.redefined(build.merge(result, parts.slice(0, type.bits / part.bits)));
}
