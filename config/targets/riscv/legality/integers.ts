// Rules for integer arithmetic, logic, shifts, bit counts and comparisons.
import { absoluteByMaximum, type Machine, product, type RuleBook, type RuleList, s32, typeIs } from "mirlit/target";
import { addWords, shiftWord, useWordForm } from "./custom/words.ts";
import type { Types } from "./types.ts";

export function defineIntegers(rules: RuleBook, types: Types, machine: Machine): void {
  defineBase(rules, types);
  defineProducts(rules, types, machine);
  defineBitManipulation(rules, types, machine);
}

/** A custom rule for s32 follows a legal one for the word, so it applies only to RV64. */
function defineBase(rules: RuleBook, { word, p0, vectors, masks }: Types): void {
  rules
    .define("G_ADD G_SUB")
    .legalFor([word, ...vectors])
    .customFor([s32], addWords)
    .widenScalarToNextPow2(0)
    .clampScalar(0, word, word);
  rules
    .define("G_AND G_OR G_XOR")
    .legalFor([word, ...vectors])
    .widenScalarToNextPow2(0)
    .clampScalar(0, word, word);
  rules
    .define("G_SHL G_LSHR G_ASHR")
    .legalFor([[word, word]])
    .customFor([[s32, s32]], shiftWord)
    .widenScalarToNextPow2(0)
    .clampScalar(1, word, word)
    .clampScalar(0, word, word);
  rules
    .define("G_ICMP")
    .legalFor(product([word], [word, p0]))
    .legalFor(product(masks, vectors))
    .widenScalarOrElementToNextPow2OrMin(1, 8)
    .clampScalar(1, word, word)
    .clampScalar(0, word, word);
  rules.define("G_SADDO G_SSUBO").minScalar(0, word).lower();
  rules
    .define(
      "G_UADDO G_UADDE G_USUBO G_USUBE G_SADDSAT G_SSUBSAT G_UADDSAT G_USUBSAT",
      "G_FSHL G_FSHR G_SCMP G_UCMP G_SDIVREM G_UDIVREM",
    )
    .lower();
}

function defineProducts(rules: RuleBook, { word, doubleWord }: Types, { subtarget }: Machine): void {
  const [low, high, checked] = ["G_MUL", "G_SMULH G_UMULH", "G_SMULO G_UMULO"].map((opcodes) => rules.define(opcodes));
  if (subtarget.has("zmmul")) {
    low.legalFor([word]).widenScalarToNextPow2(0).clampScalar(0, word, word);
    high.legalFor([word]).lower();
    checked.minScalar(0, word).lower();
  } else {
    low.libcallFor([word, doubleWord]).widenScalarToNextPow2(0).clampScalar(0, word, doubleWord);
    high.lowerFor([word]);
    // One wide call gives both halves of the product.
    checked.minScalar(0, word).widenScalarIf(typeIs(0, word), 0, doubleWord).lower();
  }

  const divides = subtarget.has("m");
  rules
    .define("G_SDIV G_UDIV G_UREM")
    .when(divides, (list) => list.legalFor([word]).customFor([s32], useWordForm))
    .libcallFor([word, doubleWord])
    .clampScalar(0, divides ? s32 : word, doubleWord)
    .widenScalarToNextPow2(0);
  rules
    .define("G_SREM")
    .legalFor(divides ? [word] : [])
    .libcallFor([word, doubleWord])
    .clampScalar(0, word, doubleWord)
    .widenScalarToNextPow2(0);
}

function defineBitManipulation(rules: RuleBook, { word }: Types, { subtarget }: Machine): void {
  const hasZbb = subtarget.has("zbb");
  const permutes = hasZbb || subtarget.has("zbkb");

  rules
    .define("G_ROTL G_ROTR")
    .when(permutes, (list) => list.legalFor([[word, word]]).customFor([[s32, s32]], useWordForm))
    .lower();
  rules.define("G_BITREVERSE").maxScalar(0, word).lower();
  const byteSwap = rules.define("G_BSWAP");
  if (permutes) byteSwap.legalFor([word]).clampScalar(0, word, word);
  else byteSwap.maxScalar(0, word).lower();

  const [zeros, zerosOfNonZero, ones] = ["G_CTLZ G_CTTZ", "G_CTLZ_ZERO_UNDEF G_CTTZ_ZERO_UNDEF", "G_CTPOP"].map(
    (opcodes) => rules.define(opcodes),
  );
  const countInSoftware = (list: RuleList): RuleList => list.maxScalar(0, word).scalarSameSizeAs(1, 0).lower();
  if (hasZbb) {
    zeros
      .legalFor([[word, word]])
      .customFor([[s32, s32]], useWordForm)
      .clampScalar(0, s32, word)
      .widenScalarToNextPow2(0)
      .scalarSameSizeAs(1, 0);
    zerosOfNonZero.lower();
    ones
      .legalFor([[word, word]])
      .clampScalar(0, word, word)
      .scalarSameSizeAs(1, 0);
  } else {
    [zeros, zerosOfNonZero, ones].forEach(countInSoftware);
  }

  rules
    .define("G_ABS")
    .when(hasZbb, (list) => list.customFor([word], absoluteByMaximum).minScalar(0, word))
    .lower();
  rules
    .define("G_SMIN G_SMAX G_UMIN G_UMAX")
    .when(hasZbb, (list) => list.legalFor([word]).minScalar(0, word))
    .lower();
}
