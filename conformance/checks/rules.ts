import { dirname } from "node:path";
import { BUILT_IN_TARGETS } from "../../config/targets/index.ts";
import { loadTarget } from "../../passes/load/load.ts";
import type { Rule } from "../../passes/rules/rule.ts";
import { readMatchTable, type TableRule } from "../../passes/rules/table/read.ts";
import { stepsOf } from "../../passes/rules/table/steps.ts";
import { InputError } from "../../support/diagnostics.ts";
import { defineCheck } from "../check.ts";
import { llvmSource, llvmTool } from "../inputs.ts";
import { compared, type Result } from "../report.ts";
import { mustRun } from "../run.ts";

/** mirlit numbers anonymous records in its own way. */
const textOf = (id: number, steps: readonly string[]): string =>
  [`Rule ID ${id}`, ...steps].join("\n").replace(/anonymous_\d+/g, "anonymous");

function compareRules(theirs: readonly TableRule[], ours: readonly Rule[]): Result[] {
  // A sub-register index gets its number where it first appears, and must keep it.
  const numbers = new Map<string, string | undefined>();
  return Array.from({ length: Math.max(theirs.length, ours.length) }, (_, at) => {
    const [expected, rule] = [theirs.at(at), ours.at(at)];
    const steps = (rule ? stepsOf(rule) : []).map((step, position) =>
      step.replace(/#\w+$/, (index) => {
        if (!numbers.has(index)) numbers.set(index, expected?.steps[position]?.split(" ").at(-1));
        return numbers.get(index) ?? index;
      }),
    );
    const name = `rule ${at} (${rule?.record ?? "missing"})`;
    return compared(name, expected ? textOf(expected.id, expected.steps) : "", rule ? textOf(rule.id, steps) : "");
  });
}

export const rules = defineCheck({
  summary: "Each imported rule has the checks, actions, ID and place that llvm-tblgen gives it",
  usage: "TRIPLE...",
  options: {
    "built-in": { kind: "flag", help: "Give both our own .td files in place of LLVM's; no pattern may be skipped" },
  },
  async run(report, { "built-in": isBuiltIn }, triples) {
    if (triples.length === 0) throw new InputError("name a triple, such as riscv64");
    const tblgen = [llvmTool("llvm-tblgen"), "-gen-global-isel", "-optimize-match-table=false"];
    const source = isBuiltIn ? undefined : { llvmSrc: llvmSource() };
    for (const triple of triples) {
      let td = "";
      const onInputs = ([first]: readonly string[]): void => void (td ||= first);
      const target = await loadTarget({ plugins: BUILT_IN_TARGETS, triple, source, env: process.env, onInputs });
      const ours = await target.rules();
      const includes = ["-I", dirname(td), "-I", llvmSource("include")];
      const { stdout, stderr } = mustRun([...tblgen, "-warn-on-skipped-patterns", ...includes, td]);
      const skipped = [
        ...(stderr.match(/.*warning: Skipped pattern.*/g) ?? []),
        ...ours.skipped().map((each) => each.record),
      ];
      const problems = isBuiltIn ? skipped.map((name) => ({ name, problem: "the pattern is skipped" })) : [];
      report.add(triple, [...compareRules(readMatchTable(stdout) ?? [], ours.all()), ...problems]);
    }
  },
});
