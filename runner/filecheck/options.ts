import type { Release } from "../../passes/target/releases.ts";
import { byteString } from "../../support/bytes.ts";
import { InputError } from "../../support/diagnostics.ts";
import { formatHelp, type OptionTable, parseOptions } from "../../support/options.ts";
import type { Environment } from "../../support/tool.ts";
import { RELEASE_VARIABLE, suiteMayHave } from "../release.ts";
import { CheckError, checkError } from "./problem.ts";

// Where one of these options repeats, the earliest value in its list wins.
const DUMP_MODES = ["help", "always", "fail", "never"] as const;
const DUMP_FILTERS = ["all", "annotation-full", "annotation", "error"] as const;

const TABLE = {
  "input-file": { kind: "string", valueName: "FILE", help: "Check this file, not standard input" },
  "check-prefix": { kind: "list", valueName: "PREFIX", help: "Use this prefix in place of CHECK; may repeat" },
  "check-prefixes": { kind: "list", commas: true, valueName: "A,B", help: "Use these prefixes" },
  "comment-prefixes": { kind: "list", commas: true, valueName: "A,B", help: "Use these in place of COM and RUN" },
  "allow-unused-prefixes": { kind: "flag", help: "Accept a prefix that no directive has" },
  "allow-empty": { kind: "flag", help: "Accept empty input" },
  "strict-whitespace": { kind: "flag", help: "Tell tabs and runs of spaces from one space" },
  "ignore-case": { kind: "flag", help: "Match ASCII letters in either case" },
  "match-full-lines": { kind: "flag", help: "Make each positive check match a whole line" },
  "implicit-check-not": { kind: "list", valueName: "PATTERN", help: "Forbid this pattern between all matches" },
  D: { kind: "list", joined: true, valueName: "NAME=VALUE", help: "Define a variable; -D#NAME=1 for a number" },
  "enable-var-scope": { kind: "flag", help: "Forget variables at each label, unless they start with $" },
  "allow-deprecated-dag-overlap": { kind: "flag", help: "Let the matches of a -DAG group overlap" },
  "dump-input": { kind: "list", valueName: DUMP_MODES.join("|"), help: "When to print the annotated input" },
  "dump-input-filter": { kind: "list", valueName: "KIND", help: `Lines to dump: ${DUMP_FILTERS.join(", ")}` },
  "dump-input-context": { kind: "list", valueName: "N", help: "Dump N lines around those (default 5)" },
  "dump-input-label-width": { kind: "integer", valueName: "N", help: "Make the dump's labels at least this wide" },
  v: { kind: "flag", help: "Report good matches too" },
  vv: { kind: "flag", help: "Report discarded and implicit matches as well" },
  color: { kind: "flag", help: "Use colours (default: on a terminal)" },
  "llvm-version": { kind: "integer", valueName: "N", help: "Behave as this major release of LLVM does" },
  strict: { kind: "flag", help: "Make warnings errors" },
  help: { kind: "flag", aliases: ["h", "help-hidden", "help-list"], help: "Show this text" },
  version: { kind: "flag", help: "Show the version" },
} as const satisfies OptionTable;

export interface Options {
  readonly action: "check" | "help" | "version";
  /** The two paths are Unicode text. Patterns and defines are bytes. */
  readonly checkPath: string | undefined;
  readonly inputPath: string;
  readonly checkPrefixes: readonly string[];
  readonly hasDefaultPrefix: boolean;
  readonly commentPrefixes: readonly string[];
  readonly implicitNots: readonly string[];
  readonly defines: readonly string[];
  readonly allowUnusedPrefixes: boolean;
  readonly allowEmpty: boolean;
  readonly allowDagOverlap: boolean;
  readonly strictWhitespace: boolean;
  readonly ignoreCase: boolean;
  readonly matchFullLines: boolean;
  readonly scopesVariables: boolean;
  readonly verbosity: 0 | 1 | 2;
  readonly dump: (typeof DUMP_MODES)[number];
  readonly dumpFilter: (typeof DUMP_FILTERS)[number];
  readonly dumpContext: number;
  readonly dumpLabelWidth: number;
  readonly release: Release | undefined;
  readonly color: boolean | undefined;
  readonly strict: boolean;
}

const WIDEST_LABEL = 1000;
const DEFAULT_CHECK_PREFIXES = ["CHECK"];
const DEFAULT_COMMENT_PREFIXES = ["COM", "RUN"];

export function helpText(): string {
  const usage = "Usage: mirlit FileCheck [options] CHECK-FILE\n\nOptions in FILECHECK_OPTS come before these.";
  return formatHelp(usage, TABLE);
}

