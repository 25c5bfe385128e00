// A predicate that only compares its immediate with constants changes its answer only at those constants.
// So trying a few values around those constants covers every case, which makes it a proof.
import type { CxxEvaluator } from "../rules/cxx/evaluator.ts";
import type { Expression, Statement } from "../rules/cxx/syntax.ts";
import { binary, CannotEvaluate, integerType, unary, type Value } from "../rules/cxx/values.ts";
import type { ImmediatePredicate } from "../rules/rule.ts";

export interface Comparison {
  /** How many low bits of the immediate it looks at. */
  readonly bits: number;
  readonly bounds: readonly bigint[];
}

function refuse(): never {
  throw new CannotEvaluate("more than comparisons");
}

function constantOf(expression: Expression): Value {
  if (expression.kind === "literal") return expression.value;
  if (expression.kind === "unary") return unary(expression.operator, constantOf(expression.operand));
  if (expression.kind !== "binary" || expression.operator === "&&" || expression.operator === "||") return refuse();
  return binary(expression.operator, constantOf(expression.left), constantOf(expression.right));
}

function boundOf(expression: Expression): bigint {
  const value = constantOf(expression);
  return value.kind === "integer" ? value.value : refuse();
}

/** How many low bits of `Imm` the expression reads, if it is `Imm` or a cast of it. */
function bitsSeen(expression: Expression): number | undefined {
  if (expression.kind === "reference")
    return expression.name === "Imm" && !expression.object && !expression.args ? 64 : undefined;
  const width =
    expression.kind === "cast" && bitsSeen(expression.operand) === 64 ? integerType(expression.type)?.width : undefined;
  return width === 1 ? undefined : width;
}

function comparisonsIn(node: Expression | Statement): Comparison[] {
  if (node.kind === "block" && node.body.length === 1) return comparisonsIn(node.body[0]);
  if (node.kind === "return") return comparisonsIn(node.value);
  if (node.kind === "literal") return [];
  if (node.kind === "unary" && node.operator === "!") return comparisonsIn(node.operand);
  if (node.kind === "reference" && /^isU?Int$/.test(node.name) && node.args?.length === 2) {
    const limit = 1n << BigInt.asUintN(7, boundOf(node.args[0]));
    return [{ bits: bitsSeen(node.args[1]) ?? refuse(), bounds: [limit, limit / 2n, -limit / 2n] }];
  }
  if (node.kind !== "binary") return refuse();
  if (node.operator === "&&" || node.operator === "||") return [node.left, node.right].flatMap(comparisonsIn);
  if (!/^([<>]=?|[=!]=)$/.test(node.operator)) return refuse();
  const [subject, bound] = bitsSeen(node.left) ? [node.left, node.right] : [node.right, node.left];
  return [{ bits: bitsSeen(subject) ?? refuse(), bounds: [boundOf(bound)] }];
}

/** The comparisons of a predicate that consists of nothing else. */
export function comparisonsOf({ code, input }: ImmediatePredicate, evaluator: CxxEvaluator): Comparison[] | undefined {
  const syntax = evaluator.syntax(code);
  try {
    return input === "int64_t" && syntax.known ? comparisonsIn(syntax.value) : undefined;
  } catch (error) {
    if (error instanceof CannotEvaluate) return undefined;
    throw error;
  }
}

/** One value for each combination of results that these comparisons can have at this width. */
export function representatives(comparisons: readonly Comparison[], width: number): bigint[] | undefined {
  const widths = new Set(comparisons.map(({ bits }) => Math.min(bits, width)));
  if (widths.size > 1 || width > 64) return undefined;
  const [bits = width] = widths;
  const bounds = [0n, 1n << BigInt(bits - 1), ...comparisons.flatMap((each) => each.bounds)];
  return [...new Set(bounds.flatMap((bound) => [-1n, 0n, 1n].map((offset) => BigInt.asIntN(bits, bound + offset))))];
}
