import assert from "node:assert/strict";
import { test } from "node:test";
import {
  encodeArithmetic,
  encodeByteMask,
  encodeFloat,
  encodeLogical,
  fitsInMoves,
  logicalImmediates,
} from "./immediates.ts";

test("logical immediates encode as the architecture lists them", () => {
  assert.equal(logicalImmediates(32).size, 1302);
  assert.equal(logicalImmediates(64).size, 5334);
  for (const size of [32, 64]) {
    for (const [value, field] of logicalImmediates(size)) assert.equal(encodeLogical(value, size), field);
  }
  assert.equal(encodeLogical(1n, 32), 0);
  assert.equal(encodeLogical(0xffn, 64), 4103);
  assert.equal(encodeLogical(0xfffffffffffffff8n, 64), 8060);
  for (const value of [0n, 5n, 0xffffffffn, 0x100000000n]) assert.equal(encodeLogical(value, 32), undefined);
});

test("arithmetic immediates are twelve bits, shifted or not", () => {
  assert.deepEqual(encodeArithmetic(4095n), [4095, 0]);
  assert.deepEqual(encodeArithmetic(0x5000n), [5, 12]);
  for (const value of [4097n, 0x1000000n, -1n]) assert.equal(encodeArithmetic(value), undefined);
});

test("floating-point immediates", () => {
  assert.equal(encodeFloat(0x3f800000n, 32), 112);
  assert.equal(encodeFloat(0xc000000000000000n, 64), 128);
  assert.equal(encodeFloat(0x4fc0n, 16), 63);
  for (const bits of [0n, 0x42000000n, 0x3f800001n]) assert.equal(encodeFloat(bits, 32), undefined);
});

test("byte masks", () => {
  assert.equal(encodeByteMask(0xff000000000000ffn), 0x81);
  assert.equal(encodeByteMask(0xfen), undefined);
});

test("the cost of a constant", () => {
  assert.equal(fitsInMoves(0x12340000n, 32, 1), true);
  assert.equal(fitsInMoves(0x12345678n, 32, 1), false);
  assert.equal(fitsInMoves(0x5555555512345555n, 64, 2), true);
  assert.equal(fitsInMoves(0x400921fb54442d18n, 64, 2), false);
  assert.equal(fitsInMoves(0x400921fb54442d18n, 64, 4), true);
});

test("two moves build ORR, AND and EOR of any two logical immediates", () => {
  const all = [...logicalImmediates(64).keys()];
  for (let step = 1; step <= 150; step++) {
    const [a, b] = [all[(step * 7919) % all.length], all[(step * step * 104729) % all.length]];
    for (const value of [a | b, a & b, a ^ b]) assert.ok(fitsInMoves(value, 64, 2), value.toString(16));
  }
});
