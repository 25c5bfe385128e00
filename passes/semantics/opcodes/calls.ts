// Calls, returns, and target instructions that only read. A known routine is run; anything else is an event to compare.
import type { Block } from "../../mir/block.ts";
import type { Instruction } from "../../mir/instruction.ts";
import { isImplicit, type Operand, type RegisterOperand } from "../../mir/operands.ts";
import { showOperand } from "../../mir/print/operands.ts";
import { showRegister } from "../../mir/print/registers.ts";
import { isPhysical, isVirtual, NO_REGISTER, type Register } from "../../mir/registers.ts";
import { scalar } from "../../target/types.ts";
import { NoMeaningError, type TargetSemantics } from "../hooks.ts";
import { type Cell, pack, widthOf } from "../machine/cell.ts";
import type { EventKind } from "../machine/events.ts";
import { registerWidth } from "../machine/places.ts";
import type { Translator } from "../translate.ts";
import { type GenericRoutine, routineNamed } from "./routines.ts";

interface RoutineCall {
  readonly name: string;
  readonly routine: GenericRoutine;
  /** The copies to its argument registers, in order. */
  readonly args: readonly Instruction[];
}

/**
 * The calls of known routines in a block. Each, with the copies around it, is run as one generic instruction that
 * leaves physical registers alone: tests often keep values in those across calls.
 */
export interface RoutineCalls {
  readonly calls: Map<Instruction, RoutineCall>;
  readonly argumentCopies: Set<Instruction>;
  /** By the copy that takes each. Filled as the calls are translated. */
  readonly results: Map<Instruction, readonly Cell[]>;
}

function calleeOf({ fn, operands }: Instruction): string | undefined {
  const direct = operands.find((operand) => operand.kind === "externalSymbol");
  const [first] = operands;
  const holder = first?.kind === "register" && isVirtual(first.register) ? fn.registers.def(first.register) : undefined;
  const symbol = direct ?? (holder?.opcode === "G_GLOBAL_VALUE" ? holder.operands[1] : undefined);
  return symbol?.kind === "externalSymbol" ? symbol.name : undefined;
}

/** The physical registers that a call names beyond those of its opcode. */
export function passedRegisters({ fn, operands, descriptor }: Instruction, isDef: boolean): Register[] {
  const own = isDef ? descriptor.implicitDefs : descriptor.implicitUses;
  return operands
    .filter((operand): operand is RegisterOperand => operand.kind === "register" && isImplicit(operand))
    .filter((operand) => operand.isDef === isDef && isPhysical(operand.register))
    .map(({ register }) => register)
    .filter((register) => !own.includes(fn.describe(register).name));
}

/** With no block there are none, and every call is an event. */
export function findRoutineCalls(block: Block | undefined, target: TargetSemantics): RoutineCalls {
  const found: RoutineCalls = { calls: new Map(), argumentCopies: new Set(), results: new Map() };
  const lastCopies = new Map<Register, Instruction>();
  for (let instruction = block?.first; instruction; instruction = instruction.next) {
    if (instruction.opcode === "COPY" && isPhysical(instruction.register(0)))
      lastCopies.set(instruction.register(0), instruction);
    if (!instruction.descriptor.flags.isCall) continue;
    const name = calleeOf(instruction) ?? "";
    const routine = target.routine?.(name) ?? routineNamed(name, instruction.fn.dataLayout.pointerType(0).bits);
    const copies = passedRegisters(instruction, false).map((register) => lastCopies.get(register));
    lastCopies.clear();
    if (!routine || copies.length < routine.parameters.length || !copies.every((copy) => copy !== undefined)) continue;
    for (const copy of copies) found.argumentCopies.add(copy);
    found.calls.set(instruction, { name, routine, args: copies });
  }
  return found;
}

/** What the callee may do to memory, by its declaration. */
function memoryEffects(callee: Operand | undefined): Partial<EventKind> {
  const attributes = callee?.kind === "global" ? callee.global.attributes : undefined;
  const stated = attributes?.has("readnone")
    ? "none"
    : attributes?.has("readonly")
      ? "read"
      : attributes?.get("memory");
  const acquires = stated === undefined || stated.includes("write");
  const mayExit = !(attributes?.has("willreturn") && attributes.has("nounwind"));
  const mayChange = acquires || mayExit ? undefined : "a call with no effect has changed, as it may";
  return { releases: stated !== "none", acquires, onlyReads: !acquires, mayExit, mayChange };
}

function callUnknown(op: Translator): void {
  const { instruction, fn } = op;
  const symbol = calleeOf(instruction);
  if (symbol !== undefined) op.opaque.add(`&${symbol}`);
  const callee = instruction.operands.find(({ kind }) => kind === "global" || kind === "externalSymbol");
  const isTail = instruction.descriptor.flags.isReturn;
  // Whether a call may become one rests on the calling convention. Its immediates say how the stack moves.
  if (isTail) op.opaque.add("making or unmaking a tail call");
  const moves = isTail
    ? instruction.operands.flatMap((each) => (each.kind === "immediate" ? ` (${each.value})` : [])).join("")
    : "";
  const name = `a ${isTail ? "tail " : ""}call${moves}${callee ? ` of ${showOperand(fn, { ...callee, targetFlags: undefined }, "mir")}` : ""}`;
  const masks = instruction.operands.filter(({ kind }) => kind === "registerMask" || kind === "customRegisterMask");
  const preserved = masks.map((mask) => showOperand(fn, mask, "mir"));
  addEvent(op, { name, key: [name, ...preserved].join(), ...memoryEffects(callee) });
  for (const register of passedRegisters(instruction, true)) {
    const type = scalar(registerWidth(fn, register));
    op.writePhysical(register, type, [op.receive(showRegister(fn, register), type)], false);
  }
}

