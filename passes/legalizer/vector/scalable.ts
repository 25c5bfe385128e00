// What vectors of unknown length are made with: vscale, splats and subvectors.
import type { Builder, Destination } from "../../mir/build/builder.ts";
import type { Instruction } from "../../mir/instruction.ts";
import { immediate, integer } from "../../mir/operands.ts";
import type { Register } from "../../mir/registers.ts";
import { type Type, vector, withElement } from "../../target/types.ts";
import { converting, convertResult } from "../convert.ts";
import { byTypeIndex, type Family, family, type Handler, replacing } from "../family.ts";

export function vscaleTimes(build: Builder, type: Type, factor: number): Register {
  return build.emit("G_VSCALE", [type], [integer(type.bits, factor)]).register(0);
}

/** Of G_EXTRACT_SUBVECTOR and G_INSERT_SUBVECTOR. */
export function firstLaneOf(instruction: Instruction): number {
  return Number(instruction.operand(instruction.explicitCount - 1, "immediate").value);
}

export function lanesThatAreNotZero(build: Builder, result: Destination, value: Register): Register {
  return build.icmp("ne", result, value, build.constant(build.typeOf(value), 0));
}

/** Extracts or inserts a subvector of booleans by way of wider lanes. */
export const widenSubvector: Handler = replacing(
  ({ build, typeOf }, [result, ...sources], { type: { element }, instruction }) => {
    const wide = sources.map((source) => build.zext(withElement(typeOf(source), element), source));
    const first = immediate(firstLaneOf(instruction));
    const moved = build.value(instruction.opcode, withElement(typeOf(result), element), [...wide, first]);
    if (typeOf(result).element.bits === 1) lanesThatAreNotZero(build, result, moved);
    else build.trunc(result, moved);
  },
);

/** Extracts or inserts a subvector with several lanes read as one. */
export const castSubvector: Handler = replacing(({ build, typeOf }, [result, ...sources], { type, instruction }) => {
  const ratio = type.element.bits / typeOf(result).element.bits;
  const counts = [firstLaneOf(instruction), ...sources.map((source) => typeOf(source).count)];
  if (!Number.isInteger(ratio) || counts.some((count) => count % ratio !== 0)) return "unable";
  const cast = sources.map((source) => {
    const { count, scalable } = typeOf(source);
    return build.bitcast(vector(count / ratio, type.element, scalable), source);
  });
  build.bitcast(result, build.value(instruction.opcode, type, [...cast, immediate(counts[0] / ratio)]));
});

const widenVscale: Handler = (cx, instruction, { type }) => {
  instruction.setOperand(1, integer(type.bits, instruction.operand(1, "integer").value));
  convertResult(cx, instruction, 0, type, "G_TRUNC");
  return "kept";
};

/** vscale itself is small, whatever it is multiplied by. */
const narrowVscale = replacing(({ build, typeOf }, [result], { type, instruction }) => {
  const vscale = build.zext(typeOf(result), vscaleTimes(build, type, 1));
  build.mul(result, vscale, build.constant(typeOf(result), instruction.operand(1, "integer").value));
});

export const SCALABLE: Family = family({
  widenScalar: {
    G_VSCALE: widenVscale,
    G_SPLAT_VECTOR: byTypeIndex(null, converting(null, "G_ANYEXT")),
    G_INSERT_SUBVECTOR: byTypeIndex(widenSubvector),
  },
  narrowScalar: { G_VSCALE: narrowVscale },
  bitcast: { "G_EXTRACT_SUBVECTOR G_INSERT_SUBVECTOR": byTypeIndex(castSubvector) },
});
