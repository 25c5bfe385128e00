// The instructions that put an integer in a register. Each works on the result of the one before.
import { countOnes, leadingZeros, lowBits, type Subtarget, trailingZeros } from "mirlit/target";

/** One without an immediate takes the value so far as both sources. ADD_UW adds it to zero. */
export type Inst = readonly [opcode: string, immediate?: bigint];
export type InstSeq = readonly Inst[];

const signed = (value: bigint, bits: number = 64): bigint => BigInt.asIntN(bits, value);
const unsigned = (value: bigint, bits: number = 64): bigint => BigInt.asUintN(bits, value);
const fits = (value: bigint, bits: number): boolean => signed(value, bits) === value;
const isUnsignedWord = (value: bigint): boolean => unsigned(value, 32) === value;

function wordSequence(value: bigint, is64Bit: boolean): InstSeq {
  const low = signed(value, 12);
  const high = unsigned((value - low) >> 12n, 20);
  if (high === 0n) return [["ADDI", low]];
  if (low === 0n) return [["LUI", high]];
  const wraps = is64Bit && !fits(value - low, 32);
  const addLow: Inst = [wraps ? "ADDIW" : "ADDI", low];
  return [["LUI", high], addLow];
}

/** Peels off the low twelve bits and the zeros above them, until a word is left. */
function basicSequence(value: bigint, subtarget: Subtarget): InstSeq {
  if (subtarget.has("zbs") && countOnes(64, value) === 1 && (!fits(value, 32) || value === 0x800n)) {
    return [["BSETI", BigInt(trailingZeros(64, value))]];
  }
  if (fits(value, 32)) return wordSequence(value, subtarget.has("64bit"));
  const low = signed(value, 12);
  const rest = signed(value - low);
  const addLow: InstSeq = low === 0n ? [] : [["ADDI", low]];
  if (fits(rest, 32)) return [...basicSequence(rest, subtarget), ...addLow];

  const isWord = (top: bigint): boolean => fits(top, 32) || (subtarget.has("zba") && isUnsignedWord(top));
  const zeros = BigInt(trailingZeros(64, rest));
  // LUI supplies twelve of the zeros for nothing.
  const shift = zeros > 12n && !fits(rest >> zeros, 12) && isWord(rest >> (zeros - 12n)) ? zeros - 12n : zeros;
  const top = rest >> shift;
  const zeroExtends = isWord(top) && !fits(top, 32);
  return [
    ...basicSequence(zeroExtends ? signed(top, 32) : top, subtarget),
    [zeroExtends ? "SLLI_UW" : "SLLI", shift],
    ...addLow,
  ];
}

/** Another value, and the instructions that turn it into the wanted one. */
type Alternative = readonly [start: bigint, ...steps: Inst[]];

function byClearingTop(value: bigint, subtarget: Subtarget): Alternative[] {
  const zeros = leadingZeros(64, value);
  const raised = value << BigInt(zeros);
  const lower: Inst = ["SRLI", BigInt(zeros)];
  const alternatives: Alternative[] = [
    [raised | lowBits(zeros), lower],
    [raised, lower],
  ];
  return zeros === 32 && subtarget.has("zba") ? [...alternatives, [signed(value, 32), ["ADD_UW"]]] : alternatives;
}

function bySingleBits(value: bigint): Alternative[] {
  const places = Array.from({ length: 64 }, (_, place) => BigInt(place));
  const change = (opcode: string, start: bigint): Alternative => [
    start,
    ...places.filter((place) => ((value ^ start) >> place) & 1n).map((place): Inst => [opcode, place]),
  ];
  return [change("BSETI", value & lowBits(31)), change("BCLRI", value | ~lowBits(31))];
}

const MULTIPLIERS = [
  [3n, "SH1ADD"],
  [5n, "SH2ADD"],
  [9n, "SH3ADD"],
] as const;

function byMultiplying(value: bigint): Alternative[] {
  const productOf = (product: bigint, ...more: Inst[]): Alternative[] =>
    MULTIPLIERS.filter(([factor]) => product % factor === 0n && fits(product / factor, 32)).map(([factor, opcode]) => [
      product / factor,
      [opcode],
      ...more,
    ]);
  const low = signed(value, 12);
  return [...productOf(value), ...productOf(signed(value - low), ["ADDI", low])].slice(0, 1);
}

