// The syntax tree of the C++ subset, and its parser.
import { MAX_DEPTH } from "./limits.ts";
import { isIdentifier, literalOf, tokenize } from "./tokens.ts";
import {
  type BinaryOperator,
  boolean,
  CannotEvaluate,
  integer,
  integerType,
  type UnaryOperator,
  type Value,
} from "./values.ts";

export type Expression =
  | { readonly kind: "literal"; readonly value: Value }
  | Reference
  | { readonly kind: "cast"; readonly type: string; readonly operand: Expression }
  | { readonly kind: "unary"; readonly operator: UnaryOperator; readonly operand: Expression }
  | {
      readonly kind: "binary";
      readonly operator: BinaryOperator | "&&" | "||";
      readonly left: Expression;
      readonly right: Expression;
    }
  | { readonly kind: "choice"; readonly condition: Expression; readonly yes: Expression; readonly no: Expression }
  | { readonly kind: "assign"; readonly name: string; readonly value: Expression };

/** A variable, a field, or a call of a function or method. */
export interface Reference {
  readonly kind: "reference";
  readonly object: Expression | undefined;
  /** Qualified, without `llvm::`. */
  readonly name: string;
  readonly isTemplate: boolean;
  /** Template arguments that are types. */
  readonly types: readonly string[];
  /** Template arguments that are numbers, then the arguments. `undefined` if it is no call. */
  readonly args: readonly Expression[] | undefined;
}

export type Statement =
  | { readonly kind: "block"; readonly body: readonly Statement[] }
  | { readonly kind: "declare"; readonly type: string; readonly name: string; readonly value: Expression }
  | { readonly kind: "if"; readonly condition: Expression; readonly yes: Statement; readonly no: Statement }
  | { readonly kind: "while"; readonly condition: Expression; readonly body: Statement }
  | { readonly kind: "return" | "evaluate"; readonly value: Expression };

const LEVELS = ["||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"];
const PRECEDENCE = new Map(
  LEVELS.flatMap((operators, level) => operators.split(" ").map((operator) => [operator, level] as const)),
);
const UNSUPPORTED = new Set(["switch", "do", "break", "continue", "goto", "else", "sizeof", "new", "using"]);
const NOTHING: Statement = { kind: "block", body: [] };
const ONE: Expression = { kind: "literal", value: integer(1n) };

/** The body of a function, or a bare expression, which then is what it returns. Throws CannotEvaluate. */
export function parseSnippet(code: string): Statement {
  const tokens = tokenize(code);
  return new Parser(tokens.includes(";") ? ["{", ...tokens, "}"] : ["return", ...tokens, ";"]).parseAll();
}

class Parser {
  readonly #tokens: readonly string[];
  #at = 0;
  #depth = 0;

  constructor(tokens: readonly string[]) {
    this.#tokens = tokens;
  }

  parseAll(): Statement {
    const statement = this.#statement();
    if (this.#peek() !== "") throw this.#unexpected();
    return statement;
  }

  #peek(ahead = 0): string {
    return this.#tokens[this.#at + ahead] ?? "";
  }

