import { readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { wrongFields } from "../../passes/tools/rules/listing.ts";
import { InputError } from "../../support/diagnostics.ts";
import { defineCheck, SEED_OPTIONS, seedsOf } from "../check.ts";
import { llvmSource, llvmTool, mirFiles, scratchFolder, targetOptions } from "../inputs.ts";
import { splitMir } from "../llc.ts";
import type { Report, Result } from "../report.ts";
import { listRules, runOptions } from "../rule-runs.ts";
import { MIRLIT, mustRun, run } from "../run.ts";
import { randomFunctions, SUBTARGETS } from "./semantics.ts";

const PASSES = ["legalizer", "regbankselect", "instruction-select"];
let scratch: string | undefined;

/** One for each function that `mirlit equiv` decides. */
function compare(before: string, after: string, flags: readonly string[]): Result[] {
  const path = join((scratch ??= scratchFolder()), "before.mir");
  writeFileSync(path, before);
  const equiv = [...MIRLIT, "equiv", `--llc=${llvmTool("llc")}`, "-inputs=256", ...flags, path, "-"];
  const { stdout, stderr } = run(equiv, { input: after });
  if (!stdout && !stderr.includes("has no machine function")) throw new InputError(stderr);
  const lines = stdout.matchAll(/^(SAME|DIFFERENT): (.*?): .*/gm);
  return Array.from(lines, ([line, kind, name]) => ({ name, problem: kind === "SAME" ? undefined : line }));
}

function runRules(report: Report, triples: readonly string[]): void {
  for (const triple of triples) {
    const rules = listRules([`-mtriple=${triple}`, ...runOptions()]);
    if (typeof rules === "string") throw new InputError(rules);
    const results = rules
      .filter((rule) => rule.run !== "not run")
      .map(({ file, line, index, wrong }) => ({
        name: `rule ${index} at ${basename(file)}:${line}`,
        problem:
          wrong &&
          wrongFields(wrong)
            .map((field) => field.join(": "))
            .join("\n"),
      }));
    report.add(triple, results, `Of ${rules.length} rules, the rest are not run.`);
  }
}

function runRandom(report: Report, seeds: readonly number[]): void {
  for (const [triple, features] of SUBTARGETS) {
    const target = [`-mtriple=${triple}`, `-mattr=${features}`];
    const functions = randomFunctions(triple, seeds);
    const after = (passes: readonly string[]): string =>
      mustRun([...MIRLIT, "llc", ...target, `-run-pass=${passes.join()}`, "-global-isel-abort=0"], {
        input: functions,
      }).stdout;
    const selected = after(PASSES);
    // A call that the legalizer adds has no counterpart in the first version.
    for (const [from, before] of Object.entries({
      "three passes": functions,
      "the selector": after(PASSES.slice(0, 2)),
    }))
      report.add(
        `${from} ${target.join(" ")}`,
        compare(before, selected, target),
        `Of ${seeds.length} functions, the rest are given up on or not decided.`,
      );
  }
}

function runTests(report: Report, paths: readonly string[], llc: readonly string[], source: readonly string[]): void {
  const files = mirFiles(paths);
  for (const folder of new Set(files.map((file) => dirname(file)))) {
    let count = 0;
    const results = files
      .filter((file) => dirname(file) === folder)
      .flatMap((file) => {
        const text = readFileSync(file, "utf8");
        const [target, passes] = [targetOptions(text), /-run-pass[= ]\S+/.exec(text)?.[0].replace(" ", "=")];
        count += splitMir(text).functions.size;
        const lenient = ["-global-isel-abort=0", "-disable-gisel-legality-check"];
        const { stdout } = run([...llc, ...target, passes ?? `-run-pass=${PASSES[2]}`, ...lenient, file, "-o", "-"]);
        return compare(text, stdout, [...target, ...source]).map((each) => ({
          ...each,
          name: `${basename(file)} ${each.name}`,
        }));
      });
    if (results.length > 0)
      report.add(
        `${llc.length > 1 ? "built-in" : "LLVM's"} ${basename(folder)}`,
        results,
        `Of ${count} functions, the rest are not decided.`,
      );
    else console.log(`${basename(folder)}: none of ${count} functions is decided.`);
  }
}

export const running = defineCheck({
  summary: "What the built-in llc selects computes the right values, when LLVM's llc assembles it and it runs",
  usage: `rules TRIPLE... | random | tests PATH...
  rules       every rule of the built-in descriptions
  random      random functions, through the three passes; --count is for each of ${SUBTARGETS.length} subtargets
  tests       the functions of selector tests`,
  options: { ...SEED_OPTIONS, llvm: { kind: "flag", help: "For tests: run what LLVM's llc selects" } },

  run(report, options, [kind, ...rest]) {
    if (kind === "rules") return runRules(report, rest);
    if (kind === "random") return runRandom(report, seedsOf(options, 200));
    if (kind !== "tests") throw new InputError("name rules, random or tests; see --help");
    if (options.llvm) runTests(report, rest, [llvmTool("llc")], [`-llvm-src=${llvmSource()}`]);
    else runTests(report, rest, [...MIRLIT, "llc"], []);
  },
});
