// `mirlit rules`: lists a target's selection rules, and the patterns that did not become one.

import { InputError } from "../../../support/diagnostics.ts";
import { formatHelp, type OptionTable, type OptionValues, parseOptions } from "../../../support/options.ts";
import { TARGET_SOURCE_OPTIONS, targetSourceOf } from "../../../support/target-settings.ts";
import { type ExitStatus, type Output, reportingErrors, type ToolContext } from "../../../support/tool.ts";
import { VERDICTS } from "../../instruction-select-testgen/findings.ts";
import { type NameStyle, testNamer } from "../../instruction-select-testgen/names.ts";
import { TESTGEN_OPTIONS } from "../../instruction-select-testgen/options.ts";
import { readReached } from "../../instruction-select-testgen/reached.ts";
import { splitLlcArguments } from "../../llc/arguments.ts";
import { withAbsoluteCache } from "../../load/cache.ts";
import { type LoadedTarget, loadTarget } from "../../load/load.ts";
import type { TargetPlugin } from "../../load/plugin.ts";
import { outlineOf, type RuleOutline } from "../../rules/outline.ts";
import type { LoadedRules, Rule, RuleSet } from "../../rules/rule.ts";
import { chooseRunTools, RUN_OPTIONS } from "../../semantics/options.ts";
import { GENERATED_EFFORT } from "../equiv/generated.ts";
import { type Baseline, type Changes, changesSince, readBaseline } from "./baseline.ts";
import { filterRules } from "./filters.ts";
import { formatJson, formatText, formatTsv } from "./formats.ts";
import { type ListedRule, summarize } from "./listing.ts";
import { formatHooks } from "./missing-hooks.ts";
import { withReproducers } from "./reproducers.ts";

const { inputs: INPUTS, seed: SEED } = GENERATED_EFFORT;
const NAMES = { kind: "list", commas: true, valueName: "NAME,…" } as const;

const OPTIONS = {
  mtriple: { kind: "string", valueName: "TRIPLE", help: "The target" },
  march: { kind: "string", valueName: "ARCH", help: "The target, by its architecture" },
  ...TARGET_SOURCE_OPTIONS,
  format: {
    kind: "string",
    choices: ["text", "tsv", "json", "html", "hooks"],
    help: "The default is text; `hooks` prints stubs for the missing hooks",
  },
  opcode: { ...NAMES, help: "Only patterns that match this generic opcode; * stands for any text" },
  instruction: { ...NAMES, help: "Only patterns that emit this instruction" },
  feature: { ...NAMES, help: "Only patterns with a condition on this Predicate or subtarget feature" },
  verdict: { ...NAMES, help: `Only rules with this verdict: ${VERDICTS.join(", ")}` },
  "fail-on": {
    ...NAMES,
    help: "Exit with 1 if a rule has this verdict or is `wrong`, or if `llc` or `tblgen` disagrees",
  },
  baseline: {
    kind: "string",
    valueName: "FILE",
    help: "List only what has changed since this JSON report, and fail only on what is new",
  },
  coverage: {
    kind: "string",
    valueName: "FILE",
    help: "Show the tests that reach each rule, from a --rule-coverage-file",
  },
  llc: { kind: "string", valueName: "PATH", help: "Also run the tests through this llc, with the arguments after --" },
  pipeline: { kind: "flag", help: "Send each test through that llc's legalizer and bank selection first" },
  run: { kind: "flag", help: "Also run what is selected, and call each rule right, wrong or not run" },
  emulator: RUN_OPTIONS.emulator,
  inputs: { kind: "integer", valueName: "N", help: `Run each test on this many inputs (${INPUTS})` },
  seed: { kind: "integer", valueName: "N", help: `Draw other inputs (${SEED})` },
  o: { kind: "string", valueName: "DIR", help: "Write a test for each wrong rule here, and not in a temporary folder" },
  timeout: { kind: "integer", valueName: "N", help: "Take llc to hang after this many seconds on a batch of tests" },
  "testgen-names": TESTGEN_OPTIONS["testgen-names"],
  show: {
    kind: "string",
    choices: ["all", "rules", "unavailable", "wrong", "skipped", "tblgen", "summary"],
    help: "What to list before the summary; the default is all",
  },
  help: { kind: "flag", aliases: ["h"], help: "Show this text" },
} as const satisfies OptionTable;

const USAGE =
  "usage: mirlit rules [options] -mtriple=TRIPLE [-- llc args]\n\nLists selection rules in priority order, each with a verdict, then skipped patterns.";

const CHUNK_LENGTH = 1 << 16;

function writeAll(output: Output, pieces: Iterable<string>): void {
  let chunk = "";
  for (const piece of pieces) {
    chunk += piece;
    if (chunk.length < CHUNK_LENGTH) continue;
    output.write(chunk);
    chunk = "";
  }
  output.write(chunk);
}

type Options = OptionValues<typeof OPTIONS>;

