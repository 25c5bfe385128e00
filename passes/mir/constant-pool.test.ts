import assert from "node:assert/strict";
import { test } from "node:test";
import { ConstantPool } from "./constant-pool.ts";

// biome-ignore format: a table
for (const [first, second, isShared, isBigEndian = false] of [
  ["double 1.000000e+00", "i64 4607182418800017408", true],
  ["double 1.000000e+00", "double 2.000000e+00", false],
  ["i32 1", "i64 1", false],
  ["<2 x i32> <i32 1, i32 0>", "i64 1", true],
  ["<2 x i32> <i32 1, i32 0>", "i64 1", false, true],
  ["<2 x i32> <i32 0, i32 1>", "i64 1", true, true],
  ["<4 x i16> splat (i16 -1)", "<2 x i32> splat (i32 -1)", true],
  ["<2 x float> zeroinitializer", "i64 0", true],
  ["i64 1", "<2 x i32> <i32 1, i32 undef>", true],
  ["<2 x i32> <i32 1, i32 undef>", "i64 1", false],
  ["<2 x i32> <i32 1, i32 0>", "<2 x i32> <i32 1, i32 undef>", false],
  ["[1 x i64] [i64 1]", "i64 1", false],
  ["ptr @g", "ptr @g", true],
]) {
  test(`${second} ${isShared ? "shares" : "does not share"} the entry of ${first}`, () => {
    const pool = new ConstantPool(isBigEndian);
    assert.deepEqual([pool.add(first, 4), pool.add(second, 8)], [0, isShared ? 0 : 1]);
    assert.deepEqual(pool.entries[0], { value: first, align: isShared ? 8 : 4 });
  });
}
