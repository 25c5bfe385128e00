// Loads, stores and fences that no pattern selects.

import {
  type EmitInput,
  type Hook,
  hook,
  type Instruction,
  type Register,
  type Selection,
  s32,
  s64,
  scalar,
  sourcesOf,
} from "mirlit/target";
import { scaledOffset } from "./addressing.ts";
import { selectCopy } from "./copies.ts";
import { operandsOf } from "./operands.ts";
import { classOfSize, FPR_LETTERS, lowPart, widen, widthOf, zeroRegister } from "./registers.ts";

/** The opcode suffix for each access size, as in LDRBB and STRX. */
const GPR_LETTERS: Readonly<Record<number, string | undefined>> = { 8: "BB", 16: "HH", 32: "W", 64: "X" };

/** Operands of G_FENCE. */
const ACQUIRE = 4n;
const SINGLE_THREAD = 0n;

/** Operands of DMB. */
const INNER_SHAREABLE = 11n;
const INNER_SHAREABLE_LOADS = 9n;

function accessBits({ memory }: Instruction): number {
  return memory.at(0)?.type?.bits ?? 0;
}

function lettersOf(selection: Selection, value: Register, bits: number): string | undefined {
  return (selection.bankOf(value) === "GPR" ? GPR_LETTERS : FPR_LETTERS)[bits];
}

function lowerStoredValue(selection: Selection, store: Instruction): boolean {
  // Either bank can be stored, so a copy from one to the other is not needed.
  const copied = store.register(0);
  const source = selection.source(copied);
  if (selection.bitsOf(source) === selection.bitsOf(copied) && selection.bankOf(source) !== selection.bankOf(copied)) {
    store.setRegister(0, source);
  }
  if (selection.typeOf(store.register(0))?.kind === "pointer") {
    store.setRegister(0, selection.value("COPY", s64, [store.register(0)]));
    selection.constrain(store.register(0), "GPR64");
  }
  return false;
}

function lowerLoadedPointer(selection: Selection, load: Instruction): boolean {
  if (selection.typeOf(load.register(0))?.kind === "pointer") selection.fn.registers.setType(load.register(0), s64);
  return false;
}

function isOrdered({ memory }: Instruction): boolean {
  return !["unordered", "monotonic"].includes(memory.at(0)?.ordering ?? "unordered");
}

function hasPlainAddress(selection: Selection, access: Instruction): boolean {
  return selection.typeOf(access.register(1))?.name === "p0";
}

function selectOrdered(selection: Selection, access: Instruction): boolean {
  const bits = accessBits(access);
  const letter = GPR_LETTERS[bits]?.[0];
  if (!letter || !isOrdered(access) || !hasPlainAddress(selection, access)) return false;
  if (access.opcode === "G_LOAD") {
    const mayPassStores = selection.has("rcpc") && access.memory[0].ordering !== "seq_cst";
    return selection.become(access, (mayPassStores ? "LDAPR" : "LDAR") + letter);
  }
  const value = access.register(0);
  if (bits < 64 && selection.bitsOf(value) === 64)
    access.setRegister(0, selection.value("COPY", "GPR32", [selection.part(value, "sub_32")]));
  return selection.become(access, `STLR${letter}`);
}

/** The opcode suffix and address operands of the unsigned-offset (`ui`) form. */
function scaledForm(selection: Selection, access: Instruction): { ending: string; address: EmitInput[] } | undefined {
  const bits = accessBits(access);
  const letters = lettersOf(selection, access.register(0), bits);
  if (!letters || isOrdered(access) || !hasPlainAddress(selection, access)) return undefined;
  const match = scaledOffset(selection, access, access.register(1), bits / 8);
  return { ending: `${letters}ui`, address: match ? operandsOf(match) : [access.register(1), 0n] };
}

/** The value to store, or for a truncating store the sub-register that holds its low bits. */
function truncatedValue(selection: Selection, value: Register, bits: number): Register {
  const bank = selection.bankOf(value);
  if (selection.bitsOf(value) <= Math.max(bits, bank === "GPR" ? 32 : 0)) return value;
  return selection.value("COPY", classOfSize(bank, bits)!, [selection.part(value, lowPart(bank, bits))]);
}

function selectStore(selection: Selection, store: Instruction): boolean {
  const form = scaledForm(selection, store);
  if (!form) return false;
  const [whole, bits] = [store.register(0), accessBits(store)];
  const isZero = selection.bankOf(whole) === "GPR" && selection.constant(whole) === 0n;
  const value = isZero ? zeroRegister(selection, bits === 64 ? "X" : "W") : truncatedValue(selection, whole, bits);
  selection.emit(`STR${form.ending}`, [], [value, ...form.address], { flags: store.flags, memory: store.memory });
  return true;
}

