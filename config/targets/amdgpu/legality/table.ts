// What is legal on AMDGPU, and how the rest gets there.
import {
  all,
  type Condition,
  type Entry,
  fit,
  isScalar,
  isVector,
  type Machine,
  pairs,
  pointer,
  product,
  type RuleBook,
  type Subtarget,
  s1,
  s8,
  s16,
  s32,
  s64,
  s128,
  scalar,
  scalarNarrowerThan,
  sizeInBytes,
  type Type,
  typeIs,
  vector,
} from "mirlit/target";
import * as family from "../../opcode-families.ts";
import { isOneAccess, needsOwnInstructions, toOneAccess } from "./accesses.ts";
import { packAsWord, pickRegister } from "./custom.ts";
import * as via from "./strategies.ts";
import {
  CLASS_VECTORS,
  fillsRegisters,
  hasClass,
  hasTuple,
  Space,
  TUPLE_VECTORS,
  v2s16,
  v2s32,
  v4s16,
} from "./types.ts";

const { at, where } = fit;
const [flat, global, constant] = [Space.Flat, Space.Global, Space.Constant].map((space) => pointer(space, 64));
const [region, local, scratch] = [Space.Region, Space.Local, Space.Private].map((space) => pointer(space, 32));

const isPointer = (index: number): Condition => via.holds(index, ({ kind }) => kind === "pointer");
/** Buffer pointers need the target's own instructions. */
const noBuffers = (index: number) =>
  where(({ types }) => types[index].kind === "pointer" && types[index].bits > 64, "unsupported");
/** The narrowest type with arithmetic. */
const narrowest = (subtarget: Subtarget): Type => (subtarget.has("16-bit-insts") ? s16 : s32);

export function defineTable(rules: RuleBook, { subtarget }: Machine): void {
  for (const define of [values, vectors, integers, bits, floats, memory]) define(rules, subtarget);
}

function values(rules: RuleBook, subtarget: Subtarget): void {
  const isPacked = subtarget.has("vop3p");
  const haveClasses: Condition = ({ types }) => types.every((type) => hasClass(type, subtarget));
  const hasRegisterLanes = via.holds(0, ({ element }) => element === s16 || element.bits >= 32);
  const twoLanes = [s32, local, scratch].map((element) => vector(2, element));

  rules.table({
    G_CONSTANT: { legal: [s1, s16, s32, s64, isPointer(0)], rest: fit.scalars(s32, s64) },
    "G_IMPLICIT_DEF G_FREEZE": { legal: [s1, s16, haveClasses], rest: via.undefs },
    G_PHI: {
      legal: [s1, s16, s32, s64, s128, scalar(256), isPointer(0), v2s16, v4s16, ...TUPLE_VECTORS],
      rest: via.phis,
    },
    G_SELECT: {
      legal: [...product([s16, s32, s64, v2s16, v4s16, ...twoLanes], [s1, s32]), all(isPointer(0), typeIs(1, s1, s32))],
      rest: via.selects(...twoLanes),
    },
    G_BRCOND: { legal: [s1, s32] },
    G_BITCAST: { legal: [haveClasses], rest: "lower" },
    G_TRUNC: {
      legal: [isScalar(0), [v2s16, v2s32]],
      rest: [fit.splitVectors(), where(hasRegisterLanes, via.lanes), "legal"],
    },
    "G_ANYEXT G_SEXT G_ZEXT": {
      legal: product([s16, s32, s64], [s1, s16, s32]),
      rest: [via.lanes, fit.scalarsInRange(s32, s64), at(1, fit.roundUp(32))],
    },
    G_SEXT_INREG: {
      legal: [s32, s64],
      lower: isPacked ? [v2s16] : [],
      rest: [fit.scalarsInRange(), isPacked && via.pairs, fit.lowerByLane()],
    },
    G_INSERT: bitField(0, 1),
    G_EXTRACT: bitField(1, 0),
  });
}

