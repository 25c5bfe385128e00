// Rules for the floating-point operations that are an instruction, or lower to some.
import { matchesAny, product, type RuleBook, type Subtarget, s1, s16, s32, s64, typeIs } from "mirlit/target";
import { inPairs, narrowest, v2s16, v2s32 } from "./types.ts";

export function defineFloats(rules: RuleBook, subtarget: Subtarget): void {
  const least = narrowest(subtarget);
  const native = [least, s32, s64];
  const hasHalves = least === s16;

  rules
    .define("G_FADD G_FMUL G_FMA G_FCANONICALIZE G_STRICT_FADD G_STRICT_FMUL G_STRICT_FMA")
    .legalFor(native)
    .when(subtarget.has("packed-fp32-ops"), (list) =>
      list.legalFor([v2s32]).alignElementsTo(0, v2s32).maxElements(0, v2s32),
    )
    .when(subtarget.has("vop3p"), (list) => inPairs(list.legalFor([v2s16])))
    .scalarize(0)
    .clampScalar(0, least, s64);
  rules
    .define("G_FSUB G_STRICT_FSUB")
    .legalFor([least, s32])
    .lowerFor([s16, s64, v2s16])
    .scalarize(0)
    .clampScalar(0, s32, s64);
  inPairs(rules.define("G_FNEG G_FABS").legalFor([s16, s32, s64, v2s16]))
    .scalarize(0)
    .clampScalar(0, s16, s64);
  rules.define("G_FCOPYSIGN").lower();
  rules
    .define("G_FCMP")
    .legalFor(product([s1], native))
    .widenScalarToNextPow2(1)
    .clampScalar(1, s32, s64)
    .scalarize(0);
  rules
    .define("G_IS_FPCLASS")
    .legalFor(product([s1], native))
    .scalarize(0)
    .lower();

  rules
    .define("G_FFLOOR G_FCEIL G_INTRINSIC_TRUNC G_INTRINSIC_ROUNDEVEN")
    .legalFor(subtarget.has("ci-insts") ? native : [s32])
    .clampScalar(0, least, s64)
    .scalarize(0);
  rules.define("G_INTRINSIC_ROUND G_FRINT").scalarize(0).lower();
  rules.define("G_LROUND G_LLROUND G_INTRINSIC_LRINT G_INTRINSIC_LLRINT").clampScalar(0, s16, s64).scalarize(0).lower();

  const fromHalfToWide = matchesAny([[s64, s16]]);
  rules
    .define("G_FPTRUNC")
    .legalFor([
      [s32, s64],
      [s16, s32],
    ])
    .scalarize(0)
    .lower();
  rules
    .define("G_FPEXT")
    .legalFor([
      [s64, s32],
      [s32, s16],
    ])
    .narrowScalarIf(fromHalfToWide, 0, s32)
    .scalarize(0);
  rules
    .define("G_SITOFP G_UITOFP")
    .legalFor([...product([s16, s32, s64], [s32]), [least, least]])
    .lowerIf(typeIs(1, s1))
    .clampScalar(1, s32, s64)
    .minScalar(0, s32)
    .scalarize(0)
    .widenScalarToNextPow2(1);
  rules
    .define("G_FPTOSI G_FPTOUI")
    .legalFor([...product([s32], [s16, s32, s64]), [least, least]])
    .narrowScalarIf(fromHalfToWide, 0, s32)
    .when(!hasHalves, (list) => list.minScalar(1, s32))
    .minScalar(0, s32)
    .widenScalarToNextPow2(0, 32)
    .scalarize(0);
}
