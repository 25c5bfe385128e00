// Which instructions are the legalizer's concern, and which rules apply to a function.

import { InputError } from "../../support/diagnostics.ts";
import { isHint } from "../mir/analysis/definitions.ts";
import type { MachineFunction } from "../mir/function.ts";
import type { Instruction } from "../mir/instruction.ts";
import { changesOnlyKind } from "../mir/kinds/hidden.ts";
import type { TargetDescription } from "../target/description.ts";
import type { Subtarget } from "../target/subtarget.ts";
import type { Type } from "../target/types.ts";
import { lowerBfloat } from "./float/bfloat.ts";
import type { Machine, TargetLegality } from "./hooks.ts";
import { isType, NO_TYPE, queryOf } from "./rules/query.ts";
import { type Decision, RuleBook } from "./rules/rule-book.ts";

/** A pass's context has these. */
export type Settings = Omit<Machine, "subtarget">;

/** Hints and a target's own generic opcodes are always legal. */
export function needsLegalizing({ isGeneric, descriptor, opcode }: Instruction): boolean {
  return isGeneric && descriptor.namespace === "TargetOpcode" && !isHint(opcode);
}

export function machineOf(
  { subtarget }: MachineFunction,
  { optLevel, codeModel, relocationModel, abi }: Settings,
): Machine {
  return { subtarget, optLevel, codeModel, relocationModel, abi };
}

const books = new WeakMap<TargetLegality, WeakMap<Subtarget, Map<string, RuleBook>>>();

export function rulesFor(target: TargetLegality, machine: Machine, description: TargetDescription): RuleBook {
  const bySubtarget = books.get(target) ?? new WeakMap<Subtarget, Map<string, RuleBook>>();
  const bySettings = bySubtarget.get(machine.subtarget) ?? new Map<string, RuleBook>();
  const settings = [machine.optLevel, machine.codeModel, machine.relocationModel, machine.abi].join();
  let book = bySettings.get(settings);
  if (!book) {
    if (typeof target.defineRules !== "function")
      throw new InputError("the target's 'legality' has no function 'defineRules'");
    book = new RuleBook(description);
    target.defineRules(book, machine);
    const adjustments = new RuleBook(description);
    target.adjustRules?.(adjustments, machine);
    book.putFirst(adjustments);
    books.set(target, bySubtarget.set(machine.subtarget, bySettings.set(settings, book)));
  }
  return book;
}

const names = (argument: unknown, element: Type): boolean =>
  Array.isArray(argument)
    ? argument.some((each) => names(each, element))
    : isType(argument) && argument.element === element;

/** Rules are written for IEEE floats, so arithmetic in another format is legal only by a rule that lists its type. */
export function decisionFor(rules: RuleBook, instruction: Instruction): Decision {
  const format = instruction.fn.hiddenKinds?.otherFormatOf(instruction);
  if (!format) return rules.decide(queryOf(instruction));
  const query = queryOf(instruction, format);
  const decision = rules.decide(query);
  if (decision.action === "legal" && names(decision.rule?.call, format)) return decision;
  const rewrite = format.numberKind === "bfloat" ? lowerBfloat : undefined;
  return { query, action: rewrite ? "lower" : "unsupported", rewrite, typeIndex: 0, type: NO_TYPE, place: 0 };
}

/** The first that the rules call neither legal nor custom. A target with no rules has none. */
export function firstIllegalInstruction(
  fn: MachineFunction,
  target: TargetLegality | undefined,
  settings: Settings,
): Instruction | undefined {
  if (!target) return undefined;
  const rules = rulesFor(target, machineOf(fn, settings), fn.description);
  for (const block of fn.blocks) {
    for (let instruction = block.first; instruction; instruction = instruction.next) {
      if (!needsLegalizing(instruction) || changesOnlyKind(instruction)) continue;
      const { action } = decisionFor(rules, instruction);
      if (action !== "legal" && action !== "custom") return instruction;
    }
  }
  return undefined;
}
