// Makes terms, and makes each only once.
import { NoMeaningError } from "../hooks.ts";
import { MAX_TERMS } from "../limits.ts";
import { ones } from "../machine/bits.ts";
import { type Compute, PRIMITIVES, type PrimitiveName } from "./primitives.ts";
import { simplify } from "./simplify.ts";
import { evaluate, Term, type TermKind } from "./term.ts";

const COMMUTATIVE = new Set<TermKind>(["add", "mul", "and", "or", "xor", "eq"]);
const NONE: readonly Term[] = [];

/** A constant goes last, and other operands in the order of their making. */
const areSwapped = ([a, b]: readonly Term[]): boolean =>
  b.kind !== "constant" && (a.kind === "constant" || a.id > b.id);

export class TermTable {
  readonly #terms = new Map<string, Term>();
  readonly #zeros = new Map<number, Term>();
  #count = 0;
  readonly false: Term = this.constant(1, 0);
  readonly true: Term = this.constant(1, 1);

  #new(kind: TermKind, width: number, operands: readonly Term[], detail: number | string, compute?: Compute): Term {
    if (this.#count >= MAX_TERMS) throw new NoMeaningError(`its meaning has more than ${MAX_TERMS} terms`);
    return new Term(this, this.#count++, kind, width, operands, detail, compute);
  }

  constant(width: number, number: bigint | number): Term {
    const value = BigInt(number) & ones(width);
    const zero = value === 0n && this.#zeros.get(width);
    if (zero) return zero;
    const key = `${width} ${value.toString(16)}`;
    let term = this.#terms.get(key);
    if (term) return term;
    this.#terms.set(key, (term = this.#new("constant", width, NONE, 0)));
    if (value === 0n) this.#zeros.set(width, term);
    term.value = value;
    return term;
  }

  variable(width: number): Term {
    return this.#new("variable", width, NONE, 0);
  }

  make(kind: PrimitiveName, width: number, given: readonly Term[], start: number = 0): Term {
    const operands = COMMUTATIVE.has(kind) && areSwapped(given) ? [given[1], given[0]] : given;
    const computeOf = (): Compute =>
      PRIMITIVES[kind].compute({ width, widths: operands.map((each) => each.width), start });
    return simplify(kind, width, operands, start) ?? this.#apply(kind, width, operands, start, computeOf);
  }

  /** Functions with one name must compute the same. Without `compute` it is only for a solver. */
  opaque(name: string, width: number, operands: readonly Term[], compute?: Compute): Term {
    const mask = ones(width);
    return this.#apply("opaque", width, operands, name, () => compute && ((a, b, c) => compute(a, b, c) & mask));
  }

  /** The same operation on other operands. */
  rebuild({ kind, width, detail, compute }: Term, operands: readonly Term[]): Term {
    if (kind === "opaque") return this.#apply(kind, width, operands, detail, () => compute);
    return this.make(kind as PrimitiveName, width, operands, detail as number);
  }

  #apply(
    kind: TermKind,
    width: number,
    operands: readonly Term[],
    detail: number | string,
    computeOf: () => Compute | undefined,
  ): Term {
    const key = `${kind} ${width} ${detail} ${operands[0]?.id} ${operands[1]?.id} ${operands[2]?.id}`;
    let term = this.#terms.get(key);
    if (term) return term;
    term = this.#new(kind, width, operands, detail, computeOf());
    if (term.compute && operands.every((operand) => operand.kind === "constant")) {
      evaluate(term);
      term = this.constant(width, term.value);
    }
    this.#terms.set(key, term);
    return term;
  }

  any(truths: readonly Term[]): Term {
    return truths.reduce((sum, truth) => sum.or(truth), this.false);
  }

  all(truths: readonly Term[]): Term {
    return truths.reduce((product, truth) => product.and(truth), this.true);
  }
}
