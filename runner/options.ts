// The runner's command line, which is lit's with a few additions.
import { PROOF_OPTIONS, RUN_OPTIONS } from "../passes/semantics/options.ts";
import { InputError } from "../support/diagnostics.ts";
import { pathFrom, readSource } from "../support/files.ts";
import { formatHelp, type OptionTable, type OptionValues, parseOptions } from "../support/options.ts";
import { toolChoice } from "../support/process/executables.ts";
import { TARGET_SOURCE_OPTIONS, targetSourceOf } from "../support/target-settings.ts";
import type { ToolContext } from "../support/tool.ts";
import { type DisplayOption, displayOptionsIn, LEVELS } from "./report/display.ts";
import { splitWords } from "./script/pipelines.ts";
import type { DiscoverySettings, RunnerContext } from "./settings.ts";

/** Every command that reads suites takes these. */
export const SUITE_OPTIONS = {
  param: { kind: "list", aliases: ["D"], joined: true, valueName: "NAME=VALUE", help: "Pass a parameter to configs" },
  path: { kind: "list", valueName: "DIR", help: "Put this folder first on the tests' PATH" },
  "pass-env": { kind: "list", valueName: "NAME", help: "Let tests see this variable too" },
  "config-prefix": { kind: "string", valueName: "NAME", help: "Read NAME.cfg.py in place of lit.cfg.py" },
  llc: { kind: "string", valueName: "builtin|PATH", help: "The llc that RUN lines get" },
  filecheck: { kind: "string", valueName: "builtin|external|PATH", help: "The FileCheck that RUN lines get" },
  ...TARGET_SOURCE_OPTIONS,
  "build-dir": {
    kind: "string",
    valueName: "DIR",
    help: "Use the configs, lit package and llvm-tblgen of this LLVM build",
  },
} as const satisfies OptionTable;

/** Every way of regenerating a test takes these. */
export const UPDATE_OPTIONS = {
  "drop-hand-written": { kind: "flag", help: "Let an update drop what was written by hand in a generated test" },
  "accept-regressions": {
    kind: "flag",
    help: "Let an update go on when llc fails on a function that it used to compile",
  },
} as const satisfies OptionTable;

const flag = (help?: string, ...aliases: string[]) => ({ kind: "flag", help, aliases }) as const;
const count = (help: string) => ({ kind: "integer", valueName: "N", help }) as const;
const text = (valueName: string, help: string) => ({ kind: "string", valueName, help }) as const;