/** For a value whose zeros all lie within a few places, counting around the ends. */
function byRotating(value: bigint, opcode: string): Alternative[] {
  const [ones, upperOnes] = [trailingZeros(64, ~value), trailingZeros(32, ~value >> 32n)];
  const distance = BigInt(ones > 0 && ones + leadingZeros(64, ~value) > 52 ? 64 - ones : 32 - upperOnes);
  const start = signed((value << distance) | (unsigned(value) >> (64n - distance)));
  return fits(start, 12) ? [[start, [opcode, distance]]] : [];
}

/** Of two that are equally short, the earlier wins. */
function alternativesTo(value: bigint, subtarget: Subtarget): Alternative[] {
  const has = (feature: string): boolean => subtarget.has(feature);
  const toBoundary = (value & 0xfffn) - 0x800n;
  const when = (condition: boolean, ...alternatives: Alternative[]): Alternative[] => (condition ? alternatives : []);
  return [
    ...when((value & 0x1800n) === 0x1000n && (value & 0xfffn) !== 0n, [value - toBoundary, ["ADDI", toBoundary]]),
    ...(value > 0n
      ? byClearingTop(value, subtarget)
      : byClearingTop(~value, subtarget).map((alternative): Alternative => [...alternative, ["XORI", -1n]])),
    ...when(has("zbkb") && signed(value, 32) === value >> 32n, [value >> 32n, ["PACK"]]),
    ...when(has("zbs"), ...bySingleBits(value)),
    ...when(has("zba"), ...byMultiplying(value)),
    ...when(has("zbb") || has("xtheadbb"), ...byRotating(value, has("zbb") ? "RORI" : "TH_SRRI")),
  ];
}

function sequenceVia([start, ...rest]: Alternative, subtarget: Subtarget): InstSeq {
  return start === 0n && rest[0][0] === "BSETI" ? rest : [...basicSequence(signed(start), subtarget), ...rest];
}

/** The basic sequence, or one that shifts the trailing zeros in last if that is shorter or compresses better. */
function basicOrShifted(value: bigint, subtarget: Subtarget): InstSeq {
  const basic = basicSequence(value, subtarget);
  if (basic.length === 1 || (value & 0xfffn) === 0n || (value & 1n) === 1n) return basic;
  const zeros = BigInt(trailingZeros(64, value));
  const shifted = sequenceVia([value >> zeros, ["SLLI", zeros]], subtarget);
  const compresses = fits(value >> zeros, 6) && !subtarget.has("lui-addi-fusion");
  return compresses || shifted.length < basic.length ? shifted : basic;
}

/** BSETI does the work of an ADDI of 1 and a shift. */
function withLeadingBseti(sequence: InstSeq): InstSeq {
  const [first, second, ...rest] = sequence;
  const shiftsOne = rest.length > 0 && first[0] === "ADDI" && first[1] === 1n && second[0] === "SLLI";
  return shiftsOne ? [["BSETI", second[1]], ...rest] : sequence;
}

/** For a signed value that fits a register. The first instruction starts from zero. */
export function sequenceFor(value: bigint, subtarget: Subtarget): InstSeq {
  const first = basicOrShifted(value, subtarget);
  if (first.length <= 2) return first;
  const others = alternativesTo(value, subtarget).map((alternative) => sequenceVia(alternative, subtarget));
  const best = others.reduce((shortest, other) => (other.length < shortest.length ? other : shortest), first);
  return subtarget.has("zbs") ? withLeadingBseti(best) : best;
}

/** How many instructions it takes to add the low word to a shifted copy of itself. Absent if that cannot give the value. */
export function costWithSecondRegister(value: bigint, subtarget: Subtarget): number | undefined {
  const low = signed(value, 32);
  const high = signed(value - low);
  if (low === 0n) return undefined;
  const isShiftedCopy = high === signed(low << BigInt(trailingZeros(64, high) - trailingZeros(64, low)));
  return isShiftedCopy || (subtarget.has("zba") && low === value >> 32n)
    ? sequenceFor(low, subtarget).length + 2
    : undefined;
}
