// Runs a snippet's syntax tree.
import { unreachable } from "../../../support/unreachable.ts";
import { type Atom, TRIPLE_PARTS } from "./formula.ts";
import type { ApFloat, ApInt, CxxFunction } from "./hooks.ts";
import { MAX_DEPTH, MAX_STEPS } from "./limits.ts";
import { type CxxFunctions, type NameTable, unknownName } from "./names.ts";
import type { Expression, Reference, Statement } from "./syntax.ts";
import {
  apInt,
  asInteger,
  binary,
  boolean,
  CannotEvaluate,
  commonType,
  convert,
  integer,
  integerType,
  isTrue,
  unary,
  type Value,
} from "./values.ts";

/** Innermost last. */
type Scopes = readonly Map<string, Value>[];

const CONTEXT: Value = { kind: "context" };

/** Make one for each run: it counts steps. */
export class Interpreter {
  readonly #names: NameTable;
  readonly #functions: CxxFunctions;
  readonly #ask: (atom: Atom) => boolean;
  #steps = 0;
  #depth = 0;

  constructor(names: NameTable, functions: CxxFunctions, ask: (atom: Atom) => boolean) {
    this.#names = names;
    this.#functions = functions;
    this.#ask = ask;
  }

  run(code: string, variables: Iterable<readonly [string, Value]>): Value {
    const result = this.#execute(this.#names.parse(code), [new Map(variables)]);
    if (!result) throw new CannotEvaluate("the snippet returns nothing");
    return result;
  }

