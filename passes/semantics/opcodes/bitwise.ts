// Logic, shifts, casts and counts.
import { Flag } from "../../mir/flags.ts";
import { bitLength, ones } from "../machine/bits.ts";
import { type Cell, least, most } from "../machine/cell.ts";
import { join, reverse, type Term } from "../terms/term.ts";
import { fits, saturate } from "./integers.ts";
import type { Lane, LaneRule, RuleMaker, RuleTable, Spread } from "./lane.ts";

/** An operation that only moves the bits of one source moves its undefined bits in the same way. */
function moving(move: (bits: Term) => Term, isPoison?: (bits: Term) => Term): LaneRule {
  return { value: (a) => ({ bits: move(a), isPoison: isPoison?.(a) }), spread: (a) => ({ undef: move(a.undef) }) };
}

/** The copies of an undefined sign bit are all alike, which a mask cannot say. */
function signExtending(from: number, width: number): LaneRule {
  const move = (a: Term): Term => a.slice(0, from).resize(width, true);
  return { value: move, spread: (a) => ({ undef: move(a.undef), isExact: a.undef.slice(from - 1, 1).not() }) };
}

/** For G_AND and G_OR, where a defined bit can mask an undefined one. */
function masking(unmasked: (bits: Term) => Term): LaneRule["spread"] {
  return (a, b) => ({ undef: a.undef.and(b.undef.or(unmasked(b.bits))).or(b.undef.and(unmasked(a.bits))) });
}

/** Undefined bits move with the others, if the amount is known. */
function byAmount(amount: Cell, moved: Term, isExact: Term = moved.table.true): Spread {
  const isKnown = amount.undef.eq(0);
  return { undef: isKnown.choose(moved, -1), isExact: isKnown.and(isExact) };
}

/** `violatesFlags` says whether the flags make the result poison. */
function shift(kind: "shl" | "lshr" | "ashr", violatesFlags: (lane: Lane, a: Term, by: Term) => Term[]): RuleMaker {
  return (lane) => {
    const { width, terms } = lane;
    return {
      value(a, amount) {
        const by = amount.resize(width);
        return { bits: a[kind](by), isPoison: terms.any([amount.atLeast(width), ...violatesFlags(lane, a, by)]) };
      },
      spread(a, amount) {
        const isPoison = most(amount).atLeast(width);
        const moved = a.undef[kind](amount.bits.resize(width));
        const { undef, isExact } = byAmount(amount, moved, kind === "ashr" ? a.undef.sign().not() : terms.true);
        return { undef, isPoison, isExact: isExact!.or(isPoison) };
      },
    };
  };
}

const losesBits = (a: Term, by: Term, isSigned: boolean): Term => a.shl(by)[isSigned ? "ashr" : "lshr"](by).ne(a);

const wrapFlags = ({ flags }: Lane): boolean[] => [
  ...(flags & Flag.NoUnsignedWrap ? [false] : []),
  ...(flags & Flag.NoSignedWrap ? [true] : []),
];

const dropsOnes = ({ flags }: Lane, a: Term, by: Term): Term[] =>
  flags & Flag.Exact ? [a.lshr(by).shl(by).ne(a)] : [];

function saturatingShift(isSigned: boolean): RuleMaker {
  return ({ width, terms }) => ({
    value(a, amount) {
      const exact = a.resize(2 * width + 1, isSigned).shl(amount.resize(2 * width + 1));
      return { bits: saturate(exact, width, isSigned), isPoison: amount.atLeast(width) };
    },
    spread: (a, amount) => ({ undef: a.bits.like(-1), isPoison: most(amount).atLeast(width), isExact: terms.false }),
  });
}

function funnel(direction: "left" | "right"): RuleMaker {
  return ({ width }) => {
    function move(high: Term, low: Term, amount: Term): Term {
      const wide = amount.resize(Math.max(amount.width, bitLength(BigInt(width))));
      const by = ((width & (width - 1)) === 0 ? wide.and(width - 1) : wide.urem(width)).resize(2 * width);
      return direction === "left"
        ? high.concat(low).shl(by).slice(width, width)
        : high.concat(low).lshr(by).slice(0, width);
    }
    return { value: move, spread: (a, b, amount) => byAmount(amount, move(a.undef, b.undef, amount.bits)) };
  };
}

