import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { defineCheck } from "../check.ts";
import { existing, llvmTool } from "../inputs.ts";
import type { Result } from "../report.ts";
import { MIRLIT, run } from "../run.ts";

const GROUP = "cases";
/** A case that names one of these can run only when it is set. */
const OPTIONAL = ["LLVM_SRC", "LLVM_RELEASES"];

export const cases = defineCheck({
  summary: "The cases from bug reports that used to pass still do",
  usage: "DIR\n  DIR has a folder for each case, whose program `check` exits with 0 if $MIRLIT gets the case right.",
  options: { all: { kind: "flag", help: "Also run those that are not recorded as passing" } },
  records: "passes",
  run(report, { all }, [path]) {
    const folder = existing(path, "the folder of cases");
    llvmTool("llc");
    const present = readdirSync(folder).filter((name) => existsSync(join(folder, name, "check")));
    const names = new Set([...report.recordedIn(GROUP), ...(all ? present : [])]);
    const results = [...names].flatMap((name): Result[] => {
      if (!present.includes(name)) return [{ name, problem: "the case has gone" }];
      const check = join(folder, name, "check");
      const lacking = OPTIONAL.find((each) => !process.env[each] && readFileSync(check, "utf8").includes(each));
      if (lacking) {
        console.log(`SKIPPED: the case ${name}, as ${lacking} is not set`);
        return [];
      }
      const { status, stdout, stderr } = run([check], { env: { MIRLIT: MIRLIT.join(" ") } });
      return [{ name, problem: status === 0 ? undefined : stdout + stderr }];
    });
    const others = present.filter((name) => !names.has(name));
    if (others.length > 0) console.log(`SKIPPED: cases that are not recorded as passing: ${others.join(" ")}`);
    report.add(GROUP, results);
  },
});
