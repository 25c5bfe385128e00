// `!operator(…)`. Those that take a type, bind a variable or skip operands are here; the rest are in a table.
import { InputError } from "../../support/diagnostics.ts";
import { regexMatcher } from "../../support/regex/matcher.ts";
import type { SourceRange } from "../../support/source.ts";
import {
  computed,
  constant,
  describe,
  type Expression,
  evaluate,
  evaluateAll,
  type Frame,
  Unresolved,
} from "./expression.ts";
import { asDag, asInt, asList, asString, asText, operation } from "./operands.ts";
import { argumentIndex, CON_WITHOUT_NAME, commonTypeOf, OPERATORS, type Operator } from "./operators.ts";
import { parseType, parseValue } from "./parse-values.ts";
import type { Parser } from "./parser.ts";
import { TdRecord } from "./record.ts";
import { Scope } from "./scope.ts";
import {
  ANY,
  ANY_RECORD,
  convert,
  DAG,
  elementType,
  formatType,
  INT,
  isSubtype,
  listType,
  mayConvert,
  STRING,
  type Type,
} from "./types.ts";
import { Dag, type Value } from "./values.ts";

const OLD_NAMES = new Map(Object.entries({ getop: "getdagop", setop: "setdagop" }));
const TYPED = new Set(["cast", "isa", "exists", "instances", "getdagarg"]);

export function parseOperator(parser: Parser): Expression {
  const { lexer } = parser;
  const range = lexer.range();
  const name = OLD_NAMES.get(lexer.text) ?? lexer.text;
  lexer.next();
  let type = ANY_RECORD;
  if (TYPED.has(name) || (name === "getdagop" && lexer.at("<"))) {
    lexer.expect("<", "and a type after the operator");
    type = parseType(parser);
    lexer.expect(">", "after the type");
  }
  lexer.expect("(", "after the operator");
  const expression = parseOperands(parser, name, type, range);
  lexer.expect(")", "at the end of the operands");
  return expression;
}

function parseOperands(parser: Parser, name: string, type: Type, range: SourceRange): Expression {
  switch (name) {
    case "cast":
      return cast(parser, parseValue(parser), type, range);
    case "isa":
      return isA(parseValue(parser), type);
    case "exists":
      return exists(parser, parseValue(parser), type, range);
    case "instances":
      return instances(parser, parser.lexer.at(")") ? constant(".*", STRING) : parseValue(parser), type, range);
    case "if":
      return parseIf(parser, range);
    case "cond":
      return parseCond(parser, range);
    case "switch":
      return parseSwitch(parser, range);
    case "foreach":
    case "filter":
    case "sort":
      return parseLoop(parser, name, range);
    case "foldl":
      return parseFold(parser, range);
  }
  const operator =
    name === "con" && !parser.conKeepsName ? CON_WITHOUT_NAME : (OPERATORS.get(name) ?? dagGetter(name, type));
  if (!operator) throw new InputError(`unknown operator '!${name}'`, range);
  return parseTableOperator(parser, name, operator, range);
}

function dagGetter(name: string, type: Type): Operator | undefined {
  if (name === "getdagop") {
    return { operands: [DAG], type, apply: ([dag], range) => converted(asDag(dag, range).operator, type, range) };
  }
  if (name !== "getdagarg") return undefined;
  const argument = ([value, key]: readonly Value[], range: SourceRange): Value => {
    const dag = asDag(value, range);
    return convert(dag.args[argumentIndex(dag, key, range)], type) ?? null;
  };
  return { operands: [DAG, ANY], type, apply: argument };
}

/** Checks the number and types of the operands. */
function resultType(name: string, operator: Operator, operands: readonly Expression[], range: SourceRange): Type {
  const { operands: wanted, optional = 0, repeats } = operator;
  const count = operands.length;
  if (count < wanted.length - optional || (count > wanted.length && !repeats))
    throw new InputError(`!${name} cannot take ${count} operand${count === 1 ? "" : "s"}`, range);
  const types = operands.map((operand) => operand.type);
  const fit = types.every((type, index) => mayConvert(type, wanted[Math.min(index, wanted.length - 1)]));
  const type = typeof operator.type === "function" ? operator.type(types) : operator.type;
  if (fit && type) return type;
  throw new InputError(`!${name} cannot take operands of type ${types.map(formatType).join(", ")}`, range);
}

