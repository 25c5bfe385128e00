// Drafts the test for one rule, from its matchers and the picks for what they leave open.

import { numbersIn } from "../instruction-select/target-code.ts";
import { FLAG_KEYWORDS, Flag } from "../mir/flags.ts";
import { floatFormatOfWidth, floatToNumber } from "../mir/floats.ts";
import type { MemoryOperand } from "../mir/memory.ts";
import { type FloatPredicate, type IntPredicate, immediate, integer } from "../mir/operands.ts";
import type { EvalContext } from "../rules/cxx/formula.ts";
import { operandName } from "../rules/matcher/explain.ts";
import { checkOf, checksOf, intrinsicOf } from "../rules/queries.ts";
import type { ImmediatePredicate, Rule } from "../rules/rule.ts";
import { hasTrait } from "../target/opcodes.ts";
import type { Type } from "../target/types.ts";
import { accessTypesFor, alignmentsFor, directionOf, needsAccess, orderingsFor } from "./accesses.ts";
import { type Chooser, NoOption } from "./choices.ts";
import type { Draft, Operation, Source, Value } from "./draft.ts";
import type { Example } from "./hooks.ts";
import type { ImmediateSolver } from "./immediates.ts";
import { Placement } from "./placement.ts";
import type { Home } from "./registers.ts";
import type { Slot, Slots } from "./slots.ts";
import { TestWriter, valueOf, type WriterKit } from "./writer.ts";

export interface SketchKit extends WriterKit {
  readonly immediates: ImmediateSolver;
  readonly situation: EvalContext;
}

const FAST_MATH =
  Flag.NoNaNs |
  Flag.NoInfs |
  Flag.NoSignedZeros |
  Flag.AllowReciprocal |
  Flag.Contract |
  Flag.ApproximateFunctions |
  Flag.Reassociate;
const FLAG_OPTIONS = new Map<string, number>([
  ["none", 0],
  ...[...FLAG_KEYWORDS]
    .filter(([keyword]) => /^(disjoint|nneg|nuw|nsw|exact|contract|nnan|ninf|nsz|arcp|afn|reassoc)$/.test(keyword))
    .reverse(),
  ["nuw nsw", Flag.NoUnsignedWrap | Flag.NoSignedWrap],
  ["all fast-math flags", FAST_MATH],
]);
const FLAG_NAMES = [...FLAG_OPTIONS.keys()];

const USES = ["one", "two"];
const SOURCES = ["direct", "a copy"];
const INPUT: Example = {};

/** An unchecked immediate is often a mode or a lane, so it stays this small. */
const FREE_VALUES = 3;

const showHome = ({ bank, registerClass }: Home): string => (bank ?? registerClass)!.name.toLowerCase();

function showExample({ constant, immediate, opcode, operands = [] }: Example): string {
  return opcode ? `${opcode}(${operands.map(showExample).join(", ")})` : String(constant ?? immediate ?? "input");
}

function fixed(type: Type): Type {
  if (type.scalable) throw new NoOption("LLVM sees no constant in a scalable vector");
  return type;
}

/** The constructor throws NoOption. */
export class Sketch {
  readonly draft: Draft;
  /** Parallel to the rule's instructions. */
  readonly matched: Operation[] = [];
  readonly #rule: Rule;
  readonly #slots: Slots;
  readonly #kit: SketchKit;
  readonly #chooser: Chooser;
  readonly #writer: TestWriter;
  readonly #placement: Placement;
  readonly #made = new Map<Slot, Source>();
  readonly #alive: Value[] = [];
  /** The options of each immediate so far. Equal immediates would hide a rule that mixes them up. */
  readonly #valueLists: (readonly bigint[])[] = [];

  constructor(rule: Rule, slots: Slots, kit: SketchKit, chooser: Chooser) {
    this.#rule = rule;
    this.#slots = slots;
    this.#kit = kit;
    this.#chooser = chooser;
    this.#writer = new TestWriter(kit);
    this.#placement = new Placement(rule, slots, kit);
    this.#operation(0);
    this.draft = this.#writer.finish(this.#alive);
  }

