// Rules for pointers, loads, stores, atomics and the stack.
import {
  all,
  type Condition,
  elementWiderThan,
  hasOddAccessBits,
  hasOddAccessSize,
  isAtomic,
  type Machine,
  type MemoryRow,
  product,
  type RuleBook,
  s8,
  s16,
  s32,
  s64,
  s128,
  scalarWiderThan,
  type Type,
  typeIs,
} from "mirlit/target";
import { addressByPage } from "./custom/addresses.ts";
import { accessAsPair, exchangePair } from "./custom/atomics.ts";
import { accessAsIntegers, allocateOnStack, nextArgument, prefetch, widenFillByte } from "./custom/memory.ts";
import { NEON, p0, Q, SVE, v2p0, v2s8, v2s16, v2s32, v2s64, v4s8, WORDS } from "./types.ts";

const INTEGERS = [s8, s16, s32, s64];
/** What one instruction can load or store. */
const WHOLE = [...INTEGERS, s128, p0, ...NEON];

export function defineMemory(rules: RuleBook, machine: Machine): void {
  definePointers(rules, machine);
  defineAccesses(rules);
  defineIndexedAccesses(rules);
  defineAtomics(rules, machine);

  rules.define("G_VASTART").legalFor([p0]);
  rules
    .define("G_VAARG")
    .customFor(product([...INTEGERS, p0], [p0]), nextArgument)
    .clampScalar(0, s8, s64)
    .widenScalarToNextPow2(0, 8);
  rules.define("G_DYN_STACKALLOC").custom(allocateOnStack);
  rules.define("G_STACKSAVE G_STACKRESTORE").lower();
  rules.define("G_PREFETCH").custom(prefetch);

  if (machine.subtarget.has("mops")) {
    rules.define("G_MEMCPY G_MEMCPY_INLINE G_MEMMOVE").legalFor([[p0, p0, s64]]);
    rules
      .define("G_MEMSET")
      .legalFor([[p0, s64, s64]])
      .customFor([[p0, s8, s64]], widenFillByte);
  } else {
    rules.define("G_MEMCPY G_MEMMOVE G_MEMSET G_BZERO").libcall();
  }
}

function definePointers(rules: RuleBook, { codeModel }: Machine): void {
  const withOffsets = [
    [p0, s64],
    [v2p0, v2s64],
  ];
  rules.define("G_FRAME_INDEX G_BLOCK_ADDR G_JUMP_TABLE").legalFor([p0]);
  rules
    .define("G_GLOBAL_VALUE")
    .when(codeModel === "small", (list) => list.custom(addressByPage))
    .legalFor([p0]);
  rules.define("G_PTRAUTH_GLOBAL_VALUE").legalFor([[p0, p0]]);
  rules.define("G_PTRMASK").legalFor([[p0, s64]]);
  rules
    .define("G_PTR_ADD")
    .legalFor(withOffsets)
    .minScalarOrElement(1, s64)
    .maxScalarOrElement(1, s64)
    .maxElements(0, v2p0);

  rules
    .define("G_PTRTOINT")
    .legalFor(withOffsets.map((row) => row.toReversed()))
    .widenScalarToNextPow2(0, 64)
    .clampScalar(0, s64, s64)
    .maxElements(0, v2s64);
  rules
    .define("G_INTTOPTR")
    .unsupportedIf(({ types: [to, from] }) => to.bits !== from.bits)
    .legalFor(withOffsets)
    .maxElements(1, v2s64);
}

/** A register's type, and what it may be in memory. */
function accesses(value: Type, ...stored: readonly Type[]): MemoryRow[] {
  return stored.map((type) => [value, p0, type]);
}

