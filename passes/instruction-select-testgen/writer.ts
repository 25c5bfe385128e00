// Writes a test function: its inputs, then constants, then the other instructions, then the return.
import { InputError } from "../../support/diagnostics.ts";
import type { Block } from "../mir/block.ts";
import type { MachineFunction } from "../mir/function.ts";
import type { Instruction, InstructionDetails } from "../mir/instruction.ts";
import { def, immediate, integer, type Operand, use } from "../mir/operands.ts";
import { NO_REGISTER, type Register } from "../mir/registers.ts";
import { type Type, typeNamed } from "../mir/types.ts";
import type { Register as PhysicalRegister } from "../rules/description/data.ts";
import type { Example, TargetExamples } from "./hooks.ts";
import type { Home, RegisterFiles } from "./registers.ts";

export interface WriterKit {
  readonly files: RegisterFiles;
  readonly examples: TargetExamples;
  /** Inputs are copied from live-in registers. */
  readonly usesAbi: boolean;
}

export class TestWriter {
  readonly #fn: MachineFunction;
  readonly #kit: WriterKit;
  readonly #entry: Block;
  readonly #taken: PhysicalRegister[] = [];
  /** The last input, and the last of the instructions that may stand anywhere. */
  #lastInput: Instruction | undefined;
  #lastHelper: Instruction | undefined;
  #branchTarget: Block | undefined;

  constructor(fn: MachineFunction, kit: WriterKit) {
    this.#fn = fn;
    this.#kit = kit;
    this.#entry = fn.createBlock();
    for (const property of ["legalized", "regBankSelected", "noPhis"] as const) fn.properties.add(property);
  }

  /** Selecting a COPY gives its result a class, but an IMPLICIT_DEF has one only from its users, or if `needsClass`. */
  input(type: Type, home: Home, needsClass?: () => boolean): Register {
    const fn = this.#fn;
    const source = this.#freeRegister(type, home);
    const registerClass =
      !source && home.bank && needsClass?.() ? this.#kit.files.classFor(type, home.bank) : undefined;
    const register = fn.registers.create(registerClass ? { type, registerClass } : { type, ...home });
    const physical = source && fn.physical(source.name);
    if (source && physical) {
      this.#taken.push(source);
      this.#entry.addLiveIn(physical);
    }
    const input = physical
      ? fn.create("COPY", [def(register), use(physical)])
      : fn.create("IMPLICIT_DEF", [def(register)]);
    this.#lastInput = this.#insertAfter(this.#lastInput, input);
    return register;
  }

  /** Ahead of the rule's own instructions, so that it never parts an instruction from the one that folds it. */
  helper(opcode: string, type: Type, home: Home, sources: readonly Operand[], results: number = 1): Register[] {
    const registers = Array.from({ length: results }, () => this.#fn.registers.create({ type, ...home }));
    this.append(opcode, [...registers.map((register) => def(register)), ...sources], {}, true);
    return registers;
  }

  constant(type: Type, home: Home, value: bigint): Register {
    if (type.kind !== "vector") return this.helper("G_CONSTANT", type, home, [integer(type.bits, value)])[0];
    return this.helper(type.scalable ? "G_SPLAT_VECTOR" : "G_BUILD_VECTOR", type, home, this.lanes(type, value))[0];
  }

  /** The sources of a splat. */
  lanes({ element, count, scalable }: Type, value: bigint): Operand[] {
    const lane = use(this.constant(element, this.#usualHome(element), value));
    return Array.from({ length: scalable ? 1 : count }, () => lane);
  }

  example(example: Example, outerType: Type, outerHome: Home): Operand {
    if (example.immediate !== undefined) return immediate(example.immediate);
    const type = example.type === undefined ? outerType : this.#typeNamed(example.type);
    const usual = type === outerType ? outerHome : this.#usualHome(type);
    const home = example.bank === undefined ? usual : this.#bankNamed(example.bank);
    if (example.constant !== undefined) return use(this.constant(type, home, BigInt(example.constant)));
    if (example.opcode === undefined) return use(this.input(type, home));
    const sources = (example.operands ?? []).map((operand) => this.example(operand, type, home));
    const result = this.helper(example.opcode, type, home, sources, example.results).at(example.result ?? 0);
    if (result === undefined) throw new InputError(`an example asks for a result that its ${example.opcode} lacks`);
    return use(result);
  }

  /** Last, or with `isHelper` where `helper` would put it. */
  append(opcode: string, operands: readonly Operand[], details: InstructionDetails, isHelper: boolean): Instruction {
    const instruction = this.#fn.create(opcode, operands, details);
    if (!isHelper) return this.#entry.insert(instruction);
    return (this.#lastHelper = this.#insertAfter(this.#lastHelper ?? this.#lastInput, instruction));
  }

  branchTarget(): Block {
    return (this.#branchTarget ??= this.#fn.createBlock());
  }

  /** Ends every block, and keeps the given values alive. */
  finish(root: Instruction, alive: readonly Register[]): void {
    const fn = this.#fn;
    const target = this.#branchTarget;
    const fallsThrough = root.isTerminator && !root.descriptor.flags.isBarrier;
    const exits = [...(target ? [target] : []), ...(fallsThrough ? [fn.createBlock()] : [])];
    // The block that control falls into must come next.
    for (const [index, block] of exits.toReversed().entries()) fn.blocks[index + 1] = block;
    for (const block of exits) this.#entry.addSuccessor(block);
    for (const block of root.isTerminator ? exits : fn.blocks) {
      block.insert(fn.create("PATCHABLE_RET", [def(NO_REGISTER), ...alive.map((register) => use(register))]));
    }
  }

  #insertAfter(previous: Instruction | undefined, instruction: Instruction): Instruction {
    return this.#entry.insert(instruction, previous ? previous.next : this.#entry.first);
  }

  #freeRegister(type: Type, { bank }: Home): PhysicalRegister | undefined {
    const { files, examples, usesAbi } = this.#kit;
    if (!usesAbi || !bank || examples.canCopy?.(type, bank.name) === false) return undefined;
    const { description } = this.#fn;
    return files.inputsFor(type, bank).find((each) => !this.#taken.some((taken) => description.overlap(taken, each)));
  }

  #usualHome(type: Type): Home {
    return this.#kit.files.homesFor(type, false).at(0) ?? {};
  }

  #typeNamed(name: string): Type {
    const type = /^p\d+$/.test(name) ? this.#fn.dataLayout.pointerType(Number(name.slice(1))) : typeNamed(name);
    if (!type) throw new InputError(`an example has the type '${name}', which is none of sN, pN and <M x sN>`);
    return type;
  }

  #bankNamed(name: string): Home {
    const bank = this.#fn.description.bank(name);
    if (!bank) throw new InputError(`an example has the bank '${name}', which the target lacks`);
    return { bank };
  }
}
