import assert from "node:assert/strict";
import { readdirSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { folderWith } from "../runner.testkit.ts";
import { lockTemporaries } from "./lock.ts";

/** A lock whose holder's scratch folder is gone. A taker's first try is over when `lockTemporaries` returns. */
function staleLock() {
  const [folder, mine, theirs] = [folderWith({}), folderWith({}), folderWith({})];
  const [me, rival, gone] = [mine, theirs, `${folder}/gone`].map((scratch) => `${process.pid} ${scratch}`);
  const lock = `${folder}/.a.lock`;
  symlinkSync(gone, lock);
  return { folder, lock, me, rival, gone, take: () => lockTemporaries(`${folder}/a`, mine) };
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
  await taking;
  assert.deepEqual([holder, readlinkSync(lock)], [rival, me]);
});

test("one run at a time clears a stale lock", async () => {
  const { lock, me, rival, gone, take } = staleLock();
  symlinkSync(rival, `${lock}~`);
  const taking = take();
  const holder = readlinkSync(lock);
  rmSync(`${lock}~`);
  await taking;
  assert.deepEqual([holder, readlinkSync(lock)], [gone, me]);
});

test("a run that died while clearing a lock holds nobody up", async () => {
  const { folder, lock, me, gone, take } = staleLock();
  symlinkSync(gone, `${lock}~`);
  const release = await take();
  assert.equal(readlinkSync(lock), me);
  release();
  assert.deepEqual(readdirSync(folder), []);
});
