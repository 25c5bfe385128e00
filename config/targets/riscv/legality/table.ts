// What is legal on RISC-V, and how the rest gets there.
// `legal` is tried before `custom`, so a custom action for s32 applies only to RV64.
import {
  absoluteByMaximum,
  type Condition,
  fit,
  hasOddAccessBits,
  type Machine,
  type MemoryRow,
  product,
  type RuleBook,
  type Strategy,
  type Subtarget,
  s1,
  s8,
  s16,
  s32,
  s64,
  s128,
  scalableVector,
  sizeInBytes,
  type Type,
  typeIs,
} from "mirlit/target";
import * as family from "../../opcode-families.ts";
import { jumpThroughTable, startArgumentList } from "./custom/addresses.ts";
import { poolIfCostly } from "./custom/constants.ts";
import { classify, convertToWord } from "./custom/floats.ts";
import { extractSubvector, insertSubvector } from "./custom/subvectors.ts";
import { bytesIfMisaligned, extendMask, readVscale, splatFromHalves, splatMask } from "./custom/vectors.ts";
import { addWords, extendInRegister, shiftWord, useWordForm } from "./custom/words.ts";
import { type Types, typesOf } from "./types.ts";

const { at, where } = fit;

export function defineTable(rules: RuleBook, machine: Machine): void {
  const types = typesOf(machine);
  for (const define of [values, integers, bitManipulation, floats, vectors, memory])
    define(rules, types, machine.subtarget);
}

function values(rules: RuleBook, { is64Bit, word, p0, vectors, masks }: Types, subtarget: Subtarget): void {
  const holdsDoubles = is64Bit || subtarget.has("d");
  const held = [s32, word, p0, ...masks, ...vectors];
  const selected = [...product(holdsDoubles ? [s32, s64, p0] : [s32, p0], [word]), ...product(vectors, masks)];
  // RV32 moves a double between two integer registers and one of its own.
  const pairsHalves = holdsDoubles && !is64Bit;

  rules.table({
    G_CONSTANT: { legal: is64Bit ? [p0] : [p0, s32], custom: [[word], poolIfCostly], rest: fit.scalarsEvenly(word) },
    "G_IMPLICIT_DEF G_CONSTANT_FOLD_BARRIER": { legal: held, rest: fit.scalarsEvenly() },
    G_FREEZE: { legal: [s16, ...held], rest: fit.scalarsEvenly() },
    G_PHI: { legal: [s32, word, p0], rest: fit.scalarsEvenly() },
    G_SELECT: { legal: selected, rest: [fit.scalarsEvenly(), at(1, fit.scalars())] },
    G_BRCOND: { legal: [word], rest: fit.atLeast(word) },
    "G_ANYEXT G_SEXT G_ZEXT": {
      legal: [[s32, s16], ...(is64Bit ? product([s64], [s16, s32]) : []), ...product(vectors, vectors)],
      custom: [[typeIs(1, ...masks)], extendMask],
      rest: fit.atMost(word),
    },
    G_SEXT_INREG: { custom: [[word], extendInRegister], rest: [fit.scalars(word), "lower"] },
    G_MERGE_VALUES: { legal: pairsHalves ? [[s64, s32]] : [], rest: fit.wholeAndParts(0, [word], [word]) },
    G_UNMERGE_VALUES: { legal: pairsHalves ? [[s32, s64]] : [], rest: fit.wholeAndParts(1, [word], [word]) },
  });
}

