// Rules for floating point. What has no instruction is a call; as in LLVM, only RV64 passes 128-bit values.
import {
  all,
  type Machine,
  product,
  type RuleBook,
  s1,
  s32,
  s64,
  s128,
  scalarNarrowerThan,
  typeIs,
} from "mirlit/target";
import { classify, convertToWord } from "./custom/floats.ts";
import type { Types } from "./types.ts";

export function defineFloats(rules: RuleBook, { is64Bit, word, floats }: Types, { subtarget }: Machine): void {
  const passed = is64Bit ? [s32, s64, s128] : [s32, s64];
  const withZfa = subtarget.has("zfa") ? floats : [];

  rules.define("G_FADD G_FSUB G_FMUL G_FDIV G_FMA G_FSQRT G_FMINNUM G_FMAXNUM").legalFor(floats).libcallFor(passed);
  rules.define("G_FCONSTANT G_FNEG G_FABS").legalFor(floats).lowerFor([s32, s64, s128]);
  rules.define("G_FCOPYSIGN").legalFor(product(floats, floats)).lower();
  rules.define("G_FMINIMUM G_FMAXIMUM").legalFor(withZfa);
  rules
    .define("G_FCEIL G_FFLOOR G_FRINT G_FNEARBYINT G_INTRINSIC_TRUNC G_INTRINSIC_ROUND G_INTRINSIC_ROUNDEVEN")
    .legalFor(withZfa)
    .libcallFor(passed);
  rules.define("G_FREM").libcallFor(passed).minScalar(0, s32).scalarize(0);
  rules
    .define(
      "G_FSIN G_FCOS G_FTAN G_FASIN G_FACOS G_FATAN G_FATAN2 G_FSINH G_FCOSH G_FTANH",
      "G_FPOW G_FEXP G_FEXP2 G_FEXP10 G_FLOG G_FLOG2 G_FLOG10",
    )
    .libcallFor(passed);
  rules.define("G_FPOWI G_FLDEXP").libcallFor(product(passed, [s32]));

  rules
    .define("G_FCMP")
    .legalFor(product([word], floats))
    .clampScalar(0, word, word)
    .libcallFor(product([word], passed));
  rules
    .define("G_IS_FPCLASS")
    .customFor(product([s1], floats), classify)
    .lowerFor(product([s1], [s32, s64]));

  rules.define("G_FPEXT G_FPTRUNC").legalFor(product(floats, floats)).libcallFor(product(passed, passed));
  rules
    .define("G_FPTOSI G_FPTOUI")
    .legalFor(product([word], floats))
    .customFor(product([s32], floats), convertToWord)
    .widenScalarToNextPow2(0)
    .minScalar(0, s32)
    .libcallFor(product(passed, passed));
  rules
    .define("G_SITOFP G_UITOFP")
    .legalFor(product(floats, [word]))
    .widenScalarToNextPow2(1)
    .widenScalarIf(all(typeIs(0, ...floats), scalarNarrowerThan(1, word.bits)), 1, word)
    .minScalar(1, s32)
    .libcallFor(product(passed, passed));
}
