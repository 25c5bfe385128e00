// Describes a difference: the input, both results, and the instruction at which the versions diverge.
import { showInstruction } from "../mir/print/instruction.ts";
import { showRegister } from "../mir/print/registers.ts";
import { isVirtual, type Register, virtualIndex } from "../mir/registers.ts";
import type { Type } from "../target/types.ts";
import type { Input } from "./inputs/input.ts";
import { ones } from "./machine/bits.ts";
import { defined, mapPacked, type Packed, pack, wrongBits } from "./machine/cell.ts";
import type { Definition, Program, Site } from "./machine/program.ts";
import type { Difference } from "./observe.ts";

/** Beyond this many, the zeros among an input's values go unlisted. */
const SHOWN_DRAWS = 6;

const hex = (bits: bigint): string => (bits < 10n ? `${bits}` : `0x${bits.toString(16)}`);

/** `undefName` is what `undefBits` means on that side. */
function showValue(value: Packed, { count, element }: Type, undefName: "undefined" | "poison"): string {
  const all = ones(element.bits);
  const lanes = Array.from({ length: count }, (_, lane) => {
    const { bits, undefBits, poison } = mapPacked(value, (mask) => (mask >> BigInt(lane * element.bits)) & all);
    if (undefBits === all) return poison === all ? "poison" : undefName;
    return undefBits === 0n ? hex(bits) : `${hex(bits & ~undefBits)} (bits ${hex(undefBits)} ${undefName})`;
  });
  return count > 1 ? `<${lanes.join(", ")}>` : lanes[0];
}

function showInput({ draws, undefFill }: Input, { machine }: Program): string {
  const shown = draws.length > SHOWN_DRAWS ? draws.filter(({ value }) => value !== 0n) : draws;
  const parts = shown.map(({ from, shape, value }) => {
    const name = typeof from === "string" ? from : `[${machine.layout.describe(from)}]`;
    return `${name} = ${showValue(defined(value), shape.type, "undefined")}`;
  });
  if (shown !== draws) parts.push(shown.length > 0 ? "all else 0" : "every input 0");
  if (undefFill !== "zeros") parts.push(undefFill === "ones" ? "ones in undefined bits" : "junk in undefined bits");
  return parts.length > 0 ? `with ${parts.join(", ")}` : "with no input";
}

function showSite({ fn }: Program, { opcode, operands, flags, memory }: Site): string {
  return `\`${showInstruction(fn.create(opcode, operands, { flags, memory }))}\``;
}

function sourcesOf({ definitions }: Program, { operands }: Site): [Register, Definition][] {
  return operands.flatMap((operand) => {
    if (operand.kind !== "register" || operand.isDef || !isVirtual(operand.register)) return [];
    const definition = definitions.get(operand.register);
    return definition ? [[operand.register, definition]] : [];
  });
}

/** The values that have run and that `site` depends on, earliest first. */
function dependenciesOf(program: Program, site: Site, input: Input): [Register, Definition][] {
  const found = new Map(sourcesOf(program, site));
  for (const { site: each } of found.values())
    for (const [register, source] of sourcesOf(program, each)) found.set(register, source);
  return [...found]
    .filter(([, each]) => each.site.code.reachedBy === input)
    .sort(([, a], [, b]) => a.site.order - b.site.order);
}

/**
 * Finds BEFORE's value for a register of AFTER. An edited file keeps register names, but llc renumbers them in order of
 * appearance. Both mappings are tried, and the one that preserves more types and opcodes is used.
 */
function counterparts(before: Program, after: Program): (register: Register) => Definition | undefined {
  const spell = (register: Register): string => showRegister(before.fn, register);
  const renumber = (register: Register): string =>
    /^%\d/.test(spell(register)) ? `%${virtualIndex(register)}` : spell(register);
  const [byName, byOrder] = [spell, renumber].map((nameOf) => {
    const table = new Map(Array.from(before.definitions, ([register, definition]) => [nameOf(register), definition]));
    const find = (register: Register): Definition | undefined => {
      const found = table.get(showRegister(after.fn, register));
      return found?.type === after.definitions.get(register)?.type ? found : undefined;
    };
    const score = [...after.definitions].reduce((sum, [register, { site }]) => {
      const found = find(register);
      return sum + (found ? 1 + Number(found.site.opcode === site.opcode) : 0);
    }, 0);
    return { find, score };
  });
  return byOrder.score > byName.score ? byOrder.find : byName.find;
}

function describeDivergence(before: Program, after: Program, input: Input, difference: Difference): string {
  if (!difference.site) return "";
  const values = dependenciesOf(after, difference.site, input);
  const isPoison = difference.kind === "value" && (difference.after.undefBits & ~difference.before.poison) !== 0n;
  const counterpart = counterparts(before, after);
  const isWrong = ([register, { cells }]: [Register, Definition]): boolean => {
    const own = counterpart(register);
    return own?.site.code.reachedBy === input && wrongBits(pack(own.cells), pack(cells)) !== 0n;
  };
  const poisoned = isPoison ? values.find(([, { cells }]) => cells.some(({ isDefined }) => !isDefined)) : undefined;
  if (poisoned) return `; the poison comes from ${showSite(after, poisoned[1].site)}`;
  const wrong = values.find(isWrong);
  if (!wrong) {
    const writer = (difference.site.opcode === "COPY" ? values.at(-1)?.[1].site : undefined) ?? difference.site;
    return difference.kind === "value" ? `; it comes from ${showSite(after, writer)}` : "";
  }
  return `; they part at ${showSite(after, wrong[1].site)}, which was ${showSite(before, counterpart(wrong[0])!.site)}`;
}

function showResults(after: Program, difference: Difference): string {
  if (difference.kind === "undefined") {
    return `only the second has undefined behaviour, ${difference.reason}, at ${showSite(after, difference.site!)}`;
  }
  if (difference.kind === "event") {
    return `the next event is ${difference.before ?? "the end"} before and ${difference.after ?? "the end"} after`;
  }
  const { where, type } = difference;
  return `${where} is ${showValue(difference.before, type, "undefined")} before and ${showValue(difference.after, type, "poison")} after`;
}

export function explain(before: Program, after: Program, input: Input, difference: Difference): string {
  return `${showInput(input, before)}, ${showResults(after, difference)}${describeDivergence(before, after, input, difference)}`;
}
