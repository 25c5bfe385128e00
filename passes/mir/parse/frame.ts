// `frameInfo`, `fixedStack`, `stack` and `entry_values`.
import { memoized } from "../../../support/memoized.ts";
import { type Release, releaseHas, releaseHasKey } from "../../target/releases.ts";
import { type DebugVariable, FRAME_DEFAULTS, type StackObject } from "../frame.ts";
import type { Metadata } from "../ir/module.ts";
import type { Fields } from "../yaml/fields.ts";
import { parseMetadata } from "./metadata.ts";
import type { Scope } from "./scope.ts";

const DEBUG_KEYS = ["debug-info-variable", "debug-info-expression", "debug-info-location"];
const OBJECT_KEYS = ["id", "type", "offset", "size", "alignment", "stack-id", ...DEBUG_KEYS];
const SAVED_KEYS = ["callee-saved-register", "callee-saved-restored"];
const FIXED_KEYS = new Set([...OBJECT_KEYS, ...SAVED_KEYS, "isImmutable", "isAliased"]);
const STACK_KEYS = new Set([...OBJECT_KEYS, ...SAVED_KEYS, "name", "local-offset"]);
const ENTRY_VALUE_KEYS = new Set(["entry-value-register", ...DEBUG_KEYS]);
const VALUE_KEYS = Object.keys(FRAME_DEFAULTS) as (keyof typeof FRAME_DEFAULTS)[];
const POINTS = ["savePoint", "restorePoint"] as const;
const POINT_KEYS = new Set(["point", "registers"]);
const PRINTED_KEYS = [...VALUE_KEYS, "framePointerPolicy", "stackProtector", "functionContext"];
const INFO_KEYS = new Set([...PRINTED_KEYS, ...POINTS]);
const STACK_IDS = ["default", "sgpr-spill", "scalable-vector", "scalable-predicate-vector", "wasm-local", "noalloc"];

/** Those of `frameInfo` that a release prints whatever their values are. */
export const printedFrameKeys = memoized((release: Release) => [
  ...PRINTED_KEYS.filter((key) => releaseHasKey(release, key)),
  ...(releaseHas(release, "savePointLists") ? [] : POINTS),
]);

export function readFrame(document: Fields, scope: Scope): void {
  const { frame } = scope.fn;
  const info = document.node("frameInfo") && document.fields("frameInfo", INFO_KEYS);
  if (info) readValues(info, scope);
  for (const row of document.rows("fixedStack", FIXED_KEYS)) readFixedObject(row, scope);
  for (const row of document.rows("entry_values", ENTRY_VALUE_KEYS)) {
    const register = scope.physicalIn(row.require(...ENTRY_VALUE_KEYS).text("entry-value-register"));
    const debugInfo = readDebugVariable(row, scope);
    if (debugInfo) scope.noteKeys(row, "entry_values", frame.entryValues.push({ register, debugInfo }) - 1);
  }
  for (const row of document.rows("stack", STACK_KEYS)) readStackObject(row, scope);
  if (!info) return;
  for (const key of ["stackProtector", "functionContext"] as const) {
    const node = info.scalar(key);
    frame[key] = node && scope.parseString(node, "stack object reference", (lexer) => scope.frameIndex(lexer));
  }
}

function readValues(info: Fields, scope: Scope): void {
  const { frame } = scope.fn;
  for (const key of VALUE_KEYS) {
    const value = typeof FRAME_DEFAULTS[key] === "boolean" ? info.flag(key) : info.signed(key);
    if (value !== undefined) Object.assign(frame.info, { [key]: value });
  }
  frame.info.maxAlignment ||= 1;
  scope.noteKeys(info, "frameInfo");
  for (const key of POINTS) readPoints(info, key, scope);
}

