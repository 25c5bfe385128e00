// Gives each stack object and symbol of the generic version an address that the selected one will have too.
import type { MachineFunction } from "../../mir/function.ts";
import { alignTo } from "../../mir/ir/data-layout.ts";
import { type Program, termsReadBy } from "../machine/program.ts";
import { partsOf } from "../terms/term.ts";
import { OBJECTS, type Region } from "./address-space.ts";
import { NotRunError } from "./hooks.ts";
import { MAX_OBJECT_BYTES } from "./limits.ts";

export interface Objects {
  /** By their names in the generic version. */
  readonly addresses: ReadonlyMap<string, number>;
  readonly region: Region;
}

/** Keeps the lines of two objects apart. */
const GAP = 128;
/** Tables and constants are the selected code's own, so the generic version's lie where nothing does. */
const UNUSED = 0x7000_0000;

function refuseUnplaceable({ blocks, world }: Program): void {
  const steps = blocks.flatMap((code) => code.steps);
  const shown = partsOf(
    steps.flatMap((step) =>
      step.kind === "write" || step.kind === "event"
        ? termsReadBy(step)
        : step.kind === "store" && world.rootOf(step.access.address)?.visibility !== "hidden"
          ? step.value.bits
          : [],
    ),
  );
  for (const { name, address } of world.objects.values()) {
    if (/^%(bb|ir-block)\./.test(name)) throw new NotRunError("it takes the address of a block");
    if (!/^(@|%stack\.|the arguments)/.test(name) && shown.has(address))
      throw new NotRunError(`it shows the address of ${name}`);
  }
}

export function placeObjects(before: Program, after: MachineFunction): Objects {
  const objects = [...before.world.objects.values()];
  if (objects.length > 0) refuseUnplaceable(before);
  const addresses = new Map<string, number>();
  let [end, unused] = [OBJECTS, UNUSED];
  const rank = (name: string): number =>
    ["the arguments", "%stack.", "@", ""].findIndex((start) => name.startsWith(start));
  for (const { name, size, align } of objects.sort((a, b) => rank(a.name) - rank(b.name))) {
    if (rank(name) === 3) {
      addresses.set(name, (unused = alignTo(unused, align) + size) - size);
      continue;
    }
    if (rank(name) === 1 && after.frame.objects.at(Number(name.slice("%stack.".length)))?.size !== size)
      throw new NotRunError(`${name} differs between the two versions`);
    // It has no more than its stated alignment, and a symbol's low 12 bits are negative, as a split address may see them.
    const first = rank(name) === 2 ? alignTo(end, 0x1000) + 0xa00 : end + GAP;
    const address = rank(name) === 0 ? OBJECTS : alignTo(first, 2 * align) + align;
    addresses.set(name, address);
    end = address + size;
  }
  const size = end === OBJECTS ? 0 : alignTo(end + GAP - OBJECTS, GAP);
  if (size > MAX_OBJECT_BYTES) throw new NotRunError(`its objects take more than ${MAX_OBJECT_BYTES} bytes`);
  return { addresses, region: { start: OBJECTS, size } };
}
