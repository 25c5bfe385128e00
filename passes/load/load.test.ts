import assert from "node:assert/strict";
import { execFile, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import fc from "fast-check";
import { packagePath } from "../../support/package.ts";
import { TOY_TARGET } from "../rules/import/import.testkit.ts";
import { Archive, pack } from "./archive.ts";
import { CacheSlot } from "./cache.ts";
import { inputsOf } from "./inputs.ts";
import { rootOf } from "./layout.ts";
import { loadTarget } from "./load.ts";
import { compress, Pages } from "./pages.ts";
import { withProgress } from "./progress.ts";

const pattern = (node) => `def : Pat<(${node} GPR:$a, GPR:$b), (BIN GPR:$a, GPR:$b)>;\n`;

function workspace(t) {
  const root = fs.mkdtempSync(join(tmpdir(), "mirlit-load-"));
  t.after(() => fs.rmSync(root, { recursive: true }));
  const cache = join(root, "cache");
  const write = (name, text) => {
    fs.mkdirSync(join(root, name, ".."), { recursive: true });
    fs.writeFileSync(join(root, name), text);
    return join(root, name);
  };
  const entries = () => fs.readdirSync(cache).map((name) => join(cache, name));
  return { root, cache, write, entries, env: { MIRLIT_CACHE: cache } };
}

function toy(t) {
  const space = workspace(t);
  const td = space.write("Toy.td", `${TOY_TARGET}\ninclude "outer.td"\n`);
  space.write("outer.td", 'include "inner.td"\n');
  space.write("inner.td", pattern("add"));
  const source = { td, includeDirs: [join(space.root, "first")] };
  const load = () => loadTarget({ plugins: [], triple: "toy", source, env: space.env });
  return { ...space, td, load, opcodes: async () => (await (await load()).rules()).all().map(rootOf) };
}

/** A slot whose import is the text of one file. `imports` counts them. */
function counted(t) {
  const space = workspace(t);
  const td = space.write("a.td", "one");
  const state = { ...space, td, imports: 0 };
  const make = async () => {
    state.imports++;
    const text = fs.readFileSync(td, "utf8");
    await setTimeout(1);
    const inputs = inputsOf({ files: [{ name: td, text }], absentFiles: [] }, Date.now());
    return { inputs, contents: pack([["text", text]]) };
  };
  const load = async () =>
    (await new CacheSlot(state.env, { td, includeDirs: [] }, "rules").load(make)).contents.get("text");
  return Object.assign(state, { load });
}

test("an unchanged target is the same object", async (t) => {
  const { load } = toy(t);
  const [first, second] = await Promise.all([load(), load()]);
  assert.equal(first.description, second.description);
  assert.equal(await first.rules(), await second.rules());
});

test("an edit to a file included at any depth is seen, though it keeps the size and the time", async (t) => {
  const { opcodes, write, root } = toy(t);
  assert.deepEqual(await opcodes(), ["G_ADD"]);
  const { atime, mtime } = fs.statSync(join(root, "inner.td"));
  fs.utimesSync(write("inner.td", pattern("sub")), atime, mtime);
  assert.deepEqual(await opcodes(), ["G_SUB"]);
});

test("a new file that hides an included one is seen", async (t) => {
  const { opcodes, write } = toy(t);
  await opcodes();
  write("first/inner.td", pattern("mul"));
  assert.deepEqual(await opcodes(), ["G_MUL"]);
});

test("a broken or deleted file is an error, and its repair is seen", async (t) => {
  const { opcodes, write, root } = toy(t);
  await opcodes();
  write("inner.td", "def : Pat<");
  await assert.rejects(opcodes(), /when parsing a value/);
  fs.rmSync(join(root, "inner.td"));
  await assert.rejects(opcodes(), /inner\.td/);
  write("inner.td", pattern("xor"));
  assert.deepEqual(await opcodes(), ["G_XOR"]);
});

test("rules are never mixed with the description of an older file", async (t) => {
  const { write, env, td } = toy(t);
  // With no layout, the rules would be read at once, to find the width of a pointer.
  const load = (more) => loadTarget({ plugins: [], triple: "toy", source: { td, dataLayout: "e", ...more }, env });
  const target = await load({ includeDirs: [dirname(td)] });
  // Another load takes the place of the records that were kept for the rules.
  await load();
  write("inner.td", pattern("sub"));
  await assert.rejects(target.rules(), /changed while it was being read/);
});

test("the cache answers until the content changes", async (t) => {
  const slot = counted(t);
  assert.deepEqual([await slot.load(), await slot.load(), slot.imports], ["one", "one", 1]);
  slot.write("a.td", "one");
  assert.deepEqual([await slot.load(), slot.imports], ["one", 1]);
  slot.write("a.td", "two");
  assert.deepEqual([await slot.load(), slot.imports, slot.entries().length], ["two", 2, 1]);
});

test("a cut-off or corrupt entry is imported again and repaired", async (t) => {
  const slot = counted(t);
  await slot.load();
  const [path] = slot.entries();
  const good = fs.readFileSync(path);
  const places = [0, 5, 20, good.length - 1];
  const damaged = [
    ...places.map((length) => good.subarray(0, length)),
    ...places.map((place) => good.map((byte, at) => (at === place ? byte ^ 1 : byte))),
  ];
  for (const [index, bytes] of damaged.entries()) {
    fs.writeFileSync(path, bytes);
    assert.deepEqual([await slot.load(), await slot.load(), slot.imports], ["one", "one", index + 2]);
  }
});

test("a cache that cannot be written is done without", async (t) => {
  // Permissions do not stop root, so files stand where folders are needed, and the reverse.
  const slot = counted(t);
  await slot.load();
  const [path] = slot.entries();
  fs.rmSync(path);
  fs.mkdirSync(path);
  assert.equal(await slot.load(), "one");
  for (const folder of [slot.td, join(slot.td, "cache")]) {
    slot.env = { MIRLIT_CACHE: folder };
    assert.equal(await slot.load(), "one");
  }
  assert.equal(slot.imports, 4);
});

test("of several loads at once, one imports", async (t) => {
  const slot = counted(t);
  assert.deepEqual(await Promise.all([slot.load(), slot.load(), slot.load()]), ["one", "one", "one"]);
  assert.deepEqual([slot.imports, slot.entries().length], [1, 1]);
});

test("the lock of a run that was killed is taken over", async (t) => {
  const slot = counted(t);
  await slot.load();
  const lock = `${slot.entries()[0]}.lock`;
  fs.symlinkSync(`${spawnSync("true").pid} /`, lock);
  slot.write("a.td", "two");
  assert.deepEqual([await slot.load(), slot.entries().includes(lock)], ["two", false]);
});

test("two commands at once on an empty cache both list the rules", async (t) => {
  const { td, env, entries } = toy(t);
  const args = [packagePath("dist/mirlit.cjs"), "rules", "--format=tsv", `-target-td=${td}`];
  const run = () => promisify(execFile)(process.execPath, args, { env });
  for (const { stdout } of await Promise.all([run(), run()])) assert.match(stdout, /^.*\n0\tG_ADD\tBIN\n$/);
  assert.equal(entries().filter((path) => path.includes("/Toy-")).length, 3);
});

test("an archive gives back what was packed, across pages", () => {
  const value = fc.oneof(
    fc.json().map((text) => JSON.parse(JSON.stringify(JSON.parse(text)))),
    fc.nat(70_000).map((length) => "é\0".repeat(length >> 3)),
    fc.constant(packagePath("config/a.td")),
  );
  const property = fc.property(fc.uniqueArray(fc.tuple(fc.string(), value), { selector: ([name]) => name }), (rows) => {
    const inner = new Archive(
      new Pages(
        compress(
          pack([
            ["pad", "x".repeat(65_500)],
            ["inner", pack(rows)],
          ]),
        ),
      ),
    ).nested("inner");
    assert.deepEqual(
      Array.from(inner.keys(), (name) => [name, inner.get(name)]),
      rows.map((row) => [...row]),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test("an archive does not say where the package is", () => {
  assert.equal(pack([["file", packagePath("config/a.td")]]).includes(packagePath("")), false);
});

test("only a long import shows progress, and only on a terminal", async (t) => {
  const shown = async (isTerminal, elapsed) => {
    let text = "";
    let now = 0;
    const clock = t.mock.method(performance, "now", () => now);
    await withProgress({ isTerminal, write: (chunk) => (text += chunk) }, "Importing X.td", (step) => {
      now = elapsed;
      step("patterns");
    });
    clock.mock.restore();
    return text;
  };
  assert.match(await shown(true, 5000), /Importing X\.td: patterns/);
  assert.doesNotMatch(await shown(true, 10), /Importing/);
  assert.equal(await shown(false, 5000), "");
});

/** An LLVM tree with the target Toy, whose Intrinsics.td includes two targets' files. */
function tree(t, toyIntrinsics) {
  const space = workspace(t);
  fs.cpSync(packagePath("config/targets/prelude"), join(space.root, "include"), { recursive: true });
  const intrinsic = (prefix) => `let TargetPrefix = "${prefix}" in def int_${prefix}_op : Intrinsic<[llvm_i32_ty]>;\n`;
  space.write("include/llvm/IR/IntrinsicsOther.td", `${intrinsic("other")} class Borrowed;`);
  space.write("include/llvm/IR/IntrinsicsToy.td", intrinsic("toy") + toyIntrinsics);
  space.write(
    "include/llvm/IR/Intrinsics.td",
    'include "llvm/Target/Target.td"\ninclude "llvm/IR/IntrinsicsOther.td"\ninclude "llvm/IR/IntrinsicsToy.td"\n',
  );
  space.write(
    "lib/Target/Toy/Toy.td",
    `${TOY_TARGET.replace("Target/Target", "IR/Intrinsics")}\ndef ZERO : I<(outs GPR:$d), (ins), [(set GPR:$d, (int_toy_op))]>;`,
  );
  return loadTarget({ plugins: [], triple: "toy", source: { llvmSrc: space.root }, env: space.env });
}

test("another target's intrinsics are read only when one is asked for", async (t) => {
  const target = await tree(t, "");
  const has = (name) => target.description.intrinsic(name) !== undefined;
  await target.loadIntrinsics(["llvm.toy.op"]);
  assert.deepEqual([has("llvm.toy.op"), has("llvm.other.op")], [true, false]);
  await target.loadIntrinsics(["llvm.other.op", "llvm.no.such"]);
  assert.deepEqual([has("llvm.other.op"), has("llvm.no.such")], [true, false]);
});

test("a target may use a class from another's file of intrinsics", async (t) => {
  const target = await tree(t, "def Loan : Borrowed;");
  assert.equal((await target.rules()).all().length, 1);
});
