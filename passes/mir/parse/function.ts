// One YAML document: a machine function.
import { InputError } from "../../../support/diagnostics.ts";
import type { SourceFile } from "../../../support/source.ts";
import { type MachineFunction, PROPERTIES, type Property } from "../function.ts";
import type { MachineModule } from "../module.ts";
import { isVirtual, virtualRegister } from "../registers.ts";
import { Fields } from "../yaml/fields.ts";
import type { YamlNode } from "../yaml/read.ts";
import { declareBlocks } from "./body.ts";
import { readFrame } from "./frame.ts";
import { readMachineMetadata } from "./metadata.ts";
import { checkVirtualRegisters, readRegisterDeclarations } from "./registers.ts";
import { Scope } from "./scope.ts";
import { readCalls, readConstants, readJumpTables, readSubstitutions } from "./tables.ts";

/** Most functions have none of these. */
// biome-ignore format: a list of names
const TABLE_KEYS = new Set([
  "registers", "liveins", "calleeSavedRegisters", "frameInfo", "fixedStack", "stack", "entry_values", "callSites",
  "debugValueSubstitutions", "constants", "machineFunctionInfo", "jumpTable", "machineMetadataNodes", "calledGlobals",
]);
const KEYS = new Set(["name", "alignment", ...PROPERTIES, ...TABLE_KEYS, "body"]);

export interface FunctionSettings {
  /** The file starts with an IR module, which must then define each function. */
  readonly hasIr: boolean;
  /** `-emit-call-site-info`. */
  readonly keepsCallSites: boolean;
  readonly keepsNumbers?: boolean;
}

export function readFunction(
  file: SourceFile,
  node: YamlNode,
  module: MachineModule,
  settings: FunctionSettings,
): MachineFunction {
  const document = new Fields(file, node, KEYS);
  const fn = createFunction(document, module, settings.hasIr);
  const scope = new Scope(fn, file);
  fn.alignment = document.alignment("alignment") ?? 1;
  fn.properties.clear();
  for (const property of PROPERTIES) if (document.flag(property)) fn.properties.add(property);
  const hasTables = document.hasAny(TABLE_KEYS);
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
  fillBlocks?.();
  checkVirtualRegisters(scope);
  if (hasTables) {
    for (const [key, value] of document.fields("machineFunctionInfo").values()) fn.targetInfo.set(key, value);
  }
  deriveProperties(document, fn);
  if (hasTables) {
    readCalls(document, scope, settings.keepsCallSites);
    readSubstitutions(document, scope);
  }
  if (settings.keepsNumbers) nameBySpellings(scope);
  module.conventions.afterReading?.(fn);
  return fn;
}

function nameBySpellings({ fn: { registers }, spellings }: Scope): void {
  for (const [index, spelling] of spellings.entries()) {
    const register = virtualRegister(index);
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

/** These follow from the body. The input may deny one that holds, but not claim one that does not. */
function deriveProperties(document: Fields, fn: MachineFunction): void {
  const { hasPhis, hasFakeUses, isDefinedOnce, ties, sharedTies } = survey(fn);
  const fail = (conflict: string): never => {
    throw new InputError(`${fn.name} has explicit property ${conflict}`, fn.range);
  };
  const derive = (property: Property, holds: boolean, conflict: string): void => {
    const stated = document.flag(property);
    if (stated && !holds) fail(conflict);
    if (stated ?? holds) fn.properties.add(property);
  };
  derive("noPhis", !hasPhis, "NoPhi, but contains at least one PHI");
  derive("isSSA", isDefinedOnce, "IsSSA, but is not valid SSA");
  derive("noVRegs", fn.registers.count === 0, "NoVRegs, but contains virtual registers");
  if (hasFakeUses) {
    if (document.flag("hasFakeUses") === false) fail("hasFakeUses=false, but contains fake uses");
    fn.properties.add("hasFakeUses");
  }
  if (ties > 0 && ties === sharedTies) fn.properties.add("tiedOperandsRewritten");
}

interface Survey {
  hasPhis: boolean;
  hasFakeUses: boolean;
  isDefinedOnce: boolean;
  /** Uses that are tied to a definition, and those of them that name its register. */
  ties: number;
  sharedTies: number;
}

function survey({ blocks, registers }: MachineFunction): Survey {
  const found = { hasPhis: false, hasFakeUses: false, isDefinedOnce: true, ties: 0, sharedTies: 0 };
  for (const block of blocks) {
    for (let instruction = block.first; instruction; instruction = instruction.next) {
      const { operands } = instruction;
      found.hasPhis ||= instruction.isPhi;
      found.hasFakeUses ||= instruction.opcode === "FAKE_USE";
      for (let index = 0; index < operands.length; index++) {
        const operand = operands[index];
        if (operand.kind !== "register") continue;
        if (operand.isDef && isVirtual(operand.register)) {
          found.isDefinedOnce &&= operand.subRegister === 0 && registers.defCount(operand.register) === 1;
        }
        const tied = instruction.tiedDef(index);
        const def = tied === undefined ? undefined : operands.at(tied);
        if (def?.kind !== "register") continue;
        found.ties++;
        if (def.register === operand.register) found.sharedTies++;
      }
    }
  }
  return found;
}
