// Reading and writing one lane, whose number may be known only at run time.
import { greatestCommonDivisor, isPowerOfTwo, leastCommonMultiple, lowBits } from "../../mir/analysis/bits.ts";
import { constantOf, findConstant, unsignedValue } from "../../mir/analysis/constants.ts";
import { registersOf } from "../../mir/analysis/definitions.ts";
import type { Builder } from "../../mir/build/builder.ts";
import type { Instruction } from "../../mir/instruction.ts";
import { powerOfTwoCeiling } from "../../mir/ir/data-layout.ts";
import { commonAlignment, type MemoryOperand } from "../../mir/memory.ts";
import type { Register } from "../../mir/registers.ts";
import { type Type, vector, withCount, withElement } from "../../target/types.ts";
import { converting, convertResult, convertSource } from "../convert.ts";
import { byTypeIndex, type Family, family, type Handler } from "../family.ts";
import type { Legalization, LegalizeResult } from "../hooks.ts";
import { stackTemporary } from "../memory/stack.ts";
import { padInto, piecesOf, splitEvenly } from "../parts.ts";
import { laneAddress } from "./accesses.ts";
import { ifFixed, laneOf, padding, replacingFixed } from "./lanes.ts";

interface LaneAccess {
  readonly result: Register;
  readonly whole: Register;
  readonly lane: Register;
  /** Absent when the lane is read. */
  readonly inserted?: Register;
}

function laneAccessOf(instruction: Instruction): LaneAccess {
  const [result, whole, ...rest] = registersOf(instruction);
  return { result, whole, lane: rest[rest.length - 1], inserted: rest.length > 1 ? rest[0] : undefined };
}

function throughStack(cx: Legalization, { result, whole, lane, inserted }: LaneAccess): LegalizeResult {
  const { fn, build, typeOf } = cx;
  const type = typeOf(whole);
  if (type.element.bits % 8 !== 0) return "unable";
  const { address, access } = stackTemporary(cx, type);
  const store = access("store", type);
  build.store(whole, address, store);
  const place = laneAddress(cx, address, type, lane);

  const known = constantOf(fn, lane);
  const bytes = type.element.bits / 8;
  const offset = known ? Number(known.value) * bytes : 0;
  const where: Partial<MemoryOperand> = known ? { offset } : { base: undefined };
  const baseAlign = known ? commonAlignment(store.baseAlign, offset) : powerOfTwoCeiling(bytes);
  if (inserted === undefined) {
    build.load(result, place, { ...access("load", typeOf(result)), ...where, baseAlign });
  } else {
    build.store(inserted, place, { ...access("store", typeOf(inserted)), ...where, baseAlign });
    build.load(result, address, { ...access("load", type), ...where });
  }
  return "replaced";
}

/** G_EXTRACT_VECTOR_ELT and G_INSERT_VECTOR_ELT: by taking the vector apart, or else through the stack. */
const lower = ifFixed((cx, instruction) => {
  const { fn, build, typeOf } = cx;
  const access = laneAccessOf(instruction);
  const { result, whole, inserted } = access;
  const { element, count } = typeOf(whole);
  const lane = constantOf(fn, access.lane)?.value;
  if (lane === undefined || lane > count) return throughStack(cx, access);
  if (lane < 0 || Number(lane) === count) {
    build.undef(result);
    return "replaced";
  }
  const lanes = splitEvenly(build, whole, element);
  if (inserted === undefined) build.copy(result, lanes[Number(lane)]);
  else build.merge(result, lanes.with(Number(lane), inserted));
  return "replaced";
});

const withinOnePart = ifFixed((cx, instruction, step) => {
  const { fn, build, typeOf } = cx;
  const part = step.type;
  const { result, whole, lane, inserted } = laneAccessOf(instruction);
  const type = typeOf(whole);
  if (part.kind !== "vector") return "unable";
  const known = findConstant(fn, lane);
  if (!known) return lower(cx, instruction, step);
  const number = Number(unsignedValue(known));
  if (number >= type.count) {
    build.undef(result);
    return "replaced";
  }
  const pieces = piecesOf(build, whole, withCount(type, greatestCommonDivisor(type.count, part.count)));
  const parts = padInto(build, pieces, part, type, "G_ANYEXT");
  const index = Math.floor(number / part.count);
  const laneInPart = build.constant(typeOf(lane), number % part.count);
  if (inserted === undefined) {
    build.value(instruction.opcode, result, [parts[index], laneInPart]);
    return "replaced";
  }
  parts[index] = build.value(instruction.opcode, part, [parts[index], inserted, laneInPart]);
  const copies = leastCommonMultiple(type.count, part.count) / type.count;
  const joined = build.merge(copies === 1 ? result : withCount(type, copies * type.count), parts);
  if (copies > 1) build.unmerge([result, ...Array.from({ length: copies - 1 }, () => build.fresh(type))], joined);
  return "replaced";
});

