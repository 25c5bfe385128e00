// Decides where the selected function pauses, and which registers are compared there.
import type { MachineFunction } from "../../mir/function.ts";
import { showRegister } from "../../mir/print/registers.ts";
import { isPhysical, isVirtual, type Register } from "../../mir/registers.ts";
import type { TargetSemantics } from "../hooks.ts";
import { placeOf, registerWidth } from "../machine/places.ts";
import type { Program } from "../machine/program.ts";
import { passedRegisters } from "../opcodes/calls.ts";
import { NotRunError } from "./hooks.ts";
import { freeRegisters, type Point, pointsOf } from "./points.ts";
import type { RegisterMap } from "./register-map.ts";

/** A pause in the selected function. */
export interface Probe {
  readonly point: Point;
  /** Two probes with one name stand for the same point. */
  readonly name: string;
  /** What is compared, by the label that the generic version's event gives it, or by its own name. */
  readonly registers: ReadonlyMap<string, Register>;
  /** Virtual operands are copied to some of those. */
  readonly copies: readonly { readonly to: Register; readonly index: number }[];
}

export interface Plan {
  readonly probes: readonly Probe[];
  /** By the operands of the generic instruction, or by its block's number. An end has the complement of that number. */
  readonly byGeneric: ReadonlyMap<unknown, Probe>;
  /** If the points do not pair up: the only probe that counts. */
  readonly onlyEnd?: Probe;
}

export const leaves = ({ kind, instruction }: Point): boolean =>
  kind === "end" || kind === "return" || instruction?.descriptor.flags.isReturn === true;

const named = (fn: MachineFunction, registers: readonly Register[]): Map<string, Register> =>
  new Map(registers.map((register) => [showRegister(fn, register), register]));

/** A register of the operand's class that the loop can show. */
function homeFor(fn: MachineFunction, operand: Register, taken: readonly Register[], map: RegisterMap): Register {
  const registerClass = fn.registers.classOf(operand);
  if (!registerClass) throw new NotRunError(`selection gives ${showRegister(fn, operand)} no register class`);
  // The loop may save only the low part of it.
  const home = freeRegisters(fn, registerClass, taken).find((register) => map.has(placeOf(fn, register, 1)));
  if (!home) throw new NotRunError(`no ${registerClass.name} is in the target's register map`);
  return home;
}

function probeAt(generic: Point, point: Point, name: string, map: RegisterMap): Probe {
  const { instruction, block } = point;
  const { fn } = block;
  if (!instruction) return { point, name, registers: new Map(), copies: [] };
  if (point.kind === "write") return { point, name, registers: named(fn, [instruction.register(0)]), copies: [] };
  const isShown = (register: Register): boolean => map.has(placeOf(fn, register, registerWidth(fn, register)));
  const explicit = generic.instruction!.operands.flatMap((each) =>
    each.kind === "register" && !each.isDef ? each.register : [],
  );
  const physical = point.kind === "return" ? passedRegisters(generic.instruction!, false) : explicit.filter(isPhysical);
  const registers = named(fn, physical.filter(isShown));
  const copies = [...instruction.operands.entries()].flatMap(([index, operand]) => {
    if (operand.kind !== "register" || operand.isDef || !isVirtual(operand.register)) return [];
    const to = homeFor(fn, operand.register, [...registers.values()], map);
    registers.set(`operand ${index}`, to);
    return { to, index };
  });
  return { point, name, registers, copies };
}

/** With other blocks or writes, only the last value of each register can be compared. */
function planEnds(generic: readonly Point[], selected: readonly Point[], fn: MachineFunction): Plan {
  const hasValues = ({ kind, instruction }: Point): boolean =>
    kind === "call" ||
    kind === "use" ||
    (kind === "return" && instruction!.operands.some((each) => each.kind === "register" && isVirtual(each.register)));
  if ([...generic, ...selected].some(hasValues))
    throw new NotRunError("its calls or results do not pair up with those of the generic version");
  const results = generic.flatMap(({ kind, instruction }) =>
    kind === "write" ? instruction!.register(0) : kind === "return" ? passedRegisters(instruction!, false) : [],
  );
  const registers = named(fn, results);
  const probes = selected.filter(leaves).map((point): Probe => ({ point, name: "the end", registers, copies: [] }));
  const onlyEnd = probes.at(0) ?? { point: generic[0], name: "the end", registers, copies: [] };
  return { probes, byGeneric: new Map(), onlyEnd };
}

export function planProbes(before: Program, after: MachineFunction, target: TargetSemantics, map: RegisterMap): Plan {
  const [generic, selected] = [before.fn, after].map((fn) => pointsOf(fn, before.opaque, target));
  const pairUp = generic.length === selected.length && generic.every(({ name }, at) => name === selected[at].name);
  if (!pairUp) return planEnds(generic, selected, after);
  const hasBlocks = generic.some(({ kind }) => kind === "block");
  const nameOf = ({ kind, name, block }: Point): string =>
    kind === "block" || !hasBlocks ? name : `${name} in bb.${after.blocks.indexOf(block)}`;
  const probes = selected.map((point, at) => probeAt(generic[at], point, nameOf(point), map));
  const keyOf = ({ kind, block, instruction }: Point): unknown =>
    instruction?.operands ?? (kind === "end" ? ~block.number : block.number);
  return { probes, byGeneric: new Map(generic.map((point, at) => [keyOf(point), probes[at]])) };
}
