// Translates a function into closures. Lanes that are only copied share a cell, so they cost nothing to run.
import { addTo } from "../../support/maps.ts";
import { booleanContentOf, USUAL_BOOLEANS } from "../mir/analysis/booleans.ts";
import type { Block } from "../mir/block.ts";
import { postOrder } from "../mir/control-flow.ts";
import { Flag, RegisterFlag } from "../mir/flags.ts";
import type { MachineFunction } from "../mir/function.ts";
import type { Instruction } from "../mir/instruction.ts";
import type { RegisterOperand } from "../mir/operands.ts";
import { showRegister } from "../mir/print/registers.ts";
import { isVirtual, NO_REGISTER, type Register } from "../mir/registers.ts";
import { inMode } from "../target/data.ts";
import type { Opcode } from "../target/opcode-names.ts";
import { scalar, type Type } from "../target/types.ts";
import { type LaneRule, type MeaningBuilder, NoMeaningError, type TargetSemantics } from "./hooks.ts";
import { plainShape, shapeOf } from "./inputs/shapes.ts";
import { MAX_LANES, MAX_VALUE_BITS } from "./limits.ts";
import { Cell, defined, pack, unpack, widthOf } from "./machine/cell.ts";
import { laneStep } from "./machine/lane-step.ts";
import { Layout, type Symbols } from "./machine/layout.ts";
import { Machine, type Side } from "./machine/machine.ts";
import { placeOf, registerWidth } from "./machine/places.ts";
import { type CodeBlock, type Definition, emptyBlock, type Program, type Site } from "./machine/program.ts";
import { findRoutineCalls, type RoutineCalls } from "./opcodes/calls.ts";
import { LANE_RULES, translateInstruction } from "./opcodes/index.ts";
import type { Lane } from "./opcodes/lane.ts";
import { exchange } from "./opcodes/memory.ts";

/** Flags that make some values poison. */
const POISON_FLAGS =
  Flag.NoUnsignedWrap |
  Flag.NoSignedWrap |
  Flag.NoUnsignedSignedWrap |
  Flag.Exact |
  Flag.Disjoint |
  Flag.NonNegative |
  Flag.SameSign |
  Flag.NoNaNs |
  Flag.NoInfs;

/** Throws `NoMeaningError`. */
export function translate(fn: MachineFunction, side: Side, target: TargetSemantics, symbols: Symbols): Program {
  return new Translator(fn, side, target, symbols).program();
}

export class Translator implements MeaningBuilder {
  readonly fn: MachineFunction;
  readonly target: TargetSemantics;
  readonly machine: Machine;
  readonly comparisons: [Cell, Cell][] = [];
  readonly opaque = new Set<string>();
  readonly inexact = new Set<string>();
  instruction!: Instruction;
  site!: Site;
  /** Of the current block. */
  routineCalls!: RoutineCalls;
  readonly #blocks = new Map<Block, CodeBlock>();
  readonly #definitions = new Map<Register, Definition>();
  readonly #phis: Instruction[] = [];
  #lanes = 0;

  constructor(fn: MachineFunction, side: Side, target: TargetSemantics, symbols: Symbols) {
    this.fn = fn;
    this.target = target;
    this.machine = new Machine(side, new Layout(fn, symbols));
  }

