// The hooks that a target lacks, by how many rules each costs, and a module with a stub for each.
import { addTo, getOrAdd } from "../../../support/maps.ts";
import type { MissingCode } from "../../instruction-select/target-code.ts";
import type { ListedRule } from "./listing.ts";

export interface MissingHook extends Pick<MissingCode, "hook"> {
  readonly kind: Exclude<MissingCode["kind"], "feature"> | "condition";
  readonly rules: number;
}

/** Dead rules cost nothing. */
export function missingHooks(rules: readonly ListedRule[]): MissingHook[] {
  const counts = new Map<string, { -readonly [Key in keyof MissingHook]: MissingHook[Key] }>();
  for (const { unavailable } of rules.filter(({ verdict }) => verdict !== "dead")) {
    const hooks = unavailable.map(({ kind, hook, isCondition }) => ({
      kind: isCondition || kind === "feature" ? ("condition" as const) : kind,
      hook,
    }));
    for (const [key, { kind, hook }] of new Map(hooks.map((each) => [`${each.kind} ${each.hook}`, each])))
      getOrAdd(counts, key, () => ({ kind, hook, rules: 0 })).rules++;
  }
  return [...counts.values()].sort((a, b) => b.rules - a.rules);
}

/** For each kind: the export, its table, what to write, and a stub. */
const STUBS: Readonly<Record<MissingHook["kind"], readonly (readonly [string, string, string, string])[]>> = {
  condition: [["conditions", "definitions", "A C++ expression for each name", `'feature("name")'`]],
  predicate: [["selection", "predicates", "Whether the instruction matches", "(selection, instruction) => true"]],
  "complex pattern": [
    [
      "selection",
      "complexPatterns",
      "The operands that each gives, or undefined",
      "(selection, { instruction, index }) => [instruction.operands[index]]",
    ],
    ["examples", "complexPatterns", "Operands that match, for testgen", "(type) => [{}]"],
  ],
  renderer: [["selection", "renderers", "The operand or the number to emit", "(selection, source) => source"]],
};

export function* formatHooks({
  target,
  summary,
}: {
  target: string;
  summary: { missingHooks: readonly MissingHook[] };
}): Generator<string> {
  yield `// Hooks that the rules of ${target.replace(/\s+/g, " ")} lack, the costliest first. Write one, and take \`todo\` off it.\n`;
  yield "// Until then it counts as missing. Name this file with -target-hooks.\nconst todo = () => undefined;\n";
  const parts = new Map<string, Map<string, string[]>>();
  for (const { kind, hook, rules } of summary.missingHooks) {
    for (const [part, table, advice, stub] of STUBS[kind]) {
      const tables = getOrAdd(parts, part, () => new Map<string, string[]>());
      addTo(tables, `  // ${advice}.\n  ${table}`, `    ${JSON.stringify(hook)}: todo(${stub}), // ${rules} rule(s)\n`);
    }
  }
  for (const [part, tables] of parts) {
    yield `\nexport const ${part} = {\n`;
    for (const [table, lines] of tables) yield `${table}: {\n${lines.join("")}  },\n`;
    yield "};\n";
  }
}
