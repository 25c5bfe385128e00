// The registers of a target, and the set expressions that list them: `(add (sequence "X%u", 0, 30), SP)`.
import {
  compareNames,
  Dag,
  formatValue,
  intOf,
  isList,
  type Records,
  TdRecord,
  type Value,
} from "../../tablegen/index.ts";
import { MAX_NESTING, MAX_REGISTERS } from "./limits.ts";

/** A Register record, or one row of a RegisterTuples record. */
export interface RegisterNode {
  id: number;
  readonly name: string;
  readonly asmName: string;
  /** Its own record. A tuple takes what it lacks from its first part's. */
  readonly record: TdRecord;
  readonly isTuple: boolean;
  readonly isArtificial: boolean;
  /** Its parts leave no bit out. */
  readonly isCovered: boolean;
  /** The direct sub-registers, and the SubRegIndex record of each. */
  parts: readonly RegisterNode[];
  readonly partIndices: readonly TdRecord[];
}

/** The part of printf that can yield a record's name. */
const CONVERSION = /%(0\d\d?)?([udixX])/;

function formatted(format: string, number: number): string {
  return format.replace(CONVERSION, (_, width: string | undefined, kind: string) => {
    const digits = number.toString(/x/i.test(kind) ? 16 : 10).padStart(Number(width ?? 0), "0");
    return kind === "X" ? digits.toUpperCase() : digits;
  });
}

export class RegisterSets {
  /** In the order of their ids. */
  readonly registers: readonly RegisterNode[];
  readonly #records: Records;
  readonly #sets = new Map<TdRecord, readonly RegisterNode[]>();
  #depth = 0;

