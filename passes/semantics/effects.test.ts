// Each row is judged twice: by testing, and by the solver with next to no testing.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { verdictOn } from "./equiv.testkit.ts";
import { chooseSolver, Solver } from "./proof/solver.ts";

const place = { cwd: ".", env: process.env };
const solver = new Solver(chooseSolver({ prove: true }, place), place);
after(() => solver.close());

const module = `--- |
  @g = external global [8 x i32], align 4
  @w = extern_weak global i8
  define void @f() { ret void }
  declare void @ext()
  declare void @pure() memory(none) willreturn nounwind
...
`;
const keys = "tracksRegLiveness: true\nstack: [{ id: 0, size: 32, alignment: 4 }]";
const ENTRY =
  "liveins: $x0, $x1, $w2, $w3, $x4; %p:p0 = COPY $x0; %q:p0 = COPY $x1; %a:s32 = COPY $w2; %b:s32 = COPY $w3; %k:s64 = G_CONSTANT i64 4";

const load = (how = "load", from = "%p") => `%v:s32 = G_LOAD ${from} :: (${how} (s32))`;
const store = (how = "store", to = "%q") => `G_STORE %a, ${to} :: (${how} (s32))`;
const call = (callee = "@ext") => `BL ${callee}, csr_aarch64_aapcs, implicit-def $lr, implicit $sp`;
const [KEEP, FRAME] = ["$w19 = COPY %v", "%s:p0 = G_FRAME_INDEX %stack.0"];
const bitsOf = (address) => `%s:p0 = ${address}; %i:s64 = G_PTRTOINT %s`;
const OFFSET = (opcode, by) => `%c:s64 = G_CONSTANT i64 ${by}; %r:s64 = ${opcode} %i, %c; $x0 = COPY %r`;
const MIXED =
  "%m:s32 = G_CONSTANT i32 1103515245; %h:s32 = G_MUL %a, %m; %t:s32 = G_LSHR %h, %k; %y:s32 = G_XOR %h, %t";
const ifNeedle = (body) =>
  `${MIXED}; %e:s1 = G_ICMP intpred(eq), %y, %m; G_BRCOND %e, %bb.1; G_BR %bb.2; bb.1:; ${body}; bb.2:; $w0 = COPY %a`;

