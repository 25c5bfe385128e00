// What passes between discovery, execution and the reporters. All of it is plain data, since tests run in workers.
import type { Release } from "../passes/target/releases.ts";
import type { Warning } from "./warnings.ts";

/**
 * `builtin`, `external` (whatever the RUN line and PATH give), or an absolute path.
 * An llc that nobody has chosen is `default`: built in, unless the suite or the test names one.
 */
export type ToolChoice = string;

export interface Substitution {
  /** A regex in Python's syntax. */
  readonly pattern: string;
  readonly replacement: string;
  /** The replacement may refer to the pattern's groups. */
  readonly captures?: boolean;
}

/** The settings of one folder of a suite. */
export interface Config {
  /** The files that it was read from. */
  readonly files: readonly string[];
  /** Of the suite's lit and FileCheck, if anything tells it. */
  readonly release?: Release;
  /** The number by which the Python worker knows this config. */
  readonly pythonHandle?: number;
  readonly suffixes: readonly string[];
  readonly excludes: readonly string[];
  readonly features: readonly string[];
  readonly limitToFeatures: readonly string[];
  readonly substitutions: readonly Substitution[];
  readonly recursionLimit?: number;
  readonly environment: Readonly<Record<string, string>>;
  readonly unsupported: boolean;
  readonly shell: "internal" | "bash";
  readonly pipefail: boolean;
  readonly preamble: readonly string[];
  readonly retries?: number;
  /** In seconds. */
  readonly timeout?: number;
  readonly parallelismGroup?: string;
  readonly perTestCoverage?: boolean;
  readonly llc: ToolChoice;
  readonly filecheck: ToolChoice;
  /** Chosen on the command line, so that the choice holds however a RUN line names them. */
  readonly forcedTools: readonly string[];
  /** Helpers that no built-in replaces, as they are under test or get an option that ours lacks. */
  readonly keptTools: readonly string[];
}

export interface Suite {
  readonly name: string;
  readonly sourceRoot: string;
  readonly execRoot: string;
  readonly config: Config;
}

export interface Test {
  /** `suite :: path`. */
  readonly name: string;
  readonly suite: Suite;
  /** From the suite's root, with slashes. */
  readonly path: string;
  readonly sourcePath: string;
  readonly execPath: string;
  readonly config: Config;
  readonly parallelismGroup?: string;
  /** Set if the test's format is written in Python: the number by which the Python worker knows the test. */
  readonly pythonHandle?: number;
}

export interface Verdict {
  readonly name: string;
  readonly label: string;
  readonly isFailure: boolean;
}

function verdict(name: string, label: string, isFailure: boolean): Verdict {
  return { name, label, isFailure };
}

/** In the order of the summary. Python test formats may add others. */
export const VERDICTS = {
  EXCLUDED: verdict("EXCLUDED", "Excluded", false),
  SKIPPED: verdict("SKIPPED", "Skipped", false),
  UNSUPPORTED: verdict("UNSUPPORTED", "Unsupported", false),
  PASS: verdict("PASS", "Passed", false),
  FLAKYPASS: verdict("FLAKYPASS", "Passed With Retry", false),
  FIXED: verdict("FIXED", "Passed After Update", false),
  XFAIL: verdict("XFAIL", "Expectedly Failed", false),
  UNRESOLVED: verdict("UNRESOLVED", "Unresolved", true),
  TIMEOUT: verdict("TIMEOUT", "Timed Out", true),
  FAIL: verdict("FAIL", "Failed", true),
  XPASS: verdict("XPASS", "Unexpectedly Passed", true),
} as const;

/** JSON data that a built-in tool or an observer sends to the report. */
export interface Attachment {
  readonly kind: string;
  readonly data: unknown;
}

/** Where a test failed, and for FileCheck, a diff: lines start with ` `, `-` (expected), `+` (actual) or `@`. */
export interface Failure {
  readonly file: string;
  readonly line: number;
  readonly diff?: readonly string[];
  /** If it failed at a `diff` of two files, their paths. */
  readonly differingFiles?: readonly string[];
}

export type Metrics = Readonly<Record<string, { readonly text: string; readonly data: unknown }>>;

export interface Result {
  readonly verdict: Verdict;
  readonly output: string;
  /** In seconds, as is `start`, which counts from the epoch. Both are absent if the test never ran. */
  readonly elapsed?: number;
  readonly start?: number;
  /** The process that ran it. */
  readonly worker?: number;
  /** The output of each attempt before the last. */
  readonly earlierAttempts?: readonly string[];
  readonly allowedAttempts?: number;
  readonly missingFeatures?: readonly string[];
  readonly failure?: Failure;
  readonly warnings?: readonly Warning[];
  readonly attachments?: readonly Attachment[];
  /** The last three come only from Python test formats. */
  readonly metrics?: Metrics;
  readonly microResults?: Readonly<Record<string, Result>>;
  /** Stands for this test in the summary and reports: the cases of a GoogleTest shard. */
  readonly parts?: readonly { readonly path: string; readonly result: Result }[];
}

export interface Outcome {
  readonly test: Test;
  readonly result: Result;
}

export function byName(a: Test, b: Test): number {
  return a.name < b.name ? -1 : Number(a.name > b.name);
}
