// POSIX matching: the leftmost match, then the longest, and then each step from the left takes as much as it can.
//
// The search backtracks over the steps, longest choice first, so the first path to reach the furthest end is the
// POSIX one. Once it has taken many steps for the length searched, it starts to remember where each step has
// been, which makes it linear. Only back-references can make it more than that.
import { type Automaton, endsFrom, longestWithGroups, type Slots, type Subject } from "./automaton.ts";
import { Effort, Visited } from "./effort.ts";
import type { Step } from "./steps.ts";
import { anchorHolds, LINE_FEED } from "./tree.ts";

const FAILED = -1;

export function search(steps: readonly Step[], subject: Subject): Slots | undefined {
  const text = subject.folded;
  const literalIndex = chooseLiteral(steps);
  const literal = literalIndex < 0 ? undefined : (steps[literalIndex] as { text: string }).text;
  const lead = leadOf(steps, literalIndex);
  const attempts = new Attempts(steps, subject);
  let literalAt = literal === undefined ? text.length : -1;
  for (let start = 0; start <= text.length; start++) {
    if (literal !== undefined && literalAt < start) {
      literalAt = text.indexOf(literal, start);
      if (literalAt < 0) return undefined;
      if (lead !== "lines") {
        const floor = start;
        start = literalAt;
        if (lead === "part-of-line") while (start > floor && text.charCodeAt(start - 1) !== LINE_FEED) start--;
      }
    }
    const slots = attempts.longestFrom(start);
    if (slots) return slots;
  }
  return undefined;
}

/** For a regex that spells out back-references of its own. */
export function searchWithGroups(automaton: Automaton, subject: Subject): Slots | undefined {
  const effort = new Effort(subject.exact.length);
  for (let start = 0; start <= subject.exact.length; start++) {
    const slots = longestWithGroups(automaton, subject, start, effort);
    if (slots) return slots;
  }
  return undefined;
}

/** The index of the longest text that every match holds, or -1. */
function chooseLiteral(steps: readonly Step[]): number {
  let best = -1;
  let length = 0;
  for (let index = 0; index < steps.length; index++) {
    const step = steps[index];
    if (step.kind === "text" && step.text.length > length) {
      best = index;
      length = step.text.length;
    }
  }
  return best;
}

/** How much the steps before `end` can match. */
function leadOf(steps: readonly Step[], end: number): "nothing" | "part-of-line" | "lines" {
  let lead: "nothing" | "part-of-line" = "nothing";
  for (let index = 0; index < end; index++) {
    const step = steps[index];
    if (step.kind === "save" || step.kind === "anchor") continue;
    if (matchesLineFeed(step)) return "lines";
    lead = "part-of-line";
  }
  return lead;
}

function matchesLineFeed(step: Step): boolean {
  if (step.kind === "text") return step.text.includes("\n");
  if (step.kind === "run") return step.set[LINE_FEED] === 1;
  if (step.kind !== "automaton") return false;
  return step.automaton.states.some((state) =>
    state.kind === "set" ? state.set[LINE_FEED] === 1 : state.kind === "byte" && state.code === LINE_FEED,
  );
}

/** Attempts at rising offsets. A place that failed in one attempt is not tried again in the next. */
class Attempts {
  readonly #steps: readonly Step[];
  readonly #subject: Subject;
  readonly #effort: Effort;
  readonly #slots: number[] = [0, 0];
  /** Triples: a step to resume at, and the lowest and highest offset still to try there. */
  readonly #choices: number[] = [];
  #visited: (Visited | undefined)[] | undefined;
  /** For each group that is referred back to, the last step that does so. */
  readonly #lastReference: number[] = [];

  constructor(steps: readonly Step[], subject: Subject) {
    this.#steps = steps;
    this.#subject = subject;
    this.#effort = new Effort(subject.exact.length);
  }

  longestFrom(start: number): Slots | undefined {
    const choices = this.#choices;
    let best: number[] | undefined;
    let end = this.#advance(0, start);
    for (;;) {
      if (end !== FAILED && (!best || end > best[1])) {
        best = this.#slots.slice();
        best[0] = start;
        best[1] = end;
      }
      if (!this.#visited && this.#effort.spent > 1000 + 16 * start) this.#startMemoizing();
      if (choices.length === 0) return best;
      const top = choices.length - 3;
      const index = choices[top];
      const at = choices[top + 2]--;
      if (at === choices[top + 1]) {
        choices.pop();
        choices.pop();
        choices.pop();
      }
      end = this.#advance(index, at);
    }
  }

  #startMemoizing(): void {
    this.#visited = [];
    this.#steps.forEach((step, index) => {
      if (step.kind === "backreference") this.#lastReference[step.group] = index;
    });
  }

  #visitedBy(index: number): Visited | undefined {
    return this.#visited && (this.#visited[index] ??= new Visited());
  }

  /** Follows the steps from `first`, each taking its longest choice and leaving the others for later. */
  #advance(first: number, from: number): number {
    const steps = this.#steps;
    const { exact, folded } = this.#subject;
    let at = from;
    let index = first;
    for (; index < steps.length && at !== FAILED; index++) {
      const step = steps[index];
      switch (step.kind) {
        case "text":
          at = folded.startsWith(step.text, at) ? at + step.text.length : FAILED;
          break;
        case "run":
          at = this.#run(step, index, at);
          break;
        case "save":
          this.#slots[step.slot] = at;
          // A dead end is only dead for the value that the group had then.
          this.#visited?.fill(undefined, index, this.#lastReference[step.slot >> 1] ?? 0);
          break;
        case "anchor":
          if (!anchorHolds(step.anchor, folded, at)) at = FAILED;
          break;
        case "backreference": {
          const text = exact.slice(this.#slots[2 * step.group], this.#slots[2 * step.group + 1]);
          at = exact.startsWith(text, at) ? at + text.length : FAILED;
          break;
        }
        case "automaton": {
          const ends = endsFrom(step.automaton, folded, at, this.#effort, this.#visitedBy(index));
          at = ends.pop() ?? FAILED;
          for (const end of ends) this.#choices.push(index + 1, end, end);
          break;
        }
      }
    }
    this.#effort.spend(2 * (index - first));
    return at;
  }

  #run({ set, min, max }: Step & { kind: "run" }, index: number, from: number): number {
    const text = this.#subject.folded;
    const shortest = from + min;
    if (shortest > text.length) return FAILED;
    let at = from;
    for (; at < shortest; at++) if (set[text.charCodeAt(at)] === 0) return FAILED;
    if (min === max) return at;
    const visited = this.#visitedBy(index);
    if (visited && !visited.add(at)) return FAILED;
    const limit = max === Infinity ? text.length : Math.min(text.length, from + max);
    // An unbounded run stops where an earlier one has been, since it would only repeat that one.
    const track = max === Infinity ? visited : undefined;
    while (at < limit && set[text.charCodeAt(at)] === 1 && (!track || track.add(at + 1))) at++;
    this.#effort.spend(at - from);
    if (at > shortest) this.#choices.push(index + 1, shortest, at - 1);
    return at;
  }
}
