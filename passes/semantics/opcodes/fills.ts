// What AFTER finds in undefined bits. Each use of them may see others, until they are frozen or computed with.
import { bitLength } from "../machine/bits.ts";
import { type Cell, cellOf } from "../machine/cell.ts";
import type { Term } from "../terms/term.ts";

export class Fills {
  readonly #draw: (width: number) => Term;
  /** Whether some of a term's bits are a fill that is not frozen, and has only been moved. */
  readonly #isLoose = new Map<Term, boolean>();

  /** `draw` gives a new variable. */
  constructor(draw: (width: number) => Term) {
    this.#draw = draw;
  }

  make(width: number, isFrozen: boolean = false): Term {
    const fill = this.#draw(width);
    this.#isLoose.set(fill, !isFrozen);
    return fill;
  }

  /** `bits`, with arbitrary ones in place of those in `undef`. */
  within(bits: Term, undef: Term, isFrozen: boolean = false): Term {
    if (undef.is(0)) return bits;
    const kept = undef.kind === "constant" ? undef.not().value : undefined;
    // The usual case, an extension, keeps the lower bits where a slice can find them.
    if (kept && (kept & (kept + 1n)) === 0n) {
      const count = bitLength(kept);
      return this.make(bits.width - count, isFrozen).concat(bits.slice(0, count));
    }
    return bits.and(undef.not()).or(this.make(bits.width, isFrozen).and(undef));
  }

  #hasLoose(term: Term): boolean {
    if (term.kind !== "concat" && term.kind !== "extract") return this.#isLoose.get(term) ?? false;
    const isLoose = this.#isLoose.get(term) ?? term.operands.some((operand) => this.#hasLoose(operand));
    this.#isLoose.set(term, isLoose);
    return isLoose;
  }

  #anew(term: Term, isFrozen: boolean): Term {
    if (!this.#hasLoose(term)) return term;
    const [high, low] = term.operands;
    return term.kind === "concat"
      ? this.#anew(high, isFrozen).concat(this.#anew(low, isFrozen))
      : this.make(term.width, isFrozen);
  }

  /** The cell as one more use sees it. */
  redrawn(cell: Cell, isFrozen: boolean = false): Cell {
    return this.#hasLoose(cell.bits) ? cellOf(this.#anew(cell.bits, isFrozen), cell.undef, cell.poison) : cell;
  }
}
