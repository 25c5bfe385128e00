// Suites that ask for bash.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import fc from "fast-check";
import { ENV, folderWith, run } from "../runner.testkit.ts";

const CONFIG = { "mirlit.config.json": '{"shell": "bash"}' };

test("lines keep bash's meaning", async () => {
  const cases = {
    loop: ["PASS", "for i in 1 2; do echo $i; done | FileCheck %s\nCHECK: 1\nCHECK-NEXT: 2\nCHECK-NETX: 3"],
    pipefail: ["FAIL", "(false) | true"],
    missing: ["PASS", "no-such-program || true"],
    "unread by a built-in": ["FAIL", "seq 200000 | not FileCheck /no/such/file"],
    "unread from a built-in": [
      "FAIL",
      "seq 200000 > %t && not FileCheck --dump-input=always %s < %t 2>&1 | head -1\nCHECK: x",
    ],
    "no interpreter": ["FAIL", "echo 'exit 1' > %t && chmod +x %t && not %t"],
    "a server lives on": ["PASS", `sh -c '(sleep 2.3; touch "$0") &' %t && not ls %t\nRUN: sleep 3 && ls %t`],
    readfile: ["PASS", `echo a > %t && test %{readfile:%t}"%{readfile:%t}"'%{readfile:%t}' = aaa`],
    "readfile of nothing": ["FAIL", "not test x%{readfile:%t} = a"],
  };
  const files = Object.entries(cases).map(([name, [, text]]) => [`${name}.test`, `RUN: ${text}`]);
  const { verdicts, stderr } = await run(folderWith({ ...CONFIG, ...Object.fromEntries(files) }, "a suite"), [
    "-j2",
    ".",
  ]);
  assert.deepEqual(verdicts, Object.fromEntries(Object.entries(cases).map(([name, [want]]) => [`${name}.test`, want])));
  assert.match(stderr, /loop.test:4:1: warning: .*CHECK-NEXT/);
});

test("a setting of bash's sends every line to it", async () => {
  const environment = { "BASH_FUNC_greet%%": "() { :; }" };
  const suite = folderWith({
    "a.test": "RUN: greet",
    "mirlit.config.json": JSON.stringify({ shell: "bash", environment }),
  });
  assert.equal((await run(suite, ["."])).status, 0);
});

test("DYLD_ variables outlast a bash that drops them, as macOS's does", async () => {
  const bash = spawnSync("sh", ["-c", "command -v bash"], { encoding: "utf8" }).stdout.trim();
  const folder = folderWith({
    "bin/bash": `#!/bin/sh\nunset DYLD_A\nexec ${bash} "$@"`,
    "mirlit.config.json": JSON.stringify({ shell: "bash", path: ["bin"], environment: { DYLD_A: "it's $x" } }),
    "a.test": `RUN: test "$(printenv DYLD_A)" = "it's "'$x'`,
  });
  assert.equal((await run(folder, ["."])).status, 0);
});

