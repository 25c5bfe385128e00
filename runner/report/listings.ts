// --show-suites, --show-tests and --show-used-features
import { byName, type Suite, type Test } from "../model.ts";
import type { Options } from "../options.ts";
import { featuresNamedIn } from "../script/features.ts";
import { readScript } from "../script/parse.ts";

function describeSuite({ name, sourceRoot, execRoot, config }: Suite, count: number): string[] {
  const substitutions = config.substitutions.map(({ pattern, replacement }) => `${pattern} => ${replacement}`).sort();
  return [
    `  ${name} - ${count} tests`,
    `    Source Root: ${sourceRoot}`,
    `    Exec Root  : ${execRoot}`,
    `    Available Features: ${config.features.toSorted().join(" ")}`,
    `    Available Substitutions: ${substitutions.join("\n".padEnd(30))}`,
  ];
}

function usedFeatures(test: Test): string[] {
  if (test.pythonHandle !== undefined) return [];
  const conditions = Object.values(readScript(test).conditions).flat();
  return conditions.flatMap(({ expression }) => featuresNamedIn(expression));
}

export function listing(discovered: readonly Test[], options: Options): string {
  const tests = discovered.toSorted(byName);
  const counts = new Map<Suite, number>();
  for (const { suite } of tests) counts.set(suite, (counts.get(suite) ?? 0) + 1);
  const lines = [
    ...(options["show-suites"]
      ? ["-- Test Suites --", ...[...counts].flatMap((entry) => describeSuite(...entry))]
      : []),
    ...(options["show-tests"] ? ["-- Available Tests --", ...tests.map(({ name }) => `  ${name}`)] : []),
  ];
  return `${lines.length > 0 ? lines.join("\n") : [...new Set(tests.flatMap(usedFeatures))].sort().join(" ")}\n`;
}
