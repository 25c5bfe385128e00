// Floating-point opcodes, in the default environment: rounding to nearest, and no flushing of subnormals.
import { Flag } from "../../mir/flags.ts";
import { type LaneResult, type LaneRule, NoMeaningError } from "../hooks.ts";
import { bitLength, clamp, integerRange, readerOf, topBit } from "../machine/bits.ts";
import type { Cell } from "../machine/cell.ts";
import type { Lane, RuleMaker, RuleTable } from "./lane.ts";
import * as soft from "./soft-float.ts";
import { type ExactFloat, type Format, isNan, isZero, type RoundingMode } from "./soft-float.ts";

/** Flags that allow another result, and not just another sign of zero. */
const INEXACT_FLAGS = Flag.AllowReciprocal | Flag.Contract | Flag.ApproximateFunctions | Flag.Reassociate;

function formatOf(width: number, isBfloat?: boolean): Format {
  const format = soft.formatOfWidth(width, isBfloat);
  if (!format) throw new NoMeaningError(`a floating-point s${width} has no meaning yet`);
  return format;
}

const resultFormat = ({ width, bfloats }: Lane): Format => formatOf(width, bfloats?.[0]);

function violatesFlags(flags: number, x: ExactFloat): boolean {
  return isNan(x) ? (flags & Flag.NoNaNs) !== 0 : x.kind === "infinite" && (flags & Flag.NoInfs) !== 0;
}

/** Decodes the first `count` sources. Undefined bits are harmless if they are only a NaN's sign and payload. */
function onFloats(lane: Lane, count: number, compute: (sources: ExactFloat[], last: bigint) => LaneResult): LaneRule {
  const formats = lane.sourceWidths.slice(0, count).map((width, index) => formatOf(width, lane.bfloats?.[index + 1]));
  const isHarmless = (cell: Cell, index: number): boolean => {
    if (cell.isDefined || index >= count) return cell.isDefined;
    const quietNan = formats[index].infinity | formats[index].quietBit;
    return (cell.min & quietNan) === quietNan;
  };
  return {
    value(a, b, c) {
      const sources = formats.map((format, index) => soft.decode(format, index === 0 ? a : index === 1 ? b : c));
      if (lane.flags && sources.some((x) => violatesFlags(lane.flags, x))) return "poison";
      return compute(sources, count === 0 ? a : b);
    },
    propagate: (...cells) => (cells.every(isHarmless) ? 0n : -1n),
    isInexact: (lane.flags & INEXACT_FLAGS) !== 0,
  };
}

/** A NaN's sign and payload are anything. A signaling NaN may come through unquieted. */
function rounded(lane: Lane, exact: ExactFloat, sources: readonly ExactFloat[]): LaneResult {
  const format = resultFormat(lane);
  const { signBit, quietBit } = format;
  const bits = soft.encode(format, exact);
  if (lane.flags && violatesFlags(lane.flags, soft.decode(format, bits))) return "poison";
  if (isNan(exact)) {
    const tolerated = sources.some(({ kind }) => kind === "signaling") ? quietBit : 0n;
    return { bits, undef: signBit | (quietBit - 1n), tolerated };
  }
  if (!(lane.flags & Flag.NoSignedZeros)) return bits;
  if ((bits & ~signBit) === 0n) return { bits, undef: signBit };
  return exact.kind === "infinite" && sources.some(isZero) ? { bits, undef: 0n, tolerated: signBit } : bits;
}

function arithmetic(count: number, compute: (...sources: ExactFloat[]) => ExactFloat): RuleMaker {
  return (lane) => {
    resultFormat(lane);
    return onFloats(lane, count, (sources) => rounded(lane, compute(...sources), sources));
  };
}

const roundToIntegral = (rounding: RoundingMode): RuleMaker => arithmetic(1, (x) => soft.roundToWhole(x, rounding));

/** It has the sign of `x`, even if it is zero, as that of an infinity is. */
function fractionOf(x: ExactFloat): ExactFloat {
  if (isNan(x)) return x;
  const rest = x.kind === "infinite" ? soft.fromInteger(0n) : soft.add(x, soft.negated(soft.roundToWhole(x, "zero")));
  return { ...rest, isNegative: x.isNegative };
}

