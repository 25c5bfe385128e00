import assert from "node:assert/strict";
import { test } from "node:test";
import { readText, valuesIn } from "./read.testkit.ts";

const V = "class V<int x = 0> { int v = x; }\n";

// Each result is also llvm-tblgen's.
// biome-ignore format: a table
for (const [name, text, expected] of [
  ["defaults may use earlier arguments", "class C<int x, int y = !add(x, 1)> : V<y>; def A : C<1>;", "A=2"],
  ["named arguments", "class C<int x = 1, int y = 2> : V<!sub(x, y)>; def A : C<y = 5>;", "A=-4"],
  ["the last superclass wins", "class W { int v = 2; } def A : V<1>, W;", "A=2"],
  ["fields see later lets", "class C { int w = 1; int v = w; } def A : C { let w = 9; }", "A=9"],
  ["a forward declaration", "class C; class D { C c = ?; } class C : V<3>; def A : C;", "A=3"],
  ["a recursive class", "class F<int n> { int v = !if(!le(n, 1), 1, !mul(n, F<!sub(n, 1)>.v)); } def A : F<5>;", "A=120"],
  ["let of some bits", "def A { bits<4> v = 0; let v{3-2} = 2; let v{0} = 1; }", "A={ 1, 0, 0, 1 }"],
  ["bits of an unset field", "def A { bits<2> r; field bits<3> v; let v{2-1} = r; }", "A={ r{1}, r{0}, ? }"],
  ["a body's let beats an outer one", "let v = 1 in { def A : V<5>; def B : V { let v = 2; } }", "A=1 B=2"],
  ["multiclasses paste NAME", "multiclass M<int x> { def _a : V<x>; def b_#NAME : V; } defm X : M<4>;", "X_a=4 b_X=0"],
  ["nested defms", 'multiclass M { def a : V; def "" : V<1>; } multiclass N { defm m : M; } defm X : N;', "Xm=1 Xma=0"],
  ["multiclass inheritance", "multiclass M<int x> { def a : V<x>; } multiclass N : M<3> { def b : V; } defm X : N;", "Xa=3 Xb=0"],
  ["a defm adds classes", "multiclass M { def a; } defm X : M, V<6>;", "Xa=6"],
  ["a let around a defm beats the def's", "multiclass M { def a : V { let v = 1; } } let v = 2 in defm X : M;", "Xa=2"],
  ["NAME in a class", "class C { string v = NAME; } def A : C;", 'A="A"'],
  ["foreach over ranges and lists", "foreach i = {1-2, 7} in foreach j = [0] in def R#i#j : V<i>;", "R10=1 R20=2 R70=7"],
  ["a loop's variable hides a field", "class C { int n = 9; } foreach n = [1] in def A : C { int v = n; }", "A=1"],
  ["if and else", "foreach i = 0...2 in if !eq(i, 0) then def Z : V; else if !eq(i, 2) then { def T : V<i>; }", "T=2 Z=0"],
  ["defvar is scoped", "defvar x = 1; foreach i = [5] in { defvar x = i; def A : V<x>; } def B { defvar y = x; int v = y; }", "A=5 B=1"],
  ["defsets nest", "class C; defset list<C> all = { def p : C; defset list<C> some = { def q : C; } } def A { list<C> v = all # some; }", "A=[p, q, q]"],
  ["deftype", "deftype Pair = bits<2>; def A { Pair v = 2; }", "A={ 1, 0 }"],
  ["assertions that hold", 'class C<int x> : V<x> { assert !gt(x, 0), "no"; } def A : C<1>; assert A.v, "no";', "A=1"],
  ["equal anonymous records are one", "class C<int x> { int n = x; } def A : V<!eq(C<1>, C<1>)>;", "A=1"],
  ["names may start with digits", "def 2x : V<2>;", "2x=2"],
  ["comments nest", "/* a /* b */ def B : V; */ def A : V; // def C : V;", "A=0"],
  ["a bare CR ends a comment", "// a\rdef A : V;", "A=0"],
  ["the preprocessor", "#define P\n#ifdef P\ndef A : V;\n#ifndef P\ndef B : V;\n#else\ndef C : V;\n#endif\n#else\n!junk\n#endif\n", "A=0 C=0"],
]) {
  test(name, () => assert.equal(valuesIn(V + text), expected));
}

