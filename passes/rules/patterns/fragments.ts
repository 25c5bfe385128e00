// Replaces each PatFrags node by its body. A fragment with several bodies makes several alternative trees.

import { memoized } from "../../../support/memoized.ts";
import { TdRecord } from "../../tablegen/index.ts";
import type { DagInfo } from "./dag-info.ts";
import { Inference, narrow } from "./infer.ts";
import { MAX_PATTERN_DEPTH, MAX_PATTERN_FORMS, MAX_PATTERN_NODES } from "./limits.ts";
import { parseTree } from "./parse.ts";
import { patternError } from "./pattern.ts";
import { type FragmentPredicate, readPredicate } from "./predicates.ts";
import { combinationCount, combinations, namedNodes, type PatternNode } from "./tree.ts";

interface Fragment {
  readonly parameters: readonly string[];
  /** With nested fragments expanded, and with the types that can be inferred from the body alone. */
  readonly bodies: readonly PatternNode[];
  readonly predicate: FragmentPredicate | undefined;
  readonly setsFlags: boolean;
  readonly ignoresCopies: boolean | undefined;
}

const isParameter = ({ head }: PatternNode): boolean => head.kind === "placeholder" || head.name === "node";
const isFragment = ({ head }: PatternNode): boolean => head.kind === "fragment";

function tooLarge(owner: TdRecord, problem: string): Error {
  return patternError(owner, `the pattern ${problem} once its fragments are expanded`);
}

/** Copies an argument, and marks it as one that a predicate's code reads through `Operands`. */
function asArgument(node: PatternNode, scope: number, index: number): PatternNode {
  const marked = node.clone();
  marked.argumentOf ??= { scope, index };
  return marked;
}

/** A fresh copy of `body` that shares the trees it is given for its parameters. */
function instantiate(body: PatternNode, parameters: readonly string[], args: readonly PatternNode[]): PatternNode {
  return body.withChildren(
    body.children.map((child) =>
      isParameter(child) ? args[parameters.indexOf(child.name)] : instantiate(child, parameters, args),
    ),
  );
}

export class Fragments {
  readonly #dagInfo: DagInfo;
  readonly #fragment = memoized((record: TdRecord) => this.#read(record));
  #scopeCount = 0;
  #depth = 0;

  constructor(dagInfo: DagInfo) {
    this.#dagInfo = dagInfo;
  }

  /** Every tree that `tree` stands for. `owner` is blamed for errors. */
  expand(owner: TdRecord, tree: PatternNode): PatternNode[] {
    if (!tree.some(isFragment)) return [tree];
    const trees = this.#expand(owner, tree);
    for (const expanded of trees) {
      let budget = MAX_PATTERN_NODES;
      if (expanded.some(() => --budget < 0)) throw tooLarge(owner, `has more than ${MAX_PATTERN_NODES} nodes`);
    }
    return trees;
  }

  #expand(owner: TdRecord, node: PatternNode): PatternNode[] {
    const { head, children } = node;
    if (head.kind !== "fragment" && children.length === 0) return [node];
    if (++this.#depth > MAX_PATTERN_DEPTH) throw tooLarge(owner, `nests more than ${MAX_PATTERN_DEPTH} deep`);
    const trees = head.kind === "fragment" ? this.#substitute(owner, node, head.record) : this.#combine(owner, node);
    this.#depth--;
    this.#checkCount(owner, trees.length);
    return trees;
  }

  #combine(owner: TdRecord, node: PatternNode): PatternNode[] {
    const choices = node.children.map((child) => this.#expand(owner, child));
    const count = combinationCount(choices);
    if (count === 1) return [node.withChildren(choices.map((only) => only[0]))];
    this.#checkCount(owner, count);
    return combinations(choices).map((children) => node.withChildren(children));
  }

  #checkCount(owner: TdRecord, count: number): void {
    if (count > MAX_PATTERN_FORMS)
      throw patternError(owner, `the pattern has more than ${MAX_PATTERN_FORMS} alternatives`);
  }

  #substitute(owner: TdRecord, use: PatternNode, record: TdRecord): PatternNode[] {
    const fragment = this.#fragment(record);
    const { parameters, predicate } = fragment;
    if (use.children.length !== parameters.length) {
      throw patternError(owner, `'${use.head.name}' fragment requires ${parameters.length} operands!`);
    }
    const scope = predicate?.usesOperands ? ++this.#scopeCount : 0;
    const args = scope === 0 ? use.children : use.children.map((child, index) => asArgument(child, scope, index));
    const added = predicate ? [{ predicate, scope }, ...use.predicates] : use.predicates;

    const trees: PatternNode[] = [];
    for (const body of fragment.bodies) {
      const tree = instantiate(body, parameters, args);
      tree.name = use.name;
      if (added.length > 0) tree.predicates = tree.predicates.concat(added);
      if (fragment.setsFlags) tree.ignoresCopies = fragment.ignoresCopies;
      for (let result = 0; result < tree.types.length; result++) {
        narrow(this.#dagInfo.types, owner, tree, result, use.types[result]);
      }
      for (const expanded of this.#expand(owner, tree)) trees.push(expanded);
    }
    return trees;
  }

  #read(record: TdRecord): Fragment {
    const dagInfo = this.#dagInfo;
    const side = record.isA("OutPatFrag") ? "result" : "source";
    const written = record.getList("Fragments").map((body) => parseTree(dagInfo, record, side, body));
    const parameters = readParameters(record, written);
    const transform = record.findRecord("OperandTransform");
    if (transform?.getString("XFormFunction")) for (const body of written) body.transform = transform;

    const bodies = written.flatMap((body) => this.expand(record, body));
    new Inference(dagInfo, record, { allowsContradiction: true }).inferTypes(bodies, namedNodes(bodies));
    const [setsFlags, ignoresCopies] = [record.isA("GISelFlags"), record.findBit("GIIgnoreCopies")];
    return { parameters, bodies, predicate: readPredicate(record), setsFlags, ignoresCopies };
  }
}

function readParameters(fragment: TdRecord, bodies: readonly PatternNode[]): string[] {
  const { args, names } = fragment.getDag("Operands");
  if (!args.every((arg) => arg instanceof TdRecord && arg.name === "node")) {
    throw patternError(fragment, "Operands list should all be 'node' values.");
  }
  const unlisted = new Set<string>();
  for (const body of bodies) body.some((node) => isParameter(node) && !unlisted.add(node.name));
  const parameters = names.map((name) => {
    if (name === undefined) throw patternError(fragment, "Operands list should have names for each operand!");
    if (!unlisted.delete(name) && bodies.length > 0) {
      throw patternError(fragment, `'${name}' does not occur in pattern or was multiply specified!`);
    }
    return name;
  });
  for (const name of unlisted) {
    throw patternError(fragment, `Operands list does not contain an entry for operand '${name}'!`);
  }
  return parameters;
}
