// Proves that the verifier rejects all that a rule matches. That it rejects one function proves nothing by itself.

import { isHint } from "../mir/analysis/definitions.ts";
import type { Instruction } from "../mir/instruction.ts";
import { InstructionChecker } from "../mir/verify/checker.ts";
import { ErrorReporter } from "../mir/verify/errors.ts";
import { factsOf } from "../mir/verify/opcodes.ts";
import { checkOf } from "../rules/queries.ts";
import type { InstructionMatcher } from "../rules/rule.ts";
import type { InstructionInfo } from "../target/data.ts";
import type { TargetDescription } from "../target/description.ts";
import type { Assumptions } from "./assumptions.ts";
import type { Binding } from "./bindings.ts";

/**
 * With one of these checks, the verifier sees the same operand in every match. `pointer` is not one of them: the
 * address space may vary.
 */
const FIXING_CHECKS = new Set(["type", "literal", "intrinsic", "comparison", "block"]);

/** The only verifier error on such operands that depends on the triple. */
const BY_TRIPLE = "Index type must match VectorIdxTy";

function typeOf({ checks }: Binding): string | undefined {
  return checkOf(checks, "type")?.type ?? (checkOf(checks, "pointer") && "a pointer");
}

/** Checks the rule's types against the opcode's operand list. */
function operandConflict({ name, operands }: InstructionInfo, bindings: readonly Binding[]): string | undefined {
  const types = new Map<number, string>();
  for (const [index, { operandType, typeIndex }] of operands.slice(0, bindings.length).entries()) {
    const type = typeOf(bindings[index]);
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

/** Whether the rule's checks fix everything that the verifier reads for this opcode. */
function fixesAllInputs(instruction: Instruction, matcher: InstructionMatcher, bindings: readonly Binding[]): boolean {
  const { descriptor, opcode } = instruction;
  // LLVM counts the operands of variadic opcodes only.
  const hasAllOperands = !matcher.variadic && bindings.length >= descriptor.operands.length;
  // The verifier also reads the access of a load or a store, and the banks of a hint.
  const readsMore = descriptor.flags.mayLoad || descriptor.flags.mayStore || isHint(opcode);
  const areFixed = bindings.every(({ checks }) => checks.some(({ kind }) => FIXING_CHECKS.has(kind)));
  return hasAllOperands && !readsMore && areFixed;
}

/** Runs only the verifier's check for this opcode, since the test chose the banks and classes itself. */
function verifierErrorOf(instruction: Instruction): string | undefined {
  const checker = new InstructionChecker(new ErrorReporter(instruction.fn));
  checker.moveTo(instruction);
  factsOf(instruction.descriptor).rule?.(checker);
  const message = checker.errors.first?.message;
  return message && message !== BY_TRIPLE ? `the verifier rejects it: ${message}` : undefined;
}

/** `sample` has a test's instruction for each of the rule's, if the verifier rejected that test. */
export function invalidityOf(
  { rule, bindings }: Assumptions,
  description: TargetDescription,
  sample: readonly Instruction[] | undefined,
): string | undefined {
  for (const [at, matcher] of rule.instructions.entries()) {
    const descriptor = description.instruction(matcher.opcodes[0])!;
    if (!factsOf(descriptor).isCommonGeneric) continue;
    const reason =
      operandConflict(descriptor, bindings[at]) ??
      (sample && fixesAllInputs(sample[at], matcher, bindings[at]) ? verifierErrorOf(sample[at]) : undefined);
    if (reason) return reason;
  }
  return undefined;
}
