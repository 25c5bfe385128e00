// Counting leading zeros, trailing zeros and ones. Type 0 is the count's, type 1 the value's.
import { repeatedByte } from "../../mir/analysis/bits.ts";
import { registersOf } from "../../mir/analysis/definitions.ts";
import type { Instruction } from "../../mir/instruction.ts";
import { alignTo } from "../../mir/ir/data-layout.ts";
import type { Register } from "../../mir/registers.ts";
import type { Opcode } from "../../target/opcode-names.ts";
import { s1, type Type, withElementBits } from "../../target/types.ts";
import { converting } from "../convert.ts";
import { becoming, byTypeIndex, type Family, family, replacing } from "../family.ts";
import type { Legalization, Rewrite } from "../hooks.ts";

/** The same count of zeros, in the form that is undefined for the value 0. */
function zeroUndefined({ opcode }: Instruction): Opcode {
  return opcode === "G_CTLZ" ? "G_CTLZ_ZERO_UNDEF" : opcode === "G_CTTZ" ? "G_CTTZ_ZERO_UNDEF" : opcode;
}

const widenValue = replacing(({ build, typeOf }, [result, value], { type, instruction }) => {
  const { opcode } = instruction;
  const { bits } = typeOf(value).element;
  const spare = (): Register => build.constant(type, type.element.bits - bits);
  const wide = zeroUndefined(instruction) === "G_CTTZ_ZERO_UNDEF" ? build.anyext(type, value) : build.zext(type, value);
  const count = (): Register => {
    switch (opcode) {
      case "G_CTTZ":
        // A one just above the value stops the count there.
        return build.value("G_CTTZ_ZERO_UNDEF", type, [build.or(type, wide, build.constant(type, 1n << BigInt(bits)))]);
      case "G_CTLZ":
        return build.sub(type, build.value(opcode, type, [wide]), spare());
      case "G_CTLZ_ZERO_UNDEF":
        return build.value(opcode, type, [build.shl(type, wide, spare())]);
      default:
        return build.value(opcode, type, [wide]);
    }
  };
  build.resize("G_ZEXT", result, count());
});

const narrowValue = replacing(({ build, typeOf }, [result, value], { type: half, instruction }) => {
  const { opcode } = instruction;
  if (typeOf(value).kind !== "scalar" || typeOf(value).bits !== 2 * half.bits) return "unable";
  const type = typeOf(result);
  const halves = build.unmerge(half, value);
  if (opcode === "G_CTPOP") {
    const [low, high] = halves.map((part) => build.value(opcode, type, [part]));
    build.add(result, high, low);
    return;
  }
  // The count starts in the near half, and reaches the far one only if that is all zeros.
  const [near, far] = zeroUndefined(instruction) === "G_CTLZ_ZERO_UNDEF" ? halves.toReversed() : halves;
  const isNearEmpty = build.icmp("eq", s1, near, build.constant(half, 0));
  const throughFar = build.add(type, build.value(opcode, type, [far]), build.constant(type, half.bits));
  const withinNear = build.value(zeroUndefined(instruction), type, [near]);
  build.select(result, isNearEmpty, throughFar, withinNear);
});

function isProvided({ rules }: Legalization, opcode: Opcode, count: Type, value: Type): boolean {
  return rules.isLegalOrCustom(opcode, count, value) || rules.actionFor(opcode, count, value) === "libcall";
}

/** Uses the form that is undefined at zero, if the target has it. */
function guardAgainstZero(cx: Legalization, instruction: Instruction): boolean {
  const { build, typeOf } = cx;
  const [result, value] = registersOf(instruction);
  const [countType, type] = [typeOf(result), typeOf(value)];
  const partial = zeroUndefined(instruction);
  if (!isProvided(cx, partial, countType, type)) return false;
  const count = build.value(partial, countType, [value]);
  const isZero = build.icmp("eq", withElementBits(type, 1), value, build.constant(type, 0));
  build.select(result, isZero, build.constant(countType, type.element.bits), count);
  return true;
}

