// Logic, shifts, casts and counts.
import { Flag } from "../../mir/flags.ts";
import type { LaneRule } from "../hooks.ts";
import { bitLength, clamp, countOnes, integerRange, ones, readerOf, reversed, trailingZeros } from "../machine/bits.ts";
import type { Cell } from "../machine/cell.ts";
import type { Lane, RuleMaker, RuleTable } from "./lane.ts";

/** An operation that only moves or copies the bits of one source moves its undefined bits in the same way. */
function moving(move: (bits: bigint) => bigint, isPoison?: (bits: bigint) => boolean): LaneRule {
  return { value: isPoison ? (a) => (isPoison(a) ? "poison" : move(a)) : move, propagate: (a) => move(a.undefBits) };
}

const unchanged = (bits: bigint): bigint => bits;

/**
 * For G_AND and G_OR, where a defined bit can mask an undefined one. In AFTER it masks poison too, since lowerings pack
 * and blend lanes with masks. That does not apply to s1.
 */
function masking({ width, isBefore }: Lane, unmasked: (cell: Cell) => bigint): LaneRule["propagate"] {
  if (width === 1 && !isBefore) return undefined;
  return (a, b) => (a.undefBits & (b.undefBits | unmasked(b))) | (b.undefBits & unmasked(a));
}

/** `violatesFlags` says whether the flags make the result poison. */
function shift(
  { width }: Lane,
  move: (bits: bigint, amount: bigint) => bigint,
  violatesFlags?: (bits: bigint, amount: bigint) => boolean,
): LaneRule {
  const limit = BigInt(width);
  return {
    value: (a, amount) => (amount >= limit || violatesFlags?.(a, amount) ? "poison" : move(a, amount)),
    propagate: (a, amount) =>
      amount.max >= limit ? "poison" : amount.isDefined ? move(a.undefBits, amount.bits) : -1n,
  };
}

const shiftLeft: RuleMaker = (lane) => {
  const { width, flags } = lane;
  const losesBits = (isSigned: boolean, a: bigint, amount: bigint): boolean => {
    const exact = (isSigned ? BigInt.asIntN(width, a) : a) << amount;
    return exact !== (isSigned ? BigInt.asIntN(width, exact) : BigInt.asUintN(width, exact));
  };
  const wrapFlags = [Flag.NoUnsignedWrap, Flag.NoSignedWrap].filter((flag) => flags & flag);
  const violatesFlags = (a: bigint, amount: bigint): boolean =>
    wrapFlags.some((flag) => losesBits(flag === Flag.NoSignedWrap, a, amount));
  return shift(lane, (a, amount) => a << amount, wrapFlags.length > 0 ? violatesFlags : undefined);
};

function shiftRight(isSigned: boolean): RuleMaker {
  return (lane) => {
    const read = readerOf(lane.width, isSigned);
    const dropsOnes = (a: bigint, amount: bigint): boolean => (a >> amount) << amount !== a;
    return shift(lane, (a, amount) => read(a) >> amount, lane.flags & Flag.Exact ? dropsOnes : undefined);
  };
}

function saturatingShift(isSigned: boolean): RuleMaker {
  return (lane) => {
    const read = readerOf(lane.width, isSigned);
    const [least, most] = integerRange(lane.width, isSigned);
    const { value } = shift(lane, (a, amount) => clamp(read(a) << amount, least, most));
    return { value, propagate: (_, amount) => (amount.max >= lane.width ? "poison" : -1n) };
  };
}

function funnel(direction: "left" | "right"): RuleMaker {
  return ({ width }) => {
    const size = BigInt(width);
    const move = (high: bigint, low: bigint, amount: bigint): bigint =>
      ((high << size) | low) >> (direction === "left" ? size - (amount % size) : amount % size);
    return {
      value: move,
      propagate: (a, b, amount) => (amount.isDefined ? move(a.undefBits, b.undefBits, amount.bits) : -1n),
    };
  };
}

function rotate(direction: "left" | "right"): RuleMaker {
  return (lane) => {
    const { value, propagate } = funnel(direction)(lane);
    return { value: (a, amount) => value(a, a, amount), propagate: (a, amount) => propagate!(a, a, amount) };
  };
}

function bitField(isSigned: boolean): RuleMaker {
  return ({ width }) => {
    const cut = (a: bigint, start: bigint, size: bigint): bigint =>
      isSigned ? BigInt.asIntN(Number(size), a >> start) : BigInt.asUintN(Number(size), a >> start);
    const cutOrPoison = (a: bigint, start: bigint, size: bigint): bigint | "poison" =>
      size > 0n && start + size <= width ? cut(a, start, size) : "poison";
    return {
      value: cutOrPoison,
      propagate: (a, from, size) =>
        from.isDefined && size.isDefined ? cutOrPoison(a.undefBits, from.bits, size.bits) : "poison",
    };
  };
}

