// Rules of generic opcodes that make addresses or go through them.

import { byOpcode } from "../../target/opcode-names.ts";
import type { MemoryOperand } from "../memory.ts";
import { type InstructionChecker, isPointer, isScalar, isVector, type MaybeType, type OpcodeRules } from "./checker.ts";

const bytesOf = (type: MaybeType): number => Math.ceil(type.bits / 8);
const onlyStores = (access: MemoryOperand): boolean => access.isStore && !access.isLoad;
const onlyLoads = (access: MemoryOperand): boolean => access.isLoad && !access.isStore;

/** True unless the access is larger than the value whatever vscale is. */
function fits({ type }: MemoryOperand, value: MaybeType): boolean {
  return !type || bytesOf(type) <= bytesOf(value) || (value.scalable && !type.scalable);
}

function loadOrStore(it: InstructionChecker, checkSize: (access: MemoryOperand, value: MaybeType) => void): void {
  const { memory } = it.instruction;
  it.check(isPointer(it.type(1)), "Generic memory instruction must access a pointer");
  if (!it.check(memory.length === 1, "Generic instruction accessing memory must have one mem operand")) return;
  checkSize(memory[0], it.type(0));
  const { ordering } = memory[0];
  if (!ordering) return;
  const [verb, forbidden] = it.instruction.descriptor.flags.mayStore ? ["store", "acquire"] : ["load", "release"];
  it.check(ordering !== forbidden && ordering !== "acq_rel", `atomic ${verb} cannot use ${forbidden} ordering`);
}

function narrowAccess(it: InstructionChecker, name: string): void {
  loadOrStore(it, ({ type }, value) => {
    const mayBeNarrower = !type || type.bits < value.bits || (value.scalable && !type.scalable);
    it.check(mayBeNarrower, `Generic ${name} must have a narrower memory type`);
  });
}

function suitsRange({ range, type }: MemoryOperand, value: MaybeType): boolean {
  if (!range) return true;
  if (!type || type.element.untyped.name !== `s${/^\s*i(\d+)/.exec(range.content)?.[1]}`) return false;
  return isScalar(value) === isScalar(type) && (!isVector(value) || value.count === type.count);
}

function isBelow(it: InstructionChecker, index: number, limit: number): boolean {
  return it.immediate(index) >= 0 && it.immediate(index) < limit;
}

function copyMemory(it: InstructionChecker): void {
  const { memory } = it.instruction;
  if (!it.check(memory.length === 2, "memcpy/memmove must have 2 memory operands")) return;
  const [store, load] = memory;
  if (!it.check(onlyStores(store) && onlyLoads(load), "wrong memory operand types")) return;
  const [stored, loaded] = memory.map(({ type }) => type && bytesOf(type));
  it.check(stored === loaded, "inconsistent memory operand sizes");
  if (!it.check(isPointer(it.type(0)) && isPointer(it.type(1)), "memory instruction operand must be a pointer")) return;
  it.check(it.type(0).addressSpace === store.addressSpace, "inconsistent store address space");
  it.check(it.type(1).addressSpace === load.addressSpace, "inconsistent load address space");
  if (it.opcode === "G_MEMCPY_INLINE") return;
  it.check(isBelow(it, 3, 2), "'tail' flag (operand 3) must be an immediate 0 or 1");
}

function fillMemory(it: InstructionChecker, name: string): void {
  const { memory } = it.instruction;
  const isWellFormed =
    it.check(memory.length === 1, `${name} must have 1 memory operand`) &&
    it.check(onlyStores(memory[0]), `${name} memory operand must be a store`) &&
    it.check(isPointer(it.type(0)), `${name} operand must be a pointer`);
  if (!isWellFormed) return;
  it.check(it.type(0).addressSpace === memory[0].addressSpace, `inconsistent ${name} address space`);
  if (it.opcode === "G_MEMSET_INLINE") return;
  it.check(isBelow(it, it.operandCount - 1, 2), "'tail' flag (last operand) must be an immediate 0 or 1");
}

export const MEMORY_RULES: OpcodeRules = byOpcode({
  G_LOAD: (it) =>
    loadOrStore(it, (access, value) => {
      it.check(fits(access, value), "load memory size cannot exceed result size");
      if (it.verifies("verifiesRanges"))
        it.check(suitsRange(access, value), "range is incompatible with the result type");
    }),
  "G_SEXTLOAD G_ZEXTLOAD G_FPEXTLOAD": (it) => narrowAccess(it, "extload"),
  G_FPTRUNCSTORE: (it) => narrowAccess(it, "truncstore"),
  G_STORE: (it) =>
    loadOrStore(it, (access, value) => it.check(fits(access, value), "store memory size cannot exceed value size")),
  "G_MEMCPY G_MEMCPY_INLINE G_MEMMOVE": copyMemory,
  G_MEMSET: (it) => fillMemory(it, "memset"),
  G_MEMSET_INLINE: (it) => fillMemory(it, "memset_inline"),
  G_BZERO: (it) => fillMemory(it, "bzero"),
  G_PREFETCH: (it) =>
    it.checkOperand(0, isPointer(it.type(0)), "addr operand must be a pointer") &&
    it.checkOperand(1, isBelow(it, 1, 2), "rw operand must be an immediate 0-1") &&
    it.checkOperand(2, isBelow(it, 2, 4), "locality operand must be an immediate 0-3") &&
    it.checkOperand(3, isBelow(it, 3, 2), "cache type operand must be an immediate 0-1"),

  G_PTR_ADD(it) {
    if (!it.isTyped(3)) return;
    const base = it.type(1).element;
    const offset = it.type(2).element;
    it.check(isPointer(base), "gep first operand must be a pointer");
    it.check(!isPointer(offset), "gep offset operand must not be a pointer");
    if (!it.verifies("verifiesIndexWidths")) return;
    const hasIndexSize = !isPointer(base) || offset.bits === it.fn.dataLayout.indexBits(base.addressSpace);
    it.check(hasIndexSize, "gep offset operand must match index size for address space");
  },
  G_PTRMASK(it) {
    if (!it.isTyped(3)) return;
    it.check(isPointer(it.type(0).element), "ptrmask result type must be a pointer");
    it.check(isScalar(it.type(2).element), "ptrmask mask type must be an integer");
    it.checkSameLanes(it.type(0), it.type(2));
  },
  G_DYN_STACKALLOC: (it) =>
    it.check(isPointer(it.type(0)), "dst operand 0 must be a pointer type") &&
    it.check(isScalar(it.type(1)), "src operand 1 must be a scalar reg type") &&
    it.check(it.has(2, "immediate"), "src operand 2 must be an immediate type"),
  G_CONSTANT_POOL(it) {
    it.check(it.has(1, "constantPool"), "Src operand 1 must be a constant pool index");
    it.check(isPointer(it.type(0)), "Dst operand 0 must be a pointer");
  },
  G_PTRAUTH_GLOBAL_VALUE: (it) => it.checkOperand(1, isPointer(it.type(1)), "addr operand must be a pointer"),
  G_JUMP_TABLE(it) {
    it.check(it.has(1, "jumpTable"), "G_JUMP_TABLE source operand must be a jump table index");
    it.check(isPointer(it.type(0)), "G_JUMP_TABLE dest operand must have a pointer type");
  },
  G_BRJT(it) {
    it.check(isPointer(it.type(0)), "G_BRJT src operand 0 must be a pointer type");
    it.check(it.has(1, "jumpTable"), "G_BRJT src operand 1 must be a jump table index");
    it.check(it.has(2, "register") && !isPointer(it.type(2)), "G_BRJT src operand 2 must be a scalar reg type");
  },
});
