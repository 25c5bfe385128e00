// What AMDGPU's own generic opcodes and common intrinsics compute, from the instructions that they stand for.

import {
  byOpcode,
  type Cell,
  type MeaningBuilder,
  NoMeaningError,
  type Opcode,
  type OpcodeMeaning,
  type TargetSemantics,
  type Term,
} from "mirlit/target";
import { Space } from "./legality/types.ts";

type Compute = (op: MeaningBuilder, ...sources: Cell[]) => Cell;

/** An intrinsic's name is not among the sources. */
function lanewise(compute: Compute): OpcodeMeaning {
  return (op) => {
    const { operands } = op.instruction;
    const sources = operands.flatMap((each, index) =>
      each.kind === "register" && !each.isDef ? [op.source(index)] : [],
    );
    op.define(
      0,
      sources[0].map((_, lane) => compute(op, ...sources.map((each) => each[lane]))),
    );
  };
}

/** The text of a scalar in `machineFunctionInfo`. */
function infoAt({ instruction }: MeaningBuilder, key: string, inner?: string): string | undefined {
  const outer = instruction.fn.targetInfo.get(key);
  const value = inner && typeof outer === "object" && "flow" in outer ? outer.entries.get(inner) : outer;
  if (typeof value === "object") return "verbatim" in value ? value.verbatim : undefined;
  return value?.toString();
}

const widthOf = (op: MeaningBuilder): number => op.type(0).element.bits;

/** As that generic opcode, with the instruction's flags. */
const as =
  (opcode: Opcode): Compute =>
  (op, ...sources) =>
    op.applyWith(opcode, widthOf(op), sources, { flags: op.instruction.flags });

const floatTest = (op: MeaningBuilder, predicate: "olt" | "oge" | "uno", a: Cell, b: Cell): Cell =>
  op.applyWith("G_FCMP", 1, [a, b], { predicate });
const isEqual = (op: MeaningBuilder, a: Cell, value: number): Cell =>
  op.applyWith("G_ICMP", 1, [a, op.constant(a.width, value)], { predicate: "eq" });

const floatOf = (op: MeaningBuilder, whole: number): Cell => op.apply("G_UITOFP", widthOf(op), op.constant(32, whole));

/** It is all ones for zero. */
const findBit = (count: Opcode): OpcodeMeaning =>
  lanewise((op, a) => op.select(isEqual(op, a, 0), op.constant(widthOf(op), -1), op.apply(count, widthOf(op), a)));

const median =
  (min: Opcode, max: Opcode): Compute =>
  (op, a, b, c) =>
    as(max)(op, as(min)(op, a, b), as(min)(op, as(max)(op, a, b), c));

/** With a NaN it is the least of the others. */
const floatMedian = lanewise((op, a, b, c) => {
  const hasNan = op.apply("G_OR", 1, floatTest(op, "uno", a, b), floatTest(op, "uno", c, c));
  const least = as("G_FMINNUM_IEEE")(op, as("G_FMINNUM_IEEE")(op, a, b), c);
  return op.select(hasNan, least, median("G_FMINNUM_IEEE", "G_FMAXNUM_IEEE")(op, a, b, c));
});

/** A NaN becomes 0, unless the function turns that mode off. */
const clamp = lanewise((op, a) => {
  const bounded = as("G_FMINIMUM")(op, as("G_FMAXIMUM")(op, a, floatOf(op, 0)), floatOf(op, 1));
  const keepsNan = infoAt(op, "mode", "dx10-clamp") === "false";
  return keepsNan ? bounded : op.select(floatTest(op, "uno", a, a), floatOf(op, 0), bounded);
});

/** The hardware's is within one unit of the last place, which the expansions of division allow for. */
const reciprocal = lanewise((op, a) => as("G_FDIV")(op, floatOf(op, 1), a));

const byteToFloat = (index: number): OpcodeMeaning =>
  lanewise((op, a) => op.apply("G_UITOFP", 32, op.regroup([a], 8)[index]));

/** The second result is the 65th bit of the sum. */
function multiplyAdd(extension: "G_ZEXT" | "G_SEXT"): OpcodeMeaning {
  return (op) => {
    const [a, b, c] = [2, 3, 4].map((index) => op.apply(extension, 65, op.source(index)[0]));
    const sum = op.apply("G_ADD", 65, op.apply("G_MUL", 65, a, b), c);
    op.define(0, [op.apply("G_TRUNC", 64, sum)]);
    op.define(1, [op.apply("G_TRUNC", 1, op.apply("G_LSHR", 65, sum, op.constant(32, 64)))]);
  };
}

const narrowProduct = (bits: number, extension: Opcode): OpcodeMeaning =>
  lanewise((op, ...sources) =>
    op.apply(
      "G_MUL",
      widthOf(op),
      ...sources.map((each) => op.apply(extension, widthOf(op), op.apply("G_TRUNC", bits, each))),
    ),
  );

