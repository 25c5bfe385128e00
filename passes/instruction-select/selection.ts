// One function while it is being selected: all that a hook may ask and do.
import { InputError } from "../../support/diagnostics.ts";
import type { MachineFunction } from "../mir/function.ts";
import type { Instruction, InstructionDetails } from "../mir/instruction.ts";
import { def, immediate, type Operand, use } from "../mir/operands.ts";
import type { PassContext } from "../mir/pass.ts";
import { isPhysical, isVirtual, type Register } from "../mir/registers.ts";
import { MAX_FOLDED_USES } from "../rules/matcher/limits.ts";
import { bankOf, findNearbyConstant, skipNearbyCopies } from "../rules/matcher/values.ts";
import type { RegisterClass } from "../target/data.ts";
import type { Opcode, Spelled } from "../target/opcode-names.ts";
import type { Type } from "../target/types.ts";
import { constrainOperands, constrainRegister } from "./constrain.ts";
import type { TargetSelection } from "./hooks.ts";

/** A result of an emitted instruction: a register, or the class name or type of a new one. */
export type EmitResult = Register | string | Type;

/** An input of an emitted instruction: a register to read, an immediate, or any operand. */
export type EmitInput = Register | bigint | Operand;

type Operands = [results: readonly EmitResult[], inputs: readonly EmitInput[], details?: InstructionDetails];

export type SelectionSettings = Pick<PassContext, "optLevel" | "codeModel" | "relocationModel" | "abi">;

function operandOf(input: EmitInput): Operand {
  if (typeof input === "number") return use(input);
  return typeof input === "bigint" ? immediate(input) : input;
}

export class Selection {
  readonly fn: MachineFunction;
  readonly settings: SelectionSettings;
  /** Selects another instruction at once, as if its turn had come. */
  readonly select: (instruction: Instruction) => boolean;
  readonly #hooks: TargetSelection;
  #place: Instruction | undefined;

  constructor(fn: MachineFunction, settings: SelectionSettings, hooks: TargetSelection, select: Selection["select"]) {
    this.fn = fn;
    this.settings = settings;
    this.select = select;
    this.#hooks = hooks;
  }

  /** By its name in `-mattr`. */
  has(feature: string): boolean {
    return this.fn.subtarget.has(feature);
  }

  get optimizesForSize(): boolean {
    return this.fn.attributes.has("optsize") || this.fn.attributes.has("minsize");
  }

  typeOf(register: Register): Type | undefined {
    return this.fn.registers.typeOf(register);
  }

  /** The size of its type, or else of its class. */
  bitsOf(register: Register): number {
    const { fn } = this;
    const type = this.typeOf(register);
    if (type) return type.bits;
    const registerClass = isPhysical(register)
      ? fn.description.minimalClass(fn.describe(register))
      : fn.registers.classOf(register);
    return registerClass ? this.classBits(registerClass.name) : 0;
  }

  /** The name of its bank, or of its class's: `GPR`. */
  bankOf(register: Register): string | undefined {
    return bankOf(this.fn, register)?.name;
  }

  hasOneUse(register: Register): boolean {
    return this.fn.registers.useCount(register) === 1;
  }

  /** Whether each of its users passes the test. False for a value that has very many. */
  allUsers(register: Register, test: (user: Instruction) => boolean): boolean {
    const { registers } = this.fn;
    if (registers.useCount(register) > MAX_FOLDED_USES) return false;
    for (const { instruction } of registers.uses(register)) if (!test(instruction)) return false;
    return true;
  }

  /** The defining instruction; with opcodes, only if it has one of them. Arithmetic on `bf16` is never given. */
  def(register: Register, ...opcodes: Opcode[]): Instruction | undefined {
    const found = isVirtual(register) ? this.fn.registers.def(register) : undefined;
    if (!found || this.fn.hiddenKinds?.otherFormatOf(found)) return undefined;
    return opcodes.length === 0 || opcodes.includes(found.opcode) ? found : undefined;
  }

  /** Looks through generic copies and hints such as G_ASSERT_ZEXT. */
  source(register: Register): Register {
    return skipNearbyCopies(this.fn, register);
  }

  /** `def` of the register's `source`. */
  sourceDef(register: Register, ...opcodes: Opcode[]): Instruction | undefined {
    return this.typeOf(register) && this.def(this.source(register), ...opcodes);
  }

  /** The signed value of the G_CONSTANT that defines the register itself. */
  exactConstant(register: Register): bigint | undefined {
    const value = this.def(register, "G_CONSTANT")?.operands[1];
    return value?.kind === "integer" ? value.value : undefined;
  }

  /** Its signed value, looking through copies, truncations and extensions. */
  constant(register: Register): bigint | undefined {
    return findNearbyConstant(this.fn, register)?.value;
  }

