// Dags to pattern trees. Casts are applied and dropped; fragments are not yet expanded.

import { Bits, Dag, formatValue, intOf, isList, TdRecord, type Value } from "../../tablegen/index.ts";
import type { DagInfo } from "./dag-info.ts";
import type { Head, Operator, PlaceholderHead } from "./heads.ts";
import { narrow } from "./infer.ts";
import { MAX_PATTERN_DEPTH } from "./limits.ts";
import { patternError } from "./pattern.ts";
import { PatternNode } from "./tree.ts";

export type Side = "source" | "result";

const PLACEHOLDER: PlaceholderHead = { kind: "placeholder", name: "?" };

const NO_CHILDREN: PatternNode[] = [];

/** The SDNodes that may appear in a result pattern, as operands of an instruction. */
const OPERAND_NODES = new Set(
  "imm timm fpimm bb vt mcsym tglobaltlsaddr tconstpool tjumptable tframeindex texternalsym tblockaddress tglobaladdr".split(
    " ",
  ),
);

function belongsOn(side: Side, { kind, name }: Operator): boolean {
  if (side === "source") return kind !== "instruction" && kind !== "transform";
  return kind !== "intrinsic" && (kind !== "node" || OPERAND_NODES.has(name));
}

export function untypedNode(dagInfo: DagInfo, head: Operator, children: PatternNode[], name = ""): PatternNode {
  const { unknown } = dagInfo.types;
  const types = head.resultCount === 1 ? [unknown] : new Array(head.resultCount).fill(unknown);
  return new PatternNode(head, children, types, name);
}

/** Parses one side of the pattern that `owner` holds. */
export function parseTree(dagInfo: DagInfo, owner: TdRecord, side: Side, root: Value, rootName = ""): PatternNode {
  function fail(message: string): never {
    throw patternError(owner, message);
  }

  function parse(value: Value, name: string, depth: number): PatternNode {
    if (value instanceof Dag) return parseDag(value, name, depth);
    if (value instanceof TdRecord) {
      const head = dagInfo.bare(value) ?? fail(`Unknown node flavor used in pattern: ${value.name}`);
      return head.kind === "leaf" ? leafNode(head, name) : operatorNode(head, NO_CHILDREN, name);
    }
    if (value === null) {
      if (name === "") fail("'?' argument requires a name to match with operand list");
      return leafNode(PLACEHOLDER, name);
    }
    const integer = intOf(value);
    if (integer === undefined)
      fail(value instanceof Bits ? "Bits value must be constants!" : `${formatValue(value)} is not a pattern`);
    if (name !== "") fail("Constant int or bit argument should not have a name!");
    return leafNode(dagInfo.integer(integer), "");
  }

  function leafNode(head: Head, name: string): PatternNode {
    return new PatternNode(head, NO_CHILDREN, [dagInfo.types.unknown], name);
  }

  function operatorNode(head: Operator, children: PatternNode[], name: string): PatternNode {
    if (!belongsOn(side, head))
      fail(`Cannot use '${head.name}' in an ${side === "source" ? "input" : "output"} pattern!`);
    if (head.kind === "complex" && children.some((child) => child.name === ""))
      fail("All arguments to a ComplexPattern must be named");
    return untypedNode(dagInfo, head, children, name);
  }

  function parseDag(dag: Dag, name: string, depth: number): PatternNode {
    if (depth > MAX_PATTERN_DEPTH) fail(`the pattern nests more than ${MAX_PATTERN_DEPTH} deep`);
    const { operator, args, names } = dag;
    if (isList(operator)) return parseCast(dag, operator, name, depth);
    if (!(operator instanceof TdRecord)) fail("Pattern has unexpected operator type!");
    const head = dagInfo.operator(operator);
    if (!head && operator.isA("ValueType")) return parseCast(dag, [operator], name, depth);
    if (!head) fail(`Unrecognized node '${operator.name}'!`);
    const children = args.map((arg, index) => parse(arg, names[index] ?? "", depth + 1));
    return operatorNode(head, children, dag.operatorName ?? name);
  }

  function parseCast({ args, names }: Dag, types: readonly Value[], name: string, depth: number): PatternNode {
    if (args.length !== 1) fail("Type cast only takes one operand!");
    if (name !== "") fail("Type cast should not have a name!");
    const node = parse(args[0], names[0] ?? "", depth + 1);
    if (types.length !== node.types.length) fail("Invalid number of type casts!");
    for (let result = 0; result < types.length; result++) {
      const type = types[result];
      if (!(type instanceof TdRecord)) fail(`${formatValue(type)} is not a type`);
      narrow(dagInfo.types, owner, node, result, dagInfo.types.of(type));
    }
    return node;
  }

  return parse(root, rootName, 0);
}
