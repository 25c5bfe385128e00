// Building a vector from lanes or from shorter vectors, and taking it apart again.
import { resultsOf, sourcesOf } from "../../mir/analysis/definitions.ts";
import type { Instruction } from "../../mir/instruction.ts";
import { use } from "../../mir/operands.ts";
import { scalar, type Type } from "../../target/types.ts";
import { convertResult } from "../convert.ts";
import { byTypeIndex, type Family, family, type Handler, replacing } from "../family.ts";
import type { Legalization } from "../hooks.ts";
import { partTypes, regroup } from "../parts.ts";
import { ifFixed, keepFirstLanes, replacingFixed } from "./lanes.ts";

function widenLanes(cx: Legalization, instruction: Instruction, element: Type): void {
  const { length } = instruction.operands;
  const lanes = sourcesOf(instruction).map((lane) => use(cx.build.anyext(element, lane)));
  instruction.spliceOperands(1, length - 1, lanes);
}

const widenBuilt: Handler = (cx, instruction, { type }) => {
  widenLanes(cx, instruction, type.element);
  convertResult(cx, instruction, 0, type, "G_TRUNC");
  return "kept";
};

const buildFromWider: Handler = (cx, instruction, { type }) => {
  widenLanes(cx, instruction, type);
  instruction.setOpcode("G_BUILD_VECTOR_TRUNC");
  return "kept";
};

const buildLonger = replacing(({ build }, [result, ...lanes], { type }) => {
  while (lanes.length < type.count) lanes.push(build.undef(type.element));
  keepFirstLanes(build, result, build.merge(type, lanes));
});

const buildInParts = replacing(({ build, typeOf }, [result, ...lanes], { type }) => {
  if (type.kind !== "vector" || typeOf(result).count % type.count !== 0) return "unable";
  build.merge(result, regroup(build, lanes, partTypes(typeOf(result), type)));
});

const concatenateShorter = replacingFixed(({ build, typeOf }, [result, ...sources], { type }) => {
  if (typeOf(result).count % type.count !== 0 || type.count >= typeOf(sources[0]).count) return "unable";
  const lanes = sources.flatMap((source) => build.unmerge(type.element, source));
  build.merge(result, regroup(build, lanes, partTypes(typeOf(result), type)));
});

/** Each source becomes one lane of `type`. */
const concatenateAsLanes = replacingFixed(({ build, typeOf, rules }, [result, ...sources], { type }) => {
  const lane = scalar(typeOf(sources[0]).bits);
  if (!rules.isLegal("G_BUILD_VECTOR", type, lane)) return "unable";
  const lanes = sources.map((source) => build.bitcast(lane, source));
  build.bitcast(result, build.merge(type, lanes));
});

const unmergeInTwoSteps = ifFixed(({ build, typeOf }, instruction, { type }) => {
  const results = resultsOf(instruction);
  const [source] = sourcesOf(instruction);
  const perPart = type.bits / typeOf(results[0]).bits;
  if (perPart === 1 || !Number.isInteger(perPart) || typeOf(source).bits % type.bits !== 0) return "unable";
  for (const [index, part] of build.unmerge(type, source).entries()) {
    build.emit(instruction.opcode, results.slice(index * perPart, (index + 1) * perPart), [part]);
  }
  return "replaced";
});

export const BUILDING: Family = family({
  widenScalar: { G_BUILD_VECTOR: byTypeIndex(widenBuilt, buildFromWider) },
  moreElements: { G_BUILD_VECTOR: buildLonger },
  fewerElements: {
    G_BUILD_VECTOR: byTypeIndex(buildInParts),
    G_CONCAT_VECTORS: byTypeIndex(null, concatenateShorter),
    G_UNMERGE_VALUES: byTypeIndex(null, unmergeInTwoSteps),
  },
  bitcast: { G_CONCAT_VECTORS: concatenateAsLanes },
});
