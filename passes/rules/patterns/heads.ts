// The head of a pattern node: its operator, or a leaf's value. Heads are interned, so `===` compares them.
import type { Int, TdRecord } from "../../tablegen/index.ts";
import type { Intrinsic } from "../../target/data.ts";
import type { Relation, Restriction } from "./type-relations.ts";
import type { TypeSet } from "./type-sets.ts";

export type Head = IntegerHead | PlaceholderHead | LeafHead | Operator;
export type Operator = NodeHead | IntrinsicHead | InstructionHead | PlainOperator;

export interface IntegerHead {
  readonly kind: "integer";
  readonly name: string;
  readonly value: Int;
}

/** `?:$x`, which is also how a bare `$x` reads. */
export interface PlaceholderHead {
  readonly kind: "placeholder";
  readonly name: string;
}

export type LeafRole = "registerClass" | "register" | "valueType" | "complex" | "subRegisterIndex" | "other";

export interface LeafHead {
  readonly kind: "leaf";
  readonly name: string;
  readonly record: TdRecord;
  readonly role: LeafRole;
  /** For a RegisterClass or a RegisterOperand, unless the class depends on the hardware mode. */
  readonly registerClass: string | undefined;
  /** The types of `GPR:$x` or `i32:$x`, which are values, and of a bare `GPR` or `i32`, which are not. */
  readonly namedTypes: TypeSet;
  readonly bareTypes: TypeSet;
  /** How many machine operands it stands for. */
  readonly operandCount: number;
}

interface OperatorBase {
  readonly name: string;
  readonly record: TdRecord;
  readonly resultCount: number;
}

/** `at` and `other` count the node's results and then its children. */
export type Constraint =
  | { readonly kind: "is"; readonly at: number; readonly types: TypeSet }
  | { readonly kind: "restrict"; readonly at: number; readonly restrict: Restriction }
  | { readonly kind: "same"; readonly at: number; readonly other: number }
  | { readonly kind: "relate"; readonly at: number; readonly other: number; readonly relate: Relation }
  | { readonly kind: "elementIs"; readonly at: number; readonly types: TypeSet }
  /** The child at `at` is the name of a type that is smaller than the one at `other`. */
  | { readonly kind: "namesSmaller"; readonly at: number; readonly other: number };

/** An SDNode. */
export interface NodeHead extends OperatorBase {
  readonly kind: "node";
  /** Negative if it takes any number. */
  readonly operandCount: number;
  readonly constraints: readonly Constraint[];
  readonly isCommutative: boolean;
  readonly isAssociative: boolean;
}

export interface IntrinsicHead extends OperatorBase {
  readonly kind: "intrinsic";
  readonly info: Intrinsic;
  /** The SDNode that carries it, such as `intrinsic_wo_chain`. */
  readonly carrier: string;
  /** Its results, then its parameters. */
  readonly signature: readonly { readonly types: TypeSet; readonly isPointer: boolean }[];
}

/** One entry of `outs` or `ins`. */
export interface InstructionOperand {
  readonly name: string;
  readonly record: TdRecord;
  readonly types: TypeSet;
  /** The types of its MIOperandInfo, if it has any. */
  readonly parts: readonly TypeSet[];
  readonly hasDefault: boolean;
}

export interface InstructionHead extends OperatorBase {
  readonly kind: "instruction";
  readonly operands: readonly InstructionOperand[];
  readonly defCount: number;
  /** How many operands a pattern sees as results: those that its own pattern sets, or else all its defs. */
  readonly setCount: number;
  /** A pattern may override the defaults from here on, since only defaults follow. */
  readonly firstOverridable: number;
  readonly isVariadic: boolean;
  readonly implicitDefCount: number;
  /** The first implicit def is one more result, if it has just one type. */
  readonly implicitResult: TypeSet | undefined;
}

export interface PlainOperator extends OperatorBase {
  readonly kind: "fragment" | "transform" | "complex" | "set" | "implicit";
}

export function isOperator(head: Head): head is Operator {
  return head.kind !== "leaf" && head.kind !== "integer" && head.kind !== "placeholder";
}

export function roleOf(head: Head): LeafRole | undefined {
  return head.kind === "leaf" ? head.role : undefined;
}

export function isSplat(head: Head): boolean {
  return head.name === "immAllOnesV" || head.name === "immAllZerosV";
}

/** Whether the operand at `index` takes its default, when the pattern has or has not a child left for it. */
export function takesDefault(head: InstructionHead, index: number, hasChild: boolean): boolean {
  return head.operands[index].hasDefault && (index < head.firstOverridable || !hasChild);
}