// biome-ignore format: a table
const ROWS = [
  ["a volatile load is deleted", `${load("volatile load")}; $w0 = COPY %a`, "$w0 = COPY %a", /32-bit volatile load before/],
  ["a volatile store is doubled", store("volatile store"), `${store("volatile store")}; ${store("volatile store")}`, /volatile store after/],
  ["an ordering is weakened", load("load acquire"), load("load monotonic"), /acquire load before and a 32-bit monotonic load/],
  ["an ordering is strengthened", `${load("load monotonic")}; ${store()}`, `${load("load acquire")}; ${store()}`],
  ["a plain store passes a volatile load", `${load("volatile load")}; ${store()}`, `${store()}; ${load("volatile load")}`],
  ["a store sinks below a release", `${store()}; G_FENCE 5, 1`, `G_FENCE 5, 1; ${store()}`, /only the second stores/],
  ["a store sinks below an acquire", `${store()}; G_FENCE 4, 1`, `G_FENCE 4, 1; ${store()}`],
  ["a load rises above an acquire", `G_FENCE 4, 1; ${load()}; ${KEEP}`, `${load()}; G_FENCE 4, 1; ${KEEP}`, /only the second loads/],
  ["a load rises above a call", `${call()}; ${load()}; ${KEEP}`, `${load()}; ${call()}; ${KEEP}`, /only the second loads/],
  ["or above one that touches no memory", `${call("@pure")}; ${load()}; ${KEEP}`, `${load()}; ${call("@pure")}; ${KEEP}`],
  ["a call cannot see a private object", `${FRAME}; ${store("store", "%s")}; ${call()}; ${load("load", "%s")}; ${KEEP}`, `${FRAME}; ${call()}; ${store("store", "%s")}; $w19 = COPY %a`],
  ["but can see one that escapes", `${FRAME}; $x20 = COPY %s; ${store("store", "%s")}; ${call()}`, `${FRAME}; $x20 = COPY %s; ${call()}; ${store("store", "%s")}`, /%stack.0\] at a call/],
  ["a load is added", "$w0 = COPY %a", `${load()}; $w0 = COPY %a`, /only the second loads .* may fault/],
  ["a store writes back what was there", `${load()}; ${KEEP}`, `${load()}; ${KEEP}; G_STORE %v, %p :: (store (s32))`, /may fault or race/],
  ["a load changes its address space", `%r:p1 = COPY $x4; %v:s32 = G_LOAD %r :: (load (s32), addrspace 1); ${KEEP}`, `%r:p3 = COPY $x4; %v:s32 = G_LOAD %r :: (load (s32), addrspace 3); ${KEEP}`, /address space 3/],
  ["a return is dropped", "$w0 = COPY %a; RET_ReallyLR implicit $w0", "$w0 = COPY %a", /RET_ReallyLR \$w0 before and the end/],
  ["a returned register is dropped", "$w0 = COPY %a; RET_ReallyLR implicit $w0", "$w0 = COPY %a; RET_ReallyLR", /RET_ReallyLR after/],
  ["an address loses its upper half", `${bitsOf("G_GLOBAL_VALUE @g")}; $x0 = COPY %i`, `${bitsOf("G_GLOBAL_VALUE @g")}; ${OFFSET("G_AND", 0xffffffff)}`, /the address of @g/],
  ["an address has its stated alignment", `${bitsOf("G_FRAME_INDEX %stack.0")}; ${OFFSET("G_ADD", 3)}`, `${bitsOf("G_FRAME_INDEX %stack.0")}; ${OFFSET("G_OR", 3)}`],
  ["and no more", `${bitsOf("G_FRAME_INDEX %stack.0")}; ${OFFSET("G_ADD", 4)}`, `${bitsOf("G_FRAME_INDEX %stack.0")}; ${OFFSET("G_OR", 4)}`, /\$x0 is/],
  ["a symbol leads to no stack object that only AFTER has", ...["", `${FRAME}; ${store("store", "%s")}; `].map((spill) => `${spill}%g:p0 = G_GLOBAL_VALUE @w; %i:s64 = COPY $x4; %e:p0 = G_PTR_ADD %g, %i; ${load("load", "%e")}; ${KEEP}`)],
  ["a weak symbol may be null", `${bitsOf("G_GLOBAL_VALUE @w")}; %z:s64 = G_CONSTANT i64 0; %r:s32 = G_ICMP intpred(ne), %i, %z; $w0 = COPY %r`, "%r:s32 = G_CONSTANT i32 1; $w0 = COPY %r", /\$w0 is 0 before/],
  ["a select gains a fast-math flag", "%c:s1 = G_TRUNC %a; %r:s32 = G_SELECT %c, %a, %b; $s0 = COPY %r", "%c:s1 = G_TRUNC %a; %r:s32 = nnan G_SELECT %c, %a, %b; $s0 = COPY %r", /poison after/],
  ["two uses of undefined bits need not agree", "%r:s32 = G_CONSTANT i32 0; $w0 = COPY %r", "%t:s8 = G_TRUNC %a; %u:s32 = G_ANYEXT %t; %c:s32 = COPY %u; %r:s32 = G_XOR %c, %c; $w0 = COPY %r", /junk in undefined bits/],
  ["unless they are frozen", "%r:s32 = G_CONSTANT i32 0; $w0 = COPY %r", "%u:s32 = G_IMPLICIT_DEF; %c:s32 = G_FREEZE %u; %r:s32 = G_XOR %c, %c; $w0 = COPY %r"],
  ["a division rises above a call that may exit", `${call()}; %r:s32 = G_UDIV %a, %b; $w0 = COPY %r`, `%r:s32 = G_UDIV %a, %b; ${call()}; $w0 = COPY %r`, /only the second has undefined/],
  ["a load sinks below a release", `${load()}; G_FENCE 5, 1; ${KEEP}`, `G_FENCE 5, 1; ${load()}; ${KEEP}`, /only the second loads/],
  ["a dead load follows a call that may free it", `${load()}; ${call()}; ${KEEP}`, `${load()}; ${call()}; %d:s32 = G_LOAD %p :: (load (s32)); ${KEEP}`, /only the second loads/],
  ["a fence is strengthened", "G_FENCE 4, 1", "G_FENCE 7, 1"],
  ["a freeze of an argument is dropped", "%f:s32 = G_FREEZE %a; $w0 = COPY %f", "$w0 = COPY %a", /poison in \$w2 = 1/],
  ["a dead store to the frame is dropped", `${FRAME}; ${store("store", "%s")}; $w0 = COPY %a`, "$w0 = COPY %a"],
  ["a load passes the end of a lifetime", `${FRAME}; ${store("store", "%s")}; ${load("load", "%s")}; LIFETIME_END %stack.0; ${KEEP}`, `${FRAME}; ${store("store", "%s")}; LIFETIME_END %stack.0; ${load("load", "%s")}; ${KEEP}`, /\$w19 is/],
  ["a pointer may be a global", `%g:p0 = G_GLOBAL_VALUE @g; ${store()}; G_STORE %b, %g :: (store (s32))`, `%g:p0 = G_GLOBAL_VALUE @g; G_STORE %b, %g :: (store (s32)); ${store()}`, /\[@g\] is/],
  ["a strict operation changes its operands", "%r:s32 = G_STRICT_FDIV %a, %b; $w0 = COPY %a", "%r:s32 = G_STRICT_FDIV %a, %a; $w0 = COPY %a", /source 2 of G_STRICT_FDIV/],
  ["a short copy is a load and a store", "G_MEMMOVE %q, %p, %k, 0 :: (store (s32)), (load (s32))", `${load()}; G_STORE %v, %q :: (store (s32))`],
  ["a branch becomes a select", "%c:s1 = G_ICMP intpred(slt), %a, %b; G_BRCOND %c, %bb.2; bb.1:; bb.2:; %r:s32 = G_PHI %a, %bb.0, %b, %bb.1; $w0 = COPY %r", "%r:s32 = G_SMIN %a, %b; $w0 = COPY %r"],
];

