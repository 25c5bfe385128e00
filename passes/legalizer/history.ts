// Records the steps that led to each instruction, to catch legality rules that loop or never finish.

import { getOrAdd } from "../../support/maps.ts";
import type { Instruction } from "../mir/instruction.ts";
import { PassFailure } from "../mir/pass.ts";
import { SideTable } from "../mir/side-table.ts";
import { MAX_EXTRA_COMBINES, MAX_REPEATS, MAX_STEPS, MAX_TYPE_BITS } from "./limits.ts";
import { type Decision, leadsNowhere, showDecision } from "./rules/rule-book.ts";

interface Link {
  readonly decision: Decision;
  readonly earlier: Link | undefined;
}

interface Ancestry {
  readonly latest: Link | undefined;
  readonly combines: number;
  /** By the next step. Many instructions take the same steps, and share the record of them. */
  followers?: Map<Decision | undefined, Ancestry>;
}

const STEPS_SHOWN = 6;

export function unableToLegalize(instruction: Instruction, notes?: readonly string[]): PassFailure {
  return new PassFailure("unable to legalize instruction", instruction, notes);
}

function after({ latest, combines }: Ancestry, decision: Decision | undefined): Ancestry {
  return decision ? { latest: { decision, earlier: latest }, combines } : { latest, combines: combines + 1 };
}

export class History {
  readonly #ancestries = new SideTable<Ancestry>();
  readonly #combineLimit: number;
  readonly #fromInput: Ancestry = { latest: undefined, combines: 0 };

  constructor(inputSize: number) {
    this.#combineLimit = inputSize + MAX_EXTRA_COMBINES;
  }

  /** Fails if the decision has been repeated too often, or follows too many steps, or cannot make progress. */
  check(instruction: Instruction, decision: Decision): void {
    let count = 1;
    let repeats = 1;
    for (let link = this.#ancestries.get(instruction)?.latest; link; link = link.earlier) {
      count++;
      if (link.decision === decision) repeats++;
    }
    const isCircle = repeats > MAX_REPEATS;
    const isEndless = count > MAX_STEPS || decision.type.bits > MAX_TYPE_BITS;
    if (isCircle || isEndless || leadsNowhere(decision)) throw this.#failure(instruction, decision, isCircle);
  }

  #failure(instruction: Instruction, decision: Decision, isCircle: boolean): PassFailure {
    const steps = [decision];
    for (let link = this.#ancestries.get(instruction)?.latest; link; link = link.earlier) steps.push(link.decision);
    const explain = (heading: string, latestFirst: readonly Decision[]): PassFailure =>
      unableToLegalize(instruction, [heading, ...latestFirst.toReversed().map((step) => `  ${showDecision(step)}`)]);
    if (leadsNowhere(decision)) return explain("the rule asks for a type that its action cannot give:", [decision]);
    if (isCircle)
      return explain("the legality rules go round in a circle:", steps.slice(1, steps.indexOf(decision, 1) + 1));
    return explain("the legality rules lead on without end; the last steps are:", steps.slice(0, STEPS_SHOWN));
  }

  /** Without a decision, the step was a combine. */
  record(instruction: Instruction, products: readonly Instruction[], decision?: Decision): void {
    const earlier = this.#ancestries.get(instruction) ?? this.#fromInput;
    if (earlier.combines > this.#combineLimit)
      throw unableToLegalize(instruction, ["combining artifacts leads on without end"]);
    const ancestry = getOrAdd((earlier.followers ??= new Map()), decision, () => after(earlier, decision));
    this.#ancestries.set(instruction, ancestry);
    for (let index = 0; index < products.length; index++) this.#ancestries.set(products[index], ancestry);
  }
}
