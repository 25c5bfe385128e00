// The instructions that open and close a call's frame must pair up along every path.
import type { Block } from "../block.ts";
import type { MachineFunction } from "../function.ts";
import type { TargetConventions } from "../hooks.ts";
import type { Instruction } from "../instruction.ts";
import { showBlock } from "../print/operands.ts";
import { Dominators } from "./dominators.ts";
import type { ErrorReporter } from "./errors.ts";

interface StackState {
  /** In bytes; negative inside a frame. */
  readonly offset: number;
  readonly isOpen: boolean;
}

const CLOSED: StackState = { offset: 0, isOpen: false };

export function verifyCallFrames(errors: ErrorReporter): void {
  const { fn } = errors;
  const opcodes = fn.module.conventions.callFrame;
  if (!opcodes || !hasFrames(fn, opcodes)) return;
  const order = new Dominators(fn.blocks[0]);
  const states = new Map<Block, { entry: StackState; exit: StackState }>();
  for (const block of order.reachable) {
    const entry = states.get(order.discovererOf(block))?.exit ?? CLOSED;
    const stated = block.attributes.callFrameSize ?? 0;
    if (stated !== -entry.offset && fn.module.dialect.has("verifiesCallFrameSize")) {
      const detail = `Call frame size on entry ${stated} does not match value computed from predecessor ${-entry.offset}`;
      errors.inBlock(block, "Call frame size on entry does not match value computed from predecessor", detail);
    }
    let exit = entry;
    for (let at = block.first; at; at = at.next) {
      if (opcodes.setup.includes(at.opcode)) exit = open(at, exit, errors);
      else if (opcodes.destroy.includes(at.opcode)) exit = close(at, exit, errors);
    }
    states.set(block, { entry, exit });
    for (const before of block.predecessors) {
      const other = states.get(before)?.exit ?? entry;
      if (agree(other, entry)) continue;
      const detail = `Predecessor ${describe(before, "exit", other)}, while ${describe(block, "entry", entry)}.`;
      errors.inBlock(block, "The exit stack state of a predecessor is inconsistent.", detail);
    }
    for (const { to } of block.edges) {
      const other = states.get(to)?.entry ?? exit;
      if (agree(other, exit)) continue;
      const detail = `Successor ${describe(to, "entry", other)}, while ${describe(block, "exit", exit)}.`;
      errors.inBlock(block, "The entry stack state of a successor is inconsistent.", detail);
    }
    if (!block.last?.descriptor.flags.isReturn) continue;
    if (exit.isOpen) errors.inBlock(block, "A return block ends with a FrameSetup.");
    if (exit.offset !== 0) errors.inBlock(block, "A return block ends with a nonzero stack adjustment.");
  }
}

function hasFrames({ blocks }: MachineFunction, opcodes: NonNullable<TargetConventions["callFrame"]>): boolean {
  for (const block of blocks) {
    if (block.attributes.callFrameSize) return true;
    for (let at = block.first; at; at = at.next) {
      if (at.descriptor.namespace === "TargetOpcode") continue;
      if (opcodes.setup.includes(at.opcode) || opcodes.destroy.includes(at.opcode)) return true;
    }
  }
  return false;
}

function open(instruction: Instruction, { offset, isOpen }: StackState, errors: ErrorReporter): StackState {
  if (isOpen) errors.at(instruction, "FrameSetup is after another FrameSetup");
  verifyAdjustsStack(instruction, errors);
  return { offset: offset - amount(instruction, 0) - amount(instruction, 1), isOpen: true };
}

function close(instruction: Instruction, { offset, isOpen }: StackState, errors: ErrorReporter): StackState {
  const size = amount(instruction, 0);
  if (!isOpen) errors.at(instruction, "FrameDestroy is not after a FrameSetup");
  else if (size !== Math.abs(offset)) {
    const detail = `FrameDestroy <${size}> is after FrameSetup <${Math.abs(offset)}>.`;
    errors.at(instruction, "FrameDestroy <n> is after FrameSetup <m>", detail);
  }
  verifyAdjustsStack(instruction, errors);
  return { offset: offset + size, isOpen: false };
}

function verifyAdjustsStack(instruction: Instruction, errors: ErrorReporter): void {
  const { properties, frame, module } = instruction.fn;
  if (properties.has("isSSA") || frame.info.adjustsStack || !module.dialect.has("verifiesAdjustsStack")) return;
  errors.at(instruction, "AdjustsStack not set in presence of a frame pseudo instruction.");
}

function amount({ operands }: Instruction, index: number): number {
  const operand = operands.at(index);
  return operand?.kind === "immediate" ? Number(operand.value) : 0;
}

function agree(a: StackState, b: StackState): boolean {
  return a.offset === b.offset && a.isOpen === b.isOpen;
}

function describe(block: Block, side: string, { offset, isOpen }: StackState): string {
  return `${showBlock(block)} has ${side} state (${offset}, ${Number(isOpen)})`;
}
