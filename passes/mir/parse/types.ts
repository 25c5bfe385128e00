import { hasWidth, scalar, splitScalarName, type Type, typedScalar, vector } from "../../target/types.ts";
import type { MachineFunction } from "../function.ts";
import { MAX_ADDRESS_SPACE, MAX_TYPE_SIZE } from "../limits.ts";
import type { Lexer } from "./lexer.ts";
import { past } from "./scope.ts";

/** The `sN` that have been read. Most types are one of a few, and they mean the same in every module. */
const knownScalars = new Map<string, Type>();

export function parseType(lexer: Lexer, fn: MachineFunction): Type {
  const known = lexer.is("word") ? knownScalars.get(lexer.name) : undefined;
  if (known) return past(lexer, known);
  const { start } = lexer;
  if (atElement(lexer)) return parseElement(lexer, fn, false);
  const anyType = "expected sN, pA, <M x sN>, <M x pA>, <vscale x M x sN>, or <vscale x M x pA> for GlobalISel type";
  lexer.expect("<", anyType);
  const scalable = lexer.takeWord("vscale");
  if (scalable && !lexer.takeWord("x")) lexer.fail("expected <vscale x M x sN> or <vscale x M x pA>");
  const forms = scalable ? "<vscale x M x sN> or <vscale M x pA>" : "<M x sN> or <M x pA>";
  const malformed = (): never => lexer.fail(`expected ${forms} for vector type`, start);
  const count = lexer.is("integer") ? Number(lexer.name) : malformed();
  if (count < 1 || count > MAX_TYPE_SIZE) lexer.fail("invalid number of vector elements");
  lexer.next();
  const element = lexer.takeWord("x") && atElement(lexer) ? parseElement(lexer, fn, true) : malformed();
  return lexer.take(">") ? vector(count, element, scalable) : malformed();
}

function atElement(lexer: Lexer): boolean {
  return lexer.is("word") && /^(?:[sp]|(?:i|b?f)\d)/.test(lexer.name);
}

function parseElement(lexer: Lexer, fn: MachineFunction, inVector: boolean): Type {
  if (/^p\d+$/.test(lexer.name)) {
    const addressSpace = Number(lexer.name.slice(1));
    if (addressSpace > MAX_ADDRESS_SPACE) lexer.fail("invalid address space number");
    return past(lexer, fn.dataLayout.pointerType(addressSpace));
  }
  const prefixes = /^[sp]/.test(lexer.name) ? "'s'/'p' type character" : "'s'/'i'/'f'/'bf'/'p' type identifier";
  const [kind, bits] = splitScalarName(lexer.name) ?? lexer.fail(`expected integers after ${prefixes}`);
  if (bits > MAX_TYPE_SIZE || (inVector && bits === 0) || !hasWidth(kind, bits)) {
    const what = kind === "bfloat" || kind === "float" ? kind : "scalar";
    lexer.fail(`invalid size for ${what}${inVector ? " element in vector" : kind === "bfloat" ? "" : " type"}`);
  }
  const type = bits === 0 ? scalar(0) : typedScalar(kind, bits);
  if (kind === "any") knownScalars.set(lexer.name, type);
  else fn.module.dialect.saw("typedTypes");
  return past(lexer, type);
}
