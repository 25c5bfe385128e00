// From a pattern as written to its alternatives, fully typed and checked.
import type { TdRecord } from "../../tablegen/index.ts";
import type { DagInfo } from "./dag-info.ts";
import type { Fragments } from "./fragments.ts";
import { roleOf } from "./heads.ts";
import { Inference, isUndecided, type NamedNodes } from "./infer.ts";
import { applyTransform, type WrittenPattern } from "./instruction-patterns.ts";
import { type Pattern, patternError } from "./pattern.ts";
import { namedNodes, type PatternNode, printTree } from "./tree.ts";
import type { TypeTable } from "./type-sets.ts";
import { isCanonical } from "./variants.ts";

const isImpossible = (node: PatternNode): boolean => node.types.some((types) => !types.isPossible);
const hasTransform = (node: PatternNode): boolean => node.transform !== undefined;
const isUnnamedClass = ({ head, name }: PatternNode): boolean => name === "" && roleOf(head) === "registerClass";

const CANDIDATES_SHOWN = 4;

/** Names the innermost node that needs a type written on it. */
function choiceLeftIn(node: PatternNode): string {
  const child = node.children.find((each) => each.some(isUndecided));
  if (child) return choiceLeftIn(child);
  const candidates = node.types.flatMap(({ byMode }) => byMode).find((types) => types && types.length > 1) ?? [];
  const names = candidates.slice(0, CANDIDATES_SHOWN).map(({ name }) => name);
  return `${printTree(node, 0)} may be ${names.join(" or ")}${candidates.length > names.length ? " or more" : ""}.`;
}

export function resolvePattern(
  dagInfo: DagInfo,
  fragments: Fragments,
  record: TdRecord,
  written: WrittenPattern,
): Pattern[] {
  if (written.source.some(isUnnamedClass)) throw patternError(record, "a register class in the input must be named!");
  const sources = fragments.expand(record, written.source);
  const results = fragments.expand(record, written.result);
  if (results.length !== 1) throw patternError(record, "Cannot use multi-alternative fragments in result pattern!");
  if (sources.length === 0) return [];

  const [inputs, used] = [namedNodes(sources), namedNodes(results)];
  const inference = new Inference(dagInfo, record);
  do {
    inference.inferTypes(sources, inputs, sources.length > 1 ? inputs : undefined);
    inference.inferTypes(results, used, inputs);
    for (const source of sources) {
      const shared = Math.min(source.types.length, results[0].types.length);
      for (let result = 0; result < shared; result++) inference.unify(source, result, results[0], result);
    }
  } while (inference.changed || forceOpenType(dagInfo.types, record, sources, results[0]));

  if (results[0].some(hasTransform)) {
    results[0] = applyTransforms(dagInfo, results[0]);
    inference.inferTypes(results, namedNodes(results));
  }
  const [result] = results;
  if (result.some(isImpossible)) return [];
  const { setsPhysicalRegister } = written;
  return sources
    .filter((source) => !source.some(isImpossible) && isCanonical(source))
    .map((source) => {
      checkNames(record, sources.length === 1 ? inputs : namedNodes([source]), used);
      return { record, source, result, setsPhysicalRegister, isVariant: false, mode: 0, modeCondition: undefined };
    });
}

/** Runs when inference is stuck. Returns false if every type is decided, and throws if no choice may be made. */
function forceOpenType(table: TypeTable, record: TdRecord, sources: PatternNode[], result: PatternNode): boolean {
  const open = sources.find((source) => source.some(isUndecided));
  if (open) throw patternError(record, `Could not infer all types in pattern! ${choiceLeftIn(open)}`);
  if (!result.some(isUndecided)) return false;
  if (pickResultType(table, result)) return true;
  throw patternError(record, `Could not infer all types in pattern result! ${choiceLeftIn(result)}`);
}

/** The type of a value between two instructions of a result may be left open. The innermost one takes its first type. */
function pickResultType(table: TypeTable, node: PatternNode): boolean {
  if (node.children.some((child) => pickResultType(table, child))) return true;
  const open = node.head.kind === "instruction" ? node.types.findIndex((types) => !types.isDecided) : -1;
  if (open >= 0) node.types[open] = table.map(node.types[open], (candidates) => candidates.slice(0, 1));
  return open >= 0;
}

function applyTransforms(dagInfo: DagInfo, node: PatternNode): PatternNode {
  const { children } = node;
  for (let index = 0; index < children.length; index++) children[index] = applyTransforms(dagInfo, children[index]);
  return applyTransform(dagInfo, node);
}

function checkNames(record: TdRecord, inputs: NamedNodes, used: NamedNodes): void {
  for (const name of used.keys()) {
    if (!inputs.has(name)) throw patternError(record, `Pattern has input without matching name in output: $${name}`);
  }
  if (inputs.size === used.size) return;
  for (const [name, nodes] of inputs) {
    if (nodes.length === 1 && !used.has(name)) throw patternError(record, `Pattern has dead named input: $${name}`);
  }
}
