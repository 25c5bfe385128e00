// Rules for floating point. Without `fullfp16`, halves are computed as singles.
import {
  any,
  type Condition,
  elementSizeOf,
  elementWiderThan,
  isScalar,
  isVector,
  type Machine,
  product,
  type RuleBook,
  s16,
  s32,
  s64,
  s128,
  scalarWiderThan,
  type Type,
  vector,
} from "mirlit/target";
import { elementAndVector, twice, v2s32, v2s64, v4s16, v4s32, v8s16, WORDS } from "./types.ts";

/** The formats that the machine computes in. */
interface Formats {
  readonly least: Type;
  readonly scalars: readonly Type[];
  readonly vectors: readonly Type[];
}

/** The largest vector of each format. */
const FULL = [v8s16, v4s32, v2s64];

export function defineFloats(rules: RuleBook, { subtarget }: Machine): void {
  const formats = subtarget.has("fullfp16")
    ? { least: s16, scalars: [s16, ...WORDS], vectors: [v4s16, v2s32, ...FULL] }
    : { least: s32, scalars: WORDS, vectors: [v2s32, v4s32, v2s64] };
  defineArithmetic(rules, formats);
  defineConversions(rules, formats);
  defineReductions(rules, formats);
}

function defineArithmetic(rules: RuleBook, { least, scalars, vectors }: Formats): void {
  rules
    .define("G_FCONSTANT")
    .legalFor([...scalars, s128])
    .clampScalar(0, least, s128);

  // By way of a float, a fused multiply-add of halves would be rounded twice. A double has digits enough.
  const isFusedOnHalves: Condition = ({ opcode, types }) =>
    opcode === "G_FMA" && least !== s16 && types[0].element === s16;
  rules
    .define(
      "G_FADD G_FSUB G_FMUL G_FDIV G_FMA G_FSQRT G_FMINNUM G_FMAXNUM G_FMINIMUM G_FMAXIMUM",
      "G_FCEIL G_FFLOOR G_FRINT G_FNEARBYINT G_INTRINSIC_TRUNC G_INTRINSIC_ROUND G_INTRINSIC_ROUNDEVEN",
    )
    .legalFor([...scalars, ...vectors])
    .libcallFor([s128])
    .scalarize(0, elementWiderThan(0, 64))
    .minScalarOrElement(0, s64, isFusedOnHalves)
    .minScalarOrElement(0, least)
    .minElements(0, v4s16)
    .maxElements(0, ...FULL)
    .moreElementsToNextPow2(0);

  rules
    .define("G_FABS G_FNEG")
    .legalFor([...scalars, ...vectors])
    .scalarize(0, elementWiderThan(0, 64))
    .lowerIf(elementWiderThan(0, 64))
    .minElements(0, v4s16)
    .maxElements(0, ...FULL)
    .moreElementsToNextPow2(0)
    .lowerFor([s16, v4s16, v8s16]);

  rules
    .define(
      "G_FREM G_FPOW G_FEXP G_FEXP2 G_FEXP10 G_FLOG G_FLOG2 G_FLOG10",
      "G_FSIN G_FCOS G_FTAN G_FASIN G_FACOS G_FATAN G_FATAN2 G_FSINH G_FCOSH G_FTANH",
    )
    .scalarize(0)
    .minScalar(0, s32)
    .libcallFor([...WORDS, s128]);
  rules
    .define("G_FPOWI")
    .scalarize(0)
    .minScalar(0, s32)
    .libcallFor(product([...WORDS, s128], [s32]));

  // The bits are blended in a vector register.
  rules
    .define("G_FCOPYSIGN")
    .moreElementsIf(isScalar(0), 0, (type) => vector(type === s16 ? 4 : 2, type))
    .lower();
  rules.define("G_FMAD G_IS_FPCLASS").lower();
  rules.define("G_GET_FPENV G_SET_FPENV G_RESET_FPENV G_GET_FPMODE G_SET_FPMODE G_RESET_FPMODE").libcall();

  rules
    .define("G_FCMP")
    .legalFor([...product([s32], scalars), ...twice(vectors)])
    .widenScalarOrElementToNextPow2(1)
    .clampScalar(0, s32, s32)
    .minScalarOrElement(1, least)
    .scalarize(1, elementWiderThan(1, 64))
    .minScalarOrElementSameAs(0, 1, isVector(0))
    .minElements(1, v4s16)
    .maxElements(1, ...FULL)
    .moreElementsToNextPow2(1)
    .libcallFor([[s32, s128]]);
}

