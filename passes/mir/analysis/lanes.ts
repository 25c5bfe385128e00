// Which elements of a vector a question is about, as a mask. A scalar or a scalable vector has one lane.

import type { Type } from "../../target/types.ts";
import type { Instruction } from "../instruction.ts";
import type { Register } from "../registers.ts";
import { lowBits } from "./bits.ts";
import { sourcesOf } from "./definitions.ts";

export type Lanes = bigint;

export function allLanes(type: Type | undefined): Lanes {
  return !type || type.scalable ? 1n : lowBits(type.count);
}

/**
 * For G_BUILD_VECTOR, G_CONCAT_VECTORS and G_SHUFFLE_VECTOR, the sources that the lanes of the result come from.
 * Absent if one of those lanes is undefined.
 */
export function laneSources(instruction: Instruction, lanes: Lanes): [Register, Lanes][] | undefined {
  const sources = sourcesOf(instruction);
  const type = instruction.fn.registers.typeOf(sources[0]);
  if (!type || type.scalable) return undefined;
  let wanted = lanes;
  if (instruction.opcode === "G_SHUFFLE_VECTOR") {
    const picks = instruction.operand(3, "shuffleMask").mask.filter((_, lane) => (lanes >> BigInt(lane)) & 1n);
    if (picks.includes(-1)) return undefined;
    wanted = picks.reduce((mask, pick) => mask | (1n << BigInt(pick)), 0n);
  }
  return sources
    .map((source, index): [Register, Lanes] => [
      source,
      BigInt.asUintN(type.count, wanted >> BigInt(index * type.count)),
    ])
    .filter(([, ofSource]) => ofSource !== 0n);
}
