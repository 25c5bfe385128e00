// Shifts. One that is too wide is done in halves, whatever type the rule asks for; the halves are narrowed in turn.
import { findConstant, unsignedValue } from "../../mir/analysis/constants.ts";
import type { Builder } from "../../mir/build/builder.ts";
import type { Register } from "../../mir/registers.ts";
import type { Opcode } from "../../target/opcode-names.ts";
import { s1, scalar, type Type } from "../../target/types.ts";
import { converting } from "../convert.ts";
import { byTypeIndex, type Family, family, replacing } from "../family.ts";
import { splitEvenly } from "../parts.ts";

interface HalvedShift {
  readonly build: Builder;
  readonly opcode: Opcode;
  readonly value: Register;
  readonly half: Type;
  readonly amountType: Type;
}

type Halves = [low: Register, high: Register];

/** What a right shift moves in from above. */
function fillOf({ build, opcode, half, amountType }: HalvedShift, high: Register): Register {
  return opcode === "G_ASHR"
    ? build.ashr(half, high, build.constant(amountType, half.bits - 1))
    : build.constant(half, 0);
}

function shiftByConstant(shift: HalvedShift, amount: number): Halves {
  const { build, opcode, value, half, amountType } = shift;
  const [low, high] = splitEvenly(build, value, half);
  const by = (kind: Opcode, part: Register, count: number): Register =>
    count === 0 ? part : build.value(kind, half, [part, build.constant(amountType, count)]);
  if (amount === 0) return [low, high];
  if (amount > 2 * half.bits) {
    const fill = fillOf(shift, high);
    return [fill, fill];
  }
  const excess = amount - half.bits;
  if (opcode === "G_SHL") {
    if (excess >= 0) return [build.constant(half, 0), by(opcode, low, excess)];
    return [by(opcode, low, amount), build.or(half, by(opcode, high, amount), by("G_LSHR", low, -excess))];
  }
  if (excess >= 0) return [by(opcode, high, excess), fillOf(shift, high)];
  const count = build.constant(amountType, amount);
  const newLow = build.or(half, build.lshr(half, low, count), by("G_SHL", high, -excess));
  return [newLow, build.value(opcode, half, [high, count])];
}

/** Computes the cases "less than a half" and "a half or more", and selects. 0 is apart, as it makes the first poison. */
function shiftByVariable(shift: HalvedShift, amount: Register): Halves {
  const { build, opcode, value, half, amountType } = shift;
  const halfBits = build.constant(amountType, half.bits);
  const [low, high] = splitEvenly(build, value, half);
  const excess = build.sub(amountType, amount, halfBits);
  const lack = build.sub(amountType, halfBits, amount);
  const zero = build.constant(amountType, 0);
  const isShort = build.icmp("ult", s1, amount, halfBits);
  const isZero = build.icmp("eq", s1, amount, zero);

  // Bits leave the giving half and enter the taking one.
  const goesLeft = opcode === "G_SHL";
  const [giver, taker] = goesLeft ? [low, high] : [high, low];
  const shortGiver = build.value(opcode, half, [giver, amount]);
  const fromLow = build.lshr(half, low, goesLeft ? lack : amount);
  const shortTaker = build.or(half, fromLow, build.shl(half, high, goesLeft ? amount : lack));
  const longGiver = fillOf(shift, high);
  const longTaker = build.value(opcode, half, [giver, excess]);
  const newGiver = (): Register => build.select(half, isShort, shortGiver, longGiver);
  const newTaker = (): Register =>
    build.select(half, isZero, taker, build.select(half, isShort, shortTaker, longTaker));
  return goesLeft ? [newGiver(), newTaker()] : [newTaker(), newGiver()];
}

const narrowValue = replacing(({ fn, build, typeOf }, [result, value, amount], { instruction }) => {
  const { kind, bits } = typeOf(result);
  if (kind === "vector" || bits % 2 !== 0) return "unable";
  const shift = { build, opcode: instruction.opcode, value, half: scalar(bits / 2), amountType: typeOf(amount) };
  const constant = findConstant(fn, amount);
  const halves = constant ? shiftByConstant(shift, Number(unsignedValue(constant))) : shiftByVariable(shift, amount);
  build.merge(result, halves);
});

const widenAmount = converting(null, null, "G_ZEXT");

export const SHIFTS: Family = family({
  widenScalar: {
    G_SHL: byTypeIndex(converting("G_TRUNC", "G_ANYEXT"), widenAmount),
    G_LSHR: byTypeIndex(converting("G_TRUNC", "G_ZEXT"), widenAmount),
    G_ASHR: byTypeIndex(converting("G_TRUNC", "G_SEXT"), widenAmount),
  },
  narrowScalar: {
    "G_SHL G_LSHR G_ASHR": byTypeIndex(narrowValue, converting(null, null, "G_TRUNC")),
  },
});
