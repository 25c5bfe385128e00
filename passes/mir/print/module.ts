// Prints MIR as llc does.
import { DERIVED_PROPERTIES, FORMER_KEYS, type MachineFunction, PROPERTIES } from "../function.ts";
import type { Instruction } from "../instruction.ts";
import type { MachineModule } from "../module.ts";
import { isMapping, type YamlMapping, type YamlValue } from "../yaml/value.ts";
import { writeEntry, writeInline } from "../yaml/write.ts";
import { type PrintSettings, writeBody } from "./blocks.ts";
import { frameInfoRows, stackRows } from "./frame.ts";
import { MappingBuilder, NONE, type Row } from "./mapping.ts";
import { showBlock } from "./operands.ts";
import { writeRegisterList } from "./register-list.ts";
import { showRegister } from "./registers.ts";
import { textOf, type Write } from "./writer.ts";

export function printModule(module: MachineModule, settings: PrintSettings = {}): string {
  return textOf((write) => writeModule(module, settings, write));
}

export function writeModule(module: MachineModule, settings: PrintSettings, write: Write): void {
  const { dialect } = module;
  const ir = module.ir.print(!dialect.has("builtInDataLayouts")).slice(0, -1).replaceAll("\n", "\n  ");
  const build = new MappingBuilder(settings.simplify ?? false);
  // Checks that pin the end of a function would otherwise depend on the tree.
  const end = dialect.isLlcOutput && dialect.has("blankLineEndsDocument") ? "\n...\n" : "...\n";
  write(`--- |\n  ${ir}\n${end}`);
  for (const fn of module.orderedFunctions()) {
    writeFields(fn, build, write);
    const hasBody = fn.blocks.length > 0 || !build.simplify;
    if (hasBody) write("body:             |\n");
    writeBody(fn, settings, write);
    write(hasBody ? end : "...\n");
  }
}

/** A YAML document, up to its body. */
function writeFields(fn: MachineFunction, build: MappingBuilder, write: Write): void {
  const { carried } = fn;
  const name = `---\nname:            ${writeInline(typeof fn.ir.name === "string" ? fn.name : "", 0)}\n`;
  const comments = fn.comments.map((comment) => `# ${comment}\n`).join("");
  const substitutions = fn.debugValueSubstitutions.map((rows, index) =>
    build.flow([...rows], carried.get("debugValueSubstitutions", index)),
  );
  const rows: Row[] = [
    ["name", undefined],
    ...flagRows(fn),
    ["registers", NONE],
    ...liveInRows(fn, build),
    ["frameInfo", build.block(frameInfoRows(fn, build), carried.get("frameInfo"))],
    ...stackRows(fn, build),
    ["callSites", callSites(fn, build), NONE],
    ["debugValueSubstitutions", substitutions, NONE],
    ["constants", constants(fn, build), NONE],
    ["machineFunctionInfo", targetInfo(fn, build)],
    ...rareRows(fn, build),
  ];
  write(name + comments);
  for (const [key, value] of build.block(rows, carried.get("function")).entries) {
    if (key === "registers") writeRegisterList(fn, build, write);
    else write(writeEntry(key, value));
  }
}

function flagRows({ alignment, properties, module: { dialect } }: MachineFunction): Row[] {
  const rows: Row[] = [["alignment", alignment]];
  for (const property of PROPERTIES) {
    const key = dialect.hasKey(property) ? property : FORMER_KEYS[property];
    if (key) rows.push([key, properties.has(property), DERIVED_PROPERTIES.has(property) ? undefined : false]);
  }
  return rows;
}

/** These are left out when they are empty. */
function rareRows(fn: MachineFunction, build: MappingBuilder): Row[] {
  const metadata = fn.metadata === fn.module.ir.metadata ? [] : fn.metadata.lines();
  const calledGlobals = callRows(fn, fn.calledGlobals).map(({ call, place, value }) =>
    build.block(
      [...place, ["callee", String(value.callee.name)], ["flags", value.flags]],
      fn.carried.get("calledGlobals", call.id),
    ),
  );
  return [
    ["jumpTable", jumpTables(fn, build)],
    ["machineMetadataNodes", metadata.length > 0 ? metadata : undefined],
    ["calledGlobals", calledGlobals.length > 0 ? calledGlobals : undefined],
    ["prefetch-targets", undefined],
  ];
}

function liveInRows(fn: MachineFunction, build: MappingBuilder): Row[] {
  const liveIns = fn.liveIns.map(({ physical, virtual }) =>
    build.flow(
      [
        ["reg", showRegister(fn, physical)],
        ["virtual-reg", virtual ? showRegister(fn, virtual) : "", ""],
      ],
      fn.carried.get("liveins", physical),
    ),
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
): { call: Instruction; place: Row[]; value: Value }[] {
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
        return value ? [{ call, place, value }] : [];
      }),
    );
}

function callSites(fn: MachineFunction, build: MappingBuilder): YamlValue[] {
  return callRows(fn, fn.callSites).map(({ call, place, value }) => {
    const forwarded = value.forwardedArguments.map(({ argument, register }, index) => {
      const rows = Object.entries({ arg: argument, reg: showRegister(fn, register) });
      return build.flow(rows, fn.carried.get("fwdArgRegs", `${call.id} ${index}`));
    });
    return build.flow([...place, ["fwdArgRegs", forwarded, NONE]], fn.carried.get("callSites", call.id));
  });
}

function constants(fn: MachineFunction, build: MappingBuilder): YamlValue[] {
  return fn.constants.entries.map(({ value, align }, id) =>
    build.block(
      [
        ["id", id],
        ["value", value],
        ["alignment", align],
        ["isTargetSpecific", false, false],
      ],
      fn.carried.get("constants", id),
    ),
  );
}

function jumpTables(fn: MachineFunction, build: MappingBuilder): YamlMapping | undefined {
  const entries = fn.jumpTables.map((blocks, id) =>
    build.block(
      [
        ["id", id],
        ["blocks", { items: blocks.map(showBlock) }, NONE],
      ],
      fn.carried.get("entries", id),
    ),
  );
  return entries.length === 0
    ? undefined
    : build.block(
        [
          ["kind", fn.jumpTableKind ?? "custom32"],
          ["entries", entries],
        ],
        fn.carried.get("jumpTable"),
      );
}

function targetInfo(fn: MachineFunction, build: MappingBuilder): YamlMapping {
  const fields = fn.module.conventions.functionInfo?.(fn) ?? {};
  const known = Object.entries(fields).map(([key, { initial, implied }]): Row => {
    const value = fn.targetInfo.get(key) ?? (fn.module.dialect.hasKey(key) ? initial : undefined);
    if (!isMapping(value) || !isMapping(initial)) return [key, value, implied];
    const merged = [...new Map([...initial.entries, ...value.entries])];
    const inner = build.block(
      merged.map(([name, each]) => [name, each, isMapping(implied) ? implied.entries.get(name) : undefined]),
    );
    return [key, inner.entries.size > 0 ? inner : undefined];
  });
  const carried = fn.carried.get("machineFunctionInfo");
  const isNew = (key: string): boolean => !Object.hasOwn(fields, key) && !carried?.some((each) => each.key === key);
  const current = carried?.map((each) => ({ ...each, value: fn.targetInfo.get(each.key) ?? each.value }));
  return build.block([...known, ...[...fn.targetInfo].filter(([key]) => isNew(key))], current);
}
