// The `registers` key of a function. There may be a great many, and most rows differ only in their id.
import { memoized } from "../../../support/memoized.ts";
import type { MachineFunction } from "../function.ts";
import { virtualRegister } from "../registers.ts";
import { writeInline } from "../yaml/write.ts";
import { type MappingBuilder, NONE } from "./mapping.ts";
import { showClassOrBank, showRegister } from "./registers.ts";
import type { Write } from "./writer.ts";

const DASH = "  - ";
const ROW_START = `${DASH}{ id: `;

/** What follows the id in a row with no notes: by style, by class or bank, and by the length of the id, which decides where it wraps. */
const endingsByStyle = memoized((_style: string) => memoized((_owner: string): string[] => []));

export function writeRegisterList(fn: MachineFunction, build: MappingBuilder, write: Write): void {
  const { registers } = fn;
  const { notes, count } = registers;
  const hasNotes = notes.size > 0;
  const endings = endingsByStyle(
    build.simplify ? "simplified" : fn.module.dialect.hasKey("flags") ? "full" : "no flags",
  );
  let heading = "registers:\n";
  const writeRow = (row: string): void => {
    write(heading + row);
    heading = "";
  };
  let lastOwner: object | undefined;
  let ending = "";
  /** The first id that is longer than the one for which `ending` was chosen. */
  let longerId = 0;
  for (let id = 0; id < count; id++) {
    const register = virtualRegister(id);
    const noted = hasNotes ? notes.get(register) : undefined;
    if (noted) {
      if (noted.name === undefined) writeRow(rowOf(fn, id, build));
      continue;
    }
    const { registerClass, bank } = registers.attributesOf(register);
    const owner = registerClass ?? bank;
    if (owner !== lastOwner || id >= longerId) {
      const digits = `${id}`.length;
      ending = endings(owner?.name ?? "_")[digits] ??= rowOf(fn, id, build).slice(ROW_START.length + digits);
      lastOwner = owner;
      longerId = 10 ** digits;
    }
    writeRow(ROW_START + id + ending);
  }
  if (heading && !build.simplify) write("registers:       []\n");
}

function rowOf(fn: MachineFunction, id: number, build: MappingBuilder): string {
  const register = virtualRegister(id);
  const notes = fn.registers.notes.get(register);
  const flags = notes?.flags ?? [];
  const row = build.flow(
    [
      ["id", id],
      ["class", showClassOrBank(fn.registers.attributesOf(register))],
      ["preferred-register", notes?.hint ? showRegister(fn, notes.hint) : "", ""],
      ["flags", flags.length > 0 || fn.module.dialect.hasKey("flags") ? { items: flags } : undefined, NONE],
    ],
    fn.carried.get("registers", register),
  );
  return `${DASH}${writeInline(row, DASH.length)}\n`;
}
