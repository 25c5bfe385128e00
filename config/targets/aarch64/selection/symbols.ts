// The addresses of globals, blocks, jump tables and stack objects.
import {
  type Hook,
  hook,
  type Instruction,
  implicitDef,
  implicitUse,
  type Operand,
  type Register,
  type Selection,
} from "mirlit/target";
import { flagged, referenceFlags, type SymbolFlag } from "../linkage.ts";

function isAbsolute({ settings }: Selection): boolean {
  return settings.codeModel === "large" && settings.relocationModel !== "pic";
}

/** Builds the address with a MOVZ and three MOVKs. */
function emitAbsolute(selection: Selection, result: Register, symbol: Operand, flags: SymbolFlag[]): true {
  const low = selection.value("MOVZXi", "GPR64", [flagged(symbol, "g0", "nc", ...flags), 0n]);
  const half = selection.value("MOVKXi", "GPR64", [low, flagged(symbol, "g1", "nc"), 16n]);
  const most = selection.value("MOVKXi", "GPR64", [half, flagged(symbol, "g2", "nc"), 32n]);
  selection.emit("MOVKXi", [result], [most, flagged(symbol, "g3"), 48n]);
  return true;
}

function pageAndOffset(symbol: Operand, flags: SymbolFlag[] = []): Operand[] {
  return [flagged(symbol, "page", ...flags), flagged(symbol, "pageoff", "nc", ...flags)];
}

/** Darwin only: calls the function in the first word of the variable's TLV descriptor. */
function emitThreadLocal(selection: Selection, result: Register, symbol: Operand): boolean {
  const { fn } = selection;
  if (fn.subtarget.triple.objectFormat !== "macho") return false;
  fn.frame.info.adjustsStack = true;
  const x0 = fn.physical("X0");
  const descriptor = selection.value("LOADgot", "GPR64common", [flagged(symbol, "tls")]);
  const getter = selection.value("LDRXui", "GPR64common", [descriptor, 0n]);
  selection.emit("COPY", [x0], [descriptor]);
  const plainCall = selection.has("harden-sls-blr") ? "BLRNoIP" : "BLR";
  const preserved: Operand = { kind: "registerMask", name: "csr_darwin_aarch64_tls" };
  const call = selection.insert(fn.attributes.has("ptrauth-calls") ? "BLRAAZ" : plainCall, [], [getter, preserved]);
  call.addOperand(implicitUse(x0));
  call.addOperand(implicitDef(x0));
  return selection.constrain(selection.value("COPY", result, [x0]), "GPR64");
}

function selectGlobal(selection: Selection, instruction: Instruction): boolean {
  const result = instruction.register(0);
  const symbol = instruction.operands[1];
  if (symbol.kind === "global" && symbol.global.threadLocal) return emitThreadLocal(selection, result, symbol);
  const flags: SymbolFlag[] = symbol.kind === "global" ? referenceFlags(selection, symbol.global) : ["got"];
  if (flags.includes("got")) {
    const { subtarget, module } = selection.fn;
    const isSigned = subtarget.triple.objectFormat === "elf" && module.ir.flags.get("ptrauth-elf-got") === "i32 1";
    return selection.become(instruction, isSigned ? "LOADgotAUTH" : "LOADgot", [flagged(symbol, ...flags)]);
  }
  if (isAbsolute(selection)) return emitAbsolute(selection, result, symbol, flags);
  if (selection.settings.codeModel === "tiny") return selection.become(instruction, "ADR", [flagged(symbol, ...flags)]);
  return selection.become(instruction, "MOVaddr", pageAndOffset(symbol, flags));
}

function selectBlockAddress(selection: Selection, instruction: Instruction): boolean {
  const symbol = instruction.operand(1, "blockAddress");
  if (isAbsolute(selection)) return emitAbsolute(selection, instruction.register(0), symbol, []);
  return selection.become(instruction, "MOVaddrBA", pageAndOffset({ ...symbol, offset: 0n }));
}

/** Merges ADRP and G_ADD_LOW into MOVaddr, so that later passes keep them together. */
function selectLowBits(selection: Selection, sum: Instruction): boolean {
  const page = selection.def(sum.register(1), "ADRP");
  if (page) return selection.become(sum, "MOVaddr", [page.operands[1], sum.operands[2]]);
  return selection.become(sum, "ADDXri", [sum.operands[1], sum.operands[2], 0n]);
}

export const SYMBOLS_AFTER: readonly Hook[] = [
  hook("global", "G_GLOBAL_VALUE", selectGlobal),
  hook("block address", "G_BLOCK_ADDR", selectBlockAddress),
  hook("low bits of an address", "G_ADD_LOW", selectLowBits),
  hook("jump table", "G_JUMP_TABLE", (selection, table) =>
    selection.become(table, "MOVaddrJT", pageAndOffset(table.operands[1])),
  ),
  hook(
    "stack object",
    "G_FRAME_INDEX",
    (selection, object) =>
      selection.bitsOf(object.register(0)) === 64 && selection.become(object, "ADDXri", [object.operands[1], 0n, 0n]),
  ),
];