/** The hardware takes the offset and the size modulo the width, and a field may run past the top. */
const bitField = (shift: "lshr" | "ashr"): OpcodeMeaning =>
  lanewise((op, ...sources) => {
    const term = (a: Term, start: Term, size: Term): Term => {
      const [offset, count] = [start, size].map((each) => each.resize(a.width).and(a.width - 1));
      const spare = a.like(a.width).sub(count);
      return count.eq(0).choose(a.like(0), a[shift](offset).shl(spare)[shift](spare));
    };
    return op.compute(widthOf(op), { term }, ...sources);
  });

/** The operand is a vector of the new value and the expected one. */
const compareAndSwap: OpcodeMeaning = (op) => {
  const [[address], [next, expected]] = [op.source(1), op.source(2)];
  const matches = (old: Cell): Cell => op.applyWith("G_ICMP", 1, [old, expected], { predicate: "eq" });
  op.define(0, [op.exchange(address, next.width, (old) => op.select(matches(old), next, old))]);
};

const WHOLE_MEMORY: number[] = [Space.Flat, Space.Global, Space.Constant, Space.Constant32];

/** A segment's null is all ones. The way back to a flat address needs the segment's aperture. */
const castAddress = lanewise((op, address) => {
  const [to, from] = [0, 1].map((index) => op.type(index).element.addressSpace);
  if (WHOLE_MEMORY.includes(to) && WHOLE_MEMORY.includes(from)) {
    if (address.width >= widthOf(op)) return op.apply("G_TRUNC", widthOf(op), address);
    const { attributes } = op.instruction.fn;
    const high =
      Number(infoAt(op, "highBitsOf32BitAddress") ?? 0) || Number(attributes.get("amdgpu-32bit-address-high-bits"));
    return op.regroup([address, op.constant(32, high || 0)], 64)[0];
  }
  if (from !== Space.Flat || (to !== Space.Local && to !== Space.Private))
    throw new NoMeaningError(`G_ADDRSPACE_CAST from p${from} to p${to} has no meaning yet`);
  return op.select(isEqual(op, address, 0), op.constant(32, -1), op.apply("G_TRUNC", 32, address));
});

export default {
  booleans: { scalar: "one", vector: "one" },
  sameAddressSpaces: WHOLE_MEMORY,
  opcodes: byOpcode({
    G_ADDRSPACE_CAST: castAddress,
    G_AMDGPU_FFBH_U32: findBit("G_CTLZ"),
    G_AMDGPU_FFBL_B32: findBit("G_CTTZ"),
    "llvm.amdgcn.sffbh": lanewise((op, a) => {
      const isUniform = op.apply("G_OR", 1, isEqual(op, a, 0), isEqual(op, a, -1));
      return op.select(
        isUniform,
        op.constant(32, -1),
        op.apply("G_ADD", 32, op.apply("G_CTLS", 32, a), op.constant(32, 1)),
      );
    }),
    G_AMDGPU_RCP_IFLAG: reciprocal,
    G_AMDGPU_FMIN_LEGACY: lanewise((op, a, b) => op.select(floatTest(op, "olt", a, b), a, b)),
    G_AMDGPU_FMAX_LEGACY: lanewise((op, a, b) => op.select(floatTest(op, "oge", a, b), a, b)),
    G_AMDGPU_CVT_F32_UBYTE0: byteToFloat(0),
    G_AMDGPU_CVT_F32_UBYTE1: byteToFloat(1),
    G_AMDGPU_CVT_F32_UBYTE2: byteToFloat(2),
    G_AMDGPU_CVT_F32_UBYTE3: byteToFloat(3),
    G_AMDGPU_CVT_PK_I16_I32: (op) =>
      op.define(
        0,
        [1, 2].map((index) => op.apply("G_TRUNC_SSAT_S", 16, op.source(index)[0])),
      ),
    G_AMDGPU_SMED3: lanewise(median("G_SMIN", "G_SMAX")),
    G_AMDGPU_UMED3: lanewise(median("G_UMIN", "G_UMAX")),
    "G_AMDGPU_FMED3 llvm.amdgcn.fmed3": floatMedian,
    G_AMDGPU_CLAMP: clamp,
    G_AMDGPU_MAD_U64_U32: multiplyAdd("G_ZEXT"),
    G_AMDGPU_MAD_I64_I32: multiplyAdd("G_SEXT"),
    G_AMDGPU_S_MUL_U64_U32: narrowProduct(32, "G_ZEXT"),
    G_AMDGPU_S_MUL_I64_I32: narrowProduct(32, "G_SEXT"),
    "llvm.amdgcn.mul.u24": narrowProduct(24, "G_ZEXT"),
    "llvm.amdgcn.mul.i24": narrowProduct(24, "G_SEXT"),
    "llvm.amdgcn.ubfe": bitField("lshr"),
    "llvm.amdgcn.sbfe": bitField("ashr"),
    G_AMDGPU_ATOMIC_CMPXCHG: compareAndSwap,
    // One lane is followed, so these only move a value between banks.
    "G_AMDGPU_COPY_SCC_VCC G_AMDGPU_COPY_VCC_SCC": lanewise((op, a) =>
      op.apply("G_ZEXT", widthOf(op), op.apply("G_TRUNC", 1, a)),
    ),
    G_AMDGPU_READANYLANE: lanewise((_, a) => a),
  }),
} satisfies TargetSemantics;
