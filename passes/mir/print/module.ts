// Prints MIR as llc does.
import { DERIVED_PROPERTIES, type MachineFunction, PROPERTIES } from "../function.ts";
import type { Instruction } from "../instruction.ts";
import type { MachineModule } from "../module.ts";
import { virtualRegister } from "../registers.ts";
import { isMapping, type YamlMapping, type YamlValue } from "../yaml/value.ts";
import { writeInline, writeMapping } from "../yaml/write.ts";
import { type PrintSettings, printBody } from "./blocks.ts";
import { frameInfoKey, frameInfoRows, stackRows } from "./frame.ts";
import { MappingBuilder, NONE, type Row } from "./mapping.ts";
import { showBlock } from "./operands.ts";
import { showClassOrBank, showRegister } from "./registers.ts";

export function printModule(module: MachineModule, settings: PrintSettings = {}): string {
  const ir = module.ir.print().slice(0, -1).replaceAll("\n", "\n  ");
  const written = new Map<string, string>();
  const functions = module.orderedFunctions().map((fn) => printFunction(fn, settings, written));
  return `--- |\n  ${ir}\n...\n${functions.join("")}`;
}

/** One YAML document. Most functions have the same flags and `frameInfo`, so `written` keeps those lines. */
function printFunction(fn: MachineFunction, settings: PrintSettings, written: Map<string, string>): string {
  const build = new MappingBuilder(settings.simplify ?? false);
  const metadata = fn.metadata === fn.module.ir.metadata ? [] : fn.metadata.lines();
  const calledGlobals = callRows(fn, fn.calledGlobals).map(({ place, value }) =>
    build.block([...place, ["callee", String(value.callee.name)], ["flags", value.flags]]),
  );
  const write = (rows: readonly Row[]): string => writeMapping(build.block(rows));
  const once = (key: string, rows: () => Row[]): string =>
    written.get(key) ?? written.set(key, write(rows())).get(key)!;
  const name = write([["name", typeof fn.ir.name === "string" ? fn.name : ""]]);
  const flags = once(`${fn.alignment} ${[...fn.properties].join()}`, () => [
    ["alignment", fn.alignment],
    ...PROPERTIES.map((key): Row => [key, fn.properties.has(key), DERIVED_PROPERTIES.has(key) ? undefined : false]),
  ]);
  const frameInfo = once(frameInfoKey(fn), () => [["frameInfo", build.block(frameInfoRows(fn))]]);
  const tables = write([
    ...stackRows(fn, build),
    ["callSites", callSites(fn, build), NONE],
    ["debugValueSubstitutions", fn.debugValueSubstitutions, NONE],
    ["constants", constants(fn, build), NONE],
    ["machineFunctionInfo", targetInfo(fn, build)],
    ["jumpTable", jumpTables(fn, build)],
    ["machineMetadataNodes", metadata.length > 0 ? metadata : undefined],
    ["calledGlobals", calledGlobals.length > 0 ? calledGlobals : undefined],
  ]);
  const body = printBody(fn, settings);
  const comments = fn.comments.map((comment) => `# ${comment}\n`);
  const bodyKey = body || !build.simplify ? "body:             |\n" : "";
  // Unlike `+`, this leaves one flat string, and the many pieces can be collected.
  return [
    "---\n",
    name,
    ...comments,
    flags,
    write(registerRows(fn, build)),
    frameInfo,
    tables,
    bodyKey,
    body,
    "...\n",
  ].join("");
}

/** A function may have a great many, and most rows differ only in their id. */
function virtualRegisterRows(fn: MachineFunction, build: MappingBuilder): YamlValue[] {
  const rows: YamlValue[] = [];
  const endings = new Map<string, string>();
  let startLength = 0;
  for (let id = 0; id < fn.registers.count; id++) {
    const register = virtualRegister(id);
    const notes = fn.registers.notes.get(register);
    if (notes?.name !== undefined) continue;
    const start = `{ id: ${id}`;
    const className = showClassOrBank(fn, register);
    // Where a row wraps depends on the length of its id.
    if (start.length !== startLength) endings.clear();
    startLength = start.length;
    let ending = notes ? undefined : endings.get(className);
    if (ending === undefined) {
      const row = build.flow([
        ["id", id],
        ["class", className],
        ["preferred-register", notes?.hint ? showRegister(fn, notes.hint) : "", ""],
        ["flags", { items: notes?.flags ?? [] }, NONE],
      ]);
      ending = writeInline(row, "  - ".length).slice(start.length);
      if (!notes) endings.set(className, ending);
    }
    rows.push({ written: start + ending });
  }
  return rows;
}

function registerRows(fn: MachineFunction, build: MappingBuilder): Row[] {
  const liveIns = fn.liveIns.map(({ physical, virtual }) =>
    build.flow([
      ["reg", showRegister(fn, physical)],
      ["virtual-reg", virtual ? showRegister(fn, virtual) : "", ""],
    ]),
  );
  const saved = fn.calleeSavedRegisters?.map((register) => showRegister(fn, register));
  return [
    ["registers", virtualRegisterRows(fn, build), NONE],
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