for (const [name, first, second, difference] of ROWS) {
  test(name, async () => {
    const judge = (more) => verdictOn(`${ENTRY}; ${first}`, `${ENTRY}; ${second}`, { module, keys, ...more });
    const [tested, proved] = [await judge(), await judge({ solver, effort: { inputs: 1, seed: 1 } })];
    assert.match(tested, difference ? /^DIFFERENT/ : /^SAME/);
    assert.match(tested, difference ?? /tried/);
    assert.match(proved, difference ? /^DIFFERENT/ : /^SAME: proved$/);
  });
}

test("a solver finds the one input that testing misses, in registers and in memory", async () => {
  for (const [first, second] of [
    [ifNeedle("$w1 = COPY %b"), ifNeedle("$w1 = COPY %a")],
    [ifNeedle(store()), ifNeedle(store("store", "%p"))],
  ]) {
    const versions = [first, second].map(
      (body) =>
        `%p:p0 = COPY $x0; %q:p0 = COPY $x1; %a:s32 = G_LOAD %p :: (load (s32)); %b:s32 = COPY $w3; %k:s64 = G_CONSTANT i64 13; ${body}`,
    );
    assert.match(await verdictOn(...versions), /^SAME/);
    assert.match(await verdictOn(...versions, { solver }), /^DIFFERENT: with .*\[0x0\] = 0x/);
  }
});

test("what cannot be proved keeps its tested verdict, and says so", async () => {
  const loop =
    "%n:s2 = G_TRUNC %a; %o:s2 = G_CONSTANT i2 1; bb.1:; %i:s2 = G_PHI %n, %bb.0, %j, %bb.1; %j:s2 = G_SUB %i, %o; G_BRCOND %j, %bb.1; bb.2:; $w0 = COPY %a";
  assert.match(
    await verdictOn(`${ENTRY}; ${loop}`, `${ENTRY}; ${loop}`, { solver, keys }),
    /^SAME: .*tried; not proved: it has a loop$/,
  );
  const [sum, product] = ["G_FADD %a, %a", "G_FMUL %a, %two"].map(
    (each) => `${ENTRY}; %two:s32 = G_FCONSTANT float 2.0; %r:s32 = ${each}; $s0 = COPY %r`,
  );
  assert.match(
    await verdictOn(sum, product, { solver }),
    /^SAME: .*not proved: the solver does not know how floats round/,
  );
});

const SINE = (argument) =>
  `$s0 = COPY ${argument}; BL &sinf, csr_aarch64_aapcs, implicit-def $lr, implicit $sp, implicit $s0, implicit-def $s0; %r:s32 = COPY $s0`;
const SHIFTED = "%s:s32 = G_SHL %a, %b; %z:s32 = G_CONSTANT i32 0";
const FROZEN = "%t:s8 = G_TRUNC %a; %u:s32 = G_ANYEXT %t";

