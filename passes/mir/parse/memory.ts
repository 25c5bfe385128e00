import { scalar, sizeInBytes, type Type } from "../../target/types.ts";
import { checkConstant, respellConstant } from "../ir/constants.ts";
import { powerOfTwoCeiling } from "../ir/data-layout.ts";
import { tokenize } from "../ir/tokens.ts";
import { ATOMIC_ORDERINGS, type AtomicOrdering, type MemoryOperand, type PointerBase } from "../memory.ts";
import type { Lexer } from "./lexer.ts";
import { parseMetadata } from "./metadata.ts";
import { parseOffset } from "./operands.ts";
import { past, type Scope } from "./scope.ts";
import { parseType } from "./types.ts";

type Draft = { -readonly [Key in keyof MemoryOperand]: MemoryOperand[Key] };

const FLAG_WORDS = new Map([
  ["volatile", "isVolatile"],
  ["non-temporal", "isNonTemporal"],
  ["dereferenceable", "isDereferenceable"],
  ["invariant", "isInvariant"],
] as const) as ReadonlyMap<string, "isVolatile" | "isNonTemporal" | "isDereferenceable" | "isInvariant">;

const METADATA_KEYS: Readonly<Record<string, "tbaa" | "aliasScope" | "noAlias" | "noAliasAddressSpace" | "range">> = {
  tbaa: "tbaa",
  "alias.scope": "aliasScope",
  noalias: "noAlias",
  "noalias.addrspace": "noAliasAddressSpace",
  range: "range",
};

export function parseMemoryOperand(lexer: Lexer, scope: Scope): MemoryOperand {
  const access: Draft = { isLoad: false, isStore: false, type: undefined, baseAlign: 1, offset: 0, addressSpace: 0 };
  lexer.expect("(");
  while (lexer.is("string") || (lexer.is("word") && FLAG_WORDS.has(lexer.name))) parseFlag(lexer, scope, access);
  access.isLoad = lexer.takeWord("load");
  access.isStore = lexer.takeWord("store");
  if (!access.isLoad && !access.isStore) lexer.fail("expected 'load' or 'store' memory operation");
  if (lexer.takeWord("syncscope")) {
    lexer.expect("(", "expected '(' in syncscope");
    access.syncScope = lexer.expect("string", "expected string constant");
    lexer.expect(")", "expected ')' in syncscope");
  }
  if (atOrdering(lexer)) access.ordering = parseOrdering(lexer);
  if (atOrdering(lexer)) access.failureOrdering = parseOrdering(lexer);
  access.type = parseSize(lexer, scope);
  if (access.type) access.baseAlign = powerOfTwoCeiling(sizeInBytes(access.type));

  if (lexer.is("word")) {
    const preposition = access.isLoad ? (access.isStore ? "on" : "from") : "into";
    if (!lexer.takeWord(preposition)) lexer.fail(`expected '${preposition}'`);
    access.base = parseBase(lexer, scope);
    access.addressSpace = addressSpaceOf(access.base, scope);
    const { start } = lexer;
    access.offset = Number(parseOffset(lexer));
    if (!Number.isSafeInteger(access.offset)) lexer.fail("the offset of a memory operand must be below 2^53", start);
  }
  while (lexer.take(",")) parseDetail(lexer, scope, access);
  lexer.expect(")");
  return access;
}

function parseFlag(lexer: Lexer, { fn }: Scope, access: Draft): void {
  const { name } = lexer;
  const key = lexer.is("word") ? FLAG_WORDS.get(name) : undefined;
  if (key ? access[key] : access.targetFlags?.includes(name)) lexer.fail(`duplicate '${name}' memory operand flag`);
  if (key) access[key] = true;
  else if (fn.module.conventions.memoryFlags?.includes(name) === false) {
    lexer.fail(`use of undefined target MMO flag '${name}'`);
  } else access.targetFlags = [...(access.targetFlags ?? []), name];
  lexer.next();
}

function atOrdering(lexer: Lexer): boolean {
  return lexer.is("word") && lexer.name !== "unknown-size";
}

function parseOrdering(lexer: Lexer): AtomicOrdering {
  const ordering = ATOMIC_ORDERINGS.find((known) => known === lexer.name);
  return past(lexer, ordering ?? lexer.fail("expected an atomic scope, ordering or a size specification"));
}

