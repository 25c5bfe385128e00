import type { FloatFormat } from "../floats.ts";
import { isFloatFormat, readFloat } from "../ir/float-text.ts";
import { readRoundedFloat, spellRoundedFloat } from "../ir/rounded-float-text.ts";
import { MAX_INTEGER_BITS } from "../limits.ts";
import { subsetNotes } from "../module.ts";
import { FLOAT_PREDICATES, INT_PREDICATES, immediate, integer, type Operand } from "../operands.ts";
import type { Register } from "../registers.ts";
import { CFI_DIRECTIVES, parseCfi } from "./cfi.ts";
import type { Lexer } from "./lexer.ts";
import { parseMetadata } from "./metadata.ts";
import { atRegisterOperand, parseRegisterOperand } from "./registers.ts";
import { lookUp, past, type Scope } from "./scope.ts";

const NO_OPERAND = "expected a machine operand";
const ROUNDED_LITERAL = /[-+\w.]+(?:\(\w+\))?/y;

const fits64Bits = (value: bigint): boolean => value >= -0x8000000000000000n && value <= 0xffffffffffffffffn;

export function parseOperand(lexer: Lexer, scope: Scope): Operand {
  if (!lexer.takeWord("target-flags")) return parseBareOperand(lexer, scope);
  const targetFlags = parseTargetFlags(lexer, scope);
  if (atRegisterOperand(lexer)) lexer.fail("register operands can't have target flags");
  return { ...parseBareOperand(lexer, scope), targetFlags };
}

function parseTargetFlags(lexer: Lexer, { fn }: Scope): string[] {
  const known = fn.module.conventions.operandFlags;
  lexer.expect("(");
  let mayBeDirect = true;
  const flags = lexer.list(() => {
    const { name } = lexer;
    if (!lexer.is("word")) lexer.fail("expected the name of the target flag");
    if (known && !(mayBeDirect && known.direct.includes(name)) && !known.bitmask?.includes(name)) {
      lexer.fail(`use of undefined target flag '${name}'`);
    }
    mayBeDirect = false;
    return past(lexer, name);
  });
  lexer.expect(")");
  return [...new Set(flags)];
}

function parseBareOperand(lexer: Lexer, scope: Scope): Operand {
  if (atRegisterOperand(lexer)) return parseRegisterOperand(lexer, scope, false);
  const { name, number } = lexer;
  switch (lexer.kind) {
    case "integer": {
      const value = BigInt(name);
      if (!fits64Bits(value)) lexer.fail("integer literal is too large to be an immediate operand");
      return past(lexer, immediate(value));
    }
    case "word":
      return parseWordOperand(lexer, scope);
    case "%bb":
      return { kind: "block", block: scope.block(lexer) };
    case "%stack":
    case "%fixed-stack": {
      const index = scope.frameIndex(lexer);
      // LLVM allows no offset here. A target that lists no operand flags may be a fork's, which does.
      const offset = scope.fn.module.conventions.operandFlags ? 0n : parseOffset(lexer);
      return offset ? { kind: "frameIndex", index, offset } : { kind: "frameIndex", index };
    }
    case "global":
      return { kind: "global", global: scope.global(lexer), offset: parseOffset(lexer) };
    case "%const": {
      const index = scope.constants.get(number) ?? lexer.fail(`use of undefined constant '%const.${number}'`);
      return { kind: "constantPool", index: past(lexer, index), offset: parseOffset(lexer) };
    }
    case "%jump-table": {
      const index = scope.jumpTables.get(number) ?? lexer.fail(`use of undefined jump table '%jump-table.${number}'`);
      return past(lexer, { kind: "jumpTable", index });
    }
    case "external":
      return { kind: "externalSymbol", name: past(lexer, name), offset: parseOffset(lexer) };
    case "symbol":
      return { kind: "mcSymbol", name: past(lexer, name), offset: parseOffset(lexer) };
    case "%subreg": {
      // A number that is no index prints like this.
      if (/^-?\d{1,20}$/.test(name)) return past(lexer, immediate(BigInt(name)));
      const index = scope.fn.description.subRegisterIndex(name) ?? lexer.fail(`unknown subregister index '${name}'`);
      return past(lexer, immediate(index.id));
    }
    case "!":
    case "!word":
      return { kind: "metadata", node: parseMetadata(lexer, scope, NO_OPERAND) };
    default:
      return lexer.fail(NO_OPERAND);
  }
}

