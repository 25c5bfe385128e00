// Floating-point opcodes, rounding to nearest. What needs rounding is an opaque function, and all else is a term.
import { Flag } from "../../mir/flags.ts";
import { bitLength, clamp, integerRange, readerOf } from "../machine/bits.ts";
import type { Term } from "../terms/term.ts";
import { Float, floatResult, onFloats, resultFormat, sourceFormat, violatesFlags } from "./float-lanes.ts";
import { asTruth, fits, saturate } from "./integers.ts";
import type { Lane, LaneRule, RuleMaker, RuleTable } from "./lane.ts";
import * as soft from "./soft-float.ts";
import { type ExactFloat, type Format, isNan, type RoundingMode } from "./soft-float.ts";

/** A function of floats and perhaps one integer. Those of one name must compute the same. */
function opaque(
  name: string,
  width: number,
  sources: readonly Float[],
  integer: Term | undefined,
  compute: (sources: ExactFloat[], integer: bigint) => bigint,
): Term {
  const formats = sources.map(({ format }) => format);
  const operands = [...sources.map((each) => each.canonical), ...(integer ? [integer] : [])];
  const signature = `${name} ${formats.map((format) => format.fractionBits).join()}`;
  return operands[0].table.opaque(signature, width, operands, (...values) =>
    compute(
      formats.map((format, index) => soft.decode(format, values[index])),
      values[formats.length],
    ),
  );
}

/** Rounds what `compute` gives. */
function rounding(
  name: string,
  count: number,
  compute: (sources: ExactFloat[], integer: bigint, lane: Lane) => ExactFloat,
): RuleMaker {
  return (lane) => {
    const format = resultFormat(lane);
    const rounded = (sources: ExactFloat[], integer: bigint): bigint =>
      soft.encode(format, compute(sources, integer, lane));
    return onFloats(lane, count, (sources, integer) =>
      floatResult(lane, opaque(`${name} ${format.fractionBits}`, lane.width, sources, integer, rounded), sources),
    );
  };
}

const arithmetic = (name: string, count: number, compute: (...sources: ExactFloat[]) => ExactFloat): RuleMaker =>
  rounding(name, count, (sources) => compute(...sources));

const roundToIntegral = (mode: RoundingMode): RuleMaker =>
  arithmetic(`round ${mode}`, 1, (x) => soft.roundToWhole(x, mode));

/** It has the sign of `x`, even if it is zero, as that of an infinity is. */
function fractionOf(x: ExactFloat): ExactFloat {
  if (isNan(x)) return x;
  const rest = x.kind === "infinite" ? soft.fromInteger(0n) : soft.add(x, soft.negated(soft.roundToWhole(x, "zero")));
  return { ...rest, isNegative: x.isNegative };
}

const roundedTo = (format: Format, x: ExactFloat): ExactFloat => soft.decode(format, soft.encode(format, x));

const add = arithmetic("add", 2, soft.add);
const multiply = arithmetic("multiply", 2, soft.multiply);

/** As a sum, so that a solver sees them to be the same. */
const subtract: RuleMaker = (lane) => {
  const rule = add(lane);
  const { flushes, keepsSign } = lane.denormals(lane.width, "input");
  const format = sourceFormat(lane, 1);
  return {
    ...rule,
    value: (a, b, c) => rule.value(a, new Float(b, format).flushedIf(flushes, keepsSign).bits.xor(format.signBit), c),
  };
};

const unfusedMultiplyAdd: RuleMaker = (lane) => {
  const two = { ...lane, sourceWidths: lane.sourceWidths.slice(1) };
  const [product, sum] = [multiply(two), add(two)];
  return onFloats(lane, 3, (sources) => {
    const [x, y, z] = sources.map(({ bits }) => bits);
    const bitsOf = (result: ReturnType<LaneRule["value"]>): Term => ("bits" in result ? result.bits : result);
    return floatResult(lane, bitsOf(sum.value(bitsOf(product.value(x, y, z)), z, z)), sources);
  });
};

