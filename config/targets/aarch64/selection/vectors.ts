// Putting vectors and wide scalars together, and taking them apart.
import {
  type Hook,
  hook,
  type Instruction,
  integer,
  type Register,
  resultsOf,
  type Selection,
  s64,
  sourcesOf,
  withElementBits,
} from "mirlit/target";
import { concatenate, extractLane, inFullRegister, inLowLane, insertLane, tupleOf } from "./lanes.ts";
import { copyPart, FPR_LETTERS, isScalar, lowPart, shapeOf, widen } from "./registers.ts";
import { loadVector } from "./vector-constants.ts";

/** Retypes a vector of pointers as a vector of s64, because the patterns match only integer types. */
function lowerPointerLanes(selection: Selection, instruction: Instruction): boolean {
  const { registers } = selection.fn;
  const type = selection.typeOf(instruction.register(0))!;
  if (type.element.kind !== "pointer") return false;
  const laneIndex = instruction.opcode === "G_DUP" ? 1 : 2;
  const lane = selection.value("COPY", s64, [instruction.register(laneIndex)]);
  selection.constrain(lane, "GPR64");
  instruction.setRegister(laneIndex, lane);
  for (let index = 0; index < laneIndex; index++)
    registers.setType(instruction.register(index), withElementBits(type, 64));
  return false;
}

/** Selects G_DUP of an s8 or s16 on GPR. Patterns cover only s32 and s64 sources. */
function selectNarrowDuplicate(selection: Selection, duplicate: Instruction): boolean {
  const type = selection.typeOf(duplicate.register(0))!;
  if (!shapeOf(type) || type.element.bits > 16 || selection.bankOf(duplicate.register(1)) !== "GPR") return false;
  return selection.become(duplicate, `DUP${shapeOf(type)}gpr`);
}

function selectBuild(selection: Selection, build: Instruction): boolean {
  const result = build.register(0);
  const [first, ...others] = sourcesOf(build);
  const [bits, laneBits] = [selection.bitsOf(result), selection.bitsOf(first)];
  const bank = selection.bankOf(first);
  const defined = others
    .map((value, index) => ({ value, lane: index + 1 }))
    .filter(({ value }) => !selection.sourceDef(value, "G_IMPLICIT_DEF"));
  if (bits < 32 || !FPR_LETTERS[bits] || !FPR_LETTERS[laneBits]) return false;
  if (defined.length === 0 && bank === selection.bankOf(result)) {
    return selection.constrain(widen(selection, result, first, lowPart(bank, laneBits)), selection.classFor(result));
  }
  const destination = (step: number): Register | string =>
    bits === 128 && step === defined.length ? result : "FPR128";
  const whole = defined.reduce(
    (vector, { value, lane }, step) => insertLane(selection, destination(step + 1), vector, lane, value, bank),
    inLowLane(selection, first, destination(0)),
  );
  if (bits === 128) return selection.constrain(result, "FPR128");
  return copyPart(selection, result, whole, lowPart("FPR", bits), `FPR${bits}`);
}

function selectMerge(selection: Selection, merge: Instruction): boolean {
  const result = merge.register(0);
  const [low, high, ...more] = sourcesOf(merge);
  const bits = selection.bitsOf(result);
  if (more.length > 0) return false;
  if (bits === 128) {
    const blank = selection.value("IMPLICIT_DEF", selection.typeOf(result)!, []);
    const bank = selection.bankOf(low);
    insertLane(selection, result, insertLane(selection, "FPR128", blank, 0, low, bank), 1, high, bank);
    return true;
  }
  if (bits !== 64 || selection.bankOf(low) !== "GPR") return false;
  selection.emit("BFMXri", [result], [widen(selection, "GPR64", low), widen(selection, "GPR64", high), 32n, 31n]);
  return true;
}

function selectUnmerge(selection: Selection, unmerge: Instruction): boolean {
  const results = resultsOf(unmerge);
  const [source] = sourcesOf(unmerge);
  const [first, ...others] = results;
  const laneBits = selection.bitsOf(first);
  if (selection.bankOf(first) !== "FPR" || selection.bankOf(others[0]) !== "FPR") return false;
  if (!FPR_LETTERS[selection.bitsOf(source)] || !FPR_LETTERS[laneBits]) return false;
  if (!isScalar(selection, first))
    return results.every((result, lane) => extractLane(selection, result, source, BigInt(lane)));
  const wholes = others.map(() => inFullRegister(selection, source));
  copyPart(selection, first, wholes[0], lowPart("FPR", laneBits), `FPR${laneBits}`);
  return others.every((result, index) => extractLane(selection, result, wholes[index], BigInt(index + 1)));
}

function selectExtractElement(selection: Selection, extract: Instruction): boolean {
  const result = extract.register(0);
  const lane = selection.constant(extract.register(2));
  return (
    lane !== undefined &&
    selection.bankOf(result) === "FPR" &&
    extractLane(selection, result, extract.register(1), lane)
  );
}

/** Selects any shuffle as TBL, with byte indices from the constant pool. */
function selectShuffle(selection: Selection, shuffle: Instruction): boolean {
  const [result, low, high] = [0, 1, 2].map((index) => shuffle.register(index));
  const type = selection.typeOf(result)!;
  if (!shapeOf(type) || selection.typeOf(low)?.kind !== "vector" || selection.bitsOf(low) !== type.bits) return false;
  const bytes = type.element.bits / 8;
  const places = shuffle
    .operand(3, "shuffleMask")
    .mask.flatMap((lane) => Array.from({ length: bytes }, (_, byte) => integer(8, Math.max(lane, 0) * bytes + byte)));
  const indices = loadVector(selection, places, type.bits);
  if (type.bits === 128)
    return Boolean(selection.emit("TBLv16i8Two", [result], [tupleOf(selection, [low, high]), indices]));
  const table = concatenate(selection, low, high);
  return copyPart(
    selection,
    result,
    selection.value("TBLv16i8One", "FPR128", [table, inLowLane(selection, indices)]),
    "dsub",
    "FPR64",
  );
}

export const VECTOR_LOWERINGS: readonly Hook[] = [
  hook("pointer lanes as integers", ["G_DUP", "G_INSERT_VECTOR_ELT"], lowerPointerLanes),
];

export const VECTORS_AFTER: readonly Hook[] = [
  hook("narrow duplicate", "G_DUP", selectNarrowDuplicate),
  hook("built vector", "G_BUILD_VECTOR", selectBuild),
  hook("merge", "G_MERGE_VALUES", selectMerge),
  hook("unmerge", "G_UNMERGE_VALUES", selectUnmerge),
  hook("vector element", "G_EXTRACT_VECTOR_ELT", selectExtractElement),
  hook("shuffle", "G_SHUFFLE_VECTOR", selectShuffle),
];
