// One rule against one instruction. Matching only reads, so a failure leaves nothing to undo.

import type { Instruction } from "../../mir/instruction.ts";
import type { Operand } from "../../mir/operands.ts";
import type { CheckOf } from "../queries.ts";
import type { InstructionCheck, OperandCheck, OperandPlace, Rule, Snippet } from "../rule.ts";
import { definitionOf, instructionPasses, isSameOperand, operandPasses } from "./checks.ts";
import { isSafeToFold } from "./folding.ts";

/** The operands of a complex pattern, one entry for each that it declares. An entry may hold several. */
export type ComplexParts = readonly (Operand | readonly Operand[])[];

/** What a complex pattern returns. Use a function if it must emit instructions: it runs once the rule is chosen. */
export type ComplexMatch = ComplexParts | (() => ComplexParts);

/** C++ that cannot be evaluated. */
export interface Unknown {
  readonly reason: string;
}

export type Answer = boolean | Unknown;

/** Answers for the checks that are written in C++. */
export interface CodeChecks {
  feature(condition: Snippet): Answer;
  immediate(check: CheckOf<"constantPredicate" | "immediatePredicate">, value: Operand): Answer;
  instruction(predicate: Snippet, instruction: Instruction, operands: readonly (Operand | undefined)[]): Answer;
  leaf(predicate: Snippet, instruction: Instruction, index: number): Answer;
  complex(check: CheckOf<"complex">, instruction: Instruction, index: number): ComplexMatch | false | Unknown;
}

/** A check that did not pass. `at` indexes `Rule.instructions`. */
export type Mismatch = { readonly unknown?: Unknown } & (
  | { readonly kind: "feature"; readonly condition: Snippet }
  | { readonly kind: "opcode" | "operandCount" | "unsafeToFold"; readonly at: number }
  | { readonly kind: "instruction"; readonly at: number; readonly check: InstructionCheck }
  | { readonly kind: "operand"; readonly at: number; readonly operand: number; readonly check: OperandCheck }
);

export interface MatchResult {
  readonly rule: Rule;
  /** Parallel to `rule.instructions`, as far as they were reached. */
  readonly instructions: readonly Instruction[];
  readonly complex: readonly (OperandPlace & { readonly match: ComplexMatch })[];
  /** Empty if the rule matches. If every entry has `unknown` set, the rule may match. */
  readonly misses: readonly Mismatch[];
}

/** Stops at the first check that is known to fail. */
export function tryRule(rule: Rule, root: Instruction, code: CodeChecks): MatchResult {
  const attempt = new RuleMatcher(rule, code, false);
  attempt.checkFeatures();
  attempt.checkTree(root);
  return attempt;
}

/** Continues after a failed check, to show how close the rule came. */
export function compareWithRule(rule: Rule, root: Instruction, code: CodeChecks): MatchResult {
  const attempt = new RuleMatcher(rule, code, true);
  attempt.checkTree(root);
  attempt.checkFeatures();
  return attempt;
}

class RuleMatcher implements MatchResult {
  readonly rule: Rule;
  readonly instructions: Instruction[] = [];
  readonly complex: (OperandPlace & { match: ComplexMatch })[] = [];
  readonly misses: Mismatch[] = [];
  readonly #code: CodeChecks;
  readonly #isThorough: boolean;
  #hasFailed = false;

  constructor(rule: Rule, code: CodeChecks, isThorough: boolean) {
    this.rule = rule;
    this.#code = code;
    this.#isThorough = isThorough;
  }

  checkFeatures(): void {
    for (const condition of this.rule.features) {
      const answer = this.#code.feature(condition);
      if (answer !== true && this.#miss({ kind: "feature", condition }, answer)) return;
    }
  }

  checkTree(root: Instruction): void {
    if (!this.#isOver) this.#visit(0, root);
    for (let at = 1; at < this.instructions.length && !this.#isOver; at++) {
      const nested: Instruction | undefined = this.instructions[at];
      if (nested && !isSafeToFold(nested, root)) this.#miss({ kind: "unsafeToFold", at });
    }
  }

  get #isOver(): boolean {
    return this.#hasFailed && !this.#isThorough;
  }

  /** Returns whether to stop. */
  #miss(miss: Mismatch, answer: false | Unknown = false): boolean {
    this.misses.push(answer ? { ...miss, unknown: answer } : miss);
    if (!answer) this.#hasFailed = true;
    return this.#isOver;
  }

  #visit(at: number, instruction: Instruction): void {
    const { opcodes, variadic, operands, checks } = this.rule.instructions[at];
    const count = instruction.operands.length;
    this.instructions[at] = instruction;
    if (!opcodes.includes(instruction.opcode)) return void this.#miss({ kind: "opcode", at });
    if (variadic ? count < operands.length : count !== operands.length) {
      return void this.#miss({ kind: "operandCount", at });
    }
    for (let operand = 0; operand < operands.length; operand++) {
      for (const check of operands[operand]) {
        const answer = this.#operandAnswer(check, at, operand);
        if (answer !== true) this.#miss({ kind: "operand", at, operand, check }, answer);
        if (this.#isOver) return;
        // An operand's later checks may assume that its earlier ones hold.
        if (answer === false) break;
      }
    }
    for (const check of checks) {
      // A target's predicate may assume that the rest of the pattern has matched.
      if (check.kind === "code" && this.#hasFailed) continue;
      const answer = this.#instructionAnswer(check, instruction);
      if (answer !== true && this.#miss({ kind: "instruction", at, check }, answer)) return;
    }
  }

  #operandAt(place: OperandPlace | undefined): Operand | undefined {
    return place && this.instructions[place.instruction]?.operands[place.operand];
  }

  #instructionAnswer(check: InstructionCheck, instruction: Instruction): Answer {
    if (check.kind === "constantPredicate") return this.#code.immediate(check, instruction.operands[1]);
    if (check.kind !== "code") return instructionPasses(check, instruction);
    const operands = check.operands.map((place) => this.#operandAt(place));
    return this.#code.instruction(check.predicate, instruction, operands);
  }

  #operandAnswer(check: OperandCheck, at: number, index: number): Answer {
    const instruction = this.instructions[at];
    const operand = instruction.operands[index];
    switch (check.kind) {
      case "definedBy": {
        const nested = definitionOf(instruction, index, check.throughCopies);
        if (nested) this.#visit(check.instruction, nested);
        return nested !== undefined;
      }
      case "same": {
        const other = this.#operandAt(check.as);
        return other !== undefined && isSameOperand(instruction.fn, operand, other, check.throughCopies);
      }
      case "immediatePredicate":
        return this.#code.immediate(check, operand);
      case "leafCode":
        return this.#code.leaf(check.predicate, instruction, index);
      case "complex": {
        const match = this.#code.complex(check, instruction, index);
        if (!match || "reason" in match) return match;
        this.complex.push({ instruction: at, operand: index, match });
        return true;
      }
      default:
        return operandPasses(check, instruction, index);
    }
  }
}
