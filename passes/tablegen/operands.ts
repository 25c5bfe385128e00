// Checks the types of operands at run time, and folds operations on constants.
import { InputError } from "../../support/diagnostics.ts";
import type { SourceRange } from "../../support/source.ts";
import { Definition } from "./definition.ts";
import { computed, constant, describe, type Expression, Frame, isConstant, Unresolved } from "./expression.ts";
import { MAX_ELEMENTS, MAX_STRING_LENGTH } from "./limits.ts";
import { TdRecord } from "./record.ts";
import type { Type } from "./types.ts";
import { Dag, type Int, intOf, isList, type Value } from "./values.ts";

const NO_FRAME = new Frame(0, 0);

/** An expression that is folded now if its operands are constant and it has a value. */
export function operation(
  type: Type,
  operands: readonly (Expression | undefined)[],
  run: (frame: Frame) => Value,
): Expression {
  if (!operands.every(isConstant)) return computed(type, run);
  try {
    const value = run(NO_FRAME);
    return value instanceof Definition ? value.reference : constant(value, type);
  } catch (error) {
    if (error instanceof Unresolved) return computed(type, run);
    throw error;
  }
}

function wrong(what: string, value: Value, range: SourceRange): never {
  throw new Unresolved(`expected ${what}, got '${describe(value)}'`, range);
}

export function asInt(value: Value, range: SourceRange): Int {
  return typeof value === "number" ? value : (intOf(value) ?? wrong("an int", value, range));
}

export function asIndex(value: Value, range: SourceRange): number {
  return Number(asInt(value, range));
}

export function asString(value: Value, range: SourceRange): string {
  return typeof value === "string" ? value : wrong("a string", value, range);
}

export function asList(value: Value, range: SourceRange): readonly Value[] {
  return isList(value) ? value : wrong("a list", value, range);
}

export function asDag(value: Value, range: SourceRange): Dag {
  return value instanceof Dag ? value : wrong("a dag", value, range);
}

export function asRecord(value: Value, range: SourceRange): TdRecord {
  return value instanceof TdRecord ? value : wrong("a record", value, range);
}

/** What `#` and `!cast<string>` make of a value. */
export function asText(value: Value, range: SourceRange): string {
  if (typeof value === "string") return value;
  if (value instanceof TdRecord) return value.name;
  return String(intOf(value) ?? wrong("a string, an int or a record", value, range));
}

export function checkCount(count: number, range: SourceRange): number {
  if (count > MAX_ELEMENTS) throw new InputError(`${count} elements are more than the limit of ${MAX_ELEMENTS}`, range);
  return count;
}

export function checkText(text: string, range: SourceRange): string {
  if (text.length > MAX_STRING_LENGTH) throw new InputError(`a string is longer than ${MAX_STRING_LENGTH}`, range);
  return text;
}

/** `flatMap`, within the limit on elements. */
export function concatenate<A, B>(items: readonly A[], range: SourceRange, listOf: (item: A) => readonly B[]): B[] {
  const joined: B[] = [];
  for (const list of items.map(listOf)) {
    checkCount(joined.length + list.length, range);
    for (const element of list) joined.push(element);
  }
  return joined;
}

/** `first` to `last` inclusive, upwards or downwards. */
export function closedRange(first: number, last: number, range: SourceRange): number[] {
  const step = first <= last ? 1 : -1;
  return Array.from({ length: checkCount(Math.abs(last - first) + 1, range) }, (_, index) => first + index * step);
}
