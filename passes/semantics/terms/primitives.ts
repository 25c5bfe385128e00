// The operations on bit vectors that all meanings are built from. Each has two back ends: a function, and SMT-LIB text.
import { ones, readerOf } from "../machine/bits.ts";

/** Takes and gives unsigned values. */
export type Compute = (a: bigint, b: bigint, c: bigint) => bigint;

/** The width of the result and of each operand, and for `extract` the lowest bit. */
export interface Signature {
  readonly width: number;
  readonly widths: readonly number[];
  readonly start: number;
}

interface Primitive {
  readonly compute: (signature: Signature) => Compute;
  readonly smt: (operands: readonly string[], signature: Signature) => string;
}

const applying =
  (name: string): Primitive["smt"] =>
  (operands) =>
    `(${name} ${operands.join(" ")})`;

/** A truth value is a vector of one bit. */
const testing =
  (name: string): Primitive["smt"] =>
  ([a, b]) =>
    `(ite (${name} ${a} ${b}) #b1 #b0)`;

function sized(name: string, make: (mask: bigint, width: bigint, signed: (a: bigint) => bigint) => Compute): Primitive {
  return { compute: ({ width }) => make(ones(width), BigInt(width), readerOf(width, true)), smt: applying(name) };
}

/** Division by zero and long shifts have the results that SMT-LIB gives them. */
export const PRIMITIVES = {
  add: sized("bvadd", (mask) => (a, b) => (a + b) & mask),
  sub: sized("bvsub", (mask) => (a, b) => (a - b) & mask),
  mul: sized("bvmul", (mask) => (a, b) => (a * b) & mask),
  udiv: sized("bvudiv", (mask) => (a, b) => (b === 0n ? mask : a / b)),
  urem: sized("bvurem", () => (a, b) => (b === 0n ? a : a % b)),
  sdiv: sized(
    "bvsdiv",
    (mask, _, signed) => (a, b) => (b === 0n ? (signed(a) < 0n ? 1n : -1n) : signed(a) / signed(b)) & mask,
  ),
  srem: sized("bvsrem", (mask, _, signed) => (a, b) => (b === 0n ? a : (signed(a) % signed(b)) & mask)),
  and: sized("bvand", () => (a, b) => a & b),
  or: sized("bvor", () => (a, b) => a | b),
  xor: sized("bvxor", () => (a, b) => a ^ b),
  shl: sized("bvshl", (mask, width) => (a, b) => (b < width ? (a << b) & mask : 0n)),
  lshr: sized("bvlshr", (_, width) => (a, b) => (b < width ? a >> b : 0n)),
  ashr: sized("bvashr", (mask, width, signed) => (a, b) => (signed(a) >> (b < width ? b : width)) & mask),
  eq: { compute: () => (a, b) => (a === b ? 1n : 0n), smt: testing("=") },
  ult: { compute: () => (a, b) => (a < b ? 1n : 0n), smt: testing("bvult") },
  ite: { compute: () => (a, b, c) => (a === 0n ? c : b), smt: ([a, b, c]) => `(ite (= ${a} #b1) ${b} ${c})` },
  concat: {
    compute({ widths }) {
      const shift = BigInt(widths[1]);
      return (high, low) => (high === 0n ? low : (high << shift) | low);
    },
    smt: applying("concat"),
  },
  extract: {
    compute({ width, start }) {
      const [mask, shift] = [ones(width), BigInt(start)];
      return start === 0 ? (a) => a & mask : (a) => (a >> shift) & mask;
    },
    smt: ([a], { width, start }) => `((_ extract ${start + width - 1} ${start}) ${a})`,
  },
  sext: {
    compute({ width, widths: [from] }) {
      const [most, upper] = [ones(from - 1), ones(width) ^ ones(from)];
      return (a) => (a > most ? a | upper : a);
    },
    smt: ([a], { width, widths: [from] }) => `((_ sign_extend ${width - from}) ${a})`,
  },
} satisfies Record<string, Primitive>;

export type PrimitiveName = keyof typeof PRIMITIVES;
