// The ordered rules of one or more opcodes. The first that matches decides; it builds no instructions.
import { InputError } from "../../../support/diagnostics.ts";
import { isPowerOfTwo } from "../../mir/analysis/bits.ts";
import { alignTo, powerOfTwoCeiling } from "../../mir/ir/data-layout.ts";
import { type Type, vector, withElement, withElementBits } from "../../target/types.ts";
import type { SharedAction } from "../family.ts";
import type { Rewrite } from "../hooks.ts";
import { all, type Condition, holds, isType, matchesAny, type Query, type TypeRow } from "./query.ts";

export type Action = SharedAction | "legal" | "custom" | "unsupported";

/** The new type, or how to work it out from the old one. */
export type NewType = Type | ((type: Type, query: Query) => Type);

/** Types 0 and 1, a type as large as the access, and the least alignment in bytes (1 by default). */
export type MemoryRow = readonly [Type, Type, Type, number?];

export interface Rule {
  readonly action: Action;
  readonly applies: Condition;
  readonly change?: { readonly typeIndex: number; readonly to: NewType };
  readonly rewrite?: Rewrite;
  /** The call that made it, for traces. */
  readonly call: readonly [method: string, ...args: unknown[]];
}

type IndexedCall = readonly [method: string, index: number, ...args: unknown[]];
type TypeTest = (type: Type, query: Query) => boolean;

const always: Condition = () => true;
const isFixedVector = (type: Type): boolean => type.kind === "vector" && !type.scalable;
const hasOddElement = (type: Type): boolean => !isPowerOfTwo(type.element.bits);

/** An `index` is a type index. A method with `OrElement` in its name applies to a vector's elements as well as to a scalar. */
export class RuleList {
  readonly #push: (rule: Rule) => unknown;

  constructor(push: (rule: Rule) => unknown) {
    this.#push = push;
  }

