// The boolean expressions of REQUIRES, UNSUPPORTED, XFAIL and %if.
import { InputError } from "../../support/diagnostics.ts";
import { LIMITS } from "../limits.ts";
import { escapeRegex, pythonRegex, withoutBacktracking } from "./python-regex.ts";

const TOKEN = /\s*([()!]|&&|\|\||(?:[-+=.\w]|\{\{.+?\}\})+)\s*/y;
const OPERATORS = new Set(["(", ")", "!", "&&", "||"]);

function tokenize(expression: string): string[] {
  const tokens: string[] = [];
  for (let at = 0; at < expression.length; at = TOKEN.lastIndex) {
    TOKEN.lastIndex = at;
    const match = TOKEN.exec(expression);
    if (!match) throw new InputError(`couldn't parse text: '${expression.slice(at)}'`);
    tokens.push(match[1]);
  }
  return tokens;
}

export function featuresNamedIn(expression: string): string[] {
  return expression === "*" ? [] : tokenize(expression).filter((token) => !OPERATORS.has(token));
}

function isAvailable(name: string, features: readonly string[]): boolean {
  if (!name.includes("{{")) return name === "true" || features.includes(name);
  const parts = name.split(/\{\{(.+?)\}\}/).map((part, index) => (index % 2 ? `(?:${part})` : escapeRegex(part)));
  const regex = withoutBacktracking(pythonRegex(`^${parts.join("")}$`));
  return regex.test("true") || features.some((feature) => regex.test(feature));
}

function evaluateTokens(tokens: readonly string[], features: readonly string[]): boolean {
  let at = 0;
  const accept = (token: string): boolean => tokens[at] === token && ++at > 0;
  const expected = (what: string): InputError =>
    new InputError(`expected: ${what}\nhave: ${at < tokens.length ? `'${tokens[at]}'` : "<end of expression>"}`);

  function operand(depth: number): boolean {
    if (depth > LIMITS.nesting) throw new InputError(`nested more than ${LIMITS.nesting} deep`);
    if (accept("!")) return !operand(depth + 1);
    if (accept("(")) {
      const value = disjunction(depth + 1);
      if (!accept(")")) throw expected("')'");
      return value;
    }
    if (at === tokens.length || OPERATORS.has(tokens[at])) throw expected("'!', '(', '{{', or identifier");
    return isAvailable(tokens[at++], features);
  }

  function disjunction(depth: number): boolean {
    let any = false;
    do {
      let all = operand(depth);
      while (accept("&&")) all = operand(depth) && all;
      any ||= all;
    } while (accept("||"));
    return any;
  }

  const value = disjunction(0);
  if (at < tokens.length) throw expected("<end of expression>");
  return value;
}

export function holds(expression: string, features: readonly string[]): boolean {
  try {
    return evaluateTokens(tokenize(expression), features);
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${error.message}\nin expression: '${expression}'`) : error;
  }
}
