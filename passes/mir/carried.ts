// YAML keys that no pass looks at, such as those of a later release or a fork. They print as they were read.
import type { YamlValue } from "./yaml/value.ts";

export interface CarriedKey {
  readonly key: string;
  readonly value: YamlValue;
  /** The key before it, if it was not the first. */
  readonly after: string | undefined;
}

/** The function itself, or the key that holds a mapping or a list of them. */
// biome-ignore format: a list of names
export type Place =
  | "function" | "registers" | "liveins" | "frameInfo" | "savePoint" | "restorePoint" | "fixedStack" | "stack"
  | "entry_values" | "callSites" | "fwdArgRegs" | "debugValueSubstitutions" | "constants" | "machineFunctionInfo"
  | "jumpTable" | "entries" | "calledGlobals";

/** Those of one function. `row` tells the mappings of a list apart by what they describe, which passes keep. */
export class CarriedKeys {
  readonly #byPlace = new Map<Place, Map<number | string, readonly CarriedKey[]>>();

  get(place: Place, row: number | string = 0): readonly CarriedKey[] | undefined {
    return this.#byPlace.get(place)?.get(row);
  }

  set(place: Place, row: number | string, keys: readonly CarriedKey[]): void {
    this.#byPlace.set(place, (this.#byPlace.get(place) ?? new Map()).set(row, keys));
  }
}
