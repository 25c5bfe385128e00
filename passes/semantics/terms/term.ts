// Bit-vector terms. An opcode's meaning is written once, as a term, which is then evaluated or handed to a solver.
import { ones, topBit } from "../machine/bits.ts";
import type { Compute, PrimitiveName } from "./primitives.ts";
import type { TermTable } from "./table.ts";

/** A number stands for a constant of the other operand's width. */
export type Operand = Term | bigint | number;

/** An `opaque` term applies a function that only the evaluator can compute. A solver knows just its name. */
export type TermKind = PrimitiveName | "constant" | "variable" | "opaque";

/** Terms that are built alike are the same object. A truth value has one bit. */
export class Term {
  readonly table: TermTable;
  readonly id: number;
  readonly kind: TermKind;
  readonly width: number;
  readonly operands: readonly Term[];
  /** The lowest bit of an `extract`, or the name of an opaque function. */
  readonly detail: number | string;
  readonly compute: Compute | undefined;
  /** Of a constant. Any other term holds here what the evaluator last gave it. */
  value = 0n;

  constructor(
    table: TermTable,
    id: number,
    kind: TermKind,
    width: number,
    operands: readonly Term[],
    detail: number | string,
    compute?: Compute,
  ) {
    this.table = table;
    this.id = id;
    this.kind = kind;
    this.width = width;
    this.operands = operands;
    this.detail = detail;
    this.compute = compute;
  }

  /** Whether it is that constant. */
  is(value: bigint | number): boolean {
    return this.kind === "constant" && this.value === (BigInt(value) & ones(this.width));
  }

  /** A term of the same width. */
  like(operand: Operand): Term {
    return operand instanceof Term ? operand : this.table.constant(this.width, operand);
  }

  #with(kind: PrimitiveName, other: Operand, width: number = this.width): Term {
    return this.table.make(kind, width, [this, this.like(other)]);
  }

  add(other: Operand): Term {
    return this.#with("add", other);
  }
  sub(other: Operand): Term {
    return this.#with("sub", other);
  }
  mul(other: Operand): Term {
    return this.#with("mul", other);
  }
  udiv(other: Operand): Term {
    return this.#with("udiv", other);
  }
  urem(other: Operand): Term {
    return this.#with("urem", other);
  }
  sdiv(other: Operand): Term {
    return this.#with("sdiv", other);
  }
  srem(other: Operand): Term {
    return this.#with("srem", other);
  }
  and(other: Operand): Term {
    return this.#with("and", other);
  }
  or(other: Operand): Term {
    return this.#with("or", other);
  }
  xor(other: Operand): Term {
    return this.#with("xor", other);
  }
  shl(other: Operand): Term {
    return this.#with("shl", other);
  }
  lshr(other: Operand): Term {
    return this.#with("lshr", other);
  }
  ashr(other: Operand): Term {
    return this.#with("ashr", other);
  }
  not(): Term {
    return this.xor(-1);
  }
  neg(): Term {
    return this.like(0).sub(this);
  }

  eq(other: Operand): Term {
    return this.#with("eq", other, 1);
  }
  ne(other: Operand): Term {
    return this.eq(other).not();
  }
  ult(other: Operand): Term {
    return this.#with("ult", other, 1);
  }
  ugt(other: Operand): Term {
    return this.like(other).ult(this);
  }
  slt(other: Operand): Term {
    const top = topBit(this.width);
    return this.xor(top).ult(this.like(other).xor(top));
  }
  less(other: Term, isSigned: boolean): Term {
    return isSigned ? this.slt(other) : this.ult(other);
  }
  /** Unsigned. The limit need not fit the width. */
  atLeast(limit: bigint | number): Term {
    return BigInt(limit) > ones(this.width) ? this.table.false : this.ult(limit).not();
  }
  sign(): Term {
    return this.slice(this.width - 1, 1);
  }

  /** On a truth value: `ifTrue` if it holds, else `ifFalse`. */
  choose(ifTrue: Term, ifFalse: Operand): Term {
    return this.table.make("ite", ifTrue.width, [this, ifTrue, ifTrue.like(ifFalse)]);
  }

  slice(start: number, width: number): Term {
    return this.table.make("extract", width, [this], start);
  }
  /** This one gives the upper bits. */
  concat(low: Term): Term {
    return this.table.make("concat", this.width + low.width, [this, low]);
  }
  /** Truncates or extends. */
  resize(width: number, isSigned: boolean = false): Term {
    if (width <= this.width) return this.slice(0, width);
    return isSigned ? this.table.make("sext", width, [this]) : this.table.constant(width - this.width, 0).concat(this);
  }
  /** Lowest first. */
  split(width: number): Term[] {
    return Array.from({ length: this.width / width }, (_, index) => this.slice(index * width, width));
  }
}

/** The first is lowest. The tree is balanced, so that a slice of it is soon found. */
export function join(parts: readonly Term[]): Term {
  const half = parts.length >> 1;
  return half === 0 ? parts[0] : join(parts.slice(half)).concat(join(parts.slice(0, half)));
}

/** Reverses the order of the groups of that many bits. */
export function reverse(term: Term, group: number): Term {
  return join(term.split(group).reverse());
}

/** Visits each term that `isDone` denies, after its operands. It does not recurse, as chains may be long. */
export function inOrder(roots: Iterable<Term>, isDone: (term: Term) => boolean, visit: (term: Term) => void): void {
  for (const root of roots) {
    for (const path = [root]; path.length > 0; ) {
      const term = path[path.length - 1];
      const isNew = !isDone(term);
      const waiting = isNew && term.operands.find((operand) => !isDone(operand));
      if (waiting) path.push(waiting);
      else if (path.pop() && isNew) visit(term);
    }
  }
}

/** The terms that these are made of, themselves included, each after its operands. */
export function partsOf(roots: Iterable<Term>): Set<Term> {
  const parts = new Set<Term>();
  inOrder(
    roots,
    (term) => parts.has(term),
    (term) => void parts.add(term),
  );
  return parts;
}

export function evaluate(term: Term): void {
  const { operands, compute } = term;
  if (!compute) return;
  const count = operands.length;
  term.value = compute(
    count > 0 ? operands[0].value : 0n,
    count > 1 ? operands[1].value : 0n,
    count > 2 ? operands[2].value : 0n,
  );
}

/** With each variable at its present value. */
export function valueOf(term: Term): bigint {
  for (const part of partsOf([term])) evaluate(part);
  return term.value;
}
