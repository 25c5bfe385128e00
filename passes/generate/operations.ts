// The operations of random functions. Each writes a few instructions and gives the values that they compute.

import { FLOAT_PREDICATES, INT_PREDICATES } from "../mir/operands.ts";
import type { Spelled } from "../target/opcode-names.ts";
import { s1, s32, scalar, type Type, vector, withCount, withElementBits } from "../target/types.ts";
import type { Draft, Value } from "./draft.ts";

type Operation = (draft: Draft) => Value | readonly Value[];

function operands(draft: Draft, type: Type, count: number): Value[] {
  return Array.from({ length: count }, () => draft.operand(type));
}

/** All operands have the result's type. */
function uniform<List extends string>(
  opcodes: Spelled<List>,
  count: number,
  typeOf = (draft: Draft): Type => draft.integerType(),
): Operation {
  return (draft) => {
    const type = typeOf(draft);
    return draft.emit(type, draft.dice.opcode<string>(opcodes), ...operands(draft, type, count));
  };
}

/** Always less than the width, since a larger amount gives poison. */
function amount(draft: Draft, type: Type): Value {
  const { bits } = type.element;
  if (draft.dice.chance(45)) return draft.constant(type, draft.dice.below(bits));
  return draft.emit(type, "G_AND", draft.operand(type), draft.constant(type, 2 ** Math.floor(Math.log2(bits)) - 1));
}

function shift<List extends string>(opcodes: Spelled<List>): Operation {
  return (draft) => {
    const type = draft.integerType();
    return draft.emit(type, draft.dice.opcode<string>(opcodes), draft.operand(type), amount(draft, type));
  };
}

export function comparison(draft: Draft, type: Type): Value {
  const predicate = `intpred(${draft.dice.pick(INT_PREDICATES)})`;
  return draft.emit(withElementBits(type, 1), "G_ICMP", predicate, ...operands(draft, type, 2));
}

const division: Operation = (draft) => {
  const type = draft.integerType();
  const dividend = draft.operand(type);
  const nonZero = draft.emit(type, "G_OR", draft.operand(type), draft.constant(type, 1));
  return draft.emit(type, draft.dice.opcode("G_SDIV G_UDIV G_SREM G_UREM"), dividend, nonZero);
};

const select: Operation = (draft) => {
  const type = draft.integerType();
  const condition = comparison(draft, type.kind === "vector" && draft.dice.chance(70) ? type : draft.scalarType());
  return draft.emit(type, "G_SELECT", condition, ...operands(draft, type, 2));
};

const threeWay: Operation = (draft) =>
  draft.emit(
    scalar(draft.dice.pick([8, 32])),
    draft.dice.opcode("G_SCMP G_UCMP"),
    ...operands(draft, draft.scalarType(), 2),
  );

function withOverflow<List extends string>(opcodes: Spelled<List>, takesCarry = false): Operation {
  return (draft) => {
    const type = draft.scalarType();
    const sources = [...operands(draft, type, 2), ...(takesCarry ? [draft.operand(s1)] : [])];
    return draft.emitAll([type, s1], draft.dice.opcode<string>(opcodes), ...sources);
  };
}

const resize: Operation = (draft) => {
  const type = draft.integerType();
  const target = type.kind === "vector" ? draft.vectorType() : draft.scalarType();
  return draft.resized(draft.operand(type), target.element.bits);
};

const extendInRegister: Operation = (draft) => {
  const type = draft.integerType();
  const value = draft.operand(type);
  return type.element.bits === 1
    ? value
    : draft.emit(type, "G_SEXT_INREG", value, 1 + draft.dice.below(type.element.bits - 1));
};

/** The undefined bits take part in an operation, and are then cut off. */
const throughAnyExtension: Operation = (draft) => {
  const type = draft.scalarType();
  const wide = scalar(type.bits < 32 ? 32 : 64 * Math.floor(type.bits / 64 + 1));
  const sources = operands(draft, type, 2).map((value) => draft.emit(wide, "G_ANYEXT", value));
  return draft.emit(type, "G_TRUNC", draft.emit(wide, draft.dice.opcode("G_ADD G_XOR"), ...sources));
};

function partAndWhole({ dice }: Draft): [Type, Type] {
  const whole = dice.pick([32, 64, 128]);
  return [scalar(whole / dice.pick([2, 2, 4])), scalar(whole)];
}

const merge: Operation = (draft) => {
  const [part, whole] = partAndWhole(draft);
  return draft.emit(whole, "G_MERGE_VALUES", ...operands(draft, part, whole.bits / part.bits));
};

const unmerge: Operation = (draft) => {
  const [part, whole] = partAndWhole(draft);
  return draft.emitAll(new Array<Type>(whole.bits / part.bits).fill(part), "G_UNMERGE_VALUES", draft.operand(whole));
};

const extendingLoad: Operation = (draft) => {
  const stored = scalar(draft.dice.pick([8, 16, 32]));
  return draft.load(
    scalar(stored.bits * draft.dice.pick([2, 2, 4])),
    draft.dice.opcode("G_SEXTLOAD G_ZEXTLOAD"),
    stored,
  );
};

