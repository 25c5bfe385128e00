// Operations that treat each lane by itself, so that lanes can be added or set apart freely.
import { registersOf, resultsOf } from "../../mir/analysis/definitions.ts";
import type { SrcOp } from "../../mir/build/emitter.ts";
import { opcodesWith } from "../../target/opcodes.ts";
import { converting } from "../convert.ts";
import { byTypeIndex, type Family, family, type Handler } from "../family.ts";
import { mapIncoming, phisOfParts } from "../integer/choices.ts";
import { join } from "../parts.ts";
import { ifFixed, padResult, padSource, runTypes, splitIntoRuns } from "./lanes.ts";

/** One instruction for each run of lanes. An operand that is no vector goes to all of them. */
const splitOperation = ifFixed(({ build, typeOf }, instruction, { type: { count } }) => {
  const { opcode, flags, operands, defCount, explicitCount } = instruction;
  const results = resultsOf(instruction);
  if (typeOf(results[0]).count <= count) return "unable";
  const sources = operands.slice(defCount, explicitCount).map((operand): ((run: number) => SrcOp) => {
    if (operand.kind !== "register") return () => operand;
    if (typeOf(operand.register).kind !== "vector") return () => operand.register;
    const runs = splitIntoRuns(build, operand.register, count);
    return (run) => runs[run];
  });
  const types = results.map((result) => runTypes(typeOf(result), count));
  const parts = types[0].map((_, run) => {
    const [runResults, runSources] = [types.map((runs) => runs[run]), sources.map((source) => source(run))];
    return build.build(opcode, runResults, runSources, { flags });
  });
  for (const [index, result] of results.entries()) {
    const runs = parts.map((part) => part.register(index));
    join(build, result, runs);
  }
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

const splitPhi = ifFixed(({ build }, phi, { type: { count } }) => {
  if (phi.operands.length === 1) return "unable";
  const parts = phisOfParts(build, phi, (value) => splitIntoRuns(build, value, count));
  join(build, phi.register(0), parts);
  return "replaced";
});

const padPhi = ifFixed((cx, phi, { type: { count } }) => {
  mapIncoming(cx.build, phi, (index) => padSource(cx, phi, index, count));
  padResult(cx, phi, count);
  return "kept";
});

export const LANEWISE: Family = family({
  fewerElements: {
    [opcodesWith("lanewise")]: splitOperation,
    G_PHI: splitPhi,
  },
  moreElements: {
    [opcodesWith("pads")]: padOperation,
    [opcodesWith("padsResult")]: byTypeIndex(padOperation),
    "G_ICMP G_FCMP": byTypeIndex(null, padOperation),
    G_SELECT: ifScalarCondition(byTypeIndex(padOperation, spreadCondition)),
    G_PHI: padPhi,
  },
  bitcast: {
    "G_AND G_OR G_XOR": converting("G_BITCAST", "G_BITCAST", "G_BITCAST"),
    G_SELECT: ifScalarCondition(byTypeIndex(converting("G_BITCAST", null, "G_BITCAST", "G_BITCAST"))),
  },
});
