import type { Block } from "./block.ts";
import type { IrLocal, Metadata } from "./ir/module.ts";
import { commonAlignment } from "./memory.ts";
import type { Register } from "./registers.ts";

export interface DebugVariable {
  readonly variable?: Metadata;
  readonly expression?: Metadata;
  readonly location?: Metadata;
}

export interface StackObject {
  type: "default" | "spill-slot" | "variable-sized";
  /** In bytes, as are `align` and `offset`. */
  size: number;
  align: number;
  offset: number;
  /** `default`, `scalable-vector`, `sgpr-spill` and so on. */
  stackId: string;
  alloca?: IrLocal;
  isImmutable?: boolean;
  isAliased?: boolean;
  calleeSaved?: { readonly register: Register; readonly restored: boolean };
  localOffset?: number;
  debugInfo?: DebugVariable;
}

export interface SavePoint {
  readonly block: Block;
  readonly registers: readonly Register[];
}

/** The keys of `frameInfo` that hold a flag or a number, with their defaults. */
export const FRAME_DEFAULTS = {
  isFrameAddressTaken: false,
  isReturnAddressTaken: false,
  hasStackMap: false,
  hasPatchPoint: false,
  stackSize: 0,
  offsetAdjustment: 0,
  maxAlignment: 1,
  adjustsStack: false,
  hasCalls: false,
  maxCallFrameSize: 0xffffffff,
  cvBytesOfCalleeSavedRegisters: 0,
  hasOpaqueSPAdjustment: false,
  hasVAStart: false,
  hasMustTailInVarArgFunc: false,
  hasTailCall: false,
  isCalleeSavedInfoValid: false,
  localFrameSize: 0,
};

export class Frame {
  readonly info = { ...FRAME_DEFAULTS };
  /** Frame index N is `objects[N]`. */
  readonly objects: StackObject[] = [];
  /** Frame index -1 is `fixedObjects[0]`. */
  readonly fixedObjects: StackObject[] = [];
  readonly entryValues: { readonly register: Register; readonly debugInfo: DebugVariable }[] = [];
  /** The alignment of the stack pointer, in bytes. */
  readonly stackAlign: number;
  stackProtector: number | undefined;
  functionContext: number | undefined;
  /** Where callee-saved registers are saved and restored, if not on entry and exit. */
  readonly savePoint: SavePoint[] = [];
  readonly restorePoint: SavePoint[] = [];

  constructor(stackAlign: number) {
    this.stackAlign = stackAlign;
  }

  object(index: number): StackObject {
    return index < 0 ? this.fixedObjects[-index - 1] : this.objects[index];
  }

  /** Returns its frame index. */
  createObject(size: number, align: number, details?: Partial<StackObject>): number {
    const object: StackObject = { type: "default", size, align, offset: 0, stackId: "default", ...details };
    this.alignFor(object);
    return this.objects.push(object) - 1;
  }

  /** Raises `maxAlignment`, if the object lies on the real stack. */
  alignFor({ stackId, align }: Pick<StackObject, "stackId" | "align">): void {
    if (stackId !== "default" && !stackId.startsWith("scalable-")) return;
    this.info.maxAlignment = Math.max(this.info.maxAlignment, align);
  }

  /** An object at a known offset from the incoming stack pointer. Returns its frame index. */
  createFixedObject(size: number, offset: number, details?: Partial<StackObject>): number {
    const align = commonAlignment(this.stackAlign, offset);
    return -this.fixedObjects.push({ type: "default", size, align, offset, stackId: "default", ...details });
  }
}
