// The constant pool, jump tables, and what a function says about its calls and debug values.
import { InputError } from "../../../support/diagnostics.ts";
import type { MachineFunction } from "../function.ts";
import type { Instruction } from "../instruction.ts";
import { checkConstant, respellConstant } from "../ir/constants.ts";
import { tokenize } from "../ir/tokens.ts";
import type { Fields } from "../yaml/fields.ts";
import type { Scope } from "./scope.ts";

const CONSTANT_KEYS = new Set(["id", "value", "alignment", "isTargetSpecific"]);
const JUMP_TABLE_KEYS = new Set(["kind", "entries"]);
const JUMP_ENTRY_KEYS = new Set(["id", "blocks"]);
const CALL_SITE_KEYS = new Set(["bb", "offset", "fwdArgRegs", "calleeTypeIds"]);
const ARGUMENT_KEYS = new Set(["arg", "reg"]);
const CALLED_GLOBAL_KEYS = new Set(["bb", "offset", "callee", "flags"]);
const SUBSTITUTION_KEYS = new Set(["srcinst", "srcop", "dstinst", "dstop", "subreg"]);
const JUMP_TABLE_KINDS = [
  "block-address",
  "gp-rel64-block-address",
  "gp-rel32-block-address",
  "label-difference32",
  "label-difference64",
  "inline",
  "custom32",
];

export function readConstants(document: Fields, scope: Scope): void {
  const { fn, file } = scope;
  for (const row of document.rows("constants", CONSTANT_KEYS)) {
    const id = row.id();
    const value = row.text("value");
    if (row.flag("isTargetSpecific")) row.fail("Can't parse target-specific constant pool entries yet", value);
    const tokens = tokenize(file, value.text, value.start + Number(value.style === "quoted"));
    checkConstant(fn.module.ir, tokens, (message, [at]) => row.fail(message, at ?? value));
    if (scope.constants.has(id)) row.fail(`redefinition of constant pool item '%const.${id}'`, row.node("id"));
    const align = row.alignment("alignment") ?? fn.dataLayout.alignOf(fn.module.ir.types.typeOf(tokens), "preferred");
    const index = fn.constants.add(respellConstant(tokens, fn.module.dialect.has("splatConstants")), align);
    scope.constants.set(id, index);
    scope.noteKeys(row, "constants", index);
  }
}

export function readJumpTables(document: Fields, scope: Scope): void {
  if (!document.node("jumpTable")) return;
  const table = document.fields("jumpTable", JUMP_TABLE_KEYS).require("kind");
  scope.fn.jumpTableKind = table.choice("kind", JUMP_TABLE_KINDS);
  scope.noteKeys(table, "jumpTable");
  for (const row of table.rows("entries", JUMP_ENTRY_KEYS)) {
    const id = row.id();
    const blocks = row.scalars("blocks").map((node) => scope.blockIn(node));
    if (scope.jumpTables.has(id)) row.fail(`redefinition of jump table entry '%jump-table.${id}'`, row.node("id"));
    const index = scope.fn.jumpTables.push(blocks) - 1;
    scope.jumpTables.set(id, index);
    scope.noteKeys(row, "entries", index);
  }
}

export function readCalls(document: Fields, scope: Scope, keepsCallSites: boolean): void {
  const { fn } = scope;
  const callAt = callFinder(fn);
  for (const row of document.rows("callSites", CALL_SITE_KEYS)) {
    const call = callAt(row, "call site info");
    scope.noteKeys(row, "callSites", call.id);
    const forwardedArguments = row.rows("fwdArgRegs", ARGUMENT_KEYS).map((argument, index) => {
      scope.noteKeys(argument, "fwdArgRegs", `${call.id} ${index}`);
      return {
        argument: argument.require("arg").unsigned("arg") ?? 0,
        register: scope.physicalIn(argument.text("reg")),
      };
    });
    fn.callSites.set(call, { forwardedArguments });
  }
  if (fn.callSites.size > 0 && !keepsCallSites) {
    throw new InputError("Call site info provided but not used", fn.range, [
      { severity: "note", message: "-emit-call-site-info keeps it" },
    ]);
  }
  for (const row of document.rows("calledGlobals", CALLED_GLOBAL_KEYS)) {
    const call = callAt(row.require("callee", "flags"), "called global");
    const name = row.text("callee");
    const callee = fn.module.ir.globals.get(name.text) ?? row.fail(`use of undefined global '${name.text}'`, name);
    fn.calledGlobals.set(call, { callee, flags: row.unsigned("flags") ?? 0 });
    scope.noteKeys(row, "calledGlobals", call.id);
  }
}

function callFinder({ name, blocks }: MachineFunction): (row: Fields, subject: string) => Instruction {
  const contents: Instruction[][] = [];
  return (row, subject) => {
    const [block, offset] = ["bb", "offset"].map((key) => row.require(key).unsigned(key) ?? 0);
    if (block >= blocks.length) row.fail(`${name} instruction block out of range. Unable to reference bb:${block}`);
    const call = (contents[block] ??= blocks[block].instructions()).at(offset);
    if (!call) {
      return row.fail(
        `${name} instruction offset out of range. Unable to reference instruction at bb: ${block} at offset:${offset}`,
      );
    }
    if (call.descriptor.flags.isCall) return call;
    const place = `Instruction at bb:${block} at offset:${offset}`;
    return row.fail(`${name} ${subject} should reference call instruction. ${place} is not a call instruction`);
  };
}

export function readSubstitutions(document: Fields, scope: Scope): void {
  for (const row of document.rows("debugValueSubstitutions", SUBSTITUTION_KEYS)) {
    const entries = new Map(Array.from(SUBSTITUTION_KEYS, (key) => [key, row.require(key).unsigned(key) ?? 0]));
    scope.noteKeys(row, "debugValueSubstitutions", scope.fn.debugValueSubstitutions.push(entries) - 1);
  }
}
