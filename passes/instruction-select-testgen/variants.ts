// More functions that reach the same rule: with other values for its immediates, and other forms for its complex operands.
import { memoized } from "../../support/memoized.ts";
import type { Choice } from "./choices.ts";
import type { Trial, TrialRunner } from "./trial.ts";

/** How many options are tried, from each end, for one that reaches the rule. */
const ATTEMPTS = 6;

/** How often a bit of an integer differs from the next. */
const edgesIn = (number: string): number =>
  /^-?\d+$/.test(number) ? (BigInt.asUintN(64, BigInt(number)).toString(2).match(/0+|1+/g)?.length ?? 0) : 0;

/** Each list gives one variant. A wrong bound shows at the ends of a range, and a missing exception at 0 or -1. */
function optionLists({ aspect, count, picked, show }: Choice): number[][] {
  const others = Array.from({ length: count }, (_, option) => option).filter((option) => option !== picked);
  if (aspect === "example") return others.map((option) => [option]);
  if (aspect !== "value") return [];
  const values = others.map((option) => ({ option, value: Number(show(option)) || 0 }));
  const rising = values.toSorted((a, b) => a.value - b.value).map(({ option }) => option);
  const special = values.filter(({ value }) => value === 0 || value === -1).map(({ option }) => [option]);
  const irregular = others.toSorted((a, b) => edgesIn(show(b)) - edgesIn(show(a)));
  return [...special, rising, rising.toReversed(), irregular].map((list) => list.slice(0, ATTEMPTS));
}

export function variantsOf({ spec, choices, obstacles }: Trial, runner: TrialRunner): Trial[] {
  const reaches = (trial: Trial): boolean =>
    trial.obstacles.every(({ kind, text }) => obstacles.some((each) => each.kind === kind && each.text === text));
  return choices.flatMap((choice) => {
    const attempt = memoized((option: number) =>
      runner.try({ ...spec, picks: new Map(spec.picks).set(choice.name(), option) }),
    );
    const options = optionLists(choice).flatMap((list) => list.find((option) => reaches(attempt(option))) ?? []);
    return Array.from(new Set(options), (option) => attempt(option));
  });
}
