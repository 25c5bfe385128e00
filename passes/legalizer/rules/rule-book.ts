// A machine's rules for all opcodes, and what they decide.
import { InputError } from "../../../support/diagnostics.ts";
import { getOrAdd } from "../../../support/maps.ts";
import { closest } from "../../../support/suggest.ts";
import type { TargetDescription } from "../../target/description.ts";
import { type Opcode, opcodesIn, type Spelled, type SpelledKeys } from "../../target/opcode-names.ts";
import type { Type } from "../../target/types.ts";
import type { LegalizeStep } from "../family.ts";
import type { Rewrite } from "../hooks.ts";
import { holds, isType, type MemoryQuery, NO_ACCESSES, NO_TYPE, type Query, showQuery } from "./query.ts";
import { type Action, type Rule, RuleList } from "./rule-list.ts";
import { type Entry, rulesOf, type Strategy } from "./table.ts";

/** Equal queries get the same object. */
export interface Decision extends LegalizeStep {
  readonly query: Query;
  readonly action: Action;
  readonly rewrite?: Rewrite;
  /** Absent if no rule matched. */
  readonly rule?: Rule;
  /** The rule's place in its list, from 1. */
  readonly place: number;
}

export class RuleBook {
  readonly #lists = new Map<string, readonly Rule[]>();
  readonly #decisions = new Map<string, Decision>();
  readonly #description: TargetDescription;

  constructor(description: TargetDescription) {
    this.#description = description;
  }

  /** One list for all of the opcodes. An argument may name several, with spaces between them. */
  define<const Lists extends readonly string[]>(...opcodes: { [At in keyof Lists]: Spelled<Lists[At]> }): RuleList {
    const rules: Rule[] = [];
    this.#set(opcodes.join(" "), rules);
    return new RuleList((rule) => rules.push(rule));
  }

  /** A key names one opcode, or several with spaces between them. */
  table<Entries>(entries: Readonly<Record<string, Entry | Strategy>> & SpelledKeys<Entries>): void {
    for (const [key, entry] of Object.entries<Entry | Strategy>(entries)) {
      try {
        this.#set(key, rulesOf(entry));
      } catch (error) {
        throw error instanceof InputError ? new InputError(`in the entry for ${key}: ${error.message}`) : error;
      }
    }
  }

  /** Has the other book's rules tried ahead of these. */
  putFirst(other: RuleBook): void {
    other.#lists.forEach((rules, opcode) => this.#lists.set(opcode, [...rules, ...(this.#lists.get(opcode) ?? [])]));
  }

  actionFor(opcode: Opcode, ...types: readonly Type[]): Action {
    return this.decide({ opcode, types, memory: NO_ACCESSES }).action;
  }

  isLegal(opcode: Opcode, ...types: readonly Type[]): boolean {
    return this.actionFor(opcode, ...types) === "legal";
  }

  isLegalOrCustom(opcode: Opcode, ...types: readonly Type[]): boolean {
    const action = this.actionFor(opcode, ...types);
    return action === "legal" || action === "custom";
  }

  isUnsupported(opcode: Opcode, ...types: readonly Type[]): boolean {
    return this.actionFor(opcode, ...types) === "unsupported";
  }

  decide(query: Query): Decision {
    const { opcode, types, memory } = query;
    const key = `${opcode} ${types.map((type) => type.id).join()} ${memory.map(keyOfAccess).join()}`;
    return getOrAdd(this.#decisions, key, () => this.#firstMatch(query));
  }

  #set(opcodes: string, rules: readonly Rule[]): void {
    for (const opcode of opcodesIn(opcodes)) {
      this.#checkExists(opcode);
      if (this.#lists.has(opcode)) throw new InputError(`the legality rules of ${opcode} are defined twice`);
      this.#lists.set(opcode, rules);
    }
  }

  #checkExists(opcode: Opcode): void {
    if (this.#description.instruction(opcode)) return;
    const meant = closest(opcode, this.#description.data.instructions.keys());
    throw new InputError(`there is no opcode '${opcode}'${meant ? `; did you mean '${meant}'?` : ""}`);
  }

  #firstMatch(query: Query): Decision {
    const rules = this.#lists.get(query.opcode);
    const place = (rules ?? []).findIndex((rule) => holds(rule.applies, query)) + 1;
    const rule = rules?.[place - 1];
    const { typeIndex, to } = rule?.change ?? { typeIndex: 0, to: query.types[0] ?? NO_TYPE };
    const type = typeof to === "function" ? to(query.types[typeIndex], query) : to;
    if (!isType(type)) throw new InputError(`rule ${place} of ${query.opcode} gives no type for ${showQuery(query)}`);
    const action = rule?.action ?? (rules ? "unsupported" : actionWithoutRules(query));
    return { query, action, typeIndex, type, rewrite: rule?.rewrite, rule, place };
  }
}

function keyOfAccess({ type, align, ordering }: MemoryQuery): string {
  return `${type.id} ${align} ${ordering}`;
}

/** LLVM's defaults. */
function actionWithoutRules({ opcode, types }: Query): Action {
  if (types.length === 0) return "legal";
  if (types.some((type) => type.kind !== "scalar")) return "unsupported";
  return opcode === "G_TRUNC" ? "legal" : opcode === "G_FNEG" ? "lower" : "unsupported";
}

/** The action cannot give the new type, as when `widenScalar` asks for a narrower one. Trying might never end. */
export function leadsNowhere({ query, action, typeIndex, type: to }: Decision): boolean {
  const from = query.types[typeIndex];
  if (action === "widenScalar") return to.element.bits <= from.element.bits;
  if (action === "narrowScalar") return to.element.bits >= from.element.bits;
  return action === "bitcast" && to.bits !== from.bits;
}

/** `G_ADD s8: widenScalar type 0 to s32, by rule 4: minScalar(0, s32)` */
export function showDecision({ query, action, typeIndex, type, rule, place }: Decision): string {
  const change = rule?.change ? ` type ${typeIndex} to ${type.name}` : "";
  const reason = rule
    ? `by rule ${place}: ${rule.call[0]}(${rule.call.slice(1).map(showArgument).join(", ")})`
    : "as no rule matches";
  return `${showQuery(query)}: ${action}${change}, ${reason}`;
}

const MOST_ROWS_SHOWN = 4;

function showArgument(argument: unknown): string {
  if (Array.isArray(argument)) {
    const shown = argument.slice(0, MOST_ROWS_SHOWN).map(showArgument);
    return `[${shown.join(", ")}${argument.length > shown.length ? ", ..." : ""}]`;
  }
  return typeof argument === "number" ? String(argument) : (argument as Type | Rewrite).name || "...";
}
