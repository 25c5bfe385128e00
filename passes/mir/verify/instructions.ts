// What must hold of an instruction as a whole.
import { Flag } from "../flags.ts";
import { asmEffects, isInlineAsm } from "../inline-asm.ts";
import type { Instruction } from "../instruction.ts";
import { isPhysical, isVirtual } from "../registers.ts";
import type { Type } from "../types.ts";
import type { Findings } from "./findings.ts";
import { MEMORY_RULES } from "./memory-rules.ts";
import { PSEUDO_RULES } from "./pseudo-rules.ts";
import { Subject } from "./subject.ts";
import { VALUE_RULES } from "./value-rules.ts";
import { VECTOR_RULES } from "./vector-rules.ts";

const RULES = new Map(
  Object.entries({ ...VALUE_RULES, ...VECTOR_RULES, ...MEMORY_RULES, ...PSEUDO_RULES }).flatMap(([opcodes, rule]) =>
    opcodes.split(" ").map((opcode) => [opcode, rule]),
  ),
);

export function verifyInstruction(instruction: Instruction, followsNonPhi: boolean, findings: Findings): void {
  const { descriptor, operands, fn } = instruction;
  const isComplete = operands.length >= descriptor.operands.length;
  if (!isComplete) {
    const detail = `${descriptor.operands.length} operands expected, but ${operands.length} given.`;
    findings.at(instruction, "Too few operands", detail);
  }
  if (instruction.flags & Flag.NoConvergent && !descriptor.flags.isConvergent) {
    findings.at(instruction, "NoConvergent flag expected only on convergent instructions.");
  }
  if (instruction.isPhi) {
    if (fn.properties.has("noPhis")) findings.at(instruction, "Found PHI instruction with NoPHIs property set");
    if (followsNonPhi) findings.at(instruction, "Found PHI instruction after non-PHI");
  }
  if (instruction.annotations?.debugNumber && descriptor.flags.isMeta) {
    findings.at(instruction, "Metadata instruction should not have a value tracking number");
  }
  for (let index = 0; index < instruction.memory.length; index++) {
    const { isLoad, isStore } = instruction.memory[index];
    if (isLoad && !may(instruction, "mayLoad")) findings.at(instruction, "Missing mayLoad flag");
    if (isStore && !may(instruction, "mayStore")) findings.at(instruction, "Missing mayStore flag");
  }
  // LLVM leaves a target's own generic opcodes to the target.
  if (instruction.isGeneric && descriptor.namespace === "TargetOpcode") verifyGeneric(instruction, findings);
  const problem = isComplete ? fn.module.conventions.problemWith?.(instruction) : undefined;
  if (problem) findings.at(instruction, problem);
  if (isComplete) RULES.get(descriptor.name)?.(new Subject(instruction, findings));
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

function verifyGeneric(instruction: Instruction, findings: Findings): void {
  const { descriptor, operands, fn } = instruction;
  if (fn.properties.has("selected")) findings.at(instruction, "Unexpected generic instruction in a Selected function");
  const { isBranch, isIndirectBranch } = descriptor.flags;
  if (isBranch && !isIndirectBranch && !operands.some((operand) => operand.kind === "block")) {
    findings.at(instruction, "Branch instruction is missing a basic block operand or isIndirectBranch property");
  }
  verifyTypeIndices(instruction, findings);
  for (let index = 0; index < operands.length; index++) {
    const operand = operands[index];
    if (operand.kind === "register" && isPhysical(operand.register)) {
      findings.atOperand(instruction, index, "Generic instruction cannot have physical register");
    }
  }
}

/** Operands that share a type index must share a type. */
function verifyTypeIndices(instruction: Instruction, findings: Findings): void {
  const { descriptor, operands, fn } = instruction;
  const types: (Type | undefined)[] = [];
  for (let index = 0; index < operands.length && index < descriptor.operands.length; index++) {
    const { typeIndex } = descriptor.operands[index];
    const operand = operands[index];
    if (typeIndex === undefined) continue;
    if (operand.kind !== "register") {
      findings.at(instruction, "generic instruction must use register operands");
      continue;
    }
    const type = isVirtual(operand.register) ? fn.registers.typeOf(operand.register) : undefined;
    if (!type) findings.atOperand(instruction, index, "Generic instruction is missing a virtual register type");
    else if ((types[typeIndex] ??= type) !== type) {
      findings.atOperand(instruction, index, "Type mismatch in generic instruction", { type });
    }
  }
}
