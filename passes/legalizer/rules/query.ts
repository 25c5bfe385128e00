// What a rule sees of an instruction, and the usual questions about it.
import { InputError } from "../../../support/diagnostics.ts";
import { memoized } from "../../../support/memoized.ts";
import { isPowerOfTwo } from "../../mir/analysis/bits.ts";
import type { Instruction } from "../../mir/instruction.ts";
import { type AtomicOrdering, alignmentOf } from "../../mir/memory.ts";
import type { InstructionInfo } from "../../target/data.ts";
import type { Opcode } from "../../target/opcode-names.ts";
import { scalar, type Type } from "../../target/types.ts";

export interface MemoryQuery {
  readonly type: Type;
  /** In bytes. */
  readonly align: number;
  readonly ordering?: AtomicOrdering;
}

export interface Query {
  readonly opcode: Opcode;
  /** By type index. */
  readonly types: readonly Type[];
  readonly memory: readonly MemoryQuery[];
}

export type Condition = (query: Query) => boolean;

/** One type for each type index from 0 on. A lone type stands for index 0. */
export type TypeRow = Type | readonly Type[];

/** For a register or an access that has no type. No rule lists it. */
export const NO_TYPE: Type = scalar(0);

export const NO_ACCESSES: readonly MemoryQuery[] = [];

/** For each type index, the first operand that has it. */
const typedOperandsOf = memoized(({ operands }: InstructionInfo): readonly number[] => {
  const all = operands.map((operand) => operand.typeIndex);
  return [...all.keys()].filter((index) => all[index] !== undefined && all.indexOf(all[index]) === index);
});

function typeAt({ opcode, operands, fn }: Instruction, index: number): Type {
  // An unmerge has any number of results ahead of its source.
  const operand = operands[index > 0 && opcode === "G_UNMERGE_VALUES" ? operands.length - 1 : index];
  return (operand?.kind === "register" && fn.registers.typeOf(operand.register)) || NO_TYPE;
}

/** Its types have no kinds, except those whose element is `shown`. */
export function queryOf(instruction: Instruction, shown?: Type): Query {
  const { opcode, descriptor, memory, fn } = instruction;
  const types = typedOperandsOf(descriptor).map((index) => {
    const stated = shown && fn.hiddenKinds?.typeAt(instruction, index);
    return stated && stated.element === shown ? stated : typeAt(instruction, index);
  });
  const accesses = memory.map((access) => ({
    type: access.type ?? NO_TYPE,
    align: alignmentOf(access),
    ordering: access.ordering,
  }));
  return { opcode, types, memory: accesses };
}

export function showQuery({ opcode, types, memory }: Query): string {
  const accesses = memory.map(
    ({ type, align, ordering }) => ` (${ordering ? `${ordering} ` : ""}${type.name}, align ${align})`,
  );
  return `${opcode} ${types.map((type) => type.name).join(", ")}${accesses.join("")}`.trimEnd();
}

/** Every row that takes one type from each list. */
export function product(...choices: readonly (readonly Type[])[]): Type[][] {
  return choices.reduce<Type[][]>((rows, types) => rows.flatMap((row) => types.map((type) => [...row, type])), [[]]);
}

/** Rows of the types at one place in both lists. With one list, types 0 and 1 are equal. */
export function pairs(firsts: readonly Type[], seconds: readonly Type[] = firsts): Type[][] {
  return firsts.map((type, index) => [type, seconds[index]]);
}

/** Hooks modules are plain JavaScript, so what they pass is checked. */
export function isType(value: unknown): value is Type {
  return typeof value === "object" && value !== null && "element" in value;
}

const isRow = (row: unknown): boolean => (Array.isArray(row) ? row.length > 0 && row.every(isType) : isType(row));

export function checkRows(rows: unknown): void {
  if (!Array.isArray(rows) || !rows.every(isRow))
    throw new InputError("expected a list of types, or of lists of types");
}

export function matchesAny(rows: readonly TypeRow[]): Condition {
  checkRows(rows);
  return ({ types }) =>
    rows.some((row) => ("kind" in row ? row === types[0] : row.every((type, index) => type === types[index])));
}

/** Tests a condition. It catches `isVector` written for `isVector(0)`, whose result, a function, would count as true. */
export function holds(condition: Condition, query: Query): boolean {
  const answer: unknown = condition(query);
  if (typeof answer !== "function") return Boolean(answer);
  throw new InputError(`in the rules of ${query.opcode}, '${condition.name}' must be called, as in isVector(0)`);
}

export function all(...conditions: readonly Condition[]): Condition {
  return (query) => conditions.every((condition) => holds(condition, query));
}

export function any(...conditions: readonly Condition[]): Condition {
  return (query) => conditions.some((condition) => holds(condition, query));
}

export function typeIs(index: number, ...choices: readonly Type[]): Condition {
  return ({ types }) => choices.includes(types[index]);
}

export function isScalar(index: number): Condition {
  return ({ types }) => types[index].kind === "scalar";
}

export function isVector(index: number): Condition {
  return ({ types }) => types[index].kind === "vector";
}

export function isPointerVector(index: number): Condition {
  return ({ types }) => types[index].kind === "vector" && types[index].element.kind === "pointer";
}

export function scalarWiderThan(index: number, bits: number): Condition {
  return ({ types }) => types[index].kind === "scalar" && types[index].bits > bits;
}

export function scalarNarrowerThan(index: number, bits: number): Condition {
  return ({ types }) => types[index].kind === "scalar" && types[index].bits < bits;
}

/** Holds for a scalar too, which is its own element. */
export function elementWiderThan(index: number, bits: number): Condition {
  return ({ types }) => types[index].element.bits > bits;
}

export function isAtomic({ memory }: Query): boolean {
  return memory[0]?.ordering !== undefined;
}

/** The access touches 3, 5, 6 or another such number of bytes. */
export function hasOddAccessSize({ memory }: Query): boolean {
  return !isPowerOfTwo(Math.ceil((memory[0]?.type.bits ?? 0) / 8));
}

/** The access is not a power of two of whole bytes. */
export function hasOddAccessBits(query: Query): boolean {
  return hasOddAccessSize(query) || query.memory[0].type.bits % 8 !== 0;
}
