// Reversing bytes and bits.
import { repeatedByte } from "../../mir/analysis/bits.ts";
import type { Builder, Destination } from "../../mir/build/builder.ts";
import type { Register } from "../../mir/registers.ts";
import { s8, vector } from "../../target/types.ts";
import { convertSource } from "../convert.ts";
import { type Family, family, type Handler, replacing } from "../family.ts";
import { splitEvenly } from "../parts.ts";

/** The reversed value ends up in the top bits. */
const widen: Handler = (cx, instruction, { type }) => {
  const { build, typeOf } = cx;
  const result = instruction.register(0);
  const reversed = build.fresh(type);
  convertSource(cx, instruction, 1, type, "G_ANYEXT");
  instruction.setRegister(0, reversed);
  build.after(instruction);
  const spareBits = type.element.bits - typeOf(result).element.bits;
  const spare = build.constant(instruction.opcode === "G_BSWAP" ? build.fresh(type) : type, spareBits);
  build.trunc(result, build.lshr(type, reversed, spare));
  return "kept";
};

const narrow = replacing(({ build, typeOf }, [result, value], { type, instruction }) => {
  if (typeOf(result).bits % type.bits !== 0) return "unable";
  const parts = splitEvenly(build, value, type).reverse();
  const reversed = parts.map((part) => build.value(instruction.opcode, type, [part]));
  build.merge(result, reversed);
});

/** Exchanges bytes in pairs, from the outside in. */
const lowerByteSwap = replacing(({ build, typeOf }, [result, value]) => {
  const type = typeOf(value);
  const bytes = Math.ceil(type.element.bits / 8);
  const pairs = Math.ceil(bytes / 2);
  const distance = (pair: number): Register => build.constant(type, 8 * (bytes - 1 - 2 * pair));
  const sumAfter = (pair: number): Destination => (pair === pairs - 1 ? result : type);

  const outermost = distance(0);
  const lowest = build.shl(type, value, outermost);
  let sum = build.or(sumAfter(0), build.lshr(type, value, outermost), lowest);
  for (let pair = 1; pair < pairs; pair++) {
    const mask = build.constant(type, 0xffn << BigInt(8 * pair));
    const count = distance(pair);
    sum = build.or(type, sum, build.shl(type, build.and(type, value, mask), count));
    sum = build.or(sumAfter(pair), sum, build.and(type, build.lshr(type, value, count), mask));
  }
});

/** Exchanges each group of `size` bits with its neighbour. `upper` marks the higher ones in a byte. */
function exchangeGroups(build: Builder, result: Destination, value: Register, size: number, upper: number): Register {
  const type = build.typeOf(value);
  const count = build.constant(type, size);
  const mask = build.constant(type, repeatedByte(type.element.bits, upper));
  const lowered = build.lshr(type, build.and(type, value, mask), count);
  return build.or(result, lowered, build.and(type, build.shl(type, value, count), mask));
}

function reverseBitByBit(build: Builder, value: Register): Register {
  const type = build.typeOf(value);
  const { bits } = type.element;
  const moved = (from: number): Register => {
    const to = bits - 1 - from;
    const distance = build.constant(type, Math.abs(to - from));
    const shifted = build.value(to > from ? "G_SHL" : "G_LSHR", type, [value, distance]);
    return build.and(type, shifted, build.constant(type, 1n << BigInt(to)));
  };
  let sum = moved(0);
  for (let from = 1; from < bits; from++) sum = build.or(type, sum, moved(from));
  return sum;
}

const lowerBitReverse = replacing(({ build, rules, typeOf }, [result, value]) => {
  const type = typeOf(value);
  if (type.element.bits % 8 !== 0) {
    build.copy(result, reverseBitByBit(build, value));
    return;
  }
  const swapped = build.value("G_BSWAP", type, [value]);
  const bytes = vector(type.bits / 8, s8);
  if (type.kind === "vector" && rules.isLegal("G_BITREVERSE", bytes)) {
    build.bitcast(result, build.value("G_BITREVERSE", bytes, [build.bitcast(bytes, swapped)]));
  } else {
    const nibbles = exchangeGroups(build, type, swapped, 4, 0xf0);
    const pairs = exchangeGroups(build, type, nibbles, 2, 0xcc);
    exchangeGroups(build, result, pairs, 1, 0xaa);
  }
});

export const BIT_ORDER: Family = family({
  widenScalar: { "G_BSWAP G_BITREVERSE": widen },
  narrowScalar: { "G_BSWAP G_BITREVERSE": narrow },
  lower: { G_BSWAP: lowerByteSwap, G_BITREVERSE: lowerBitReverse },
});
