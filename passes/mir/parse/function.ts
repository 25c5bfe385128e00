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

// biome-ignore format: a list of names
const KEYS = new Set([
  "name", "alignment", ...PROPERTIES, "registers", "liveins", "calleeSavedRegisters", "frameInfo", "fixedStack",
  "stack", "entry_values", "callSites", "debugValueSubstitutions", "constants", "machineFunctionInfo", "jumpTable",
  "machineMetadataNodes", "calledGlobals", "body",
]);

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
  for (const property of PROPERTIES) setProperty(fn, property, document.flag(property) ?? false);
  readRegisterDeclarations(document, scope);
  readConstants(document, scope);
  readMachineMetadata(document, scope);
  const body = document.scalar("body");
  const fillBlocks = body && declareBlocks(body, scope);
  readFrame(document, scope);
  readJumpTables(document, scope);
  fillBlocks?.();
  checkVirtualRegisters(scope);
  for (const [key, value] of document.fields("machineFunctionInfo").values()) fn.targetInfo.set(key, value);
  deriveProperties(document, fn);
  readCalls(document, scope, settings.keepsCallSites);
  for (const [index, spelling] of settings.keepsNumbers ? scope.spellings.entries() : []) {
    const register = virtualRegister(index);
    fn.registers.notes.set(register, { ...fn.registers.notes.get(register), name: String(spelling) });
  }
  readSubstitutions(document, scope);
  module.conventions.afterReading?.(fn);
  return fn;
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

function setProperty({ properties }: MachineFunction, property: Property, holds: boolean): void {
  if (holds) properties.add(property);
  else properties.delete(property);
}

/** These follow from the body. The input may deny one that holds, but not claim one that does not. */
function deriveProperties(document: Fields, fn: MachineFunction): void {
  const { hasPhis, hasFakeUses, isDefinedOnce, ties, sharedTies } = survey(fn);
  const fail = (conflict: string): never => {
    throw new InputError(`${fn.name} has explicit property ${conflict}`, fn.range);
  };
  for (const [property, holds, conflict] of [
    ["noPhis", !hasPhis, "NoPhi, but contains at least one PHI"],
    ["isSSA", isDefinedOnce, "IsSSA, but is not valid SSA"],
    ["noVRegs", fn.registers.count === 0, "NoVRegs, but contains virtual registers"],
  ] as const) {
    if (document.flag(property) && !holds) fail(conflict);
    setProperty(fn, property, document.flag(property) ?? holds);
  }
  if (hasFakeUses) {
    if (document.flag("hasFakeUses") === false) fail("hasFakeUses=false, but contains fake uses");
    fn.properties.add("hasFakeUses");
  }
  setProperty(fn, "tiedOperandsRewritten", ties > 0 && ties === sharedTies);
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
