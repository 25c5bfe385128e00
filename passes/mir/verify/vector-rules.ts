// Rules of generic opcodes that put values together, take them apart, or work across lanes.

import { byOpcode } from "../../target/opcode-names.ts";
import { opcodesWith } from "../../target/opcodes.ts";
import { typesAgree } from "../../target/types.ts";
import { type InstructionChecker, isPointer, isScalar, isVector, type MaybeType, type OpcodeRules } from "./checker.ts";

const SCALAR_RESULT = "Vector reduction requires a scalar destination type";
const SCALABLE_RESULT = "Destination type must be a scalable vector";
const VECTOR_RESULT = "Destination type must be a vector";

const isElement = (type: MaybeType): boolean => isScalar(type) || isPointer(type);

function unmerge(it: InstructionChecker): void {
  const count = it.operandCount - 1;
  const piece = it.type(0);
  const whole = it.type(count);
  const areUniform = it.instruction.operands.every((_, index) => index === count || typesAgree(it.type(index), piece));
  it.check(areUniform, "G_UNMERGE_VALUES destination types do not match");
  const addsUp = whole.bits === count * piece.bits && whole.scalable === piece.scalable;
  if (isVector(piece)) {
    const keepsElement = isVector(whole) && (typesAgree(whole.element, piece.element) || isPointer(whole.element));
    it.check(addsUp && keepsElement, "G_UNMERGE_VALUES source operand does not match vector destination operands");
  } else if (!addsUp) {
    const kind = isVector(whole) ? "vector" : "scalar";
    it.check(false, `G_UNMERGE_VALUES ${kind} source operand does not match scalar destination operands`);
  }
}

function hasIndexWidth(it: InstructionChecker, index: number): boolean {
  if (!it.verifies("verifiesIndexWidths")) return true;
  const bits = it.fn.module.conventions.vectorIndexBits?.(it.fn);
  return it.check(bits === undefined || it.type(index).bits === bits, "Index type must match VectorIdxTy");
}

/** `part` lies in `whole` from lane `start` on. The messages are for a part too long, out of step, and past the end. */
function subvector(
  it: InstructionChecker,
  whole: MaybeType,
  part: MaybeType,
  start: number,
  messages: readonly string[],
): boolean {
  return (
    it.check(typesAgree(whole.element, part.element), "Element type of vectors must be the same") &&
    it.check(whole.scalable === part.scalable, "Vector types must both be fixed or both be scalable") &&
    it.check(part.count <= whole.count, messages[0]) &&
    it.check(start % part.count === 0, messages[1]) &&
    it.check(start >= 0 && start + part.count <= whole.count, messages[2])
  );
}

function shuffle(it: InstructionChecker): void {
  const mask = it.operand(3, "shuffleMask")?.mask;
  it.check(mask !== undefined, "Incorrect mask operand type for G_SHUFFLE_VECTOR");
  if (!mask) return;
  const source = it.type(1);
  it.check(typesAgree(source, it.type(2)), "Source operands must be the same type");
  it.check(typesAgree(source.element, it.type(0).element), "G_SHUFFLE_VECTOR cannot change element type");
  it.check(mask.length === it.type(0).count, "Wrong result type for shufflemask");
  for (const lane of mask) it.check(lane < 2 * source.count, "Out of bounds shuffle index");
}

