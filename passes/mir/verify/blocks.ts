// What must hold of a block's edges and live-ins.
import type { Block } from "../block.ts";
import { Flag } from "../flags.ts";
import type { Instruction } from "../instruction.ts";
import { showRegister } from "../print/registers.ts";
import type { ErrorReporter } from "./errors.ts";
import type { ReservedRegisters } from "./reserved.ts";

const ALLOCATABLE_LIVE_IN =
  "MBB has allocatable live-in, but isn't entry, landing-pad, or inlineasm-br-indirect-target.";
const UNEXPECTED_SUCCESSOR =
  "MBB has unexpected successors which are not branch targets, fallthrough, EHPads, or inlineasm_br targets.";

/** Under these, handlers nest, so a call may unwind to several. */
const SCOPED_PERSONALITY =
  /^(__CxxFrameHandler3|__C_specific_handler|_except_handler[34]|ProcessCLRException|__gxx_wasm_personality_v0)$/;

/** How a block ends: up to two blocks that it names, and whether it may run on into the next. */
interface Exit {
  readonly targets: readonly Block[];
  readonly fallsThrough: boolean;
}

export function verifyEdgesAreUnique(block: Block, errors: ErrorReporter): void {
  const { predecessors, edges } = block;
  if (predecessors.length > 1 && new Set(predecessors).size < predecessors.length) {
    errors.inBlock(block, "MBB has duplicate entries in its predecessor list.");
  }
  if (edges.length > 1 && new Set(block.successors).size < edges.length) {
    errors.inBlock(block, "MBB has duplicate entries in its successor list.");
  }
}

/** Not for the entry. */
export function verifyLiveIns(block: Block, reserved: ReservedRegisters, errors: ErrorReporter): void {
  const { fn, liveIns } = block;
  if (fn.properties.has("noPhis") || !fn.properties.has("tracksRegLiveness")) return;
  if (isEnteredIndirectly(block)) return;
  for (const { register } of liveIns) {
    if (!register || !reserved.isAllocatable(register)) continue;
    errors.inBlock(block, ALLOCATABLE_LIVE_IN, `- p. register: ${showRegister(fn, register)}`);
  }
}

export function verifyLandingPads(block: Block, errors: ErrorReporter): void {
  if (SCOPED_PERSONALITY.test(block.fn.ir.personality ?? "")) return;
  const pads = new Set(block.successors.filter((successor) => successor.attributes.isLandingPad));
  if (pads.size > 1) errors.inBlock(block, "MBB has more than one landing pad successor");
}

export function verifyExit(block: Block, next: Block | undefined, errors: ErrorReporter): void {
  const { last } = block;
  // With neither edges nor branches, nothing can disagree.
  if (block.edges.length === 0 && !last?.isDebug && !last?.descriptor.flags.isBranch) return;
  const exit = exitOf(block);
  if (!exit) return;
  const { targets, fallsThrough } = exit;
  const report = (message: string): void => errors.inBlock(block, message);
  if (targets.length > 0 && !block.leadsTo(targets[0])) {
    report("MBB exits via jump or conditional branch, but its target isn't a CFG successor!");
  }
  if (targets.length > 1 && !block.leadsTo(targets[1])) {
    report("MBB exits via conditional branch, but its target isn't a CFG successor!");
  }
  if (targets.length > 0 && fallsThrough) {
    if (!next) report("MBB conditionally falls through out of function!");
    else if (!block.leadsTo(next)) {
      report("MBB exits via conditional branch/fall-through but the CFG successors don't match the actual successors!");
    }
  }
  for (const { to } of block.edges) {
    if (!targets.includes(to) && !(fallsThrough && to === next) && !isEnteredIndirectly(to))
      report(UNEXPECTED_SUCCESSOR);
  }
}

function isEnteredIndirectly({ attributes }: Block): boolean {
  return attributes.isLandingPad === true || attributes.isInlineAsmBrTarget === true;
}

/** As in LLVM, only the target's own direct branches are understood: a generic one may have any successors. */
function exitOf(block: Block): Exit | undefined {
  if (block.last && block.last.flags & Flag.BundledWithPrevious) return undefined;
  if (block.last?.isTerminator && !block.last.descriptor.flags.isBranch) return undefined;
  const branches: Instruction[] = [];
  for (let at = block.firstTerminator(); at; at = at.next) if (!at.isDebug) branches.push(at);
  const targets = branches.flatMap((branch) => targetOf(branch) ?? []);
  if (targets.length < branches.length || branches.length > 2) return undefined;
  const [first, second] = branches.map((branch) => branch.descriptor.flags.isBarrier === true);
  if (branches.length < 2) return { targets, fallsThrough: !first };
  return !first && second ? { targets, fallsThrough: false } : undefined;
}

function targetOf({ descriptor, operands, isGeneric }: Instruction): Block | undefined {
  if (isGeneric || !descriptor.flags.isBranch || descriptor.flags.isIndirectBranch) return undefined;
  const named = operands.filter((operand) => operand.kind === "block");
  return named.length === 1 ? named[0].block : undefined;
}
