import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { RANDOM_MACHINES } from "../../config/targets/random-machines.ts";
import { Dice } from "../../passes/generate/dice.ts";
import { defineCheck, SEED_OPTIONS, seedsOf } from "../check.ts";
import { EFFECTS_MODULE, effectMutant } from "../effect-mutants.ts";
import { scratchFolder } from "../inputs.ts";
import { mutate } from "../miscompile.ts";
import type { Result } from "../report.ts";
import { MIRLIT, mustRun, run } from "../run.ts";
import { randomFunctions, SUBTARGETS } from "./semantics.ts";

const DEEP = 20_000;
let scratch: string | undefined;
const beforePath = (): string => join((scratch ??= scratchFolder()), "before.mir");

/** The line that `mirlit equiv` prints for each function. */
function verdicts(before: string, after: string, flags: readonly string[]): Map<string, string> {
  const path = beforePath();
  writeFileSync(path, before);
  const { stdout } = run([...MIRLIT, "equiv", ...flags, path, "-"], { input: after });
  return new Map(Array.from(stdout.matchAll(/^[A-Z]+: (.*?): .*/gm), ([line, name]) => [name, line]));
}

const differs = (line: string | undefined): boolean => line?.startsWith("DIFFERENT") ?? false;
const only = (names: readonly string[]): string => `-function=${names.join()}`;

/** Each mutant that changes meaning, and each that is proved though a search tells it apart. */
function inValues(triple: keyof typeof RANDOM_MACHINES, features: string, seeds: readonly number[]): Result[] {
  const target = [`-mtriple=${triple}`, `-mattr=${features}`];
  const before = randomFunctions(triple, seeds);
  const { stdout } = mustRun([...MIRLIT, "llc", ...target, "-run-pass=legalizer", "-global-isel-abort=0"], {
    input: before,
  });
  const sound = [...verdicts(before, stdout, [...target, "-inputs=300"])].flatMap(([name, line]) =>
    line.startsWith("SAME") ? name : [],
  );
  const after = stdout
    .split(/^(?=---$)/m)
    .map((document, at) => (at > 0 ? mutate(document, new Dice(~seeds[at - 1])) : document))
    .join("");
  const usual = verdicts(before, after, [...target, only(sound)]);
  const survivors = sound.filter((name) => !differs(usual.get(name)));
  const deep = verdicts(before, after, [...target, only(survivors), `-inputs=${DEEP}`, "-seed=2"]);
  // With next to no testing, the solver has to find each difference by itself.
  const proofs = verdicts(before, after, [...target, only(sound), "-inputs=1", "-prove"]);
  return sound.flatMap((name): Result[] => {
    const [tested, searched, proved] = [usual, deep, proofs].map((lines) => lines.get(name));
    if (![tested, searched, proved].some(differs)) return [];
    if (proved?.endsWith(": proved"))
      return [{ name: `${name}, proved`, problem: differs(tested) ? tested : searched }];
    return [{ name, problem: differs(tested) ? undefined : `${tested}\n${differs(searched) ? searched : proved}` }];
  });
}

function inEffects(seeds: readonly number[]): Result[] {
  const pairs = seeds.map((seed) => effectMutant(`effects_${seed}`, new Dice(seed)));
  const module = `--- |\n${EFFECTS_MODULE}${seeds.map((seed) => `  define void @effects_${seed}() { ret void }\n`).join("")}...\n`;
  const [before, after] = [0, 1].map((side) => module + pairs.map((pair) => pair[side]).join(""));
  const [changed, unchanged] = [after, before].map((text) => verdicts(before, text, ["-mtriple=aarch64"]));
  const proofs = verdicts(before, after, ["-mtriple=aarch64", "-inputs=1", "-prove"]);
  return seeds.map((seed) => {
    const name = `effects_${seed}`;
    if (differs(unchanged.get(name))) return { name, problem: `with no change: ${unchanged.get(name)}` };
    if (proofs.get(name)?.endsWith(": proved")) return { name, problem: proofs.get(name) };
    return { name, problem: differs(changed.get(name)) ? undefined : (changed.get(name) ?? "no verdict") };
  });
}

export const mutants = defineCheck({
  summary: "mirlit equiv catches planted miscompiles, and proves none of them right",
  usage: `\n  A wrong value counts if ${DEEP} inputs or a solver tell it apart. --count is for each of ${SUBTARGETS.length} subtargets, and ten times as many change an effect.`,
  options: SEED_OPTIONS,
  records: "differences",
  run(report, options) {
    const seeds = seedsOf(options, 40);
    for (const [triple, features] of SUBTARGETS)
      report.add(`values ${triple} ${features}`.trim(), inValues(triple, features, seeds));
    report.add("effects", inEffects(seedsOf({ ...options, count: 10 * seeds.length }, 0)));
  },
});
