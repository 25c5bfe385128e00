// Vectors of pointers, variadic arguments, the stack and prefetches.
import {
  allocatedAddress,
  type Builder,
  convertSource,
  type Instruction,
  immediate,
  memoryAccess,
  type Register,
  type Rewrite,
  registersOf,
  s64,
  scalar,
  withElement,
} from "mirlit/target";
import { p0 } from "../types.ts";

/** No pattern loads or stores a vector of pointers. */
export const accessAsIntegers: Rewrite = ({ build, typeOf }, instruction) => {
  const [value, address] = registersOf(instruction);
  const type = withElement(typeOf(value), s64);
  const access = { ...instruction.memory[0], type };
  if (instruction.opcode === "G_LOAD") build.bitcast(value, build.load(type, address, access));
  else build.store(build.bitcast(type, value), address, access);
  return "replaced";
};

export const widenFillByte: Rewrite = (cx, fill) => {
  convertSource(cx, fill, 1, s64, "G_ANYEXT");
  return "kept";
};

/** The bytes of stack that each variadic argument takes. */
const SLOT = 8;

export const nextArgument: Rewrite = ({ build, typeOf }, instruction) => {
  const [result, list] = registersOf(instruction);
  const align = Math.max(Number(instruction.operand(2, "immediate").value), SLOT);
  const next = build.load(p0, list, memoryAccess("load", p0, SLOT));
  const address = align > SLOT ? build.alignAddress(next, align) : next;
  build.load(result, address, memoryAccess("load", typeOf(result), align));
  build.store(build.ptrAdd(p0, address, build.constant(s64, SLOT)), list, memoryAccess("store", p0, SLOT));
  return "replaced";
};

export const copyArgumentList: Rewrite = ({ fn, build }, call) => {
  const { isDarwin, os, architecture, environment } = fn.subtarget.triple;
  const pointerSize = architecture.endsWith("_32") || environment === "gnu_ilp32" ? 4 : 8;
  // The standard list is three pointers and two 32-bit offsets.
  const list = scalar(8 * (isDarwin || os === "windows" ? pointerSize : 3 * pointerSize + 8));
  const [to, from] = registersOf(call);
  const contents = build.load(list, from, memoryAccess("load", list, pointerSize));
  build.store(contents, to, memoryAccess("store", list, pointerSize));
  return "replaced";
};

export const allocateOnStack: Rewrite = (cx, allocation) => {
  const { fn, build } = cx;
  if (fn.attributes.get("probe-stack") !== "inline-asm") return cx.lower(allocation);
  const address = allocatedAddress(cx, allocation, fn.physical("SP"));
  const probe = build.emit("PROBED_STACKALLOC_DYN", [], [address]);
  fn.registers.setClass(address, fn.description.registerClass("GPR64common"));
  build.before(probe).copy(allocation.register(0), address);
  return "replaced";
};

function immediatesOf({ operands }: Instruction): number[] {
  return operands.flatMap((operand) => (operand.kind === "immediate" ? [Number(operand.value)] : []));
}

/** The fields of PRFM's operation. Level 0 is the nearest cache. */
function emitPrefetch(
  build: Builder,
  address: Register,
  [writes, level, streams, isData]: readonly number[],
): "replaced" {
  const operation = (writes << 4) | (isData ? 0 : 8) | (level << 1) | streams;
  build.emit("G_AARCH64_PREFETCH", [], [immediate(operation), address]);
  return "replaced";
}

/** Locality runs from 0, for data used once, to 3, for the nearest cache. */
export const prefetch: Rewrite = ({ build }, instruction) => {
  const [writes, locality, isData] = immediatesOf(instruction);
  const [level, streams] = locality === 0 ? [0, 1] : [3 - locality, 0];
  return emitPrefetch(build, instruction.register(0), [writes, level, streams, isData]);
};

export const prefetchByFields: Rewrite = ({ build }, call) => emitPrefetch(build, call.register(1), immediatesOf(call));
