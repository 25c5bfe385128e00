// The mistakes that a test's text shows before it runs. The runner and `mirlit lint` both report them.
import type { Diagnostic } from "../../support/diagnostics.ts";
import type { Config } from "../model.ts";
import type { Script } from "../script/parse.ts";
import type { Call } from "./calls.ts";
import { misspelledFeatures } from "./features.ts";
import { misspelledKeywords } from "./keywords.ts";
import { lintPrefixes } from "./prefixes.ts";

export function lintScript(script: Script, config: Config): Diagnostic[] {
  return [...misspelledKeywords(script), ...misspelledFeatures(script, config.features)];
}

export function lintCalls(script: Script, calls: readonly Call[] | undefined): Diagnostic[] {
  return calls ? lintPrefixes(script, calls) : [];
}
