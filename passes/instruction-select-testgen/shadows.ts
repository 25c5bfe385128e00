// When an earlier rule takes everything that a later one matches. Every answer here is a proof, so doubt counts as no.

import { isDeepStrictEqual } from "node:util";
import { isHint } from "../mir/analysis/definitions.ts";
import type { CxxEvaluator } from "../rules/cxx/evaluator.ts";
import { anyOf, combine, type EvalContext, type Formula } from "../rules/cxx/formula.ts";
import { satisfiesOrdering } from "../rules/matcher/checks.ts";
import { type Check, checkOf, checksOf } from "../rules/queries.ts";
import type { ImmediatePredicate, InstructionCheck, OperandCheck, OperandPlace, Rule } from "../rules/rule.ts";
import type { TargetDescription } from "../target/description.ts";
import { sizeInBytes, typeNamed } from "../target/types.ts";
import { orderingsFor } from "./accesses.ts";
import { TRUE, variableIs } from "./features.ts";
import type { Premises } from "./premises.ts";
import { looksThroughCopies, type Slots } from "./slots.ts";
import { equalTo, UnknownImmediate } from "./unknown-immediate.ts";

const FALSE: Formula = { kind: "constant", value: false };
const truth = (holds: boolean): Formula => (holds ? TRUE : FALSE);

export const VARIABLE = "in the match, ";
const orderingIs = (at: number, ordering: string): Formula => variableIs(`${VARIABLE}ordering ${at}`, ordering);

/** What is known of any instructions that one rule matches. */
export class Match {
  readonly #rule: Rule;
  readonly #slots: Slots;
  readonly #description: TargetDescription;
  /** All places of a slot hold the same register. */
  readonly #isTight: boolean;
  readonly #unknowns = new Map<string, UnknownImmediate>();

  constructor({ rule, slots, hasSingleResults }: Premises, description: TargetDescription) {
    this.#rule = rule;
    this.#slots = slots;
    this.#description = description;
    this.#isTight = hasSingleResults && !looksThroughCopies(rule);
  }

  /** Over the variables that `takenBy` has used so far. */
  facts(evaluator: CxxEvaluator, situation: EvalContext): Formula {
    for (const [at, { opcodes, operands }] of this.#rule.instructions.entries()) {
      if (opcodes[0] === "G_CONSTANT" || opcodes[0] === "G_FCONSTANT") this.#constant(at);
      for (const [operand, checks] of operands.entries())
        if (checkOf(checks, "immediatePredicate")) this.#immediate(at, operand);
    }
    const values = Array.from(this.#unknowns.values(), (unknown) => unknown.facts(evaluator, situation));
    const orderings = this.#rule.instructions.map((matcher, at) =>
      checkOf(matcher.checks, "ordering")
        ? combine(
            "or",
            orderingsFor(matcher).map((each) => orderingIs(at, each)),
          )
        : TRUE,
    );
    return combine("and", [...values, ...orderings]);
  }

