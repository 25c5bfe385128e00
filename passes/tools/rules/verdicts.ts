// Testgen's verdict on each rule, for one triple and any features.

import { SourceFile } from "../../../support/source.ts";
import { selectorFor } from "../../instruction-select/selector.ts";
import { GROUPS, hasTest } from "../../instruction-select-testgen/findings.ts";
import { Generator, type GeneratorOptions } from "../../instruction-select-testgen/generator.ts";
import type { NameStyle } from "../../instruction-select-testgen/names.ts";
import type { LoadedTarget } from "../../load/load.ts";
import type { MachineFunction } from "../../mir/function.ts";
import type { MachineModule } from "../../mir/module.ts";
import { MirFile, type ReadSettings } from "../../mir/parse/module.ts";
import { printBody } from "../../mir/print/blocks.ts";
import { printModule } from "../../mir/print/module.ts";
import type { Rule } from "../../rules/rule.ts";
import type { ListedRule } from "./listing.ts";

interface Runnable {
  readonly names: readonly string[];
  readonly reason?: string;
}

export interface JudgeOptions {
  readonly names: NameStyle;
  readonly buildsTests: boolean;
  /** Present for `--run`. */
  readonly whyNoMeaning?: (fn: MachineFunction) => string | undefined;
}

export interface Judged {
  readonly rules: readonly ListedRule[];
  /** For `--run`: the functions that reach a rule, or why none can be run. */
  runnable(rule: Rule): Runnable;
  /** The tests that were built, as a MIR file. */
  printTests(): string;
}

/** With an empty module for its tests. `attributes` are those that llc's options give every function. */
export async function generatorFor(
  target: LoadedTarget,
  {
    names,
    setsFeatures,
    attributes,
  }: Pick<GeneratorOptions, "names" | "setsFeatures"> & Pick<ReadSettings, "attributes">,
): Promise<{ generator: Generator; module: MachineModule }> {
  const conventions = await target.part("conventions");
  const module = new MirFile(new SourceFile("<tests>", "")).read(target, conventions, { attributes });
  const relocationModel = conventions?.relocationModel?.(target.triple, undefined) ?? "static";
  const generator = await Generator.for(target, module, {
    selection: { optLevel: 2, codeModel: "small", relocationModel, abi: "" },
    settings: { "code-model": "small", "relocation-model": relocationModel },
    setsFeatures,
    usesAbi: true,
    names,
  });
  return { generator, module };
}

export async function judgeRules(
  target: LoadedTarget,
  rules: readonly Rule[],
  { names, buildsTests, whyNoMeaning }: JudgeOptions,
): Promise<Judged> {
  const { generator, module } = await generatorFor(target, { names, setsFeatures: true });
  const { code } = await selectorFor(target);
  const runnables = new Map<number, Runnable>();
  const judged = rules.map((rule): ListedRule => {
    const finding = generator.examine(rule);
    const { group, reason, hiddenBy } = finding;
    const fn = buildsTests && hasTest(finding) ? generator.addTest(finding) : undefined;
    if (fn && whyNoMeaning) {
      const obstacle = whyNoMeaning(fn);
      const functions = obstacle ? [] : [fn, ...generator.addVariants(finding)];
      runnables.set(rule.index, { names: functions.map(({ name }) => name), reason: obstacle });
    }
    return {
      ...rule,
      verdict: GROUPS[group],
      group,
      reason,
      hiddenBy: hiddenBy?.map(({ index, id, file, line }) => ({ index, id, file, line })),
      test: hasTest(finding) ? generator.nameOf(rule) : undefined,
      testFeatures: fn?.attributes.get("target-features"),
      testBody: fn && printBody(fn, { simplify: true }),
      unavailable: code.missingCode(rule),
    };
  });
  const runnable = ({ index }: Rule): Runnable => runnables.get(index) ?? { names: [], reason: "it has no test" };
  return { rules: judged, runnable, printTests: () => printModule(module, { simplify: true }) };
}