function integers(rules: RuleBook, { word, doubleWord, p0, vectors, masks }: Types, subtarget: Subtarget): void {
  const [multiplies, divides] = [subtarget.has("zmmul"), subtarget.has("m")];
  const called = [word, doubleWord];
  const division = { legal: divides ? [word] : [], libcall: called, rest: fit.scalars(...called) };
  const divisionOfWords = { ...division, custom: [[s32], useWordForm], rest: fit.scalars(s32, doubleWord) } as const;
  const bothToWords = [at(1, fit.scalars()), fit.scalars()];

  rules.table({
    "G_ADD G_SUB": { legal: [word, ...vectors], custom: [[s32], addWords], rest: fit.scalarsEvenly() },
    "G_AND G_OR G_XOR": { legal: [word, ...vectors], rest: fit.scalarsEvenly() },
    "G_SHL G_LSHR G_ASHR": {
      legal: [[word, word]],
      custom: [[[s32, s32]], shiftWord],
      rest: [fit.roundUp(), bothToWords],
    },
    G_ICMP: {
      legal: [...product([word], [word, p0]), ...product(masks, vectors)],
      rest: [at(1, fit.wholeLanes(s8)), bothToWords],
    },
    "G_SADDO G_SSUBO": [fit.atLeast(word), "lower"],
    "G_UADDO G_UADDE G_USUBO G_USUBE G_FSHL G_FSHR G_SCMP G_UCMP G_SDIVREM G_UDIVREM": "lower",
    [family.SATURATING]: "lower",
    G_MUL: multiplies
      ? { legal: [word], rest: fit.scalarsEvenly() }
      : { libcall: called, rest: fit.scalarsEvenly(...called) },
    "G_SMULH G_UMULH": multiplies ? { legal: [word], rest: "lower" } : { lower: [word] },
    // Without the instruction, one wide call gives both halves of the product.
    "G_SMULO G_UMULO": [fit.atLeast(word), !multiplies && where(typeIs(0, word), fit.atLeast(doubleWord)), "lower"],
    "G_SDIV G_UDIV G_UREM": divides ? divisionOfWords : division,
    G_SREM: division,
  });
}

function bitManipulation(rules: RuleBook, { word }: Types, subtarget: Subtarget): void {
  const hasZbb = subtarget.has("zbb");
  const permutes = hasZbb || subtarget.has("zbkb");
  const withWordForm = { legal: [[word, word]], custom: [[[s32, s32]], useWordForm] } as const;
  const sourceLikeResult = at(1, fit.sameSizeAs(0));
  const countInSoftware: Strategy = [fit.atMost(word), sourceLikeResult, "lower"];

  rules.table({
    "G_ROTL G_ROTR": permutes ? { ...withWordForm, rest: "lower" } : "lower",
    G_BITREVERSE: [fit.atMost(word), "lower"],
    G_BSWAP: permutes ? { legal: [word], rest: fit.scalars() } : [fit.atMost(word), "lower"],
    "G_CTLZ G_CTTZ": hasZbb ? { ...withWordForm, rest: [fit.scalars(s32, word), sourceLikeResult] } : countInSoftware,
    "G_CTLZ_ZERO_UNDEF G_CTTZ_ZERO_UNDEF": hasZbb ? "lower" : countInSoftware,
    G_CTPOP: hasZbb ? { legal: [[word, word]], rest: [fit.scalars(), sourceLikeResult] } : countInSoftware,
    G_ABS: hasZbb ? { custom: [[word], absoluteByMaximum], rest: [fit.atLeast(word), "lower"] } : "lower",
    [family.EXTREMES]: hasZbb ? { legal: [word], rest: [fit.atLeast(word), "lower"] } : "lower",
  });
}

/** What has no instruction is a call. As in LLVM, only RV64 passes 128-bit values. */
function floats(rules: RuleBook, { is64Bit, word, floats }: Types, subtarget: Subtarget): void {
  const called = is64Bit ? [s32, s64, s128] : [s32, s64];
  const zfa = subtarget.has("zfa") ? floats : [];

  rules.table({
    "G_FADD G_FSUB G_FMUL G_FDIV G_FMA G_FSQRT G_FMINNUM G_FMAXNUM": { legal: floats, libcall: called },
    "G_FCONSTANT G_FNEG G_FABS": { legal: floats, lower: [s32, s64, s128] },
    G_FCOPYSIGN: { legal: product(floats, floats), rest: "lower" },
    "G_FMINIMUM G_FMAXIMUM": { legal: zfa },
    [family.ROUNDINGS]: { legal: zfa, libcall: called },
    G_FREM: { libcall: called, rest: [fit.atLeast(s32), fit.scalarize()] },
    [family.TRANSCENDENTALS]: { libcall: called },
    "G_FPOWI G_FLDEXP": { libcall: product(called, [s32]) },
    G_FCMP: { legal: product([word], floats), libcall: product([word], called), rest: fit.scalars(word) },
    G_IS_FPCLASS: { custom: [product([s1], floats), classify], lower: product([s1], [s32, s64]) },
    "G_FPEXT G_FPTRUNC": { legal: product(floats, floats), libcall: product(called, called) },
    "G_FPTOSI G_FPTOUI": {
      legal: product([word], floats),
      custom: [product([s32], floats), convertToWord],
      libcall: product(called, called),
      rest: [fit.roundUp(), fit.atLeast(s32)],
    },
    "G_SITOFP G_UITOFP": {
      // Widening an integer for the instruction is better than a call.
      except: at(1, fit.roundUp(), where(typeIs(0, ...floats), fit.atLeast(word)), fit.atLeast(s32)),
      legal: product(floats, [word]),
      libcall: product(called, called),
    },
  });
}

