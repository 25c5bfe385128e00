// What all floating-point rules share: classes, fast-math flags, subnormals and NaNs.
import { Flag } from "../../mir/flags.ts";
import { NoMeaningError } from "../hooks.ts";
import { type Cell, cellOf } from "../machine/cell.ts";
import type { Term } from "../terms/term.ts";
import type { Lane, LaneResult, LaneRule } from "./lane.ts";
import { type Format, formatOfWidth } from "./soft-float.ts";

/** Flags that allow another result, and not just another sign of zero. */
const INEXACT_FLAGS = Flag.AllowReciprocal | Flag.Contract | Flag.ApproximateFunctions | Flag.Reassociate;

export class Float {
  readonly bits: Term;
  readonly format: Format;

  constructor(bits: Term, format: Format) {
    this.bits = bits;
    this.format = format;
  }

  get magnitude(): Term {
    return this.bits.and(this.format.signBit - 1n);
  }
  get isNan(): Term {
    return this.magnitude.ugt(this.format.infinity);
  }
  get isSignaling(): Term {
    return this.isNan.and(this.bits.and(this.format.quietBit).eq(0));
  }
  get isInfinite(): Term {
    return this.magnitude.eq(this.format.infinity);
  }
  get isZero(): Term {
    return this.magnitude.eq(0);
  }
  /** Zero or subnormal. */
  get isTiny(): Term {
    return this.bits.and(this.format.infinity).eq(0);
  }
  get isSubnormal(): Term {
    return this.isTiny.and(this.isZero.not());
  }

  /** In the unsigned order of these, numbers rise, and -0 comes before 0. */
  get rank(): Term {
    return this.bits.sign().choose(this.bits.not(), this.bits.or(this.format.signBit));
  }
  /** With one NaN for all. */
  get canonical(): Term {
    return this.isNan.choose(this.bits.like(this.format.infinity | this.format.quietBit), this.bits);
  }

  flushedIf(condition: Term, keepsSign: boolean): Float {
    if (condition.is(0)) return this;
    const zero = this.bits.and(keepsSign ? this.format.signBit : 0);
    return new Float(condition.and(this.isSubnormal).choose(zero, this.bits), this.format);
  }
}

function formatOf(width: number, isBfloat?: boolean): Format {
  const format = formatOfWidth(width, isBfloat);
  if (!format) throw new NoMeaningError(`a floating-point s${width} has no meaning yet`);
  return format;
}

export const resultFormat = ({ width, bfloats }: Lane): Format => formatOf(width, bfloats?.[0]);
export const sourceFormat = ({ sourceWidths, bfloats }: Lane, index: number): Format =>
  formatOf(sourceWidths[index], bfloats?.[index + 1]);

export function violatesFlags({ flags, terms }: Lane, floats: readonly Float[]): Term {
  return terms.any(
    floats.flatMap((x) => [...(flags & Flag.NoNaNs ? [x.isNan] : []), ...(flags & Flag.NoInfs ? [x.isInfinite] : [])]),
  );
}

/**
 * Undefined bits are harmless in a NaN's sign and payload, in a subnormal that is flushed, and in the sign of a zero
 * under `nsz`. A NaN that may be signaling is taken to be, if `signals`, since that allows more.
 */
function settled(lane: Lane, cell: Cell, format: Format, signals: boolean): Cell {
  const { bits, undef, poison } = cell;
  const { infinity, quietBit, signBit } = format;
  const { flushes, keepsSign } = lane.denormals(cell.width, "input");
  const x = new Float(bits, format);
  const isNan = bits.and(infinity | quietBit).eq(infinity | quietBit);
  const isZero = x.isTiny.and(flushes.or(x.isZero.and(undef.and(~signBit).eq(0))));
  const ignoresSign = lane.flags & Flag.NoSignedZeros ? lane.terms.true : keepsSign ? undef.sign().not() : flushes;
  const isHarmless = undef
    .and(infinity)
    .eq(0)
    .and(isNan.or(isZero.and(ignoresSign)));
  const maySignal = signals ? isHarmless.and(isNan).and(undef.and(quietBit).ne(0)) : lane.terms.false;
  return cellOf(maySignal.choose(bits.like(infinity | 1n), bits), isHarmless.choose(undef.like(0), undef), poison);
}

/** A rule whose first `count` sources are floats. `last` is the source after those. */
export function onFloats(
  lane: Lane,
  count: number,
  compute: (sources: Float[], last: Term) => Term | LaneResult,
  signals: boolean = true,
): LaneRule {
  const formats = lane.sourceWidths.slice(0, count).map((_, index) => sourceFormat(lane, index));
  return {
    value(...operands) {
      const sources = formats.map((format, index) => {
        const { flushes, keepsSign } = lane.denormals(operands[index].width, "input");
        return new Float(operands[index], format).flushedIf(flushes, keepsSign);
      });
      const computed = compute(sources, operands[count]);
      const result = "bits" in computed ? computed : { bits: computed };
      const avoided = sources
        .filter(({ bits }) => lane.denormals(bits.width, "input").isAvoided)
        .map((x) => x.isSubnormal);
      return {
        ...result,
        isPoison: lane.terms.any([violatesFlags(lane, sources), ...avoided]).or(result.isPoison ?? 0),
      };
    },
    settle: (cell, index) => (index < count ? settled(lane, cell, formats[index], signals) : cell),
    isInexact: (lane.flags & INEXACT_FLAGS) !== 0,
  };
}

/**
 * A NaN's sign and payload are anything, and a signaling NaN may come through unquieted. A subnormal may be flushed, if
 * the mode says so, but need not be.
 */
export function floatResult(lane: Lane, bits: Term, sources: readonly Float[]): LaneResult {
  const { terms } = lane;
  const format = resultFormat(lane);
  const { signBit, quietBit } = format;
  const x = new Float(bits, format);
  const { flushes, keepsSign, isAvoided } = lane.denormals(lane.width, "output");
  // The least normal number may be a subnormal that was rounded up.
  const mayBeFlushed = isAvoided ? x.isSubnormal.or(x.magnitude.eq(2n * quietBit)) : terms.false;
  const flushed = x.flushedIf(flushes, keepsSign).bits;
  const ignoresZeroSign = lane.flags & Flag.NoSignedZeros ? terms.true : terms.false;
  const when = (condition: Term, mask: bigint): Term => condition.choose(bits.like(mask), 0);
  const signals = x.isNan.and(terms.any(sources.map((each) => each.isSignaling)));
  const comesOfZero = x.isInfinite.and(terms.any(sources.map((each) => each.isZero)));
  return {
    bits: flushes.is(0) ? x.canonical : lane.choice().and(x.isTiny).choose(flushed, x.canonical),
    undef: when(x.isNan, signBit | (quietBit - 1n)).or(when(ignoresZeroSign.and(x.isZero), signBit)),
    tolerated: when(signals, quietBit)
      .or(when(ignoresZeroSign.and(comesOfZero), signBit))
      .or(bits.xor(flushed)),
    isPoison: violatesFlags(lane, [x]).or(mayBeFlushed),
  };
}
