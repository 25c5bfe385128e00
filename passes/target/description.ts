// Questions about a target's registers and instructions. Equal answers are the same object, so `===` compares them.
import { memoized } from "../../support/memoized.ts";
import type {
  DescriptionData,
  InstructionInfo,
  Intrinsic,
  Register,
  RegisterBank,
  RegisterClass,
  RegisterMask,
  SubRegisterIndex,
  Table,
  ValueType,
} from "./data.ts";
import { inMode } from "./data.ts";
import { LATER_NAMES } from "./opcode-names.ts";

/** Finds a row by its name, or by the lower-case form that MIR uses. */
function finder<Row>(table: () => Table<Row>): (name: string) => Row | undefined {
  let rows: Table<Row> | undefined;
  let byLowerCase: Map<string, string> | undefined;
  return memoized((name) => {
    // A hook may ask for `wanted && "FP"`.
    if (!name) return undefined;
    rows ??= table();
    // Most names are in capitals, and a target may have tens of thousands.
    const likely = rows.get(name) ?? (name === name.toLowerCase() ? rows.get(name.toUpperCase()) : undefined);
    if (likely) return likely;
    byLowerCase ??= new Map(Array.from(rows.keys(), (key) => [key.toLowerCase(), key]));
    const key = byLowerCase.get(name);
    return key === undefined ? undefined : rows.get(key);
  });
}

export function byName<Row extends { readonly name: string }>(rows: readonly Row[]): Table<Row> {
  return new Map(rows.map((row) => [row.name, row]));
}

function allRows<Row>(table: Table<Row>): Row[] {
  return Array.from(table.keys(), (name) => table.get(name) as Row);
}

/** The first number in both of two rising lists. */
function firstCommon(a: readonly number[], b: readonly number[]): number | undefined {
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    if (a[i] < b[j]) i++;
    else if (a[i] > b[j]) j++;
    else return a[i];
  }
  return undefined;
}

export class TargetDescription {
  readonly data: DescriptionData;
  readonly name: string;
  /** With those of other targets, once `LoadedTarget.loadIntrinsics` has needed them. */
  allIntrinsics: Table<Intrinsic> | undefined = undefined;

  // Each takes the .td spelling (`GPR32`) or MIR's (`gpr32`).
  readonly register = finder<Register>(() => this.data.registers);
  readonly registerClass = finder<RegisterClass>(() => this.data.registerClasses);
  readonly registerMask = finder<RegisterMask>(() => this.data.registerMasks);
  readonly bank = finder<RegisterBank>(() => byName(this.data.banks));
  readonly subRegisterIndex = finder<SubRegisterIndex>(() => byName(this.data.subRegisterIndices));
  readonly valueType = finder<ValueType>(() => byName(this.data.valueTypes));

  #registerNames: readonly string[] | undefined;
  #classNames: readonly string[] | undefined;
  #classes: readonly RegisterClass[] | undefined;
  #registers: readonly Register[] | undefined;
  readonly #members = memoized((of: RegisterClass) => new Set(of.members));

  constructor(data: DescriptionData) {
    this.data = data;
    this.name = data.name;
  }

  /** A renamed opcode is also found by its first name. */
  readonly instruction = memoized(
    (opcode: string): InstructionInfo | undefined =>
      this.data.instructions.get(opcode) ?? this.data.instructions.get(LATER_NAMES.get(opcode) ?? opcode),
  );

  /** By its IR name, with a type suffix if it is overloaded: `llvm.ctpop` or `llvm.ctpop.i32`. */
  intrinsic(name: string): Intrinsic | undefined {
    for (let end = name.length; end > 0; end = name.lastIndexOf(".", end - 1)) {
      const stem = name.slice(0, end);
      const found = this.data.intrinsics.get(stem) ?? this.allIntrinsics?.get(stem);
      if (found) return end === name.length || found.isOverloaded ? found : undefined;
    }
    return undefined;
  }

  get banks(): readonly RegisterBank[] {
    return this.data.banks;
  }

