// Typed low-level types, through the built-in passes and `equiv`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { functionOf, verdictOn } from "../../semantics/equiv.testkit.ts";
import { runLlc } from "../../tools/llc/llc.testkit.ts";

async function after(passes, body) {
  const { status, stdout, stderr } = await runLlc(functionOf(body), [
    `-run-pass=${passes}`,
    "-verify-machineinstrs",
    "-verify-semantics",
  ]);
  assert.equal(status, 0, stderr);
  return stdout.slice(stdout.indexOf("bb.0"));
}

test("the legalizer decides as for untyped values, and keeps their kinds", async () => {
  const body =
    "%a:i32 = COPY $w0; %b:i8 = G_TRUNC %a; %c:i8 = G_CTLZ_ZERO_POISON %b; %d:i32 = G_ZEXT %c; $w0 = COPY %d";
  const [typed, untyped] = await Promise.all(
    [body, body.replaceAll(":i", ":s")].map((each) => after("legalizer", each)),
  );
  assert.equal(typed.replaceAll(/\(i(\d+)\)/g, "(s$1)"), untyped);
  assert.doesNotMatch(typed, /\(s\d+\)|ZERO_UNDEF/);
  assert.match(
    await after("legalizer", "%a:f16 = COPY $h0; %b:f16 = G_FADD %a, %a; $h0 = COPY %b"),
    /_\(f32\) = G_FADD/,
  );
});

test("a float that is taken apart as bits is a float again", async () => {
  const output = await after("legalizer", "%a:f128 = COPY $q0; %b:f128 = G_FNEG %a; $q0 = COPY %b");
  assert.match(output, /\(i\d+\) = G_XOR/);
  assert.match(output, /%b:_\(f128\) = G_MERGE_VALUES/);
});

test("arithmetic on bf16 is not done as if on halves", async () => {
  for (const operation of ["G_FADD %a, %b", "G_FDIV %a, %b", "G_FSQRT %a", "G_FABS %a"]) {
    const body = `%a:bf16 = COPY $h0; %b:bf16 = COPY $h1; %c:bf16 = ${operation}; $h0 = COPY %c`;
    assert.doesNotMatch(await after("legalizer", body), /\(b?f16\) = G_F/);
  }
  await after("legalizer", "%a:f64 = COPY $d0; %b:bf16 = G_FPTRUNC %a; $h0 = COPY %b");
  await after("legalizer", "%a:i32 = COPY $w0; %b:bf16 = G_SITOFP %a; $h0 = COPY %b");
});

test("typed functions are selected", async () => {
  const body =
    "%a:i32 = COPY $w0; %b:f32 = G_BITCAST %a; %c:f32 = G_FADD %b, %b; %d:i64 = G_ZEXT %a; $s0 = COPY %c; $x0 = COPY %d";
  const output = await after("legalizer,regbankselect,instruction-select", body);
  assert.match(output, /FADDSrr/);
  assert.match(output, /SUBREG_TO_REG %\w+, %subreg.sub_32/);
});

test("equiv tells a bf16 from a half, and says where it cannot", async () => {
  const sum = (type) => `%a:${type} = COPY $h0; %b:${type} = COPY $h1; %c:${type} = G_FADD %a, %b; $h0 = COPY %c`;
  assert.match(await verdictOn(sum("f16"), sum("s16")), /^SAME/);
  assert.match(await verdictOn(sum("bf16"), sum("f16")), /^DIFFERENT/);
  const known = (value) => `%c:i16 = G_CONSTANT i16 ${value}; $h0 = COPY %c`;
  const two = "%a:bf16 = G_FCONSTANT bfloat 1.0; %c:bf16 = G_FMUL %a, %a; $h0 = COPY %c";
  assert.match(await verdictOn(known(0x3f80), two), /^SAME/);
  const reduced = "%a:<4 x bf16> = COPY $d0; %c:bf16 = G_VECREDUCE_FMAX %a; $h0 = COPY %c";
  assert.equal(await verdictOn(reduced, reduced), "UNKNOWN: G_VECREDUCE_FMAX of bf16 has no meaning yet");
});
