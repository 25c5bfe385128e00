// Integer arithmetic and comparison. A result that may overflow is computed exactly, in more bits, and then checked.
import { Flag } from "../../mir/flags.ts";
import type { Opcode } from "../../target/opcode-names.ts";
import { integerRange, topBit } from "../machine/bits.ts";
import { type Cell, cellOf, least, most, unknownBits } from "../machine/cell.ts";
import type { Term } from "../terms/term.ts";
import type { Lane, LaneRule, RuleMaker, RuleTable, Spread } from "./lane.ts";

type Operation = "add" | "sub" | "mul";

/** Whether the number keeps its value in that many bits. */
export function fits(exact: Term, width: number, isSigned: boolean): Term {
  if (width >= exact.width) return exact.table.true;
  return isSigned
    ? exact.slice(0, width).resize(exact.width, true).eq(exact)
    : exact.slice(width, exact.width - width).eq(0);
}

/** The nearest number of that width to a wider, signed one. */
export function saturate(exact: Term, width: number, isSigned: boolean): Term {
  const [lowest, highest] = integerRange(width, isSigned);
  const bits = exact.slice(0, width);
  return fits(exact, width, isSigned).choose(bits, exact.sign().choose(bits.like(lowest), highest));
}

function wrapped(operation: Operation, a: Term, b: Term, carry?: Term): Term {
  return carry ? a[operation](b)[operation](carry.ne(0).resize(a.width)) : a[operation](b);
}

/** As a signed number. */
function exactly(operation: Operation, isSigned: boolean, a: Term, b: Term, carry?: Term): Term {
  const width = operation === "mul" ? 2 * a.width + Number(!isSigned) : a.width + 2;
  return wrapped(operation, a.resize(width, isSigned), b.resize(width, isSigned), carry);
}

const overflows = (operation: Operation, isSigned: boolean, a: Term, b: Term, carry?: Term): Term =>
  fits(exactly(operation, isSigned, a, b, carry), a.width, isSigned).not();

/** Through carries, an undefined bit affects all the bits above it. A sum can take any value where a source does. */
function bitsAbove(operation: Operation): (a: Cell, b: Cell, carry?: Cell) => Spread {
  return (a, b, carry) => {
    const lowest = a.undef.or(b.undef.resize(a.width, true)).or(carry?.undef.ne(0).resize(a.width) ?? 0);
    const undef = lowest.or(lowest.neg());
    return {
      undef,
      isExact: operation === "mul" ? undef.table.false : undef.eq(a.undef).or(undef.eq(b.undef.resize(a.width))),
    };
  };
}

function wrapping(operation: Operation): RuleMaker {
  return ({ flags, terms }) => {
    const stated = [Flag.NoUnsignedWrap, Flag.NoSignedWrap].filter((flag) => flags & flag);
    return {
      value: (a, b) => ({
        bits: a[operation](b),
        isPoison: terms.any(stated.map((flag) => overflows(operation, flag === Flag.NoSignedWrap, a, b))),
      }),
      spread: bitsAbove(operation),
    };
  };
}

export const asTruth = (holds: Term, { terms, width, truth }: Lane): Term =>
  holds.choose(terms.constant(width, truth), 0);

function withOverflow(isSigned: boolean, operation: Operation): [RuleMaker, RuleMaker] {
  const flag: RuleMaker = (lane) => ({
    value: (a, b, carry) => asTruth(overflows(operation, isSigned, a, b, carry), lane),
    spread: () => ({ undef: asTruth(lane.terms.true, lane), isExact: lane.terms.false }),
  });
  return [() => ({ value: (a, b, carry) => wrapped(operation, a, b, carry), spread: bitsAbove(operation) }), flag];
}

function saturating(isSigned: boolean, operation: Operation): RuleMaker {
  return ({ width }) => ({ value: (a, b) => saturate(exactly(operation, isSigned, a, b), width, isSigned) });
}

