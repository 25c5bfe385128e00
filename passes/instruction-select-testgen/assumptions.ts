// What a proof may assume of the instructions that a rule matches. LLVM's match table checks less than the rule lists.

import { checkOf } from "../rules/queries.ts";
import type { InstructionMatcher, OperandCheck, Rule } from "../rules/rule.ts";
import type { TargetDescription } from "../target/description.ts";
import { type Bindings, bindingsOf } from "./bindings.ts";

/** A rule, reduced to the checks that LLVM's match table really performs. */
export interface Assumptions {
  readonly rule: Rule;
  readonly bindings: Bindings;
  /** Otherwise the user of a nested instruction may read another result than its operand 0. */
  readonly hasSingleResults: boolean;
}

function hasOneResult({ opcodes: [opcode], operands }: InstructionMatcher, description: TargetDescription): boolean {
  return description.instruction(opcode)?.defCount === 1
    ? opcode !== "G_UNMERGE_VALUES"
    : checkOf(operands[1] ?? [], "intrinsic") !== undefined;
}

/**
 * The table leaves out the checks on the result of a nested instruction, so that result has the type that its user
 * asks for. `(add (frameindex), imm)` thus takes a G_FRAME_INDEX that makes no pointer.
 */
export function assumptionsOf(listed: Rule, description: TargetDescription): Assumptions {
  const hasSingleResults = listed.instructions.slice(1).every((each) => hasOneResult(each, description));
  const uses = listed.instructions.flatMap(({ operands }) => operands);
  const resultOf = (at: number): OperandCheck[] => {
    if (!hasSingleResults) return [];
    const use = uses.find((checks) => checkOf(checks, "definedBy")?.instruction === at)!;
    return use.filter(({ kind }) => kind === "type" || kind === "pointer");
  };
  const instructions = listed.instructions.map((matcher, at) =>
    at === 0 ? matcher : { ...matcher, operands: [resultOf(at), ...matcher.operands.slice(1)] },
  );
  const rule = { ...listed, instructions };
  return { rule, bindings: bindingsOf(rule), hasSingleResults };
}
