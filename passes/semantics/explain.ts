// Describes a difference: the input, both results, and the instruction at which the versions diverge.
import { showInstruction } from "../mir/print/instruction.ts";
import { showRegister } from "../mir/print/registers.ts";
import { isVirtual, type Register, virtualIndex } from "../mir/registers.ts";
import type { Type } from "../target/types.ts";
import type { Drawn, Input, Source } from "./inputs/input.ts";
import { ones } from "./machine/bits.ts";
import { type Cell, pack, termsOf } from "./machine/cell.ts";
import type { EventKind } from "./machine/events.ts";
import type { Layout } from "./machine/layout.ts";
import { defined, mapPacked, type Packed, packedOf, wrongIn } from "./machine/packed.ts";
import type { Definition, Program, Site } from "./machine/program.ts";
import type { Difference } from "./observe.ts";
import type { Witness } from "./search.ts";
import { evaluate, partsOf } from "./terms/term.ts";

/** Beyond this many, the zeros among an input's values go unlisted. */
const SHOWN_DRAWS = 6;

const hex = (bits: bigint): string => (bits < 10n ? `${bits}` : `0x${bits.toString(16)}`);

export function showValue(value: Packed, { count, element }: Type): string {
  const all = ones(element.bits);
  const lanes = Array.from({ length: count }, (_, lane) => {
    const { bits, undef, poison } = mapPacked(value, (mask) => (mask >> BigInt(lane * element.bits)) & all);
    const [mask, name] = poison === 0n ? [undef, "undefined"] : [poison, "poison"];
    return mask === all ? name : mask === 0n ? hex(bits) : `${hex(bits & ~mask)} (bits ${hex(mask)} ${name})`;
  });
  return count > 1 ? `<${lanes.join(", ")}>` : lanes[0];
}

function showSource(from: Source, layout: Layout): string {
  if (from.kind !== "memory") return from.kind === "named" ? from.name : from.place.name;
  return `[${layout.describe(from.address)}]${from.epoch > 0 ? ` after ${from.epoch} call(s) or acquire(s)` : ""}`;
}

/** `rest` is what the input fills with junk. */
export function showInput({ draws: all, undefFill }: Drawn, layout: Layout, rest: string = "undefined bits"): string {
  // Where a temporary or a constant lies is seldom the cause.
  const draws = all.filter(
    ({ shape, value }) => shape.role !== "object" || layout.objectAt(value)?.visibility !== "hidden",
  );
  const shown = draws.length > SHOWN_DRAWS ? draws.filter(({ value }) => value !== 0n) : draws;
  const parts = shown.map(
    ({ from, shape, value }) => `${showSource(from, layout)} = ${showValue(defined(value), shape.type)}`,
  );
  if (shown !== draws) parts.push(shown.length > 0 ? "all else 0" : "every input 0");
  if (undefFill !== "zeros") parts.push(`${undefFill === "ones" ? "ones" : "junk"} in ${rest}`);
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
  if (!difference.site || difference.kind === "access") return "";
  const values = dependenciesOf(after, difference.site, input);
  const held = ({ cells }: Definition): Cell => pack(cells);
  // The run has computed only the terms that it needed.
  const all = [before, after].flatMap(({ definitions }) =>
    [...definitions.values()].flatMap((each) => termsOf(held(each))),
  );
  for (const term of partsOf(all)) evaluate(term);
  const isPoison = difference.kind === "value" && (difference.after.poison & ~difference.before.poison) !== 0n;
  const counterpart = counterparts(before, after);
  const isWrong = ([register, definition]: [Register, Definition]): boolean => {
    const own = counterpart(register);
    return own?.site.code.reachedBy === input && wrongIn(packedOf(held(own)), packedOf(held(definition))) !== 0n;
  };
  const poisoned = isPoison ? values.find(([, each]) => held(each).poison.value !== 0n) : undefined;
  if (poisoned) return `; the poison comes from ${showSite(after, poisoned[1].site)}`;
  const wrong = values.find(isWrong);
  if (!wrong) {
    const writer = (difference.site.opcode === "COPY" ? values.at(-1)?.[1].site : undefined) ?? difference.site;
    return difference.kind === "value" ? `; it comes from ${showSite(after, writer)}` : "";
  }
  return `; they part at ${showSite(after, wrong[1].site)}, which was ${showSite(before, counterpart(wrong[0])!.site)}`;
}

function showEvent(event: EventKind | undefined): string {
  const list = event?.operands.map(({ label, type }) => `${label} (${type.bits} bits)`).join(", ");
  return !event ? "the end" : list && !event.guarantees ? `${event.name} with ${list}` : event.name;
}

function showResults(after: Program, difference: Difference): string {
  if (difference.kind === "undefined") {
    return `only the second has undefined behaviour, ${difference.reason}, at ${showSite(after, difference.site!)}`;
  }
  if (difference.kind === "event")
    return `the next event is ${showEvent(difference.before)} before and ${showEvent(difference.after)} after`;
  if (difference.kind === "access") {
    const { isStore, access, site } = difference.touch;
    const space = access.addressSpace === 0 ? "" : ` in address space ${access.addressSpace}`;
    const harm = isStore ? "fault or race" : "fault";
    return `only the second ${isStore ? "stores to" : "loads"} [${difference.where}]${space} at that point, which may ${harm}, at ${showSite(after, site)}`;
  }
  const { where, type } = difference;
  return `${where} is ${showValue(difference.before, type)} before and ${showValue(difference.after, type)} after`;
}

export function explain(before: Program, after: Program, { input, difference, layout }: Witness): string {
  return `${showInput(input, layout)}, ${showResults(after, difference)}${describeDivergence(before, after, input, difference)}`;
}
