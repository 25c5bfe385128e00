// What must hold of an instruction as a whole.

import { type Type, typesAgree } from "../../target/types.ts";
import { Flag } from "../flags.ts";
import { asmEffects, isInlineAsm } from "../inline-asm.ts";
import type { Instruction } from "../instruction.ts";
import { isPhysical } from "../registers.ts";
import type { InstructionChecker } from "./checker.ts";
import type { ErrorReporter } from "./errors.ts";
import type { OpcodeFacts } from "./opcodes.ts";

export function verifyInstruction(it: InstructionChecker, facts: OpcodeFacts, followsNonPhi: boolean): void {
  const { instruction, operandCount, fn, errors } = it;
  const expected = facts.typeIndices.length;
  if (operandCount < expected) {
    errors.at(instruction, "Too few operands", `${expected} operands expected, but ${operandCount} given.`);
  }
  if (instruction.flags & Flag.NoConvergent && !instruction.descriptor.flags.isConvergent) {
    errors.at(instruction, "NoConvergent flag expected only on convergent instructions.");
  }
  if (instruction.isPhi) {
    if (fn.properties.has("noPhis")) errors.at(instruction, "Found PHI instruction with NoPHIs property set");
    if (followsNonPhi) errors.at(instruction, "Found PHI instruction after non-PHI");
  }
  if (instruction.annotations?.debugNumber && instruction.descriptor.flags.isMeta) {
    errors.at(instruction, "Metadata instruction should not have a value tracking number");
  }
  if (instruction.memory.length > 0) verifyMemoryFlags(instruction, errors);
  if (facts.isCommonGeneric) verifyGeneric(it, facts);
  if (operandCount < expected) return;
  const problem = fn.module.conventions.problemWith?.(instruction);
  if (problem) errors.at(instruction, problem);
  facts.rule?.(it);
}

function verifyMemoryFlags(instruction: Instruction, errors: ErrorReporter): void {
  for (const { isLoad, isStore } of instruction.memory) {
    if (isLoad && !may(instruction, "mayLoad")) errors.at(instruction, "Missing mayLoad flag");
    if (isStore && !may(instruction, "mayStore")) errors.at(instruction, "Missing mayStore flag");
  }
}

function may(instruction: Instruction, effect: "mayLoad" | "mayStore"): boolean {
  if (isInlineAsm(instruction.opcode) && asmEffects(instruction).includes(effect.toLowerCase())) return true;
  return hasInBundle(instruction, effect);
}

/** The head of a bundle has the flags of all its members. */
export function hasInBundle(instruction: Instruction, flag: keyof Instruction["descriptor"]["flags"]): boolean {
  if (instruction.descriptor.flags[flag]) return true;
  if (instruction.flags & Flag.BundledWithPrevious) return false;
  for (let member = instruction.next; member && member.flags & Flag.BundledWithPrevious; member = member.next) {
    if (member.descriptor.flags[flag]) return true;
  }
  return false;
}

function verifyGeneric(it: InstructionChecker, { isDirectBranch, typeIndices }: OpcodeFacts): void {
  const { instruction, attributes, errors } = it;
  const { operands } = instruction;
  if (it.isSelected) errors.at(instruction, "Unexpected generic instruction in a Selected function");
  if (isDirectBranch && !operands.some((operand) => operand.kind === "block")) {
    errors.at(instruction, "Branch instruction is missing a basic block operand or isIndirectBranch property");
  }
  // Operands that share a type index must share a type.
  const types: (Type | undefined)[] = [undefined, undefined, undefined];
  const count = Math.min(operands.length, typeIndices.length);
  for (let index = 0; index < count; index++) {
    const typeIndex = typeIndices[index];
    if (typeIndex === undefined) continue;
    const type = attributes[index]?.type;
    if (type) {
      if (typesAgree((types[typeIndex] ??= type), type)) continue;
      errors.atOperand(instruction, index, "Type mismatch in generic instruction", { type });
    } else if (operands[index].kind === "register") {
      errors.atOperand(instruction, index, "Generic instruction is missing a virtual register type");
    } else errors.at(instruction, "generic instruction must use register operands");
  }
  if (!it.hasPhysicalRegister) return;
  for (const [index, operand] of operands.entries()) {
    if (operand.kind === "register" && isPhysical(operand.register)) {
      errors.atOperand(instruction, index, "Generic instruction cannot have physical register");
    }
  }
}
