// What is legal on AArch64, and how the rest gets there.
import {
  absoluteBySelect,
  all,
  type Condition,
  castThroughStack,
  fit,
  isAtomic,
  isVector,
  type Machine,
  type MemoryRow,
  pairs,
  product,
  type RuleBook,
  s1,
  s8,
  s16,
  s32,
  s64,
  s128,
  scalarNarrowerThan,
  scalarWiderThan,
  type Type,
  typeIs,
  withElementBits,
} from "mirlit/target";
import * as family from "../../opcode-families.ts";
import { addressByPage } from "./custom/addresses.ts";
import { exchangePair } from "./custom/atomics.ts";
import { countOnes, countTrailingByReversal } from "./custom/bit-counts.ts";
import { allocateOnStack, nextArgument, prefetch, widenFillByte } from "./custom/memory.ts";
import { funnelShift, needsConstantField, widenConstantAmount, widenRotateAmount } from "./custom/shifts.ts";
import * as via from "./strategies.ts";
import {
  D,
  INTEGERS,
  NEON,
  NEON_FLOATS,
  p0,
  Q,
  SVE,
  v2p0,
  v2s8,
  v2s16,
  v2s32,
  v2s64,
  v4s8,
  v4s16,
  v4s32,
  v8s8,
  v8s16,
  v16s8,
  WORDS,
} from "./types.ts";

const { at, where } = fit;
const reversed = (rows: readonly Type[][]): Type[][] => rows.map((row) => row.toReversed());
const withLane = (types: readonly Type[]): Type[][] => types.map((type) => [type, type.element]);

export function defineTable(rules: RuleBook, machine: Machine): void {
  for (const define of [values, integers, floats, vectors, pointers, accesses]) define(rules, machine);
}

function values(rules: RuleBook): void {
  const doublings = D.map((type) => [withElementBits(type, 2 * type.element.bits), type]);
  const castable = [...WORDS, s128, v4s8, v2s16, ...NEON, v2p0];
  const packsMask: Condition = ({ types: [to, from] }) =>
    to.kind === "scalar" && from.kind === "vector" && from.element === s1;
  const fieldsOf = (wholes: Type[], fields: Type[]) => product(wholes, fields).filter(([a, b]) => a.bits > b.bits);

  rules.table({
    G_CONSTANT: { legal: [...INTEGERS, p0], rest: fit.scalarsEvenly() },
    "G_IMPLICIT_DEF G_FREEZE G_CONSTANT_FOLD_BARRIER": {
      legal: [...INTEGERS, p0, ...NEON, v2p0, v2s8, v4s8, v2s16],
      rest: [fit.scalarsEvenly(), fit.roundUpCount(), fit.fillRegister(64), fit.splitVectors(), via.wideLanes],
    },
    G_PHI: {
      legal: [s16, ...WORDS, p0, ...NEON, v2p0],
      rest: [fit.scalarsEvenly(), fit.vectorsEvenly(), via.wideLanes],
    },
    G_SELECT: { legal: product([...WORDS, p0], [s32]), rest: via.selects },
    G_BRCOND: { legal: [s32], rest: fit.scalars() },
    "G_ANYEXT G_SEXT G_ZEXT": { legal: [...product(INTEGERS, INTEGERS), ...doublings], rest: via.doublings },
    G_TRUNC: { legal: reversed(doublings), rest: [via.halvings, "legal"] },
    G_SEXT_INREG: { legal: [...WORDS, ...NEON, v2p0], rest: [fit.atMost(s64), fit.vectorsInRange(...NEON), "lower"] },
    G_BITCAST: {
      legal: product(castable, castable).filter(([to, from]) => to.bits === from.bits),
      custom: [[packsMask], castThroughStack],
      lower: [({ types: [to, from] }) => (to.kind === "vector") !== (from.kind === "vector")],
      rest: [fit.vectorsEvenly(...D, ...Q), "lower"],
    },
    G_MERGE_VALUES: { legal: [mergesRegisters(0, 1)], rest: fit.wholeAndParts(0, [s32, s128], [s8, s64]) },
    G_UNMERGE_VALUES: { legal: [mergesRegisters(1, 0)], rest: fit.wholeAndParts(1, [s32, s128], [s8, s64]) },
    G_INSERT: { legal: fieldsOf([...WORDS, p0], [s8, s16, s32]), rest: via.field(0, s8) },
    G_EXTRACT: { legal: reversed(fieldsOf([...WORDS, s128, p0], [s16, ...WORDS, p0])), rest: via.field(1, s16) },
  });
}

