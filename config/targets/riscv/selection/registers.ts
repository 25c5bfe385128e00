import type { Register, Selection, Type } from "mirlit/target";

const FLOAT_CLASSES: Readonly<Record<number, string>> = { 16: "FPR16", 32: "FPR32", 64: "FPR64" };
const VECTOR_GROUPS: Readonly<Record<number, string>> = { 128: "VRM2", 256: "VRM4", 512: "VRM8" };

/** The width of a general register. */
export function xlen(selection: Selection): number {
  return selection.has("64bit") ? 64 : 32;
}

export function zero({ fn }: Selection): Register {
  return fn.physical("X0");
}

export function classFor(selection: Selection, { bits }: Type, bank: string): string | undefined {
  if (bank === "GPRB") return bits <= xlen(selection) ? "GPR" : undefined;
  if (bank === "FPRB") return FLOAT_CLASSES[bits];
  return bits <= 64 ? "VR" : VECTOR_GROUPS[bits];
}
