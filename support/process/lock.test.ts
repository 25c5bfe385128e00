import assert from "node:assert/strict";
import { lutimesSync, readdirSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { folderWith } from "../../runner/runner.testkit.ts";
import { withLock } from "./lock.ts";

/** A lock whose holder's folder is gone. The first try is over when `take` returns, and it resolves to the holder. */
function staleLock() {
  const [folder, mine, theirs] = [folderWith({}), folderWith({}), folderWith({})];
  const [me, rival, gone] = [mine, theirs, `${folder}/gone`].map((scratch) => `${process.pid} ${scratch}`);
  const lock = `${folder}/a.lock`;
  symlinkSync(gone, lock);
  return {
    folder,
    lock,
    me,
    rival,
    gone,
    take: () => withLock(lock, { folder: mine }, async () => readlinkSync(lock)),
  };
}

test("a run that finds a lock stale spares it if another has taken it since", async (t) => {
  const { lock, me, rival, take } = staleLock();
  // The rival acts while this run asks whether the old holder is alive.
  t.mock.method(process, "kill").mock.mockImplementationOnce(() => {
    rmSync(lock);
    symlinkSync(rival, lock);
    return false;
  });
  const taking = take();
  const holder = readlinkSync(lock);
  rmSync(lock);
  assert.deepEqual([holder, await taking], [rival, me]);
});

test("one run at a time clears a stale lock", async () => {
  const { lock, me, rival, gone, take } = staleLock();
  symlinkSync(rival, `${lock}~`);
  const taking = take();
  const holder = readlinkSync(lock);
  rmSync(`${lock}~`);
  assert.deepEqual([holder, await taking], [gone, me]);
});

test("a run that died while clearing a lock holds nobody up", async () => {
  const { folder, lock, me, gone, take } = staleLock();
  symlinkSync(gone, `${lock}~`);
  assert.deepEqual([await take(), readdirSync(folder)], [me, []]);
});

test("a lock that is older than its lease is taken over, though its process id is in use", async () => {
  const lock = `${folderWith({})}/a.lock`;
  symlinkSync(`${process.ppid} /`, lock);
  lutimesSync(lock, 0, 0);
  assert.equal(await withLock(lock, { seconds: 60 }, async () => readlinkSync(lock)), `${process.pid} /`);
});
