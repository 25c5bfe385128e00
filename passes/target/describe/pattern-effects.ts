// What an instruction does to memory, judging by the first pattern that selects it alone.
import { addTo } from "../../../support/maps.ts";
import { Dag, type Records, TdRecord, type Value } from "../../tablegen/index.ts";
import { describeIntrinsic } from "./intrinsics.ts";
import { MAX_NESTING } from "./limits.ts";

export const LOADS = 1;
export const STORES = 2;
export const SIDE_EFFECTS = 4;

const PROPERTY_EFFECTS: Readonly<Record<string, number>> = {
  SDNPMayLoad: LOADS,
  SDNPMayStore: STORES,
  SDNPSideEffect: SIDE_EFFECTS,
};

/** The effects of a pattern that can never match, as one with `null_frag` in it. */
const NEVER = -1;

/** Gives the effects as a mask, or `undefined` for an instruction that no pattern selects alone. */
export function patternEffects(records: Records): (instruction: TdRecord) => number | undefined {
  const known = new Map<TdRecord, number>();

  function ofOperator(record: TdRecord, depth: number): number {
    if (record.name === "null_frag") return NEVER;
    if (record.isA("PatFrags")) {
      if (depth > MAX_NESTING) throw record.error(`the fragment '${record.name}' is defined through itself`);
      for (const fragment of record.getList("Fragments")) {
        const effects = ofTree(fragment, depth + 1);
        if (effects !== NEVER) return effects;
      }
      return NEVER;
    }
    if (!record.isA("SDPatternOperator") && !record.isA("ComplexPattern")) return 0;
    const declared = record
      .getRecords("Properties")
      .reduce((mask, { name }) => mask | (PROPERTY_EFFECTS[name] ?? 0), 0);
    if (!record.isA("Intrinsic")) return declared;
    const { mayLoad, mayStore, hasSideEffects } = describeIntrinsic(record);
    const isConfined = record.getRecords("IntrProperties").some(({ name }) => name.endsWith("MemOnly"));
    const isOpaque = hasSideEffects || (mayLoad && mayStore && !isConfined);
    return declared | (mayLoad ? LOADS : 0) | (mayStore ? STORES : 0) | (isOpaque ? SIDE_EFFECTS : 0);
  }

  function ofTree(tree: Value, depth: number): number {
    if (tree instanceof Dag) {
      return tree.args.reduce<number>((mask, arg) => mask | ofTree(arg, depth), ofTree(tree.operator, depth));
    }
    if (!(tree instanceof TdRecord)) return 0;
    if (!known.has(tree)) known.set(tree, ofOperator(tree, depth));
    return known.get(tree) as number;
  }

  let selecting: Map<TdRecord, TdRecord[]> | undefined;
  return (instruction) => {
    const own = instruction.find("Pattern") ? instruction.getList("Pattern") : [];
    const effects = own.length > 0 ? own.reduce<number>((mask, tree) => mask | ofTree(tree, 0), 0) : NEVER;
    if (effects !== NEVER) return effects;
    selecting ??= patternsByOnlyResult(records);
    return (selecting.get(instruction) ?? [])
      .map((pattern) => ofTree(pattern.get("PatternToMatch"), 0))
      .find((mask) => mask !== NEVER);
  };
}

function patternsByOnlyResult(records: Records): Map<TdRecord, TdRecord[]> {
  const patterns = new Map<TdRecord, TdRecord[]>();
  for (const pattern of records.derivedFrom("Pattern")) {
    const results = pattern.getList("ResultInstrs").flatMap((result) => instructionsIn(result, 0));
    if (results.length === 1) addTo(patterns, results[0], pattern);
  }
  return patterns;
}

function instructionsIn(tree: Value, depth: number): TdRecord[] {
  if (!(tree instanceof Dag) || !(tree.operator instanceof TdRecord) || depth > MAX_NESTING) return [];
  const { operator } = tree;
  const children = operator.isA("PatFrags") ? [...operator.getList("Fragments"), ...tree.args] : tree.args;
  const nested = children.flatMap((child) => instructionsIn(child, depth + 1));
  return operator.isA("Instruction") ? [operator, ...nested] : nested;
}