function rotate(direction: "left" | "right"): RuleMaker {
  return (lane) => {
    const { value, spread } = funnel(direction)(lane);
    return { value: (a, amount) => value(a, a, amount), spread: (a, amount) => spread!(a, a, amount) };
  };
}

function bitField(isSigned: boolean): RuleMaker {
  return ({ width, terms }) => {
    function cut(a: Term, start: Term, size: Term): Term {
      const spare = a.like(width).sub(size.resize(width));
      return a.lshr(start.resize(width)).shl(spare)[isSigned ? "ashr" : "lshr"](spare);
    }
    const end = (start: Term, size: Term): Term => start.resize(start.width + 1).add(size.resize(start.width + 1));
    return {
      value: (a, start, size) => ({
        bits: cut(a, start, size),
        isPoison: size.eq(0).or(end(start, size).atLeast(width + 1)),
      }),
      spread(a, start, size) {
        const [undef, isPoison] = [cut(a.undef, start.bits, size.bits), start.undef.ne(0).or(size.undef.ne(0))];
        return { undef, isPoison, isExact: isPoison.not().and(isSigned ? undef.sign().not() : terms.true) };
      },
    };
  };
}

const powerOfTwoFrom = (width: number): number => 2 ** Math.ceil(Math.log2(width));

function countOnes(a: Term): Term {
  const size = powerOfTwoFrom(a.width);
  let sums = a.resize(size);
  for (let step = 1; step < size; step *= 2) {
    const mask = ones(size) / (ones(step) + 2n);
    sums = sums.and(mask).add(sums.lshr(step).and(mask));
  }
  return sums;
}

/** Each halving gives one bit of the count. A one past the far end stops it at the width. */
function countZeros(a: Term, end: "leading" | "trailing"): Term {
  const stop = a.table.constant(powerOfTwoFrom(a.width + 1) - a.width, -1);
  const digits: Term[] = [];
  for (let rest = end === "leading" ? a.concat(stop) : stop.concat(a); rest.width > 1; ) {
    const halves = rest.split(rest.width / 2);
    const [near, far] = end === "leading" ? halves.reverse() : halves;
    digits.unshift(near.eq(0));
    rest = digits[0].choose(far, near);
  }
  return join(digits);
}

/** LangRef makes such a count of zero poison, and LLVM 23 names the opcodes so. */
function counting(count: (bits: Term) => Term, zeroIsPoison = false): RuleMaker {
  return ({ width, sourceWidths: [from], terms }) => ({
    value: (a) => ({ bits: count(a).resize(width), isPoison: zeroIsPoison ? a.eq(0) : undefined }),
    // Each count only rises, or only falls, as bits are set.
    spread(a) {
      const isPoison = zeroIsPoison ? least(a).eq(0) : terms.false;
      const isSettled = count(least(a)).eq(count(most(a)));
      const undef = isSettled.choose(terms.constant(width, 0), ones(bitLength(BigInt(from))));
      return { undef, isPoison, isExact: isPoison.or(isSettled) };
    },
  });
}

const leadingZeros = (a: Term): Term => countZeros(a, "leading");
const trailingZeros = (a: Term): Term => countZeros(a, "trailing");

const resizing: RuleMaker = ({ width }) => ({ ...moving((a) => a.resize(width)), isArtifact: true });

const truncate: RuleMaker = (lane) => {
  const changes = (a: Term): Term =>
    lane.terms.any(wrapFlags(lane).map((isSigned) => fits(a, lane.width, isSigned).not()));
  return { ...moving((a) => a.resize(lane.width), changes), isArtifact: true };
};

