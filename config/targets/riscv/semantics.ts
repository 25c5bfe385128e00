// What RISC-V's own generic opcodes compute, from the instructions that they stand for.
import {
  type Cell,
  floatClassBit,
  floatRule,
  floatToInteger,
  integerRange,
  isNan,
  type MeaningBuilder,
  NoMeaningError,
  type Opcode,
  type OpcodeMeaning,
  type RoundingMode,
  type TargetSemantics,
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
const division = (value: (a: bigint, b: bigint) => bigint): OpcodeMeaning =>
  onWords((op, a, b) => op.compute(32, { value }, a, b));

/** By the `rm` field. The dynamic mode, 7, is taken to be the default one. */
const ROUNDINGS: Readonly<Record<number, RoundingMode>> = {
  0: "even",
  1: "zero",
  2: "down",
  3: "up",
  4: "away",
  7: "even",
};

/** It saturates, and a NaN counts as the largest number. */
function convertToWord(isSigned: boolean): OpcodeMeaning {
  return (op) => {
    const [value] = op.source(1);
    const rounding = ROUNDINGS[Number(op.instruction.operand(2, "immediate").value)];
    if (!rounding) throw new NoMeaningError("a reserved rounding mode has no meaning");
    const [least, most] = integerRange(32, isSigned);
    const rule = floatRule([value.width], (x) => {
      const exact = floatToInteger(x, rounding);
      if (exact !== undefined && exact >= least && exact <= most) return exact;
      return x.isNegative && !isNan(x) ? least : most;
    });
    op.define(0, [op.apply("G_SEXT", 64, op.compute(32, rule, value))]);
  };
}

/** The numbers from -inf to +inf come first, and then the signaling and the quiet NaN. */
const classify: OpcodeMeaning = (op) => {
  const [value] = op.source(1);
  const rule = floatRule([value.width], (x) => 1n << BigInt((floatClassBit(value.width, x) + 8) % 10));
  op.define(0, [op.compute(op.type(0).bits, rule, value)]);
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
    G_DIVW: division((a, b) => (b === 0n ? -1n : BigInt.asIntN(32, a) / BigInt.asIntN(32, b))),
    G_DIVUW: division((a, b) => (b === 0n ? -1n : a / b)),
    G_REMUW: division((a, b) => (b === 0n ? a : a % b)),
    G_FCVT_W_RV64: convertToWord(true),
    G_FCVT_WU_RV64: convertToWord(false),
    G_FCLASS: classify,
  },
} satisfies TargetSemantics;