const OPTIONS = {
  help: flag("Show this", "h"),
  version: flag("Show the version"),
  workers: { ...count("Run this many tests at once"), aliases: ["j", "threads"], joined: true },
  quiet: flag("Print only failures, at the end", "q"),
  succinct: flag("Print no line for a test that passes", "s"),
  verbose: flag("Show the commands and output of failed tests", "v"),
  "echo-all-commands": flag(undefined, "vv"),
  "show-all": flag("Show the commands and output of all tests", "a"),
  "test-output": { kind: "string", choices: LEVELS, help: "Whose commands and output to show" },
  "print-result-after": { kind: "string", choices: LEVELS, help: "Which tests get a line as they end" },
  "diagnostic-level": { kind: "string", choices: ["error", "warning", "note"], help: "What a config may say" },
  "terse-summary": flag("Count only failures at the end"),
  "no-terse-summary": flag(),
  "relative-paths": flag("Name tests by their paths from here", "r"),
  "progress-bar": flag(),
  "min-output-interval": { kind: "string" },
  "no-progress-bar": flag("Print plain lines on a terminal too"),
  strict: flag("Exit with 1 if there is a warning"),
  update: flag("Regenerate the generated tests that fail, and run them again"),
  "update-tests": flag("Likewise, and overwrite the expected file of a failed diff"),
  ...UPDATE_OPTIONS,
  watch: flag("Keep running the tests that each saved file affects"),
  "rule-coverage": flag("List the selection rules that the tests reach, and those they never do"),
  "rule-coverage-file": text("FILE", "Also write that as JSON, for `mirlit rules` and testgen"),
  "verify-semantics": flag("Fail a test if its llc changes what a function computes"),
  ...PROOF_OPTIONS,
  ...RUN_OPTIONS,
  ...SUITE_OPTIONS,
  filter: text("REGEX", "Run only tests whose name matches"),
  "filter-out": text("REGEX", "Leave out tests whose name matches"),
  "filter-failed": flag("Run only tests that failed last time"),
  "exclude-xfail": flag("Leave out tests that are expected to fail"),
  xfail: text("A;B", "Expect these tests to fail"),
  "xfail-not": text("A;B", "Expect these tests to pass, whatever they say"),
  order: {
    kind: "string",
    choices: ["smart", "lexical", "random"],
    help: "Smart is last run's failures, then the slowest",
  },
  shuffle: flag(),
  incremental: flag(undefined, "i"),
  "num-shards": count("Split the tests into this many shards"),
  "run-shard": count("Run this shard, counting from 1"),
  "max-tests": count("Run at most this many tests"),
  "max-failures": count("Stop after this many failures"),
  "max-time": count("Stop after this many seconds"),
  timeout: count("End a test after this many seconds"),
  "max-retries-per-test": count("Retry a failed test, unless it or its config says how often"),
  "allow-empty-runs": flag("Exit with 0 if the filters leave no test"),
  "ignore-fail": flag("Exit with 0 even if tests fail"),
  "no-execute": flag("Read the tests and run nothing"),
  "per-test-coverage": flag("Give each RUN line its own LLVM_PROFILE_FILE"),
  "gtest-sharding": flag(),
  "no-gtest-sharding": flag(),
  output: { ...text("FILE", "Write the results as JSON"), aliases: ["o"], joined: true },
  "xunit-xml-output": text("FILE", "Write the results as JUnit XML"),
  "time-trace-output": text("FILE", "Write a trace for Chrome's viewer"),
  "resultdb-output": text("FILE", "Write the results for LUCI's ResultDB"),
  "report-failures-only": flag("Keep only failures in those files"),
  "use-unique-output-file-name": flag("Add a random part to those files' names"),
  "time-tests": { ...text("N|all", "List the slowest tests; 20 by default"), implied: "20" },
  "skip-test-time-recording": flag("Leave .lit_test_times.txt alone"),
  "show-excluded": flag(),
  "show-skipped": flag(),
  "show-unsupported": flag("List such tests at the end; likewise -pass, -xfail, -flakypass, -skipped, -excluded"),
  "show-pass": flag(),
  "show-flakypass": flag(),
  "show-fixed": flag(),
  "show-xfail": flag(),
  "show-suites": flag("List the suites and their settings, and exit"),
  "show-tests": flag("List the tests, and exit"),
  "show-used-features": flag("List the features that tests ask about, and exit"),
  debug: flag(),
} as const satisfies OptionTable;

export type Options = OptionValues<typeof OPTIONS> & { readonly display: readonly DisplayOption[] };

const USAGE = `Usage: mirlit [options] PATH...    Run lit tests
       mirlit COMMAND [arguments]  Run one of these; most take --help

Commands:
  llc             Run built-in GlobalISel passes on MIR
  FileCheck       Check text against a file's CHECK lines; also not, count and split-file
  update          Rewrite the check lines of MIR and assembly tests
  update-testgen  Write a pair of tests that cover a target's selection rules
  rules           List a target's selection rules
  equiv           Compare what two versions of a MIR function compute
  gaps            List what your llc's GlobalISel cannot compile yet
  fuzz            Find crashes and miscompiles in it, and write a test for each
  lint            Report checks that check nothing, without running a test`;

export function helpText(): string {
  return formatHelp(USAGE, OPTIONS);
}