  #ofSlot(what: string, { instruction, operand }: Slot): () => string {
    return () =>
      `the ${what} of ${operandName(this.#rule, instruction, operand)}${instruction === 0 ? "" : ` #${instruction}`}`;
  }

  #ofInstruction(what: string, at: number): () => string {
    const opcode = this.#placement.descriptors[at].name;
    return () => `the ${what} of ${at === 0 ? opcode : `the nested ${opcode} #${at}`}`;
  }

  #homeOf(slot: Slot, type: Type): Home {
    return this.#chooser.pick("bank", this.#ofSlot("bank", slot), this.#placement.homesOf(slot, type), showHome);
  }

  #operation(at: number): Operation {
    const placement = this.#placement;
    const matcher = this.#rule.instructions[at];
    const opcode = matcher.opcodes[0];
    const slots = this.#slots[at];
    const resultCount = placement.resultCount(at);
    const sources = slots.slice(resultCount).map((slot) => this.#source(slot));
    const results = slots.slice(0, resultCount).map((slot) => {
      const type = placement.typeOf(slot);
      return valueOf(type, this.#homeOf(slot, type));
    });
    const splat = checkOf(matcher.checks, "splat");
    if (splat) sources.push(...this.#writer.lanes(fixed(results[0].type), splat.of === "zeros" ? 0n : -1n));
    const flags = FLAG_OPTIONS.get(this.#chooser.pick("flags", this.#ofInstruction("flags", at), FLAG_NAMES));
    const memory = needsAccess(matcher, placement.descriptors[at]) ? [this.#access(at, results, sources)] : undefined;

    const uses = checkOf(matcher.checks, "uses")?.count;
    if (at === 0 && uses !== 0) this.#alive.unshift(...results);
    const isOpen = results.length > 0 && uses === undefined;
    if (isOpen && this.#chooser.pick("uses", this.#ofInstruction("uses", at), USES) === "two")
      this.#alive.push(results[0]);

    const operation = { opcode, results, sources, flags, memory };
    this.#writer.append(operation, at > 0 && (splat !== undefined || hasTrait(opcode, "constant")));
    return (this.matched[at] = operation);
  }

  #access(at: number, results: readonly Value[], sources: readonly Source[]): MemoryOperand {
    const matcher = this.#rule.instructions[at];
    const descriptor = this.#placement.descriptors[at];
    const chooser = this.#chooser;
    const read = sources.filter((source) => source.kind === "value").map(({ type }) => type);
    const first = results.at(0) ?? sources.at(0);
    const isValue = first?.kind === "value" && (first.type.kind !== "pointer" || /(LOAD|STORE)$/.test(descriptor.name));
    const types = accessTypesFor(matcher, isValue ? first.type : undefined);
    const type = chooser.pick("memory", this.#ofInstruction("accessed type", at), types, ({ name }) => name);
    const ordering = chooser.pick("memory", this.#ofInstruction("ordering", at), orderingsFor(matcher));
    const isAtomic = ordering !== "not_atomic";
    const { isLoad, isStore } = directionOf(
      descriptor,
      read.some(({ kind }) => kind !== "pointer"),
    );
    return {
      isLoad,
      isStore,
      type,
      baseAlign: chooser.pick("memory", this.#ofInstruction("alignment", at), alignmentsFor(matcher, type)),
      offset: 0,
      addressSpace: read.findLast(({ kind }) => kind === "pointer")?.addressSpace ?? 0,
      ordering: isAtomic ? ordering : undefined,
      failureOrdering: isAtomic && descriptor.name.includes("CMPXCHG") ? "monotonic" : undefined,
    };
  }

  #source(slot: Slot): Source {
    let source = this.#made.get(slot);
    if (!source) this.#made.set(slot, (source = this.#nonRegister(slot) ?? this.#register(slot)));
    return source;
  }

  #nonRegister(slot: Slot): Source | undefined {
    const { checks, instruction: at, operand } = slot;
    const opcode = this.#placement.descriptors[at].name;
    if (opcode === "G_CONSTANT" || opcode === "G_FCONSTANT") return this.#constantValue(slot, opcode === "G_FCONSTANT");
    if (opcode === "G_FRAME_INDEX") return { kind: "stackSlot" };
    if (opcode === "G_GLOBAL_VALUE") return { kind: "self" };
    for (const check of checks) {
      if (check.kind === "intrinsic") return { kind: "intrinsic", name: check.name };
      if (check.kind === "block") return { kind: "branchTarget" };
      if (check.kind === "literal") return immediate(BigInt(check.value));
      if (check.kind !== "comparison") continue;
      return check.float
        ? { kind: "floatPredicate", predicate: check.predicate as FloatPredicate }
        : { kind: "intPredicate", predicate: check.predicate as IntPredicate };
    }
    if (operand === 1 && opcode === "G_ICMP") return { kind: "intPredicate", predicate: "eq" };
    if (operand === 1 && opcode === "G_FCMP") return { kind: "floatPredicate", predicate: "oeq" };
    const isImmediate =
      checks.length === 0 ? this.#isDeclaredImmediate(slot) : checks.some(({ kind }) => kind.startsWith("immediate"));
    if (!isImmediate) return undefined;
    return immediate(
      this.#integer(
        slot,
        checksOf(checks, "immediatePredicate").map(({ predicate }) => predicate),
        64,
      ),
    );
  }

  #isDeclaredImmediate({ instruction: at, operand }: Slot): boolean {
    const name = intrinsicOf(this.#rule.instructions[at]);
    const intrinsic = name === undefined ? undefined : this.#kit.description.intrinsic(name);
    if (intrinsic) return intrinsic.immediateParameters.includes(operand - this.#placement.resultCount(at) - 1);
    return this.#placement.descriptors[at].operands[operand]?.operandType.includes("IMM") ?? false;
  }

  #constantValue(slot: Slot, isFloat: boolean): Source {
    const { bits } = this.#placement.typeOf(this.#slots[slot.instruction][0]);
    const { checks } = this.#rule.instructions[slot.instruction];
    const predicates = checksOf(checks, "constantPredicate").map(({ predicate }) => predicate);
    if (!isFloat) {
      const literal = checkOf(slot.checks, "literal");
      return integer(bits, literal ? BigInt(literal.value) : this.#integer(slot, predicates, bits));
    }
    const format = floatFormatOfWidth(bits);
    if (!format) throw new NoOption(`no floating-point format has ${bits} bits`);
    const patterns = this.#kit.immediates.floats(predicates, format, this.#kit.situation);
    const show = (pattern: bigint): string => String(floatToNumber(format, pattern));
    return { kind: "float", format, pattern: this.#chooser.pick("value", this.#ofSlot("value", slot), patterns, show) };
  }

  #integer(slot: Slot, predicates: readonly ImmediatePredicate[], width: number): bigint {
    const values = this.#kit.immediates.integers(predicates, width, this.#kit.situation);
    const taken = this.#valueLists.filter((list) => list === values).length;
    this.#valueLists.push(values);
    return this.#chooser.pick("value", this.#ofSlot("value", slot), values, String, taken % FREE_VALUES);
  }

  #register(slot: Slot): Source {
    const nested = checkOf(slot.checks, "definedBy");
    if (nested) return this.#operation(nested.instruction).results[0];
    const writer = this.#writer;
    const type = this.#placement.typeOf(slot);
    const home = this.#homeOf(slot, type);
    const constant = checkOf(slot.checks, "constant");
    if (constant) {
      const value = writer.constant(fixed(type), home, BigInt(constant.value));
      const isDirect = this.#chooser.pick("copy", this.#ofSlot("source", slot), SOURCES) === "direct";
      return isDirect ? value : writer.helper("COPY", type, home, [value]);
    }
    const examples = this.#examplesFor(slot, type);
    const example = examples
      ? this.#chooser.pick("example", this.#ofSlot("form", slot), [...examples, INPUT], showExample)
      : INPUT;
    return example === INPUT
      ? writer.input(type, home, this.#placement.classOf(slot), () => this.#placement.goesToCopy(slot))
      : writer.example(example, type, home);
  }

  #examplesFor({ checks }: Slot, type: Type): readonly Example[] | undefined {
    const matcher = checkOf(checks, "complex")?.matcher ?? checkOf(checks, "leafCode")?.predicate.name;
    if (matcher === undefined) return undefined;
    const table = (checkOf(checks, "complex") ? this.#kit.examples.complexPatterns : this.#kit.examples.leaves) ?? {};
    const [name, list] = matcher.split("<");
    return Object.hasOwn(table, name) ? table[name](type, ...numbersIn(list)) : undefined;
  }
}
