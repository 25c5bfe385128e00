// The inside of `[[#%FORMAT, NAME: == EXPRESSION]]`, and of the older `[[@LINE+1]]`.
import { LimitError } from "../../support/diagnostics.ts";
import type { SourceFile, SourceRange } from "../../support/source.ts";
import { skipBlanks, trimmedEnd } from "./bytes.ts";
import { MAX_NESTING, MAX_OPERANDS, MAX_PRECISION } from "./limits.ts";
import {
  type Expression,
  isHex,
  type NumberFormat,
  type NumericVariable,
  OPERATIONS,
  type Operation,
  type PlacedExpression,
  sameFormat,
  textOf,
  UNSIGNED,
} from "./numeric.ts";
import { CheckError, type Problem, spacedError } from "./problem.ts";
import { nameEnd, requiredNameEnd, type Variables } from "./variables.ts";

export interface NumericBlock {
  readonly format: NumberFormat;
  readonly expression: Expression | undefined;
  readonly defines: { readonly name: string; readonly variable: NumericVariable } | undefined;
}

/** `line` is the check's line; options on the command line have none. */
export function parseNumericBlock(range: SourceRange, variables: Variables, line: number | undefined): NumericBlock {
  const { file, start, end } = range;
  const text = textOf(range);
  const comma = text.indexOf(",");
  const hasFormat = comma >= 0 && text.lastIndexOf("(", comma) < 0;
  const written = hasFormat ? new Parser(file.range(start, start + comma), variables, line).format() : undefined;
  const bodyStart = hasFormat ? comma + 1 : 0;
  const colon = text.indexOf(":", bodyStart);
  const expressionRange = file.range(start + (colon < 0 ? bodyStart : colon + 1), end);
  const expression = new Parser(expressionRange, variables, line).constraint();
  const format = written?.conversion
    ? { ...written, conversion: written.conversion }
    : (implicitFormat(expression) ?? (written ? { ...UNSIGNED, precision: written.precision } : UNSIGNED));
  if (colon < 0) return { format, expression, defines: undefined };
  const defines = new Parser(file.range(start + bodyStart, start + colon), variables, line).definition(format);
  return { format, expression, defines };
}

