// Whether a nested instruction's work may be done at the root instead.
import { Flag } from "../../mir/flags.ts";
import type { Instruction } from "../../mir/instruction.ts";

/** LLVM gives up on a load that is further than this from its user. */
const LOAD_REACH = 20;

function mayChangeMemory({ descriptor: { flags }, opcode }: Instruction): boolean {
  if (opcode === "PSEUDO_PROBE") return false;
  return flags.mayStore === true || flags.isCall === true || flags.hasSideEffects === true;
}

function isLoadMovable(load: Instruction, root: Instruction): boolean {
  const access = load.memory.at(0);
  if (load.block !== root.block || !access || access.isVolatile || access.ordering) return false;
  let distance = 0;
  for (let at: Instruction | undefined = load; at !== root; at = at.next) {
    if (!at || mayChangeMemory(at)) return false;
    if (!at.isDebug && ++distance > LOAD_REACH) return false;
  }
  return true;
}

export function isSafeToFold(nested: Instruction, root: Instruction): boolean {
  if (nested.next === root) return true;
  const { isConvergent, mayLoad } = nested.descriptor.flags;
  if (isConvergent && !(nested.flags & Flag.NoConvergent) && nested.block !== root.block) return false;
  return !mayChangeMemory(nested) && (!mayLoad || isLoadMovable(nested, root));
}
