// The condition under which an earlier rule matches what a later one does. It feeds proofs, so doubt means no.

import { isDeepStrictEqual } from "node:util";
import { getOrAdd } from "../../support/maps.ts";
import { isHint } from "../mir/analysis/definitions.ts";
import type { CxxEvaluator } from "../rules/cxx/evaluator.ts";
import { allOf, anyOf, type EvalContext, FALSE_FORMULA, type Formula, TRUE_FORMULA } from "../rules/cxx/formula.ts";
import { satisfiesOrdering } from "../rules/matcher/checks.ts";
import { type Check, type CheckOf, checkOf, checksOf } from "../rules/queries.ts";
import type { ImmediatePredicate, InstructionCheck, OperandCheck, OperandPlace, Rule } from "../rules/rule.ts";
import type { TargetDescription } from "../target/description.ts";
import { sizeInBytes } from "../target/types.ts";
import { orderingsFor } from "./accesses.ts";
import type { Assumptions } from "./assumptions.ts";
import { type Bindings, looksThroughCopies, typeIn } from "./bindings.ts";
import { variableIs } from "./features.ts";
import { equalTo, SymbolicImmediate } from "./symbolic-immediate.ts";

const truth = (holds: boolean): Formula => (holds ? TRUE_FORMULA : FALSE_FORMULA);

export const VARIABLE = "in the match, ";
const orderingIn = (at: number, orderings: readonly string[]): Formula =>
  anyOf(orderings.map((ordering) => variableIs(`${VARIABLE}ordering ${at}`, ordering)));

/** Stands for any instructions that one rule matches. What its checks leave open becomes variables. */
export class SymbolicMatch {
  readonly #rule: Rule;
  readonly #bindings: Bindings;
  readonly #description: TargetDescription;
  /** Whether all the places of a binding hold the same register. */
  readonly #hasExactBindings: boolean;
  readonly #unknowns = new Map<string, SymbolicImmediate>();

  constructor({ rule, bindings, hasSingleResults }: Assumptions, description: TargetDescription) {
    this.#rule = rule;
    this.#bindings = bindings;
    this.#description = description;
    this.#hasExactBindings = hasSingleResults && !looksThroughCopies(rule);
  }

  /** What is known about the variables that `matchedBy` has used so far. */
  facts(evaluator: CxxEvaluator, situation: EvalContext): Formula {
    for (const [at, { opcodes, operands }] of this.#rule.instructions.entries()) {
      if (opcodes[0] === "G_CONSTANT" || opcodes[0] === "G_FCONSTANT") this.#constant(at);
      for (const [operand, checks] of operands.entries())
        if (checkOf(checks, "immediatePredicate")) this.#immediate(at, operand);
    }
    const values = Array.from(this.#unknowns.values(), (unknown) => unknown.facts(evaluator, situation));
    const orderings = this.#rule.instructions.map((matcher, at) =>
      checkOf(matcher.checks, "ordering") ? orderingIn(at, orderingsFor(matcher)) : TRUE_FORMULA,
    );
    return allOf([...values, ...orderings]);
  }

