// Integer arithmetic and comparison. Each computes the exact result, and then checks or truncates it.
import { Flag } from "../../mir/flags.ts";
import type { Opcode } from "../../target/opcode-names.ts";
import type { LaneRule } from "../hooks.ts";
import { bitLength, clamp, integerRange, readerOf, topBit } from "../machine/bits.ts";
import type { Cell } from "../machine/cell.ts";
import type { Lane, RuleMaker, RuleTable } from "./lane.ts";

type Exact = (a: bigint, b: bigint, carry: bigint) => bigint;

const sum: Exact = (a, b, carry) => (carry === 0n ? a + b : a + b + 1n);
const difference: Exact = (a, b, borrow) => (borrow === 0n ? a - b : a - b - 1n);
const product: Exact = (a, b) => a * b;

function carrylessProduct(a: bigint, b: bigint): bigint {
  let result = 0n;
  for (let [shifted, rest] = [a, b]; rest > 0n; shifted <<= 1n, rest >>= 1n) if (rest & 1n) result ^= shifted;
  return result;
}

/** Through carries, an undefined bit affects all the bits above it. */
function bitsAbove(a: Cell, b: Cell, carry: Cell): bigint {
  const undefBits = a.undefBits | b.undefBits;
  return carry.isDefined ? -(undefBits & -undefBits) : -1n;
}

function overflowTest(width: number, isSigned: boolean, exact: Exact): (a: bigint, b: bigint, c: bigint) => boolean {
  const read = readerOf(width, isSigned);
  const [least, most] = integerRange(width, isSigned);
  return (a, b, carry) => {
    const result = exact(read(a), read(b), carry);
    return result < least || result > most;
  };
}

function wrapping(exact: Exact): RuleMaker {
  return ({ width, flags }) => {
    const tests = [Flag.NoUnsignedWrap, Flag.NoSignedWrap]
      .filter((flag) => flags & flag)
      .map((flag) => overflowTest(width, flag === Flag.NoSignedWrap, exact));
    if (tests.length === 0) return { value: exact, propagate: bitsAbove };
    return { value: (a, b) => (tests.some((overflows) => overflows(a, b, 0n)) ? "poison" : exact(a, b, 0n)) };
  };
}

function withOverflow(isSigned: boolean, exact: Exact): [RuleMaker, RuleMaker] {
  const flag: RuleMaker = ({ sourceWidths, truth }) => {
    const overflows = overflowTest(sourceWidths[0], isSigned, exact);
    return { value: (a, b, carry) => (overflows(a, b, carry) ? truth : 0n), propagate: () => truth };
  };
  return [() => ({ value: exact, propagate: bitsAbove }), flag];
}

/** `compute` takes the numbers that the first two sources stand for. */
function onNumbers(isSigned: boolean, compute: (a: bigint, b: bigint, lane: Lane) => bigint): RuleMaker {
  return (lane) => {
    const read = readerOf(lane.sourceWidths[0], isSigned);
    return { value: (a, b) => compute(read(a), read(b), lane) };
  };
}

function saturating(isSigned: boolean, exact: Exact, resultIsSigned = isSigned): RuleMaker {
  return (lane) => {
    const [least, most] = integerRange(lane.width, resultIsSigned);
    return onNumbers(isSigned, (a, b) => clamp(exact(a, b, 0n), least, most))(lane);
  };
}

const canBe = ({ bits, undefBits }: Cell, value: bigint): boolean => ((bits ^ value) & ~undefBits) === 0n;

function division(isSigned: boolean, part: "quotient" | "remainder"): RuleMaker {
  return ({ width, flags }) => {
    const read = readerOf(width, isSigned);
    const least = topBit(width);
    return {
      traps: (a, b) => canBe(b, 0n) || (isSigned && canBe(a, least) && canBe(b, b.mask)),
      value(a, b) {
        if (part === "remainder") return read(a) % read(b);
        return flags & Flag.Exact && read(a) % read(b) !== 0n ? "poison" : read(a) / read(b);
      },
    };
  };
}

/** The scale is the immediate. Which way the last digit rounds is not specified; here it is down. */
function fixedPoint(isSigned: boolean, operation: "multiply" | "divide", saturates: boolean): RuleMaker {
  return ({ width, immediate }) => {
    const read = readerOf(width, isSigned);
    const [least, most] = integerRange(width, isSigned);
    const scale = BigInt(immediate);
    const exact = (a: bigint, b: bigint): bigint => {
      if (operation === "multiply") return (a * b) >> scale;
      const roundsUp = (a << scale) % b !== 0n && a < 0n !== b < 0n;
      return (a << scale) / b - (roundsUp ? 1n : 0n);
    };
    return {
      isInexact: true,
      traps: (_, b) => operation === "divide" && canBe(b, 0n),
      value(a, b) {
        const result = exact(read(a), read(b));
        const fitted = clamp(result, least, most);
        return saturates || fitted === result ? fitted : "poison";
      },
    };
  };
}

const ORDERS: Readonly<Record<string, (a: bigint, b: bigint) => boolean>> = {
  eq: (a, b) => a === b,
  ne: (a, b) => a !== b,
  gt: (a, b) => a > b,
  ge: (a, b) => a >= b,
  lt: (a, b) => a < b,
  le: (a, b) => a <= b,
};