  program(): Program {
    const { fn, machine, comparisons, opaque, inexact } = this;
    if (fn.blocks.length === 0) throw new NoMeaningError("it has no body");
    const blocks = this.#blocks;
    for (const block of postOrder(fn.blocks[0]).reverse()) blocks.set(block, emptyBlock());
    for (const [index, block] of fn.blocks.entries()) {
      const [code, next] = [blocks.get(block), fn.blocks.at(index + 1)];
      if (code && next && block.leadsTo(next)) code.fallsTo = blocks.get(next);
    }
    let [order, size] = [0, 0];
    for (const [block, code] of blocks) {
      this.routineCalls = findRoutineCalls(block, this.target);
      for (let instruction = block.first; instruction; instruction = instruction.next) {
        const { opcode, operands, flags, memory } = instruction;
        this.instruction = instruction;
        this.site = { opcode, operands, flags, memory, code, order: order++ };
        if (instruction.isPhi) this.#declarePhi();
        else translateInstruction(this);
      }
      size += code.cost;
    }
    for (const phi of this.#phis) this.#connectPhi(phi);
    const entry = blocks.get(fn.blocks[0])!;
    return { fn, machine, entry, blocks, definitions: this.#definitions, size, comparisons, opaque, inexact };
  }

  step(run: () => void): void {
    const { code } = this.site;
    code.cost++;
    code.steps.push(run);
    code.sites.push(this.site);
  }

  /** `target` gives nothing where the branch is not taken. */
  branch(target: () => Block | undefined): void {
    this.site.code.branches.push({ site: this.site, target });
  }

  isReachable(block: Block): boolean {
    return this.#blocks.has(block);
  }

  immediate(index: number): number {
    return Number(this.instruction.operand(index, "immediate").value);
  }

  addressOf(index: number): bigint {
    return this.machine.layout.addressOf(this.instruction.operands[index]);
  }

  type(index: number): Type {
    const { fn } = this;
    const { register, subRegister } = registerOperand(this.instruction, index);
    const mode = fn.subtarget.hardwareMode;
    if (subRegister !== 0) return scalar(inMode(fn.description.subRegisterIndexById(subRegister)!.size, mode));
    if (!isVirtual(register)) return scalar(registerWidth(fn, register));
    const registerClass = fn.registers.classOf(register);
    const type =
      fn.registers.typeOf(register) ?? (registerClass && scalar(fn.description.classSize(registerClass, mode)));
    if (!type || type.bits === 0) throw new NoMeaningError(`${showRegister(fn, register)} has no size`);
    if (type.scalable) throw new NoMeaningError("scalable vectors have no meaning yet");
    if (type.bits > MAX_VALUE_BITS) throw new NoMeaningError(`it has a value of more than ${MAX_VALUE_BITS} bits`);
    return type;
  }

  /** What a lane of that type holds for "true". */
  truth(type: Type): bigint {
    return booleanContentOf(this.target.booleans ?? USUAL_BOOLEANS, type) === "allOnes" ? -1n : 1n;
  }

  source(index: number): readonly Cell[] {
    const { register, subRegister, flags } = registerOperand(this.instruction, index);
    if (flags & RegisterFlag.Undef) return this.undefined(this.type(index));
    if (!isVirtual(register)) return this.readPhysical(register, this.type(index));
    if (subRegister === 0) return this.valueOf(register);
    const { description, subtarget } = this.fn;
    const offset = inMode(description.subRegisterIndexById(subRegister)!.offset, subtarget.hardwareMode);
    if (offset < 0) throw new NoMeaningError("a sub-register of unknown place has no meaning yet");
    return this.slice(this.valueOf(register), offset, this.type(index));
  }

  valueOf(register: Register): readonly Cell[] {
    const definition = this.#definitions.get(register);
    if (!definition) throw new NoMeaningError(`${showRegister(this.fn, register)} is read before it is defined`);
    return definition.cells;
  }

  define(index: number, cells: readonly Cell[]): void {
    const { register, subRegister } = registerOperand(this.instruction, index);
    const type = this.type(index);
    if (!isVirtual(register)) return this.writePhysical(register, type, cells);
    if (subRegister !== 0 || this.#definitions.has(register)) throw new NoMeaningError("it is not in SSA form");
    if (widthOf(cells) !== type.bits) throw new NoMeaningError(`${this.site.opcode} has no meaning for these types`);
    this.#count(cells.length);
    this.site.code.cost += Math.floor(type.bits / 256) ** 2;
    this.#definitions.set(register, { site: this.site, type, cells: this.regroup(cells, type.element.bits) });
  }

  /** `reader` is the virtual register that it is copied to. */
  readPhysical(register: Register, type: Type, reader?: Register): readonly Cell[] {
    const { fn, machine } = this;
    if (this.target.zeroRegisters?.includes(fn.describe(register).name)) {
      return this.regroup([this.constant(type.bits, 0)], type.element.bits);
    }
    const place = placeOf(fn, register, type.bits);
    const isStackPointer = fn.describe(register).name === this.target.stackPointer;
    const usual = reader === undefined ? plainShape(type) : shapeOf(fn, reader, type);
    const shape = isStackPointer ? { ...usual, role: "address" as const } : usual;
    const cells = this.cells(type);
    this.step(() => unpack(machine.readRegister(place, shape), cells));
    return cells;
  }

  /** A write with `isResult` is compared. Any other matters only if the register is read later. */
  writePhysical(register: Register, type: Type, cells: readonly Cell[], isResult: boolean = true): void {
    const { fn, machine, site } = this;
    if (this.target.zeroRegisters?.includes(fn.describe(register).name)) return;
    const place = placeOf(fn, register, type.bits);
    this.step(() => {
      const value = pack(cells);
      machine.writeRegister(place, value);
      if (isResult) machine.writes.push({ site, place, type, value });
    });
  }

  cell(width: number): Cell {
    this.#count(Math.ceil(width / 64));
    return new Cell(width);
  }

  cells({ count, element }: Type): Cell[] {
    return Array.from({ length: count }, () => this.cell(element.bits));
  }

  constant(width: number, value: bigint | number): Cell {
    const cell = this.cell(width);
    cell.set(BigInt(value) & cell.mask);
    return cell;
  }

  undefined({ count, element }: Type): Cell[] {
    return Array.from({ length: count }, () => this.apply("G_IMPLICIT_DEF", element.bits));
  }

  /** The parameters of a lane rule, with defaults for what `details` leaves out. */
  lane(width: number, sourceWidths: readonly number[], details?: Partial<Lane>): Lane {
    return { width, sourceWidths, flags: 0, truth: 1n, immediate: 0, isBefore: this.machine.isBefore, ...details };
  }

  apply(opcode: Opcode, width: number, ...sources: readonly Cell[]): Cell {
    return this.applyWith(opcode, width, sources);
  }

  applyWith(opcode: Opcode, width: number, sources: readonly Cell[], details?: Partial<Lane>): Cell {
    const make = LANE_RULES.get(opcode)?.[0];
    if (!make) throw new NoMeaningError(`${opcode} has no meaning yet`);
    const widths = sources.map((source) => source.width);
    return this.computeWith(make(this.lane(width, widths, details)), width, sources, details?.flags ?? 0);
  }

  compute(width: number, rule: LaneRule, ...sources: readonly Cell[]): Cell {
    return this.computeWith(rule, width, sources, 0);
  }

  computeWith(rule: LaneRule, width: number, sources: readonly Cell[], flags: number): Cell {
    const result = this.cell(width);
    if (rule.isInexact) this.inexact.add(this.site.opcode);
    this.step(laneStep(this.machine, rule, (flags & POISON_FLAGS) !== 0, result, sources));
    return result;
  }

  regroup(cells: readonly Cell[], width: number): readonly Cell[] {
    if (cells.every((cell) => cell.width === width)) return cells;
    const lanes = Array.from({ length: Math.ceil(widthOf(cells) / width) }, () => this.cell(width));
    this.step(() => unpack(pack(cells), lanes));
    return lanes;
  }

  /** The value of that type which starts at a bit of the lanes. */
  slice(cells: readonly Cell[], start: number, type: Type): readonly Cell[] {
    const [{ width }] = cells;
    if (width === type.element.bits && start % width === 0)
      return cells.slice(start / width, start / width + type.count);
    const lanes = this.cells(type);
    const parts = start > 0 ? [this.cell(start), ...lanes] : lanes;
    this.step(() => unpack(pack(cells), parts));
    return lanes;
  }

  exchange(address: Cell, width: number, change: (old: Cell) => Cell): Cell {
    return exchange(this, address, width, change);
  }

  /** Fills cells with what a call returns. */
  receive(cells: readonly Cell[], register: Register, type: Type): void {
    const { machine } = this;
    const name = showRegister(this.fn, register);
    const shape = plainShape(type);
    this.step(() => unpack(defined(machine.input.result(`${name} from call ${machine.events.length}`, shape)), cells));
  }

  #count(lanes: number): void {
    this.#lanes += lanes;
    if (this.#lanes > MAX_LANES) throw new NoMeaningError(`it has more than ${MAX_LANES} lanes`);
  }

  #declarePhi(): void {
    this.#phis.push(this.instruction);
    this.define(0, this.cells(this.type(0)));
  }

  /** Runs last, since a phi may read a value that is defined after it. */
  #connectPhi(phi: Instruction): void {
    const cells = this.valueOf(phi.register(0));
    const { entries } = this.#blocks.get(phi.block!)!;
    for (let index = 1; index < phi.operands.length; index += 2) {
      const predecessor = this.#blocks.get(phi.operand(index + 1, "block").block);
      if (!predecessor) continue;
      const sources = this.valueOf(phi.register(index));
      if (sources.length !== cells.length) throw new NoMeaningError("a phi of unlike types has no meaning yet");
      for (const [lane, to] of cells.entries())
        addTo(entries, predecessor, { from: sources[lane], through: this.cell(to.width), to });
    }
  }
}

function registerOperand({ opcode, operands }: Instruction, index: number): RegisterOperand {
  const operand = operands.at(index);
  if (operand?.kind === "register" && operand.register !== NO_REGISTER) return operand;
  throw new NoMeaningError(`${opcode} has no meaning unless its operand ${index} is a register`);
}
