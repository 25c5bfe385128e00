// The text of a random function as it grows, and the values that its next instruction may read.

import { powerOfTwoCeiling } from "../mir/ir/data-layout.ts";
import type { Opcode } from "../target/opcode-names.ts";
import { s16, s32, s64, s128, scalar, sizeInBytes, type Type, vector, withElementBits } from "../target/types.ts";
import type { Dice } from "./dice.ts";

/** How a function gets its arguments and returns. */
export interface RandomMachine {
  /** Of a pointer, and of an argument register. */
  readonly wordBits: number;
  /** At least three: the address of the inputs, the address of the outputs, then integers. */
  readonly arguments: readonly string[];
  /** The return instruction. */
  readonly return: string;
}

export interface Value {
  readonly name: string;
  readonly type: Type;
}

const USUAL_WIDTHS = [8, 16, 32, 32, 64, 64];
const ODD_WIDTHS = [1, 3, 7, 12, 17, 24, 31, 33, 40, 48, 56, 63];
const WIDE_WIDTHS = [128, 128, 128, 256];
const WIDE_ODD_WIDTHS = [65, 72, 88, 96, 112];
/** In bytes. Each input and output has a place of its own, aligned for any type. */
const SLOT = 32;
/** How far back an operand is sought, which keeps chains long and writing linear. */
const REACH = 12;

export class Draft {
  readonly dice: Dice;
  readonly lines: string[] = [];
  /** Those that dominate the next instruction. */
  readonly values: Value[] = [];
  /** Those that nothing reads yet. */
  readonly unread = new Set<Value>();
  readonly #vectors: boolean;
  readonly word: Type;
  readonly #slots = { load: 0, store: 0 };
  readonly #arguments: Value[];
  readonly #return: string;
  #registerCount = 0;

  constructor(dice: Dice, machine: RandomMachine, vectors: boolean) {
    this.dice = dice;
    this.#vectors = vectors;
    this.word = scalar(machine.wordBits);
    this.#return = machine.return;
    this.lines.push("bb.0:", `  liveins: ${machine.arguments.join(", ")}`);
    for (const register of machine.arguments.slice(0, 2))
      this.lines.push(`  ${this.newName()}:_(p0) = COPY ${register}`);
    this.#arguments = machine.arguments.slice(2).map((register) => this.emit(this.word, "COPY", register));
  }

  /** Ends the function, and gives its MIR document. */
  document(name: string): string {
    const body = [...this.lines, `  ${this.#return}`].map((line) => `  ${line}\n`).join("");
    return `---\nname: ${name}\ntracksRegLiveness: true\nbody: |\n${body}...\n`;
  }

  newName(): string {
    return `%${this.#registerCount++}`;
  }

  emit(type: Type, opcode: Opcode, ...operands: readonly (Value | string | number)[]): Value {
    return this.emitAll([type], opcode, ...operands)[0];
  }

  emitAll(types: readonly Type[], opcode: Opcode, ...operands: readonly (Value | string | number)[]): Value[] {
    const results = types.map((type) => ({ name: this.newName(), type }));
    const sources = operands.map((operand) => (typeof operand === "object" ? operand.name : operand));
    for (const operand of operands) if (typeof operand === "object") this.unread.delete(operand);
    const left = results.map(({ name, type }) => `${name}:_(${type.name})`).join(", ");
    this.lines.push(`  ${left && `${left} = `}${opcode} ${sources.join(", ")}`.trimEnd());
    return results;
  }

  /** Later instructions may read these. One that none does is stored. */
  offer(...values: readonly Value[]): void {
    for (const value of values) {
      this.values.push(value);
      this.unread.add(value);
    }
  }

  scalarType(): Type {
    const { dice } = this;
    const isOdd = dice.chance(35);
    if (dice.chance(12)) return scalar(dice.pick(isOdd ? WIDE_ODD_WIDTHS : WIDE_WIDTHS));
    return scalar(dice.pick(isOdd ? ODD_WIDTHS : USUAL_WIDTHS));
  }

