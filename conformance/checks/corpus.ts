import { basename, dirname } from "node:path";
import { defineCheck } from "../check.ts";
import { existing, llvmTool } from "../inputs.ts";
import type { Report } from "../report.ts";
import { MIRLIT } from "../run.ts";
import { verdictsOf } from "../verdicts.ts";

const USAGE = "DIR\n  DIR is a lit suite of LLVM's tests, or a folder of one.";

function runCorpus(report: Report, path: string | undefined, llc: string): void {
  const suite = existing(path, "the folder of tests");
  const verdicts = verdictsOf([...MIRLIT, `--llc=${llc}`, "--filecheck=builtin", "--timeout=120", suite]);
  const tests = [...verdicts.keys()].sort();
  for (const folder of new Set(tests.map((test) => dirname(test)))) {
    const found = tests.filter((test) => dirname(test) === folder).map((test) => basename(test));
    const results = Array.from(new Set([...found, ...report.recordedIn(`${folder}/`)]), (name) => {
      const verdict = verdicts.get(folder === "." ? name : `${folder}/${name}`) ?? "the file has gone";
      return { name, problem: ["PASS", "XFAIL"].includes(verdict) ? undefined : verdict };
    });
    report.add(`${folder}/`, results);
  }
}

export const corpus = defineCheck({
  summary: "LLVM's tests still pass on the built-in tools",
  usage: USAGE,
  options: {},
  records: "passes",
  run: (report, _, [path]) => runCorpus(report, path, "builtin"),
});

export const corpusOnLlc = defineCheck({
  summary: "LLVM's tests all pass on mirlit's runner and FileCheck, with LLVM's llc",
  usage: USAGE,
  options: {},
  run: (report, _, [path]) => runCorpus(report, path, llvmTool("llc")),
});