function mergesRegisters(whole: number, part: number): Condition {
  return ({ types }) => [32, 64, 128].includes(types[whole].bits) && [8, 16, 32, 64].includes(types[part].bits);
}

function integers(rules: RuleBook, { subtarget }: Machine): void {
  const sve = subtarget.has("sve") ? SVE : [];
  const hasCssc = subtarget.has("cssc");
  const cssc = hasCssc ? WORDS : [];
  const hasNarrowAmount: Condition = ({ types }) => types[0].kind === "scalar" && types[1].bits < 64;
  const trailingZeros = where(typeIs(0, ...WORDS), hasCssc ? "legal" : fit.custom(countTrailingByReversal));

  rules.table({
    "G_ADD G_SUB G_AND G_OR G_XOR": { legal: [...WORDS, ...NEON, ...sve], rest: via.registers },
    G_MUL: { legal: [...WORDS, ...NEON], rest: via.registers },
    "G_SMULH G_UMULH": { legal: [s64, ...Q], rest: "lower" },
    "G_SMULO G_UMULO": [via.words, "lower"],
    "G_SDIV G_UDIV": { legal: WORDS, libcall: [s128], rest: [fit.scalars(), fit.scalarize()] },
    "G_SREM G_UREM G_SDIVREM G_UDIVREM": {
      libcall: [s128],
      lower: [s8, s16, ...WORDS, v2s32, v4s32, v2s64],
      rest: [fit.roundUpLanes(), fit.promote(s32), fit.splitVectors(v4s32, v2s64), fit.scalarize()],
    },
    "G_UADDO G_USUBO G_SADDO G_SSUBO G_UADDE G_USUBE G_SADDE G_SSUBE": {
      legal: product(WORDS, [s32]),
      rest: [fit.scalarsInRange(), at(1, fit.scalarsInRange(...WORDS)), fit.roundUp()],
    },
    [family.SATURATING]: { legal: [...NEON, ...sve], rest: [via.neon, "lower"] },
    [family.EXTREMES]: {
      legal: [...D, ...Q, ...cssc],
      rest: [hasCssc && fit.atLeast(s32), fit.vectorsInRange(), "lower"],
    },
    G_ABS: {
      legal: [...NEON, v2p0, ...cssc],
      custom: [[scalarNarrowerThan(0, 128)], absoluteBySelect],
      rest: [where(typeIs(0, v4s8, v2s16), fit.fillRegister(64)), fit.vectors(...NEON), "lower"],
    },
    G_ICMP: { legal: product([s32], [...WORDS, p0]), rest: via.integerCompares },
    "G_SCMP G_UCMP G_ROTL G_CTLZ_ZERO_UNDEF G_CTTZ_ZERO_UNDEF": "lower",

    "G_SHL G_LSHR G_ASHR": {
      legal: [[s32, s64], ...pairs([s64, ...NEON])],
      custom: [[[s32, s32]], widenConstantAmount],
      rest: via.shifts,
    },
    "G_FSHL G_FSHR": { custom: [[[s32, s64], ...pairs(WORDS)], funnelShift], rest: "lower" },
    G_ROTR: { legal: product(WORDS, [s64]), custom: [[hasNarrowAmount], widenRotateAmount], rest: "lower" },
    "G_SBFX G_UBFX": { custom: [pairs(WORDS), needsConstantField] },
    G_CTPOP: {
      legal: pairs([v8s8, v16s8, ...cssc]),
      custom: [pairs([...WORDS, s128, ...NEON]), countOnes],
      rest: [fit.scalars(s32, s128), via.sourceLikeResult, fit.vectors(...NEON), via.wideLanes],
    },
    G_CTLZ: {
      legal: pairs([...WORDS, ...D, ...Q]),
      rest: [at(1, via.words), fit.vectors(), fit.scalarize(32), fit.sameSizeAs(1)],
    },
    G_CTTZ: { lower: [isVector(0)], rest: [at(1, via.words), fit.sameSizeAs(1), trailingZeros] },
    G_BITREVERSE: { legal: [...WORDS, v8s8, v16s8], rest: [via.wholeBytes, "lower"] },
    G_BSWAP: { legal: [...WORDS, ...NEON_FLOATS], rest: [fit.roundUpLanes(16), fit.scalarsInRange(), fit.vectors()] },
  });
}

