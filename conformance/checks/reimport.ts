import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { BUILT_IN_TARGETS } from "../../config/targets/index.ts";
import { Archive } from "../../passes/load/archive.ts";
import { importDescription, importRulesOf } from "../../passes/load/cold-import.ts";
import { descriptionIn, rulesIn } from "../../passes/load/layout.ts";
import { loadTarget } from "../../passes/load/load.ts";
import { chooseTriple, locate, type TdLocation } from "../../passes/load/locate.ts";
import { amendedImport } from "../../passes/load/reimport/amended.ts";
import type { LoadedRules } from "../../passes/rules/rule.ts";
import { TargetDescription } from "../../passes/target/description.ts";
import { InputError } from "../../support/diagnostics.ts";
import { Random } from "../../support/random.ts";
import type { Environment } from "../../support/tool.ts";
import { defineCheck, SEED_OPTIONS, seedsOf } from "../check.ts";
import { llvmSource, scratchFolder } from "../inputs.ts";
import { compared, type Result } from "../report.ts";

const PATTERN = /^ *def *: *\w*Pat *<[^;{#]*;\n/gm;

const EDITS: Readonly<Record<string, (pattern: string) => string>> = {
  deleted: () => "",
  doubled: (pattern) => pattern + pattern,
  raised: (pattern) => `let AddedComplexity = 7 in\n${pattern}`,
  "put under a feature": (pattern) => `let Predicates = [] in {\n${pattern}}\n`,
  "put in a loop": (pattern) => `foreach unused = [1, 2] in ${pattern}`,
  rewrapped: (pattern) => pattern.replace(",", ",\n\n"),
};

function textOf(contents: Archive, rules: LoadedRules): string {
  const { instructions } = descriptionIn(contents);
  const rows = [
    ...Array.from(instructions.keys(), (name) => instructions.get(name)),
    ...rules.all(),
    ...rules.skipped(),
    ...rules.outlines(),
  ];
  return rows
    .map((row) => JSON.stringify(row))
    .join("\n")
    .replace(/anonymous_\d+/g, "anonymous");
}

/** With no cache. An error is given as its message. */
export async function fullImportText(location: TdLocation): Promise<string> {
  try {
    const { inputs, contents } = await importDescription(location);
    const description = new TargetDescription(descriptionIn(new Archive(contents)));
    const rules = await importRulesOf(location, { description, inputs }, () => {});
    return textOf(new Archive(contents), rulesIn(new Archive(rules.contents)));
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
}

export async function amendedImportText(location: TdLocation, env: Environment): Promise<string | undefined> {
  const amended = await amendedImport(location, env);
  return amended && textOf(amended.contents, amended.rules);
}

async function editPatterns(triple: string, seeds: readonly number[]): Promise<Result[]> {
  const folder = scratchFolder();
  const locationIn = (llvmSrc: string): TdLocation => {
    const parsed = chooseTriple(triple, undefined);
    const plugin = BUILT_IN_TARGETS.find(({ architectures }) => architectures.test(parsed.architecture));
    return locate(parsed, { llvmSrc }, plugin, BUILT_IN_TARGETS);
  };
  const target = join("lib/Target", basename(dirname(locationIn(llvmSource()).td)));
  const filter = (path: string): boolean => !/\.(cpp|h)$/.test(path);
  for (const part of ["include", target]) cpSync(llvmSource(part), join(folder, part), { recursive: true, filter });
  const [location, env] = [locationIn(folder), { MIRLIT_CACHE: join(folder, "cache") }];
  let files: readonly string[] = [];
  const onInputs = (paths: readonly string[]): void => void (files = paths);
  await (await loadTarget({ plugins: BUILT_IN_TARGETS, triple, source: { llvmSrc: folder }, env, onInputs })).rules();

  const patterns = files.flatMap((path) =>
    [...readFileSync(path, "utf8").matchAll(PATTERN)].map((match) => ({ path, match })),
  );
  const results: Result[] = [];
  for (const seed of seeds) {
    const random = new Random(seed);
    const { path, match } = random.pick(patterns);
    const [how, edit] = random.pick(Object.entries(EDITS));
    const [before, after] = [match.input.slice(0, match.index), match.input.slice(match.index + match[0].length)];
    writeFileSync(path, before + edit(match[0]) + after);
    const amended = await amendedImportText(location, env);
    const name = `${basename(path)}:${before.split("\n").length} ${how}`;
    if (amended !== undefined) results.push(compared(name, await fullImportText(location), amended));
    writeFileSync(path, match.input);
  }
  return results;
}

export const reimport = defineCheck({
  summary:
    "After a random edit to one of LLVM's patterns, importing only what it affects gives what a full import does",
  usage: "TRIPLE...",
  options: SEED_OPTIONS,
  async run(report, options, triples) {
    if (triples.length === 0) throw new InputError("name a triple, such as aarch64");
    const seeds = seedsOf(options, 20);
    for (const triple of triples) {
      const results = await editPatterns(triple, seeds);
      report.add(triple, results, `${seeds.length - results.length} more needed a full import.`);
    }
  },
});
