import { s1, s16, s32, s64, typeIs } from "mirlit/target";

const NATIVE = `
  G_CONSTANT G_FCONSTANT G_ADD G_SUB G_AND G_OR G_XOR G_SHL G_LSHR G_ASHR G_SMIN G_SMAX G_ICMP G_SELECT
  G_TRUNC G_ANYEXT G_SEXT G_ZEXT G_UNMERGE_VALUES G_FADD G_FSUB G_FMUL G_FNEG G_FCMP G_FPEXT G_FPOW
  G_FCANONICALIZE G_FMINNUM_IEEE G_INTRINSIC_TRUNC`;

// A machine with few floating-point instructions, to reach the lowerings that no built-in target uses.
export const legality = {
  defineRules(rules) {
    rules.define(NATIVE).legal();
    rules.define("G_FFLOOR G_FMINNUM G_FMAD G_FPOWI G_FPTRUNC G_FPTOUI G_UITOFP G_FPTOSI_SAT").lower();
    rules.define("G_FPTOSI").lowerFor([[s64, s32]]).legal();
    rules.define("G_SITOFP").lowerIf(typeIs(1, s1)).legal();
    rules.define("G_FLDEXP").legalFor([[s32, s16]]).maxScalar(1, s16);
  },
};
