// Compares one batch of generated functions, in a worker.
import { InputError, render } from "../../../support/diagnostics.ts";
import { SourceFile } from "../../../support/source.ts";
import { fileOf } from "../../llc/generated-tests.ts";
import { placeInHooks } from "../../load/hooks-module.ts";
import type { TargetPlugin } from "../../load/plugin.ts";
import { MirFile } from "../../mir/parse/module.ts";
import { compareFiles, readAll, targetOf } from "./files.ts";
import type { FunctionPair, GeneratedAnswer, GeneratedRequest, PairVerdict } from "./generated.ts";
import { optionsOf } from "./llc-call.ts";

function filesOf(pairs: readonly FunctionPair[]): SourceFile[] {
  const afters = pairs.map((pair) => ({ ...pair, document: pair.after }));
  return [pairs, afters].map((functions) => new SourceFile("<tests>", fileOf(functions)));
}

async function compare(given: GeneratedRequest, plugins: readonly TargetPlugin[]): Promise<PairVerdict[]> {
  const request = { ...given, plugins, options: optionsOf(given.args).options };
  const target = await targetOf(request);
  const verdicts = new Map<string, PairVerdict>();
  async function compareAll(pairs: readonly FunctionPair[]): Promise<void> {
    const [before, after] = filesOf(pairs);
    for await (const { range: _, error, ...verdict } of await compareFiles({ ...request, before, after }))
      verdicts.set(verdict.name, { ...verdict, error: error?.message });
  }
  async function isReadable(pair: FunctionPair): Promise<boolean> {
    try {
      const files = filesOf([pair]).map((file) => new MirFile(file));
      return (await readAll(files, target, request.options), true);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const detail = `llc's output cannot be read: ${error.message}`;
      return (verdicts.set(pair.name, { kind: "UNKNOWN", name: pair.name, detail }), false);
    }
  }

  await compareAll(given.pairs).catch(async (error) => {
    if (!(error instanceof InputError)) throw error;
    // A function that cannot be read must not cost the others.
    const readable = [];
    for (const pair of given.pairs) if (await isReadable(pair)) readable.push(pair);
    if (readable.length > 0) await compareAll(readable);
  });
  return given.pairs.map(({ name }) => verdicts.get(name)!);
}

export async function answerGenerated(
  request: GeneratedRequest,
  plugins: readonly TargetPlugin[],
): Promise<GeneratedAnswer> {
  try {
    return { verdicts: await compare(request, plugins) };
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
