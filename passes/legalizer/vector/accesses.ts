// Loads and stores of vectors, and the addresses of lanes in memory.
import { isPowerOfTwo } from "../../mir/analysis/bits.ts";
import { constantOf, unsignedValue } from "../../mir/analysis/constants.ts";
import type { Register } from "../../mir/registers.ts";
import { scalar, type Type } from "../../target/types.ts";
import { convertResult, convertSource } from "../convert.ts";
import { byTypeIndex, type Family, family, type Handler } from "../family.ts";
import type { Legalization } from "../hooks.ts";
import { accessInParts, withAccess } from "../memory/accesses.ts";
import { ifFixed, padding } from "./lanes.ts";

/** A lane out of range gives poison, but its address must still lie within the vector. */
function withinRange({ fn, build, typeOf }: Legalization, lane: Register, count: number): Register {
  const known = constantOf(fn, lane);
  if (known && unsignedValue(known) < count) return lane;
  const last = build.constant(typeOf(lane), count - 1);
  return build.value(isPowerOfTwo(count) ? "G_AND" : "G_UMIN", typeOf(lane), [lane, last]);
}

export function laneAddress(cx: Legalization, start: Register, stored: Type, lane: Register): Register {
  const { fn, build, typeOf } = cx;
  const offsetType = scalar(fn.dataLayout.indexBits(typeOf(start).addressSpace));
  const safe = withinRange(cx, lane, stored.count);
  const index = typeOf(safe) === offsetType ? safe : build.resize("G_SEXT", offsetType, safe);
  const offset = build.mul(offsetType, index, build.constant(offsetType, stored.element.bits / 8));
  return build.ptrAdd(typeOf(start), start, offset);
}

/** Does a load or a store as another type of the same size. */
export const castAccess: Handler = withAccess((cx, instruction, access, { type }) => {
  if (access.type.bits !== type.bits) return "unable";
  (instruction.opcode === "G_LOAD" ? convertResult : convertSource)(cx, instruction, 0, type, "G_BITCAST");
  instruction.setMemory([{ ...access, type, range: undefined }]);
  return "kept";
});

export const VECTOR_ACCESSES: Family = family({
  fewerElements: {
    "G_LOAD G_STORE": byTypeIndex(ifFixed((cx, instruction, { type }) => accessInParts(cx, instruction, type))),
  },
  // Only the register grows: the memory operand still says how much is accessed.
  moreElements: { G_LOAD: byTypeIndex(padding({ result: true })), G_STORE: byTypeIndex(padding({ source: 0 })) },
  bitcast: { "G_LOAD G_STORE": castAccess },
});
