// Copying and filling a block of known length, as loads and stores.
import { repeatedByte } from "../../mir/analysis/bits.ts";
import { findConstant, unsignedValue } from "../../mir/analysis/constants.ts";
import { registersOf } from "../../mir/analysis/definitions.ts";
import { Builder } from "../../mir/build/builder.ts";
import type { Instruction } from "../../mir/instruction.ts";
import { alignmentOf, partOfAccess } from "../../mir/memory.ts";
import type { Register } from "../../mir/registers.ts";
import { s8, s64, scalar, type Type } from "../../target/types.ts";
import { type Family, family } from "../family.ts";
import type { Legalization, Rewrite } from "../hooks.ts";
import { MAX_INLINE_BLOCK_BYTES } from "../limits.ts";

interface Chunk {
  readonly offset: number;
  readonly type: Type;
}

/** Double words if the destination allows them, and then ever smaller ones. */
function chunksOf({ target, machine }: Legalization, { memory: [destination] }: Instruction, length: number): Chunk[] {
  const allowsWide = alignmentOf(destination) >= 8 || target.allowsMisaligned?.({ ...destination, type: s64 }, machine);
  const chunks: Chunk[] = [];
  for (let offset = 0, bytes = allowsWide ? 8 : 1; offset < length; offset += bytes) {
    while (bytes > length - offset) bytes /= 2;
    chunks.push({ offset, type: scalar(8 * bytes) });
  }
  return chunks;
}

function inChunks(expand: (cx: Legalization, instruction: Instruction, chunks: readonly Chunk[]) => void): Rewrite {
  return (cx, instruction) => {
    const length = findConstant(cx.fn, instruction.register(2));
    const isVolatile =
      instruction.opcode !== "G_MEMCPY_INLINE" && instruction.memory.some((access) => access.isVolatile);
    if (!length || unsignedValue(length) > MAX_INLINE_BLOCK_BYTES || isVolatile || instruction.memory.length === 0)
      return "unable";
    // As in LLVM, these instructions are not shared with equal ones.
    const build = new Builder(cx.fn).before(instruction);
    expand({ ...cx, build }, instruction, chunksOf(cx, instruction, Number(unsignedValue(length))));
    return "replaced";
  };
}

function load({ build }: Legalization, instruction: Instruction, { offset, type }: Chunk): Register {
  const address = build.offsetAddress(instruction.register(1), offset);
  return build.load(type, address, partOfAccess(instruction.memory[1], offset, type));
}

function store({ build }: Legalization, instruction: Instruction, { offset, type }: Chunk, value: Register): void {
  const address = build.offsetAddress(instruction.register(0), offset);
  build.store(value, address, partOfAccess(instruction.memory[0], offset, type));
}

const copy = inChunks(({ build, typeOf }, instruction, chunks) => {
  const [to, from] = registersOf(instruction);
  const [written, read] = instruction.memory;
  for (const { offset, type } of chunks) {
    const distance = offset === 0 ? undefined : build.constant(scalar(typeOf(from).bits), offset);
    const at = (start: Register): Register =>
      distance !== undefined && typeOf(start).bits === typeOf(distance).bits
        ? build.ptrAdd(typeOf(start), start, distance)
        : build.offsetAddress(start, offset);
    const value = build.load(type, at(from), partOfAccess(read, offset, type));
    build.store(value, at(to), partOfAccess(written, offset, type));
  }
});

/** The blocks may overlap, so all is read before anything is written. */
const move = inChunks((cx, instruction, chunks) => {
  const values = chunks.map((chunk) => load(cx, instruction, chunk));
  for (const [index, chunk] of chunks.entries()) store(cx, instruction, chunk, values[index]);
});

const fill = inChunks((cx, instruction, chunks) => {
  const { fn, build } = cx;
  const [, byte] = registersOf(instruction);
  const known = findConstant(fn, byte);
  const repeated = (type: Type): Register => {
    if (known) return build.constant(type, repeatedByte(type.bits, Number(BigInt.asUintN(8, known.value))));
    return type === s8
      ? byte
      : build.mul(type, build.resize("G_ZEXT", type, byte), build.constant(type, repeatedByte(type.bits, 1)));
  };
  const values = new Map<Type, Register>();
  for (const chunk of chunks) {
    if (!values.has(chunk.type)) values.set(chunk.type, repeated(chunk.type));
    store(cx, instruction, chunk, values.get(chunk.type)!);
  }
});

export const BLOCKS: Family = family({ lower: { "G_MEMCPY G_MEMCPY_INLINE": copy, G_MEMMOVE: move, G_MEMSET: fill } });
