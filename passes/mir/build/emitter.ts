// Where instructions go, and whether one is needed at all: the insertion point, constant folding and CSE.
import { InputError } from "../../../support/diagnostics.ts";
import type { RegisterClass } from "../../target/data.ts";
import type { Opcode } from "../../target/opcode-names.ts";
import type { Type } from "../../target/types.ts";
import { type BooleanContents, USUAL_BOOLEANS } from "../analysis/booleans.ts";
import { mergeLocations } from "../analysis/locations.ts";
import type { Block } from "../block.ts";
import type { MachineFunction } from "../function.ts";
import type { Instruction, InstructionDetails } from "../instruction.ts";
import type { Metadata } from "../ir/module.ts";
import { def, type FloatOperand, type IntegerOperand, integer, type Operand, use } from "../operands.ts";
import type { RegisterAttributes } from "../register-table.ts";
import type { Register } from "../registers.ts";
import type { CseTable } from "./cse.ts";
import { type Folded, fold } from "./fold.ts";

/** A register to define, or the type or class of a new one. */
export type DstOp = Register | Type | RegisterClass;
/** A number is a register. For a bare number, pass `immediate(n)`. */
export type SrcOp = Register | Operand;

export interface BuilderOptions {
  /** With a table, constants are folded and equal instructions reused. */
  readonly cse?: CseTable;
  readonly booleans?: BooleanContents;
}

const NO_LOCATION: InstructionDetails = { debugLocation: undefined };

export class Emitter {
  readonly fn: MachineFunction;
  readonly booleans: BooleanContents;
  /** Given to each new instruction but constants. */
  debugLocation: Metadata | undefined;
  readonly #cse: CseTable | undefined;
  #block: Block;
  #before: Instruction | undefined;
  /** Where the search for the end of a block's phis resumes. It is never the phi at hand, which may be erased. */
  #lastPhi: Instruction | undefined;

  /** Starts at the end of the entry block. */
  constructor(fn: MachineFunction, { cse, booleans = USUAL_BOOLEANS }: BuilderOptions = {}) {
    this.fn = fn;
    this.booleans = booleans;
    this.#cse = cse;
    this.#block = fn.blocks[0];
  }

  /** Builds ahead of the instruction from now on, with its debug location. */
  before(instruction: Instruction): this {
    this.debugLocation = instruction.debugLocation;
    return this.at(instruction.block!, instruction);
  }

  /** Builds ahead of what now follows the instruction, or of the first that may follow a phi. */
  after(instruction: Instruction): this {
    const { block } = instruction;
    if (!instruction.isPhi) return this.at(block!, instruction.next);
    let last = this.#lastPhi?.block === block ? this.#lastPhi! : instruction;
    while (last.next?.isPhi) last = last.next;
    this.#lastPhi = last.previous?.isPhi && last === instruction ? last.previous : last;
    return this.at(block!, last.next);
  }

  /** Builds ahead of `before`. Without it, appends to the block. */
  at(block: Block, before?: Instruction): this {
    this.#block = block;
    this.#before = before;
    return this;
  }

  typeOf(result: Register | Type): Type {
    const type = typeof result === "number" ? this.fn.registers.typeOf(result) : result;
    if (!type)
      throw new InputError(
        `a generic instruction of '${this.fn.name}' names a register that has no type`,
        this.fn.range,
      );
    return type;
  }

