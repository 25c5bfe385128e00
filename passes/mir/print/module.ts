// Prints MIR as llc does.
import { DERIVED_PROPERTIES, type MachineFunction, PROPERTIES } from "../function.ts";
import type { Instruction } from "../instruction.ts";
import type { MachineModule } from "../module.ts";
import { isMapping, type YamlMapping, type YamlValue } from "../yaml/value.ts";
import { writeInline, writeMapping } from "../yaml/write.ts";
import { type PrintSettings, printBody } from "./blocks.ts";
import { frameInfoInputs, frameInfoRows, stackRows } from "./frame.ts";
import { MappingBuilder, NONE, type Row } from "./mapping.ts";
import { showBlock } from "./operands.ts";
import { printRegisterList } from "./register-list.ts";
import { showRegister } from "./registers.ts";
import { Section } from "./section.ts";

const FLAGS = new Section(flagRows);
const LIVE_INS = new Section(liveInRows);
const FRAME_INFO = new Section((fn, build) => [["frameInfo", build.block(frameInfoRows(fn))]]);
const TABLES = new Section(tableRows);
const TARGET_INFO = new Section((fn, build) => [["machineFunctionInfo", targetInfo(fn, build)]]);
const NOTHING: readonly unknown[] = [];

export function printModule(module: MachineModule, settings: PrintSettings = {}): string {
  const ir = module.ir.print().slice(0, -1).replaceAll("\n", "\n  ");
  const build = new MappingBuilder(settings.simplify ?? false);
  const functions = module.orderedFunctions();
  // One kind of work at a time keeps its code in the processor's caches.
  const bodies = functions.map((fn) => printBody(fn, settings));
  const pieces = [`--- |\n  ${ir}\n...\n`];
  for (let index = 0; index < functions.length; index++) {
    const body = bodies[index];
    pieces.push(
      printFields(functions[index], build),
      body || !build.simplify ? "body:             |\n" : "",
      body,
      "...\n",
    );
  }
  return pieces.join("");
}

/** A YAML document, up to its body. */
function printFields(fn: MachineFunction, build: MappingBuilder): string {
  const { frame } = fn;
  const hasLiveIns = fn.liveIns.length > 0 || fn.calleeSavedRegisters !== undefined;
  const tableRowCount =
    frame.fixedObjects.length +
    frame.objects.length +
    frame.entryValues.length +
    fn.callSites.size +
    fn.debugValueSubstitutions.length +
    fn.constants.entries.length;
  let text = `---\nname:            ${writeInline(typeof fn.ir.name === "string" ? fn.name : "", 0)}\n`;
  if (fn.comments.length > 0) text += fn.comments.map((comment) => `# ${comment}\n`).join("");
  text += FLAGS.write(fn, build, [...fn.properties, fn.alignment]);
  text += printRegisterList(fn, build);
  text += LIVE_INS.write(fn, build, hasLiveIns ? undefined : NOTHING);
  text += FRAME_INFO.write(fn, build, frameInfoInputs(fn));
  text += TABLES.write(fn, build, tableRowCount > 0 ? undefined : NOTHING);
  text += TARGET_INFO.write(fn, build, targetInfoInputs(fn));
  return text + printRareTables(fn, build);
}

function flagRows({ alignment, properties }: MachineFunction): Row[] {
  const flags = PROPERTIES.map(
    (key): Row => [key, properties.has(key), DERIVED_PROPERTIES.has(key) ? undefined : false],
  );
  return [["alignment", alignment], ...flags];
}

function tableRows(fn: MachineFunction, build: MappingBuilder): Row[] {
  return [
    ...stackRows(fn, build),
    ["callSites", callSites(fn, build), NONE],
    ["debugValueSubstitutions", fn.debugValueSubstitutions, NONE],
    ["constants", constants(fn, build), NONE],
  ];
}