/** `whole` and `field` are type indices. */
function bitField(whole: number, field: number): Entry {
  const isHalfOfWord: Condition = ({ types }) => types[field] === s16 && types[whole].bits === 32;
  return {
    except: [where(isHalfOfWord, "lower"), where(isVector(whole), "lower")],
    legal: [({ types }) => types[whole].bits % 32 === 0 && types[field].bits % 16 === 0],
    rest: [at(whole, fit.promote(s16)), at(field, fit.promote(s16)), at(whole, fit.roundUp(32))],
  };
}

function vectors(rules: RuleBook, subtarget: Subtarget): void {
  const fillRegisters: Condition = ({ types }) => types.every((type) => fillsRegisters(type, subtarget));
  const packs = subtarget.has("gfx9-insts");
  const reduction = { legal: CLASS_VECTORS, rest: at(1, fit.lowerByLane()) };
  const isIndexable = (type: Type): boolean => [32, 64].includes(type.element.bits) && hasTuple(type);
  const laneAccess = (whole: number): Entry => ({
    except: noBuffers(1 - whole),
    custom: [[all(via.holds(whole, isIndexable), typeIs(2, s32))], pickRegister],
    rest: [via.indexedTuples(whole, subtarget), "lower"],
  });

  rules.table({
    G_BUILD_VECTOR: {
      legal: TUPLE_VECTORS,
      custom: [packs ? [] : [v2s16], packAsWord],
      rest: via.builtVectors(subtarget),
    },
    G_BUILD_VECTOR_TRUNC: packs ? { legal: [v2s16] } : { custom: [[v2s16], packAsWord] },
    G_CONCAT_VECTORS: { legal: [fillRegisters], rest: via.concats },
    G_MERGE_VALUES: { legal: [fillRegisters], rest: via.mergedRegisters(0, 1) },
    G_UNMERGE_VALUES: { legal: [fillRegisters], rest: via.mergedRegisters(1, 0) },
    G_INSERT_VECTOR_ELT: laneAccess(0),
    G_EXTRACT_VECTOR_ELT: laneAccess(1),
    G_SHUFFLE_VECTOR: "lower",
    "G_VECREDUCE_ADD G_VECREDUCE_MUL G_VECREDUCE_FMUL G_VECREDUCE_AND G_VECREDUCE_OR G_VECREDUCE_XOR": reduction,
    [family.INTEGER_EXTREME_REDUCTIONS]: reduction,
    [family.FLOAT_EXTREME_REDUCTIONS]: reduction,
  });
}

function integers(rules: RuleBook, subtarget: Subtarget): void {
  const isPacked = subtarget.has("vop3p");
  const least = narrowest(subtarget);
  const native = isPacked ? [s32, s16, v2s16] : [s32, least];
  const legal = subtarget.has("gfx12-insts") ? [s64, ...native] : native;
  const toNative = [isPacked && via.pairs, via.lanes, fit.atLeast(least)];
  const bytePairs = isPacked ? [vector(2, s8)] : [];
  const saturating = (clamps: boolean): Entry => ({
    legal: clamps ? native : [],
    rest: [isPacked && fit.promote(s16), toNative, clamps && fit.roundUp(), "lower"],
  });

  rules.table({
    "G_ADD G_SUB": { legal, rest: [toNative, via.wholeWords, fit.atMost(s32)] },
    G_MUL: { legal, rest: [toNative, via.wholeWords, !subtarget.has("ci-insts") && fit.atMost(s32)] },
    "G_UADDO G_USUBO G_UADDE G_USUBE G_SADDE G_SSUBE": {
      legal: product([s32], [s1, s32]),
      rest: [fit.scalars(), via.lanes],
    },
    "G_SADDO G_SSUBO": "lower",
    "G_SMULO G_UMULO": [fit.atLeast(s32), fit.lowerByLane()],
    "G_SMULH G_UMULH": {
      legal: [s32],
      lower: bytePairs,
      rest: [fit.atMost(s32), fit.splitVectors(...bytePairs), fit.lowerByLane()],
    },
    "G_UADDSAT G_USUBSAT": saturating(subtarget.has("int-clamp-insts")),
    "G_SADDSAT G_SSUBSAT": saturating(isPacked),
    "G_SMIN G_SMAX G_UMIN G_UMAX G_ABS": {
      legal: native,
      rest: [
        fit.splitVectors(),
        fit.roundUp(least === s16 && !isPacked ? 0 : least.bits),
        fit.atLeast(least),
        fit.lowerByLane(),
      ],
    },
    G_ICMP: {
      legal: [...product([s1, s32], [s32, s64]), [s1, least], all(typeIs(0, s1, s32), isPointer(1))],
      rest: [at(1, fit.scalarsEvenly(s32, s64)), via.lanes],
    },
  });
}

