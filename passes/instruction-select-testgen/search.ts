// Changes one thing at a time about a function, until its rule is the first that matches.

import { unreachable } from "../../support/unreachable.ts";
import { allChecks, ruleName } from "../rules/queries.ts";
import type { InstructionCheck, OperandCheck, Snippet } from "../rules/rule.ts";
import { isMemoryCheck } from "./accesses.ts";
import type { Aspect } from "./choices.ts";
import type { FeatureSolver } from "./features.ts";
import { MAX_TRIALS } from "./limits.ts";
import type { Obstacle, Recipe, Trial, Workbench } from "./trial.ts";

export interface Step {
  readonly trial: Trial;
  /** How it differs from the step that it came from. */
  readonly change?: string;
  readonly from?: Step;
  /** The conditions of earlier rules that its features keep from holding. */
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

const costOf = ({ trial }: Step): number => trial.obstacles.reduce((sum, { kind }) => sum + COSTS[kind], 0);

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
      return "check" in obstacle.miss
        ? aspectsSeenBy(obstacle.miss.check)
        : obstacle.miss.kind === "unsafeToFold"
          ? ["memory"]
          : [];
    case "hidden":
    case "bankless":
    case "maybeHidden":
      return allChecks(obstacle.by).flatMap(aspectsSeenBy);
    default:
      return unreachable(obstacle);
  }
}

interface Move extends Pick<Step, "change" | "avoided"> {
  readonly recipe: Recipe;
}

function* movesFrom({ trial, avoided }: Step, features: FeatureSolver): Generator<Move> {
  const { recipe, choices, obstacles } = trial;
  const [obstacle] = obstacles;
  const aspects = new Set(remedies(obstacle));
  const open = choices.filter(({ aspect }) => aspects.has(aspect));
  function* options(from: number, to: number): Generator<Move> {
    for (let option = from; option < to; option++) {
      for (const { name, count, picked, show } of open) {
        if (option >= count || option === picked) continue;
        const picks = new Map(recipe.picks).set(name(), option);
        yield { recipe: { ...recipe, picks }, avoided, change: `${name()} becomes ${show(option)}` };
      }
    }
  }

  // A nearby operand is a smaller change than another subtarget, and that than a far-fetched operand.
  const NEARBY = 6;
  yield* options(0, NEARBY);
  if ("by" in obstacle && obstacle.by.features.length > 0) {
    const more = [...avoided, obstacle.by.features];
    const setting = features.choose(recipe.rule.features, more);
    if (setting)
      yield { recipe: { ...recipe, setting }, avoided: more, change: `the features rule out ${ruleName(obstacle.by)}` };
  }
  if (obstacle.kind !== "hook") yield* options(NEARBY, Math.max(0, ...open.map(({ count }) => count)));
}

/** Returns the best step that it reaches. It goes on only from steps that meet obstacles in a new way. */
export function search(first: Trial, bench: Workbench, features: FeatureSolver): Step {
  const signatureOf = ({ obstacles }: Trial): string =>
    obstacles.map((each) => ("by" in each ? each.by.index : each.text)).join();
  const isBest = ({ trial }: Step): boolean => trial.obstacles.every(({ kind }) => kind === "unknown");
  let best: Step = { trial: first, avoided: [] };
  if (isBest(best)) return best;
  const seen = new Set([signatureOf(first)]);
  const open = [{ step: best, moves: movesFrom(best, features) }];
  for (let trials = 0; trials < MAX_TRIALS && open.length > 0; trials++) {
    const { step: from, moves } = open[0];
    const move: Move | undefined = moves.next().value;
    if (!move) {
      open.shift();
      continue;
    }
    const step: Step = { trial: bench.try(move.recipe), change: move.change, avoided: move.avoided, from };
    if (isBest(step)) return step;
    if (costOf(step) < costOf(best)) best = step;
    const signature = signatureOf(step.trial);
    if (seen.has(signature)) continue;
    seen.add(signature);
    open.push({ step, moves: movesFrom(step, features) });
    open.sort((a, b) => costOf(a.step) - costOf(b.step));
  }
  return best;
}
