// Rules for integer arithmetic, logic, shifts, bit operations and comparisons.
import {
  all,
  product,
  type RuleBook,
  type Subtarget,
  s1,
  s8,
  s16,
  s32,
  s64,
  scalarNarrowerThan,
  type Type,
  typeIs,
  vector,
  withCount,
} from "mirlit/target";
import { evenOut, holds, inPairs, isPointer, narrowest, v2s16, v2s32, v4s16 } from "./types.ts";

export function defineIntegers(rules: RuleBook, subtarget: Subtarget): void {
  defineArithmetic(rules, subtarget);
  defineShifts(rules, subtarget);
  defineBitOperations(rules, subtarget);

  rules
    .define("G_ICMP")
    .legalFor([...product([s1, s32], [s32, s64]), [s1, narrowest(subtarget)]])
    .legalIf(all(typeIs(0, s1, s32), isPointer(1)))
    .widenScalarToNextPow2(1)
    .clampScalar(1, s32, s64)
    .scalarize(0);
}

function defineArithmetic(rules: RuleBook, subtarget: Subtarget): void {
  const isPacked = subtarget.has("vop3p");
  const least = narrowest(subtarget);
  const native = isPacked ? [s32, s16, v2s16] : [s32, least];

  const [sums, products] = ["G_ADD G_SUB", "G_MUL"].map((opcodes) =>
    rules
      .define(opcodes)
      .legalFor(subtarget.has("gfx12-insts") ? [s64, ...native] : native)
      .when(isPacked, inPairs)
      .scalarize(0)
      .minScalar(0, least)
      .widenScalarToNextMultipleOf(0, 32),
  );
  sums.maxScalar(0, s32);
  if (!subtarget.has("ci-insts")) products.maxScalar(0, s32);

  rules
    .define("G_UADDO G_USUBO G_UADDE G_USUBE G_SADDE G_SSUBE")
    .legalFor(product([s32], [s1, s32]))
    .clampScalar(0, s32, s32)
    .scalarize(0);
  rules.define("G_SADDO G_SSUBO").lower();
  rules.define("G_SMULO G_UMULO").scalarize(0).minScalar(0, s32).lower();
  rules
    .define("G_SMULH G_UMULH")
    .legalFor([s32])
    .maxScalar(0, s32)
    .when(isPacked, (list) => list.maxElements(0, vector(2, s8)).lowerFor([vector(2, s8)]))
    .scalarize(0)
    .lower();

  for (const [opcodes, clamps] of [
    ["G_UADDSAT G_USUBSAT", subtarget.has("int-clamp-insts")],
    ["G_SADDSAT G_SSUBSAT", isPacked],
  ] as const) {
    rules
      .define(opcodes)
      .legalFor(clamps ? native : [])
      .when(isPacked, (list) => inPairs(list.minScalarOrElement(0, s16)))
      .minScalar(0, least)
      .scalarize(0)
      .when(clamps, (list) => list.widenScalarToNextPow2(0, isPacked ? 32 : 16))
      .lower();
  }
  rules
    .define("G_SMIN G_SMAX G_UMIN G_UMAX G_ABS")
    .legalFor(native)
    .when(isPacked, (list) => list.maxElements(0, v2s16))
    .when(least === s16 && !isPacked, (list) => list.widenScalarToNextPow2(0))
    .minScalar(0, least)
    .widenScalarToNextPow2(0)
    .scalarize(0)
    .lower();
}

function defineShifts(rules: RuleBook, subtarget: Subtarget): void {
  const isPacked = subtarget.has("vop3p");
  const least = narrowest(subtarget);
  rules
    .define("G_SHL G_LSHR G_ASHR")
    .legalFor([
      [s32, s32],
      [s64, s32],
      [least, least],
    ])
    .when(isPacked, (list) => list.legalFor([[v2s16, v2s16]]).maxElements(0, v2s16))
    .when(least === s16, (list) => list.minScalar(1, s16, scalarNarrowerThan(0, 17)).maxScalar(1, s16, typeIs(0, s16)))
    .clampScalar(1, s32, s32)
    .widenScalarToNextPow2(0, least.bits)
    .clampScalar(0, least, s64)
    .scalarize(0);
  rules.define("G_SSHLSAT G_USHLSAT").minScalar(0, least).scalarize(0).lower();
  rules.define("G_ROTL G_ROTR").scalarize(0).lower();
  inPairs(
    rules
      .define("G_FSHR")
      .legalFor([[s32, s32]])
      .lowerFor([[v2s16, v2s16]]),
  )
    .scalarize(0)
    .lower();
  rules
    .define("G_FSHL")
    .when(isPacked, (list) => inPairs(list.lowerFor([[v2s16, v2s16]])))
    .scalarize(0)
    .lower();
}

/** As few parts of at most 64 bits as will do, of about one size. */
function shareOf64Bits(type: Type): Type {
  return withCount(type, Math.floor((type.count + 1) / Math.ceil(type.bits / 64)));
}

function defineBitOperations(rules: RuleBook, subtarget: Subtarget): void {
  evenOut(
    rules.define("G_AND G_OR G_XOR").legalFor([s1, s16, s32, s64, v2s16, v4s16, v2s32]).clampScalar(0, s32, s64),
    0,
  )
    .fewerElementsIf(
      holds(0, ({ bits, element }) => bits > 64 && element.bits < 64),
      0,
      shareOf64Bits,
    )
    .widenScalarToNextPow2(0)
    .scalarize(0);

  const counts = product([s32], [s32, s64]);
  rules
    .define("G_CTPOP")
    .legalFor(counts)
    .clampScalar(0, s32, s32)
    .widenScalarToNextPow2(1, 32)
    .clampScalar(1, s32, s64)
    .scalarize(0);
  rules
    .define("G_CTTZ_ZERO_UNDEF")
    .legalFor(counts)
    .clampScalar(0, s32, s32)
    .clampScalar(1, s32, s64)
    .scalarize(0)
    .widenScalarToNextPow2(1, 32);
  rules.define("G_BITREVERSE").legalFor([s32, s64]).clampScalar(0, s32, s64).scalarize(0).widenScalarToNextPow2(0);
  rules
    .define("G_SBFX G_UBFX")
    .legalFor(product([s32, s64], [s32]))
    .clampScalar(1, s32, s32)
    .clampScalar(0, s32, s64)
    .widenScalarToNextPow2(0)
    .scalarize(0);

  const byteSwap = rules.define("G_BSWAP").legalFor([s32]);
  if (subtarget.has("16-bit-insts"))
    inPairs(byteSwap.legalFor([s16, v2s16]))
      .widenScalarToNextPow2(0)
      .clampScalar(0, s16, s32)
      .scalarize(0);
  else byteSwap.lowerIf(scalarNarrowerThan(0, 32)).widenScalarToNextPow2(0).maxScalar(0, s32).scalarize(0).lower();
}