function checkOptions(options: Options, llcArgs: readonly string[]): void {
  for (const option of ["verdict", "fail-on"] as const) {
    const known: readonly string[] = option === "verdict" ? VERDICTS : [...VERDICTS, "wrong", "llc", "tblgen"];
    const unknown = options[option].find((name) => !known.includes(name));
    const problem = `there is no verdict '${unknown}'. The choices are ${known.join(", ")}.`;
    if (unknown !== undefined) throw new InputError(`for the --${option} option: ${problem}`);
  }
  if (options.llc === undefined && (llcArgs.length > 0 || options["fail-on"].includes("llc"))) {
    throw new InputError(`${llcArgs.length > 0 ? "arguments after --" : "--fail-on=llc"} would need --llc=PATH`);
  }
  if (options.pipeline && options.llc === undefined) throw new InputError("--pipeline would need --llc=PATH");
  if (options.pipeline && options.run)
    throw new InputError("--run judges rules, which --pipeline may not reach; give one of them");
  if (options.run && (options.llc ?? "builtin") === "builtin")
    throw new InputError("--run would need --llc=PATH, with one of LLVM's own llcs");
  const { emulator, inputs, seed, o, show } = options;
  const forRun = Object.entries({
    "--emulator": emulator,
    "--inputs": inputs,
    "--seed": seed,
    "-o": o,
    "--show=wrong": show === "wrong" || undefined,
    "--fail-on=wrong": options["fail-on"].includes("wrong") || undefined,
  });
  const [needsRun] = forRun.find(([, value]) => value !== undefined) ?? [];
  if (needsRun && !options.run) throw new InputError(`${needsRun} would need --run`);
  if (inputs === 0) throw new InputError("--inputs requires a positive integer, but found '0'");
  const needsVerdicts =
    options.show ??
    options.llc ??
    options.baseline ??
    options.coverage ??
    options.verdict.at(0) ??
    options["fail-on"].at(0);
  if (options.format === "tsv" && needsVerdicts !== undefined) {
    throw new InputError(
      "--format=tsv lists all rules and no verdicts, so it takes no --show, --verdict, --fail-on, --llc, --baseline or --coverage",
    );
  }
}

function failuresOf(
  rules: readonly ListedRule[],
  loaded: LoadedRules,
  names: readonly string[],
  changes?: Changes,
): string[] {
  return names.flatMap((name) => {
    if (name === "tblgen") return loaded.discrepancies()?.length ? "mirlit's rules are not llvm-tblgen's" : [];
    const fails = (rule: ListedRule | undefined): boolean =>
      name === "llc"
        ? rule?.llc !== undefined && rule.llc.outcome !== "agrees"
        : rule?.verdict === name || rule?.run === name;
    const failing = rules.filter((rule) => fails(rule) && !fails(changes?.before.get(rule)));
    const what = name === "llc" ? "a test on which llc does not agree" : `the verdict '${name}'`;
    return failing.length === 0
      ? []
      : `${failing.length} ${failing.length === 1 ? "rule has" : "rules have"} ${what}${changes ? ", and did not in the baseline" : ""}`;
  });
}

/** The table for `--format=tsv`, which unpacks no more of the cache than its filters need. */
function outlinesFor({ description }: LoadedTarget, loaded: LoadedRules, options: Options): readonly RuleOutline[] {
  if (options.opcode.length + options.instruction.length + options.feature.length === 0) return loaded.outlines();
  const skipped = options.feature.length > 0 ? loaded.skipped() : [];
  return filterRules({ rules: loaded.all(), skipped }, options, description).rules.map(outlineOf);
}

/** Gives each rule testgen's verdict, and with `--llc` what that llc does with its test. */
async function judge(cx: ToolContext, target: LoadedTarget, chosen: readonly Rule[], options: Options, args: string[]) {
  const { llc: program, timeout, format, emulator, inputs = INPUTS, seed = SEED } = options;
  const run = options.run
    ? { tools: chooseRunTools({ assembler: program, emulator }, cx, "--llc"), effort: { inputs, seed } }
    : undefined;
  const [{ judgeRules }, check, semantics] = await Promise.all([
    import("./verdicts.ts"),
    run && import("../../semantics/check.ts"),
    run && target.part("semantics"),
  ]);
  const judged = await judgeRules(target, chosen, {
    names: (options["testgen-names"] ?? "numbered") as NameStyle,
    buildsTests: format === "html" || program !== undefined,
    whyNoMeaning: check && ((fn) => check.whyNoMeaning(fn, semantics)),
  });
  if (program === undefined) return judged.rules;
  const rules = await (await import("./with-llc.ts")).judgeWithLlc(
    judged,
    target,
    { program, args, timeout, pipeline: options.pipeline, run },
    cx,
  );
  return typeof rules === "number" || !run ? rules : withReproducers(rules, options.o, cx.cwd);
}

