// The addresses of globals, jump tables and pooled constants.
import { type Hook, hook, type Instruction, memoryAccess, type Selection } from "mirlit/target";

type Reach = "absolute" | "relative" | "throughTable";

function reachOf(selection: Selection, { operands: [, symbol] }: Instruction): Reach | undefined {
  const { relocationModel, codeModel } = selection.settings;
  const global = symbol.kind === "global" ? symbol.global : undefined;
  if (global?.threadLocal) return undefined;
  // A tagged address is out of range in every code model, so it is loaded from the GOT.
  if (selection.has("tagged-globals")) return "throughTable";
  if (relocationModel === "pic") return !global || global.isDsoLocal ? "relative" : "throughTable";
  if (codeModel === "small") return "absolute";
  // A weak symbol may be null, and null may be out of PC-relative range.
  if (codeModel === "medium") return global?.linkage === "extern_weak" ? "throughTable" : "relative";
  return undefined;
}

function selectAddress(selection: Selection, address: Instruction): boolean {
  const [result, symbol] = [address.register(0), address.operands[1]];
  const reach = reachOf(selection, address);
  if (reach === "relative") {
    selection.become(address, "PseudoLLA");
  } else if (reach === "absolute") {
    const high = selection.value("LUI", "GPR", [{ ...symbol, targetFlags: ["riscv-hi"] }]);
    selection.emit("ADDI", [result], [high, { ...symbol, targetFlags: ["riscv-lo"] }]);
  } else if (reach === "throughTable") {
    const entry = memoryAccess("load", selection.typeOf(result), selection.bitsOf(result) / 8, {
      base: { kind: "got" },
      isDereferenceable: true,
      isInvariant: true,
    });
    selection.emit("PseudoLGA", [result], [symbol], { memory: [entry] });
  }
  return reach !== undefined;
}

export const SYMBOLS_AFTER: readonly Hook[] = [
  hook("address of a symbol", ["G_GLOBAL_VALUE", "G_JUMP_TABLE", "G_CONSTANT_POOL"], selectAddress),
];
