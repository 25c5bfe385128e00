import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { processesUnder } from "../../support/process/process-tree.ts";
import { folderWith, run } from "../runner.testkit.ts";

const probe = spawnSync("python3", ["-c", "import os, sys; os.pidfd_open(os.getpid()); print(sys.executable)"]);
const python = probe.stdout?.toString().trim();
const CONFIG =
  'import lit.formats\nconfig.name = "s"\nconfig.suffixes = [".test"]\nconfig.test_format = lit.formats.ShTest()';

test("programs behave the same when the launcher starts them", {
  skip: !python && "needs Linux and python3",
}, async () => {
  const isLaunched = "sh -c 'grep -q launcher.py /proc/$PPID/cmdline'";
  const folder = folderWith({
    "lit.cfg.py": CONFIG,
    script: "#!/bin/sh\necho script",
    "a-environment.test": `RUN: env A=1 sh -c 'test $A = 1'\nRUN: sh -c 'test -z "$A"'\nRUN: ${isLaunched}`,
    "b-streams.test": `RUN: env 'A=é =b' sh -c 'echo "$A"; pwd >&2; cat' < %s 2>&1 | FileCheck %s
CHECK: é =b\nCHECK-NEXT: /suite\nCHECK-NEXT: RUN: env`,
    "c-statuses.test":
      "RUN: not --crash sh -c 'kill -PIPE $$'\nRUN: not sh -c 'exit 134'\nRUN: seq 500000 | count 500000",
    "d-script.test": "RUN: %S/script | FileCheck %s\nCHECK: script",
    "e-leak.test": "RUN: sh -c 'echo $$ > leak; sleep 60 > /dev/null 2>&1 &'",
    "f-fails.test": `RUN: ${isLaunched}\nRUN: sh -c 'echo why >&2; exit 3'`,
    "g-slow.test": "RUN: sh -c 'echo $$ > slow; echo begun; sleep 60 & wait'",
    "h-dies.test": "RUN: sh -c 'kill -9 $PPID'",
    "i-after.test": "RUN: true",
  });
  chmodSync(`${folder}/script`, 0o755);
  const args = ["-v", "--order=lexical", "--timeout=3", "."];
  const { verdicts, stdout, stderr } = await run(folder, args, { MIRLIT_PYTHON: python });
  assert.deepEqual(
    Object.entries(verdicts).filter(([, verdict]) => verdict !== "PASS"),
    [
      ["f-fails.test", "FAIL"],
      ["g-slow.test", "TIMEOUT"],
      ["h-dies.test", "FAIL"],
    ],
  );
  assert.equal(Object.keys(verdicts).length, 9);
  assert.match(stdout, /command stderr.*\n# \| why\n[^]*exit status: 3\n[^]*# \| begun\n[^]*started it has died/);
  assert.match(stderr, /e-leak.test:1: warning: this test left a process running/);
  assert.deepEqual(
    processesUnder(["leak", "slow"].map((name) => Number(readFileSync(`${folder}/${name}`, "utf8")))),
    [],
  );
});
