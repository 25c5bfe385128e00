// An access that AFTER adds, or moves past a call, may fault, and a store that it adds may race, whatever the values are.
import type { Machine } from "./machine/machine.ts";
import { mayMove, type Touch } from "./machine/memory.ts";
import type { Access } from "./machine/program.ts";
import type { Difference } from "./observe.ts";

/** The block of this many bytes around an access is known to be there: a fault takes a whole page. */
export const granuleOf = ({ align }: Access): number => Math.min(align, 4096);

/** The first address of `touch` that none of `allowed` covers, if there is one. */
function firstUncovered(
  { address, size, isStore, access, section }: Touch,
  allowed: readonly Touch[],
  hint: number,
): bigint | undefined {
  const end = address + BigInt(size);
  const reach = (other: Touch | undefined, at: bigint): bigint => {
    if (other?.access.addressSpace !== access.addressSpace || (isStore && !other.isStore)) return at;
    if (!mayMove(other.section, section)) return at;
    const granule = BigInt(isStore ? 1 : granuleOf(other.access));
    const limit = (other.address + BigInt(other.size) + granule - 1n) & -granule;
    return (other.address & -granule) <= at && at < limit ? limit : at;
  };
  // The two versions mostly make their accesses in step.
  for (let at = reach(allowed[hint], address); at < end; ) {
    const other = allowed.find((each) => reach(each, at) > at);
    if (!other) return at;
    at = reach(other, at);
  }
  return undefined;
}

/** The first access of AFTER's to bytes that BEFORE gives it no right to. Its own frame and tables are always there. */
export function addedAccess(before: Machine, after: Machine, isLenient: boolean): Difference | undefined {
  const { layout } = before;
  for (const [index, touch] of after.memory.touches.entries()) {
    if (layout.objectAt(touch.address)?.isBounded) continue;
    if (isLenient && !touch.isStore && touch.site.memory[0]?.isDereferenceable) continue;
    const address = firstUncovered(touch, before.memory.touches, index);
    if (address !== undefined) return { kind: "access", touch, where: layout.describe(address), site: touch.site };
  }
  return undefined;
}