function selectLoad(selection: Selection, load: Instruction): boolean {
  const form = scaledForm(selection, load);
  const result = load.register(0);
  const [bits, bank] = [accessBits(load), selection.bankOf(result)];
  const fillsRegister = selection.bitsOf(result) <= Math.max(bits, bank === "GPR" ? 32 : 0);
  if (!form || (load.opcode === "G_ZEXTLOAD" && (fillsRegister || bank !== "GPR"))) return false;
  const narrow = fillsRegister ? result : classOfSize(bank, bits)!;
  const loaded = selection.value(`LDR${form.ending}`, narrow, form.address, { flags: load.flags, memory: load.memory });
  if (fillsRegister) return true;
  widen(selection, result, loaded, lowPart(bank, bits));
  return selection.constrain(result, classOfSize(bank, selection.bitsOf(result), true));
}

/** Indexed loads and stores both have the offset as operand 3 and the pre-index flag as operand 4. */
function indexing(selection: Selection, access: Instruction): { ending: string; offset: bigint } | undefined {
  const offset = selection.exactConstant(access.register(3));
  return offset === undefined
    ? undefined
    : { ending: access.operand(4, "immediate").value === 1n ? "pre" : "post", offset };
}

function selectIndexedStore(selection: Selection, store: Instruction): boolean {
  const [updated, whole, base] = [0, 1, 2].map((index) => store.register(index));
  const letters = lettersOf(selection, whole, accessBits(store));
  const form = indexing(selection, store);
  if (!form || !letters) return false;
  const value = truncatedValue(selection, whole, accessBits(store));
  selection.emit(`STR${letters}${form.ending}`, [updated], [value, base, form.offset], { memory: store.memory });
  return true;
}

function selectIndexedLoad(selection: Selection, load: Instruction): boolean {
  const [result, updated, base] = [0, 1, 2].map((index) => load.register(index));
  const [bits, bank] = [accessBits(load), selection.bankOf(result)];
  const letters = lettersOf(selection, result, bits);
  const form = indexing(selection, load);
  const isSigned = load.opcode === "G_INDEXED_SEXTLOAD";
  if (!form || !letters || (isSigned && bank !== "GPR")) return false;
  const isExtending = bits < selection.bitsOf(result);
  if (isExtending && selection.typeOf(result)?.kind === "vector") return false;

  const width = widthOf(selection, result);
  const name = !isSigned ? `LDR${letters}` : bits === 32 ? "LDRSW" : `LDRS${letters[0]}${width}`;
  const loadedType = isSigned ? selection.typeOf(result)! : bank === "GPR" ? s32 : scalar(bits);
  const results = [updated, isExtending ? loadedType : result];
  const loaded = selection.emit(name + form.ending, results, [base, form.offset], { memory: load.memory }).register(1);
  if (!isExtending) return true;
  if (loadedType.bits >= selection.bitsOf(result))
    return selectCopy(selection, selection.insert("COPY", [result], [loaded]));
  return selection.constrain(widen(selection, result, loaded, lowPart(bank, bits)), selection.classFor(result));
}

/** The MOPS pseudo-instructions overwrite their inputs, so each input is copied first. */
function selectBlockOperation(selection: Selection, operation: Instruction): boolean {
  const isFill = operation.opcode === "G_MEMSET";
  const classes = ["GPR64common", isFill ? "GPR64" : "GPR64common", "GPR64"];
  const [to, from, size] = sourcesOf(operation).map((source, index) => {
    const copy = selection.fn.registers.clone(source);
    selection.constrain(copy, classes[index]);
    return selection.value("COPY", copy, [source]);
  });
  if (isFill) selection.insert("MOPSMemorySetPseudo", ["GPR64common", "GPR64"], [to, size, from]);
  else
    selection.insert(`MOPSMemory${operation.opcode === "G_MEMMOVE" ? "Move" : "Copy"}Pseudo`, classes, [
      to,
      from,
      size,
    ]);
  return true;
}

function selectFence(selection: Selection, fence: Instruction): boolean {
  if (fence.operand(1, "immediate").value === SINGLE_THREAD) return selection.become(fence, "MEMBARRIER", []);
  return selection.become(fence, "DMB", [
    fence.operand(0, "immediate").value === ACQUIRE ? INNER_SHAREABLE_LOADS : INNER_SHAREABLE,
  ]);
}

export const MEMORY_BEFORE: readonly Hook[] = [
  hook("stored value", "G_STORE", lowerStoredValue),
  hook("loaded pointer as an integer", "G_LOAD", lowerLoadedPointer),
  hook("fence", "G_FENCE", selectFence),
];

export const MEMORY_AFTER: readonly Hook[] = [
  hook("ordered access", ["G_LOAD", "G_STORE"], selectOrdered),
  hook("load", ["G_LOAD", "G_ZEXTLOAD"], selectLoad),
  hook("store", "G_STORE", selectStore),
  hook("indexed load", ["G_INDEXED_LOAD", "G_INDEXED_ZEXTLOAD", "G_INDEXED_SEXTLOAD"], selectIndexedLoad),
  hook("indexed store", "G_INDEXED_STORE", selectIndexedStore),
  hook("block operation", ["G_MEMCPY", "G_MEMCPY_INLINE", "G_MEMMOVE", "G_MEMSET"], selectBlockOperation),
];
