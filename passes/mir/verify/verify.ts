// The machine verifier. Findings come in LLVM's order: the function, each block in turn, then what spans blocks.
import type { Block } from "../block.ts";
import { Flag } from "../flags.ts";
import type { MachineFunction } from "../function.ts";
import type { Instruction } from "../instruction.ts";
import { dumpInstruction } from "../print/dump.ts";
import { verifyEdgesAreUnique, verifyExit, verifyLandingPads, verifyLiveIns } from "./blocks.ts";
import { verifyCallFrames } from "./call-frames.ts";
import { Findings, type Problem } from "./findings.ts";
import { hasInBundle, verifyInstruction } from "./instructions.ts";
import { Liveness } from "./liveness.ts";
import { factsOf } from "./opcodes.ts";
import { OperandVerifier } from "./operands.ts";
import { ReservedRegisters } from "./reserved.ts";
import { verifyStackProtector } from "./stack-protector.ts";
import { Subject } from "./subject.ts";
import { ValueFlow } from "./value-flow.ts";

/** How many errors the function has, and LLVM's report of them. `banner` says when: `After Legalizer`. */
export function verify(fn: MachineFunction, banner?: string): { count: number; report: string } {
  const findings = new Findings(fn);
  if (fn.blocks.length > 0 && !fn.properties.has("failedISel")) verifyFunction(fn, findings);
  return { count: findings.count, report: findings.report(banner) };
}

/** Of those that lie within one instruction. Control flow and liveness are not looked at. */
export function firstProblem(instructions: readonly Instruction[]): Problem | undefined {
  const findings = new Findings(instructions[0].fn);
  const subject = new Subject(findings);
  const operands = new OperandVerifier(subject, new ReservedRegisters(findings.fn), undefined);
  for (const instruction of instructions) {
    const facts = factsOf(instruction.descriptor);
    subject.moveTo(instruction);
    verifyInstruction(subject, facts, false);
    operands.verify(facts);
  }
  return findings.first;
}

function verifyFunction(fn: MachineFunction, findings: Findings): void {
  const { blocks, properties } = fn;
  const subject = new Subject(findings);
  const reserved = new ReservedRegisters(fn);
  const liveness = properties.has("tracksRegLiveness") ? new Liveness(findings, reserved) : undefined;
  const operands = new OperandVerifier(subject, reserved, liveness);
  if (properties.has("noVRegs") && fn.registers.count > 0) {
    findings.inFunction("Function has NoVRegs property but there are VReg operands");
  }
  for (let index = 0; index < blocks.length; index++) verifyEdgesAreUnique(blocks[index], findings);
  verifyCallFrames(findings);
  if (fn.frame.stackProtector !== undefined) verifyStackProtector(findings);
  let hasPhis = false;
  for (let index = 0; index < blocks.length; index++) {
    const block = blocks[index];
    if (index > 0) verifyLiveIns(block, reserved, findings);
    if (block.edges.length > 1) verifyLandingPads(block, findings);
    verifyExit(block, blocks.at(index + 1), findings);
    verifyContents(block, subject, operands, liveness);
    hasPhis ||= block.first?.isPhi === true;
  }
  (liveness?.flow ?? (hasPhis ? new ValueFlow(findings) : undefined))?.verify();
  liveness?.verifyLiveIns();
  if (fn.ir.subprogram) verifyTrackingNumbers(findings);
}

function verifyContents(
  block: Block,
  subject: Subject,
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
      if (facts.isTerminator || (flags & Flag.BundledWithNext && hasInBundle(instruction, "isTerminator"))) {
        terminator ??= instruction;
      } else if (terminator && terminator.opcode !== "G_INVOKE_REGION_START") {
        const detail = `First terminator was:\t${dumpInstruction(terminator)}`;
        subject.findings.at(instruction, "Non-terminator instruction after the first terminator", detail);
      }
    }
    subject.moveTo(instruction);
    verifyInstruction(subject, facts, followsNonPhi);
    followsNonPhi ||= !facts.isPhi;
    operands.verify(facts);
    if (liveness && !(flags & Flag.BundledWithNext)) liveness.endBundle();
  }
  liveness?.leave();
}

function verifyTrackingNumbers(findings: Findings): void {
  const seen = new Set<number>();
  for (const instruction of findings.fn.blocks.flatMap((block) => block.instructions())) {
    const number = instruction.annotations?.debugNumber;
    if (!number) continue;
    if (seen.has(number)) findings.at(instruction, "Instruction has a duplicated value tracking number");
    seen.add(number);
  }
}
