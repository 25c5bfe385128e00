// Finds one check's pattern in a range of the input.
import { LimitError } from "../../support/diagnostics.ts";
import { buildAutomaton, type Slots, type Subject } from "../../support/regex/automaton.ts";
import { parseRegex } from "../../support/regex/parse.ts";
import { search, searchWithGroups } from "../../support/regex/search.ts";
import { appendStep, type Step } from "../../support/regex/steps.ts";
import { RegexError } from "../../support/regex/tree.ts";
import { foldCase, type Span } from "./bytes.ts";
import { type Check, hasOwnBackreference, isSubstitution, regexSource, type Substitution } from "./check.ts";
import { matchNearby } from "./nearby.ts";
import { evaluate, formatNumber, OVERFLOW, parseNumber, undefinedVariable } from "./numeric.ts";
import { checkError, type Problem } from "./problem.ts";
import type { Variables } from "./variables.ts";

export class Matcher {
  readonly text: string;
  readonly variables: Variables;
  readonly #folded: string | undefined;
  readonly #nearbySlots = new Array<number>(8).fill(0);
  /** Of the last match, and the offset that they count from. */
  #slots: Slots = [];
  #slotsOffset = 0;

  constructor(text: string, variables: Variables, ignoreCase: boolean) {
    this.text = text;
    this.variables = variables;
    this.#folded = ignoreCase ? foldCase(text) : undefined;
  }

  /** The first match, which also sets the check's variables. A pattern with `problemsOf` never matches. */
  find(check: Check, from: number, to: number): Span | undefined {
    const { fixed, definitions } = check.pattern;
    const exact = this.text.slice(from, to);
    const folded = this.#folded?.slice(from, to);
    if (fixed !== undefined) {
      const at = folded === undefined ? exact.indexOf(fixed) : folded.indexOf(foldCase(fixed));
      return at < 0 ? undefined : { start: from + at, end: from + at + fixed.length };
    }

    const { kind } = check.directive;
    if (kind === "eof") return { start: to, end: to };
    const nearby = folded === undefined ? matchNearby(check, exact, this, this.#nearbySlots) : undefined;
    const slots = nearby ?? this.#searchWithinLimits(check, { exact, folded: folded ?? exact });
    if (!slots) return undefined;
    for (let index = 0; index < definitions.length; index++) {
      const { name, group, number } = definitions[index];
      const value = exact.slice(slots[2 * group], slots[2 * group + 1]);
      if (number) number.value = parseNumber(value, number.format);
      else this.variables.strings.set(name, value);
    }
    this.#slots = slots;
    this.#slotsOffset = from;
    // -EMPTY's pattern starts with the line feed before the empty line.
    return { start: from + slots[kind === "empty" ? 1 : 0], end: from + slots[1] };
  }

  /** The span of each definition of the check that has just been found. */
  capturesOf({ pattern }: Check): Span[] {
    const offsetIn = (slot: number): number => this.#slotsOffset + this.#slots[slot];
    return pattern.definitions.map(({ group }) => ({ start: offsetIn(2 * group), end: offsetIn(2 * group + 1) }));
  }

  /** Why the check's substitutions have no value just now. */
  problemsOf(check: Check): Problem[] {
    const problems: Problem[] = [];
    for (const part of check.pattern.parts) if (isSubstitution(part)) this.valueOf(part, problems);
    return problems;
  }

  valueOf(part: Substitution, problems?: Problem[]): string | undefined {
    if (part.kind === "string") {
      const value = this.variables.strings.get(part.name);
      if (value === undefined) problems?.push(undefinedVariable(part));
      return value;
    }
    const reasons: Problem[] = [];
    if (part.line !== undefined) this.variables.line.value = BigInt(part.line);
    let value: bigint | undefined;
    try {
      value = evaluate(part.expression, reasons);
    } catch (error) {
      throw error instanceof LimitError ? checkError(error.message, part) : error;
    }
    const text = value === undefined ? undefined : formatNumber(value, part.format);
    if (text !== undefined) return text;
    const message = `unable to substitute variable or numeric expression: ${OVERFLOW.message}`;
    for (const reason of value === undefined ? reasons : [OVERFLOW]) {
      problems?.push(reason === OVERFLOW ? { message, range: part } : reason);
    }
    return undefined;
  }

  #searchWithinLimits(check: Check, subject: Subject): Slots | undefined {
    try {
      return hasOwnBackreference(check.pattern.parts)
        ? this.#searchAsOneRegex(check, subject)
        : this.#search(check, subject);
    } catch (error) {
      throw error instanceof LimitError ? checkError(error.message, check.file.range(check.start)) : error;
    }
  }

  #search(check: Check, subject: Subject): Slots | undefined {
    const folds = this.#folded !== undefined;
    const steps: Step[] = [];
    for (const part of check.pattern.parts) {
      if (part.kind === "regex") {
        for (const step of part.steps) appendStep(steps, step);
      } else if (part.kind === "save" || part.kind === "backreference" || (part.kind === "text" && !folds)) {
        appendStep(steps, part);
      } else {
        const text = part.kind === "text" ? part.text : this.valueOf(part);
        if (text === undefined) return undefined;
        appendStep(steps, { kind: "text", text: folds ? foldCase(text) : text });
      }
    }
    // In LLVM a pattern that is empty once its variables are filled in matches nothing.
    if (steps.length === 0 && regexSource(check.pattern.parts) === "") return undefined;
    return search(steps, subject);
  }

  /** A regex's own `\1` counts the groups of the whole pattern, so the pieces cannot be taken one by one. */
  #searchAsOneRegex(check: Check, subject: Subject): Slots | undefined {
    const values = check.pattern.parts.filter(isSubstitution).map((part) => this.valueOf(part));
    if (!values.every((value) => value !== undefined)) return undefined;
    try {
      const { branches } = parseRegex(regexSource(check.pattern.parts, values), {
        ignoreCase: this.#folded !== undefined,
        isMultiline: true,
      });
      return searchWithGroups(buildAutomaton(branches), subject);
    } catch (error) {
      if (error instanceof RegexError) return undefined;
      throw error;
    }
  }
}
