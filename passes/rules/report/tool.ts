// `mirlit rules`: lists a target's selection rules, and the patterns that did not become one.
import { InputError } from "../../../support/diagnostics.ts";
import { formatHelp, type OptionTable, parseOptions } from "../../../support/options.ts";
import { TARGET_SOURCE_OPTIONS, targetSourceOf } from "../../../support/target-settings.ts";
import { type ExitStatus, type Output, reportingErrors, type ToolContext } from "../../../support/tool.ts";
import type { TargetPlugin } from "../../target.ts";
import { loadTarget } from "../load/load.ts";
import { obstacleFinder } from "./availability.ts";
import { filterRules } from "./filters.ts";
import { formatJson, formatText, formatTsv } from "./formats.ts";
import { listRules } from "./listing.ts";

const NAMES = { kind: "list", commas: true, valueName: "NAME,…" } as const;

const OPTIONS = {
  mtriple: { kind: "string", valueName: "TRIPLE", help: "The target" },
  march: { kind: "string", valueName: "ARCH", help: "The target, by its architecture" },
  ...TARGET_SOURCE_OPTIONS,
  format: { kind: "string", choices: ["text", "tsv", "json"], help: "The default is text" },
  opcode: { ...NAMES, help: "Only patterns that match this generic opcode; * stands for any text" },
  instruction: { ...NAMES, help: "Only patterns that emit this instruction" },
  feature: { ...NAMES, help: "Only patterns with a condition on this Predicate or subtarget feature" },
  show: {
    kind: "string",
    choices: ["all", "rules", "unavailable", "skipped", "summary"],
    help: "What to list before the summary; the default is all",
  },
  help: { kind: "flag", aliases: ["h"], help: "Show this text" },
} as const satisfies OptionTable;

const USAGE =
  "usage: mirlit rules [options] -mtriple=TRIPLE\n\nLists selection rules in priority order, then skipped patterns.";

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

export function rules(cx: ToolContext, plugins: readonly TargetPlugin[]): Promise<ExitStatus> {
  return reportingErrors(cx, "mirlit rules", 1, async () => {
    const { values, positionals } = parseOptions(OPTIONS, cx.args);
    if (values.help) {
      cx.stdout.write(formatHelp(USAGE, OPTIONS));
      return 0;
    }
    if (positionals.length > 0)
      throw new InputError(`unexpected argument '${positionals[0]}'; name a file with -target-td`);
    const { mtriple: triple, march, format = "text", show = "all" } = values;
    if (format === "tsv" && values.show)
      throw new InputError("--format=tsv always lists the rules, so it takes no --show");

    const source = targetSourceOf(values, cx.cwd);
    const target = await loadTarget({ plugins, triple, march, source, env: cx.env, progress: cx.stderr });
    const loaded = await target.rules();
    const chosen = filterRules({ rules: loaded.all(), skipped: loaded.skipped() }, values, target.description);
    if (format === "tsv") {
      writeAll(cx.stdout, formatTsv(chosen.rules));
      return 0;
    }

    const full = listRules(target.name, chosen, await obstacleFinder(target));
    const listing = {
      ...full,
      rules: full.rules.filter(
        (rule) => show === "all" || show === "rules" || (show === "unavailable" && rule.unavailable.length > 0),
      ),
      skipped: show === "all" || show === "skipped" ? full.skipped : [],
    };
    writeAll(cx.stdout, format === "json" ? formatJson(listing) : formatText(listing, cx.cwd));
    return 0;
  });
}
