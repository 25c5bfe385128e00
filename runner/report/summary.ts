// What lit prints after a run.
import { getOrAdd } from "../../support/maps.ts";
import { makeTest } from "../discovery.ts";
import { type Outcome, VERDICTS, type Verdict } from "../model.ts";
import type { Options } from "../options.ts";
import { STARS } from "./lines.ts";

/** Puts the cases of each GoogleTest shard in its place. */
export function withPartsSpread(outcomes: readonly Outcome[]): Outcome[] {
  return outcomes.flatMap(
    ({ test, result }) =>
      result.parts?.map((part) => ({ test: makeTest(test.suite, part.path, test.config), result: part.result })) ?? {
        test,
        result,
      },
  );
}

function namesByVerdict(outcomes: readonly Outcome[]): { verdict: Verdict; names: string[] }[] {
  const groups = new Map(Object.values(VERDICTS).map((verdict) => [verdict.name, { verdict, names: [] as string[] }]));
  for (const { test, result } of outcomes)
    getOrAdd(groups, result.verdict.name, () => ({ verdict: result.verdict, names: [] })).names.push(test.name);
  return [...groups.values()].filter(({ names }) => names.length > 0);
}

/** Python rounds an exact half to the even digit. */
function percent(count: number, total: number): string {
  const value = (count / total) * 100;
  return ((value * 8) % 4 === 1 ? value - 0.001 : value).toFixed(2);
}

export function summary(outcomes: readonly Outcome[], elapsed: number, options: Options): string {
  const groups = namesByVerdict(outcomes);
  const lists = groups
    .filter(({ verdict }) => verdict.isFailure || options[`show-${verdict.name.toLowerCase()}` as keyof Options])
    .map(
      ({ verdict, names }) => `${STARS}\n${verdict.label} Tests (${names.length}):\n  ${names.sort().join("\n  ")}\n\n`,
    );
  const counted = groups.filter(({ verdict }) => verdict.isFailure || !options["terse-summary"]);
  const labelWidth = Math.max(...counted.map(({ verdict }) => verdict.label.length));
  const countWidth = Math.max(...counted.map(({ names }) => String(names.length).length));
  const counts = counted.map(
    ({ verdict: { label }, names: { length } }) =>
      `  ${label.padEnd(labelWidth)}: ${String(length).padStart(countWidth)} (${percent(length, outcomes.length)}%)\n`,
  );
  const time = options["terse-summary"] ? "" : `\nTesting Time: ${elapsed.toFixed(2)}s\n`;
  return `${lists.join("")}${time}\nTotal Discovered Tests: ${outcomes.length}\n${counts.join("")}`;
}

export function slowestTests(outcomes: readonly Outcome[], count: string): string {
  const timed = outcomes.flatMap(({ test, result }) =>
    result.elapsed ? { name: test.name, seconds: result.elapsed } : [],
  );
  const slowest = timed.sort((a, b) => b.seconds - a.seconds).slice(0, Number(count) || Infinity);
  return `Slowest Tests:\n${"-".repeat(74)}\n${slowest.map(({ name, seconds }) => `${seconds.toFixed(2)}s: ${name}\n`).join("")}\n`;
}
