// A record is a body, the frame it was defined in, and the defms around it. Its fields are evaluated on demand.
import { type Diagnostic, InputError } from "../../support/diagnostics.ts";
import type { SourceRange } from "../../support/source.ts";
import type { Body, Field } from "./body.ts";
import type { Database } from "./database.ts";
import { constant, describe, type Expression, evaluate, Frame, mismatch } from "./expression.ts";
import { MAX_NOTES } from "./limits.ts";
import { instantiationNote, TdRecord } from "./record.ts";
import { ANY, bitsType, convert, type Type } from "./types.ts";
import { Bits, type Value } from "./values.ts";

/** One use of a multiclass by a defm. */
export interface Expansion {
  /** The classes and `let`s that the defm adds, if any. */
  readonly body: Body | undefined;
  readonly frame: Frame;
  readonly range: SourceRange;
  readonly outer: Expansion | undefined;
}

export function expansionNotes(expansion: Expansion | undefined): Diagnostic[] {
  const notes: Diagnostic[] = [];
  for (let at = expansion; at; at = at.outer) notes.push(instantiationNote(at.range));
  return notes;
}

/** Adds notes to an InputError. A stack overflow or oversized value in V8 is the input's fault too. */
export function withNotes(error: unknown, range: SourceRange, notes: () => Diagnostic[]): unknown {
  if (error instanceof RangeError) {
    const problem = error.message.includes("call stack") ? "nesting or recursion is too deep" : "a value is too large";
    return new InputError(problem, range, notes());
  }
  if (!(error instanceof InputError)) return error;
  const earlier = error.diagnostic.notes ?? [];
  if (earlier.length >= MAX_NOTES) return error;
  return new InputError(error.message, error.diagnostic.range ?? range, [...earlier, ...notes()]);
}

/** A field of type bits is never `?` as a whole, only bit by bit. */
export function fieldValue(value: Value, type: Type): Value | undefined {
  return value === null && type.kind === "bits" ? type.unset : convert(value, type);
}

const EVALUATING = Symbol("evaluating");
const REEVALUATING = Symbol("evaluating for a reference to itself");

export class Definition extends TdRecord {
  readonly name: string;
  readonly isAnonymous: boolean;
  readonly id: number;
  /** Its `!exists` and `!instances` see the records with an id below this. */
  readonly #visibleIdLimit: number;
  readonly #database: Database;
  readonly #body: Body;
  readonly #expansion: Expansion | undefined;
  /** The enclosing scope's frame, until a field needs the record's own. */
  #frame: Frame;
  #values: Map<string, Value | typeof EVALUATING | typeof REEVALUATING> | undefined;
  #reference: Expression | undefined;

  constructor(database: Database, name: string, isAnonymous: boolean, body: Body, scope: Frame, expansion?: Expansion) {
    super();
    this.name = name;
    this.isAnonymous = isAnonymous;
    this.id = database.newId(body.range);
    this.#visibleIdLimit = database.isEvaluating ? database.visibleIdLimit : this.id;
    this.#database = database;
    this.#body = body;
    this.#frame = scope;
    this.#expansion = expansion;
  }

