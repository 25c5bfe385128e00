import assert from "node:assert/strict";
import { test } from "node:test";
import { check, statusOf } from "./filecheck.testkit.ts";

/** A name, the checks, an input that passes, one that fails, and options. */
const CASES: [string, string, string, string, ...string[]][] = [
  ["order", "CHECK: a\nCHECK: b", "a b", "b a"],
  ["-NEXT", "CHECK: a\nCHECK-NEXT: b", "a\nb", "a\n\nb"],
  ["-SAME", "CHECK: a\nCHECK-SAME: b", "a b", "a\nb"],
  ["-EMPTY", "CHECK: a\nCHECK-EMPTY:\nCHECK-NEXT: b", "a\n\nb", "a\n \nb"],
  ["-NOT", "CHECK: a\nCHECK-NOT: x\nCHECK: b", "x a b x", "a x b"],
  ["-NOT at the end", "CHECK: a\nCHECK-NOT: x", "x a", "a x"],
  ["-COUNT", "CHECK-COUNT-3: a", "a a\na", "a a"],
  ["-DAG", "CHECK-DAG: a\nCHECK-DAG: a\nCHECK-DAG: b", "b a a", "b a"],
  ["-NOT between -DAG groups", "CHECK-DAG: a\nCHECK-NOT: x\nCHECK-DAG: b", "a b", "b a"],
  ["-LABEL", "CHECK-LABEL: f:\nCHECK: a\nCHECK-LABEL: g:", "f: a g:", "f: g: a"],
  ["{LITERAL}", "CHECK{LITERAL}: [[a]] {{b}}", "[[a]] {{b}}", "a b"],
  ["a comment", "COM: CHECK: x\nRUN: CHECK: y\nCHECK: a", "a", "x y"],
  ["a prefix inside a word", "XCHECK: x\nA-CHECK: y\nCHECK: a", "a", "x y"],
  ["a variable", "CHECK: [[R:%[0-9]+]] =\nCHECK: use [[R]];", "%12 = use %12;", "%12 = use %1;"],
  ["a variable on its own line", "CHECK: [[R:r.]], [[R]]", "r1, r2, r2", "r1, r2"],
  ["a variable's text is not a regex", "CHECK: [[V:a.b]]\nCHECK: [[V]]", "a.b a.b", "a.b axb"],
  ["the same pattern twice", "CHECK: <[[V:.]]>\nCHECK: [[V]]\nCHECK: <[[V:.]]>\nCHECK: [[V]]", "<a>a<b>b", "<a>a<b>a"],
  ["a run that must give back", "CHECK: r[[N:[0-9]+]]0 [[N]];", "r100 10;", "r100 100;"],
  ["the longest alternative", "CHECK: [[O:add|addi]]\nCHECK: <[[O]]>", "addi <addi>", "addi <add>"],
  ["the leftmost start", "CHECK: [[V:x*|add]] 1\nCHECK: <[[V]]>", "add 1 <add>", "add 1 <>"],
  ["a class with a line break", "CHECK: a{{[[:space:]]}}b", "a\nb", "ab"],
  ["a dot matches one byte", "CHECK: <{{..}}>", "<é>", "<e>"],
  ["a regex's own back-reference", "CHECK: {{([ab])\\1}}", "abb", "aba"],
  ["a number", "CHECK: r[[#N:]] \nCHECK: r[[#N+1]]", "r9 r10", "r9 r11"],
  ["a number beyond 64 bits", "CHECK: [[#N:]]\nCHECK: [[#N+1]]", `${2n ** 70n} ${2n ** 70n + 1n}`, `${2n ** 70n} 1`],
  [
    "formats",
    "CHECK: [[#%#.4x,A:]] [[#%X,255]] [[#%d,1-3]]\nCHECK: [[#A+1]]",
    "0x00ff FF -2 0x0100",
    "0x00ff FF -2 256",
  ],
  ["functions", "CHECK: <[[#max(mul(2,3),sub(div(9,2),min(1,add(1,1))))]]>", "<6>", "<3>"],
  ["@LINE", "CHECK: [[@LINE]]\n\nCHECK: [[@LINE]]\nCHECK: [[#@LINE+1]]", "1 3 5", "1 1 5"],
  ["--check-prefixes", "A: a\nAB: b\nCHECK: x", "a b", "a x", "--check-prefixes=A,AB"],
  ["--comment-prefixes", "REM: CHECK: x\nCOM: CHECK: a", "a", "x", "--comment-prefixes=REM"],
  ["--allow-unused-prefixes", "A: a", "a", "b", "--check-prefixes=A,B", "--allow-unused-prefixes"],
  ["--allow-empty", "CHECK-NOT: a", "", "a", "--allow-empty"],
  ["runs of blanks", "CHECK: a  b", "a\t b", "ab"],
  ["--strict-whitespace", "CHECK: a  b", "a  b", "a b", "--strict-whitespace"],
  ["--ignore-case", "CHECK: A{{[b]}}", "aB", "ac", "--ignore-case"],
  ["--match-full-lines", "CHECK-NOT: {{a}}\nCHECK: {{a}}", " a ", "ab\na", "--match-full-lines"],
  ["--implicit-check-not", "CHECK: a x", "a x", "a x x", "--implicit-check-not=x"],
  ["-D", "CHECK: [[S]] [[#N+1]]", "a 10", "a 16", "-DS=a", "-D#%x,N=15"],
  ["--enable-var-scope", "CHECK: [[$G:.]]\nCHECK-LABEL: f\nCHECK: [[$G]]", "af a", "af b", "--enable-var-scope"],
  ["--allow-deprecated-dag-overlap", "CHECK-DAG: a\nCHECK-DAG: a", "a", "b", "--allow-deprecated-dag-overlap"],
];