/** `+ 8`, `- 8` or nothing. */
export function parseOffset(lexer: Lexer): bigint {
  const sign = lexer.kind;
  if (!lexer.take("+") && !lexer.take("-")) return 0n;
  const value = lexer.is("integer") ? BigInt(lexer.name) : lexer.fail(`expected an integer literal after '${sign}'`);
  if (!fits64Bits(value)) lexer.fail("expected 64-bit integer (too large)");
  return past(lexer, BigInt.asIntN(64, sign === "-" ? -value : value));
}

function parseWordOperand(lexer: Lexer, scope: Scope): Operand {
  const { name } = lexer;
  if (/^i\d+$/.test(name)) return parseInteger(lexer);
  const parseCall = CALL_FORMS.get(name);
  if (parseCall) return parseCall(past(lexer, lexer), scope);
  if (CFI_DIRECTIVES.has(name)) return { kind: "cfi", text: parseCfi(lexer, scope) };
  if (isFloatFormat(name))
    return { kind: "float", format: name, pattern: parseFloatLiteral(past(lexer, lexer), scope, name) };
  if (lookUp(name, scope.fn.description.registerMask)) return past(lexer, { kind: "registerMask", name });
  if (!/^[isp]/.test(name)) {
    const notes = name.startsWith("csr_")
      ? [`there is no register mask '${name}'`, ...subsetNotes(scope.fn.module)]
      : [];
    lexer.fail("a typed immediate operand should start with one of 'i', 's', or 'p'", lexer.start, notes);
  }
  return lexer.fail(/^.\d+$/.test(name) ? "expected type" : "expected integers after 'i'/'s'/'p' type character");
}

/** An inexact decimal that a later release would print otherwise is a slip, unless the input is known to be of one. */
function parseFloatLiteral(lexer: Lexer, { fn }: Scope, format: FloatFormat): bigint {
  const isLiteral = lexer.is("float") || lexer.is("hexadecimal");
  const exact = readFloat(format, isLiteral ? lexer.name : "");
  if (typeof exact === "bigint") return past(lexer, exact);
  const { dialect } = fn.module;
  ROUNDED_LITERAL.lastIndex = lexer.start;
  const literal = ROUNDED_LITERAL.exec(lexer.text)?.[0] ?? "";
  const pattern = readRoundedFloat(format, literal) ?? lexer.fail(exact);
  if (isLiteral && !dialect.has("roundedFloatLiterals") && spellRoundedFloat(format, pattern) !== literal)
    lexer.fail(exact);
  dialect.saw("roundedFloatLiterals");
  lexer.seek(lexer.start + literal.length);
  return pattern;
}

function parseInteger(lexer: Lexer): Operand {
  const bits = Number(lexer.name.slice(1));
  if (bits < 1 || bits > MAX_INTEGER_BITS) lexer.fail("bitwidth for integer type out of range");
  lexer.next();
  if (lexer.is("integer")) return past(lexer, integer(bits, BigInt(lexer.name)));
  if (!lexer.isWord("true") && !lexer.isWord("false")) lexer.fail("expected an integer literal");
  if (bits !== 1) lexer.fail(`constant expression type mismatch: got type 'i1' but expected 'i${bits}'`);
  return past(lexer, integer(1, Number(lexer.name === "true")));
}

/** Operands written `word(…)`. Each is called with the lexer at the bracket. */
const CALL_FORMS = new Map<string, (lexer: Lexer, scope: Scope) => Operand>([
  ["intpred", (lexer) => ({ kind: "intPredicate", predicate: parsePredicate(lexer, INT_PREDICATES, "integer") })],
  [
    "floatpred",
    (lexer) => ({ kind: "floatPredicate", predicate: parsePredicate(lexer, FLOAT_PREDICATES, "floating-point") }),
  ],
  ["intrinsic", parseIntrinsic],
  ["shufflemask", parseShuffleMask],
  ["blockaddress", parseBlockAddress],
  ["target-index", parseTargetIndex],
  ["dbg-instr-ref", parseInstructionReference],
  ["lanemask", parseLaneMask],
  ["liveout", (lexer, scope) => ({ kind: "liveOut", registers: parseRegisterSet(lexer, scope) })],
  ["CustomRegMask", (lexer, scope) => ({ kind: "customRegisterMask", preserved: parseRegisterSet(lexer, scope) })],
]);

