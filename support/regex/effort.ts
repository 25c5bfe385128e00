// What keeps a search from taking exponential time.
import { LimitError } from "../diagnostics.ts";
import { SEARCH_STEPS } from "./limits.ts";

/** Counts a search's steps, and ends it past the limit. */
export class Effort {
  spent = 0;
  readonly #limit: number;

  constructor(textLength: number) {
    this.#limit = SEARCH_STEPS.fixed + SEARCH_STEPS.perByte * textLength;
  }

  spend(steps: number): void {
    this.spent += steps;
    if (this.spent > this.#limit) throw new LimitError(`pattern takes more than ${this.#limit} steps to search for`);
  }
}

const PAGE_BITS = 512;

/** A sparse set of the places that a search has been to. */
export class Visited {
  readonly #pages = new Map<number, number[]>();
  #pageNumber = -1;
  #page: number[] = [];

  /** Whether the place is new. */
  add(place: number): boolean {
    const pageNumber = Math.floor(place / PAGE_BITS);
    if (pageNumber !== this.#pageNumber) {
      this.#pageNumber = pageNumber;
      this.#page = this.#pages.get(pageNumber) ?? new Array<number>(PAGE_BITS / 16).fill(0);
      this.#pages.set(pageNumber, this.#page);
    }
    const bit = place - pageNumber * PAGE_BITS;
    const word = this.#page[bit >> 4];
    this.#page[bit >> 4] = word | (1 << (bit & 15));
    return this.#page[bit >> 4] !== word;
  }
}
