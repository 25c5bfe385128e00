import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { defineCheck } from "../check.ts";
import { llvmSource, llvmTool, mirFiles, targetOptions } from "../inputs.ts";
import { compared } from "../report.ts";
import { type Finished, MIRLIT, run } from "../run.ts";

/** The functions, or the verifier's report without the addresses of blocks. Any other failure need only be one. */
function outcomeOf({ status, stdout, stderr }: Finished): string {
  if (status === 0) return stdout.replace(/^--- \|\n[^]*?^\.\.\.\n/m, "");
  const report = /# Machine code for[^]*Found \d+ machine code errors/.exec(stderr)?.[0];
  return report?.replaceAll(/ \(0x\w+\)$/gm, "") ?? (stderr.includes("internal error") ? stderr : "(fails)");
}

export const reader = defineCheck({
  summary: "MIR is read, verified and printed as by llc -run-pass=none",
  usage: "FILE_OR_DIR...\n  mirlit takes its descriptions from LLVM_SRC. The IR module is not compared.",
  options: {},
  records: "differences",
  run(report, _, paths) {
    const tools = [[llvmTool("llc")], [...MIRLIT, "llc", `-llvm-src=${llvmSource()}`]];
    const files = mirFiles(paths);
    for (const simplify of ["-simplify-mir=0", "-simplify-mir=1"]) {
      const results = files.map((file) => {
        const input = readFileSync(file, "utf8");
        const args = ["-run-pass=none", "-x=mir", simplify, ...targetOptions(input)];
        const [theirs, ours] = tools.map((llc) => outcomeOf(run([...llc, ...args], { input, cpuSeconds: 120 })));
        return compared(join(basename(dirname(file)), basename(file)), theirs, ours);
      });
      report.add(simplify, results);
    }
  },
});
