import assert from "node:assert/strict";
import { test } from "node:test";
import { valuesIn } from "./read.testkit.ts";

const DEFS = "defvar row = [4, 5, 6]; class K<int x = 0> { int n = x; } def a : K<1>; def b : K<2>; def op;";

// Each result is also llvm-tblgen's.
// biome-ignore format: a table
for (const [type, expression, expected] of [
  ["list<int>", "[0x1F, -7, +3, !add(0b101, 0), true, false]", "[31, -7, 3, 5, 1, 0]"],
  ["int", "0xFFFFFFFFFFFFFFFF", "-1"],
  ["int", "?", "?"],
  ["string", '"a" "b" # 1 # a', '"ab1a"'],
  ["int", '!size("\\t\\"\\\\")', "3"],
  ["int", "!size([{ x }])", "3"],
  ["bits<4>", "5", "{ 0, 1, 0, 1 }"],
  ["bits<4>", "{ 1, 0b01, ? }", "{ 1, 0, 1, ? }"],
  ["bits<3>", "0b1100{3, 1-0}", "{ 1, 0, 0 }"],
  ["bits<3>", "6{0...2}", "{ 0, 1, 1 }"],
  ["int", "row[1]", "5"],
  ["list<int>", "[4, 5, 6][2...0, 1]", "[6, 5, 4, 5]"],
  ["list<int>", "[4, 5, 6][1,]", "[5]"],
  ["list<int>", "[1] # [2, 3]", "[1, 2, 3]"],
  ["list<int>", "[]<int>", "[]"],
  ["int", "K<7>.n", "7"],
  ["dag", '(op:$o a:$x, $y, "s", (op))', '(op:$o a:$x, ?:$y, "s", (op))'],

  ["list<int>", "[!add(1, 2, 3), !sub(1, 2), !mul(2, 3, 4), !div(-7, 2)]", "[6, -1, 24, -3]"],
  ["int", "!add(0x7FFFFFFFFFFFFFFF, 1)", "-9223372036854775808"],
  ["int", "!mul(0x100000001, 0x100000001)", "8589934593"],
  ["list<int>", "[!and(12, 10), !or(12, 10), !xor(12, 10), !not(5), !logtwo(9)]", "[8, 14, 6, 0, 3]"],
  ["list<int>", "[!shl(1, 62), !sra(-8, 1), !srl(-8, 60)]", "[4611686018427387904, -4, 15]"],
  ["list<int>", '[!eq(a, a), !ne(a, b), !lt("a", "b"), !le(2, 1), !gt(2, 1), !ge(1, 2)]', "[1, 1, 1, 0, 1, 0]"],
  ["string", '!if(0, "y", "n")', '"n"'],
  ["string", '!cond(false : "a", true : "b", true : "c")', '"b"'],
  ["list<int>", "[!initialized(?), !initialized(1)]", "[0, 1]"],

  ["list<int>", '[!size([1, 2]), !size((op a)), !empty(""), !head([8, 9])]', "[2, 1, 1, 8]"],
  ["list<int>", "!tail([1, 2, 3])", "[2, 3]"],
  ["list<list<int>>", '[!range(2), !range(1, 3), !range(5, 0, -2), !range(["x"])]', "[[0, 1], [1, 2], [5, 3, 1], [0]]"],
  ["list<int>", "!listconcat([1], [2], !listsplat(0, 2))", "[1, 2, 0, 0]"],
  ["list<int>", "!listremove([1, 2, 1, 3], [1])", "[2, 3]"],
  ["list<int>", "!listflatten([[1], [2, 3]])", "[1, 2, 3]"],
  ["list<int>", "!foreach(x, [a, b], !mul(x.n, 10))", "[10, 20]"],
  ["list<K>", "!filter(x, [a, b], !gt(x.n, 1))", "[b]"],
  ["int", "!foldl(0, [1, 2, 3], sum, x, !add(!mul(sum, 10), x))", "123"],

  ["string", '!strconcat("a", !toupper("b"), !tolower("C"))', '"aBc"'],
  ["string", '!interleave([1, 2], "+")', '"1+2"'],
  ["list<string>", '[!substr("abcd", 1, 2), !substr("abcd", 3), !subst("b", "xx", "abb")]', '["bc", "d", "axxxx"]'],
  ["list<int>", '[!find("abab", "b", 2), !find("a", "z")]', "[3, -1]"],
  ["list<int>", '[!match("r12", "^r[0-9]+$"), !match("r", "[[:digit:]]")]', "[1, 0]"],
  ["string", "!repr([1, 2])", '"[1, 2]"'],

  ["K", '!cast<K>("b")', "b"],
  ["string", "!cast<string>(12)", '"12"'],
  ["list<int>", '[!isa<K>(a), !isa<K>(op), !exists<K>("a"), !exists<K>("op")]', "[1, 0, 1, 0]"],
  ["list<K>", '!instances<K>("b")', "[b]"],

  ["dag", "!con((op a:$x), (op b))", "(op a:$x, b)"],
  ["dag", '!dag(op, [a, b], ["x", ?])', "(op a:$x, b)"],
  ["dag", "!foreach(x, (op a, (op a)), !subst(a, b, x))", "(op b, (op b))"],
  ["K", "!getdagop<K>((a 1))", "a"],
  ["int", '!getdagarg<int>((op 4:$x, 5:$y), "y")', "5"],
  ["string", "!getdagname((op 4:$x), 0)", '"x"'],
  ["dag", '!setdagname(!setdagarg(!setdagop((op 1), a), 0, 2), 0, "z")', "(a 2:$z)"],
]) {
  test(`${expression} is ${expected}`, () => {
    assert.equal(valuesIn(`${DEFS} def X { ${type} v = ${expression}; }`), `X=${expected}`);
  });
}
