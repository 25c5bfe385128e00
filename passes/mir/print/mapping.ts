import { isDeepStrictEqual } from "node:util";
import type { CarriedKey } from "../carried.ts";
import { isList, type YamlMapping, type YamlValue } from "../yaml/value.ts";

/** A key, its value, and the value for which `-simplify-mir` leaves the key out. Without a value it is always left out. */
export type Row = readonly [key: string, value: YamlValue | undefined, implied?: YamlValue];

export const NONE: YamlValue = [];

export class MappingBuilder {
  readonly simplify: boolean;

  constructor(simplify: boolean) {
    this.simplify = simplify;
  }

  block(rows: readonly Row[], carried?: readonly CarriedKey[]): YamlMapping {
    return { entries: this.#entries(carried ? withCarried(rows, carried) : rows), flow: false };
  }

  flow(rows: readonly Row[], carried?: readonly CarriedKey[]): YamlMapping {
    return { entries: this.#entries(carried ? withCarried(rows, carried) : rows), flow: true };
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

/** Each takes the row of its key, or else goes after the key that it followed. */
function withCarried(rows: readonly Row[], carried: readonly CarriedKey[]): Row[] {
  const all = [...rows];
  const indexOf = (wanted: string): number => all.findIndex(([key]) => key === wanted);
  for (const { key, value, after } of carried) {
    if (indexOf(key) >= 0) all[indexOf(key)] = [key, value];
    else all.splice(after === undefined ? 0 : indexOf(after) + 1 || all.length, 0, [key, value]);
  }
  return all;
}

function same(a: YamlValue, b: YamlValue): boolean {
  if (typeof a !== "object") return typeof b !== "object" && String(a) === String(b);
  if (typeof b !== "object") return false;
  if (b === NONE) return isList(a) ? a.length === 0 : "items" in a && a.items.length === 0;
  return isDeepStrictEqual(a, b);
}
