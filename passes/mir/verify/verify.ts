// The machine verifier. Findings come in LLVM's order: the function, each block in turn, then what spans blocks.
import type { Block } from "../block.ts";
import { Flag } from "../flags.ts";
import type { MachineFunction } from "../function.ts";
import type { Instruction } from "../instruction.ts";
import { dumpInstruction } from "../print/dump.ts";
import { verifyEdgesAreUnique, verifyExit, verifyLandingPads, verifyLiveIns } from "./blocks.ts";
import { verifyCallFrames } from "./call-frames.ts";
import { Dominators } from "./dominators.ts";
import { Findings, type Problem } from "./findings.ts";
import { hasInBundle, verifyInstruction } from "./instructions.ts";
import { Liveness } from "./liveness.ts";
import { OperandVerifier } from "./operands.ts";
import { ReservedRegisters } from "./reserved.ts";
import { verifyStackProtector } from "./stack-protector.ts";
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
  const operands = new OperandVerifier(findings, new ReservedRegisters(findings.fn), undefined);
  for (const instruction of instructions) {
    verifyInstruction(instruction, false, findings);
    operands.verify(instruction);
  }
  return findings.first;
}

function verifyFunction(fn: MachineFunction, findings: Findings): void {
  const { blocks, properties } = fn;
  const dominators = new Dominators(blocks[0]);
  const reserved = new ReservedRegisters(fn);
  const flow = new ValueFlow(findings, dominators);
  const liveness = properties.has("tracksRegLiveness") ? new Liveness(findings, reserved, flow) : undefined;
  const operands = new OperandVerifier(findings, reserved, liveness);
  if (properties.has("noVRegs") && fn.registers.count > 0) {
    findings.inFunction("Function has NoVRegs property but there are VReg operands");
  }
  for (const block of blocks) verifyEdgesAreUnique(block, findings);
  verifyCallFrames(dominators, findings);
  verifyStackProtector(findings);
  for (let index = 0; index < blocks.length; index++) {
    const block = blocks[index];
    verifyLiveIns(block, reserved, findings);
    verifyLandingPads(block, findings);
    verifyExit(block, blocks.at(index + 1), findings);
    verifyContents(block, operands, liveness, findings);
  }
  flow.verify();
  liveness?.verifyLiveIns();
  verifyTrackingNumbers(findings);
}

function verifyContents(
  block: Block,
  operands: OperandVerifier,
  liveness: Liveness | undefined,
  findings: Findings,
): void {
  let terminator: Instruction | undefined;
  let followsNonPhi = false;
  liveness?.enter(block);
  for (let instruction = block.first; instruction; instruction = instruction.next) {
    if (!(instruction.flags & Flag.BundledWithPrevious)) {
      if (hasInBundle(instruction, "isTerminator")) terminator ??= instruction;
      else if (terminator && terminator.opcode !== "G_INVOKE_REGION_START") {
        const detail = `First terminator was:\t${dumpInstruction(terminator)}`;
        findings.at(instruction, "Non-terminator instruction after the first terminator", detail);
      }
    }
    verifyInstruction(instruction, followsNonPhi, findings);
    followsNonPhi ||= !instruction.isPhi;
    operands.verify(instruction);
    if (!(instruction.flags & Flag.BundledWithNext)) liveness?.endBundle();
  }
  liveness?.leave();
}

function verifyTrackingNumbers(findings: Findings): void {
  if (!findings.fn.ir.subprogram) return;
  const seen = new Set<number>();
  for (const instruction of findings.fn.blocks.flatMap((block) => block.instructions())) {
    const number = instruction.annotations?.debugNumber;
    if (!number) continue;
    if (seen.has(number)) findings.at(instruction, "Instruction has a duplicated value tracking number");
    seen.add(number);
  }
}
