// Builds the test for one rule, from its matchers and the options picked for what they leave open.

import { getOrAdd } from "../../support/maps.ts";
import { hookNamed, numbersIn } from "../instruction-select/target-code.ts";
import { FLAG_KEYWORDS } from "../mir/flags.ts";
import { floatFormatOfWidth, floatToNumber } from "../mir/floats.ts";
import type { MemoryOperand } from "../mir/memory.ts";
import { type FloatPredicate, type IntPredicate, immediate, integer } from "../mir/operands.ts";
import { operandName } from "../rules/matcher/explain.ts";
import { checkOf, checksOf, intrinsicOf } from "../rules/queries.ts";
import type { ImmediatePredicate, Rule } from "../rules/rule.ts";
import { hasTrait } from "../target/opcodes.ts";
import type { Type } from "../target/types.ts";
import { accessTypesFor, alignmentsFor, needsAccess, orderingsFor } from "./accesses.ts";
import type { Binding, Bindings } from "./bindings.ts";
import { type Chooser, NoOption } from "./choices.ts";
import type { Example } from "./hooks.ts";
import { FREE_VALUES } from "./immediates.ts";
import { OperandInference } from "./operand-inference.ts";
import type { BankOrClass } from "./registers.ts";
import type { TestBody, TestInstruction, TestOperand, Value } from "./test-body.ts";
import { type TestContext, TestWriter, valueOf } from "./writer.ts";

const FAST_MATH = "nnan ninf nsz arcp contract afn reassoc";
const flagsNamed = (names: string): number => names.split(" ").reduce((all, name) => all | FLAG_KEYWORDS.get(name)!, 0);
const SINGLE_FLAGS = `${FAST_MATH} disjoint nneg nuw nsw exact`.split(" ");
const FLAG_OPTIONS = new Map<string, number>([
  ["none", 0],
  ...[...FLAG_KEYWORDS].filter(([keyword]) => SINGLE_FLAGS.includes(keyword)).reverse(),
  ["nuw nsw", flagsNamed("nuw nsw")],
  ["all fast-math flags", flagsNamed(FAST_MATH)],
]);
const FLAG_NAMES = [...FLAG_OPTIONS.keys()];

const USES = ["one", "two"];
const SOURCES = ["direct", "a copy"];
const INPUT: Example = {};

const showBank = ({ bank, registerClass }: BankOrClass): string => (bank ?? registerClass)!.name.toLowerCase();

function showExample({ constant, immediate, opcode, operands = [] }: Example): string {
  return opcode ? `${opcode}(${operands.map(showExample).join(", ")})` : String(constant ?? immediate ?? "input");
}

function fixed(type: Type): Type {
  if (type.scalable) throw new NoOption("LLVM sees no constant in a scalable vector");
  return type;
}

/** The constructor throws NoOption. */
export class TestBuilder {
  readonly body: TestBody;
  /** Parallel to the rule's instructions. */
  readonly matched: TestInstruction[] = [];
  readonly #rule: Rule;
  readonly #bindings: Bindings;
  readonly #cx: TestContext;
  readonly #chooser: Chooser;
  readonly #writer: TestWriter;
  readonly #inference: OperandInference;
  readonly #made = new Map<Binding, TestOperand>();
  readonly #alive: Value[] = [];
  /** The candidates of each immediate so far. Their values should differ, to catch a rule that swaps them. */
  readonly #valueLists: (readonly bigint[])[] = [];

  constructor(rule: Rule, bindings: Bindings, cx: TestContext, chooser: Chooser) {
    this.#rule = rule;
    this.#bindings = bindings;
    this.#cx = cx;
    this.#chooser = chooser;
    this.#writer = new TestWriter(cx);
    this.#inference = new OperandInference(rule, bindings, cx);
    this.#operation(0);
    this.body = this.#writer.finish(this.#alive);
  }

