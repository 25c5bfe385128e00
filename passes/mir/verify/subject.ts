// An instruction as the rules of its opcode see it. Nothing about its operands may be taken for granted.
import type { MachineFunction } from "../function.ts";
import type { Instruction } from "../instruction.ts";
import type { Operand, OperandOf } from "../operands.ts";
import { isVirtual } from "../registers.ts";
import type { Type } from "../types.ts";
import type { Findings } from "./findings.ts";

/** A type, or the lack of one. */
export interface Shape extends Pick<Type, "name" | "bits" | "count" | "scalable" | "addressSpace"> {
  readonly kind: Type["kind"] | "none";
  readonly element: Shape;
}

export const UNTYPED: Shape = {
  kind: "none",
  name: "LLT_invalid",
  bits: 0,
  count: 1,
  scalable: false,
  addressSpace: 0,
  get element() {
    return UNTYPED;
  },
};

export const isScalar = (shape: Shape): boolean => shape.kind === "scalar";
export const isPointer = (shape: Shape): boolean => shape.kind === "pointer";
export const isVector = (shape: Shape): boolean => shape.kind === "vector";

export function sameLanes(a: Shape, b: Shape): boolean {
  return isVector(a) === isVector(b) && a.count === b.count && a.scalable === b.scalable;
}

/** Keyed by opcodes, with spaces between. What a rule returns is ignored, so that it may chain its demands. */
export type OpcodeRules = Readonly<Record<string, (subject: Subject) => unknown>>;

/** Each `demand` reports unless its condition holds, and returns the condition: `&&` stops at the first that fails. */
export class Subject {
  readonly instruction: Instruction;
  readonly fn: MachineFunction;
  readonly #findings: Findings;

  constructor(instruction: Instruction, findings: Findings) {
    this.instruction = instruction;
    this.fn = instruction.fn;
    this.#findings = findings;
  }

  get opcode(): string {
    return this.instruction.opcode;
  }

  get operandCount(): number {
    return this.instruction.operands.length;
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

  type(index: number): Shape {
    const operand: Operand | undefined = this.instruction.operands[index];
    if (operand?.kind !== "register" || !isVirtual(operand.register)) return UNTYPED;
    return this.fn.registers.typeOf(operand.register) ?? UNTYPED;
  }

  /** The first `count` operands all have types. */
  isTyped(count: number): boolean {
    for (let index = 0; index < count; index++) if (this.type(index) === UNTYPED) return false;
    return true;
  }

  demand(holds: boolean, message: string, detail?: string): boolean {
    if (!holds) this.#findings.at(this.instruction, message, detail);
    return holds;
  }

  demandOf(index: number, holds: boolean, message: string): boolean {
    if (!holds) this.#findings.atOperand(this.instruction, index, message);
    return holds;
  }

  demandSameLanes(a: Shape, b: Shape): boolean {
    return (
      this.demand(isVector(a) === isVector(b), "operand types must be all-vector or all-scalar") &&
      this.demand(sameLanes(a, b), "operand types must preserve number of vector elements")
    );
  }

  /** Reports once for each source that differs from the first. */
  demandUniformSources(message: string): void {
    for (let index = 2; index < this.operandCount; index++) this.demand(this.type(index) === this.type(1), message);
  }
}
