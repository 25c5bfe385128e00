import { RANDOM_MACHINES } from "../../config/targets/random-machines.ts";
import { randomFunction } from "../../passes/generate/function.ts";
import { defineCheck, SEED_OPTIONS, seedsOf } from "../check.ts";
import { MIRLIT, run } from "../run.ts";

export const SUBTARGETS = [
  ["aarch64", ""],
  ["aarch64", "+cssc,+fullfp16,+dotprod"],
  ["riscv32", ""],
  ["riscv32", "+m,+d,+zbb"],
  ["riscv64", ""],
  ["riscv64", "+m,+d,+zfh,+zbb"],
] as const;
const FLAGS = ["-run-pass=legalizer", "-global-isel-abort=0", "-verify-semantics", "-debug-only=verify-semantics"];

export const randomFunctions = (triple: keyof typeof RANDOM_MACHINES, seeds: readonly number[]): string =>
  seeds.map((seed) => randomFunction(seed, RANDOM_MACHINES[triple], { vectors: triple === "aarch64" })).join("");

export const semantics = defineCheck({
  summary: "The built-in legalizer keeps what random functions compute",
  usage: `\n  --count is for each of ${SUBTARGETS.length} subtargets.`,
  options: { ...SEED_OPTIONS, inputs: { kind: "integer", valueName: "N", help: "For each function; 64 by default" } },
  run(report, options) {
    for (const [triple, features] of SUBTARGETS) {
      const target = [`-mtriple=${triple}`, `-mattr=${features}`];
      const seeds = seedsOf(options, 200);
      const functions = randomFunctions(triple, seeds);
      const llc = [...MIRLIT, "llc", ...target, ...FLAGS, `-verify-semantics-inputs=${options.inputs ?? 64}`];
      const { status, stderr } = run(llc, { input: functions });
      const same = Array.from(stderr.matchAll(/^SAME: (.*?): /gm), ([, name]) => ({ name }));
      // A difference makes llc fail, and so does a crash.
      const failure =
        status === 0 ? [] : [{ name: "llc", problem: stderr.replace(/^(SAME|UNKNOWN|warning).*\n/gm, "") }];
      report.add(
        target.join(" "),
        [...same, ...failure],
        `Of ${seeds.length} functions, the rest are given up on or not decided.`,
      );
    }
  },
});
