// Collects a test's instructions in order: its inputs, then constants and other helpers, then the rule's own.

import { InputError } from "../../support/diagnostics.ts";
import type { DataLayout } from "../mir/ir/data-layout.ts";
import type { MachineModule } from "../mir/module.ts";
import { immediate, integer, use } from "../mir/operands.ts";
import { physicalRegister } from "../mir/registers.ts";
import type { EvalContext } from "../rules/cxx/formula.ts";
import type { Register as PhysicalRegister } from "../target/data.ts";
import type { TargetDescription } from "../target/description.ts";
import type { Opcode } from "../target/opcode-names.ts";
import { type Type, typeNamed } from "../target/types.ts";
import type { Example, TargetExamples } from "./hooks.ts";
import type { ImmediateSolver } from "./immediates.ts";
import type { BankOrClass, RegisterFiles } from "./registers.ts";
import type { TestBody, TestInstruction, TestOperand, Value } from "./test-body.ts";

/** What building a test needs to know of the target and the function. */
export interface TestContext {
  readonly module: MachineModule;
  readonly description: TargetDescription;
  readonly dataLayout: DataLayout;
  readonly files: RegisterFiles;
  readonly immediates: ImmediateSolver;
  readonly situation: EvalContext;
  readonly examples: TargetExamples;
  /** Inputs are copied from live-in registers. */
  readonly usesAbi: boolean;
}

export function valueOf(type: Type, { bank, registerClass }: BankOrClass): Value {
  return { kind: "value", type, bank, registerClass };
}

export class TestWriter {
  readonly #cx: TestContext;
  readonly #taken: PhysicalRegister[] = [];
  readonly #inputs: TestInstruction[] = [];
  /** Emitted before the rule's instructions, so that none comes between a folded instruction and its user. */
  readonly #helpers: TestInstruction[] = [];
  readonly #rest: TestInstruction[] = [];

  constructor(cx: TestContext) {
    this.#cx = cx;
  }

  /** A function input. An IMPLICIT_DEF gets no class from selection, so it is given one here if `needsClass`. */
  input(type: Type, location: BankOrClass, wantedClass?: string, needsClass?: () => boolean): Value {
    const source = this.#freeRegister(type, location, wantedClass);
    const registerClass =
      !source && location.bank && needsClass?.() ? this.#cx.files.classFor(type, location.bank) : undefined;
    const value = valueOf(type, registerClass ? { registerClass } : location);
    if (source) this.#taken.push(source);
    const sources = source ? [use(physicalRegister(source.id))] : [];
    this.#inputs.push({ opcode: source ? "COPY" : "IMPLICIT_DEF", results: [value], sources });
    return value;
  }

  helper(opcode: Opcode, type: Type, location: BankOrClass, sources: readonly TestOperand[]): Value {
    const value = valueOf(type, location);
    this.#helpers.push({ opcode, results: [value], sources });
    return value;
  }

  constant(type: Type, location: BankOrClass, value: bigint): Value {
    if (type.kind !== "vector") return this.helper("G_CONSTANT", type, location, [integer(type.bits, value)]);
    return this.helper(type.scalable ? "G_SPLAT_VECTOR" : "G_BUILD_VECTOR", type, location, this.lanes(type, value));
  }

  /** The sources of a splat. */
  lanes({ element, count, scalable }: Type, value: bigint): TestOperand[] {
    return new Array<TestOperand>(scalable ? 1 : count).fill(this.constant(element, this.#defaultBank(element), value));
  }

  example(example: Example, outerType: Type, outerLocation: BankOrClass): TestOperand {
    const { opcode, constant, operands = [] } = example;
    if (example.immediate !== undefined) return immediate(example.immediate);
    const type = example.type === undefined ? outerType : this.#typeNamed(example.type);
    const usual = type === outerType ? outerLocation : this.#defaultBank(type);
    const location = example.bank === undefined ? usual : this.#bankNamed(example.bank);
    if (constant !== undefined) return this.constant(type, location, BigInt(constant));
    if (opcode === undefined) return this.input(type, location);
    const sources = operands.map((operand) => this.example(operand, type, location));
    const results = Array.from({ length: example.results ?? 1 }, () => valueOf(type, location));
    const result = results.at(example.result ?? 0);
    if (!result) throw new InputError(`an example asks for a result that its ${opcode} lacks`);
    this.#helpers.push({ opcode, results, sources });
    return result;
  }

  append(operation: TestInstruction, isHelper: boolean): void {
    (isHelper ? this.#helpers : this.#rest).push(operation);
  }

  finish(alive: readonly Value[]): TestBody {
    const liveIns = this.#taken.map(({ id }) => physicalRegister(id));
    return { liveIns, operations: this.#inputs.concat(this.#helpers, this.#rest), alive };
  }

  #freeRegister(type: Type, { bank }: BankOrClass, wantedClass?: string): PhysicalRegister | undefined {
    const { description, files, examples, usesAbi } = this.#cx;
    if (!usesAbi || !bank || examples.canCopy?.(type, bank.name, wantedClass) === false) return undefined;
    return files.inputsFor(type, bank).find((each) => !this.#taken.some((taken) => description.overlap(taken, each)));
  }

  #defaultBank(type: Type): BankOrClass {
    return this.#cx.files.banksFor(type, false).at(0) ?? {};
  }

  #typeNamed(name: string): Type {
    const type =
      typeNamed(name) ?? (/^p\d+$/.test(name) ? this.#cx.dataLayout.pointerType(Number(name.slice(1))) : undefined);
    if (!type) throw new InputError(`an example has the type '${name}', which is none of sN, pN and <M x sN>`);
    return type;
  }

  #bankNamed(name: string): BankOrClass {
    const bank = this.#cx.description.bank(name);
    if (!bank) throw new InputError(`an example has the bank '${name}', which the target lacks`);
    return { bank };
  }
}
