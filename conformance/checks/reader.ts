import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { TOOLS } from "../../bin/tools.ts";
import { capture } from "../../support/capture.ts";
import { packagePath } from "../../support/package.ts";
import { defineCheck } from "../check.ts";
import { llvmSource, llvmTool, mirFiles, targetOptions } from "../inputs.ts";
import { compared, type Result } from "../report.ts";
import { type Finished, run } from "../run.ts";

/** The functions, or the verifier's report without the addresses of blocks. Any other failure need only be one. */
function outcomeOf({ status, stdout, stderr }: Finished): string {
  if (status === 0) return stdout.replace(/^--- \|\n[^]*?^\.\.\.\n/m, "").replaceAll("\n\n...\n", "\n...\n");
  const report = /# Machine code for[^]*Found \d+ machine code errors/.exec(stderr)?.[0];
  return report?.replaceAll(/ \(0x\w+\)$/gm, "") ?? (stderr.includes("internal error") ? stderr : "(fails)");
}

const STAGES = ["irtranslator", "legalizer", "instruction-select", "prologepilog"];

/** What the llc prints at several stages of compiling a program, which is MIR in its own spelling. */
function printedBy(llc: string, triple: string): [string, string][] {
  const program = packagePath("conformance/programs/portable.ll");
  return STAGES.flatMap((stage) => {
    const args = [`-mtriple=${triple}`, "-global-isel", "-global-isel-abort=0", `-stop-after=${stage}`];
    const { status, stdout } = run([llc, ...args, program, "-o", "-"], { cpuSeconds: 30 });
    return status === 0 ? [[`${triple}/${stage}`, stdout] as [string, string]] : [];
  });
}

export const reader = defineCheck({
  summary: "MIR is read, verified and printed as by llc -run-pass=none",
  usage: "FILE_OR_DIR...\n  mirlit takes its descriptions from LLVM_SRC. The IR module is not compared.",
  options: {
    "printed-for": {
      kind: "list",
      commas: true,
      valueName: "TRIPLES",
      help: "Also what llc prints as it compiles a program",
    },
  },
  records: "differences",
  async run(report, options, paths) {
    const [llc, source, triples] = [llvmTool("llc"), `-llvm-src=${llvmSource()}`, options["printed-for"]];
    const files = paths.length > 0 || triples.length === 0 ? mirFiles(paths) : [];
    const inputs = [
      ...files.map((file) => [join(basename(dirname(file)), basename(file)), readFileSync(file, "utf8")]),
      ...triples.flatMap((triple) => printedBy(llc, triple)),
    ];
    for (const simplify of ["-simplify-mir=0", "-simplify-mir=1"]) {
      const results: Result[] = [];
      for (const [name, input] of inputs) {
        const args = ["-run-pass=none", "-x=mir", simplify, ...targetOptions(input)];
        const theirs = run([llc, ...args], { input, cpuSeconds: 30 });
        // In this process, each description is loaded only once.
        const ours = await capture(TOOLS.llc, { args: [...args, source], stdin: input, env: process.env });
        results.push(compared(name, outcomeOf(theirs), outcomeOf(ours)));
      }
      report.add(simplify, results);
    }
  },
});