const oneOf = (text: string) => fc.constantFrom(...text.split(" ¦ "));
const WORD = oneOf(
  `a ¦ b=c ¦ '' ¦ "x  y" ¦ '$v' ¦ "$v" ¦ a\\ b ¦ é ¦ -n ¦ -e ¦ 'a\\tb' ¦ 2 ¦ a#b ¦ ~ ¦ {p,q} ¦ in* ¦ ^ ¦ !`,
);
/** These read no input. */
const SOURCE = fc.oneof(
  fc.array(WORD, { maxLength: 3 }).map((words) => ["echo", ...words].join(" ")),
  oneOf("true ¦ false ¦ seq 3 ¦ cat input ¦ cat link/../inner ¦ cat none/../input ¦ printenv A ¦ printenv SHLVL"),
  oneOf("./script ¦ ./plain ¦ ./input ¦ ./link ¦ none ¦ ./none ¦ sh -c 'exit 3' ¦ sh -c 'echo e >&2' ¦ test -f input"),
  oneOf(`true --help ¦ sh -c 'kill $$' ¦ '[' a ']' ¦ printenv PWD ¦ A=1 printenv A ¦ exit ¦ cd link`),
);
/** These read all of it. */
const FILTER = oneOf("cat ¦ wc ¦ sort ¦ grep a ¦ tr ' ' _");
const WRAPPER = oneOf(
  " ¦  ¦  ¦  ¦ not ¦ not not ¦ env ¦ env A=1 ¦ env -u A A=2 ¦ env A=1 -u HOME ¦ not env ¦ env PATH=/none",
);
const REDIRECT = oneOf(
  " ¦  ¦  ¦ > N ¦ >> N ¦ 2> /dev/null ¦ 1> N ¦ > link/../N ¦ > none/../N ¦ > link ¦ > N/ ¦ < input ¦ < none ¦ < link ¦ >&2",
);
const command = (program) => fc.tuple(WRAPPER, program, REDIRECT).map((parts) => parts.join(" "));
/** A short writer races with a reader that leaves early, so only an endless one gets such a reader. */
const PIPELINE = fc.oneof(
  { weight: 6, arbitrary: command(SOURCE) },
  { weight: 6, arbitrary: fc.tuple(command(SOURCE), FILTER).map(([a, b]) => `${a} | ${b} > N`) },
  { weight: 1, arbitrary: oneOf("head -1 ¦ echo hi ¦ true ¦ cat < input ¦ none").map((b) => `seq 200000 | ${b}`) },
);
const LINE = fc.array(fc.tuple(oneOf("&& ¦ || ¦ ;"), PIPELINE), { minLength: 1, maxLength: 3 }).map((steps) => {
  let count = 0;
  return steps
    .flat()
    .slice(1)
    .join(" ")
    .replace(/\bN\b/g, () => `out${count++}`);
});

/** As LLVM's, it starts no script that lacks `#!`, and takes neither a crash nor that for a failure. */
const NOT = `#!/bin/sh
[ "$1" = ./plain ] && exit 1
env -- "$@"
status=$?
[ $status -gt 0 ] && [ $status -lt 126 ]`;

function layOut(lines: readonly string[]) {
  const files = lines.flatMap((line, index) =>
    Object.entries({
      "a.test": `RUN: ${line}`,
      input: "a b\n",
      script: "#!/bin/sh\necho script",
      plain: "echo plain; exit 1",
      "real/inner": "inner\n",
      "real/sub/file": "",
    }).map(([name, text]) => [`${index}/${name}`, text]),
  );
  const folder = folderWith({ ...CONFIG, "oracle/not": NOT, ...Object.fromEntries(files) });
  for (const index of lines.keys()) {
    symlinkSync("real/sub", `${folder}/${index}/link`);
    chmodSync(`${folder}/${index}/plain`, 0o755);
  }
  return folder;
}

function written(root: string, index: number) {
  return [`${root}/${index}`, `${root}/${index}/real`, `${root}/${index}/real/sub`].flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => name.startsWith("out"))
      .map((name) => `${folder}/${name}: ${readFileSync(`${folder}/${name}`, "utf8")}`.replaceAll(root, "")),
  );
}

test("random lines do what they do in bash", async () => {
  const lines = fc
    .sample(LINE, { seed: 1, numRuns: 200 })
    // `env` and `not` would read an assignment differently, and the oracle's `not` counts as a shell.
    .filter((line) => !/not [^|;&]*(?:A=1 printenv|SHLVL)/.test(line));
  const [ours, theirs] = [layOut(lines), layOut(lines)];
  const { verdicts, stdout } = await run(ours, ["-a", "-j2", "."]);
  for (const [index, line] of lines.entries()) {
    const env = { ...ENV, PATH: `${theirs}/oracle:${ENV.PATH}` };
    const script = `set -o pipefail; { ${line}; }; exit`;
    const { status } = spawnSync("bash", ["--norc", "-c", script], { cwd: `${theirs}/${index}`, env, stdio: "ignore" });
    assert.equal(verdicts[`${index}/a.test`], status === 0 ? "PASS" : "FAIL", line);
    assert.deepEqual(written(ours, index), written(theirs, index), line);
  }
  const internal = stdout.split(/^(?:PASS|FAIL): /m).filter((text) => text.includes("# executed command"));
  assert.ok(internal.length > lines.length / 8, `only ${internal.length} lines ran in the internal shell`);
});
