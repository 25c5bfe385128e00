// The bang operators that evaluate all their operands, as a table.
import { InputError } from "../../support/diagnostics.ts";
import { regexMatcher } from "../../support/regex/matcher.ts";
import type { SourceRange } from "../../support/source.ts";
import { Definition } from "./definition.ts";
import { describe, Unresolved } from "./expression.ts";
import { asDag, asIndex, asInt, asList, asString, asText, checkCount, checkText, concatenate } from "./operands.ts";
import { TdRecord } from "./record.ts";
import { ANY, BIT, commonType, DAG, elementType, formatType, INT, listType, STRING, type Type } from "./types.ts";
import { Dag, formatValue, type Int, intOf, isList, toInt, type Value } from "./values.ts";

export interface Operator {
  /** What each operand must convert to. */
  readonly operands: readonly Type[];
  /** How many of the last may be left out. */
  readonly optional?: number;
  /** Whether the last may repeat. */
  readonly repeats?: boolean;
  /** `undefined` if the operands' types do not go together. */
  readonly type: Type | ((operands: readonly Type[]) => Type | undefined);
  readonly apply: (values: readonly Value[], range: SourceRange) => Value;
}

const LIST = listType(ANY);

function arithmetic(combine: (a: bigint, b: bigint) => bigint, repeats = false): Operator {
  const apply = (values: readonly Value[], range: SourceRange): Int =>
    toInt(values.map((value) => BigInt(asInt(value, range))).reduce(combine));
  return { operands: [INT, INT], repeats, type: INT, apply };
}

function divide(values: readonly Value[], range: SourceRange): Value {
  const [dividend, divisor] = values.map((value) => asInt(value, range));
  if (divisor === 0) throw new InputError("Illegal operation: division by zero", range);
  if (divisor === -1 && dividend === -(2n ** 63n)) throw new InputError("Illegal operation: INT64_MIN / -1", range);
  return toInt(BigInt(dividend) / BigInt(divisor));
}

function logTwo([operand]: readonly Value[], range: SourceRange): Value {
  const value = asInt(operand, range);
  if (value > 0) return value.toString(2).length - 1;
  throw new InputError("Illegal operation: logtwo is undefined on arguments less than or equal to 0", range);
}

type Comparable = Int | string | TdRecord;

function comparable(value: Value): Comparable | undefined {
  return typeof value === "string" || value instanceof TdRecord ? value : intOf(value);
}

function comparison(holds: (a: Comparable, b: Comparable) => boolean, ordered = true): Operator {
  const apply = ([left, right]: readonly Value[], range: SourceRange): Value => {
    const [a, b] = [comparable(left), comparable(right)];
    if (a !== undefined && b !== undefined) return Number(holds(a, b));
    throw new Unresolved(`cannot compare '${describe(left)}' with '${describe(right)}'`, range);
  };
  const family = ({ kind }: Type): string => (kind === "bit" || kind === "bits" ? "int" : kind);
  const type = (operands: readonly Type[]): Type | undefined => {
    const [first = "int", second = first] = operands.filter((operand) => operand !== ANY).map(family);
    const isComparable = first === "int" || first === "string" || (first === "record" && !ordered);
    return first === second && isComparable ? BIT : undefined;
  };
  return { operands: [ANY, ANY], type, apply };
}

function sizeOf([value]: readonly Value[], range: SourceRange): number {
  if (value instanceof Dag) return value.args.length;
  return typeof value === "string" ? Buffer.byteLength(value) : asList(value, range).length;
}

function nonEmpty(value: Value, range: SourceRange): readonly Value[] {
  const list = asList(value, range);
  if (list.length === 0) throw new Unresolved("empty list argument in unary operator", range);
  return list;
}

function makeRange(values: readonly Value[], range: SourceRange): Value {
  const bounds = values.map((value) =>
    BigInt(isList(value) && values.length === 1 ? value.length : asInt(value, range)),
  );
  const [start, end, step = 1n] = bounds.length === 1 ? [0n, bounds[0]] : bounds;
  if (step === 0n) throw new InputError("Step of !range can't be 0", range);
  const length = checkCount(Number((end - start + step - (step > 0n ? 1n : -1n)) / step), range);
  return Array.from({ length }, (_, index) => toInt(start + BigInt(index) * step));
}

function splat([value, times]: readonly Value[], range: SourceRange): Value {
  const length = checkCount(asIndex(times, range), range);
  if (length < 0) throw new InputError(`!listsplat count ${length} is negative`, range);
  return Array.from({ length }, () => value);
}

function remove([list, unwanted]: readonly Value[], range: SourceRange): Value {
  const keys = new Set(asList(unwanted, range).map(comparable));
  keys.delete(undefined);
  return asList(list, range).filter((element) => !keys.has(comparable(element)));
}

