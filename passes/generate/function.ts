// Seeded random functions of generic MIR: chains of mixed operations, with branches and loops.
// A function reads integers from its arguments and from memory, and stores every value that nothing else reads.
// It ends, and its shift amounts are in range and its divisors are not 0, so most inputs give a defined result.
import { s1, s32 } from "../target/types.ts";
import { Dice } from "./dice.ts";
import { Draft, type RandomMachine, type Value } from "./draft.ts";
import { comparison, OPERATIONS, VECTOR_OPERATIONS } from "./operations.ts";

export type { RandomMachine } from "./draft.ts";

const CONTEXT_SIZES = [0, 0, 0, 1, 1, 2];

export interface RandomOptions {
  readonly vectors?: boolean;
  /** In operations. By default there are 1 to 8. */
  readonly size?: number;
  /** Writes the heart of the function, which then has just an operation or two before and after it, if any. */
  readonly around?: (draft: Draft) => void;
}

/** One MIR document, for a function named `random_SEED`. */
export function randomFunction(
  seed: number,
  machine: RandomMachine,
  { vectors = true, size = 0, around }: RandomOptions = {},
): string {
  const dice = new Dice(seed);
  const draft = new Draft(dice, machine, vectors);
  const writer = new Writer(draft, vectors);
  function write(count: number): void {
    for (let left = count; left > 0; left--) {
      if (!dice.chance(12)) writer.operation();
      else if (dice.chance(70)) writer.detour();
      else writer.loop();
    }
  }
  if (around) {
    write(dice.pick(CONTEXT_SIZES));
    around(draft);
    write(dice.pick(CONTEXT_SIZES));
  } else write(size || 1 + dice.below(8));
  writer.storeUnread(0);
  return draft.document(`random_${seed}`);
}

class Writer {
  readonly #draft: Draft;
  readonly #operations;
  #block = 0;

  constructor(draft: Draft, vectors: boolean) {
    this.#draft = draft;
    this.#operations = vectors ? [...OPERATIONS, ...VECTOR_OPERATIONS] : OPERATIONS;
  }

  operation(): void {
    this.#draft.offer(...[this.#draft.dice.pick(this.#operations)(this.#draft)].flat());
  }

  /** Those from `first` on, which then go out of reach. */
  storeUnread(first: number): void {
    const draft = this.#draft;
    for (const value of draft.values.splice(first)) if (draft.unread.has(value)) draft.store(value);
  }

  /** A block that may be skipped, and a phi after it. */
  detour(): void {
    const draft = this.#draft;
    const type = draft.integerType();
    const skipped = draft.operand(type);
    const from = this.#block;
    this.#branch(comparison(draft, draft.scalarType()), from + 2);
    const first = draft.values.length;
    this.operation();
    const taken = draft.operand(type);
    this.storeUnread(first);
    this.#nextBlock();
    draft.offer(draft.emit(type, "G_PHI", skipped, `%bb.${from}`, taken, `%bb.${from + 1}`));
  }

  /** One block that runs a few times and carries a value round. */
  loop(): void {
    const draft = this.#draft;
    const type = draft.integerType();
    const starts = [draft.constant(s32, 1 + draft.dice.below(3)), draft.operand(type)];
    const from = this.#block;
    this.#nextBlock();
    const phis = draft.lines.length;
    const [left, carried] = starts.map((start) => draft.emit(start.type, "G_PHI", start, `%bb.${from}`));
    draft.offer(carried);
    this.operation();
    const next = draft.emit(type, draft.dice.opcode("G_ADD G_XOR"), carried, draft.operand(type));
    const remaining = draft.emit(s32, "G_SUB", left, draft.constant(s32, 1));
    for (const [index, value] of [remaining, next].entries())
      draft.lines[phis + index] += `, ${value.name}, %bb.${from + 1}`;
    this.#branch(draft.emit(s1, "G_ICMP", "intpred(ne)", remaining, draft.constant(s32, 0)), from + 1);
    draft.offer(next);
  }

  #branch(condition: Value, to: number): void {
    this.#draft.emitAll([], "G_BRCOND", condition, `%bb.${to}`);
    this.#nextBlock();
  }

  #nextBlock(): void {
    this.#draft.lines.push(`  G_BR %bb.${++this.#block}`, `bb.${this.#block}:`);
  }
}
