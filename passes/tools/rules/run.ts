// `mirlit rules --run`: whether the code that each rule gives computes what its test does.

import { inRunLine } from "../../../support/quote.ts";
import { type TargetSource, targetArguments } from "../../../support/target-settings.ts";
import { type GeneratedTest, mirOf, opcodesIn } from "../../llc/generated-tests.ts";
import type { Llc } from "../../llc/llc.ts";
import { SELECT_OPTIONS, type SelectResult, type SelectResults, selectEach } from "../../llc/select.ts";
import { emittedOpcodes } from "../../rules/outline.ts";
import type { RunTools } from "../../semantics/options.ts";
import type { RunWitness, Verdict } from "../../semantics/verdict.ts";
import { compareGenerated } from "../equiv/generated.ts";
import type { ListedRule, RunFinding } from "./listing.ts";
import { compareWithLlc } from "./llc-check.ts";
import type { Judged } from "./verdicts.ts";

export interface RunRequest {
  readonly llc: Llc;
  /** They name the target. */
  readonly args: readonly string[];
  readonly source: TargetSource;
  readonly tools: RunTools;
  readonly effort: { readonly inputs: number; readonly seed: number };
  /** The rules are mirlit's own, so what llc selects says nothing of them. */
  readonly isBuiltIn: boolean;
  readonly signal: AbortSignal;
}

/** A variant differs from the first test in one operand, so it gets fewer inputs by this factor. */
const VARIANT_SHARE = 4;

type Selector = "llc" | "mirlit";

/** What one selector has made of one function. */
interface Attempt {
  readonly selector: Selector;
  readonly test: GeneratedTest;
  readonly result: SelectResult;
  verdict?: Verdict;
}

const bodyOf = (result: SelectResult | undefined): string | undefined =>
  result?.kind === "selected" ? result.printed.body.join("\n") : undefined;

/** A lit test that fails until the rule is mended. */
function reproducerOf({ selector, test }: Attempt, witness: RunWitness, { args, tools, source }: RunRequest): string {
  const { input, what, expected, actual } = witness;
  const [llc, target] = [tools.assembler!, targetArguments(source)];
  const select = [
    ...(selector === "llc" ? [llc, ...args] : ["mirlit", "llc", args[0], ...target]),
    ...SELECT_OPTIONS.slice(0, 2),
  ];
  const emulator = tools.emulator ? [`--emulator=${tools.emulator.join(" ")}`] : [];
  const subtarget = args.filter((word) => /^--?(mtriple|mcpu|mattr)=/.test(word));
  return [
    `# With ${input}, ${what} must be ${expected}, but is ${actual}.`,
    "# REQUIRES: mirlit",
    `# RUN: ${inRunLine(select).join(" ")} %s -o %t.mir`,
    `# RUN: mirlit equiv ${inRunLine([`--llc=${llc}`, ...emulator, ...subtarget, ...target]).join(" ")} %s %t.mir`,
    mirOf([test]),
  ].join("\n");
}

function findingOn(rule: ListedRule, attempts: readonly Attempt[], request: RunRequest): RunFinding {
  const wrong = attempts.find(({ verdict }) => verdict?.kind === "DIFFERENT");
  if (wrong) {
    const witness = wrong.verdict!.witness!;
    const source = reproducerOf(wrong, witness, request);
    return { run: "wrong", wrong: { selector: wrong.selector, test: wrong.test.name, ...witness, source } };
  }
  const takesRule = ({ result }: Attempt): boolean => compareWithLlc(emittedOpcodes(rule), result).outcome === "agrees";
  if (attempts.some((each) => each.verdict?.kind === "SAME" && takesRule(each))) return { run: "right" };
  const { selector, result, verdict } = attempts.find(takesRule) ?? attempts[0];
  if (result.kind !== "selected")
    return { run: "not run", runReason: `${selector} does not select its test: ${result.reason}` };
  const others = opcodesIn(result.printed.body).join(" ");
  return {
    run: "not run",
    runReason: verdict!.kind === "SAME" ? `${selector} selects its test otherwise: ${others}` : verdict!.detail,
  };
}

/** `selecting` gives what llc has made of each rule's first test. */
export async function runRules(
  judged: Judged,
  all: readonly GeneratedTest[],
  selecting: Promise<SelectResults>,
  request: RunRequest,
): Promise<RunFinding[]> {
  const { llc, args, tools, effort, isBuiltIn, signal } = request;
  const byName = new Map(all.map((test) => [test.name, test]));
  const testsOf = (rule: ListedRule): GeneratedTest[] => judged.runnable(rule).names.map((name) => byName.get(name)!);
  const tests = judged.rules.flatMap(testsOf);
  const confirmed = judged.rules.filter(({ verdict }) => verdict === "covered").flatMap(testsOf);
  const quiet = llc.with({ warn() {} });

  const first = new Set(judged.rules.map(({ test }) => test));
  const [selected, own, others] = await Promise.all([
    selecting,
    // The verifier would stop some wrong code from showing what it computes.
    selectEach(
      quiet.with({ program: "builtin", timeout: undefined }),
      args.slice(0, 1),
      isBuiltIn ? tests : confirmed,
      false,
    ),
    selectEach(quiet, args, isBuiltIn ? [] : tests.filter(({ name }) => !first.has(name))),
  ]);

  const attempts = new Map(
    tests.map((test): [string, Attempt[]] => {
      const byLlc = isBuiltIn ? undefined : (selected.get(test.name) ?? others.get(test.name));
      const byUs = own.get(test.name);
      const isNew = byUs && (!byLlc || (byUs.kind === "selected" && bodyOf(byUs) !== bodyOf(byLlc)));
      return [
        test.name,
        [
          ...(byLlc ? [{ selector: "llc" as const, test, result: byLlc }] : []),
          ...(isNew ? [{ selector: "mirlit" as const, test, result: byUs }] : []),
        ],
      ];
    }),
  );
  const selectedOnes = [...attempts.values()]
    .flat()
    .flatMap((attempt) =>
      attempt.result.kind === "selected" ? { attempt, document: attempt.result.printed.document } : [],
    );
  const groups = (["llc", "mirlit"] as const).flatMap((selector) =>
    [true, false].map((isFirst) => ({
      members: selectedOnes.filter(
        ({ attempt }) => attempt.selector === selector && first.has(attempt.test.name) === isFirst,
      ),
      effort: isFirst ? effort : { ...effort, inputs: Math.ceil(effort.inputs / VARIANT_SHARE) },
    })),
  );
  const { cwd, env } = llc.options;
  const lists = groups.map(({ members, effort }) => ({
    effort,
    tests: members.map(({ attempt, document }) => ({ test: attempt.test, document })),
  }));
  const verdicts = await compareGenerated(lists, { args, cwd, env, tools }, signal);
  for (const [index, { members }] of groups.entries())
    for (const [at, { attempt }] of members.entries()) attempt.verdict = verdicts[index][at];

  return judged.rules.map((rule) => {
    const { names, reason } = judged.runnable(rule);
    return reason
      ? { run: "not run", runReason: reason }
      : findingOn(
          rule,
          names.flatMap((name) => attempts.get(name)!),
          request,
        );
  });
}
