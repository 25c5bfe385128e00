// A test as plain data. It is emitted twice: as a trial, which hooks may modify, and as the final output.
import type { MachineFunction } from "../mir/function.ts";
import type { Instruction, InstructionDetails } from "../mir/instruction.ts";
import { def, type Operand, use } from "../mir/operands.ts";
import type { RegisterAttributes } from "../mir/register-table.ts";
import { NO_REGISTER, type Register } from "../mir/registers.ts";
import type { Opcode } from "../target/opcode-names.ts";
import type { Type } from "../target/types.ts";

/** A virtual register. Each object is one register. */
export interface Value extends RegisterAttributes {
  readonly kind: "value";
  readonly type: Type;
}

/** The last three kinds are made on emission: a block to branch to, a stack object, the function's address. */
export type TestOperand = Value | Operand | { readonly kind: "branchTarget" | "stackSlot" | "self" };

export interface TestInstruction extends InstructionDetails {
  readonly opcode: Opcode;
  readonly results: readonly Value[];
  readonly sources: readonly TestOperand[];
}

export interface TestBody {
  readonly liveIns: readonly Register[];
  /** In order, with the root last. */
  readonly operations: readonly TestInstruction[];
  /** What the function returns. */
  readonly alive: readonly Value[];
}

const STACK_SLOT_BYTES = 8;

/** Fills an empty function, and returns an instruction for each operation. */
export function emitTest(fn: MachineFunction, { liveIns, operations, alive }: TestBody): Instruction[] {
  const registers = new Map<Value, Register>();
  const entry = fn.createBlock();
  const { isTerminator, isBarrier } = fn.descriptorOf(operations.at(-1)!.opcode).flags;
  if (isTerminator && !isBarrier) entry.addSuccessor(fn.createBlock());
  for (const register of liveIns) entry.addLiveIn(register);
  fn.properties.add("legalized").add("regBankSelected").add("noPhis");

  const operandOf = (source: TestOperand): Operand => {
    switch (source.kind) {
      case "value":
        return use(registers.get(source)!);
      case "branchTarget": {
        const block = fn.createBlock();
        entry.addSuccessor(block);
        return { kind: "block", block };
      }
      case "stackSlot":
        return { kind: "frameIndex", index: fn.frame.createObject(STACK_SLOT_BYTES, STACK_SLOT_BYTES) };
      case "self":
        return { kind: "global", global: fn.ir, offset: 0n };
      default:
        return source;
    }
  };
  const instructions = operations.map((operation) => {
    const operands: Operand[] = [];
    for (const result of operation.results) {
      const register = fn.registers.create(result);
      registers.set(result, register);
      operands.push(def(register));
    }
    for (const source of operation.sources) operands.push(operandOf(source));
    return entry.insert(fn.create(operation.opcode, operands, operation));
  });
  for (const block of isTerminator ? entry.successors : [entry]) {
    block.insert(fn.create("PATCHABLE_RET", [def(NO_REGISTER), ...alive.map(operandOf)]));
  }
  return instructions;
}
