// AMDGPU's custom actions.
import {
  findConstant,
  keepFirstLanes,
  partOfAccess,
  powerOfTwoCeiling,
  type Rewrite,
  registersOf,
  s16,
  s32,
  scalar,
  splitEvenly,
  unsignedValue,
  withCount,
} from "mirlit/target";
import { fillsRegisters } from "./types.ts";

/** For a machine that cannot pack two halves in one instruction. */
export const packAsWord: Rewrite = ({ build, typeOf }, instruction) => {
  const [result, ...lanes] = registersOf(instruction);
  const halves = lanes.map((lane) => (typeOf(lane) === s16 ? lane : build.trunc(s16, lane)));
  build.bitcast(result, build.merge(s32, halves));
  return "replaced";
};

/** A constant index picks a register of the tuple. A variable one is left to the selector. */
export const pickRegister: Rewrite = ({ fn, build, typeOf }, instruction) => {
  const [result, whole, ...rest] = registersOf(instruction);
  const known = findConstant(fn, rest[rest.length - 1]);
  if (!known) return "kept";
  const { element, count } = typeOf(whole);
  const lane = Number(unsignedValue(known));
  if (lane >= count) build.undef(result);
  else if (rest.length === 1) build.copy(result, build.unmerge(element, whole)[lane]);
  else build.merge(result, splitEvenly(build, whole, element).with(lane, rest[0]));
  return "replaced";
};

/** Rounds a load up to a power of two. */
export const widenLoad: Rewrite = ({ build, typeOf, machine }, load) => {
  const [result, address] = registersOf(load);
  const [access] = load.memory;
  const type = typeOf(result);
  const bits = powerOfTwoCeiling(access.type!.bits);
  if (type.bits > bits) return "unable";
  if (type.bits === bits) {
    load.setMemory([partOfAccess(access, 0, scalar(bits))]);
    return "kept";
  }
  const wide =
    type.kind === "vector" ? withCount(type, powerOfTwoCeiling(type.count)) : scalar(powerOfTwoCeiling(type.bits));
  const loaded = build.load(wide, address, partOfAccess(access, 0, wide));
  if (type.kind !== "vector") build.trunc(result, loaded);
  else if (fillsRegisters(type, machine.subtarget)) build.extract(result, loaded, 0);
  else keepFirstLanes(build, result, loaded);
  return "replaced";
};
