// The parts of a class or def: parameters, superclasses, fields, and the statements allowed among them.
import { InputError } from "../../support/diagnostics.ts";
import type { SourceRange } from "../../support/source.ts";
import type { Body, Field, Parameter } from "./body.ts";
import { fieldValue } from "./definition.ts";
import { coerce, constant, type Expression, evaluate, type Frame } from "./expression.ts";
import { asInt, operation } from "./operands.ts";
import { OPERATORS, represent } from "./operators.ts";
import { parseBitPositions } from "./parse-suffixes.ts";
import { parseArguments, parseClassName, parseType, parseValue, suggestion } from "./parse-values.ts";
import type { Let, Parser } from "./parser.ts";
import { Scope } from "./scope.ts";
import { ANY, bitsType, type Type } from "./types.ts";
import { Dag, isList } from "./values.ts";

function parseDeclaredName({ lexer }: Parser): string {
  if (lexer.at("identifier") && lexer.text === "NAME") throw lexer.error("'NAME' is a reserved variable name");
  return lexer.expect("identifier", "in declaration");
}

/** `<…>`, if there is one. Binds each in the current scope. */
export function parseParameters(parser: Parser): Parameter[] {
  const { lexer, scope } = parser;
  const parameters: Parameter[] = [];
  if (!lexer.accept("<")) return parameters;
  do {
    lexer.accept("field");
    const type = parseType(parser);
    const range = lexer.range();
    const name = parseDeclaredName(parser);
    if (scope.variables?.has(name))
      throw new InputError("template argument with the same name has already been defined", range);
    const fallback = lexer.accept("=") ? coerce(parseValue(parser), type, range, "Template argument", name) : undefined;
    scope.bind(name, scope.parameter(type, fallback));
    parameters.push({ name, type, hasDefault: fallback !== undefined });
  } while (lexer.accept(","));
  lexer.expect(">", "at the end of the template argument list");
  return parameters;
}

export function parseSuperclasses(parser: Parser, body: Body): void {
  do {
    const range = parser.lexer.range();
    const target = parseClassName(parser);
    const name = target.className as string;
    if (body.isA(name) || (body.className !== undefined && target.isA(body.className))) {
      throw new InputError(`Already subclass of '${name}'!`, range);
    }
    body.inherit({ target, args: parseArguments(parser, target.parameters, range) });
  } while (parser.lexer.accept(","));
}

/** All that follows the name and parameters of a class or def. */
export function parseRecord(parser: Parser, body: Body): void {
  const { lexer, scope } = parser;
  parser.scope = new Scope(scope, body, body);
  if (lexer.accept(":")) parseSuperclasses(parser, body);
  for (const enclosing of parser.lets) applyLet(body, enclosing);
  if (!lexer.accept(";")) {
    lexer.expect("{", "to start the body, or ';'");
    while (!lexer.accept("}")) parseBodyItem(parser, body);
    if (lexer.at(";")) throw lexer.error("A class or def body should not end with a semicolon");
  }
  parser.scope = scope;
}

function parseBodyItem(parser: Parser, body: Body): void {
  const { lexer } = parser;
  if (lexer.accept("let")) applyLet(body, parseLet(parser));
  else if (lexer.accept("defvar")) parseDefvar(parser);
  else if (lexer.at("assert") || lexer.at("dump")) body.addCheck(parseCheck(parser));
  else parseField(parser, body);
  lexer.expect(";", "at the end of the statement");
}

function parseField(parser: Parser, body: Body): void {
  const { lexer } = parser;
  lexer.accept("field");
  const declared = parseType(parser);
  const range = lexer.range();
  const name = parseDeclaredName(parser);
  if (parser.scope.variables?.has(name)) throw new InputError("local variable of this name already exists", range);
  // A field that is declared again keeps its first type.
  const type = body.field(name)?.type ?? declared;
  parser.fieldNames.add(name);
  assign(body, { name, positions: undefined, value: constant(null, ANY), range }, type);
  if (lexer.accept("=")) assign(body, { name, positions: undefined, value: parseValue(parser), range }, type);
}

