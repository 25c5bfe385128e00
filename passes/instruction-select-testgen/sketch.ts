// Builds the function for one rule, from its matchers and the picks for what they leave open.
import { FLAG_KEYWORDS, Flag } from "../mir/flags.ts";
import { floatFormatOfWidth, floatToNumber } from "../mir/floats.ts";
import type { MachineFunction } from "../mir/function.ts";
import type { Instruction } from "../mir/instruction.ts";
import type { MemoryOperand } from "../mir/memory.ts";
import { def, type FloatPredicate, type IntPredicate, immediate, integer, type Operand, use } from "../mir/operands.ts";
import type { Register } from "../mir/registers.ts";
import { scalar, type Type, typeNamed } from "../mir/types.ts";
import type { Situation } from "../rules/cxx/formula.ts";
import type { InstructionInfo } from "../rules/description/data.ts";
import { operandName } from "../rules/matcher/explain.ts";
import type { ImmediatePredicate, Rule } from "../rules/rule.ts";
import { accessTypesFor, alignmentsFor, directionOf, needsAccess, orderingsFor } from "./accesses.ts";
import { type Chooser, NoOption } from "./choices.ts";
import type { Example } from "./hooks.ts";
import type { ImmediateSolver } from "./immediates.ts";
import type { Home } from "./registers.ts";
import { checkOf, checksOf, intrinsicOf, type Slot, type Slots } from "./slots.ts";
import { TestWriter, type WriterKit } from "./writer.ts";

export interface SketchKit extends WriterKit {
  readonly immediates: ImmediateSolver;
  readonly situation: Situation;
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
  ...[...FLAG_KEYWORDS].filter(([keyword]) => !keyword.startsWith("frame-")),
  ["nuw nsw", Flag.NoUnsignedWrap | Flag.NoSignedWrap],
  ["all fast-math flags", FAST_MATH],
]);
const FLAG_NAMES = [...FLAG_OPTIONS.keys()];

const INPUT: Example = {};

/** An unchecked immediate is often a mode or a lane, so it stays this small. */
const FREE_VALUES = 3;
const FLOAT_SOURCES =
  /^G_(STRICT_|VECREDUCE_(SEQ_)?|ATOMICRMW_)?F(?!SH|ENCE|REEZE|RAME)|^G_(INTRINSIC_)?(L*R(OUND|INT)|TRUNC$(?<!G_TRUNC))/;
const INTEGER_RESULT = /FPTO[SU]I|FCMP|_LL?R(OUND|INT)/;

function holdsFloat(opcode: string, isResult: boolean): boolean {
  if (/[SU]ITOFP$/.test(opcode)) return isResult;
  return FLOAT_SOURCES.test(opcode) && !(isResult && INTEGER_RESULT.test(opcode));
}

const showHome = ({ bank, registerClass }: Home): string => (bank ?? registerClass)!.name.toLowerCase();

function showExample({ constant, immediate, opcode, operands = [] }: Example): string {
  return opcode ? `${opcode}(${operands.map(showExample).join(", ")})` : String(constant ?? immediate ?? "input");
}

class Sketch {
  /** Parallel to the rule's. */
  readonly instructions: Instruction[] = [];
  readonly #fn: MachineFunction;
  readonly #rule: Rule;
  readonly #slots: Slots;
  readonly #kit: SketchKit;
  readonly #chooser: Chooser;
  readonly #writer: TestWriter;
  readonly #made = new Map<Slot, Operand>();
  readonly #alive: Register[] = [];
  /** Equal immediates would hide a rule that mixes them up. */
  readonly #valuesTaken = new Map<readonly bigint[], number>();

  constructor(fn: MachineFunction, rule: Rule, slots: Slots, kit: SketchKit, chooser: Chooser) {
    this.#fn = fn;
    this.#rule = rule;
    this.#slots = slots;
    this.#kit = kit;
    this.#chooser = chooser;
    this.#writer = new TestWriter(fn, kit);
    const root = this.#instruction(0);
    this.#writer.finish(root, this.#alive);
  }

