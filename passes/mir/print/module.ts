// Prints MIR as llc does.
import { DERIVED_PROPERTIES, type MachineFunction, PROPERTIES } from "../function.ts";
import type { Instruction } from "../instruction.ts";
import type { MachineModule } from "../module.ts";
import { isMapping, type YamlMapping, type YamlValue } from "../yaml/value.ts";
import { writeInline, writeMapping } from "../yaml/write.ts";
import { type PrintSettings, printBody } from "./blocks.ts";
import { frameInfoRows, stackRows } from "./frame.ts";
import { MappingBuilder, NONE, type Row } from "./mapping.ts";
import { showBlock } from "./operands.ts";
import { printRegisterList } from "./register-list.ts";
import { showRegister } from "./registers.ts";

export function printModule(module: MachineModule, settings: PrintSettings = {}): string {
  const ir = module.ir.print().slice(0, -1).replaceAll("\n", "\n  ");
  const build = new MappingBuilder(settings.simplify ?? false);
  const documents = module.orderedFunctions().map((fn) => {
    const body = printBody(fn, settings);
    return `${printFields(fn, build)}${body || !build.simplify ? "body:             |\n" : ""}${body}...\n`;
  });
  return `--- |\n  ${ir}\n...\n${documents.join("")}`;
}

/** A YAML document, up to its body. */
function printFields(fn: MachineFunction, build: MappingBuilder): string {
  const name = `---\nname:            ${writeInline(typeof fn.ir.name === "string" ? fn.name : "", 0)}\n`;
  const comments = fn.comments.map((comment) => `# ${comment}\n`).join("");
  const rest = build.block([
    ...liveInRows(fn, build),
    ["frameInfo", build.block(frameInfoRows(fn))],
    ...stackRows(fn, build),
    ["callSites", callSites(fn, build), NONE],
    ["debugValueSubstitutions", fn.debugValueSubstitutions, NONE],
    ["constants", constants(fn, build), NONE],
    ["machineFunctionInfo", targetInfo(fn, build)],
    ...rareRows(fn, build),
  ]);
  return name + comments + writeMapping(build.block(flagRows(fn))) + printRegisterList(fn, build) + writeMapping(rest);
}

function flagRows({ alignment, properties }: MachineFunction): Row[] {
  const flags = PROPERTIES.map(
    (key): Row => [key, properties.has(key), DERIVED_PROPERTIES.has(key) ? undefined : false],
  );
  return [["alignment", alignment], ...flags];
}

/** These are left out when they are empty. */
function rareRows(fn: MachineFunction, build: MappingBuilder): Row[] {
  const metadata = fn.metadata === fn.module.ir.metadata ? [] : fn.metadata.lines();
  const calledGlobals = callRows(fn, fn.calledGlobals).map(({ place, value }) =>
    build.block([...place, ["callee", String(value.callee.name)], ["flags", value.flags]]),
  );
  return [
    ["jumpTable", jumpTables(fn, build)],
    ["machineMetadataNodes", metadata.length > 0 ? metadata : undefined],
    ["calledGlobals", calledGlobals.length > 0 ? calledGlobals : undefined],
  ];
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
