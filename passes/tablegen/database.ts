// All classes and records, like LLVM's RecordKeeper. It also enforces the limits on their number and size.

import { InputError } from "../../support/diagnostics.ts";
import { addTo, getOrAdd } from "../../support/maps.ts";
import type { SourceRange } from "../../support/source.ts";
import { Body } from "./body.ts";
import { Definition, type Expansion, expansionNotes } from "./definition.ts";
import { constant, Frame } from "./expression.ts";
import { MAX_INSTANCES_PER_FIELD, MAX_RECORDS, MAX_STEPS } from "./limits.ts";
import { checkCount } from "./operands.ts";
import { compareNames, type Records, TdRecord } from "./record.ts";
import { ANY } from "./types.ts";
import { Bits, Dag, formatValue, isList, partsIn, type Value } from "./values.ts";

const CHARACTERS_PER_STEP = 8;
const FREE_LENGTH = 1024;

export class Database implements Records {
  readonly classes = new Map<string, Body>();
  readonly rootFrame = new Frame(0, 0);
  /** `!exists` and `!instances` see the records with an id below this, however late they are evaluated. */
  visibleIdLimit = Number.POSITIVE_INFINITY;
  recordCount = 0;
  anonymousCount = 0;
  /** Whether a record's field is being evaluated. */
  isEvaluating = false;
  /** The number of records when evaluation of the outermost field began. */
  countBeforeField = 0;
  /** One callback for each open `defset`, called with every record that a `def` makes. */
  readonly collectors: ((record: Definition) => void)[] = [];
  readonly #byName = new Map<string, Definition>();
  readonly #listed: Definition[] = [];
  readonly #byDirectClass = new Map<Body, Definition[]>();
  readonly #derived = new Map<string, readonly Definition[]>();
  readonly #instances = new Map<string, Definition>();
  #isReading = true;
  #steps = 0;
  readonly #onMissing: ((name: string) => void) | undefined;

  constructor(onMissing?: (name: string) => void) {
    this.#onMissing = onMissing;
  }

  find(name: string): Definition | undefined {
    const record = this.#byName.get(name);
    if (!record) this.#onMissing?.(name);
    return record;
  }

  get(name: string): Definition {
    const record = this.find(name);
    if (!record) throw new InputError(`the def '${name}' is not defined`);
    return record;
  }

  all(): readonly Definition[] {
    return this.#listed;
  }

  derivedFrom(className: string): readonly Definition[] {
    return getOrAdd(this.#derived, className, () => {
      const lists = [...this.#byDirectClass].filter(([body]) => body.isA(className)).map(([, records]) => records);
      return [...new Set(lists.flat())].sort((a, b) => compareNames(a.name, b.name));
    });
  }

  /** Records that lazy fields create later go unlisted, so that no list depends on which fields were read. */
  finishReading(): void {
    this.#isReading = false;
  }

  /** Fails early if adding this many records would exceed the limit. */
  checkRoom(records: number, range: SourceRange): void {
    if (this.recordCount + records > MAX_RECORDS) throw new InputError(`more than ${MAX_RECORDS} records`, range);
  }

  newId(range: SourceRange): number {
    this.checkRoom(1, range);
    return this.recordCount++;
  }

  newAnonymousName(): string {
    return `anonymous_${this.anonymousCount++}`;
  }

  chargeSteps(steps: number, range: SourceRange): void {
    this.#steps += steps;
    if (this.#steps > MAX_STEPS)
      throw new InputError(`loops, defms and long values take more than ${MAX_STEPS} steps`, range);
  }

  /** Charges a new list, dag or string to the step limit by its length, which bounds total memory. */
  chargeFor(value: Value, range: SourceRange): Value {
    let length = 0;
    if (isList(value)) {
      checkCount(partsIn(value), range);
      length = value.length;
    } else if (value instanceof Dag) length = value.args.length;
    else if (typeof value === "string") length = value.length / CHARACTERS_PER_STEP;
    if (length > FREE_LENGTH) this.chargeSteps(length, range);
    return value;
  }

  /** An anonymous def is named where it is parsed. The first record it makes keeps that name. */
  define(name: string, isAnonymous: boolean, body: Body, scope: Frame, expansion: Expansion | undefined): void {
    const previous = this.find(name);
    if (previous && !isAnonymous) {
      const note = { severity: "note", message: "location of previous definition", range: previous.range } as const;
      throw new InputError(`def already exists: ${name}`, body.range, [...expansionNotes(expansion), note]);
    }
    const record = new Definition(this, previous ? this.newAnonymousName() : name, isAnonymous, body, scope, expansion);
    this.#add(record);
    for (const collect of this.collectors) collect(record);
  }

  /** `Class<args>` as a value. Equal arguments give the same record. */
  instantiate(target: Body, args: readonly (Value | undefined)[], range: SourceRange): Definition {
    const key = `${target.className}${keyOf(args)}`;
    let record = this.#instances.get(key);
    if (record) return record;
    if (this.isEvaluating && this.recordCount - this.countBeforeField >= MAX_INSTANCES_PER_FIELD) {
      throw new InputError(`one field makes more than ${MAX_INSTANCES_PER_FIELD} anonymous records`, range);
    }
    const body = new Body(undefined, range, 1);
    body.inherit({ target, args: args.map((arg) => (arg === undefined ? undefined : constant(arg, ANY))) });
    record = new Definition(this, this.newAnonymousName(), true, body, this.rootFrame);
    this.#instances.set(key, record);
    this.#add(record);
    return record;
  }

  #add(record: Definition): void {
    this.#byName.set(record.name, record);
    if (this.#isReading) {
      this.#listed.push(record);
      if (this.#derived.size > 0) this.#derived.clear();
      for (const body of record.bodies) {
        for (const { target } of body.parents) addTo(this.#byDirectClass, target, record);
      }
    }
    record.check();
  }
}

function keyOf(value: Value | undefined | readonly (Value | undefined)[]): string {
  if (value instanceof TdRecord) return `#${value.id}`;
  if (typeof value === "string") return `${value.length}"${value}`;
  if (value instanceof Dag) return `(${keyOf([value.operator, value.operatorName, value.args, value.names as Value])})`;
  if (value instanceof Bits) return formatValue(value);
  return isList(value as Value) ? `[${(value as Value[]).map(keyOf).join()}]` : `${value as number | null}`;
}
