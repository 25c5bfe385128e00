// Stores. A value wider than its memory operand is truncated.
import { registersOf } from "../../mir/analysis/definitions.ts";
import type { Instruction } from "../../mir/instruction.ts";
import { s1, scalar, sizeInBytes } from "../../target/types.ts";
import { convertSource } from "../convert.ts";
import { type Family, family } from "../family.ts";
import type { Legalization, LegalizeResult } from "../hooks.ts";
import { asScalar } from "../integer/merges.ts";
import { laneNumberType, laneOf } from "../vector/lanes.ts";
import { accessInParts, fillsItsAccess, retyped, type SizedAccess, twoAccessesFor, withAccess } from "./accesses.ts";

const widen = withAccess((cx, instruction, access, { type }) => {
  const old = cx.typeOf(instruction.register(0));
  convertSource(cx, instruction, 0, type, old === s1 ? "G_ZEXT" : "G_ANYEXT");
  if (old.kind === "vector") instruction.setMemory([retyped(access, old)]);
  return "kept";
});

const narrow = withAccess((cx, instruction, access, { type }) => {
  const { build, typeOf } = cx;
  const [value, address] = registersOf(instruction);
  if (typeOf(value).kind === "vector") return "unable";
  if (fillsItsAccess(typeOf(value), access)) return accessInParts(cx, instruction, type);
  // Bits that the access writes must not be cut off.
  if (access.type.bits > type.bits) return cx.lower(instruction);
  build.store(build.trunc(build.fresh(type), value), address, access);
  return "replaced";
});

function storeWholeBytes(
  { build, typeOf }: Legalization,
  instruction: Instruction,
  access: SizedAccess,
): LegalizeResult {
  const [value, address] = registersOf(instruction);
  const bytes = scalar(8 * sizeInBytes(access.type));
  const wide = bytes.bits > typeOf(value).bits ? build.anyext(bytes, value) : value;
  build.store(build.zextInReg(typeOf(wide), wide, access.type.bits), address, retyped(access, bytes));
  return "replaced";
}

/** Elements that are not whole bytes are packed into one integer. */
function storePacked({ fn, build }: Legalization, instruction: Instruction, access: SizedAccess): LegalizeResult {
  const [value, address] = registersOf(instruction);
  const { element, count, bits } = access.type;
  if (element.bits % 8 === 0) return "unable";
  const type = scalar(bits);
  let packed = build.constant(type, 0);
  for (let lane = 0; lane < count; lane++) {
    const wide = laneOf(build, value, build.constant(laneNumberType({ fn }), lane));
    const field = build.zext(type, build.trunc(element, wide));
    const place = fn.dataLayout.isBigEndian ? count - 1 - lane : lane;
    packed = build.or(type, packed, build.shl(type, field, build.constant(type, place * element.bits)));
  }
  build.store(packed, address, retyped(access, type));
  return "replaced";
}

const lower = withAccess((cx, instruction, access) => {
  const { fn, build, typeOf } = cx;
  const [value, address] = registersOf(instruction);
  if (access.type.bits % 8 !== 0 && typeOf(value).kind !== "vector") return storeWholeBytes(cx, instruction, access);
  if (access.type.kind === "vector") {
    return access.type === typeOf(value)
      ? accessInParts(cx, instruction, access.type.element)
      : storePacked(cx, instruction, access);
  }
  const accesses = twoAccessesFor(cx, access);
  if (!accesses) return "unable";
  const [first, second] = accesses;
  const type = scalar(2 * first.type.bits);
  const whole = build.resize("G_ANYEXT", type, asScalar(build, value));
  const { isBigEndian } = fn.dataLayout;
  const high = build.lshr(type, whole, build.constant(type, (isBigEndian ? second : first).type.bits));
  const distance = build.constant(scalar(typeOf(address).bits), first.type.bits / 8);
  const secondAddress = build.ptrAdd(typeOf(address), address, distance);
  build.store(isBigEndian ? high : whole, address, first);
  build.store(isBigEndian ? whole : high, secondAddress, second);
  return "replaced";
});

export const STORES: Family = family({
  widenScalar: { G_STORE: widen },
  narrowScalar: { G_STORE: narrow },
  lower: { G_STORE: lower },
});