function defineAccesses(rules: RuleBook): void {
  const whole = [...WHOLE, ...SVE].flatMap((type) => accesses(type, type));
  const isAtomicPair = all(typeIs(0, s128), isAtomic);
  const changesSize: Condition = ({ types: [type], memory }) => type.kind === "scalar" && type !== memory[0]?.type;
  const holdsAddresses: Condition = ({ types: [type] }) => type.kind === "vector" && type.element === p0;

  rules
    .define("G_LOAD")
    .customIf(isAtomicPair, accessAsPair)
    .legalForMemory([...whole, ...accesses(s32, s8, s16), ...accesses(s64, s32)])
    .widenScalarToNextPow2(0, 8)
    .maxElements(0, ...Q, v2s64, v2p0)
    .lowerIf(hasOddAccessBits)
    .clampScalar(0, s8, s64)
    .narrowScalarIf(all(changesSize, scalarWiderThan(0, 32)), 0, s32)
    .bitcastIf(typeIs(0, v4s8), 0, s32)
    .customIf(holdsAddresses, accessAsIntegers)
    .scalarize(0, typeIs(0, v2s8, v2s16))
    .scalarize(0, elementWiderThan(0, 64));

  rules
    .define("G_STORE")
    .customIf(isAtomicPair, accessAsPair)
    .legalForMemory([...whole, ...accesses(s16, s8), ...accesses(s32, s8, s16), ...accesses(s64, s8, s16, s32)])
    .clampScalar(0, s8, s64)
    .minScalarOrElement(0, s8)
    .lowerIf(changesSize)
    .maxElements(0, ...Q, v2s64, v2p0)
    .lowerIf(hasOddAccessSize)
    .bitcastIf(({ types, memory }) => types[0] === v4s8 && memory[0].type.bits === 32, 0, s32)
    .customIf(holdsAddresses, accessAsIntegers)
    .scalarize(0, typeIs(0, v2s8, v2s16))
    .scalarize(0, elementWiderThan(0, 64))
    .lower();

  for (const opcode of ["G_SEXTLOAD", "G_ZEXTLOAD"]) {
    rules
      .define(opcode)
      // Atomic loads fill the register with zeros.
      .when(opcode === "G_SEXTLOAD", (list) => list.lowerIf(isAtomic))
      .legalForMemory([
        ...accesses(s32, s8, s16, s32),
        ...accesses(s64, ...INTEGERS),
        ...accesses(p0, s64),
        ...accesses(v2s32, s64),
      ])
      .widenScalarToNextPow2(0)
      .clampScalar(0, s32, s64)
      .unsupportedIf(hasOddAccessSize)
      .lower();
  }
}

function defineIndexedAccesses(rules: RuleBook): void {
  rules
    .define("G_INDEXED_STORE")
    .legalForMemory([...[...WHOLE, v2p0].map((type): MemoryRow => [p0, type, type]), [p0, s32, s8], [p0, s32, s16]]);
  rules
    .define("G_INDEXED_LOAD")
    .unsupportedIf(isAtomic)
    .legalFor(product([...WHOLE, v2p0], [p0]));
  rules
    .define("G_INDEXED_SEXTLOAD G_INDEXED_ZEXTLOAD")
    .unsupportedIf(isAtomic)
    .legalForMemory([...accesses(s16, s8), ...accesses(s32, s8, s16), ...accesses(s64, s8, s16, s32)]);
}

function defineAtomics(rules: RuleBook, { subtarget }: Machine): void {
  const callsHelpers = subtarget.has("outline-atomics") && !subtarget.has("lse");
  const atAddress = (...types: readonly Type[]): Type[][] => product(types, [p0]);
  const updates = (names: string): string => names.replaceAll(/\w+/g, "G_ATOMICRMW_$&");

  rules.define("G_ATOMIC_CMPXCHG_WITH_SUCCESS").lowerIf(all(typeIs(0, ...INTEGERS, s128), typeIs(2, p0)));
  rules
    .define("G_ATOMIC_CMPXCHG")
    .libcallFor(callsHelpers ? atAddress(...INTEGERS, s128) : [])
    .legalFor(atAddress(...WORDS))
    .customFor(atAddress(s128), exchangePair)
    .clampScalar(0, s32, s64);
  rules
    .define(updates("XCHG ADD SUB AND OR XOR"))
    .libcallFor(callsHelpers ? atAddress(...INTEGERS) : [])
    .legalFor(atAddress(...WORDS))
    .clampScalar(0, s32, s64);
  rules
    .define(updates("MIN MAX UMIN UMAX"))
    .legalFor(atAddress(...WORDS))
    .clampScalar(0, s32, s64);
}