/** No libm rounds these correctly, so both versions use JavaScript's. A half is computed as a float first. */
function approximately(width: number, value: number): ExactFloat {
  return width === 16 ? roundedTo(soft.SINGLE, soft.fromNumber(value)) : soft.fromNumber(value);
}

function transcendental(name: string, count: number, compute: (...sources: number[]) => number): RuleMaker {
  return rounding(name, count, (sources, _, { width }) => approximately(width, compute(...sources.map(soft.toNumber))));
}

const ofMath = (
  name: "sin" | "cos" | "tan" | "asin" | "acos" | "atan" | "sinh" | "cosh" | "tanh" | "exp" | "log" | "log2" | "log10",
): RuleMaker => transcendental(name, 1, Math[name]);

/** C's `pow`, which differs from JavaScript's where the base is 1 or -1. */
const power = (x: number, y: number): number => (x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y);

/** The second source is a signed integer. */
function withInteger(name: string, compute: (x: ExactFloat, n: bigint, lane: Lane) => ExactFloat): RuleMaker {
  return rounding(name, 1, ([x], n, lane) => compute(x, BigInt.asIntN(lane.sourceWidths[1], n), lane));
}

const integerPower = withInteger("powi", (x, n, { width }) => approximately(width, power(soft.toNumber(x), Number(n))));

/** Past the range of every format. */
const HUGE_SCALE = 40_000n;

/** For a fraction from a half up to one. */
const exponentOf = (x: ExactFloat): number => (x.digits === 0n ? 0 : x.scale + bitLength(x.digits));

const exponent: RuleMaker = (lane) =>
  onFloats(lane, 1, ([x]) => ({
    bits: opaque("exponent", lane.width, [x], undefined, ([exact]) => BigInt(exponentOf(exact))),
    undef: x.isNan.or(x.isInfinite).resize(lane.width, true),
  }));

/** Unlike arithmetic, it must flush and must quiet. */
const canonicalize: RuleMaker = (lane) =>
  onFloats(lane, 1, ([x]) => {
    const { flushes, keepsSign } = lane.denormals(lane.width, "output");
    return floatResult(lane, x.flushedIf(flushes, keepsSign).bits, []);
  });

/**
 * Minimum or maximum. `nan` says whether a NaN is returned (`wins`), ignored (`loses`), or ignored only if quiet. For
 * `minnum` the LangRef allows both of the last two (`disputed`).
 */
function minOrMax(wanted: "less" | "greater", nan: "wins" | "loses" | "losesIfQuiet" | "disputed"): RuleMaker {
  return (lane) =>
    onFloats(
      lane,
      2,
      (sources) => {
        const [x, y] = sources;
        const signals = x.isSignaling.or(y.isSignaling);
        const givesNan = nan === "wins" ? x.isNan.or(y.isNan) : nan === "losesIfQuiet" ? signals : lane.terms.false;
        const takesX = y.isNan.or(x.isNan.not().and(wanted === "less" ? x.rank.ult(y.rank) : x.rank.ugt(y.rank)));
        const result = floatResult(lane, givesNan.choose(x.bits.like(-1), takesX.choose(x.bits, y.bits)), sources);
        if (nan !== "disputed") return result;
        const unlikeZeros = x.isZero.and(y.isZero).choose(x.bits.xor(y.bits), 0);
        return { ...result, tolerated: signals.resize(lane.width, true).or(unlikeZeros).or(result.tolerated!) };
      },
      nan !== "losesIfQuiet",
    );
}