  #ofBinding(what: string, { instruction, operand }: Binding): () => string {
    return () =>
      `the ${what} of ${operandName(this.#rule, instruction, operand)}${instruction === 0 ? "" : ` #${instruction}`}`;
  }

  #ofInstruction(what: string, at: number): () => string {
    const opcode = this.#inference.descriptors[at].name;
    return () => `the ${what} of ${at === 0 ? opcode : `the nested ${opcode} #${at}`}`;
  }

  #pickBank(binding: Binding, type: Type): BankOrClass {
    const banks = this.#inference.banksFor(binding, type);
    return this.#chooser.pick("bank", this.#ofBinding("bank", binding), banks, showBank);
  }

  #operation(at: number): TestInstruction {
    const inference = this.#inference;
    const matcher = this.#rule.instructions[at];
    const opcode = matcher.opcodes[0];
    const bindings = this.#bindings[at];
    const resultCount = inference.resultCount(at);
    const sources = bindings.slice(resultCount).map((binding) => this.#source(binding));
    const results = bindings.slice(0, resultCount).map((binding) => {
      const type = inference.typeOf(binding);
      return valueOf(type, this.#pickBank(binding, type));
    });
    const splat = checkOf(matcher.checks, "splat");
    if (splat) sources.push(...this.#writer.lanes(fixed(results[0].type), splat.of === "zeros" ? 0n : -1n));
    const flags = FLAG_OPTIONS.get(this.#chooser.pick("flags", this.#ofInstruction("flags", at), FLAG_NAMES));
    const memory = needsAccess(matcher, inference.descriptors[at]) ? [this.#access(at, results, sources)] : undefined;

    const uses = checkOf(matcher.checks, "uses")?.count;
    if (at === 0 && uses !== 0) this.#alive.unshift(...results);
    const isOpen = results.length > 0 && uses === undefined;
    if (isOpen && this.#chooser.pick("uses", this.#ofInstruction("uses", at), USES) === "two")
      this.#alive.push(results[0]);

    const operation = { opcode, results, sources, flags, memory };
    this.#writer.append(operation, at > 0 && (splat !== undefined || hasTrait(opcode, "constant")));
    return (this.matched[at] = operation);
  }

  #access(at: number, results: readonly Value[], sources: readonly TestOperand[]): MemoryOperand {
    const matcher = this.#rule.instructions[at];
    const descriptor = this.#inference.descriptors[at];
    const chooser = this.#chooser;
    const read = sources.filter((source) => source.kind === "value").map(({ type }) => type);
    const first = results.at(0) ?? sources.at(0);
    const isValue = first?.kind === "value" && (first.type.kind !== "pointer" || /(LOAD|STORE)$/.test(descriptor.name));
    const types = accessTypesFor(matcher, isValue ? first.type : undefined);
    const type = chooser.pick("memory", this.#ofInstruction("accessed type", at), types, ({ name }) => name);
    const ordering = chooser.pick("memory", this.#ofInstruction("ordering", at), orderingsFor(matcher));
    const isAtomic = ordering !== "not_atomic";
    // An intrinsic may be marked as both loading and storing. It counts as a store if it has a value operand.
    const isIntrinsic = hasTrait(descriptor.name, "intrinsic");
    const isStore = isIntrinsic ? read.some(({ kind }) => kind !== "pointer") : descriptor.flags.mayStore === true;
    return {
      isLoad: !isStore || (!isIntrinsic && descriptor.flags.mayLoad === true),
      isStore,
      type,
      baseAlign: chooser.pick("memory", this.#ofInstruction("alignment", at), alignmentsFor(matcher, type)),
      offset: 0,
      addressSpace: read.findLast(({ kind }) => kind === "pointer")?.addressSpace ?? 0,
      ordering: isAtomic ? ordering : undefined,
      failureOrdering: isAtomic && descriptor.name.includes("CMPXCHG") ? "monotonic" : undefined,
    };
  }

  #source(binding: Binding): TestOperand {
    return getOrAdd(this.#made, binding, () => this.#nonRegister(binding) ?? this.#register(binding));
  }

  #nonRegister(binding: Binding): TestOperand | undefined {
    const { checks, instruction: at, operand } = binding;
    const opcode = this.#inference.descriptors[at].name;
    if (opcode === "G_CONSTANT" || opcode === "G_FCONSTANT")
      return this.#constantValue(binding, opcode === "G_FCONSTANT");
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
      checks.length === 0
        ? this.#isDeclaredImmediate(binding)
        : checks.some(({ kind }) => kind.startsWith("immediate"));
    const predicates = checksOf(checks, "immediatePredicate").map(({ predicate }) => predicate);
    return isImmediate ? immediate(this.#integer(binding, predicates, 64)) : undefined;
  }

  #isDeclaredImmediate({ instruction: at, operand }: Binding): boolean {
    const name = intrinsicOf(this.#rule.instructions[at]);
    const intrinsic = name === undefined ? undefined : this.#cx.description.intrinsic(name);
    if (intrinsic) return intrinsic.immediateParameters.includes(operand - this.#inference.resultCount(at) - 1);
    return this.#inference.descriptors[at].operands[operand]?.operandType.includes("IMM") ?? false;
  }

  #constantValue(binding: Binding, isFloat: boolean): TestOperand {
    const { bits } = this.#inference.typeOf(this.#bindings[binding.instruction][0]);
    const { checks } = this.#rule.instructions[binding.instruction];
    const predicates = checksOf(checks, "constantPredicate").map(({ predicate }) => predicate);
    if (!isFloat) {
      const literal = checkOf(binding.checks, "literal");
      return integer(bits, literal ? BigInt(literal.value) : this.#integer(binding, predicates, bits));
    }
    const format = floatFormatOfWidth(bits);
    if (!format) throw new NoOption(`no floating-point format has ${bits} bits`);
    const patterns = this.#cx.immediates.floats(predicates, format, this.#cx.situation);
    const show = (pattern: bigint): string => String(floatToNumber(format, pattern));
    return {
      kind: "float",
      format,
      pattern: this.#chooser.pick("value", this.#ofBinding("value", binding), patterns, show),
    };
  }

  #integer(binding: Binding, predicates: readonly ImmediatePredicate[], width: number): bigint {
    const values = this.#cx.immediates.integers(predicates, width, this.#cx.situation);
    const taken = this.#valueLists.filter((list) => list === values).length;
    this.#valueLists.push(values);
    return this.#chooser.pick("value", this.#ofBinding("value", binding), values, String, taken % FREE_VALUES);
  }

  #register(binding: Binding): TestOperand {
    const nested = checkOf(binding.checks, "definedBy");
    if (nested) return this.#operation(nested.instruction).results[0];
    const writer = this.#writer;
    const type = this.#inference.typeOf(binding);
    const location = this.#pickBank(binding, type);
    const constant = checkOf(binding.checks, "constant");
    if (constant) {
      const value = writer.constant(fixed(type), location, BigInt(constant.value));
      const isDirect = this.#chooser.pick("copy", this.#ofBinding("source", binding), SOURCES) === "direct";
      return isDirect ? value : writer.helper("COPY", type, location, [value]);
    }
    const examples = this.#examplesFor(binding, type);
    const example = examples
      ? this.#chooser.pick("example", this.#ofBinding("form", binding), [...examples, INPUT], showExample)
      : INPUT;
    return example === INPUT
      ? writer.input(type, location, this.#inference.classOf(binding), () => this.#inference.goesToCopy(binding))
      : writer.example(example, type, location);
  }

  #examplesFor({ checks }: Binding, type: Type): readonly Example[] | undefined {
    const { complexPatterns, leaves } = this.#cx.examples;
    const complex = checkOf(checks, "complex");
    const name = complex?.matcher ?? checkOf(checks, "leafCode")?.predicate.name;
    if (name === undefined) return undefined;
    const [stem, list] = name.split("<");
    return hookNamed(complex ? complexPatterns : leaves, stem)?.(type, ...numbersIn(list));
  }
}
