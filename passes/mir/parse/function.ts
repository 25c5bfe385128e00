// One YAML document: a machine function.
import type { SourceFile } from "../../../support/source.ts";
import { type MachineFunction, PROPERTIES, type Property } from "../function.ts";
import type { MachineModule } from "../module.ts";
import { Fields } from "../yaml/fields.ts";
import type { YamlNode } from "../yaml/read.ts";
import { declareBlocks } from "./body.ts";
import { readFrame } from "./frame.ts";
import { readMachineMetadata } from "./metadata.ts";
import { deriveProperties } from "./properties.ts";
import { checkVirtualRegisters, readRegisterDeclarations } from "./registers.ts";
import { Scope } from "./scope.ts";
import { readCalls, readConstants, readJumpTables, readSubstitutions } from "./tables.ts";

// biome-ignore format: a list of names
const KEYS = new Set([
  ...PROPERTIES, "name", "alignment", "body", "registers", "liveins", "calleeSavedRegisters", "frameInfo", "fixedStack",
  "stack", "entry_values", "callSites", "debugValueSubstitutions", "constants", "machineFunctionInfo", "jumpTable",
  "machineMetadataNodes", "calledGlobals",
]);

export interface FunctionSettings {
  /** `-emit-call-site-info`. */
  readonly keepsCallSites?: boolean;
  /** Registers print by their numbers in the text. For messages only: a pass's new ones would clash. */
  readonly keepsNumbers?: boolean;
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
  for (const [key, value] of document.fields("machineFunctionInfo").values()) fn.targetInfo.set(key, value);
  deriveProperties(fn, denied);
  readCalls(document, scope, settings.keepsCallSites ?? false);
  readSubstitutions(document, scope);
  if (settings.keepsNumbers) nameBySpellings(scope);
  module.conventions.afterReading?.(fn);
  return fn;
}

/** Returns those that the document says are false. */
function readProperties(document: Fields, { properties }: MachineFunction): Property[] {
  properties.clear();
  for (const property of PROPERTIES) if (document.flag(property)) properties.add(property);
  return PROPERTIES.filter((property) => document.flag(property) === false);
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