/** Without `fullfp16`, halves are computed as singles. */
function floats(rules: RuleBook, { subtarget }: Machine): void {
  const least = subtarget.has("fullfp16") ? s16 : s32;
  const scalars = [s16, ...WORDS].filter(({ bits }) => bits >= least.bits);
  const neon = NEON_FLOATS.filter(({ element }) => element.bits >= least.bits);
  const called = [...WORDS, s128];
  const legal = [...scalars, ...neon];
  const arithmetic = { legal, libcall: [s128], rest: [via.wideLanes, fit.promote(least), fit.vectors()] };
  const inLibrary = { libcall: called, rest: [fit.scalarize(), fit.atLeast(s32)] };
  const narrowings = pairs([s16, s16, s32, v4s16, v2s32], [s32, s64, s64, v4s32, v2s64]);
  const fromQuads = product([s16, ...WORDS], [s128]);
  const toIntegers = [...product(WORDS, scalars), ...pairs(neon)];
  const withQuads = product(called, called).filter((row) => row.includes(s128));
  const reductions = reversed(withLane(neon));
  const inRegisters = [fit.promote(least), at(1, fit.splitVectors(...NEON_FLOATS))];

  rules.table({
    G_FCONSTANT: { legal: [...scalars, s128], rest: fit.scalarsInRange() },
    "G_FADD G_FSUB G_FMUL G_FDIV G_FSQRT G_FMINNUM G_FMAXNUM G_FMINIMUM G_FMAXIMUM": arithmetic,
    [family.ROUNDINGS]: arithmetic,
    G_FMA: { ...arithmetic, rest: [least !== s16 && via.halvesAsDoubles, arithmetic.rest] },
    "G_FABS G_FNEG": {
      legal,
      lower: [s16, v4s16, v8s16, scalarWiderThan(0, 64)],
      rest: [via.wideLanes, fit.vectors(...NEON_FLOATS)],
    },
    G_FCOPYSIGN: [via.vectorRegister, "lower"],
    "G_FMAD G_IS_FPCLASS": "lower",
    G_FREM: inLibrary,
    [family.TRANSCENDENTALS]: inLibrary,
    G_FPOWI: { ...inLibrary, libcall: product(called, [s32]) },
    "G_GET_FPENV G_SET_FPENV G_RESET_FPENV G_GET_FPMODE G_SET_FPMODE G_RESET_FPMODE": "libcall",
    G_FCMP: {
      legal: [...product([s32], scalars), ...pairs(neon)],
      libcall: [[s32, s128]],
      rest: via.floatCompares(least),
    },

    G_FPTRUNC: { legal: narrowings, libcall: fromQuads, rest: [fit.vectorsInRange(), fit.scalarize()] },
    G_FPEXT: {
      legal: reversed(narrowings),
      libcall: reversed(fromQuads),
      rest: [fit.vectorsInRange(), fit.scalarize()],
    },
    "G_LROUND G_LLROUND": { legal: product([s64], WORDS) },
    "G_INTRINSIC_LRINT G_INTRINSIC_LLRINT": {
      legal: product([s64], scalars),
      libcall: [[s64, s128]],
      rest: at(1, fit.promote(least)),
    },
    "G_FPTOSI G_FPTOUI": { legal: toIntegers, libcall: withQuads, rest: via.floatToInteger(least) },
    "G_FPTOSI_SAT G_FPTOUI_SAT": { legal: toIntegers, rest: via.floatToSaturated(least) },
    "G_SITOFP G_UITOFP": {
      legal: reversed(toIntegers),
      libcall: [...withQuads, [least, s128]],
      rest: via.integerToFloat(least),
    },

    G_VECREDUCE_FADD: { legal: reductions, rest: [inRegisters, at(1, fit.roundUpCount(), fit.lowerByLane())] },
    // With no instruction for it, halving as far as a D register leaves the least for scalars to do.
    G_VECREDUCE_FMUL: [inRegisters, at(1, fit.splitVectors(v4s16, v2s32), fit.lowerByLane())],
    [family.FLOAT_EXTREME_REDUCTIONS]: { legal: reductions, rest: [inRegisters, "lower"] },
    "G_VECREDUCE_SEQ_FADD G_VECREDUCE_SEQ_FMUL": at(2, fit.lowerByLane()),
  });
}

