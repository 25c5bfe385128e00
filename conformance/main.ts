// `npm run conformance -- NAME`: the comparisons with LLVM, and the checks of how mirlit takes bad input.
import { InputError, render } from "../support/diagnostics.ts";
import { formatHelp, parseOptions } from "../support/options.ts";
import { packagePath } from "../support/package.ts";
import type { Check } from "./check.ts";
import { cases } from "./checks/cases.ts";
import { corpus, corpusOnLlc } from "./checks/corpus.ts";
import { descriptions } from "./checks/descriptions.ts";
import { filecheck } from "./checks/filecheck.ts";
import { fuzz } from "./checks/fuzz.ts";
import { limits } from "./checks/limits.ts";
import { lit } from "./checks/lit.ts";
import { mutants } from "./checks/mutants.ts";
import { passes } from "./checks/passes.ts";
import { reader } from "./checks/reader.ts";
import { reimport } from "./checks/reimport.ts";
import { rules } from "./checks/rules.ts";
import { running } from "./checks/running.ts";
import { semantics } from "./checks/semantics.ts";
import { update } from "./checks/update.ts";
import { wrongRules } from "./checks/wrong-rules.ts";
import { fromCaller } from "./inputs.ts";
import { Report } from "./report.ts";

const CHECKS = new Map<string, Check>(
  Object.entries({
    corpus,
    "corpus-llc": corpusOnLlc,
    cases,
    lit,
    filecheck,
    update,
    reader,
    passes,
    rules,
    reimport,
    descriptions,
    semantics,
    mutants,
    running,
    "wrong-rules": wrongRules,
    fuzz,
    limits,
  }),
);

const USAGE = `usage: npm run conformance -- NAME [--help] [ARGUMENTS]

${Array.from(CHECKS, ([name, { summary }]) => `  ${name.padEnd(14)}${summary}`).join("\n")}

LLVM_BIN is the folder of LLVM's tools, and LLVM_SRC the llvm/ folder of its sources.
The exit status is 1 if a check finds a disagreement that is not recorded or compares nothing, and 2 if it cannot run.`;

const COMMON_OPTIONS = {
  help: { kind: "flag" },
  show: { kind: "integer", valueName: "N", help: "Explain this many failures of each group; 3 by default" },
} as const;
const RECORD_OPTIONS = {
  update: { kind: "flag", help: "Record the results of this run" },
  record: { kind: "string", valueName: "FILE", help: "In place of conformance/recorded/NAME.txt" },
} as const;

async function main([name = "", ...args]: readonly string[]): Promise<number> {
  const check = CHECKS.get(name);
  if (!check) {
    console.log(USAGE);
    if (name === "--help") return 0;
    throw new InputError(name ? `there is no check '${name}'` : "name a check");
  }
  const table = { ...check.options, ...COMMON_OPTIONS, ...(check.records && RECORD_OPTIONS) };
  const { values, positionals } = parseOptions(table as typeof COMMON_OPTIONS & typeof RECORD_OPTIONS, args);
  if (values.help) {
    console.log(formatHelp(`${check.summary}.\n\nusage: npm run conformance -- ${name} ${check.usage}`, table));
    return 0;
  }
  const path = values.record ? fromCaller(values.record) : packagePath(`conformance/recorded/${name}.txt`);
  const file = check.records && { path, lists: check.records };
  const report = new Report(values.show ?? 3, file);
  await check.run(report, values, positionals);
  if (!file || !values.update) return report.finish() ? 0 : 1;
  report.update(file);
  return 0;
}

try {
  process.exitCode = await main(process.argv.slice(2));
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  process.stderr.write(render(error.diagnostic, "conformance"));
  process.exitCode = 2;
}
