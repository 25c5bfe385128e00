// `mirlit rules --pipeline`: each test goes through llc's legalizer and bank selection too, as real code does.
import type { GeneratedTest } from "../../llc/generated-tests.ts";
import type { Llc } from "../../llc/llc.ts";
import { runPassesOnEach, type SelectResult } from "../../llc/select.ts";
import type { LlcFinding } from "./llc-check.ts";

const PASSES = ["legalizer", "regbankselect", "instruction-select"] as const;

const withoutBanks = (line: string): string => line.replace(/(%\w+):\w+\(/g, "$1:_(");

function asTranslated(test: GeneratedTest): GeneratedTest {
  const keys = test.keys.filter((key) => !/^(legalized|regBankSelected):/.test(key));
  return { ...test, keys, body: test.body.map(withoutBanks) };
}

/** Each generic instruction's opcode, and the banks and types of its results. */
function outlineOf(body: readonly string[]): string {
  const generic = body.flatMap((line) => /^.*?\bG_\w+/.exec(line)?.[0] ?? []);
  return generic.map((text) => text.trim().replace(/%\w+/g, "%")).join("\n");
}

export interface PipelineResult {
  readonly selected: SelectResult;
  /** The pass that failed, or else the first that changed the test. */
  readonly pass?: string;
}

export async function runPipeline(
  llc: Llc,
  args: readonly string[],
  tests: readonly GeneratedTest[],
): Promise<Map<string, PipelineResult>> {
  const results = new Map<string, PipelineResult>();
  // Each round runs one pass more, on the tests that have come through so far.
  let left = tests;
  for (const [at, pass] of PASSES.entries()) {
    const round = await runPassesOnEach(llc, args, PASSES.slice(0, at + 1), left.map(asTranslated));
    for (const { name, body } of left) {
      const selected = round.get(name)!;
      if (selected.kind !== "selected") {
        results.set(name, { selected, pass });
        continue;
      }
      const unchanged = pass === "legalizer" ? body.map(withoutBanks) : body;
      const rewrites = pass !== "instruction-select" && outlineOf(selected.printed.body) !== outlineOf(unchanged);
      results.set(name, { selected, pass: results.get(name)?.pass ?? (rewrites ? pass : undefined) });
    }
    left = left.filter(({ name }) => round.get(name)!.kind === "selected");
  }
  return results;
}

export function describePipeline({ outcome }: LlcFinding, { pass }: PipelineResult): string {
  if (outcome === "agrees") return "reaches the rule";
  if (outcome === "selects otherwise") return pass ? `rewrites its input in ${pass}` : "takes another rule";
  return `${outcome === "crashes" ? "crashes" : "gives up"} in ${pass}`;
}
