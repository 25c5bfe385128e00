// Which banks, classes and physical registers can hold a value of a given type.

import { addTo, getOrAdd } from "../../support/maps.ts";
import type { MachineFunction } from "../mir/function.ts";
import type { MachineModule } from "../mir/module.ts";
import type { RegisterAttributes } from "../mir/register-table.ts";
import { bankForClass } from "../rules/matcher/values.ts";
import { inMode, type Register, type RegisterBank, type RegisterClass, type ValueType } from "../target/data.ts";
import type { TargetDescription } from "../target/description.ts";
import { scalar, type Type, vector } from "../target/types.ts";
import type { TargetExamples } from "./hooks.ts";

/** A bank, or a class for a type that no bank holds. */
export type BankOrClass = Omit<RegisterAttributes, "type">;

interface ClassAndType {
  readonly registerClass: RegisterClass;
  readonly valueType: ValueType;
}

function lowLevelType({ size, vector: shape }: ValueType): Type {
  return shape ? vector(shape.count, scalar(size / shape.count), shape.scalable) : scalar(size);
}

/** For one hardware mode. */
export class RegisterFiles {
  readonly #description: TargetDescription;
  readonly #module: MachineModule;
  readonly #banks: TargetExamples["banks"];
  readonly #mode: number;
  readonly #candidates = new Map<Type, ClassAndType[]>();
  readonly #locations = new Map<string, BankOrClass[]>();
  readonly #inputs = new Map<string, Register[]>();
  readonly #reserved: readonly Register[];

  constructor(sample: MachineFunction, banks: TargetExamples["banks"]) {
    this.#banks = banks;
    this.#module = sample.module;
    const { description, subtarget, module } = sample;
    this.#description = description;
    this.#mode = subtarget.hardwareMode;
    this.#reserved = (module.conventions.reservedRegisters?.(sample) ?? []).flatMap(
      (name) => description.register(name) ?? [],
    );
    for (const registerClass of description.registerClasses) {
      if (!registerClass.isAllocatable || registerClass.isInferred) continue;
      for (const valueType of description.classValueTypes(registerClass, this.#mode)) {
        if (valueType.kind === "other") continue;
        addTo(this.#candidates, lowLevelType(valueType), { registerClass, valueType });
      }
    }
  }

  /** The banks that can hold the type, the best first. */
  banksFor(type: Type, isFloat: boolean): readonly BankOrClass[] {
    return getOrAdd(this.#locations, `${type.name} ${isFloat}`, () => this.#findBanks(type, isFloat));
  }

  /** The physical registers from which a COPY can take such a value, in allocation order. */
  inputsFor(type: Type, bank: RegisterBank): readonly Register[] {
    return getOrAdd(this.#inputs, `${type.name} ${bank.name}`, () => this.#findInputs(type, bank));
  }

  /** The largest class of the bank that is meant for the type. */
  classFor(type: Type, bank: RegisterBank): RegisterClass | undefined {
    return this.#classesFor(type, bank).at(0);
  }

  #classesFor(type: Type, bank: RegisterBank): RegisterClass[] {
    return this.#classesHolding(type)
      .map(({ registerClass }) => registerClass)
      .filter((each) => this.#description.covers(bank, each) && bankForClass(this.#module, each.name, type) === bank)
      .sort((a, b) => b.members.length - a.members.length);
  }

  #classesHolding(type: Type): readonly ClassAndType[] {
    return this.#candidates.get(type.kind === "pointer" ? scalar(type.bits) : type) ?? [];
  }

  #rankedClasses(type: Type, isFloat: boolean): ClassAndType[] {
    // A class that lists the type first is the one that is meant for it.
    const penalty = ({ registerClass, valueType }: ClassAndType): number =>
      4 * Number((valueType.kind === "float") !== isFloat) +
      2 * Number(type.kind !== "vector" && valueType.vector !== undefined) +
      Number(inMode(registerClass.valueTypes, this.#mode)[0] !== valueType.name);
    // On a tie, prefer a class that does not mix integer and floating-point types: it says more about the bank.
    const kindCount = ({ registerClass }: ClassAndType): number =>
      new Set(this.#description.classValueTypes(registerClass, this.#mode).map(({ kind }) => kind)).size;
    return this.#classesHolding(type).toSorted((a, b) => penalty(a) - penalty(b) || kindCount(a) - kindCount(b));
  }

  #findBanks(type: Type, isFloat: boolean): BankOrClass[] {
    const description = this.#description;
    if (this.#banks) return this.#banks(type).map((name) => ({ bank: description.bank(name) }));
    const candidates = this.#rankedClasses(type, isFloat);
    const banks = new Set(candidates.flatMap(({ registerClass }) => description.bankOfClass(registerClass) ?? []));
    if (type.kind === "vector" && candidates.length > 0) {
      return banks.size > 0
        ? Array.from(banks, (bank) => ({ bank }))
        : [{ registerClass: candidates[0].registerClass }];
    }
    // An integer also fits a wider general register, as s8 does on most targets.
    const wideEnough = description.banks.filter(({ size }) => inMode(size, this.#mode) >= type.bits);
    for (const bank of wideEnough) if (this.#holdsIntegers(bank)) banks.add(bank);
    if (banks.size === 0) for (const bank of wideEnough) banks.add(bank);
    return Array.from(banks, (bank) => ({ bank }));
  }

  #holdsIntegers(bank: RegisterBank): boolean {
    const candidates = [8, 16, 32, 64].flatMap((bits) => this.#classesHolding(scalar(bits)));
    return candidates.some(
      ({ registerClass, valueType }) =>
        valueType.kind === "integer" && !valueType.vector && this.#description.covers(bank, registerClass),
    );
  }

  #findInputs(type: Type, bank: RegisterBank): Register[] {
    const description = this.#description;
    const onBank = (candidate?: RegisterClass): boolean => !!candidate && description.bankOfClass(candidate) === bank;
    const largest = this.#classesFor(type, bank).find(
      (each) => type.scalable || description.classSize(each, this.#mode) === type.bits,
    );
    return (largest?.members ?? [])
      .map((name) => description.register(name)!)
      .filter((register) => !register.isConstant && onBank(description.minimalClass(register)))
      .filter((register) => !this.#reserved.some((reserved) => description.overlap(reserved, register)));
  }
}
