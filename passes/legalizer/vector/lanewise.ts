// Operations that treat each lane by itself, so that lanes can be added or set apart freely.
import { registersOf, resultsOf } from "../../mir/analysis/definitions.ts";
import type { Source } from "../../mir/build/emitter.ts";
import { converting } from "../convert.ts";
import { byTypeIndex, type Family, type Handler } from "../family.ts";
import { mapIncoming, phiLike } from "../integer/choices.ts";
import { join } from "../parts.ts";
import { ifFixed, padResult, padSource, runTypes, splitIntoRuns } from "./lanes.ts";

const PADDED_BY_ANY_TYPE = `
  G_ADD G_SUB G_MUL G_AND G_OR G_XOR G_SHL G_LSHR G_ASHR G_FSHL G_FSHR G_SMIN G_SMAX G_UMIN G_UMAX
  G_SADDSAT G_SSUBSAT G_UADDSAT G_USUBSAT G_ANYEXT G_SEXT G_ZEXT G_TRUNC
  G_FADD G_FSUB G_FMUL G_FDIV G_FMA G_FCOPYSIGN G_STRICT_FADD G_STRICT_FSUB G_STRICT_FMUL G_STRICT_FMA
  G_FMINNUM G_FMAXNUM G_FMINNUM_IEEE G_FMAXNUM_IEEE G_FMINIMUM G_FMAXIMUM G_FMINIMUMNUM G_FMAXIMUMNUM
  G_FPEXT G_FPTRUNC G_FPTOSI G_FPTOUI G_FPTOSI_SAT G_FPTOUI_SAT G_SITOFP G_UITOFP`;

const PADDED_BY_RESULT = `
  G_IMPLICIT_DEF G_FREEZE G_ABS G_SEXT_INREG G_BSWAP G_BITREVERSE G_CTLZ G_CTPOP
  G_FNEG G_FABS G_FSQRT G_FCANONICALIZE G_FCEIL G_FFLOOR G_FRINT G_FNEARBYINT
  G_INTRINSIC_TRUNC G_INTRINSIC_ROUND G_INTRINSIC_ROUNDEVEN`;

/** An undefined lane could trap in some of these. LLVM pads none of them. */
const NEVER_PADDED = `
  G_SDIV G_UDIV G_SREM G_UREM G_SDIVREM G_UDIVREM G_SMULH G_UMULH G_ROTL G_ROTR G_SSHLSAT G_USHLSAT
  G_SADDO G_SSUBO G_SMULO G_SADDE G_SSUBE G_UADDO G_USUBO G_UMULO G_UADDE G_USUBE
  G_CTLZ_ZERO_UNDEF G_CTTZ G_CTTZ_ZERO_UNDEF G_PTR_ADD G_INTTOPTR G_PTRTOINT G_ADDRSPACE_CAST
  G_FREM G_FMAD G_FPOW G_FPOWI G_FLDEXP G_STRICT_FLDEXP G_FFREXP G_IS_FPCLASS G_INTRINSIC_FPTRUNC_ROUND
  G_FEXP G_FEXP2 G_FEXP10 G_FLOG G_FLOG2 G_FLOG10 G_LROUND G_LLROUND G_INTRINSIC_LRINT G_INTRINSIC_LLRINT
  G_FSIN G_FCOS G_FTAN G_FASIN G_FACOS G_FATAN G_FATAN2 G_FSINH G_FCOSH G_FTANH`;

/** One instruction for each run of lanes. An operand that is no vector goes to all of them. */
const splitOperation = ifFixed(({ build, typeOf }, instruction, { type: { count } }) => {
  const { opcode, flags, operands, defCount, explicitCount } = instruction;
  const results = resultsOf(instruction);
  if (typeOf(results[0]).count <= count) return "unable";
  const sources = operands.slice(defCount, explicitCount).map((operand): ((run: number) => Source) => {
    if (operand.kind !== "register") return () => operand;
    if (typeOf(operand.register).kind !== "vector") return () => operand.register;
    const runs = splitIntoRuns(build, operand.register, count);
    return (run) => runs[run];
  });
  const types = results.map((result) => runTypes(typeOf(result), count));
  const parts = types[0].map((_, run) =>
    build.build(
      opcode,
      types.map((runs) => runs[run]),
      sources.map((source) => source(run)),
      { flags },
    ),
  );
  for (const [index, result] of results.entries())
    join(
      build,
      result,
      parts.map((part) => part.register(index)),
    );
  return "replaced";
});

const padOperation = ifFixed((cx, instruction, { type: { count } }) => {
  const lanes = cx.typeOf(instruction.register(0)).count;
  if (lanes >= count || (lanes === 1 && instruction.opcode === "G_SELECT")) return "unable";
  for (const [index, operand] of instruction.operands.entries()) {
    // A scalar result may gain lanes too. A scalar beside vectors, such as a select's condition, serves all lanes.
    if (operand.kind === "register" && !operand.isDef && cx.typeOf(operand.register).count === lanes)
      padSource(cx, instruction, index, count);
  }
  padResult(cx, instruction, count);
  return "kept";
});

function ifScalarCondition(handler: Handler): Handler {
  return (cx, select, step) => (cx.typeOf(select.register(1)).kind === "vector" ? "unable" : handler(cx, select, step));
}

const spreadCondition: Handler = ({ build, typeOf }, select, { type }) => {
  const [result, condition] = registersOf(select);
  if (typeOf(result).count !== type.count) return "unable";
  select.setRegister(1, build.shuffleSplat(type, condition));
  return "kept";
};

const splitPhi = ifFixed(({ build, typeOf }, phi, { type: { count } }) => {
  const result = phi.register(0);
  if (phi.operands.length === 1) return "unable";
  const incoming = mapIncoming(build, phi, (index) => splitIntoRuns(build, phi.register(index), count));
  const parts = runTypes(typeOf(result), count).map((_, run) =>
    phiLike(
      build,
      phi,
      incoming.map((runs) => runs[run]),
    ),
  );
  join(build.after(phi), result, parts);
  return "replaced";
});

const padPhi = ifFixed((cx, phi, { type: { count } }) => {
  mapIncoming(cx.build, phi, (index) => padSource(cx, phi, index, count));
  padResult(cx, phi, count);
  return "kept";
});

export const LANEWISE: Family = {
  fewerElements: {
    [`${PADDED_BY_ANY_TYPE} ${PADDED_BY_RESULT} ${NEVER_PADDED} G_ICMP G_FCMP G_SELECT`]: splitOperation,
    G_PHI: splitPhi,
  },
  moreElements: {
    [PADDED_BY_ANY_TYPE]: padOperation,
    [PADDED_BY_RESULT]: byTypeIndex(padOperation),
    "G_ICMP G_FCMP": byTypeIndex(null, padOperation),
    G_SELECT: ifScalarCondition(byTypeIndex(padOperation, spreadCondition)),
    G_PHI: padPhi,
  },
  bitcast: {
    "G_AND G_OR G_XOR": converting("G_BITCAST", "G_BITCAST", "G_BITCAST"),
    G_SELECT: ifScalarCondition(byTypeIndex(converting("G_BITCAST", null, "G_BITCAST", "G_BITCAST"))),
  },
};
