import { isDeepStrictEqual } from "node:util";
import { isList, type YamlMapping, type YamlValue } from "../yaml/value.ts";

/** A key, its value, and the value for which `-simplify-mir` leaves the key out. Without a value it is always left out. */
export type Row = readonly [key: string, value: YamlValue | undefined, implied?: YamlValue];

export const NONE: YamlValue = [];

export class MappingBuilder {
  readonly simplify: boolean;

  constructor(simplify: boolean) {
    this.simplify = simplify;
  }

  block(rows: readonly Row[]): YamlMapping {
    return { entries: this.#entries(rows), flow: false };
  }

  flow(rows: readonly Row[]): YamlMapping {
    return { entries: this.#entries(rows), flow: true };
  }

  #entries(rows: readonly Row[]): Map<string, YamlValue> {
    const entries = new Map<string, YamlValue>();
    for (const { 0: key, 1: value, 2: implied } of rows) {
      const isImplied = this.simplify && value !== undefined && implied !== undefined && same(value, implied);
      if (value !== undefined && !isImplied) entries.set(key, value);
    }
    return entries;
  }
}

function same(a: YamlValue, b: YamlValue): boolean {
  if (typeof a !== "object") return typeof b !== "object" && String(a) === String(b);
  if (typeof b !== "object") return false;
  if (b === NONE) return isList(a) ? a.length === 0 : "items" in a && a.items.length === 0;
  return isDeepStrictEqual(a, b);
}
