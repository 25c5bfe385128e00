// The other ways to write a pattern, by commuting and reassociating its operators.
import { crc32 } from "node:zlib";
import { memoized } from "../../../support/memoized.ts";
import { TdRecord, type Value } from "../../tablegen/index.ts";
import { isOperator, isSplat, roleOf } from "./heads.ts";
import { MAX_PATTERN_FORMS } from "./limits.ts";
import { type Pattern, patternError } from "./pattern.ts";
import { combinationCount, combinations, namedNodes, type PatternNode } from "./tree.ts";

const commutes = ({ head }: PatternNode): boolean =>
  head.kind === "node" ? head.isCommutative : head.kind === "intrinsic" && head.info.isCommutative;
const associates = ({ head, children }: PatternNode): boolean =>
  head.kind === "node" && head.isAssociative && children.length === 2;
const canVary = (node: PatternNode): boolean => commutes(node) || associates(node);
const isConstant = ({ head }: PatternNode): boolean => head.kind === "integer" || head.name === "imm" || isSplat(head);

function hasConstantFirst(node: PatternNode): boolean {
  const { children } = node;
  return commutes(node) && children.some(isConstant) && !isConstant(children[children.length - 1]);
}

/** Constants are moved to the right of commutative operators before selection, so nothing else can match. */
export function isCanonical(tree: PatternNode): boolean {
  return !tree.some(hasConstantFirst);
}

/** Names matter only where they tie two operands together. */
function isIsomorphic(a: PatternNode, b: PatternNode, repeated: ReadonlySet<string>): boolean {
  if (a === b) return true;
  if (a.head !== b.head || a.transform !== b.transform) return false;
  if (a.children.length !== b.children.length || a.predicates.length !== b.predicates.length) return false;
  if (a.name !== b.name && a.head.kind === "leaf" && repeated.has(a.name)) return false;
  const [ours, theirs] = [a.predicates, b.predicates];
  return (
    a.children.every((child, index) => isIsomorphic(child, b.children[index], repeated)) &&
    ours.every(({ predicate, scope }, at) => predicate === theirs[at].predicate && scope === theirs[at].scope) &&
    a.types.every((types, index) => types.canonical === b.types[index].canonical)
  );
}

/** Equal for trees that are alike. Comparing only those with equal hashes keeps the search for repeats linear. */
function hashOf({ head, types, children, predicates }: PatternNode): number {
  let hash = isOperator(head) || head.kind === "leaf" ? head.record.id : 0;
  if (types.length > 0) hash += types[0].canonical.id << 18;
  if (predicates.length > 0) hash += predicates[predicates.length - 1].predicate.name.length << 12;
  for (const child of children) hash = (Math.imul(hash ^ (hash >>> 15), 1_000_003) + hashOf(child)) | 0;
  return hash & 0x3fff_ffff;
}

/** The operands of a chain of one associative operator. A node with a name, predicate or transform is not split. */
function chainOperands(node: PatternNode): PatternNode[] {
  if (node.name !== "" || node.predicates.length > 0 || node.transform) return [node];
  return node.children.flatMap((child) => (child.head === node.head ? chainOperands(child) : [child]));
}

/** For three operands: the two that pair up, and the one left over. LLVM's order, which decides rule IDs. */
const GROUPINGS = [
  [0, 1, 2],
  [1, 0, 2],
  [0, 2, 1],
  [2, 0, 1],
  [1, 2, 0],
  [2, 1, 0],
] as const;

