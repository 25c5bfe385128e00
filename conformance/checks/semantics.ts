import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { RANDOM_MACHINES } from "../../config/targets/random-machines.ts";
import { Dice } from "../../passes/generate/dice.ts";
import { randomFunction } from "../../passes/generate/function.ts";
import { DEFAULT_EFFORT } from "../../passes/semantics/check.ts";
import { defineCheck, SEED_OPTIONS, seedsOf } from "../check.ts";
import { scratchFolder } from "../inputs.ts";
import { gaveUp, splitMir } from "../llc.ts";
import { mutate } from "../miscompile.ts";
import { MIRLIT, mustRun, run } from "../run.ts";

const SUBTARGETS = [
  ["aarch64", ""],
  ["aarch64", "+cssc,+fullfp16,+dotprod"],
  ["riscv32", ""],
  ["riscv32", "+m,+d,+zbb"],
  ["riscv64", ""],
  ["riscv64", "+m,+d,+zfh,+zbb"],
] as const;
/** Enough inputs to say whether a mutant changes what is computed at all. */
const DEEP = 20_000;

interface Legalized {
  readonly target: readonly string[];
  /** The file of the functions as they were. */
  readonly before: string;
  readonly after: ReadonlyMap<string, string>;
}

function* legalized(seeds: readonly number[]): Generator<Legalized> {
  const before = join(scratchFolder(), "before.mir");
  for (const [triple, features] of SUBTARGETS) {
    const target = [`-mtriple=${triple}`, `-mattr=${features}`];
    const vectors = triple === "aarch64";
    writeFileSync(before, seeds.map((seed) => randomFunction(seed, RANDOM_MACHINES[triple], { vectors })).join(""));
    const llc = [...MIRLIT, "llc", ...target, "-run-pass=legalizer", "-global-isel-abort=0", before, "-o", "-"];
    const functions = [...splitMir(mustRun(llc).stdout).functions];
    yield { target, before, after: new Map(functions.filter(([, document]) => !gaveUp(document))) };
  }
}

/** The line that `mirlit equiv` prints for each function that it decides. */
function decided({ target, before, after }: Legalized, inputs: number): Map<string, string> {
  if (after.size === 0) return new Map();
  const flags = [...target, `-inputs=${inputs}`, `-seed=${inputs}`, `-function=${[...after.keys()].join()}`];
  const { stdout } = run([...MIRLIT, "equiv", ...flags, before, "-"], { input: [...after.values()].join("") });
  return new Map(Array.from(stdout.matchAll(/^(?:SAME|DIFFERENT): (.*?): .*/gm), ([line, name]) => [name, line]));
}

const differs = (verdict: string | undefined): boolean => verdict?.startsWith("DIFFERENT") ?? false;

export const semantics = defineCheck({
  summary: "The built-in legalizer keeps what random functions compute",
  usage: `\n  --count is for each of ${SUBTARGETS.length} subtargets.`,
  options: { ...SEED_OPTIONS, inputs: { kind: "integer", valueName: "N", help: "For each function; 64 by default" } },
  run(report, options) {
    for (const batch of legalized(seedsOf(options, 200))) {
      const verdicts = [...decided(batch, options.inputs ?? 64)];
      const results = verdicts.map(([name, line]) => ({ name, problem: differs(line) ? line : undefined }));
      report.add(batch.target.join(" "), results, `${batch.after.size - results.length} more are not decided.`);
    }
  },
});

export const mutants = defineCheck({
  summary: "mirlit equiv catches small miscompiles that are planted in the legalizer's output",
  usage: `\n  A mutant counts if ${DEEP} inputs tell it apart. --count is for each of ${SUBTARGETS.length} subtargets.`,
  options: SEED_OPTIONS,
  run(report, options) {
    for (const batch of legalized(seedsOf(options, 20))) {
      const seedOf = (name: string): number => Number(name.replace("random_", ""));
      const spoilt = Array.from(batch.after, ([name, text]) => [name, mutate(text, new Dice(~seedOf(name)))] as const);
      const usual = decided({ ...batch, after: new Map(spoilt) }, DEFAULT_EFFORT.inputs);
      const survivors = spoilt.filter(([name]) => usual.has(name) && !differs(usual.get(name)));
      const deep = decided({ ...batch, after: new Map(survivors) }, DEEP);
      const changing = [...usual.keys()].filter((name) => differs(usual.get(name)) || differs(deep.get(name)));
      report.add(
        batch.target.join(" "),
        changing.map((name) => ({ name, problem: deep.get(name) })),
      );
    }
  },
});
