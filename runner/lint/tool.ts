// `mirlit lint PATH…`

import { statSync } from "node:fs";
import { basename, dirname, isAbsolute } from "node:path";
import { type Diagnostic, InputError } from "../../support/diagnostics.ts";
import { readBytes } from "../../support/files.ts";
import { addTo } from "../../support/maps.ts";
import { formatHelp, parseOptions } from "../../support/options.ts";
import { type ExitStatus, reportingErrors, type ToolContext } from "../../support/tool.ts";
import { choiceFor } from "../config/programs.ts";
import { discover } from "../discovery.ts";
import { checkFileOf, lintCheckFile } from "../filecheck/lint.ts";
import type { Test } from "../model.ts";
import { SUITE_OPTIONS, suiteSettings } from "../options.ts";
import { annotation, isOnGitHub } from "../report/github.ts";
import { unsupportedResult } from "../script/applicability.ts";
import { readScript, requireRunLine } from "../script/parse.ts";
import { temporaryBase } from "../script/paths.ts";
import { expandScript } from "../script/substitute.ts";
import { filterTests } from "../selection.ts";
import { distinctWarnings, toWarning, type Warning } from "../warnings.ts";
import { type Call, callsOf } from "./calls.ts";
import { lintCalls, lintScript } from "./script.ts";

const OPTIONS = {
  help: { kind: "flag", aliases: ["h"], help: "Show this" },
  strict: { kind: "flag", help: "Exit with 1 if there is a warning" },
  filter: { kind: "string", valueName: "REGEX", help: "Read only tests whose name matches" },
  "filter-out": { kind: "string", valueName: "REGEX", help: "Leave out tests whose name matches" },
  ...SUITE_OPTIONS,
} as const;

const USAGE = "Usage: mirlit lint [options] PATH...\n\nReports the warnings that a run would give, and runs no test.";

/** A check file that the test makes as it runs cannot be read now, and a relative path depends on `cd`. */
function lintCheckFiles(calls: readonly Call[], test: Test): Diagnostic[] {
  if (choiceFor("FileCheck", test.config) !== "builtin") return [];
  const commandsByFile = new Map<string, string[][]>();
  for (const [program = "", ...args] of calls.map((call) => call.args)) {
    const file = basename(program) === "FileCheck" ? checkFileOf(args) : undefined;
    if (!file || !isAbsolute(file) || file.startsWith(dirname(temporaryBase(test)))) continue;
    addTo(commandsByFile, file, args);
  }
  return [...commandsByFile].flatMap(([file, commands]) =>
    statSync(file, { throwIfNoEntry: false })?.isFile() ? lintCheckFile(file, readBytes(file), commands) : [],
  );
}

function lintTest(test: Test): Diagnostic[] {
  const { config } = test;
  const found: Diagnostic[] = [];
  let wouldRun = !config.unsupported;
  try {
    const script = readScript(test);
    found.push(...lintScript(script, config));
    requireRunLine(script, config);
    wouldRun &&= !unsupportedResult(script, config);
    const calls = callsOf(expandScript(script, test, config), test, config);
    return [...found, ...lintCalls(script, calls), ...lintCheckFiles(calls ?? [], test)];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // Where a test is unsupported, its config may lack the substitutions that it needs.
    return wouldRun ? [...found, error.diagnostic] : found;
  }
}

async function lintPaths(cx: ToolContext): Promise<ExitStatus> {
  const { values, positionals } = parseOptions(OPTIONS, cx.args);
  if (values.help) return (cx.stdout.write(formatHelp(USAGE, OPTIONS)), 0);
  if (positionals.length === 0) throw new InputError("name a test or a folder of tests");
  const discovery = await discover(positionals, cx, suiteSettings(values, cx));
  await discovery.close();
  const counts = { warning: 0, error: 0 };
  const seen = new Set<string>();
  function report(severity: keyof typeof counts, finding: Warning): void {
    if (seen.has(finding.text)) return;
    seen.add(finding.text);
    counts[severity]++;
    cx.stderr.write(finding.text);
    if (isOnGitHub(cx)) cx.stdout.write(annotation(values.strict ? "error" : severity, finding, cx));
  }

  for (const warning of discovery.warnings) report("warning", warning);
  const tests = filterTests(discovery.tests, values.filter, values["filter-out"]);
  if (tests.length === 0) throw new InputError("did not discover any tests for provided path(s)");
  for (const test of tests.filter(({ pythonHandle }) => pythonHandle === undefined)) {
    const found = lintTest(test);
    for (const severity of ["warning", "error"] as const) {
      const findings = found.filter((each) => each.severity === severity).map((each) => toWarning(each, "/"));
      for (const finding of distinctWarnings(findings)) report(severity, finding);
    }
  }
  cx.stdout.write(`${tests.length} test(s), ${counts.warning} warning(s), ${counts.error} error(s)\n`);
  return Number(counts.error > 0 || (values.strict === true && counts.warning > 0));
}

export function lint(cx: ToolContext): Promise<ExitStatus> {
  return reportingErrors(cx, "mirlit", 2, () => lintPaths(cx));
}
