import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { BUILT_IN_TARGETS } from "../../config/targets/index.ts";
import { Dice } from "../../passes/generate/dice.ts";
import { emittedOpcodes } from "../../passes/rules/outline.ts";
import type { ListedRule } from "../../passes/tools/rules/listing.ts";
import { InputError } from "../../support/diagnostics.ts";
import { packagePath } from "../../support/package.ts";
import { defineCheck, SEED_OPTIONS } from "../check.ts";
import { scratchFolder } from "../inputs.ts";
import { applied, type Edit, editsOf } from "../pattern-mutants.ts";
import type { Result } from "../report.ts";
import { listRules, runOptions } from "../rule-runs.ts";

/** An edit may change hundreds of rules. At first, only those that emit so many instructions are run. */
const INSTRUCTIONS_RUN = 6;

const contentOf = ({ instructions, actions, features }: ListedRule): string =>
  JSON.stringify([instructions, actions, features]).replace(/anonymous_\d+/g, "");

function mutantsOf(triple: string, seed: number, count: number): { results: Result[]; remark: string } {
  const builtInTd = BUILT_IN_TARGETS.find(({ architectures }) => architectures.test(triple))?.builtInTd;
  if (!builtInTd) throw new InputError(`there is no built-in description for ${triple}`);
  const [folder, env] = [scratchFolder(), { MIRLIT_CACHE: scratchFolder() }];
  cpSync(packagePath(dirname(builtInTd)), folder, { recursive: true });
  const list = (...more: string[]) =>
    listRules([`-mtriple=${triple}`, `-target-td=${join(folder, basename(builtInTd))}`, ...more], env);
  const original = new Set((list() as ListedRule[]).map(contentOf));
  const texts = new Map(readdirSync(folder).map((file) => [file, readFileSync(join(folder, file), "utf8")]));
  const edits = [...texts].flatMap(([file, text]) => editsOf(file, text));

  /** A reason, if the edit is no mutant that running could find. */
  function examine(edit: Edit): Result | string {
    const rules = list();
    if (typeof rules === "string") return "do not import";
    const isChanged = (rule: ListedRule): boolean => rule.test !== undefined && !original.has(contentOf(rule));
    const opcodes = [...new Set(rules.filter(isChanged).flatMap((rule) => emittedOpcodes(rule).slice(0, 1)))];
    if (opcodes.length === 0) return "change no rule that fires";
    function runChanged(emitted: readonly string[]): ListedRule[] {
      const ran = list(...runOptions(), `--instruction=${emitted.join()}`);
      if (typeof ran === "string") throw new InputError(ran);
      return ran.filter((rule) => isChanged(rule) && rule.run !== "not run");
    }
    // LLVM's llc may be wrong on the same test, for a reason of its own.
    const isWrong = ({ wrong, llc }: ListedRule): boolean =>
      wrong !== undefined && (wrong.selector === "mirlit" || llc?.outcome === "agrees");
    const first = runChanged(opcodes.slice(0, INSTRUCTIONS_RUN));
    const changed = first.some(isWrong) || opcodes.length <= INSTRUCTIONS_RUN ? first : runChanged(opcodes);
    if (changed.length === 0) return "change only rules that are not run";
    const line = texts.get(edit.file)!.slice(0, edit.offset).split("\n").length;

    const problem = changed.some(isWrong)
      ? undefined
      : changed.map(({ source, result }) => `${source} => ${result}`).join("\n");
    return { name: `${edit.file}:${line}: ${edit.old} to ${edit.replacement}`, problem };
  }

  const [dice, results, others] = [new Dice(seed), [] as Result[], new Map<string, number>()];
  while (results.length < count && edits.length > 0) {
    const kind = dice.pick([...new Set(edits.map((each) => each.kind))]);
    const [edit] = edits.splice(edits.indexOf(dice.pick(edits.filter((each) => each.kind === kind))), 1);
    writeFileSync(join(folder, edit.file), applied(texts.get(edit.file)!, edit));
    const outcome = examine(edit);
    writeFileSync(join(folder, edit.file), texts.get(edit.file)!);
    if (typeof outcome === "string") others.set(outcome, (others.get(outcome) ?? 0) + 1);
    else results.push(outcome);
  }
  return { results, remark: `Other edits: ${Array.from(others, ([reason, size]) => `${size} ${reason}`).join(", ")}.` };
}

export const wrongRules = defineCheck({
  summary: "mirlit rules --run finds faults that are planted in the built-in patterns",
  usage: "TRIPLE...\n  The edits that are recorded do not change what a pattern computes.",
  options: SEED_OPTIONS,
  records: "differences",
  run(report, { seed = 1, count = 50 }, triples) {
    for (const triple of triples) {
      const { results, remark } = mutantsOf(triple, seed, count);
      report.add(triple, results, remark);
    }
  },
});