  vectorType(element: Type = scalar(this.dice.pick(USUAL_WIDTHS))): Type {
    const { dice } = this;
    if (dice.chance(12)) return vector(3, element);
    return vector(Math.max(dice.pick([32, 64, 64, 128, 128, 128, 256]) / element.bits, 2), element);
  }

  /** Often that of a recent value, so that operations chain. */
  integerType(): Type {
    const recent = this.values.slice(-3).filter(({ type }) => type.element.bits > 1);
    if (recent.length > 0 && this.dice.chance(55)) return this.dice.pick(recent).type;
    return this.#vectors && this.dice.chance(25) ? this.vectorType() : this.scalarType();
  }

  floatType(): Type {
    const { dice } = this;
    if (dice.chance(5)) return s128;
    const element = dice.pick([s16, s32, s32, s64, s64]);
    return this.#vectors && dice.chance(25) ? this.vectorType(element) : element;
  }

  constant(type: Type, value?: bigint | number): Value {
    const { element, count } = type;
    const lane = (): Value =>
      this.emit(
        element,
        "G_CONSTANT",
        `i${element.bits} ${BigInt.asIntN(element.bits, BigInt(value ?? this.dice.integer(element.bits)))}`,
      );
    if (type.kind !== "vector") return lane();
    return this.emit(
      type,
      "G_BUILD_VECTOR",
      ...(value === undefined ? Array.from({ length: count }, lane) : new Array<Value>(count).fill(lane())),
    );
  }

  /** An earlier value, converted if need be, or a new input. */
  operand(type: Type): Value {
    const { dice } = this;
    const alike = this.values.slice(-REACH).filter((value) => value.type.count === type.count);
    const same = alike.filter((value) => value.type === type);
    if (same.length > 0 && dice.chance(60)) return same.find((value) => this.unread.has(value)) ?? dice.pick(same);
    if (alike.length > 0 && dice.chance(50)) return this.resized(dice.pick(alike), type.element.bits);
    if (dice.chance(15)) return this.constant(type);
    if (type.kind === "scalar" && dice.chance(50)) return this.resized(dice.pick(this.#arguments), type.bits);
    if (type.element.bits % 8 !== 0 && type.kind === "vector")
      return this.resized(this.operand(withElementBits(type, 8)), type.element.bits);
    return this.load(type);
  }

  resized(value: Value, bits: number): Value {
    const growth = bits - value.type.element.bits;
    if (growth === 0) return value;
    return this.emit(
      withElementBits(value.type, bits),
      growth < 0 ? "G_TRUNC" : this.dice.opcode("G_ZEXT G_SEXT"),
      value,
    );
  }

  load(type: Type, opcode: Opcode = "G_LOAD", stored: Type = type): Value {
    return this.emit(type, opcode, this.#access("load", stored));
  }

  store(value: Value, stored?: Type): void {
    const whole = value.type.kind === "vector" && value.type.element.bits === 1 ? this.resized(value, 8) : value;
    this.emitAll([], "G_STORE", whole, this.#access("store", stored ?? whole.type));
  }

  /** The address of a new slot, and the memory operand. */
  #access(direction: "load" | "store", type: Type): string {
    const offset = this.#slots[direction];
    this.#slots[direction] += Math.max(SLOT, powerOfTwoCeiling(sizeInBytes(type)));
    let address = direction === "load" ? "%0" : "%1";
    if (offset > 0) {
      const distance = this.constant(this.word, offset);
      const sum = this.newName();
      this.lines.push(`  ${sum}:_(p0) = G_PTR_ADD ${address}, ${distance.name}`);
      address = sum;
    }
    return `${address} :: (${direction} (${type.name}), align ${Math.min(powerOfTwoCeiling(sizeInBytes(type)), 16)})`;
  }
}
