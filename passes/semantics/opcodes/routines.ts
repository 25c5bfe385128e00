// The routines of libm and compiler-rt, by what their own manuals say that each computes.
import { memoized } from "../../../support/memoized.ts";
import type { Opcode } from "../../target/opcode-names.ts";
import type { RuntimeRoutine } from "../hooks.ts";
import type { Cell } from "../machine/cell.ts";
import type { Translator } from "../translate.ts";
import { copyBlock, fillBlock } from "./blocks.ts";

export interface GenericRoutine extends Omit<RuntimeRoutine, "call"> {
  readonly call: (op: Translator, args: readonly Cell[]) => Cell | undefined;
}

const INT = 32;
/** GCC's names for machine modes. */
const INTEGER_MODES = { si: 32, di: 64, ti: 128 };
const FLOAT_MODES = { hf: 16, sf: 32, df: 64, tf: 128 };
const LIBM_SUFFIXES = { f: 32, "": 64, l: 128 };

const INTEGER_OPERATIONS = { mul: "G_MUL", div: "G_SDIV", udiv: "G_UDIV", mod: "G_SREM", umod: "G_UREM" } as const;
const SHIFTS = { ashl: "G_SHL", lshr: "G_LSHR", ashr: "G_ASHR" } as const;
const COUNTS = { clz: "G_CTLZ_ZERO_UNDEF", ctz: "G_CTTZ_ZERO_UNDEF", popcount: "G_CTPOP" } as const;
const FLOAT_OPERATIONS = { add: "G_FADD", sub: "G_FSUB", mul: "G_FMUL", div: "G_FDIV" } as const;
/** What each comparison returns if there is a NaN. */
const UNORDERED_RESULTS = { eq: 1n, ne: 1n, lt: 1n, le: 1n, gt: -1n, ge: -1n };

/** By how many arguments they take, from one on. */
// biome-ignore format: one row per family
const LIBM: readonly Readonly<Record<string, Opcode>>[] = [
  {
    sin: "G_FSIN", cos: "G_FCOS", tan: "G_FTAN", asin: "G_FASIN", acos: "G_FACOS", atan: "G_FATAN",
    sinh: "G_FSINH", cosh: "G_FCOSH", tanh: "G_FTANH", sqrt: "G_FSQRT",
    exp: "G_FEXP", exp2: "G_FEXP2", exp10: "G_FEXP10", __exp10: "G_FEXP10", log: "G_FLOG", log2: "G_FLOG2", log10: "G_FLOG10",
    ceil: "G_FCEIL", floor: "G_FFLOOR", rint: "G_FRINT", nearbyint: "G_FNEARBYINT",
    trunc: "G_INTRINSIC_TRUNC", round: "G_INTRINSIC_ROUND", roundeven: "G_INTRINSIC_ROUNDEVEN",
  },
  { atan2: "G_FATAN2", pow: "G_FPOW", fmod: "G_FREM", fmin: "G_FMINNUM", fmax: "G_FMAXNUM" },
  { fma: "G_FMA" },
];

function likeOpcode(opcode: Opcode, width: number, parameters: number[], returnsFloat = false): GenericRoutine {
  return { parameters, returnsFloat, call: (op, args) => op.apply(opcode, width, ...args) };
}

function* integerRoutines(): Generator<[string, GenericRoutine]> {
  for (const [mode, width] of Object.entries(INTEGER_MODES)) {
    for (const [stem, opcode] of Object.entries(INTEGER_OPERATIONS))
      yield [`__${stem}${mode}3`, likeOpcode(opcode, width, [width, width])];
    for (const [stem, opcode] of Object.entries(SHIFTS))
      yield [`__${stem}${mode}3`, likeOpcode(opcode, width, [width, INT])];
    for (const [stem, opcode] of Object.entries(COUNTS)) yield [`__${stem}${mode}2`, likeOpcode(opcode, INT, [width])];
  }
}

