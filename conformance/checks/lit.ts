import { cpSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { packagePath } from "../../support/package.ts";
import { defineCheck } from "../check.ts";
import { llvmLit, llvmTool, scratchFolder } from "../inputs.ts";
import { compared } from "../report.ts";
import { MIRLIT } from "../run.ts";
import { verdictsOf } from "../verdicts.ts";

/** lit has no `mirlit` command, and the suite's own config is not for lit. */
function isForLit(path: string): boolean {
  if (/\/(Output|mirlit\.config\.json)$/.test(path)) return false;
  return statSync(path).isDirectory() || !/RUN:.*\bmirlit /.test(readFileSync(path, "utf8"));
}

/** Both runners get LLVM's tools, so a test that expects mirlit's own output must fail under both. */
function writeSuite(): string {
  const suite = scratchFolder();
  cpSync(packagePath("lit-tests"), suite, { recursive: true, filter: isForLit });
  const config = `import lit.formats
config.name = "lit-tests"
config.suffixes = [".mir", ".test"]
config.excludes = ["Inputs"]
config.test_format = lit.formats.ShTest()
config.environment["LLVM_DISABLE_SYMBOLIZATION"] = "1"
config.environment["PATH"] = ${JSON.stringify(`${dirname(llvmTool("llc"))}:`)} + config.environment["PATH"]
config.substitutions.append((r"(?<![\\w./-])llc(?= )", "timeout -s KILL 10 llc"))
`;
  writeFileSync(join(suite, "lit.cfg.py"), config);
  return suite;
}

export const lit = defineCheck({
  summary: "The runner gives lit's verdicts on lit-tests/, when both use LLVM's tools",
  usage: "\n  lit is the one in LLVM_BIN, or else in LLVM_SRC.",
  options: {},
  run(report) {
    const runners = [llvmLit(), [...MIRLIT, `--filecheck=${llvmTool("FileCheck")}`]];
    const [theirs, ours] = runners.map((runner) => verdictsOf([...runner, writeSuite()]));
    const names = new Set([...theirs.keys(), ...ours.keys()]);
    const results = Array.from(names, (name) => compared(name, theirs.get(name) ?? "", ours.get(name) ?? ""));
    const passing = [...theirs.values()].filter((verdict) => verdict === "PASS").length;
    // If nothing passes, the tools do not work, and the agreement means nothing.
    report.add("lit-tests", passing > 0 ? results : [], `${passing} pass under lit.`);
  },
});
