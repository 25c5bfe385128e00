// Translates a function into terms, and the steps that give their variables a value.
import { addTo } from "../../support/maps.ts";
import { booleanContentOf, USUAL_BOOLEANS } from "../mir/analysis/booleans.ts";
import type { Block } from "../mir/block.ts";
import { postOrder } from "../mir/control-flow.ts";
import { RegisterFlag } from "../mir/flags.ts";
import type { MachineFunction } from "../mir/function.ts";
import type { Instruction } from "../mir/instruction.ts";
import type { RegisterOperand } from "../mir/operands.ts";
import { showRegister } from "../mir/print/registers.ts";
import { isVirtual, NO_REGISTER, type Register } from "../mir/registers.ts";
import { Dominators } from "../mir/verify/dominators.ts";
import { inMode } from "../target/data.ts";
import type { Opcode } from "../target/opcode-names.ts";
import { scalar, type Type, vector } from "../target/types.ts";
import { type Formula, type MeaningBuilder, NoMeaningError, type TargetSemantics } from "./hooks.ts";
import { isCondition, plainShape, shapeOf } from "./inputs/shapes.ts";
import { MAX_VALUE_BITS } from "./limits.ts";
import { type Cell, cellOf, isPoison, mapCell, pack, poisonedIf, widthOf } from "./machine/cell.ts";
import type { Ordering } from "./machine/events.ts";
import { placeOf, registerWidth } from "./machine/places.ts";
import type { Action, CodeBlock, Definition, Program, Side, Site } from "./machine/program.ts";
import type { World } from "./machine/world.ts";
import { exchange } from "./opcodes/accesses.ts";
import { addressOf } from "./opcodes/addresses.ts";
import { findRoutineCalls, type RoutineCalls } from "./opcodes/calls.ts";
import { keptAcross } from "./opcodes/clobbers.ts";
import { Fills } from "./opcodes/fills.ts";
import { denormalMode, withFloatFlags } from "./opcodes/float-environment.ts";
import { LANE_RULES, translateInstruction } from "./opcodes/index.ts";
import { applyRule, type Lane } from "./opcodes/lane.ts";
import { choose } from "./opcodes/values.ts";
import type { TermTable } from "./terms/table.ts";
import type { Term } from "./terms/term.ts";

/** Throws `NoMeaningError`. */
export function translate(fn: MachineFunction, side: Side, target: TargetSemantics, world: World): Program {
  if (fn.blocks.length === 0) throw new NoMeaningError("it has no body");
  return new Translator(fn, side, target, world).program();
}

/** Tells the functions of a user's formulas apart, for a solver. */
const FORMULA_NAMES = new WeakMap<object, string>();
let formulas = 0;

export class Translator implements MeaningBuilder {
  readonly fn: MachineFunction;
  readonly target: TargetSemantics;
  readonly world: World;
  readonly terms: TermTable;
  readonly isBefore: boolean;
  readonly comparisons: [Term, Term][] = [];
  readonly opaque = new Set<string>();
  readonly licences = new Set<string>();
  /** Of the blocks that a jump table names. */
  readonly blockAddresses = new Map<Block, Term>();
  readonly fills: Fills = new Fills((width) => {
    const into = this.terms.variable(width);
    this.step({ kind: "fill", into });
    return into;
  });
  blindSpot: string | undefined;
  freezes: Program["freezes"];
  hasStored = false;
  hasInvariantLoad = false;
  instruction!: Instruction;
  site!: Site;
  /** Of the current block. */
  routineCalls!: RoutineCalls;

  readonly #blocks = new Map<Block, CodeBlock>();
  readonly #hasLoop: boolean = false;
  readonly #definitions = new Map<Register, Definition>();
  readonly #phis = new Map<Instruction, readonly Cell[]>();
  readonly #leniencies = new Set<string>();
  readonly #writtenUnits = new Set<string>();
  readonly #tables = new Set<string>();
  /** Whether the current block has come this far without leaving. */
  #isReached!: Term;