  /** Where this formula holds, the earlier rule's matchers accept the instructions too. */
  takenBy(earlier: Rule): Formula {
    /** The instruction of ours that each of the earlier rule's stands on. */
    const mapped: number[] = [];
    const needs: Formula[] = [];
    const need = (formula: Formula): boolean => formula !== FALSE && needs.push(formula) > 0;
    const ours = (place?: OperandPlace): OperandPlace | undefined =>
      place && { ...place, instruction: mapped[place.instruction] };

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
      const isChecked = (operand: number): boolean => theirs === 0 || operand > 0;
      return (
        operands.every((each, operand) => !isChecked(operand) || each.every((check) => operandHolds(check, operand))) &&
        checks.every((check) =>
          need(
            this.#instructionPasses(
              check.kind === "code" ? { ...check, operands: check.operands.map(ours) } : check,
              at,
            ),
          ),
        )
      );
    };
    return visit(0, 0) ? combine("and", needs) : FALSE;
  }

  #checksAt(at: number, operand: number): readonly OperandCheck[] {
    return this.#isTight ? this.#slots[at][operand].checks : this.#rule.instructions[at].operands[operand];
  }

  #areSame(a: OperandPlace, b: OperandPlace, throughCopies: boolean): boolean {
    if (this.#isTight) return this.#slots[a.instruction][a.operand] === this.#slots[b.instruction][b.operand];
    const own = checkOf(this.#checksAt(a.instruction, a.operand), "same");
    return !!own && isDeepStrictEqual(own.as, b) && (throughCopies || !own.throughCopies);
  }

  /** If no bank or several cover the class, the target's C++ decides, and only the class itself is sure to agree. */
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
          return TRUE;
        return truth(checksOf(known, "bank").some((own) => this.#bankOf(own) === this.#bankOf(check)));
      case "complex":
        return truth(checkOf(here, "complex")?.matcher === check.matcher);
      case "leafCode":
        return truth(checksOf(here, "leafCode").some(({ predicate }) => predicate.code === check.predicate.code));
      case "immediatePredicate":
        return checkOf(known, "immediate") ? this.#immediate(at, operand).satisfies(check.predicate) : FALSE;
      case "literal":
        if (checkOf(known, "immediate")) return this.#immediate(at, operand).satisfies(equalTo(check.value));
        return truth(checkOf(known, "literal")?.value === check.value);
      case "constant": {
        // The check does not see through the hints that a search through copies skips.
        const nested = checksOf(here, "definedBy").find(({ throughCopies }) => !throughCopies)?.instruction;
        const bits = typeNamed(checkOf(known, "type")?.type ?? "")?.bits ?? Infinity;
        if (nested === undefined || this.#rule.instructions[nested].opcodes[0] !== "G_CONSTANT" || bits > 64) {
          return truth(checkOf(known, "constant")?.value === check.value);
        }
        return this.#constant(nested).satisfies(equalTo(String(BigInt.asIntN(bits, BigInt(check.value)))));
      }
      default:
        return truth(isAmong(check, known));
    }
  }

  #unknown(name: string, width: number | undefined, own: readonly ImmediatePredicate[]): UnknownImmediate {
    if (!this.#unknowns.has(name)) this.#unknowns.set(name, new UnknownImmediate(VARIABLE + name, width, own));
    return this.#unknowns.get(name)!;
  }

  #immediate(at: number, operand: number): UnknownImmediate {
    const known = this.#checksAt(at, operand);
    const own = [
      ...checksOf(known, "immediatePredicate").map(({ predicate }) => predicate),
      ...checksOf(known, "literal").map(({ value }) => equalTo(value)),
    ];
    return this.#unknown(`immediate ${at}.${operand}`, 64, own);
  }

  /** The value of a G_CONSTANT or a G_FCONSTANT. */
  #constant(at: number): UnknownImmediate {
    const type = checkOf(this.#checksAt(at, 0), "type")?.type;
    const own = checksOf(this.#rule.instructions[at].checks, "constantPredicate").map(({ predicate }) => predicate);
    return this.#unknown(`constant ${at}`, type === undefined ? undefined : typeNamed(type)?.bits, own);
  }

  #instructionPasses(check: InstructionCheck, at: number): Formula {
    const matcher = this.#rule.instructions[at];
    const known = matcher.checks;
    const typeName = matcher.operands.length > 0 ? checkOf(this.#checksAt(at, 0), "type")?.type : undefined;
    const type = typeName === undefined ? undefined : typeNamed(typeName);
    const isWhole = checksOf(known, "memoryVersusType").some(({ relation }) => relation === "equal");
    const bytes =
      checkOf(known, "memorySize")?.bytes ?? (isWhole && type && !type.scalable ? sizeInBytes(type) : undefined);
    switch (check.kind) {
      case "constantPredicate":
        return this.#constant(at).satisfies(check.predicate);
      case "ordering": {
        const passing = orderingsFor(matcher).filter((ordering) => satisfiesOrdering(check, { ordering }));
        return checkOf(known, "ordering")
          ? combine(
              "or",
              passing.map((each) => orderingIs(at, each)),
            )
          : FALSE;
      }
      case "memorySize":
        return truth(bytes === check.bytes);
      case "memoryVersusType":
        if (check.relation === "smaller" && bytes && type && 8 * bytes < type.bits) return TRUE;
        return truth(isAmong(check, known));
      case "alignment":
        return truth(checksOf(known, "alignment").some(({ atLeast }) => atLeast >= check.atLeast));
      case "addressSpace":
        return truth(
          checksOf(known, "addressSpace").some(({ anyOf }) => anyOf.every((space) => check.anyOf.includes(space))),
        );
      case "code":
        return truth(
          checksOf(known, "code").some(
            (own) => own.predicate.code === check.predicate.code && isDeepStrictEqual(own.operands, check.operands),
          ),
        );
      default:
        return truth(isAmong(check, known));
    }
  }
}

function isAmong(check: Check, known: readonly Check[]): boolean {
  return known.some((own) => own.kind === check.kind && isDeepStrictEqual(own, check));
}