  /** Where this formula holds, the earlier rule's matchers accept the instructions too. */
  matchedBy(earlier: Rule): Formula {
    /** For each instruction of the earlier rule, the index of ours that it is compared with. */
    const mapped: number[] = [];
    const needs: Formula[] = [];
    const need = (formula: Formula): boolean => formula !== FALSE_FORMULA && needs.push(formula) > 0;
    const ours = (place?: OperandPlace): OperandPlace | undefined =>
      place && { ...place, instruction: mapped[place.instruction] };

    const renumbered = (check: InstructionCheck): InstructionCheck =>
      check.kind === "code" ? { ...check, operands: check.operands.map(ours) } : check;

    const visit = (theirs: number, at: number): boolean => {
      const { opcodes, variadic, operands, checks } = earlier.instructions[theirs];
      const own = this.#rule.instructions[at];
      mapped[theirs] = at;
      if (!own.opcodes.every((opcode) => opcodes.includes(opcode))) return false;
      if (variadic ? own.operands.length < operands.length : own.variadic || own.operands.length !== operands.length)
        return false;
      const operandHolds = (check: OperandCheck, operand: number): boolean => {
        const known = this.#checksAt(at, operand);
        if (check.kind === "same")
          return this.#areSame({ instruction: at, operand }, ours(check.as)!, check.throughCopies);
        if (check.kind !== "definedBy") return need(this.#operandPasses(check, at, operand));
        const nested = checkOf(known, "definedBy");
        if (!nested) return false;
        // Looking through copies also skips hints.
        const findsIt =
          check.throughCopies === nested.throughCopies ||
          (check.throughCopies && !isHint(this.#rule.instructions[nested.instruction].opcodes[0]));
        return findsIt && visit(check.instruction, nested.instruction);
      };
      // LLVM does not check the result of a nested instruction.
      const operandsHold = operands.every(
        (each, operand) => (theirs > 0 && operand === 0) || each.every((check) => operandHolds(check, operand)),
      );
      return operandsHold && checks.every((check) => need(this.#instructionPasses(renumbered(check), at)));
    };
    return visit(0, 0) ? allOf(needs) : FALSE_FORMULA;
  }

  #checksAt(at: number, operand: number): readonly OperandCheck[] {
    return this.#hasExactBindings ? this.#bindings[at][operand].checks : this.#rule.instructions[at].operands[operand];
  }

  #areSame(a: OperandPlace, b: OperandPlace, throughCopies: boolean): boolean {
    if (this.#hasExactBindings)
      return this.#bindings[a.instruction][a.operand] === this.#bindings[b.instruction][b.operand];
    const own = checkOf(this.#checksAt(a.instruction, a.operand), "same");
    return !!own && isDeepStrictEqual(own.as, b) && (throughCopies || !own.throughCopies);
  }

  /** What two bank checks must share to agree: the bank, if just one covers the class, and else the class. */
  #bankOf({ registerClass }: { registerClass: string }): unknown {
    const covered = this.#description.registerClass(registerClass)!;
    const banks = this.#description.banks.filter((bank) => this.#description.covers(bank, covered));
    return banks.length === 1 ? banks[0] : covered;
  }

  #operandPasses(check: Exclude<OperandCheck, { kind: "same" | "definedBy" }>, at: number, operand: number): Formula {
    const known = this.#checksAt(at, operand);
    // C++ may look at the instruction that holds the operand, so only the same place counts.
    const here = this.#rule.instructions[at].operands[operand];
    switch (check.kind) {
      case "type":
        return truth(checkOf(known, "type")?.type === check.type);
      case "bank":
        // Where there is one bank, the result of a nested instruction is on it, checked or not.
        if (isDeepStrictEqual(this.#description.banks, [this.#bankOf(check)]) && checkOf(known, "definedBy"))
          return TRUE_FORMULA;
        return truth(checksOf(known, "bank").some((own) => this.#bankOf(own) === this.#bankOf(check)));
      case "namesake":
        return FALSE_FORMULA;
      case "complex":
        return truth(checkOf(here, "complex")?.matcher === check.matcher);
      case "leafCode":
        return truth(checksOf(here, "leafCode").some(({ predicate }) => predicate.code === check.predicate.code));
      case "immediatePredicate":
        return checkOf(known, "immediate") ? this.#immediate(at, operand).satisfies(check.predicate) : FALSE_FORMULA;
      case "literal":
        if (checkOf(known, "immediate")) return this.#immediate(at, operand).satisfies(equalTo(check.value));
        return truth(checkOf(known, "literal")?.value === check.value);
      case "constant": {
        // The check does not see through the hints that a search through copies skips.
        const nested = checksOf(here, "definedBy").find(({ throughCopies }) => !throughCopies)?.instruction;
        const bits = typeIn(known)?.bits ?? Infinity;
        if (nested === undefined || this.#rule.instructions[nested].opcodes[0] !== "G_CONSTANT" || bits > 64) {
          return truth(checkOf(known, "constant")?.value === check.value);
        }
        return this.#constant(nested).satisfies(equalTo(String(BigInt.asIntN(bits, BigInt(check.value)))));
      }
      default:
        return truth(isAmong(check, known));
    }
  }

  #unknown(name: string, width: number | undefined, own: readonly ImmediatePredicate[]): SymbolicImmediate {
    return getOrAdd(this.#unknowns, name, () => new SymbolicImmediate(VARIABLE + name, width, own));
  }

  #immediate(at: number, operand: number): SymbolicImmediate {
    const known = this.#checksAt(at, operand);
    const own = [
      ...checksOf(known, "immediatePredicate").map(({ predicate }) => predicate),
      ...checksOf(known, "literal").map(({ value }) => equalTo(value)),
    ];
    return this.#unknown(`immediate ${at}.${operand}`, 64, own);
  }

  /** The value of a G_CONSTANT or a G_FCONSTANT. */
  #constant(at: number): SymbolicImmediate {
    const own = checksOf(this.#rule.instructions[at].checks, "constantPredicate").map(({ predicate }) => predicate);
    return this.#unknown(`constant ${at}`, typeIn(this.#checksAt(at, 0))?.bits, own);
  }

  #instructionPasses(check: InstructionCheck, at: number): Formula {
    const matcher = this.#rule.instructions[at];
    const known = matcher.checks;
    const type = matcher.operands.length > 0 ? typeIn(this.#checksAt(at, 0)) : undefined;
    const isWhole = checksOf(known, "memoryVersusType").some(({ relation }) => relation === "equal");
    const bytes =
      checkOf(known, "memorySize")?.bytes ?? (isWhole && type && !type.scalable ? sizeInBytes(type) : undefined);
    switch (check.kind) {
      case "constantPredicate":
        return this.#constant(at).satisfies(check.predicate);
      case "ordering": {
        const passing = orderingsFor(matcher).filter((ordering) => satisfiesOrdering(check, { ordering }));
        return checkOf(known, "ordering") ? orderingIn(at, passing) : FALSE_FORMULA;
      }
      case "memorySize":
        return truth(bytes === check.bytes);
      case "memoryVersusType":
        if (check.relation === "smaller" && bytes && type && 8 * bytes < type.bits) return TRUE_FORMULA;
        return truth(isAmong(check, known));
      case "alignment":
        return truth(checksOf(known, "alignment").some(({ atLeast }) => atLeast >= check.atLeast));
      case "addressSpace":
        return truth(checksOf(known, "addressSpace").some((own) => own.anyOf.every((at) => check.anyOf.includes(at))));
      case "code":
        return truth(checksOf(known, "code").some((own) => isSameCode(own, check)));
      default:
        return truth(isAmong(check, known));
    }
  }
}

function isSameCode(a: CheckOf<"code">, b: CheckOf<"code">): boolean {
  return a.predicate.code === b.predicate.code && isDeepStrictEqual(a.operands, b.operands);
}

function isAmong(check: Check, known: readonly Check[]): boolean {
  return known.some((own) => own.kind === check.kind && isDeepStrictEqual(own, check));
}
