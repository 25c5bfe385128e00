// Vectors of constants: one MOVI, MVNI or FMOV where the bits allow it, else the constant pool.
import {
  findNearbyConstant,
  type Hook,
  hook,
  type Instruction,
  integer,
  type Operand,
  type Register,
  type Selection,
  showOperand,
  sourcesOf,
} from "mirlit/target";
import { loadFromPool, unsignedBits } from "./constants.ts";
import { encodeByteMask, encodeFloat, repeat } from "./immediates.ts";
import { copyPart } from "./registers.ts";

type Move = readonly [opcode: string, ...immediates: number[]];

/** Added to a shift amount to encode MSL, which shifts in ones. */
const SHIFTING_ONES = 256;

/** The lane value, if the 64-bit pattern is a splat of `bits`-wide lanes. */
function laneOf(pattern: bigint, bits: number): bigint | undefined {
  return repeat(pattern, bits, 64) === pattern ? BigInt.asUintN(bits, pattern) : undefined;
}

/** Matches a splat of one byte shifted left by LSL or MSL. */
function shiftedByteMove(name: "MOVI" | "MVNI", pattern: bigint, size: number): Move | undefined {
  const forms = [
    { bits: 32, shifts: [0, 8, 16, 24], suffix: `v${size / 32}i32`, fills: false },
    { bits: 32, shifts: [8, 16], suffix: `v${size / 32}s_msl`, fills: true },
    { bits: 16, shifts: [0, 8], suffix: `v${size / 16}i16`, fills: false },
  ];
  for (const { bits, shifts, suffix, fills } of forms) {
    const lane = laneOf(pattern, bits);
    for (const shift of lane === undefined ? [] : shifts) {
      const byte = Math.floor(Number(lane) / 2 ** shift);
      const below = Number(lane) % 2 ** shift;
      if (byte < 256 && below === (fills ? 2 ** shift - 1 : 0))
        return [name + suffix, byte, fills ? SHIFTING_ONES + shift : shift];
    }
  }
  return undefined;
}

function moveOf(pattern: bigint, size: number): Move | undefined {
  const withImmediate = (opcode: string, value: number | bigint | undefined): Move | undefined =>
    value === undefined ? undefined : [opcode, Number(value)];
  const single = laneOf(pattern, 32);
  return (
    withImmediate(size === 128 ? "MOVIv2d_ns" : "MOVID", encodeByteMask(pattern)) ??
    shiftedByteMove("MOVI", pattern, size) ??
    withImmediate(`MOVIv${size / 8}b_ns`, laneOf(pattern, 8)) ??
    withImmediate(`FMOVv${size / 32}f32_ns`, single === undefined ? undefined : encodeFloat(single, 32)) ??
    withImmediate("FMOVv2f64_ns", size === 128 ? encodeFloat(pattern, 64) : undefined) ??
    shiftedByteMove("MVNI", BigInt.asUintN(64, ~pattern), size)
  );
}

/** Builds a D or Q register that repeats the 64-bit `pattern`, with one move and at most one FNEG. */
function emitRepeated(selection: Selection, result: Register, pattern: bigint): boolean {
  const size = selection.bitsOf(result);
  const emit = (to: Register | string, [opcode, ...immediates]: Move): Register =>
    selection.value(opcode, to, immediates.map(BigInt));
  if (pattern === 0n && size === 64)
    return copyPart(selection, result, emit("FPR128", ["MOVIv2d_ns", 0]), "dsub", "FPR64");
  const direct = moveOf(pattern, size);
  if (direct) return Boolean(emit(result, direct));
  for (const bits of selection.has("fullfp16") ? [32, 64, 16] : [32, 64]) {
    const negated = moveOf(pattern ^ repeat(1n << BigInt(bits - 1), bits, 64), size);
    if (!negated) continue;
    selection.emit(bits === size ? "FNEGDr" : `FNEGv${size / bits}f${bits}`, [result], [emit(`FPR${size}`, negated)]);
    return true;
  }
  return false;
}

/** `elements` are integer or floating-point constants. */
export function loadVector(selection: Selection, elements: readonly Operand[], size: number): Register {
  const texts = elements.map((element) => showOperand(selection.fn, element));
  const type = `<${texts.length} x ${texts[0].split(" ")[0]}>`;
  let value = `<${texts.join(", ")}>`;
  if (elements.every((element) => unsignedBits(element) === 0n)) value = "zeroinitializer";
  else if (new Set(texts).size === 1) value = `splat (${texts[0]})`;
  return loadFromPool(selection, `${type} ${value}`, size);
}

function emitConstantVector(selection: Selection, result: Register, elements: readonly Operand[]): boolean {
  const { bits, element } = selection.typeOf(result)!;
  if (bits !== 32 && bits !== 64 && bits !== 128) return false;
  const first = unsignedBits(elements[0]);
  const isSplat = bits >= 64 && elements.every((other) => unsignedBits(other) === first);
  if (isSplat && emitRepeated(selection, result, repeat(first, element.bits, 64))) return true;
  return selection.constrain(selection.value("COPY", result, [loadVector(selection, elements, bits)]), `FPR${bits}`);
}

function selectDuplicatedConstant(selection: Selection, duplicate: Instruction): boolean {
  const result = duplicate.register(0);
  const { count, element, scalable } = selection.typeOf(result)!;
  const constant = findNearbyConstant(selection.fn, duplicate.register(1), { floats: true });
  if (!constant || scalable) return false;
  return emitConstantVector(selection, result, new Array<Operand>(count).fill(integer(element.bits, constant.value)));
}

function selectBuiltConstant(selection: Selection, build: Instruction): boolean {
  const elements = sourcesOf(build).map(
    (source) => selection.sourceDef(source, "G_CONSTANT", "G_FCONSTANT")?.operands[1],
  );
  return (
    elements.every((element) => element !== undefined) && emitConstantVector(selection, build.register(0), elements)
  );
}

export const VECTOR_CONSTANTS_BEFORE: readonly Hook[] = [
  hook("duplicated constant", "G_DUP", selectDuplicatedConstant),
];

export const VECTOR_CONSTANTS_AFTER: readonly Hook[] = [hook("constant vector", "G_BUILD_VECTOR", selectBuiltConstant)];
