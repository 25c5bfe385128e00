// One YAML document: a machine function.
import { memoized } from "../../../support/memoized.ts";
import type { SourceFile } from "../../../support/source.ts";
import { type Release, releaseHasKey } from "../../target/releases.ts";
import { FORMER_KEYS, type MachineFunction, PROPERTIES, type Property } from "../function.ts";
import type { MachineModule } from "../module.ts";
import { Fields } from "../yaml/fields.ts";
import type { YamlNode } from "../yaml/read.ts";
import { declareBlocks } from "./body.ts";
import { printedFrameKeys, readFrame } from "./frame.ts";
import { readMachineMetadata } from "./metadata.ts";
import { deriveProperties } from "./properties.ts";
import { checkVirtualRegisters, readRegisterDeclarations } from "./registers.ts";
import { Scope } from "./scope.ts";
import { readCalls, readConstants, readJumpTables, readSubstitutions } from "./tables.ts";

const PROPERTY_KEYS = [...PROPERTIES, ...Object.values(FORMER_KEYS)];

// biome-ignore format: a list of names
const KEYS = new Set([
  ...PROPERTY_KEYS, "name", "alignment", "body", "registers", "liveins", "calleeSavedRegisters", "frameInfo",
  "fixedStack", "stack", "entry_values", "callSites", "debugValueSubstitutions", "constants", "machineFunctionInfo",
  "jumpTable", "machineMetadataNodes", "calledGlobals", "prefetch-targets",
]);

const printedProperties = memoized((release: Release) => PROPERTY_KEYS.filter((key) => releaseHasKey(release, key)));

export interface FunctionSettings {
  /** `-emit-call-site-info`. */
  readonly keepsCallSites?: boolean;
  /** Registers print by their numbers in the text. For messages only: a pass's new ones would clash. */
  readonly keepsNumbers?: boolean;
  /** A selector may leave out implicit operands, and so print what llc refuses to read. */
  readonly suppliesImplicits?: boolean;
}

/** `hasIr`: the file starts with an IR module, which must then define the function. */
export function parseFunction(
  file: SourceFile,
  node: YamlNode,
  module: MachineModule,
  hasIr: boolean,
  settings: FunctionSettings,
): MachineFunction {
  const document = new Fields(file, node, KEYS);
  const fn = createFunction(document, module, hasIr);
  const scope = new Scope(fn, file);
  scope.suppliesImplicits = settings.suppliesImplicits ?? false;
  scope.noteKeys(document, "function");
  module.dialect.sawFunction((release) => isPrintedInFull(document, release));
  fn.alignment = document.alignment("alignment") ?? 1;
  const denied = readProperties(document, fn);
  readRegisterDeclarations(document, scope);
  readConstants(document, scope);
  readMachineMetadata(document, scope);
  // The frame and the jump tables name blocks, and instructions name all three.
  const body = document.scalar("body");
  const fillBlocks = body && declareBlocks(body, scope);
  readFrame(document, scope);
  readJumpTables(document, scope);
  fillBlocks?.();
  checkVirtualRegisters(scope);
  if (document.node("machineFunctionInfo")) readTargetInfo(document, scope);
  deriveProperties(fn, denied);
  readCalls(document, scope, settings.keepsCallSites ?? false);
  readSubstitutions(document, scope);
  if (settings.keepsNumbers) nameBySpellings(scope);
  module.conventions.afterReading?.(fn);
  return fn;
}

/** It states every flag and frame key that the release prints without `-simplify-mir`. */
function isPrintedInFull(document: Fields, release: Release): boolean {
  if (!printedProperties(release).every((key) => document.node(key))) return false;
  const frame = document.node("frameInfo");
  return frame?.kind === "mapping" && printedFrameKeys(release).every((key) => frame.entries.has(key));
}

/** Returns those that the document says are false. */
function readProperties(document: Fields, { properties }: MachineFunction): Property[] {
  const denied: Property[] = [];
  properties.clear();
  for (const property of PROPERTIES) {
    const former = FORMER_KEYS[property];
    const holds = document.flag(property) ?? (former ? document.flag(former) : undefined);
    if (holds) properties.add(property);
    else if (holds === false) denied.push(property);
  }
  return denied;
}

function readTargetInfo(document: Fields, scope: Scope): void {
  const { fn } = scope;
  const known = new Set(Object.keys(fn.module.conventions.functionInfo?.(fn) ?? {}));
  const info = document.fields("machineFunctionInfo", known);
  scope.noteKeys(info, "machineFunctionInfo");
  for (const key of info.keys()) fn.targetInfo.set(key, info.value(key));
}

function nameBySpellings({ fn: { registers }, virtuals }: Scope): void {
  for (const { register, spelling } of virtuals) {
    registers.notes.set(register, { ...registers.notes.get(register), name: String(spelling) });
  }
}

function createFunction(document: Fields, module: MachineModule, hasIr: boolean): MachineFunction {
  const node = document.text("name");
  const name = node.text;
  const ir = module.ir.globals.get(name);
  if (module.functions.has(name)) document.fail(`redefinition of machine function '${name}'`, node);
  if (hasIr && ir?.kind !== "function") document.fail(`function '${name}' isn't defined in the provided LLVM IR`, node);
  const fn = module.createFunction(name, ir?.kind === "function" ? ir : undefined);
  fn.range = document.file.range(node.start);
  return fn;
}