function saturatingTruncation(isSigned: boolean, resultIsSigned: boolean): RuleMaker {
  return ({ width }) => ({ value: (a) => saturate(a.resize(a.width + 1, isSigned), width, resultIsSigned) });
}

const canBe = (cell: Cell, value: bigint): Term => cell.bits.xor(value).and(unknownBits(cell).not()).eq(0);

function division(isSigned: boolean, part: "quotient" | "remainder"): RuleMaker {
  return ({ width, flags }) => ({
    traps: (a, b) => canBe(b, 0n).or(isSigned ? canBe(a, topBit(width)).and(canBe(b, -1n)) : 0),
    value(a, b) {
      const remainder = (): Term => (isSigned ? a.srem(b) : a.urem(b));
      if (part === "remainder") return remainder();
      return { bits: isSigned ? a.sdiv(b) : a.udiv(b), isPoison: flags & Flag.Exact ? remainder().ne(0) : undefined };
    },
  });
}

/** The scale is the immediate. Which way the last digit rounds is not specified; here it is down. */
function fixedPoint(isSigned: boolean, operation: "multiply" | "divide", saturates: boolean): RuleMaker {
  return ({ width, immediate: scale }) => {
    function exact(a: Term, b: Term): Term {
      if (operation === "multiply") return a.mul(b).ashr(scale);
      const roundsUp = a.shl(scale).srem(b).ne(0).and(a.sign().xor(b.sign()));
      return a.shl(scale).sdiv(b).sub(roundsUp.resize(a.width));
    }
    return {
      isInexact: true,
      traps: operation === "divide" ? (_, b) => canBe(b, 0n) : undefined,
      value(a, b) {
        const result = exact(a.resize(2 * width + 2, isSigned), b.resize(2 * width + 2, isSigned));
        return {
          bits: saturate(result, width, isSigned),
          isPoison: saturates ? undefined : fits(result, width, isSigned).not(),
        };
      },
    };
  };
}

/** In unsigned order. */
const ORDERS: Readonly<Record<string, (a: Term, b: Term) => Term>> = {
  eq: (a, b) => a.eq(b),
  ne: (a, b) => a.ne(b),
  gt: (a, b) => a.ugt(b),
  ge: (a, b) => a.ult(b).not(),
  lt: (a, b) => a.ult(b),
  le: (a, b) => a.ugt(b).not(),
};

function compare(lane: Lane): LaneRule {
  const { sourceWidths, predicate = "eq", flags, width, truth } = lane;
  const holds = ORDERS[predicate.slice(-2)];
  // With the sign bit flipped, signed order is unsigned order.
  const flip = predicate.startsWith("s") ? topBit(sourceWidths[0]) : 0n;
  function isSettled(...cells: Cell[]): Term {
    const [a, b] = cells.map(({ bits, undef }) => cellOf(bits.xor(flip), undef));
    if (predicate.length === 2) return a.bits.xor(b.bits).and(a.undef.or(b.undef).not()).ne(0);
    return holds(least(a), most(b)).eq(holds(most(a), least(b)));
  }
  return {
    value: (a, b) => ({
      bits: asTruth(holds(a.xor(flip), b.xor(flip)), lane),
      isPoison: flags & Flag.SameSign ? a.sign().xor(b.sign()) : undefined,
    }),
    spread: (a, b) => ({
      undef: asTruth(isSettled(a, b).not(), lane),
      isExact: truth === 1n || width === 1 ? undefined : isSettled(a, b),
    }),
  };
}

const offsetPointer: RuleMaker = ({ width, flags, terms }) => ({
  value(base, offset) {
    const leaves = (isSigned: boolean): Term =>
      fits(base.resize(width + 2).add(offset.resize(width + 2, isSigned)), width, false).not();
    // `inbounds` implies `nusw`.
    const [signed, unsigned] = [flags & (Flag.NoUnsignedSignedWrap | Flag.InBounds), flags & Flag.NoUnsignedWrap];
    const isPoison = terms.any([...(signed ? [leaves(true)] : []), ...(unsigned ? [leaves(false)] : [])]);
    return { bits: base.add(offset.resize(width, true)), isPoison };
  },
  spread: bitsAbove("add"),
});