export function parseLineExpression(range: SourceRange, variables: Variables, line: number | undefined): NumericBlock {
  if (/^[^(]*,/.test(textOf(range))) return parseNumericBlock(range, variables, line);
  return { format: UNSIGNED, expression: new Parser(range, variables, line).lineExpression(), defines: undefined };
}

function implicitFormat(root: Expression | undefined): NumberFormat | undefined {
  const conflicts: Problem[] = [];
  const format = root && formatOf(root, conflicts);
  if (conflicts.length > 0) throw new CheckError(conflicts);
  return format;
}

function formatOf(expression: Expression, conflicts: Problem[]): NumberFormat | undefined {
  if (expression.kind !== "operation") return expression.kind === "variable" ? expression.variable.format : undefined;
  const before = conflicts.length;
  const left = formatOf(expression.left, conflicts);
  const right = formatOf(expression.right, conflicts);
  if (left && right && !sameFormat(left, right) && conflicts.length === before) {
    const side = (operand: Expression, { conversion }: NumberFormat): string =>
      `'${textOf(operand as PlacedExpression)}' (%${conversion})`;
    const sides = `${side(expression.left, left)} and ${side(expression.right, right)}`;
    const message = `implicit format conflict between ${sides}, need an explicit format specifier`;
    conflicts.push({ message, range: expression, spaced: true });
  }
  return left ?? right;
}

const LITERAL = /^(-?)(?:0([xX])([\da-fA-F]*)|0([bB])([01]*)|0(o)([0-7]*)|0(?=\d)()([0-7]*)|(\d+))/;
const BAD_FORMAT = "invalid matching format specification in expression";

class Parser {
  readonly #file: SourceFile;
  readonly #variables: Variables;
  readonly #line: number | undefined;
  #at: number;
  #end: number;
  #operands = 0;

  constructor({ file, start, end }: SourceRange, variables: Variables, line: number | undefined) {
    this.#file = file;
    this.#at = start;
    this.#end = end;
    this.#variables = variables;
    this.#line = line;
  }

  format(): Omit<NumberFormat, "conversion"> & Partial<NumberFormat> {
    this.#trim();
    if (!this.#take("%")) throw this.#error(BAD_FORMAT);
    const flagAt = this.#at;
    const prefixed = this.#take("#");
    const precision = this.#take(".") ? this.#precision() : 0;
    const conversion = (["u", "d", "x", "X"] as const).find((letter) => this.#take(letter));
    if (!conversion && this.#next() !== "")
      throw this.#error("invalid format specifier in expression", this.#at, this.#at);
    if (prefixed && !isHex(conversion))
      throw this.#error("alternate form only supported for hex values", flagAt, flagAt);
    if (this.#skipBlanks() !== "") throw this.#error(BAD_FORMAT);
    return { conversion, precision, prefixed };
  }

  definition(format: NumberFormat): NumericBlock["defines"] {
    this.#skipBlanks();
    const start = this.#at;
    this.#at = requiredNameEnd(this.#file, start, this.#end);
    const name = this.#file.text.slice(start, this.#at);
    if (name[0] === "@") throw this.#error("definition of pseudo numeric variable unsupported", start, this.#at);
    if (this.#variables.stringNames.has(name)) {
      throw this.#error(`string variable with name '${name}' already exists`, start, this.#at);
    }
    if (this.#skipBlanks() !== "") throw this.#error("unexpected characters after numeric variable name");
    const variable = this.#variables.numbers.get(name) ?? { format, line: this.#line, value: undefined };
    if (!sameFormat(variable.format, format)) throw this.#error("format different from previous variable definition");
    return { name, variable };
  }

  constraint(): Expression | undefined {
    this.#skipBlanks();
    const hasRelation = this.#rest().startsWith("==");
    if (hasRelation) this.#at += 2;
    if (this.#skipBlanks() === "") {
      if (hasRelation) throw this.#error("empty numeric expression should not have a constraint");
      return undefined;
    }
    this.#trim();
    const start = this.#at;
    let expression = this.#operand(0, hasRelation ? "" : "matching constraint or ");
    while (this.#skipBlanks() !== "") expression = this.#operation(start, expression, () => this.#operand(0));
    return expression;
  }

  lineExpression(): Expression {
    const start = this.#at;
    this.#at = requiredNameEnd(this.#file, start, this.#end);
    if (this.#next() === "(") throw this.#error("unexpected function call", start, this.#at);
    const line = this.#variable(this.#file.range(start, this.#at));
    if (this.#next() === "") return line;
    const expression = this.#operation(start, line, () => this.#decimal());
    if (this.#next() !== "") throw this.#error(`unexpected characters at end of expression '${this.#rest()}'`);
    return expression;
  }

  #next(): string {
    return this.#at < this.#end ? this.#file.text[this.#at] : "";
  }

  #rest(): string {
    return this.#file.text.slice(this.#at, this.#end);
  }

  #take(character: string): boolean {
    const found = this.#next() === character;
    if (found) this.#at++;
    return found;
  }

  /** Returns the character that follows. */
  #skipBlanks(): string {
    this.#at = skipBlanks(this.#file.text, this.#at, this.#end);
    return this.#next();
  }

  #trim(): void {
    this.#skipBlanks();
    this.#end = trimmedEnd(this.#file.text, this.#at, this.#end);
  }

  #error(message: string, start = this.#at, end = this.#end): CheckError {
    return spacedError(message, this.#file.range(start, end));
  }

  #precision(): number {
    const digits = /^\d+/.exec(this.#rest())?.[0];
    if (!digits || Number(digits) > MAX_PRECISION) throw this.#error("invalid precision in format specifier");
    this.#at += digits.length;
    return Number(digits);
  }

  #operation(start: number, left: Expression, operand: () => Expression): Expression {
    const sign = this.#next();
    if (!this.#take("+") && !this.#take("-")) throw this.#error(`unsupported operation '${sign}'`, this.#at, this.#at);
    if (this.#skipBlanks() === "") throw this.#error("missing operand in expression");
    const right = operand();
    const operation = sign === "+" ? "add" : "sub";
    return { kind: "operation", file: this.#file, start, end: this.#at, operation, left, right };
  }

  #operand(depth: number, otherReading = ""): Expression {
    if (depth > MAX_NESTING) throw new LimitError(`expression is nested more than ${MAX_NESTING} deep`);
    if (++this.#operands > MAX_OPERANDS) throw new LimitError(`expression has more than ${MAX_OPERANDS} operands`);
    if (this.#take("(")) return this.#parenthesized(depth + 1);
    const name = this.#file.range(this.#at, nameEnd(this.#file.text, this.#at, this.#end));
    if (name.end === name.start) return this.#literal(otherReading);
    this.#at = name.end;
    if (this.#skipBlanks() === "(") return this.#call(name, depth + 1);
    this.#at = name.end;
    return this.#variable(name);
  }

  #literal(otherReading: string): Expression {
    const rest = this.#rest();
    const match = LITERAL.exec(rest);
    if (!match || /^-?0[xXbBo]$/.test(rest)) throw this.#error(`invalid ${otherReading}operand format`);
    const written = match[0];
    if (match[10]) return this.#number(written, BigInt(written));
    const [sign, base, digits] = match.slice(1).filter((piece) => piece !== undefined);
    const magnitude = BigInt(`0${base || "o"}0${digits}`);
    return this.#number(written, sign ? -magnitude : magnitude);
  }

  #decimal(): Expression {
    if (this.#next() === "(") throw this.#error("parenthesized expression not permitted here");
    const written = /^-?\d+/.exec(this.#rest())?.[0];
    if (!written) throw this.#error("invalid operand format");
    return this.#number(written, BigInt(written));
  }

  #number(written: string, value: bigint): Expression {
    this.#at += written.length;
    return { kind: "literal", value };
  }

  #variable(range: SourceRange): Expression {
    const name = textOf(range);
    if (name[0] === "@" && name !== "@LINE") throw spacedError(`invalid pseudo numeric variable '${name}'`, range);
    let variable = this.#variables.numbers.get(name);
    if (!variable) {
      variable = { format: UNSIGNED, line: undefined, value: undefined };
      this.#variables.numbers.set(name, variable);
    }
    if (variable.line !== undefined && variable.line === this.#line) {
      throw spacedError(`numeric variable '${name}' defined earlier in the same CHECK directive`, range);
    }
    return { kind: "variable", file: range.file, start: range.start, end: range.end, variable };
  }

  #parenthesized(depth: number): Expression {
    if (this.#skipBlanks() === "") throw this.#error("missing operand in expression");
    let expression = this.#operand(depth);
    while (this.#skipBlanks() !== "" && this.#next() !== ")") {
      expression = this.#operation(this.#at, expression, () => this.#operand(depth));
    }
    if (!this.#take(")")) throw this.#error("missing ')' at end of nested expression");
    return expression;
  }

  #call(name: SourceRange, depth: number): Expression {
    const operation = textOf(name);
    if (!Object.hasOwn(OPERATIONS, operation)) throw spacedError(`call to undefined function '${operation}'`, name);
    this.#take("(");
    const args: Expression[] = [];
    while (this.#skipBlanks() !== "") {
      if (this.#next() === "," || (this.#next() === ")" && args.length > 0)) throw this.#error("missing argument");
      if (this.#next() === ")") break;
      const start = this.#at;
      let argument = this.#operand(depth);
      while (!["", ",", ")"].includes(this.#skipBlanks())) {
        argument = this.#operation(start, argument, () => this.#operand(depth));
      }
      args.push(argument);
      if (!this.#take(",")) break;
    }
    if (!this.#take(")")) throw this.#error("missing ')' at end of call expression");
    if (args.length !== 2)
      throw spacedError(`function '${operation}' takes 2 arguments but ${args.length} given`, name);
    // LLVM's messages name a call by the text that follows it.
    const range = this.#file.range(this.#at, this.#end);
    return { kind: "operation", ...range, operation: operation as Operation, left: args[0], right: args[1] };
  }
}
