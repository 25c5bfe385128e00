// The C++ that AMDGPU's patterns name, so that mirlit can tell which rule takes an instruction. LLVM selects much by
// hand, and none of that is here.

import {
  alignmentOf,
  type CustomRenderer,
  Flag,
  hook,
  type Instruction,
  type InstructionPredicate,
  knownBitsOf,
  type Register,
  type Selection,
  sizeInBytes,
  sourcesOf,
  type TargetSelection,
} from "mirlit/target";
import { Space } from "../legality/types.ts";
import { ADDRESSING, generationOf } from "./addressing.ts";
import { MODIFIERS } from "./modifiers.ts";

/** Before GFX9, M0 holds the limit of an LDS access. */
function setLimit(selection: Selection, access: Instruction): boolean {
  const space = selection.typeOf(access.register(1))?.addressSpace;
  if ((space === Space.Local || space === Space.Region) && generationOf(selection) < 9)
    selection.insert("S_MOV_B32", [selection.fn.physical("M0")], [-1n]);
  return false;
}

function isUniform(selection: Selection, access: Instruction): boolean {
  const { base, addressSpace } = access.memory.at(0) ?? {};
  if (access.memory.length !== 1) return false;
  return base?.kind !== "value" || addressSpace === Space.Constant32 || selection.bankOf(access.register(1)) === "SGPR";
}

/** No part of the address is in a vector register. */
function isScalarLoad(selection: Selection, load: Instruction): boolean {
  const isScalar = (register: Register): boolean =>
    selection.bankOf(register) === "SGPR" || selection.exactConstant(register) !== undefined;
  for (let sum = selection.def(load.register(1), "G_PTR_ADD"); sum; sum = selection.def(sum.register(1), "G_PTR_ADD"))
    if (!sourcesOf(sum).every(isScalar)) return false;
  return isUniform(selection, load);
}

const isUnderAligned: InstructionPredicate = (_, { memory: [access] }) => alignmentOf(access) < 4;

/** Arithmetic gives no signaling NaN, and flushes subnormals as the mode says. */
const CANONICALIZES = /^G_(F(ADD|SUB|MUL|DIV|MA|MAD|SQRT|CANONICALIZE|PEXT|PTRUNC|M(IN|AX)NUM_IEEE)|[SU]ITOFP)$/;

/** The sources of an operation and of the one that is folded into it share the few reads of scalar registers. */
function fitsConstantBus(selection: Selection, outer: Instruction): boolean {
  const innerOf = (register: Register): Instruction | undefined => {
    const inner = selection.sourceDef(register);
    return inner?.isGeneric && inner.operands.length === 3 ? inner : undefined;
  };
  const folded = sourcesOf(outer).find(innerOf);
  const sources = sourcesOf(outer).flatMap((each) => (each === folded ? sourcesOf(innerOf(each)!) : each));
  return sources.filter((each) => selection.bankOf(each) === "SGPR").length <= (generationOf(selection) >= 10 ? 2 : 1);
}

const predicates: Readonly<Record<string, InstructionPredicate>> = {
  isInstrUniform: isUniform,
  "hasVgprParts()": isScalarLoad,
  aligned_smrd_load: (_, { memory: [access] }) =>
    !access.type || sizeInBytes(access.type) <= Math.max(4, alignmentOf(access)),
  "memoperands_begin()": isUnderAligned,
  "isKnownNeverNaN()": (selection, { flags }) =>
    (flags & Flag.NoNaNs) !== 0 || selection.fn.attributes.get("no-nans-fp-math") === "true",
  "isCanonicalized()": (selection, instruction) =>
    sourcesOf(instruction).every((each) => CANONICALIZES.test(selection.def(each)?.opcode ?? "")),
  "getConstantBusLimit()": fitsConstantBus,
  isUnneededShiftMask(selection, mask, bits) {
    const constant = selection.constant(mask.register(2));
    if (constant === undefined) return false;
    const { zeros } = knownBitsOf(selection.fn, mask.register(1), selection.settings);
    return BigInt.asUintN(bits, ~(constant | zeros)) === 0n;
  },
  shl_0_to_4: (selection, shift) => BigInt.asUintN(64, selection.constant(shift.register(2)) ?? -1n) <= 4n,
};

const ofPolicy =
  (render: (policy: bigint, isGfx12: boolean) => bigint): CustomRenderer =>
  (selection, source) =>
    render(source.kind === "immediate" ? source.value : 0n, generationOf(selection) >= 12);
const cachePolicy = (policy: bigint, isGfx12: boolean): bigint => policy & (isGfx12 ? 0b11111n : 0b10111n);

const ACCESSES = `G_LOAD G_ZEXTLOAD G_SEXTLOAD G_STORE G_ATOMIC_CMPXCHG G_ATOMICRMW_XCHG G_ATOMICRMW_ADD G_ATOMICRMW_SUB
  G_ATOMICRMW_AND G_ATOMICRMW_OR G_ATOMICRMW_XOR G_ATOMICRMW_MIN G_ATOMICRMW_MAX G_ATOMICRMW_UMIN G_ATOMICRMW_UMAX
  G_ATOMICRMW_UINC_WRAP G_ATOMICRMW_UDEC_WRAP G_ATOMICRMW_FADD G_ATOMICRMW_FMIN G_ATOMICRMW_FMAX`;

export default {
  complexPatterns: { ...MODIFIERS, ...ADDRESSING },
  predicates,
  renderers: {
    renderExtractCPol: ofPolicy(cachePolicy),
    renderExtractCpolSetGLC: ofPolicy((policy, isGfx12) => cachePolicy(policy, isGfx12) | 1n),
    renderExtractSWZ: ofPolicy((policy, isGfx12) => (policy >> (isGfx12 ? 6n : 3n)) & 1n),
    renderFrameIndex: (_, source) => source,
  },
  before: [hook("LDS limit", ACCESSES, setLimit)],
} satisfies TargetSelection;
