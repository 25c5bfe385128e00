import assert from "node:assert/strict";
import { test } from "node:test";
import { FRESH, folderOf, mirFunction, NO_TERMINAL, onTerminal, STALE } from "./update.testkit.ts";

const PROMPT = "[q]uit: ";
const labelsIn = (text) => text.match(/(?<=LABEL: name: ).*/g);

test("review applies what is accepted, and nothing else", { skip: NO_TERMINAL }, async (t) => {
  const folder = folderOf(t, { "a.mir": STALE + mirFunction("g") + mirFunction("h"), "b.mir": STALE });
  const terminal = onTerminal(t, folder.cwd, ["update", "--review", "."]);
  assert.match(await terminal.readTo(PROMPT), /a.mir: f\r\n[^]*\x1b\[32m\+ +; CHECK-LABEL: name: f/);
  terminal.type("s");
  assert.match(await terminal.readTo(PROMPT), /a.mir: g/);
  terminal.type("a");
  await terminal.readTo(PROMPT);
  terminal.type("q");
  assert.equal(await terminal.status(), 0);
  assert.deepEqual([labelsIn(folder.read("a.mir")), folder.read("b.mir")], [["g"], STALE]);
});

test("review can accept the rest", { skip: NO_TERMINAL }, async (t) => {
  const folder = folderOf(t, { "a.mir": STALE + mirFunction("g"), "b.mir": STALE });
  const terminal = onTerminal(t, folder.cwd, ["update", "--review", "."]);
  await terminal.readTo(PROMPT);
  terminal.type("A");
  assert.equal(await terminal.status(), 0);
  assert.deepEqual(labelsIn(folder.read("a.mir") + folder.read("b.mir")), ["f", "g", "f"]);
});

test("Ctrl-C in a review leaves the open file as it was", { skip: NO_TERMINAL }, async (t) => {
  const text = STALE + mirFunction("g");
  const folder = folderOf(t, { "a.mir": text });
  const terminal = onTerminal(t, folder.cwd, ["update", "--review", "."]);
  await terminal.readTo(PROMPT);
  terminal.type("a");
  await terminal.readTo(PROMPT);
  terminal.type("\x03");
  assert.equal(await terminal.status(), 130);
  assert.equal(folder.read("a.mir"), text);
});

test("review refuses to run without a terminal", async (t) => {
  assert.match((await folderOf(t, {}).mirlit("update", "--review", ".")).stderr, /--review needs a terminal/);
});

test("review offers no change that drops a hand-written check", { skip: NO_TERMINAL }, async (t) => {
  const text = FRESH.replace("    %0:_", "    ; CHECK-NOT: G_MUL\n$&");
  const folder = folderOf(t, { "a.mir": text + mirFunction("g") });
  const terminal = onTerminal(t, folder.cwd, ["update", "--review", "."]);
  assert.match(await terminal.readTo(PROMPT), /^-- llc: built in --[^]*a.mir: g\r\n/);
  terminal.type("A");
  assert.equal(await terminal.status(), 0);
  assert.ok(folder.read("a.mir").startsWith(text));
});
