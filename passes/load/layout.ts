// How a description and its rules are divided in the cache, so that a run parses only what it touches.
import { addTo } from "../../support/maps.ts";
import { memoized } from "../../support/memoized.ts";
import { outlineOf, type RuleOutline } from "../rules/outline.ts";
import type { LoadedRules, Rule, RuleSet, SkippedPattern } from "../rules/rule.ts";
import type { DescriptionData, Table } from "../target/data.ts";
import type { Opcode } from "../target/opcode-names.ts";
import { untypedName } from "../target/types.ts";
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
    Object.defineProperty(data, name, isTable ? { value: contents.nested(name) } : { get: () => contents.get(name) });
  }
  return data as DescriptionData;
}

const ANY_TYPE = "";

export const rootOf = (rule: Rule): Opcode => rule.instructions[0].opcodes[0];

/** The values of `firstTypeOf` that allow this type in the root's first operand. */
export const typesAllowing = (type: string | undefined): string[] =>
  type === undefined ? [ANY_TYPE] : [untypedName(type), ANY_TYPE];

export function firstTypeOf({ instructions: [root] }: Rule): string {
  return untypedName(root.operands[0]?.find((check) => check.kind === "type")?.type ?? ANY_TYPE);
}

function grouped(rules: readonly Rule[], keyOf: (rule: Rule) => string): Map<string, Rule[]> {
  const groups = new Map<string, Rule[]>();
  for (const rule of rules) addTo(groups, keyOf(rule), rule);
  return groups;
}

/** By opcode and then by untyped type: most of an opcode's rules are for vectors, which most files never name. */
export function packRules({ rules, skipped, discrepancies }: RuleSet): Buffer {
  const byRoot = grouped(rules, rootOf);
  const packed = pack(Array.from(byRoot, ([opcode, group]) => [opcode, pack(grouped(group, firstTypeOf))]));
  return pack(
    Object.entries({ rules: packed, outlines: rules.map(outlineOf), skipped, ...(discrepancies && { discrepancies }) }),
  );
}

export const inOrder = (rules: Rule[]): Rule[] => rules.sort((a, b) => a.index - b.index);

export function rulesIn(contents: Archive): LoadedRules {
  const byRoot = contents.nested("rules");
  const byType = memoized(
    (opcode: string): Table<readonly Rule[]> => (byRoot.has(opcode) ? byRoot.nested(opcode) : new Map()),
  );
  const merged = (opcode: string, types: readonly string[]): Rule[] =>
    inOrder(types.flatMap((type) => byType(opcode).get(type) ?? []));
  const rulesFor = memoized((opcode: string) => merged(opcode, [...byType(opcode).keys()]));
  let all: Rule[] | undefined;
  return {
    rulesFor,
    rulesForType: (opcode, type) => merged(opcode, typesAllowing(type)),
    all: () => (all ??= inOrder([...byRoot.keys()].flatMap((opcode) => rulesFor(opcode)))),
    outlines: () => contents.get("outlines") as readonly RuleOutline[],
    skipped: () => contents.get("skipped") as readonly SkippedPattern[],
    discrepancies: () =>
      (contents.has("discrepancies") ? contents.get("discrepancies") : undefined) as RuleSet["discrepancies"],
  };
}
