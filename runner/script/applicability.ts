// Evaluates a script's REQUIRES, UNSUPPORTED and XFAIL lines under a config.
import { type Config, type Result, VERDICTS } from "../model.ts";
import { holds } from "./features.ts";
import type { Script } from "./parse.ts";

function expressions(script: Script, keyword: keyof Script["conditions"]): string[] {
  return script.conditions[keyword].map(({ expression }) => expression);
}

/** The result of a test that must not run here. */
export function unsupportedResult(script: Script, { features, limitToFeatures }: Config): Result | undefined {
  const verdict = VERDICTS.UNSUPPORTED;
  const required = expressions(script, "REQUIRES:");
  const missingFeatures = required.filter((each) => !holds(each, features));
  if (missingFeatures.length > 0) {
    const output = `Test requires the following unavailable features: ${missingFeatures.join(", ")}`;
    return { verdict, output, missingFeatures };
  }
  const present = expressions(script, "UNSUPPORTED:").filter((each) => holds(each, features));
  if (present.length > 0) {
    return { verdict, output: `Test does not support the following features and/or targets: ${present.join(", ")}` };
  }
  if (limitToFeatures.length === 0) return undefined;
  const others = features.filter((feature) => !limitToFeatures.includes(feature));
  if (required.some((each) => !holds(each, others))) return undefined;
  const output = `Test does not require any of the features specified in limit_to_features: ${limitToFeatures.join(", ")}`;
  return { verdict, output };
}

export function isExpectedToFail(script: Script, { features }: Config): boolean {
  return expressions(script, "XFAIL:").some((each) => each === "*" || holds(each, features));
}
