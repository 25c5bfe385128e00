// Shuffles. A mask numbers the lanes of both sources in a row, and has -1 for an undefined lane.
import { isPowerOfTwo } from "../../mir/analysis/bits.ts";
import { registersOf } from "../../mir/analysis/definitions.ts";
import type { Builder } from "../../mir/build/builder.ts";
import type { Instruction } from "../../mir/instruction.ts";
import { alignTo } from "../../mir/ir/data-layout.ts";
import type { Register } from "../../mir/registers.ts";
import { s32, withCount, withElement } from "../../target/types.ts";
import { convertResult, convertSource } from "../convert.ts";
import { byTypeIndex, type Family, family, type Handler, replacing } from "../family.ts";
import type { Legalization, LegalizeResult } from "../hooks.ts";
import { splitEvenly } from "../parts.ts";
import { ifFixed, keepFirstLanes, laneNumberType, laneOf, padded, replacingFixed } from "./lanes.ts";

type Mask = readonly number[];

const maskOf = (shuffle: Instruction): Mask => shuffle.operand(3, "shuffleMask").mask;

/** The same choice from sources that have grown from `from` lanes to `to`, itself grown to `to` lanes. */
function stretched(mask: Mask, from: number, to: number): Mask {
  return Array.from({ length: to }, (_, at) =>
    at >= mask.length ? -1 : mask[at] < from ? mask[at] : mask[at] - from + to,
  );
}

/** The lanes that a mask picks from any number of sources of one type. */
function pickLanes(build: Builder, sources: readonly Register[], mask: Mask): Register[] {
  const { kind, element, count } = build.typeOf(sources[0]);
  let nothing: Register | undefined;
  return mask.map((lane) => {
    if (lane < 0) return (nothing ??= build.undef(element));
    const source = sources[Math.floor(lane / count)];
    return kind === "vector" ? laneOf(build, source, build.constant(s32, lane % count)) : source;
  });
}

/** One shuffle if the mask needs at most two of the sources, and otherwise lane by lane. */
function gather(build: Builder, sources: readonly Register[], mask: Mask): Register {
  const type = build.typeOf(sources[0]);
  const sourceOf = (lane: number): number => Math.floor(lane / type.count);
  const needed = [...new Set(mask.filter((lane) => lane >= 0).map(sourceOf))];
  if (needed.length === 0) return build.undef(type);
  if (needed.length > 2) return build.merge(type, pickLanes(build, sources, mask));
  const local = mask.map((lane) => (lane < 0 ? -1 : needed.indexOf(sourceOf(lane)) * type.count + (lane % type.count)));
  return build.shuffle(type, sources[needed[0]], needed.length === 2 ? sources[needed[1]] : build.undef(type), local);
}

/** Always in halves, whatever the rule asks for. Each half is then judged anew. */
const halve = replacingFixed(({ build, typeOf }, [result, ...sources], { instruction: shuffle }) => {
  const type = typeOf(result);
  if (typeOf(sources[0]) !== type || !isPowerOfTwo(type.count)) return "unable";
  const count = type.count / 2;
  const quarters = sources.flatMap((source) => splitEvenly(build, source, withCount(type, count)));
  const selected = [0, count].map((start) => gather(build, quarters, maskOf(shuffle).slice(start, start + count)));
  build.merge(result, selected);
});

/** Shuffles sources that are longer than the result, and drops the lanes beyond it. */
function shuffleLonger(cx: Legalization, shuffle: Instruction, [left, right]: readonly Register[]): LegalizeResult {
  const { build, typeOf } = cx;
  const type = typeOf(left);
  const longer = build.fresh(type);
  const mask = stretched(maskOf(shuffle), typeOf(shuffle.register(1)).count, type.count);
  keepFirstLanes(build.after(shuffle), shuffle.register(0), longer);
  build.before(shuffle).shuffle(longer, left, right, mask);
  return "replaced";
}

function lengthenSources(cx: Legalization, shuffle: Instruction): LegalizeResult {
  const { build, typeOf } = cx;
  const [result, ...sources] = registersOf(shuffle);
  const short = typeOf(sources[0]);
  const long = withCount(short, alignTo(typeOf(result).count, short.count));
  const padding = new Array<Register>(long.count / short.count - 1).fill(build.undef(short));
  const [left, right] = sources.map((source) => build.merge(long, [source, ...padding]));
  const mask = stretched(maskOf(shuffle), short.count, long.count);
  const shuffled = build.shuffle(long === typeOf(result) ? result : long, left, right, mask);
  if (shuffled !== result) {
    const selected = maskOf(shuffle).map((_, lane) =>
      laneOf(build, shuffled, build.constant(laneNumberType(cx), lane)),
    );
    build.merge(result, selected);
  }
  return "replaced";
}

/** The result and the sources are first brought to one length. */
const lengthen = ifFixed((cx, shuffle, { typeIndex, type }) => {
  const [result, ...sources] = registersOf(shuffle);
  const [to, from] = [cx.typeOf(result), cx.typeOf(sources[0])];
  if (to.kind !== "vector" || from.kind !== "vector") return "unable";
  if (to.count < from.count) return shuffleLonger(cx, shuffle, sources);
  if (to.count > from.count) return lengthenSources(cx, shuffle);
  if (typeIndex !== 0) return "unable";
  const longer = sources.map((source) => padded(cx.build, source, type.count));
  return shuffleLonger(cx, shuffle, longer);
});

const widen: Handler = (cx, shuffle, { type: { element } }) => {
  const [to, from] = registersOf(shuffle).map((register) => withElement(cx.typeOf(register), element));
  for (const index of [1, 2]) convertSource(cx, shuffle, index, from, "G_ANYEXT");
  convertResult(cx, shuffle, 0, to, "G_TRUNC");
  return "kept";
};

/** Between pointers and integers. */
const castLanes = replacing(({ build, typeOf }, [result, ...sources], { type, instruction: shuffle }) => {
  if (type.count !== typeOf(result).count) return "unable";
  const [left, right] = sources.map((source) => build.cast(withElement(typeOf(source), type.element), source));
  build.cast(result, build.shuffle(type, left, right, maskOf(shuffle)));
});

const lower = replacingFixed(({ build }, [result, ...sources], { instruction: shuffle }) => {
  const lanes = pickLanes(build, sources, maskOf(shuffle));
  if (lanes.length > 1) build.merge(result, lanes);
  else build.copy(result, lanes[0]);
});

export const SHUFFLES: Family = family({
  widenScalar: { G_SHUFFLE_VECTOR: widen },
  fewerElements: { G_SHUFFLE_VECTOR: byTypeIndex(halve) },
  moreElements: { G_SHUFFLE_VECTOR: lengthen },
  bitcast: { G_SHUFFLE_VECTOR: byTypeIndex(castLanes) },
  lower: { G_SHUFFLE_VECTOR: lower },
});
