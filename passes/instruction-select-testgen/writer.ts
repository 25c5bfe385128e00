// Gathers a test's operations: its inputs, then constants and other helpers, then the rule's own.
import { InputError } from "../../support/diagnostics.ts";
import type { DataLayout } from "../mir/ir/data-layout.ts";
import { immediate, integer, use } from "../mir/operands.ts";
import { physicalRegister } from "../mir/registers.ts";
import type { Register as PhysicalRegister } from "../target/data.ts";
import type { TargetDescription } from "../target/description.ts";
import type { Opcode } from "../target/opcode-names.ts";
import { type Type, typeNamed } from "../target/types.ts";
import type { Draft, Operation, Source, Value } from "./draft.ts";
import type { Example, TargetExamples } from "./hooks.ts";
import type { Home, RegisterFiles } from "./registers.ts";

export interface WriterKit {
  readonly description: TargetDescription;
  readonly dataLayout: DataLayout;
  readonly files: RegisterFiles;
  readonly examples: TargetExamples;
  /** Inputs are copied from live-in registers. */
  readonly usesAbi: boolean;
}

export function valueOf(type: Type, { bank, registerClass }: Home): Value {
  return { kind: "value", type, bank, registerClass };
}

export class TestWriter {
  readonly #kit: WriterKit;
  readonly #taken: PhysicalRegister[] = [];
  readonly #inputs: Operation[] = [];
  /** They stand apart, so that they never part an instruction from the one that folds it. */
  readonly #helpers: Operation[] = [];
  readonly #rest: Operation[] = [];

  constructor(kit: WriterKit) {
    this.#kit = kit;
  }

  /** Selecting a COPY gives its result a class, but an IMPLICIT_DEF has one only from its users, or if `needsClass`. */
  input(type: Type, home: Home, wantedClass?: string, needsClass?: () => boolean): Value {
    const source = this.#freeRegister(type, home, wantedClass);
    const registerClass =
      !source && home.bank && needsClass?.() ? this.#kit.files.classFor(type, home.bank) : undefined;
    const value = valueOf(type, registerClass ? { registerClass } : home);
    if (source) this.#taken.push(source);
    const sources = source ? [use(physicalRegister(source.id))] : [];
    this.#inputs.push({ opcode: source ? "COPY" : "IMPLICIT_DEF", results: [value], sources });
    return value;
  }

  helper(opcode: Opcode, type: Type, home: Home, sources: readonly Source[]): Value {
    const value = valueOf(type, home);
    this.#helpers.push({ opcode, results: [value], sources });
    return value;
  }

  constant(type: Type, home: Home, value: bigint): Value {
    if (type.kind !== "vector") return this.helper("G_CONSTANT", type, home, [integer(type.bits, value)]);
    return this.helper(type.scalable ? "G_SPLAT_VECTOR" : "G_BUILD_VECTOR", type, home, this.lanes(type, value));
  }

  /** The sources of a splat. */
  lanes({ element, count, scalable }: Type, value: bigint): Source[] {
    return new Array<Source>(scalable ? 1 : count).fill(this.constant(element, this.#usualHome(element), value));
  }

  example(example: Example, outerType: Type, outerHome: Home): Source {
    const { opcode, constant, operands = [] } = example;
    if (example.immediate !== undefined) return immediate(example.immediate);
    const type = example.type === undefined ? outerType : this.#typeNamed(example.type);
    const usual = type === outerType ? outerHome : this.#usualHome(type);
    const home = example.bank === undefined ? usual : this.#bankNamed(example.bank);
    if (constant !== undefined) return this.constant(type, home, BigInt(constant));
    if (opcode === undefined) return this.input(type, home);
    const sources = operands.map((operand) => this.example(operand, type, home));
    const results = Array.from({ length: example.results ?? 1 }, () => valueOf(type, home));
    const result = results.at(example.result ?? 0);
    if (!result) throw new InputError(`an example asks for a result that its ${opcode} lacks`);
    this.#helpers.push({ opcode, results, sources });
    return result;
  }

  append(operation: Operation, isHelper: boolean): void {
    (isHelper ? this.#helpers : this.#rest).push(operation);
  }

  finish(alive: readonly Value[]): Draft {
    const liveIns = this.#taken.map(({ id }) => physicalRegister(id));
    return { liveIns, operations: this.#inputs.concat(this.#helpers, this.#rest), alive };
  }

  #freeRegister(type: Type, { bank }: Home, wantedClass?: string): PhysicalRegister | undefined {
    const { description, files, examples, usesAbi } = this.#kit;
    if (!usesAbi || !bank || examples.canCopy?.(type, bank.name, wantedClass) === false) return undefined;
    return files.inputsFor(type, bank).find((each) => !this.#taken.some((taken) => description.overlap(taken, each)));
  }

  #usualHome(type: Type): Home {
    return this.#kit.files.homesFor(type, false).at(0) ?? {};
  }

  #typeNamed(name: string): Type {
    const type =
      typeNamed(name) ?? (/^p\d+$/.test(name) ? this.#kit.dataLayout.pointerType(Number(name.slice(1))) : undefined);
    if (!type) throw new InputError(`an example has the type '${name}', which is none of sN, pN and <M x sN>`);
    return type;
  }

  #bankNamed(name: string): Home {
    const bank = this.#kit.description.bank(name);
    if (!bank) throw new InputError(`an example has the bank '${name}', which the target lacks`);
    return { bank };
  }
}
