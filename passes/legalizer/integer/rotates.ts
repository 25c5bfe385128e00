// Rotates and funnel shifts, whose amounts count modulo the width.
import { isPowerOfTwo } from "../../mir/analysis/bits.ts";
import { everyElement, unsignedValue } from "../../mir/analysis/constants.ts";
import { registersOf } from "../../mir/analysis/definitions.ts";
import { Flag } from "../../mir/flags.ts";
import type { MachineFunction } from "../../mir/function.ts";
import type { Register } from "../../mir/registers.ts";
import type { Opcode } from "../../target/opcode-names.ts";
import { converting } from "../convert.ts";
import { byTypeIndex, type Family, family, replacing } from "../family.ts";
import type { Rewrite } from "../hooks.ts";

const otherFunnel = (funnel: Opcode): Opcode => (funnel === "G_FSHL" ? "G_FSHR" : "G_FSHL");

/** Then the opposite shift, by the width less the amount, stays in range. */
function isNeverWholeTurn(fn: MachineFunction, amount: Register, width: number): boolean {
  return everyElement(fn, amount, (constant) => unsignedValue(constant) % BigInt(width) !== 0n);
}

export const funnelByShifts: Rewrite = ({ fn, build, typeOf }, instruction) => {
  const [result, high, low, amount] = registersOf(instruction);
  const [type, amountType] = [typeOf(result), typeOf(amount)];
  const width = type.element.bits;
  const goesLeft = instruction.opcode === "G_FSHL";
  const modulo = (divisor: Register): Register => build.value("G_UREM", amountType, [amount, divisor]);

  let forward: Register;
  let backward: Register;
  // Where the amount may be 0, the opposite shift goes one bit first and the rest after.
  let firstBit: Register | undefined;
  if (isNeverWholeTurn(fn, amount, width)) {
    const turn = build.constant(amountType, width);
    forward = modulo(turn);
    backward = build.sub(amountType, turn, forward);
  } else {
    const last = build.constant(amountType, width - 1);
    forward = isPowerOfTwo(width) ? build.and(amountType, amount, last) : modulo(build.constant(amountType, width));
    backward = isPowerOfTwo(width)
      ? build.and(amountType, build.not(amountType, amount), last)
      : build.sub(amountType, last, forward);
    firstBit = build.constant(amountType, 1);
  }
  const shifted = (opcode: Opcode, value: Register, isForward: boolean): Register => {
    if (isForward) return build.value(opcode, type, [value, forward]);
    const started = firstBit === undefined ? value : build.value(opcode, type, [value, firstBit]);
    return build.value(opcode, type, [started, backward]);
  };
  build.value("G_OR", result, [shifted("G_SHL", high, goesLeft), shifted("G_LSHR", low, !goesLeft)], Flag.Disjoint);
  return "replaced";
};

const funnelByOpposite: Rewrite = ({ fn, build, typeOf }, instruction) => {
  const [result, high, low, amount] = registersOf(instruction);
  const [type, amountType] = [typeOf(result), typeOf(amount)];
  const opposite = otherFunnel(instruction.opcode);
  if (isNeverWholeTurn(fn, amount, type.element.bits)) {
    build.value(opposite, result, [high, low, build.negate(amountType, amount)]);
    return "replaced";
  }
  // Move the pair one bit the opposite way, and the rest by the amount's complement.
  const one = build.constant(amountType, 1);
  const middle = build.value(opposite, type, [high, low, one]);
  const pair =
    instruction.opcode === "G_FSHL" ? [build.lshr(type, high, one), middle] : [middle, build.shl(type, low, one)];
  build.value(opposite, result, [...pair, build.not(amountType, amount)]);
  return "replaced";
};

const lowerFunnel: Rewrite = (cx, instruction) => {
  const [type, amountType] = [0, 3].map((index) => cx.typeOf(instruction.register(index)));
  const hasOpposite = cx.rules.actionFor(otherFunnel(instruction.opcode), type, amountType) !== "lower";
  return (hasOpposite && isPowerOfTwo(type.element.bits) ? funnelByOpposite : funnelByShifts)(cx, instruction);
};

const rotateByShifts: Rewrite = ({ build, typeOf }, instruction) => {
  const [result, value, amount] = registersOf(instruction);
  const [type, amountType] = [typeOf(result), typeOf(amount)];
  const width = type.element.bits;
  const [forth, back]: Opcode[] = instruction.opcode === "G_ROTL" ? ["G_SHL", "G_LSHR"] : ["G_LSHR", "G_SHL"];
  const shift = (opcode: Opcode, source: Register, count: Register): Register =>
    build.value(opcode, type, [source, count]);
  const zero = build.constant(amountType, 0);
  const last = build.constant(amountType, width - 1);
  if (isPowerOfTwo(width)) {
    const negated = build.sub(amountType, zero, amount);
    const moved = shift(forth, value, build.and(amountType, amount, last));
    build.or(result, moved, shift(back, value, build.and(amountType, negated, last)));
  } else {
    const count = build.value("G_UREM", amountType, [amount, build.constant(amountType, width)]);
    const moved = shift(forth, value, count);
    const rest = build.sub(amountType, last, count);
    build.or(result, moved, shift(back, shift(back, value, build.constant(amountType, 1)), rest));
  }
  return "replaced";
};

const lowerRotate = replacing((cx, [result, value, amount], { instruction }) => {
  const { build, rules, typeOf } = cx;
  const [type, amountType] = [typeOf(result), typeOf(amount)];
  const [opposite, funnel]: Opcode[] = instruction.opcode === "G_ROTL" ? ["G_ROTR", "G_FSHL"] : ["G_ROTL", "G_FSHR"];
  const canNegate = isPowerOfTwo(type.element.bits);
  if (canNegate && rules.isLegalOrCustom(opposite, type, type)) {
    build.value(opposite, result, [value, build.negate(amountType, amount)]);
  } else if (rules.isLegalOrCustom(funnel, type, amountType)) {
    build.value(funnel, result, [value, value, amount]);
  } else if (canNegate && rules.isLegalOrCustom(otherFunnel(funnel), type, amountType)) {
    build.value(otherFunnel(funnel), result, [value, value, build.negate(amountType, amount)]);
  } else {
    return rotateByShifts(cx, instruction);
  }
});

export const ROTATES: Family = family({
  widenScalar: { "G_ROTL G_ROTR": byTypeIndex(null, converting(null, null, "G_ZEXT")) },
  lower: { "G_FSHL G_FSHR": lowerFunnel, "G_ROTL G_ROTR": lowerRotate },
});
