// An instruction as the rules of its opcode see it. Nothing about its operands may be taken for granted.

import type { Opcode, OpcodeRecord } from "../../target/opcode-names.ts";
import type { ReleaseTrait } from "../../target/releases.ts";
import { type Type, typesAgree } from "../../target/types.ts";
import type { MachineFunction } from "../function.ts";
import type { Instruction } from "../instruction.ts";
import type { Operand, OperandOf } from "../operands.ts";
import type { RegisterAttributes } from "../register-table.ts";
import { FIRST_VIRTUAL, NO_REGISTER } from "../registers.ts";
import type { ErrorReporter } from "./errors.ts";

/** A type, or the lack of one. */
export interface MaybeType extends Pick<Type, "name" | "bits" | "count" | "scalable" | "addressSpace"> {
  readonly kind: Type["kind"] | "none";
  readonly element: MaybeType;
  readonly untyped: MaybeType;
}

export const UNTYPED: MaybeType = {
  kind: "none",
  name: "LLT_invalid",
  bits: 0,
  count: 1,
  scalable: false,
  addressSpace: 0,
  get element() {
    return UNTYPED;
  },
  get untyped() {
    return UNTYPED;
  },
};

export const isScalar = (type: MaybeType): boolean => type.kind === "scalar";
export const isPointer = (type: MaybeType): boolean => type.kind === "pointer";
export const isVector = (type: MaybeType): boolean => type.kind === "vector";

export function sameLanes(a: MaybeType, b: MaybeType): boolean {
  return (a.kind === "vector") === (b.kind === "vector") && a.count === b.count && a.scalable === b.scalable;
}

/** What a rule returns is ignored, so that it may chain its checks. */
export type OpcodeRules = OpcodeRecord<(checker: InstructionChecker) => unknown>;

/**
 * Checks one instruction at a time. Each `check` reports unless its condition holds, and returns the condition:
 * `&&` stops at the first that fails.
 */
export class InstructionChecker {
  readonly fn: MachineFunction;
  readonly errors: ErrorReporter;
  readonly isSelected: boolean;
  instruction!: Instruction;
  operandCount: number = 0;
  /** By operand, for a virtual register. Entries past `operandCount` are stale. */
  readonly attributes: (RegisterAttributes | undefined)[] = [];
  hasPhysicalRegister: boolean = false;
  /** One that an operand states, as opposed to the descriptor. */
  hasTie: boolean = false;

  constructor(errors: ErrorReporter) {
    this.fn = errors.fn;
    this.errors = errors;
    this.isSelected = errors.fn.properties.has("selected");
  }

  /** Whether the release that the input is written in has the check. */
  verifies(trait: ReleaseTrait): boolean {
    return this.fn.module.dialect.has(trait);
  }

  moveTo(instruction: Instruction): void {
    const { operands } = instruction;
    const { attributes } = this;
    const { registers } = this.fn;
    const count = operands.length;
    let hasPhysicalRegister = false;
    let hasTie = false;
    for (let index = 0; index < count; index++) {
      const operand = operands[index];
      let ofRegister: RegisterAttributes | undefined;
      if (operand.kind === "register") {
        const { register } = operand;
        if (register >= FIRST_VIRTUAL) ofRegister = registers.attributesOf(register);
        else if (register !== NO_REGISTER) hasPhysicalRegister = true;
        if (operand.tiedDef !== undefined) hasTie = true;
      }
      attributes[index] = ofRegister;
    }
    this.instruction = instruction;
    this.operandCount = count;
    this.hasPhysicalRegister = hasPhysicalRegister;
    this.hasTie = hasTie;
  }

  get opcode(): Opcode {
    return this.instruction.opcode;
  }

  /** If it is of that kind. */
  operand<Kind extends Operand["kind"]>(index: number, kind: Kind): OperandOf<Kind> | undefined {
    const operand: Operand | undefined = this.instruction.operands[index];
    return operand?.kind === kind ? (operand as OperandOf<Kind>) : undefined;
  }

  has(index: number, kind: Operand["kind"]): boolean {
    return this.operand(index, kind) !== undefined;
  }

  /** NaN, which lies in no range, for an operand that is no immediate. */
  immediate(index: number): number {
    return Number(this.operand(index, "immediate")?.value);
  }

  type(index: number): MaybeType {
    return (index < this.operandCount ? this.attributes[index]?.type : undefined) ?? UNTYPED;
  }

  /** The first `count` operands all have types. */
  isTyped(count: number): boolean {
    for (let index = 0; index < count; index++) if (this.type(index) === UNTYPED) return false;
    return true;
  }

  check(holds: boolean, message: string, detail?: string): boolean {
    if (!holds) this.errors.at(this.instruction, message, detail);
    return holds;
  }

  checkOperand(index: number, holds: boolean, message: string): boolean {
    if (!holds) this.errors.atOperand(this.instruction, index, message);
    return holds;
  }

  checkSameLanes(a: MaybeType, b: MaybeType): boolean {
    if (sameLanes(a, b)) return true;
    return (
      this.check(isVector(a) === isVector(b), "operand types must be all-vector or all-scalar") &&
      this.check(false, "operand types must preserve number of vector elements")
    );
  }

  /** Reports once for each source that differs from the first. */
  checkUniformSources(message: string): void {
    const first = this.type(1);
    for (let index = 2; index < this.operandCount; index++)
      if (!typesAgree(this.type(index), first)) this.check(false, message);
  }
}
