// Runs one batch of generated tests, in a worker.
import { InputError, render } from "../../../support/diagnostics.ts";
import { SourceFile } from "../../../support/source.ts";
import { irModuleOf, mirOf } from "../../llc/generated-tests.ts";
import { placeInHooks } from "../../load/hooks-module.ts";
import type { LoadedTarget } from "../../load/load.ts";
import type { TargetPlugin } from "../../load/plugin.ts";
import { MirFile } from "../../mir/parse/module.ts";

import type { Verdict } from "../../semantics/verdict.ts";
import { readAll, targetOf } from "./files.ts";
import type { GeneratedAnswer, GeneratedRequest, SelectedTest } from "./generated.ts";
import { optionsOf } from "./llc-call.ts";
import { compareSelected } from "./selected.ts";

/** A function that cannot be read must not cost the others, so its batch is halved. */
async function compare(
  some: readonly SelectedTest[],
  target: LoadedTarget,
  request: GeneratedRequest,
): Promise<Verdict[]> {
  const tests = some.map(({ test }) => test);
  const texts = [mirOf(tests), irModuleOf(tests) + some.map(({ document }) => document).join("")];
  const files = texts.map((text) => new MirFile(new SourceFile("<tests>", text)));
  const modules = await readAll(files, target, optionsOf(request.args).options).catch((error) =>
    error instanceof InputError ? error : Promise.reject(error),
  );
  if (modules instanceof InputError) {
    if (some.length === 1)
      return [{ kind: "UNKNOWN", name: tests[0].name, detail: `its selected code cannot be read: ${modules.message}` }];
    const middle = some.length >> 1;
    return [
      ...(await compare(some.slice(0, middle), target, request)),
      ...(await compare(some.slice(middle), target, request)),
    ];
  }
  const versions = tests.map(({ name }) => ({ before: modules[0].get(name)!, after: modules[1].get(name)! }));

  return compareSelected(versions, target, request);
}

export async function answerGenerated(
  request: GeneratedRequest,
  plugins: readonly TargetPlugin[],
): Promise<GeneratedAnswer> {
  try {
    const target = await targetOf({ ...request, plugins, options: optionsOf(request.args).options });
    return { verdicts: await compare(request.tests, target, request) };
  } catch (error) {
    const [{ message, stack }, range] = [error as Error, placeInHooks(error)];
    if (!range && !(error instanceof InputError)) return { bug: stack ?? message };
    const diagnostic = error instanceof InputError ? error.diagnostic : { severity: "error" as const, message, range };
    return {
      error: render(diagnostic)
        .replace(/\berror: /, "")
        .trimEnd(),
    };
  }
}
