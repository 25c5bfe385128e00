import assert from "node:assert/strict";
import { test } from "node:test";
import { readText, valuesIn } from "./read.testkit.ts";

const lineOf = ({ file, start }) => file.lineAt(start).number;

function diagnosticOf(text) {
  try {
    valuesIn(text);
  } catch (error) {
    return error.diagnostic ?? assert.fail(error);
  }
  return assert.fail("no error");
}

const doubled = (start, step) => `!foldl(${start}, !range(100), x, i, ${step})`;
const half = (key) => `T<!sub(n, 1), ${key}>.v`;
const doublingMulticlasses = Array.from(
  { length: 60 },
  (_, n) => `multiclass M${n + 1} : M${n} { defm b : M${n}; }`,
).join(" ");

// biome-ignore format: a table
for (const [text, message] of [
  ["def A : Nope;", /Couldn't find class 'Nope'/],
  ["def op; def A { dag d = (!if(true, op, op) 1); }", /expected identifier or list of value types in dag init/],
  ["def A; def A;", /def already exists: A/],
  ["def A { int v = w; }", /Variable not defined: 'w'/],
  ['def A { int v = "s"; }', /incompatible/],
  ["def A { bits<2> v = 4; }", /incompatible/],
  ["def A { let v = 1; }", /Value 'v' unknown/],
  ["class C<int x>; def A : C;", /value not specified for template argument/],
  ["def A { int v = !div(1, 0); }", /division by zero/],
  ["def A { int v = !nope(1); }", /unknown operator '!nope'/],
  ['assert 0, "why " # 1;', /assertion failed: why 1/],
  ['def A { string v = "open; }', /End of line in string literal/],
  ["/* open", /unterminated comment/],
  ["#ifdef X", /without matching #endif/],
  ['include "nope.td"', /could not find include file 'nope.td'/],

  ["def A { int v = 0; int w = v; let v = w; }", /depends on itself/],
  ["class F<int n> { int v = F<!add(n, 1)>.v; } def A : F<0>;", /too deep/],
  ["class F<int n> { int v = F<n>.v; } def A : F<0>;", /depends on itself/],
  ["class C : C; def A : C { int v = 0; }", /Already subclass/],
  [`def A { int v = ${"!not(".repeat(50_000)}1${")".repeat(50_000)}; }`, /too deep/],
  ["foreach i = 0...9999999999 in def R#i;", /more than/],
  ["foreach i = 0...9999 in foreach j = 0...9999 in def R#i#_#j;", /more than \d+ records/],
  [`multiclass M0 { def a; } ${doublingMulticlasses} defm X : M60;`, /more than \d+ records/],
  [`class T<int n, int k> { int v = !if(n, !add(${half("k")}, ${half("!or(k, !shl(1, n))")}), 1); } def A : T<60, 0>;`, /anonymous records/],
  [`def op; def A { dag v = ${doubled("(op)", "(op x, x)")}; }`, /too large/],
  ["def A { list<int> v = !range(9999999999); }", /more than/],
  ["def A { list<int> v = !listsplat(0, 9999999999); }", /more than/],
  ["def A { list<list<int>> v = !listsplat(!listsplat(0, 9999), 9999); }", /more than/],
  ["defvar row = !range(9999); def A { list<list<int>> v = !foreach(x, row, row); }", /more than/],
  [`def op; def A { dag v = ${doubled("(op)", "(op 0, [x, x])")}; }`, /more than|too large/],
  ["def A { list<bits<65536>> v = !listsplat(0, 9999); }", /too large/],
  ["def A { bits<9999999999> v; }", /expected a width/],
  [`def A { string v = ${doubled('"a"', "x # x")}; }`, /longer than/],
  [`def A { list<int> v = ${doubled("[1]", "x # x")}; }`, /more than/],
]) {
  test(`an error at its line: ${text.slice(0, 70)}`, () => {
    const { message: said, range } = diagnosticOf(`\n${text}`);
    assert.match(said, message);
    assert.equal(lineOf(range), 2);
  });
}

test("an error lists the chain of instantiation", () => {
  const { range, notes } = diagnosticOf(`class C<int x> { int v = !div(1, x); }
    multiclass Inner<int x> { def a : C<x>; }
    multiclass Outer { defm b : Inner<0>; }
    defm X : Outer;`);
  assert.deepEqual([range, ...notes.map((note) => note.range)].map(lineOf), [1, 2, 3, 4]);
});

test("a field that is never read is never evaluated", () => {
  assert.equal(valuesIn("class C<int x> { int v = 1; int unused = !div(1, x); } def A : C<0>;"), "A=1");
});

test("dump reports its text", () => {
  const messages = [];
  readText('foreach i = [1, 2] in dump "i is " # i;', { onDump: ({ message }) => messages.push(message) });
  assert.deepEqual(messages, ["i is 1", "i is 2"]);
});
