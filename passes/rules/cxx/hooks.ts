// What a target tells the evaluator about C++ that its .td files call but do not hold.
import type { FloatFormat } from "../../mir/floats.ts";

/** An integer of any width. `bits` is its unsigned value. */
export interface ApInt {
  readonly width: number;
  readonly bits: bigint;
}

/** A floating-point constant, as its format and bit pattern. */
export interface ApFloat {
  readonly format: FloatFormat;
  readonly bits: bigint;
}

/**
 * A function written in JavaScript. Types are spelled as in C++. An integer type arrives as a bigint, and may be
 * returned as a boolean, number or bigint. `APInt` is an ApInt, `APFloat` an ApFloat, `double` a number and `string`
 * a string. An `opaque` value passes through the snippet untouched.
 */
export interface CxxFunction {
  readonly returns: string;
  /** Template arguments come first. For a method, the object comes before those. */
  readonly takes: readonly string[];
  readonly run: (...args: never[]) => unknown;
}

/** The C++ names that a target's predicates and conditions use. */
export interface TargetConditions {
  /**
   * Methods of the subtarget or of the function's info, and constants, as C++ expressions: `isThumb2` is
   * `isThumb() && hasThumb2()`. A key may name parameters: `isWide(bits)`. An expression may use the fields that
   * features set, and `feature("name")`, `attribute("name"[, "value"])`, `triple("part", "regex")`,
   * `setting("llc-option", "value")`, `moduleFlag("name")`, `property("name")` and `unknown("why")`.
   */
  readonly definitions?: Readonly<Record<string, string>>;
  /** By their qualified C++ name, without `llvm::`. */
  readonly functions?: Readonly<Record<string, CxxFunction>>;
  /** For a field that features set to an enumerator or a number: its default, then any enumerators in rising order. */
  readonly enumerations?: Readonly<Record<string, readonly string[]>>;
}
