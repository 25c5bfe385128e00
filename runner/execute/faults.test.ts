import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { processesUnder } from "../../support/process/process-tree.ts";
import { COMMAND, folderWith, run, startNode, verdictsIn } from "../runner.testkit.ts";

/** Leaves the id of its session in the file `id`, and a grandchild running. */
const SLEEPER = "RUN: sh -c 'sleep 60 & echo $$ > id.part; mv id.part id; wait'";

async function assertEnded(folder: string) {
  const leader = Number(readFileSync(`${folder}/id`, "utf8"));
  for (let tries = 0; tries < 100 && processesUnder([leader]).length > 0; tries++) await sleep(20);
  assert.deepEqual(processesUnder([leader]), []);
}

test("a timeout ends a process tree, and a built-in tool that is stuck", async () => {
  const folder = folderWith({
    "tree.test": SLEEPER,
    "stuck.test": "RUN: mkfifo %t && echo a | FileCheck %t",
    "z.test": "RUN: echo",
  });
  const { verdicts } = await run(folder, ["-j2", "--timeout=2", "."]);
  assert.deepEqual(verdicts, { "tree.test": "TIMEOUT", "stuck.test": "TIMEOUT", "z.test": "PASS" });
  await assertEnded(folder);
});

test("a worker that dies fails its own test and no other", async () => {
  const quick = Array.from({ length: 60 }, (_, index) => [`${index + 100}.test`, "RUN: echo"]);
  const folder = folderWith({ ...Object.fromEntries(quick), "140.test": "RUN: sh -c 'kill -9 $PPID'" });
  const { verdicts, stdout } = await run(folder, ["-v", "."]);
  assert.deepEqual(
    Object.entries(verdicts).filter(([, verdict]) => verdict !== "PASS"),
    [["140.test", "FAIL"]],
  );
  assert.equal(Object.keys(verdicts).length, 60);
  assert.match(stdout, /The worker died \(SIGKILL\)/);
});

test("a worker that runs out of memory fails its own test and no other", async () => {
  const folder = folderWith({
    "greedy.test": "RUN: seq 5000000 | split-file - %t",
    "z.test": "RUN: echo",
  });
  const { verdicts, stdout } = await run(folder, ["-v", "."], { NODE_OPTIONS: "--max-old-space-size=32" });
  assert.deepEqual(verdicts, { "greedy.test": "FAIL", "z.test": "PASS" });
  assert.match(stdout, /The worker ran out of memory/);
});

test("a flood keeps its start and its end, and a process left behind is ended", async () => {
  const folder = folderWith({
    "flood.test": "RUN: not seq 1000000",
    "leak.test": "RUN: sh -c 'echo $$ > id; sleep 60 > /dev/null 2>&1 &'",
  });
  const { verdicts, stdout, stderr } = await run(folder, ["-v", "."]);
  assert.deepEqual(verdicts, { "flood.test": "FAIL", "leak.test": "PASS" });
  assert.ok(stdout.length < 2e6);
  assert.match(stdout, /# \| 1\n[^]*bytes of output left out[^]*# \| 1000000\n/);
  assert.match(stderr, /leak.test:1: warning: this test left a process running/);
  await assertEnded(folder);
});

test("a full disk fails the test that writes, and is an error for a report", {
  skip: !existsSync("/dev/full"),
}, async () => {
  const folder = folderWith({ "a.test": "RUN: echo a > /dev/full" });
  const { status, verdicts, stderr } = await run(folder, ["-o", "/dev/full", "."]);
  assert.deepEqual([status, verdicts], [2, { "a.test": "FAIL" }]);
  assert.match(stderr, /cannot write '\/dev\/full': No space left/);
});

const READ_ONLY_HERE = 'mount --bind . . && mount -o remount,ro,bind "$PWD" && cd "$PWD"';
const onReadOnlyDisk = (cwd, ...command) =>
  spawnSync("unshare", ["-rm", "sh", "-c", `${READ_ONLY_HERE} && exec "$@"`, "sh", ...command], {
    cwd,
    encoding: "utf8",
  });

test("on a read-only disk only a test that needs to write is held up, and is told why", (t) => {
  const folder = folderWith({ "reads.test": "RUN: echo", "writes.test": "RUN: echo > %t" });
  if (onReadOnlyDisk(folder, "true").status !== 0) return t.skip("needs mount namespaces");
  const { stdout } = onReadOnlyDisk(folder, process.execPath, COMMAND, "-v", ".");
  assert.deepEqual(verdictsIn(stdout), { "reads.test": "PASS", "writes.test": "UNRESOLVED" });
  assert.match(stdout, /cannot create '.*Output': Read-only file system/);
});

test("whatever makes a folder names a read-only disk as the cause", (t) => {
  const folder = folderWith({ "a.test": "RUN: mkdir -p a/b", parts: "#--- a/b\n" });
  if (onReadOnlyDisk(folder, "true").status !== 0) return t.skip("needs mount namespaces");
  const mirlit = (...args) => onReadOnlyDisk(folder, process.execPath, COMMAND, ...args);
  assert.match(mirlit("-v", "a.test").stdout, /'mkdir' command failed, Read-only file system: 'a\/b'/);
  assert.match(mirlit("split-file", "parts", "out").stderr, /Read-only file system/);
});

test("two runs in one folder take turns at a test's temporary files", async () => {
  const folder = folderWith({ "a.test": "RUN: sh -c 'mkdir $0 && sleep 0.4 && rmdir $0' %t" });
  const runs = await Promise.all([run(folder, ["."]), run(folder, ["."])]);
  assert.deepEqual(
    runs.map(({ status }) => status),
    [0, 0],
  );
  assert.deepEqual(readdirSync(`${folder}/Output`), []);
});

test("SIGTERM ends the tests, reports what has finished, and leaves nothing", async () => {
  const folder = folderWith({ "a.test": "RUN: echo", "b.test": SLEEPER });
  const TMPDIR = folderWith({});
  const { child, done } = startNode(folder, [COMMAND, "-j1", "."], { TMPDIR });
  while (!existsSync(`${folder}/id`) && child.exitCode === null) await sleep(20);
  child.kill("SIGTERM");
  const { signal, stdout } = await done;
  assert.deepEqual([signal, verdictsIn(stdout)], ["SIGTERM", { "a.test": "PASS" }]);
  assert.match(stdout, /Skipped: 1/);
  assert.deepEqual(readdirSync(TMPDIR), []);
  await assertEnded(folder);
});

test("a closed pipe ends the run quietly", async () => {
  const TMPDIR = folderWith({});
  const { child, done } = startNode(folderWith({ "a.test": "RUN: sleep 60" }), [COMMAND, "."], { TMPDIR });
  child.stdout.destroy();
  const { status, stderr } = await done;
  assert.deepEqual([status, stderr, readdirSync(TMPDIR)], [141, "", []]);
});

test("output to a full disk is an error of one line", { skip: !existsSync("/dev/full") }, () => {
  const cwd = folderWith({ "a.test": "RUN: sleep 60" });
  for (const arg of [".", "--help"]) {
    const command = ["-c", 'exec "$@" > /dev/full', "sh", process.execPath, COMMAND, arg];
    const { status, stderr } = spawnSync("sh", command, { cwd, encoding: "utf8" });
    assert.notEqual(status, 0);
    assert.match(stderr, /^mirlit: error: cannot write .*no space left on device.*\n$/i);
  }
});
