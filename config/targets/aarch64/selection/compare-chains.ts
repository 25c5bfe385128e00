// Selects a tree of ANDs and ORs of comparisons as a chain of CCMPs. A chain can only compute a conjunction,
// so `a || b` is emitted as `!(!a && !b)`.
import type { Instruction, Register, Selection } from "mirlit/target";
import { emitFloatCompare, emitPlainCompare, isScalarCompare } from "./compares.ts";
import {
  type Condition,
  encoded,
  flagsSatisfying,
  floatConjuncts,
  INTEGER_CONDITIONS,
  inverse,
  inverseFloatPredicate,
} from "./condition-codes.ts";
import { FPR_LETTERS, widthOf } from "./registers.ts";

const DEPTH_LIMIT = 6;

export type CompareTree = {
  /** Whether inverting the predicates of its comparisons is enough to negate the tree. */
  readonly isNegatable: boolean;
  /** Whether it must start the chain: its final condition is inverted, which would invert earlier links too. */
  readonly mustLead: boolean;
} & (
  | { readonly kind: "compare"; readonly compare: Instruction }
  | { readonly kind: "and" | "or"; readonly first: CompareTree; readonly second: CompareTree }
);

export function compareTreeOf(
  selection: Selection,
  value: Register,
  isUnderOr: boolean = false,
  depth: number = 0,
): CompareTree | undefined {
  const definition = selection.hasOneUse(value) ? selection.def(value) : undefined;
  const isOr = definition?.opcode === "G_OR";
  if (!isOr && definition?.opcode !== "G_AND") {
    return isScalarCompare(selection, definition)
      ? { kind: "compare", compare: definition, isNegatable: true, mustLead: false }
      : undefined;
  }
  if (depth > DEPTH_LIMIT) return undefined;
  const [left, right] = [1, 2].map((index) => compareTreeOf(selection, definition.register(index), isOr, depth + 1));
  if (!left || !right || (left.mustLead && right.mustLead)) return undefined;
  const [first, second] = left.mustLead ? [left, right] : [right, left];
  if (!isOr) return { kind: "and", first, second, isNegatable: false, mustLead: first.mustLead };
  if (!first.isNegatable && !second.isNegatable) return undefined;
  const isNegatable = isUnderOr && first.isNegatable && second.isNegatable;
  const order = second.isNegatable ? { first, second } : { first: second, second: first };
  return { kind: "or", ...order, isNegatable, mustLead: !isNegatable };
}

/** Compares if `earlier` holds, and otherwise sets flags under which `wanted` fails. */
function emitConditionalCompare(
  selection: Selection,
  compare: Instruction,
  earlier: Condition,
  wanted: Condition,
): void {
  const [left, right] = [compare.register(2), compare.register(3)];
  const tail = [flagsSatisfying(inverse(wanted)), encoded(earlier)];
  const value = selection.constant(right);
  const width = widthOf(selection, left);
  if (compare.opcode === "G_FCMP")
    selection.emit(`FCCMP${FPR_LETTERS[selection.bitsOf(left)]}rr`, [], [left, right, ...tail]);
  else if (value === undefined || value > 31n || value < -31n)
    selection.emit(`CCMP${width}r`, [], [left, right, ...tail]);
  else if (value < 0n) selection.emit(`CCMN${width}i`, [], [left, -value, ...tail]);
  else selection.emit(`CCMP${width}i`, [], [left, value, ...tail]);
}

function emitLink(selection: Selection, compare: Instruction, isNegated: boolean, earlier?: Condition): Condition {
  if (compare.opcode === "G_ICMP") {
    const plain = INTEGER_CONDITIONS[compare.operand(1, "intPredicate").predicate];
    const wanted = isNegated ? inverse(plain) : plain;
    if (earlier) emitConditionalCompare(selection, compare, earlier, wanted);
    else emitPlainCompare(selection, compare.register(2), compare.register(3));
    return wanted;
  }
  const { predicate } = compare.operand(1, "floatPredicate");
  const conjuncts = floatConjuncts(isNegated ? inverseFloatPredicate(predicate) : predicate);
  return conjuncts.reduce<Condition | undefined>((before, wanted) => {
    if (before) emitConditionalCompare(selection, compare, before, wanted);
    else emitFloatCompare(selection, compare, conjuncts.length > 1 ? predicate : undefined);
    return wanted;
  }, earlier)!;
}

/** Emits the tree, negated if asked. Returns the condition code for `earlier && tree`. */
export function emitCompareChain(
  selection: Selection,
  tree: CompareTree,
  isNegated: boolean = false,
  earlier?: Condition,
): Condition {
  if (tree.kind === "compare") return emitLink(selection, tree.compare, isNegated, earlier);
  const { first, second } = tree;
  if (tree.kind === "and")
    return emitCompareChain(selection, second, false, emitCompareChain(selection, first, false, earlier));
  const afterFirst = emitCompareChain(selection, first, first.isNegatable, earlier);
  const neither = emitCompareChain(selection, second, true, first.isNegatable ? afterFirst : inverse(afterFirst));
  return isNegated ? neither : inverse(neither);
}
