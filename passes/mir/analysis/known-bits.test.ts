import assert from "node:assert/strict";
import { test } from "node:test";
import * as bits from "./known-bits.ts";

const WIDTH = 3;
const VALUES = Array.from({ length: 2 ** WIDTH }, (_, value) => BigInt(value));
const STATES = VALUES.flatMap((zeros) =>
  VALUES.filter((ones) => !(zeros & ones)).map((ones) => bits.known(WIDTH, zeros, ones)),
);
const allows = ({ zeros, ones }, value) => (value & zeros) === 0n && (value & ones) === ones;
const signed = (value) => BigInt.asIntN(WIDTH, value);
const shifting = (compute) => (a, b) => (b < WIDTH ? compute(a, b) : undefined);

const OPERATIONS = {
  and: [bits.and, (a, b) => a & b],
  or: [bits.or, (a, b) => a | b],
  xor: [bits.xor, (a, b) => a ^ b],
  add: [bits.add, (a, b) => a + b],
  subtract: [bits.subtract, (a, b) => a - b],
  multiply: [bits.multiply, (a, b) => a * b],
  umin: [(a, b) => bits.extreme("umin", a, b), (a, b) => (a < b ? a : b)],
  smax: [(a, b) => bits.extreme("smax", a, b), (a, b) => (signed(a) > signed(b) ? a : b)],
  shl: [(a, b) => bits.shift("shl", a, b), shifting((a, b) => a << b)],
  lshr: [(a, b) => bits.shift("lshr", a, b), shifting((a, b) => a >> b)],
  ashr: [(a, b) => bits.shift("ashr", a, b), shifting((a, b) => signed(a) >> b)],
};

for (const [name, [abstract, concrete]] of Object.entries(OPERATIONS)) {
  test(`the known bits of ${name} allow every result, and are exact on constants`, () => {
    for (const [left, right] of STATES.flatMap((first) => STATES.map((second) => [first, second]))) {
      const claim = abstract(left, right);
      const [as, bs] = [left, right].map((state) => VALUES.filter((value) => allows(state, value)));
      for (const result of as.flatMap((a) => bs.map((b) => concrete(a, b)))) {
        if (result === undefined) continue;
        assert.ok(allows(claim, BigInt.asUintN(WIDTH, result)));
        if (as.length * bs.length === 1) assert.deepEqual(claim, bits.exactly(WIDTH, result));
      }
    }
  });
}