const roundedTo = (format: Format, x: ExactFloat): ExactFloat => soft.decode(format, soft.encode(format, x));

const unfusedMultiplyAdd: RuleMaker = (lane) =>
  arithmetic(3, (x, y, z) => soft.add(roundedTo(resultFormat(lane), soft.multiply(x, y)), z))(lane);

/** No libm rounds these correctly, so both versions use JavaScript's. A half is computed as a float first. */
function approximately(width: number, value: number): ExactFloat {
  return width === 16 ? roundedTo(soft.SINGLE, soft.fromNumber(value)) : soft.fromNumber(value);
}

function transcendental(count: number, compute: (...sources: number[]) => number): RuleMaker {
  return (lane) =>
    arithmetic(count, (...sources) => approximately(lane.width, compute(...sources.map(soft.toNumber))))(lane);
}

/** C's `pow`, which differs from JavaScript's where the base is 1 or -1. */
const power = (x: number, y: number): number => (x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y);

/** The second source is a signed integer. */
function withInteger(compute: (x: ExactFloat, n: bigint, lane: Lane) => ExactFloat, isInexact = false): RuleMaker {
  return (lane) => {
    const read = readerOf(lane.sourceWidths[1], true);
    const rule = onFloats(lane, 1, ([x], n) => rounded(lane, compute(x, read(n), lane), [x]));
    return { ...rule, isInexact: rule.isInexact || isInexact };
  };
}

/** Past the range of every format. */
const HUGE_SCALE = 40_000n;

/** For a fraction from a half up to one. */
const exponentOf = (x: ExactFloat): number => (x.digits === 0n ? 0 : x.scale + bitLength(x.digits));

/**
 * Minimum or maximum. `nan` says whether a NaN is returned (`wins`), ignored (`loses`), or ignored only if quiet. For
 * `minnum` the LangRef allows both of the last two (`disputed`).
 */
function minOrMax(wanted: "less" | "greater", nan: "wins" | "loses" | "losesIfQuiet" | "disputed"): RuleMaker {
  return (lane) =>
    onFloats(lane, 2, (sources) => {
      const [x, y] = sources;
      const signals = sources.some(({ kind }) => kind === "signaling");
      const order = soft.compareFloats(x, y);
      if (order === "unordered" && (nan === "wins" || (nan === "losesIfQuiet" && signals)))
        return rounded(lane, soft.NAN, sources);
      const takesX = order === "equal" ? x.isNegative === (wanted === "less") : order === wanted || isNan(y);
      const outcome = rounded(lane, takesX ? x : y, sources);
      if (nan !== "disputed" || typeof outcome !== "bigint") return outcome;
      const areUnlikeZeros = order === "equal" && x.isNegative !== y.isNegative;
      return { bits: outcome, undef: 0n, tolerated: signals ? -1n : areUnlikeZeros ? topBit(lane.width) : 0n };
    });
}

/** These change nothing but the sign, even of a NaN. */
function onSign(signOf: (a: bigint, b: bigint, lane: Lane) => boolean): RuleMaker {
  return (lane) => {
    const top = topBit(lane.width);
    const exactly = (a: bigint, b: bigint): bigint => (signOf(a, b, lane) ? a | top : a & ~top);
    const propagate = (a: Cell, b: Cell): bigint =>
      (a.undefBits & ~top) | ((exactly(a.max, b.max) ^ exactly(a.min, b.min)) & top);
    if (!lane.flags) return { value: exactly, propagate };
    const flagChecks = onFloats(lane, lane.sourceWidths.length, (sources) =>
      lane.flags & Flag.NoSignedZeros && sources.some(isZero) ? top : 0n,
    );
    return {
      value(a, b) {
        const tolerated = flagChecks.value(a, b, 0n);
        return typeof tolerated === "bigint" ? { bits: exactly(a, b), undef: 0n, tolerated } : tolerated;
      },
      propagate,
    };
  };
}

