// Expressions are compiled once, to closures over a frame. What is constant is folded as it is parsed.
import { InputError } from "../../support/diagnostics.ts";
import type { SourceRange } from "../../support/source.ts";
import type { Definition } from "./definition.ts";
import { convert, formatType, isNumeric, isSubtype, mayConvert, type Type } from "./types.ts";
import { formatValue, type Value } from "./values.ts";

export interface Expression {
  readonly type: Type;
  /** `undefined` unless the expression is constant. */
  readonly value: Value | undefined;
  readonly run: (frame: Frame) => Value;
}

/** Template arguments by position. A hole takes the parameter's default. */
export type Arguments = readonly (Expression | undefined)[];

const NO_SLOTS: (Value | undefined)[] = [];

/** The variables of one use of a class, multiclass, def or loop body. A slot is filled when it is first read. */
export class Frame {
  /** How deep its scope is nested in the text. The file's is 0. */
  readonly level: number;
  readonly slots: (Value | undefined)[];
  /** For a class or multiclass, the frame in which `args` are evaluated. Else, that of the enclosing scope. */
  readonly outer: Frame | undefined;
  readonly record: Definition | undefined;
  readonly args: Arguments | undefined;
  /** The frames of the direct superclasses, made on demand. */
  parents: (Frame | undefined)[] | undefined = undefined;

  constructor(level: number, slotCount: number, outer?: Frame, record?: Definition, args?: Arguments) {
    this.level = level;
    // oxlint-disable-next-line no-new-array -- holes mean "not yet evaluated", and this is the hottest allocation
    this.slots = slotCount === 0 && level > 0 ? NO_SLOTS : new Array<Value | undefined>(slotCount);
    this.outer = outer;
    this.record = record;
    this.args = args;
  }
}

/** An operator cannot fold. That is an error only if the result is used: it may be in an untaken branch. */
export class Unresolved extends InputError {}

function neverRun(): never {
  throw new Error("a constant was run");
}

export function constant(value: Value, type: Type): Expression {
  return { type, value, run: neverRun };
}

export function computed(type: Type, run: (frame: Frame) => Value): Expression {
  return { type, value: undefined, run };
}

export function evaluate(expression: Expression, frame: Frame): Value {
  const { value } = expression;
  return value === undefined ? expression.run(frame) : value;
}

export function evaluateAll(expressions: readonly Expression[], frame: Frame): Value[] {
  return expressions.map((expression) => evaluate(expression, frame));
}

export function isConstant(expression: Expression | undefined): boolean {
  return expression === undefined || expression.value !== undefined;
}

/** The value's text, cut to a length that suits a message. */
export function describe(value: Value): string {
  const text = formatValue(value);
  return text.length > 200 ? `${text.slice(0, 200)}...` : text;
}

/** Like `coerce`, but a value that does not convert stays as it is. */
export function coerceIfFits({ value, run }: Expression, type: Type): Expression {
  const fitted = (given: Value): Value => convert(given, type) ?? given;
  return value === undefined ? computed(type, (frame) => fitted(run(frame))) : constant(fitted(value), type);
}

/** Converts what is given for a field or template argument to its type. */
export function coerce(expression: Expression, type: Type, range: SourceRange, role: string, name: string): Expression {
  const { value, run } = expression;
  if (value !== undefined) {
    const result = converted(value, type, range, role, name);
    return result === value ? expression : constant(result, type);
  }
  if (!mayConvert(expression.type, type)) {
    throw mismatch(type, `a value of type '${formatType(expression.type)}'`, role, name, range);
  }
  // An `!if` of type int may still yield bits.
  if (type.kind === "any" || (!isNumeric(type) && isSubtype(expression.type, type))) return expression;
  return computed(type, (frame) => converted(run(frame), type, range, role, name));
}

function converted(value: Value, type: Type, range: SourceRange, role: string, name: string): Value {
  const result = convert(value, type);
  if (result === undefined) throw mismatch(type, `value '${describe(value)}'`, role, name, range);
  return result;
}

export function mismatch(type: Type, found: string, role: string, name: string, range?: SourceRange): InputError {
  return new InputError(`${role} '${name}' of type '${formatType(type)}' is incompatible with ${found}`, range);
}