function readPoints(info: Fields, key: (typeof POINTS)[number], scope: Scope): void {
  const { frame, module } = scope.fn;
  const { kind } = info.node(key) ?? { kind: "empty" };
  if (kind === "empty") return;
  module.dialect.saw("savePointLists", kind === "sequence");
  if (kind !== "sequence") {
    const node = info.scalar(key);
    if (node) frame[key].push({ block: scope.blockIn(node), registers: [] });
    return;
  }
  for (const row of info.rows(key, POINT_KEYS)) {
    const block = scope.blockIn(row.text("point"));
    frame[key].push({ block, registers: row.scalars("registers").map((node) => scope.physicalIn(node)) });
    scope.noteKeys(row, key, block.number);
  }
}

function readFixedObject(row: Fields, scope: Scope): void {
  const { frame } = scope.fn;
  const id = row.id();
  const type = row.choice("type", ["default", "spill-slot"]) ?? "default";
  if (type === "spill-slot") row.forbid("isImmutable", "isAliased");
  const details = {
    ...readObject(row, scope),
    type,
    isImmutable: row.flag("isImmutable"),
    isAliased: row.flag("isAliased"),
  };
  if (scope.fixedObjects.has(id)) row.fail(`redefinition of fixed stack object '%fixed-stack.${id}'`, row.node("id"));
  const index = frame.createFixedObject(details.size, details.offset, details);
  scope.fixedObjects.set(id, index);
  scope.noteKeys(row, "fixedStack", index);
  frame.alignFor(details);
}

function readStackObject(row: Fields, scope: Scope): void {
  const { fn } = scope;
  const id = row.id();
  const stated = row.choice("type", ["default", "spill-slot", "variable-sized"]) ?? "default";
  if (stated === "variable-sized") row.forbid("size");
  else row.require("size");
  const name = row.scalar("name");
  const alloca = name && fn.ir.values.get(name.text);
  if (name && !alloca?.isAlloca) {
    row.fail(`alloca instruction named '${name.text}' isn't defined in the function '${fn.name}'`, name);
  }
  const details = { ...readObject(row, scope), alloca, localOffset: row.signed("local-offset") };
  const type = stated === "default" && details.size === 0 ? "variable-sized" : stated;
  if (scope.stackObjects.has(id)) row.fail(`redefinition of stack object '%stack.${id}'`, row.node("id"));
  const index = fn.frame.createObject(details.size, details.align, { ...details, type });
  scope.stackObjects.set(id, index);
  scope.noteKeys(row, "stack", index);
}

function readObject(row: Fields, scope: Scope): Omit<StackObject, "type"> {
  const stackId = row.choice("stack-id", STACK_IDS) ?? "default";
  if (
    stackId !== "default" &&
    stackId !== "noalloc" &&
    scope.fn.module.conventions.stackIds?.includes(stackId) === false
  ) {
    row.fail("StackID is not supported by target", row.node("id"));
  }
  const saved = row.scalar("callee-saved-register");
  if (saved) scope.fn.frame.info.isCalleeSavedInfoValid = true;
  return {
    size: row.unsigned("size") ?? 0,
    align: row.alignment("alignment") ?? 1,
    offset: row.signed("offset") ?? 0,
    stackId,
    calleeSaved: saved && { register: scope.physicalIn(saved), restored: row.flag("callee-saved-restored") ?? true },
    debugInfo: readDebugVariable(row, scope),
  };
}

function readDebugVariable(row: Fields, scope: Scope): DebugVariable | undefined {
  const read = (key: string, kind: string): Metadata | undefined => {
    const text = row.scalar(key);
    const node =
      text &&
      scope.parseString(text, "metadata node", (lexer) => parseMetadata(lexer, scope, "expected a metadata node"));
    return !node || node.kind === kind ? node : row.fail(`expected a reference to a '${kind}' metadata node`, text);
  };
  const variable = read("debug-info-variable", "DILocalVariable");
  const expression = read("debug-info-expression", "DIExpression");
  const location = read("debug-info-location", "DILocation");
  return (variable ?? expression ?? location) && { variable, expression, location };
}
