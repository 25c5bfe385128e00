import { unreachable } from "../../../support/unreachable.ts";
import type { Block } from "../block.ts";
import type { MachineFunction } from "../function.ts";
import { spellInteger } from "../ir/constants.ts";
import { hexadecimal, spellFloat } from "../ir/float-text.ts";
import type { IrGlobal } from "../ir/module.ts";
import { spellName } from "../ir/names.ts";
import { spellRoundedFloat } from "../ir/rounded-float-text.ts";
import type { Operand } from "../operands.ts";
import type { Register } from "../registers.ts";
import { showRegister, showRegisterOperand } from "./registers.ts";

/** MIR parses back. A dump, as in messages and traces, says more of each register and need not. */
export type Style = "mir" | "dump";

const REGISTERS_IN_A_DUMPED_MASK = 33;

export function showBlock(block: Block): string {
  return `%bb.${block.number}`;
}

export function showGlobal(global: IrGlobal): string {
  return `@${spellName(global.name)}`;
}

export function showFrameIndex({ frame }: MachineFunction, index: number): string {
  if (index < 0) return `%fixed-stack.${frame.fixedObjects.length + index}`;
  const name = frame.object(index).alloca?.name;
  return typeof name === "string" ? `%stack.${index}.${name}` : `%stack.${index}`;
}

export function showOffset(offset: bigint | number): string {
  return offset > 0 ? ` + ${BigInt(offset)}` : offset < 0 ? ` - ${-BigInt(offset)}` : "";
}

export function showSymbol(name: string): string {
  return `<mcsymbol ${/^[-\w.$]*$/.test(name) ? name : spellName(name)}>`;
}

/** Those that the target lists come in its order. */
export function inOrder(names: readonly string[], order: readonly string[] = []): string[] {
  return names.toSorted((a, b) => order.indexOf(a) - order.indexOf(b));
}

export function showOperand(fn: MachineFunction, operand: Operand, style: Style = "dump"): string {
  const text = showBareOperand(fn, operand, style);
  if (!operand.targetFlags?.length) return text;
  return `target-flags(${inOrder(operand.targetFlags, fn.module.conventions.operandFlags?.bitmask).join(", ")}) ${text}`;
}

function showBareOperand(fn: MachineFunction, operand: Operand, style: Style): string {
  switch (operand.kind) {
    case "register":
      return showRegisterOperand(fn, operand, false, style === "dump");
    case "immediate":
      return String(operand.value);
    case "integer":
      return spellInteger(operand.bits, operand.value);
    case "float":
      return fn.module.dialect.has("roundedFloatLiterals")
        ? `${operand.format} ${spellRoundedFloat(operand.format, operand.pattern)}`
        : spellFloat(operand.format, operand.pattern);
    case "block":
      return showBlock(operand.block);
    case "frameIndex":
      return `${showFrameIndex(fn, operand.index)}${showOffset(operand.offset ?? 0n)}`;
    case "constantPool":
      return `%const.${operand.index}${showOffset(operand.offset)}`;
    case "jumpTable":
      return `%jump-table.${operand.index}`;
    case "targetIndex":
      return `target-index(${operand.name})${showOffset(operand.offset)}`;
    case "global":
      return showGlobal(operand.global) + showOffset(operand.offset);
    case "externalSymbol":
      return `&${spellName(operand.name)}${showOffset(operand.offset)}`;
    case "mcSymbol":
      return showSymbol(operand.name) + showOffset(operand.offset);
    case "blockAddress":
      return `blockaddress(${showGlobal(operand.owner)}, %ir-block.${spellName(operand.block.name)})${showOffset(operand.offset)}`;
    case "registerMask": {
      if (style === "mir") return operand.name;
      const preserved = fn.description.registerMask(operand.name)?.preserved.map((name) => fn.physical(name));
      return dumpMask(fn, preserved?.sort((a, b) => a - b) ?? []);
    }
    case "customRegisterMask":
      return style === "mir"
        ? `CustomRegMask(${showAll(fn, operand.preserved, ",")})`
        : dumpMask(fn, operand.preserved);
    case "liveOut":
      return `liveout(${showAll(fn, operand.registers, ", ")})`;
    case "laneMask":
      return `lanemask(0x${hexadecimal(operand.mask).padStart(16, "0")})`;
    case "metadata":
      return operand.node.reference;
    case "cfi":
      return operand.text;
    case "intrinsic":
      return `intrinsic(@${operand.name})`;
    case "intPredicate":
      return `intpred(${operand.predicate})`;
    case "floatPredicate":
      return `floatpred(${operand.predicate})`;
    case "shuffleMask":
      return `shufflemask(${operand.mask.map((index) => (index === -1 ? "undef" : index)).join(", ")})`;
    case "debugInstrRef":
      return `dbg-instr-ref(${operand.instruction}, ${operand.operand})`;
    default:
      return unreachable(operand);
  }
}

function showAll(fn: MachineFunction, registers: readonly Register[], separator: string): string {
  return registers.map((register) => showRegister(fn, register)).join(separator);
}

function dumpMask(fn: MachineFunction, preserved: readonly Register[]): string {
  const hidden = preserved.length - REGISTERS_IN_A_DUMPED_MASK;
  const shown = showAll(fn, preserved.slice(0, REGISTERS_IN_A_DUMPED_MASK), " ");
  return `<regmask${shown && ` ${shown}`}${hidden > 0 ? ` and ${hidden} more...` : ""}>`;
}
