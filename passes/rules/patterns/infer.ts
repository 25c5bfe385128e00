// Type inference: every node narrows the types around it, over and over, until nothing changes.

import type { InputError } from "../../../support/diagnostics.ts";
import type { TdRecord } from "../../tablegen/index.ts";
import type { DagInfo } from "./dag-info.ts";
import {
  type Constraint,
  type InstructionHead,
  type IntegerHead,
  type IntrinsicHead,
  type NodeHead,
  roleOf,
  takesDefault,
} from "./heads.ts";
import { patternError } from "./pattern.ts";
import { type PatternNode, printTree } from "./tree.ts";
import type { TypeSet, TypeTable } from "./type-sets.ts";

export type NamedNodes = ReadonlyMap<string, readonly PatternNode[]>;

function contradiction(owner: TdRecord, node: PatternNode, result: number): InputError {
  const candidates = [...new Set(node.types[result].byMode.flatMap((types) => types ?? []))].map(({ name }) => name);
  const before = candidates.length > 0 && candidates.length <= 8 ? `, which could be ${candidates.join(" or ")}` : "";
  return owner.error(
    `Type set is empty for each HW mode in '${owner.name}': no type fits ${printTree(node, 0)}${before}`,
  );
}

/** Merges `required` into one result of a node. */
export function narrow(table: TypeTable, owner: TdRecord, node: PatternNode, result: number, required: TypeSet): void {
  const merged = table.merge(node.types[result], required);
  if (!merged.isPossible && !merged.isUnknown) throw contradiction(owner, node, result);
  node.types[result] = merged;
}

export const isUndecided = (node: PatternNode): boolean => node.types.some((types) => !types.isDecided);

export class Inference {
  /** Set whenever a type is narrowed. Callers clear it. */
  changed = false;
  readonly #dagInfo: DagInfo;
  readonly #owner: TdRecord;
  /** Set for fragments. One whose types this target lacks is an error only once a pattern uses it. */
  readonly #allowsContradiction: boolean;

  constructor(dagInfo: DagInfo, owner: TdRecord, { allowsContradiction = false } = {}) {
    this.#dagInfo = dagInfo;
    this.#owner = owner;
    this.#allowsContradiction = allowsContradiction;
  }

  /**
   * Infers types to a fixed point, and drops bitconverts that change nothing. Nodes with the same name get the same
   * type, which is that of the name in `inputs`, if given.
   */
  inferTypes(trees: PatternNode[], names: NamedNodes, inputs?: NamedNodes): void {
    do {
      this.changed = false;
      for (let index = 0; index < trees.length; index++) {
        this.visit(trees[index]);
        trees[index] = this.#withoutNoOpCasts(trees[index]);
      }
      for (const [name, nodes] of names) {
        if (inputs) this.#takeInputType(name, nodes, inputs, trees[0]);
        for (let index = 1; index < nodes.length; index++) this.unify(nodes[index - 1], 0, nodes[index], 0);
      }
    } while (this.changed);
  }

  unify(a: PatternNode, aResult: number, b: PatternNode, bResult: number): void {
    this.#require(a, aResult, this.#typesOf(b, bResult));
    this.#require(b, bResult, a.types[aResult]);
  }

  visit(node: PatternNode): void {
    const { head } = node;
    switch (head.kind) {
      case "leaf":
        return this.#require(node, 0, node.name === "" ? head.bareTypes : head.namedTypes);
      case "node":
        return this.#visitNode(node, head);
      case "instruction":
        return this.#visitInstruction(node, head);
      case "integer":
        return this.#visitInteger(node, head);
      case "intrinsic":
        return this.#visitIntrinsic(node, head);
      case "complex": {
        const types = this.#dagInfo.types.of(head.record.getRecord("Ty"));
        if (types.inMode(0)[0]?.name !== "untyped") this.#require(node, 0, types);
        return this.#visitChildren(node);
      }
      case "transform":
        if (node.children.length !== 1) this.#fail(`Node transform '${head.name}' requires one operand!`);
        return this.#visitChildren(node);
      case "set":
      case "implicit":
        return this.#fail(`'${head.name}' belongs only at the top of an instruction's pattern`);
      case "placeholder":
      case "fragment":
        return;
    }
  }

