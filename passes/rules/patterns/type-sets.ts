// What inference knows of one value: the types it may still have in each hardware mode.
// Sets are interned, so inference compares them by identity and works each step out only once for a whole target.

import { getOrAdd } from "../../../support/maps.ts";
import { memoized } from "../../../support/memoized.ts";
import type { Records, TdRecord } from "../../tablegen/index.ts";
import { isPointerSized, readValueType, type ValueType } from "./value-types.ts";

/** In rising order. */
export type Candidates = readonly ValueType[];

/** Indexed by mode. A mode with no entry follows mode 0, the default. */
export type CandidatesByMode = readonly (Candidates | undefined)[];

export class TypeSet {
  readonly id: number;
  readonly byMode: CandidatesByMode;
  /** Set if it began as a PtrValueType. */
  readonly addressSpace: number | undefined;
  /** Sets that allow the same types share this object, however their modes are spelled out. */
  canonical: TypeSet = this;
  /** Nothing is known yet. */
  readonly isUnknown: boolean;
  /** Some mode allows some type. */
  readonly isPossible: boolean;
  /** No mode is left with a choice. */
  readonly isDecided: boolean;
  readonly merged = new Map<TypeSet, TypeSet>();

  constructor(id: number, byMode: CandidatesByMode, addressSpace: number | undefined) {
    this.id = id;
    this.byMode = byMode;
    this.addressSpace = addressSpace;
    this.isUnknown = byMode.length === 0;
    this.isPossible = byMode.some((types) => types !== undefined && types.length > 0);
    this.isDecided = byMode.every((types) => types === undefined || types.length <= 1);
  }

  inMode(mode: number): Candidates {
    return this.byMode[mode] ?? this.byMode[0] ?? [];
  }
}

const OVERLOADS = new Map<string, (type: ValueType) => boolean>([
  ["iAny", (type) => type.isInteger],
  ["fAny", (type) => type.isFloat],
  ["vAny", (type) => type.count > 0],
  ["Any", (type) => !isPointerSized(type)],
]);

const inOrder = (types: Iterable<ValueType>): Candidates => [...new Set(types)].sort((a, b) => a.order - b.order);
const keyOf = (types: Candidates | undefined): string => types?.map((type) => type.order).join() ?? "-";

export class TypeTable {
  /** The HwMode records by index. The default mode has none. */
  readonly modes: readonly (TdRecord | undefined)[];
  readonly unknown: TypeSet;
  readonly #records: Records;
  readonly #valueTypes = new Map<number | string, ValueType>();
  readonly #sets = new Map<string, TypeSet>();
  #legal: TypeSet | undefined;

  constructor(records: Records) {
    this.#records = records;
    this.modes = [undefined, ...records.derivedFrom("HwMode").filter((mode) => mode.name !== "DefaultMode")];
    this.unknown = this.intern([]);
    // A PtrValueType stands for the same type as a plain one. Reading those first makes them name it.
    for (const record of records.derivedFrom("ValueType")) {
      if (!record.isA("PtrValueType") && !record.isA("HwModeSelect")) this.valueType(record);
    }
  }

  valueType(record: TdRecord): ValueType {
    // Newer headers give types no number, and order them as they are defined.
    return getOrAdd(this.#valueTypes, record.findInt("Value") ?? record.getString("LLVMName"), () =>
      readValueType(record, (each) => this.valueType(each)),
    );
  }

  intern(byMode: CandidatesByMode, addressSpace?: number): TypeSet {
    const dense = Array.from(byMode.slice(0, byMode.findLastIndex(Boolean) + 1));
    // The length distinguishes an empty set from an unknown one.
    const key = `${addressSpace}:${dense.length}:${dense.map(keyOf).join(";")}`;
    let set = this.#sets.get(key);
    if (!set) {
      this.#sets.set(key, (set = new TypeSet(this.#sets.size, dense, addressSpace)));
      const implied = keyOf(dense[0] ?? []);
      set.canonical = this.intern(
        dense.map((types, mode) => (mode > 0 && keyOf(types) === implied ? undefined : types)),
      );
    }
    return set;
  }

