// Explains why a rule does not match an instruction.

import { unreachable } from "../../../support/unreachable.ts";
import type { Instruction } from "../../mir/instruction.ts";
import { alignmentOf } from "../../mir/memory.ts";
import { showOperand } from "../../mir/print/operands.ts";
import { showRegister } from "../../mir/print/registers.ts";
import type { InstructionCheck, OperandCheck, Rule, Snippet } from "../rule.ts";
import { accessBytes, comparisonAt, comparisonName, intrinsicAt, typeAt } from "./checks.ts";
import { type CodeChecks, compareWithRule, type MatchResult, type Mismatch } from "./match.ts";
import { bankForClass, bankOf } from "./values.ts";

const ORDERING_RELATIONS = { is: "", atLeast: "at least ", weakerThan: "weaker than " } as const;

const instead = (actual: string | number, needed: string | number): string => `is ${actual}, the rule needs ${needed}`;

/** For an operand that has no type, or is not of the kind that a check reads. */
function describeOperand({ fn, operands }: Instruction, index: number): string {
  const operand = operands[index];
  if (operand.kind !== "register")
    return `the ${operand.kind.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)} operand ${showOperand(fn, operand, "mir")}`;
  return `${showRegister(fn, operand.register)}, which ${fn.registers.typeOf(operand.register) ? "is a register" : "has no type"}`;
}

function operandProblem(check: OperandCheck, instruction: Instruction, index: number, rule: Rule): string {
  const { fn } = instruction;
  const other = (): string => describeOperand(instruction, index);
  switch (check.kind) {
    case "type":
      return instead(typeAt(instruction, index)?.name ?? other(), check.type);
    case "pointer": {
      const kind = check.addressSpace === undefined ? "a pointer" : `p${check.addressSpace}`;
      return instead(typeAt(instruction, index)?.name ?? other(), check.bits ? `${kind} of ${check.bits} bits` : kind);
    }
    case "bank": {
      const operand = instruction.operands[index];
      const actual = operand.kind === "register" ? bankOf(fn, operand.register) : undefined;
      const needed = bankForClass(fn.module, check.registerClass, typeAt(instruction, index));
      if (!needed) return `must be in ${check.registerClass}, which no bank covers`;
      return instead(actual ? `on ${actual.name.toLowerCase()}` : "on no bank", needed.name.toLowerCase());
    }
    case "definedBy":
      return `is not defined by ${rule.instructions[check.instruction].opcodes.join(" or ")}`;
    case "same":
    case "namesake":
      return `differs from ${operandName(rule, check.as.instruction, check.as.operand)}`;
    case "constant":
    case "literal":
      return `is not the constant ${check.value}`;
    case "immediate":
      return "is not an immediate";
    case "block":
      return "is not a block";
    case "intrinsic":
      return instead(intrinsicAt(instruction, index) ?? other(), check.name);
    case "comparison":
      return instead(comparisonAt(instruction, index) ?? other(), comparisonName(check.float, check.predicate));
    case "immediatePredicate":
    case "leafCode":
      return `does not satisfy ${check.predicate.name}`;
    case "complex":
      return `does not match ${check.pattern}`;
    default:
      return unreachable(check);
  }
}

function instructionProblem(check: InstructionCheck, instruction: Instruction): string {
  const access = instruction.memory.at(0);
  const { opcode } = instruction;
  switch (check.kind) {
    case "constantPredicate":
    case "code":
      return `${opcode} does not satisfy ${check.predicate.name}`;
    case "ordering":
      return `the access ${instead(access?.ordering ?? "not_atomic", ORDERING_RELATIONS[check.relation] + check.ordering)}`;
    case "memorySize":
      return `the size of the access ${instead(accessBytes(instruction) ?? "not stated", `${check.bytes} bytes`)}`;
    case "memoryVersusType":
      return `the access is not ${check.relation === "equal" ? "as wide as" : "narrower than"} the value`;
    case "addressSpace":
      return `the address space ${instead(access?.addressSpace ?? "not stated", check.anyOf.join(" or "))}`;
    case "alignment":
      return `the alignment ${instead(access ? alignmentOf(access) : "not stated", check.atLeast)}`;
    case "splat":
      return `${opcode} is not all ${check.of}`;
    case "uses":
      return `the result of ${opcode} must have ${check.count === 0 ? "no use" : "one use"}`;
    default:
      return unreachable(check);
  }
}

export function operandName(rule: Rule, at: number, index: number): string {
  return at === 0 ? `operand ${index}` : `operand ${index} of the nested ${rule.instructions[at].opcodes[0]}`;
}

/** `+fullfp16` where the condition only asks for one feature, else the condition's name and code. */
function conditionName({ name, code }: Snippet, { fn }: Instruction): string {
  const [, negation, getter] = /^\s*(!?)\s*Subtarget->(\w+)\(\)\s*$/.exec(code) ?? [];
  const feature = fn.description.data.features.find(({ field }) => field.toLowerCase() === getter?.toLowerCase());
  return feature ? `${negation ? "-" : "+"}${feature.name}` : `${name} (${code.trim().replace(/\s+/g, " ")})`;
}

export function describeMismatch({ rule, instructions }: MatchResult, miss: Mismatch): string {
  if (miss.unknown) return `is unavailable: ${miss.unknown.reason}`;
  if (miss.kind === "feature") return `needs ${conditionName(miss.condition, instructions[0])}`;
  const instruction = instructions[miss.at];
  const matcher = rule.instructions[miss.at];
  switch (miss.kind) {
    case "opcode": {
      const isNested = (check: OperandCheck): boolean => check.kind === "definedBy" && check.instruction === miss.at;
      const user = rule.instructions.findIndex(({ operands }) => operands.flat().some(isNested));
      const index = rule.instructions[user].operands.findIndex((checks) => checks.some(isNested));
      const needed = matcher.opcodes.join(" or ");
      return `${operandName(rule, user, index)} comes from ${instruction.opcode}, the rule needs ${needed}`;
    }
    case "operandCount":
      return `${instruction.opcode} has ${instruction.operands.length} operands, the rule needs ${matcher.operands.length}`;
    case "unsafeToFold":
      return `${instruction.opcode} cannot safely be moved down to its user`;
    case "instruction":
      return instructionProblem(miss.check, instruction);
    case "operand":
      return `${operandName(rule, miss.at, miss.operand)} ${operandProblem(miss.check, instruction, miss.operand, rule)}`;
    default:
      return unreachable(miss);
  }
}

/** A rule for another intrinsic or another shape is further off than one for another type or feature. */
function distanceOf(miss: Mismatch): number {
  if (miss.unknown) return 1;
  if (miss.kind === "feature") return 2;
  if (miss.kind === "opcode" || miss.kind === "operandCount") return 30;
  return miss.kind === "operand" && miss.check.kind === "intrinsic" ? 100 : 6;
}

function distanceFrom({ rule, instructions, misses }: MatchResult): number {
  // A nested instruction that was never reached probably mismatches too.
  const unseen = rule.instructions.length - instructions.filter(Boolean).length;
  return misses.reduce((sum, miss) => sum + distanceOf(miss), 6 * unseen);
}

export function closestRules(
  rules: readonly Rule[],
  root: Instruction,
  code: CodeChecks,
  count: number,
): MatchResult[] {
  return rules
    .map((rule) => compareWithRule(rule, root, code))
    .map((attempt) => ({ attempt, distance: distanceFrom(attempt) }))
    .sort((a, b) => a.distance - b.distance)
    .slice(0, count)
    .map(({ attempt }) => attempt);
}
