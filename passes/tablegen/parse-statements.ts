// Statements. At the top level each runs as soon as it is parsed; in a multiclass or loop it is kept as a closure.
import { InputError } from "../../support/diagnostics.ts";
import type { SourceRange } from "../../support/source.ts";
import { Body } from "./body.ts";
import { type Definition, type Expansion, expansionNotes, withNotes } from "./definition.ts";
import { computed, constant, type Expression, evaluate, Frame } from "./expression.ts";
import { asInt, asList, asText } from "./operands.ts";
import {
  assign,
  defineGlobal,
  parseCheck,
  parseDefvar,
  parseLet,
  parseParameters,
  parseRecord,
  parseSuperclasses,
} from "./parse-records.ts";
import { parseRangeList, parseRangePiece, paste } from "./parse-suffixes.ts";
import { parseArguments, parseType, parseValue, suggestion } from "./parse-values.ts";
import type { Multiclass, Parser, Statement } from "./parser.ts";
import { Scope } from "./scope.ts";
import { ANY, convert, elementType, formatType, INT, listType, STRING } from "./types.ts";
import { isList, type Value } from "./values.ts";

export function parseFile(parser: Parser): void {
  const { lexer } = parser;
  try {
    lexer.next();
    while (!lexer.at("end")) parseStatement(parser);
  } catch (error) {
    throw withNotes(error, lexer.range(), () => []);
  }
}

function parseStatement(parser: Parser): void {
  parser.topLevel.read(() => parseByKeyword(parser));
}

function parseByKeyword(parser: Parser): void {
  const { lexer } = parser;
  const { token } = lexer;
  const range = lexer.range();
  if (token === "assert" || token === "dump") {
    const check = parseCheck(parser);
    lexer.expect(";", "at the end of the statement");
    return emit(parser, 0, (frame, expansion) => inExpansion(expansion, range, () => check(frame)));
  }
  if ((token === "class" || token === "multiclass") && parser.block) {
    throw lexer.error(`${token} is not allowed inside a multiclass, foreach or if`);
  }
  const parse = STATEMENTS.get(token);
  if (!parse) throw lexer.error("Expected assert, class, def, defm, defset, dump, foreach, if, or let");
  lexer.next();
  parse(parser, range);
}

const STATEMENTS = new Map<string, (parser: Parser, range: SourceRange) => void>(
  Object.entries({
    class: parseClass,
    def: parseDef,
    defm: parseDefm,
    defset: parseDefset,
    deftype: parseDeftype,
    defvar: (parser: Parser) => {
      if (!parser.block) parser.topLevel.declare(parser.lexer.text);
      parseDefvar(parser);
      parser.lexer.expect(";", "at the end of defvar");
    },
    foreach: parseForeach,
    if: parseIf,
    let: parseLetIn,
    multiclass: parseMulticlass,
  }),
);

function minRecordsOf(statements: readonly Statement[]): number {
  return statements.reduce((sum, { minRecords }) => sum + minRecords, 0);
}

function emit(parser: Parser, minRecords: number, run: Statement["run"]): void {
  if (parser.block) parser.block.push({ run, minRecords });
  else run(parser.database.rootFrame, undefined);
}

function runAll(statements: readonly Statement[], frame: Frame, expansion: Expansion | undefined): void {
  for (const statement of statements) statement.run(frame, expansion);
}

function inExpansion<T>(expansion: Expansion | undefined, range: SourceRange, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw withNotes(error, range, () => expansionNotes(expansion));
  }
}

/** One statement, or any number in braces. */
function parseGroup(parser: Parser, scope: Scope): void {
  const { lexer, scope: outer } = parser;
  parser.scope = scope;
  if (!lexer.accept("{")) parseStatement(parser);
  else while (!lexer.accept("}")) parseStatement(parser);
  parser.scope = outer;
}

function parseDeferredGroup(parser: Parser, scope: Scope, statements: Statement[] = []): Statement[] {
  const { block } = parser;
  parser.block = statements;
  parseGroup(parser, scope);
  parser.block = block;
  return statements;
}

function parseClass(parser: Parser): void {
  const { lexer, database, scope } = parser;
  const range = lexer.range();
  const name = lexer.expect("identifier", "after 'class'");
  // An empty class is a forward declaration.
  const body = database.classes.get(name) ?? new Body(name, range, 1);
  if (!body.isEmpty) throw new InputError(`Class '${name}' already defined`, range);
  if (parser.typeAliases.has(name)) throw new InputError(`there is already a defined type alias '${name}'`, range);
  database.classes.set(name, body);
  parser.topLevel.declare(name);
  parser.scope = new Scope(scope, body);
  parser.scope.bind("NAME", RECORD_NAME);
  body.parameters = parseParameters(parser);
  parseRecord(parser, body);
  parser.scope = scope;
}

