// Rewrites that keep a term's value. Most values have no undefined bits, and these rules make their masks vanish.
import type { PrimitiveName } from "./primitives.ts";
import type { Term } from "./term.ts";

const isConstant = (term: Term): boolean => term.kind === "constant";
const isZero = (term: Term): boolean => term.kind === "constant" && term.value === 0n;

/** As `base + offset`. */
function splitOffset(term: Term): [base: Term, offset: bigint] {
  const [base, offset] = term.operands;
  return term.kind === "add" && isConstant(offset) ? [base, offset.value] : [term, 0n];
}

/** The truth value that each of its bits repeats, as in the mask of a lane's poison. */
function repeatedBit(term: Term): Term | undefined {
  return term.kind === "sext" && term.operands[0].width === 1 ? term.operands[0] : undefined;
}

/** A page and the offset within it, for example. */
function areComplements({ kind, operands: [a, mask] }: Term, other: Term): boolean {
  if (kind !== "and" || other.kind !== "and" || other.operands[0] !== a) return false;
  return isConstant(mask) && other.operands[1].is(~mask.value);
}

function equality(a: Term, b: Term): Term | undefined {
  const [[left, leftOffset], [right, rightOffset]] = [splitOffset(a), splitOffset(b)];
  if (left === right) return leftOffset === rightOffset ? a.table.true : a.table.false;
  if (a.width === 1 && isConstant(b)) return isZero(b) ? a.not() : a;
  return isZero(b) && a.kind === "sext" ? a.operands[0].eq(0) : undefined;
}

function extraction(whole: Term, start: number, width: number): Term | undefined {
  if (width === whole.width) return whole;
  const [a, b] = whole.operands;
  switch (whole.kind) {
    case "extract":
      return a.slice(start + (whole.detail as number), width);
    case "concat":
      if (start + width <= b.width) return b.slice(start, width);
      if (start >= b.width) return a.slice(start - b.width, width);
      return a.slice(0, start + width - b.width).concat(b.slice(start, b.width - start));
    case "sext":
      if (start + width <= a.width) return a.slice(start, width);
      return start >= a.width - 1 ? a.sign().resize(width, true) : undefined;
    default:
      return undefined;
  }
}

function concatenation(high: Term, low: Term): Term | undefined {
  if (high.kind !== "extract" || low.kind !== "extract" || high.operands[0] !== low.operands[0]) return undefined;
  const start = low.detail as number;
  return high.detail === start + low.width ? low.operands[0].slice(start, low.width + high.width) : undefined;
}

/** The constant of a commutative operation is its last operand. */
export function simplify(
  kind: PrimitiveName,
  width: number,
  [a, b, c]: readonly Term[],
  start: number,
): Term | undefined {
  const takesTwoConstants = (): boolean => a.kind === kind && isConstant(b) && isConstant(a.operands[1]);
  switch (kind) {
    case "add":
      if (takesTwoConstants()) return a.operands[0].add(a.operands[1].add(b));
      return isZero(b) ? a : areComplements(a, b) ? a.operands[0] : undefined;
    case "sub":
      if (isConstant(b)) return a.add(-b.value);
      return splitOffset(a)[0] === splitOffset(b)[0] ? a.like(splitOffset(a)[1] - splitOffset(b)[1]) : undefined;
    case "mul":
      return isZero(b) ? b : b.is(1) ? a : undefined;
    case "and":
      return isZero(b) ? b : a === b || b.is(-1) ? a : undefined;
    case "or":
      if (repeatedBit(a) && repeatedBit(b)) return a.operands[0].or(b.operands[0]).resize(width, true);
      return a === b || isZero(b) ? a : b.is(-1) ? b : undefined;
    case "xor":
      if (takesTwoConstants()) return a.operands[0].xor(a.operands[1].xor(b));
      return a === b ? a.like(0) : isZero(b) ? a : undefined;
    case "shl":
    case "lshr":
    case "ashr":
      return isZero(a) || isZero(b) ? a : undefined;
    case "eq":
      return equality(a, b);
    case "ult":
      return a === b || isZero(b) || a.is(-1) ? a.table.false : undefined;
    case "ite":
      if (isConstant(a) || b === c) return isZero(a) ? c : b;
      return width === 1 && isZero(c) ? a.and(b) : undefined;
    case "extract":
      return extraction(a, start, width);
    case "concat":
      return concatenation(a, b);
    default:
      return undefined;
  }
}
