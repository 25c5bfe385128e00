// What AArch64's own generic opcodes and routines compute, from the instructions that they stand for.
import {
  byOpcode,
  type Cell,
  type LaneBuilder,
  type MeaningBuilder,
  NoMeaningError,
  type Opcode,
  type OpcodeMeaning,
  type OpcodeRecord,
  type RuntimeRoutine,
  type TargetSemantics,
  type Term,
} from "mirlit/target";

type Cells = readonly Cell[];
type Extension = "G_SEXT" | "G_ZEXT";
/** Gives the lanes of the result. An intrinsic's name is not among the sources. */
type Compute = (op: MeaningBuilder, sources: readonly Cells[], width: number) => Cells;

const PAGE_MASK = 0xfffn;

function computedBy(compute: Compute): OpcodeMeaning {
  return (op) => {
    const { operands } = op.instruction;
    const sources = operands.flatMap(({ kind }, index) => (index > 0 && kind === "register" ? [op.source(index)] : []));
    op.define(0, compute(op, sources, op.type(0).element.bits));
  };
}

const lanewise = (opcode: Opcode): OpcodeMeaning =>
  computedBy((op, sources, width) =>
    sources[0].map((_, lane) => op.apply(opcode, width, ...sources.map((each) => each[lane]))),
  );

const fold = (op: LaneBuilder, opcode: Opcode, cells: readonly Cell[]): Cell =>
  cells.reduce((total, cell) => op.apply(opcode, cell.width, total, cell));

function groups(cells: readonly Cell[], size: number): Cell[][] {
  return Array.from({ length: cells.length / size }, (_, index) => cells.slice(index * size, (index + 1) * size));
}

function products(op: LaneBuilder, extension: Extension, width: number, a: Cells, b: Cells): Cell[] {
  return a.map((cell, lane) =>
    op.apply("G_MUL", width, op.apply(extension, width, cell), op.apply(extension, width, b[lane])),
  );
}

/** The opcodes and intrinsics that come in a signed and an unsigned form. */
function signedOrUnsigned(letter: "s" | "u"): OpcodeRecord<OpcodeMeaning> {
  const either = (signed: Opcode, unsigned: Opcode): Opcode => (letter === "s" ? signed : unsigned);
  const extension = letter === "s" ? "G_SEXT" : "G_ZEXT";
  const sum = (op: LaneBuilder, width: number, cells: readonly Cell[]): Cell =>
    fold(
      op,
      "G_ADD",
      cells.map((cell) => op.apply(extension, width, cell)),
    );
  const pairwise = computedBy((op, [lanes], width) => groups(lanes, 2).map((pair) => sum(op, width, pair)));
  const multiplyLong = computedBy((op, [a, b], width) => products(op, extension, width, a, b));
  // The sum is twice as wide as a source lane, and the rest of the register is cleared.
  const sumLong = computedBy((op, [lanes]) => [
    op.apply("G_ZEXT", op.type(0).bits, sum(op, 2 * lanes[0].width, lanes)),
  ]);
  const across = (opcode: Opcode): OpcodeMeaning =>
    computedBy((op, [lanes], width) => [op.apply(extension, width, fold(op, opcode, lanes))]);
  const dot = computedBy((op, [totals, a, b], width) =>
    groups(products(op, extension, width, a, b), 4).map((four, lane) => fold(op, "G_ADD", [totals[lane], ...four])),
  );
  const neon = `llvm.aarch64.neon.${letter}`;
  return {
    [either("G_SADDLP", "G_UADDLP")]: pairwise,
    [either("G_SADDLV", "G_UADDLV")]: sumLong,
    [either("G_SMULL", "G_UMULL")]: multiplyLong,
    [either("G_SDOT", "G_UDOT")]: dot,
    [`${neon}addlp`]: pairwise,
    [`${neon}addlv`]: computedBy((op, [lanes], width) => [sum(op, width, lanes)]),
    [`${neon}mull`]: multiplyLong,
    [`${neon}dot`]: dot,
    [`${neon}addv`]: across("G_ADD"),
    [`${neon}minv`]: across(either("G_SMIN", "G_UMIN")),
    [`${neon}maxv`]: across(either("G_SMAX", "G_UMAX")),
    [`${neon}min`]: lanewise(either("G_SMIN", "G_UMIN")),
    [`${neon}max`]: lanewise(either("G_SMAX", "G_UMAX")),
    [`${neon}qadd`]: lanewise(either("G_SADDSAT", "G_UADDSAT")),
    [`${neon}qsub`]: lanewise(either("G_SSUBSAT", "G_USUBSAT")),
  };
}