function compare({ sourceWidths, predicate = "eq", truth, flags }: Lane): LaneRule {
  const holds = ORDERS[predicate.slice(-2)];
  const top = topBit(sourceWidths[0]);
  // With the sign bit flipped, signed order is unsigned order.
  const flip = predicate.startsWith("s") ? top : 0n;
  const least = ({ bits, undefBits }: Cell): bigint => (bits ^ flip) & ~undefBits;
  const most = ({ bits, undefBits }: Cell): bigint => (bits ^ flip) | undefBits;
  const isSettled = (a: Cell, b: Cell): boolean =>
    predicate.length === 2
      ? ((a.bits ^ b.bits) & ~(a.undefBits | b.undefBits)) !== 0n
      : holds(least(a), most(b)) === holds(most(a), least(b));
  return {
    value: (a, b) => (flags & Flag.SameSign && (a ^ b) >= top ? "poison" : holds(a ^ flip, b ^ flip) ? truth : 0n),
    propagate: (a, b) => (isSettled(a, b) ? 0n : truth),
  };
}

const offsetPointer: RuleMaker = ({ width, sourceWidths, flags }) => {
  const signed = readerOf(sourceWidths[1], true);
  const [, most] = integerRange(width, false);
  return {
    value(base, offset) {
      const moved = base + signed(offset);
      const wrapsSigned = flags & Flag.NoUnsignedSignedWrap && (moved < 0n || moved > most);
      return wrapsSigned || (flags & Flag.NoUnsignedWrap && base + offset > most) ? "poison" : moved;
    },
    propagate: bitsAbove,
  };
};

/** The opcodes that come in a signed and an unsigned form. */
function signedOrUnsigned(isSigned: boolean): RuleTable {
  const either = (signed: Opcode, unsigned: Opcode): Opcode => (isSigned ? signed : unsigned);
  const [quotient, remainder] = [division(isSigned, "quotient"), division(isSigned, "remainder")];
  return {
    [either("G_SDIV", "G_UDIV")]: quotient,
    [either("G_SREM", "G_UREM")]: remainder,
    [either("G_SDIVREM", "G_UDIVREM")]: [quotient, remainder] as const,
    [either("G_SADDO", "G_UADDO")]: withOverflow(isSigned, sum),
    [either("G_SADDE", "G_UADDE")]: withOverflow(isSigned, sum),
    [either("G_SSUBO", "G_USUBO")]: withOverflow(isSigned, difference),
    [either("G_SSUBE", "G_USUBE")]: withOverflow(isSigned, difference),
    [either("G_SMULO", "G_UMULO")]: withOverflow(isSigned, product),
    [either("G_SMULH", "G_UMULH")]: onNumbers(isSigned, (a, b, { width }) => (a * b) >> BigInt(width)),
    [either("G_SADDSAT", "G_UADDSAT")]: saturating(isSigned, sum),
    [either("G_SSUBSAT", "G_USUBSAT")]: saturating(isSigned, difference),
    [either("G_SMIN", "G_UMIN")]: onNumbers(isSigned, (a, b) => (a < b ? a : b)),
    [either("G_SMAX", "G_UMAX")]: onNumbers(isSigned, (a, b) => (a > b ? a : b)),
    [either("G_SCMP", "G_UCMP")]: onNumbers(isSigned, (a, b) => clamp(a - b, -1n, 1n)),
    [either("G_ABDS", "G_ABDU")]: onNumbers(isSigned, (a, b) => (a > b ? a - b : b - a)),
    [either("G_SAVGFLOOR", "G_UAVGFLOOR")]: onNumbers(isSigned, (a, b) => (a + b) >> 1n),
    [either("G_SAVGCEIL", "G_UAVGCEIL")]: onNumbers(isSigned, (a, b) => (a + b + 1n) >> 1n),
    [either("G_SMULFIX", "G_UMULFIX")]: fixedPoint(isSigned, "multiply", false),
    [either("G_SMULFIXSAT", "G_UMULFIXSAT")]: fixedPoint(isSigned, "multiply", true),
    [either("G_SDIVFIX", "G_UDIVFIX")]: fixedPoint(isSigned, "divide", false),
    [either("G_SDIVFIXSAT", "G_UDIVFIXSAT")]: fixedPoint(isSigned, "divide", true),
  };
}

export const INTEGER_RULES: RuleTable = {
  G_ADD: wrapping(sum),
  G_SUB: wrapping(difference),
  G_MUL: wrapping(product),
  G_ABS: onNumbers(true, (a) => (a < 0n ? -a : a)),
  G_CLMUL: onNumbers(false, carrylessProduct),
  G_CTLS: onNumbers(true, (a, _, { sourceWidths }) => BigInt(sourceWidths[0] - 1 - bitLength(a < 0n ? ~a : a))),
  G_ICMP: compare,
  G_PTR_ADD: offsetPointer,
  G_TRUNC_SSAT_S: saturating(true, (a) => a),
  G_TRUNC_SSAT_U: saturating(true, (a) => a, false),
  G_TRUNC_USAT_U: saturating(false, (a) => a),
  ...signedOrUnsigned(true),
  ...signedOrUnsigned(false),
};
