import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { toyTd } from "../passes/instruction-select-testgen/testgen.testkit.ts";
import { folderOf, MIRLIT, mirFunction, STALE, until } from "./update.testkit.ts";

const PRINT = `cat <<'END'\n${mirFunction("f")}END\n`;
const HANG = "sleep 600 & echo $! > pid.tmp; mv pid.tmp pid; wait";

/** A zombie counts as ended. */
function hasEnded(folder) {
  const state = spawnSync("ps", ["-o", "state=", "-p", folder.read("pid").trim()], { encoding: "utf8" });
  return !/[RSD]/.test(state.stdout);
}

for (const [fault, script, message] of [
  [
    "fails",
    `${PRINT}echo '<stdin>:3:1: error: no' >&2; exit 3`,
    /a.mir:2:3: error: llc exited with status 3[^]*a.mir:3:1: error: no/,
  ],
  ["crashes", `${PRINT}kill -SEGV $$`, /a.mir:2:3: error: llc crashed \(SIGSEGV\)/],
] as const) {
  test(`when llc ${fault}, the file stays`, async (t) => {
    const folder = folderOf(t, { "a.mir": STALE, llc: `#!/bin/sh\n${script}\n` });
    const { status, stderr } = await folder.mirlit("update", "--llc-binary=./llc", "a.mir");
    assert.match(stderr, message);
    assert.deepEqual([status, folder.read("a.mir")], [1, STALE]);
  });
}

test("when llc hangs, it is ended with its children, and the file stays", async (t) => {
  const folder = folderOf(t, { "a.mir": STALE, llc: `#!/bin/sh\n${PRINT}${HANG}\n` });
  const { status, stderr } = await folder.mirlit("update", "--llc-binary=./llc", "--timeout=2", "a.mir");
  assert.match(stderr, /llc did not end within 2 s \(--timeout/);
  assert.deepEqual([status, folder.read("a.mir")], [1, STALE]);
  await until(() => hasEnded(folder));
});

test("when the built-in llc hangs in a user's hook, the file stays", async (t) => {
  const folder = folderOf(t, { "a.mir": STALE, "hooks.mjs": "for (;;);" });
  const { status, stderr } = await folder.mirlit("update", "--target-hooks=hooks.mjs", "--timeout=1", "a.mir");
  assert.match(stderr, /llc did not end within 1 s/);
  assert.deepEqual([status, folder.read("a.mir")], [1, STALE]);
});

test("on Ctrl-C, llc is ended and the file stays", async (t) => {
  const folder = folderOf(t, { "a.mir": STALE, llc: `#!/bin/sh\n${PRINT}${HANG}\n` });
  const child = spawn(process.execPath, [MIRLIT, "update", "--llc-binary=./llc", "a.mir"], { cwd: folder.cwd });
  const said = child.stderr.toArray();
  await until(() => existsSync(folder.path("pid")));
  child.kill("SIGINT");
  assert.deepEqual(await once(child, "exit"), [null, "SIGINT"]);
  assert.match((await said).join(""), /^interrupted/m);
  assert.equal(folder.read("a.mir"), STALE);
  await until(() => hasEnded(folder));
});

for (const args of [
  ["update", "--llc-binary=./llc", "a.mir"],
  ["update-testgen", "a-testgend.mir", "./llc", "toy", "-target-td=toy.td"],
  ["rules", "--llc=./llc", "-mtriple=toy", "-target-td=toy.td"],
]) {
  test(`when ${args[0]} is killed outright, llc is ended with its children`, async (t) => {
    const td = toyTd("def : Pat<(add GPR:$a, GPR:$b), (BIN GPR:$a, GPR:$b)>;");
    const folder = folderOf(t, { "a.mir": STALE, "toy.td": td, llc: `#!/bin/sh\ncat >/dev/null\n${HANG}\n` });
    const env = { ...process.env, MIRLIT_CACHE: folder.path("cache") };
    const child = spawn(process.execPath, [MIRLIT, ...args], { cwd: folder.cwd, env, stdio: "ignore" });
    await until(() => existsSync(folder.path("pid")));
    assert.ok(!hasEnded(folder));
    child.kill("SIGKILL");
    await until(() => hasEnded(folder));
  });
}

test("when the output is closed, llc is ended", async (t) => {
  const llc = `#!/bin/sh\nif grep -q hang; then ${HANG}; fi\nuntil [ -e pid ]; do sleep 0.05; done\n${PRINT}`;
  const folder = folderOf(t, { "a.mir": STALE, "b.mir": `${STALE}# hang\n`, llc });
  const child = spawn(process.execPath, [MIRLIT, "update", "--diff", "-j2", "--llc-binary=./llc", "."], {
    cwd: folder.cwd,
  });
  child.stdout.destroy();
  assert.deepEqual(await once(child, "exit"), [141, null]);
  await until(() => hasEnded(folder));
});

test("a file that is saved meanwhile keeps what was saved", async (t) => {
  const folder = folderOf(t, {
    "a.mir": STALE,
    llc: `#!/bin/sh\n${PRINT}[ "$1" = --version ] || echo '# saved' >> a.mir\n`,
  });
  const { status, stderr } = await folder.mirlit("update", "--llc-binary=./llc", "a.mir");
  assert.match(stderr, /'a.mir' was changed while it was being updated/);
  assert.deepEqual([status, folder.read("a.mir")], [1, `${STALE}# saved\n`]);
});

test("when there is no room for the new text, the file stays and no draft is left", (t) => {
  const large = STALE + "# padding\n".repeat(1000);
  const folder = folderOf(t, { "a.mir": large, llc: `#!/bin/sh\n${PRINT}` });
  const command = [process.execPath, MIRLIT, "update", "--llc-binary=./llc", "a.mir"];
  const { status, stderr } = spawnSync("sh", ["-c", 'ulimit -f 4; exec "$@"', "sh", ...command], { cwd: folder.cwd });
  assert.match(stderr.toString(), /cannot write 'a.mir': File too large/);
  assert.deepEqual([status, folder.read("a.mir"), readdirSync(folder.cwd)], [1, large, ["a.mir", "llc"]]);
});

test("one bad file stops no other", async (t) => {
  const latin1 = Buffer.from(`${STALE}# caf\xe9\n`, "latin1");
  const folder = folderOf(t, { "a.mir": latin1, "b.mir": STALE.replace("COPY %0", "NOPE"), "c.mir": STALE });
  symlinkSync("loop.mir", folder.path("loop.mir"));
  const { status, stdout, stderr } = await folder.mirlit("update", "missing.mir", ".");
  assert.match(stderr, /cannot read 'missing.mir'[^]*a.mir:10:6: error: this is not UTF-8[^]*b.mir:8:\d+: /);
  assert.deepEqual([status, stdout, readFileSync(folder.path("a.mir"))], [1, "updated: c.mir\n", latin1]);
});

test("a hooks module sees the config's variables and the test's folder, and keeps nothing between files", async (t) => {
  const folder = folderOf(t, {
    "mirlit.config.json": '{"environment": {"WORD": "hello"}, "targets": {"aarch64": {"hooks": "hooks.mjs"}}}',
    "hooks.mjs": `globalThis.calls ??= 0;
      export const conventions = {
        afterReading() { throw new Error([++globalThis.calls, process.env.WORD, process.cwd()].join(" ")); },
      };`,
    "sub/a.mir": STALE,
    "sub/b.mir": STALE,
  });
  const { stderr } = await folder.mirlit("update", "-j1", "sub");
  assert.deepEqual(stderr.match(/error: \d .*/g), Array(2).fill(`error: 1 hello ${folder.path("sub")}`));
});
