import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { folderOf } from "../../../update-scripts/update.testkit.ts";
import { IN_BROWSER, newPage } from "../browser.testkit.ts";

// It compiles no i128. With GlobalISel, it falls back on i8, crashes on i16 and hangs on i64.
const LLC = `#!/bin/sh
input=$(cat)
echo "$input"
case "$*" in *-global-isel=0*) ! echo "$input" | grep -q "volatile i128$(cat lacks 2>/dev/null)"; exit ;; esac
for name in $(echo "$input" | sed -n 's/^define void @\\([a-z0-9_]*\\).*/\\1/p'); do
  case $name in
    ctpop_i8_*) echo "remark: <unknown>:0:0: unable to legalize instruction: %1:_(<b>) = G_CTPOP %0 (in function: $name)" >&2 ;;
    ctpop_i16_*) echo "Running pass 'RegBankSelect' on function '@$name'" >&2; kill -SEGV $$ ;;
    ctpop_i64_*) [ -f hangs ] && sleep 60 ;;
  esac
done
exit 0
`;

function folderWithLlc(t) {
  const folder = folderOf(t, { llc: LLC });
  const gaps = (...args) => folder.mirlit("gaps", "--llc=./llc", "-mtriple=aarch64", "--operation=ctpop", ...args);
  return { folder, gaps };
}

test("each operation gets its outcome, and each gap a test", async (t) => {
  const { folder, gaps } = folderWithLlc(t);
  const { stdout } = await gaps("--format=json", "-o", "tests");
  const { findings, leftOut } = JSON.parse(stdout);
  const found = findings
    .filter(({ outcome }) => outcome !== "compiles")
    .map(({ type, outcome, pass }) => [type, outcome, pass]);
  assert.deepEqual(found, [
    ["i8", "falls back", "legalizer"],
    ["i16", "crashes", "RegBankSelect"],
  ]);
  assert.deepEqual([leftOut, readdirSync(folder.path("tests")).length], [1, 2]);

  folder.write("old.json", stdout);
  folder.write("hangs", "");
  folder.write("tests/ctpop_i64_a_i64.ll", "mine");
  const later = await gaps("--baseline=old.json", "--timeout=1", "-o", "tests");
  assert.match(later.stdout, /^opened: .*\(hangs, 1\)[^]*ctpop\(T a\): i64\n/);
  assert.deepEqual([later.status, folder.read("tests/ctpop_i64_a_i64.ll")], [1, "mine"]);
});

test("an operation that now fails in both selectors has opened", async (t) => {
  const { folder, gaps } = folderWithLlc(t);
  folder.write("old.json", (await gaps("--format=json")).stdout);
  folder.write("lacks", "\\|volatile i32");
  const { status, stdout } = await gaps("--baseline=old.json");
  assert.match(stdout, /^opened: SelectionDAG fails too[^]*ctpop\(T a\): i32\n/);
  assert.equal(status, 1);
});

test("nothing compiles unless llc runs to the end and prints it", async (t) => {
  const { folder, gaps } = folderWithLlc(t);
  assert.match((await gaps("--", "-stop-after=irtranslator")).stderr, /leave out '-stop-after/);
  folder.write("llc", "#!/bin/sh\n");
  const { status, stderr } = await gaps();
  assert.deepEqual([status, /prints no code for 'ctpop/.test(stderr)], [1, true]);
});

test("the grid opens a gap, in a browser", IN_BROWSER, async (t) => {
  const { folder, gaps } = folderWithLlc(t);
  folder.write("gaps.html", (await gaps("--format=html", "--operation=bitreverse")).stdout);
  const page = await newPage(t);
  await page.goto(pathToFileURL(folder.path("gaps.html")).href);
  const rows = page.locator("tbody tr:visible");
  assert.equal(await rows.count(), 2);
  await page.getByLabel("Only operations with a gap").check();
  assert.equal(await rows.count(), 1);
  await page.getByRole("link", { name: "F", exact: true }).click();
  assert.match(
    await page.locator(".gap:visible").innerText(),
    /falls back in legalizer.*\(<b>\) = G_CTPOP[^]*@llvm\.ctpop\(i8/,
  );
});
