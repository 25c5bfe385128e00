// Adding, dropping and regrouping the lanes of a fixed vector.
import type { Builder } from "../../mir/build/builder.ts";
import type { Instruction } from "../../mir/instruction.ts";
import type { Register } from "../../mir/registers.ts";
import { scalar, type Type, withCount } from "../../target/types.ts";
import { type Handler, type Replacement, replacing } from "../family.ts";
import type { Legalization } from "../hooks.ts";
import { partTypes, piecesOf, regroup, splitEvenly } from "../parts.ts";

/** The value with undefined lanes added, up to `count`. */
export function padded(build: Builder, value: Register, count: number): Register {
  const type = build.typeOf(value);
  const lanes = piecesOf(build, value, type.element);
  const padding = new Array<Register>(count - lanes.length).fill(build.undef(type.element));
  return build.merge(withCount(type, count), lanes.concat(padding));
}

/** Defines `result` as the first lanes of `value`. */
export function keepFirstLanes(build: Builder, result: Register, value: Register): void {
  const { kind, element, count } = build.typeOf(result);
  const lanes = build.unmerge(element, value);
  if (kind === "vector") build.merge(result, lanes.slice(0, count));
  else build.copy(result, lanes[0]);
}

export function padSource({ build }: Legalization, instruction: Instruction, index: number, count: number): void {
  instruction.setRegister(index, padded(build, instruction.register(index), count));
}

/** It leaves the builder after the instruction. */
export function padResult({ build, typeOf }: Legalization, instruction: Instruction, count: number): void {
  const result = instruction.register(0);
  const longer = build.fresh(withCount(typeOf(result), count));
  instruction.setRegister(0, longer);
  keepFirstLanes(build.after(instruction), result, longer);
}

/** Adds undefined lanes to the source at that index, to the result, or to both. */
export function padding({ source, result }: { source?: number; result?: true }): Handler {
  return ifFixed((cx, instruction, { type: { count } }) => {
    if (source !== undefined) padSource(cx, instruction, source, count);
    if (result) padResult(cx, instruction, count);
    return "kept";
  });
}

/** The types of a vector's runs of `count` lanes. The last may be shorter. */
export function runTypes(whole: Type, count: number): Type[] {
  return partTypes(whole, withCount(whole, count)).map((run) => (run.kind === "vector" ? run : whole.element));
}

export function splitIntoRuns(build: Builder, value: Register, count: number): Register[] {
  const whole = build.typeOf(value);
  if (whole.count % count === 0) return splitEvenly(build, value, withCount(whole, count));
  return regroup(build, splitEvenly(build, value, whole.element), runTypes(whole, count));
}

/** The type of a lane's number. */
export function laneNumberType({ fn }: Pick<Legalization, "fn">): Type {
  return scalar(fn.dataLayout.pointerType(0).bits);
}

export function laneOf(build: Builder, value: Register, lane: Register): Register {
  return build.value("G_EXTRACT_VECTOR_ELT", build.typeOf(value).element, [value, lane]);
}

export function replacingFixed(replace: Replacement): Handler {
  return ifFixed(replacing(replace));
}

/** Lanes can be listed only if their number is known. */
export function ifFixed(handler: Handler): Handler {
  return (cx, instruction, step) => {
    const { registers } = cx.fn;
    const isScalable = instruction.operands.some(
      (operand) => operand.kind === "register" && registers.typeOf(operand.register)?.scalable,
    );
    return isScalable ? "unable" : handler(cx, instruction, step);
  };
}