  #descriptor(at: number): InstructionInfo {
    return this.#fn.descriptorOf(this.#rule.instructions[at].opcodes[0]);
  }

  #resultCount(at: number): number {
    const { opcodes, operands } = this.#rule.instructions[at];
    const intrinsicAt = operands.findIndex((checks) => checkOf(checks, "intrinsic"));
    if (intrinsicAt >= 0) return intrinsicAt;
    return opcodes[0] === "G_UNMERGE_VALUES" ? operands.length - 1 : this.#descriptor(at).defCount;
  }

  #nameOf({ instruction, operand }: Slot): string {
    const name = operandName(this.#rule, instruction, operand);
    return instruction === 0 ? name : `${name} #${instruction}`;
  }

  #instruction(at: number): Instruction {
    const matcher = this.#rule.instructions[at];
    const [opcode] = matcher.opcodes;
    const label = at === 0 ? opcode : `the nested ${opcode} #${at}`;
    const slots = this.#slots[at];
    const resultCount = this.#resultCount(at);
    const sources = slots.slice(resultCount).map((slot) => this.#source(slot));
    const splat = checkOf(matcher.checks, "splat");
    if (splat) sources.push(...this.#writer.lanes(this.#typeOf(slots[0]), splat.of === "zeros" ? 0n : -1n));
    const results = slots.slice(0, resultCount).map((slot) => {
      const type = this.#typeOf(slot);
      return this.#fn.registers.create({ type, ...this.#homeOf(slot, type) });
    });
    const operands = [...results.map((result) => def(result)), ...sources];
    const details = {
      flags: FLAG_OPTIONS.get(this.#chooser.pick("flags", `the flags of ${label}`, FLAG_NAMES)),
      memory: needsAccess(matcher, this.#descriptor(at)) ? [this.#access(at, label, operands)] : undefined,
    };
    const uses = checkOf(matcher.checks, "uses")?.count;
    if (at === 0 && uses !== 0) this.#alive.unshift(...results);
    if (results.length > 0 && uses === undefined) {
      if (this.#chooser.pick("uses", `the uses of ${label}`, ["one", "two"]) === "two") this.#alive.push(results[0]);
    }
    // Nothing may come between the root and an instruction with side effects that it folds.
    const isFree = at > 0 && (splat !== undefined || /^G_(F?CONSTANT|IMPLICIT_DEF)$/.test(opcode));
    return (this.instructions[at] = this.#writer.append(opcode, operands, details, isFree));
  }

  #access(at: number, label: string, operands: readonly Operand[]): MemoryOperand {
    const matcher = this.#rule.instructions[at];
    const chooser = this.#chooser;
    const types = operands.map((each) =>
      each.kind === "register" ? this.#fn.registers.typeOf(each.register) : undefined,
    );
    const sources = types.slice(this.#resultCount(at));
    const value = /^G_\w*(LOAD|STORE)$/.test(matcher.opcodes[0]) || types[0]?.kind !== "pointer" ? types[0] : undefined;
    const type = chooser.pick(
      "memory",
      `the size of the access of ${label}`,
      accessTypesFor(matcher, value),
      ({ name }) => name,
    );
    const ordering = chooser.pick("memory", `the ordering of ${label}`, orderingsFor(matcher));
    const isAtomic = ordering !== "not_atomic";
    return {
      ...directionOf(
        this.#descriptor(at),
        sources.some((each) => each && each.kind !== "pointer"),
      ),
      type,
      baseAlign: chooser.pick("memory", `the alignment of ${label}`, alignmentsFor(matcher, type)),
      offset: 0,
      addressSpace: sources.findLast((each) => each?.kind === "pointer")?.addressSpace ?? 0,
      ordering: isAtomic ? ordering : undefined,
      failureOrdering: isAtomic && matcher.opcodes[0].includes("CMPXCHG") ? "monotonic" : undefined,
    };
  }

  #source(slot: Slot): Operand {
    if (!this.#made.has(slot)) this.#made.set(slot, this.#nonRegister(slot) ?? this.#register(slot));
    return this.#made.get(slot)!;
  }

  #nonRegister(slot: Slot): Operand | undefined {
    const { checks, instruction: at, operand } = slot;
    const { name: opcode } = this.#descriptor(at);
    if (opcode === "G_CONSTANT" || opcode === "G_FCONSTANT") return this.#constantValue(slot, opcode === "G_FCONSTANT");
    if (opcode === "G_FRAME_INDEX") return { kind: "frameIndex", index: this.#fn.frame.createObject(8, 8) };
    if (opcode === "G_GLOBAL_VALUE") return { kind: "global", global: this.#fn.ir, offset: 0n };
    for (const check of checks) {
      if (check.kind === "intrinsic") return { kind: "intrinsic", name: check.name };
      if (check.kind === "block") return { kind: "block", block: this.#writer.branchTarget() };
      if (check.kind === "literal") return immediate(BigInt(check.value));
      if (check.kind !== "comparison") continue;
      return check.float
        ? { kind: "floatPredicate", predicate: check.predicate as FloatPredicate }
        : { kind: "intPredicate", predicate: check.predicate as IntPredicate };
    }
    if (operand === 1 && opcode === "G_ICMP") return { kind: "intPredicate", predicate: "eq" };
    if (operand === 1 && opcode === "G_FCMP") return { kind: "floatPredicate", predicate: "oeq" };
    const predicates = checksOf(checks, "immediatePredicate").map(({ predicate }) => predicate);
    const isImmediate =
      checks.length === 0 ? this.#isDeclaredImmediate(slot) : checkOf(checks, "immediate") !== undefined;
    return isImmediate || predicates.length > 0 ? immediate(this.#integer(slot, predicates, 64)) : undefined;
  }

  #isDeclaredImmediate({ instruction: at, operand }: Slot): boolean {
    const name = intrinsicOf(this.#rule.instructions[at]);
    const intrinsic = name === undefined ? undefined : this.#fn.description.intrinsic(name);
    if (intrinsic) return intrinsic.immediateParameters.includes(operand - this.#resultCount(at) - 1);
    return this.#descriptor(at).operands[operand]?.operandType.includes("IMM") ?? false;
  }

  #constantValue(slot: Slot, isFloat: boolean): Operand {
    const { bits } = this.#typeOf(this.#slots[slot.instruction][0]);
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
    return {
      kind: "float",
      format,
      pattern: this.#chooser.pick("value", `the value of ${this.#nameOf(slot)}`, patterns, show),
    };
  }

  #integer(slot: Slot, predicates: readonly ImmediatePredicate[], width: number): bigint {
    const values = this.#kit.immediates.integers(predicates, width, this.#kit.situation);
    const taken = this.#valuesTaken.get(values) ?? 0;
    this.#valuesTaken.set(values, taken + 1);
    return this.#chooser.pick("value", `the value of ${this.#nameOf(slot)}`, values, String, taken % FREE_VALUES);
  }

  #register(slot: Slot): Operand {
    const nested = checkOf(slot.checks, "definedBy");
    if (nested) return use(this.#instruction(nested.instruction).register(0));
    const type = this.#typeOf(slot);
    const home = this.#homeOf(slot, type);
    const constant = checkOf(slot.checks, "constant");
    if (constant) {
      const register = this.#writer.constant(type, home, BigInt(constant.value));
      const isCopied =
        this.#chooser.pick("copy", `the source of ${this.#nameOf(slot)}`, ["direct", "a copy"]) !== "direct";
      return use(isCopied ? this.#writer.helper("COPY", type, home, [use(register)])[0] : register);
    }
    const examples = [...this.#examplesFor(slot, type), INPUT];
    const example = this.#chooser.pick("example", this.#nameOf(slot), examples, showExample);
    if (example !== INPUT) return this.#writer.example(example, type, home);
    return use(this.#writer.input(type, home, () => this.#goesToCopy(slot)));
  }

  /** Whether the rule hands the value to a COPY or one of its kin, which ask for no class. */
  #goesToCopy(slot: Slot): boolean {
    return this.#rule.actions.some(
      (action) =>
        action.kind === "build" &&
        this.#fn.descriptorOf(action.opcode).namespace === "TargetOpcode" &&
        action.operands.some(
          (each) => each.kind === "copy" && this.#slots[each.from.instruction][each.from.operand] === slot,
        ),
    );
  }

  #examplesFor({ checks }: Slot, type: Type): readonly Example[] {
    const { complexPatterns = {}, leaves = {} } = this.#kit.examples;
    const [name, list = ""] = checkOf(checks, "complex")?.matcher.split("<") ?? [];
    const templateArguments = (list.match(/-?\d+|true|false/g) ?? []).map((word) => Number(JSON.parse(word)));
    if (name && Object.hasOwn(complexPatterns, name)) return complexPatterns[name](type, ...templateArguments);
    const leaf = checkOf(checks, "leafCode")?.predicate.name;
    return leaf && Object.hasOwn(leaves, leaf) ? leaves[leaf](type) : [];
  }

  /** The other operands that the opcode gives the same type. */
  #siblingsOf({ instruction: at, operand }: Slot): Slot[] {
    const declared = this.#descriptor(at).operands;
    const typeIndex = declared[operand]?.typeIndex;
    return typeIndex === undefined
      ? []
      : this.#slots[at].filter((_, index) => declared[index]?.typeIndex === typeIndex);
  }

  #typeOf(slot: Slot): Type {
    const layout = this.#fn.dataLayout;
    const spaces = checkOf(this.#rule.instructions[slot.instruction].checks, "addressSpace")?.anyOf;
    for (const { checks } of [slot, ...this.#siblingsOf(slot)]) {
      const named = checkOf(checks, "type");
      if (named) return typeNamed(named.type)!;
      const pointer = checkOf(checks, "pointer");
      if (pointer) return layout.pointerType(pointer.addressSpace ?? spaces?.[0] ?? 0);
    }
    const address = layout.pointerType(spaces?.[0] ?? 0);
    return this.#descriptor(slot.instruction).operands[slot.operand]?.isPointer ? address : scalar(address.bits);
  }

  #checkedHome({ checks }: Slot): Home | undefined {
    const { description } = this.#fn;
    const check = checkOf(checks, "bank");
    return check && { bank: description.bankOfClass(description.registerClass(check.registerClass)!) };
  }

  #homeOf(slot: Slot, type: Type): Home {
    const checked = this.#checkedHome(slot);
    if (checked) return checked;
    const definer = checkOf(slot.checks, "definedBy")?.instruction;
    const isFloat =
      holdsFloat(this.#descriptor(slot.instruction).name, slot.operand < this.#resultCount(slot.instruction)) ||
      (definer !== undefined && holdsFloat(this.#descriptor(definer).name, true));
    const homes = this.#kit.files.homesFor(type, isFloat && type.kind !== "pointer");
    const shared = this.#siblingsOf(slot).find((sibling) => checkOf(sibling.checks, "bank"));
    const bank = shared && this.#checkedHome(shared)?.bank;
    const options = bank ? [{ bank }, ...homes.filter((home) => home.bank !== bank)] : homes;
    return this.#chooser.pick("bank", `the bank of ${this.#nameOf(slot)}`, options, showHome);
  }
}

/** Fills an empty function, and returns the instructions that stand for the rule's. Throws NoOption. */
export function sketch(
  fn: MachineFunction,
  rule: Rule,
  slots: Slots,
  kit: SketchKit,
  chooser: Chooser,
): readonly Instruction[] {
  return new Sketch(fn, rule, slots, kit, chooser).instructions;
}
