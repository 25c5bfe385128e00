import { addTo } from "../support/maps.ts";

/** Pairs new items with the old ones that they stand for. Callers try a strict key first, then looser ones. */
export class Pairing<Item> {
  readonly unpairedOld: Set<Item>;
  readonly #unpairedNew: Set<Item>;
  readonly #onPair: (old: Item, item: Item) => void;

  constructor(before: readonly Item[], after: readonly Item[], onPair: (old: Item, item: Item) => void) {
    this.unpairedOld = new Set(before);
    this.#unpairedNew = new Set(after);
    this.#onPair = onPair;
  }

  pair(old: Item, item: Item): void {
    this.unpairedOld.delete(old);
    this.#unpairedNew.delete(item);
    this.#onPair(old, item);
  }

  /** Items with equal keys are paired in order. */
  pairBy(oldKey: (old: Item) => string, newKey = oldKey): void {
    const byKey = new Map<string, Item[]>();
    for (const old of [...this.unpairedOld].reverse()) addTo(byKey, oldKey(old), old);
    for (const item of this.#unpairedNew) {
      const old = byKey.get(newKey(item))?.pop();
      if (old) this.pair(old, item);
    }
  }
}