/** These change nothing but the sign, even of a NaN or a subnormal. `signOf` is linear in each source's sign. */
function onSign(signOf: (a: Term, b: Term) => Term): RuleMaker {
  return (lane) => {
    const { width, flags, terms } = lane;
    const withSign = (sign: Term, a: Term): Term => sign.concat(a.slice(0, width - 1));
    return {
      value(...operands) {
        const [a, b] = operands;
        const bits = withSign(signOf(a, b), a);
        if (!(flags & (Flag.NoNaNs | Flag.NoInfs | Flag.NoSignedZeros))) return bits;
        const sources = lane.sourceWidths.map((_, index) => new Float(operands[index], sourceFormat(lane, index)));
        const isZero = flags & Flag.NoSignedZeros ? terms.any(sources.map((x) => x.isZero)) : terms.false;
        return { bits, tolerated: withSign(isZero, a.like(0)), isPoison: violatesFlags(lane, sources) };
      },
      spread(a, b = a) {
        const [clear, set] = [a.bits.like(0), b.bits.like(0)];
        return { undef: withSign(signOf(a.undef, b.undef).xor(signOf(clear, set)), a.undef) };
      },
    };
  };
}

/** What fast-math flags do to a value that a G_SELECT or a G_PHI passes on. */
export const passingOn: RuleMaker = (lane) => onSign((a) => a.sign())(lane);

/** A value that does not fit is poison, or undefined, or the nearest that does. */
function toInteger(isSigned: boolean, mode: RoundingMode, onOverflow: "poison" | "undefined" | "nearest"): RuleMaker {
  return (lane) => {
    const { width, terms } = lane;
    const [lowest, highest] = integerRange(width + 2, true);
    const rule = onFloats(lane, 1, ([x]) => {
      const exact = opaque(`integer ${mode}`, width + 2, [x], undefined, ([float]) =>
        clamp(soft.floatToInteger(float, mode) ?? (float.isNegative ? lowest : highest), lowest, highest),
      );
      if (onOverflow === "nearest") return x.isNan.choose(terms.constant(width, 0), saturate(exact, width, isSigned));
      const [bits, overflows] = [exact.slice(0, width), fits(exact, width, isSigned).not()];
      return onOverflow === "poison" ? { bits, isPoison: overflows } : { bits, undef: overflows.resize(width, true) };
    });
    if (onOverflow !== "poison") return rule;
    return {
      ...rule,
      spread: () => ({ undef: terms.constant(width, -1), isPoison: terms.true, isExact: terms.false }),
    };
  };
}

/** Integers up to this width go through one function, so that a solver sees an extension to change nothing. */
const WIDEST_USUAL = 128;

function fromInteger(isSigned: boolean): RuleMaker {
  return (lane) => {
    const width = Math.max(lane.sourceWidths[0], WIDEST_USUAL) + 1;
    const [format, read] = [resultFormat(lane), readerOf(width, true)];
    return onFloats(lane, 0, (_, a) => {
      const bits = opaque(`float ${format.fractionBits}`, lane.width, [], a.resize(width, isSigned), (_none, n) =>
        soft.encode(format, soft.fromInteger(read(n))),
      );
      // No integer gives a NaN or a subnormal.
      const x = new Float(bits, format);
      const isPoison = violatesFlags(lane, [x]).or(lane.flags & Flag.NonNegative ? a.sign() : 0);
      return {
        bits,
        isPoison,
        undef: lane.flags & Flag.NoSignedZeros ? x.isZero.choose(bits.like(format.signBit), 0) : undefined,
      };
    });
  };
}

/** By a predicate's name without its `o` or `u`, for numbers. */
const ORDERS: Readonly<Record<string, (less: Term, equal: Term) => Term>> = {
  eq: (_, equal) => equal,
  gt: (less, equal) => less.or(equal).not(),
  ge: (less) => less.not(),
  lt: (less) => less,
  le: (less, equal) => less.or(equal),
  ne: (_, equal) => equal.not(),
  rd: (less) => less.like(1),
  no: (less) => less.like(0),
};

const compare: RuleMaker = (lane) => {
  const { predicate = "false", terms } = lane;
  const rule = onFloats(lane, 2, ([x, y]) => {
    if (predicate === "true" || predicate === "false")
      return asTruth(predicate === "true" ? terms.true : terms.false, lane);
    const equal = x.bits.eq(y.bits).or(x.isZero.and(y.isZero));
    const holds = ORDERS[predicate.slice(1)](x.rank.ult(y.rank).and(equal.not()), equal);
    return asTruth(x.isNan.or(y.isNan).choose(predicate.startsWith("u") ? terms.true : terms.false, holds), lane);
  });
  return { ...rule, spread: () => ({ undef: asTruth(terms.true, lane), isExact: terms.false }), isInexact: false };
};