function parsePredicate<Name extends string>(lexer: Lexer, names: readonly Name[], family: string): Name {
  lexer.expect("(", "expected syntax intpred(whatever) or floatpred(whatever");
  const name = names.find((known) => lexer.isWord(known)) ?? lexer.fail(`invalid ${family} predicate`);
  lexer.next();
  lexer.expect(")", "predicate should be terminated by ')'.");
  return name;
}

/** A built-in description knows few intrinsics, so any that the IR module declares is accepted too. */
function parseIntrinsic(lexer: Lexer, scope: Scope): Operand {
  const { fn } = scope;
  const syntax = "expected syntax intrinsic(@llvm.whatever)";
  lexer.expect("(", syntax);
  const name = lexer.expect("global", syntax);
  lexer.expect(")", "expected ')' to terminate intrinsic name");
  const known = fn.description.intrinsic(name);
  if (!known && !(fn.module.target.isBuiltIn && scope.declaresIntrinsic(name))) {
    lexer.fail("unknown intrinsic name", lexer.start, subsetNotes(scope.fn.module));
  }
  return { kind: "intrinsic", name: known?.name ?? name };
}

function parseShuffleMask(lexer: Lexer): Operand {
  lexer.expect("(", "expected syntax shufflemask(<integer or undef>, ...)");
  const index = (): number => Number(BigInt.asIntN(32, BigInt(lexer.expect("integer", "expected integer constant"))));
  const mask = lexer.list(() => (lexer.takeWord("undef") ? -1 : index()));
  lexer.expect(")", "shufflemask should be terminated by ')'.");
  return { kind: "shuffleMask", mask };
}

function parseBlockAddress(lexer: Lexer, scope: Scope): Operand {
  lexer.expect("(");
  const { start } = lexer;
  const owner = scope.global(lexer);
  if (owner.kind !== "function") lexer.fail("expected an IR function reference", start);
  lexer.expect(",");
  const block = scope.irBlock(lexer, "expected an IR block reference", owner);
  lexer.expect(")");
  return { kind: "blockAddress", owner, block, offset: parseOffset(lexer) };
}

function parseTargetIndex(lexer: Lexer, { fn }: Scope): Operand {
  lexer.expect("(");
  const { start } = lexer;
  const name = lexer.expect("word", "expected the name of the target index");
  if (fn.module.conventions.targetIndices?.includes(name) === false) {
    lexer.fail(`use of undefined target index '${name}'`, start);
  }
  lexer.expect(")");
  return { kind: "targetIndex", name, offset: parseOffset(lexer) };
}

function parseInstructionReference(lexer: Lexer): Operand {
  const syntax = "expected syntax dbg-instr-ref(<unsigned>, <unsigned>)";
  lexer.expect("(", syntax);
  const instruction = lexer.unsigned32("expected unsigned integer for instruction index");
  lexer.expect(",", syntax);
  const operand = lexer.unsigned32("expected unsigned integer for operand index");
  lexer.expect(")", syntax);
  return { kind: "debugInstrRef", instruction, operand };
}

function parseLaneMask(lexer: Lexer): Operand {
  lexer.expect("(");
  const mask = lexer.unsigned(64, "expected a valid lane mask value");
  lexer.expect(")");
  return { kind: "laneMask", mask };
}

function parseRegisterSet(lexer: Lexer, scope: Scope): Register[] {
  lexer.expect("(");
  const registers = lexer.list(() => (lexer.is(")") ? [] : [scope.physical(lexer)])).flat();
  lexer.expect(")");
  return [...new Set(registers)].sort((a, b) => a - b);
}