const RECORD_NAME = computed(STRING, (frame) => (frame.record as Definition).name);

/** The name of a def or defm, or `undefined` if it has none. */
function parseName(parser: Parser): Expression | undefined {
  const { lexer } = parser;
  if (lexer.at(":") || lexer.at(";") || lexer.at("{")) return undefined;
  const range = lexer.range();
  parser.mentionsName = false;
  const name = parseValue(parser, true);
  const prefix = parser.multiclass?.name;
  return name.value === null ? undefined : prefix && !parser.mentionsName ? paste(prefix, name, range) : name;
}

function parseDef(parser: Parser, keyword: SourceRange): void {
  const { lexer, database } = parser;
  if (lexer.at(":") && database.collectors.length === 0 && lexer.skipDefOf(parser.unreadClasses)) return;
  const range = lexer.at("identifier") ? lexer.range() : keyword;
  const given = parseName(parser);
  const name = given ?? constant(database.newAnonymousName(), STRING);
  const body = new Body(undefined, range, parser.scope.layout.level + 1);
  parser.self = typeof name.value === "string" ? { name: name.value, body } : undefined;
  parseRecord(parser, body);
  parser.self = undefined;
  emit(parser, 1, (frame, expansion) => {
    const text = inExpansion(expansion, range, () => asText(evaluate(name, frame), range));
    database.define(text, !given, body, frame, expansion);
  });
}

/** `Multiclass<args>`, as a statement that expands it. */
function parseMulticlassUse(parser: Parser, name: Expression): Statement & { readonly range: SourceRange } {
  const { lexer, database, multiclasses } = parser;
  const range = lexer.range();
  const word = lexer.expect("identifier", "as the name of a multiclass");
  const multiclass = multiclasses.get(word);
  if (!multiclass)
    throw new InputError(`Couldn't find multiclass '${word}'${suggestion(word, multiclasses.keys())}`, range);
  // A multiclass that uses itself expands only the statements parsed so far, so it cannot recurse.
  const statements = multiclass === parser.multiclass ? [...multiclass.statements] : multiclass.statements;
  const minRecords = minRecordsOf(statements);
  const args = parseArguments(parser, multiclass.parameters, range, [name], parser.looseMulticlasses);
  const run: Statement["run"] = (frame, expansion) => {
    database.chargeSteps(1, range);
    database.checkRoom(minRecords, range);
    runAll(statements, new Frame(1, multiclass.layout.slotCount, frame, undefined, args), expansion);
  };
  return { run, minRecords, range };
}

function parseDefm(parser: Parser, range: SourceRange): void {
  const { lexer, database } = parser;
  const name =
    parseName(parser) ??
    paste(parser.multiclass?.name ?? constant("", STRING), constant(database.newAnonymousName(), STRING), range);
  lexer.expect(":", "after the name of a defm");
  const uses = [parseMulticlassUse(parser, name)];
  const additions = new Body(undefined, range, parser.scope.layout.level + 1);
  while (lexer.accept(",")) {
    if (lexer.at("identifier") && database.classes.has(lexer.text)) parseSuperclasses(parser, additions);
    else uses.push(parseMulticlassUse(parser, name));
  }
  lexer.expect(";", "at end of defm");
  for (const enclosing of parser.lets) assign(additions, enclosing, additions.field(enclosing.name)?.type ?? ANY);
  const body = additions.isEmpty ? undefined : additions;

  // The conditions in a top-level defm are decided before any of its records exists.
  const { visibleIdLimit } = database;
  if (!parser.block) database.visibleIdLimit = database.recordCount;
  emit(parser, minRecordsOf(uses), (frame, outer) => {
    for (const use of uses) use.run(frame, { body, frame, range: use.range, outer });
  });
  database.visibleIdLimit = visibleIdLimit;
}

function parseMulticlass(parser: Parser): void {
  const { lexer, scope: outer } = parser;
  if (parser.multiclasses.has(lexer.text)) throw lexer.error(`multiclass '${lexer.text}' already defined`);
  const word = lexer.expect("identifier", "after 'multiclass'");
  const scope = new Scope(outer, { level: 1, slotCount: 0 });
  const name = scope.parameter(STRING, undefined);
  scope.bind("NAME", name, true);
  parser.scope = scope;
  const parameters = [{ name: "NAME", type: STRING, hasDefault: false }, ...parseParameters(parser)];
  const multiclass: Multiclass = { name, parameters, layout: scope.layout, statements: [] };
  parser.multiclasses.set(word, multiclass);
  parser.topLevel.declare(word);
  parser.multiclass = multiclass;
  const inherits = lexer.at(":");
  while (multiclass.statements.length === 0 ? lexer.accept(":") : lexer.accept(","))
    multiclass.statements.push(parseMulticlassUse(parser, name));
  if (lexer.at("{")) parseDeferredGroup(parser, scope, multiclass.statements);
  else lexer.expect(inherits ? ";" : "{", "in multiclass definition");
  parser.scope = outer;
  parser.multiclass = undefined;
}