export const VECTOR_RULES: OpcodeRules = byOpcode({
  G_MERGE_VALUES(it) {
    const whole = it.type(0);
    const piece = it.type(1);
    it.check(!isVector(whole) && !isVector(piece), "G_MERGE_VALUES cannot operate on vectors");
    it.check(whole.bits === piece.bits * (it.operandCount - 1), "G_MERGE_VALUES result size is inconsistent");
    it.checkUniformSources("G_MERGE_VALUES source types do not match");
  },
  G_UNMERGE_VALUES: unmerge,
  G_BUILD_VECTOR(it) {
    const whole = it.type(0);
    const isFromScalars = isVector(whole) && !isVector(it.type(1));
    if (!it.check(isFromScalars, "G_BUILD_VECTOR must produce a vector from scalar operands")) return;
    it.check(typesAgree(whole.element, it.type(1)), "G_BUILD_VECTOR result element type must match source type");
    // The misspelling is LLVM's, and its tests check for it.
    it.check(whole.count === it.operandCount - 1, "G_BUILD_VECTOR must have an operand for each elemement");
    it.checkUniformSources("G_BUILD_VECTOR source operand types are not homogeneous");
  },
  G_BUILD_VECTOR_TRUNC(it) {
    const whole = it.type(0);
    const piece = it.type(1);
    it.check(isVector(whole) && !isVector(piece), "G_BUILD_VECTOR_TRUNC must produce a vector from scalar operands");
    it.checkUniformSources("G_BUILD_VECTOR_TRUNC source operand types are not homogeneous");
    const narrows = piece.bits > whole.element.bits;
    it.check(narrows, "G_BUILD_VECTOR_TRUNC source operand types are not larger than dest elt type");
  },
  G_CONCAT_VECTORS(it) {
    const whole = it.type(0);
    const piece = it.type(1);
    const count = it.operandCount - 1;
    it.check(isVector(whole) && isVector(piece), "G_CONCAT_VECTOR requires vector source and destination operands");
    it.check(count >= 2, "G_CONCAT_VECTOR requires at least 2 source operands");
    it.checkUniformSources("G_CONCAT_VECTOR source operand types are not homogeneous");
    const addsUp = whole.count === piece.count * count && whole.scalable === piece.scalable;
    it.check(addsUp, "G_CONCAT_VECTOR num dest and source elements should match");
  },
  G_SHUFFLE_VECTOR: shuffle,

  G_EXTRACT_VECTOR_ELT: (it) =>
    it.check(isElement(it.type(0)), "Destination type must be a scalar or pointer") &&
    it.check(isVector(it.type(1)), "First source must be a vector") &&
    hasIndexWidth(it, 2),
  G_INSERT_VECTOR_ELT: (it) =>
    it.check(isVector(it.type(0)), VECTOR_RESULT) &&
    it.check(typesAgree(it.type(0), it.type(1)), "Destination type and vector type must match") &&
    it.check(isElement(it.type(2)), "Inserted element must be a scalar or pointer") &&
    hasIndexWidth(it, 3),
  G_EXTRACT_SUBVECTOR: (it) =>
    it.check(it.has(1, "register"), "G_EXTRACT_SUBVECTOR first source must be a register") &&
    it.check(it.has(2, "immediate"), "G_EXTRACT_SUBVECTOR index must be an immediate") &&
    it.check(isVector(it.type(0)), VECTOR_RESULT) &&
    it.check(isVector(it.type(1)), "Source must be a vector") &&
    subvector(it, it.type(1), it.type(0), it.immediate(2), [
      "Destination vector must be smaller than source vector",
      "Index must be a multiple of the destination vector's minimum vector length",
      "Destination type and index must not cause extract to overrun the source vector",
    ]),
  G_INSERT_SUBVECTOR: (it) =>
    it.check(it.has(1, "register"), "G_INSERT_SUBVECTOR first source must be a register") &&
    it.check(it.has(2, "register"), "G_INSERT_SUBVECTOR second source must be a register") &&
    it.check(it.has(3, "immediate"), "G_INSERT_SUBVECTOR index must be an immediate") &&
    it.check(isVector(it.type(0)), VECTOR_RESULT) &&
    it.check(isVector(it.type(2)), "Second source must be a vector") &&
    subvector(it, it.type(0), it.type(2), it.immediate(3), [
      "Second source must be smaller than destination vector",
      "Index must be a multiple of the second source vector's minimum vector length",
      "Subvector type and index must not cause insert to overrun the vector being inserted into",
    ]),

  G_VSCALE: (it) =>
    it.check(it.has(1, "integer"), "G_VSCALE operand must be cimm") &&
    it.check(it.operand(1, "integer")?.value !== 0n, "G_VSCALE immediate cannot be zero"),
  G_STEP_VECTOR(it) {
    const step = it.operand(1, "integer");
    const { scalable, element } = it.type(0);
    if (!step) return it.check(false, "operand must be cimm");
    return (
      it.check(step.value > 0n, "step must be > 0") &&
      it.check(scalable, SCALABLE_RESULT) &&
      it.check(isScalar(element), "Destination element type must be scalar") &&
      it.check(step.bits === element.bits, "step bitwidth differs from result type element bitwidth")
    );
  },
  G_SPLAT_VECTOR: (it) =>
    it.check(it.type(0).scalable, SCALABLE_RESULT) &&
    it.check(isElement(it.type(1)), "Source type must be a scalar or pointer") &&
    it.check(
      it.type(0).element.bits <= it.type(1).bits,
      "Element type of the destination must be the same size or smaller than the source type",
    ),

  [opcodesWith("reduction")]: (it) => it.check(isScalar(it.type(0)), SCALAR_RESULT),
  "G_VECREDUCE_SEQ_FADD G_VECREDUCE_SEQ_FMUL"(it) {
    it.check(isScalar(it.type(0)), SCALAR_RESULT);
    it.check(isScalar(it.type(1)), "Sequential FADD/FMUL vector reduction requires a scalar 1st operand");
    it.check(isVector(it.type(2)), "Sequential FADD/FMUL vector reduction must have a vector 2nd operand");
  },
});
