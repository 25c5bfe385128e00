// What an instruction does to memory, judging by the first pattern that selects it alone.
import { memoized } from "../../../support/memoized.ts";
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

/** What a Pattern record says of the one instruction that it selects. */
export interface PatternEffects {
  readonly pattern: TdRecord;
  readonly instruction: TdRecord;
  readonly effects: number;
}

export const leavesEffectsOpen = (instruction: TdRecord): boolean =>
  instruction.isUnset("mayLoad") || instruction.isUnset("mayStore") || instruction.isUnset("hasSideEffects");

/** Gives the effects as a mask, or `undefined` for an instruction that no pattern selects alone. */
export function patternEffects(records: Records): (instruction: TdRecord) => number | undefined {
  const ofTrees = effectsReader();
  const first = new Map(
    effectsFromPatterns(records)
      .map(({ instruction, effects }) => [instruction, effects] as const)
      .reverse(),
  );
  return (instruction) => ofTrees(ownTrees(instruction)) ?? first.get(instruction);
}

/** All that a description takes from Pattern records, in their order. */
export function effectsFromPatterns(records: Records): PatternEffects[] {
  const ofTrees = effectsReader();
  const asks = memoized(
    (instruction: TdRecord) => leavesEffectsOpen(instruction) && ofTrees(ownTrees(instruction)) === undefined,
  );
  const found: PatternEffects[] = [];
  for (const pattern of records.derivedFrom("Pattern")) {
    const selected: TdRecord[] = [];
    for (const result of pattern.getList("ResultInstrs")) addInstructions(result, 0, selected);
    if (selected.length !== 1 || !asks(selected[0])) continue;
    const effects = ofTrees([pattern.get("PatternToMatch")]);
    if (effects !== undefined) found.push({ pattern, instruction: selected[0], effects });
  }
  return found;
}

const ownTrees = (instruction: TdRecord): readonly Value[] =>
  instruction.find("Pattern") ? instruction.getList("Pattern") : [];

/** Gives `undefined` for no trees, and for those that can never match. */
function effectsReader(): (trees: readonly Value[]) => number | undefined {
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

  return (trees) => {
    const effects = trees.reduce<number>((mask, tree) => mask | ofTree(tree, 0), 0);
    return trees.length === 0 || effects === NEVER ? undefined : effects;
  };
}

function addInstructions(tree: Value, depth: number, found: TdRecord[]): void {
  if (!(tree instanceof Dag) || !(tree.operator instanceof TdRecord) || depth > MAX_NESTING) return;
  const { operator } = tree;
  if (operator.isA("Instruction")) found.push(operator);
  else if (operator.isA("PatFrags"))
    for (const body of operator.getList("Fragments")) addInstructions(body, depth + 1, found);
  for (const child of tree.args) addInstructions(child, depth + 1, found);
}
