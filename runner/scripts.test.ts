// RUN lines and the internal shell. Each case is one lit test, and the verdicts are lit's but where docs/differences.md says so.
import assert from "node:assert/strict";
import { test } from "node:test";
import { folderWith, run } from "./runner.testkit.ts";

const CONFIG = {
  features: ["fast", "target=arm-linux"],
  substitutions: { "%greet": "echo %whom", "%whom": "world", "%{flag}": "a" },
  recursiveExpansionLimit: 3,
  environment: { COLOUR: "teal" },
};

/** The verdict, the test, and what its output must hold. */
const CASES: Record<string, [string, string, RegExp?]> = {
  "continued lines": ["PASS", "RUN: echo a \\\nRUN: b | FileCheck %s\nCHECK: a b"],
  "first failure stops": ["FAIL", "RUN: false\nRUN: echo later", /^(?![^]*later)/],
  "no RUN line": ["UNRESOLVED", "text", /no 'RUN:' line/],
  "open continuation": ["UNRESOLVED", "RUN: echo \\", /unterminated 'RUN:'/],
  "END stops reading": ["PASS", "RUN: true\nEND.\nRUN: false"],
  "missing quote": ["UNRESOLVED", 'RUN: echo "a', /closing " is missing/],
  "empty program": ["UNRESOLVED", 'RUN: "" a', /shell parser error/],
  "dangling pipe": ["UNRESOLVED", "RUN: echo a |", /shell parser error/],
  "REQUIRES met": ["PASS", "REQUIRES: fast && !(slow || old), target={{arm.*}}, mirlit\nRUN: true"],
  "REQUIRES unmet": ["UNSUPPORTED", "REQUIRES: fast, slow\nRUN: false", /features: slow$/m],
  "UNSUPPORTED met": ["UNSUPPORTED", "UNSUPPORTED: slow, fast\nRUN: false"],
  "bad expression": ["UNRESOLVED", "REQUIRES: fast &&\nRUN: true", /expected: '!'/],
  "regex that backtracks": ["UNSUPPORTED", `REQUIRES: {{${"(.*)*".repeat(20)}!}}\nRUN: true`],
  "long script": [
    "UNRESOLVED",
    `DEFINE: %{a} = ${"x".repeat(2 ** 20)}\n${"RUN: : %{a}\n".repeat(65)}`,
    /script longer/,
  ],
  "expected failure": ["XFAIL", "XFAIL: *\nRUN: false"],
  "unexpected pass": ["XPASS", "XFAIL: fast\nRUN: true"],
  "XFAIL elsewhere": ["FAIL", "XFAIL: slow\nRUN: false"],
  retried: ["FLAKYPASS", "ALLOW_RETRIES: 2\nRUN: cat %t || not echo seen > %t"],
  "retries run out": ["FAIL", "ALLOW_RETRIES: 1\nRUN: false"],
  "recursive substitution": ["PASS", "RUN: %greet 100%% | FileCheck %s\nCHECK: world 100%{{$}}"],
  "endless substitution": ["UNRESOLVED", "DEFINE: %{x} = a%{x}\nRUN: echo %{x}", /recursion limit \(3\)/],
  "DEFINE and REDEFINE": [
    "PASS",
    "DEFINE: %{say} = echo %{flag}\nRUN: %{say} > %t\nREDEFINE: %{flag} = b\nRUN: %{say} >> %t\nRUN: FileCheck %s < %t\nCHECK: a\nCHECK-NEXT: b",
  ],
  "DEFINE twice": ["UNRESOLVED", "DEFINE: %{flag} = c\nRUN: true", /already defined/],
  "line numbers": ["PASS", "\nRUN: echo %(line) %(line+2) %(line-1) | FileCheck %s\nCHECK: 2 4 1"],
  conditionals: ["PASS", "RUN: echo %if slow %{a%} %else %{%if fast %{b%}c%} | FileCheck %s\nCHECK: {{^}}bc"],
  "paths exist": ["PASS", "RUN: test -f %s && test -d %S && test -d %T && test %p = %S && touch %t"],
  "dollars stay": ["PASS", "RUN: echo $x0 | FileCheck %s\nCHECK: $x0"],
  "no subshells": ["FAIL", "RUN: (echo a)", /wrap the command in sh -c/],
  pipefail: ["FAIL", "RUN: false | true"],
  "and, or": ["PASS", "RUN: false || true && false ; true"],
  "missing program": ["FAIL", "RUN: not no-such-program || true", /command not found|unable to find/],
  "stderr to a pipe": ["PASS", "RUN: sh -c 'echo e >&2' 2>&1 | FileCheck %s\nCHECK: e"],
  "pipes between programs": ["PASS", "RUN: seq 100000 | sort -rn | tail -1 | FileCheck %s\nCHECK: {{^1$}}"],
  "device paths": ["PASS", "RUN: echo a | cat /dev/stdin | cp /dev/stdin /dev/stdout | FileCheck %s\nCHECK: a"],
  environment: ["PASS", "RUN: export A=1\nRUN: env -u COLOUR B=2 sh -c 'echo $A$B$COLOUR.' | FileCheck %s\nCHECK: 12."],
  "hidden variables": ["PASS", "RUN: not printenv PRIVATE"],
  folders: [
    "PASS",
    "RUN: mkdir -p %t/a/b && pushd %t/a && touch x.1 x.2 && popd && cd %t\nRUN: ls a/x.* | count 2\nRUN: rm -rf a && not ls a",
  ],
  "rm of a folder": ["FAIL", "RUN: mkdir %t && rm %t", /Is a directory/],
  "diff differs": ["FAIL", "RUN: echo a > %t.1 && echo b > %t.2 && diff -u %t.1 %t.2", /# \| -a\n# \| \+b/],
  "diff ignores space": ["PASS", "RUN: echo 'a  b' > %t && echo 'a b' | diff -b %t -"],
  "cat -v": ["PASS", "RUN: echo -e 'a\\x01' > %t && cat -v %t | FileCheck %s\nCHECK: a^A"],
  "crash expected": ["PASS", "RUN: not --crash sh -c 'kill -ABRT $$'"],
  "a crash is no failure": ["FAIL", "RUN: not sh -c 'kill -SEGV $$'", /error: Segmentation fault/],
  "nor is it a success": ["FAIL", "RUN: not not sh -c 'kill -SEGV $$'"],
  "failure is no crash": ["FAIL", "RUN: not --crash false"],
  "tools reach sh": ["PASS", "RUN: sh -c 'echo a | FileCheck \"$0\"' %s\nCHECK: a"],
  "unread output is no failure": ["PASS", "RUN: seq 200000 | head -1"],
  "unread output is no failure for not": ["FAIL", "RUN: not seq 200000 | head -1"],
  "an endless writer is stopped": ["FAIL", "RUN: yes | head -1", /exit status: -13/],
  "a built-in writes to a real pipe": [
    "PASS",
    "RUN: echo a | test -p /dev/stdin\nRUN: seq 200000 | cat | tail -1 | grep 200000",
  ],
  "a late writer is heard": [
    "FAIL",
    "RUN: sh -c 'echo a; (sleep 2.3; echo late) &' | FileCheck %s\nCHECK: a\nCHECK-NOT: late",
  ],
  "no interpreter": ["FAIL", "RUN: echo 'exit 1' > %t && chmod +x %t && not %t", /Exec format error/],
  "cat copies its input": ["PASS", "RUN: echo a > %t && echo b | cat | cat %t - %t - | tr -d '\\n' | grep -x aba"],
  "cat keeps bytes": [
    "PASS",
    "RUN: printf 'a\\r\\nb\\r\\377' > %t && cat %t | cmp - %t\nRUN: printf 'a\\r\\n' | cat -v | grep -F a^M",
  ],
  "env alone prints": ["PASS", "RUN: env A=1 | grep -x A=1\nRUN: env > %t && grep COLOUR=teal %t"],
  "env alone ends nothing": ["FAIL", "RUN: env A=1 | false"],
  readfile: ["PASS", `RUN: echo -n 'a  b' > %t && test %{readfile:%t}/"%{readfile:%t}" = 'a  b/a  b'`],
  "readfile of nothing": ["FAIL", "RUN: not test %{readfile:%t} = a", /cannot read '.*': No such file/],
  "lit's variables": ["PASS", "RUN: printenv CLANG GTEST_FILTER"],
  PWD: ["PASS", "RUN: printenv PWD | grep -xF %S\nRUN: mkdir %t && cd %t && printenv PWD | grep -xF %t"],
  "past a link": [
    "PASS",
    `RUN: mkdir -p %t/a/b %t/o && cd %t && ln -s a/b l && echo top > f && echo 'CHECK: inner' > l/../f
RUN: grep inner a/f && cat l/../f | grep inner && diff l/../f a/f && grep inner < l/../f && echo inner | FileCheck l/../f
RUN: not rm -r l/ && pushd l && sh -c 'cd .. && test -d b' && popd
RUN: mkdir l/../o l/../p && rm -r l/../o && test -d o && test -d a/p && not test -d a/o
RUN: echo '#--- ../s' | split-file - l && test -f s && ln -s a/b m && echo '#--- s' | split-file - m/../p && test -f a/p/s
RUN: cd m/.. && test -d b`,
  ],
  "past nothing": ["UNRESOLVED", "RUN: echo a > %t.nowhere/../g", /No such file/],
  "a folder as input": ["UNRESOLVED", "RUN: mkdir %t && not count 0 < %t", /cannot open '.*': Is a directory/],
  "bare carriage returns": ["UNRESOLVED", "RUN: echo\rRUN: false", /save it with LF/],
  "CRLF and a mark": ["PASS", "\uFEFFRUN: echo a \\\r\nRUN: b | FileCheck %s\r\nCHECK: a b\r\n"],
};

const files = Object.fromEntries(Object.entries(CASES).map(([name, [, text]]) => [`${name}.test`, text]));
const folder = folderWith({ ...files, "mirlit.config.json": JSON.stringify(CONFIG) }, `it's "ünï" $x %s (a)`);
const { verdicts, stdout } = await run(folder, ["-a", "."], { PRIVATE: "1", CLANG: "clang", GTEST_FILTER: "a.*" });

for (const [name, [verdict, , shown]] of Object.entries(CASES)) {
  test(name, () => {
    const output = stdout.split(` :: ${name}.test (`)[1].split("\n********************\n")[0];
    assert.equal(verdicts[`${name}.test`], verdict, output);
    if (shown) assert.match(output, shown);
  });
}
