// The package's main entry. Everything here is public for good: see docs/node.md.
export type { MirlitConfig, MirlitTarget } from "../runner/config/native-schema.ts";
export type { SuiteOptions } from "../runner/suite-options.ts";
export { VERSION } from "../support/package.ts";
export { type RunOptions, runSuite, type SuiteResult, type TestResult } from "./suite.ts";
export { type FileCheckOptions, type FileCheckResult, fileCheck, type PassOptions, runPass } from "./tools.ts";
export type { Warning } from "./warning.ts";
