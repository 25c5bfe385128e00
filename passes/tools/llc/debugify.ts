// `-debugify-and-strip-all-safe`. A pass sees a DBG_VALUE after each instruction, which can change what it makes:
// selecting one gives its register a class.
import { UnsupportedError } from "../../../support/diagnostics.ts";
import { Flag } from "../../mir/flags.ts";
import type { MachineFunction } from "../../mir/function.ts";
import type { Instruction } from "../../mir/instruction.ts";
import type { MachineModule } from "../../mir/module.ts";
import { immediate, type Operand, use } from "../../mir/operands.ts";
import { NO_REGISTER } from "../../mir/registers.ts";

/** As in LLVM, a module that has debug information is left alone. */
export function canDebugify({ ir }: MachineModule): boolean {
  if (ir.namedMetadata.has("llvm.debugify"))
    throw new UnsupportedError("the built-in llc cannot strip the debug information of a module that is debugified");
  return !ir.namedMetadata.has("llvm.dbg.cu");
}

export function debugify(fn: MachineFunction): void {
  // LLVM does not debugify a function that the linker may replace.
  if (/^(weak|linkonce)/.test(fn.ir.linkage)) return;
  const variable: Operand = { kind: "metadata", node: fn.metadata.inline("DILocalVariable", 'name: "1"') };
  const expression: Operand = { kind: "metadata", node: fn.metadata.inline("DIExpression", "") };
  let constants = 0;
  for (const block of fn.blocks) {
    const afterPhis = block.firstNonPhi();
    for (const instruction of block.instructions()) {
      if (instruction.isDebug || instruction.isTerminator || isInsideBundle(instruction)) continue;
      let place = instruction.isPhi ? afterPhis : instruction.next;
      while (place && isInsideBundle(place)) place = place.next;
      const results = instruction.operands.flatMap((operand) =>
        operand.kind === "register" && operand.isDef && operand.register !== NO_REGISTER ? [use(operand.register)] : [],
      );
      for (const value of results.length > 0 ? results : [immediate(constants++)])
        block.insert(fn.create("DBG_VALUE", [value, use(NO_REGISTER), variable, expression]), place);
    }
  }
}

/** The function's own debug instructions and locations go too. */
export function stripDebug(fn: MachineFunction): void {
  for (const instruction of fn.blocks.flatMap((block) => block.instructions())) {
    if (instruction.isDebug && instruction.operands.length > 1) instruction.erase();
    else if (instruction.debugLocation) instruction.setDebugLocation(undefined);
  }
}

function isInsideBundle({ flags }: Instruction): boolean {
  return (flags & Flag.BundledWithPrevious) !== 0;
}
