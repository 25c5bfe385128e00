// The first key of priority: how much of the input a pattern covers, in SelectionDAG's units.
import type { TdRecord } from "../../tablegen/index.ts";
import { isOperator, isSplat } from "../patterns/heads.ts";
import type { Pattern } from "../patterns/pattern.ts";
import type { PatternNode } from "../patterns/tree.ts";

const NODE = 3;
const EXACT_CONSTANT = NODE + 2;
const PREDICATE = 1;

function complexPatternOf({ head }: PatternNode): TdRecord | undefined {
  return head.kind === "complex" || (head.kind === "leaf" && head.role === "complex") ? head.record : undefined;
}

function sizeOf(node: PatternNode, mode: number): number {
  const { head } = node;
  const complex = complexPatternOf(node);
  if (complex) {
    const stated = complex.getInt("Complexity");
    return NODE + (stated === -1 ? NODE * complex.getInt("NumOperands") : stated);
  }
  if (head.kind === "integer") return EXACT_CONSTANT;
  if (isSplat(head)) return NODE + PREDICATE;
  const predicates = node.predicates.length > 0 ? PREDICATE : 0;
  if (!isOperator(head)) return predicates;

  // An intrinsic's ID counts as a constant operand. Blocks and other nodes that are no values do not count.
  let size = NODE + predicates + (head.kind === "intrinsic" ? EXACT_CONSTANT : 0);
  for (const child of node.children) {
    const type = child.types.at(0)?.inMode(mode)[0];
    if (!isOperator(child.head) || (type && type.name !== "OtherVT")) size += sizeOf(child, mode);
  }
  return size;
}

export function complexityOf({ record, source, mode }: Pattern): number {
  return sizeOf(source, mode) + record.getInt("AddedComplexity");
}
