// Dags to pattern trees. Casts are applied and dropped; fragments are not yet expanded.
import { Bits, Dag, formatValue, intOf, isList, TdRecord, type Value } from "../../tablegen/index.ts";
import { patternError } from "./errors.ts";
import type { Head, Operator, PlaceholderHead } from "./heads.ts";
import { narrow } from "./infer.ts";
import { MAX_PATTERN_DEPTH } from "./limits.ts";
import { PatternNode } from "./tree.ts";
import type { Vocabulary } from "./vocabulary.ts";

export type Side = "source" | "result";

const PLACEHOLDER: PlaceholderHead = { kind: "placeholder", name: "?" };

const NO_CHILDREN: PatternNode[] = [];

/** The nodes that are operands of an instruction as they stand. */
const OPERAND_NODES = new Set(
  "imm timm fpimm bb vt mcsym tglobaltlsaddr tconstpool tjumptable tframeindex texternalsym tblockaddress tglobaladdr".split(
    " ",
  ),
);

function belongsOn(side: Side, { kind, name }: Operator): boolean {
  if (side === "source") return kind !== "instruction" && kind !== "transform";
  return kind !== "intrinsic" && (kind !== "node" || OPERAND_NODES.has(name));
}

export function untypedNode(vocabulary: Vocabulary, head: Operator, children: PatternNode[]): PatternNode {
  const { unknown } = vocabulary.types;
  return new PatternNode(
    head,
    children,
    head.resultCount === 1 ? [unknown] : new Array(head.resultCount).fill(unknown),
  );
}

class Parser {
  readonly #vocabulary: Vocabulary;
  readonly #owner: TdRecord;
  readonly #side: Side;

  constructor(vocabulary: Vocabulary, owner: TdRecord, side: Side) {
    this.#vocabulary = vocabulary;
    this.#owner = owner;
    this.#side = side;
  }

  parse(value: Value, name: string, depth: number): PatternNode {
    if (value instanceof Dag) return this.#dag(value, name, depth);
    if (value instanceof TdRecord) {
      const leaf = this.#vocabulary.bare(value);
      if (!leaf) this.#fail(`Unknown node flavor used in pattern: ${value.name}`);
      return leaf.kind === "leaf" ? this.#leaf(leaf, name) : this.#call(leaf, NO_CHILDREN, name);
    }
    if (value === null) {
      if (name === "") this.#fail("'?' argument requires a name to match with operand list");
      return this.#leaf(PLACEHOLDER, name);
    }
    const integer = intOf(value);
    if (integer === undefined) {
      this.#fail(value instanceof Bits ? "Bits value must be constants!" : `${formatValue(value)} is not a pattern`);
    }
    if (name !== "") this.#fail("Constant int or bit argument should not have a name!");
    return this.#leaf(this.#vocabulary.integer(integer), "");
  }

  #leaf(head: Head, name: string): PatternNode {
    const node = new PatternNode(head, NO_CHILDREN, [this.#vocabulary.types.unknown]);
    node.name = name;
    return node;
  }

  #dag(dag: Dag, name: string, depth: number): PatternNode {
    if (depth > MAX_PATTERN_DEPTH) this.#fail(`the pattern nests more than ${MAX_PATTERN_DEPTH} deep`);
    const { operator, args, names } = dag;
    if (isList(operator)) return this.#cast(dag, operator, name, depth);
    if (!(operator instanceof TdRecord)) this.#fail("Pattern has unexpected operator type!");
    const head = this.#vocabulary.operator(operator);
    if (!head) {
      if (!operator.isA("ValueType")) this.#fail(`Unrecognized node '${operator.name}'!`);
      return this.#cast(dag, [operator], name, depth);
    }
    const children = args.map((arg, index) => this.parse(arg, names[index] ?? "", depth + 1));
    return this.#call(head, children, dag.operatorName ?? name);
  }

  #call(head: Operator, children: PatternNode[], name: string): PatternNode {
    if (!belongsOn(this.#side, head)) {
      this.#fail(`Cannot use '${head.name}' in an ${this.#side === "source" ? "input" : "output"} pattern!`);
    }
    if (head.kind === "complex" && children.some((child) => child.name === "")) {
      this.#fail("All arguments to a ComplexPattern must be named");
    }
    const node = untypedNode(this.#vocabulary, head, children);
    node.name = name;
    return node;
  }

  #cast({ args, names }: Dag, types: readonly Value[], name: string, depth: number): PatternNode {
    if (args.length !== 1) this.#fail("Type cast only takes one operand!");
    if (name !== "") this.#fail("Type cast should not have a name!");
    const node = this.parse(args[0], names[0] ?? "", depth + 1);
    if (types.length !== node.types.length) this.#fail("Invalid number of type casts!");
    const table = this.#vocabulary.types;
    for (let result = 0; result < types.length; result++) {
      const type = types[result];
      if (!(type instanceof TdRecord)) this.#fail(`${formatValue(type)} is not a type`);
      narrow(table, this.#owner, node, result, table.of(type));
    }
    return node;
  }

  #fail(message: string): never {
    throw patternError(this.#owner, message);
  }
}

export function parseTree(vocabulary: Vocabulary, owner: TdRecord, side: Side, value: Value, name = ""): PatternNode {
  return new Parser(vocabulary, owner, side).parse(value, name, 0);
}
