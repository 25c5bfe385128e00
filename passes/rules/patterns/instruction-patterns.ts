// An instruction's own `Pattern`, rewritten as the source and result trees that a `Pat` would have.
import type { TdRecord, Value } from "../../tablegen/index.ts";
import { patternError } from "./errors.ts";
import type { Fragments } from "./fragments.ts";
import { type InstructionHead, type InstructionOperand, roleOf } from "./heads.ts";
import { Inference } from "./infer.ts";
import { parseTree, untypedNode } from "./parse.ts";
import { namedNodes, type PatternNode } from "./tree.ts";
import type { Vocabulary } from "./vocabulary.ts";

export interface WrittenPattern {
  readonly source: PatternNode;
  readonly result: PatternNode;
  readonly setsPhysicalRegister: boolean;
}

/** Finds the named values that an instruction's pattern reads and sets. */
class Values {
  readonly inputs = new Map<string, PatternNode>();
  readonly outputs = new Map<string, PatternNode>();
  setsPhysicalRegister = false;
  readonly #owner: TdRecord;
  readonly #fragments: Fragments;
  readonly #inference: Inference;

  constructor(vocabulary: Vocabulary, fragments: Fragments, owner: TdRecord) {
    this.#owner = owner;
    this.#fragments = fragments;
    this.#inference = new Inference(vocabulary, owner);
  }

  gather(written: PatternNode): void {
    const node = written.name === "" ? written : this.#resolved(written);
    const { head, children, name } = node;
    if (head.kind === "set") {
      if (children.length === 0) this.#fail("set requires operands!");
      for (const destination of children.slice(0, -1)) this.#addOutput(this.#resolved(destination));
      return this.gather(children[children.length - 1]);
    }
    for (const child of children) this.gather(child);
    if (name === "" || head.name === "srcvalue") return;
    const earlier = this.inputs.get(name);
    if (!earlier) this.inputs.set(name, node);
    else if (earlier.head !== head) this.#fail(`All $${name} inputs must agree with each other`);
  }

  #resolved(node: PatternNode): PatternNode {
    if (node.head.kind === "leaf") {
      this.#inference.visit(node);
      return node;
    }
    const trees = this.#fragments.expand(this.#owner, node);
    this.#inference.settle(trees, namedNodes(trees));
    return trees[0] ?? node;
  }

  #addOutput(destination: PatternNode): void {
    const { head, name } = destination;
    if (head.kind !== "leaf") this.#fail("set destination should be a register!");
    if (head.role === "register") {
      this.setsPhysicalRegister = true;
      return;
    }
    if (head.role !== "registerClass" && head.role !== "valueType" && !head.record.isA("PointerLikeRegClass")) {
      this.#fail("set destination should be a register!");
    }
    if (name === "") this.#fail("set destination must have a name!");
    if (this.outputs.has(name)) this.#fail(`cannot set '${name}' multiple times`);
    this.outputs.set(name, destination);
  }

  #fail(message: string): never {
    throw patternError(this.#owner, message);
  }
}

function agrees(operand: InstructionOperand, { head }: PatternNode): boolean {
  return (
    head.kind !== "leaf" || head.record === operand.record || head.role === "valueType" || roleOf(head) === "complex"
  );
}

export function readInstructionPattern(
  vocabulary: Vocabulary,
  fragments: Fragments,
  head: InstructionHead,
  dags: readonly Value[],
): WrittenPattern {
  const { record } = head;
  const trees = dags.map((dag) => parseTree(vocabulary, record, "source", dag));
  const values = new Values(vocabulary, fragments, record);
  for (const tree of trees) {
    if (tree.types.length > 0)
      throw patternError(record, "Top-level forms in instruction pattern should have void types");
    values.gather(tree);
  }

  const result = untypedNode(vocabulary, head, []);
  const { inputs, outputs } = values;
  const outputCount = outputs.size;
  for (const [index, operand] of head.operands.entries()) {
    const isOutput = index < outputCount;
    const unclaimed = isOutput ? outputs : inputs;
    const value = unclaimed.get(operand.name);
    if (!value) {
      if (!isOutput && operand.hasDefault) continue;
      const problem = isOutput ? "is not set by" : "does not appear in";
      throw patternError(record, `Operand $${operand.name} ${problem} the instruction pattern`);
    }
    if (!agrees(operand, value)) {
      throw patternError(record, `Operand $${operand.name}'s register class disagrees between the operand and pattern`);
    }
    unclaimed.delete(operand.name);
    if (!isOutput) {
      const child = value.clone();
      child.predicates = [];
      result.children.push(applyTransform(vocabulary, child));
    } else if (index < result.types.length) result.types[index] = value.types[0];
  }
  for (const name of outputs.keys()) throw patternError(record, `'${name}' set but does not appear in operand list!`);
  for (const name of inputs.keys()) {
    throw patternError(record, `Input operand $${name} occurs in pattern but not in operands list!`);
  }

  const [first] = trees;
  const source = first.head.kind === "set" ? first.children[first.children.length - 1] : first;
  return { source, result, setsPhysicalRegister: values.setsPhysicalRegister };
}

/** In a result, an operand whose fragment has a transform stands for the transformed value. */
export function applyTransform(vocabulary: Vocabulary, node: PatternNode): PatternNode {
  const head = node.transform && vocabulary.operator(node.transform);
  if (!head) return node;
  node.transform = undefined;
  return untypedNode(vocabulary, head, [node]);
}
