// Where a value of a given type can live.
import type { MachineFunction } from "../mir/function.ts";
import type { RegisterAttributes } from "../mir/register-table.ts";
import { inMode, type Register, type RegisterBank, type RegisterClass, type ValueType } from "../target/data.ts";
import type { TargetDescription } from "../target/description.ts";
import { scalar, type Type, vector } from "../target/types.ts";

/** A bank, or a class for a type that no bank holds. */
export type Home = Omit<RegisterAttributes, "type">;

interface Holding {
  readonly registerClass: RegisterClass;
  readonly valueType: ValueType;
}

function lowLevelType({ size, vector: shape }: ValueType): Type {
  return shape ? vector(shape.count, scalar(size / shape.count), shape.scalable) : scalar(size);
}

/** For one hardware mode. */
export class RegisterFiles {
  readonly #description: TargetDescription;
  readonly #mode: number;
  readonly #holdings = new Map<Type, Holding[]>();
  readonly #homes = new Map<string, Home[]>();
  readonly #inputs = new Map<string, Register[]>();
  readonly #reserved: readonly Register[];

  constructor(sample: MachineFunction) {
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
        const type = lowLevelType(valueType);
        const holding = { registerClass, valueType };
        if (!this.#holdings.get(type)?.push(holding)) this.#holdings.set(type, [holding]);
      }
    }
  }

  /** The most fitting first. */
  homesFor(type: Type, isFloat: boolean): readonly Home[] {
    const key = `${type.name} ${isFloat}`;
    if (!this.#homes.has(key)) this.#homes.set(key, this.#findHomes(type, isFloat));
    return this.#homes.get(key)!;
  }

  /** The physical registers from which a COPY can take such a value, in allocation order. */
  inputsFor(type: Type, bank: RegisterBank): readonly Register[] {
    const key = `${type.name} ${bank.name}`;
    if (!this.#inputs.has(key)) this.#inputs.set(key, this.#findInputs(type, bank));
    return this.#inputs.get(key)!;
  }

  /** The largest class of the bank that is meant for the type. */
  classFor(type: Type, bank: RegisterBank): RegisterClass | undefined {
    return this.#classesFor(type, bank).at(0);
  }

  #classesFor(type: Type, bank: RegisterBank): RegisterClass[] {
    return this.#holding(type)
      .map(({ registerClass }) => registerClass)
      .filter((each) => this.#description.bankOfClass(each) === bank)
      .sort((a, b) => b.members.length - a.members.length);
  }

  #holding(type: Type): readonly Holding[] {
    return this.#holdings.get(type.kind === "pointer" ? scalar(type.bits) : type) ?? [];
  }

  #findHomes(type: Type, isFloat: boolean): Home[] {
    const description = this.#description;
    // A class that lists the type first is the one that is meant for it.
    const misfit = ({ registerClass, valueType }: Holding): number =>
      4 * Number((valueType.kind === "float") !== isFloat) +
      2 * Number(type.kind !== "vector" && valueType.vector !== undefined) +
      Number(inMode(registerClass.valueTypes, this.#mode)[0] !== valueType.name);
    // Among equals, a class that spans several register files says least about the bank.
    const breadth = ({ registerClass }: Holding): number =>
      new Set(description.classValueTypes(registerClass, this.#mode).map(({ kind }) => kind)).size;
    const holdings = this.#holding(type).toSorted((a, b) => misfit(a) - misfit(b) || breadth(a) - breadth(b));
    const banks = new Set(holdings.flatMap(({ registerClass }) => description.bankOfClass(registerClass) ?? []));
    if (type.kind === "vector" && holdings.length > 0) {
      return banks.size > 0 ? Array.from(banks, (bank) => ({ bank })) : [{ registerClass: holdings[0].registerClass }];
    }
    // An integer also fits a wider general register, as s8 does on most targets.
    const wideEnough = description.banks.filter(({ size }) => inMode(size, this.#mode) >= type.bits);
    for (const bank of wideEnough) if (this.#holdsIntegers(bank)) banks.add(bank);
    if (banks.size === 0) for (const bank of wideEnough) banks.add(bank);
    return Array.from(banks, (bank) => ({ bank }));
  }

  #holdsIntegers(bank: RegisterBank): boolean {
    const holdings = [8, 16, 32, 64].flatMap((bits) => this.#holding(scalar(bits)));
    return holdings.some(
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