function carrylessProduct(a: Term, b: Term): Term {
  return b.split(1).reduce((sum, bit, at) => sum.xor(bit.choose(a.shl(at), 0)), a.like(0));
}

const plainly =
  (value: (a: Term, b: Term, lane: Lane) => Term): RuleMaker =>
  (lane) => ({ value: (a, b) => value(a, b, lane) });

/** The opcodes that come in a signed and an unsigned form. */
function signedOrUnsigned(isSigned: boolean): RuleTable {
  const either = (signed: Opcode, unsigned: Opcode): Opcode => (isSigned ? signed : unsigned);
  const [quotient, remainder] = [division(isSigned, "quotient"), division(isSigned, "remainder")];
  const less = (a: Term, b: Term): Term => a.less(b, isSigned);
  const average = (roundsUp: number): RuleMaker =>
    plainly((a, b) => exactly("add", isSigned, a, b).add(roundsUp).slice(1, a.width));
  return {
    [either("G_SDIV", "G_UDIV")]: quotient,
    [either("G_SREM", "G_UREM")]: remainder,
    [either("G_SDIVREM", "G_UDIVREM")]: [quotient, remainder] as const,
    [either("G_SADDO", "G_UADDO")]: withOverflow(isSigned, "add"),
    [either("G_SADDE", "G_UADDE")]: withOverflow(isSigned, "add"),
    [either("G_SSUBO", "G_USUBO")]: withOverflow(isSigned, "sub"),
    [either("G_SSUBE", "G_USUBE")]: withOverflow(isSigned, "sub"),
    [either("G_SMULO", "G_UMULO")]: withOverflow(isSigned, "mul"),
    [either("G_SMULH", "G_UMULH")]: plainly((a, b) => exactly("mul", isSigned, a, b).slice(a.width, a.width)),
    [either("G_SADDSAT", "G_UADDSAT")]: saturating(isSigned, "add"),
    [either("G_SSUBSAT", "G_USUBSAT")]: saturating(isSigned, "sub"),
    [either("G_SMIN", "G_UMIN")]: plainly((a, b) => less(a, b).choose(a, b)),
    [either("G_SMAX", "G_UMAX")]: plainly((a, b) => less(a, b).choose(b, a)),
    [either("G_SCMP", "G_UCMP")]: plainly((a, b, { width }) => less(b, a).resize(width).sub(less(a, b).resize(width))),
    [either("G_ABDS", "G_ABDU")]: plainly((a, b) => less(a, b).choose(b.sub(a), a.sub(b))),
    [either("G_SAVGFLOOR", "G_UAVGFLOOR")]: average(0),
    [either("G_SAVGCEIL", "G_UAVGCEIL")]: average(1),
    [either("G_SMULFIX", "G_UMULFIX")]: fixedPoint(isSigned, "multiply", false),
    [either("G_SMULFIXSAT", "G_UMULFIXSAT")]: fixedPoint(isSigned, "multiply", true),
    [either("G_SDIVFIX", "G_UDIVFIX")]: fixedPoint(isSigned, "divide", false),
    [either("G_SDIVFIXSAT", "G_UDIVFIXSAT")]: fixedPoint(isSigned, "divide", true),
  };
}

export const INTEGER_RULES: RuleTable = {
  G_ADD: wrapping("add"),
  G_SUB: wrapping("sub"),
  G_MUL: wrapping("mul"),
  G_ABS: plainly((a) => a.sign().choose(a.neg(), a)),
  G_CLMUL: plainly(carrylessProduct),
  G_ICMP: compare,
  G_PTR_ADD: offsetPointer,
  G_TRUNC_SSAT_S: saturatingTruncation(true, true),
  G_TRUNC_SSAT_U: saturatingTruncation(true, false),
  G_TRUNC_USAT_U: saturatingTruncation(false, false),
  ...signedOrUnsigned(true),
  ...signedOrUnsigned(false),
};
