// `mirlit rules`: lists a target's selection rules, and the patterns that did not become one.
import { InputError } from "../../../support/diagnostics.ts";
import { formatHelp, type OptionTable, type OptionValues, parseOptions } from "../../../support/options.ts";
import { TARGET_SOURCE_OPTIONS, targetSourceOf } from "../../../support/target-settings.ts";
import { type ExitStatus, type Output, reportingErrors, type ToolContext } from "../../../support/tool.ts";
import { VERDICTS } from "../../instruction-select-testgen/findings.ts";
import type { NameStyle } from "../../instruction-select-testgen/names.ts";
import { TESTGEN_OPTIONS } from "../../instruction-select-testgen/options.ts";
import { loadTarget } from "../../load/load.ts";
import type { TargetPlugin } from "../../load/plugin.ts";
import { emittedOpcodes, outlineOf } from "../../rules/outline.ts";
import { filterRules } from "./filters.ts";
import { formatJson, formatText, formatTsv } from "./formats.ts";
import { type ListedRule, type Listing, summarize } from "./listing.ts";
import { compareWithLlc } from "./llc-check.ts";

const NAMES = { kind: "list", commas: true, valueName: "NAME,…" } as const;

const OPTIONS = {
  mtriple: { kind: "string", valueName: "TRIPLE", help: "The target" },
  march: { kind: "string", valueName: "ARCH", help: "The target, by its architecture" },
  ...TARGET_SOURCE_OPTIONS,
  format: { kind: "string", choices: ["text", "tsv", "json", "html"], help: "The default is text" },
  opcode: { ...NAMES, help: "Only patterns that match this generic opcode; * stands for any text" },
  instruction: { ...NAMES, help: "Only patterns that emit this instruction" },
  feature: { ...NAMES, help: "Only patterns with a condition on this Predicate or subtarget feature" },
  verdict: { ...NAMES, help: `Only rules with this verdict: ${VERDICTS.join(", ")}` },
  "fail-on": { ...NAMES, help: "Exit with 1 if a rule has this verdict, or for `llc` if llc does not agree on a test" },
  llc: { kind: "string", valueName: "PATH", help: "Also run the tests through this llc, with the arguments after --" },
  timeout: { kind: "integer", valueName: "N", help: "Take llc to hang after this many seconds on a batch of tests" },
  "testgen-names": TESTGEN_OPTIONS["testgen-names"],
  show: {
    kind: "string",
    choices: ["all", "rules", "unavailable", "skipped", "summary"],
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
  for (const [option, known] of [
    ["verdict", VERDICTS],
    ["fail-on", [...VERDICTS, "llc"]],
  ] as const) {
    const unknown = options[option].find((name) => !known.some((each) => each === name));
    if (unknown !== undefined)
      throw new InputError(
        `for the --${option} option: there is no verdict '${unknown}'. The choices are ${known.join(", ")}.`,
      );
  }
  if (options.llc === undefined && (llcArgs.length > 0 || options["fail-on"].includes("llc"))) {
    throw new InputError(`${llcArgs.length > 0 ? "arguments after --" : "--fail-on=llc"} would need --llc=PATH`);
  }
  const needsVerdicts = options.show ?? options.llc ?? options.verdict.at(0) ?? options["fail-on"].at(0);
  if (options.format === "tsv" && needsVerdicts !== undefined) {
    throw new InputError(
      "--format=tsv lists all rules and no verdicts, so it takes no --show, --verdict, --fail-on or --llc",
    );
  }
}

function failuresOf(rules: readonly ListedRule[], names: readonly string[]): string[] {
  return names.flatMap((name) => {
    const failing = rules.filter(({ verdict, llc }) =>
      name === "llc" ? llc && llc.outcome !== "agrees" : verdict === name,
    );
    const what = name === "llc" ? "a test on which llc does not agree" : `the verdict '${name}'`;
    return failing.length === 0 ? [] : `${failing.length} ${failing.length === 1 ? "rule has" : "rules have"} ${what}`;
  });
}

export function rules(cx: ToolContext, plugins: readonly TargetPlugin[]): Promise<ExitStatus> {
  return reportingErrors(cx, "mirlit rules", 1, async () => {
    const end = cx.args.includes("--") ? cx.args.indexOf("--") : cx.args.length;
    const { values, positionals } = parseOptions(OPTIONS, cx.args.slice(0, end));
    const llcArgs = cx.args.slice(end + 1);
    if (values.help) {
      cx.stdout.write(formatHelp(USAGE, OPTIONS));
      return 0;
    }
    if (positionals.length > 0)
      throw new InputError(`unexpected argument '${positionals[0]}'; name a file with -target-td`);
    checkOptions(values, llcArgs);
    const { mtriple: triple, march, llc, verdict: verdicts, format = "text", show = "all" } = values;

    const source = targetSourceOf(values, cx.cwd);
    const target = await loadTarget({
      plugins,
      triple,
      march,
      source,
      env: cx.env,
      progress: cx.stderr,
      warn: cx.warn,
    });
    const loaded = await target.rules();
    if (format === "tsv" && [values.opcode, values.instruction, values.feature].every(({ length }) => length === 0)) {
      writeAll(cx.stdout, formatTsv(loaded.outlines()));
      return 0;
    }
    // Unpacking the skipped patterns takes as long as the rules, and the table needs only their features' names.
    const needsSkipped = format !== "tsv" || values.feature.length > 0;
    const chosen = filterRules(
      { rules: loaded.all(), skipped: needsSkipped ? loaded.skipped() : [] },
      values,
      target.description,
    );
    if (format === "tsv") {
      writeAll(cx.stdout, formatTsv(chosen.rules.map(outlineOf)));
      return 0;
    }

    const { judgeRules } = await import("./verdicts.ts");
    const names = (values["testgen-names"] ?? "numbered") as NameStyle;
    const judged = await judgeRules(target, chosen.rules, {
      names,
      buildsTests: format === "html" || llc !== undefined,
    });
    let all = judged.rules;
    if (llc !== undefined) {
      const { selectWithLlc } = await import("./with-llc.ts");
      const request = { program: llc, args: llcArgs, timeout: values.timeout, triple: target.triple, source };
      const outputs = await selectWithLlc(judged.printTests(), request, cx);
      if (typeof outputs === "number") return outputs;
      all = all.map((rule) =>
        rule.test ? { ...rule, llc: compareWithLlc(emittedOpcodes(rule), outputs.results.get(rule.test)!) } : rule,
      );
    }

    const wanted = all.filter(({ verdict }) => verdicts.length === 0 || verdicts.includes(verdict));
    const skipped = verdicts.length === 0 ? chosen.skipped : [];
    const listing: Listing = {
      target: target.name,
      triple: target.triple.text,
      summary: summarize(wanted, skipped),
      rules: wanted.filter(
        (rule) => show === "all" || show === "rules" || (show === "unavailable" && rule.unavailable.length > 0),
      ),
      skipped: show === "all" || show === "skipped" ? skipped : [],
    };
    const write =
      format === "html" ? (await import("./html.ts")).formatHtml : format === "json" ? formatJson : formatText;
    writeAll(cx.stdout, write(listing, cx.cwd));
    const failures = failuresOf(all, values["fail-on"]);
    for (const failure of failures) cx.stderr.write(`mirlit rules: error: ${failure}\n`);
    return failures.length > 0 ? 1 : 0;
  });
}
