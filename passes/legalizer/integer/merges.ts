// Merges and unmerges that the artifact combiner could not cancel.
import { greatestCommonDivisor, leastCommonMultiple } from "../../mir/analysis/bits.ts";
import { resultsOf, sourcesOf } from "../../mir/analysis/definitions.ts";
import type { Builder } from "../../mir/build/builder.ts";
import type { Register } from "../../mir/registers.ts";
import { scalar, type Type, withElementBits } from "../../target/types.ts";
import { byTypeIndex, type Family, family, type Handler, replacing } from "../family.ts";
import type { Legalization, Rewrite } from "../hooks.ts";
import { mergeAndTruncate, piecesOf, regroup } from "../parts.ts";

/** A pointer into such a space has no integer value. */
export function isOpaque({ fn }: Legalization, type: Type): boolean {
  return type.element.kind === "pointer" && fn.dataLayout.isNonIntegral(type.addressSpace);
}

/** The value's bits, as one scalar. */
export function asScalar(build: Builder, value: Register): Register {
  const type = build.typeOf(value);
  if (type.kind === "scalar") return value;
  const holdsPointers = type.kind === "vector" && type.element.kind === "pointer";
  const integers = holdsPointers ? build.cast(withElementBits(type, type.element.bits), value) : value;
  return build.cast(scalar(type.bits), integers);
}

/** Shifts each part to its place in a scalar no narrower than the result. */
function pack(build: Builder, result: Register, parts: readonly Register[], type: Type): void {
  const resultType = build.typeOf(result);
  let packed = build.zext(type, parts[0]);
  for (let index = 1; index < parts.length; index++) {
    const part = build.zext(type, parts[index]);
    const next = index === parts.length - 1 && type === resultType ? result : build.fresh(type);
    packed = build.or(next, packed, build.shl(type, part, build.constant(type, index * build.typeOf(parts[0]).bits)));
  }
  if (type === resultType) return;
  if (resultType.kind === "pointer") build.value("G_INTTOPTR", result, [packed]);
  else build.trunc(result, packed);
}

function unpack(build: Builder, results: readonly Register[], packed: Register): void {
  const type = build.typeOf(packed);
  for (const [index, result] of results.entries()) {
    const { kind, bits } = build.typeOf(result);
    const shifted = index === 0 ? packed : build.lshr(type, packed, build.constant(type, index * bits));
    if (kind === "scalar") build.trunc(result, shifted);
    else build.cast(result, build.trunc(scalar(bits), shifted));
  }
}

const widenMergedParts = replacing(({ build, typeOf }, [result, ...parts], { type }) => {
  const whole = typeOf(result);
  if (whole.kind === "vector") return "unable";
  if (type.bits >= whole.bits) {
    pack(build, result, parts, type);
    return;
  }
  const piece = scalar(greatestCommonDivisor(typeOf(parts[0]).bits, type.bits));
  const pieces = parts.flatMap((part) => piecesOf(build, part, piece));
  const count = Math.ceil(whole.bits / type.bits);
  const padding = new Array<Register>((count * type.bits) / piece.bits - pieces.length).fill(build.undef(piece));
  mergeAndTruncate(build, result, regroup(build, pieces.concat(padding), new Array<Type>(count).fill(type)));
});

const widenUnmergedParts: Handler = (cx, instruction, { type }) => {
  const { build, typeOf } = cx;
  const results = resultsOf(instruction);
  const [source] = sourcesOf(instruction);
  const [part, whole] = [typeOf(results[0]), typeOf(source)];
  if (whole.kind === "vector" || part.kind !== "scalar" || isOpaque(cx, whole)) return "unable";
  if (type.bits >= whole.bits) {
    const packed = asScalar(build, source);
    unpack(build, results, type.bits > whole.bits ? build.anyext(type, packed) : packed);
    return "replaced";
  }

  const paddedBits = leastCommonMultiple(whole.bits, type.bits);
  if (paddedBits > whole.bits && whole.kind === "pointer") return "unable";
  const wideParts = build.unmerge(type, paddedBits > whole.bits ? build.anyext(scalar(paddedBits), source) : source);
  if (type.bits % part.bits !== 0) {
    const piece = scalar(greatestCommonDivisor(type.bits, part.bits));
    const pieces = wideParts.flatMap((wide) => piecesOf(build, wide, piece));
    regroup(build, pieces, results);
    return "replaced";
  }
  const perWide = type.bits / part.bits;
  for (const [index, wide] of wideParts.entries()) {
    const own = Array.from({ length: perWide }, (_, at) => results[index * perWide + at] ?? part);
    build.emit("G_UNMERGE_VALUES", own, [wide]);
  }
  return "replaced";
};

const lowerMerge = replacing((cx, [result, ...parts]) => {
  if (isOpaque(cx, cx.typeOf(result))) return "unable";
  pack(cx.build, result, parts, scalar(cx.typeOf(result).bits));
});

const lowerUnmerge: Rewrite = (cx, instruction) => {
  const results = resultsOf(instruction);
  const [source] = sourcesOf(instruction);
  if (cx.typeOf(results[0]).element.kind === "pointer" || isOpaque(cx, cx.typeOf(source))) return "unable";
  unpack(cx.build, results, asScalar(cx.build, source));
  return "replaced";
};

export const MERGES: Family = family({
  widenScalar: {
    G_MERGE_VALUES: byTypeIndex(null, widenMergedParts),
    G_UNMERGE_VALUES: byTypeIndex(widenUnmergedParts),
  },
  lower: { G_MERGE_VALUES: lowerMerge, G_UNMERGE_VALUES: lowerUnmerge },
});
