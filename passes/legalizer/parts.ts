// Cutting values into parts, and putting parts together.
import { greatestCommonDivisor, leastCommonMultiple } from "../mir/analysis/bits.ts";
import type { Builder, Destination, Extension } from "../mir/build/builder.ts";
import type { Register } from "../mir/registers.ts";
import { s64, scalar, type Type, withCount } from "../target/types.ts";

/** The types that `whole` falls into: as many of `part` as fit, then what is left. */
export function partTypes(whole: Type, part: Type): Type[] {
  const types = new Array<Type>(Math.floor(whole.bits / part.bits)).fill(part);
  const left = whole.bits % part.bits;
  if (left > 0) types.push(part.kind === "vector" ? withCount(whole, left / whole.element.bits) : scalar(left));
  return types;
}

/** An unmerge into new registers, which is never shared with an equal one. */
export function splitEvenly(build: Builder, source: Register, part: Type): Register[] {
  const count = Math.floor(build.typeOf(source).bits / part.bits);
  const parts: Register[] = [];
  while (parts.length < count) parts.push(build.fresh(part));
  return build.unmerge(parts, source);
}

/** Lowest first, with the types of `partTypes`. */
export function split(build: Builder, source: Register, part: Type): Register[] {
  const whole = build.typeOf(source);
  const types = partTypes(whole, part);
  const last = types[types.length - 1];
  if (last === part) return splitEvenly(build, source, part);
  if (part.kind !== "vector") return types.map((type, index) => build.extract(type, source, index * part.bits));
  return regroup(build, splitEvenly(build, source, part.count % last.count === 0 ? last : whole.element), types);
}

/** Merges equal pieces, in order, into values of the given types. */
export function regroup(build: Builder, pieces: readonly Register[], targets: readonly Destination[]): Register[] {
  const pieceBits = build.typeOf(pieces[0]).bits;
  let taken = 0;
  return targets.map((target) => {
    const group = pieces.slice(taken, (taken += build.typeOf(target).bits / pieceBits));
    return group.length === 1 && typeof target !== "number" ? group[0] : build.merge(target, group);
  });
}

/** The value as pieces of a type that divides it. */
export function piecesOf(build: Builder, source: Register, piece: Type): Register[] {
  return build.typeOf(source) === piece ? [source] : build.unmerge(piece, source);
}

/** The reverse of `split`. */
export function join(build: Builder, result: Register, parts: readonly Register[]): void {
  const whole = build.typeOf(result);
  const types = parts.map((part) => build.typeOf(part));
  const last = types[types.length - 1];
  if (types.every((type) => type === last)) {
    build.merge(result, parts);
  } else if (whole.kind === "vector") {
    const lanesOf = (part: Register, index: number) =>
      types[index].kind === "vector" ? splitEvenly(build, part, whole.element) : [part];
    build.merge(result, parts.flatMap(lanesOf));
  } else {
    const piece = scalar(types.reduce((bits, type) => greatestCommonDivisor(bits, type.bits), whole.bits));
    const pieces = parts.flatMap((part) => piecesOf(build, part, piece));
    mergeAndTruncate(build, result, padInto(build, pieces, last, whole, "G_ANYEXT"));
  }
}

/**
 * Regroups scalar pieces into parts of one type, enough of them to make a multiple of `whole`.
 * The bits beyond the pieces are those that the extension would give.
 */
export function padInto(
  build: Builder,
  pieces: readonly Register[],
  part: Type,
  whole: Type,
  extension: Extension,
): Register[] {
  const piece = build.typeOf(pieces[0]);
  const perPart = part.bits / piece.bits;
  const count = leastCommonMultiple(whole.bits, part.bits) / part.bits;
  const filler = (type: Type): Register => (extension === "G_ZEXT" ? build.constant(type, 0) : build.undef(type));
  const sign = (): Register => build.ashr(piece, pieces[pieces.length - 1], build.constant(s64, piece.bits - 1));

  const filled = Math.ceil(pieces.length / perPart);
  const padded = [...pieces];
  if (pieces.length === count * perPart) return regroup(build, padded, new Array<Type>(count).fill(part));
  const padding = extension === "G_SEXT" ? sign() : filler(piece);
  while (padded.length < filled * perPart) padded.push(padding);
  const parts = regroup(build, padded, new Array<Type>(filled).fill(part));
  if (filled === count) return parts;
  const rest =
    extension === "G_SEXT" ? regroup(build, new Array<Register>(perPart).fill(padding), [part])[0] : filler(part);
  return parts.concat(new Array<Register>(count - filled).fill(rest));
}

/** Merges scalar parts that may hold more bits than the result. */
export function mergeAndTruncate(build: Builder, result: Register, parts: readonly Register[]): void {
  const bits = parts.length * build.typeOf(parts[0]).bits;
  if (bits === build.typeOf(result).bits) build.merge(result, parts);
  else build.trunc(result, build.merge(scalar(bits), parts));
}