function counting(count: (bits: bigint, width: number) => number, zeroIsUndefined = false): RuleMaker {
  return ({ sourceWidths: [width] }) => ({
    value: (a) => (zeroIsUndefined && a === 0n ? { bits: 0n, undef: -1n } : BigInt(count(a, width))),
    // Each count only rises, or only falls, as bits are set.
    propagate({ min, max }) {
      if (zeroIsUndefined && min === 0n) return -1n;
      return count(min, width) === count(max, width) ? 0n : ones(bitLength(BigInt(width)));
    },
  });
}

const leadingZeros = (bits: bigint, width: number): number => width - bitLength(bits);

const truncate: RuleMaker = ({ width, sourceWidths: [from], flags }) => {
  const changes = (a: bigint): boolean =>
    ((flags & Flag.NoUnsignedWrap) !== 0 && a > ones(width)) ||
    ((flags & Flag.NoSignedWrap) !== 0 && BigInt.asIntN(width, a) !== BigInt.asIntN(from, a));
  return moving(unchanged, flags ? changes : undefined);
};

const zeroExtend: RuleMaker = ({ sourceWidths: [from], flags }) =>
  moving(unchanged, flags & Flag.NonNegative ? (a) => a > ones(from - 1) : undefined);

const anyExtend: RuleMaker = ({ width, sourceWidths: [from] }) => {
  const undef = ones(width) & ~ones(from);
  return { value: (bits) => ({ bits, undef }), propagate: (a) => a.undefBits };
};

/** A G_ASSERT_*: the result is poison if the assertion is false. */
function asserting(holds: (bits: bigint, lane: Lane) => boolean): RuleMaker {
  return (lane) => ({
    value: (a) => (holds(a, lane) ? a : "poison"),
    propagate: ({ min, max, undefBits }) => (holds(max, lane) && holds(min, lane) ? undefBits : "poison"),
  });
}

export const BITWISE_RULES: RuleTable = {
  G_AND: (lane) => ({ value: (a, b) => a & b, propagate: masking(lane, ({ bits }) => bits) }),
  G_OR: (lane) => ({
    value: lane.flags & Flag.Disjoint ? (a, b) => (a & b ? "poison" : a | b) : (a, b) => a | b,
    propagate: masking(lane, ({ bits }) => ~bits),
  }),
  G_XOR: () => ({ value: (a, b) => a ^ b, propagate: (a, b) => a.undefBits | b.undefBits }),
  G_PTRMASK: ({ sourceWidths }) => {
    const kept = ~ones(sourceWidths[1]);
    return { value: (a, b) => a & (b | kept), propagate: (a, b) => a.undefBits | b.undefBits };
  },

  G_SHL: shiftLeft,
  G_LSHR: shiftRight(false),
  G_ASHR: shiftRight(true),
  G_USHLSAT: saturatingShift(false),
  G_SSHLSAT: saturatingShift(true),
  G_FSHL: funnel("left"),
  G_FSHR: funnel("right"),
  G_ROTL: rotate("left"),
  G_ROTR: rotate("right"),
  G_UBFX: bitField(false),
  G_SBFX: bitField(true),
  G_BSWAP: ({ width }) => moving((a) => reversed(a, width, 8)),
  G_BITREVERSE: ({ width }) => moving((a) => reversed(a, width, 1)),

  G_CTPOP: counting(countOnes),
  G_CTLZ: counting(leadingZeros),
  G_CTTZ: counting(trailingZeros),
  G_CTLZ_ZERO_UNDEF: counting(leadingZeros, true),
  G_CTTZ_ZERO_UNDEF: counting(trailingZeros, true),

  G_TRUNC: truncate,
  G_ZEXT: zeroExtend,
  G_SEXT: ({ sourceWidths: [from] }) => moving(readerOf(from, true)),
  G_ANYEXT: anyExtend,
  G_SEXT_INREG: ({ immediate }) => moving((a) => BigInt.asIntN(immediate, a)),
  G_PTRTOINT: () => moving(unchanged),
  G_INTTOPTR: () => moving(unchanged),
  G_IMPLICIT_DEF: () => ({ value: () => ({ bits: 0n, undef: -1n }) }),
  G_POISON: () => ({ value: () => "poison" }),

  G_ASSERT_ZEXT: asserting((a, { immediate }) => a <= ones(immediate)),
  G_ASSERT_SEXT: asserting((a, { width, immediate }) => BigInt.asIntN(immediate, a) === BigInt.asIntN(width, a)),
  G_ASSERT_ALIGN: asserting((a, { immediate }) => a % BigInt(immediate) === 0n),
};
