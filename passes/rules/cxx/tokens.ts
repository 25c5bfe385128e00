// C++ text to tokens, and what literals mean.
import { MAX_TOKENS } from "./limits.ts";
import { CannotEvaluate, integer, type Value } from "./values.ts";

const TOKEN =
  /(\s+|\/\/.*|\/\*[^]*?\*\/)|[A-Za-z_]\w*|\d(?:[eE][-+]\d(?<!0[xX]\w*[-+]\d)|[\w.]|'(?=\w))*|"[^"\\\n]*"|'[^'\\]'|::|->|\+\+|--|&&|\|\||<<=?|>>=?|[-+*/%&|^<>=!]=?|[~?:;,.(){}[\]]/y;

export function tokenize(code: string): string[] {
  const tokens: string[] = [];
  for (let at = 0; at < code.length; at = TOKEN.lastIndex) {
    TOKEN.lastIndex = at;
    const match = TOKEN.exec(code);
    if (!match) throw new CannotEvaluate(`unexpected '${code[at]}'`);
    if (match[1] === undefined && tokens.push(match[0]) > MAX_TOKENS)
      throw new CannotEvaluate("the snippet is too long");
  }
  return tokens;
}

export function isIdentifier(token: string): boolean {
  return /^[A-Za-z_]/.test(token);
}

/** `undefined` if the token is no literal. */
export function literalOf(token: string): Value | undefined {
  if (token.startsWith('"')) return { kind: "string", value: token.slice(1, -1) };
  if (token.startsWith("'")) return integer(BigInt(token.charCodeAt(1)));
  if (!/^\d/.test(token)) return undefined;
  const text = token.replaceAll("'", "").toLowerCase();
  const whole = /^(0x[\da-f]+|0b[01]+|0[0-7]*|[1-9]\d*)(u?l{0,2}|l{1,2}u)$/.exec(text);
  if (whole) return integerLiteral(whole[1], whole[2]);
  const value = Number(text.replace(/f$/, ""));
  if (Number.isNaN(value) || !/[.e]/.test(text)) throw new CannotEvaluate(`'${token}' is no number`);
  return { kind: "double", value: text.endsWith("f") ? Math.fround(value) : value };
}

/** It has the first type that holds it. A decimal one becomes unsigned only as a last resort. */
function integerLiteral(digits: string, suffix: string): Value {
  const value = BigInt(/^0\d/.test(digits) ? `0o${digits}` : digits);
  for (const width of suffix.includes("l") ? [64] : [32, 64]) {
    if (!suffix.includes("u") && value < 1n << BigInt(width - 1)) return integer(value, { width, signed: true });
    const mayBeUnsigned = suffix.includes("u") || digits.startsWith("0") || width === 64;
    if (mayBeUnsigned && value < 1n << BigInt(width)) return integer(value, { width, signed: false });
  }
  throw new CannotEvaluate(`${digits} is too large`);
}
