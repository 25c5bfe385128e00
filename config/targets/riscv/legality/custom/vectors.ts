// Splats, masks, vscale and misaligned accesses.
import {
  alignmentOf,
  castAccess,
  constantOf,
  countOnes,
  type Legalization,
  lanesThatAreNotZero,
  type Register,
  type Rewrite,
  registersOf,
  s1,
  s8,
  s32,
  scalableVector,
  sizeInBytes,
  type Type,
  trailingZeros,
  unsignedValue,
  withElement,
} from "mirlit/target";
import { BLOCK_BITS, typesOf } from "../types.ts";

/** The mask and the vector length that stand for every lane. As in LLVM, the mask stays even if nothing uses it. */
export function everyLane({ build, machine }: Legalization, type: Type): { mask: Register; length: Register } {
  const length = build.constant(typesOf(machine).word, -1);
  return { mask: build.value("G_VMSET_VL", withElement(type, s1), [length]), length };
}

export const extendMask: Rewrite = ({ build, typeOf }, extension) => {
  const [result, mask] = registersOf(extension);
  const ifFalse = build.constant(typeOf(result), 0);
  build.select(result, mask, build.constant(typeOf(result), extension.opcode === "G_SEXT" ? -1 : 1), ifFalse);
  return "replaced";
};

export const splatMask: Rewrite = (cx, splat) => {
  const { fn, build, typeOf } = cx;
  const [result, bit] = registersOf(splat);
  const known = constantOf(fn, bit);
  if (known) {
    build.value(known.value === 0n ? "G_VMCLR_VL" : "G_VMSET_VL", result, [everyLane(cx, typeOf(result)).length]);
  } else {
    const byte = build.and(s8, build.zext(s8, bit), build.constant(s8, 1));
    lanesThatAreNotZero(build, result, build.value("G_SPLAT_VECTOR", withElement(typeOf(result), s8), [byte]));
  }
  return "replaced";
};

export const splatFromHalves: Rewrite = (cx, splat) => {
  const { build, typeOf } = cx;
  const [result, value] = registersOf(splat);
  const { length } = everyLane(cx, typeOf(result));
  const passthru = build.undef(typeOf(result));
  build.value("G_SPLAT_VECTOR_SPLIT_I64_VL", result, [passthru, ...build.unmerge(s32, value), length]);
  return "replaced";
};

/** VLENB is a register's size in bytes, and so eight times vscale. */
export const readVscale: Rewrite = ({ build, typeOf, machine }, instruction) => {
  if (!machine.subtarget.has(`zvl${BLOCK_BITS}b`)) return "unable";
  const result = instruction.register(0);
  const word = typeOf(result);
  const factor = unsignedValue(instruction.operand(1, "integer"));
  const bytes = build.value("G_READ_VLENB", factor === 8n ? result : word, []);
  if (countOnes(word.bits, factor) === 1) {
    const distance = trailingZeros(word.bits, factor) - 3;
    if (distance !== 0)
      build.value(distance > 0 ? "G_SHL" : "G_LSHR", result, [bytes, build.constant(word, Math.abs(distance))]);
  } else if (factor % 8n === 0n) {
    build.mul(result, bytes, build.constant(word, factor / 8n));
  } else {
    build.mul(result, build.lshr(word, bytes, build.constant(word, 3)), build.constant(word, factor));
  }
  return "replaced";
};

/** Each lane must be aligned, so a misaligned vector is accessed as bytes. */
export const bytesIfMisaligned: Rewrite = (cx, instruction) => {
  const type = cx.typeOf(instruction.register(0));
  if (instruction.memory.length !== 1) return "unable";
  const isAligned = alignmentOf(instruction.memory[0]) >= sizeInBytes(type.element);
  if (isAligned || cx.machine.subtarget.has("unaligned-vector-mem")) return "kept";
  return castAccess(cx, instruction, { typeIndex: 0, type: scalableVector(sizeInBytes(type), s8) });
};
