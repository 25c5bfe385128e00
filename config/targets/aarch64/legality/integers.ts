// Rules for integer arithmetic, logic, shifts, bit counts and comparisons.
import {
  absoluteBySelect,
  all,
  elementWiderThan,
  isPointerVector,
  isVector,
  type Machine,
  type RuleBook,
  type RuleList,
  s8,
  s16,
  s32,
  s64,
  s128,
  scalarNarrowerThan,
  typeIs,
} from "mirlit/target";
import { countOnes, countTrailingByReversal } from "./custom/bit-counts.ts";
import { funnelShift, needsConstantField, widenConstantAmount, widenRotateAmount } from "./custom/shifts.ts";
import { compareVectors } from "./custom/vectors.ts";
import {
  D,
  NEON,
  p0,
  Q,
  SVE,
  twice,
  v2p0,
  v2s16,
  v2s32,
  v2s64,
  v4s8,
  v4s16,
  v4s32,
  v8s8,
  v8s16,
  v16s8,
  WORDS,
} from "./types.ts";

export function defineIntegers(rules: RuleBook, machine: Machine): void {
  defineArithmetic(rules, machine);
  defineShifts(rules);
  defineBitOperations(rules, machine);
  defineComparisons(rules);
}

/** A short vector gets wider elements, which leaves no lane idle. */
function fitArithmetic(list: RuleList): RuleList {
  return list
    .widenScalarToNextPow2(0)
    .clampScalar(0, s32, s64)
    .maxElements(0, ...Q, v2s64)
    .minScalarOrElement(0, s32, ({ types }) => types[0].count <= 2)
    .minScalarOrElement(0, s16, ({ types }) => types[0].count <= 4)
    .minScalarOrElement(0, s8, ({ types }) => types[0].count <= 16)
    .scalarize(0, elementWiderThan(0, 64))
    .moreElementsToNextPow2(0);
}

function defineArithmetic(rules: RuleBook, { subtarget }: Machine): void {
  const scalable = subtarget.has("sve") ? SVE : [];
  const hasScalarExtremes = subtarget.has("cssc");

  fitArithmetic(rules.define("G_ADD G_SUB G_AND G_OR G_XOR").legalFor([...WORDS, ...NEON, ...scalable]));
  fitArithmetic(rules.define("G_MUL").legalFor([...WORDS, ...NEON]));

  rules
    .define("G_SDIV G_UDIV")
    .legalFor(WORDS)
    .libcallFor([s128])
    .clampScalar(0, s32, s64)
    .widenScalarToNextPow2(0)
    .scalarize(0);

  rules
    .define("G_SREM G_UREM G_SDIVREM G_UDIVREM")
    .lowerFor([s8, s16, ...WORDS, v2s32, v4s32, v2s64])
    .libcallFor([s128])
    .widenScalarOrElementToNextPow2(0)
    .minScalarOrElement(0, s32)
    .maxElements(0, v4s32, v2s64)
    .scalarize(0);

  rules
    .define("G_SMULH G_UMULH")
    .legalFor([s64, ...Q])
    .lower();
  rules.define("G_SMULO G_UMULO").widenScalarToNextPow2(0, 32).clampScalar(0, s32, s64).lower();

  rules
    .define("G_UADDO G_USUBO G_SADDO G_SSUBO G_UADDE G_USUBE G_SADDE G_SSUBE")
    .legalFor(WORDS.map((type) => [type, s32]))
    .clampScalar(0, s32, s64)
    .clampScalar(1, s32, s64)
    .widenScalarToNextPow2(0);

  rules
    .define("G_UADDSAT G_USUBSAT G_SADDSAT G_SSUBSAT")
    .legalFor([...NEON, ...scalable])
    .minElements(0, ...D)
    .maxElements(0, ...Q, v2s64)
    .scalarize(0, elementWiderThan(0, 64))
    .moreElementsToNextPow2(0)
    .lower();

  rules
    .define("G_SMIN G_SMAX G_UMIN G_UMAX")
    .legalFor([...D, ...Q])
    .when(hasScalarExtremes, (list) => list.legalFor(WORDS).minScalar(0, s32))
    .minElements(0, ...D)
    .maxElements(0, ...Q)
    .lower();

  rules
    .define("G_ABS")
    .legalFor([...NEON, v2p0, ...(hasScalarExtremes ? WORDS : [])])
    .customIf(scalarNarrowerThan(0, 128), absoluteBySelect)
    .widenScalarIf(typeIs(0, v4s8), 0, v4s16)
    .widenScalarIf(typeIs(0, v2s16), 0, v2s32)
    .minElements(0, ...D)
    .maxElements(0, ...Q, v2s64)
    .moreElementsToNextPow2(0)
    .lower();
}

