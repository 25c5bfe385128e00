import { type Hook, hook, type Instruction, type Selection } from "mirlit/target";

/** The values of G_FENCE's ordering and scope operands. */
const [ACQUIRE, RELEASE, ACQUIRE_RELEASE, SEQUENTIAL] = [4, 5, 6, 7];
const [SINGLE_THREAD, SYSTEM] = [0, 1];

/** The values of FENCE's predecessor and successor operands. */
const [WRITES, READS, BOTH] = [1n, 2n, 3n];

type Fence = readonly [opcode: string, ...accesses: bigint[]];

const COMPILER_BARRIER: Fence = ["MEMBARRIER"];
const FENCES: Readonly<Record<number, Fence>> = {
  [ACQUIRE]: ["FENCE", READS, BOTH],
  [RELEASE]: ["FENCE", BOTH, WRITES],
  [ACQUIRE_RELEASE]: ["FENCE_TSO"],
  [SEQUENTIAL]: ["FENCE", BOTH, BOTH],
};

function selectFence(selection: Selection, fence: Instruction): boolean {
  const [ordering, scope] = [0, 1].map((index) => Number(fence.operand(index, "immediate").value));
  if (!FENCES[ordering]) return false;
  // With Ztso, only a sequentially consistent, system-wide fence needs an instruction.
  const isFree = selection.has("ztso") ? ordering !== SEQUENTIAL || scope !== SYSTEM : scope === SINGLE_THREAD;
  const [opcode, ...accesses] = isFree ? COMPILER_BARRIER : FENCES[ordering];
  selection.emit(opcode, [], accesses);
  return true;
}

export const FENCES_AFTER: readonly Hook[] = [hook("fence", "G_FENCE", selectFence)];