  /** Every type that some register class holds, in any mode. */
  get legal(): TypeSet {
    if (!this.#legal) {
      const held = new Set(this.#records.derivedFrom("RegisterClass").flatMap((each) => each.getRecords("RegTypes")));
      const types = [...held].flatMap((type) => this.#choices(type).flatMap((one) => one ?? []));
      this.#legal = this.intern([inOrder(types)]);
    }
    return this.#legal;
  }

  named(name: string): TypeSet {
    return this.of(this.#records.get(name));
  }

  /** What a ValueType record allows. An overloaded one, such as `iAny`, allows many. */
  readonly of = memoized((record: TdRecord): TypeSet => this.anyOf([record]));

  /** As in LLVM, a mode that first appears late in the list does not get the types before it. */
  anyOf(records: readonly TdRecord[]): TypeSet {
    const byMode: ValueType[][] = [];
    for (const record of records) {
      const choices = this.#choices(record);
      for (let mode = 0; mode < Math.max(choices.length, byMode.length); mode++) {
        const type = choices[mode] ?? (byMode[mode] && choices[0]);
        if (type) (byMode[mode] ??= []).push(...this.#expand(type));
      }
    }
    const addressSpace = records[0]?.isA("PtrValueType") ? records[0].getInt("AddrSpace") : undefined;
    return this.intern(byMode.map(inOrder), addressSpace);
  }

  /** For a RegClassByHwMode: in each of its modes, the types of that mode's class. */
  byMode(choices: TdRecord, typesOf: (choice: TdRecord) => TypeSet): TypeSet {
    const objects = choices.getRecords("Objects");
    const byMode: Candidates[] = [];
    for (const [index, record] of choices.getRecords("Modes").entries()) {
      const mode = Math.max(0, this.modes.indexOf(record));
      byMode[mode] = typesOf(objects[index]).inMode(mode);
    }
    return this.intern(byMode);
  }

  /** Applies `change` to each mode that the set spells out. */
  map(set: TypeSet, change: (types: Candidates) => Candidates): TypeSet {
    const byMode = set.byMode.map((types) => types && change(types));
    return this.intern(byMode, set.addressSpace);
  }

  /** What is left of `known` once `required` must hold too. */
  merge(known: TypeSet, required: TypeSet): TypeSet {
    if (known.canonical === required.canonical || required.isUnknown) return known;
    if (known.isUnknown) return required;
    let result = known.merged.get(required);
    if (!result) {
      const byMode = this.modes.map((_, mode) => {
        const types = known.byMode[mode] ?? (required.byMode[mode] && known.byMode[0]);
        return types && intersect(types, required.inMode(mode));
      });
      known.merged.set(required, (result = this.intern(byMode, known.addressSpace)));
    }
    return result;
  }

  /** One type for each mode that the record names. */
  #choices(record: TdRecord): (ValueType | undefined)[] {
    if (!record.isA("ValueType")) throw record.error(`'${record.name}' is used as a type, but is not a ValueType`);
    if (!record.isA("HwModeSelect")) return [this.valueType(record)];
    const [modes, objects] = [record.getRecords("Modes"), record.getRecords("Objects")];
    if (modes.length !== objects.length) throw record.error(`'${record.name}' needs one type for each of its modes`);
    const choices: ValueType[] = [];
    for (const [index, mode] of modes.entries()) {
      choices[Math.max(0, this.modes.indexOf(mode))] = this.valueType(objects[index]);
    }
    return choices;
  }

  #expand(type: ValueType): Candidates {
    if (type.name === "pAny" || type.name === "iPTRAny") return this.named("iPTR").inMode(0);
    const accepts = OVERLOADS.get(type.name);
    return accepts ? this.legal.inMode(0).filter(accepts) : [type];
  }
}

/** Intersects two lists. `iPTR` with one scalar integer gives that integer, and with several it stays `iPTR`. */
function intersect(a: Candidates, b: Candidates): Candidates {
  const common = a.filter((type) => b.includes(type));
  const [inA, inB] = [a.find(isPointerSized), b.find(isPointerSized)];
  if (inA === inB) return common;
  const others = (inA ? b : a).filter((type) => type.isInteger && type.count === 0 && !common.includes(type));
  return inOrder([...common, ...(others.length > 1 ? [(inA ?? inB) as ValueType] : others)]);
}
