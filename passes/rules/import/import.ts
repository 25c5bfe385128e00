// A target's patterns as selection rules: the same ones, in the same order, as `llvm-tblgen -gen-global-isel` finds.
import type { Records } from "../../tablegen/index.ts";
import type { TargetDescription } from "../../target/description.ts";
import { BUILT_IN_RELEASE } from "../../target/releases.ts";
import { forEachPattern } from "../patterns/collect.ts";
import { DagInfo } from "../patterns/dag-info.ts";
import type { Pattern } from "../patterns/pattern.ts";
import { scalarOf } from "../patterns/value-types.ts";
import type { Emitter, Rule, RuleSet, SkippedPattern } from "../rule.ts";
import { complexityOf } from "./complexity.ts";
import { type ImportContext, importContext } from "./context.ts";
import { knownOpcodes } from "./opcodes.ts";
import { originReader } from "./origins.ts";
import { suitsRoot } from "./predicate-checks.ts";
import { inPriorityOrder } from "./priority.ts";
import { importResult } from "./result.ts";
import { Skip, skip } from "./skip.ts";
import { SourceMatch } from "./source.ts";

export function importRules(
  records: Records,
  description: TargetDescription,
  emitter: Emitter = { release: BUILT_IN_RELEASE },
): RuleSet {
  const dagInfo = new DagInfo(records, description, emitter.release);
  const cx = importContext(dagInfo, emitter);
  const originOf = originReader(cx.has("checksHardwareMode"));
  const rules: (Omit<Rule, "index"> & { index: number })[] = [];
  const skipped: SkippedPattern[] = [];

  let nextId = 0;
  forEachPattern(dagInfo, (pattern) => {
    const origin = originOf(pattern);
    const reason = reasonToIgnore(cx, pattern);
    if (reason) {
      skipped.push(Object.assign(origin, { reason, opcodes: knownOpcodes(cx, pattern) }));
      return;
    }
    const id = nextId++;
    try {
      const { instructions, actions } = importPattern(cx, pattern);
      rules.push(Object.assign(origin, { id, index: 0, complexity: complexityOf(pattern), instructions, actions }));
    } catch (thrown) {
      if (!(thrown instanceof Skip)) throw thrown;
      skipped.push(Object.assign(origin, { reason: thrown.reason, opcodes: knownOpcodes(cx, pattern), id }));
    }
  });

  const ordered = inPriorityOrder(rules);
  for (const [index, rule] of ordered.entries()) rule.index = index;
  return { rules: ordered, skipped };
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
