// Decides where the selected function pauses, and which registers are compared there.
import type { MachineFunction } from "../../mir/function.ts";
import { isImplicit } from "../../mir/operands.ts";
import { showOperand } from "../../mir/print/operands.ts";
import { showRegister } from "../../mir/print/registers.ts";
import { isPhysical, isVirtual, type Register } from "../../mir/registers.ts";
import type { TargetSemantics } from "../hooks.ts";
import { placeOf } from "../machine/places.ts";
import type { Program } from "../machine/program.ts";
import { passedRegisters } from "../opcodes/calls.ts";
import { NotRunError } from "./hooks.ts";
import { freeRegisters, type Point, pointsOf } from "./points.ts";
import type { RegisterMap } from "./register-map.ts";

/** A pause in the selected function. */
export interface Probe {
  readonly point: Point;

  readonly name: string;
  /** That of the generic version's point. If it differs, so do the two versions wherever they reach it. */
  readonly expected: string;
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

function probeAt(generic: Point, point: Point, map: RegisterMap): Omit<Probe, "name" | "expected"> {
  const { instruction, block } = point;
  const { fn } = block;
  if (!generic.instruction) return { point, registers: new Map(), copies: [] };
  if (point.kind === "write") return { point, registers: named(fn, [instruction!.register(0)]), copies: [] };
  const isShown = (register: Register): boolean => map.has(placeOf(fn, register, 1));
  const explicit = generic.instruction.operands.flatMap((each) =>
    each.kind === "register" && !each.isDef && !isImplicit(each) ? each.register : [],
  );
  const physical = [
    ...passedRegisters(generic.instruction, false),
    ...(point.kind === "return" ? [] : explicit.filter(isPhysical)),
  ];
  const registers = named(fn, physical.filter(isShown));
  const copies = [...(instruction?.operands.entries() ?? [])].flatMap(([index, operand]) => {
    if (operand.kind !== "register" || operand.isDef || !isVirtual(operand.register)) return [];
    const to = homeFor(fn, operand.register, [...registers.values()], map);
    registers.set(`operand ${index}`, to);
    return { to, index };
  });
  return { point, registers, copies };
}

/** A call or a return is not run, so it must be the same in all but its values and its callee. */
function formOf({ instruction, kind }: Point): string {
  if (!instruction || kind === "write") return "";
  const { fn, opcode, operands } = instruction;
  const shown = operands.filter(
    (each) =>
      each.kind !== "global" &&
      each.kind !== "externalSymbol" &&
      !isImplicit(each) &&
      !(each.kind === "register" && isVirtual(each.register)),
  );
  return [
    opcode,
    ...shown.map((each) => (each.kind === "register" ? showRegister(fn, each.register) : showOperand(fn, each, "mir"))),
  ].join(" ");
}

const otherForm = (generic: string, selected: string): NotRunError =>
  new NotRunError(
    `it has \`${selected || "no return"}\` in place of \`${generic || "no return"}\`, and those are not run`,
  );

/** With other blocks or writes, only the last value of each register can be compared. */
function planEnds(generic: readonly Point[], selected: readonly Point[], fn: MachineFunction): Plan {
  const hasValues = ({ kind, instruction }: Point): boolean =>
    kind === "call" ||
    kind === "use" ||
    (kind === "return" && instruction!.operands.some((each) => each.kind === "register" && isVirtual(each.register)));
  if ([...generic, ...selected].some(hasValues))
    throw new NotRunError("its calls or results do not pair up with those of the generic version");
  const forms = generic.filter(leaves).map(formOf);
  const other = selected
    .filter(leaves)
    .map(formOf)
    .find((form) => !forms.includes(form));
  if (other !== undefined) throw otherForm(forms[0], other);
  const results = generic.flatMap(({ kind, instruction }) =>
    kind === "write" ? instruction!.register(0) : kind === "return" ? passedRegisters(instruction!, false) : [],
  );
  const registers = named(fn, results);
  const endAt = (point: Point): Probe => ({ point, name: "the end", expected: "the end", registers, copies: [] });
  const probes = selected.filter(leaves).map(endAt);
  return { probes, byGeneric: new Map(), onlyEnd: probes.at(0) ?? endAt(generic[0]) };
}

export function planProbes(before: Program, after: MachineFunction, target: TargetSemantics, map: RegisterMap): Plan {
  const [generic, selected] = [before.fn, after].map((fn) => pointsOf(fn, before.opaque, target));
  const roleOf = ({ kind, name }: Point): string => (kind === "call" ? kind : kind === "end" ? "a return" : name);
  if (generic.length !== selected.length || generic.some((point, at) => roleOf(point) !== roleOf(selected[at])))
    return planEnds(generic, selected, after);
  for (const [at, point] of generic.entries()) {
    const forms = [point, selected[at]].map(formOf);
    if (forms.every(Boolean) && forms[0] !== forms[1] && !point.instruction!.isGeneric)
      throw otherForm(forms[0], forms[1]);
  }
  const hasBlocks = generic.some(({ kind }) => kind === "block");
  const nameOf = ({ kind, name, block }: Point): string =>
    kind === "block" || !hasBlocks ? name : `${name} in bb.${block.fn.blocks.indexOf(block)}`;
  const probes = selected.map((point, at) => ({
    ...probeAt(generic[at], point, map),
    name: nameOf(point),
    expected: nameOf({ ...generic[at], block: point.block }),
  }));
  const keyOf = ({ kind, block, instruction }: Point): unknown =>
    instruction?.operands ?? (kind === "end" ? ~block.number : block.number);
  return { probes, byGeneric: new Map(generic.map((point, at) => [keyOf(point), probes[at]])) };
}
