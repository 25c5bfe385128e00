import assert from "node:assert/strict";
import { test } from "node:test";
import { FRESH, folderOf, mirFunction, NOTE, RUN, STALE } from "./update.testkit.ts";

/** It prints its input's functions as they are, less the comments, and logs each question for its version. */
const llcOf = (version) => `#!/bin/sh
if [ "$1" = --version ]; then echo >> asked; echo "LLVM (http://llvm.org/):\n  ${version}"; exit; fi
grep -v '^ *[;#]'
`;

function withLlcs(t, files) {
  const releases = [16, 17, 18, 19, 20, 21, 22, 23, 24];
  const llcs = releases.map((release) => [`llc-${release}`, llcOf(`LLVM version ${release}.1.0git`)]);
  const folder = folderOf(t, { ...Object.fromEntries(llcs), "llc-none": llcOf("a wrapper"), ...files });
  return { ...folder, update: (release, ...args) => folder.mirlit("update", `--llc-binary=./llc-${release}`, ...args) };
}

/** Each check after the label, without its prefix. */
const checksOf = (text) => Array.from(text.matchAll(/; CHECK(?!-LABEL)(.*)/g), ([, check]) => check);

const FLAGGED = [
  "%0:_(i32) = nuw G_ADD $a, $a",
  "%1:_(i32) = disjoint G_OR %0, %0",
  "%2:_(i64) = nneg G_ZEXT %1",
  "%3:_(p0) = nuw nusw inbounds G_PTR_ADD $p, %2",
  "%4:_(<2 x i1>) = samesign G_ICMP intpred(eq), %3, %3",
  "undef %5.sub0:pair = COPY %4",
];

test("each release has its own header, and names its own results", async (t) => {
  const folder = withLlcs(t, {});
  for (const [release, version, names] of [
    [17, 2, "ADD"],
    [18, 4, "ADD COPY"],
    [19, 5, "ADD COPY"],
    [20, 5, "ADD OR COPY"],
    [21, 5, "ADD OR COPY"],
    [22, 6, "ADD OR ZEXT PTR_ADD ICMP COPY"],
    [23, 6, "ADD OR ZEXT PTR_ADD ICMP COPY"],
  ]) {
    folder.write("a.mir", `${RUN}\n${mirFunction("f", FLAGGED)}`);
    assert.match((await folder.update(release, "a.mir")).stderr, /^-- llc: .* --\n1 updated\n$/);
    const text = folder.read("a.mir");
    assert.equal(text.split("\n")[0], `${NOTE} UTC_ARGS: --version ${version}`);
    assert.equal(text.match(/\w+(?=:%\[0-9\])/g).join(" "), names, `LLVM ${release}`);
  }
});

test("what one release wrote, another updates, and keeps its version and its hand-written checks", async (t) => {
  const asm = 'INLINEASM &"nop", sideeffect mayload attdialect, regdef:GPR, def %6, reguse tiedto:$0, %0(tied-def 3)';
  const folder = withLlcs(t, {});
  const changed = (text) => text.replace("%0:_(i32) = nuw G_ADD", "%0:_(i32) = nuw G_SUB");
  for (const [from, to] of [
    [17, 23],
    [23, 17],
    [21, 22],
  ]) {
    folder.write("a.mir", `${RUN}\n${mirFunction("f", [...FLAGGED, asm])}`);
    await folder.update(from, "a.mir");
    const written = folder.read("a.mir");
    folder.write("a.mir", changed(written));
    assert.match((await folder.update(to, "a.mir")).stderr, /^-- llc: .* --\n1 updated\n$/);
    assert.equal(folder.read("a.mir").split("\n")[0], written.split("\n")[0]);

    const byHand = changed(written).replace("    %0:_", "    ; CHECK-NOT: G_MUL\n$&");
    folder.write("a.mir", byHand);
    assert.match((await folder.update(to, "a.mir")).stderr, /a.mir:\d+:5: warning: this check is hand-written/);
    assert.equal(folder.read("a.mir"), byHand);
  }
});

