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
    return test(this) || this.children.some((child) => child.some(test));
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
export function printTree({ head, name, children, types, predicates }: PatternNode, mode: number): string {
  const isCall = isOperator(head);
  // A bare leaf, such as a number or a sub-register index, reads better without its type.
  const candidates = isCall || name !== "" ? types.map((set) => set.inMode(mode)) : [];
  const known = candidates.filter((each) => each.length === 1 && each[0].name !== head.name);
  const typed = [head.name, ...known.map(([type]) => type.name)].join(":");
  const text = children.length > 0 ? `${typed} ${children.map((child) => printTree(child, mode)).join(", ")}` : typed;
  const tests = predicates.map(({ predicate }) => `<<${predicate.name}>>`);
  return [isCall ? `(${text})` : text, ...tests, name && `:$${name}`].join("");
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