/** A value that does not fit is poison, or undefined, or the nearest that does. */
function toInteger(isSigned: boolean, mode: RoundingMode, onOverflow: "poison" | "undefined" | "nearest"): RuleMaker {
  return (lane) => {
    const [least, most] = integerRange(lane.width, isSigned);
    return {
      ...onFloats(lane, 1, ([x]) => {
        const exact = soft.floatToInteger(x, mode);
        if (exact !== undefined && exact >= least && exact <= most) return exact;
        if (onOverflow === "nearest") return isNan(x) ? 0n : x.isNegative ? least : most;
        return onOverflow === "poison" ? onOverflow : { bits: 0n, undef: -1n };
      }),
      ...(onOverflow === "poison" && { propagate: () => onOverflow }),
    };
  };
}

function fromInteger(isSigned: boolean): RuleMaker {
  return (lane) => {
    const read = readerOf(lane.sourceWidths[0], isSigned);
    const top = topBit(lane.sourceWidths[0]);
    resultFormat(lane);
    return onFloats(lane, 0, (_, a) =>
      lane.flags & Flag.NonNegative && a >= top ? "poison" : rounded(lane, soft.fromInteger(read(a)), []),
    );
  };
}

/** By a predicate's name without its `o` or `u`. */
const ACCEPTED_ORDERS: Readonly<Record<string, readonly string[]>> = {
  eq: ["equal"],
  gt: ["greater"],
  ge: ["greater", "equal"],
  lt: ["less"],
  le: ["less", "equal"],
  ne: ["less", "greater"],
  rd: ["less", "equal", "greater"],
  no: [],
};

const compare: RuleMaker = (lane) => {
  const { predicate = "false", truth } = lane;
  if (predicate === "true" || predicate === "false")
    return onFloats(lane, 2, () => (predicate === "true" ? truth : 0n));
  const accepted = [...ACCEPTED_ORDERS[predicate.slice(1)], ...(predicate.startsWith("u") ? ["unordered"] : [])];
  return onFloats(lane, 2, ([x, y]) => (accepted.includes(soft.compareFloats(x, y)) ? truth : 0n));
};

/** A float's bit number in the mask of G_IS_FPCLASS: the two NaNs, and then the numbers from -inf up to +inf. */
export function floatClassBit(width: number, x: ExactFloat, isBfloat?: boolean): number {
  if (isNan(x)) return x.kind === "signaling" ? 0 : 1;
  const isNormal = bitLength(x.digits) > formatOf(width, isBfloat).fractionBits;
  const rank = x.kind === "infinite" ? 3 : isNormal ? 2 : isZero(x) ? 0 : 1;
  return x.isNegative ? 5 - rank : 6 + rank;
}

/** A lane rule whose sources are floats of these widths, and arrive decoded. */
export function floatRule(widths: readonly number[], compute: (...sources: ExactFloat[]) => LaneResult): LaneRule {
  const lane = { width: widths[0], sourceWidths: widths, flags: 0, truth: 1n, immediate: 0, isBefore: false };
  return onFloats(lane, widths.length, (sources) => compute(...sources));
}

