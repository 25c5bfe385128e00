// A subvector that starts a register is a sub-register. Any other is slid into place within its register.
import {
  castSubvector,
  definitionOf,
  firstLaneOf,
  immediate,
  type Legalization,
  type Register,
  type Rewrite,
  registersOf,
  s1,
  s8,
  scalableVector,
  type Type,
  vscaleTimes,
  widenSubvector,
  withCount,
} from "mirlit/target";
import { BLOCK_BITS, typesOf } from "../types.ts";
import { everyLane } from "./vectors.ts";

// What a slide may do to the lanes that it does not write.
const KEEP_OTHERS = 0;
const CLOBBER_TAIL = 1;
const CLOBBER_MASKED = 2;

const lanesPerRegister = ({ element }: Type): number => BLOCK_BITS / element.bits;

/** The one register of a group that holds a lane. */
function registerWith({ build, typeOf }: Legalization, group: Register, lane: number): Register {
  const type = typeOf(group);
  const count = lanesPerRegister(type);
  return type.count <= count
    ? group
    : build.value("G_EXTRACT_SUBVECTOR", withCount(type, count), [group, immediate(lane - (lane % count))]);
}

export const extractSubvector: Rewrite = (cx, instruction) => {
  const { build, typeOf, machine } = cx;
  const [result, source] = registersOf(instruction);
  const first = firstLaneOf(instruction);
  if (first === 0) return "kept";
  if (typeOf(result).element === s1) return widenSubvector(cx, instruction, { typeIndex: 0, type: s8 });
  const offset = first % lanesPerRegister(typeOf(source));
  if (offset === 0) return "kept";

  const register = registerWith(cx, source, first);
  const type = typeOf(register);
  const distance = vscaleTimes(build, typesOf(machine).word, offset);
  const { mask, length } = everyLane(cx, typeOf(result));
  const policy = immediate(CLOBBER_TAIL | CLOBBER_MASKED);
  const slid = build.value("G_VSLIDEDOWN_VL", type, [build.undef(type), register, distance, mask, length, policy]);
  build.value(instruction.opcode, result, [slid, immediate(0)]);
  return "replaced";
};

export const insertSubvector: Rewrite = (cx, instruction) => {
  const { fn, build, typeOf, machine } = cx;
  const { opcode } = instruction;
  const [result, group, inserted] = registersOf(instruction);
  const [whole, part] = [typeOf(group), typeOf(inserted)];
  const first = firstLaneOf(instruction);
  if (first === 0 || definitionOf(fn, group)?.opcode === "G_IMPLICIT_DEF") return "kept";
  if (part.element === s1) {
    if (part.count < 8) return widenSubvector(cx, instruction, { typeIndex: 0, type: s8 });
    return castSubvector(cx, instruction, { typeIndex: 0, type: scalableVector(whole.count / 8, s8) });
  }
  if (part.bits >= BLOCK_BITS) return "kept";

  const { word } = typesOf(machine);
  const offset = first % lanesPerRegister(whole);
  const register = registerWith(cx, group, first);
  const type = typeOf(register);
  const padded = build.value(opcode, type, [build.undef(type), inserted, immediate(0)]);
  const { mask } = everyLane(cx, whole);
  const length = vscaleTimes(build, word, part.count);
  const updated = type === whole ? result : build.fresh(type);
  if (offset === 0) {
    build.value("G_VMV_V_V_VL", updated, [register, padded, length]);
  } else {
    const distance = vscaleTimes(build, word, offset);
    const policy = immediate(offset + part.count === type.count ? CLOBBER_TAIL : KEEP_OTHERS);
    const end = build.add(word, distance, length);
    build.value("G_VSLIDEUP_VL", updated, [register, padded, distance, mask, end, policy]);
  }
  if (updated !== result) build.value(opcode, result, [group, updated, immediate(first - offset)]);
  return "replaced";
};
