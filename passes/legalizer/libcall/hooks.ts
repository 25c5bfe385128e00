// What a target says about calling its runtime library.
import type { Extension } from "../../mir/build/builder.ts";
import type { Operand } from "../../mir/operands.ts";
import type { Register } from "../../mir/registers.ts";
import type { Opcode } from "../../target/opcode-names.ts";
import type { Type } from "../../target/types.ts";
import type { Legalization, Machine, Rewrite } from "../hooks.ts";

/** An argument or a result. */
export interface CallValue {
  readonly register: Register;
  readonly isFloat?: boolean;
  /** How it fills a wider register. By default with any bits. */
  readonly extension?: Extension;
}

/** Where a value travels. One that is wider than `type` takes several registers, in the order of its bytes in memory. */
export interface Placement {
  readonly registers: readonly string[];
  readonly type: Type;
  /** It is extended beside its copy, not ahead of all copies. */
  readonly isExtendedLate?: boolean;
}

export interface CallInstruction {
  readonly opcode: Opcode;
  /** The explicit ones, with the mask of preserved registers. */
  readonly operands: readonly Operand[];
}

export interface TargetCalls {
  /** The instructions around a call. Each takes two zeros. */
  readonly frameSetup: Opcode;
  readonly frameDestroy: Opcode;
  /** Places a call's arguments, or its result. Absent if one of them would need memory. */
  place(cx: Legalization, values: readonly CallValue[]): Placement[] | undefined;
  /** It may build what the call needs. */
  call(cx: Legalization, routine: string, returnsFirstArgument: boolean): CallInstruction;
  /** Absent if this function cannot end in a jump to a routine. */
  tailCall?(cx: Legalization, routine: string): CallInstruction | undefined;
  /** The machine's name for a routine of libm or compiler-rt. Absent if it has no such routine. */
  routineName?(usual: string, machine: Machine): string | undefined;
  /** Whether an unsigned argument of this type is sign-extended too. */
  alwaysSignExtends?(type: Type, machine: Machine): boolean;
  /** The `libcall` action of atomic operations, whose routines are the target's own. */
  readonly atomic?: Rewrite;
}