  #take(): string {
    return this.#tokens[this.#at++] ?? "";
  }

  #accept(token: string): boolean {
    if (this.#peek() !== token) return false;
    this.#at++;
    return true;
  }

  #unexpected(): CannotEvaluate {
    return new CannotEvaluate(this.#peek() === "" ? "the snippet ends early" : `unexpected '${this.#peek()}'`);
  }

  /** Checks that `token` comes after what was just parsed. */
  #then<T>(parsed: T, token: string): T {
    if (!this.#accept(token)) throw this.#unexpected();
    return parsed;
  }

  #nested<T>(parse: () => T): T {
    const depth = this.#depth;
    this.#deepen();
    const parsed = parse();
    this.#depth = depth;
    return parsed;
  }

  #deepen(): void {
    if (++this.#depth > MAX_DEPTH) throw new CannotEvaluate("the snippet is nested too deeply");
  }

  #parenthesized(): Expression {
    this.#then(undefined, "(");
    return this.#then(this.#expression(), ")");
  }

  #statement(): Statement {
    return this.#nested((): Statement => {
      if (this.#accept("{")) {
        const body: Statement[] = [];
        while (!this.#accept("}")) body.push(this.#statement());
        return { kind: "block", body };
      }
      if (this.#accept("if")) return this.#ifStatement();
      if (this.#accept("while")) return { kind: "while", condition: this.#parenthesized(), body: this.#statement() };
      if (this.#accept("for")) return this.#forLoop();
      if (this.#accept("return")) return { kind: "return", value: this.#then(this.#expression(), ";") };
      // Assertions do nothing, as in a release build of LLVM.
      if (this.#accept("assert")) this.#parenthesized();
      return this.#then(this.#peek() === ";" ? NOTHING : this.#simpleStatement(), ";");
    });
  }

  /** The condition may declare a variable, which is then what it tests. */
  #ifStatement(): Statement {
    this.#then(undefined, "(");
    const declaration = this.#declaration();
    const condition = this.#then(declaration ? variable(declaration.name) : this.#expression(), ")");
    const yes = this.#statement();
    const choice: Statement = { kind: "if", condition, yes, no: this.#accept("else") ? this.#statement() : NOTHING };
    return declaration ? { kind: "block", body: [declaration, choice] } : choice;
  }

  #forLoop(): Statement {
    this.#then(undefined, "(");
    const [start, condition] = [this.#statement(), this.#then(this.#expression(), ";")];
    const step = this.#then(this.#simpleStatement(), ")");
    const body: Statement = { kind: "block", body: [this.#statement(), step] };
    return { kind: "block", body: [start, { kind: "while", condition, body }] };
  }

  #declaration(): Extract<Statement, { kind: "declare" }> | undefined {
    const start = this.#at;
    const type = this.#type();
    if (type !== undefined && isIdentifier(this.#peek()) && this.#peek(1) === "=") {
      return { kind: "declare", type, name: this.#then(this.#take(), "="), value: this.#expression() };
    }
    this.#at = start;
    return undefined;
  }

  #simpleStatement(): Statement {
    const declaration = this.#declaration();
    if (declaration) return declaration;
    // As a statement of its own, `i++` means the same as `++i`.
    const step = [this.#peek(), this.#peek(1)].findIndex((token) => token === "++" || token === "--");
    if (step < 0) return { kind: "evaluate", value: this.#expression() };
    const pair = [this.#take(), this.#take()];
    return { kind: "evaluate", value: update(pair[1 - step], pair[step][0], ONE) };
  }

  /** Without `const`, `*` and `&`. */
  #type(): string | undefined {
    while (this.#accept("const") || this.#accept("constexpr") || this.#accept("static"));
    if (!isIdentifier(this.#peek())) return undefined;
    let name = this.#take();
    while (this.#accept("::")) name += `::${this.#take()}`;
    while (integerType(`${name} ${this.#peek()}`)) name += ` ${this.#take()}`;
    while (this.#accept("const") || this.#accept("*") || this.#accept("&"));
    return name.replace(/^llvm::/, "");
  }

  #expression(): Expression {
    return this.#nested((): Expression => {
      if (isIdentifier(this.#peek()) && /^(|[-+*/%&|^]|<<|>>)=$/.test(this.#peek(1))) {
        const [name, operator] = [this.#take(), this.#take().slice(0, -1)];
        return operator
          ? update(name, operator, this.#expression())
          : { kind: "assign", name, value: this.#expression() };
      }
      const condition = this.#binary(0);
      if (!this.#accept("?")) return condition;
      return { kind: "choice", condition, yes: this.#then(this.#expression(), ":"), no: this.#expression() };
    });
  }

  #binary(lowest: number): Expression {
    return this.#nested(() => {
      let left = this.#unary();
      for (let level; (level = PRECEDENCE.get(this.#peek()) ?? -1) >= lowest; ) {
        this.#deepen();
        left = { kind: "binary", operator: this.#take() as BinaryOperator, left, right: this.#binary(level + 1) };
      }
      return left;
    });
  }

  #unary(): Expression {
    return this.#nested((): Expression => {
      if (/^[-+!~*&]$/.test(this.#peek()))
        return { kind: "unary", operator: this.#take() as UnaryOperator, operand: this.#unary() };
      const start = this.#at;
      const type = this.#accept("(") ? this.#type() : undefined;
      if (type !== undefined && integerType(type) && this.#accept(")"))
        return { kind: "cast", type, operand: this.#unary() };
      this.#at = start;
      let value = this.#primary();
      while (/^(\.|->|\[)$/.test(this.#peek())) {
        this.#deepen();
        value =
          this.#take() === "["
            ? { ...variable("operator[]"), object: value, args: [this.#then(this.#expression(), "]")] }
            : this.#reference(value);
      }
      return value;
    });
  }

  #primary(): Expression {
    const token = this.#peek();
    if (token === "(") return this.#parenthesized();
    const value =
      token === "true" || token === "false" || token === "nullptr" ? boolean(token === "true") : literalOf(token);
    if (value) {
      this.#at++;
      return { kind: "literal", value };
    }
    const reference = this.#reference(undefined);
    const type = reference.name === "static_cast" ? reference.types[0] : integerType(reference.name) && reference.name;
    return type && reference.args?.length === 1 ? { kind: "cast", type, operand: reference.args[0] } : reference;
  }

  #reference(object: Expression | undefined): Reference {
    const parts: string[] = [];
    const types: string[] = [];
    const args: Expression[] = [];
    do {
      if (!isIdentifier(this.#peek()) || UNSUPPORTED.has(this.#peek())) throw this.#unexpected();
      parts.push(this.#take());
      if (!this.#startsTemplateArguments()) continue;
      this.#at++;
      do {
        const type = this.#type();
        if (type === undefined) args.push(this.#binary(LEVELS.indexOf("+ -")));
        else types.push(type);
      } while (this.#accept(","));
      this.#then(undefined, ">");
    } while (this.#accept("::"));
    const isTemplate = types.length + args.length > 0;
    const isCall = this.#accept("(");
    if (isCall && !this.#accept(")")) {
      do args.push(this.#expression());
      while (this.#accept(","));
      this.#then(undefined, ")");
    }
    const name = parts.join("::").replace(/^llvm::/, "");
    return { kind: "reference", object, name, isTemplate, types, args: isCall ? args : undefined };
  }

  /** Without declarations, `f<a>(` is taken for a template: comparing a truth value with `>` makes no sense. */
  #startsTemplateArguments(): boolean {
    if (this.#peek() !== "<") return false;
    let ahead = 1;
    while (/^(\w+|::|[-+*,&])$/.test(this.#peek(ahead))) ahead++;
    return this.#peek(ahead) === ">" && (this.#peek(ahead + 1) === "(" || this.#peek(ahead + 1) === "::");
  }
}

function variable(name: string): Reference {
  return { kind: "reference", object: undefined, name, isTemplate: false, types: [], args: undefined };
}

function update(name: string, operator: string, right: Expression): Expression {
  const left = variable(name);
  return { kind: "assign", name, value: { kind: "binary", operator: operator as BinaryOperator, left, right } };
}

/** Every node, parents first. */
export function* nodesOf(node: Statement | Expression): Generator<Statement | Expression> {
  yield node;
  if (node.kind === "literal") return;
  for (const child of Object.values(node).flat() as unknown[]) {
    if (typeof child === "object") yield* nodesOf(child as Statement | Expression);
  }
}
