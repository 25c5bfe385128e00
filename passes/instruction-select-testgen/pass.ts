import { settingsOf } from "../instruction-select/pass.ts";
import type { ModulePass } from "../mir/pass.ts";
import { ruleName } from "../rules/queries.ts";
import { explain } from "./explain.ts";
import { hasTest } from "./findings.ts";
import { Generator } from "./generator.ts";
import type { TestgenTarget } from "./hooks.ts";
import type { NameStyle } from "./names.ts";
import { requestedRules, TESTGEN_OPTIONS } from "./options.ts";

export default {
  kind: "module",
  title: "InstructionSelectTestgen",
  options: TESTGEN_OPTIONS,
  async run(module, cx, target) {
    const { options } = cx;
    const generator = await Generator.for(target, module, {
      selection: cx,
      settings: settingsOf(cx),
      setsFeatures: options["testgen-set-all-features"] ?? false,
      usesAbi: !options["testgen-no-abi"],
      names: (options["testgen-names"] ?? "numbered") as NameStyle,
    });
    const { chosen, named, explained } = requestedRules(generator.rules, options, cx.cwd, module.target.name);
    for (const rule of explained) cx.show(explain(generator.examine(rule), generator.nameOf(rule)));
    for (const rule of chosen) {
      const finding = generator.examine(rule);
      if (hasTest(finding)) generator.addTest(finding);
      else if (named.has(rule)) cx.warn(`${ruleName(rule)} gets no test: ${finding.reason}`);
      if (finding.reason) cx.debug?.(`${ruleName(rule)}: ${finding.group}: ${finding.reason}`);
    }
  },
} satisfies ModulePass<typeof TESTGEN_OPTIONS, TestgenTarget>;