export function parseLet(parser: Parser): Let {
  const { lexer } = parser;
  const range = lexer.range();
  const word = lexer.expect("identifier", "after 'let'");
  // A field may be called `append` too.
  const mode = (word === "append" || word === "prepend") && lexer.at("identifier") ? word : undefined;
  const name = mode ? lexer.expect("identifier", "") : word;
  const close = lexer.accept("{") ? "}" : lexer.accept("<") ? ">" : undefined;
  const positions = close && parseBitPositions(parser, close);
  if (positions && new Set(positions).size < positions.length) {
    throw new InputError(`Cannot set a bit of value '${name}' more than once`, range);
  }
  if (positions && mode) throw new InputError("Cannot use append/prepend with bit range", range);
  lexer.expect("=", "in let expression");
  return { name, positions, mode, value: parseValue(parser), range };
}

function applyLet(body: Body, assignment: Let): void {
  const { name, range } = assignment;
  const field = body.field(name);
  if (!field) {
    throw new InputError(`Value '${name}' unknown!${suggestion(name, body.fieldNames()).slice(1)}`, range);
  }
  assign(body, assignment, field.type);
}

function joinerFor({ name, mode, range }: Let): Field["join"] {
  return (old, added) => {
    if (old === null) return added;
    const operator = isList(old) ? "listconcat" : typeof old === "string" ? "strconcat" : old instanceof Dag && "con";
    if (!operator)
      throw new InputError(`Cannot ${mode} to field '${name}' (expected list, string, code, or dag)`, range);
    return OPERATORS.get(operator)!.apply(mode === "append" ? [old, added] : [added, old], range);
  };
}

/** The type is `any` for a `let` around a defm. */
export function assign(body: Body, assignment: Let, type: Type): void {
  const { name, positions, mode, value, range } = assignment;
  if (positions && type !== ANY && (type.kind !== "bits" || positions.some((position) => position >= type.width))) {
    throw new InputError(`Value '${name}' is not a bits type with these bits`, range);
  }
  const assigned = coerce(value, positions ? bitsType(positions.length) : type, range, "Field", name);
  const base = positions || mode ? body.field(name) : undefined;
  const join = mode && joinerFor(assignment);
  // Fields are evaluated only when they are read, so a wrong type is sought now.
  if (join && base?.constant !== undefined) join(base.constant, assigned.value ?? base.constant);
  const isFinished = !positions && !join && assigned.value !== undefined;
  const finished = isFinished ? (assigned.value ?? fieldValue(null, type)) : undefined;
  body.assign(name, { type, constant: finished, assigned, positions, join, base, parent: 0 });
}

export function parseDefvar(parser: Parser): void {
  const { lexer, scope, database } = parser;
  const range = lexer.range();
  const name = lexer.expect("identifier", "after 'defvar'");
  if (scope.variables?.has(name)) throw new InputError("local variable of this name already exists", range);
  if (scope.record?.field(name)) throw new InputError("field of this name already exists", range);
  lexer.expect("=", "in defvar");
  parser.mentionsName = false;
  const given = parseValue(parser);
  const value = given.value === undefined ? scope.slot(given.type, given.run) : given;
  const isOfFile = scope.layout.level === 0 && value !== given;
  const variable: Expression = isOfFile ? foldedInFile(value, database.rootFrame) : value;
  if (scope.outer) scope.bind(name, variable, parser.mentionsName);
  else defineGlobal(parser, name, variable, range);
}

/** Ranges need constants, so a top-level variable is folded, unless it refers to a later def. */
function foldedInFile(variable: Expression, root: Frame): Expression {
  return operation(variable.type, [], () => variable.run(root));
}

export function defineGlobal(parser: Parser, name: string, value: Expression, range: SourceRange): void {
  if (parser.globals.has(name) || parser.database.find(name)) {
    throw new InputError("def or global variable of this name already exists", range);
  }
  parser.globals.set(name, value);
}

/** An `assert` or a `dump`, up to its semicolon. */
export function parseCheck(parser: Parser): (frame: Frame) => void {
  const { lexer, onDump } = parser;
  const isDump = lexer.at("dump");
  lexer.next();
  const range = lexer.range();
  const condition = isDump ? undefined : parseValue(parser);
  if (condition) lexer.expect(",", "in assert statement");
  const text = parseValue(parser);
  const message = (frame: Frame): string => {
    const value = evaluate(text, frame);
    return typeof value === "string" ? value : represent(value);
  };
  return (frame) => {
    if (!condition) onDump?.({ severity: "note", message: message(frame), range });
    else if (asInt(evaluate(condition, frame), range) === 0)
      throw new InputError(`assertion failed: ${message(frame)}`, range);
  };
}
