// The interface through which the rest of mirlit reads records.
import { type Diagnostic, InputError } from "../../support/diagnostics.ts";
import type { SourceRange } from "../../support/source.ts";
import { Dag, formatValue, intOf, isList, type Value } from "./values.ts";

/** A `def`. A field is evaluated when it is first asked for, so any getter can throw an InputError. */
export abstract class TdRecord {
  /** `anonymous_N` if it was given none, and such names sort as they do in LLVM. */
  abstract readonly name: string;
  abstract readonly isAnonymous: boolean;
  /** Grows in the order of definition, like LLVM's record IDs. */
  abstract readonly id: number;
  /** The `def` itself, then each `defm` that instantiated it, innermost first. */
  abstract get locations(): readonly SourceRange[];
  /** All of them, each after its own superclasses. */
  abstract get superclasses(): readonly string[];
  abstract get fieldNames(): readonly string[];
  abstract isA(className: string): boolean;
  abstract has(field: string): boolean;
  /** `undefined` if there is no such field, and `null` if it is `?`. */
  abstract find(field: string): Value | undefined;

  get range(): SourceRange {
    return this.locations[0];
  }

  /** An error at this record, with its chain of instantiation. */
  error(message: string): InputError {
    const [range, ...chain] = this.locations;
    return new InputError(message, range, chain.map(instantiationNote));
  }

  get(field: string): Value {
    const value = this.find(field);
    if (value === undefined) throw this.error(`Record \`${this.name}' does not have a field named \`${field}'!`);
    return value;
  }

  isUnset(field: string): boolean {
    return this.get(field) === null;
  }

  getString(field: string): string {
    return this.#as(field, "a string", asString);
  }

  /** Also reads `bit` and `bits`. Exact up to 2^53; `getBigInt` is exact always. */
  getInt(field: string): number {
    return this.#as(field, "an int", asNumber);
  }

  getBigInt(field: string): bigint {
    return BigInt(this.#as(field, "an int", intOf));
  }

  getBit(field: string): boolean {
    return this.#as(field, "a bit", asBoolean);
  }

  getDag(field: string): Dag {
    return this.#as(field, "a dag", (value) => (value instanceof Dag ? value : undefined));
  }

  getRecord(field: string): TdRecord {
    return this.#as(field, "a def", asRecord);
  }

  getList(field: string): readonly Value[] {
    return this.#as(field, "a list", (value) => (isList(value) ? value : undefined));
  }

  getRecords(field: string): readonly TdRecord[] {
    return this.#listOf(field, "a list of defs", asRecord);
  }

  getStrings(field: string): readonly string[] {
    return this.#listOf(field, "a list of strings", asString);
  }

  getInts(field: string): readonly number[] {
    return this.#listOf(field, "a list of ints", asNumber);
  }

  // The `find…` getters give `undefined` for a field that is missing or `?`.

  findString(field: string): string | undefined {
    return this.#ifSet(field, "a string", asString);
  }

  findInt(field: string): number | undefined {
    return this.#ifSet(field, "an int", asNumber);
  }

  findBit(field: string): boolean | undefined {
    return this.#ifSet(field, "a bit", asBoolean);
  }

  findRecord(field: string): TdRecord | undefined {
    return this.#ifSet(field, "a def", asRecord);
  }

  #ifSet<T>(field: string, what: string, narrow: (value: Value) => T | undefined): T | undefined {
    const value = this.find(field) ?? null;
    return value === null ? undefined : this.#as(field, what, narrow, value);
  }

  #as<T>(field: string, what: string, narrow: (value: Value) => T | undefined, value = this.get(field)): T {
    const narrowed = narrow(value);
    if (narrowed !== undefined) return narrowed;
    throw this.error(`Record \`${this.name}', field \`${field}' does not have ${what} value: ${formatValue(value)}`);
  }

  #listOf<T>(field: string, what: string, narrow: (value: Value) => T | undefined): T[] {
    return this.getList(field).map((element) => this.#as(field, what, narrow, element));
  }
}

export function instantiationNote(range: SourceRange): Diagnostic {
  return { severity: "note", message: "instantiated from multiclass", range };
}

const asString = (value: Value): string | undefined => (typeof value === "string" ? value : undefined);
const asRecord = (value: Value): TdRecord | undefined => (value instanceof TdRecord ? value : undefined);

function asBoolean(value: Value): boolean | undefined {
  const int = intOf(value);
  return int === undefined ? undefined : int !== 0;
}

function asNumber(value: Value): number | undefined {
  const int = intOf(value);
  return int === undefined ? undefined : Number(int);
}

/** All that a .td file defines. */
export interface Records {
  find(name: string): TdRecord | undefined;
  /** Throws an InputError if there is no such def. */
  get(name: string): TdRecord;
  /** In the order of LLVM's getAllDerivedDefinitions, which is `compareNames`. Empty if there is no such class. */
  derivedFrom(className: string): readonly TdRecord[];
  /** In the order of definition. */
  all(): readonly TdRecord[];
}

const isDigit = (code: number): boolean => code >= 48 && code <= 57;

/** LLVM's order for records: by name, where the longer of two runs of digits is the greater. */
export function compareNames(a: string, b: string): number {
  const length = Math.min(a.length, b.length);
  let at = 0;
  while (at < length && a.charCodeAt(at) === b.charCodeAt(at)) at++;
  if (at === length) return a.length - b.length;
  const inNumber =
    (at > 0 && isDigit(a.charCodeAt(at - 1))) || (isDigit(a.charCodeAt(at)) && isDigit(b.charCodeAt(at)));
  for (let end = at; inNumber; end++) {
    const aGoesOn = end < a.length && isDigit(a.charCodeAt(end));
    const bGoesOn = end < b.length && isDigit(b.charCodeAt(end));
    if (aGoesOn !== bGoesOn) return aGoesOn ? 1 : -1;
    if (!aGoesOn) break;
  }
  return a.charCodeAt(at) - b.charCodeAt(at);
}
