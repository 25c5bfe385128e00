// Reversing bytes and bits.
import { repeatedByte } from "../../mir/analysis/bits.ts";
import { registersOf } from "../../mir/analysis/definitions.ts";
import type { Builder, Target } from "../../mir/build/builder.ts";
import type { Register } from "../../mir/registers.ts";
import { s8, vector } from "../../target/types.ts";
import { convertSource } from "../convert.ts";
import { type Family, family, type Handler } from "../family.ts";
import type { Rewrite } from "../hooks.ts";
import { splitEvenly } from "../parts.ts";

/** The reversed value ends up in the top bits. */
const widen: Handler = (cx, instruction, { type }) => {
  const { build, typeOf } = cx;
  const result = instruction.register(0);
  const reversed = build.fresh(type);
  convertSource(cx, instruction, 1, type, "G_ANYEXT");
  instruction.setRegister(0, reversed);
  build.after(instruction);
  const spare = build.constant(
    instruction.opcode === "G_BSWAP" ? build.fresh(type) : type,
    type.element.bits - typeOf(result).element.bits,
  );
  build.trunc(result, build.lshr(type, reversed, spare));
  return "kept";
};

const narrow: Handler = ({ build, typeOf }, instruction, { type }) => {
  const [result, value] = registersOf(instruction);
  if (typeOf(result).bits % type.bits !== 0) return "unable";
  build.merge(
    result,
    splitEvenly(build, value, type)
      .reverse()
      .map((part) => build.value(instruction.opcode, type, [part])),
  );
  return "replaced";
};

/** Exchanges bytes in pairs, from the outside in. */
const lowerByteSwap: Rewrite = ({ build, typeOf }, instruction) => {
  const [result, value] = registersOf(instruction);
  const type = typeOf(value);
  const bytes = Math.ceil(type.element.bits / 8);
  const pairs = Math.ceil(bytes / 2);
  const distance = (pair: number): Register => build.constant(type, 8 * (bytes - 1 - 2 * pair));
  const sumAfter = (pair: number): Target => (pair === pairs - 1 ? result : type);

  const outermost = distance(0);
  const lowest = build.shl(type, value, outermost);
  let sum = build.or(sumAfter(0), build.lshr(type, value, outermost), lowest);
  for (let pair = 1; pair < pairs; pair++) {
    const mask = build.constant(type, 0xffn << BigInt(8 * pair));
    const count = distance(pair);
    sum = build.or(type, sum, build.shl(type, build.and(type, value, mask), count));
    sum = build.or(sumAfter(pair), sum, build.and(type, build.lshr(type, value, count), mask));
  }
  return "replaced";
};

/** Exchanges each group of `size` bits with its neighbour. `upper` marks the higher ones in a byte. */
function exchangeGroups(build: Builder, result: Target, value: Register, size: number, upper: number): Register {
  const type = build.typeOf(value);
  const count = build.constant(type, size);
  const mask = build.constant(type, repeatedByte(type.element.bits, upper));
  return build.or(
    result,
    build.lshr(type, build.and(type, value, mask), count),
    build.and(type, build.shl(type, value, count), mask),
  );
}

function reverseBitByBit(build: Builder, value: Register): Register {
  const type = build.typeOf(value);
  const { bits } = type.element;
  const moved = (from: number): Register => {
    const to = bits - 1 - from;
    const shifted = build.value(to > from ? "G_SHL" : "G_LSHR", type, [
      value,
      build.constant(type, Math.abs(to - from)),
    ]);
    return build.and(type, shifted, build.constant(type, 1n << BigInt(to)));
  };
  let sum = moved(0);
  for (let from = 1; from < bits; from++) sum = build.or(type, sum, moved(from));
  return sum;
}

const lowerBitReverse: Rewrite = ({ build, rules, typeOf }, instruction) => {
  const [result, value] = registersOf(instruction);
  const type = typeOf(value);
  if (type.element.bits % 8 !== 0) {
    build.copy(result, reverseBitByBit(build, value));
    return "replaced";
  }
  const swapped = build.value("G_BSWAP", type, [value]);
  const bytes = vector(type.bits / 8, s8);
  if (type.kind === "vector" && rules.isLegal("G_BITREVERSE", bytes)) {
    build.bitcast(result, build.value("G_BITREVERSE", bytes, [build.bitcast(bytes, swapped)]));
  } else {
    exchangeGroups(
      build,
      result,
      exchangeGroups(build, type, exchangeGroups(build, type, swapped, 4, 0xf0), 2, 0xcc),
      1,
      0xaa,
    );
  }
  return "replaced";
};

export const BIT_ORDER: Family = family({
  widenScalar: { "G_BSWAP G_BITREVERSE": widen },
  narrowScalar: { "G_BSWAP G_BITREVERSE": narrow },
  lower: { G_BSWAP: lowerByteSwap, G_BITREVERSE: lowerBitReverse },
});