function vectors(rules: RuleBook, { subtarget }: Machine): void {
  const sve = subtarget.has("sve") ? SVE : [];
  const laneOf = (type: Type, least: Type): Type => (type.element.bits < least.bits ? least : type.element);

  rules.table({
    G_BUILD_VECTOR: { legal: withLane([...NEON, v2p0]), rest: via.builtVectors },
    "G_BUILD_VECTOR_TRUNC G_VECTOR_COMPRESS": "lower",
    G_SPLAT_VECTOR: { legal: withLane(sve.filter(({ element }) => element.bits >= 32)) },
    G_CONCAT_VECTORS: { legal: pairs(Q, D), rest: via.sourcesAsLanes },
    G_EXTRACT_SUBVECTOR: { legal: pairs(D, Q), rest: fit.roundUpLanes() },
    G_EXTRACT_VECTOR_ELT: { legal: sve.map((type) => [laneOf(type, s16), type, s64]), rest: via.laneReads },
    G_INSERT_VECTOR_ELT: {
      legal: [...NEON, v2p0, ...sve.map((type) => [type, laneOf(type, s32), s64])],
      rest: [fit.roundUpCount(), fit.fillRegister(64), fit.splitVectors()],
    },
    G_SHUFFLE_VECTOR: {
      legal: pairs(NEON),
      lower: [({ types }) => types.some((type) => type.kind !== "vector")],
      rest: via.shuffles,
    },

    G_VECREDUCE_ADD: {
      legal: reversed(withLane(NEON)),
      rest: at(1, fit.roundUpCount(), fit.splitVectors(), fit.fillRegister(64), fit.scalarize()),
    },
    G_VECREDUCE_MUL: at(1, fit.splitVectors(...D), fit.lowerByLane()),
    [family.INTEGER_EXTREME_REDUCTIONS]: {
      legal: reversed(withLane([...D, ...Q])),
      rest: [via.evenSource, at(1, fit.splitVectors(...NEON), fit.lowerByLane())],
    },
    "G_VECREDUCE_AND G_VECREDUCE_OR G_VECREDUCE_XOR": [via.halvedSource, at(1, fit.lowerByLane())],
  });
}