  constructor(records: Records) {
    this.#records = records;
    const plain = records.derivedFrom("Register").map(plainRegister);
    for (const register of plain) this.#sets.set(register.record, [register]);
    for (const register of plain) {
      register.parts = this.field(register.record, "SubRegs");
      if (register.parts.length !== register.partIndices.length) {
        throw register.record.error("SubRegs and SubRegIndices must have the same size");
      }
    }
    // Tuples that are written inside a class's member list come to light only when it is evaluated.
    for (const kind of ["RegisterTuples", "RegisterClass"]) {
      for (const record of records.derivedFrom(kind)) this.#evaluate(record, record);
    }
    const tuples = [...this.#sets]
      .filter(([record]) => record.isA("RegisterTuples"))
      .sort(([a], [b]) => compareNames(a.name, b.name))
      .map(([, members]) => members);
    // LLVM sorts tuples in among the others only for registers of this class.
    const groups = plain[0]?.record.isA("X86Reg") ? [[...plain, ...tuples.flat()]] : [plain, ...tuples];
    this.registers = groups.flatMap(inRegisterOrder);
    const names = new Set<string>();
    for (const [index, register] of this.registers.entries()) {
      if (index === MAX_REGISTERS) throw register.record.error(`more than ${MAX_REGISTERS} registers`);
      if (names.has(register.name))
        throw register.record.error(`Register tuple redefines register '${register.name}'.`);
      names.add(register.name);
      register.id = index + 1;
    }
  }

  /** The registers that a field lists, in order and once each. */
  field(record: TdRecord, name: string): readonly RegisterNode[] {
    return this.#evaluate(record.find(name) ?? [], record);
  }

  #evaluate(value: Value, owner: TdRecord): readonly RegisterNode[] {
    if (this.#depth === MAX_NESTING) throw owner.error(`the register set '${owner.name}' is defined through itself`);
    this.#depth++;
    const members = this.#membersOf(value, owner);
    this.#depth--;
    return members;
  }

  #membersOf(value: Value, owner: TdRecord): readonly RegisterNode[] {
    if (isList(value)) return [...new Set(value.flatMap((element) => this.#evaluate(element, owner)))];
    if (value instanceof Dag) return this.#apply(value, owner);
    if (!(value instanceof TdRecord)) throw owner.error(`Invalid set element: ${formatValue(value)}`);
    let members = this.#sets.get(value);
    if (members) return members;
    if (value.isA("RegisterClass")) members = this.field(value, "MemberList");
    else if (value.isA("CalleeSavedRegs")) members = this.field(value, "SaveList");
    else if (value.isA("RegisterTuples")) members = this.#tuples(value);
    else throw owner.error(`'${value.name}' is not a register`);
    this.#sets.set(value, members);
    return members;
  }

  #apply(dag: Dag, owner: TdRecord): readonly RegisterNode[] {
    const set = (value: Value = null): readonly RegisterNode[] => this.#evaluate(value, owner);
    const integer = (index: number, least: number): number => {
      const number = Number(intOf(dag.args[index]));
      if (number >= least) return number;
      throw owner.error(`Bad integer argument in set expression: ${formatValue(dag)}`);
    };
    const [first, ...rest] = dag.args;
    const operator = formatValue(dag.operator);
    switch (operator) {
      case "add":
        return set(dag.args);
      case "sub":
      case "and": {
        const others = new Set(set(rest));
        return set(first).filter((register) => others.has(register) === (operator === "and"));
      }
      case "shl":
        return set(first).slice(integer(1, 0));
      case "trunc":
        return set(first).slice(0, integer(1, 0));
      case "rotl":
      case "rotr": {
        const members = set(first);
        const cut = (integer(1, -Infinity) * (operator === "rotl" ? 1 : -1)) % members.length;
        return [...members.slice(cut), ...members.slice(0, cut)];
      }
      case "decimate":
        return set(first).filter((_, index) => index % integer(1, 1) === 0);
      case "interleave": {
        const ranked = dag.args.flatMap((arg) => set(arg).map((register, rank) => ({ register, rank })));
        return [...new Set(ranked.sort((a, b) => a.rank - b.rank).map(({ register }) => register))];
      }
      case "sequence": {
        const [from, to] = [integer(1, 0), integer(2, 0)];
        const step = (dag.args.length > 3 ? integer(3, 1) : 1) * (from <= to ? 1 : -1);
        if (typeof first !== "string" || !CONVERSION.test(first)) {
          throw owner.error(`Format must be a string with %u: ${formatValue(dag)}`);
        }
        const found: TdRecord[] = [];
        for (let number = from; step > 0 ? number <= to : number >= to; number += step) {
          const name = formatted(first, number);
          const record = this.#records.find(name);
          if (!record) throw owner.error(`No def named '${name}': ${formatValue(dag)}`);
          found.push(record);
        }
        return set(found);
      }
      default:
        throw owner.error(`Unknown set operator: ${formatValue(dag)}`);
    }
  }

  #tuples(record: TdRecord): RegisterNode[] {
    const partIndices = record.getRecords("SubRegIndices");
    const columns = record.getList("SubRegs").map((column) => this.#evaluate(column, record));
    if (columns.length !== partIndices.length) throw record.error("SubRegIndices and SubRegs size mismatch");
    if (columns.length < 2) throw record.error("Tuples must have at least 2 sub-registers");
    const asmNames = record.getStrings("RegAsmNames");
    return Array.from({ length: Math.min(...columns.map((column) => column.length)) }, (_, row) => {
      const parts = columns.map((column) => column[row]);
      return {
        id: 0,
        name: parts.map((part) => part.name).join("_"),
        asmName: asmNames[row] ?? "",
        record: parts[0].record,
        isTuple: true,
        isArtificial: parts[0].isArtificial,
        isCovered: true,
        parts,
        partIndices,
      };
    });
  }
}

function plainRegister(record: TdRecord): RegisterNode {
  return {
    id: 0,
    name: record.name,
    asmName: record.getString("AsmName"),
    record,
    isTuple: false,
    isArtificial: record.getBit("isArtificial"),
    isCovered: record.getBit("CoveredBySubRegs"),
    parts: [],
    partIndices: record.getRecords("SubRegIndices"),
  };
}

/** By `PositionOrder`, then by how many runs of letters and digits a name has, then by the letters, then the numbers. */
function inRegisterOrder(registers: readonly RegisterNode[]): RegisterNode[] {
  const keyed = registers.map((register) => {
    const runs = register.name.match(/\d+|\D+/g) ?? [];
    const words = runs.filter((_, index) => index % 2 === 0);
    const numbers = runs.filter((_, index) => index % 2 === 1).map((digits) => digits.padStart(12));
    const position = register.record.findInt("PositionOrder") ?? 0;
    return { register, position, runs: runs.length, text: [...words, ...numbers].join("\0") };
  });
  keyed.sort((a, b) => a.position - b.position || a.runs - b.runs || (a.text < b.text ? -1 : 1));
  return keyed.map(({ register }) => register);
}
