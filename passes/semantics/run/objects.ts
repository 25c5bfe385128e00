// Gives each stack object and symbol of the generic version an address that the selected one will have too.
import type { MachineFunction } from "../../mir/function.ts";
import { alignTo } from "../../mir/ir/data-layout.ts";
import { type Program, termsReadBy } from "../machine/program.ts";
import { partsOf } from "../terms/term.ts";
import { type Heap, type Region, SYMBOLS } from "./address-space.ts";
import { NotRunError } from "./hooks.ts";
import { MAX_OBJECT_BYTES } from "./limits.ts";

export interface Objects {
  /** By their names in the generic version. */
  readonly addresses: ReadonlyMap<string, number>;
  /** Those that hold any. */
  readonly regions: readonly Region[];
  readonly heap: Heap;
}

/** Keeps the lines of two objects apart. */
const GAP = 128;
/** Tables and constants are the selected code's own, so the generic version's lie where nothing does. */
const UNUSED = 0x7000_0000;
const ARGUMENTS = "the arguments";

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

export function placeObjects(before: Program, after: MachineFunction, heap: Heap): Objects {
  const objects = [...before.world.objects.values()];
  if (objects.length > 0) refuseUnplaceable(before);
  const addresses = new Map<string, number>();
  /** `first` gives the least address of each, from the end of the last. It gets no more than its stated alignment. */
  function place(kind: RegExp, start: number, first: (end: number, index: number) => number): Region {
    let end = start;
    for (const [index, { name, size, align }] of objects.filter((each) => kind.test(each.name)).entries()) {
      addresses.set(name, alignTo(first(end, index), 2 * align) + align);
      end = addresses.get(name)! + size;
    }
    return { start, size: end === start ? 0 : alignTo(end + GAP - start, GAP) };
  }
  for (const { name, size, align } of objects.filter((each) => each.name.startsWith("%stack."))) {
    const twin = after.frame.objects.at(Number(name.slice("%stack.".length)));
    if (twin?.size !== size || twin.align < align) throw new NotRunError(`${name} differs between the two versions`);
  }
  const argumentBytes = before.world.objects.get(ARGUMENTS)?.size ?? 0;
  addresses.set(ARGUMENTS, heap.frame);
  const frame = place(/^%stack\./, heap.frame, (end) => Math.max(end, heap.frame + argumentBytes) + GAP);
  // The low 12 bits of each differ, and are negative, as a split address may see them.
  const symbols = place(/^@/, SYMBOLS, (end, index) => alignTo(end, 0x1000) + 0x900 + ((0x130 * index) % 0x600));
  place(/^(?!@|%stack\.|the arguments)/, UNUSED, (end) => end);
  const regions = [{ ...frame, size: Math.max(frame.size, argumentBytes) }, symbols].filter(({ size }) => size > 0);
  if (regions.some(({ size }) => size > MAX_OBJECT_BYTES))
    throw new NotRunError(`its objects take more than ${MAX_OBJECT_BYTES} bytes`);
  return { addresses, regions, heap };
}