  /** Gives the value of the `return` statement, if one runs. */
  #execute(statement: Statement, scopes: Scopes): Value | undefined {
    switch (statement.kind) {
      case "block": {
        const inner = [...scopes, new Map<string, Value>()];
        let result: Value | undefined;
        for (const part of statement.body) result ??= this.#execute(part, inner);
        return result;
      }
      case "declare":
        scopes[scopes.length - 1].set(statement.name, convert(this.#evaluate(statement.value, scopes), statement.type));
        return undefined;
      case "if": {
        const holds = isTrue(this.#evaluate(statement.condition, scopes));
        return this.#execute(holds ? statement.yes : statement.no, scopes);
      }
      case "while": {
        let result: Value | undefined;
        while (!result && isTrue(this.#evaluate(statement.condition, scopes)))
          result = this.#execute(statement.body, scopes);
        return result;
      }
      case "return":
      case "evaluate": {
        const value = this.#evaluate(statement.value, scopes);
        return statement.kind === "return" ? value : undefined;
      }
      default:
        return unreachable(statement);
    }
  }

  #evaluate(expression: Expression, scopes: Scopes): Value {
    if (++this.#steps > MAX_STEPS) throw new CannotEvaluate("the snippet runs too long");
    if (++this.#depth > 2 * MAX_DEPTH) throw new CannotEvaluate("definitions are nested too deeply");
    try {
      return this.#valueOf(expression, scopes);
    } finally {
      this.#depth--;
    }
  }

  #valueOf(expression: Expression, scopes: Scopes): Value {
    switch (expression.kind) {
      case "literal":
        return expression.value;
      case "reference":
        return this.#refer(expression, scopes);
      case "cast":
        return convert(this.#evaluate(expression.operand, scopes), expression.type);
      case "unary":
        return unary(expression.operator, this.#evaluate(expression.operand, scopes));
      case "binary": {
        const { operator } = expression;
        const left = this.#evaluate(expression.left, scopes);
        if (operator !== "&&" && operator !== "||")
          return binary(operator, left, this.#evaluate(expression.right, scopes));
        return boolean(isTrue(isTrue(left) === (operator === "||") ? left : this.#evaluate(expression.right, scopes)));
      }
      case "choice": {
        const { condition, yes, no } = expression;
        const [taken, other] = isTrue(this.#evaluate(condition, scopes)) ? [yes, no] : [no, yes];
        return this.#withTypeOf(this.#evaluate(taken, scopes), other, scopes);
      }
      case "assign": {
        const { name } = expression;
        const value = this.#evaluate(expression.value, scopes);
        const scope = scopes.findLast((candidate) => candidate.has(name));
        const old = scope?.get(name);
        if (!scope || !old) throw new CannotEvaluate(`'${name}' is no local variable`);
        const converted = old.kind === "integer" ? integer(asInteger(value).value, old.type) : value;
        scope.set(name, converted);
        return converted;
      }
      default:
        return unreachable(expression);
    }
  }

  /** The type of `?:` depends on both arms. The untaken one is run on copies of the variables to find its type. */
  #withTypeOf(value: Value, other: Expression, scopes: Scopes): Value {
    if (value.kind !== "integer") return value;
    const dryRun = new Interpreter(this.#names, this.#functions, () => false);
    dryRun.#steps = this.#steps;
    dryRun.#depth = this.#depth;
    try {
      const copies = scopes.map((scope) => new Map(scope));
      return integer(value.value, commonType(value.type, asInteger(dryRun.#evaluate(other, copies)).type));
    } catch (error) {
      // A value that is not negative is the same in any common type.
      if (error instanceof CannotEvaluate && value.value >= 0n) return value;
      throw error;
    } finally {
      this.#steps = dryRun.#steps;
    }
  }

  #refer(reference: Reference, scopes: Scopes): Value {
    const { object, name } = reference;
    const variable = object || reference.args ? undefined : scopes.findLast((scope) => scope.has(name))?.get(name);
    if (variable) return variable;
    const receiver = object ? this.#evaluate(object, scopes) : CONTEXT;
    const resolved = this.#names.lookUp(reference, receiver.kind, this.#functions);
    if (!resolved) throw unknownName(reference);
    const args = (reference.args ?? []).map((arg) => this.#evaluate(arg, scopes));
    switch (resolved.kind) {
      case "context":
        return CONTEXT;
      case "fact":
        return boolean(this.#ask(atomOf(name, args)));
      case "generic":
        return callGeneric(reference, args);
      case "definition":
        return this.run(resolved.code, bindArguments(name, resolved.parameters, args));
      case "native":
        return callNative(name, resolved.function, receiver.kind === "context" ? args : [receiver, ...args]);
      default:
        return unreachable(resolved);
    }
  }
}

function checkArity(name: string, args: readonly Value[], count: number): void {
  if (args.length !== count) throw new CannotEvaluate(`'${name}' with these arguments exists only in C++`);
}

function bindArguments(name: string, parameters: readonly string[], args: readonly Value[]): [string, Value][] {
  checkArity(name, args, parameters.length);
  return parameters.map((parameter, index) => [parameter, args[index]]);
}

function atomOf(kind: string, args: readonly Value[]): Atom {
  const [name, value] = args.map((arg) => (arg.kind === "string" ? arg.value : undefined));
  if (name !== undefined) {
    if (kind === "unknown") throw new CannotEvaluate(name);
    if (kind === "attribute") return { kind, name, value };
    if (kind === "feature" || kind === "moduleFlag" || kind === "property") return { kind, name };
    if (kind === "setting" && value !== undefined) return { kind, name, value };
    const part = TRIPLE_PARTS.find((candidate) => candidate === name);
    if (kind === "triple" && part && value !== undefined) return { kind, name: part, value };
  }
  throw new CannotEvaluate(`'${kind}' has the wrong arguments`);
}

function callGeneric(reference: Reference, args: readonly Value[]): Value {
  const { name, types } = reference;
  const isMax = name.endsWith("max");
  if (!name.includes("numeric_limits")) {
    checkArity(name, args, 2);
    const [a, b] = args.map((arg) => convert(arg, types[0] ?? "auto"));
    return isTrue(binary("<", a, b)) === isMax ? b : a;
  }
  const type = integerType(types[0] ?? "auto");
  if (!type) throw unknownName(reference);
  const lowest = type.signed ? -(1n << BigInt(type.width - 1)) : 0n;
  return integer(isMax ? ~lowest : lowest, type);
}

function callNative(name: string, { returns, takes, run }: CxxFunction, args: readonly Value[]): Value {
  checkArity(name, args, takes.length);
  const values = args.map((arg, index) => toNative(arg, takes[index], name));
  const result = (run as (...args: unknown[]) => unknown)(...values);
  const type = integerType(returns);
  if (type) return integer(BigInt(result as bigint | number | boolean), type);
  if (returns === "APInt") return apInt((result as ApInt).width, (result as ApInt).bits);
  if (returns === "APFloat") return { ...(result as ApFloat), kind: "APFloat" };
  if (returns === "double") return { kind: "double", value: result as number };
  return returns === "string" ? { kind: "string", value: result as string } : { kind: "opaque", value: result };
}

function toNative(value: Value, type: string, name: string): unknown {
  if (type === "opaque") return "value" in value ? value.value : value;
  if (type === "APInt" && value.kind === "integer") return apInt(value.type.width, value.value);
  const converted = convert(value, type);
  if (converted.kind === "integer") return converted.value;
  if (converted.kind !== type)
    throw new CannotEvaluate(`'${name}' of a value of type ${value.kind} exists only in C++`);
  return "value" in converted ? converted.value : converted;
}
