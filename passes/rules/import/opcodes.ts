// The generic opcode that a node of a source tree stands for.

import type { Opcode } from "../../target/opcode-names.ts";
import type { Pattern } from "../patterns/pattern.ts";
import type { PatternNode } from "../patterns/tree.ts";
import type { ImportContext, NodeEquivalent } from "./context.ts";

export function equivalentOf(cx: ImportContext, { head }: PatternNode): NodeEquivalent | undefined {
  return cx.nodes.get(head.kind === "intrinsic" ? head.carrier : head.name);
}

export function opcodeFor(node: PatternNode, equivalent: NodeEquivalent, mode: number): Opcode {
  const { head, children, predicates } = node;
  const { ifFloat, ifConvergent, ifSignExtend, ifZeroExtend, ifFloatExtend, ifFloatTruncate } = equivalent;
  if (ifFloat && children.at(0)?.types[0].inMode(mode)[0].isFloat) return ifFloat;
  if (ifConvergent && head.kind === "intrinsic" && head.info.isConvergent) return ifConvergent;
  const hasFloatMemory = predicates.some(({ predicate }) => predicate.memoryType?.findBit("isFP"));
  for (const { predicate } of predicates) {
    if (ifFloatExtend && hasFloatMemory && predicate.extension === "any") return ifFloatExtend;
    if (ifFloatTruncate && hasFloatMemory && predicate.truncates) return ifFloatTruncate;
    if (predicate.access !== "load" && predicate.access !== "atomic") continue;
    if (ifSignExtend && predicate.extension === "sign") return ifSignExtend;
    if (ifZeroExtend && predicate.extension === "zero") return ifZeroExtend;
  }
  return equivalent.opcode;
}

export function knownOpcodes(cx: ImportContext, { source, mode }: Pattern): Opcode[] {
  const opcodes: Opcode[] = [];
  source.some((node) => {
    const equivalent = equivalentOf(cx, node);
    if (equivalent) opcodes.push(opcodeFor(node, equivalent, mode));
    return false;
  });
  return opcodes.slice();
}