function parseSize(lexer: Lexer, { fn }: Scope): Type | undefined {
  const message = "expected memory LLT, the size integer literal or 'unknown-size' after memory operation";
  if (lexer.takeWord("unknown-size")) return undefined;
  if (!lexer.take("(")) return scalar(8 * Number(BigInt.asUintN(29, lexer.unsigned(64, message))));
  // A size in bytes prints as a scalar, which may be wider than any register's.
  const bits = lexer.is("word") && /^s\d{5,10}$/.test(lexer.name) ? Number(lexer.name.slice(1)) : undefined;
  const type = bits === undefined ? parseType(lexer, fn) : past(lexer, scalar(bits));
  lexer.expect(")");
  return type;
}

function parseBase(lexer: Lexer, scope: Scope): PointerBase | undefined {
  const { name } = lexer;
  if (lexer.is("%stack") || lexer.is("%fixed-stack")) return { kind: "frameIndex", index: scope.frameIndex(lexer) };
  if (lexer.is("global")) return { kind: "global", global: scope.global(lexer) };
  if (lexer.is("%ir")) {
    const value = scope.fn.ir.values.get(lexer.key) ?? lexer.fail(`use of undefined IR value '${lexer.spelling}'`);
    if (value.addressSpace === undefined) lexer.fail("expected a pointer IR value");
    return past(lexer, { kind: "value", value });
  }
  if (lexer.is("irConstant")) {
    const { ir } = scope.fn.module;
    const tokens = tokenize(scope.file, name, lexer.offset + lexer.start + 1);
    checkConstant(ir, tokens, (message) => lexer.fail(message));
    if (ir.types.typeOf(tokens).kind !== "pointer") lexer.fail("expected a pointer IR value");
    return past(lexer, {
      kind: "constant",
      text: respellConstant(tokens, scope.fn.module.dialect.has("splatConstants")),
    });
  }
  if (lexer.is("word") && (name === "stack" || name === "got" || name === "jump-table" || name === "constant-pool")) {
    return past(lexer, { kind: name });
  }
  if (lexer.takeWord("custom")) return { kind: "custom", name: lexer.expect("string", "expected string constant") };
  if (lexer.takeWord("call-entry")) {
    const message = "expected a global value or an external symbol after 'call-entry'";
    return { kind: "callEntry", callee: lexer.is("global") ? scope.global(lexer) : lexer.expect("external", message) };
  }
  return lexer.takeWord("unknown-address") ? undefined : lexer.fail("expected an IR value reference");
}

function addressSpaceOf(base: PointerBase | undefined, { fn }: Scope): number {
  if (!base) return 0;
  if (base.kind === "value") return base.value.addressSpace ?? 0;
  if (base.kind === "global") return base.global.addressSpace;
  if (base.kind === "constant") return Number(/^\S+ addrspace\((\d+)\)/.exec(base.text)?.[1] ?? 0);
  if (base.kind === "stack" || base.kind === "frameIndex") return fn.dataLayout.allocaAddressSpace;
  return fn.module.conventions.constantAddressSpace ?? 0;
}

function parseDetail(lexer: Lexer, scope: Scope, access: Draft): void {
  const metadataKey = lexer.is("!word") ? METADATA_KEYS[lexer.name] : undefined;
  if (metadataKey) access[metadataKey] = parseMetadata(past(lexer, lexer), scope, "expected a metadata node");
  else if (lexer.takeWord("basealign")) access.baseAlign = parseAlignment(lexer);
  else if (lexer.takeWord("align")) {
    access.baseAlign = parseAlignment(lexer);
    if (access.offset % access.baseAlign !== 0) lexer.fail("specified alignment is more aligned than offset");
  } else if (lexer.takeWord("addrspace")) {
    access.addressSpace = lexer.unsigned32("expected an integer literal after 'addrspace'");
  } else lexer.fail("expected 'align' or '!tbaa' or '!alias.scope' or '!noalias' or '!range'");
}

export function parseAlignment(lexer: Lexer): number {
  const value = lexer.unsigned(64, "expected an integer literal after 'align'");
  if (value === 0n || value & (value - 1n)) lexer.fail("expected a power-of-2 literal after 'align'");
  return Number(value);
}