/** The bits of its mask are the two NaNs, and then the numbers from -inf up to +inf. Subnormals are never flushed. */
const classify: RuleMaker = (lane) => ({
  value(a) {
    const x = new Float(a, sourceFormat(lane, 0));
    const isNormal = x.isTiny.or(x.isInfinite).or(x.isNan).not();
    const bySize = [x.isZero, x.isSubnormal, isNormal, x.isInfinite];
    const classes = [
      x.isSignaling,
      x.isNan.and(x.isSignaling.not()),
      ...bySize.toReversed().map((each) => each.and(a.sign())),
      ...bySize.map((each) => each.and(a.sign().not())),
    ];
    return asTruth(lane.terms.any(classes.filter((_, bit) => (lane.immediate >> bit) & 1)), lane);
  },
  spread: () => ({ undef: asTruth(lane.terms.true, lane), isExact: lane.terms.false }),
});

const convert = arithmetic("convert", 1, (x) => x);

const PLAIN_RULES = {
  G_FADD: add,
  G_FSUB: subtract,
  G_FMUL: multiply,
  G_FDIV: arithmetic("divide", 2, soft.divide),
  G_FREM: arithmetic("remainder", 2, soft.remainder),
  G_FMA: arithmetic("fma", 3, (x, y, z) => soft.add(soft.multiply(x, y), z)),
  G_FSQRT: arithmetic("sqrt", 1, soft.squareRoot),
  G_FLDEXP: withInteger("ldexp", (x, n) => ({ ...x, scale: x.scale + Number(clamp(n, -HUGE_SCALE, HUGE_SCALE)) })),
  G_FCMP: compare,
} satisfies RuleTable;

/** Each computes as its plain form does in the default environment. */
export const STRICT_RULES: RuleTable = {
  ...Object.fromEntries(Object.entries(PLAIN_RULES).map(([opcode, rule]) => [opcode.replace("G_", "G_STRICT_"), rule])),
  G_STRICT_FCMPS: compare,
};

export const FLOAT_RULES: RuleTable = {
  ...PLAIN_RULES,
  ...STRICT_RULES,
  G_FMAD: unfusedMultiplyAdd,
  G_FPEXT: convert,
  G_FPTRUNC: convert,
  G_FCANONICALIZE: canonicalize,
  G_FMODF: [arithmetic("fraction", 1, fractionOf), roundToIntegral("zero")],
  G_FFREXP: [arithmetic("significand", 1, (x) => ({ ...x, scale: x.scale - exponentOf(x) })), exponent],

  G_FNEG: onSign((a) => a.sign().not()),
  G_FABS: onSign((a) => a.table.false),
  G_FCOPYSIGN: onSign((_, b) => b.sign()),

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

  G_IS_FPCLASS: classify,

  G_FSIN: ofMath("sin"),
  G_FCOS: ofMath("cos"),
  G_FTAN: ofMath("tan"),
  G_FASIN: ofMath("asin"),
  G_FACOS: ofMath("acos"),
  G_FATAN: ofMath("atan"),
  G_FSINH: ofMath("sinh"),
  G_FCOSH: ofMath("cosh"),
  G_FTANH: ofMath("tanh"),
  G_FEXP: ofMath("exp"),
  G_FLOG: ofMath("log"),
  G_FLOG2: ofMath("log2"),
  G_FLOG10: ofMath("log10"),
  G_FSINCOS: [ofMath("sin"), ofMath("cos")],
  G_FEXP2: transcendental("exp2", 1, (x) => 2 ** x),
  G_FEXP10: transcendental("exp10", 1, (x) => 10 ** x),
  G_FATAN2: transcendental("atan2", 2, Math.atan2),
  G_FPOW: transcendental("pow", 2, power),
  G_FPOWI: (lane) => ({ ...integerPower(lane), isInexact: true }),
};
