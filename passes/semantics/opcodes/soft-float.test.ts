import assert from "node:assert/strict";
import { test } from "node:test";
import { Random } from "../../../support/random.ts";
import { sampleFloat } from "../inputs/floats.ts";
import * as soft from "./soft-float.ts";

const asDouble = (bits) => new Float64Array(new BigUint64Array([bits]).buffer)[0];

test("doubles compute as the processor's do", () => {
  const random = new Random(1);
  const operations = [
    [soft.add, (x, y) => x + y],
    [soft.multiply, (x, y) => x * y],
    [soft.divide, (x, y) => x / y],
    [soft.remainder, (x, y) => x % y],
    [soft.squareRoot, Math.sqrt],
    [(x) => soft.roundToWhole(x, "down"), Math.floor],
    [(x) => soft.roundToWhole(x, "up"), Math.ceil],
    [(x) => soft.roundToWhole(x, "zero"), Math.trunc],
    [(x) => soft.decode(soft.SINGLE, soft.encode(soft.SINGLE, x)), Math.fround],
  ];
  for (let round = 0; round < 3000; round++) {
    const patterns = [sampleFloat(random, soft.DOUBLE), sampleFloat(random, soft.DOUBLE)];
    const [x, y] = patterns.map(asDouble);
    const reals = patterns.map((bits) => soft.decode(soft.DOUBLE, bits));
    for (const [ours, native] of operations) {
      assert.equal(asDouble(soft.encode(soft.DOUBLE, ours(...reals))), native(x, y), `${String(native)} of ${x}, ${y}`);
    }
  }
});
