// What the conventions of several targets have in common.
import type { MachineFunction, TargetConventions, Triple } from "mirlit/target";

export const CALL_FRAME: TargetConventions["callFrame"] = { setup: ["ADJCALLSTACKDOWN"], destroy: ["ADJCALLSTACKUP"] };

/** The `m:` entry of a data layout. */
export function mangling({ objectFormat }: Triple): string {
  return objectFormat === "macho" ? "m:o" : objectFormat === "coff" ? "m:w" : "m:e";
}

export function pointerBits(fn: MachineFunction): number {
  return fn.dataLayout.pointerType(0).bits;
}

export function prefixed(prefix: string, names: string): string[] {
  return names.split(" ").map((name) => prefix + name);
}

/** `numbered("X", 16, 18)` is X16, X17 and X18. */
export function numbered(prefix: string, first: number, last: number): string[] {
  return Array.from({ length: last - first + 1 }, (_, offset) => `${prefix}${first + offset}`);
}

/** The registers that features such as `+reserve-x18` set aside. */
export function reservedByFeatures({ subtarget }: MachineFunction): string[] {
  return [...subtarget.features].flatMap((name) => /^reserve-([a-z]\d+)$/.exec(name)?.[1].toUpperCase() ?? []);
}

export function keepsFramePointer({ attributes, frame, properties }: MachineFunction): boolean {
  const { isFrameAddressTaken, hasStackMap, hasPatchPoint, hasOpaqueSPAdjustment, maxAlignment } = frame.info;
  return (
    (attributes.get("frame-pointer") ?? "none") !== "none" ||
    isFrameAddressTaken ||
    hasStackMap ||
    hasPatchPoint ||
    hasOpaqueSPAdjustment ||
    maxAlignment > frame.stackAlign ||
    attributes.has("stackrealign") ||
    properties.has("hasEHFunclets") ||
    frame.objects.some((object) => object.type === "variable-sized")
  );
}

/** Neither the stack pointer nor the frame pointer is at a known distance from the locals. */
export function needsBasePointer({ frame }: MachineFunction): boolean {
  return frame.info.maxAlignment > frame.stackAlign && frame.objects.some((object) => object.type === "variable-sized");
}

/** Records the largest frame that a call sets up. */
export function measureCallFrames({ frame, blocks, module }: MachineFunction): void {
  frame.info.maxCallFrameSize = 0;
  for (const block of blocks) {
    for (let instruction = block.first; instruction; instruction = instruction.next) {
      const size = instruction.opcode.startsWith("ADJCALLSTACK") ? instruction.operands.at(0) : undefined;
      if (size?.kind !== "immediate") continue;
      frame.info.maxCallFrameSize = Math.max(frame.info.maxCallFrameSize, Number(size.value));
      frame.info.adjustsStack ||= module.dialect.has("measuringAdjustsStack");
    }
  }
}