/** Where a lane lies once the vector is read as one of wider elements. */
interface Field {
  readonly wideLane: Register;
  readonly wideElement: Register;
  readonly firstBit: Register;
}

function fieldOf(build: Builder, cast: Register, element: Type, lane: Register): Field {
  const [castType, laneType] = [build.typeOf(cast), build.typeOf(lane)];
  const ratio = castType.element.bits / element.bits;
  const wideLane = build.lshr(laneType, lane, build.constant(laneType, Math.log2(ratio)));
  const wideElement = castType.kind === "vector" ? laneOf(build, cast, wideLane) : cast;
  const place = build.and(laneType, lane, build.constant(laneType, ratio - 1));
  const firstBit = build.shl(laneType, place, build.constant(laneType, Math.log2(element.bits)));
  return { wideLane, wideElement, firstBit };
}

function holdsFields(wide: Type, element: Type): boolean {
  return wide.bits > element.bits && isPowerOfTwo(element.bits) && isPowerOfTwo(wide.bits);
}

const extractAsOtherType = ifFixed(({ build, typeOf }, instruction, { type }) => {
  const { result, whole, lane } = laneAccessOf(instruction);
  const { element } = typeOf(whole);
  if (holdsFields(type.element, element)) {
    const { wideElement, firstBit } = fieldOf(build, build.bitcast(type, whole), element, lane);
    build.trunc(result, build.lshr(type.element, wideElement, firstBit));
    return "replaced";
  }
  const ratio = element.bits / type.element.bits;
  if (ratio <= 1 || !Number.isInteger(ratio)) return "unable";
  const laneType = typeOf(lane);
  const cast = build.bitcast(type, whole);
  const first = build.mul(laneType, lane, build.constant(laneType, ratio));
  const pieces = Array.from({ length: ratio }, (_, at) =>
    laneOf(build, cast, build.add(laneType, first, build.constant(laneType, at))),
  );
  build.bitcast(result, build.merge(vector(ratio, type.element), pieces));
  return "replaced";
});

const insertAsOtherType = replacingFixed(
  ({ build, typeOf }, [result, whole, inserted, lane], { type, instruction }) => {
    const [wide, { element }] = [type.element, typeOf(whole)];
    if (!holdsFields(wide, element)) return "unable";
    const cast = build.bitcast(type, whole);
    const { wideLane, wideElement, firstBit } = fieldOf(build, cast, element, lane);
    const placed = build.shl(wide, build.zext(wide, inserted), firstBit);
    const others = build.not(wide, build.shl(wide, build.constant(wide, lowBits(element.bits)), firstBit));
    const updated = build.or(wide, build.and(wide, wideElement, others), placed);
    const changed = type.kind === "vector" ? build.value(instruction.opcode, type, [cast, updated, wideLane]) : updated;
    build.bitcast(result, changed);
  },
);

const widenElements: Handler = (cx, instruction, { type: { element } }) => {
  const { whole, inserted } = laneAccessOf(instruction);
  const wide = withElement(cx.typeOf(whole), element);
  convertSource(cx, instruction, 1, wide, "G_ANYEXT");
  if (inserted !== undefined) convertSource(cx, instruction, 2, element, "G_ANYEXT");
  convertResult(cx, instruction, 0, inserted === undefined ? element : wide, "G_TRUNC");
  return "kept";
};

const widenLaneNumber: Handler = (cx, instruction, { type }) => {
  const { whole, lane } = laneAccessOf(instruction);
  const needsTopBit = cx.typeOf(whole).count > 2 ** (cx.typeOf(lane).bits - 1);
  convertSource(cx, instruction, instruction.explicitCount - 1, type, needsTopBit ? "G_ZEXT" : "G_SEXT");
  return "kept";
};

const BOTH = "G_EXTRACT_VECTOR_ELT G_INSERT_VECTOR_ELT";

export const ELEMENTS: Family = family({
  widenScalar: {
    G_EXTRACT_VECTOR_ELT: byTypeIndex(widenElements, null, widenLaneNumber),
    G_INSERT_VECTOR_ELT: byTypeIndex(widenElements, widenElements, widenLaneNumber),
  },
  narrowScalar: {
    G_EXTRACT_VECTOR_ELT: byTypeIndex(null, null, converting(null, null, "G_TRUNC")),
    G_INSERT_VECTOR_ELT: byTypeIndex(null, null, converting(null, null, null, "G_TRUNC")),
  },
  fewerElements: { [BOTH]: withinOnePart },
  moreElements: {
    "G_EXTRACT_VECTOR_ELT G_EXTRACT": byTypeIndex(null, padding({ source: 1 })),
    "G_INSERT_VECTOR_ELT G_INSERT": byTypeIndex(padding({ source: 1, result: true })),
  },
  bitcast: {
    G_EXTRACT_VECTOR_ELT: byTypeIndex(null, extractAsOtherType),
    G_INSERT_VECTOR_ELT: byTypeIndex(insertAsOtherType),
  },
  lower: { [BOTH]: lower },
});
