// Whose program runs. The user's programs here fail, so a test passes only if a built-in took their place.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { folderWith, run } from "../runner.testkit.ts";

const BROKEN = "#!/bin/sh\nexit 1\n";
const TOOLS = Object.fromEntries(
  ["llc", "FileCheck", "not", "count", "split-file"].map((name) => [`bin/${name}`, BROKEN]),
);
const ARGS = "-mtriple=aarch64 -run-pass=none -x mir /dev/null";

/** Under bash, `$HOME` keeps a line from the internal shell. */
const SHELLS = [
  ["internal", ""],
  ["bash", ""],
  ["bash", " && : $HOME"],
];

for (const [shell, ending] of SHELLS) {
  /** Each of `lines` becomes a test. Gives those that pass. */
  async function passing(lines: Record<string, string>, config = {}, args = [], env = {}) {
    const tests = Object.entries(lines).map(([name, line]) => [`${name}.test`, `RUN: ${line}${ending}\nCHECK: a`]);
    const folder = folderWith({ ...TOOLS, "other/count": BROKEN, "other/llc": BROKEN, ...Object.fromEntries(tests) });
    const text = JSON.stringify({ shell, ...config }).replaceAll("ROOT", folder);
    writeFileSync(`${folder}/mirlit.config.json`, text);
    const PATH = env.PATH?.replace("ROOT", folder) ?? process.env.PATH;
    const { verdicts, stdout } = await run(folder, [...args, "--order=lexical", "."], { PATH });
    assert.equal(Object.keys(verdicts).length, tests.length, stdout);
    const names = Object.keys(verdicts).filter((name) => verdicts[name] === "PASS");
    return { names: names.map((name) => name.replace(".test", "")).sort(), stdout: stdout.replaceAll(folder, "ROOT") };
  }
  const where = `${shell}${ending}`;

  test(`${where}: a tool that is given --llc=llc gets the test's llc`, async () => {
    const lines = { gaps: "not mirlit gaps --llc=llc -mtriple=aarch64 2>&1 | grep 'own llc ran'" };
    const own = `${folderWith({ llc: "#!/bin/sh\necho 'own llc ran' >&2; exit 1\n" })}/llc`;
    assert.deepEqual((await passing(lines, { llc: own })).names, ["gaps"]);
  });

  const LLC_LINES = {
    bare: `llc ${ARGS}`,
    ours: `mirlit llc ${ARGS}`,
    path: `%S/other/llc ${ARGS}`,
    missing: `/no/such/llc ${ARGS}`,
    substituted: `%llc ${ARGS}`,
    onOwnPath: `env PATH=%S/other:/bin:/usr/bin llc ${ARGS}`,
  };
  const substitutions = { "%llc": "ROOT/other/llc" };

  test(`only a bare llc is built in, whatever the machine has (${where})`, async () => {
    const { names, stdout } = await passing(LLC_LINES, { substitutions }, [], { PATH: `ROOT/bin:${process.env.PATH}` });
    assert.deepEqual(names, ["bare", "ours"]);
    assert.match(stdout, /-- llc: built in;[^]*-- llc: ROOT\/other\/llc, first in suite :: /);
  });

  test(`--llc overrides every name (${where})`, async () => {
    const { onOwnPath: _, ...lines } = LLC_LINES;
    const { names } = await passing(lines, { substitutions }, ["--llc=builtin"]);
    assert.deepEqual(names, Object.keys(lines).sort());
  });

  test(`a folder on the suite's PATH names its llc (${where})`, async () => {
    const { bare, ours } = LLC_LINES;
    for (const [config, args] of [
      [{ path: ["bin"] }, []],
      [{}, ["--path=bin"]],
      [{}, ["--build-dir=."]],
      [{ environment: { PATH: "ROOT/bin:/bin:/usr/bin" } }, []],
      [{ substitutions: { llc: "ROOT/bin/llc" } }, []],
    ]) {
      const { names, stdout } = await passing({ bare, ours }, config, args);
      assert.deepEqual(names, ["ours"]);
      assert.match(stdout, /-- llc: ROOT\/bin\/llc;/);
    }
    const machine = { PATH: `ROOT/bin:${process.env.PATH}` };
    const unbuilt = await passing({ bare, negated: `not llc ${ARGS}` }, { path: ["not-built-yet"] }, [], machine);
    assert.deepEqual(unbuilt.names, []);
    assert.doesNotMatch(unbuilt.stdout, /llc: (built in|ROOT\/bin)/);
  });

  test(`a config's llc stands for the bare name alone (${where})`, async () => {
    const lines = { bare: LLC_LINES.bare, nested: `sh -c 'llc ${ARGS}'`, path: LLC_LINES.path };
    const { names } = await passing(lines, { llc: "builtin", substitutions: { llc: "ROOT/bin/llc" } });
    assert.deepEqual(names, ["bare", "nested"]);
  });

  test(`a helper is built in by its bare name or as the suite's own (${where})`, async () => {
    const lines = {
      bare: "echo a | FileCheck %s",
      own: "echo a | %S/bin/not %S/bin/count 2",
      namesake: "echo a | %S/other/count 1",
      missing: "echo a | /no/such/FileCheck %s",
      missingNot: "/no/such/not false",
      argument: "grep exit %S/bin/count",
      quoted: "echo '| %S/bin/count ' | grep -F bin/count",
      redirect: "echo data > %S/bin/split-file && grep data %S/bin/split-file",
      unknownOption: "echo a | FileCheck %s && not FileCheck --newer-option %s",
      "FileCheck/a": "echo a | FileCheck %s",
      "FileCheck/b": "echo a | count 1",
      "tools/not/a": "not --crash sh -c 'kill -ABRT $$'",
    };
    const { names, stdout } = await passing(lines, { path: ["bin"] });
    assert.deepEqual(names, ["FileCheck/b", "argument", "bare", "own", "quoted", "redirect"]);
    assert.match(stdout, /FileCheck: ROOT\/bin\/FileCheck --/);
  });
}

test("a folder with a helper's name keeps the built-in where the suite has none", async () => {
  const folder = folderWith({ "split-file/a.test": "RUN: split-file %s %t\n#--- a", "mirlit.config.json": "{}" });
  assert.equal((await run(folder, ["."], { PATH: "/no/such/folder" })).status, 0);
});
