// A target's patterns as selection rules: the same ones, in the same order, as `llvm-tblgen -gen-global-isel` finds.
import type { Records, TdRecord } from "../../tablegen/index.ts";
import type { TargetDescription } from "../../target/description.ts";
import { BUILT_IN_RELEASE } from "../../target/releases.ts";
import { forEachPattern } from "../patterns/collect.ts";
import { DagInfo } from "../patterns/dag-info.ts";
import type { Pattern } from "../patterns/pattern.ts";
import { scalarOf } from "../patterns/value-types.ts";
import type { Varying } from "../patterns/variants.ts";
import type { Emitter, Rule, RuleSet, SkippedPattern } from "../rule.ts";
import { complexityOf } from "./complexity.ts";
import { type ImportContext, importContext } from "./context.ts";
import { knownOpcodes } from "./opcodes.ts";
import { originReader } from "./origins.ts";
import { suitsRoot } from "./predicate-checks.ts";
import { inPriorityOrder, type Ranked, type SortKey, sortKeyOf } from "./priority.ts";
import { importResult } from "./result.ts";
import { Skip, skip } from "./skip.ts";
import { SourceMatch } from "./source.ts";

export interface ImportedPattern {
  readonly record: TdRecord;
  readonly isVariant: boolean;
  readonly outcome: Rule | SkippedPattern;
  /** Set for a rule. */
  readonly key?: SortKey;
}

export interface ImportedRules extends RuleSet {
  /** The rules and the skipped patterns, in the order in which LLVM numbers them. */
  readonly patterns: readonly ImportedPattern[];
  readonly varying: readonly Varying[];
}

export function importRules(
  records: Records,
  description: TargetDescription,
  emitter: Emitter = { release: BUILT_IN_RELEASE },
): ImportedRules {
  const dagInfo = new DagInfo(records, description, emitter.release);
  const cx = importContext(dagInfo, emitter);
  const originOf = originReader(cx.has("checksHardwareMode"));
  const ranked: (Ranked & { readonly rule: Rule })[] = [];
  const skipped: SkippedPattern[] = [];
  const patterns: ImportedPattern[] = [];
  const keys = new Map<string, SortKey>();

  const addSkipped = (pattern: Pattern, reason: string, id?: number): void => {
    const outcome = Object.assign(originOf(pattern), { reason, opcodes: knownOpcodes(cx, pattern), id });
    skipped.push(outcome);
    patterns.push({ record: pattern.record, isVariant: pattern.isVariant, outcome });
  };
  const addRule = (pattern: Pattern, id: number): void => {
    const { instructions, actions } = importPattern(cx, pattern);
    const [complexity, key] = [complexityOf(pattern), sortKeyOf(instructions, keys)];
    const rule = Object.assign(originOf(pattern), { id, index: 0, complexity, instructions, actions });
    ranked.push({ rule, complexity, key });
    patterns.push({ record: pattern.record, isVariant: pattern.isVariant, outcome: rule, key });
  };

  let nextId = 0;
  const varying = forEachPattern(dagInfo, (pattern) => {
    const reason = reasonToIgnore(cx, pattern);
    if (reason) return addSkipped(pattern, reason);
    const id = nextId++;
    try {
      addRule(pattern, id);
    } catch (thrown) {
      if (!(thrown instanceof Skip)) throw thrown;
      addSkipped(pattern, thrown.reason, id);
    }
  });

  const rules = inPriorityOrder(ranked).map(({ rule }, index) => Object.assign(rule, { index }));
  return { rules, skipped, patterns, varying };
}

/** LLVM drops these patterns before it assigns rule IDs. */
function reasonToIgnore(cx: ImportContext, { record, source, mode }: Pattern): string | undefined {
  if (record.isA("Pattern") && record.findBit("GISelShouldIgnore")) return "it sets GISelShouldIgnore";
  if (cx.typesHaveKinds || !cx.has("ignoresBrainFloats")) return undefined;
  const hasBrainFloat = source.some((node) =>
    node.types.some((types) => scalarOf(types.inMode(mode)[0]).name === "bf16"),
  );
  return hasBrainFloat ? "it has a bf16 type, which GlobalISel cannot tell from f16" : undefined;
}

function importPattern(cx: ImportContext, pattern: Pattern): Pick<Rule, "instructions" | "actions"> {
  const { record, source, result, mode } = pattern;
  for (const root of [result, source]) {
    for (const { predicate } of root.predicates) {
      if (!suitsRoot(cx, predicate)) skip(`the predicate of ${predicate.name} has no GISelPredicateCode`);
    }
  }
  const match = new SourceMatch(cx, source, mode, record.findBit("GIIgnoreCopies") ?? false);
  const actions = importResult(cx, match, pattern);
  if (pattern.setsPhysicalRegister) skip("it sets a physical register");
  return { instructions: match.instructions, actions };
}
