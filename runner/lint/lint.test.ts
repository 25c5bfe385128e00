import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { folderWith, run } from "../runner.testkit.ts";

const CONFIG = JSON.stringify({ features: ["fast-disk", "asserts", "asan", "lld", "gfx900", "arm-registered-target"] });

async function lint(text: string, ...args: string[]) {
  const folder = folderWith({ "mirlit.config.json": CONFIG, "a.test": text });
  const result = await run(folder, ["lint", ...args, "."]);
  const found = [...result.stderr.matchAll(/a\.test:(\d+):\d+: (.*)/g)].map(
    ([, line, message]) => `${line}: ${message}`,
  );
  return { ...result, found, folder };
}

const FRUIT = "# RUN: echo a | FileCheck %s --check-prefix=FRUIT\n# FRUIT: a\n";

/** Each follows FRUIT, so its first line is line 3. */
const SLIPS = {
  "# RUN false": /'RUN:'/,
  "; RUN : llc %s": /'RUN:'/,
  "// RNU: llc %s": /'RUN:'/,
  "# Run: llc %s": /'RUN:'/,
  "# XFIAL: *": /'XFAIL:'/,
  "XFAIL *": /'XFAIL:'/,
  "# REQUIRE: asserts": /'REQUIRES:'/,
  "# Requires: asserts": /'REQUIRES:'/,
  "# UNSUPORTED: a, b": /'UNSUPPORTED:'/,
  "# ALLOW-RETRIES: 2": /'ALLOW_RETRIES:'/,
  "# DEFIEN: %{a} = b": /'DEFINE:'/,
  "# REQUIRES: fast-dsik": /'fast-disk'/,
  "# REQUIRES: fast_disk": /'fast-disk'/,
  "# XFAIL: lld && !assert": /'asserts'/,
  "# UNSUPPORTED: arm-registred-target": /'arm-registered-target'/,
  "# CHECK: turnip\n# CHECK: leek": /prefix 'CHECK'/,
  "# GFX9-LABEL: f": /prefix 'GFX9'/,
  "# RUN: echo b | FileCheck %s --check-prefix=FRUIT-DAG": /'FRUIT-DAG' is also a directive of the prefix 'FRUIT'/,
  "# FRUIT-NETX: b": /'FRUIT-NEXT:'/,
  "# FRIUT-NEXT: b": /'FRUIT-NEXT:'/,
};

const HARMLESS = [
  "# XUN: llc %s",
  "# RUNX: llc %s",
  "# RUN lines need a triple",
  "# Run the pass on %s",
  "# Unsupported: vectors",
  "# Requires a newer tool",
  "# FAIL: x",
  "# NOTE: a remark",
  "# RUN: echo | FileCheck %s --check-prefix=NONE\n# NONE: a\n# NOTE: a remark",
  "# REQUIRES: slow-disk, msan, tsan, hwasan, lldb, gfx908, arc-registered-target, noasserts",
  "# FIXME-NEXT: b",
  "# RUN: echo b | FileCheck %s --check-prefixes=FRUIT-SDAG,ISEL-DAG",
  "# XUN: llc %s | FileCheck %s --check-prefix=OLD\n# OLD-LABEL: f",
  "# RUN: %if big %{ echo | FileCheck %s %}\n# CHECK: a",
  "# RUN: python3 check.py %s\n# CHECK: a",
  "# RUN: FileCheck %s --check-prefix=FRUIT < %s\n# B-DAG: data",
  "# RUN: env A=1 true | env",
  "# END.\n# RUN false",
];

for (const [text, message] of Object.entries(SLIPS)) {
  test(`warns once of ${JSON.stringify(text)}`, async () => {
    const { found } = await lint(FRUIT + text);
    assert.equal(found.length, 1, found.join("\n"));
    assert.match(found[0], /^3: warning: /);
    assert.match(found[0], message);
  });
}

for (const text of HARMLESS) {
  test(`passes over ${JSON.stringify(text)}`, async () => assert.deepEqual((await lint(FRUIT + text)).found, []));
}

test("check lines that no FileCheck reads", async () => {
  assert.match((await lint("# RUN: llc %s\n# CHECK: a")).found[0], /^2: .*prefix 'CHECK'/);
});

test("it runs nothing, and gives the warnings that a run gives", async () => {
  const { status, stderr, folder } = await lint(`${FRUIT}# FRUIT-NETX: b\n# XFIAL: *\n# CHECK: c\n# RUN: touch ran`);
  assert.equal(status, 0);
  assert.ok(!existsSync(`${folder}/ran`));
  assert.equal((await run(folder, ["."])).stderr, `${stderr}\n3 warning(s) in tests\n`);
});

test("warnings fail under --strict, and errors always", async () => {
  assert.equal((await lint(`${FRUIT}# XFIAL: *`, "--strict")).status, 1);
  const { status, found } = await lint("# RUN: echo \\");
  assert.equal(status, 1);
  assert.match(found[0], /^1: error: .*unterminated/);
});
