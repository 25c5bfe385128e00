import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { test } from "node:test";
import { parseTriple } from "../target/triple.ts";
import { chooseSource, chooseTriple, locate } from "./locate.ts";

test("-march replaces the architecture of the triple", () => {
  assert.equal(chooseTriple("aarch64-apple-ios", "riscv32").text, "riscv32-apple-ios");
  assert.equal(chooseTriple("armv7-none-eabi", "arm").text, "armv7-none-eabi");
  assert.equal(chooseTriple(undefined, "x86-64").architecture, "x86_64");
});

test("the command line wins over the config's entry, and that over the suite's choice", () => {
  const settings = { llvmSrc: "/suite", byTriple: { toy: { td: "/toy.td" } } };
  const toy = parseTriple("toy-linux");
  assert.equal(chooseSource(toy, settings).td, "/toy.td");
  assert.deepEqual(chooseSource(toy, settings, { llvmSrc: "/given" }), { llvmSrc: "/given", td: undefined });
  assert.equal(chooseSource(parseTriple("other"), settings).td, undefined);
});

test("a source tree is searched by the triple", (t) => {
  const llvmSrc = mkdtempSync(join(tmpdir(), "mirlit-tree-"));
  t.after(() => rmSync(llvmSrc, { recursive: true }));
  const targets = join(llvmSrc, "lib", "Target");
  const find = (triple) => relative(targets, locate(parseTriple(triple), { llvmSrc }, undefined, []).td);
  assert.throws(() => find("toy"), /has no lib\/Target/);
  for (const file of ["Toy/Toy.td", "Big/Big.td", "Big/BigGISel.td", "PowerPC/PPC.td"]) {
    mkdirSync(dirname(join(targets, file)), { recursive: true });
    writeFileSync(join(targets, file), "");
  }
  assert.deepEqual(["toy64", "big", "ppc64le"].map(find), [
    join("Toy", "Toy.td"),
    join("Big", "BigGISel.td"),
    join("PowerPC", "PPC.td"),
  ]);
  assert.throws(() => find("tov"), /unable to get target for 'tov'.*Did you mean 'toy'/);
});
