// References to metadata, the nodes that MIR spells in place, and a function's own nodes.
import { MetadataTable } from "../ir/metadata.ts";
import type { Metadata } from "../ir/module.ts";
import { tokenize } from "../ir/tokens.ts";
import { MAX_NESTING } from "../limits.ts";
import type { Fields } from "../yaml/fields.ts";
import { Lexer } from "./lexer.ts";
import { past, type Scope } from "./scope.ts";

const NO_ID = "expected metadata id after '!'";
const LOCATION_FIELDS = ["line", "column", "scope", "inlinedAt", "isImplicitCode", "atomGroup", "atomRank"];
const NOT_A_SCOPE = /^(tuple|DI(Location|Expression|Label|.*Variable.*|Enumerator|Subrange|ImportedEntity))$/;

export function parseMetadata(lexer: Lexer, scope: Scope, message: string, depth: number = 0): Metadata {
  const { start } = lexer;
  if (lexer.is("!word") && lexer.name === "DIExpression") return parseExpression(lexer, scope);
  if (lexer.is("!word") && lexer.name === "DILocation") return parseLocation(lexer, scope, depth);
  lexer.expect("!", message);
  const reference = `!${lexer.unsigned32(NO_ID)}`;
  return scope.fn.metadata.node(reference) ?? lexer.fail(`use of undefined metadata '${reference}'`, start);
}

function parseExpression(lexer: Lexer, { fn }: Scope): Metadata {
  lexer.next();
  lexer.expect("(", "expected '(' here");
  const element = (): string =>
    lexer.is("word") && lexer.name.startsWith("DW_")
      ? lexer.expect("word")
      : String(lexer.unsigned(64, "expected unsigned integer"));
  const elements = lexer.is(")") ? [] : lexer.list(element);
  lexer.expect(")", "expected ')' here");
  return fn.metadata.inline("DIExpression", elements.join(", "));
}

function parseLocation(lexer: Lexer, scope: Scope, depth: number): Metadata {
  if (depth > MAX_NESTING) lexer.fail(`locations nest more than ${MAX_NESTING} deep`);
  lexer.next();
  lexer.expect("(");
  const values = new Map(lexer.is(")") ? [] : lexer.list(() => parseLocationField(lexer, scope, depth)));
  lexer.expect(")");
  if (!values.has("line")) lexer.fail("DILocation requires line number");
  if (!values.has("scope")) lexer.fail("DILocation requires a scope");
  const stated = LOCATION_FIELDS.filter((name) => name === "line" || !/^(0|false)$/.test(values.get(name) ?? "0"));
  return scope.fn.metadata.inline("DILocation", stated.map((name) => `${name}: ${values.get(name)}`).join(", "));
}

function parseLocationField(lexer: Lexer, scope: Scope, depth: number): [string, string] {
  const { name } = lexer;
  if (!LOCATION_FIELDS.includes(name)) lexer.fail(`invalid DILocation argument '${name}'`);
  lexer.next();
  lexer.expect(":");
  if (name === "isImplicitCode") {
    return /^(true|false)$/.test(lexer.name) ? [name, past(lexer, lexer.name)] : lexer.fail("expected true/false");
  }
  if (name !== "scope" && name !== "inlinedAt") return [name, String(lexer.unsigned(64, "expected unsigned integer"))];
  if (lexer.take("<")) return [name, parseAddress(lexer)];
  const node = parseMetadata(lexer, scope, "expected metadata node", depth + 1);
  if (name === "scope" && NOT_A_SCOPE.test(node.kind)) lexer.fail("expected DIScope node");
  if (name === "inlinedAt" && node.kind !== "DILocation") lexer.fail("expected DILocation node");
  return [name, node.reference];
}

/** llc prints a node that no IR refers to as its address in memory. It cannot read that back, but `equiv` must. */
function parseAddress(lexer: Lexer): string {
  const address = lexer.expect("hexadecimal", "expected metadata node");
  lexer.expect(">", "expected '>' here");
  return `<${address}>`;
}

export function readMachineMetadata(document: Fields, { fn, file }: Scope): void {
  const nodes = document.scalars("machineMetadataNodes");
  if (nodes.length === 0) return;
  const table = (fn.metadata = new MetadataTable(fn.module.ir.metadata));
  const definitions = nodes.flatMap((node) => {
    const lexer = new Lexer(file, node);
    lexer.expect("!", "expected a metadata node");
    const reference = `!${lexer.unsigned32(NO_ID)}`;
    lexer.expect("=");
    lexer.takeWord("distinct");
    lexer.expect("!", "expected a metadata node");
    lexer.expect("{", "expected '{' here");
    if (!lexer.is("}"))
      lexer.list(() => [lexer.expect("!", "expected '!' here"), lexer.take("string") || lexer.unsigned32(NO_ID)]);
    lexer.expect("}", "expected end of metadata node");
    if (table.definition(reference)) lexer.fail("Metadata id is already used");
    const tokens = tokenize(file, node.text, node.start + 1).slice(2);
    table.define(reference, tokens);
    return tokens;
  });
  for (const token of definitions) {
    if (/^!\d+$/.test(token.text) && !table.has(token.text))
      document.fail(`use of undefined metadata '${token.text}'`, token);
  }
}
