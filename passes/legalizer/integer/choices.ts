// Choosing among values: selects, phis, and the branches that feed phis.
import type { Builder } from "../../mir/build/builder.ts";
import type { Instruction } from "../../mir/instruction.ts";
import type { Register } from "../../mir/registers.ts";
import { s1, withElementBits } from "../../target/types.ts";
import { converting, convertResult, convertSource } from "../convert.ts";
import { byTypeIndex, type Family, family, type Handler, replacing } from "../family.ts";
import { join, split, splitEvenly } from "../parts.ts";

function widenCondition(index: number): Handler {
  return (cx, instruction, { type }) => {
    convertSource(cx, instruction, index, type, cx.build.booleanExtension(type));
    return "kept";
  };
}

const narrowSelect = replacing(({ build, typeOf }, [result, condition, ...values], { type }) => {
  if (typeOf(condition).kind === "vector") return "unable";
  const [ifTrue, ifFalse] = values.map((value) => split(build, value, type));
  const chosen = ifTrue.map((part, index) => build.select(typeOf(part), condition, part, ifFalse[index]));
  join(build, result, chosen);
});

/** Blends the two values under a mask of the condition. */
const lowerSelect = replacing(({ build, typeOf }, [result, condition, ...values]) => {
  const conditionType = typeOf(condition);
  const type = withElementBits(typeOf(result), typeOf(result).element.bits);
  if (conditionType.kind === "vector" && conditionType !== type) return "unable";
  const holdsPointers = type !== typeOf(result);
  const [ifTrue, ifFalse] = holdsPointers ? values.map((value) => build.cast(type, value)) : values;
  let mask = condition;
  if (conditionType.kind !== "vector") {
    const signed = conditionType === s1 ? condition : build.sextInReg(conditionType, condition, 1);
    const element = build.resize("G_SEXT", type.element, signed);
    mask = type.kind === "vector" ? build.shuffleSplat(type, element) : element;
  }
  const inverse = build.not(type, mask);
  const [chosen, other] = [build.and(type, ifTrue, mask), build.and(type, ifFalse, inverse)];
  const blend = build.or(holdsPointers ? type : result, chosen, other);
  if (holdsPointers) build.cast(result, blend);
});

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

/** Gives one phi for each part that `cut` makes of the incoming values. It leaves the builder after the phis. */
export function phisOfParts(build: Builder, phi: Instruction, cut: (value: Register) => Register[]): Register[] {
  const incoming = mapIncoming(build, phi, (index) => cut(phi.register(index)));
  const phis = incoming[0].map((first, part) => {
    const operands = incoming.flatMap((parts, at) => [parts[part], phi.operands[2 * at + 2]]);
    return build.at(phi.block!, phi).emit("G_PHI", [build.typeOf(first)], operands);
  });
  build.after(phi);
  return phis.map((each) => each.register(0));
}

const widenPhi: Handler = (cx, phi, { type }) => {
  mapIncoming(cx.build, phi, (index) => convertSource(cx, phi, index, type, "G_ANYEXT"));
  convertResult(cx, phi, 0, type, "G_TRUNC");
  return "kept";
};

const narrowPhi = replacing(({ build, typeOf }, [result], { type, instruction: phi }) => {
  if (typeOf(result).bits % type.bits !== 0 || phi.operands.length === 1) return "unable";
  const parts = phisOfParts(build, phi, (value) => splitEvenly(build, value, type));
  build.merge(result, parts);
});

export const CHOICES: Family = family({
  widenScalar: {
    G_SELECT: byTypeIndex(converting("G_TRUNC", null, "G_ANYEXT", "G_ANYEXT"), widenCondition(1)),
    G_BRCOND: widenCondition(0),
    G_PHI: widenPhi,
  },
  narrowScalar: { G_SELECT: byTypeIndex(narrowSelect), G_PHI: narrowPhi },
  lower: { G_SELECT: lowerSelect },
});