function filtersOf(options: Options): string | undefined {
  const given = (["opcode", "instruction", "feature", "verdict"] as const).filter((name) => options[name].length > 0);
  return given.map((name) => `--${name}=${options[name].join()}`).join(" ") || undefined;
}

function listingOf(
  target: LoadedTarget,
  all: readonly ListedRule[],
  { skipped: patterns, discrepancies }: Omit<RuleSet, "rules">,
  options: Options,
  changes?: Changes,
) {
  const { verdict: verdicts, show = "all" } = options;
  const isWanted = ({ verdict }: ListedRule): boolean => verdicts.length === 0 || verdicts.includes(verdict);
  const wanted = all.filter(isWanted);
  const skipped = verdicts.length === 0 ? patterns : [];
  const isShown = (rule: ListedRule): boolean =>
    show === "all" || show === "rules" || (show === "unavailable" && rule.unavailable.length > 0) || show === rule.run;
  return {
    target: target.name,
    triple: target.triple.text,
    release: target.release,
    filters: filtersOf(options),
    summary: summarize(wanted, skipped, discrepancies),
    discrepancies: discrepancies && (show === "all" || show === "tblgen" ? discrepancies : []),
    rules: (changes?.rules.filter(isWanted) ?? wanted).filter(isShown),
    removed: changes?.removed.filter((rule) => isWanted(rule) && isShown(rule)),
    skipped: (show === "all" || show === "skipped") && verdicts.length === 0 ? (changes?.skipped ?? skipped) : [],
  };
}

export function rules(cx: ToolContext, plugins: readonly TargetPlugin[]): Promise<ExitStatus> {
  return reportingErrors(cx, "mirlit rules", 1, async () => {
    const [own, llcArgs] = splitLlcArguments(cx.args);
    const { values, positionals } = parseOptions(OPTIONS, own);
    if (values.help) return (cx.stdout.write(formatHelp(USAGE, OPTIONS)), 0);
    if (positionals.length > 0)
      throw new InputError(`unexpected argument '${positionals[0]}'; name a file with -target-td`);
    checkOptions(values, llcArgs);
    const { mtriple: triple, march, format = "text" } = values;
    const source = targetSourceOf(values, cx);

    const request = {
      plugins,
      triple,
      march,
      source,
      env: withAbsoluteCache(cx.env, cx.cwd),
      progress: cx.stderr,
      warn: cx.warn,
    };
    const described = await loadTarget(request);
    const needsLayout = values.llc !== undefined && described.assumedLayout !== undefined;
    const dataLayout = needsLayout
      ? await (await import("./with-llc.ts")).layoutFromLlc(values.llc!, described, cx)
      : undefined;
    if (typeof dataLayout === "number") return dataLayout;
    const target = dataLayout
      ? await loadTarget({ ...request, source: { ...source, dataLayout }, warn: undefined })
      : described;
    const now = { target: target.name, filters: filtersOf(values) };
    const baseline = values.baseline === undefined ? undefined : readBaseline(values.baseline, cx.cwd, now);
    const loaded = await target.rules();
    const discrepancies = loaded.discrepancies();
    const needsTblgen = values.tblgen !== undefined || [values.show, ...values["fail-on"]].includes("tblgen");
    if (needsTblgen && !discrepancies) {
      throw new InputError("comparing with llvm-tblgen needs --tblgen=PATH, and a target from -llvm-src or -target-td");
    }
    if (format === "tsv") return (writeAll(cx.stdout, formatTsv(outlinesFor(target, loaded, values))), 0);

    const chosen = filterRules({ rules: loaded.all(), skipped: loaded.skipped() }, values, target.description);
    const judged = await judge(cx, target, chosen.rules, values, llcArgs);
    if (typeof judged === "number") return judged;
    const reached = values.coverage === undefined ? undefined : readReached(values.coverage, cx.cwd, target.name);
    const nameOf = reached && testNamer(loaded.all(), "stable");
    const listed = nameOf ? judged.map((rule) => ({ ...rule, reachedBy: reached.get(nameOf(rule)) ?? [] })) : judged;
    // The filters apply to the baseline too, or all that they leave out would count as removed.
    const changes =
      baseline && changesSince(filterRules(baseline, values, target.description) as Baseline, listed, chosen.skipped);
    const write =
      format === "html"
        ? (await import("./html.ts")).formatHtml
        : format === "hooks"
          ? formatHooks
          : format === "json"
            ? formatJson
            : formatText;
    writeAll(
      cx.stdout,
      write(listingOf(target, listed, { skipped: chosen.skipped, discrepancies }, values, changes), cx.cwd),
    );
    const failures = failuresOf(listed, loaded, values["fail-on"], changes);
    if (values.run && judged.every(({ run }) => run === "not run")) failures.push("--run could run no rule");
    for (const failure of failures) cx.stderr.write(`mirlit rules: error: ${failure}\n`);
    return failures.length > 0 ? 1 : 0;
  });
}