function parseDefset(parser: Parser, range: SourceRange): void {
  const { lexer, database } = parser;
  if (parser.multiclass) throw new InputError("defset is not allowed inside multiclass", range);
  const type = parseType(parser);
  if (type.kind !== "list") throw new InputError("expected list type", range);
  const name = lexer.expect("identifier", "as the name of the defset");
  parser.topLevel.declare(name);
  lexer.expect("=", "in defset");
  lexer.expect("{", "in defset");
  const records: Definition[] = [];
  database.collectors.push((record) => {
    if (!convert(record, type.element))
      throw record.error(`adding a record that is no '${formatType(type.element)}' to defset '${name}'`);
    records.push(record);
  });
  while (!lexer.accept("}")) parseStatement(parser);
  database.collectors.pop();
  defineGlobal(parser, name, constant(records, type), range);
}

function parseDeftype(parser: Parser, range: SourceRange): void {
  const { lexer, typeAliases } = parser;
  const name = lexer.expect("identifier", "after 'deftype'");
  if (typeAliases.has(name) || parser.database.classes.has(name))
    throw new InputError(`type of this name '${name}' already exists`, range);
  lexer.expect("=", "in deftype");
  const type = parseType(parser);
  if (type.kind === "record")
    throw new InputError(`cannot define type alias for class type '${formatType(type)}'`, range);
  typeAliases.set(name, type);
  parser.topLevel.declare(name);
  lexer.expect(";", "at the end of deftype");
}

function parseLoopValues(parser: Parser, range: SourceRange): Expression {
  if (parser.lexer.accept("{")) return constant(parseRangeList(parser, "}"), listType(INT));
  const first = parseValue(parser);
  return first.type.kind === "list" ? first : constant(parseRangePiece(parser, first, range), listType(INT));
}

function parseForeach(parser: Parser, range: SourceRange): void {
  const { lexer, database } = parser;
  const name = lexer.expect("identifier", "in foreach declaration");
  lexer.expect("=", "in foreach declaration");
  const values = parseLoopValues(parser, range);
  lexer.expect("in", "after the values of foreach");
  const layout = { level: parser.scope.layout.level + 1, slotCount: 0 };
  const scope = new Scope(parser.scope, layout);
  scope.loopVariable = name;
  const variable = scope.slot(elementType(values.type), () => null);
  scope.bind(name, variable);
  const statements = parseDeferredGroup(parser, scope);
  const recordsPerRound = minRecordsOf(statements);
  emit(parser, isList(values.value) ? values.value.length * recordsPerRound : 0, (outer, expansion) => {
    const list: readonly Value[] = inExpansion(expansion, range, () => asList(evaluate(values, outer), range));
    database.chargeSteps(list.length, range);
    database.checkRoom(list.length * recordsPerRound, range);
    for (const value of list) {
      const frame = new Frame(layout.level, layout.slotCount, outer);
      frame.slots[0] = value;
      runAll(statements, frame, expansion);
    }
  });
}

function parseIf(parser: Parser, range: SourceRange): void {
  const { lexer, scope } = parser;
  const condition = parseValue(parser);
  lexer.expect("then", "after the condition");
  // A frame of its own keeps the variables of a branch that is not taken from being evaluated.
  const layout = { level: scope.layout.level + 1, slotCount: 0 };
  const yes = parseDeferredGroup(parser, new Scope(scope, layout));
  const no = lexer.accept("else") ? parseDeferredGroup(parser, new Scope(scope, layout)) : [];
  emit(parser, 0, (outer, expansion) => {
    const holds = inExpansion(expansion, range, () => asInt(evaluate(condition, outer), range) !== 0);
    const frame = layout.slotCount === 0 ? outer : new Frame(layout.level, layout.slotCount, outer);
    runAll(holds ? yes : no, frame, expansion);
  });
}

function parseLetIn(parser: Parser, { start }: SourceRange): void {
  const { lexer, lets, scope } = parser;
  const depth = lets.length;
  do lets.push(parseLet(parser));
  while (lexer.accept(","));
  lexer.expect("in", "at the end of a top-level 'let'");
  parser.topLevel.enterLet(start);
  parseGroup(parser, lexer.at("{") ? new Scope(scope, scope.layout) : scope);
  lets.length = depth;
}
