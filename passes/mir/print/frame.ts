import { type DebugVariable, FRAME_DEFAULTS, type StackObject } from "../frame.ts";
import type { MachineFunction } from "../function.ts";
import { type MappingBuilder, NONE, type Row } from "./mapping.ts";
import { showBlock, showFrameIndex } from "./operands.ts";
import { showRegister } from "./registers.ts";

export function stackRows(fn: MachineFunction, build: MappingBuilder): Row[] {
  const { frame } = fn;
  // The last fixed object to be made has the lowest index, and so prints first.
  const fixed = frame.fixedObjects.toReversed().map((object, id) => {
    const aliasing: Row[] = [
      ["isImmutable", object.isImmutable ?? false, false],
      ["isAliased", object.isAliased ?? false, false],
    ];
    const rows = [...placeRows(object, 0), ...(object.type === "spill-slot" ? [] : aliasing), ...savedRows(fn, object)];
    return build.flow(
      [["id", id], ...rows, ...debugRows(object.debugInfo)],
      fn.carried.get("fixedStack", id - frame.fixedObjects.length),
    );
  });
  const objects = frame.objects.map((object, id) =>
    build.flow(
      [
        ["id", id],
        ["name", typeof object.alloca?.name === "string" ? object.alloca.name : "", ""],
        ...placeRows(object),
        ...savedRows(fn, object),
        ["local-offset", object.localOffset],
        ...debugRows(object.debugInfo),
      ],
      fn.carried.get("stack", id),
    ),
  );
  const entryValues = frame.entryValues.map(({ register, debugInfo }, index) =>
    build.flow(
      [["entry-value-register", showRegister(fn, register)], ...debugRows(debugInfo)],
      fn.carried.get("entry_values", index),
    ),
  );
  return [
    ["fixedStack", fixed, NONE],
    ["stack", objects, NONE],
    ["entry_values", entryValues, NONE],
  ];
}

export function frameInfoRows(fn: MachineFunction, build: MappingBuilder): Row[] {
  const { frame } = fn;
  const { dialect } = fn.module;
  const implied: Readonly<Record<string, number | boolean>> = { ...FRAME_DEFAULTS, maxAlignment: 0 };
  const rows = Object.entries(frame.info).map(
    ([key, value]): Row => [key, dialect.hasKey(key) ? value : undefined, implied[key]],
  );
  const objects = (["stackProtector", "functionContext"] as const).map(
    (key): Row => [key, frame[key] === undefined ? "" : showFrameIndex(fn, frame[key]), ""],
  );
  rows.splice(
    rows.findIndex(([key]) => key === "maxCallFrameSize"),
    0,
    ["framePointerPolicy", dialect.hasKey("framePointerPolicy") ? "none" : undefined],
    ...objects,
  );
  return [...rows, pointRow(fn, "savePoint", build), pointRow(fn, "restorePoint", build)];
}

function pointRow(fn: MachineFunction, key: "savePoint" | "restorePoint", build: MappingBuilder): Row {
  const points = fn.frame[key];
  const needsList = points.length > 1 || points.some(({ registers }) => registers.length > 0);
  if (!needsList && !fn.module.dialect.has("savePointLists")) {
    return [key, points.length > 0 ? showBlock(points[0].block) : "", ""];
  }
  const sorted = points.toSorted((a, b) => (showBlock(a.block) < showBlock(b.block) ? -1 : 1));
  const items = sorted.map(({ block, registers }) => {
    const rows: Row[] = [
      ["point", showBlock(block)],
      ["registers", registers.map((register) => showRegister(fn, register)).sort(), NONE],
    ];
    return build.block(rows, fn.carried.get(key, block.number));
  });
  return [key, items.length > 0 ? items : undefined];
}

function placeRows({ type, offset, size, align, stackId }: StackObject, impliedSize?: number): Row[] {
  return [
    ["type", type, "default"],
    ["offset", offset, 0],
    ["size", type === "variable-sized" ? undefined : size, impliedSize],
    ["alignment", align],
    ["stack-id", stackId, "default"],
  ];
}

function savedRows(fn: MachineFunction, { calleeSaved }: StackObject): Row[] {
  return [
    ["callee-saved-register", calleeSaved ? showRegister(fn, calleeSaved.register) : "", ""],
    ["callee-saved-restored", calleeSaved?.restored ?? true, true],
  ];
}

function debugRows(debugInfo: DebugVariable | undefined): Row[] {
  return (["variable", "expression", "location"] as const).map((key) => [
    `debug-info-${key}`,
    debugInfo?.[key]?.reference ?? "",
    "",
  ]);
}
