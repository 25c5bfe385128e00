// Folding all lanes into one value.
import { isPowerOfTwo, signBit } from "../../mir/analysis/bits.ts";
import { registersOf } from "../../mir/analysis/definitions.ts";
import type { Builder } from "../../mir/build/builder.ts";
import type { Register } from "../../mir/registers.ts";
import { byOpcode, type Opcode, type OpcodeRecord } from "../../target/opcode-names.ts";
import { opcodesWith, REDUCTION_STEPS } from "../../target/opcodes.ts";
import { type Type, withElement } from "../../target/types.ts";
import { convertResult, convertSource } from "../convert.ts";
import { byTypeIndex, type Family, family, type Handler } from "../family.ts";
import type { Rewrite } from "../hooks.ts";
import { splitEvenly } from "../parts.ts";
import { ifFixed, laneNumberType, padded, replacingFixed } from "./lanes.ts";

type Neutral = (build: Builder, type: Type) => Register;

/** The lane that leaves each result as it is. */
const NEUTRAL: OpcodeRecord<Neutral> = byOpcode({
  "G_VECREDUCE_ADD G_VECREDUCE_OR G_VECREDUCE_XOR G_VECREDUCE_UMAX": (build, type) => build.constant(type, 0),
  "G_VECREDUCE_AND G_VECREDUCE_UMIN": (build, type) => build.constant(type, -1),
  G_VECREDUCE_MUL: (build, type) => build.constant(type, 1),
  G_VECREDUCE_SMAX: (build, type) => build.constant(type, signBit(type.bits)),
  G_VECREDUCE_SMIN: (build, type) => build.constant(type, signBit(type.bits) - 1n),
  G_VECREDUCE_FADD: (build, type) => build.floatConstant(type, -0),
  G_VECREDUCE_FMUL: (build, type) => build.floatConstant(type, 1),
});

const OF_FLOATS =
  "G_VECREDUCE_FADD G_VECREDUCE_FMUL G_VECREDUCE_FMIN G_VECREDUCE_FMAX G_VECREDUCE_FMINIMUM G_VECREDUCE_FMAXIMUM";

function foldInOrder(build: Builder, opcode: Opcode, values: readonly Register[]): Register {
  return values.reduce((left, right) => build.value(opcode, build.typeOf(left), [left, right]));
}

/** For a power of two of values. */
function foldInPairs(build: Builder, opcode: Opcode, values: readonly Register[]): Register {
  if (values.length === 1) return values[0];
  const foldPair = (at: number): Register => foldInOrder(build, opcode, values.slice(2 * at, 2 * at + 2));
  const folded = Array.from({ length: values.length / 2 }, (_, at) => foldPair(at));
  return foldInPairs(build, opcode, folded);
}

const splitReduction = ifFixed(({ build, typeOf }, reduction, { type }) => {
  const [result, source] = registersOf(reduction);
  const step = REDUCTION_STEPS[reduction.opcode]!;
  const { count } = typeOf(source);
  if (count % type.count !== 0 || (type.kind !== "vector" && type !== typeOf(result))) return "unable";
  const parts = splitEvenly(build, source, type);
  if (type.kind !== "vector") {
    build.copy(result, (isPowerOfTwo(count) ? foldInPairs : foldInOrder)(build, step, parts));
    return "replaced";
  }
  if (isPowerOfTwo(count)) {
    reduction.setRegister(1, foldInPairs(build, step, parts));
    return "kept";
  }
  const partials = parts.map((part) => build.value(reduction.opcode, typeOf(result), [part]));
  build.value(step, result, [foldInOrder(build, step, partials.slice(0, -1)), partials[partials.length - 1]]);
  return "replaced";
});

const splitSequential = replacingFixed(
  ({ build, typeOf }, [result, start, source], { type, instruction: reduction }) => {
    if (type !== typeOf(result) || type !== typeOf(start)) return "unable";
    build.copy(
      result,
      foldInOrder(build, REDUCTION_STEPS[reduction.opcode]!, [start, ...splitEvenly(build, source, type)]),
    );
  },
);

const padReduction = ifFixed((cx, reduction, { type }) => {
  const { build, typeOf } = cx;
  const source = reduction.register(1);
  let longer = padded(build, source, type.count);
  const neutral = NEUTRAL[reduction.opcode]!(build, type.element);
  for (let lane = typeOf(source).count; lane < type.count; lane++) {
    longer = build.value("G_INSERT_VECTOR_ELT", type, [longer, neutral, build.constant(laneNumberType(cx), lane)]);
  }
  reduction.setRegister(1, longer);
  return "kept";
});

function widening(extension: Opcode, truncation: Opcode): Handler {
  return (cx, reduction, { type: { element } }) => {
    convertSource(cx, reduction, 1, withElement(cx.typeOf(reduction.register(1)), element), extension);
    convertResult(cx, reduction, 0, element, truncation);
    return "kept";
  };
}

/** A vector of one lane is a scalar, and its own result. */
const lower: Rewrite = ({ typeOf }, reduction) => {
  if (typeOf(reduction.register(1)) !== typeOf(reduction.register(0))) return "unable";
  reduction.setOpcode("COPY");
  return "kept";
};

export const REDUCTIONS: Family = family({
  widenScalar: {
    G_VECREDUCE_ADD: byTypeIndex(null, widening("G_ANYEXT", "G_TRUNC")),
    [OF_FLOATS]: byTypeIndex(widening("G_FPEXT", "G_FPTRUNC")),
  },
  fewerElements: {
    [opcodesWith("reduction")]: byTypeIndex(null, splitReduction),
    "G_VECREDUCE_SEQ_FADD G_VECREDUCE_SEQ_FMUL": byTypeIndex(null, null, splitSequential),
  },
  moreElements: { [Object.keys(NEUTRAL).join(" ")]: padReduction },
  lower: { [opcodesWith("reduction")]: lower },
});
