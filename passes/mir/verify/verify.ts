// The machine verifier. Errors come in LLVM's order: the function, each block in turn, then what spans blocks.
import type { Block } from "../block.ts";
import { Flag } from "../flags.ts";
import type { MachineFunction } from "../function.ts";
import type { Instruction } from "../instruction.ts";
import { dumpInstruction } from "../print/dump.ts";
import { verifyEdgesAreUnique, verifyExit, verifyLandingPads, verifyLiveIns } from "./blocks.ts";
import { verifyCallFrames } from "./call-frames.ts";
import { InstructionChecker } from "./checker.ts";
import { ErrorReporter, type Problem } from "./errors.ts";
import { hasInBundle, verifyInstruction } from "./instructions.ts";
import { Liveness } from "./liveness.ts";
import { factsOf } from "./opcodes.ts";
import { OperandVerifier } from "./operands.ts";
import { ReservedRegisters } from "./reserved.ts";
import { verifyStackProtector } from "./stack-protector.ts";
import { ValueFlow } from "./value-flow.ts";

/** How many errors the function has, and LLVM's report of them. `banner` says when: `After Legalizer`. */
export function verify(fn: MachineFunction, banner?: string): { count: number; report: string } {
  const errors = new ErrorReporter(fn);
  if (fn.blocks.length > 0 && !fn.properties.has("failedISel")) verifyFunction(fn, errors);
  return { count: errors.count, report: errors.report(banner) };
}

/** Of those that lie within one instruction. Control flow and liveness are not looked at. */
export function firstProblem(instructions: readonly Instruction[]): Problem | undefined {
  const errors = new ErrorReporter(instructions[0].fn);
  const checker = new InstructionChecker(errors);
  const operands = new OperandVerifier(checker, new ReservedRegisters(errors.fn), undefined);
  for (const instruction of instructions) {
    const facts = factsOf(instruction.descriptor);
    checker.moveTo(instruction);
    verifyInstruction(checker, facts, false);
    operands.verify();
  }
  return errors.first;
}

function verifyFunction(fn: MachineFunction, errors: ErrorReporter): void {
  const { blocks, properties } = fn;
  const checker = new InstructionChecker(errors);
  const reserved = new ReservedRegisters(fn);
  const liveness = properties.has("tracksRegLiveness") ? new Liveness(errors, reserved) : undefined;
  const operands = new OperandVerifier(checker, reserved, liveness);
  if (properties.has("noVRegs") && fn.registers.count > 0) {
    errors.inFunction("Function has NoVRegs property but there are VReg operands");
  }
  for (const block of blocks) verifyEdgesAreUnique(block, errors);
  verifyCallFrames(errors);
  if (fn.frame.stackProtector !== undefined) verifyStackProtector(errors);
  let hasPhis = false;
  for (let index = 0; index < blocks.length; index++) {
    const block = blocks[index];
    if (index > 0) verifyLiveIns(block, reserved, errors);
    if (block.edges.length > 1) verifyLandingPads(block, errors);
    verifyExit(block, blocks.at(index + 1), errors);
    verifyContents(block, checker, operands, liveness);
    hasPhis ||= block.first?.isPhi === true;
  }
  (liveness?.flow ?? (hasPhis ? new ValueFlow(errors) : undefined))?.verify();
  liveness?.verifyLiveIns();
  if (fn.ir.subprogram) verifyTrackingNumbers(errors);
}

function verifyContents(
  block: Block,
  checker: InstructionChecker,
  operands: OperandVerifier,
  liveness: Liveness | undefined,
): void {
  let terminator: Instruction | undefined;
  let followsNonPhi = false;
  liveness?.enter(block);
  for (let instruction = block.first; instruction; instruction = instruction.next) {
    const { flags } = instruction;
    const facts = factsOf(instruction.descriptor);
    if (!(flags & Flag.BundledWithPrevious)) {
      if (instruction.isTerminator || (flags & Flag.BundledWithNext && hasInBundle(instruction, "isTerminator"))) {
        terminator ??= instruction;
      } else if (terminator && terminator.opcode !== "G_INVOKE_REGION_START") {
        const detail = `First terminator was:\t${dumpInstruction(terminator)}`;
        checker.errors.at(instruction, "Non-terminator instruction after the first terminator", detail);
      }
    }
    checker.moveTo(instruction);
    verifyInstruction(checker, facts, followsNonPhi);
    followsNonPhi ||= !instruction.isPhi;
    operands.verify();
    if (liveness && !(flags & Flag.BundledWithNext)) liveness.endBundle();
  }
  liveness?.leave();
}

function verifyTrackingNumbers(errors: ErrorReporter): void {
  const seen = new Set<number>();
  for (const instruction of errors.fn.blocks.flatMap((block) => block.instructions())) {
    const number = instruction.annotations?.debugNumber;
    if (!number) continue;
    if (seen.has(number)) errors.at(instruction, "Instruction has a duplicated value tracking number");
    seen.add(number);
  }
}
