// What RISC-V's own generic opcodes compute, from the instructions that they stand for.
import {
  type Cell,
  type MeaningBuilder,
  NoMeaningError,
  type Opcode,
  type OpcodeMeaning,
  type TargetSemantics,
  type Term,
} from "mirlit/target";

/** Works on the low halves of its sources, and sign-extends the result. */
function onWords(compute: (op: MeaningBuilder, ...words: Cell[]) => Cell): OpcodeMeaning {
  return (op) => {
    const words = op.instruction.operands.slice(1).map((_, index) => op.apply("G_TRUNC", 32, op.source(index + 1)[0]));
    op.define(0, [op.apply("G_SEXT", 64, compute(op, ...words))]);
  };
}

const shift = (opcode: Opcode): OpcodeMeaning =>
  onWords((op, value, amount) => op.apply(opcode, 32, value, op.apply("G_TRUNC", 5, amount)));

const count = (opcode: Opcode): OpcodeMeaning => onWords((op, value) => op.apply(opcode, 32, value));

/** Division by zero and overflow have defined results. */
const division = (term: (a: Term, b: Term) => Term): OpcodeMeaning =>
  onWords((op, a, b) => op.compute(32, { term }, a, b));

/** By the `rm` field. The dynamic mode, 7, is taken to be the default one. */
const ROUNDINGS: Readonly<Record<number, Opcode>> = {
  0: "G_INTRINSIC_ROUNDEVEN",
  1: "G_INTRINSIC_TRUNC",
  2: "G_FFLOOR",
  3: "G_FCEIL",
  4: "G_INTRINSIC_ROUND",
  7: "G_INTRINSIC_ROUNDEVEN",
};

/** It saturates, and a NaN counts as the largest number. */
function convertToWord(conversion: Opcode, largest: number): OpcodeMeaning {
  return (op) => {
    const [value] = op.source(1);
    const rounding = ROUNDINGS[Number(op.instruction.operand(2, "immediate").value)];
    if (!rounding) throw new NoMeaningError("a reserved rounding mode has no meaning");
    const whole = rounding === "G_INTRINSIC_TRUNC" ? value : op.apply(rounding, value.width, value);
    const isNan = op.applyWith("G_FCMP", 1, [value, value], { predicate: "uno" });
    op.define(0, [op.apply("G_SEXT", 64, op.select(isNan, op.constant(32, largest), op.apply(conversion, 32, whole)))]);
  };
}

/** The numbers from -inf to +inf come first, and then the signaling and the quiet NaN. */
const classify: OpcodeMeaning = (op) => {
  const bits = [2, 3, 4, 5, 6, 7, 8, 9, 0, 1].map((bit) =>
    op.applyWith("G_IS_FPCLASS", 1, op.source(1), { immediate: 1 << bit }),
  );
  op.define(0, [...bits, op.constant(op.type(0).bits - bits.length, 0)]);
};

export default {
  stackPointer: "X2",
  zeroRegisters: ["X0"],
  opcodes: {
    G_SLLW: shift("G_SHL"),
    G_SRLW: shift("G_LSHR"),
    G_SRAW: shift("G_ASHR"),
    G_ROLW: shift("G_ROTL"),
    G_RORW: shift("G_ROTR"),
    G_CLZW: count("G_CTLZ"),
    G_CTZW: count("G_CTTZ"),
    G_DIVW: division((a, b) => b.eq(0).choose(a.like(-1), a.sdiv(b))),
    G_DIVUW: division((a, b) => b.eq(0).choose(a.like(-1), a.udiv(b))),
    G_REMUW: division((a, b) => b.eq(0).choose(a, a.urem(b))),
    G_FCVT_W_RV64: convertToWord("G_FPTOSI_SAT", 2 ** 31 - 1),
    G_FCVT_WU_RV64: convertToWord("G_FPTOUI_SAT", -1),
    G_FCLASS: classify,
  },
} satisfies TargetSemantics;
