// LLVM's priority order: by complexity, and then by how specific the checks are.

import { getOrAdd } from "../../../support/maps.ts";
import type { Opcode } from "../../target/opcode-names.ts";
import type { InstructionCheck, InstructionMatcher, OperandCheck, OperandPlace } from "../matchers.ts";
import { mergeSort } from "./merge-sort.ts";

export interface Ranked {
  readonly complexity: number;
  readonly key: SortKey;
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
  namesake: 3,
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

/** An operand that a GISelPredicateCode reads counts as having one more check. */
const READ_BY_CODE = 14;

/** The parts of a matcher that decide its priority. Equal keys with one `known` are one object. */
export interface SortKey {
  readonly id: number;
  readonly opcode: Opcode;
  readonly checks: readonly number[];
  /** For each operand, the ranks of its checks. A nested instruction appears as its own key. */
  readonly operands: readonly (readonly (number | SortKey)[])[];
}

export function sortKeyOf(instructions: readonly InstructionMatcher[], known: Map<string, SortKey>): SortKey {
  const read: (OperandPlace | undefined)[] = [];
  const visit = (instruction: number): SortKey => {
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
    return getOrAdd(known, key, () => ({ id: known.size, opcode, checks, operands }));
  };
  return visit(0);
}

/** Negative if `a` goes first. A list of checks ties with any longer list that starts with it. */
function compareKeys(a: SortKey, b: SortKey): number {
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
function rank(check: number | SortKey): number {
  if (typeof check === "number") return check;
  return check.opcode === "G_CONSTANT" ? OPERAND_RANKS.literal + 0.5 : OPERAND_RANKS.definedBy;
}

function compareChecks(a: number | SortKey, b: number | SortKey): number {
  return rank(a) - rank(b) || (typeof a === "number" || typeof b === "number" ? 0 : compareKeys(a, b));
}

/** `rules` are in the order of their IDs. */
export function inPriorityOrder<Rule extends Ranked>(rules: readonly Rule[]): Rule[] {
  return mergeSort(rules, (a, b) => (b.complexity - a.complexity || compareKeys(a.key, b.key)) < 0);
}
