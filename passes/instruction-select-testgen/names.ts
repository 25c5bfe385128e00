import { hash } from "node:crypto";
import { allChecks, checkOf, intrinsicOf } from "../rules/queries.ts";
import type { Rule } from "../rules/rule.ts";

export const NAME_STYLES = ["numbered", "stable"] as const;
export type NameStyle = (typeof NAME_STYLES)[number];

/** Names of records are left out, since those of anonymous ones are numbers that shift. */
function withoutRecordNames(this: object, key: string, value: unknown): unknown {
  return key === "record" || key === "pattern" || (key === "name" && "code" in this) ? undefined : value;
}

/** Hashes only the matchers and features, so a rule keeps its name when its result changes. */
function stableName(rule: Rule): string {
  const [root] = rule.instructions;
  const operation = intrinsicOf(root)?.replace(/^llvm\./, "") ?? root.opcodes[0].replace(/^G_/, "");
  const type = checkOf(allChecks(rule), "type")?.type.replace(
    /<(vscale x )?(\d+) x (\w+)>/,
    (_, scalable, count, element) => `${scalable ? "nx" : ""}v${count}${element}`,
  );
  const content = JSON.stringify([rule.instructions, rule.features.map(({ code }) => code).sort()], withoutRecordNames);
  const words = ["test", operation, type, hash("sha256", content.replace(/(\\[nrt]|\s)+/g, "")).slice(0, 8)];
  return words.filter(Boolean).join("_").toLowerCase().replace(/\W/g, "_");
}

export function testNamer(rules: readonly Rule[], style: NameStyle): (rule: Rule) => string {
  if (style === "numbered") return ({ index, id }) => `test_rule${index}_id${id}`;
  const counts = new Map<string, number>();
  const names = rules.map(stableName).map((name) => {
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count === 1 ? name : `${name}_${count}`;
  });
  return ({ index }) => names[index];
}
