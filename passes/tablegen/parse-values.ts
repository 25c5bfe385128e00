// Types, simple values and template arguments.
import { InputError } from "../../support/diagnostics.ts";
import type { SourceRange } from "../../support/source.ts";
import { closest } from "../../support/suggest.ts";
import type { Body, Parameter } from "./body.ts";
import type { Definition } from "./definition.ts";
import {
  coerce,
  coerceIfFits,
  computed,
  constant,
  describe,
  type Expression,
  evaluate,
  evaluateAll,
  type Frame,
  Unresolved,
} from "./expression.ts";
import { MAX_BITS } from "./limits.ts";
import { operation } from "./operands.ts";
import { commonTypeOf } from "./operators.ts";
import { parseOperator } from "./parse-operators.ts";
import { parseSuffixes } from "./parse-suffixes.ts";
import type { Parser } from "./parser.ts";
import type { Scope } from "./scope.ts";
import { ANY, BIT, bitsOf, bitsType, DAG, INT, listType, STRING, type Type } from "./types.ts";
import { type Bit, Bits, Dag, type Value } from "./values.ts";

const UNSET = constant(null, ANY);
const SIMPLE_TYPES = new Map(Object.entries({ bit: BIT, int: INT, string: STRING, code: STRING, dag: DAG }));

export function parseType(parser: Parser): Type {
  const { lexer } = parser;
  const simple =
    SIMPLE_TYPES.get(lexer.token) ?? (lexer.at("identifier") ? parser.typeAliases.get(lexer.text) : undefined);
  if (simple) {
    lexer.next();
    return simple;
  }
  if (lexer.at("identifier")) return parseClassName(parser).type;
  const isList = lexer.accept("list");
  if (!isList && !lexer.accept("bits")) throw lexer.error("Unknown token when expecting a type");
  lexer.expect("<", "after the type's name");
  const type = isList ? listType(parseType(parser)) : bitsType(parseWidth(parser));
  lexer.expect(">", "at the end of the type");
  return type;
}

function parseWidth({ lexer }: Parser): number {
  const width = lexer.integer;
  if (width >= 0 && width <= MAX_BITS && lexer.accept("integer")) return Number(width);
  throw lexer.error(`expected a width from 0 to ${MAX_BITS} in bits<n> type`);
}

export function parseClassName(parser: Parser): Body {
  const range = parser.lexer.range();
  return findClass(parser, parser.lexer.expect("identifier", "as the name of a class"), range);
}

function findClass({ database, multiclasses }: Parser, name: string, range: SourceRange): Body {
  const body = database.classes.get(name);
  if (body) return body;
  const hint = multiclasses.has(name)
    ? `. Use 'defm' if you meant to use multiclass '${name}'`
    : suggestion(name, database.classes.keys());
  throw new InputError(`Couldn't find class '${name}'${hint}`, range);
}

export function suggestion(name: string, known: Iterable<string>): string {
  const meant = closest(name, known);
  return meant === undefined ? "" : `. Did you mean '${meant}'?`;
}

/** In a name, an identifier that is no local variable stands for itself, and `{` ends the value. */
export function parseValue(parser: Parser, inName = false): Expression {
  return parseSuffixes(parser, parseSimpleValue(parser, inName), inName);
}

function parseSimpleValue(parser: Parser, inName: boolean): Expression {
  const { lexer } = parser;
  const { token, text, integer } = lexer;
  if (token === "!operator") return parseOperator(parser);
  const range = lexer.range();
  lexer.next();
  switch (token) {
    case "identifier":
      return identifierValue(parser, text, range, inName);
    case "integer":
      return constant(integer, INT);
    case "true":
    case "false":
      return constant(Number(token === "true"), INT);
    case "binary":
      if (text.length > MAX_BITS) throw new InputError(`more than ${MAX_BITS} bits`, range);
      return constant(bitsOf(integer, text.length), bitsType(text.length));
    case "quoted": {
      let joined = text;
      while (lexer.at("quoted")) joined += lexer.expect("quoted", "");
      return constant(joined, STRING);
    }
    case "codeBlock":
      return constant(text, STRING);
    case "?":
      return UNSET;
    case "{":
      return parseBits(parser, range);
    case "[":
      return parseList(parser, range);
    case "(":
      return parseDag(parser);
    default:
      throw new InputError("Unknown or reserved token when parsing a value", range);
  }
}

function identifierValue(parser: Parser, name: string, range: SourceRange, inName: boolean): Expression {
  if (parser.lexer.at("<")) return parseInstance(parser, findClass(parser, name, range), range);
  for (let scope: Scope | undefined = parser.scope; scope; scope = scope.outer) {
    const variable = scope.variables?.get(name);
    if (variable) {
      parser.mentionsName ||= variable.mentionsName;
      return variable.expression;
    }
    const field = scope.record && parser.fieldNames.has(name) ? scope.record.field(name) : undefined;
    // LLVM substitutes a loop variable before it resolves fields, so the variable hides a field.
    if (field) return scope.findLoopVariable(name)?.expression ?? fieldReference(name, field.type);
  }
  if (inName) return constant(name, STRING);
  const global = parser.database.find(name)?.reference ?? parser.globals.get(name);
  if (global) return global;
  if (parser.self?.name === name) return computed(parser.self.body.type, (frame) => frame.record as Definition);
  const known = parser.database.all().map((record) => record.name);
  throw new InputError(`Variable not defined: '${name}'${suggestion(name, known)}`, range);
}

