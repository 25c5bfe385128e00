import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  afterSpoiling,
  checkLinesOf,
  generatedTests,
  layoutTests,
  scriptsOwnTests,
  type TestText,
} from "../assembly-updates.ts";
import { defineCheck } from "../check.ts";
import { existing, llvmTool, scratchFolder } from "../inputs.ts";
import { compared, type Result } from "../report.ts";
import { MIRLIT, mustRun, run } from "../run.ts";
import { verdictsOf } from "../verdicts.ts";

const USAGE = `[DIR]
  DIR/regenerable.txt lists tests that update_mir_test_checks.py restores byte for byte once their checks are deleted.
  mirlit must do the same, on copies, with the llc in LLVM_BIN.
  With --script, it must write what that script writes, for each of those tests that the llc can compile.
  If that is update_llc_test_checks.py, the tests are those under DIR that it generated, or with no DIR a program of ours
  on many triples.`;

const withoutChecks = (test: string): string => test.replace(checkLinesOf(test), "");

const versionOf = (llc: string): string | undefined => /LLVM version \d+/.exec(mustRun([llc, "--version"]).stdout)?.[0];

const copyOf = (name: string): string => name.replaceAll("/", "-");

function besideScript(tests: readonly TestText[], script: string, llc: string): Result[] {
  const scratch = scratchFolder();
  const written = tests.flatMap(({ name, text }) => {
    const path = join(scratch, copyOf(name));
    writeFileSync(path, withoutChecks(text));
    if (run(["python3", "-B", script, "--llc-binary", llc, path], { cpuSeconds: 30 }).status !== 0) return [];
    const expected = readFileSync(path, "utf8");
    writeFileSync(path, withoutChecks(text));
    return [{ name, path, expected }];
  });
  // Up to LLVM 20 the script deletes comments, which mirlit does only when it is told to.
  run([...MIRLIT, "update", "--drop-hand-written", "--llc-binary", llc, ...written.map(({ path }) => path)]);
  return written.map(({ name, path, expected }) => compared(name, expected, readFileSync(path, "utf8")));
}

export const update = defineCheck({
  summary: "mirlit update writes what LLVM's script writes",
  usage: USAGE,
  options: {
    "other-release": { kind: "flag", help: "The llc is not the tests' own: expect only that the new checks pass" },
    script: { kind: "string", valueName: "FILE", help: "An update script of the llc's release" },
    spoil: {
      kind: "flag",
      help: "Spoil every check of DIR's generated tests, and expect one mirlit --update to mend them",
    },
    "own-tests": { kind: "flag", help: "DIR is LLVM's test/tools/UpdateTestChecks/update_llc_test_checks" },
  },
  records: "differences",
  run(report, options, [path]) {
    const llc = llvmTool("llc");
    const script = options.script === undefined ? undefined : existing(options.script, "the script");
    if (script?.endsWith("update_llc_test_checks.py")) {
      const tests =
        path === undefined ? layoutTests() : generatedTests(existing(path, "the folder"), /update_llc_test_checks/);
      return report.add(`the assembly script of ${versionOf(llc)}`, besideScript(tests, script, llc));
    }
    const corpus = existing(path, "the folder of tests");
    if (options.spoil) return report.add("spoiled and updated", afterSpoiling(corpus, llc));
    if (options["own-tests"]) return report.add("the assembly script's own tests", scriptsOwnTests(corpus, llc));
    const scratch = scratchFolder();
    const names = readFileSync(existing(join(corpus, "regenerable.txt"), "the list"), "utf8").match(/\S+/g) ?? [];
    const tests = names.map((name) => {
      const copy = copyOf(name);
      return { name, copy, path: join(scratch, copy), text: readFileSync(join(corpus, name), "utf8") };
    });
    if (script) return report.add(`the script of ${versionOf(llc)}`, besideScript(tests, script, llc));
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
    report.add(`updated and run on ${versionOf(llc)}`, results);
  },
});
