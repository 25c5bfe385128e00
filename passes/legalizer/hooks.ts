// What a target tells the legalizer, and what the legalizer gives the code that rewrites an instruction.

import type { BooleanContents } from "../mir/analysis/booleans.ts";
import type { Builder } from "../mir/build/builder.ts";
import type { MachineFunction } from "../mir/function.ts";
import type { Instruction } from "../mir/instruction.ts";
import type { MemoryOperand } from "../mir/memory.ts";
import type { CodeModel, RelocationModel } from "../mir/pass.ts";
import type { Register } from "../mir/registers.ts";
import type { OpcodeRecord } from "../target/opcode-names.ts";
import type { Subtarget } from "../target/subtarget.ts";
import type { TargetWith } from "../target/target.ts";
import type { Type } from "../target/types.ts";
import type { TargetCalls } from "./libcall/hooks.ts";
import type { RuleBook } from "./rules/rule-book.ts";

/** All that rules may depend on. */
export interface Machine {
  readonly subtarget: Subtarget;
  readonly optLevel: number;
  readonly codeModel: CodeModel;
  readonly relocationModel: RelocationModel;
  /** `-target-abi`, else the module's, else "". */
  readonly abi: string;
}

export interface TargetLegality {
  /** Called once for each machine that a function asks for. */
  defineRules(rules: RuleBook, machine: Machine): void;
  /** Rules that are tried ahead of those: for a fork of a built-in target, which changes a few. */
  adjustRules?(rules: RuleBook, machine: Machine): void;
  /** By IR name, without a type suffix. */
  readonly intrinsics?: Readonly<Record<string, Rewrite>>;
  /** What any other intrinsic is. By default, legal. */
  readonly otherIntrinsics?: "legal" | "unsupported";
  /** By default a true scalar is 1, and a true element is all ones. */
  readonly booleans?: BooleanContents;
  /** How many sign bits the results of its own opcodes have. Knowing lets widened operations keep their flags. */
  readonly signBits?: OpcodeRecord<number>;
  /** The register's name. Without it, operations on the stack pointer cannot be lowered. */
  readonly stackPointer?: string;
  /** In bytes: the alignment that each variadic argument has anyway. 1 by default. */
  readonly stackArgumentAlignment?: (machine: Machine) => number;
  /** Whether to widen with G_SEXT where G_ZEXT would do as well. */
  readonly prefersSignExtension?: (from: Type, to: Type, machine: Machine) => boolean;
  /** Whether G_SCMP and G_UCMP of this type become two selects, not a subtraction. */
  readonly prefersSelects?: (type: Type, machine: Machine) => boolean;
  /** Whether an access with less than its type's alignment works. By default none does. */
  readonly allowsMisaligned?: (access: MemoryOperand, machine: Machine) => boolean;
  /** The register that G_READ_REGISTER and G_WRITE_REGISTER mean by a name, if they may use it. */
  readonly namedRegister?: (name: string, fn: MachineFunction) => Register | undefined;
  readonly calls?: TargetCalls;
}

export interface Legalization {
  readonly fn: MachineFunction;
  /** Placed ahead of the instruction at hand. */
  readonly build: Builder;
  readonly rules: RuleBook;
  readonly target: TargetLegality;
  readonly machine: Machine;
  readonly typeOf: (register: Register) => Type;
  /** The shared lowering, whatever the rules say. */
  readonly lower: (instruction: Instruction) => LegalizeResult;
}

/**
 * - `replaced`: new instructions do its work, and the legalizer erases it.
 * - `kept`: it stays. If it was edited, the rules are asked again.
 * - `unable`: it cannot be done.
 */
export type LegalizeResult = "replaced" | "kept" | "unable";

export type Rewrite = (cx: Legalization, instruction: Instruction) => LegalizeResult;

export type LegalizerTarget = TargetWith<{ legality: TargetLegality }>;
