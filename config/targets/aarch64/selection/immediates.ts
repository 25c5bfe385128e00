// The immediates that AArch64 instructions can hold, and their encodings. Values are unsigned.

const ones = (count: number): bigint => (1n << BigInt(count)) - 1n;

export function repeat(element: bigint, elementBits: number, totalBits: number): bigint {
  return (BigInt.asUintN(elementBits, element) * ones(totalBits)) / ones(elementBits);
}

function* rotatedRuns(registerBits: number): Generator<[value: bigint, encoding: number]> {
  for (let period = 2; period <= registerBits; period *= 2) {
    const periodField = period === 64 ? 0x1000 : ~(2 * period - 1) & 0x3f;
    for (let length = 1; length < period; length++) {
      for (let rotation = 0; rotation < period; rotation++) {
        const run = (ones(length) >> BigInt(rotation)) | (ones(length) << BigInt(period - rotation));
        yield [repeat(run, period, registerBits), periodField | (rotation << 6) | (length - 1)];
      }
    }
  }
}

const logicalTables = new Map<number, ReadonlyMap<bigint, number>>();

/** Every immediate of AND, ORR and EOR, with its N:immr:imms field: a rotated run of ones, repeated. */
export function logicalImmediates(registerBits: number): ReadonlyMap<bigint, number> {
  let table = logicalTables.get(registerBits);
  if (!table) logicalTables.set(registerBits, (table = new Map(rotatedRuns(registerBits))));
  return table;
}

/** The N:immr:imms field for a value, if it has one. */
export function encodeLogical(value: bigint, registerBits: number): number | undefined {
  if (value <= 0n || value >= ones(registerBits)) return undefined;
  // Rejects most values early: a logical immediate has equal halves or a single run of ones.
  const half = BigInt(registerBits / 2);
  const run = (value & 1n) === 0n ? value : value ^ ones(registerBits);
  if (value >> half !== (value & ones(registerBits / 2)) && ((run + (run & -run)) & run) !== 0n) return undefined;
  const digits = value.toString(2).padStart(registerBits, "0");
  const period = (digits + digits).indexOf(digits, 1);
  const element = digits.slice(0, period);
  const length = element.replaceAll("0", "").length;
  const rotation = (element + element).indexOf("1".repeat(length).padStart(period, "0"));
  if (rotation < 0) return undefined;
  return (period === 64 ? 0x1000 : ~(2 * period - 1) & 0x3f) | (rotation << 6) | (length - 1);
}

/** Twelve bits and a shift of 0 or 12: the immediate of ADD and SUB. */
export function encodeArithmetic(value: bigint): [bits: number, shift: number] | undefined {
  if (value >= 0n && value < 0x1000n) return [Number(value), 0];
  return (value & ~0xfff000n) === 0n ? [Number(value >> 12n), 12] : undefined;
}

const EXPONENT_BITS: Readonly<Record<number, number>> = { 16: 5, 32: 8, 64: 11 };

/** FMOV's eight bits for an IEEE value: a sign, an exponent from -3 to 4 and four bits of fraction. */
export function encodeFloat(bits: bigint, size: number): number | undefined {
  const exponentBits = EXPONENT_BITS[size];
  const dropped = size - 1 - exponentBits - 4;
  if ((bits & ones(dropped)) !== 0n) return undefined;
  const top = Number(bits >> BigInt(dropped));
  const exponent = ((top >> 4) & ((1 << exponentBits) - 1)) - ((1 << (exponentBits - 1)) - 1);
  if (exponent < -3 || exponent > 4) return undefined;
  return ((top >> (4 + exponentBits)) << 7) | (((exponent - 1) & 7) << 4) | (top & 15);
}

/** One bit for each byte, where every byte is all ones or all zeros: the immediate of the 64-bit MOVI. */
export function encodeByteMask(value: bigint): number | undefined {
  let mask = 0;
  for (let index = 0; index < 8; index++) {
    const byte = (value >> BigInt(8 * index)) & 0xffn;
    if (byte === 0xffn) mask |= 1 << index;
    else if (byte !== 0n) return undefined;
  }
  return mask;
}

/** Whether at most `limit` moves and logical instructions build the value. The limit is 1, 2 or 4. */
export function fitsInMoves(value: bigint, size: number, limit: number): boolean {
  const shifts = Array.from({ length: size / 16 }, (_, index) => BigInt(16 * index));
  const halves = shifts.map((shift) => (value >> shift) & 0xffffn);
  const plainMoves = Math.min(...[0n, 0xffffn].map((filler) => halves.filter((half) => half !== filler).length));
  if (plainMoves <= limit || encodeLogical(value, size) !== undefined) return true;
  if (limit < 2) return false;
  const swapped = rotated(value, 32);
  const isOneHalfOff = shifts.some((shift) =>
    [0n, -1n, swapped].some((fill) => encodeLogical(value ^ ((value ^ fill) & (0xffffn << shift)), 64) !== undefined),
  );
  return isOneHalfOff || isLogicalPair(value);
}

const rotated = (value: bigint, by: number): bigint =>
  BigInt.asUintN(64, (value << BigInt(by)) | (value >> BigInt(64 - by)));

/** The maximal logical immediates whose set bits are all set in the value. */
function widestInside(value: bigint): bigint[] {
  const found = [];
  for (let period = 64, core = value; period >= 2 && core !== 0n; period /= 2, core &= rotated(core, period)) {
    for (let starts = BigInt.asUintN(period, core & ~rotated(core, 1)); starts !== 0n; starts &= starts - 1n) {
      // Adding a run's lowest bit clears the run. Two copies of the value let it wrap around.
      const twice = core | (core << 64n);
      const run = twice & ~(twice + (starts & -starts));
      found.push(repeat(run | (run >> BigInt(period)), period, 64));
    }
  }
  return found;
}

/** Whether ORR, AND or EOR of two logical immediates gives the 64-bit value. */
function isLogicalPair(value: bigint): boolean {
  // The complement of a logical immediate is one too, so AND is ORR of the complements.
  for (const wanted of [value, value ^ ones(64)]) {
    const inside = widestInside(wanted);
    if (inside.some((first) => inside.some((second) => (first | second) === wanted))) return true;
  }
  // An early exit: XORing the value's halves cancels a repeating immediate, so at most four runs can remain.
  const uneven = value ^ rotated(value, 32);
  if ((uneven ^ rotated(uneven, 1)).toString(2).replaceAll("0", "").length > 8) return false;
  const table = logicalImmediates(64);
  return [...table.keys()].some((first) => table.has(first ^ value));
}