  /** A view of this list whose rules apply only to instructions for which `condition` holds. */
  where(condition: Condition): RuleList {
    if (typeof condition !== "function") throw new InputError("where expects a condition");
    return new RuleList((rule) => this.#push({ ...rule, applies: all(condition, rule.applies) }));
  }

  /** Adds more rules only if `condition` holds. */
  when(condition: boolean, add: (list: this) => unknown): this {
    if (condition) add(this);
    return this;
  }

  legal(): this {
    return this.#add("legal", always, ["legal"]);
  }

  legalFor(rows: readonly TypeRow[]): this {
    return this.#add("legal", matchesAny(rows), ["legalFor", rows]);
  }

  legalIf(condition: Condition): this {
    return this.#add("legal", condition, ["legalIf", condition]);
  }

  legalForMemory(rows: readonly MemoryRow[]): this {
    const applies: Condition = ({ types, memory: [access] }) =>
      rows.some(
        ([first, second, stored, align = 1]) =>
          first === types[0] && second === types[1] && stored.bits === access?.type.bits && access.align >= align,
      );
    return this.#add("legal", applies, ["legalForMemory", rows]);
  }

  lower(): this {
    return this.#add("lower", always, ["lower"]);
  }

  lowerFor(rows: readonly TypeRow[]): this {
    return this.#add("lower", matchesAny(rows), ["lowerFor", rows]);
  }

  lowerIf(condition: Condition): this {
    return this.#add("lower", condition, ["lowerIf", condition]);
  }

  libcall(): this {
    return this.#add("libcall", always, ["libcall"]);
  }

  libcallFor(rows: readonly TypeRow[]): this {
    return this.#add("libcall", matchesAny(rows), ["libcallFor", rows]);
  }

  libcallIf(condition: Condition): this {
    return this.#add("libcall", condition, ["libcallIf", condition]);
  }

  custom(rewrite: Rewrite): this {
    return this.#add("custom", always, ["custom", rewrite], rewrite);
  }

  customFor(rows: readonly TypeRow[], rewrite: Rewrite): this {
    return this.#add("custom", matchesAny(rows), ["customFor", rows, rewrite], rewrite);
  }

  customIf(condition: Condition, rewrite: Rewrite): this {
    return this.#add("custom", condition, ["customIf", condition, rewrite], rewrite);
  }

  unsupported(): this {
    return this.#add("unsupported", always, ["unsupported"]);
  }

  unsupportedIf(condition: Condition): this {
    return this.#add("unsupported", condition, ["unsupportedIf", condition]);
  }

  widenScalarIf(condition: Condition, index: number, to: NewType): this {
    return this.#changeIf("widenScalar", condition, index, to);
  }

  narrowScalarIf(condition: Condition, index: number, to: NewType): this {
    return this.#changeIf("narrowScalar", condition, index, to);
  }

  moreElementsIf(condition: Condition, index: number, to: NewType): this {
    return this.#changeIf("moreElements", condition, index, to);
  }

  fewerElementsIf(condition: Condition, index: number, to: NewType): this {
    return this.#changeIf("fewerElements", condition, index, to);
  }

  bitcastIf(condition: Condition, index: number, to: NewType): this {
    return this.#changeIf("bitcast", condition, index, to);
  }

  minScalar(index: number, least: Type, condition: Condition = always): this {
    const test: TypeTest = (type, query) => type.kind === "scalar" && type.bits < least.bits && holds(condition, query);
    return this.#change("widenScalar", test, least, ["minScalar", index, least]);
  }

  maxScalar(index: number, most: Type, condition: Condition = always): this {
    const test: TypeTest = (type, query) => type.kind === "scalar" && type.bits > most.bits && holds(condition, query);
    return this.#change("narrowScalar", test, most, ["maxScalar", index, most]);
  }

  clampScalar(index: number, least: Type, most: Type): this {
    return this.minScalar(index, least).maxScalar(index, most);
  }

  minScalarOrElement(index: number, least: Type, condition: Condition = always): this {
    const test: TypeTest = (type, query) => type.element.bits < least.bits && holds(condition, query);
    return this.#change("widenScalar", test, (type) => withElement(type, least), ["minScalarOrElement", index, least]);
  }

  maxScalarOrElement(index: number, most: Type, condition: Condition = always): this {
    const test: TypeTest = (type, query) => type.element.bits > most.bits && holds(condition, query);
    return this.#change("narrowScalar", test, (type) => withElement(type, most), ["maxScalarOrElement", index, most]);
  }

  /** A size that is a power of two already stays, even below `leastBits`. */
  widenScalarToNextPow2(index: number, leastBits: number = 0): this {
    const test: TypeTest = (type) => type.kind === "scalar" && hasOddElement(type);
    return this.#roundUp(test, leastBits, ["widenScalarToNextPow2", index]);
  }

  /** A size that is a power of two already stays, even below `leastBits`. */
  widenScalarOrElementToNextPow2(index: number, leastBits: number = 0): this {
    return this.#roundUp(hasOddElement, leastBits, ["widenScalarOrElementToNextPow2", index]);
  }

  widenScalarOrElementToNextPow2OrMin(index: number, leastBits: number): this {
    const test: TypeTest = (type) => type.element.bits < leastBits || hasOddElement(type);
    return this.#roundUp(test, leastBits, ["widenScalarOrElementToNextPow2OrMin", index, leastBits]);
  }

  widenScalarToNextMultipleOf(index: number, bits: number): this {
    const test: TypeTest = (type) => type.kind === "scalar" && type.bits % bits !== 0;
    return this.#widen(test, (type) => alignTo(type.bits, bits), ["widenScalarToNextMultipleOf", index, bits]);
  }

  /** Widens the elements of a vector that is smaller than `bits` in all. */
  widenElementsToFill(index: number, bits: number): this {
    const test: TypeTest = (type) => isFixedVector(type) && type.bits < bits;
    return this.#widen(test, (type) => Math.floor(bits / type.count), ["widenElementsToFill", index, bits]);
  }

  /** Widens a type that is smaller, as a whole, than the elements of type `other`. */
  minScalarSameAs(index: number, other: number): this {
    const test: TypeTest = (type, { types }) => type.bits < types[other].element.bits;
    return this.#change("widenScalar", test, elementSizeOf(other), ["minScalarSameAs", index, other]);
  }

  /** Narrows a type that is larger, as a whole, than the elements of type `other`. */
  maxScalarSameAs(index: number, other: number): this {
    const test: TypeTest = (type, { types }) => type.bits > types[other].element.bits;
    return this.#change("narrowScalar", test, elementSizeOf(other), ["maxScalarSameAs", index, other]);
  }

  scalarSameSizeAs(index: number, other: number): this {
    return this.minScalarSameAs(index, other).maxScalarSameAs(index, other);
  }

  minScalarOrElementSameAs(index: number, other: number, condition: Condition = always): this {
    const test: TypeTest = (type, query) =>
      type.element.bits < query.types[other].element.bits && holds(condition, query);
    return this.#change("widenScalar", test, elementSizeOf(other), ["minScalarOrElementSameAs", index, other]);
  }

  maxScalarOrElementSameAs(index: number, other: number, condition: Condition = always): this {
    const test: TypeTest = (type, query) =>
      type.element.bits > query.types[other].element.bits && holds(condition, query);
    return this.#change("narrowScalar", test, elementSizeOf(other), ["maxScalarOrElementSameAs", index, other]);
  }

  scalarize(index: number, condition: Condition = always): this {
    const test: TypeTest = (type, query) => type.kind === "vector" && holds(condition, query);
    return this.#change("fewerElements", test, (type) => type.element, ["scalarize", index]);
  }

  moreElementsToNextPow2(index: number): this {
    return this.#pad((type) => powerOfTwoCeiling(type.count), ["moreElementsToNextPow2", index]);
  }

  /** Each bound applies to vectors of its own element type. */
  minElements(index: number, ...bounds: readonly Type[]): this {
    for (const least of bounds)
      this.#pad((type) => (type.element === least.element ? least.count : 0), ["minElements", index, least]);
    return this;
  }

  /** Each bound applies to vectors of its own element type. A scalar is a bound of one element. */
  maxElements(index: number, ...bounds: readonly Type[]): this {
    for (const most of bounds) {
      const test: TypeTest = (type) => isFixedVector(type) && type.element === most.element && type.count > most.count;
      this.#change("fewerElements", test, most, ["maxElements", index, most]);
    }
    return this;
  }

  clampElements(index: number, least: Type, most: Type): this {
    return this.minElements(index, least).maxElements(index, most);
  }

  /** Pads a vector of `unit`'s element type to a multiple of `unit`. */
  alignElementsTo(index: number, unit: Type): this {
    const count = (type: Type): number => (type.element === unit.element ? alignTo(type.count, unit.count) : 0);
    return this.#pad(count, ["alignElementsTo", index, unit]);
  }

  /** Adds lanes to a fixed vector that has fewer than `count` gives. */
  #pad(count: (type: Type) => number, call: IndexedCall): this {
    const test: TypeTest = (type) => isFixedVector(type) && type.count < count(type);
    return this.#change("moreElements", test, (type) => vector(count(type), type.element), call);
  }

