// The target's loop, assembled by the user's llc.
import { InputError } from "../../../support/diagnostics.ts";
import type { Llc } from "../../llc/llc.ts";
import { escapeString } from "../../mir/ir/names.ts";
import { LOOP, STATE } from "./address-space.ts";
import { type ElfKind, readObject } from "./elf.ts";
import type { Harness, TargetRunning } from "./hooks.ts";
import { link } from "./link.ts";
import type { RegisterMap } from "./register-map.ts";
import { ROUTINES, type Routine } from "./script.ts";

export interface Loop {
  readonly kind: ElfKind;
  readonly map: RegisterMap;
  readonly bytes: Buffer;
  readonly start: number;
  readonly routines: Readonly<Record<Routine, number>>;
  /** A function that only pauses. */
  readonly control: number;
}

export function loopAssembly({ loop, pause }: Harness, { slots }: RegisterMap): string {
  const loads = slots.map(({ load, offset }) => load(offset)).join("\n");
  const stores = slots
    .toReversed()
    .map(({ store, offset }) => store(offset))
    .join("\n");
  return `.text\n${loop({ state: STATE, loads, stores })}\n.p2align 2\n.type control,%function\ncontrol:\n${pause(LOOP)}\n`;
}

export async function assembleLoop(
  llc: Llc,
  harness: Harness,
  map: RegisterMap,
  { relocations }: TargetRunning,
): Promise<Loop> {
  const args = [`-mtriple=${harness.triple}`, `-mattr=${harness.features ?? ""}`, "-filetype=obj", "-o", "-"];
  const result = await llc
    .with({ encoding: "latin1" })
    .run(args, `module asm "${escapeString(loopAssembly(harness, map))}"\n`);
  if (result.failure) throw llc.error(`llc ${result.failure} on the loop that runs ${harness.triple} code`, result);
  const kind = readObject(Buffer.from(result.stdout, "latin1"));
  const { bytes, symbols, problems } = link(kind, LOOP, new Map(), relocations);
  for (const problem of problems.values()) throw new InputError(`the target's loop cannot be linked: ${problem}`);
  function label(name: string): number {
    if (!symbols.has(name)) throw new InputError(`the target's loop has no label '${name}'`);
    return symbols.get(name)!;
  }
  if (label("pause") >> 1 !== LOOP >> 1) throw new InputError("the target's loop must begin with the label 'pause'");
  const routines = Object.fromEntries(
    ROUTINES.filter((name) => name !== "map" || kind.wordBytes === 8).map((name) => [name, label(name)]),
  ) as Loop["routines"];
  return { kind, map, bytes, routines, start: label("start"), control: label("control") };
}