function comparing(width: number, results: Record<"less" | "equal" | "greater" | "unordered", bigint>): GenericRoutine {
  const cases = [
    ["olt", results.less],
    ["oeq", results.equal],
    ["ogt", results.greater],
  ] as const;
  const call: GenericRoutine["call"] = (op, args) =>
    cases.reduce(
      (others, [predicate, result]) =>
        op.select(op.applyWith("G_FCMP", 1, args, { predicate }), op.constant(INT, result), others),
      op.constant(INT, results.unordered),
    );
  return { parameters: [width, width], call };
}

function* softFloatRoutines(): Generator<[string, GenericRoutine]> {
  for (const [mode, width] of Object.entries(FLOAT_MODES)) {
    for (const [stem, opcode] of Object.entries(FLOAT_OPERATIONS))
      yield [`__${stem}${mode}3`, likeOpcode(opcode, width, [width, width], true)];
    for (const [stem, unordered] of Object.entries(UNORDERED_RESULTS))
      yield [`__${stem}${mode}2`, comparing(width, { less: -1n, equal: 0n, greater: 1n, unordered })];
    yield [`__unord${mode}2`, comparing(width, { less: 0n, equal: 0n, greater: 0n, unordered: 1n })];
    yield [`__powi${mode}2`, likeOpcode("G_FPOWI", width, [width, INT], true)];
    for (const [to, wider] of Object.entries(FLOAT_MODES).filter(([, other]) => other > width)) {
      yield [`__extend${mode}${to}2`, likeOpcode("G_FPEXT", wider, [width], true)];
      yield [`__trunc${to}${mode}2`, likeOpcode("G_FPTRUNC", width, [wider], true)];
    }
    for (const [integer, bits] of Object.entries(INTEGER_MODES)) {
      yield [`__fix${mode}${integer}`, likeOpcode("G_FPTOSI", bits, [width])];
      yield [`__fixuns${mode}${integer}`, likeOpcode("G_FPTOUI", bits, [width])];
      yield [`__float${integer}${mode}`, likeOpcode("G_SITOFP", width, [bits], true)];
      yield [`__floatun${integer}${mode}`, likeOpcode("G_UITOFP", width, [bits], true)];
    }
  }
}

function* libcRoutines(word: number): Generator<[string, GenericRoutine]> {
  for (const [suffix, width] of Object.entries(LIBM_SUFFIXES)) {
    for (const [at, functions] of LIBM.entries())
      for (const [stem, opcode] of Object.entries(functions))
        yield [stem + suffix, likeOpcode(opcode, width, new Array(at + 1).fill(width), true)];
    yield [`ldexp${suffix}`, likeOpcode("G_FLDEXP", width, [width, INT], true)];
    yield [`lround${suffix}`, likeOpcode("G_LROUND", word, [width])];
    yield [`llround${suffix}`, likeOpcode("G_LROUND", 64, [width])];
    yield [`lrint${suffix}`, likeOpcode("G_INTRINSIC_LRINT", word, [width])];
    yield [`llrint${suffix}`, likeOpcode("G_INTRINSIC_LRINT", 64, [width])];
    const call: GenericRoutine["call"] = (op, [angle, sine, cosine]) => {
      op.exchange(sine, width, () => op.apply("G_FSIN", width, angle));
      return void op.exchange(cosine, width, () => op.apply("G_FCOS", width, angle));
    };
    yield [`sincos${suffix}`, { parameters: [width, word, word], call }];
  }
  yield ["memcpy", { parameters: [word, word, word], call: (op, args) => (copyBlock(op, args, false), args[0]) }];
  yield ["memmove", { parameters: [word, word, word], call: (op, args) => (copyBlock(op, args, true), args[0]) }];
  yield ["memset", { parameters: [word, 8, word], call: (op, args) => (fillBlock(op, args), args[0]) }];
  const clear: GenericRoutine["call"] = (op, [to, size]) => (fillBlock(op, [to, op.constant(8, 0), size]), undefined);
  yield ["bzero", { parameters: [word, word], call: clear }];
}

const routinesFor = memoized(
  (word: number) => new Map([...integerRoutines(), ...softFloatRoutines(), ...libcRoutines(word)]),
);

/** `word` is the width of a pointer and of a `long`. */
export function routineNamed(name: string, word: number): GenericRoutine | undefined {
  return routinesFor(word).get(name);
}
