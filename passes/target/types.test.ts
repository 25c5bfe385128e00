import assert from "node:assert/strict";
import { test } from "node:test";
import {
  pointer,
  s32,
  scalableVector,
  scalar,
  typedScalar,
  typeNamed,
  typesAgree,
  vector,
  withCount,
  withElementBits,
} from "./types.ts";

const [i32, f32, bf16] = [typedScalar("integer", 32), typedScalar("float", 32), typedScalar("bfloat", 16)];

test("each kind of number is its own interned type, spelled as in MIR", () => {
  assert.deepEqual([s32.name, i32.name, f32.name, bf16.name], ["s32", "i32", "f32", "bf16"]);
  assert.equal(new Set([s32.id, i32.id, f32.id]).size, 3);
  assert.equal(typedScalar("float", 32), f32);
  assert.equal(typedScalar("any", 32), scalar(32));
  assert.equal(f32.kind, "scalar");
});

test("a vector has the kind of its element", () => {
  assert.equal(vector(4, f32).name, "<4 x f32>");
  assert.equal(scalableVector(2, bf16).name, "<vscale x 2 x bf16>");
  assert.equal(vector(4, i32).numberKind, "integer");
  assert.notEqual(vector(4, i32), vector(4, s32));
  assert.equal(withCount(vector(4, f32), 2).name, "<2 x f32>");
  assert.equal(withCount(vector(4, f32), 1), f32);
});

test("another width keeps the kind, unless no float is that wide", () => {
  const cases = [
    [s32, 7, "s7"],
    [vector(2, i32), 64, "<2 x i64>"],
    [f32, 16, "f16"],
    [vector(2, f32), 1, "<2 x i1>"],
    [bf16, 16, "bf16"],
    [bf16, 32, "f32"],
    [pointer(0, 64), 64, "s64"],
  ];
  for (const [type, bits, name] of cases) assert.equal(withElementBits(type, bits).name, name);
});

test("a name gives its type, if a number of that kind can be so wide", () => {
  for (const name of ["s7", "i1", "f80", "bf16", "ppcf128", "<4 x f16>", "<vscale x 1 x i64>"]) {
    assert.equal(typeNamed(name).name, name);
  }
  for (const name of ["f24", "bf32", "ppcf64", "u8", "p0", "<2 x p0>", "<2 x i8", "i8>"]) {
    assert.equal(typeNamed(name), undefined, name);
  }
});

test("an untyped type agrees with every kind of its shape, and two kinds never do", () => {
  const agree = (a, b) => [typesAgree(typeNamed(a), typeNamed(b)), typesAgree(typeNamed(b), typeNamed(a))];
  for (const pair of ["s32|i32", "s16|bf16", "f32|f32", "<2 x s64>|<2 x f64>"]) {
    assert.deepEqual(agree(...pair.split("|")), [true, true], pair);
  }
  for (const pair of [
    "i32|f32",
    "f16|bf16",
    "f128|ppcf128",
    "s32|i64",
    "s64|<2 x i32>",
    "<2 x s8>|<vscale x 2 x i8>",
  ]) {
    assert.deepEqual(agree(...pair.split("|")), [false, false], pair);
  }
  assert.equal(typesAgree(pointer(0, 32), s32), false);
});