for (const [name, checks, good, bad, ...args] of CASES) {
  test(name, async () => {
    const passing = await check(checks, good, args);
    assert.deepEqual([passing.status, passing.stderr, passing.warnings], [0, "", []]);
    assert.equal(await statusOf(checks, bad, args), 1);
  });
}

test("--enable-var-scope forgets local variables, and FILECHECK_OPTS can give it", async () => {
  const checks = "CHECK: [[V:.]]\nCHECK-LABEL: f\nCHECK: [[V]]";
  assert.equal(await statusOf(checks, "af a"), 0);
  assert.match(
    (await check(checks, "af a", [], { FILECHECK_OPTS: "--enable-var-scope" })).stderr,
    /undefined variable: V/,
  );
});

test("CRLF, a byte-order mark and a missing final newline change nothing", async () => {
  const checks = "CHECK: a{{$}}\nCHECK-EMPTY:\nCHECK-NEXT: [[@LINE]]\n";
  const savings = [
    (text: string) => text.replaceAll("\n", "\r\n"),
    (text: string) => `\uFEFF${text}`,
    (text: string) => text.trimEnd(),
  ];
  for (const saved of savings) {
    assert.equal(await statusOf(saved(checks), saved("a\n\n3\n")), 0);
    assert.equal(await statusOf(saved(checks), saved("a\n\n4\n")), 1);
  }
});

test("a byte-order mark that makes a check fail is named", async () => {
  const marked = await check("CHECK: {{^}}a", "\uFEFFa");
  assert.deepEqual(
    [marked.status, marked.warnings[0].message],
    [1, "'<stdin>' starts with a byte-order mark, which counts as text"],
  );
  const wide = await check(Buffer.from("\uFEFFCHECK: a", "utf16le"), "a");
  assert.deepEqual([wide.status, /UTF-16/.test(wide.warnings[0].message)], [2, true]);
});

test("regexes that make a backtracking matcher explode end at once", async () => {
  for (const regex of ["(a*)*b", "(a|aa)+b", ".*.*.*.*.*[bc]"]) {
    assert.equal(await statusOf(`CHECK: {{${regex}}}`, "a".repeat(5000)), 1);
  }
});

/** More checks than are parsed before matching starts. */
const manyLines = (lineAt) => Array.from({ length: 6000 }, (_, n) => `${lineAt(n)}\n`).join("");
const MANY_CHECKS = manyLines((n) => `CHECK: line ${n}`);
const MANY_LINES = manyLines((n) => `line ${n}`);

test("an error late in a huge check file takes the place of a pass, a mismatch or an empty input", async () => {
  for (const input of [MANY_LINES, "other\n", ""]) {
    const { status, stderr } = await check(`${MANY_CHECKS}CHECK: {{\n`, input);
    assert.equal(status, 2);
    assert.match(String(stderr), /^checks:6001:8: error: found start of regex string/);
  }
});

test("a label late in a huge check file still ends the block before it", async () => {
  const checks = `${MANY_CHECKS}CHECK: last\nCHECK-LABEL: label\n`;
  assert.equal(await statusOf(checks, `${MANY_LINES}last\nlabel\n`), 0);
  assert.equal(await statusOf(checks, `${MANY_LINES}label\nlast\nlabel\n`), 1);
});

test("a warning late in a huge check file is given, even after a mismatch", async () => {
  const { status, warnings } = await check(`${MANY_CHECKS}CHECK-NXT: a\n`, "other\n");
  assert.deepEqual([status, warnings.length], [1, 1]);
});

for (const pattern of ["{{(}}", "a{{b", "[[x", ""]) {
  test(`--implicit-check-not='${pattern}' cannot be checked, and so does not pass`, async () => {
    const { status, stderr } = await check("CHECK: a", "a", [`--implicit-check-not=${pattern}`]);
    assert.equal(status, 2);
    assert.match(stderr, /^command line:1:\d+: error: /);
  });
}