/** These are left out when they are empty. */
function printRareTables(fn: MachineFunction, build: MappingBuilder): string {
  const metadata = fn.metadata === fn.module.ir.metadata ? [] : fn.metadata.lines();
  if (metadata.length + fn.jumpTables.length + fn.calledGlobals.size === 0) return "";
  const calledGlobals = callRows(fn, fn.calledGlobals).map(({ place, value }) =>
    build.block([...place, ["callee", String(value.callee.name)], ["flags", value.flags]]),
  );
  return writeMapping(
    build.block([
      ["jumpTable", jumpTables(fn, build)],
      ["machineMetadataNodes", metadata.length > 0 ? metadata : undefined],
      ["calledGlobals", calledGlobals.length > 0 ? calledGlobals : undefined],
    ]),
  );
}

function liveInRows(fn: MachineFunction, build: MappingBuilder): Row[] {
  const liveIns = fn.liveIns.map(({ physical, virtual }) =>
    build.flow([
      ["reg", showRegister(fn, physical)],
      ["virtual-reg", virtual ? showRegister(fn, virtual) : "", ""],
    ]),
  );
  const saved = fn.calleeSavedRegisters?.map((register) => showRegister(fn, register));
  return [
    ["liveins", liveIns, NONE],
    ["calleeSavedRegisters", saved && { items: saved }],
  ];
}

/** What is recorded for each call that is still in the function, with its place. */
function callRows<Value>(
  fn: MachineFunction,
  records: ReadonlyMap<Instruction, Value>,
): { place: Row[]; value: Value }[] {
  if (records.size === 0) return [];
  return fn.blocks
    .toSorted((a, b) => a.number - b.number)
    .flatMap((block) =>
      block.instructions().flatMap((call, offset) => {
        const value = records.get(call);
        const place: Row[] = [
          ["bb", block.number],
          ["offset", offset],
        ];
        return value ? [{ place, value }] : [];
      }),
    );
}

function callSites(fn: MachineFunction, build: MappingBuilder): YamlValue[] {
  return callRows(fn, fn.callSites).map(({ place, value }) => {
    const forwarded = value.forwardedArguments.map(({ argument, register }) =>
      build.flow([
        ["arg", argument],
        ["reg", showRegister(fn, register)],
      ]),
    );
    return build.flow([...place, ["fwdArgRegs", forwarded, NONE]]);
  });
}

function constants(fn: MachineFunction, build: MappingBuilder): YamlValue[] {
  return fn.constants.entries.map(({ value, align }, id) =>
    build.block([
      ["id", id],
      ["value", value],
      ["alignment", align],
      ["isTargetSpecific", false, false],
    ]),
  );
}

function jumpTables(fn: MachineFunction, build: MappingBuilder): YamlMapping | undefined {
  const entries = fn.jumpTables.map((blocks, id) =>
    build.block([
      ["id", id],
      ["blocks", { items: blocks.map(showBlock) }, NONE],
    ]),
  );
  return entries.length === 0
    ? undefined
    : build.block([
        ["kind", fn.jumpTableKind ?? "custom32"],
        ["entries", entries],
      ]);
}

function targetInfoInputs(fn: MachineFunction): unknown[] | undefined {
  if (fn.targetInfo.size > 0) return undefined;
  const fields = fn.module.conventions.functionInfo?.(fn) ?? {};
  const inputs: unknown[] = [];
  for (const key in fields) inputs.push(key, fields[key].initial, fields[key].implied);
  return inputs;
}

function targetInfo(fn: MachineFunction, build: MappingBuilder): YamlMapping {
  const fields = fn.module.conventions.functionInfo?.(fn) ?? {};
  const known = Object.entries(fields).map(([key, { initial, implied }]): Row => {
    const value = fn.targetInfo.get(key) ?? initial;
    if (!isMapping(value) || !isMapping(initial)) return [key, value, implied];
    const merged = [...new Map([...initial.entries, ...value.entries])];
    const inner = build.block(
      merged.map(([name, each]) => [name, each, isMapping(implied) ? implied.entries.get(name) : undefined]),
    );
    return [key, inner.entries.size > 0 ? inner : undefined];
  });
  return build.block([...known, ...[...fn.targetInfo].filter(([key]) => !Object.hasOwn(fields, key))]);
}
