import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { TOOLS } from "../../bin/tools.ts";
import { capture } from "../../support/capture.ts";
import { defineCheck } from "../check.ts";
import { llvmSource, llvmTool, mirFiles, targetOptions } from "../inputs.ts";
import { compared, type Result } from "../report.ts";
import { type Finished, run } from "../run.ts";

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
  async run(report, _, paths) {
    const [llc, source, files] = [llvmTool("llc"), `-llvm-src=${llvmSource()}`, mirFiles(paths)];
    for (const simplify of ["-simplify-mir=0", "-simplify-mir=1"]) {
      const results: Result[] = [];
      for (const file of files) {
        const input = readFileSync(file, "utf8");
        const args = ["-run-pass=none", "-x=mir", simplify, ...targetOptions(input)];
        const theirs = run([llc, ...args], { input, cpuSeconds: 30 });
        // In this process, each description is loaded only once.
        const ours = await capture(TOOLS.llc, { args: [...args, source], stdin: input, env: process.env });
        results.push(compared(join(basename(dirname(file)), basename(file)), outcomeOf(theirs), outcomeOf(ours)));
      }
      report.add(simplify, results);
    }
  },
});