function bits(rules: RuleBook, subtarget: Subtarget): void {
  const least = narrowest(subtarget);
  const packed = subtarget.has("vop3p") ? [[v2s16, v2s16]] : [];
  const amounts = at(1, least === s16 && via.halfAmount, fit.scalars(s32));
  const counts = product([s32], [s32, s64]);

  rules.table({
    "G_AND G_OR G_XOR": { legal: [s1, s16, s32, s64, v2s16, v4s16, v2s32], rest: [via.doubleWords, via.lanes] },
    "G_SHL G_LSHR G_ASHR": {
      legal: [...product([s32, s64], [s32]), [least, least], ...packed],
      rest: [fit.splitVectors(), amounts, fit.atLeast(least), fit.scalarsEvenly(), via.lanes],
    },
    "G_SSHLSAT G_USHLSAT": [fit.atLeast(least), fit.lowerByLane()],
    "G_ROTL G_ROTR": fit.lowerByLane(),
    G_FSHR: { legal: [[s32, s32]], lower: [[v2s16, v2s16]], rest: [via.pairs, fit.lowerByLane()] },
    G_FSHL: { lower: packed, rest: [packed.length > 0 && via.pairs, fit.lowerByLane()] },
    G_CTPOP: { legal: counts, rest: [fit.scalars(), at(1, fit.atLeast(s32), fit.scalarsEvenly()), via.lanes] },
    G_CTTZ_ZERO_UNDEF: {
      legal: counts,
      rest: [fit.scalars(), at(1, fit.scalarsInRange()), via.lanes, at(1, fit.roundUp())],
    },
    G_BITREVERSE: { legal: [s32, s64], rest: [fit.scalars(), via.lanes] },
    "G_SBFX G_UBFX": { legal: product([s32, s64], [s32]), rest: [at(1, fit.scalars()), fit.scalars(), via.lanes] },
    G_BSWAP: subtarget.has("16-bit-insts")
      ? { legal: [s32, s16, v2s16], rest: [via.pairs, fit.scalarsEvenly(), via.lanes] }
      : { legal: [s32], lower: [scalarNarrowerThan(0, 32)], rest: [fit.scalarsEvenly(), fit.lowerByLane()] },
  });
}