  #takeInputType(name: string, nodes: readonly PatternNode[], inputs: NamedNodes, root: PatternNode): void {
    const input = inputs.get(name)?.[0];
    if (!input) this.#fail(`Node '${name}' in output pattern but not input pattern`);
    for (const node of nodes) {
      // A result that is just `RC:$x` is a copy, and may change the type.
      if (node !== root || roleOf(node.head) !== "registerClass") this.#require(node, 0, this.#typesOf(input, 0));
    }
  }

  #withoutNoOpCasts(node: PatternNode): PatternNode {
    const { children } = node;
    if (node.head.name === "bitconvert" && node.name === "" && node.predicates.length === 0) {
      const [types] = node.types;
      if (isConcrete(types) && types.canonical === children[0].types[0].canonical) {
        this.changed = true;
        return this.#withoutNoOpCasts(children[0]);
      }
    }
    for (let index = 0; index < children.length; index++) {
      if (children[index].children.length > 0) children[index] = this.#withoutNoOpCasts(children[index]);
    }
    return node;
  }

  #visitChildren(node: PatternNode): void {
    for (const child of node.children) this.visit(child);
  }

  #visitInteger(node: PatternNode, { value }: IntegerHead): void {
    this.#set(node, 0, this.#dagInfo.relations.integer(node.types[0]));
    if (value === 0 || !node.types[0].isDecided) return;
    for (const candidates of node.types[0].byMode) {
      const type = candidates?.[0];
      if (type && type.size > 0 && type.size < 64 && (value >= 2 ** type.size || value < -(2 ** (type.size - 1)))) {
        this.#fail(`Integer value '${value}' is out of range for type '${type.name}'!`);
      }
    }
  }

  #visitIntrinsic(node: PatternNode, { info, signature, resultCount }: IntrinsicHead): void {
    const { children } = node;
    const expected = signature.length - resultCount;
    if (children.length !== expected) {
      this.#fail(`Intrinsic '${info.name}' expects ${expected} operands, not ${children.length} operands!`);
    }
    for (let result = 0; result < resultCount; result++) this.#require(node, result, signature[result].types);
    for (let index = 0; index < expected; index++) {
      this.visit(children[index]);
      this.#require(children[index], 0, signature[resultCount + index].types);
    }
  }

  #visitNode(node: PatternNode, head: NodeHead): void {
    if (head.operandCount >= 0 && node.children.length !== head.operandCount) {
      this.#fail(`${head.name} node requires exactly ${head.operandCount} operands!`);
    }
    this.#visitChildren(node);
    for (const constraint of head.constraints) this.#apply(node, constraint);
  }

  #apply(node: PatternNode, constraint: Constraint): void {
    const { relations, types } = this.#dagInfo;
    const subject = this.#operandNode(node, constraint.at);
    const result = subject === node ? constraint.at : 0;
    const known = this.#typesOf(subject, result);
    if (constraint.kind === "is") return this.#require(subject, result, constraint.types);
    if (constraint.kind === "restrict") return this.#set(subject, result, constraint.restrict(known));
    if (constraint.kind === "elementIs") {
      return this.#set(subject, result, relations.elementOf(constraint.types, known)[1]);
    }

    const other = this.#operandNode(node, constraint.other);
    const otherResult = other === node ? constraint.other : 0;
    if (constraint.kind === "same") return this.unify(subject, result, other, otherResult);
    if (constraint.kind === "relate") {
      const narrowed = constraint.relate(known, this.#typesOf(other, otherResult));
      this.#set(subject, result, narrowed[0]);
      return this.#set(other, otherResult, narrowed[1]);
    }
    const { head } = subject;
    if (head.kind !== "leaf" || head.role !== "valueType") this.#fail(`${node.head.name} expects a VT operand!`);
    this.#set(other, otherResult, relations.smallerThan(types.of(head.record), this.#typesOf(other, otherResult))[1]);
  }

  /** The node whose type a constraint means. Constraints number the node's results, and then its children. */
  #operandNode(node: PatternNode, position: number): PatternNode {
    if (position < node.types.length) return node;
    const child = node.children[position - node.types.length];
    return child ?? this.#fail(`Invalid operand number in type constraint ${position} of ${node.head.name}`);
  }

  #visitInstruction(node: PatternNode, head: InstructionHead): void {
    const { children } = node;
    const { operands, implicitResult } = head;
    const explicitCount = Math.min(head.defCount, head.setCount, node.types.length);
    for (let result = 0; result < explicitCount; result++) this.#require(node, result, operands[result].types);
    if (implicitResult && explicitCount < node.types.length) this.#require(node, explicitCount, implicitResult);
    if (head.name === "INSERT_SUBREG" && children.length > 0) this.unify(node, 0, children[0], 0);
    if (head.name === "REG_SEQUENCE") this.#checkSequence(children);

    let used = 0;
    for (let index = head.setCount; index < operands.length; index++) {
      if (takesDefault(head, index, used < children.length)) continue;
      const { types, parts } = operands[index];
      const first = this.#childFor(node, used);
      if (this.#operandCount(first) >= parts.length) this.#require(children[used++], 0, types);
      else for (const part of parts) this.#require(this.#childFor(node, used++), 0, part);
    }
    if (!head.isVariadic && used !== children.length) {
      this.#fail(`Instruction '${head.name}' was provided ${children.length} operands but expected only ${used}!`);
    }
    this.#visitChildren(node);
  }

  #childFor({ head, children }: PatternNode, index: number): PatternNode {
    if (index < children.length) return children[index];
    this.#fail(`Instruction '${head.name}' expects more than the provided ${children.length} operands!`);
  }

  #operandCount({ head }: PatternNode): number {
    return head.kind === "leaf" ? head.operandCount : head.kind === "complex" ? head.record.getInt("NumOperands") : 1;
  }

  #checkSequence(children: readonly PatternNode[]): void {
    if (children.length < 3) this.#fail("REG_SEQUENCE requires at least 3 operands!");
    if (children.length % 2 === 0) this.#fail("REG_SEQUENCE requires an odd number of operands!");
    if (roleOf(children[0].head) !== "registerClass") {
      this.#fail("REG_SEQUENCE requires a RegisterClass for first operand!");
    }
    for (let index = 2; index < children.length; index += 2) {
      if (roleOf(children[index].head) !== "subRegisterIndex") {
        this.#fail(`REG_SEQUENCE requires a SubRegIndex for operand ${index}!`);
      }
    }
  }

  #typesOf(node: PatternNode, result: number): TypeSet {
    return node.types[result] ?? this.#fail(`'${node.head.name}' has no result, but is used as a value`);
  }

  #require(node: PatternNode, result: number, required: TypeSet): void {
    const known = this.#typesOf(node, result);
    if (known !== required) this.#set(node, result, this.#dagInfo.types.merge(known, required));
  }

  #set(node: PatternNode, result: number, types: TypeSet): void {
    if (node.types[result] === types) return;
    if (!types.isPossible && !this.#allowsContradiction) throw contradiction(this.#owner, node, result);
    node.types[result] = types;
    this.changed = true;
  }

  #fail(message: string): never {
    throw patternError(this.#owner, message);
  }
}

/** Exactly one type in every mode. */
function isConcrete(types: TypeSet): boolean {
  return !types.isUnknown && types.byMode.every((candidates) => candidates === undefined || candidates.length === 1);
}
