import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { defineCheck } from "../check.ts";
import { existing, llvmTool, scratchFolder } from "../inputs.ts";
import { compared, type Result } from "../report.ts";
import { MIRLIT, mustRun, run } from "../run.ts";
import { verdictsOf } from "../verdicts.ts";

const USAGE = `DIR
  DIR/regenerable.txt lists tests that update_mir_test_checks.py restores byte for byte once their checks are deleted.
  mirlit must do the same, on copies, with the llc in LLVM_BIN.`;

function withoutChecks(test: string): string {
  const prefixes = Array.from(test.matchAll(/check-prefix(?:es)?[= ]([\w,-]+)/g), ([, list]) => list.split(","));
  return test.replace(new RegExp(`^[ \\t]*; (${["CHECK", ...prefixes.flat()].join("|")})(-[A-Z]+)?:.*\\n`, "gm"), "");
}

export const update = defineCheck({
  summary: "mirlit update writes what LLVM's script writes",
  usage: USAGE,
  options: {
    "other-release": { kind: "flag", help: "The llc is not the tests' own: expect only that the new checks pass" },
  },
  records: "differences",
  run(report, options, [path]) {
    const corpus = existing(path, "the folder of tests");
    const llc = llvmTool("llc");
    const scratch = scratchFolder();
    const names = readFileSync(existing(join(corpus, "regenerable.txt"), "the list"), "utf8").match(/\S+/g) ?? [];
    const tests = names.map((name) => {
      const copy = name.replaceAll("/", "-");
      return { name, copy, path: join(scratch, copy), text: readFileSync(join(corpus, name), "utf8") };
    });
    const updated = (prepare: (text: string) => string): Result[] => {
      for (const test of tests) writeFileSync(test.path, prepare(test.text));
      const { status, stderr } = run([...MIRLIT, "update", "--llc-binary", llc, ...tests.map((test) => test.path)]);
      const results = tests.map((test) => compared(test.name, test.text, readFileSync(test.path, "utf8")));
      // Tests that are left as they are would also look right after a failure.
      return status === 0 ? results : [...results, { name: "(exit status)", problem: stderr }];
    };
    if (!options["other-release"]) {
      report.add("as they are", updated(String));
      report.add("with their checks deleted", updated(withoutChecks));
      return;
    }
    updated(withoutChecks);
    const verdicts = verdictsOf([...MIRLIT, `--llc=${llc}`, "--timeout=120", scratch]);
    const results = tests.map(({ name, copy }) => compared(name, "PASS", verdicts.get(copy) ?? "not run"));
    report.add(`updated and run on ${/LLVM version \d+/.exec(mustRun([llc, "--version"]).stdout)?.[0]}`, results);
  },
});
