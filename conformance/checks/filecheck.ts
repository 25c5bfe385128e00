import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileCheck } from "../../runner/filecheck/tool.ts";
import { capture } from "../../support/capture.ts";
import { defineCheck, SEED_OPTIONS, seedsOf } from "../check.ts";
import { generatePair } from "../filecheck-pairs.ts";
import { llvmTool, scratchFolder } from "../inputs.ts";
import { compared, type Result } from "../report.ts";
import { run } from "../run.ts";

/** Leaves out the documented differences: our notes on later mismatches, and the program's path. */
function comparable(stderr: string): string {
  return stderr
    .replace(/^.*note: .*: also (has no|does not) match.*\n.*\n(.*\^\n)?/gm, "")
    .replace(/^(\x1b\[0m)+/gm, "")
    .replace(/command line: {2}\S*FileCheck/, "");
}

export const filecheck = defineCheck({
  summary: "FileCheck gives LLVM's exit status and messages on generated checks and input",
  usage: "\n  With --count=1 the pair is printed.",
  options: SEED_OPTIONS,
  records: "differences",
  async run(report, options) {
    const [program, cwd, seeds] = [llvmTool("FileCheck"), scratchFolder(), seedsOf(options, 2000)];
    const statuses: Result[] = [];
    const messages: Result[] = [];
    for (const seed of seeds) {
      const { flags, checks, input } = generatePair(seed);
      if (seeds.length === 1) console.log(`${flags.join(" ")}\n${checks}---\n${input}---`);
      const args = ["checks.txt", ...flags];
      writeFileSync(join(cwd, "checks.txt"), checks);
      const theirs = run([program, ...args], { cwd, input, cpuSeconds: 2, env: { FILECHECK_OPTS: "" } });
      const ours = await capture(fileCheck, { args, cwd, stdin: input });
      if (theirs.status === null || theirs.stderr.includes("Can't back-reference more than 9")) continue;
      statuses.push(compared(`seed ${seed}`, String(theirs.status), String(ours.status)));
      messages.push(compared(`seed ${seed}`, comparable(theirs.stderr), comparable(ours.stderr)));
    }
    const remark = `LLVM crashes, hangs or runs out of back-references on ${seeds.length - statuses.length} more.`;
    report.add("exit status", statuses, remark);
    report.add("messages", messages);
  },
});