  registerClass(name: string): RegisterClass {
    return this.fn.description.registerClass(name) ?? this.#lacks(`register class '${name}'`);
  }

  classBits(name: string): number {
    return this.fn.description.classSize(this.registerClass(name), this.fn.subtarget.hardwareMode);
  }

  /** The class that the target gives a value of this register's type and bank. */
  classFor(register: Register): string | undefined {
    const { description } = this.fn;
    const type = this.typeOf(register);
    const bank = bankOf(this.fn, register);
    if (!type || !bank) return undefined;
    if (this.#hooks.classFor) return this.#hooks.classFor(this, type, bank.name);
    return bank.classes
      .map((id) => description.classById(id))
      .filter(({ name, isAllocatable }) => isAllocatable && this.classBits(name) >= type.bits)
      .sort((a, b) => this.classBits(a.name) - this.classBits(b.name) || b.members.length - a.members.length)
      .at(0)?.name;
  }

  /** The immediate that stands for a sub-register index in INSERT_SUBREG, SUBREG_TO_REG and REG_SEQUENCE. */
  subRegisterIndex(name: string): bigint {
    return BigInt((this.fn.description.subRegisterIndex(name) ?? this.#lacks(`sub-register index '${name}'`)).id);
  }

  /** An operand that reads part of a register: `%0.sub_32`. */
  part(register: Register, subRegister: string): Operand {
    return use(register, 0, Number(this.subRegisterIndex(subRegister)));
  }

  /** The register itself, or a new one. */
  register(result: EmitResult): Register {
    if (typeof result === "number") return result;
    return this.fn.registers.create(
      typeof result === "string" ? { registerClass: this.registerClass(result) } : { type: result },
    );
  }

  /** Fails if there is no class, or the register cannot be in it. */
  constrain(register: Register, className: string | undefined): boolean {
    if (className === undefined) return false;
    return !isVirtual(register) || constrainRegister(this.fn, register, this.registerClass(className));
  }

  /** Gives each register operand the class that the opcode declares, adding copies where it must. */
  constrainOperands(instruction: Instruction): Instruction {
    constrainOperands(instruction, (kind) => this.#hooks.pointerClass?.(this, kind));
    return instruction;
  }

  /** New instructions go ahead of `place` while `build` runs. Otherwise they go ahead of the one being selected. */
  before<Built>(place: Instruction, build: () => Built): Built {
    const outer = this.#place;
    this.#place = place;
    try {
      return build();
    } finally {
      this.#place = outer;
    }
  }

  /** Adds an instruction with its opcode's implicit operands, and leaves the classes of its registers alone. */
  insert<Name extends string>(opcode: Spelled<Name>, ...[results, inputs, details]: Operands): Instruction {
    const { fn } = this;
    const place = this.#place;
    if (!place?.block) throw new Error(`there is no place for ${opcode}`);
    const definitions = results.map((result) => def(this.register(result)));
    // Hooks give SUBREG_TO_REG the immediate that it starts with up to LLVM 22.
    const skipped =
      opcode === "SUBREG_TO_REG" ? inputs.length + 1 - fn.description.instruction(opcode)!.operands.length : 0;
    const operands = [
      ...definitions,
      ...inputs.slice(Math.max(skipped, 0)).map(operandOf),
      ...fn.implicitOperands(opcode as Opcode),
    ];
    const created = fn.create(opcode as Opcode, operands, { debugLocation: place.debugLocation, ...details });
    return place.block.insert(created, place);
  }

  /** `insert`, then `constrainOperands`. */
  emit<Name extends string>(opcode: Spelled<Name>, ...operands: Operands): Instruction {
    return this.constrainOperands(this.insert<string>(opcode, ...operands));
  }

  /** `emit`, for the one result. */
  value<Name extends string>(
    opcode: Spelled<Name>,
    result: EmitResult,
    inputs: readonly EmitInput[],
    details?: InstructionDetails,
  ): Register {
    return this.emit<string>(opcode, [result], inputs, details).register(0);
  }

  /**
   * Selects an instruction in place: a new opcode, constrained, and if given new operands after the definitions.
   * It keeps its flags and memory operands, and gains no implicit operands. Returns true, for a hook to return.
   */
  become<Name extends string>(instruction: Instruction, opcode: Spelled<Name>, inputs?: readonly EmitInput[]): true {
    if (inputs) instruction.spliceOperands(instruction.defCount, Infinity, inputs.map(operandOf));
    instruction.setOpcode(opcode as Opcode);
    this.constrainOperands(instruction);
    return true;
  }

  #lacks(what: string): never {
    throw new InputError(`the description of ${this.fn.description.name} has no ${what}`, this.fn.range);
  }
}
