// A decision tree that narrows an opcode's rules to the few that an instruction can match. A branch is built the
// first time that an instruction takes it, so a large target costs only what a file uses.
import { addTo } from "../../../support/maps.ts";
import { memoized } from "../../../support/memoized.ts";
import type { Instruction } from "../../mir/instruction.ts";
import type { Opcode } from "../../target/opcode-names.ts";
import { typeNamed, untypedName } from "../../target/types.ts";
import type { LoadedRules, OperandMatcher, Rule } from "../rule.ts";
import { accessBytes, comparisonAt, comparisonName, constantAt, definitionOf, intrinsicAt, typeAt } from "./checks.ts";

type Value = string | number | bigint | undefined;

/** A property of an instruction, and the value that one rule needs it to have. */
interface Requirement {
  readonly ask: (root: Instruction) => Value;
  readonly answer: Value;
}

interface Entry {
  readonly rule: Rule;
  /** Keyed by the property, as in `/1/0 type`. */
  readonly required: ReadonlyMap<string, Requirement>;
}

type Read = (instruction: Instruction, index: number) => Value;

/** An untyped value matches rules for every kind, so the tree tells types apart by their shape alone. */
const shapeAt = (instruction: Instruction, index: number): string | undefined =>
  typeAt(instruction, index)?.untyped.name;

const immediateAt: Read = ({ operands }, index) => {
  const operand = operands.at(index);
  return operand?.kind === "immediate" ? operand.value : undefined;
};

function* operandRequirements(checks: OperandMatcher, opcode: Opcode): Generator<[string, Read, Value]> {
  for (const check of checks) {
    if (check.kind === "type") yield ["type", shapeAt, untypedName(check.type)];
    else if (check.kind === "intrinsic") yield ["intrinsic", intrinsicAt, check.name];
    else if (check.kind === "comparison") {
      yield ["comparison", comparisonAt, comparisonName(check.float, check.predicate)];
    } else if (check.kind === "literal" && opcode !== "G_CONSTANT") yield ["literal", immediateAt, BigInt(check.value)];
    else if (check.kind === "constant") {
      const width = checks.map((other) => other.kind === "type" && typeNamed(other.type)?.element.bits).find(Boolean);
      if (width) yield ["constant", constantAt, BigInt.asIntN(width, BigInt(check.value))];
    }
  }
}

function requirementsOf(rule: Rule): Map<string, Requirement> {
  const required = new Map<string, Requirement>();
  const visit = (at: number, path: string, locate: (root: Instruction) => Instruction | undefined): void => {
    const add = (name: string, read: Read, index: number, answer: Value): void => {
      const ask = (root: Instruction): Value => {
        const instruction = locate(root);
        return instruction && read(instruction, index);
      };
      required.set(`${path}/${index} ${name}`, { ask, answer });
    };
    const { opcodes, checks, operands } = rule.instructions[at];
    if (at > 0 && opcodes.length === 1) add("opcode", ({ opcode }) => opcode, 0, opcodes[0]);
    for (const check of checks) if (check.kind === "memorySize") add("bytes", accessBytes, 0, check.bytes);
    for (const [index, operand] of operands.entries()) {
      for (const [name, read, answer] of operandRequirements(operand, opcodes[0])) add(name, read, index, answer);
      for (const check of operand) {
        if (check.kind !== "definedBy") continue;
        visit(check.instruction, `${path}/${index}${check.throughCopies ? "*" : ""}`, (root) => {
          const user = locate(root);
          return user && definitionOf(user, index, check.throughCopies);
        });
      }
    }
  };
  visit(0, "", (root) => root);
  return required;
}

interface Switch {
  readonly ask: Requirement["ask"];
  readonly asked: ReadonlySet<string>;
  readonly byAnswer: ReadonlyMap<Value, readonly Entry[]>;
  /** The rules that do not check this property. */
  readonly others: readonly Entry[];
  readonly branches: Map<Value, Node>;
}

type Node = Switch | { readonly rules: readonly Rule[] };

/** Switches on the property that the most rules check. */
function buildNode(entries: readonly Entry[], asked: ReadonlySet<string>): Node {
  const votes = new Map<string, number>();
  let best: { name: string; votes: number; ask: Requirement["ask"] } | undefined;
  for (const { required } of entries) {
    for (const [name, { ask }] of required) {
      if (asked.has(name)) continue;
      const count = (votes.get(name) ?? 0) + 1;
      votes.set(name, count);
      if (count > (best?.votes ?? 1)) best = { name, votes: count, ask };
    }
  }
  if (!best) return { rules: entries.map(({ rule }) => rule) };

  const byAnswer = new Map<Value, Entry[]>();
  const others: Entry[] = [];
  for (const entry of entries) {
    const requirement = entry.required.get(best.name);
    if (!requirement) others.push(entry);
    else addTo(byAnswer, requirement.answer, entry);
  }
  return { ask: best.ask, asked: new Set([...asked, best.name]), byAnswer, others, branches: new Map() };
}

function branchOf(node: Switch, root: Instruction): Node {
  const given = node.ask(root);
  const answer = node.byAnswer.has(given) ? given : undefined;
  let branch = node.branches.get(answer);
  if (!branch) {
    const entries = [...(node.byAnswer.get(answer) ?? []), ...node.others];
    entries.sort((a, b) => a.rule.index - b.rule.index);
    node.branches.set(answer, (branch = buildNode(entries, node.asked)));
  }
  return branch;
}

const ASKED_FIRST = new Set(["/0 type"]);

export class MatcherTree {
  /** By opcode, and then by the shape of the first operand. */
  readonly #top: (opcode: Opcode) => (type: string | undefined) => Node;

  constructor(rules: Pick<LoadedRules, "rulesForType">) {
    const entryOf = memoized((rule: Rule): Entry => ({ rule, required: requirementsOf(rule) }));
    this.#top = memoized((opcode) =>
      memoized((type) => buildNode(rules.rulesForType(opcode, type).map(entryOf), ASKED_FIRST)),
    );
  }

  /** In priority order. No other rule matches; these have still to be checked. */
  candidates(root: Instruction): readonly Rule[] {
    let node = this.#top(root.opcode)(shapeAt(root, 0));
    while ("ask" in node) node = branchOf(node, root);
    return node.rules;
  }
}