/** `pick` gives the place of a result's lane among those of all the sources. */
const permutation = (pick: (lane: number, count: number) => number): OpcodeMeaning =>
  computedBy((_, sources) => {
    const lanes = sources.flat();
    return sources[0].map((_cell, lane) => lanes[pick(lane, sources[0].length)]);
  });

/** The lanes that are reversed are narrower than the group, whatever the type says: G_REV16 always swaps bytes. */
const reverseWithin = (bits: number): OpcodeMeaning =>
  computedBy((op, [lanes], width) => {
    const size = width < bits ? width : 8;
    return groups(op.regroup(lanes, size), bits / size).flatMap((group) => group.toReversed());
  });

/** The lowering passes give such an operand as a G_CONSTANT. */
function constantAt({ instruction }: MeaningBuilder, index: number): number {
  const operand = instruction.operands[index];
  const literal = operand.kind === "register" ? instruction.fn.registers.def(operand.register)?.operands[1] : operand;
  if ((literal?.kind === "integer" || literal?.kind === "immediate") && literal.value >= 0n)
    return Number(literal.value);
  throw new NoMeaningError(
    `${instruction.opcode} has no meaning unless its operand ${index} is a constant that is not negative`,
  );
}

const splat = (op: MeaningBuilder, cell: Cell): Cell[] => new Array<Cell>(op.type(0).count).fill(cell);

const shiftByConstant = (opcode: Opcode, extension: Extension): OpcodeMeaning =>
  computedBy((op, [lanes], width) => {
    // The amount may be the whole width.
    const amount = op.constant(2 * width, constantAt(op, 2));
    return lanes.map((cell) =>
      op.apply("G_TRUNC", width, op.apply(opcode, 2 * width, op.apply(extension, 2 * width, cell), amount)),
    );
  });

const duplicateLane = computedBy((op, [lanes]) => splat(op, lanes[constantAt(op, 2) % lanes.length]));

/** With one source, it compares with zero. */
const floatComparison = (predicate: "oeq" | "oge" | "ogt" | "ole" | "olt"): OpcodeMeaning =>
  computedBy((op, [left, right], width) =>
    left.map((cell, lane) => {
      const other = right ? right[lane] : op.constant(cell.width, 0);
      return op.apply("G_SEXT", width, op.applyWith("G_FCMP", 1, [cell, other], { predicate }));
    }),
  );

/** `order` gives the places of the mask, and of the sources for its ones and its zeros. */
const bitSelect = (...order: number[]): OpcodeMeaning =>
  computedBy((op, sources, width) => {
    const [masks, ones, zeros] = order.map((index) => sources[index]);
    const inverse = (mask: Cell): Cell => op.apply("G_XOR", width, mask, op.constant(width, -1));
    return masks.map((mask, lane) =>
      op.apply(
        "G_OR",
        width,
        op.apply("G_AND", width, mask, ones[lane]),
        op.apply("G_AND", width, inverse(mask), zeros[lane]),
      ),
    );
  });

const ATOMIC_CHANGES: Readonly<Record<string, (old: Term, operand: Term, next: Term) => Term>> = {
  cas: (old, expected, next) => old.eq(expected).choose(next, old),
  swp: (_, operand) => operand,
  ldadd: (old, operand) => old.add(operand),
  ldclr: (old, operand) => old.and(operand.not()),
  ldset: (old, operand) => old.or(operand),
  ldeor: (old, operand) => old.xor(operand),
};

/** An instruction that both acquires and releases is sequentially consistent. */
const ORDERINGS = {
  relax: { ordering: "monotonic", failureOrdering: "monotonic" },
  acq: { ordering: "acquire", failureOrdering: "acquire" },
  rel: { ordering: "release", failureOrdering: "monotonic" },
  acq_rel: { ordering: "seq_cst", failureOrdering: "seq_cst" },
} as const;