  /** A new register. */
  fresh(type: Type): Register {
    return this.fn.registers.create(this.#attributes(type));
  }

  /** Adds exactly this instruction, and the implicit operands of its opcode. */
  emit(
    opcode: Opcode,
    results: readonly DstOp[],
    sources: readonly SrcOp[],
    details: InstructionDetails = {},
  ): Instruction {
    const { fn } = this;
    const descriptor = fn.descriptorOf(opcode);
    const define = (result: DstOp): Operand =>
      def(typeof result === "number" ? result : fn.registers.create(this.#attributes(result)));
    const operands = [...results.map(define), ...sources.map(asOperand)];
    if (descriptor.implicitDefs.length + descriptor.implicitUses.length > 0)
      operands.push(...fn.implicitOperands(descriptor.name));
    const { debugLocation } = this;
    const instruction = fn.adopt(descriptor, operands, debugLocation ? { debugLocation, ...details } : details);
    instruction.insertInto(this.#block, this.#before);
    return instruction;
  }

  /** Gives an instruction whose results hold these values: a new one, an equal one, a constant, or a copy of either. */
  build(
    opcode: Opcode,
    results: readonly DstOp[],
    sources: readonly SrcOp[],
    details: InstructionDetails = {},
  ): Instruction {
    const cse = this.#cse;
    if (!cse) return this.emit(opcode, results, sources, details);
    const operands = sources.map(asOperand);
    const attributes = results.map((result) => this.#attributes(result));
    const type = results.length === 1 ? attributes[0].type : undefined;
    const folded = type && fold(this.fn, opcode, type, operands, this.booleans);
    if (folded) return this.#buildFolded(results[0] as Register | Type, folded);
    if (!cse.covers(opcode)) return this.emit(opcode, results, operands, details);

    // Reusing an equal one would need a COPY into each of the given registers.
    if (results.length > 1 && results.some((result) => typeof result === "number")) {
      const instruction = this.emit(opcode, results, operands, details);
      cse.withhold(instruction);
      return instruction;
    }
    const computation = {
      block: this.#block,
      descriptor: this.fn.descriptorOf(opcode),
      flags: details.flags ?? 0,
      results: attributes,
      sources: operands,
    };
    const equal = cse.find(computation);
    if (equal) return this.#reuse(equal, results[0], cse);
    const instruction = this.emit(opcode, results, operands, details);
    cse.enterNew(instruction, computation);
    return instruction;
  }

  /** A vector gets the constant in every element. */
  protected buildLiteral(result: Register | Type, literal: IntegerOperand | FloatOperand): Instruction {
    const type = this.typeOf(result);
    if (type.kind !== "vector") {
      return this.build(literal.kind === "float" ? "G_FCONSTANT" : "G_CONSTANT", [result], [literal], NO_LOCATION);
    }
    const element = this.buildLiteral(type.element, literal).register(0);
    if (type.scalable) return this.build("G_SPLAT_VECTOR", [result], [element]);
    return this.build("G_BUILD_VECTOR", [result], new Array<Register>(type.count).fill(element));
  }

  #buildFolded(result: Register | Type, folded: Folded): Instruction {
    if ("format" in folded) return this.buildLiteral(result, folded);
    const { kind, element } = this.typeOf(result);
    if (kind !== "vector") return this.buildLiteral(result, integer(element.bits, folded[0]));
    const elements = folded.map((value) => this.buildLiteral(element, integer(element.bits, value)).register(0));
    return this.build("G_BUILD_VECTOR", [result], elements);
  }

  #reuse(equal: Instruction, result: DstOp, cse: CseTable): Instruction {
    const before = this.#before;
    if (equal === before) {
      this.#before = equal.next;
    } else if (before?.comesBefore(equal)) {
      equal.setDebugLocation(mergeLocations(this.fn.metadata, this.debugLocation, equal.debugLocation));
      equal.insertInto(this.#block, before);
      cse.settle();
    }
    if (typeof result === "number") return this.emit("COPY", [result], [equal.register(0)]);
    if (this.debugLocation)
      equal.change(() =>
        equal.setDebugLocation(mergeLocations(this.fn.metadata, equal.debugLocation, this.debugLocation)),
      );
    return equal;
  }

  #attributes(result: DstOp): RegisterAttributes {
    if (typeof result === "number") return this.fn.registers.attributesOf(result);
    if ("kind" in result) return { type: result, registerClass: undefined, bank: undefined };
    return { type: undefined, registerClass: result, bank: undefined };
  }
}

function asOperand(source: SrcOp): Operand {
  return typeof source === "number" ? use(source) : source;
}
