// A best-first search that changes one choice of a test at a time, until its rule is the first to match.

import { unreachable } from "../../support/unreachable.ts";
import { allChecks, ruleName } from "../rules/queries.ts";
import type { InstructionCheck, OperandCheck, Snippet } from "../rules/rule.ts";
import { isMemoryCheck } from "./accesses.ts";
import type { Aspect } from "./choices.ts";
import type { FeatureSolver } from "./features.ts";
import { MAX_TRIALS } from "./limits.ts";
import type { Obstacle, TestSpec, Trial, TrialRunner } from "./trial.ts";

export interface SearchNode {
  readonly trial: Trial;
  /** How it differs from the node that it came from. */
  readonly change?: string;
  readonly from?: SearchNode;
  /** The conditions of earlier rules that its features were chosen to falsify. */
  readonly avoided: readonly (readonly Snippet[])[];
}

const EVERYTHING: readonly Aspect[] = ["flags", "example", "memory", "bank", "uses", "value", "copy"];

/** Any obstacle of one kind is worse than many of the next. */
const COSTS: Readonly<Record<Obstacle["kind"], number>> = {
  unbuilt: 1e12,
  invalid: 1e12,
  miss: 1e9,
  erased: 1e8,
  narrow: 1e8,
  hook: 1e8,
  hidden: 1e4,
  bankless: 1e4,
  maybeHidden: 1,
  unknown: 1,
};

const costOf = ({ trial }: SearchNode): number => trial.obstacles.reduce((sum, { kind }) => sum + COSTS[kind], 0);

function aspectsSeenBy(check: InstructionCheck | OperandCheck): readonly Aspect[] {
  if (isMemoryCheck(check)) return ["memory"];
  if (check.kind === "bank" || check.kind === "uses") return [check.kind];
  if (check.kind === "definedBy") return ["example", "copy"];
  if (check.kind === "complex" || check.kind === "leafCode") return ["example", "uses", "value"];
  if (check.kind === "code") return EVERYTHING;
  return /^(constant|literal|splat|\w+Predicate)$/.test(check.kind) ? ["value", "example"] : [];
}

/** What might get a function past the obstacle. */
function remedies(obstacle: Obstacle): readonly Aspect[] {
  switch (obstacle.kind) {
    case "unbuilt":
    case "invalid":
    case "hook":
      return EVERYTHING;
    case "erased":
      return ["memory"];
    case "unknown":
    case "narrow":
      return [];
    case "miss":
      if ("check" in obstacle.miss) return aspectsSeenBy(obstacle.miss.check);
      return obstacle.miss.kind === "unsafeToFold" ? ["memory"] : [];
    case "hidden":
    case "bankless":
    case "maybeHidden":
      return allChecks(obstacle.by).flatMap(aspectsSeenBy);
    default:
      return unreachable(obstacle);
  }
}

interface Move extends Pick<SearchNode, "change" | "avoided"> {
  readonly spec: TestSpec;
}

function* movesFrom({ trial, avoided }: SearchNode, features: FeatureSolver): Generator<Move> {
  const { spec, choices, obstacles } = trial;
  const [obstacle] = obstacles;
  const aspects = new Set(remedies(obstacle));
  const open = choices.filter(({ aspect }) => aspects.has(aspect));
  function* options(from: number, to: number): Generator<Move> {
    for (let option = from; option < to; option++) {
      for (const { name, count, picked, show } of open) {
        if (option >= count || option === picked) continue;
        const picks = new Map(spec.picks).set(name(), option);
        yield { spec: { ...spec, picks }, avoided, change: `${name()} becomes ${show(option)}` };
      }
    }
  }

  // Try the first few options of each choice, then another subtarget, and then the remaining options.
  const NEARBY = 6;
  yield* options(0, NEARBY);
  if ("by" in obstacle && obstacle.by.features.length > 0) {
    const more = [...avoided, obstacle.by.features];
    for (const config of features.choose(spec.rule.features, more).slice(0, 1))
      yield { spec: { ...spec, config }, avoided: more, change: `the features rule out ${ruleName(obstacle.by)}` };
  }
  // A complex pattern or a predicate may look at the processor too.
  for (const config of features.choose(spec.rule.features, avoided).filter((each) => each !== spec.config))
    yield { spec: { ...spec, config }, avoided, change: `the processor becomes ${config.situation.subtarget.cpu}` };
  if (obstacle.kind !== "hook") yield* options(NEARBY, Math.max(0, ...open.map(({ count }) => count)));
}

/** Returns the best node that it finds. It expands only nodes whose list of obstacles is new. */
export function search(first: Trial, runner: TrialRunner, features: FeatureSolver): SearchNode {
  const signatureOf = ({ obstacles }: Trial): string =>
    obstacles.map((each) => ("by" in each ? each.by.index : each.text)).join();
  const isBest = ({ trial }: SearchNode): boolean => trial.obstacles.every(({ kind }) => kind === "unknown");
  let best: SearchNode = { trial: first, avoided: [] };
  if (isBest(best)) return best;
  const seen = new Set([signatureOf(first)]);
  const open = [{ node: best, moves: movesFrom(best, features) }];
  for (let trials = 0; trials < MAX_TRIALS && open.length > 0; trials++) {
    const { node: from, moves } = open[0];
    const move: Move | undefined = moves.next().value;
    if (!move) {
      open.shift();
      continue;
    }
    const node: SearchNode = { trial: runner.try(move.spec), change: move.change, avoided: move.avoided, from };
    if (isBest(node)) return node;
    if (costOf(node) < costOf(best)) best = node;
    const signature = signatureOf(node.trial);
    if (seen.has(signature)) continue;
    seen.add(signature);
    open.push({ node, moves: movesFrom(node, features) });
    open.sort((a, b) => costOf(a.node) - costOf(b.node));
  }
  return best;
}
