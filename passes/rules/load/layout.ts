// How a description and its rules are divided in the cache, so that a run parses only what it touches.
import type { DescriptionData, Table } from "../description/data.ts";
import { outlineOf, type RuleOutline } from "../outline.ts";
import type { Rule, RuleSet, SkippedPattern } from "../rule.ts";
import { type Archive, pack } from "./archive.ts";

const TABLES = ["registers", "registerClasses", "registerMasks", "instructions", "intrinsics"] as const;

export function packTable(table: Table<unknown>): Buffer {
  return pack(Array.from(table.keys(), (name) => [name, table.get(name)]));
}

export function packDescription(data: DescriptionData): Buffer {
  const tables = Object.fromEntries(TABLES.map((name) => [name, packTable(data[name])]));
  return pack(Object.entries({ ...data, ...tables }));
}

export function descriptionIn(contents: Archive): DescriptionData {
  const data = {};
  for (const name of contents.keys()) {
    const isTable = TABLES.some((table) => table === name);
    const table = isTable && contents.nested(name);
    Object.defineProperty(data, name, table ? { value: table } : { get: () => contents.get(name) });
  }
  return data as DescriptionData;
}

/** A target's rules. Each comes back as the same object every time. */
export interface LoadedRules {
  readonly rootOpcodes: readonly string[];
  /** Highest priority first. */
  rulesFor(rootOpcode: string): readonly Rule[];
  /** Highest priority first, so that `all()[rule.index]` is `rule`. */
  all(): readonly Rule[];
  /** Of `all()`, without the cost of parsing every rule. */
  outlines(): readonly RuleOutline[];
  skipped(): readonly SkippedPattern[];
}

export function packRules({ rules, skipped }: RuleSet): Buffer {
  const byRoot = new Map<string, Rule[]>();
  for (const rule of rules) {
    const [root] = rule.instructions[0].opcodes;
    if (!byRoot.get(root)?.push(rule)) byRoot.set(root, [rule]);
  }
  return pack(Object.entries({ rules: pack(byRoot), outlines: rules.map(outlineOf), skipped }));
}

export function rulesIn(contents: Archive): LoadedRules {
  const byRoot = contents.nested<readonly Rule[]>("rules");
  const rootOpcodes = [...byRoot.keys()];
  const rulesFor = (opcode: string): readonly Rule[] => byRoot.get(opcode) ?? [];
  let all: Rule[] | undefined;
  return {
    rootOpcodes,
    rulesFor,
    all: () => (all ??= rootOpcodes.flatMap(rulesFor).sort((a, b) => a.index - b.index)),
    outlines: () => contents.get("outlines") as readonly RuleOutline[],
    skipped: () => contents.get("skipped") as readonly SkippedPattern[],
  };
}