const anyExtend: RuleMaker = (lane) => {
  const { width, sourceWidths, terms } = lane;
  return {
    ...resizing(lane),
    value: (a) => ({ bits: a.resize(width), undef: terms.constant(width, ~ones(sourceWidths[0])) }),
  };
};

/** A G_ASSERT_*: the result is poison if the assertion is false. */
function asserting(holds: (bits: Term, lane: Lane) => Term): RuleMaker {
  return (lane) => ({
    value: (a) => ({ bits: a, isPoison: holds(a, lane).not() }),
    spread: (a) => ({
      undef: a.undef,
      isPoison: holds(most(a), lane)
        .and(holds(least(a), lane))
        .not(),
    }),
  });
}

export const BITWISE_RULES: RuleTable = {
  G_AND: () => ({ value: (a, b) => a.and(b), spread: masking((bits) => bits) }),
  G_OR: ({ flags }) => ({
    value: (a, b) => ({ bits: a.or(b), isPoison: flags & Flag.Disjoint ? a.and(b).ne(0) : undefined }),
    spread: masking((bits) => bits.not()),
  }),
  G_XOR: () => ({ value: (a, b) => a.xor(b), spread: (a, b) => ({ undef: a.undef.or(b.undef) }) }),
  G_PTRMASK: ({ width, indexWidth = width }) => {
    const widened = (mask: Term): Term => mask.resize(Math.max(mask.width, indexWidth)).not().resize(width).not();
    const spread = masking((bits) => bits)!;
    return {
      value: (a, b) => a.and(widened(b)),
      spread: (a, b, c) => spread(a, { ...b, bits: widened(b.bits), undef: b.undef.resize(width) }, c),
    };
  },

  G_SHL: shift("shl", (lane, a, by) => wrapFlags(lane).map((isSigned) => losesBits(a, by, isSigned))),
  G_LSHR: shift("lshr", dropsOnes),
  G_ASHR: shift("ashr", dropsOnes),
  G_USHLSAT: saturatingShift(false),
  G_SSHLSAT: saturatingShift(true),
  G_FSHL: funnel("left"),
  G_FSHR: funnel("right"),
  G_ROTL: rotate("left"),
  G_ROTR: rotate("right"),
  G_UBFX: bitField(false),
  G_SBFX: bitField(true),
  G_BSWAP: () => moving((a) => reverse(a, 8)),
  G_BITREVERSE: () => moving((a) => reverse(a, 1)),

  G_CTPOP: counting(countOnes),
  G_CTLZ: counting(leadingZeros),
  G_CTTZ: counting(trailingZeros),
  G_CTLZ_ZERO_UNDEF: counting(leadingZeros, true),
  G_CTTZ_ZERO_UNDEF: counting(trailingZeros, true),
  G_CTLS: ({ width }) => ({
    value: (a) =>
      leadingZeros(a.xor(a.sign().resize(a.width, true)))
        .sub(1)
        .resize(width),
  }),

  G_TRUNC: truncate,
  G_ZEXT: ({ width, flags }) => moving((a) => a.resize(width), flags & Flag.NonNegative ? (a) => a.sign() : undefined),
  G_SEXT: ({ width, sourceWidths: [from] }) => signExtending(from, width),
  G_ANYEXT: anyExtend,
  G_SEXT_INREG: ({ width, immediate }) => signExtending(immediate, width),
  G_PTRTOINT: resizing,
  G_INTTOPTR: resizing,
  G_IMPLICIT_DEF: ({ width, terms }) => ({
    value: () => ({ bits: terms.constant(width, 0), undef: terms.constant(width, -1) }),
  }),
  G_POISON: ({ width, terms }) => ({ value: () => ({ bits: terms.constant(width, 0), isPoison: terms.true }) }),

  G_ASSERT_ZEXT: asserting((a, { immediate }) => fits(a, immediate, false)),
  G_ASSERT_SEXT: asserting((a, { immediate }) => fits(a, immediate, true)),
  G_ASSERT_ALIGN: asserting((a, { immediate }) => a.urem(immediate).eq(0)),
};