  #widen(test: TypeTest, elementBits: (type: Type) => number, call: IndexedCall): this {
    return this.#change("widenScalar", test, (type) => withElementBits(type, elementBits(type)), call);
  }

  #roundUp(test: TypeTest, leastBits: number, call: IndexedCall): this {
    return this.#widen(test, (type) => Math.max(powerOfTwoCeiling(type.element.bits), leastBits), call);
  }

  #add(action: Action, applies: Condition, call: Rule["call"], rewrite?: Rewrite): this {
    if (typeof applies !== "function") throw new InputError(`${call[0]} expects a condition`);
    if (action === "custom" && typeof rewrite !== "function")
      throw new InputError(`${call[0]} expects a function that rewrites the instruction`);
    this.#push({ action, applies, call, rewrite });
    return this;
  }

  #changeIf(action: SharedAction, condition: Condition, typeIndex: number, to: NewType): this {
    const call = [`${action}If`, condition, typeIndex, to] as const;
    this.#push({ action, applies: condition, change: { typeIndex, to }, call });
    return this;
  }

  #change(action: SharedAction, test: TypeTest, to: NewType, call: IndexedCall): this {
    const typeIndex = call[1];
    if (typeof typeIndex !== "number" || call.includes(undefined) || !(isType(to) || typeof to === "function"))
      throw new InputError(`${call[0]} expects a type index, then its bound`);
    const applies: Condition = (query) => typeIndex < query.types.length && test(query.types[typeIndex], query);
    this.#push({ action, applies, change: { typeIndex, to }, call });
    return this;
  }
}

/** The same shape, with elements as large as those of type `other`. */
function elementSizeOf(other: number): NewType {
  return (type, { types }) => withElementBits(type, types[other].element.bits);
}
