// An instruction's own `Pattern`, rewritten as the source and result trees that a `Pat` would have.
import { getOrAdd } from "../../../support/maps.ts";
import type { TdRecord, Value } from "../../tablegen/index.ts";
import type { DagInfo } from "./dag-info.ts";
import type { Fragments } from "./fragments.ts";
import { type InstructionHead, type InstructionOperand, roleOf } from "./heads.ts";
import { Inference } from "./infer.ts";
import { parseTree, untypedNode } from "./parse.ts";
import { patternError } from "./pattern.ts";
import { namedNodes, type PatternNode } from "./tree.ts";

export interface WrittenPattern {
  readonly source: PatternNode;
  readonly result: PatternNode;
  readonly setsPhysicalRegister: boolean;
}

interface NamedValues {
  readonly inputs: Map<string, PatternNode>;
  readonly outputs: Map<string, PatternNode>;
  setsPhysicalRegister: boolean;
}

/** The named values that an instruction's pattern reads and sets. `resolve` expands a node and infers its types. */
function namedValues(owner: TdRecord, trees: PatternNode[], resolve: (node: PatternNode) => PatternNode): NamedValues {
  const values: NamedValues = { inputs: new Map(), outputs: new Map(), setsPhysicalRegister: false };
  const visit = (written: PatternNode): void => {
    const node = written.name === "" ? written : resolve(written);
    const { head, children, name } = node;
    if (head.kind === "set") {
      if (children.length === 0) throw patternError(owner, "set requires operands!");
      for (const destination of children.slice(0, -1)) addOutput(owner, values, resolve(destination));
      return visit(children[children.length - 1]);
    }
    if (head.kind === "implicit") {
      if (children.some((child) => roleOf(child.head) !== "register"))
        throw patternError(owner, "implicitly defined value should be a register!");
      return void (values.setsPhysicalRegister ||= children.length > 0);
    }
    for (const child of children) visit(child);
    if (name === "" || head.name === "srcvalue") return;
    if (getOrAdd(values.inputs, name, () => node).head !== head)
      throw patternError(owner, `All $${name} inputs must agree with each other`);
  };
  for (const tree of trees) {
    if (tree.types.length > 0)
      throw patternError(owner, "Top-level forms in instruction pattern should have void types");
    visit(tree);
  }
  return values;
}

function addOutput(owner: TdRecord, values: NamedValues, destination: PatternNode): void {
  const { head, name } = destination;
  const role = roleOf(head);
  if (role === "register") return void (values.setsPhysicalRegister = true);
  const isPointerClass = head.kind === "leaf" && head.record.isA("PointerLikeRegClass");
  if (role !== "registerClass" && role !== "valueType" && !isPointerClass)
    throw patternError(owner, "set destination should be a register!");
  if (name === "") throw patternError(owner, "set destination must have a name!");
  if (values.outputs.has(name)) throw patternError(owner, `cannot set '${name}' multiple times`);
  values.outputs.set(name, destination);
}

function agrees(operand: InstructionOperand, { head }: PatternNode): boolean {
  return head.kind !== "leaf" || head.record === operand.record || head.role === "valueType" || head.role === "complex";
}

export function readInstructionPattern(
  dagInfo: DagInfo,
  fragments: Fragments,
  head: InstructionHead,
  dags: readonly Value[],
): WrittenPattern {
  const { record } = head;
  const trees = dags.map((dag) => parseTree(dagInfo, record, "source", dag));
  const inference = new Inference(dagInfo, record);
  const values = namedValues(record, trees, (node) => {
    if (node.head.kind === "leaf") return (inference.visit(node), node);
    const expanded = fragments.expand(record, node);
    inference.inferTypes(expanded, namedNodes(expanded));
    return expanded[0] ?? node;
  });
  const source = trees[0].head.kind === "set" ? trees[0].children.at(-1)! : trees[0];
  return { source, result: resultTree(dagInfo, head, values), setsPhysicalRegister: values.setsPhysicalRegister };
}

/** The instruction applied to its inputs, in the order of its `ins`. Empties `inputs` and `outputs`. */
function resultTree(dagInfo: DagInfo, head: InstructionHead, { inputs, outputs }: NamedValues): PatternNode {
  const { record } = head;
  const result = untypedNode(dagInfo, head, []);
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
      result.children.push(applyTransform(dagInfo, child));
    } else if (index < result.types.length) result.types[index] = value.types[0];
  }
  for (const name of outputs.keys()) throw patternError(record, `'${name}' set but does not appear in operand list!`);
  for (const name of inputs.keys()) {
    throw patternError(record, `Input operand $${name} occurs in pattern but not in operands list!`);
  }

  return result;
}

/** In a result, an operand whose fragment has a transform stands for the transformed value. */
export function applyTransform(dagInfo: DagInfo, node: PatternNode): PatternNode {
  const head = node.transform && dagInfo.operator(node.transform);
  if (!head) return node;
  node.transform = undefined;
  return untypedNode(dagInfo, head, [node]);
}