function parseTableOperator(parser: Parser, name: string, operator: Operator, range: SourceRange): Expression {
  const { lexer, database } = parser;
  const operands = [parseValue(parser)];
  while (lexer.accept(",")) operands.push(parseValue(parser));
  const type = resultType(name, operator, operands, range);
  if (name !== "and" && name !== "or") {
    return operation(type, operands, (frame) =>
      database.chargeFor(operator.apply(evaluateAll(operands, frame), range), range),
    );
  }
  // As in LLVM, `!and` and `!or` stop at an operand that decides the result.
  const decisive = name === "and" ? 0 : -1;
  return operation(type, operands, (frame) => {
    let result: Value = asInt(evaluate(operands[0], frame), range);
    for (let index = 1; index < operands.length && result !== decisive; index++) {
      result = operator.apply([result, evaluate(operands[index], frame)], range);
    }
    return result;
  });
}

function converted(value: Value, type: Type, range: SourceRange): Value {
  const result = convert(value, type);
  if (result === undefined)
    throw new Unresolved(`Expected type '${formatType(type)}', got '${describe(value)}'`, range);
  return result;
}

function cast({ database }: Parser, operand: Expression, type: Type, range: SourceRange): Expression {
  return operation(type, [operand], (frame) => {
    const value = evaluate(operand, frame);
    if (type === STRING && value !== null) return asText(value, range);
    if (type.kind !== "record" || typeof value !== "string") return converted(value, type, range);
    const record = database.find(value);
    if (!record) throw new Unresolved(`Undefined reference to record: '${value}'`, range);
    return converted(record, type, range);
  });
}

function isA(operand: Expression, type: Type): Expression {
  if (type.kind !== "record") {
    const related = type.kind === "list" && elementType(type).kind === "record" ? isSubtype : mayConvert;
    return constant(Number(operand.value !== null && related(operand.type, type)), INT);
  }
  if (isSubtype(operand.type, type)) return constant(1, INT);
  return operation(INT, [operand], (frame) => Number(isRecordOf(evaluate(operand, frame), type)));
}

function isRecordOf(value: Value | undefined, type: Type): value is TdRecord {
  return value instanceof TdRecord && convert(value, type) !== undefined;
}

function exists({ database }: Parser, name: Expression, type: Type, range: SourceRange): Expression {
  return computed(INT, (frame) => {
    const record = database.find(asString(evaluate(name, frame), range));
    return Number(isRecordOf(record, type) && (record.id < database.visibleIdLimit || record === frame.record));
  });
}

function instances({ database, scope }: Parser, pattern: Expression, type: Type, range: SourceRange): Expression {
  if (type.kind !== "record") throw new InputError("!instances needs a class", range);
  const run = (frame: Frame): Value => {
    const matches = regexMatcher(asString(evaluate(pattern, frame), range), range);
    return database
      .derivedFrom(formatType(type))
      .filter(({ id, name }) => id < database.visibleIdLimit && matches(name));
  };
  // Inside a record it is evaluated with the record. Elsewhere it sees the records defined so far.
  for (let at: Scope | undefined = scope; at; at = at.outer) if (at.record) return computed(listType(type), run);
  return operation(listType(type), [pattern], run);
}

function nextOperand(parser: Parser): Expression {
  parser.lexer.expect(",", "before the next operand");
  return parseValue(parser);
}

function choiceType(name: string, choices: readonly Expression[], range: SourceRange): Type {
  const types = choices.map((choice) => choice.type);
  const type = commonTypeOf(types);
  if (!type) throw new InputError(`inconsistent types ${types.map(formatType).join(" and ")} for !${name}`, range);
  return type;
}

function parseIf(parser: Parser, range: SourceRange): Expression {
  const [condition, yes, no] = [parseValue(parser), nextOperand(parser), nextOperand(parser)];
  const type = choiceType("if", [yes, no], range);
  if (typeof condition.value === "number") return condition.value === 0 ? no : yes;
  return computed(type, (frame) => evaluate(asInt(evaluate(condition, frame), range) === 0 ? no : yes, frame));
}

function parseCond(parser: Parser, range: SourceRange): Expression {
  const { lexer } = parser;
  const conditions: Expression[] = [];
  const choices: Expression[] = [];
  do {
    conditions.push(parseValue(parser));
    lexer.expect(":", "after a condition in !cond");
    choices.push(parseValue(parser));
  } while (lexer.accept(",") && !lexer.at(")"));
  return firstChoice("cond", conditions, choices, range);
}

