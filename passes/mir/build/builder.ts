// Builds generic instructions. Each method takes its result first, as a type or a register, and returns that register.

import type { Opcode } from "../../target/opcode-names.ts";
import { s64, scalar, type Type } from "../../target/types.ts";
import { lowBits } from "../analysis/bits.ts";
import { booleanContentOf } from "../analysis/booleans.ts";
import { resultsOf } from "../analysis/definitions.ts";
import { floatFormatOf } from "../floats.ts";
import type { Instruction } from "../instruction.ts";
import type { MemoryOperand } from "../memory.ts";
import { type FloatOperand, type FloatPredicate, float, type IntPredicate, immediate, integer } from "../operands.ts";
import type { Register } from "../registers.ts";
import { Emitter, type SrcOp } from "./emitter.ts";

/** A register to define, or the type of a new one. */
export type Destination = Register | Type;
export type Extension = "G_ANYEXT" | "G_SEXT" | "G_ZEXT";

const BOOLEAN_EXTENSIONS = { one: "G_ZEXT", allOnes: "G_SEXT", undefined: "G_ANYEXT" } as const;

export class Builder extends Emitter {
  readonly add = this.#binary("G_ADD");
  readonly sub = this.#binary("G_SUB");
  readonly mul = this.#binary("G_MUL");
  readonly and = this.#binary("G_AND");
  readonly or = this.#binary("G_OR");
  readonly xor = this.#binary("G_XOR");
  readonly shl = this.#binary("G_SHL");
  readonly lshr = this.#binary("G_LSHR");
  readonly ashr = this.#binary("G_ASHR");
  readonly ptrAdd = this.#binary("G_PTR_ADD");
  readonly trunc = this.#unary("G_TRUNC");
  readonly anyext = this.#unary("G_ANYEXT");
  readonly sext = this.#unary("G_SEXT");
  readonly zext = this.#unary("G_ZEXT");
  readonly bitcast = this.#unary("G_BITCAST");
  readonly copy = this.#unary("COPY");

