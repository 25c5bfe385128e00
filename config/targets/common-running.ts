// What the hooks that run several targets' code have in common.
import type { Instruction, MachineFunction, Relocation, RelocationSite } from "mirlit/target";

export const range = (first: number, last: number): number[] =>
  Array.from({ length: last - first + 1 }, (_, index) => first + index);

export const hasInstruction = (fn: MachineFunction, test: (instruction: Instruction) => boolean): boolean =>
  fn.blocks.some((block) => block.instructions().some(test));

export const hasOpcode = (fn: MachineFunction, opcodes: RegExp): boolean =>
  hasInstruction(fn, ({ opcode }) => opcodes.test(opcode));

export const absolute = ({ symbol, addend }: RelocationSite): bigint => symbol + addend;
export const relative = (site: RelocationSite): bigint => absolute(site) - site.place;

/** A hint to the linker. */
export const IGNORED: Relocation = { value: () => 0n, fields: [] };
