import assert from "node:assert/strict";
import { closeSync } from "node:fs";
import { test } from "node:test";
import { folderWith, run } from "../../runner/runner.testkit.ts";
import { PipePool } from "./pipes.ts";

test("a pipe is not used again while anything has it open", () => {
  const pool = new PipePool(folderWith({}));
  for (const kept of [[], ["reader"], ["writer"]]) {
    const pipe = pool.open();
    for (const end of ["reader", "writer"]) if (!kept.includes(end)) closeSync(pipe[end]);
    pool.recycle();
    assert.equal(pool.open().path === pipe.path, kept.length === 0);
  }
});

test("output is read to its end where no event announces it, and there is no /proc, as on macOS", async () => {
  const folder = folderWith({
    "mac.cjs": `const fs = require("node:fs"), net = require("node:net");
      const { existsSync } = fs, { Socket } = net;
      fs.existsSync = (path) => !String(path).startsWith("/proc") && existsSync(path);
      net.Socket = function (options) {
        const socket = new Socket(options);
        if (options?.writable === false) socket._read = () => {};
        socket._handle.readStop();
        return socket;
      };`,
    "a.test": "RUN: seq 100000 | count 100000\nRUN: sh -c 'echo a; echo b >&2; sleep 0.1' | FileCheck %s\nCHECK: a",
  });
  const { verdicts, stdout } = await run(folder, ["-a", "--timeout=20", "."], { NODE_OPTIONS: "-r ./mac.cjs" });
  assert.deepEqual(verdicts, { "a.test": "PASS" });
  assert.match(stdout, /# \| b\n/);
});
