// LLVM's priority order: by complexity, and then by how specific the checks are.

import type { Opcode } from "../../target/opcode-names.ts";
import type { InstructionCheck, InstructionMatcher, OperandCheck, OperandPlace } from "../matchers.ts";
import { mergeSort } from "./merge-sort.ts";

interface Ranked {
  readonly complexity: number;
  readonly instructions: readonly InstructionMatcher[];
}

/** A check of a lower rank goes first. */
const INSTRUCTION_RANKS: Readonly<Record<InstructionCheck["kind"], number>> = {
  constantPredicate: 0,
  ordering: 1,
  memorySize: 2,
  memoryVersusType: 3,
  addressSpace: 4,
  alignment: 5,
  splat: 6,
  uses: 7,
  code: 9,
};

const OPERAND_RANKS: Readonly<Record<OperandCheck["kind"], number>> = {
  immediatePredicate: 0,
  immediate: 1,
  leafCode: 2,
  same: 3,
  complex: 4,
  intrinsic: 5,
  comparison: 6,
  definedBy: 7,
  constant: 8,
  literal: 9,
  type: 10,
  pointer: 11,
  bank: 12,
  block: 13,
};

/** That a predicate's code reads an operand counts as one more check on it. */
const READ_BY_CODE = 14;

/** What is compared of a matcher. Equal outlines are one object. */
interface Outline {
  readonly id: number;
  readonly opcode: Opcode;
  readonly checks: readonly number[];
  /** For each operand, the ranks of its checks, with an outline for the instruction that defines it. */
  readonly operands: readonly (readonly (number | Outline)[])[];
}

function outlineOf(instructions: readonly InstructionMatcher[], known: Map<string, Outline>): Outline {
  const read: (OperandPlace | undefined)[] = [];
  const visit = (instruction: number): Outline => {
    const matcher = instructions[instruction];
    const [opcode] = matcher.opcodes;
    const checks = matcher.checks.map((check) => {
      if (check.kind === "code") read.push(...check.operands);
      return INSTRUCTION_RANKS[check.kind] + (check.kind === "uses" ? check.count : 0);
    });
    let key = `${opcode} ${checks.join()}`;
    const operands = matcher.operands.map((operandChecks, operand) => {
      const ranks = operandChecks.map((check) => {
        if (check.kind === "definedBy") return visit(check.instruction);
        return OPERAND_RANKS[check.kind === "pointer" && check.addressSpace !== undefined ? "type" : check.kind];
      });
      if (read.some((place) => place?.instruction === instruction && place.operand === operand)) {
        ranks.splice(1, 0, READ_BY_CODE);
      }
      key += ";";
      for (const rank of ranks) key += typeof rank === "number" ? `${rank},` : `#${rank.id},`;
      return ranks;
    });
    let outline = known.get(key);
    if (!outline) known.set(key, (outline = { id: known.size, opcode, checks, operands }));
    return outline;
  };
  return visit(0);
}

/** Negative if `a` goes first. A list that ends early ties with any that it begins. */
function compareOutlines(a: Outline, b: Outline): number {
  if (a === b) return 0;
  if (a.operands.length !== b.operands.length) return b.operands.length - a.operands.length;
  if (a.opcode !== b.opcode) return a.opcode < b.opcode ? -1 : 1;
  for (let index = 0; index < Math.min(a.checks.length, b.checks.length); index++) {
    if (a.checks[index] !== b.checks[index]) return a.checks[index] - b.checks[index];
  }
  for (let operand = 0; operand < a.operands.length; operand++) {
    const ours = a.operands[operand];
    const theirs = b.operands[operand];
    if (ours.length !== theirs.length) return theirs.length - ours.length;
    for (let index = 0; index < ours.length; index++) {
      const order = compareChecks(ours[index], theirs[index]);
      if (order !== 0) return order;
    }
  }
  return 0;
}

/** A G_CONSTANT of any value comes after other instructions, and after an exact constant. */
function rank(check: number | Outline): number {
  if (typeof check === "number") return check;
  return check.opcode === "G_CONSTANT" ? OPERAND_RANKS.literal + 0.5 : OPERAND_RANKS.definedBy;
}

function compareChecks(a: number | Outline, b: number | Outline): number {
  return rank(a) - rank(b) || (typeof a === "number" || typeof b === "number" ? 0 : compareOutlines(a, b));
}

export function inPriorityOrder<Rule extends Ranked>(rules: readonly Rule[]): Rule[] {
  const outlines = new Map<string, Outline>();
  const entries = rules.map((rule) => ({
    rule,
    complexity: rule.complexity,
    outline: outlineOf(rule.instructions, outlines),
  }));
  return mergeSort(entries, (a, b) => (b.complexity - a.complexity || compareOutlines(a.outline, b.outline)) < 0).map(
    ({ rule }) => rule,
  );
}
