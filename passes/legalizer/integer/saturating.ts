// Sums and shifts that stop at the end of their range.
import { signBit } from "../../mir/analysis/bits.ts";
import { registersOf, resultsOf } from "../../mir/analysis/definitions.ts";
import type { Register } from "../../mir/registers.ts";
import type { Opcode, OpcodeRecord } from "../../target/opcode-names.ts";
import { hasTrait } from "../../target/opcodes.ts";
import { withElementBits } from "../../target/types.ts";
import { converting } from "../convert.ts";
import { byTypeIndex, type Family, family, replacing } from "../family.ts";
import type { Rewrite } from "../hooks.ts";

/** In the top bits of a wider type, a value saturates where it did before. */
const widen = replacing(({ build, typeOf }, [result, left, right], { type, instruction }) => {
  const { opcode, flags } = instruction;
  const isShift = hasTrait(opcode, "takesCount");
  const sources = [build.anyext(type, left), isShift ? build.resize("G_ZEXT", type, right) : build.anyext(type, right)];
  const spare = build.constant(type, type.element.bits - typeOf(result).element.bits);
  const raised = sources.map((source, index) => (isShift && index === 1 ? source : build.shl(type, source, spare)));
  const wide = build.value(opcode, type, raised, flags);
  build.trunc(result, build.value(hasTrait(opcode, "signed") ? "G_ASHR" : "G_LSHR", type, [wide, spare]));
});

/** Limits the right operand to what the left one has room for. */
const saturateByClamping: Rewrite = ({ build, typeOf }, instruction) => {
  const [result, left, right] = registersOf(instruction);
  const type = typeOf(result);
  const adds = !hasTrait(instruction.opcode, "subtracts");
  const pick = (opcode: Opcode, a: Register, b: Register): Register => build.value(opcode, type, [a, b]);
  let clamped: Register;
  if (hasTrait(instruction.opcode, "signed")) {
    const greatest = build.constant(type, signBit(type.element.bits) - 1n);
    const least = build.constant(type, signBit(type.element.bits));
    const pivot = build.constant(type, adds ? 0 : -1);
    const room = (opcode: Opcode, end: Register): Register => {
      const side = pick(opcode, left, pivot);
      return adds ? build.sub(type, end, side) : build.sub(type, side, end);
    };
    const bounds = [room("G_SMAX", greatest), room("G_SMIN", least)];
    const [lower, upper] = adds ? bounds.toReversed() : bounds;
    clamped = pick("G_SMIN", pick("G_SMAX", lower, right), upper);
  } else {
    clamped = pick("G_UMIN", adds ? build.not(type, left) : left, right);
  }
  build.value(adds ? "G_ADD" : "G_SUB", result, [left, clamped]);
  return "replaced";
};

const WRAPPING: OpcodeRecord<Opcode> = {
  G_SADDSAT: "G_SADDO",
  G_UADDSAT: "G_UADDO",
  G_SSUBSAT: "G_SSUBO",
  G_USUBSAT: "G_USUBO",
};

/** Lets the sum wrap, and puts the end of the range in its place if it did. */
const saturateOnOverflow: Rewrite = ({ build, typeOf }, instruction) => {
  const { opcode } = instruction;
  const [result, ...sources] = registersOf(instruction);
  const type = typeOf(result);
  const { bits } = type.element;
  const [sum, overflow] = resultsOf(build.build(WRAPPING[opcode]!, [type, withElementBits(type, 1)], sources));
  const end = hasTrait(opcode, "signed")
    ? build.add(type, build.ashr(type, sum, build.constant(type, bits - 1)), build.constant(type, signBit(bits)))
    : build.constant(type, hasTrait(opcode, "subtracts") ? 0 : -1);
  build.select(result, overflow, end, sum);
  return "replaced";
};

const lowerSum: Rewrite = (cx, instruction) => {
  const needed: Opcode[] = hasTrait(instruction.opcode, "signed") ? ["G_SMIN", "G_SMAX"] : ["G_UMIN"];
  const canClamp = needed.every((opcode) => cx.rules.isLegalOrCustom(opcode, cx.typeOf(instruction.register(0))));
  return (canClamp ? saturateByClamping : saturateOnOverflow)(cx, instruction);
};

/** It overflowed if shifting back does not give the value again. */
const lowerShift = replacing(({ build, typeOf }, [result, value, amount], { instruction }) => {
  const type = typeOf(result);
  const flag = withElementBits(type, 1);
  const signed = hasTrait(instruction.opcode, "signed");
  const shifted = build.shl(type, value, amount);
  const restored = build.value(signed ? "G_ASHR" : "G_LSHR", type, [shifted, amount]);
  const endOnSameSide = (): Register => {
    const least = build.constant(type, signBit(type.element.bits));
    const greatest = build.constant(type, signBit(type.element.bits) - 1n);
    return build.select(type, build.icmp("slt", flag, value, build.constant(type, 0)), least, greatest);
  };
  const end = signed ? endOnSameSide() : build.constant(type, -1);
  build.select(result, build.icmp("ne", flag, value, restored), end, shifted);
});

export const SATURATING: Family = family({
  widenScalar: {
    "G_UADDSAT G_USUBSAT G_SADDSAT G_SSUBSAT": widen,
    "G_USHLSAT G_SSHLSAT": byTypeIndex(widen, converting(null, null, "G_ZEXT")),
  },
  lower: {
    "G_UADDSAT G_USUBSAT G_SADDSAT G_SSUBSAT": lowerSum,
    "G_USHLSAT G_SSHLSAT": lowerShift,
  },
});
