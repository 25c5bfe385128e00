// Casts that change the size of a vector's lanes.
import { isPowerOfTwo } from "../../mir/analysis/bits.ts";
import { type Type, withCount, withElementBits } from "../../target/types.ts";
import { byTypeIndex, type Family, family } from "../family.ts";
import { splitEvenly } from "../parts.ts";
import { ifFixed, padResult, padSource, replacingFixed } from "./lanes.ts";

const halfOf = (type: Type): Type => withCount(type, type.count / 2);

function halvesEvenly(to: Type, from: Type): boolean {
  return to.kind === "vector" && [to.count, to.element.bits, from.element.bits].every(isPowerOfTwo);
}

/** Doubles the lanes once, and leaves the rest to each half. */
const lowerExtension = replacingFixed(({ build, typeOf }, [result, source], { instruction }) => {
  const { opcode } = instruction;
  const [to, from] = [typeOf(result), typeOf(source)];
  const doubled = withElementBits(from, 2 * from.element.bits);
  if (!halvesEvenly(to, from) || doubled.bits >= to.bits) return "unable";
  const halves = build.unmerge(halfOf(doubled), build.value(opcode, doubled, [source]));
  const converted = halves.map((half) => build.value(opcode, halfOf(to), [half]));
  build.merge(result, converted);
});

/** Truncates each half, and leaves the last halving of the lanes to the whole. */
const lowerTruncation = replacingFixed(({ build, typeOf }, [result, source]) => {
  const [to, from] = [typeOf(result), typeOf(source)];
  if (!halvesEvenly(to, from)) return "unable";
  const between = 2 * to.bits < from.bits ? withElementBits(to, 2 * to.element.bits) : to;
  const halves = splitEvenly(build, source, halfOf(from)).map((half) => build.trunc(halfOf(between), half));
  build.resize("G_ANYEXT", result, build.merge(between, halves));
});

const lowerBitcast = replacingFixed(({ fn, build, typeOf }, [result, source]) => {
  const [to, from] = [typeOf(result), typeOf(source)];
  if (to.kind !== "vector" || from.kind !== "vector") {
    if (to.kind !== "vector" && from.kind !== "vector") return "unable";
    const lanes = build.unmerge((from.kind === "vector" ? from : to).element, source);
    // Lane 0 comes first in memory, and so is the top of a big-endian scalar.
    build.merge(result, fn.dataLayout.isBigEndian ? lanes.toReversed() : lanes);
    return;
  }
  const pieceCount = Math.min(to.count, from.count);
  if (Math.max(to.count, from.count) % pieceCount !== 0) return "unable";
  const pieces = build.unmerge(withCount(from, from.count / pieceCount), source);
  const converted = pieces.map((piece) => build.bitcast(withCount(to, to.count / pieceCount), piece));
  build.merge(result, converted);
});

const splitBitcast = replacingFixed(({ build, typeOf }, [result, source], { type }) => {
  const from = typeOf(source);
  if (type.bits % from.element.bits !== 0 || from.bits % type.bits !== 0) return "unable";
  const parts = build.unmerge(withCount(from, type.bits / from.element.bits), source);
  const converted = parts.map((part) => build.bitcast(type, part));
  build.merge(result, converted);
});

const padBitcast = ifFixed((cx, instruction, { type }) => {
  const count = type.bits / cx.typeOf(instruction.register(1)).element.bits;
  if (!Number.isInteger(count)) return "unable";
  padSource(cx, instruction, 1, count);
  padResult(cx, instruction, type.count);
  return "kept";
});

export const VECTOR_CASTS: Family = family({
  fewerElements: { G_BITCAST: byTypeIndex(splitBitcast) },
  moreElements: { G_BITCAST: byTypeIndex(padBitcast) },
  lower: { "G_ANYEXT G_SEXT G_ZEXT": lowerExtension, G_TRUNC: lowerTruncation, G_BITCAST: lowerBitcast },
});