  constructor(fn: MachineFunction, side: Side, target: TargetSemantics, world: World) {
    this.fn = fn;
    this.target = target;
    this.world = world;
    this.terms = world.terms;
    this.isBefore = side === "before";

    const order = postOrder(fn.blocks[0]).reverse();
    if (this.isBefore && !world.hardware)
      world.hasPoisonInputs = order.some((block) => block.instructions().some(({ opcode }) => opcode === "G_FREEZE"));
    for (const block of order) {
      this.#blocks.set(block, { number: block.number, steps: [], branches: [], entries: new Map() });
      this.#hasLoop ||= block.successors.some((next) => this.#blocks.has(next));
    }
  }

  program(): Program {
    const { fn, world, comparisons, opaque } = this;
    const following = new Map(fn.blocks.map((block, index) => [block, fn.blocks.at(index + 1)]));
    const calls = new Set<Instruction>();
    let order = 0;
    for (const [block, code] of this.#blocks) {
      this.routineCalls = findRoutineCalls(world.hardware ? undefined : block, this.target);

      this.#isReached = this.terms.true;
      for (let instruction = block.first; instruction; instruction = instruction.next) {
        const { opcode, operands, flags, memory } = instruction;
        this.instruction = instruction;
        this.site = { opcode, operands, flags, memory, code, order: order++ };
        if (instruction.descriptor.flags.isCall) calls.add(instruction);
        if (instruction.isPhi) this.#declarePhi();
        else translateInstruction(this);
      }
      const next = following.get(block);
      if (next && block.leadsTo(next) && !this.#isReached.is(0))
        code.branches.push({ condition: this.terms.true, target: this.#blocks.get(next)! });
    }
    for (const [phi, cells] of this.#phis) this.#connectPhi(phi, cells);
    const isFixed = (register: Register): boolean =>
      [this.target.stackPointer, ...(this.target.zeroRegisters ?? [])].includes(fn.describe(register).name);
    const dominators = new Dominators(fn.blocks[0]);
    const blockOf = new Map(Array.from(this.#blocks, ([block, code]) => [code, block]));
    return {
      fn,

      world,
      blocks: [...this.#blocks.values()],
      dominates: (above, below) => dominators.dominates(blockOf.get(above)!, blockOf.get(below)!),
      hasLoop: this.#hasLoop,
      hasInvariantLoad: this.hasInvariantLoad,
      definitions: this.#definitions,
      comparisons,
      opaque,
      leniencies: this.#leniencies,
      licences: this.licences,
      freezes: this.freezes,
      blindSpot: this.blindSpot ?? (calls.size > 0 ? keptAcross(calls, isFixed) : undefined),
    };
  }

  step(action: Action): void {
    this.site.code.steps.push({ ...action, site: this.site });
  }

  /** Once for each name. */
  onEntry(name: string, action: Action): void {
    const [entry] = this.#blocks.values();
    if (!this.#tables.has(name)) entry.steps.unshift({ ...action, site: this.site });
    this.#tables.add(name);
  }

  require(condition: Term, reason: string): void {
    const holds = condition.or(this.#isReached.not());
    if (!holds.is(1)) this.step({ kind: "require", holds, reason });
  }

  overstate(holds: Term): void {
    if (!holds.is(0)) this.step({ kind: "overstate", holds });
  }

  /** Gives the truth value under which the results may differ for that reason. */
  allow(reason: string): Term {
    this.#leniencies.add(reason);
    return this.world.isLenient;
  }

  /** For a value that a step gives. It has masks if `mayBeUnknown`, or if a loop may bring some. */
  variables(width: number, mayBeUnknown: boolean): Cell {
    const mask = (isNeeded: boolean): Term | undefined =>
      isNeeded && (mayBeUnknown || this.#hasLoop) ? this.terms.variable(width) : undefined;
    return cellOf(this.terms.variable(width), mask(this.isBefore), mask(true));
  }

  branch(condition: Term, block: Block): void {
    const target = this.#blocks.get(block);
    if (!target) throw new NoMeaningError(`bb.${block.number} is branched to, but is no successor`);
    if (!this.#isReached.is(0)) this.site.code.branches.push({ condition, target });
    this.#isReached = this.#isReached.and(condition.not());
  }

  /** The function returns here. */
  end(): void {
    this.#isReached = this.terms.false;
  }

  immediate(index: number): number {
    return Number(this.instruction.operand(index, "immediate").value);
  }

  addressOf(index: number): Cell {
    return cellOf(addressOf(this, this.instruction.operands[index], this.type(0).bits));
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

  /** What a lane of that operand holds for "true". */
  truth(index: number): bigint {
    const bank = this.fn.registers.bankOf(this.instruction.register(index));
    const isVector = bank && this.target.vectorBanks?.includes(bank.name) && /^G_[IF]CMP$/.test(this.site.opcode);
    const type = isVector ? vector(2, this.type(index).element) : this.type(index);
    return booleanContentOf(this.target.booleans ?? USUAL_BOOLEANS, type) === "allOnes" ? -1n : 1n;
  }

  /** A selector may test any bit of a condition, so there one that is no boolean is poison. */
  source(index: number): readonly Cell[] {
    const cells = this.#operand(index);
    if (!this.world.hardware || cells.length > 1 || !isCondition(this.instruction, index)) return cells;
    const [cell] = cells;
    if ((this.target.booleans ?? USUAL_BOOLEANS).scalar === "undefined") return [this.apply("G_TRUNC", 1, cell)];
    const isBoolean = cell.bits.eq(0).or(cell.bits.eq(this.truth(index)));
    return [poisonedIf(isBoolean.not(), cell)];
  }

  #operand(index: number): readonly Cell[] {
    const { register, subRegister, flags } = registerOperand(this.instruction, index);
    if (flags & RegisterFlag.Undef) return this.undefined(this.type(index));
    if (!isVirtual(register)) return this.readPhysical(register, this.type(index));
    if (subRegister === 0) return this.valueOf(register).map((cell) => this.fills.redrawn(cell));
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
    this.#definitions.set(register, { site: this.site, type, cells: this.regroup(cells, type.element.bits) });
  }

  /** `reader` is the virtual register that it is copied to. */
  readPhysical(register: Register, type: Type, reader?: Register): readonly Cell[] {
    const { fn } = this;
    if (this.target.zeroRegisters?.includes(fn.describe(register).name)) {
      return this.regroup([this.constant(type.bits, 0)], type.element.bits);
    }
    const place = placeOf(fn, register, type.bits);
    const isStackPointer = fn.describe(register).name === this.target.stackPointer;
    const usual = reader === undefined ? plainShape(type) : shapeOf(fn, reader, type);
    const shape = isStackPointer ? { ...usual, role: "address" as const } : usual;
    const into = this.variables(
      type.bits,
      place.pieces.some(({ unit }) => this.#writtenUnits.has(unit)),
    );
    this.step({ kind: "read", place, shape, into });
    const isInput = into.poison.is(0) && !isStackPointer;
    return this.slice([isInput ? this.maybePoison(`$${place.pieces[0].unit.toLowerCase()}`, into) : into], 0, type);
  }

  /** A write with `isResult` is compared. Any other matters only if the register is read later. */
  writePhysical(register: Register, type: Type, cells: readonly Cell[], isResult: boolean = true): void {
    const { fn } = this;
    if (this.target.zeroRegisters?.includes(fn.describe(register).name)) return;
    const place = placeOf(fn, register, type.bits);
    for (const { unit } of place.pieces) this.#writtenUnits.add(unit);
    this.step({ kind: "write", place, type, value: pack(cells), isResult });
  }

  constant(width: number, value: bigint | number): Cell {
    return cellOf(this.terms.constant(width, value));
  }

  undefined({ count, element }: Type): Cell[] {
    return Array.from({ length: count }, () => this.apply("G_IMPLICIT_DEF", element.bits));
  }

  /** The parameters of a lane rule, with defaults for what `details` leaves out. */
  lane(width: number, sourceWidths: readonly number[], details?: Partial<Lane>): Lane {
    const denormals: Lane["denormals"] = (bits, side) => denormalMode(this, bits, side);
    const choice = (): Term => (this.isBefore ? this.terms.false : this.fills.make(1));
    return { terms: this.terms, width, sourceWidths, flags: 0, truth: 1n, immediate: 0, denormals, choice, ...details };
  }

  apply(opcode: Opcode, width: number, ...sources: readonly Cell[]): Cell {
    return this.applyWith(opcode, width, sources);
  }

  applyWith(opcode: Opcode, width: number, sources: readonly Cell[], details?: Partial<Lane>): Cell {
    const make = LANE_RULES.get(opcode)?.[0];
    if (!make) throw new NoMeaningError(`${opcode} has no meaning yet`);
    const widths = sources.map((source) => source.width);
    return applyRule(this, make(this.lane(width, widths, details)), sources, details?.flags);
  }

  select(condition: Cell, ifTrue: Cell, ifFalse: Cell): Cell {
    return choose(this, condition, ifTrue, ifFalse);
  }

  compute(width: number, formula: Formula, ...sources: readonly Cell[]): Cell {
    if ("term" in formula) return applyRule(this, { value: (a, b, c) => formula.term(a, b, c).resize(width) }, sources);
    const name = FORMULA_NAMES.get(formula.value) ?? `formula ${formulas++}`;
    FORMULA_NAMES.set(formula.value, name);
    return applyRule(
      this,
      { value: (...operands) => this.terms.opaque(name, width, operands, formula.value) },
      sources,
    );
  }

  regroup(cells: readonly Cell[], width: number): readonly Cell[] {
    if (cells.every((cell) => cell.width === width)) return cells;
    return this.#lanesOf(pack(cells), 0, width, Math.ceil(widthOf(cells) / width));
  }

  /** The value of that type which starts at a bit of the lanes. */
  slice(cells: readonly Cell[], start: number, type: Type): readonly Cell[] {
    return this.#lanesOf(pack(cells), start, type.element.bits, type.count);
  }

  /** In BEFORE, poison in any bit takes the whole lane. */
  #lanesOf(value: Cell, start: number, width: number, count: number): Cell[] {
    const whole = mapCell(value, (bits) => bits.resize(Math.max(bits.width, start + width * count)));
    return Array.from({ length: count }, (_, lane) => {
      const cell = mapCell(whole, (bits) => bits.slice(start + lane * width, width));
      return this.isBefore ? cellOf(cell.bits, cell.undef, isPoison(cell).resize(width, true)) : cell;
    });
  }

  exchange(address: Cell, width: number, change: (old: Cell) => Cell, ordering?: Ordering): Cell {
    return exchange(this, address, width, change, ordering);
  }

  /** An input is poison at times if BEFORE has a G_FREEZE, which would otherwise seem to do nothing. */
  maybePoison(name: string, cell: Cell): Cell {
    return this.world.hasPoisonInputs ? poisonedIf(this.world.flag(`poison in ${name}`), cell) : cell;
  }

  /** What the last event gave back. */
  receive(name: string, type: Type): Cell {
    const into = this.terms.variable(type.bits);
    this.step({ kind: "receive", name, shape: plainShape(type), into });
    return this.maybePoison("what calls return", cellOf(into));
  }

  #declarePhi(): void {
    const { count, element } = this.type(0);
    const cells = Array.from({ length: count }, () => this.variables(element.bits, true));
    this.#phis.set(this.instruction, cells);
    this.define(0, withFloatFlags(this, cells));
  }

  /** Runs last, since a phi may read a value that is defined after it. */
  #connectPhi(phi: Instruction, cells: readonly Cell[]): void {
    const { entries } = this.#blocks.get(phi.block!)!;
    for (let index = 1; index < phi.operands.length; index += 2) {
      const predecessor = this.#blocks.get(phi.operand(index + 1, "block").block);
      if (!predecessor) continue;
      const sources = this.valueOf(phi.register(index));
      if (sources.length !== cells.length) throw new NoMeaningError("a phi of unlike types has no meaning yet");
      for (const [lane, to] of cells.entries()) addTo(entries, predecessor, { from: sources[lane], to });
    }
  }
}

function registerOperand({ opcode, operands }: Instruction, index: number): RegisterOperand {
  const operand = operands.at(index);
  if (operand?.kind === "register" && operand.register !== NO_REGISTER) return operand;
  throw new NoMeaningError(`${opcode} has no meaning unless its operand ${index} is a register`);
}