function flatten([value]: readonly Value[], range: SourceRange): Value {
  const list = asList(value, range);
  return list.every(isList) ? concatenate(list, range, (part) => part) : list;
}

function joinStrings(parts: readonly Value[], range: SourceRange): Value {
  const joined = parts.reduce<string>((text, part) => text + asString(part, range), "");
  return checkText(joined, range);
}

function interleave([list, separator]: readonly Value[], range: SourceRange): Value {
  const parts = asList(list, range).map((part) => asText(part, range));
  return checkText(parts.join(asString(separator, range)), range);
}

function startIn(text: string, start: Value, operator: string, range: SourceRange): number {
  const index = asIndex(start, range);
  if (index >= 0 && index <= text.length) return index;
  throw new InputError(`!${operator} start position is out of range 0...${text.length}: ${index}`, range);
}

function substring([value, start, count = Number.MAX_SAFE_INTEGER]: readonly Value[], range: SourceRange): Value {
  const text = asString(value, range);
  const from = startIn(text, start, "substr", range);
  const length = asIndex(count, range);
  if (length < 0) throw new InputError("!substr length must be nonnegative", range);
  return text.slice(from, from + length);
}

function findText([value, wanted, start = 0]: readonly Value[], range: SourceRange): Value {
  const text = asString(value, range);
  return text.indexOf(asString(wanted, range), startIn(text, start, "find", range));
}

function substitute([target, replacement, value]: readonly Value[], range: SourceRange): Value {
  if (typeof target !== "string" || typeof value !== "string") return value === target ? replacement : value;
  return target === "" ? value : checkText(value.split(target).join(asString(replacement, range)), range);
}

export function represent(value: Value): string {
  if (!(value instanceof Definition)) return formatValue(value);
  const { name, superclasses, fieldNames } = value;
  const fields = fieldNames.map(
    (field) => `  ${formatType(value.typeOf(field) ?? ANY)} ${field} = ${formatValue(value.get(field))};\n`,
  );
  return `${name} {${superclasses.length > 0 ? `\t// ${superclasses.join(" ")}` : ""}\n${fields.join("")}}\n`;
}

function joinDags(values: readonly Value[], range: SourceRange, keepsName: boolean = true): Value {
  const dags = values.map((value) => asDag(value, range));
  const first = dags.find((dag) => dag.operator !== null) ?? dags[0];
  const other = dags.find((dag) => dag.operator !== null && dag.operator !== first.operator);
  if (other) {
    const message = `Concatenated Dag operators do not match: '${describe(first)}' vs. '${describe(other)}'`;
    throw new InputError(message, range);
  }
  const args = concatenate(dags, range, (dag) => dag.args);
  const names = concatenate(dags, range, (dag) => dag.names);
  return new Dag(first.operator, dags.find((dag) => keepsName && dag.operatorName)?.operatorName, args, names);
}

function argumentName(value: Value, range: SourceRange): string | undefined {
  return value === null ? undefined : asString(value, range);
}

function makeDag([operator, argList, nameList]: readonly Value[], range: SourceRange): Value {
  const blanks = asList(argList ?? nameList, range).map(() => null);
  const [args, names] = [asList(argList ?? blanks, range), asList(nameList ?? blanks, range)];
  if (args.length !== names.length) throw new Unresolved("!dag needs as many names as arguments", range);
  const argNames = names.map((name) => argumentName(name, range));
  return new Dag(operator, undefined, args, argNames);
}

/** The place of the argument that `key`, an index or a name, stands for. */
export function argumentIndex(dag: Dag, key: Value, range: SourceRange): number {
  const index = typeof key === "string" ? dag.names.indexOf(key) : asIndex(key, range);
  if (index >= 0 && index < dag.args.length) return index;
  const problem = typeof key === "string" ? `key '${key}' is not found` : `index ${index} is out of range`;
  throw new InputError(`${problem} in '${describe(dag)}'`, range);
}

type DagFunction = (dag: Dag, rest: readonly Value[], range: SourceRange) => Value;

function onDag(rest: readonly Type[], type: Type, run: DagFunction): Operator {
  return { operands: [DAG, ...rest], type, apply: ([dag, ...values], range) => run(asDag(dag, range), values, range) };
}

function onString(change: (text: string) => string): Operator {
  return { operands: [STRING], type: STRING, apply: ([text], range) => change(asString(text, range)) };
}

export function commonTypeOf(types: readonly Type[]): Type | undefined {
  let common: Type | undefined = ANY;
  for (const type of types) common &&= commonType(common, type);
  return common;
}