function parseSwitch(parser: Parser, range: SourceRange): Expression {
  const [key, equality] = [parseValue(parser), OPERATORS.get("eq")!];
  const conditions: Expression[] = [];
  const choices: Expression[] = [];
  let next = nextOperand(parser);
  do {
    parser.lexer.expect(":", "after a case in !switch");
    const pair = [key, next];
    conditions.push(
      operation(resultType("switch", equality, pair, range), pair, (frame) =>
        equality.apply(evaluateAll(pair, frame), range),
      ),
    );
    choices.push(parseValue(parser));
    next = nextOperand(parser);
  } while (!parser.lexer.at(")"));
  return firstChoice("switch", [...conditions, constant(1, INT)], [...choices, next], range);
}

function firstChoice(
  name: string,
  conditions: readonly Expression[],
  choices: readonly Expression[],
  range: SourceRange,
): Expression {
  const type = choiceType(name, choices, range);
  return operation(type, [...conditions, ...choices], (frame) => {
    const index = conditions.findIndex((condition) => asInt(evaluate(condition, frame), range) !== 0);
    if (index < 0) throw new InputError("!cond does not have any true condition", range);
    const value = evaluate(choices[index], frame);
    return type.kind === "record" ? value : (convert(value, type) ?? value);
  });
}

/**
 * Parses an expression in which the given variables are bound, and returns it as a function of them. No lazy value can
 * capture them, so each is one JS variable, saved and restored around recursive calls.
 */
function parseFunction(
  parser: Parser,
  variables: readonly (readonly [name: string, type: Type])[],
): { type: Type; call: (frame: Frame, first: Value, second?: Value) => Value } {
  let first: Value = null;
  let second: Value = null;
  const { scope } = parser;
  parser.scope = new Scope(scope, scope.layout);
  variables.forEach(([name, type], index) => {
    parser.scope.bind(name, computed(type, index === 0 ? () => first : () => second));
  });
  const body = nextOperand(parser);
  parser.scope = scope;
  const call = (frame: Frame, newFirst: Value, newSecond: Value = null): Value => {
    const oldFirst = first;
    const oldSecond = second;
    first = newFirst;
    second = newSecond;
    const result = evaluate(body, frame);
    first = oldFirst;
    second = oldSecond;
    return result;
  };
  return { type: body.type, call };
}

function elementsOf({ database }: Parser, value: Value, range: SourceRange): readonly Value[] {
  const list = asList(value, range);
  database.chargeSteps(list.length, range);
  return list;
}

function parseLoop(parser: Parser, name: "foreach" | "filter" | "sort", range: SourceRange): Expression {
  const variable = parser.lexer.expect("identifier", `as the first operand of !${name}`);
  const source = nextOperand(parser);
  const { type, call } = parseFunction(parser, [[variable, elementType(source.type)]]);
  const elements = (frame: Frame): readonly Value[] => elementsOf(parser, evaluate(source, frame), range);
  if (name === "filter") {
    return computed(source.type, (frame) =>
      elements(frame).filter((element) => asInt(call(frame, element), range) !== 0),
    );
  }
  if (name === "sort") {
    if (!mayConvert(type, STRING) && !mayConvert(type, INT))
      throw new InputError("the key of !sort must be a string or an int", range);
    return computed(source.type, (frame) => {
      const keyed = elements(frame).map((element) => {
        const key = call(frame, element);
        return { element, key: typeof key === "string" ? key : asInt(key, range) };
      });
      return keyed.sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key)).map(({ element }) => element);
    });
  }
  if (source.type !== DAG) {
    const mapList = (frame: Frame): Value => elements(frame).map((element) => call(frame, element));
    return computed(listType(type), (frame) => parser.database.chargeFor(mapList(frame), range));
  }
  const mapDag = (dag: Dag, frame: Frame): Dag => {
    const operator = call(frame, dag.operator);
    const args = elementsOf(parser, dag.args, range).map((arg) =>
      arg instanceof Dag ? mapDag(arg, frame) : call(frame, arg),
    );
    return new Dag(operator, dag.operatorName, args, dag.names);
  };
  return computed(DAG, (frame) => mapDag(asDag(evaluate(source, frame), range), frame));
}

function parseFold(parser: Parser, range: SourceRange): Expression {
  const { lexer } = parser;
  const [start, list] = [parseValue(parser), nextOperand(parser)];
  const variables = [start.type, elementType(list.type)].map((type) => {
    lexer.expect(",", "before the next operand");
    return [lexer.expect("identifier", "as a variable of !foldl"), type] as const;
  });
  const { type, call } = parseFunction(parser, variables);
  return computed(choiceType("foldl", [constant(null, type), start], range), (frame) =>
    elementsOf(parser, evaluate(list, frame), range).reduce<Value>(
      (sum, element) => call(frame, sum, element),
      evaluate(start, frame),
    ),
  );
}