function pointers(rules: RuleBook, { codeModel, subtarget }: Machine): void {
  const withOffsets = pairs([p0, v2p0], [s64, v2s64]);
  const keepsSize: Condition = ({ types: [to, from] }) => to.bits === from.bits;
  const hasMops = subtarget.has("mops");
  const copy = { legal: hasMops ? [[p0, p0, s64]] : [] };

  rules.table({
    "G_FRAME_INDEX G_BLOCK_ADDR G_JUMP_TABLE G_VASTART G_BRINDIRECT": { legal: [p0] },
    G_GLOBAL_VALUE: codeModel === "small" ? fit.custom(addressByPage) : { legal: [p0] },
    G_PTRAUTH_GLOBAL_VALUE: { legal: [[p0, p0]] },
    "G_PTRMASK G_BRJT": { legal: [[p0, s64]] },
    G_PTR_ADD: { legal: withOffsets, rest: [at(1, fit.lanesInRange(s64, s64)), fit.splitVectors()] },
    G_PTRTOINT: { legal: reversed(withOffsets), rest: [fit.atLeast(s64), fit.scalarsEvenly(), fit.splitVectors()] },
    G_INTTOPTR: { legal: withOffsets, rest: where(keepsSize, at(1, fit.splitVectors())) },
    G_VAARG: { custom: [product([...INTEGERS, p0], [p0]), nextArgument], rest: fit.scalars(...INTEGERS) },
    G_DYN_STACKALLOC: fit.custom(allocateOnStack),
    "G_STACKSAVE G_STACKRESTORE": "lower",
    G_PREFETCH: fit.custom(prefetch),
    "G_MEMCPY G_MEMMOVE": hasMops ? copy : "libcall",
    G_MEMCPY_INLINE: copy,
    G_MEMSET: hasMops ? { legal: [[p0, s64, s64]], custom: [[[p0, s8, s64]], widenFillByte] } : "libcall",
    G_BZERO: hasMops ? "unsupported" : "libcall",
  });
}

function accesses(rules: RuleBook, { subtarget }: Machine): void {
  const atAddress = (...types: readonly Type[]): Type[][] => product(types, [p0]);
  /** A register's type, and what it may be in memory. */
  const storedAs = (value: Type, ...stored: readonly Type[]): MemoryRow[] => stored.map((type) => [value, p0, type]);
  const held = [...INTEGERS, s128, p0, ...NEON];
  const whole = [...held, ...SVE].flatMap((type) => storedAs(type, type));
  const partial = [...storedAs(s16, s8), ...storedAs(s32, s8, s16), ...storedAs(s64, s8, s16, s32)];
  const loaded = [...whole, ...storedAs(s32, s8, s16), ...storedAs(s64, s32)];
  const extended = [
    ...storedAs(s32, s8, s16, s32),
    ...storedAs(s64, ...INTEGERS),
    ...storedAs(p0, s64),
    ...storedAs(v2s32, s64),
  ];
  const indexed = [...held, v2p0].map((type): MemoryRow => [p0, type, type]);
  const callsHelpers = subtarget.has("outline-atomics") && !subtarget.has("lse");
  const inline = { legal: atAddress(...WORDS), rest: fit.scalarsInRange(...WORDS) };
  const outlined = (...types: readonly Type[]) => ({ libcall: atAddress(...types), rest: inline.rest });

  rules.table({
    G_LOAD: { except: via.atomicPairs, accesses: loaded, rest: via.loads },
    G_STORE: { except: via.atomicPairs, accesses: [...whole, ...partial], rest: [via.stores, "lower"] },
    G_ZEXTLOAD: { accesses: extended, rest: via.extendingLoads },
    // Atomic loads fill the register with zeros.
    G_SEXTLOAD: { except: where(isAtomic, "lower"), accesses: extended, rest: via.extendingLoads },
    G_INDEXED_LOAD: { except: where(isAtomic, "unsupported"), legal: atAddress(...held, v2p0) },
    "G_INDEXED_SEXTLOAD G_INDEXED_ZEXTLOAD": { except: where(isAtomic, "unsupported"), accesses: partial },
    G_INDEXED_STORE: { accesses: [...indexed, [p0, s32, s8], [p0, s32, s16]] },
    G_ATOMIC_CMPXCHG_WITH_SUCCESS: { lower: [all(typeIs(0, ...INTEGERS, s128), typeIs(2, p0))] },
    G_ATOMIC_CMPXCHG: callsHelpers
      ? outlined(...INTEGERS, s128)
      : { ...inline, custom: [atAddress(s128), exchangePair] },
    [family.BASIC_ATOMICS]: callsHelpers ? outlined(...INTEGERS) : inline,
    [family.EXTREME_ATOMICS]: inline,
  });
}