/** `!con` up to LLVM 21. */
export const CON_WITHOUT_NAME: Operator = {
  operands: [DAG, DAG],
  repeats: true,
  type: DAG,
  apply: (values, range) => joinDags(values, range, false),
};

const shiftOf = (amount: bigint): bigint => amount & 63n;

export const OPERATORS = new Map<string, Operator>(
  Object.entries({
    add: arithmetic((a, b) => a + b, true),
    sub: arithmetic((a, b) => a - b),
    mul: arithmetic((a, b) => a * b, true),
    div: { operands: [INT, INT], type: INT, apply: divide },
    and: arithmetic((a, b) => a & b, true),
    or: arithmetic((a, b) => a | b, true),
    xor: arithmetic((a, b) => a ^ b, true),
    shl: arithmetic((a, b) => a << shiftOf(b)),
    sra: arithmetic((a, b) => a >> shiftOf(b)),
    srl: arithmetic((a, b) => BigInt.asUintN(64, a) >> shiftOf(b)),
    not: { operands: [INT], type: INT, apply: ([value], range) => Number(asInt(value, range) === 0) },
    logtwo: { operands: [INT], type: INT, apply: logTwo },

    eq: comparison((a, b) => a === b, false),
    ne: comparison((a, b) => a !== b, false),
    lt: comparison((a, b) => a < b),
    le: comparison((a, b) => a <= b),
    gt: comparison((a, b) => a > b),
    ge: comparison((a, b) => a >= b),
    initialized: { operands: [ANY], type: INT, apply: ([value]) => Number(value !== null) },

    size: { operands: [ANY], type: INT, apply: sizeOf },
    empty: { operands: [ANY], type: INT, apply: (values, range) => Number(sizeOf(values, range) === 0) },
    head: { operands: [LIST], type: ([list]) => elementType(list), apply: ([list], range) => nonEmpty(list, range)[0] },
    tail: { operands: [LIST], type: ([list]) => list, apply: ([list], range) => nonEmpty(list, range).slice(1) },
    range: { operands: [ANY, INT, INT], optional: 2, type: listType(INT), apply: makeRange },
    listconcat: {
      operands: [LIST, LIST],
      repeats: true,
      type: commonTypeOf,
      apply: (lists, range) => concatenate(lists, range, (list) => asList(list, range)),
    },
    listsplat: { operands: [ANY, INT], type: ([element]) => listType(element), apply: splat },
    listremove: { operands: [LIST, LIST], type: ([list]) => list, apply: remove },
    listflatten: {
      operands: [LIST],
      type: ([list]) => (elementType(list).kind === "list" ? elementType(list) : list),
      apply: flatten,
    },

    strconcat: { operands: [STRING, STRING], repeats: true, type: STRING, apply: joinStrings },
    interleave: { operands: [LIST, STRING], type: STRING, apply: interleave },
    substr: { operands: [STRING, INT, INT], optional: 1, type: STRING, apply: substring },
    find: { operands: [STRING, STRING, INT], optional: 1, type: INT, apply: findText },
    subst: { operands: [ANY, ANY, ANY], type: (operands) => operands[2], apply: substitute },
    tolower: onString((text) => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase())),
    toupper: onString((text) => text.replace(/[a-z]+/g, (letters) => letters.toUpperCase())),
    match: {
      operands: [STRING, STRING],
      type: BIT,
      apply: ([text, pattern], range) => Number(regexMatcher(asString(pattern, range), range)(asString(text, range))),
    },
    repr: { operands: [ANY], type: STRING, apply: ([value], range) => checkText(represent(value), range) },

    con: { operands: [DAG, DAG], repeats: true, type: DAG, apply: joinDags },
    dag: { operands: [ANY, LIST, listType(STRING)], type: DAG, apply: makeDag },
    getdagname: onDag([INT], STRING, (dag, [key], range) => dag.names[argumentIndex(dag, key, range)] ?? null),
    setdagop: onDag([ANY], DAG, (dag, [operator]) => new Dag(operator, undefined, dag.args, dag.names)),
    getdagopname: onDag([], STRING, (dag) => dag.operatorName ?? null),
    setdagopname: onDag(
      [STRING],
      DAG,
      (dag, [name], range) => new Dag(dag.operator, argumentName(name, range), dag.args, dag.names),
    ),
    setdagarg: onDag([ANY, ANY], DAG, (dag, [key, value], range) => {
      return new Dag(dag.operator, dag.operatorName, dag.args.with(argumentIndex(dag, key, range), value), dag.names);
    }),
    setdagname: onDag([ANY, STRING], DAG, (dag, [key, name], range) => {
      const names = dag.names.with(argumentIndex(dag, key, range), argumentName(name, range));
      return new Dag(dag.operator, dag.operatorName, dag.args, names);
    }),
  } satisfies Record<string, Operator>),
);