/** Throws an InputError. */
export function readOptions(args: readonly string[], env: Environment): Options {
  const all = env.FILECHECK_OPTS ? [...splitWords(env.FILECHECK_OPTS), ...args] : args;
  const stated = env[RELEASE_VARIABLE];
  if (stated && !/^\d+$/.test(stated)) throw new InputError(`${RELEASE_VARIABLE} must be a number, not '${stated}'`);
  const { values, positionals } = parseOptions(TABLE, all.map(spellDefine));
  if (positionals.length > 1) throw new InputError("Too many positional arguments specified!");
  const release = values["llvm-version"] ?? (stated ? Number(stated) : undefined);
  const takesList = suiteMayHave(release, "checkPrefixList");
  const prefixes = values["check-prefix"]
    .flatMap((each) => (takesList ? each.split(",") : each))
    .concat(values["check-prefixes"])
    .map(byteString);
  const comments = values["comment-prefixes"].map(byteString);
  const dump = strongest("dump-input", DUMP_MODES, values["dump-input"]) ?? "fail";
  const filter = strongest("dump-input-filter", DUMP_FILTERS, values["dump-input-filter"]);
  const contexts = values["dump-input-context"].map(contextSize);
  return {
    action: values.help ? "help" : values.version ? "version" : "check",
    checkPath: positionals[0] || undefined,
    inputPath: values["input-file"] ?? "-",
    checkPrefixes: prefixes.length > 0 ? prefixes : DEFAULT_CHECK_PREFIXES,
    hasDefaultPrefix: prefixes.length === 0,
    commentPrefixes: comments.length > 0 ? comments : DEFAULT_COMMENT_PREFIXES,
    implicitNots: values["implicit-check-not"].map(byteString),
    defines: values.D.map(byteString),
    allowUnusedPrefixes: values["allow-unused-prefixes"] ?? false,
    allowEmpty: values["allow-empty"] ?? false,
    allowDagOverlap: values["allow-deprecated-dag-overlap"] ?? false,
    strictWhitespace: values["strict-whitespace"] ?? false,
    ignoreCase: values["ignore-case"] ?? false,
    matchFullLines: values["match-full-lines"] ?? false,
    scopesVariables: values["enable-var-scope"] ?? false,
    verbosity: values.vv ? 2 : values.v ? 1 : 0,
    dump,
    dumpFilter: filter ?? (dump === "always" ? "all" : "error"),
    dumpContext: contexts.length > 0 ? Math.max(...contexts) : 5,
    dumpLabelWidth: Math.min(values["dump-input-label-width"] ?? 0, WIDEST_LABEL),
    release,
    color: values.color,
    strict: values.strict ?? false,
  };
}

/** The value of -D is all that follows it, even a leading equals sign, and never the next argument. */
function spellDefine(arg: string): string {
  const plain = arg.startsWith("--D") ? arg.slice(1) : arg;
  if (plain === "-D") throw new InputError("for the -D option: requires a value!");
  return plain.startsWith("-D=") ? `-D=${plain.slice(2)}` : plain;
}

/** Splits at whitespace, with quotes and backslashes as GNU tools read them. */
function splitWords(text: string): string[] {
  const words = text.match(/(?:\\.?|"(?:\\.?|[^"\\])*"?|'(?:\\.?|[^'\\])*'?|[^\s"'\\])+/gs) ?? [];
  const piece = /\\(.)|"((?:\\.|[^"\\])*)"?|'((?:\\.|[^'\\])*)'?/gs;
  const unquote = (_: string, escaped?: string, double?: string, single?: string): string =>
    escaped ?? (double ?? single ?? "").replace(/\\(.)/gs, "$1");
  return words.map((word) => word.replace(piece, unquote)).filter((word) => word !== "");
}

function strongest<Choice extends string>(
  option: string,
  choices: readonly Choice[],
  given: readonly string[],
): Choice | undefined {
  if (given.length === 0) return undefined;
  const unknown = given.find((value) => !choices.includes(value as Choice));
  if (unknown !== undefined) throw new InputError(`for the --${option} option: Cannot find option named '${unknown}'!`);
  return choices.find((choice) => given.includes(choice));
}

function contextSize(text: string): number {
  if (/^(\d+|0x[\da-f]+)$/i.test(text) && Number(text) < 2 ** 32) return Number(text);
  throw new InputError(`for the --dump-input-context option: '${text}' value invalid for uint argument!`);
}

/** Throws a CheckError if a define or a prefix is malformed. */
export function validateOptions({ defines, checkPrefixes, commentPrefixes }: Options): void {
  const malformed = defines.filter((define) => define.indexOf("=") <= 0);
  if (malformed.length > 0) {
    const missing = (define: string): string => (define.includes("=") ? "variable name" : "equal sign");
    throw new CheckError(
      malformed.map((define) => ({ message: `Missing ${missing(define)} in command-line definition '-D${define}'` })),
    );
  }

  const hasOwnChecks = checkPrefixes !== DEFAULT_CHECK_PREFIXES;
  const hasOwnComments = commentPrefixes !== DEFAULT_COMMENT_PREFIXES;
  if (!hasOwnChecks && !hasOwnComments) return;
  const taken = new Set(hasOwnComments ? (hasOwnChecks ? [] : checkPrefixes) : commentPrefixes);
  if (hasOwnChecks) takePrefixes("check", checkPrefixes, taken);
  if (hasOwnComments) takePrefixes("comment", commentPrefixes, taken);
}

function takePrefixes(kind: string, prefixes: readonly string[], taken: Set<string>): void {
  for (const prefix of prefixes) {
    const rule = brokenPrefixRule(prefix, taken);
    if (rule) throw checkError(`error: supplied ${kind} prefix must ${rule}`);
    taken.add(prefix);
  }
}

function brokenPrefixRule(prefix: string, taken: ReadonlySet<string>): string | undefined {
  if (prefix === "") return "not be the empty string";
  if (/[^\w-]/.test(prefix)) {
    return `start with a letter and contain only alphanumeric characters, hyphens, and underscores: '${prefix}'`;
  }
  return taken.has(prefix) ? `be unique among check and comment prefixes: '${prefix}'` : undefined;
}