function variantsOf(owner: TdRecord, tree: PatternNode, repeated: ReadonlySet<string>): PatternNode[] {
  /** The distinct ways to give `node` one child from each list of any of the arrangements. */
  const combine = (node: PatternNode, arrangements: readonly (readonly PatternNode[][])[]): PatternNode[] => {
    const found: PatternNode[] = [];
    const hashes = new Set<number>();
    for (const choices of arrangements) {
      if (found.length + combinationCount(choices) > MAX_PATTERN_FORMS) {
        throw patternError(owner, `the pattern has more than ${MAX_PATTERN_FORMS} commuted variants`);
      }
      for (const children of combinations(choices)) {
        const variant = node.withChildren(children);
        const hash = hashOf(variant);
        if (hasConstantFirst(variant)) continue;
        if (hashes.has(hash) && found.some((other) => isIsomorphic(variant, other, repeated))) continue;
        hashes.add(hash);
        found.push(variant);
      }
    }
    return found;
  };

  const vary = (node: PatternNode): PatternNode[] => {
    if (node.head.kind === "complex" || !node.some(canVary)) return [node];
    const chain = associates(node) ? chainOperands(node) : [];
    if (chain.length === 3) {
      const operands = chain.map(vary);
      const grouped = GROUPINGS.map(([a, b, rest]) => [combine(node, [[operands[a], operands[b]]]), operands[rest]]);
      return combine(node, [...grouped, ...grouped.map((choices) => choices.toReversed())]);
    }
    const choices = node.children.map(vary);
    const firstTwo = node.children.slice(0, 2);
    const swaps = commutes(node) && firstTwo.length === 2 && !firstTwo.some(({ head }) => roleOf(head) === "register");
    return combine(node, swaps ? [choices, [choices[1], choices[0], ...choices.slice(2)]] : [choices]);
  };
  return vary(tree);
}

function repeatedNames(tree: PatternNode): Set<string> {
  const isRepeated = (nodes: readonly PatternNode[]): boolean =>
    nodes.filter(({ head }) => head.kind === "leaf").length > 1;
  return new Set([...namedNodes([tree])].filter(([, nodes]) => isRepeated(nodes)).map(([name]) => name));
}

export const mayHaveVariants = ({ source }: Pattern): boolean => source.some(canVary);

/**
 * Equal for two patterns if one may cover a variant of the other. It ignores the order of operands, and is the same in
 * every read of the files.
 */
export function variantFamilyOf({ record, source }: Pattern): number {
  const names = record.getList("Predicates").map((condition) => (condition instanceof TdRecord ? condition.name : ""));
  source.some(({ head, predicates }) => {
    names.push(head.name, ...predicates.map(({ predicate }) => predicate.name));
    return false;
  });
  const types = source.types.flatMap(({ canonical }) => canonical.inMode(0).map(({ name }) => name));
  return crc32([...names.filter((name) => !name.includes("anonymous_")).sort(), ...types].join());
}

/** A pattern that may cover another's variant. */
export interface Varying {
  readonly pattern: Pattern;
  /** Whether it can be written in another way itself. */
  hasVariants: boolean;
}

/** The variants that no pattern with the same Predicates already covers. Sets `hasVariants`. */
export function newVariants(varying: readonly Varying[]): Pattern[] {
  const conditionsKey = memoized((conditions: readonly Value[]) =>
    conditions.map((condition) => (condition instanceof TdRecord ? condition.id : "")).join(),
  );
  const byConditions = memoized((_key: string) => memoized((_hash: number): Pattern[] => []));
  const withSamePredicates = (pattern: Pattern): ((hash: number) => Pattern[]) =>
    byConditions(conditionsKey(pattern.record.getList("Predicates")));

  for (const { pattern } of varying) withSamePredicates(pattern)(hashOf(pattern.source)).push(pattern);
  const added: Pattern[] = [];
  for (const each of varying) {
    const { pattern } = each;
    const repeated = repeatedNames(pattern.source);
    const variants = variantsOf(pattern.record, pattern.source, repeated);
    if (variants.length === 1) continue;
    each.hasVariants = true;
    const withHash = withSamePredicates(pattern);
    for (const source of variants) {
      const similar = withHash(hashOf(source));
      if (similar.some((other) => isIsomorphic(source, other.source, repeated))) continue;
      const variant = { ...pattern, source, isVariant: true };
      similar.push(variant);
      added.push(variant);
    }
  }
  return added;
}
