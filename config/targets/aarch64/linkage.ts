// How code may refer to a global.
import type { IrGlobal, MachineFunction, Operand, PassContext } from "mirlit/target";

/** The code that makes the reference. */
interface CodeContext {
  readonly fn: MachineFunction;
  readonly settings: Pick<PassContext, "codeModel" | "relocationModel">;
}

/** In the order that MIR prints them. */
const FLAGS = [
  "page",
  "pageoff",
  "g3",
  "g2",
  "g1",
  "g0",
  "coffstub",
  "got",
  "nc",
  "tls",
  "dllimport",
  "prel",
  "tagged",
] as const;

export type SymbolFlag = (typeof FLAGS)[number];

export function flagged(symbol: Operand, ...flags: SymbolFlag[]): Operand {
  const targetFlags = FLAGS.filter((flag) => flags.includes(flag)).map((flag) => `aarch64-${flag}`);
  return { ...symbol, targetFlags: targetFlags.length > 0 ? targetFlags : undefined };
}

function isDefinedElsewhere({ isDeclaration, linkage }: IrGlobal): boolean {
  return isDeclaration || linkage === "available_externally";
}

/** No other definition can take its place at link time. */
function isStrongDefinition(global: IrGlobal): boolean {
  return !isDefinedElsewhere(global) && !/weak|linkonce|common/.test(global.linkage);
}

function isAssumedDsoLocal({ fn, settings }: CodeContext, global: IrGlobal): boolean {
  const { objectFormat, environment } = fn.subtarget.triple;
  if (global.isDsoLocal) return true;
  if (objectFormat === "macho") return settings.relocationModel === "static" || isStrongDefinition(global);
  if (objectFormat !== "coff" || global.dllStorage === "dllimport" || global.linkage === "extern_weak") return false;
  // MinGW's linker imports variables that were not declared as imports.
  return !(["gnu", "cygnus"].includes(environment) && global.kind === "variable" && isDefinedElsewhere(global));
}

export function referenceFlags(context: CodeContext, global: IrGlobal): SymbolFlag[] {
  const { objectFormat, os } = context.fn.subtarget.triple;
  const isLarge = context.settings.codeModel === "large";
  if ((isLarge && objectFormat === "macho") || (global.kind !== "function" && global.isTagged)) return ["got"];
  if (!isAssumedDsoLocal(context, global)) {
    if (global.dllStorage === "dllimport") return ["got", "dllimport"];
    return os === "windows" ? ["got", "coffstub"] : ["got"];
  }
  // An address relative to the code cannot be null.
  if (!isLarge && global.linkage === "extern_weak") return ["got"];
  return context.fn.subtarget.has("tagged-globals") && global.kind !== "function" ? ["nc", "tagged"] : [];
}

/** In bytes. */
export function alignmentOfGlobal({ fn: { dataLayout } }: CodeContext, global: IrGlobal): number {
  if (global.kind === "function") return Math.max(global.align ?? 1, 4);
  if (global.align) return global.align;
  if (global.kind !== "variable" || global.valueType.kind === "unsized") return 1;
  if (!isStrongDefinition(global)) return dataLayout.alignOf(global.valueType);
  return Math.max(
    dataLayout.alignOf(global.valueType, "preferred"),
    dataLayout.allocSizeOf(global.valueType) > 16 ? 16 : 1,
  );
}