test("only plain anonymous defs of the unread classes are passed over", () => {
  const read = (text) =>
    readText(`class U<string s> { string v = s; } class K<string s> : U<s>;\n${text}`, { unreadClasses: ["U"] })
      .all()
      .map((record) => record.get("v"));
  assert.deepEqual(read('def : U<"a;\\"" # "b">; def : K<"other">; def A : U<"named">;'), ["other", "named"]);
  assert.deepEqual(read('def : U<"a"> { let v = "body"; } def : U</* ; */ "comment">;'), ["body", "comment"]);
  assert.deepEqual(read('def : U<\n#ifdef X\n"a">;\n#else\n"directive">;\n#endif\n'), ["directive"]);
  assert.throws(() => read('def : U<"a">\ndef A : K<"b">;'), /expected '\{'/);
});

const LISTS = "class L<list<int> x = []> { list<int> v = x; }\n";

// From the sources and documents of LLVM 22 and 23.
// biome-ignore format: a table
for (const [name, text, expected] of [
  ["let append and prepend in a body", "class M : L<[1]> { let append v = [2]; } def A : M { let prepend v = [0]; let append v = [3]; }", "A=[0, 1, 2, 3]"],
  ["the outermost let appends first", "let append v = [2] in let append v = [3] in def A : L<[1]>;", "A=[1, 2, 3]"],
  ["let append around a defm", "multiclass M<int n> { def a : L<[n]>; } let v = [5] in let append v = [6] in defm X : M<1>; let prepend v = [0] in defm Y : M<2>;", "Xa=[5, 6] Ya=[0, 2]"],
  ["let append on text, a dag and an unset field", 'def op; def A { string v = "a"; let append v = "b"; } def B { dag v = (op 1); let prepend v = (op 2); } def C { list<int> v; let append v = [1]; }', 'A="ab" B=(op 2, 1) C=[1]'],
  ["a field may be called append", "def A { int append = 1; let append = 2; int v = append; }", "A=2"],
  ["!sort is stable", 'def A { list<int> v = !sort(x, [21, 3, 12, 20], !div(x, 10)); } def B { list<string> v = !sort(x, ["b", "a"], x); }', 'A=[3, 12, 21, 20] B=["a", "b"]'],
  ["!switch", 'class S<string s> { int v = !switch(s, "a": 1, "b": 2, 9); } def A : S<"b">; def B : S<"z">;', "A=2 B=9"],
  ["the name of a dag's operator", 'def op; def A { string v = !getdagopname(!setdagopname((op 1), "n")); }', 'A="n"'],
]) {
  test(name, () => assert.equal(valuesIn(LISTS + text), expected));
}

test("let append needs a field that can be joined", () => {
  assert.throws(() => readText("def A { int v = 1; let append v = 2; }"), /Cannot append to field 'v'/);
  assert.throws(() => readText("def A { bits<2> v; let append v{0} = 1; }"), /bit range/);
});

test("releases differ on !con and on the arguments of a multiclass", () => {
  const joined = "def op; def A { dag v = !con((op 1), (op:$n 2)); }";
  const nameIn = (options) => readText(joined, options).get("A").getDag("v").operatorName;
  assert.deepEqual([nameIn({}), nameIn({ conKeepsName: true })], [undefined, "n"]);
  const loose = 'multiclass M<int unused> { def a; } defm X : M<"text">;';
  assert.throws(() => readText(loose));
  assert.equal(readText(loose, { looseMulticlasses: true }).get("Xa").name, "Xa");
});
