// Checks of one rule that no instructions can pass together.

import type { MachineModule } from "../mir/module.ts";
import { operandName } from "../rules/matcher/explain.ts";
import { bankForClass } from "../rules/matcher/values.ts";
import { checkOf, checksOf, intrinsicOf } from "../rules/queries.ts";
import type { InstructionMatcher } from "../rules/rule.ts";
import type { TargetDescription } from "../target/description.ts";
import { sizeInBytes } from "../target/types.ts";
import { LOADS, orderingsFor } from "./accesses.ts";
import type { Assumptions } from "./assumptions.ts";
import type { Binding, Bindings } from "./bindings.ts";
import { typeIn } from "./bindings.ts";

/** A class whose bank the rule asks for, though no bank covers it. */
export function classWithoutBank(bindings: Bindings, module: MachineModule): string | undefined {
  const checks = bindings.flat().flatMap((binding) => checksOf(binding.checks, "bank"));
  return checks.find(({ registerClass }) => !bankForClass(module, registerClass))?.registerClass;
}

function isScalableConstant({ checks }: Binding): boolean {
  return checkOf(checks, "constant") !== undefined && checkOf(checks, "type")?.type.includes("vscale") === true;
}

function instructionConflict(matcher: InstructionMatcher, bindings: readonly Binding[]): string | undefined {
  const { checks } = matcher;
  const [opcode] = matcher.opcodes;
  const type = typeIn(bindings.at(0)?.checks ?? []);
  if (orderingsFor(matcher).length === 0) return `no ordering of the ${opcode} passes its checks`;
  if (!type) return undefined;
  if (checkOf(checks, "splat") && (type.kind !== "vector" || type.scalable))
    return `a ${opcode} cannot make ${type.name}`;
  const literal = opcode === "G_CONSTANT" ? checkOf(bindings.at(1)?.checks ?? [], "literal")?.value : undefined;
  if (literal && BigInt.asUintN(64, BigInt(literal)) >> BigInt(type.bits) !== 0n)
    return `LLVM compares ${literal} with the unsigned value of an ${type.name} constant`;
  const bytes = checkOf(checks, "memorySize")?.bytes;
  const relation = checkOf(checks, "memoryVersusType")?.relation;
  if (bytes === undefined || type.scalable || !(relation || LOADS.has(opcode) || opcode === "G_STORE"))
    return undefined;
  const fits = relation === "equal" ? bytes === sizeInBytes(type) : bytes <= sizeInBytes(type);
  return fits ? undefined : `the ${opcode} of ${type.name} cannot access ${bytes} bytes`;
}

/** LLVM folds such an instruction only from right before the root. */
function mustPrecedeRoot(matcher: InstructionMatcher, description: TargetDescription): boolean {
  const { flags } = description.instruction(matcher.opcodes[0])!;
  if (flags.mayStore || flags.isCall || flags.hasSideEffects) return true;
  return flags.mayLoad === true && !orderingsFor(matcher).includes("not_atomic");
}

/** Two operands of the root may be one register, so two nested instructions may be one. */
function mayBeSameInstruction(a: InstructionMatcher, b: InstructionMatcher): boolean {
  return a.opcodes[0] === b.opcodes[0] && intrinsicOf(a) === intrinsicOf(b);
}

export function contradictionIn({ rule, bindings }: Assumptions, description: TargetDescription): string | undefined {
  const { instructions } = rule;
  const namesake = checkOf(instructions[0].operands.flat(), "namesake")?.as;
  if (namesake) {
    const name = operandName(rule, namesake.instruction, namesake.operand);
    return `${name} has the name of the instruction's result, so this release of LLVM wants the two to be one operand`;
  }
  const constant = bindings.flat().find(isScalableConstant);
  if (constant) {
    const name = operandName(rule, constant.instruction, constant.operand);
    return `${name} must be a constant, which LLVM never sees in a scalable vector`;
  }
  for (const [at, matcher] of instructions.entries()) {
    const conflict = instructionConflict(matcher, bindings[at]);
    if (conflict) return conflict;
  }
  const adjoining = [...instructions.keys()].filter((at) => at > 0 && mustPrecedeRoot(instructions[at], description));
  const unfoldable = adjoining.find(
    (at) => bindings[at][0].instruction !== 0 || !mayBeSameInstruction(instructions[at], instructions[adjoining[0]]),
  );
  if (unfoldable === undefined) return undefined;
  return `the nested ${instructions[unfoldable].opcodes[0]} is folded only from right before the root, where it cannot stand`;
}
