// The half of a rule that writes. Actions run in order; new instructions go before the root, which is erased at the end.

import type { Opcode } from "../target/opcode-names.ts";
import type { Decimal, OperandPlace } from "./matchers.ts";

export type Action =
  /** Makes a virtual register of this type, spelled as in MIR. */
  | { readonly kind: "temporary"; readonly id: number; readonly type: string }
  | BuildAction
  /** Constrains an operand of the instruction that the `build` with this id made. */
  | { readonly kind: "constrain"; readonly built: number; readonly operand: number; readonly registerClass: string }
  /** Constrains all its operands to the classes of its definition, and ties the tied ones. */
  | { readonly kind: "constrainAll"; readonly built: number };

export interface BuildAction {
  readonly kind: "build";
  /** 0 for the instruction that replaces the root. */
  readonly id: number;
  readonly opcode: Opcode;
  /** The explicit operands. The opcode's implicit ones follow, with every implicit def dead. */
  readonly operands: readonly Renderer[];
  /** The operands are the root's own, in order, so the root only changes its opcode and keeps all else. */
  readonly reusesRoot: boolean;
  /** It takes the memory operands of all matched instructions, in their order. */
  readonly takesMemory: boolean;
}

export type Renderer =
  | { readonly kind: "copy"; readonly from: OperandPlace; readonly subRegister?: string }
  /** A copy, or `register` if the operand holds the constant 0. */
  | { readonly kind: "copyOrZero"; readonly from: OperandPlace; readonly register: string }
  /** The value of a matched G_CONSTANT as a sign-extended immediate, or of a G_FCONSTANT as an FP immediate. */
  | { readonly kind: "constantValue"; readonly instruction: number; readonly float: boolean }
  | { readonly kind: "immediate"; readonly value: Decimal }
  /** An immediate: the number of this sub-register index. */
  | { readonly kind: "subRegisterIndex"; readonly name: string }
  /** A physical register, by its record's name. With no `name` it is `$noreg`. */
  | { readonly kind: "register"; readonly name?: string; readonly role: RegisterRole }
  | { readonly kind: "temporary"; readonly id: number; readonly role: RegisterRole; readonly subRegister?: string }
  /** What the `complex` check on that operand yielded: all of it, or one part. */
  | { readonly kind: "complex"; readonly from: OperandPlace; readonly part?: number; readonly subRegister?: string }
  | CustomRenderer;

export type RegisterRole = "use" | "def" | "deadDef";

/** The target's function `renderer`, which stands for the SDNodeXForm `transform`. */
export interface CustomRenderer {
  readonly kind: "custom";
  readonly renderer: string;
  readonly transform: string;
  /** The transform's own C++, written for SelectionDAG nodes. */
  readonly code: string;
  readonly instruction: number;
  /** Set when the input is an immediate operand of that instruction, not the instruction itself. */
  readonly operand?: number;
}