const truncatingStore: Operation = (draft) => {
  draft.store(draft.operand(scalar(draft.dice.pick([32, 64]))), scalar(draft.dice.pick([8, 16])));
  return [];
};

const floatType = (draft: Draft): Type => draft.floatType();

const floatComparison: Operation = (draft) => {
  const type = draft.floatType();
  const predicate = `floatpred(${draft.dice.pick(FLOAT_PREDICATES.slice(1, -1))})`;
  return draft.emit(withElementBits(type, 1), "G_FCMP", predicate, ...operands(draft, type, 2));
};

const floatConversion: Operation = (draft) => {
  const type = draft.floatType();
  const other = withElementBits(type, draft.dice.pick([16, 32, 64]));
  if (other !== type && draft.dice.chance(40)) {
    return draft.emit(other, other.bits > type.bits ? "G_FPEXT" : "G_FPTRUNC", draft.operand(type));
  }
  return draft.dice.chance(50)
    ? draft.emit(other, draft.dice.opcode("G_FPTOSI G_FPTOUI"), draft.operand(type))
    : draft.emit(type, draft.dice.opcode("G_SITOFP G_UITOFP"), draft.operand(other));
};

function onVector(write: (draft: Draft, type: Type) => Value | readonly Value[]): Operation {
  return (draft) => {
    const type = draft.integerType();
    return write(draft, type.kind === "vector" ? type : draft.vectorType());
  };
}

const lane = (draft: Draft, type: Type): Value => draft.constant(draft.word, draft.dice.below(type.count));

const REDUCTIONS = `G_VECREDUCE_ADD G_VECREDUCE_MUL G_VECREDUCE_AND G_VECREDUCE_OR G_VECREDUCE_XOR
  G_VECREDUCE_SMIN G_VECREDUCE_SMAX G_VECREDUCE_UMIN G_VECREDUCE_UMAX`;

export const VECTOR_OPERATIONS: readonly Operation[] = [
  onVector((draft, type) => draft.emit(type, "G_BUILD_VECTOR", ...operands(draft, type.element, type.count))),
  onVector((draft, type) => draft.emit(type.element, "G_EXTRACT_VECTOR_ELT", draft.operand(type), lane(draft, type))),
  onVector((draft, type) =>
    draft.emit(type, "G_INSERT_VECTOR_ELT", draft.operand(type), draft.operand(type.element), lane(draft, type)),
  ),
  onVector((draft, type) => {
    const mask = Array.from({ length: type.count }, () => draft.dice.below(2 * type.count));
    return draft.emit(type, "G_SHUFFLE_VECTOR", ...operands(draft, type, 2), `shufflemask(${mask.join(", ")})`);
  }),
  onVector((draft, type) => {
    const half = withCount(type, Math.max(Math.floor(type.count / 2), 2));
    return draft.emit(withCount(type, 2 * half.count), "G_CONCAT_VECTORS", ...operands(draft, half, 2));
  }),
  onVector((draft, type) => draft.emit(type.element, draft.dice.opcode(REDUCTIONS), draft.operand(type))),
  onVector((draft, type) => {
    const casts = [scalar(type.bits), ...(type.bits % 64 === 0 ? [vector(type.bits / 32, s32)] : [])];
    return draft.emit(draft.dice.pick(casts.filter((other) => other !== type)), "G_BITCAST", draft.operand(type));
  }),
];

const byteSwappable = (draft: Draft): Type => {
  const type = draft.integerType();
  return type.element.bits % 16 === 0 ? type : s32;
};

/** One that is listed twice comes twice as often. */
// biome-ignore format: related operations share a line
export const OPERATIONS: readonly Operation[] = [
  uniform("G_ADD G_SUB G_MUL", 2), uniform("G_ADD G_SUB", 2), uniform("G_AND G_OR G_XOR", 2),
  division,
  shift("G_SHL G_LSHR G_ASHR"), shift("G_SHL G_LSHR G_ASHR"),
  uniform("G_ROTL G_ROTR", 2), uniform("G_FSHL G_FSHR", 3),
  (draft) => comparison(draft, draft.integerType()), select, select,
  uniform("G_SMIN G_SMAX G_UMIN G_UMAX", 2), uniform("G_ABS", 1), threeWay,
  withOverflow("G_UADDO G_USUBO G_SADDO G_SSUBO G_UMULO G_SMULO"),
  withOverflow("G_UADDE G_USUBE", true),
  uniform("G_UMULH G_SMULH", 2, (draft) => draft.scalarType()),
  uniform("G_UADDSAT G_USUBSAT G_SADDSAT G_SSUBSAT", 2),
  uniform("G_CTLZ G_CTTZ G_CTPOP", 1), uniform("G_BITREVERSE", 1), uniform("G_BSWAP", 1, byteSwappable),
  resize, extendInRegister, throughAnyExtension, uniform("G_FREEZE", 1),
  merge, unmerge,
  extendingLoad, truncatingStore, (draft) => draft.load(draft.integerType()),
  uniform("G_FADD G_FSUB G_FMUL G_FDIV G_FMINNUM G_FMAXNUM", 2, floatType),
  uniform("G_FNEG G_FABS G_FSQRT G_FFLOOR G_FCEIL", 1, floatType),
  floatComparison,
  floatConversion,
];
