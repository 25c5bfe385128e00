import assert from "node:assert/strict";
import { test } from "node:test";
import { DEFAULT_EFFORT } from "./check.ts";
import { verdictOn } from "./equiv.testkit.ts";

/** From %a and %b, which are `$w0` and `$w1`, to %r. */
const onWords = (body) => `%a:s32 = COPY $w0; %b:s32 = COPY $w1; ${body}; $w0 = COPY %r`;
const throughPointer = (body) => `%p:p0 = COPY $x2; %one:s64 = G_CONSTANT i64 1; %q:p0 = G_PTR_ADD %p, %one; ${body}`;

async function expect(before, after, pattern, settings = {}) {
  assert.match(await verdictOn(before, after, settings), pattern);
}

/** The second is more defined than the first. */
async function refines(looser, firmer, pattern) {
  await expect(onWords(looser), onWords(firmer), /^SAME/);
  await expect(onWords(firmer), onWords(looser), pattern);
}

test("a difference comes with a shrunk input, both results and the instruction", () =>
  expect(
    onWords("%s:s32 = G_ADD %a, %b; %r:s32 = G_XOR %s, %a"),
    onWords("%s:s32 = G_SUB %a, %b; %r:s32 = G_XOR %s, %a"),
    /^DIFFERENT: with \$w0 = 0, \$w1 = (0x)?[1248]0*, \$w0 is \w+ before and \w+ after; they part at `%s:_\(s32\) = G_SUB .*which was `%s:_\(s32\) = G_ADD/,
  ));

test("a store of an undefined bit may be dropped, zeros above it and all, but not that of a defined one", async () => {
  const store = (value) => throughPointer(`%b:s1 = ${value}; G_STORE %b, %p :: (store (s1)); $x0 = COPY %q`);
  const none = throughPointer("$x0 = COPY %q");
  await expect(store("G_IMPLICIT_DEF"), none, /^SAME/);
  await expect(store("G_TRUNC %one"), none, /^DIFFERENT/);
});