  /** Its own, then what each defm adds, innermost first. */
  get bodies(): Body[] {
    const bodies = [this.#body];
    for (let at = this.#expansion; at; at = at.outer) if (at.body) bodies.push(at.body);
    return bodies;
  }

  /** The record as an expression. */
  get reference(): Expression {
    this.#reference ??= constant(this, this.#expansion ? { kind: "record", bodies: this.bodies } : this.#body.type);
    return this.#reference;
  }

  get locations(): SourceRange[] {
    const ranges = [this.#body.range];
    for (let at = this.#expansion; at; at = at.outer) ranges.push(at.range);
    return ranges;
  }

  get superclasses(): string[] {
    return [...new Set(this.bodies.flatMap((body) => body.parents.flatMap(({ target }) => [...target.ancestors])))];
  }

  get fieldNames(): string[] {
    return [...new Set(this.bodies.flatMap((body) => body.fieldNames()))];
  }

  isA(className: string): boolean {
    if (this.#body.isA(className)) return true;
    for (let at = this.#expansion; at; at = at.outer) if (at.body?.isA(className)) return true;
    return false;
  }

  has(name: string): boolean {
    return this.typeOf(name) !== undefined;
  }

  typeOf(name: string): Type | undefined {
    let type = this.#body.field(name)?.type;
    for (let at = this.#expansion; at && !type; at = at.outer) type = at.body?.field(name)?.type;
    return type === ANY ? undefined : type;
  }

  find(name: string): Value | undefined {
    const known = this.#values?.get(name);
    if (known !== undefined && typeof known !== "symbol") return known;
    const own = this.#body.field(name);
    let field = own;
    for (let at = this.#expansion; at; at = at.outer) field = at.body?.field(name) ?? field;
    if (!field) return undefined;
    if (field === own && field.constant !== undefined) return field.constant;
    const type = own?.type ?? this.typeOf(name) ?? ANY;
    if (known === undefined) return this.#evaluate(name, type, own, EVALUATING);
    // Some bits of a field may be defined by its other bits.
    if (type.kind !== "bits") throw this.error(`Field '${name}' of '${this.name}' depends on itself`);
    return known === EVALUATING ? this.#evaluate(name, type, own, REEVALUATING) : type.unset;
  }

  /** Runs the `assert`s and `dump`s, and checks that each `let` around a defm names a field. */
  check(): void {
    if (this.#body.hasChecks) this.#within(undefined, () => this.#body.runChecks(this.#ownFrame()));
    for (let at = this.#expansion; at; at = at.outer) {
      const { body, frame } = at;
      if (!body) continue;
      for (const name of body.ownFieldNames()) if (!this.has(name)) throw this.error(`Value '${name}' unknown!`);
      if (body.hasChecks) this.#within(undefined, () => body.runChecks(new Frame(body.level, 0, frame, this)));
    }
  }

  #evaluate(name: string, type: Type, own: Field | undefined, mark: typeof EVALUATING | typeof REEVALUATING): Value {
    const values = (this.#values ??= new Map());
    values.set(name, mark);
    let value: Value | undefined;
    try {
      return (value = this.#within(name, () => this.#finalValue(name, type, own)));
    } finally {
      if (mark === REEVALUATING) values.set(name, EVALUATING);
      else if (value === undefined) values.delete(name);
      else values.set(name, value);
    }
  }

  #finalValue(name: string, type: Type, own: Field | undefined): Value {
    const given = this.#valueInside(undefined, name, type, own);
    const converted = fieldValue(given, type);
    if (converted === undefined) throw mismatch(type, `value '${describe(given)}'`, "Field", name);
    return converted;
  }

  /** A field's value as set by the record and the defms nested in `outside`. The outermost defm wins. */
  #valueInside(outside: Expansion | undefined, name: string, type: Type, own: Field | undefined): Value {
    let last: Expansion | undefined;
    for (let at = this.#expansion; at && at !== outside; at = at.outer) if (at.body?.field(name)) last = at;
    if (!last?.body) return own ? valueOf(own, this.#body, this.#ownFrame(), unset) : null;
    const { body, frame } = last;
    const inner = (): Value => fieldValue(this.#valueInside(last, name, type, own), type) ?? null;
    return valueOf(body.field(name) as Field, body, new Frame(body.level, 0, frame, this), inner);
  }

  #ownFrame(): Frame {
    if (this.#frame.record !== this) this.#frame = new Frame(this.#body.level, this.#body.slotCount, this.#frame, this);
    return this.#frame;
  }

  /** Runs `work` on behalf of this record, and names the record, and the field if any, in its errors. */
  #within<T>(field: string | undefined, work: () => T): T {
    const database = this.#database;
    const { visibleIdLimit, isEvaluating } = database;
    database.visibleIdLimit = this.#visibleIdLimit;
    database.isEvaluating = true;
    if (!isEvaluating) database.countBeforeField = database.recordCount;
    try {
      return work();
    } catch (error) {
      const message = field === undefined ? `in '${this.name}'` : `in field '${field}' of '${this.name}'`;
      const { range } = this.#body;
      throw withNotes(error, range, () => [{ severity: "note", message, range }, ...expansionNotes(this.#expansion)]);
    } finally {
      database.visibleIdLimit = visibleIdLimit;
      database.isEvaluating = isEvaluating;
    }
  }
}

const unset = (): Value => null;

/** `inner` gives the value that the field had before this body. */
function valueOf(start: Field, startBody: Body, startFrame: Frame, inner: () => Value): Value {
  let field = start;
  let body = startBody;
  let frame = startFrame;
  while (field.constant === undefined && !field.assigned) {
    frame = body.parentFrame(frame, field.parent);
    body = body.parents[field.parent].target;
    field = field.base as Field;
  }
  if (field.constant !== undefined) return field.constant;
  const value = evaluate(field.assigned as Expression, frame);
  const { positions, join, base } = field;
  if (!positions && !join) return value;
  const old = base ? valueOf(base, body, frame, inner) : inner();
  return join ? join(old, value) : withBits(fieldValue(old, field.type), positions!, value);
}

function withBits(whole: Value | undefined, positions: readonly number[], value: Value): Bits {
  const part = fieldValue(value, bitsType(positions.length));
  if (!(whole instanceof Bits && part instanceof Bits) || positions.some((position) => position >= whole.bits.length)) {
    throw new InputError(`Initializer '${describe(value)}' is not compatible with bit range`);
  }
  const bits = [...whole.bits];
  for (const [index, position] of positions.entries()) bits[position] = part.bits[index];
  return new Bits(bits);
}
