// `-testgen-explain`: how a test was built, or why none was.
import { ruleName } from "../rules/queries.ts";
import type { Setting } from "./features.ts";
import { type Finding, GROUPS, hasTest } from "./findings.ts";
import type { Step } from "./search.ts";

function attributesOf({ attributes: { keywords, strings } }: Setting): string {
  return (
    [...keywords, ...Array.from(strings, ([key, value]) => `"${key}"${value ? `="${value}"` : ""}`)].join(" ") || "none"
  );
}

function rowsOf({ trial: { recipe, obstacles }, change, from }: Step): [string, string][] {
  const hasNewSetting = recipe.setting !== from?.trial.recipe.setting;
  return [
    ...(from ? rowsOf(from) : []),
    [from ? "then" : "first", change ?? "the plainest operands that its checks allow"],
    ...(hasNewSetting ? [["", `attributes: ${attributesOf(recipe.setting)}`] satisfies [string, string]] : []),
    ["", obstacles.length === 0 ? "the rule is the first that matches" : `but ${obstacles[0].text}`],
  ];
}

export function explain(finding: Finding, name: string): string {
  const { rule, group, reason, hiddenBy = [], step } = finding;
  const decided = step?.trial.choices.filter(
    ({ aspect, picked }) => picked > 0 || ["value", "example", "bank"].includes(aspect),
  );
  const rows = [
    ["pattern", rule.source],
    ["result", rule.result],
    ...(rule.features.length > 0 ? [["features", rule.features.map((feature) => feature.name).join(", ")]] : []),
    ...(step ? rowsOf(step) : []),
    ...(decided ?? []).map((choice) => ["chosen", `${choice.name()}: ${choice.show(choice.picked)}`]),
    ["verdict", reason ? `${GROUPS[group]} (${group}): ${reason}` : GROUPS[group]],
    ...hiddenBy.map((by) => ["earlier", `${by.file}:${by.line}: ${ruleName(by)} ${by.source}`]),
    ["test", hasTest(finding) ? name : "none"],
  ];
  return `${rule.file}:${rule.line}: ${ruleName(rule)}\n${rows.map(([label, text]) => `  ${label.padEnd(9)} ${text}\n`).join("")}`;
}