const VARIABLES = {
  workers: "LIT_MAX_WORKERS",
  filter: "LIT_FILTER",
  "filter-out": "LIT_FILTER_OUT",
  xfail: "LIT_XFAIL",
  "xfail-not": "LIT_XFAIL_NOT",
  "num-shards": "LIT_NUM_SHARDS",
  "run-shard": "LIT_RUN_SHARD",
} as const;

/** `@file` holds one argument a line, and `-svj4` is `-s -v -j4`. */
function expandArgument(arg: string, cwd: string): string[] {
  if (arg.startsWith("@")) return readSource(arg.slice(1), cwd).text.split(/\r?\n/).filter(Boolean);
  const [, flags, rest] = /^-([qsvair]+)(j\d*)?$/.exec(arg) ?? [];
  return flags ? [...flags.split(""), ...(rest ? [rest] : [])].map((each) => `-${each}`) : [arg];
}

export function readOptions({ args, cwd, env }: ToolContext): { options: Options; paths: readonly string[] } {
  const defaults = Object.entries(VARIABLES).flatMap(([name, variable]) =>
    env[variable] ? `--${name}=${env[variable]}` : [],
  );
  const given = [...args, ...splitWords(env.LIT_OPTS ?? "")].flatMap((arg) => expandArgument(arg, cwd));
  const { values: options, positionals: paths } = parseOptions(OPTIONS, [...defaults, ...given]);
  for (const name of ["workers", "num-shards", "run-shard", "max-tests", "max-failures", "max-time"] as const) {
    if (options[name] === 0) throw new InputError(`--${name} requires a positive integer, but found '0'`);
  }
  const { "num-shards": shards, "run-shard": shard } = options;
  if (!shards !== !shard) throw new InputError("--num-shards and --run-shard must be used together");
  if (shard && shards && shard > shards)
    throw new InputError("--run-shard must be between 1 and --num-shards (inclusive)");
  if (!/^(?:[1-9]\d*|all)$/i.test(options["time-tests"] ?? "all"))
    throw new InputError(`--time-tests requires a positive integer or 'all', but found '${options["time-tests"]}'`);
  const implied = {
    update: options.update || options["update-tests"],
    "terse-summary": !options["no-terse-summary"] && (options["terse-summary"] ?? options.quiet),
    "diagnostic-level": options["diagnostic-level"] ?? (options.quiet ? "error" : "note"),
  };
  return { options: { ...options, ...implied, display: displayOptionsIn(given) }, paths };
}

export function suiteSettings(
  values: OptionValues<typeof SUITE_OPTIONS>,
  { cwd, env }: RunnerContext,
): DiscoverySettings {
  const params = values.param.map((each) => [each.split("=", 1)[0], each.split("=").slice(1).join("=")] as const);
  return {
    params: Object.fromEntries(params),
    searchPath: values.path.map((folder) => pathFrom(cwd, folder)),
    passedVariables: values["pass-env"],
    configPrefix: values["config-prefix"],
    llc: values.llc && toolChoice("--llc", values.llc, cwd, env.PATH),
    filecheck: values.filecheck && toolChoice("--filecheck", values.filecheck, cwd, env.PATH),
    targets: targetSourceOf(values, { cwd, env }),
  };
}

export const orderOf = (options: Options): string => (options.shuffle ? "random" : (options.order ?? "smart"));

export function discoverySettings(options: Options, cx: RunnerContext): DiscoverySettings {
  return {
    ...suiteSettings(options, cx),
    timeout: options.timeout,
    retries: options["max-retries-per-test"],
    perTestCoverage: options["per-test-coverage"],
    diagnosticLevel: options["diagnostic-level"],
    updateTests: options["update-tests"],
    debug: options.debug,
    noExecute: options["no-execute"],
    order: orderOf(options),
    gtestSharding: !options["no-gtest-sharding"],
  };
}