  #unary(opcode: Opcode): (result: Destination, source: Register) => Register {
    return (result, source) => this.value(opcode, result, [source]);
  }

  #binary(opcode: Opcode): (result: Destination, left: Register, right: Register) => Register {
    return (result, left, right) => this.value(opcode, result, [left, right]);
  }

  /** Any instruction with one result. */
  value(opcode: Opcode, result: Destination, sources: readonly SrcOp[], flags: number = 0): Register {
    return this.build(opcode, [result], sources, flags === 0 ? undefined : { flags }).register(0);
  }

  /** Wraps the value to the type. A vector gets it in every element. */
  constant(result: Destination, value: bigint | number): Register {
    return this.buildLiteral(result, integer(this.typeOf(result).element.bits, value)).register(0);
  }

  floatConstant(result: Destination, value: FloatOperand | number): Register {
    const format = floatFormatOf(this.typeOf(result)) ?? "double";
    const literal = typeof value === "number" ? float(format, value) : value;
    return this.buildLiteral(result, literal).register(0);
  }

  undef(result: Destination): Register {
    return this.value("G_IMPLICIT_DEF", result, []);
  }

  not(result: Destination, source: Register): Register {
    return this.xor(result, source, this.constant(this.typeOf(result), -1));
  }

  negate(result: Destination, source: Register): Register {
    return this.sub(result, this.constant(this.typeOf(result), 0), source);
  }

  /** Extends, truncates or copies, as the sizes require. */
  resize(extension: Extension, result: Destination, source: Register): Register {
    const growth = this.typeOf(result).bits - this.typeOf(source).bits;
    return this.value(growth > 0 ? extension : growth < 0 ? "G_TRUNC" : "COPY", result, [source]);
  }

  /** Between two types of one size. */
  cast(result: Destination, source: Register): Register {
    const [to, from] = [this.typeOf(result), this.typeOf(source)];
    if (to === from) return this.copy(result, source);
    if (from.element.kind === "pointer") return this.value("G_PTRTOINT", result, [source]);
    return this.value(to.element.kind === "pointer" ? "G_INTTOPTR" : "G_BITCAST", result, [source]);
  }

  sextInReg(result: Destination, source: Register, bits: number): Register {
    return this.value("G_SEXT_INREG", result, [source, immediate(bits)]);
  }

  zextInReg(result: Destination, source: Register, bits: number): Register {
    return this.and(result, source, this.constant(this.typeOf(result), lowBits(bits)));
  }

  /** The extension that keeps a boolean of this type in the target's form. */
  booleanExtension(type: Type): Extension {
    return BOOLEAN_EXTENSIONS[booleanContentOf(this.booleans, type)];
  }

  icmp(predicate: IntPredicate, result: Destination, left: Register, right: Register): Register {
    return this.value("G_ICMP", result, [{ kind: "intPredicate", predicate }, left, right]);
  }

  fcmp(predicate: FloatPredicate, result: Destination, left: Register, right: Register, flags: number = 0): Register {
    return this.value("G_FCMP", result, [{ kind: "floatPredicate", predicate }, left, right], flags);
  }

  select(result: Destination, condition: Register, ifTrue: Register, ifFalse: Register, flags: number = 0): Register {
    return this.value("G_SELECT", result, [condition, ifTrue, ifFalse], flags);
  }

  /** G_MERGE_VALUES, G_BUILD_VECTOR or G_CONCAT_VECTORS, as the types require. */
  merge(result: Destination, parts: readonly Register[]): Register {
    if (this.typeOf(result).kind !== "vector") return this.value("G_MERGE_VALUES", result, parts);
    return this.value(this.typeOf(parts[0]).kind === "vector" ? "G_CONCAT_VECTORS" : "G_BUILD_VECTOR", result, parts);
  }

  /** Into as many parts of a type as there are, or into the given registers. Only the first form reuses an equal one. */
  unmerge(parts: Type | readonly Register[], source: Register): Register[] {
    const results =
      "kind" in parts ? new Array<Type>(Math.floor(this.typeOf(source).bits / parts.bits)).fill(parts) : parts;
    return resultsOf(this.build("G_UNMERGE_VALUES", results, [source]));
  }

  extract(result: Destination, source: Register, offset: number): Register {
    if (this.typeOf(result).bits === this.typeOf(source).bits) return this.cast(result, source);
    return this.emit("G_EXTRACT", [result], [source, immediate(offset)]).register(0);
  }

  insert(result: Destination, into: Register, part: Register, offset: number): Register {
    if (this.typeOf(result).bits === this.typeOf(part).bits) return this.cast(result, part);
    return this.value("G_INSERT", result, [into, part, immediate(offset)]);
  }

  shuffle(result: Destination, left: Register, right: Register, mask: readonly number[]): Register {
    return this.value("G_SHUFFLE_VECTOR", result, [left, right, { kind: "shuffleMask", mask }]);
  }

  /** A splat in the form that IR gives it: an insert into lane 0, and a shuffle. */
  shuffleSplat(type: Type, element: Register): Register {
    const nothing = this.undef(type);
    const first = this.value("G_INSERT_VECTOR_ELT", type, [nothing, element, this.constant(s64, 0)]);
    return this.shuffle(type, first, nothing, new Array<number>(type.count).fill(0));
  }

  load(result: Destination, address: Register, access: MemoryOperand, opcode: Opcode = "G_LOAD"): Register {
    return this.emit(opcode, [result], [address], { memory: [access] }).register(0);
  }

  store(value: Register, address: Register, access: MemoryOperand): Instruction {
    return this.emit("G_STORE", [], [value, address], { memory: [access] });
  }

  /** The address `offset` bytes on. For 0 it builds nothing. */
  offsetAddress(address: Register, offset: number): Register {
    if (offset === 0) return address;
    const type = this.typeOf(address);
    return this.ptrAdd(this.fresh(type), address, this.constant(scalar(type.bits), offset));
  }

  /** Rounds an address up to a multiple of `alignment`. */
  alignAddress(address: Register, alignment: number): Register {
    const type = this.typeOf(address);
    const past = this.ptrAdd(type, address, this.constant(scalar(type.bits), alignment - 1));
    return this.value("G_PTRMASK", type, [past, this.constant(this.fresh(scalar(type.bits)), -alignment)]);
  }
}
