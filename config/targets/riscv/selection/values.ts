// Copies, casts and pointer arithmetic.
import { type Hook, hook, type Instruction, type Opcode, type Selection, scalar, selectAs } from "mirlit/target";
import { xlen } from "./registers.ts";

/** Rewrites a pointer operation as the integer `opcode`, which the patterns then select. */
function onIntegers(opcode: Opcode): Hook["select"] {
  return (selection, instruction) => {
    const { registers } = selection.fn;
    const type = scalar(xlen(selection));
    const address = registers.create({ type, registerClass: selection.registerClass("GPR") });
    selection.insert("COPY", [address], [instruction.register(1)]);
    instruction.setRegister(1, address);
    instruction.setOpcode(opcode);
    registers.setType(instruction.register(0), type);
    return false;
  };
}

/** Zfa moves each half of a double by itself. Without it, a rule goes through the stack. */
function splitDouble(selection: Selection, split: Instruction): boolean {
  const registers = split.operands.map((_, index) => split.register(index));
  const banks = registers.map((register) => selection.bankOf(register));
  if (!selection.has("zfa") || banks.join() !== "GPRB,GPRB,FPRB") return false;
  const [low, high, whole] = registers;
  selection.emit("FMV_X_W_FPR64", [low], [whole]);
  selection.emit("FMVH_X_D", [high], [whole]);
  return true;
}

export const VALUES_BEFORE: readonly Hook[] = [
  hook("pointer sum", "G_PTR_ADD", onIntegers("G_ADD")),
  hook("pointer mask", "G_PTRMASK", onIntegers("G_AND")),
];

export const VALUES_AFTER: readonly Hook[] = [
  hook("cast", ["G_ANYEXT", "G_TRUNC", "G_PTRTOINT", "G_INTTOPTR", "G_FREEZE"], selectAs("COPY")),
  hook("halves of a double", "G_UNMERGE_VALUES", splitDouble),
  // As in LLVM, a register used only by debug values keeps its bank and gets no class.
  hook("debug value", ["DBG_VALUE", "DBG_VALUE_LIST"], () => true),
];
