// Thompson automata, for the parts of a regex that are more than text and runs of bytes.
import { LimitError } from "../diagnostics.ts";
import { unreachable } from "../unreachable.ts";
import type { Effort, Visited } from "./effort.ts";
import { MAX_REGEX_STATES } from "./limits.ts";
import { type Anchor, anchorHolds, type Branches, type ByteSet, type RegexNode } from "./tree.ts";

type State =
  | { readonly kind: "byte"; readonly code: number; readonly next: number }
  | { readonly kind: "set"; readonly set: ByteSet; readonly next: number }
  | { readonly kind: "anchor"; readonly anchor: Anchor; readonly next: number }
  | { readonly kind: "save"; readonly slot: number; readonly next: number }
  | { readonly kind: "backreference"; readonly group: number; readonly next: number }
  /** The preferred way comes first. */
  | { readonly kind: "fork"; readonly ways: number[] }
  | { readonly kind: "accept" };

export interface Automaton {
  readonly states: readonly State[];
  readonly entry: number;
}

export function buildAutomaton(root: Branches): Automaton {
  const states: State[] = [{ kind: "accept" }];

  function add(state: State): number {
    if (states.length >= MAX_REGEX_STATES) throw new LimitError(`regex has more than ${MAX_REGEX_STATES} states`);
    return states.push(state) - 1;
  }

  function choice(branches: Branches, next: number): number {
    const ways = branches.map((sequence) => sequence.reduceRight((after, node) => build(node, after), next));
    return ways.length === 1 ? ways[0] : add({ kind: "fork", ways });
  }

  function repeat(body: RegexNode, min: number, max: number, next: number): number {
    let entry = next;
    if (max === Infinity) {
      const ways: number[] = [];
      entry = add({ kind: "fork", ways });
      ways.push(build(body, entry), next);
    } else {
      for (let count = min; count < max; count++) entry = add({ kind: "fork", ways: [build(body, entry), next] });
    }
    for (let count = 0; count < min; count++) entry = build(body, entry);
    return entry;
  }

  function build(node: RegexNode, next: number): number {
    if (node.kind === "repeat") return repeat(node.body, node.min, node.max, next);
    if (node.kind !== "group") return add({ ...node, next });
    const close = add({ kind: "save", slot: 2 * node.group + 1, next });
    return add({ kind: "save", slot: 2 * node.group, next: choice(node.branches, close) });
  }

  return { states, entry: choice(root, 0) };
}

/**
 * Every offset at which a match from `start` can end, in rising order. Ends that an earlier call with the same
 * `visited` returned are left out. The automaton has no back-references.
 */
export function endsFrom(
  automaton: Automaton,
  text: string,
  start: number,
  effort: Effort,
  visited?: Visited,
): number[] {
  const { states } = automaton;
  const ends: number[] = [];
  const lastSeenAt = new Map<number, number>();
  let pending = [automaton.entry];
  for (let at = start; pending.length > 0; at++) {
    const code = at < text.length ? text.charCodeAt(at) : -1;
    const advanced: number[] = [];
    for (let index = pending.pop(); index !== undefined; index = pending.pop()) {
      effort.spend(4);
      if (visited ? !visited.add(at * states.length + index) : lastSeenAt.get(index) === at) continue;
      if (!visited) lastSeenAt.set(index, at);
      const state = states[index];
      if (state.kind === "accept") ends.push(at);
      else if (state.kind === "fork") for (const way of state.ways) pending.push(way);
      else if (state.kind === "save") pending.push(state.next);
      else if (state.kind === "anchor" && anchorHolds(state.anchor, text, at)) pending.push(state.next);
      else if (state.kind === "byte" && state.code === code) advanced.push(state.next);
      else if (state.kind === "set" && code >= 0 && state.set[code] === 1) advanced.push(state.next);
    }
    pending = advanced;
  }
  return ends;
}

/** Text to search. `folded` is `exact` in lower case where case is ignored, else the same string. */
export interface Subject {
  readonly exact: string;
  readonly folded: string;
}

/** The start and end of the whole match, then of each group. */
export type Slots = readonly number[];

interface Thread {
  readonly index: number;
  readonly at: number;
  readonly slots: Slots;
}

/** The longest match from `start`, tracking every group. Slow: only for regexes that spell out `\1` to `\9`. */
export function longestWithGroups(
  { states, entry }: Automaton,
  { exact, folded }: Subject,
  start: number,
  effort: Effort,
): Slots | undefined {
  const seen = new Set<string>();
  const threads: Thread[] = [{ index: entry, at: start, slots: [start] }];
  let best: Slots | undefined;
  for (let thread = threads.pop(); thread; thread = threads.pop()) {
    effort.spend(8);
    const { index, at, slots } = thread;
    const state = states[index];
    switch (state.kind) {
      case "accept":
        if (!best || at > best[1]) best = Object.assign([...slots], { 1: at });
        break;
      case "fork": {
        effort.spend(60);
        const key = `${index} ${at} ${slots.join()}`;
        if (!seen.has(key)) for (const way of state.ways.toReversed()) threads.push({ index: way, at, slots });
        seen.add(key);
        break;
      }
      case "save":
        threads.push({ index: state.next, at, slots: Object.assign([...slots], { [state.slot]: at }) });
        break;
      case "anchor":
        if (anchorHolds(state.anchor, folded, at)) threads.push({ index: state.next, at, slots });
        break;
      case "backreference": {
        const end = slots.at(2 * state.group + 1);
        const text = exact.slice(slots[2 * state.group], end ?? 0);
        if (end !== undefined && exact.startsWith(text, at)) {
          threads.push({ index: state.next, at: at + text.length, slots });
        }
        break;
      }
      case "byte":
      case "set": {
        const code = folded.charCodeAt(at);
        const fits = state.kind === "byte" ? state.code === code : state.set[code] === 1;
        if (fits) threads.push({ index: state.next, at: at + 1, slots });
        break;
      }
      default:
        unreachable(state);
    }
  }
  return best;
}
