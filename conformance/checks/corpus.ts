import { basename, dirname } from "node:path";
import { defineCheck } from "../check.ts";
import { existing, llvmTool } from "../inputs.ts";
import { MIRLIT } from "../run.ts";
import { verdictsOf } from "../verdicts.ts";

export const corpus = defineCheck({
  summary: "LLVM's own tests still pass under mirlit",
  usage: "DIR\n  DIR is a lit suite of LLVM's tests, or a folder of one.",
  options: { "real-llc": { kind: "flag", help: "Use the llc in LLVM_BIN in place of the built-in one" } },
  records: "passes",
  run(report, options, [path]) {
    const suite = existing(path, "the folder of tests");
    const llc = options["real-llc"] ? llvmTool("llc") : "builtin";
    const verdicts = verdictsOf([...MIRLIT, `--llc=${llc}`, "--filecheck=builtin", "--timeout=120", suite]);
    const tests = [...verdicts.keys()].sort();
    for (const folder of new Set(tests.map((test) => dirname(test)))) {
      const group = `${folder}/${options["real-llc"] ? " on LLVM's llc" : ""}`;
      const found = tests.filter((test) => dirname(test) === folder).map((test) => basename(test));
      const results = Array.from(new Set([...found, ...report.recordedIn(group)]), (name) => {
        const verdict = verdicts.get(folder === "." ? name : `${folder}/${name}`) ?? "the file has gone";
        return { name, problem: ["PASS", "XFAIL"].includes(verdict) ? undefined : verdict };
      });
      report.add(group, results);
    }
  },
});