test("LLVM 17 renames a register that is defined again, but never to a name that is still read", async (t) => {
  const body = ["%0:r = COPY $a", "%1:r = COPY $b", "%0:r = ADD %1", "%2:r = COPY %0", "RET %1, %2"];
  const folder = withLlcs(t, {});
  for (const [release, names] of [
    [17, "COPY COPY1 ADD COPY1 COPY2 ADD COPY1 COPY2"],
    [18, "COPY COPY1 COPY COPY1 COPY2 COPY COPY1 COPY2"],
  ]) {
    folder.write("a.mir", `${NOTE}\n${RUN}\n${mirFunction("f", body)}`);
    assert.equal((await folder.update(release, "a.mir")).status, 0);
    assert.equal(
      folder
        .read("a.mir")
        .match(/(?<=\[\[)\w+/g)
        .join(" "),
      names,
    );
    assert.equal((await folder.update(release, "--check", "a.mir")).status, 0);
  }
});

test("comments go, as older scripts delete them, only with --drop-hand-written", async (t) => {
  const commented = STALE.replace("    $x0", "    ; why\n    ; XFAIL: a-feature\n$&");
  const folder = withLlcs(t, {});
  async function commentsAfter(...args) {
    folder.write("a.mir", commented);
    const { stderr } = await folder.update(...args, "a.mir");
    return [folder.read("a.mir").match(/; (?!CHECK)\w+/g), /drops a comment.*: ; why/.test(stderr)];
  }
  assert.deepEqual(await commentsAfter(20), [["; why", "; XFAIL"], false]);
  assert.deepEqual(await commentsAfter(20, "--drop-hand-written"), [["; XFAIL"], true]);
  assert.deepEqual(await commentsAfter(21, "--drop-hand-written"), [["; why", "; XFAIL"], false]);
});

test("an unknown llc is asked once, draws one warning, and is taken for the nearest release", async (t) => {
  for (const [release, assumed, version] of [
    [16, 17, 2],
    [24, 23, 6],
    ["none", 21, 5],
  ]) {
    const text = `${RUN}\n${mirFunction("f")}`;
    const folder = withLlcs(t, { "a.mir": text, "b.mir": text });
    const { status, stderr } = await folder.update(release, "--strict", "a.mir", "b.mir");
    assert.deepEqual([status, stderr.match(/warning/g).length, folder.read("asked")], [0, 1, "\n"]);
    assert.match(stderr, new RegExp(`as LLVM ${assumed}'s script`));
    assert.match(folder.read("b.mir"), new RegExp(`--version ${version}\n`));
  }
});

test("-llvm-version overrides the llc, on the command line or a RUN line", async (t) => {
  const text = `${RUN}\n${mirFunction("f")}`;
  const folder = withLlcs(t, { "a.mir": text, "b.mir": text, "c.mir": text.replace("%s", "-llvm-version=17 %s") });
  assert.doesNotMatch((await folder.update(24, "-llvm-version=18", "a.mir")).stderr, /warning/);
  await folder.mirlit("update", "-llvm-version=22", "b.mir", "c.mir");
  assert.deepEqual(
    ["a.mir", "b.mir", "c.mir"].map((name) => /--version (\d)/.exec(folder.read(name))[1]),
    ["4", "6", "2"],
  );
});

const LONGER = ["%0:r = COPY $a", "%1:r = ADD %0", "%2:r = MUL %1", "%3:r = ADD %2", "%4:r = ADD %3", "RET %4"];

test("filters choose the lines in their order, leave checks that pass, and last", async (t) => {
  const folder = withLlcs(t, { "a.mir": `${RUN}\n${mirFunction("f", LONGER)}` });
  const filters = ["--filter-out", String.raw`ADD2\b`, "--filter=ADD", "--filter-out=MUL", "--filter", "RET"];
  assert.equal((await folder.update(23, ...filters, "--filter-out-after=ADD1:", "a.mir")).status, 0);
  assert.equal(
    folder.read("a.mir").split("\n")[0],
    String.raw`${NOTE} UTC_ARGS: --filter-out "ADD2\b" --filter "ADD" --filter-out "MUL" --filter "RET" --filter-out-after "ADD1:" --version 6`,
  );
  assert.equal(checksOf(folder.read("a.mir")).length, 3);
  assert.equal((await folder.update(23, "--check", "a.mir")).status, 0);

  folder.write("a.mir", `${RUN}\n${mirFunction("f", LONGER)}`);
  assert.equal((await folder.update(23, "--filter-out== MUL", "--filter-out=COPY:", "a.mir")).status, 0);
  assert.deepEqual(checksOf(folder.read("a.mir")), [
    ": [[ADD:%[0-9]+]]:r = ADD [[COPY:%[0-9]+]]",
    ": [[ADD1:%[0-9]+]]:r = ADD [[MUL:%[0-9]+]]",
    "-NEXT: [[ADD2:%[0-9]+]]:r = ADD [[ADD1]]",
    "-NEXT: RET [[ADD2]]",
  ]);
  folder.write("a.mir", folder.read("a.mir").replace("RET %4", "RET %3"));
  assert.match((await folder.update(23, "a.mir")).stderr, /^-- llc: .* --\n1 updated\n$/);
});

test("before 23 a header's filter is kept and does nothing, and one on the command line is refused", async (t) => {
  const header = `${NOTE} UTC_ARGS: --filter "NOTHING"`;
  const folder = withLlcs(t, { "a.mir": STALE.replace(NOTE, header) });
  assert.match((await folder.update(22, "--filter=COPY", "a.mir")).stderr, /--filter does nothing .* LLVM 22/);
  await folder.mirlit("update", "a.mir");
  assert.equal(folder.read("a.mir"), FRESH.replace(NOTE, header));
  assert.match((await folder.update(23, "a.mir")).stderr, /warning: no instruction of 'f' passes the filters/);
  assert.equal(folder.read("a.mir"), FRESH.replace(NOTE, header));
});

test("a header's bad filter, or an option of a later release, is an error at its place", async (t) => {
  const folder = withLlcs(t, {
    "a.mir": STALE.replace(NOTE, `${NOTE} UTC_ARGS: --filter "("`),
    "b.mir": STALE.replace(NOTE, `${NOTE} UTC_ARGS: --novel`),
  });
  assert.match((await folder.update(23, "a.mir")).stderr, /a.mir:1:\d+: error: --filter: invalid regular expression/);
  assert.match((await folder.update(24, "b.mir")).stderr, /b.mir:1:\d+: error: .*'--novel'.*does not know LLVM 24/);
});