export function translateCall(op: Translator): void {
  const known = op.routineCalls.calls.get(op.instruction);
  if (known) runRoutine(op, known);
  else callUnknown(op);
  if (!op.instruction.descriptor.flags.isReturn) return;
  op.step({
    kind: "event",
    event: { name: "a return", key: undefined, operands: [], isEffect: false, isReturn: true },
    values: [],
  });
  op.end();
}

function runRoutine(op: Translator, { name, routine, args }: RoutineCall): void {
  const { instruction, fn } = op;
  // The registers of one value hold its parts in the order of memory, whatever order the call lists them in.
  const lowestFirst = (a: Register, b: Register): number => (fn.dataLayout.isBigEndian ? b - a : a - b);
  const waiting = args.map((copy) => ({ register: copy.register(0), cells: op.valueOf(copy.register(1)) }));
  const values = routine.parameters.map((width) => {
    const parts = [];
    for (let filled = 0; filled < width; filled += widthOf(parts[parts.length - 1].cells)) {
      if (waiting.length === 0) throw new NoMeaningError(`&${name} has no meaning with these arguments`);
      parts.push(waiting.shift()!);
    }
    const cells = parts.sort((a, b) => lowestFirst(a.register, b.register)).flatMap((part) => part.cells);
    return op.slice(cells, 0, scalar(width))[0];
  });
  const result = routine.call(op, values);
  if (!result) return;
  const registers = instruction.descriptor.flags.isReturn
    ? (op.target.resultRegisters?.(result.width, routine.returnsFloat ?? false) ?? []).map((each) => fn.physical(each))
    : passedRegisters(instruction, true);
  if (registers.length === 0) return;
  const type = scalar(registerWidth(fn, registers[0]));
  const total = type.bits * registers.length;
  const parts = op.regroup([op.apply(total > result.width ? "G_ANYEXT" : "G_TRUNC", total, result)], type.bits);
  for (const [index, register] of registers.sort(lowestFirst).entries()) {
    const taker = resultCopyOf(instruction, register);
    if (taker) op.routineCalls.results.set(taker, [parts[index]]);
    else op.writePhysical(register, type, [parts[index]], false);
  }
}

function resultCopyOf(call: Instruction, register: Register): Instruction | undefined {
  for (let at = call.next; at && !at.descriptor.flags.isCall; at = at.next) {
    if (at.opcode !== "COPY") continue;
    if (at.register(1) === register) return isVirtual(at.register(0)) ? at : undefined;
    if (at.register(0) === register) return undefined;
  }
  return undefined;
}

/** Records that the instruction ran, and the values of the registers that `isRead` takes. */
export function addEvent(
  op: Translator,
  details: Partial<EventKind> = {},
  isRead: (register: Register) => boolean = () => true,
): void {
  const { instruction, fn, site } = op;
  const implied = instruction.descriptor.implicitUses.map((each) => fn.physical(each));
  const reads = [...instruction.operands.entries()].flatMap(([index, operand]) => {
    if (operand.kind !== "register" || operand.isDef || operand.register === NO_REGISTER) return [];
    if (!isRead(operand.register) || (isImplicit(operand) && implied.includes(operand.register))) return [];
    const label = isVirtual(operand.register) ? `operand ${index}` : showRegister(fn, operand.register);
    return [{ label, type: op.type(index), cells: op.source(index) }];
  });
  const immediates = instruction.operands.flatMap((operand) => (operand.kind === "immediate" ? [operand.value] : []));
  const isEffect = instruction.isGeneric || instruction.descriptor.flags.isCall === true;
  const name = `${site.opcode} ${immediates.join(", ")}`.trim();
  const event = { name, key: name, isEffect, operands: reads, ...details };
  op.step({ kind: "event", event, values: reads.map(({ cells }) => pack(cells)) });
}

/** The values in physical registers are compared anyway, if they have been written. */
function translateReturn(op: Translator): void {
  const { instruction, fn } = op;
  const immediates = instruction.operands.flatMap((operand) => (operand.kind === "immediate" ? [operand.value] : []));
  const returned = passedRegisters(instruction, false).map((register) => showRegister(fn, register));
  const name = `${instruction.opcode} ${[...immediates, ...returned.sort()].join(", ")}`.trim();
  addEvent(op, { name, key: name, isReturn: true }, isVirtual);
  op.end();
}

/** Some targets return by a jump through a register. */
export function isLeaving({ descriptor: { flags }, block }: Instruction): boolean {
  return flags.isIndirectBranch ? block!.successors.length === 0 : flags.isReturn === true && !flags.isBranch;
}

/** A target's instruction that computes nothing, such as a return or a no-op that keeps a value alive. */
export function translateOpaque(op: Translator): void {
  const { opcode, operands, descriptor, isGeneric } = op.instruction;
  const { isBranch, mayLoad, mayStore } = descriptor.flags;
  const onlyReads = operands.every(
    (operand) => operand.kind === "immediate" || (operand.kind === "register" && !operand.isDef),
  );
  if (isLeaving(op.instruction)) translateReturn(op);
  else if (onlyReads && !isGeneric && !isBranch && !mayLoad && !mayStore) {
    op.opaque.add(opcode);
    addEvent(op);
  } else throw new NoMeaningError(`${opcode} has no meaning yet`);
}
