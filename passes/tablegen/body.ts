// The text of a class, def or defm. All its records share it: inheritance copies no fields.
import type { SourceRange } from "../../support/source.ts";
import { type Arguments, type Expression, Frame } from "./expression.ts";
import type { RecordType, Type } from "./types.ts";
import type { Value } from "./values.ts";

export interface Parameter {
  readonly name: string;
  readonly type: Type;
  readonly hasDefault: boolean;
}

export type LetMode = "append" | "prepend";

/** How a body finally sets a field: by an assignment of its own, or by inheritance. */
export interface Field {
  /** `any` for a `let` around a defm, since each of its records may declare another type. */
  readonly type: Type;
  /** The finished value, if it is the same for every record. */
  readonly constant: Value | undefined;
  /** `undefined` if the field is inherited. */
  readonly assigned: Expression | undefined;
  /** For `let f{…} =`: the bits that are set, the value's lowest first. */
  readonly positions: readonly number[] | undefined;
  /** For `let append`: gives the field's value from the one that it had, and the one that is assigned. */
  readonly join: ((old: Value, added: Value) => Value) | undefined;
  /** The superclass's field, or the one that supplies the other bits or the old value. */
  readonly base: Field | undefined;
  /** The index of that superclass. */
  readonly parent: number;
}

export interface Parent {
  readonly target: Body;
  readonly args: Arguments;
}

export class Body {
  /** `undefined` for a def or defm. */
  readonly className: string | undefined;
  readonly range: SourceRange;
  /** The `Frame.level` of its frames. */
  readonly level: number;
  readonly type: RecordType = { kind: "record", bodies: [this] };
  readonly parents: Parent[] = [];
  parameters: readonly Parameter[] = [];
  slotCount = 0;
  /** Whether it or a superclass has an `assert` or `dump`. */
  hasChecks = false;
  #checks: ((frame: Frame) => void)[] | undefined;
  #own: Map<string, Field> | undefined;
  #inherited: Map<string, Field | null> | undefined;
  #ancestors: Set<string> | undefined;
  /** Whether many records use this body, so that inherited fields are worth caching. */
  readonly #isShared: boolean;

  constructor(className: string | undefined, range: SourceRange, level: number) {
    this.className = className;
    this.range = range;
    this.level = level;
    this.#isShared = className !== undefined || level > 1;
  }

  get isEmpty(): boolean {
    return this.parents.length === 0 && !this.#own && this.parameters.length === 0;
  }

  inherit(parent: Parent): void {
    this.parents.push(parent);
    this.hasChecks ||= parent.target.hasChecks;
    this.#inherited = this.#ancestors = undefined;
  }

  assign(name: string, field: Field): void {
    (this.#own ??= new Map()).set(name, field);
  }

  addCheck(check: (frame: Frame) => void): void {
    (this.#checks ??= []).push(check);
    this.hasChecks = true;
  }

  runChecks(frame: Frame): void {
    this.parents.forEach(({ target }, index) => {
      if (target.hasChecks) target.runChecks(this.parentFrame(frame, index));
    });
    for (const check of this.#checks ?? []) check(frame);
  }

  parentFrame(frame: Frame, index: number): Frame {
    const { target, args } = this.parents[index];
    const frames = (frame.parents ??= new Array(this.parents.length));
    return (frames[index] ??= new Frame(1, target.slotCount, frame, frame.record, args));
  }

  field(name: string): Field | undefined {
    const known = this.#own?.get(name) ?? this.#inherited?.get(name);
    if (known !== undefined) return known ?? undefined;
    const field = this.#inheritedField(name);
    if (this.#isShared) (this.#inherited ??= new Map()).set(name, field ?? null);
    return field;
  }

  /** The first superclass with the field gives its type, and the last its value. */
  #inheritedField(name: string): Field | undefined {
    let type: Type | undefined;
    let base: Field | undefined;
    let parent = 0;
    for (let index = 0; index < this.parents.length; index++) {
      const field = this.parents[index].target.field(name);
      if (!field) continue;
      type ??= field.type;
      base = field;
      parent = index;
    }
    if (!base || !type) return undefined;
    if (base.type === type && base.constant !== undefined) return base;
    return { type, constant: undefined, assigned: undefined, positions: undefined, join: undefined, base, parent };
  }

  ownFieldNames(): Iterable<string> {
    return this.#own?.keys() ?? [];
  }

  /** Inherited ones first. */
  fieldNames(): string[] {
    return [...new Set([...this.parents.flatMap(({ target }) => target.fieldNames()), ...this.ownFieldNames()])];
  }

  /** Its classes, each after its own superclasses. A class ends with itself. */
  get ancestors(): ReadonlySet<string> {
    if (this.#ancestors) return this.#ancestors;
    const names = new Set<string>();
    for (const { target } of this.parents) for (const name of target.ancestors) names.add(name);
    if (this.className !== undefined) names.add(this.className);
    this.#ancestors = names;
    return names;
  }

  isA(className: string): boolean {
    if (this.className !== undefined) return this.ancestors.has(className);
    return this.parents.some(({ target }) => target.ancestors.has(className));
  }
}
