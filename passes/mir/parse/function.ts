// One YAML document: a machine function.
import type { SourceFile } from "../../../support/source.ts";
import { type MachineFunction, PROPERTIES, type Property } from "../function.ts";
import type { MachineModule } from "../module.ts";
import { Fields } from "../yaml/fields.ts";
import type { YamlNode } from "../yaml/read.ts";
import { declareBlocks } from "./body.ts";
import { readFrame } from "./frame.ts";
import type { KnownLines } from "./known-lines.ts";
import { readMachineMetadata } from "./metadata.ts";
import { checkVirtualRegisters, readRegisterDeclarations } from "./registers.ts";
import { Scope } from "./scope.ts";
import { deriveProperties } from "./survey.ts";
import { readCalls, readConstants, readJumpTables, readSubstitutions } from "./tables.ts";

/** Most functions have none of these. */
// biome-ignore format: a list of names
const TABLE_KEYS = [
  "registers", "liveins", "calleeSavedRegisters", "frameInfo", "fixedStack", "stack", "entry_values", "callSites",
  "debugValueSubstitutions", "constants", "machineFunctionInfo", "jumpTable", "machineMetadataNodes", "calledGlobals",
];

/** For a property, its place in `PROPERTIES`. */
const KEY_ROLES = new Map<string, number | "table" | "other">([
  ...PROPERTIES.map((key, place) => [key, place] as const),
  ...TABLE_KEYS.map((key) => [key, "table"] as const),
  ...["name", "alignment", "body"].map((key) => [key, "other"] as const),
]);

export interface FunctionSettings {
  /** The file starts with an IR module, which must then define each function. */
  readonly hasIr: boolean;
  /** `-emit-call-site-info`. */
  readonly keepsCallSites: boolean;
  readonly keepsNumbers?: boolean;
  readonly knownLines: KnownLines;
}

/** Reads as far as the headers of its blocks, and returns what reads the rest. */
export function openFunction(
  file: SourceFile,
  node: YamlNode,
  module: MachineModule,
  settings: FunctionSettings,
): () => MachineFunction {
  const document = new Fields(file, node);
  let hasTables = false;
  // A bit for each place.
  let stated = 0;
  for (const key of document.keys()) {
    const role = KEY_ROLES.get(key);
    if (role === undefined) document.forbid(key);
    else if (typeof role === "number") stated |= 1 << role;
    else hasTables ||= role === "table";
  }
  const fn = createFunction(document, module, settings.hasIr);
  const scope = new Scope(fn, file, settings.knownLines, settings.hasIr);
  fn.alignment = document.alignment("alignment") ?? 1;
  fn.properties.clear();
  const denied: Property[] = [];
  for (let place = 0; stated >> place !== 0; place++) {
    const holds = stated & (1 << place) ? document.flag(PROPERTIES[place]) : undefined;
    if (holds) fn.properties.add(PROPERTIES[place]);
    else if (holds === false) denied.push(PROPERTIES[place]);
  }
  if (hasTables) {
    readRegisterDeclarations(document, scope);
    readConstants(document, scope);
    readMachineMetadata(document, scope);
  }
  const body = document.scalar("body");
  const fillBlocks = body && declareBlocks(body, scope);
  if (hasTables) {
    readFrame(document, scope);
    readJumpTables(document, scope);
  }
  return () => {
    fillBlocks?.();
    checkVirtualRegisters(scope);
    if (hasTables && document.node("machineFunctionInfo")) {
      for (const [key, value] of document.fields("machineFunctionInfo").values()) fn.targetInfo.set(key, value);
    }
    deriveProperties(fn, scope.bearing, denied);
    if (hasTables) {
      readCalls(document, scope, settings.keepsCallSites);
      readSubstitutions(document, scope);
    }
    if (settings.keepsNumbers) nameBySpellings(scope);
    module.conventions.afterReading?.(fn);
    return fn;
  };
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
