// NEON intrinsics that work on tuples of registers: structure loads and stores, and table lookups.
import {
  type EmitInput,
  type Hook,
  type Instruction,
  intrinsicAt,
  intrinsicHook,
  type Register,
  resultsOf,
  type Selection,
  scalar,
  sourcesOf,
  type Type,
} from "mirlit/target";
import { selectCopy } from "./copies.ts";
import { inFullRegister, tupleOf } from "./lanes.ts";
import { copyPart, FPR_LETTERS } from "./registers.ts";

const STRUCTURE_ACCESS = /^llvm\.aarch64\.neon\.(ld|st)(1x)?([234])(lane|r)?$/;
const TABLE_LOOKUP = /^llvm\.aarch64\.neon\.(tbl|tbx)([234])$/;
const NUMBER_WORDS: Readonly<Record<string, string>> = { 2: "Two", 3: "Three", 4: "Four" };

function structureOpcode([, direction, isConsecutive, count, variant]: readonly string[], type: Type): string {
  const name = direction.toUpperCase();
  const arrangement = `v${type.count}${FPR_LETTERS[type.element.bits]?.toLowerCase()}`;
  if (variant === "lane") return `${name}${count}i${type.element.bits}`;
  if (variant === "r") return `${name}${count}R${arrangement}`;
  // Single-lane registers have nothing to interleave, so they use LD1 or ST1.
  return `${name}${isConsecutive || type.count === 1 ? 1 : count}${NUMBER_WORDS[count]}${arrangement}`;
}

function unpack(selection: Selection, tuple: Register, results: readonly Register[]): void {
  const memberBits = selection.bitsOf(tuple);
  for (const [index, result] of results.entries()) {
    const member = selection.part(tuple, `${memberBits === 128 ? "q" : "d"}sub${index}`);
    if (selection.bitsOf(result) === memberBits) selectCopy(selection, selection.insert("COPY", [result], [member]));
    else copyPart(selection, result, selection.value("COPY", "FPR128", [member]), "dsub", "FPR64");
  }
}

function selectStructureAccess(selection: Selection, access: Instruction): boolean {
  const parts = STRUCTURE_ACCESS.exec(intrinsicAt(access, access.defCount)!)!;
  const results = resultsOf(access);
  const sources = sourcesOf(access);
  const type = selection.typeOf(results.at(0) ?? sources[0])!;
  const members = sources.slice(0, Number(parts[3]));
  const isLane = parts[4] === "lane";
  const lane = isLane ? selection.exactConstant(sources.at(-2)!) : 0n;
  if (lane === undefined || (type.bits !== 64 && type.bits !== 128)) return false;

  const inputs: EmitInput[] = [];
  if (isLane)
    inputs.push(
      tupleOf(
        selection,
        members.map((member) => inFullRegister(selection, member)),
      ),
      lane,
    );
  else if (results.length === 0) inputs.push(tupleOf(selection, members));
  const tuple = results.length > 0 ? [scalar(isLane ? 128 : type.bits)] : [];
  const selected = selection.emit(structureOpcode(parts, type), tuple, [...inputs, sources.at(-1)!], {
    memory: access.memory,
  });
  if (results.length > 0) unpack(selection, selected.register(0), results);
  return true;
}

function selectTableLookup(selection: Selection, lookup: Instruction): boolean {
  const [, name, count] = TABLE_LOOKUP.exec(intrinsicAt(lookup, lookup.defCount)!)!;
  const result = lookup.register(0);
  const inputs = sourcesOf(lookup);
  const firstRow = name === "tbx" ? 1 : 0;
  inputs.splice(firstRow, Number(count), tupleOf(selection, inputs.slice(firstRow, -1)));
  selection.emit(`${name.toUpperCase()}v${selection.bitsOf(result) / 8}i8${NUMBER_WORDS[count]}`, [result], inputs);
  return true;
}

export const STRUCTURES_AFTER: readonly Hook[] = [
  intrinsicHook(STRUCTURE_ACCESS, selectStructureAccess, "structure access"),
  intrinsicHook(TABLE_LOOKUP, selectTableLookup, "table lookup"),
];
