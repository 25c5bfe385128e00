// G_VECTOR_COMPRESS, on the stack: each lane is stored at a cursor, which moves on only if the lane is selected.
import { findSplat } from "../../mir/analysis/constants.ts";
import { definitionOf } from "../../mir/analysis/definitions.ts";
import { powerOfTwoCeiling } from "../../mir/ir/data-layout.ts";
import type { MemoryOperand } from "../../mir/memory.ts";
import type { Register } from "../../mir/registers.ts";
import { s1, s32, withElement } from "../../target/types.ts";
import { type Family, family } from "../family.ts";
import { stackTemporary } from "../memory/stack.ts";
import { laneAddress } from "./accesses.ts";
import { laneOf, replacingFixed } from "./lanes.ts";

const lower = replacingFixed((cx, [result, source, mask, background]) => {
  const { fn, build, typeOf } = cx;
  const type = typeOf(source);
  const { element, count } = type;
  if (element.bits % 8 !== 0) return "unable";
  const { address, access } = stackTemporary(cx, type);
  const at = (lane: Register): Register => laneAddress(cx, address, type, lane);
  const laneAccess = (direction: "load" | "store"): MemoryOperand => ({
    ...access(direction, element),
    base: undefined,
    baseAlign: powerOfTwoCeiling(element.bits / 8),
  });

  /** The background's lane just past the selected ones, which the stores below may overwrite. */
  const storeBackground = (): Register => {
    build.store(background, address, access("store", type));
    const splat = findSplat(fn, background);
    if (splat?.origin.opcode === "G_CONSTANT") return build.constant(element, splat.value);
    const selected = build.value("G_VECREDUCE_ADD", s32, [build.zext(withElement(typeOf(mask), s32), mask)]);
    return build.load(element, at(selected), laneAccess("load"));
  };

  let cursor = build.constant(s32, 0);
  const overwritten = definitionOf(fn, background)?.opcode === "G_IMPLICIT_DEF" ? undefined : storeBackground();
  let value = source;
  for (let lane = 0; lane < count; lane++) {
    const number = build.constant(s32, lane);
    value = laneOf(build, source, number);
    build.store(value, at(cursor), laneAccess("store"));
    const flag = laneOf(build, mask, number);
    cursor = build.add(s32, cursor, build.zext(s32, typeOf(flag) === s1 ? flag : build.trunc(s1, flag)));
  }
  if (overwritten !== undefined) {
    const last = build.constant(s32, count - 1);
    const isFull = build.icmp("ugt", s1, cursor, last);
    const place = at(build.value("G_UMIN", s32, [cursor, last]));
    build.store(build.select(element, isFull, value, overwritten), place, laneAccess("store"));
  }
  build.load(result, address, access("load", type));
});

export const COMPRESS: Family = family({ lower: { G_VECTOR_COMPRESS: lower } });
