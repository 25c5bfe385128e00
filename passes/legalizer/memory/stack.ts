// The stack pointer, named registers, variadic arguments and stack temporaries.
import { InputError } from "../../../support/diagnostics.ts";
import { registersOf } from "../../mir/analysis/definitions.ts";
import type { Instruction } from "../../mir/instruction.ts";
import { powerOfTwoCeiling } from "../../mir/ir/data-layout.ts";
import { type MemoryOperand, memoryAccess } from "../../mir/memory.ts";
import type { Register } from "../../mir/registers.ts";
import { scalar, sizeInBytes, type Type } from "../../target/types.ts";
import { type Family, family, replacing } from "../family.ts";
import type { Legalization, LegalizeResult, Rewrite } from "../hooks.ts";
import { irTypeOf } from "./accesses.ts";

export interface StackTemporary {
  readonly address: Register;
  /** An access to its start. */
  readonly access: (direction: "load" | "store", type: Type) => MemoryOperand;
}

/** A new stack object that holds `type`. By default it is aligned to its size, rounded up to a power of two. */
export function stackTemporary(
  { fn, build }: Legalization,
  type: Type,
  align: number = powerOfTwoCeiling(sizeInBytes(type)),
): StackTemporary {
  const index = fn.frame.createObject(sizeInBytes(type), align);
  const addressSpace = fn.dataLayout.allocaAddressSpace;
  return {
    address: build.value("G_FRAME_INDEX", fn.dataLayout.pointerType(addressSpace), [{ kind: "frameIndex", index }]),
    access: (direction, accessed) =>
      memoryAccess(direction, accessed, align, { base: { kind: "frameIndex", index }, addressSpace }),
  };
}

/** G_BITCAST, as a store and a load. */
export const castThroughStack: Rewrite = (cx, instruction) => {
  const [result, source] = registersOf(instruction);
  const { address, access } = stackTemporary(cx, cx.typeOf(source));
  cx.build.store(source, address, access("store", cx.typeOf(source)));
  cx.build.load(result, address, access("load", cx.typeOf(result)));
  return "replaced";
};

function withStackPointer(
  handle: (cx: Legalization, instruction: Instruction, stackPointer: Register) => void,
): Rewrite {
  return (cx, instruction): LegalizeResult => {
    if (cx.target.stackPointer === undefined) return "unable";
    handle(cx, instruction, cx.fn.physical(cx.target.stackPointer));
    return "replaced";
  };
}

/** Where the stack pointer must go for a G_DYN_STACKALLOC, on a stack that grows down. */
export function allocatedAddress(
  { build, typeOf }: Legalization,
  allocation: Instruction,
  stackPointer: Register,
): Register {
  const [result, size] = registersOf(allocation);
  const align = allocation.operand(2, "immediate").value;
  const integer = scalar(typeOf(result).bits);
  const lowered = build.sub(integer, build.cast(integer, build.copy(typeOf(result), stackPointer)), size);
  const aligned = align > 1n ? build.and(integer, lowered, build.constant(integer, -align)) : lowered;
  return build.cast(typeOf(result), aligned);
}

const lowerAllocation = withStackPointer((cx, instruction, stackPointer) => {
  const address = allocatedAddress(cx, instruction, stackPointer);
  cx.build.copy(stackPointer, address);
  cx.build.copy(instruction.register(0), address);
});

const lowerNamedRegister = replacing(({ fn, build, target }, [value], { instruction }) => {
  const reads = instruction.opcode === "G_READ_REGISTER";
  const name = /"([^"]*)"/.exec(instruction.operand(reads ? 1 : 0, "metadata").node.content)?.[1] ?? "";
  const register = target.namedRegister?.(name, fn);
  if (register === undefined)
    throw new InputError(`invalid register "${name}" for llvm.${reads ? "read" : "write"}_register`, fn.range);
  if (reads) build.copy(value, register);
  else build.copy(register, value);
});

/** For a `va_list` that is one pointer, to the next argument. */
const lowerVariadicArgument: Rewrite = ({ fn: { dataLayout }, build, typeOf, target, machine }, instruction) => {
  const [result, list] = registersOf(instruction);
  const [type, pointer] = [typeOf(result), typeOf(list)];
  const access = (direction: "load" | "store", of: Type): MemoryOperand =>
    memoryAccess(direction, of, dataLayout.alignOf(irTypeOf(of)));
  const align = Number(instruction.operand(2, "immediate").value);
  const next = build.load(pointer, list, access("load", pointer));
  const address = align > (target.stackArgumentAlignment?.(machine) ?? 1) ? build.alignAddress(next, align) : next;
  const size = build.constant(scalar(pointer.bits), dataLayout.allocSizeOf(irTypeOf(type)));
  build.store(build.ptrAdd(pointer, address, size), list, access("store", pointer));
  build.load(result, address, access("load", type));
  return "replaced";
};

export const STACK: Family = family({
  lower: {
    G_DYN_STACKALLOC: lowerAllocation,
    G_STACKSAVE: withStackPointer(({ build }, save, stackPointer) => build.copy(save.register(0), stackPointer)),
    G_STACKRESTORE: withStackPointer(({ build }, restore, stackPointer) =>
      build.copy(stackPointer, restore.register(0)),
    ),
    "G_READ_REGISTER G_WRITE_REGISTER": lowerNamedRegister,
    G_VAARG: lowerVariadicArgument,
  },
});