function vectors(rules: RuleBook, { word, vectors, masks }: Types, subtarget: Subtarget): void {
  const alike = [...product(vectors, vectors), ...product(masks, masks)];
  const ofDoubleWords = vectors.filter(({ element }) => element === s64).map((type) => [type, s64]);
  const areWholeBytes: Condition = ({ types }) => types.every((type) => masks.includes(type) && type.count >= 8);
  const asBytes = fit.bitcast(({ count }) => scalableVector(count / 8, s8));

  rules.table({
    G_BITCAST: { legal: product([...vectors, ...masks], [...vectors, ...masks]) },
    G_VSCALE: { custom: [[word], readVscale], rest: fit.scalars(word) },
    G_SPLAT_VECTOR: {
      legal: [...product(vectors, [word]), ...(subtarget.has("zve64d") ? ofDoubleWords : [])],
      custom: [ofDoubleWords, splatFromHalves],
      rest: [(list) => list.customFor(product(masks, [s1]), splatMask), at(1, fit.scalars(word))],
    },
    G_EXTRACT_SUBVECTOR: { except: where(areWholeBytes, asBytes), custom: [alike, extractSubvector] },
    G_INSERT_SUBVECTOR: { custom: [alike, insertSubvector] },
  });
}

function memory(rules: RuleBook, { word, p0, vectors, pointerVectors }: Types, subtarget: Subtarget): void {
  const alignOf = (stored: Type): number => (subtarget.has("unaligned-scalar-mem") ? 1 : sizeInBytes(stored));
  const row = (value: Type, stored: Type): MemoryRow => [value, p0, stored, alignOf(stored)];
  const upTo = (value: Type) =>
    [s8, s16, s32, s64].flatMap((type) => (type.bits <= value.bits ? [row(value, type)] : []));
  const scalars = [...[s16, s32, word].flatMap(upTo), row(p0, word), ...(subtarget.has("d") ? [row(s64, s64)] : [])];
  const accesses = [...scalars, ...vectors.map((type): MemoryRow => [type, p0, type, sizeInBytes(type.element)])];
  const custom = [[...vectors, ...pointerVectors], bytesIfMisaligned] as const;
  const inRegisters: Strategy = [fit.scalarsInRange(s16, word), "lower"];

  rules.table({
    G_LOAD: { accesses, custom, rest: [fit.roundUp(8), where(hasOddAccessBits, "lower"), inRegisters] },
    G_STORE: { accesses, custom, rest: inRegisters },
    "G_SEXTLOAD G_ZEXTLOAD": { accesses: upTo(word).slice(0, -1), rest: [fit.scalarsEvenly(word), "lower"] },
    "G_FRAME_INDEX G_GLOBAL_VALUE G_CONSTANT_POOL G_JUMP_TABLE G_BRINDIRECT": { legal: [p0] },
    "G_PTR_ADD G_PTRMASK": { legal: [[p0, word]] },
    G_PTRTOINT: { legal: [[word, p0]], rest: fit.scalars() },
    G_INTTOPTR: { legal: [[p0, word]], rest: at(1, fit.scalars()) },
    G_BRJT: { custom: [[[p0, word]], jumpThroughTable] },
    "G_MEMCPY G_MEMMOVE G_MEMSET": "libcall",
    "G_DYN_STACKALLOC G_STACKSAVE G_STACKRESTORE": "lower",
    G_VASTART: { custom: [[p0], startArgumentList] },
    G_VAARG: { lower: product([word, p0], [p0]), rest: fit.scalars(word) },
  });
}