function defineConversions(rules: RuleBook, { least, scalars, vectors }: Formats): void {
  const narrowings = [
    [s16, s32],
    [s16, s64],
    [s32, s64],
    [v4s16, v4s32],
    [v2s32, v2s64],
  ];
  rules
    .define("G_FPTRUNC")
    .legalFor(narrowings)
    .libcallFor(product([s16, ...WORDS], [s128]))
    .clampElements(0, v4s16, v4s16)
    .maxElements(0, v2s32)
    .scalarize(0);
  rules
    .define("G_FPEXT")
    .legalFor(narrowings.map((row) => row.toReversed()))
    .libcallFor(product([s128], [s16, ...WORDS]))
    .clampElements(0, v4s32, v4s32)
    .maxElements(0, v2s64)
    .scalarize(0);

  rules.define("G_LROUND G_LLROUND").legalFor(product([s64], WORDS));
  rules
    .define("G_INTRINSIC_LRINT G_INTRINSIC_LLRINT")
    .legalFor(product([s64], scalars))
    .libcallFor([[s64, s128]])
    .minScalarOrElement(1, least);

  const toIntegers = [...product(WORDS, scalars), ...twice(vectors)];
  const withQuads = product([...WORDS, s128], [...WORDS, s128]).filter((row) => row.includes(s128));
  // Every finite half fits in 64 bits.
  const isHalfToWide: Condition = ({ types: [to, from] }) => from === s16 && to.bits > 64;
  const elementsAre =
    (to: number, from: number): Condition =>
    ({ types }) =>
      types[0].element.bits === to && types[1].element.bits === from;
  /** A conversion keeps the lane's size, so the narrower side widens to one that a lane can have. */
  const isNarrowerLane =
    (index: number, sizes?: readonly number[]): Condition =>
    ({ types }) => {
      const { bits } = types[1 - index].element;
      return types[index].element.bits < bits && (sizes?.includes(bits) ?? bits <= 64);
    };

  rules
    .define("G_FPTOSI G_FPTOUI")
    .legalFor(toIntegers)
    .scalarize(0, elementWiderThan(0, 64))
    .scalarize(1, elementWiderThan(1, 64))
    .narrowScalarIf(isHalfToWide, 0, s64)
    .moreElementsToNextPow2(0)
    .widenScalarOrElementToNextPow2(0)
    .minScalar(0, s32)
    .widenScalarOrElementToNextPow2OrMin(1, least.bits)
    .widenScalarIf(isNarrowerLane(1), 1, elementSizeOf(0))
    .widenScalarIf(isNarrowerLane(0), 0, elementSizeOf(1))
    .minElements(0, v4s16)
    .maxElements(0, ...FULL)
    .libcallFor(withQuads);

  rules
    .define("G_FPTOSI_SAT G_FPTOUI_SAT")
    .legalFor(toIntegers)
    .scalarize(0, elementWiderThan(0, 64))
    .scalarize(1, elementWiderThan(1, 64))
    .lowerIf(any(scalarWiderThan(0, 64), scalarWiderThan(1, 64)))
    .moreElementsToNextPow2(0)
    .widenScalarToNextPow2(0, 32)
    .minScalar(0, s32)
    .widenScalarOrElementToNextPow2OrMin(1, least.bits)
    .widenScalarIf(isNarrowerLane(1, [16, 32, 64]), 1, elementSizeOf(0))
    .widenScalarIf(isNarrowerLane(0, [16, 32, 64]), 0, elementSizeOf(1))
    .widenScalarOrElementToNextPow2(0)
    .minElements(0, v4s16)
    .maxElements(0, ...FULL);

  rules
    .define("G_SITOFP G_UITOFP")
    .legalFor(toIntegers.map((row) => row.toReversed()))
    .scalarize(1, elementWiderThan(1, 64))
    .scalarize(0, elementWiderThan(0, 64))
    .moreElementsToNextPow2(1)
    .widenScalarOrElementToNextPow2(1)
    .minScalar(1, s32)
    .lowerIf((query) => isVector(1)(query) && elementsAre(16, 64)(query))
    .widenScalarOrElementToNextPow2OrMin(0, least.bits)
    // Going by way of doubles would round twice.
    .scalarize(0, elementsAre(32, 64))
    .widenScalarIf(isNarrowerLane(0), 0, elementSizeOf(1))
    .widenScalarIf(isNarrowerLane(1), 1, elementSizeOf(0))
    .minElements(0, v4s16)
    .maxElements(0, ...FULL)
    .libcallFor([...withQuads, [s16, s128]]);
}

function defineReductions(rules: RuleBook, { least, vectors }: Formats): void {
  rules
    .define("G_VECREDUCE_FADD")
    .legalFor(elementAndVector(vectors))
    .minScalarOrElement(0, least)
    .maxElements(1, ...FULL)
    .moreElementsToNextPow2(1)
    .scalarize(1)
    .lower();

  // With no instruction for it, halving as far as a D register leaves the least for scalars to do.
  rules
    .define("G_VECREDUCE_FMUL")
    .minScalarOrElement(0, least)
    .maxElements(1, ...FULL, v4s16, v2s32)
    .scalarize(1)
    .lower();

  rules
    .define("G_VECREDUCE_FMIN G_VECREDUCE_FMAX G_VECREDUCE_FMINIMUM G_VECREDUCE_FMAXIMUM")
    .legalFor(elementAndVector(vectors))
    .minScalarOrElement(0, least)
    .maxElements(1, ...FULL)
    .lower();

  rules.define("G_VECREDUCE_SEQ_FADD G_VECREDUCE_SEQ_FMUL").scalarize(2).lower();
}