/** The outline atomics take the address last. */
function outlineAtomic(name: string): RuntimeRoutine | undefined {
  const [, stem, bytes, model] =
    /^__aarch64_(cas|swp|ld(?:add|clr|set|eor))(1|2|4|8|16)_(relax|acq|rel|acq_rel)$/.exec(name) ?? [];
  if (!stem) return undefined;
  const width = 8 * Number(bytes);
  return {
    parameters: stem === "cas" ? [width, width, 64] : [width, 64],
    call: (op, args) =>
      op.exchange(
        args.at(-1)!,
        width,
        (old) => op.compute(width, { term: ATOMIC_CHANGES[stem] }, old, ...args.slice(0, -1)),
        { ...ORDERINGS[model as keyof typeof ORDERINGS], isVolatile: true },
      ),
  };
}

/** With other flags than these, it is the address of a slot in the GOT or the like. */
function pageAddress(op: MeaningBuilder, index: number): Cell {
  const other = op.instruction.operands[index].targetFlags?.find((flag) => !/^aarch64-(page|pageoff|nc)$/.test(flag));
  if (other) throw new NoMeaningError(`an address with the flag ${other} has no meaning yet`);
  return op.addressOf(index);
}

const FLOAT_RESULTS: Readonly<Record<number, string>> = { 16: "H0", 32: "S0", 64: "D0", 128: "Q0" };

export default {
  vectorBanks: ["FPR"],
  stackPointer: "SP",
  zeroRegisters: ["WZR", "XZR"],
  resultRegisters: (bits, isFloat) =>
    isFloat ? [FLOAT_RESULTS[bits]] : bits <= 32 ? ["W0"] : bits <= 64 ? ["X0"] : ["X0", "X1"],
  routine: outlineAtomic,
  opcodes: byOpcode({
    ADRP: (op) => op.define(0, [op.apply("G_AND", 64, pageAddress(op, 1), op.constant(64, ~PAGE_MASK))]),
    G_ADD_LOW: (op) =>
      op.define(0, [
        op.apply("G_ADD", 64, op.source(1)[0], op.apply("G_AND", 64, pageAddress(op, 2), op.constant(64, PAGE_MASK))),
      ]),
    G_AARCH64_PREFETCH() {},
    "llvm.aarch64.prefetch"() {},
    ...signedOrUnsigned("s"),
    ...signedOrUnsigned("u"),
    "llvm.aarch64.neon.abs": lanewise("G_ABS"),
    "llvm.aarch64.neon.fmin": lanewise("G_FMINIMUM"),
    "llvm.aarch64.neon.fmax": lanewise("G_FMAXIMUM"),
    "llvm.aarch64.neon.fminnm": lanewise("G_FMINNUM"),
    "llvm.aarch64.neon.fmaxnm": lanewise("G_FMAXNUM"),

    G_DUP: computedBy((op, [[value]], width) => splat(op, op.apply("G_TRUNC", width, value))),
    "G_DUPLANE8 G_DUPLANE16 G_DUPLANE32 G_DUPLANE64": duplicateLane,
    G_REV16: reverseWithin(16),
    G_REV32: reverseWithin(32),
    G_REV64: reverseWithin(64),
    G_ZIP1: permutation((lane, count) => (lane % 2) * count + (lane >> 1)),
    G_ZIP2: permutation((lane, count) => (lane % 2) * count + (lane >> 1) + (count >> 1)),
    G_UZP1: permutation((lane) => 2 * lane),
    G_UZP2: permutation((lane) => 2 * lane + 1),
    G_TRN1: permutation((lane, count) => (lane % 2) * count + (lane & ~1)),
    G_TRN2: permutation((lane, count) => (lane % 2) * count + (lane | 1)),
    G_EXT: computedBy((op, [low, high]) =>
      op
        .regroup([...low, ...high], 8)
        .slice(constantAt(op, 3))
        .slice(0, op.type(0).bits / 8),
    ),
    "G_FCMEQ G_FCMEQZ": floatComparison("oeq"),
    "G_FCMGE G_FCMGEZ": floatComparison("oge"),
    "G_FCMGT G_FCMGTZ": floatComparison("ogt"),
    G_FCMLEZ: floatComparison("ole"),
    G_FCMLTZ: floatComparison("olt"),
    G_BSP: bitSelect(0, 1, 2),
    G_BIT: bitSelect(2, 1, 0),
    G_SITOF: lanewise("G_SITOFP"),
    G_UITOF: lanewise("G_UITOFP"),
    G_VLSHR: shiftByConstant("G_LSHR", "G_ZEXT"),
    G_VASHR: shiftByConstant("G_ASHR", "G_SEXT"),
  }),
} satisfies TargetSemantics;
