// Choosing among values: selects, phis, and the branches that feed phis.
import { registersOf } from "../../mir/analysis/definitions.ts";
import type { Builder } from "../../mir/build/builder.ts";
import type { Instruction } from "../../mir/instruction.ts";
import type { Register } from "../../mir/registers.ts";
import { s1, withElementBits } from "../../target/types.ts";
import { converting, convertResult, convertSource } from "../convert.ts";
import { byTypeIndex, type Family, family, type Handler } from "../family.ts";
import type { Rewrite } from "../hooks.ts";
import { join, split, splitEvenly } from "../parts.ts";

function widenCondition(index: number): Handler {
  return (cx, instruction, { type }) => {
    convertSource(cx, instruction, index, type, cx.build.booleanExtension(type));
    return "kept";
  };
}

const narrowSelect: Handler = ({ build, typeOf }, instruction, { type }) => {
  const [result, condition, ...values] = registersOf(instruction);
  if (typeOf(condition).kind === "vector") return "unable";
  const [ifTrue, ifFalse] = values.map((value) => split(build, value, type));
  join(
    build,
    result,
    ifTrue.map((part, index) => build.select(typeOf(part), condition, part, ifFalse[index])),
  );
  return "replaced";
};

/** Blends the two values under a mask of the condition. */
const lowerSelect: Rewrite = ({ build, typeOf }, instruction) => {
  const [result, condition, ...values] = registersOf(instruction);
  const conditionType = typeOf(condition);
  const type = withElementBits(typeOf(result), typeOf(result).element.bits);
  if (conditionType.kind === "vector" && conditionType !== type) return "unable";
  const holdsPointers = type !== typeOf(result);
  const [ifTrue, ifFalse] = holdsPointers ? values.map((value) => build.cast(type, value)) : values;
  let mask = condition;
  if (conditionType.kind !== "vector") {
    const element = build.resize(
      "G_SEXT",
      type.element,
      conditionType === s1 ? condition : build.sextInReg(conditionType, condition, 1),
    );
    mask = type.kind === "vector" ? build.shuffleSplat(type, element) : element;
  }
  const inverse = build.not(type, mask);
  const blend = build.or(
    holdsPointers ? type : result,
    build.and(type, ifTrue, mask),
    build.and(type, ifFalse, inverse),
  );
  if (holdsPointers) build.cast(result, blend);
  return "replaced";
};

/** Calls `visit` with the index of each incoming value, and the builder at the end of that value's block. */
export function mapIncoming<Result>(build: Builder, phi: Instruction, visit: (index: number) => Result): Result[] {
  const results = [];
  for (let index = 1; index < phi.operands.length; index += 2) {
    const { block } = phi.operand(index + 1, "block");
    build.at(block, block.firstTerminator());
    results.push(visit(index));
  }
  return results;
}

/** A phi ahead of `phi`, with the same blocks and these values. */
export function phiLike(build: Builder, phi: Instruction, values: readonly Register[]): Register {
  const incoming = values.flatMap((value, at) => [value, phi.operands[2 * at + 2]]);
  return build
    .at(phi.block!, phi)
    .emit("G_PHI", [build.typeOf(values[0])], incoming)
    .register(0);
}

const widenPhi: Handler = (cx, phi, { type }) => {
  mapIncoming(cx.build, phi, (index) => convertSource(cx, phi, index, type, "G_ANYEXT"));
  convertResult(cx, phi, 0, type, "G_TRUNC");
  return "kept";
};

const narrowPhi: Handler = ({ build, typeOf }, phi, { type }) => {
  const result = phi.register(0);
  if (typeOf(result).bits % type.bits !== 0 || phi.operands.length === 1) return "unable";
  const incoming = mapIncoming(build, phi, (index) => splitEvenly(build, phi.register(index), type));
  const parts = incoming[0].map((_, at) =>
    phiLike(
      build,
      phi,
      incoming.map((pieces) => pieces[at]),
    ),
  );
  build.after(phi).merge(result, parts);
  return "replaced";
};

export const CHOICES: Family = family({
  widenScalar: {
    G_SELECT: byTypeIndex(converting("G_TRUNC", null, "G_ANYEXT", "G_ANYEXT"), widenCondition(1)),
    G_BRCOND: widenCondition(0),
    G_PHI: widenPhi,
  },
  narrowScalar: { G_SELECT: byTypeIndex(narrowSelect), G_PHI: narrowPhi },
  lower: { G_SELECT: lowerSelect },
});
