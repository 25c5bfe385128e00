// The `registers` key of a function. There may be a great many, and most rows differ only in their id.
import type { MachineFunction } from "../function.ts";
import { virtualRegister } from "../registers.ts";
import { writeInline } from "../yaml/write.ts";
import { type MappingBuilder, NONE } from "./mapping.ts";
import { showClassOrBank, showRegister } from "./registers.ts";

const DASH = "  - ";
const ROW_START = `${DASH}{ id: `;

/** What follows the id in a row with no notes. Where that wraps depends on the length of the id. */
const plainEndings = new Map<string, string>();

export function printRegisterList(fn: MachineFunction, build: MappingBuilder): string {
  const { registers } = fn;
  const { notes, count } = registers;
  const rows: string[] = [];
  let last: { owner: object | undefined; digits: number; ending: string } | undefined;
  for (let id = 0; id < count; id++) {
    const register = virtualRegister(id);
    const digits = `${id}`;
    const noted = notes.size > 0 ? notes.get(register) : undefined;
    if (noted) {
      if (noted.name === undefined) rows.push(rowOf(fn, id, build));
      continue;
    }
    const { registerClass, bank } = registers.attributesOf(register);
    const owner = registerClass ?? bank;
    if (!last || last.owner !== owner || last.digits !== digits.length) {
      const key = `${build.simplify} ${digits.length} ${owner?.name ?? "_"}`;
      const ending = plainEndings.get(key) ?? rowOf(fn, id, build).slice(ROW_START.length + digits.length);
      plainEndings.set(key, ending);
      last = { owner, digits: digits.length, ending };
    }
    rows.push(ROW_START + digits + last.ending);
  }
  if (rows.length > 0) return `registers:\n${rows.join("")}`;
  return build.simplify ? "" : "registers:       []\n";
}

function rowOf(fn: MachineFunction, id: number, build: MappingBuilder): string {
  const register = virtualRegister(id);
  const notes = fn.registers.notes.get(register);
  const row = build.flow([
    ["id", id],
    ["class", showClassOrBank(fn, register)],
    ["preferred-register", notes?.hint ? showRegister(fn, notes.hint) : "", ""],
    ["flags", { items: notes?.flags ?? [] }, NONE],
  ]);
  return `${DASH}${writeInline(row, DASH.length)}\n`;
}