/** Smears the highest one downwards, and counts what is not set. */
const lowerLeadingZeros = replacing((cx, [result, value], { instruction }) => {
  if (guardAgainstZero(cx, instruction)) return;
  const { build, typeOf } = cx;
  const type = typeOf(value);
  let smeared = value;
  for (let distance = 1; distance < type.element.bits; distance *= 2) {
    smeared = build.or(type, smeared, build.lshr(type, smeared, build.constant(type, distance)));
  }
  const ones = build.value("G_CTPOP", typeOf(result), [smeared]);
  build.sub(result, build.constant(typeOf(result), type.element.bits), ones);
});

/** `~x & (x - 1)` has a one for each trailing zero. */
const lowerTrailingZeros: Rewrite = (cx, instruction) => {
  if (guardAgainstZero(cx, instruction)) return "replaced";
  const { build, typeOf } = cx;
  const [result, value] = registersOf(instruction);
  const type = typeOf(value);
  const allOnes = build.constant(type, -1);
  const mask = build.and(type, build.xor(type, value, allOnes), build.add(type, value, allOnes));
  if (!isProvided(cx, "G_CTPOP", type, type) && isProvided(cx, "G_CTLZ", type, type)) {
    build.sub(result, build.constant(typeOf(result), type.element.bits), build.value("G_CTLZ", typeOf(result), [mask]));
    return "replaced";
  }
  instruction.setOpcode("G_CTPOP");
  instruction.setRegister(1, mask);
  return "kept";
};

/** The total must fit in the top byte. */
const WIDEST_BYTE_SUM = 248;

/** Counts each pair of bits, then each nibble and each byte, and adds up the bytes in the top one. */
const lowerOnes = replacing(({ build, rules, typeOf }, [result, value]) => {
  const type = typeOf(value);
  const { bits } = type.element;
  if (bits > WIDEST_BYTE_SUM) return "unable";
  if (bits % 8 !== 0) {
    const padded = withElementBits(type, alignTo(bits, 8));
    build.resize("G_ZEXT", result, build.value("G_CTPOP", padded, [build.zext(padded, value)]));
    return;
  }
  const bytes = (byte: number): Register => build.constant(type, repeatedByte(bits, byte));
  const down = (source: Register, count: number): Register => build.lshr(type, source, build.constant(type, count));

  const pairs = build.sub(type, value, build.and(type, down(value, 1), bytes(0x55)));
  const highPairs = down(pairs, 2);
  const pairMask = bytes(0x33);
  const nibbles = build.add(type, build.and(type, highPairs, pairMask), build.and(type, pairs, pairMask));
  let sums = build.and(type, build.add(type, down(nibbles, 4), nibbles), bytes(0x0f));

  const everyByte = bytes(0x01);
  const topByte = build.constant(type, bits - 8);
  if (["legal", "custom", "widenScalar"].includes(rules.actionFor("G_MUL", type))) {
    sums = build.mul(type, sums, everyByte);
  } else {
    for (let distance = 8; distance < bits; distance *= 2)
      sums = build.add(type, sums, build.shl(type, sums, build.constant(type, distance)));
  }
  if (typeOf(result) === type) build.lshr(result, sums, topByte);
  else build.resize("G_ZEXT", result, build.lshr(type, sums, topByte));
});

const COUNTS = "G_CTLZ G_CTLZ_ZERO_UNDEF G_CTTZ G_CTTZ_ZERO_UNDEF G_CTPOP";

export const BIT_COUNTS: Family = family({
  widenScalar: { [COUNTS]: byTypeIndex(converting("G_TRUNC"), widenValue) },
  narrowScalar: { [COUNTS]: byTypeIndex(converting("G_ZEXT"), narrowValue) },
  lower: {
    G_CTLZ_ZERO_UNDEF: becoming("G_CTLZ"),
    G_CTTZ_ZERO_UNDEF: becoming("G_CTTZ"),
    G_CTLZ: lowerLeadingZeros,
    G_CTTZ: lowerTrailingZeros,
    G_CTPOP: lowerOnes,
  },
});