// biome-ignore format: a table
for (const [name, first, second, reason, args] of [
  ["a value that is kept in a register across a routine", "%r:s32 = G_FSIN %a; $s0 = COPY %r; $w0 = COPY $w9", `${SINE("%a")}; $s0 = COPY %r; $w0 = COPY $w9`, /\$w9 is read after a call/],
  ["a register that is read after any call", `$w19 = COPY $w9; ${call("&ext")}`, `${call("&ext")}; $w19 = COPY $w9`, /\$w9 is read after a call/],
  ["a call that becomes a tail call", `${call("&ext")}; RET_ReallyLR`, "TCRETURNdi &ext, 0, csr_aarch64_aapcs, implicit $sp", /tail call/],
  ["a branch that loses its freeze", ...["%f", "%a"].map((on) => `%f:s32 = G_FREEZE %a; G_BRCOND ${on}, %bb.2; bb.1:; $w1 = COPY %b; bb.2:; $w0 = COPY %b`), /come from undefined ones/],
  ["a new fast-math flag", ...["", "reassoc"].map((flag) => `%r:s32 = ${flag} G_FADD %a, %b; $s0 = COPY %r`), /only the second has the flag 'reassoc'/],
  ["a dropped freeze of undefined bits", `${FROZEN}; %f:s32 = G_FREEZE %u; $w0 = COPY %f`.replace("%a", "%k"), `${FROZEN}; $w0 = COPY %u`.replace("%a", "%k"), /only the first freezes/],
  ["poison that a mask hides", `${SHIFTED}; $w0 = COPY %z`, `${SHIFTED}; %r:s32 = G_AND %s, %z; $w0 = COPY %r`, /may mask poison/],
  ["a frozen value that is used twice", `${FROZEN}; %f:s32 = G_FREEZE %u; %r:s32 = G_SUB %f, %f; $w0 = COPY %r`, `${FROZEN}; %f:s32 = G_FREEZE %u; %g:s32 = G_FREEZE %u; %r:s32 = G_SUB %f, %g; $w0 = COPY %r`, /bits that come from undefined ones/],
  ["a loop that may run past the step limit", ...Array(2).fill("bb.1:; G_BRCOND %a, %bb.1; bb.2:; $w0 = COPY %b"), /runs past the step limit/],
  ["a fusion that -fp-contract allows", "%m:s32 = G_FMUL %a, %b; %r:s32 = G_FADD %m, %a; $s0 = COPY %r", "%r:s32 = G_FMA %a, %b, %a; $s0 = COPY %r", /may be computed in other ways/, ["-fp-contract=fast"]],
  ["undefined behaviour that follows a split access", ...["%v:s128 = G_LOAD %p :: (volatile load (s128))", "%v:s64 = G_LOAD %p :: (volatile load (s64)); %d:s32 = G_UDIV %a, %b"].map((body) => `${body}; $w0 = COPY %a`), /volatile access of 128 bits/],
  ["a volatile vector, which a target may lack", "%v:<2 x s16> = G_LOAD %p :: (volatile load (<2 x s16>))", "%v:s16 = G_LOAD %p :: (volatile load (s16))", /volatile access of 32 bits/],
  ["a volatile access that is not aligned", "%v:s32 = G_LOAD %p :: (volatile load (s32), align 2)", "%v:s16 = G_LOAD %p :: (volatile load (s16))", /volatile access of 32 bits/],
  ["a volatile access that is too wide to stay whole", "%v:s128 = G_LOAD %p :: (volatile load (s128))", "%v:s64 = G_LOAD %p :: (volatile load (s64))", /volatile access of 128 bits/],
]) {
  test(`${name} is never SAME`, async () => {
    const verdict = await verdictOn(`${ENTRY}; ${first}`, `${ENTRY}; ${second}`, { solver, args });
    assert.match(verdict, /^UNKNOWN/);
    assert.match(verdict, reason);
  });
}

test("subnormals follow the function's mode", async () => {
  const isZero = (how) => `%a:s32 = COPY $s0; %z:s32 = G_FCONSTANT float 0.0; %r:s32 = ${how}; $w0 = COPY %r`;
  const [compared, zeros, tiny] = ["G_FCMP floatpred(oeq), %a, %z", "G_IS_FPCLASS %a, 96", "G_IS_FPCLASS %a, 240"].map(
    isZero,
  );
  const kinds = (mode) =>
    Promise.all(
      [zeros, tiny].map(
        async (other) => (await verdictOn(compared, other, { args: [`-denormal-fp-math=${mode}`] })).split(":")[0],
      ),
    );
  assert.deepEqual(await kinds("ieee"), ["SAME", "DIFFERENT"]);
  assert.deepEqual(await kinds("preserve-sign"), ["DIFFERENT", "SAME"]);
  assert.deepEqual(await kinds("dynamic"), ["DIFFERENT", "DIFFERENT"]);
});

test("rounding an integer twice shows on any seed", async () => {
  const convert = (body) => `%v:s64 = COPY $x0; ${body}; $s0 = COPY %f`;
  const versions = ["%f:s32 = G_UITOFP %v", "%d:s64 = G_UITOFP %v; %f:s32 = G_FPTRUNC %d"].map(convert);
  for (const seed of [1, 2, 3])
    assert.match(await verdictOn(...versions, { effort: { inputs: 300, seed } }), /^DIFFERENT/);
});
