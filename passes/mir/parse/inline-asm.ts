// The words that LLVM 23 writes in place of the numbers among the operands of INLINEASM.
import { EFFECTS, KINDS, MEMORY_CONSTRAINTS } from "../inline-asm.ts";
import type { Operand } from "../operands.ts";
import type { Lexer } from "./lexer.ts";
import { past, type Scope } from "./scope.ts";

const ONE_OPERAND = 8;
const TIED = 0x8000;

/** Nothing, if the operand at this index is written some other way. */
export function parseAsmWords(lexer: Lexer, scope: Scope, index: number): Operand | undefined {
  if (!lexer.is("word") || (index !== 1 && !KINDS.includes(lexer.name))) return undefined;
  const { start } = lexer;
  const value = index === 1 ? parseEffects(lexer) : parseDescriptor(lexer, scope);
  const words = /^[^,;\r\n]*/.exec(lexer.text.slice(start, lexer.start))![0].trim();
  return { kind: "immediate", value: BigInt(value), words };
}

function parseEffects(lexer: Lexer): number {
  let bits = 0;
  for (; lexer.is("word"); lexer.next()) {
    if (lexer.name === "attdialect") continue;
    bits |= EFFECTS.get(lexer.name) ?? lexer.fail(`unknown inline asm extra info flag '${lexer.name}'`);
  }
  return bits;
}

function parseDescriptor(lexer: Lexer, scope: Scope): number {
  const kind = lexer.expect("word");
  let data = 0;
  if (lexer.takeWord("tiedto")) {
    lexer.expect(":", "expected ':' after 'tiedto'");
    if (!lexer.is("physical") || !/^\d{1,4}$/.test(lexer.name))
      lexer.fail("expected '$N' operand number after 'tiedto:'");
    data = TIED + Number(past(lexer, lexer.name));
  } else if (lexer.take(":")) data = past(lexer, constraintAt(lexer, scope, kind));
  return data * 2 ** 16 + ONE_OPERAND + KINDS.indexOf(kind);
}

function constraintAt(lexer: Lexer, { fn }: Scope, kind: string): number {
  const { name } = lexer;
  if (!lexer.is("word")) lexer.fail("expected register class or memory constraint name after ':'");
  if (kind === "mem")
    return MEMORY_CONSTRAINTS.includes(name)
      ? MEMORY_CONSTRAINTS.indexOf(name)
      : lexer.fail(`unknown memory constraint '${name}'`);
  const found = fn.description.registerClasses.find((each) => each.name.toLowerCase() === name.toLowerCase());
  return (found ?? lexer.fail(`unknown register class '${name}'`)).id + 1;
}