export const FLOAT_RULES: RuleTable = {
  G_FADD: arithmetic(2, soft.add),
  G_FSUB: arithmetic(2, (x, y) => soft.add(x, soft.negated(y))),
  G_FMUL: arithmetic(2, soft.multiply),
  G_FDIV: arithmetic(2, soft.divide),
  G_FREM: arithmetic(2, soft.remainder),
  G_FMA: arithmetic(3, (x, y, z) => soft.add(soft.multiply(x, y), z)),
  G_FMAD: unfusedMultiplyAdd,
  G_FSQRT: arithmetic(1, soft.squareRoot),
  G_FPEXT: arithmetic(1, (x) => x),
  G_FPTRUNC: arithmetic(1, (x) => x),
  G_FCANONICALIZE: (lane) => onFloats(lane, 1, ([x]) => rounded(lane, x, [])),
  G_FLDEXP: withInteger((x, n) => ({ ...x, scale: x.scale + Number(clamp(n, -HUGE_SCALE, HUGE_SCALE)) })),
  G_FMODF: [arithmetic(1, fractionOf), roundToIntegral("zero")],
  G_FFREXP: [
    arithmetic(1, (x) => ({ ...x, scale: x.scale - exponentOf(x) })),
    (lane) => onFloats(lane, 1, ([x]) => (x.kind === "finite" ? BigInt(exponentOf(x)) : { bits: 0n, undef: -1n })),
  ],

  G_FNEG: onSign((a, _, { width }) => a < topBit(width)),
  G_FABS: onSign(() => false),
  G_FCOPYSIGN: onSign((_, b, { sourceWidths }) => b >= topBit(sourceWidths[1])),

  G_FMINNUM: minOrMax("less", "disputed"),
  G_FMAXNUM: minOrMax("greater", "disputed"),
  G_FMINNUM_IEEE: minOrMax("less", "losesIfQuiet"),
  G_FMAXNUM_IEEE: minOrMax("greater", "losesIfQuiet"),
  G_FMINIMUM: minOrMax("less", "wins"),
  G_FMAXIMUM: minOrMax("greater", "wins"),
  G_FMINIMUMNUM: minOrMax("less", "loses"),
  G_FMAXIMUMNUM: minOrMax("greater", "loses"),

  G_FCEIL: roundToIntegral("up"),
  G_FFLOOR: roundToIntegral("down"),
  G_FRINT: roundToIntegral("even"),
  G_FNEARBYINT: roundToIntegral("even"),
  G_INTRINSIC_ROUNDEVEN: roundToIntegral("even"),
  G_INTRINSIC_ROUND: roundToIntegral("away"),
  G_INTRINSIC_TRUNC: roundToIntegral("zero"),

  G_FPTOSI: toInteger(true, "zero", "poison"),
  G_FPTOUI: toInteger(false, "zero", "poison"),
  G_FPTOSI_SAT: toInteger(true, "zero", "nearest"),
  G_FPTOUI_SAT: toInteger(false, "zero", "nearest"),
  G_LROUND: toInteger(true, "away", "undefined"),
  G_LLROUND: toInteger(true, "away", "undefined"),
  G_INTRINSIC_LRINT: toInteger(true, "even", "undefined"),
  G_INTRINSIC_LLRINT: toInteger(true, "even", "undefined"),
  G_SITOFP: fromInteger(true),
  G_UITOFP: fromInteger(false),

  G_FCMP: compare,
  G_IS_FPCLASS: (lane) =>
    onFloats(lane, 1, ([x]) =>
      (lane.immediate >> floatClassBit(lane.sourceWidths[0], x, lane.bfloats?.[1])) & 1 ? lane.truth : 0n,
    ),

  G_FSIN: transcendental(1, Math.sin),
  G_FCOS: transcendental(1, Math.cos),
  G_FTAN: transcendental(1, Math.tan),
  G_FASIN: transcendental(1, Math.asin),
  G_FACOS: transcendental(1, Math.acos),
  G_FATAN: transcendental(1, Math.atan),
  G_FSINH: transcendental(1, Math.sinh),
  G_FCOSH: transcendental(1, Math.cosh),
  G_FTANH: transcendental(1, Math.tanh),
  G_FEXP: transcendental(1, Math.exp),
  G_FLOG: transcendental(1, Math.log),
  G_FLOG2: transcendental(1, Math.log2),
  G_FLOG10: transcendental(1, Math.log10),
  G_FSINCOS: [transcendental(1, Math.sin), transcendental(1, Math.cos)],
  G_FEXP2: transcendental(1, (x) => 2 ** x),
  G_FEXP10: transcendental(1, (x) => 10 ** x),
  G_FATAN2: transcendental(2, Math.atan2),
  G_FPOW: transcendental(2, power),
  G_FPOWI: withInteger((x, n, { width }) => approximately(width, power(soft.toNumber(x), Number(n))), true),
};
