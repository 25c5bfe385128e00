// Reading and writing a range of bits within a value.
import { lowBits } from "../../mir/analysis/bits.ts";
import { registersOf } from "../../mir/analysis/definitions.ts";
import type { Builder } from "../../mir/build/builder.ts";
import type { Instruction } from "../../mir/instruction.ts";
import { immediate } from "../../mir/operands.ts";
import type { Register } from "../../mir/registers.ts";
import { scalar, type Type } from "../../target/types.ts";
import { converting, convertResult, convertSource } from "../convert.ts";
import { byTypeIndex, type Family, family, type Handler, replacing } from "../family.ts";
import { join, mergeAndTruncate, piecesOf, split, splitEvenly } from "../parts.ts";
import { asScalar, isOpaque } from "./merges.ts";

function offsetOf(instruction: Instruction): number {
  return Number(instruction.operand(instruction.opcode === "G_INSERT" ? 3 : 2, "immediate").value);
}

/** Where a field meets the part that starts at `partStart`. */
function overlap(offset: number, field: Type, partStart: number, part: Type): { start: number; bits: number } {
  const start = Math.max(offset, partStart);
  return { start, bits: Math.min(offset + field.bits, partStart + part.bits) - start };
}

function bitsOf(build: Builder, value: Register, offset: number, bits: number): Register {
  return bits === build.typeOf(value).bits ? value : build.extract(scalar(bits), value, offset);
}

function shiftedDown(build: Builder, value: Register, offset: number): Register {
  const type = build.typeOf(value);
  return offset === 0 ? value : build.lshr(type, value, build.constant(type, offset));
}

function coversWholeElements(whole: Type, offset: number, field: Type): boolean {
  return whole.kind === "vector" && offset % whole.element.bits === 0 && field.bits % whole.element.bits === 0;
}

const widenExtracted = replacing((cx, [result, source], { type, instruction }) => {
  const { build, typeOf } = cx;
  if (typeOf(result).kind !== "scalar" || typeOf(source).kind === "vector" || isOpaque(cx, typeOf(source)))
    return "unable";
  const offset = offsetOf(instruction);
  const whole = asScalar(build, source);
  const resized = offset === 0 || type.bits > typeOf(whole).bits ? build.resize("G_ANYEXT", type, whole) : whole;
  build.trunc(result, shiftedDown(build, resized, offset));
});

const widenExtractSource: Handler = (cx, instruction, { type }) => {
  const [field, whole] = registersOf(instruction).map(cx.typeOf);
  const offset = offsetOf(instruction);
  if (whole.kind !== "scalar" && (field !== whole.element || !coversWholeElements(whole, offset, field)))
    return "unable";
  convertSource(cx, instruction, 1, type, "G_ANYEXT");
  if (whole.kind === "vector") {
    instruction.setOperand(2, immediate((offset / field.bits) * type.element.bits));
    convertResult(cx, instruction, 0, type.element, "G_TRUNC");
  }
  return "kept";
};

const narrowExtractSource = replacing(({ build, typeOf }, [result, source], { type, instruction }) => {
  if (typeOf(source).bits % type.bits !== 0) return "unable";
  const segments = splitEvenly(build, source, type).flatMap((part, index) => {
    const { start, bits } = overlap(offsetOf(instruction), typeOf(result), index * type.bits, type);
    return bits > 0 ? [bitsOf(build, part, start - index * type.bits, bits)] : [];
  });
  if (segments.length === 1) build.cast(result, segments[0]);
  else join(build, result, segments);
});

const lowerExtract = replacing(({ build, typeOf }, [result, source], { instruction }) => {
  const [field, whole] = [typeOf(result), typeOf(source)];
  const offset = offsetOf(instruction);
  if (coversWholeElements(whole, offset, field)) {
    const { bits } = whole.element;
    const elements = build.unmerge(whole.element, source).slice(offset / bits, (offset + field.bits) / bits);
    if (elements.length === 1) build.copy(result, elements[0]);
    else build.merge(result, elements);
    return;
  }
  if (field.kind !== "scalar" || (whole.kind !== "scalar" && field !== whole.element)) return "unable";
  build.trunc(result, shiftedDown(build, asScalar(build, source), offset));
});

const widenContainer: Handler = (cx, instruction, step) =>
  step.type.kind === "vector" ? "unable" : converting("G_TRUNC", "G_ANYEXT")(cx, instruction, step);

const narrowContainer = replacing(({ build, typeOf }, [result, container, field], { type, instruction }) => {
  const offset = offsetOf(instruction);
  const parts = split(build, container, type).map((original, index) => {
    const partStart = index * type.bits;
    if (partStart === offset && typeOf(field) === type) return field;
    const part = typeOf(original) === type ? original : build.anyext(build.fresh(type), original);
    const { start, bits } = overlap(offset, typeOf(field), partStart, type);
    if (bits <= 0) return part;
    const segment = bitsOf(build, field, start - offset, bits);
    return build.insert(type, part, segment, start - partStart);
  });
  mergeAndTruncate(build, result, parts);
});

const lowerInsert = replacing((cx, [result, container, field], { instruction }) => {
  const { build, typeOf } = cx;
  const [whole, fieldType] = [typeOf(container), typeOf(field)];
  const offset = offsetOf(instruction);
  if (coversWholeElements(whole, offset, fieldType) && fieldType.kind !== "pointer") {
    const elements = build.unmerge(whole.element, container);
    const inserted = fieldType.bits === whole.element.bits ? [field] : piecesOf(build, field, whole.element);
    build.merge(result, elements.toSpliced(offset / whole.element.bits, inserted.length, ...inserted));
    return;
  }
  if (fieldType.kind === "vector" || (whole.kind === "vector" && whole.element !== fieldType)) return "unable";
  if (isOpaque(cx, whole) || isOpaque(cx, fieldType)) return "unable";
  const type = scalar(whole.bits);
  const old = asScalar(build, container);
  const extended = build.zext(type, asScalar(build, field));
  const placed = offset === 0 ? extended : build.shl(type, extended, build.constant(type, offset));
  const rest = build.and(type, old, build.constant(type, ~(lowBits(fieldType.bits) << BigInt(offset))));
  build.cast(result, build.or(type, rest, placed));
});

export const BIT_FIELDS: Family = family({
  widenScalar: {
    G_EXTRACT: byTypeIndex(widenExtracted, widenExtractSource),
    G_INSERT: byTypeIndex(widenContainer),
    "G_SBFX G_UBFX": byTypeIndex(converting("G_TRUNC", "G_ANYEXT"), converting(null, null, "G_ZEXT", "G_ZEXT")),
  },
  narrowScalar: { G_EXTRACT: byTypeIndex(null, narrowExtractSource), G_INSERT: byTypeIndex(narrowContainer) },
  lower: { G_EXTRACT: lowerExtract, G_INSERT: lowerInsert },
});