  /** In the order of their ids. */
  get registers(): readonly Register[] {
    return (this.#registers ??= allRows(this.data.registers));
  }

  /** In the order of their ids. */
  get registerClasses(): readonly RegisterClass[] {
    return (this.#classes ??= allRows(this.data.registerClasses));
  }

  readonly registerById = memoized((id: number): Register | undefined => {
    this.#registerNames ??= [...this.data.registers.keys()];
    return this.data.registers.get(this.#registerNames[id - 1]);
  });

  classById(id: number): RegisterClass {
    this.#classNames ??= [...this.data.registerClasses.keys()];
    return this.data.registerClasses.get(this.#classNames[id]) as RegisterClass;
  }

  subRegisterIndexById(id: number): SubRegisterIndex | undefined {
    return this.data.subRegisterIndices[id - 1];
  }

  subRegister(register: Register, index: SubRegisterIndex): Register | undefined {
    const name: string | undefined = register.subRegisters[index.name];
    return name === undefined ? undefined : this.register(name);
  }

  overlap(a: Register, b: Register): boolean {
    return a === b || firstCommon(a.units, b.units) !== undefined;
  }

  contains(registerClass: RegisterClass, register: Register): boolean {
    return this.#members(registerClass).has(register.name);
  }

  /** True for the class itself too. */
  isSubClass(subClass: RegisterClass, of: RegisterClass): boolean {
    return of.subClasses.includes(subClass.id);
  }

  /** The largest class inside both. */
  commonSubClass(a: RegisterClass, b: RegisterClass): RegisterClass | undefined {
    return a === b ? a : this.#optionalClass(firstCommon(a.subClasses, b.subClasses));
  }

  /** The class itself, or its largest subclass that is allocatable. */
  allocatableClass(of: RegisterClass): RegisterClass | undefined {
    // A class with the same members is a subclass too, and may come first.
    if (of.isAllocatable) return of;
    return this.#optionalClass(of.subClasses.find((id) => this.classById(id).isAllocatable));
  }

  /** The largest subclass whose registers all have a sub-register at `index`. */
  subClassWithSubRegister(of: RegisterClass, index: SubRegisterIndex): RegisterClass | undefined {
    return this.#optionalClass(of.subClassWithSubRegister[index.name]);
  }

  /** The largest subclass of `wide` whose sub-registers at `index` all lie in `narrow`. */
  matchingSuperClass(wide: RegisterClass, narrow: RegisterClass, index: SubRegisterIndex): RegisterClass | undefined {
    return this.#optionalClass(firstCommon(wide.subClasses, narrow.superRegisterClasses[index.name] ?? []));
  }

  /** The classes that hold a physical register, in the order of their ids. */
  readonly classesOf = memoized((register: Register): readonly RegisterClass[] =>
    register.classes.map((id) => this.classById(id)),
  );

  /** The smallest class that holds a physical register, among those that `accept` takes. */
  minimalClass(register: Register, accept?: (candidate: RegisterClass) => boolean): RegisterClass | undefined {
    let best: RegisterClass | undefined;
    for (const candidate of this.classesOf(register)) {
      if ((!best || this.isSubClass(candidate, best)) && (!accept || accept(candidate))) best = candidate;
    }
    return best;
  }

  /** In bits. `mode` is `Subtarget.hardwareMode`. */
  classSize(of: RegisterClass, mode: number): number {
    return inMode(of.size, mode);
  }

  classValueTypes(of: RegisterClass, mode: number): readonly ValueType[] {
    return inMode(of.valueTypes, mode).flatMap((name) => this.valueType(name) ?? []);
  }

  covers(bank: RegisterBank, registerClass: RegisterClass): boolean {
    return bank.classes.includes(registerClass.id);
  }

  /** The first bank that covers the class. */
  readonly bankOfClass = memoized((of: RegisterClass) => this.banks.find((bank) => this.covers(bank, of)));

  #optionalClass(id: number | undefined): RegisterClass | undefined {
    return id === undefined ? undefined : this.classById(id);
  }
}
