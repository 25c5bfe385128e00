// A function as LLVM dumps it for `-print-after` and for the verifier.
import { type Block, CERTAIN } from "../block.ts";
import { probabilitiesOf } from "../control-flow.ts";
import type { StackObject } from "../frame.ts";
import type { MachineFunction, Property } from "../function.ts";
import type { Instruction } from "../instruction.ts";
import type { Metadata } from "../ir/module.ts";
import { MAX_NESTING } from "../limits.ts";
import { blockHeader, liveInsLine, weightedSuccessors, writeInstructions } from "./blocks.ts";
import { formatInstruction } from "./instruction.ts";
import { showBlock } from "./operands.ts";
import { showRegister } from "./registers.ts";
import { textOf } from "./writer.ts";

const PROPERTY_NAMES: readonly (readonly [Property, string])[] = [
  ["isSSA", "IsSSA"],
  ["noPhis", "NoPHIs"],
  ["tracksRegLiveness", "TracksLiveness"],
  ["noVRegs", "NoVRegs"],
  ["failedISel", "FailedISel"],
  ["legalized", "Legalized"],
  ["regBankSelected", "RegBankSelected"],
  ["selected", "Selected"],
  ["tiedOperandsRewritten", "TiedOpsRewritten"],
  ["failsVerification", "FailsVerification"],
  ["tracksDebugUserValues", "TracksDebugUserValues"],
];
const STACK_ID_NUMBERS: Readonly<Record<string, number>> = {
  "sgpr-spill": 1,
  "scalable-vector": 2,
  "wasm-local": 3,
  noalloc: 255,
};

export function dumpFunction(fn: MachineFunction): string {
  const properties = PROPERTY_NAMES.filter(([property]) => fn.properties.has(property)).map(([, name]) => name);
  const { fixedObjects, objects } = fn.frame;
  const frame = [...fixedObjects.toReversed(), ...objects].map((object, at) =>
    dumpObject(object, at - fixedObjects.length),
  );
  const tables = fn.jumpTables.map((blocks, index) => [`%jump-table.${index}:`, ...blocks.map(showBlock)].join(" "));
  const constants = fn.constants.entries.map(
    ({ value, align }, index) => `  cp#${index}: ${value.replace(/^(<.*?>|\[.*?]|\S+) /, "")}, align=${align}`,
  );
  const liveIns = fn.liveIns.map(
    ({ physical, virtual }) => showRegister(fn, physical) + (virtual ? ` in ${showRegister(fn, virtual)}` : ""),
  );
  return [
    `# Machine code for function ${fn.name}: ${properties.join(", ")}`,
    ...(frame.length > 0 ? ["Frame Objects:", ...frame] : []),
    ...(tables.length > 0 ? ["Jump Tables:", ...tables, ""] : []),
    ...(constants.length > 0 ? ["Constant Pool:", ...constants] : []),
    ...(liveIns.length > 0 ? [`Function Live Ins: ${liveIns.join(", ")}`] : []),
    ...fn.blocks.flatMap(dumpBlock),
    `\n# End machine code for function ${fn.name}.\n\n`,
  ].join("\n");
}

function dumpObject({ stackId, size, align, offset }: StackObject, index: number): string {
  const id = stackId === "default" ? "" : `id=${STACK_ID_NUMBERS[stackId]} `;
  const place = `, at location [SP${offset > 0 ? "+" : ""}${offset || ""}]`;
  return `  fi#${index}: ${id}${size === 0 ? "variable sized" : `size=${size}`}, align=${align}${index < 0 ? ", fixed" : ""}${place}`;
}

function dumpBlock(block: Block): string[] {
  const lists = [];
  if (block.predecessors.length > 0) lists.push(`; predecessors: ${block.predecessors.map(showBlock).join(", ")}`);
  if (block.edges.length > 0) {
    const shares = probabilitiesOf(block).map(
      (probability, index) => `${showBlock(block.edges[index].to)}(${((probability / CERTAIN) * 100).toFixed(2)}%)`,
    );
    lists.push(`  successors: ${weightedSuccessors(block).join(", ")}; ${shares.join(", ")}`);
  }
  const liveIns = block.fn.properties.has("tracksRegLiveness") ? liveInsLine(block) : "";
  const lines = ["", blockHeader(block), ...lists, ...(liveIns || lists.length > 0 ? [liveIns] : [])];
  if (block.first) lines.push(textOf((write) => writeInstructions(block, dumpInstruction, "  ", write)).slice(0, -1));
  return lines;
}

/** With its place in the source, and for a debug value the line of its variable. */
export function dumpInstruction(instruction: Instruction): string {
  const { fn, operands, debugLocation, opcode } = instruction;
  const remarks = debugLocation ? [showLocation(fn, debugLocation)] : [];
  const variable = operands.at(opcode === "DBG_VALUE" ? 2 : 0);
  const isComplete = operands.length >= (opcode === "DBG_VALUE" ? 4 : 2);
  if (/^DBG_(VALUE|INSTR_REF)/.test(opcode) && isComplete && variable?.kind === "metadata") {
    const isIndirect = opcode === "DBG_VALUE" && operands[0].kind === "register" && operands[1].kind === "immediate";
    remarks.push(`line no:${numberIn(variable.node, "line")}${isIndirect ? " indirect" : ""}`);
  }
  return formatInstruction(instruction, "dump", true) + (remarks.length > 0 ? `; ${remarks.join(" ")}` : "");
}

function numberIn(node: Metadata, field: string): number {
  return Number(new RegExp(`(?:^|, )${field}: (\\d+)`).exec(node.content)?.[1] ?? 0);
}

export function sourcePlace(
  { metadata }: MachineFunction,
  location: Metadata,
): { file: string; line: number; column: number } {
  const scope = location.kind === "DILocation" ? metadata.field(location, "scope") : location;
  const file = scope && metadata.field(scope, "file");
  const name = /filename: "([^"]*)"/.exec(file?.content ?? "")?.[1] ?? "";
  return { file: name, line: numberIn(location, "line"), column: numberIn(location, "column") };
}

function showLocation(fn: MachineFunction, location: Metadata, depth: number = 0): string {
  const { file, line, column } = sourcePlace(fn, location);
  const caller = depth < MAX_NESTING ? fn.metadata.field(location, "inlinedAt") : undefined;
  return `${file}:${line}${column ? `:${column}` : ""}${caller ? ` @[ ${showLocation(fn, caller, depth + 1)} ]` : ""}`;
}
