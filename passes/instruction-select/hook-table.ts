import type { Instruction } from "../mir/instruction.ts";
import type { Hook } from "./hooks.ts";
import type { Selection } from "./selection.ts";

/** A list of hooks, by opcode. */
export class HookTable {
  readonly #hooks: readonly Hook[];
  readonly #places = new Map<string, number[]>();

  constructor(hooks: readonly Hook[]) {
    this.#hooks = hooks;
    for (const [place, { opcodes }] of hooks.entries()) {
      for (const opcode of opcodes) this.#places.set(opcode, [...(this.#places.get(opcode) ?? []), place]);
    }
  }

  for(opcode: string): Hook[] {
    return this.#places.get(opcode)?.map((place) => this.#hooks[place]) ?? [];
  }

  /** Returns the hook that selects it. If one changes its opcode and declines, the later ones see the new opcode. */
  run(selection: Selection, instruction: Instruction): Hook | undefined {
    for (let from = 0; ; ) {
      const place = this.#places.get(instruction.opcode)?.find((candidate) => candidate >= from);
      if (place === undefined) return undefined;
      if (this.#hooks[place].select(selection, instruction)) return this.#hooks[place];
      from = place + 1;
    }
  }
}