/** Reads the field's final value, after every `let`. Bits that are unset stay as references. */
function fieldReference(field: string, type: Type): Expression {
  return computed(type, (frame) => {
    const value = (frame.record as Definition).get(field);
    if (value === null && type === BIT) return new Bits([{ field, index: undefined }]);
    if (!(value instanceof Bits) || !value.bits.includes(null)) return value;
    return new Bits(value.bits.map((bit, index) => bit ?? { field, index }));
  });
}

function parseInstance(parser: Parser, target: Body, range: SourceRange): Expression {
  const { database } = parser;
  const args = parseArguments(parser, target.parameters, range);
  return operation(target.type, args, (frame) => {
    const values = args.map((arg) => arg && evaluate(arg, frame));
    return database.instantiate(target, values, range);
  });
}

/** `<…>`, if there is one. `given` holds the arguments that are not written. */
export function parseArguments(
  parser: Parser,
  parameters: readonly Parameter[],
  owner: SourceRange,
  given: readonly Expression[] = [],
  isLoose = false,
): (Expression | undefined)[] {
  const { lexer } = parser;
  const args = new Array<Expression | undefined>(parameters.length).fill(undefined);
  for (let index = 0; index < given.length; index++) args[index] = given[index];
  if (lexer.accept("<") && !lexer.accept(">")) {
    let position: number | undefined = given.length;
    do {
      const range = lexer.range();
      const word = lexer.at("identifier") ? lexer.expect("identifier", "") : undefined;
      let index: number;
      let value: Expression;
      if (word !== undefined && lexer.accept("=")) {
        index = parameters.findIndex(({ name }) => name === word);
        if (index < 0) throw new InputError(`Argument "${word}" doesn't exist`, range);
        if (args[index]) throw new InputError(`We can only specify the template argument '${word}' once`, range);
        position = undefined;
        value = parseValue(parser);
      } else {
        if (position === undefined)
          throw new InputError("Positional argument should be put before named argument", range);
        index = position++;
        if (index >= parameters.length)
          throw new InputError(`Too many template arguments: ${position - given.length}`, range);
        value =
          word === undefined
            ? parseValue(parser)
            : parseSuffixes(parser, identifierValue(parser, word, range, false), false);
      }
      const { type, name } = parameters[index];
      args[index] = isLoose ? coerceIfFits(value, type) : coerce(value, type, range, "Template argument", name);
    } while (lexer.accept(","));
    lexer.expect(">", "or ',' after a template argument");
  }
  const missing = parameters.find(({ hasDefault }, index) => !hasDefault && !args[index]);
  if (missing) throw new InputError(`value not specified for template argument '${missing.name}'`, owner);
  return args;
}

function parseElements(parser: Parser, close: "]" | "}"): Expression[] {
  const { lexer } = parser;
  const elements: Expression[] = [];
  while (!lexer.at(close)) {
    elements.push(parseValue(parser));
    if (!lexer.accept(",")) break;
  }
  lexer.expect(close, "at the end of the list");
  return elements;
}

function parseBits(parser: Parser, range: SourceRange): Expression {
  const parts = parseElements(parser, "}").reverse();
  const width = parts.reduce((sum, { type }) => sum + (type.kind === "bits" ? type.width : 1), 0);
  if (width > MAX_BITS) throw new InputError(`more than ${MAX_BITS} bits`, range);
  const bitsIn = (value: Value, type: Type): readonly Bit[] => {
    if (value instanceof Bits) return value.bits;
    if (type.kind === "bits" && value === null) return type.unset.bits;
    if (type.kind === "bits" && typeof value === "number") return bitsOf(value, type.width).bits;
    if (value === null || value === 0 || value === 1) return [value];
    throw new Unresolved(`Element (${describe(value)}) is not convertable to a bit`, range);
  };
  const run = (frame: Frame): Bits => new Bits(parts.flatMap((part) => bitsIn(evaluate(part, frame), part.type)));
  return operation(bitsType(width), parts, run);
}

function parseList(parser: Parser, range: SourceRange): Expression {
  const elements = parseElements(parser, "]");
  let element = commonTypeOf(elements.map(({ type }) => type));
  if (!element) throw new InputError("Incompatible types in list elements", range);
  if (parser.lexer.accept("<")) {
    element = parseType(parser);
    parser.lexer.expect(">", "at the end of the list's element type");
  }
  return operation(listType(element), elements, (frame) =>
    parser.database.chargeFor(evaluateAll(elements, frame), range),
  );
}

function parseDag(parser: Parser): Expression {
  const { lexer } = parser;
  const parseName = (): string | undefined =>
    lexer.accept(":") ? lexer.expect("$name", "after ':' in a dag") : undefined;
  if (lexer.at("!operator") && !/^(cast|getdagop|getop)$/.test(lexer.text)) {
    throw lexer.error("expected identifier or list of value types in dag init");
  }
  const operator = parseValue(parser);
  const operatorName = parseName();
  const args: Expression[] = [];
  const names: (string | undefined)[] = [];
  if (!lexer.at(")")) {
    do {
      const isBareName = lexer.at("$name");
      args.push(isBareName ? UNSET : parseValue(parser));
      names.push(isBareName ? lexer.expect("$name", "") : parseName());
    } while (lexer.accept(","));
  }
  lexer.expect(")", "in dag init");
  const run = (frame: Frame): Dag => new Dag(evaluate(operator, frame), operatorName, evaluateAll(args, frame), names);
  return operation(DAG, [operator, ...args], run);
}
