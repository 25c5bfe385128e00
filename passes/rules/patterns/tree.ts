import { addTo } from "../../../support/maps.ts";
import type { TdRecord } from "../../tablegen/index.ts";
import { type Head, isOperator } from "./heads.ts";
import type { FragmentPredicate } from "./predicates.ts";
import type { TypeSet } from "./type-sets.ts";

/** One use of a fragment's predicate. With PredicateCodeUsesOperands each use has its own `scope`; else it is 0. */
export interface PredicateUse {
  readonly predicate: FragmentPredicate;
  readonly scope: number;
}

const NONE: readonly never[] = [];

/** Alternatives and variants share the nodes that they have in common. */
export class PatternNode {
  readonly head: Head;
  readonly children: PatternNode[];
  /** One for each result. Inference narrows them in place. */
  readonly types: TypeSet[];
  /** Without the `$`, or empty. */
  name: string;
  predicates: readonly PredicateUse[] = NONE;
  /** Set if the predicate with this scope reads the node as `Operands[index]`. */
  argumentOf: { readonly scope: number; readonly index: number } | undefined = undefined;
  /** The SDNodeXForm of the fragment that it came from. */
  transform: TdRecord | undefined = undefined;
  /** That fragment's GIIgnoreCopies. */
  ignoresCopies: boolean | undefined = undefined;

  constructor(head: Head, children: PatternNode[], types: TypeSet[], name: string) {
    this.head = head;
    this.children = children;
    this.types = types;
    this.name = name;
  }

  withChildren(children: PatternNode[]): PatternNode {
    const copy = new PatternNode(this.head, children, this.types.slice(), this.name);
    copy.predicates = this.predicates;
    copy.argumentOf = this.argumentOf;
    copy.transform = this.transform;
    copy.ignoresCopies = this.ignoresCopies;
    return copy;
  }

  clone(): PatternNode {
    return this.withChildren(this.children.length === 0 ? this.children : this.children.map((child) => child.clone()));
  }

  /** Tries this node and all below it. */
  some(test: (node: PatternNode) => boolean): boolean {
    if (test(this)) return true;
    for (let index = 0; index < this.children.length; index++) if (this.children[index].some(test)) return true;
    return false;
  }
}

/** The nodes that bear each name, in source order. */
export function namedNodes(trees: readonly PatternNode[], found = new Map<string, PatternNode[]>()): typeof found {
  for (const node of trees) {
    if (node.name !== "") addTo(found, node.name, node);
    if (node.children.length > 0) namedNodes(node.children, found);
  }
  return found;
}

/** Like `(add:i32 GPR:i32:$a, (imm:i32)<<small>>:$b)`, with the types that it has in one hardware mode. */
export function printTree(node: PatternNode, mode: number): string {
  // Joining gives one flat string, where `+` would give a rope. Tens of thousands of these are kept.
  const words: string[] = [];
  addWords(node, mode, words);
  return words.join("");
}

function addWords(node: PatternNode, mode: number, words: string[]): void {
  const { head, name, children, types, predicates } = node;
  const isCall = isOperator(head);
  if (isCall) words.push("(");
  words.push(head.name);
  // A bare leaf, such as a number or a sub-register index, reads better without its type.
  for (let index = 0; index < types.length && (isCall || name !== ""); index++) {
    const candidates = types[index].inMode(mode);
    if (candidates.length === 1 && candidates[0].name !== head.name) words.push(":", candidates[0].name);
  }
  for (let index = 0; index < children.length; index++) {
    words.push(index > 0 ? ", " : " ");
    addWords(children[index], mode, words);
  }
  if (isCall) words.push(")");
  for (let index = 0; index < predicates.length; index++) words.push("<<", predicates[index].predicate.name, ">>");
  if (name !== "") words.push(":$", name);
}

/** Every way to pick one entry from each list, the last list changing fastest. */
export function combinations<T>(lists: readonly (readonly T[])[]): T[][] {
  return Array.from({ length: combinationCount(lists) }, (_, number) => {
    let stride = combinationCount(lists);
    return lists.map((list) => list[Math.floor(number / (stride /= list.length)) % list.length]);
  });
}

export function combinationCount(lists: readonly (readonly unknown[])[]): number {
  return lists.reduce((count, list) => count * list.length, 1);
}