function defineShifts(rules: RuleBook): void {
  rules
    .define("G_SHL G_LSHR G_ASHR")
    .customFor([[s32, s32]], widenConstantAmount)
    .legalFor([[s32, s64], ...twice([s64, ...NEON])])
    .widenScalarToNextPow2(0)
    .clampScalar(1, s32, s64)
    .clampScalar(0, s32, s64)
    .minElements(0, ...D)
    .maxElements(0, ...Q, v2s64)
    .moreElementsToNextPow2(0)
    .minScalarSameAs(1, 0)
    .scalarize(0, elementWiderThan(0, 64));

  rules
    .define("G_FSHL G_FSHR")
    .customFor([[s32, s64], ...twice(WORDS)], funnelShift)
    .lower();
  rules.define("G_ROTL").lower();
  rules
    .define("G_ROTR")
    .legalFor(WORDS.map((type) => [type, s64]))
    .customIf(({ types }) => types[0].kind === "scalar" && types[1].bits < 64, widenRotateAmount)
    .lower();
  rules.define("G_SBFX G_UBFX").customFor(twice(WORDS), needsConstantField);
}

function defineBitOperations(rules: RuleBook, { subtarget }: Machine): void {
  const countsInWords = subtarget.has("cssc") ? WORDS : [];

  rules
    .define("G_CTPOP")
    .legalFor(twice([v8s8, v16s8, ...countsInWords]))
    .customFor(twice([...WORDS, s128, ...NEON]), countOnes)
    .clampScalar(0, s32, s128)
    .widenScalarToNextPow2(0)
    .minScalarOrElementSameAs(1, 0)
    .maxScalarOrElementSameAs(1, 0)
    .minElements(0, ...D)
    .maxElements(0, ...Q, v2s64)
    .moreElementsToNextPow2(0)
    .scalarize(0, elementWiderThan(0, 64));

  rules
    .define("G_CTLZ")
    .legalFor(twice([...WORDS, ...D, ...Q]))
    .widenScalarToNextPow2(1, 32)
    .clampScalar(1, s32, s64)
    .minElements(0, ...D)
    .maxElements(0, ...Q)
    .moreElementsToNextPow2(0)
    .scalarize(0, elementWiderThan(0, 32))
    .scalarSameSizeAs(0, 1);

  rules
    .define("G_CTTZ")
    .lowerIf(isVector(0))
    .widenScalarToNextPow2(1, 32)
    .clampScalar(1, s32, s64)
    .scalarSameSizeAs(0, 1)
    .legalFor(countsInWords)
    .customFor(WORDS, countTrailingByReversal);

  rules.define("G_CTLZ_ZERO_UNDEF G_CTTZ_ZERO_UNDEF").lower();

  rules
    .define("G_BITREVERSE")
    .legalFor([...WORDS, v8s8, v16s8])
    .widenScalarToNextPow2(0, 32)
    .widenScalarOrElementToNextPow2OrMin(0, 8)
    .clampScalar(0, s32, s64)
    .minElements(0, ...D)
    .maxElements(0, ...Q, v2s64)
    .scalarize(0, elementWiderThan(0, 64))
    .moreElementsToNextPow2(0)
    .lower();

  rules
    .define("G_BSWAP")
    .legalFor([...WORDS, v4s16, v8s16, v2s32, v4s32, v2s64])
    .widenScalarOrElementToNextPow2(0, 16)
    .clampScalar(0, s32, s64)
    .minElements(0, v4s16)
    .maxElements(0, v8s16, v4s32, v2s64)
    .moreElementsToNextPow2(0);
}

function defineComparisons(rules: RuleBook): void {
  rules
    .define("G_ICMP")
    .legalFor([...WORDS, p0].map((type) => [s32, type]))
    .widenScalarOrElementToNextPow2(1)
    .clampScalar(1, s32, s64)
    .clampScalar(0, s32, s32)
    .scalarize(1, elementWiderThan(1, 64))
    // A lane's verdict is a mask as wide as the lane.
    .minScalarOrElementSameAs(0, 1, isVector(0))
    .minScalarOrElement(1, s32, typeIs(1, v2s16))
    .minScalarOrElement(0, s64, isPointerVector(1))
    .moreElementsToNextPow2(1)
    .minElements(1, ...D)
    .maxElements(1, ...Q, v2s64, v2p0)
    .customIf(isVector(0), compareVectors);

  rules.define("G_SCMP G_UCMP").lower();

  rules
    .define("G_SELECT")
    .legalFor([...WORDS, p0].map((type) => [type, s32]))
    .widenScalarToNextPow2(0)
    .clampScalar(0, s32, s64)
    .clampScalar(1, s32, s32)
    .scalarize(0, elementWiderThan(0, 64))
    .minScalarOrElementSameAs(1, 0, all(isVector(0), isVector(1)))
    .lowerIf(isVector(0));
}
