// What may follow a value: bit ranges, list slices, field access and pasting.
import { InputError } from "../../support/diagnostics.ts";
import type { SourceRange } from "../../support/source.ts";
import { constant, type Expression, evaluate, type Frame, Unresolved } from "./expression.ts";
import { MAX_BITS } from "./limits.ts";
import {
  asIndex,
  asInt,
  asList,
  asRecord,
  asText,
  checkText,
  closedRange,
  concatenate,
  operation,
} from "./operands.ts";
import { parseValue } from "./parse-values.ts";
import type { Parser } from "./parser.ts";
import { ANY, bitsOf, bitsType, commonType, formatType, INT, STRING } from "./types.ts";
import { Bits, type Value } from "./values.ts";

export function parseSuffixes(parser: Parser, first: Expression, inName: boolean): Expression {
  const { lexer } = parser;
  for (let value = first; ; ) {
    const { token } = lexer;
    if (token !== "." && token !== "#" && token !== "[" && (token !== "{" || inName)) return value;
    const range = lexer.range();
    lexer.next();
    if (token === ".") value = parseFieldAccess(parser, value);
    else if (token === "#") value = parsePaste(parser, value, range);
    else if (token === "[") value = parseSlice(parser, value, range);
    else value = selectBits(value, parseBitPositions(parser, "}"), range);
  }
}

function parseFieldAccess({ lexer }: Parser, owner: Expression): Expression {
  const range = lexer.range();
  const name = lexer.expect("identifier", "after '.'");
  let type = owner.type === ANY ? ANY : undefined;
  if (owner.type.kind === "record") for (const body of owner.type.bodies) type ??= body.field(name)?.type;
  if (!type)
    throw new InputError(`Cannot access field '${name}' of a value of type '${formatType(owner.type)}'`, range);
  return operation(type, [owner], (frame) => asRecord(evaluate(owner, frame), range).get(name));
}

function parsePaste(parser: Parser, left: Expression, range: SourceRange): Expression {
  const { lexer } = parser;
  const isTrailing = lexer.at(":") || lexer.at(";") || lexer.at("{");
  if (left.type.kind !== "list")
    return paste(left, isTrailing ? constant("", STRING) : parseValue(parser, true), range);
  if (isTrailing) return left;
  const parts = [left, parseValue(parser)];
  const type = commonType(left.type, parts[1].type);
  if (!type) throw new InputError(`cannot paste '${formatType(parts[1].type)}' to '${formatType(left.type)}'`, range);
  return operation(type, parts, (frame) => {
    const joined = concatenate(parts, range, (part) => asList(evaluate(part, frame), range));
    return parser.database.chargeFor(joined, range);
  });
}

export function paste(left: Expression, right: Expression, range: SourceRange): Expression {
  return operation(STRING, [left, right], (frame) =>
    checkText(asText(evaluate(left, frame), range) + asText(evaluate(right, frame), range), range),
  );
}

/** The end of a range, if one follows. The lexer reads the end of `3-5` as a negative number. */
function parseRangeEnd(parser: Parser): Expression | undefined {
  const { lexer } = parser;
  if (lexer.accept("...") || lexer.accept("-")) return parseValue(parser);
  if (!lexer.at("integer")) return undefined;
  const end = constant(0 - Number(lexer.integer), INT);
  lexer.next();
  return end;
}

/** One constant number or range. `first` has been parsed. */
export function parseRangePiece(parser: Parser, first: Expression, range: SourceRange): number[] {
  const [from, to] = [first, parseRangeEnd(parser) ?? first].map(({ value }) => {
    if (value === undefined) throw new InputError("expected integer or bitrange", range);
    return asIndex(value, range);
  });
  if (from < 0 || to < 0) throw new InputError("invalid range, cannot be negative", range);
  return closedRange(from, to, range);
}

export function parseRangeList(parser: Parser, close: "}" | ">"): number[] {
  const { lexer } = parser;
  const range = lexer.range();
  const pieces: number[][] = [];
  do pieces.push(parseRangePiece(parser, parseValue(parser), range));
  while (lexer.accept(","));
  lexer.expect(close, "at the end of the range list");
  return concatenate(pieces, range, (piece) => piece);
}

/** The last one written is the lowest bit of the value, and comes first. */
export function parseBitPositions(parser: Parser, close: "}" | ">"): number[] {
  const positions = parseRangeList(parser, close).reverse();
  if (positions.length > MAX_BITS) throw parser.lexer.error(`more than ${MAX_BITS} bits`);
  return positions;
}

function selectBits(source: Expression, positions: readonly number[], range: SourceRange): Expression {
  const { type } = source;
  const width = type.kind === "bits" ? type.width : type === INT ? 64 : 0;
  if (positions.some((position) => position >= width)) throw new InputError("Invalid bit range for value", range);
  return operation(bitsType(positions.length), [source], (frame) => {
    const value = evaluate(source, frame);
    const whole = value === null || value instanceof Bits ? value : bitsOf(asInt(value, range), width);
    return new Bits(positions.map((position) => whole?.bits[position] ?? null));
  });
}

function elementAt(list: readonly Value[], position: Value, range: SourceRange): Value {
  const index = asIndex(position, range);
  if (index >= 0 && index < list.length) return list[index];
  throw new Unresolved(`index ${index} is out of range for a list of ${list.length}`, range);
}

function parseSlice(parser: Parser, source: Expression, range: SourceRange): Expression {
  const { lexer } = parser;
  if (source.type.kind !== "list")
    throw new InputError(`Type '${formatType(source.type)}' is invalid, list expected`, range);
  const pieces: (readonly [Expression, Expression | undefined])[] = [];
  let hasComma = false;
  do {
    pieces.push([parseValue(parser), parseRangeEnd(parser)]);
    if (!lexer.accept(",")) break;
    hasComma = true;
  } while (!lexer.at("]"));
  lexer.expect("]", "at the end of the list slice");

  const [[first, last]] = pieces;
  if (!hasComma && !last && first.type.kind !== "list") {
    return operation(source.type.element, [source, first], (frame) =>
      elementAt(asList(evaluate(source, frame), range), evaluate(first, frame), range),
    );
  }
  const indices = (from: Expression, to: Expression | undefined, frame: Frame): readonly Value[] => {
    const start = evaluate(from, frame);
    if (to) return closedRange(asIndex(start, range), asIndex(evaluate(to, frame), range), range);
    return from.type.kind === "list" ? asList(start, range) : [start];
  };
  return operation(source.type, [source, ...pieces.flat()], (frame) => {
    const list = asList(evaluate(source, frame), range);
    const positions = concatenate(pieces, range, ([from, to]) => indices(from, to, frame));
    const chosen = positions.map((index) => elementAt(list, index, range));
    return parser.database.chargeFor(chosen, range);
  });
}
