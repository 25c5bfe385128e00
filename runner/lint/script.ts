// The slips that a test's text shows before it runs. The runner and `mirlit lint` both report them.
import type { Diagnostic } from "../../support/diagnostics.ts";
import type { Config } from "../model.ts";
import type { Script } from "../script/parse.ts";
import type { Call } from "./calls.ts";
import { misspelledFeatures } from "./features.ts";
import { misspelledKeywords } from "./keywords.ts";
import { deadPrefixes } from "./prefixes.ts";

export function lintScript(script: Script, config: Config): Diagnostic[] {
  return [...misspelledKeywords(script), ...misspelledFeatures(script, config.features)];
}

function skippedStages(calls: readonly Call[]): Diagnostic[] {
  const message = "an 'env' with no program ends the pipeline, so its later stages are skipped and it always passes";
  return calls
    .filter(({ args, endsPipeline }) => args.length === 0 && !endsPipeline)
    .map(({ line }) => ({ severity: "warning", message, range: line.range }));
}

export function lintCalls(script: Script, calls: readonly Call[] | undefined, config: Config): Diagnostic[] {
  if (!calls) return [];
  return [...(config.shell === "internal" ? skippedStages(calls) : []), ...deadPrefixes(script, calls)];
}