/** Only the operations that are an instruction, or that lower to some. */
function floats(rules: RuleBook, subtarget: Subtarget): void {
  const least = narrowest(subtarget);
  const native = [least, s32, s64];
  const packed = [...(subtarget.has("packed-fp32-ops") ? [v2s32] : []), ...(subtarget.has("vop3p") ? [v2s16] : [])];
  const formats = (...types: readonly Type[]) => [via.lanes, fit.scalarsInRange(...types)];
  const rounded = subtarget.has("ci-insts") ? native : [s32];

  rules.table({
    G_FCONSTANT: { legal: [s16, s32, s64], rest: fit.scalarsInRange() },
    "G_FADD G_FMUL G_FMA G_FCANONICALIZE G_STRICT_FADD G_STRICT_FMUL G_STRICT_FMA": {
      legal: [...native, ...packed],
      rest: [packed.map(fit.packed), formats()],
    },
    "G_FSUB G_STRICT_FSUB": { legal: [least, s32], lower: [s16, s64, v2s16], rest: formats(s32, s64) },
    "G_FNEG G_FABS": { legal: [s16, s32, s64, v2s16], rest: [via.pairs, formats()] },
    G_FCOPYSIGN: "lower",
    G_FCMP: { legal: product([s1], native), rest: [at(1, fit.scalarsEvenly(s32, s64)), via.lanes] },
    G_IS_FPCLASS: { legal: product([s1], native), rest: fit.lowerByLane() },
    "G_FFLOOR G_FCEIL G_INTRINSIC_TRUNC G_INTRINSIC_ROUNDEVEN": { legal: rounded, rest: formats(...native) },
    "G_INTRINSIC_ROUND G_FRINT": fit.lowerByLane(),
    "G_LROUND G_LLROUND G_INTRINSIC_LRINT G_INTRINSIC_LLRINT": [formats(s16, s64), "lower"],
    G_FPTRUNC: { legal: pairs([s16, s32], [s32, s64]), rest: fit.lowerByLane() },
    G_FPEXT: { legal: pairs([s32, s64], [s16, s32]), rest: [via.wordFromHalf, via.lanes] },
    "G_SITOFP G_UITOFP": {
      legal: [...product([s16, s32, s64], [s32]), [least, least]],
      lower: [typeIs(1, s1)],
      rest: [at(1, fit.scalarsInRange(s32, s64)), fit.atLeast(s32), via.lanes, at(1, fit.roundUp())],
    },
    "G_FPTOSI G_FPTOUI": {
      legal: [...product([s32], [s16, s32, s64]), [least, least]],
      rest: [via.wordFromHalf, least === s32 && at(1, fit.atLeast(s32)), fit.atLeast(s32), fit.roundUp(), via.lanes],
    },
  });
}

function memory(rules: RuleBook, subtarget: Subtarget): void {
  const haveOneSize: Condition = ({ types }) => types[0].bits === types[1].bits;
  const toPointerSize = at(1, fit.sameSizeAs(0));
  const flatIfAny = subtarget.has("flat-address-space") ? [flat] : [];
  const atomic = { legal: product([s32, s64], [global, local, region, ...flatIfAny]) };
  const partsOfWord = product([global, local, scratch, constant, ...flatIfAny], [s8, s16]);
  const legal: Condition[] = [(query) => isOneAccess(query, subtarget)];

  rules.table({
    "G_LOAD G_STORE": {
      except: where((query) => query.memory.length === 0 || needsOwnInstructions(query), "unsupported"),
      legal,
      accesses: [s64, v2s32].map((type) => [type, local, type, 4]),
      rest: [toOneAccess(subtarget), fit.atLeast(s32), fit.roundUp(), "lower"],
    },
    "G_SEXTLOAD G_ZEXTLOAD": {
      except: where(needsOwnInstructions, "unsupported"),
      legal,
      accesses: partsOfWord.map(([address, stored]) => [s32, address, stored, sizeInBytes(stored)]),
      rest: [fit.scalars(s32), "lower"],
    },
    [family.BASIC_ATOMICS]: atomic,
    [family.EXTREME_ATOMICS]: atomic,
    "G_ATOMICRMW_UINC_WRAP G_ATOMICRMW_UDEC_WRAP": atomic,
    G_PTR_ADD: { except: noBuffers(0), legal: [all(isPointer(0), haveOneSize)], rest: [via.lanes, toPointerSize] },
    G_PTRMASK: { legal: [all(haveOneSize, typeIs(1, s32, s64))], rest: [toPointerSize, via.lanes] },
    G_INTTOPTR: { except: via.lanes, legal: [haveOneSize], rest: toPointerSize },
    G_PTRTOINT: { except: via.lanes, legal: [haveOneSize], rest: fit.sameSizeAs(1) },
    "G_FRAME_INDEX G_STACKRESTORE": { legal: [scratch] },
    G_DYN_STACKALLOC: { legal: [[scratch, s32]] },
    G_BLOCK_ADDR: { legal: [flat] },
    "G_READCYCLECOUNTER G_READSTEADYCOUNTER": { legal: [s64] },
    "G_MEMCPY G_MEMCPY_INLINE G_MEMMOVE G_MEMSET": "lower",
    G_PREFETCH: "legal",
    // Having no types, they would be legal without a rule.
    "G_TRAP G_DEBUGTRAP": "unsupported",
  });
}
