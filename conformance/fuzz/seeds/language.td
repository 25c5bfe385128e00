class C<int x, int y = !add(x, 1)> { int v = !mul(x, y); }
def A : C<1>;
def B : C<2, y = 5> { let v = A.v; }

class F<int n> { int v = !if(!le(n, 1), 1, !mul(n, F<!sub(n, 1)>.v)); }
def A : F<4>;

def A { bits<2> r; field bits<4> v = { 1, 0b0, ?, ? }; let v{1-0} = r; bit b = v{3}; bits<3> w = 6{0...2}; }

class V<int x = 0> { int v = x; string n = NAME; }
multiclass M<int x> { def _a : V<x>; def b#NAME : V; }
multiclass N : M<3> { defm m : M<1>; }
let v = 2 in defm X : N;

foreach i = {1-2, 7} in foreach j = [0, 1] in {
  defvar k = !shl(i, j);
  if !gt(k, 2) then def R#i#j { int v = k; } else { def; }
}

class K { int n = 1; } deftype T = list<K>;
defset T S = { def a : K; def b : K; }
def A { list<int> v = !foreach(x, !filter(y, S, !ne(y, a)), x.n); }

def op; def a;
def A { dag d = !con((op:$o a:$x, $y), (op "s", (op 1))); dag e = !setdagarg(!foreach(x, d, !subst(a, op, x)), "x", [1]); }

def op; def A { dag d = !dag(op, [1, 2], ["a", ?]); int n = !getdagarg<int>(d, 0); string s = !getdagname(!setdagop(d, !getdagop(d)), 0); }

def A { string s = "a\t" "b" # 1; code c = [{ x }]; string v = !interleave([!substr(s, 1, 2), !toupper(c), !repr([s])], "+"); }

def A { list<int> l = !range(1, 9, 2); list<int> v = !listconcat(l[2...0, 1], !tail(l), !listsplat(l[1], 2), []<int>); }

def A { list<list<int>> l = [[1], [2, 3]]; int v = !foldl(0, !listflatten(l), s, x, !add(s, !size(!listremove(l[0], [x])))); }

class K; def k : K;
def A { bit e = !exists<K>("k"); int i = !isa<K>(!cast<K>("k")); list<K> v = !instances<K>("k.*"); }

class C<int n> { assert !lt(n, 5), "big" # n; string v = !cond(!eq(n, 0) : "a", !match("ab", "a+") : "b", true : "c"); }
def A : C<1>; dump "x" # A; assert 1, "m";

#define M
#ifdef M
class C; /* a /* b */ */ class C { int v = -0x10; } // c
#else
include "none.td"
#endif
let v<1> = 1 in def A { bits<2> v = !div(7, !logtwo(4)); }
