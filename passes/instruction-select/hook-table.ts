import { addTo } from "../../support/maps.ts";
import type { Instruction } from "../mir/instruction.ts";
import { intrinsicAt } from "../rules/matcher/checks.ts";
import type { Hook } from "./hooks.ts";
import type { Selection } from "./selection.ts";

function isFor({ intrinsic }: Hook, instruction: Instruction): boolean {
  // A hook would take `bf16` for a half.
  if (instruction.fn.hiddenKinds?.otherFormatOf(instruction)) return false;
  if (intrinsic === undefined) return true;
  const called = intrinsicAt(instruction, instruction.defCount) ?? "";
  return typeof intrinsic === "string" ? called === intrinsic : intrinsic.test(called);
}

/** A list of hooks, by opcode. */
export class HookTable {
  readonly #hooks: readonly Hook[];
  readonly #places = new Map<string, number[]>();

  constructor(hooks: readonly Hook[]) {
    this.#hooks = hooks;
    for (const [place, { opcodes }] of hooks.entries()) {
      for (const opcode of opcodes) addTo(this.#places, opcode, place);
    }
  }

  for(instruction: Instruction): Hook[] {
    const hooks = this.#places.get(instruction.opcode)?.map((place) => this.#hooks[place]) ?? [];
    return hooks.filter((hook) => isFor(hook, instruction));
  }

  /** Returns the hook that selects it. If one changes its opcode and declines, the later ones see the new opcode. */
  run(selection: Selection, instruction: Instruction): Hook | undefined {
    for (let from = 0; ; ) {
      const place = this.#places.get(instruction.opcode)?.find((candidate) => candidate >= from);
      if (place === undefined) return undefined;
      const hook = this.#hooks[place];
      if (isFor(hook, instruction) && hook.select(selection, instruction)) return hook;
      from = place + 1;
    }
  }
}