test("AFTER may be more defined, and never less", async () => {
  await refines(
    "%t:s8 = G_TRUNC %a; %r:s32 = G_ANYEXT %t",
    "%t:s8 = G_TRUNC %a; %r:s32 = G_ZEXT %t",
    /^DIFFERENT.*in undefined bits/,
  );
  await refines(
    "%r:s32 = nsw G_ADD %a, %b",
    "%r:s32 = G_ADD %a, %b",
    /^DIFFERENT.*the poison comes from `%r:_\(s32\) = nsw G_ADD/,
  );
  await refines("%r:s32 = G_CTLZ_ZERO_UNDEF %a", "%r:s32 = G_CTLZ %a", /^DIFFERENT: with \$w0 = 0,/);
  await refines(
    "%r:s32 = G_SHL %a, %b",
    "%s:s32 = G_SHL %a, %b; %r:s32 = G_FREEZE %s",
    /^DIFFERENT.*undefined before and poison after/,
  );
  await refines(
    "%d:s32 = G_UDIV %a, %b; %r:s32 = COPY %a",
    "%r:s32 = COPY %a",
    /^DIFFERENT.*only the second has undefined behaviour, a division/,
  );
});

test("a select hides poison, and logic on one bit does not", async () => {
  const bits = "%x:s1 = G_TRUNC %a; %s:s32 = nuw G_ADD %b, %b; %y:s1 = G_TRUNC %s; %no:s1 = G_CONSTANT i1 0";
  await refines(
    `${bits}; %z:s1 = G_AND %x, %y; %r:s32 = G_ZEXT %z`,
    `${bits}; %z:s1 = G_SELECT %x, %y, %no; %r:s32 = G_ZEXT %z`,
    /^DIFFERENT/,
  );
});

test("undefined bits spoil only what they reach", () =>
  expect(
    onWords("%t:s8 = G_TRUNC %a; %w:s32 = G_ANYEXT %t; %r:s32 = G_ADD %w, %b"),
    onWords("%r:s32 = G_XOR %a, %b"),
    /^DIFFERENT.*\(bits 0xffffff00 undefined\) before/,
  ));

test("the one input that a comparison singles out is found", () => {
  const mixed = "%k:s32 = G_CONSTANT i32 305419896; %s:s32 = G_ADD %a, %b";
  return expect(
    onWords(`${mixed}; %r:s32 = G_ICMP intpred(ult), %s, %k`),
    onWords(`${mixed}; %r:s32 = G_ICMP intpred(ule), %s, %k`),
    /^DIFFERENT/,
  );
});

test("few inputs are all tried", () => {
  const bytes = "%x:s8 = G_TRUNC %a; %y:s4 = G_TRUNC %b; %z:s8 = G_ZEXT %y";
  const version = (operands) => onWords(`${bytes}; %m:s8 = G_MUL ${operands}; %r:s32 = G_ZEXT %m`);
  return expect(version("%x, %z"), version("%z, %x"), /^SAME: all 4096 inputs tried$/, { effort: DEFAULT_EFFORT });
});

test("what cannot be told is unknown", async () => {
  const unknown = (body, pattern) => expect(body, body, pattern);
  await unknown("%a:s32 = COPY $w0; RET_ReallyLR", /^UNKNOWN: it has nothing to observe/);
  await unknown(onWords("%r:s32 = G_IMPLICIT_DEF"), /^UNKNOWN: its results are undefined on every input/);
  await unknown(
    onWords("%z:s32 = G_CONSTANT i32 0; %r:s32 = G_UDIV %a, %z"),
    /^UNKNOWN: every input gives undefined behaviour/,
  );
  await unknown(onWords("%r:s32 = G_READCYCLECOUNTER"), /^UNKNOWN: G_READCYCLECOUNTER has no meaning/);
  await unknown("G_BR %bb.1; bb.1:; G_BR %bb.1", /^UNKNOWN: on some inputs it runs past the step limit/);
  await expect(
    "$w0 = COPY $w1",
    "$w0 = COPY $w1; G_BR %bb.1; bb.1:; G_BR %bb.1",
    /^UNKNOWN.*only the second version runs past/,
  );
});

test("rounding that a flag allows is no difference", async () => {
  const sum = (flag, left, right) =>
    onWords(`%c:s32 = COPY $w2; %s:s32 = ${flag} G_FADD ${left}; %r:s32 = ${flag} G_FADD ${right}`);
  await expect(sum("", "%a, %b", "%s, %c"), sum("", "%b, %c", "%a, %s"), /^DIFFERENT/);
  await expect(
    sum("reassoc", "%a, %b", "%s, %c"),
    sum("reassoc", "%b, %c", "%a, %s"),
    /^UNKNOWN: results differ, but G_FADD/,
  );
});

test("memory has the target's byte order", async () => {
  const whole = throughPointer("%v:s32 = COPY $w0; G_STORE %v, %p :: (store (s16), align 1)");
  const bytes = (low, high) =>
    throughPointer(
      `%v:s32 = COPY $w0; %h:s8 = G_EXTRACT %v, 8; G_STORE %v, ${low} :: (store (s8)); G_STORE %h, ${high} :: (store (s8))`,
    );
  await expect(whole, bytes("%p", "%q"), /^SAME/);
  await expect(whole, bytes("%q", "%p"), /^DIFFERENT.*\[0x0\] is/);
  await expect(whole, bytes("%q", "%p"), /^SAME/, { triple: "aarch64_be" });
  await expect(whole, bytes("%p", "%q"), /^DIFFERENT/, { triple: "aarch64_be" });
});

test("a wider store, a claim of more alignment and a reordered load all show", async () => {
  const store = (access) => throughPointer(`%v:s32 = COPY $w0; G_STORE %v, %p :: (store ${access})`);
  await expect(store("(s16)"), store("(s32), align 2"), /^DIFFERENT/);
  await expect(store("(s32), align 1"), store("(s32)"), /^DIFFERENT.*less than its stated alignment/);
  const [load, write] = ["%r:s32 = G_LOAD %o :: (load (s32))", "G_STORE %a, %p :: (store (s32))"];
  const ordered = (...lines) => onWords(throughPointer(`%o:p0 = COPY $x3; ${lines.join("; ")}`));
  await expect(ordered(load, write), ordered(write, load), /^DIFFERENT/);
});

test("an aligned load may be widened, even at the top of memory", () => {
  const load = (type) =>
    `%p:p0 = G_CONSTANT i64 -4; %w:s32 = G_LOAD %p :: (load (${type}), align 4); %t:s24 = G_TRUNC %w; %r:s32 = G_ZEXT %t; $w0 = COPY %r`;
  return expect(load("s24"), load("s32"), /^SAME/);
});

test("a block that is too long to copy still has its length compared", async () => {
  const copy = (extension) =>
    `%to:p0 = COPY $x0; %from:p0 = COPY $x1; %n:s32 = COPY $w2; %size:s64 = ${extension} %n; ` +
    "G_MEMMOVE %to, %from, %size, 0 :: (store (s8)), (load (s8))";
  await expect(copy("G_ZEXT"), copy("G_ZEXT"), /^SAME/);
  await expect(copy("G_ZEXT"), copy("G_SEXT"), /^DIFFERENT.*\$w2 = 0x80000000/);
});

test("the phis of a block take their values at once", async () => {
  const loop = (count) =>
    onWords(
      `%n:s32 = G_CONSTANT i32 ${count}; %one:s32 = G_CONSTANT i32 1; bb.1:; %x:s32 = G_PHI %a, %bb.0, %r, %bb.1; ` +
        "%r:s32 = G_PHI %b, %bb.0, %x, %bb.1; %i:s32 = G_PHI %n, %bb.0, %j, %bb.1; %j:s32 = G_SUB %i, %one; G_BRCOND %j, %bb.1; bb.2:",
    );
  const versions = (count) => [onWords("%r:s32 = COPY %a"), loop(count)].map((body) => `liveins: $w0, $w1; ${body}`);
  await expect(...versions(4), /^SAME/, { keys: "tracksRegLiveness: true" });
  await expect(...versions(3), /^DIFFERENT/, { keys: "tracksRegLiveness: true" });
});

test("registers that overlap hold the same bits", async () => {
  await expect("%w:s64 = COPY $x1; %r:s32 = G_TRUNC %w; $w0 = COPY %r", "$w0 = COPY $w1", /^SAME/);
  const upper = "%w:s64 = COPY $vgpr0_vgpr1; %l:s32, %h:s32 = G_UNMERGE_VALUES %w; S_ENDPGM 0, implicit %h";
  await expect(upper, "%h:s32 = COPY $vgpr1; S_ENDPGM 0, implicit %h", /^SAME/, { triple: "amdgcn" });
  await expect(upper, "%h:s32 = COPY $vgpr0; S_ENDPGM 0, implicit %h", /^DIFFERENT/, { triple: "amdgcn" });
});

test("a write that is dropped or added shows", async () => {
  await expect("$w0 = COPY $w1; $w2 = COPY $w1", "$w0 = COPY $w1", /^DIFFERENT.*\$w2 is/);
  await expect("$w0 = COPY $w1", "$w0 = COPY $w1; $w2 = COPY $w1", /^DIFFERENT.*\$w2 is/);
});

const call = (callee, first, second) =>
  `$w0 = COPY ${first}; $w1 = COPY ${second}; ` +
  `BL ${callee}, csr_aarch64_aapcs, implicit-def $lr, implicit $sp, implicit $w0, implicit $w1, implicit-def $w0; %r:s32 = COPY $w0`;

test("a routine computes what its name says", async () => {
  const division = onWords("%r:s32 = G_SDIV %a, %b");
  await expect(division, onWords(call("&__divsi3", "%a", "%b")), /^SAME/);
  await expect(division, onWords(call("&__divsi3", "%b", "%a")), /^DIFFERENT/);
  await expect(division, onWords(call("&__udivsi3", "%a", "%b")), /^DIFFERENT/);
  await expect(division, onWords(call("&divide", "%a", "%b")), /^UNKNOWN: &divide has no meaning/);
});

test("other calls must keep their callee, their arguments and the memory that they see", async () => {
  const module = "--- |\n  define void @f() { ret void }\n  declare void @g()\n  declare void @h()\n...\n";
  const [store, usual] = [throughPointer("G_STORE %a, %p :: (store (s32))"), call("@g", "%a", "%b")];
  await expect(onWords(usual), onWords(usual), /^SAME/, { module });
  await expect(onWords(usual), onWords(call("@h", "%a", "%b")), /^DIFFERENT.*a call of @g.* before and a call of @h/, {
    module,
  });
  await expect(onWords(usual), onWords(call("@g", "%a", "%a")), /^DIFFERENT.*\$w1 of a call of @g/, { module });
  await expect(
    onWords(`${store}; ${usual}`),
    onWords(`${usual}; ${store}`),
    /^DIFFERENT.*only the second stores to \[0x0\] at that point/,
    {
      module,
    },
  );
});
