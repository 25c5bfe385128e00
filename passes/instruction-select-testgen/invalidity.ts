// Proves that the verifier rejects all that a rule matches. That it rejects one function proves nothing by itself.

import { isHint } from "../mir/analysis/definitions.ts";
import type { Instruction } from "../mir/instruction.ts";
import { Findings } from "../mir/verify/findings.ts";
import { factsOf } from "../mir/verify/opcodes.ts";
import { Subject } from "../mir/verify/subject.ts";
import { checkOf } from "../rules/queries.ts";
import type { InstructionMatcher } from "../rules/rule.ts";
import type { InstructionInfo } from "../target/data.ts";
import type { TargetDescription } from "../target/description.ts";
import type { Premises } from "./premises.ts";
import type { Slot } from "./slots.ts";

/** An operand with one of these is the same to the verifier in every match. A pointer may change its address space. */
const FIXING_CHECKS = new Set(["type", "literal", "intrinsic", "comparison", "block"]);

/** The one complaint about fixed operands that another triple may drop. */
const BY_TRIPLE = "Index type must match VectorIdxTy";

function typeOf({ checks }: Slot): string | undefined {
  return checkOf(checks, "type")?.type ?? (checkOf(checks, "pointer") && "a pointer");
}

/** Holds the rule's types against the opcode's definition. */
function operandConflict({ name, operands }: InstructionInfo, slots: readonly Slot[]): string | undefined {
  const types = new Map<number, string>();
  for (const [index, { operandType, typeIndex }] of operands.slice(0, slots.length).entries()) {
    const type = typeOf(slots[index]);
    if (type === undefined) continue;
    if (operandType === "OPERAND_IMMEDIATE")
      return `operand ${index} of a ${name} is an immediate, and the rule asks for a register`;
    if (typeIndex === undefined) continue;
    const other = types.get(typeIndex) ?? type;
    if (other !== type) return `a ${name} cannot mix ${other} and ${type}`;
    types.set(typeIndex, type);
  }
  return undefined;
}

/** Whether the rule fixes all that the verifier's rule for the opcode reads. */
function standsForAll(
  { descriptor, opcode }: Instruction,
  matcher: InstructionMatcher,
  slots: readonly Slot[],
): boolean {
  // LLVM counts the operands of variadic opcodes only.
  const hasAllOperands = !matcher.variadic && slots.length >= descriptor.operands.length;
  // The verifier also reads the access of a load or a store, and the banks of a hint.
  const readsMore = descriptor.flags.mayLoad || descriptor.flags.mayStore || isHint(opcode);
  return (
    hasAllOperands && !readsMore && slots.every(({ checks }) => checks.some(({ kind }) => FIXING_CHECKS.has(kind)))
  );
}

/** By the rule for its opcode alone, since banks and classes are the test's own choice. */
function complaintAbout(instruction: Instruction): string | undefined {
  const subject = new Subject(new Findings(instruction.fn));
  subject.moveTo(instruction);
  factsOf(instruction.descriptor).rule?.(subject);
  const message = subject.findings.first?.message;
  return message && message !== BY_TRIPLE ? `the verifier rejects it: ${message}` : undefined;
}

/** `sample` is what a test made for the rule's instructions, if the verifier rejected that test. */
export function invalidityOf(
  { rule, slots }: Premises,
  description: TargetDescription,
  sample: readonly Instruction[] | undefined,
): string | undefined {
  for (const [at, matcher] of rule.instructions.entries()) {
    const descriptor = description.instruction(matcher.opcodes[0])!;
    if (!factsOf(descriptor).isCommonGeneric) continue;
    const reason =
      operandConflict(descriptor, slots[at]) ??
      (sample && standsForAll(sample[at], matcher, slots[at]) ? complaintAbout(sample[at]) : undefined);
    if (reason) return reason;
  }
  return undefined;
}
