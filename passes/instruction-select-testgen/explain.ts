// `-testgen-explain`: how a test was built, or why none was.
import { ruleName } from "../rules/queries.ts";
import type { FunctionConfig } from "./features.ts";
import { type Finding, GROUPS, hasTest } from "./findings.ts";
import type { SearchNode } from "./search.ts";

function attributesOf({ attributes: { keywords, strings } }: FunctionConfig): string {
  const pairs = Array.from(strings, ([key, value]) => `"${key}"${value ? `="${value}"` : ""}`);
  return [...keywords, ...pairs].join(" ") || "none";
}

function rowsOf({ trial: { spec, obstacles }, change, from }: SearchNode): [string, string][] {
  const hasNewConfig = spec.config !== from?.trial.spec.config;
  return [
    ...(from ? rowsOf(from) : []),
    [from ? "then" : "first", change ?? "the plainest operands that its checks allow"],
    ...(hasNewConfig ? [["", `attributes: ${attributesOf(spec.config)}`] satisfies [string, string]] : []),
    ["", obstacles.length === 0 ? "the rule is the first that matches" : `but ${obstacles[0].text}`],
  ];
}

export function explain(finding: Finding, name: string): string {
  const { rule, group, reason, hiddenBy = [], node } = finding;
  const decided = node?.trial.choices.filter(
    ({ aspect, picked }) => picked > 0 || ["value", "example", "bank"].includes(aspect),
  );
  const rows = [
    ["pattern", rule.source],
    ["result", rule.result],
    ...(rule.features.length > 0 ? [["features", rule.features.map((feature) => feature.name).join(", ")]] : []),
    ...(node ? rowsOf(node) : []),
    ...(decided ?? []).map((choice) => ["chosen", `${choice.name()}: ${choice.show(choice.picked)}`]),
    ["verdict", reason ? `${GROUPS[group]} (${group}): ${reason}` : GROUPS[group]],
    ...hiddenBy.map((by) => ["earlier", `${by.file}:${by.line}: ${ruleName(by)} ${by.source}`]),
    ["test", hasTest(finding) ? name : "none"],
  ];
  return `${rule.file}:${rule.line}: ${ruleName(rule)}\n${rows.map(([label, text]) => `  ${label.padEnd(9)} ${text}\n`).join("")}`;
}
